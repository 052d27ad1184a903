//! The sheet that a class is marked against: surveying it, reporting its own faults, and telling its files from theirs.

use super::{Marking, folder_of};
use crate::language::diagnostic::{Diagnostic, Severity, Source};
use crate::language::event::{Cause, Event, Format, Verdict};
use crate::language::files;
use crate::language::script::import::Opened;
use crate::platform::host::native::NativeHost;
use crate::sheets::Sheet;
use crate::sheets::survey::{self, Survey};
use crate::teaching::check::questions::Questions;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

/// A fault that only some numbers have is not held against the sheet, so it is tried with each of these names.
const STAND_INS: [&str; 3] = ["", "a", "b"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Surveyed {
    pub path: OsString,
    pub text: String,
    pub survey: Survey,
    /// The real paths of the files that it imports or reads.
    pub files: Vec<OsString>,
}

impl Surveyed {
    /// Where a submission may open files. One that could look for a key beside the sheet gets only the sheet's own.
    pub fn readable(&self, opens_files: bool) -> Vec<PathBuf> {
        let folder = folder_of(Path::new(&self.path)).filter(|_| !opens_files);
        self.files.iter().map(Into::into).chain(folder).collect()
    }

    /// Whether a script is one that the sheet imports, or a student's copy of that, and so is no submission.
    pub fn owns(&self, script: &Path) -> bool {
        let has_checks = || {
            let source = files::read_script(&NativeHost::new(), script);
            source.is_ok_and(|source| source.text.split(['\n', '\r']).any(|line| line.starts_with("check")))
        };
        let real = script.canonicalize().ok();
        self.files.iter().map(Path::new).any(|file| {
            Some(file) == real.as_deref() || file.file_name() == script.file_name() && script.is_file() && !has_checks()
        })
    }
}

impl Marking<'_> {
    /// Runs the blank sheet, with a submission's limits. Gives its errors, and the checks that fail with no blank to fill.
    fn survey(&self, path: &Path, blank: &Source, sheet: &Sheet, student: &str) -> (Surveyed, Vec<Event>) {
        let (mut session, (sender, faults)) =
            (self.options.session(NativeHost::new(), Format::Text, false), mpsc::channel());
        // The teacher's own sheet may read any file, but writes none.
        let anywhere =
            folder_of(path).or(std::env::current_dir().ok()).and_then(|it| it.ancestors().last().map(Into::into));
        (session.interpreter.options.silent, session.interpreter.options.confined_to) =
            (true, Some(Vec::from_iter(anywhere)));
        (session.settings().keep_going, session.interpreter.state::<Questions>().insists_on_written) =
            (true, self.arguments.written);
        session.listen(move |event| match event {
            Event::Error(error) if error.cause() == Cause::Unanswered => Ok(()),
            Event::Check(check) if check.verdict != Verdict::Failed => Ok(()),
            Event::Error(_) | Event::Check(_) => sender.send(event.clone()).map_err(io::Error::other),
            _ => Ok(()),
        });
        self.options.define_all(&mut session);
        let (id, mut source) = (session.interpreter.output.sources.len(), Source::new(&blank.name, &blank.text));
        source.path = Some(path.into());
        session.run_source(|it| survey::begin(it, source, student).map_err(|error| it.output.report(&error)));
        let survey = session.call(|it| survey::end(it, sheet, id));
        let files = session.interpreter.state::<Opened>().0.drain().map(Into::into).collect();
        (Surveyed { path: path.into(), text: blank.text.clone(), survey, files }, faults.try_iter().collect())
    }

    /// The sheet, or else the exit status, once its faults have been reported.
    pub(super) fn read_sheet(&self, path: &Path) -> io::Result<Result<Surveyed, u8>> {
        let source = match files::read_script(&NativeHost::new(), path) {
            Ok(source) => source,
            Err(error) => return self.complain(&error, &[]).map(Err),
        };
        let sheet = match Sheet::read(&source, &self.options.limits()) {
            Ok(sheet) => sheet,
            Err(error) => {
                return self.complain(&error, &[source.into()]).and_then(|_| self.refuse(path, error.severity));
            }
        };
        let cause = |events: &[Event]| {
            events.iter().find_map(|event| if let Event::Error(error) = event { Some(error.cause()) } else { None })
        };
        let (mut surveyed, mut faults) = self.survey(path, &source, &sheet, STAND_INS[0]);
        for student in &STAND_INS[1..] {
            if sheet.seed().is_some() && cause(&faults) == Some(Cause::Input) {
                (surveyed, faults) = self.survey(path, &source, &sheet, student);
            }
        }
        for fault in &faults {
            match fault {
                Event::Check(check) => self.warn(
                    format!("the sheet's own check at {} fails, with no blank to fill", check.place),
                    "mend it, or nobody can earn its marks",
                )?,
                error => {
                    let (stream, text) = self.presentation.of(error);
                    stream.write(&text)?;
                }
            }
        }
        if faults.is_empty() && surveyed.survey.questions.is_empty() {
            self.warn(
                format!("the sheet `{}` has no questions", path.display()),
                "a question is a `check` with a `?` in it",
            )?;
        }
        match cause(&faults) {
            Some(cause) => self.refuse(path, if cause == Cause::Limit { Severity::Limit } else { Severity::Error }),
            None => Ok(Ok(surveyed)),
        }
    }

    fn refuse<T>(&self, path: &Path, severity: Severity) -> io::Result<Result<T, u8>> {
        let message =
            format!("the fault above is in the sheet itself, `{}`, so nothing has been marked", path.display());
        let help = if severity == Severity::Limit {
            "allow more, or ask an easier question"
        } else {
            "mend the sheet, and mark again"
        };
        self.complain(&Diagnostic::new(message).severity(severity).help(help), &[]).map(Err)
    }
}
