//! `cgt check`: running each script in a process of its own, and reporting on its checks.

mod autograders;
mod child;
mod class;
mod marks;
mod messages;
mod process;
mod queue;
mod sheet;
mod watching;

use super::arguments::{CheckArguments, Options};
use super::{INTERRUPTED, ending, last_resort, teaching};
use crate::app::console::terminal;
use crate::language::diagnostic::{Diagnostic, Severity, Source};
use crate::language::event::Format;
use crate::language::event::exercise::Standing;
use crate::language::files;
use crate::language::render::report;
use crate::platform::host::Host;
use crate::platform::host::native::NativeHost;
use itertools::Itertools;
use marks::Row;
use messages::{Presentation, Reading, Script, Terms};
use queue::{Queue, Unfinished};
use sheet::Surveyed;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

pub use child::serve_if_child;
pub use process::{LAUNCHER, try_end_children};

const LISTED_BYTES: usize = 300;
/// What a file has under `--sheet`, so that one endless loop cannot hold up a class.
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

/// The scripts that the paths stand for, a folder's in order of name. What cannot be read is kept, to get its row.
pub fn scripts(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().flat_map(|path| if path.is_dir() { files_in(path, true) } else { vec![path.clone()] }).collect()
}

/// The scripts under a folder, or else all its other files.
fn files_in(folder: &Path, wants_scripts: bool) -> Vec<PathBuf> {
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_wanted = |entry: &walkdir::DirEntry| {
        !entry.path().is_dir()
            && entry.file_name().to_string_lossy().to_ascii_lowercase().ends_with(".cgt") == wants_scripts
    };
    let sheet_2_before_10 =
        |a: &walkdir::DirEntry, b: &walkdir::DirEntry| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name());
    let entries = walkdir::WalkDir::new(folder).sort_by(sheet_2_before_10).into_iter().filter_entry(visible);
    entries
        .filter_map(|entry| match entry {
            Ok(entry) => is_wanted(&entry).then(|| entry.into_path()),
            Err(error) => error.path().filter(|_| wants_scripts).map(Into::into),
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
            json: options.format() == Some(Format::Json),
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

    fn warn(&self, message: String, help: &str) -> io::Result<()> {
        self.complain(&Diagnostic::new(message).severity(Severity::Warning).help(help), &[]).map(drop)
    }

    /// A submission in another form would otherwise be missed without a word.
    fn warn_of_other_files(&self, surveyed: Option<&Surveyed>) -> io::Result<()> {
        let CheckArguments { paths, sheet, csv, gradescope, junit, class, .. } = self.arguments;
        let named = [sheet, csv, gradescope, junit, &class.students]
            .into_iter()
            .flatten()
            .chain(paths)
            .filter_map(|path| path.canonicalize().ok())
            .collect_vec();
        let others = paths.iter().filter(|path| path.is_dir()).flat_map(|folder| files_in(folder, false));
        let others = others.filter(|path| surveyed.is_none_or(|sheet| !sheet.owns(path)));
        for path in others.filter(|path| !path.canonicalize().is_ok_and(|real| named.contains(&real))) {
            let help = match path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) {
                true => "if it is a submission, rename it, or give its path",
                false => "if it is a submission, save it as plain text with that ending",
            };
            self.warn(format!("`{}` is not marked, since it does not end in `.cgt`", path.display()), help)?;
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

    fn terms(&self, sheet: Option<Surveyed>) -> Terms {
        let CheckArguments { paths, written, gradescope, junit, .. } = self.arguments;
        let (folders, wants_feedback) =
            (paths.iter().filter_map(|path| folder_of(path)), gradescope.is_some() || junit.is_some());
        Terms {
            options: self.options.clone(),
            presentation: self.presentation,
            folders: folders.unique().map(Into::into).collect(),
            sheet,
            insists_on_written: *written,
            wants_feedback,
            names_imports: self.import_listener.is_some(),
        }
    }

    /// Writes the files of marks that were asked for, and gives the exit status of that.
    fn save(&self, rows: &[Row], are_marks_asked_for: bool) -> io::Result<u8> {
        let CheckArguments { csv, gradescope, junit, .. } = self.arguments;
        if let (Some(_), Some(best), [_, _, ..]) = (gradescope, autograders::best(rows), rows) {
            self.warn(
                format!("Gradescope takes one submission, so it gets `{}`, which matches the sheet best", best.file),
                "for a class, use --csv",
            )?;
        }
        let files = [
            csv.as_ref().filter(|_| !rows.is_empty()).map(|path| (path, marks::csv(rows, are_marks_asked_for))),
            gradescope.as_ref().map(|path| (path, autograders::gradescope(rows))),
            junit.as_ref().map(|path| (path, autograders::junit(rows))),
        ];
        let mut errors = files
            .iter()
            .flatten()
            .filter_map(|(path, text)| files::write_whole(&NativeHost::new(), path, text.as_bytes()).err());
        errors.try_fold(0, |status, error| Ok(self.complain(&error, &[])?.max(status)))
    }

    /// Marks every script, writes the report, and gives the exit status.
    pub fn report(self) -> io::Result<u8> {
        let CheckArguments { paths, sheet, class, .. } = self.arguments;
        let students = match teaching::students(class) {
            Ok(students) if sheet.is_none() && !students.is_empty() => {
                return Ok(super::complain(
                    "a student's name is checked against the sheet's `seed(?)`, so add --sheet FILE",
                ));
            }
            Ok(students) => students,
            Err(error) => return self.complain(&error, &[]),
        };
        let surveyed = match sheet.as_deref().map(|path| self.read_sheet(path)).transpose()?.transpose() {
            Ok(surveyed) => surveyed,
            Err(status) => return Ok(status),
        };
        self.warn_of_other_files(surveyed.as_ref())?;
        let real_sheet = sheet.as_ref().and_then(|path| path.canonicalize().ok());
        let is_sheet =
            |path: &PathBuf| real_sheet.is_some() && !paths.contains(path) && path.canonicalize().ok() == real_sheet;
        let mut scripts = scripts(paths);
        scripts.retain(|path| !is_sheet(path) && surveyed.as_ref().is_none_or(|sheet| !sheet.owns(path)));
        if scripts.is_empty() {
            self.save(&[], false)?;
            return Ok(super::complain(&format!("there is no .cgt file to mark in `{}`", paths[0].display())));
        }
        let are_marks_asked_for = surveyed.as_ref().is_none_or(|sheet| sheet.survey.has_terms());
        let is_individual = surveyed.as_ref().is_some_and(|sheet| sheet.survey.is_individual);
        let scripts = scripts.into_iter().map(|path| self.script(path));
        let queue = Queue::new(self.terms(surveyed), scripts, self.import_listener.clone());
        let mut rows = match queue.mark_all(&self.stale)? {
            Ok(rows) => rows,
            Err(Unfinished::Stale) => return Ok(INTERRUPTED),
            Err(Unfinished::NoProcess(error)) => return self.complain(&error, &[]),
        };
        for row in rows.iter().filter(|row| row.is_altered == Some(true)) {
            let void =
                row.marks.questions.iter().filter(|score| score.standing == Standing::Missing).map(|score| &score.name);
            let void = report::excerpt(&void.unique().join(", "), LISTED_BYTES);
            if !void.is_empty() {
                let help = "they are not as the sheet has them, or use something that is not, or were not reached";
                self.warn(format!("these questions of `{}` earn nothing: {void}", row.file), help)?;
            }
        }
        let roster = class::Roster::new(&students, &rows);
        roster.flag_shared_names(&mut rows);
        for reason in roster.flag_wrong_names(&mut rows) {
            self.warn(reason, "it earns no marks; if the name is right, mark it without --student and --students")?;
        }
        for doubt in roster.respellings(&rows) {
            self.warn(doubt, "if the student worked from a handout, put its spelling in `seed`, and mark again")?;
        }
        let absent = roster.absent(&rows);
        if is_individual && rows.len() > 1 && class.students.is_some() && !absent.is_empty() {
            let names = absent.iter().map(|name| format!("`{name}`")).join(", ");
            self.warn(format!("no file has the numbers of {names}"), "they may not have handed one in")?;
        }
        if self.presentation.json { marks::write_json(&rows) } else { marks::write_text(&rows, are_marks_asked_for) }?;
        Ok(rows.iter().map(Row::exit_status).fold(self.save(&rows, are_marks_asked_for)?, u8::max))
    }
}

/// The options, with those that are safe for marking where none was given.
fn with_defaults(arguments: &CheckArguments, options: &Options) -> Options {
    let CheckArguments { sheet, written, gradescope, junit, show_answers, .. } = arguments;
    // Students read what an autograder writes.
    let is_autograder = gradescope.is_some() || junit.is_some();
    Options {
        // Where marks count, a slip in one answer must not cost the rest.
        keep_going: options.keep_going || sheet.is_some() || *written || is_autograder,
        hide_answers: options.hide_answers || is_autograder && !show_answers,
        timeout: options.timeout.or(sheet.as_ref().map(|_| USUAL_TIMEOUT)),
        ..options.clone()
    }
}

pub fn run(arguments: &CheckArguments, options: &Options) -> io::Result<u8> {
    let CheckArguments { paths, sheet, csv, gradescope, junit, class, .. } = arguments;
    let inputs = paths.iter().chain(sheet).chain(&class.students);
    if let Some(status) = teaching::refuse_to_replace([csv, gradescope, junit].into_iter().flatten(), inputs) {
        return Ok(status);
    }
    process::keep_threads_small();
    let options = &with_defaults(arguments, options);
    ending::on_interrupt(ending::interrupted);
    last_resort::start_for_user(options, &Arc::default(), options.limits().into());
    // A mistyped path is reported once, rather than watched.
    if arguments.watch && arguments.paths.iter().all(|path| path.exists()) {
        watching::run(arguments, options)
    } else {
        Marking::new(arguments, options, Arc::default(), None).report()
    }
}

#[cfg(test)]
mod tests {
    use crate::app::arguments::{Arguments, Command};
    use clap::Parser;

    #[test]
    fn a_sheet_gives_each_file_a_minute_unless_told_otherwise() {
        for (line, seconds) in [("a", None), ("--sheet s a", Some(60)), ("--sheet s --timeout 600 a", Some(600))] {
            let parsed = Arguments::parse_from(["cgt", "check"].into_iter().chain(line.split(' ')));
            let Some(Command::Check(check)) = &parsed.command else { panic!("{line}") };
            assert_eq!(super::with_defaults(check, &parsed.options).timeout.map(|it| it.as_secs()), seconds, "{line}");
        }
    }
}
