//! `cgt check`: running each script afresh and reporting on its checks.

use super::arguments::{CheckArguments, Options};
use crate::console::json::{check_json, diagnostic_json};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::eval::{Event, Format, Settings, Sink, Tally, Verdict};
use crate::render::escape::{json_line, printable};
use crate::render::report;
use crate::render::terminal::Style;
use serde_json::json;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use unicode_width::UnicodeWidthStr;

/// Writes one file's part of the report as it runs.
#[derive(Clone, Copy)]
struct Marker {
    json: bool,
    verbose: bool,
    style: Style,
}

impl Sink for Marker {
    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> io::Result<()> {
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
    let in_folder = |folder: &Path| -> Vec<PathBuf> {
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_script = |entry: &walkdir::DirEntry| {
            !entry.path().is_dir() && entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cgt"))
        };
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible);
        entries
            .filter_map(|entry| match entry {
                Ok(entry) => is_script(&entry).then(|| entry.into_path()),
                Err(error) => error.path().map(Into::into),
            })
            .collect()
    };
    paths.iter().flat_map(|path| if path.is_dir() { in_folder(path) } else { vec![path.clone()] }).collect()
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

fn counts([passed, failed, unanswered]: [usize; 3]) -> String {
    format!("{passed} passed, {failed} failed")
        + &if unanswered > 0 { format!(", {unanswered} unanswered") } else { String::new() }
}

/// One pass over all the scripts.
pub struct Marking<'a> {
    paths: &'a [PathBuf],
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
        };
        let settings = Settings {
            format: options.format.unwrap_or_default(),
            silent: true,
            confined_to: Some(arguments.paths.iter().filter_map(|path| folder_of(path)).collect()),
            import_listener,
            ..Settings::default()
        };
        Marking { paths: &arguments.paths, options, marker, settings, stale }
    }

    /// Why a file is not to be opened: a pipe could wait for ever, and a link could show any file in an error.
    fn refusal(&self, path: &Path) -> Option<&'static str> {
        let is_given = self.paths.iter().any(|given| given == path);
        let is_inside =
            |real: PathBuf| self.settings.confined_to.iter().flatten().any(|folder| real.starts_with(folder));
        if !is_given && path.is_symlink() && !path.canonicalize().is_ok_and(is_inside) {
            return Some("it is a link to no file in the folders being checked");
        }
        let is_special = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        (is_special && !is_stream(path)).then_some("it is not an ordinary file")
    }

    /// Runs a script in a session of its own, which is freed before the next starts.
    fn mark(&self, path: &Path) -> Tally {
        let mut interpreter = self.options.session(self.settings.clone(), self.stale.clone(), Box::new(self.marker));
        drop(match self.refusal(path) {
            Some(reason) => {
                Err(interpreter.report(&Diagnostic::new(format!("cannot read `{}`: {reason}", path.display()))))
            }
            None => self.options.define_all(&mut interpreter).and_then(|()| interpreter.run_file(path)),
        });
        std::mem::take(&mut interpreter.tally)
    }

    /// Marks every script, writes the report, and gives the exit status.
    pub fn report(self) -> io::Result<u8> {
        let scripts = scripts(self.paths);
        if scripts.is_empty() {
            return Ok(super::complain(&format!("there is no .cgt file in `{}`", self.paths[0].display())));
        }
        let (mut total, mut rows) = (Tally::default(), Vec::new());
        for path in &scripts {
            let tally = self.mark(path);
            if let Some(error) = tally.output_failure {
                return Err(error);
            }
            if self.stale.load(Relaxed) {
                return Ok(super::INTERRUPTED);
            }
            total.checks = std::array::from_fn(|verdict| total.checks[verdict] + tally.checks[verdict]);
            total.error_status = total.error_status.max(tally.error_status);
            rows.push((path.display().to_string(), tally));
        }
        if self.marker.json { write_json(&rows, &total) } else { write_text(&rows, &total) }?;
        Ok(total.exit_status())
    }
}

fn write_text(rows: &[(String, Tally)], total: &Tally) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let width = rows.iter().map(|(name, _)| printable(name).width()).max().unwrap_or(0);
    for (name, tally) in rows {
        let trouble = match tally.exit_status() {
            super::BAD_INPUT => " (error)",
            super::LIMIT_REACHED => " (limit reached)",
            _ => "",
        };
        if rows.len() > 1 || !trouble.is_empty() {
            let name = printable(name);
            writeln!(output, "{name}{}  {}{trouble}", " ".repeat(width - name.width()), counts(tally.checks))?;
        }
    }
    writeln!(output, "{}", counts(total.checks))
}

fn write_json(rows: &[(String, Tally)], total: &Tally) -> io::Result<()> {
    let mut output = io::stdout().lock();
    for (name, tally) in rows {
        let ([passed, failed, unanswered], status) = (tally.checks, tally.exit_status());
        let row = json!({"type": "file", "file": name, "passed": passed, "failed": failed, "unanswered": unanswered, "exit_status": status});
        writeln!(output, "{}", json_line(&row))?;
    }
    let [passed, failed, unanswered] = total.checks;
    writeln!(output, "{}", json!({"type": "summary", "passed": passed, "failed": failed, "unanswered": unanswered}))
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
