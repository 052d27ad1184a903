//! `cgt check`: running each script in a process of its own, and reporting on its checks.

mod alterations;
mod child;
mod marks;
mod messages;
mod process;
mod queue;
mod watching;

use super::arguments::{CheckArguments, Options};
use super::{INTERRUPTED, ending, last_resort};
use crate::console::terminal;
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::event::Format;
use crate::files;
use crate::host::Host;
use crate::host::native::NativeHost;
use alterations::Sheet;
use itertools::Itertools;
use marks::Row;
use messages::{Presentation, Reading, Script, Terms};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};

pub use child::serve_if_child;
pub use process::try_end_children;

/// The scripts that the paths stand for, a folder's in order of name. What cannot be read is kept, to get its row.
pub fn scripts(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| if path.is_dir() { ending_in(".cgt", path) } else { vec![path.clone()] }).collect()
}

fn ending_in(ending: &str, folder: &Path) -> Vec<PathBuf> {
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_script = |entry: &walkdir::DirEntry| {
        !entry.path().is_dir() && entry.file_name().to_string_lossy().to_ascii_lowercase().ends_with(ending)
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible);
    entries
        .filter_map(|entry| match entry {
            Ok(entry) => is_script(&entry).then(|| entry.into_path()),
            Err(error) => error.path().map(Into::into),
        })
        .collect()
}

/// Whether the path is the shell's way to hand over a stream.
fn is_stream(path: &Path) -> bool {
    path == Path::new("/dev/stdin") || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// The folder that a path opens to imports. For a link to a file, that is where the link is, not where it leads.
fn folder_of(path: &Path) -> Option<PathBuf> {
    let folder = if path.is_dir() { path } else { path.parent().filter(|_| path.is_file() && !is_stream(path))? };
    Path::new(".").join(folder).canonicalize().ok()
}

/// One pass over all the scripts.
pub struct Marking<'a> {
    arguments: &'a CheckArguments,
    options: &'a Options,
    presentation: Presentation,
    /// Set when the pass is no longer wanted.
    stale: Arc<AtomicBool>,
    import_listener: Option<mpsc::Sender<PathBuf>>,
}

impl<'a> Marking<'a> {
    pub fn new(
        arguments: &'a CheckArguments,
        options: &'a Options,
        stale: Arc<AtomicBool>,
        import_listener: Option<mpsc::Sender<PathBuf>>,
    ) -> Self {
        let presentation = Presentation {
            json: options.format == Some(Format::Json),
            verbose: arguments.verbose,
            output_style: terminal::style_of(io::stdout()),
            error_style: terminal::style_of(io::stderr()),
        };
        Marking { arguments, options, presentation, stale, import_listener }
    }

    /// Reports what is no one submission's fault, and gives its exit status.
    fn complain(&self, diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> io::Result<u8> {
        let (stream, text) = self.presentation.diagnostic(diagnostic, sources);
        stream.write(&text).map(|()| diagnostic.severity.exit_status())
    }

    /// Notepad adds `.txt` to a name, and such a submission would be missed without a word.
    fn warn_of_text_files(&self) -> io::Result<()> {
        let folders = self.arguments.paths.iter().filter(|path| path.is_dir());
        for path in folders.flat_map(|folder| ending_in(".cgt.txt", folder)).filter(|path| path.is_file()) {
            let warning = Diagnostic::new(format!("`{}` is not marked, since it ends in `.txt`", path.display()));
            self.complain(&warning.severity(Severity::Warning).help("rename it, or give its path"), &[])?;
        }
        Ok(())
    }

    fn script(&self, path: PathBuf) -> Script {
        let reading = if is_stream(&path) && !path.is_dir() {
            match files::read_script(&NativeHost::new(), &path) {
                Ok(source) => Reading::Text(source.text),
                Err(error) => Reading::Failed {
                    is_limit: error.severity == Severity::Limit,
                    message: error.message,
                    help: error.help,
                },
            }
        } else {
            Reading::File { is_given: self.arguments.paths.contains(&path) }
        };
        Script { path: path.into(), reading, seed: NativeHost::new().seed() }
    }

    fn terms(&self, sheet: Option<String>) -> Terms {
        let folders = self.arguments.paths.iter().filter_map(|path| folder_of(path));
        Terms {
            options: self.options.clone(),
            presentation: self.presentation,
            folders: folders.unique().map(Into::into).collect(),
            sheet,
            names_imports: self.import_listener.is_some(),
        }
    }

    /// Marks every script, writes the report, and gives the exit status.
    pub fn report(self) -> io::Result<u8> {
        self.warn_of_text_files()?;
        let scripts = scripts(&self.arguments.paths);
        if scripts.is_empty() {
            return Ok(super::complain(&format!("there is no .cgt file in `{}`", self.arguments.paths[0].display())));
        }
        let sheet = match self.arguments.sheet.as_deref().map(|path| files::read_script(&NativeHost::new(), path)) {
            None => None,
            Some(Err(error)) => return self.complain(&error, &[]),
            Some(Ok(source)) => match Sheet::read(&source, &self.options.limits()) {
                Ok(_) => Some(source.text),
                Err(error) => return self.complain(&error, &[source.into()]),
            },
        };
        let scripts = scripts.into_iter().map(|path| self.script(path));
        let queue = queue::Queue::new(self.terms(sheet), scripts, self.import_listener.clone());
        let Some(rows) = queue.mark_all(&self.stale)? else { return Ok(INTERRUPTED) };
        if self.presentation.json { marks::write_json(&rows) } else { marks::write_text(&rows) }?;
        let status = rows.iter().map(Row::exit_status).max().unwrap_or(0);
        match self.arguments.csv.as_ref().map(|path| files::write_whole(&NativeHost::new(), path, &marks::csv(&rows))) {
            Some(Err(error)) => Ok(status.max(self.complain(&error, &[])?)),
            _ => Ok(status),
        }
    }
}

pub fn run(arguments: &CheckArguments, options: &Options) -> io::Result<u8> {
    process::keep_threads_small();
    ending::on_interrupt(ending::interrupted);
    last_resort::start_for_user(options, &Arc::default(), options.limits().into());
    // A mistyped path is reported once, rather than watched.
    if arguments.watch && arguments.paths.iter().all(|path| path.exists()) {
        watching::run(arguments, options)
    } else {
        Marking::new(arguments, options, Arc::default(), None).report()
    }
}
