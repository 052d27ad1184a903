//! `cgt course`: writing out the exercise sheets that the program carries.

use crate::language::files;
use crate::language::render::escape::printable;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

macro_rules! sheets {
    ($($name:literal),*) => {[$((
        $name,
        include_str!(concat!("../../examples/course/", $name)),
        include_str!(concat!("../../examples/course/solutions/", $name)),
    )),*]};
}

/// Each sheet's name, text and solution.
const SHEETS: [(&str, &str, &str); 13] = sheets![
    "1-binary.cgt",
    "2-nim.cgt",
    "3-grundy-values.cgt",
    "4-nimber-products.cgt",
    "5-numbers.cgt",
    "6-canonical-forms.cgt",
    "7-domineering-hackenbush.cgt",
    "8-temperature.cgt",
    "9-loopy-games.cgt",
    "10-misere.cgt",
    "11-scoring.cgt",
    "12-universes.cgt",
    "13-go-endgames.cgt"
];

/// Writes a file unless its name is taken, and says whether it did.
fn write_new(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    match std::fs::File::create_new(path) {
        // Half a sheet would be kept by the next run.
        Ok(mut file) => {
            file.write_all(text.as_bytes()).map(|()| true).inspect_err(|_| drop(std::fs::remove_file(path)))
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// Writes the files that are not there yet, and says what became of each. Gives the exit status if one fails.
pub fn write_all_new<'a>(files: impl IntoIterator<Item = (PathBuf, &'a str)>) -> Result<(), u8> {
    for (path, text) in files {
        super::print(match write_new(&path, text) {
            Ok(true) => format!("wrote {}\n", shown(&path)),
            Ok(false) if std::fs::read(&path).is_ok_and(|old| old != text.as_bytes()) => {
                format!("kept {}, which was already there, and differs from a new copy\n", shown(&path))
            }
            Ok(false) => format!("kept {}, which was already there\n", shown(&path)),
            Err(error) => {
                return Err(super::complain(&format!("cannot write `{}`: {}", path.display(), files::reason(&error))));
            }
        });
    }
    Ok(())
}

fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub fn run(folder: &Path, with_solutions: bool) -> u8 {
    let sheets = SHEETS.map(|(name, sheet, _)| (folder.join(name), sheet));
    let solutions = SHEETS.iter().map(|&(name, _, solution)| (folder.join("solutions").join(name), solution));
    let first = shown(&sheets[0].0);
    write_all_new(sheets.into_iter().chain(solutions.filter(|_| with_solutions))).err().unwrap_or_else(|| {
        super::print(format!(
            "Open {first} in an editor, replace each ? with your answer, and mark it with\n  cgt check --watch {first}\n"
        ))
    })
}
