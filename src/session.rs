//! The library's public face.

use crate::diagnostic::{Severity, Source};
use crate::eval::{Event, Interpreter, Settings, Sink, Verdict};
use crate::render::report;
use crate::render::terminal::Style;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

/// An interpreter with its own variables and its own store of games.
pub struct Session {
    interpreter: Interpreter,
    heard: Rc<RefCell<Heard>>,
}

/// An error in the text given to a [`Session`], or a check that did not pass. It displays as a full report.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    report: String,
    place: Option<(usize, usize)>,
}

#[derive(Default)]
struct Heard {
    results: Vec<String>,
    warnings: Vec<String>,
    error: Option<Error>,
}

impl Sink for Rc<RefCell<Heard>> {
    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> std::io::Result<()> {
        let mut heard = self.borrow_mut();
        let (message, report, span) = match event {
            Event::Result { text, .. } | Event::Print(text) => {
                heard.results.push(text.into());
                return Ok(());
            }
            Event::Diagnostic(warning) if warning.severity == Severity::Warning => {
                heard.warnings.push(report::render(warning, sources, Style::default()));
                return Ok(());
            }
            Event::Diagnostic(error) => (
                error.message.clone(),
                report::render(error, sources, Style::default()),
                error.labels.first().map(|(span, _)| *span),
            ),
            Event::Check(check) if check.verdict != Verdict::Passed => {
                ("a check did not pass".into(), check.report(sources, Style::default()), Some(check.span))
            }
            Event::Check(_) | Event::Skipped => return Ok(()),
        };
        let place = span.map(|span| sources[span.source as usize].line_and_column(span.start as usize));
        heard.error.get_or_insert(Error { message, report, place });
        Ok(())
    }
}

impl Session {
    /// A session with no variables.
    pub fn new() -> Session {
        let heard = Rc::<RefCell<Heard>>::default();
        Session { interpreter: Interpreter::new(Settings::default(), Arc::default(), Box::new(heard.clone())), heard }
    }

    /// Runs `text`, and returns each result and printed line in plain text.
    ///
    /// # Errors
    /// The first error, or the first check that does not pass. Variables that were assigned keep their values.
    pub fn evaluate(&mut self, text: &str) -> Result<Vec<String>, Error> {
        self.heard.take();
        // Whatever stopped the run has been heard.
        let (source, id) = self.interpreter.add_passing_source(Source::new("<input>", text));
        drop(self.interpreter.run_added(&source, id));
        let mut heard = self.heard.borrow_mut();
        heard.error.take().map_or_else(|| Ok(std::mem::take(&mut heard.results)), Err)
    }

    /// The reports on forms with two readings in the text that was last evaluated.
    pub fn warnings(&self) -> Vec<String> {
        self.heard.borrow().warnings.clone()
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Error {
    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where the error is in the text that holds it, counting lines and characters from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.report.trim_end())
    }
}

impl std::error::Error for Error {}
