//! `cgt check`: running each script afresh and reporting on its checks.

use super::alterations::Sheet;
use super::arguments::{CheckArguments, Options};
use super::marks::{self, Row, Scores};
use crate::console::json::{check_json, diagnostic_json};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::eval::{Event, Format, Settings, Sink, Verdict};
use crate::files;
use crate::render::report;
use crate::render::terminal::Style;
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

/// Writes one file's part of the report as it runs.
#[derive(Clone)]
struct Marker {
    json: bool,
    verbose: bool,
    style: Style,
    scores: Rc<RefCell<Scores>>,
}

impl Sink for Marker {
    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> io::Result<()> {
        if let Event::Check(check) = &event {
            self.scores.borrow_mut().count(check);
        }
        let mut output = io::stdout().lock();
        match event {
            Event::Check(check) if check.verdict == Verdict::Passed && !self.verbose => Ok(()),
            Event::Check(check) if self.json => writeln!(output, "{}", check_json(check, sources)),
            Event::Check(check) => write!(output, "{}", check.report(sources, self.style)),
            // Only a newer save interrupts the marking, and that is no fault of the file.
            Event::Diagnostic(stop) if stop.severity == Severity::Interrupted => Ok(()),
            Event::Diagnostic(error) if self.json && error.severity != Severity::Warning => {
                writeln!(output, "{}", diagnostic_json(error, sources))
            }
            Event::Diagnostic(diagnostic) => {
                write!(io::stderr(), "{}", report::render(diagnostic, sources, Style::of(io::stderr())))
            }
            Event::Result { .. } | Event::Print(_) | Event::Skipped => Ok(()),
        }
    }
}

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
    path == Path::new("/dev/stdin") || path.starts_with("/dev/fd")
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
    marker: Marker,
    settings: Settings,
    /// Set when the pass is no longer wanted.
    stale: Arc<AtomicBool>,
}

impl<'a> Marking<'a> {
    pub fn new(
        arguments: &'a CheckArguments,
        options: &'a Options,
        stale: Arc<AtomicBool>,
        import_listener: Option<mpsc::Sender<PathBuf>>,
    ) -> Self {
        let marker = Marker {
            json: options.format == Some(Format::Json),
            verbose: arguments.verbose,
            style: Style::of(io::stdout()),
            scores: Rc::default(),
        };
        let settings = Settings {
            format: options.format.unwrap_or_default(),
            silent: true,
            confined_to: Some(arguments.paths.iter().filter_map(|path| folder_of(path)).collect()),
            import_listener,
            ..Settings::default()
        };
        Marking { arguments, options, marker, settings, stale }
    }

    /// Why a file is not to be opened: a pipe could wait for ever, and a link could show any file in an error.
    fn refusal(&self, path: &Path) -> Option<&'static str> {
        let is_given = self.arguments.paths.iter().any(|given| given == path);
        let is_inside =
            |real: PathBuf| self.settings.confined_to.iter().flatten().any(|folder| real.starts_with(folder));
        if !is_given && path.is_symlink() && !path.canonicalize().is_ok_and(is_inside) {
            return Some("it is a link to no file in the folders being checked");
        }
        let is_special = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        (is_special && !is_stream(path)).then_some("it is not an ordinary file")
    }

    /// Runs a script in a session of its own, which is freed before the next starts.
    fn mark(&self, path: &Path, sheet: Option<&Sheet>) -> Row {
        let marker = Box::new(self.marker.clone());
        let mut interpreter = self.options.session(self.settings.clone(), self.stale.clone(), marker);
        drop(match self.refusal(path) {
            Some(reason) => {
                Err(interpreter.report(&Diagnostic::new(format!("cannot read `{}`: {reason}", path.display()))))
            }
            None => self.options.define_all(&mut interpreter).and_then(|()| interpreter.run_file(path)),
        });
        let is_altered = sheet.map(|sheet| {
            let id = interpreter.sources.iter().position(|source| source.path.as_deref() == Some(path));
            // A file that cannot be read has had its error.
            id.is_none_or(|id| {
                let alteration = sheet.alteration(&interpreter.sources, id, interpreter.engine.budget.limits());
                alteration.map(|warning| interpreter.report(&warning)).is_some()
            })
        });
        Row {
            file: path.display().to_string(),
            tally: std::mem::take(&mut interpreter.tally),
            scores: self.marker.scores.take(),
            is_altered,
        }
    }

    /// Reports what is no one submission's fault, and gives its exit status.
    fn complain(&self, diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> io::Result<u8> {
        self.marker.clone().emit(Event::Diagnostic(diagnostic), sources).map(|()| diagnostic.severity.exit_status())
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

    /// Marks every script, writes the report, and gives the exit status.
    pub fn report(self) -> io::Result<u8> {
        self.warn_of_text_files()?;
        let scripts = scripts(&self.arguments.paths);
        if scripts.is_empty() {
            return Ok(super::complain(&format!("there is no .cgt file in `{}`", self.arguments.paths[0].display())));
        }
        let sheet = match self.arguments.sheet.as_deref().map(files::read_script) {
            None => None,
            Some(Err(error)) => return self.complain(&error, &[]),
            Some(Ok(source)) => match Sheet::read(&source, &self.options.limits(Arc::default())) {
                Ok(sheet) => Some(sheet),
                Err(error) => return self.complain(&error, &[source.into()]),
            },
        };
        let mut rows = Vec::new();
        for path in &scripts {
            let row = self.mark(path, sheet.as_ref());
            if let Some(error) = row.tally.output_failure {
                return Err(error);
            }
            if self.stale.load(Relaxed) {
                return Ok(super::INTERRUPTED);
            }
            rows.push(row);
        }
        if self.marker.json { marks::write_json(&rows) } else { marks::write_text(&rows) }?;
        let status = rows.iter().map(Row::exit_status).max().unwrap_or(0);
        match self.arguments.csv.as_ref().map(|path| files::write_whole(path, &marks::csv(&rows))) {
            Some(Err(error)) => Ok(status.max(self.complain(&error, &[])?)),
            _ => Ok(status),
        }
    }
}

pub fn run(arguments: &CheckArguments, options: &Options) -> io::Result<u8> {
    drop(ctrlc::set_handler(super::exit_interrupted));
    super::last_resort::start(options, options.limits(Arc::default()).into());
    // A mistyped path is reported once, rather than watched.
    if arguments.watch && arguments.paths.iter().all(|path| path.exists()) {
        super::watching::run(arguments, options)
    } else {
        Marking::new(arguments, options, Arc::default(), None).report()
    }
}
