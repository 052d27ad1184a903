//! `cgt handout` and `cgt assign`: a sheet as a document, and as each student's own copy.

use super::arguments::{Class, HTML, HandoutArguments, Options};
use super::{BAD_INPUT, complain, course, ending, last_resort, print};
use crate::app::console::Console;
use crate::language::diagnostic::{Diagnostic, Severity, Source};
use crate::language::eval::Interpreter;
use crate::language::eval::output::Stopped;
use crate::language::event::{Cause, Error, Event, Format};
use crate::language::files;
use crate::language::render::latex;
use crate::platform::host::native::NativeHost;
use crate::sheets::handout::{self, Medium};
use crate::sheets::{Sheet, copies, names, roster};
use crate::teaching::check::questions::folded_name;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// A value, or else the exit status after a report.
type Done<T> = Result<T, u8>;

fn report(error: &Diagnostic, sources: &[Arc<Source>]) -> u8 {
    drop(Console::new(Format::Text).emit(&Error::of(error, sources).into()));
    error.severity.exit_status()
}

fn read(path: &Path) -> Done<Source> {
    files::read_script(&NativeHost::new(), path).map_err(|error| report(&error, &[]))
}

/// The names that were given, one by one and in a roster.
pub fn students(class: &Class) -> Result<Vec<String>, Box<Diagnostic>> {
    let listed = |path| roster::read(&files::read_script(&NativeHost::new(), path)?, &class.name_column);
    let listed = class.students.as_deref().map(listed).transpose()?.unwrap_or_default();
    let names = class.student.iter().chain(&listed).map(|name| name.trim().nfc().collect::<String>());
    Ok(names.filter(|name| !name.is_empty()).collect())
}

/// The sheet as each student gets it, with the name; or once as it stands, if it is the same for all.
fn copies(path: &Path, class: &Class, options: &Options) -> Done<Vec<(Option<String>, Source)>> {
    let (sheet, limits) = (read(path)?, options.limits());
    let names = students(class).map_err(|error| report(&error, &[]))?;
    if let Some(name) = names.iter().duplicates_by(|name| folded_name(name)).next() {
        return Err(complain(&format!(
            "two students are called `{name}`, and would get the same numbers; add a number to one"
        )));
    }
    let is_individual = match Sheet::read(&sheet, &limits) {
        Ok(read) => read.seed().is_some(),
        Err(error) => return Err(report(&error, &[sheet.into()])),
    };
    ending::on_interrupt(ending::interrupted);
    last_resort::start_for_user(options, &Arc::default(), options.limits().into());
    match (is_individual, names.is_empty()) {
        (false, true) => Ok(vec![(None, sheet)]),
        (true, false) => Ok(names
            .iter()
            .filter_map(|name| Some((Some(name.clone()), copies::named(&sheet, name, &limits)?)))
            .collect()),
        (true, true) => {
            Err(complain("this sheet has `seed(?)`, so say whom it is for, with --student NAME or --students FILE"))
        }
        (false, false) => {
            Err(complain("this sheet is the same for everyone; put `seed(?)` on a line before its numbers are drawn"))
        }
    }
}

/// Runs a student's sheet in a fresh session, which reports its errors and warnings, and nothing else.
fn in_session<T>(
    options: &Options,
    student: Option<&str>,
    work: impl FnOnce(&mut Interpreter) -> Result<T, Stopped>,
) -> Done<T> {
    let (mut session, console) = (options.session(NativeHost::new(), Format::Text, false), Console::new(Format::Text));
    (session.settings().keep_going, session.interpreter.options.silent) = (false, true);
    handout::vet_questions(&mut session.interpreter, student);
    session.listen(move |event| match event {
        Event::Error(error) | Event::Warning(error) if error.cause() != Cause::Unanswered => console.emit(event),
        _ => Ok(()),
    });
    let done = options.define_all(&mut session).then(|| session.call(work).ok()).flatten();
    done.ok_or(session.interpreter.output.tally.error_status.max(BAD_INPUT))
}

