//! Students' names: comparing them, and naming files by them.

use crate::teaching::check::questions::folded_name;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a name or a path, in lower case. A letter keeps its marks.
fn words(name: &str) -> Vec<String> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || is_combining_mark(letter);
    let name = folded_name(name).replace(['\u{200c}', '\u{200d}'], "");
    name.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).map_into().collect()
}

/// Whether they are one name. One system may have Lovelace, Ada where another has Ada Lovelace.
#[cfg(feature = "cli")]
pub fn are_one_name(a: &str, b: &str) -> bool {
    let sorted = |name| words(name).into_iter().sorted().collect_vec();
    folded_name(a) == folded_name(b) || !sorted(a).is_empty() && sorted(a) == sorted(b)
}

/// The students whom a path names first, in whole. Course systems put the sender before the file's own name, and may drop
/// accents. There are several only if their names overlap, as Ann Lee and Mary Ann Lee do.
#[cfg(feature = "cli")]
pub fn first_named_in<'a>(path: &str, students: &'a [String]) -> Vec<&'a String> {
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    let plain_words = |text: &str| words(&text.nfd().filter(|letter| !is_accent(letter)).collect::<String>());
    let path = plain_words(path);
    let place = |student: &'a String| {
        let name = plain_words(student);
        let places = (0..name.len()).flat_map(|first| {
            let turned = [&name[first..], &name[..first]].concat();
            let apart = path.windows(name.len()).position(|words| words == turned).map(|at| (at, at + name.len()));
            apart.into_iter().chain(path.iter().position(|word| *word == turned.concat()).map(|at| (at, at + 1)))
        });
        Some((places.min()?, student))
    };
    let named = students.iter().filter_map(place).collect_vec();
    let first_end = named.iter().map(|((_, end), _)| *end).min().unwrap_or(0);
    named.into_iter().filter(|((start, _), _)| *start < first_end).map(|(_, student)| student).collect()
}

/// A name that any system takes for a file, and that no shell needs quoted.
pub fn file_name(student: &str) -> String {
    /// With an ending and a number, this is within every file system's limit.
    const LONGEST: usize = 200;
    let mut name: String = words(student).join("-").nfc().collect();
    if name.len() > LONGEST {
        let starts = name.char_indices().filter(|&(at, letter)| at <= LONGEST && !is_combining_mark(letter));
        name.truncate(starts.map(|(at, _)| at).next_back().unwrap_or(0));
    }
    let numbered = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*name)
        || numbered.is_some_and(|rest| rest.chars().exactly_one().is_ok_and(char::is_numeric));
    match () {
        () if name.is_empty() => "student".into(),
        // Windows keeps these for its devices, with any ending.
        () if is_device => name + "-student",
        () => name,
    }
}
