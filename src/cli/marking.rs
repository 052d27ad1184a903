//! `cgt check`: running each script afresh and reporting on its checks.

use super::arguments::{CheckArguments, Options};
use crate::console::{self, check_json, check_text, diagnostic_json};
use crate::diagnostic::{Severity, Source};
use crate::eval::{Event, Format, Settings, Sink, Tally, Verdict};
use crate::render::escape::printable;
use crate::render::report::{self, Style};
use serde_json::json;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// Writes one file's part of the report as it runs.
#[derive(Clone, Copy)]
struct Marker {
    json: bool,
    verbose: bool,
    style: Style,
}

impl Sink for Marker {
    fn emit(&mut self, event: Event, sources: &[Rc<Source>]) -> io::Result<()> {
        let mut output = io::stdout().lock();
        match event {
            Event::Check(check) if check.verdict == Verdict::Passed && !self.verbose => Ok(()),
            Event::Check(check) if self.json => writeln!(output, "{}", check_json(check, sources)),
            Event::Check(check) => write!(output, "{}", check_text(check, sources, self.style, true)),
            Event::Diagnostic(error) if self.json && error.severity != Severity::Warning => {
                writeln!(output, "{}", diagnostic_json(error, sources))
            }
            Event::Diagnostic(diagnostic) => write!(
                io::stderr(),
                "{}",
                report::render(diagnostic, sources, console::style_for(io::stderr().is_terminal()))
            ),
            Event::Result { .. } | Event::Print(_) | Event::Skipped => Ok(()),
        }
    }
}

/// The scripts that the paths stand for, a folder's in order of name.
fn scripts(paths: &[PathBuf]) -> Vec<PathBuf> {
    let in_folder = |folder: &Path| -> Vec<PathBuf> {
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible).flatten();
        entries
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cgt")))
            .collect()
    };
    paths.iter().flat_map(|path| if path.is_dir() { in_folder(path) } else { vec![path.clone()] }).collect()
}

fn counts([passed, failed, unanswered]: [usize; 3]) -> String {
    format!("{passed} passed, {failed} failed")
        + &if unanswered > 0 { format!(", {unanswered} unanswered") } else { String::new() }
}

fn mark(path: &Path, marker: Marker, folders: &[PathBuf], options: &Options) -> Tally {
    let settings = Settings {
        format: options.format.unwrap_or_default(),
        silent: true,
        confined_to: Some(folders.into()),
        ..Settings::default()
    };
    let mut interpreter = options.session(settings, Arc::default(), Box::new(marker));
    drop(options.define_all(&mut interpreter).and_then(|()| interpreter.run_file(path)));
    std::mem::take(&mut interpreter.tally)
}

pub fn run(arguments: &CheckArguments, options: &Options) -> io::Result<u8> {
    drop(ctrlc::set_handler(|| std::process::exit(super::INTERRUPTED.into())));
    let scripts = scripts(&arguments.paths);
    if scripts.is_empty() {
        return Ok(super::complain(&format!("there is no .cgt file in `{}`", arguments.paths[0].display())));
    }
    let folder = |path: &PathBuf| {
        path.canonicalize().ok().and_then(|real| if real.is_dir() { Some(real) } else { real.parent().map(Into::into) })
    };
    let folders: Vec<PathBuf> = arguments.paths.iter().filter_map(folder).collect();
    let marker = Marker {
        json: options.format == Some(Format::Json),
        verbose: arguments.verbose,
        style: console::style_for(io::stdout().is_terminal()),
    };
    let (mut total, mut rows) = (Tally::default(), Vec::new());
    for path in &scripts {
        let tally = mark(path, marker, &folders, options);
        if let Some(error) = tally.output_failure {
            return Err(error);
        }
        total.checks = std::array::from_fn(|verdict| total.checks[verdict] + tally.checks[verdict]);
        total.error_status = total.error_status.max(tally.error_status);
        rows.push((path.display().to_string(), tally));
    }
    let mut output = io::stdout().lock();
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    for (name, tally) in &rows {
        let ([passed, failed, unanswered], status) = (tally.checks, tally.exit_status());
        let trouble = match status {
            2 => " (error)",
            3 => " (limit reached)",
            _ => "",
        };
        if marker.json {
            writeln!(
                output,
                "{}",
                json!({"type": "file", "file": name, "passed": passed, "failed": failed, "unanswered": unanswered, "exit_status": status})
            )?;
        } else if rows.len() > 1 || !trouble.is_empty() {
            writeln!(output, "{:width$}  {}{trouble}", printable(name), counts(tally.checks))?;
        }
    }
    let [passed, failed, unanswered] = total.checks;
    let summary = json!({"type": "summary", "passed": passed, "failed": failed, "unanswered": unanswered});
    writeln!(output, "{}", if marker.json { summary.to_string() } else { counts(total.checks) })?;
    Ok(total.exit_status())
}