/// Complains if an output would take the place of a script or of an input, as it would in `--csv *.cgt`.
pub fn refuse_to_replace<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Option<u8> {
    let real = |path: &PathBuf| path.canonicalize().ok().filter(|real| real.is_file());
    let inputs: Vec<_> = inputs.into_iter().filter_map(real).collect();
    let reason = |path: &PathBuf| match path.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("cgt") => Some("is the name of a script"),
        _ => real(path).filter(|real| inputs.contains(real)).map(|_| "is one of the files to be read"),
    };
    let (path, reason) = outputs.into_iter().find_map(|path| Some((path.display(), reason(path)?)))?;
    Some(complain(&format!("`{path}` {reason}, so nothing is written there; give the output a name of its own")))
}

pub fn handout(arguments: &HandoutArguments, options: &Options) -> u8 {
    if let Some(status) =
        refuse_to_replace(&arguments.output, [&arguments.sheet].into_iter().chain(&arguments.class.students))
    {
        return status;
    }
    let ending = arguments.output.as_ref().and_then(|path| path.extension()).map(|ending| ending.to_ascii_lowercase());
    let medium: &'static dyn Medium =
        match (options.format.as_deref(), ending.as_ref().and_then(|ending| ending.to_str())) {
            (Some(HTML), _) | (None, Some("html" | "htm")) => &handout::Html,
            (None, Some(ending @ "pdf")) => {
                return complain(&format!(
                    "a handout is not a .{ending} file: end the name with .html, or with .tex for pdflatex"
                ));
            }
            (Some("latex") | None, _) => &handout::Latex,
            (Some(_), _) => return complain("a handout's --format is latex or html"),
        };
    let part = |(number, (mut student, sheet)): (usize, (Option<String>, Source))| {
        if let Some(name) = student.as_mut().filter(|name| latex::complaint_of_unset(&medium.text(name)).is_some()) {
            let message = format!("pdfLaTeX cannot set the name `{name}`, so that page is headed `Student {number}`");
            report(&Diagnostic::new(message).severity(Severity::Warning).help("`--format html` shows any name"), &[]);
            *name = format!("Student {number}");
        }
        in_session(options, student.as_deref(), |it| {
            handout::part(it, medium, sheet, student.as_deref(), arguments.solutions)
        })
    };
    let parts = copies(&arguments.sheet, &arguments.class, options)
        .and_then(|copies| (1..).zip(copies).map(part).collect::<Done<Vec<_>>>());
    let document = parts.map(|parts| handout::document(medium, &parts));
    if let Some([message, help]) = document.as_deref().ok().and_then(latex::complaint_of_unset) {
        report(&Diagnostic::new(message).severity(Severity::Warning).help(format!("use `--format html`; {help}")), &[]);
    }
    match (document, &arguments.output) {
        (Err(status), _) => status,
        (Ok(document), None) => print(document),
        (Ok(document), Some(path)) => files::write_whole(&NativeHost::new(), path, document.as_bytes())
            .map_or_else(|error| report(&error, &[]), |()| 0),
    }
}

pub fn assign(sheet: &Path, folder: &Path, class: &Class, options: &Options) -> u8 {
    let written = copies(sheet, class, options).and_then(|copies| {
        let mut files = indexmap::IndexMap::new();
        for (student, copy) in copies {
            let Some(name) = student.as_deref().map(names::file_name) else {
                return Err(complain("this sheet has no `seed(?)`, so every student can be given it as it is"));
            };
            let mut names =
                (1..).map(|n| folder.join(if n == 1 { format!("{name}.cgt") } else { format!("{name}-{n}.cgt") }));
            let path = names.find(|path| !files.contains_key(path)).unwrap_or_default();
            files.insert(path, in_session(options, student.as_deref(), |it| copies::with_numbers(it, copy))?);
        }
        course::write_all_new(files.iter().map(|(path, text)| (path.clone(), text.as_str())))
    });
    written.err().unwrap_or(0)
}
