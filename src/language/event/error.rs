//! Errors and warnings, with the source text that they quote.

use super::Check;
use crate::language::diagnostic::{Diagnostic, Question, Severity, Source, Span};
use crate::language::render::report::Report;
use crate::language::render::{Style, escape};
use serde::Serialize;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// An error or a warning, or a check that did not pass. It displays as a full report.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[cfg_attr(feature = "typescript", ts(type = "{ cause: Cause, message: string, help: string | null, line?: number }"))]
#[serde(transparent)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Serialize)]
struct Details {
    cause: Cause,
    message: String,
    help: Option<String>,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip)]
    extent: Option<Range<usize>>,
    #[serde(skip)]
    question: Question,
    #[serde(skip)]
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Report(Report),
    Check(Check),
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// Nothing did, but something has two readings.
    Doubt,
    /// The script is at fault.
    Input,
    /// It needs more time, memory or depth than it may have.
    Limit,
    /// It was told to stop.
    Interrupted,
    /// It needs the value of a `?`.
    Unanswered,
}

/// Where something starts in a script.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The script's name.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Place {
    pub(crate) fn of(span: Span, sources: &[Arc<Source>]) -> Place {
        let source = &sources[span.source as usize];
        let (line, column) = source.line_and_column(span.start as usize);
        Place { file: source.name.clone(), line, column }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", escape::printable(&self.file), self.line, self.column)
    }
}

impl Error {
    pub(crate) fn of(diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> Error {
        let cause = match diagnostic.severity {
            Severity::Warning => Cause::Doubt,
            Severity::Error => Cause::Input,
            Severity::Limit => Cause::Limit,
            Severity::Interrupted => Cause::Interrupted,
            Severity::Unanswered => Cause::Unanswered,
        };
        let place = diagnostic.labels.first().map(|(span, _)| Place::of(*span, sources));
        let extent = diagnostic.labels.first().map(|(span, _)| span.start as usize..span.end as usize);
        let (message, help) = (diagnostic.message.clone(), diagnostic.help.clone());
        let (label, question) = (diagnostic.question.label.clone(), diagnostic.question.clone());
        Error(
            Details {
                cause,
                message,
                help,
                place,
                label,
                extent,
                question,
                body: Body::Report(Report::of(diagnostic, sources)),
            }
            .into(),
        )
    }

    /// A front end's own error or warning, to be shown like the rest.
    #[must_use]
    pub fn new(cause: Cause, message: &str, help: Option<&str>) -> Error {
        let severity = if cause == Cause::Doubt { Severity::Warning } else { Severity::Error };
        let diagnostic = Diagnostic { help: help.map(Into::into), ..Diagnostic::new(message).severity(severity) };
        let mut error = Error::of(&diagnostic, &[]);
        error.0.cause = cause;
        error
    }

    /// What kind of thing went wrong.
    #[must_use]
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// The cause, in one line.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    #[must_use]
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where it is.
    #[must_use]
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The bytes that are at fault, in the script that its [place](Error::place) names.
    #[must_use]
    pub fn extent(&self) -> Option<Range<usize>> {
        self.0.extent.clone()
    }

    /// The label of the check in which it is.
    #[must_use]
    pub fn label(&self) -> Option<&str> {
        self.0.label.as_deref()
    }

    pub(crate) fn question(&self) -> &Question {
        &self.0.question
    }

    /// Where the error is in the text that holds it, counting lines and characters from 1.
    #[must_use]
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place().map(|place| (place.line, place.column))
    }

    /// The whole report, which quotes the script and ends in a newline.
    #[must_use]
    pub fn report(&self, style: Style) -> String {
        match &self.0.body {
            Body::Report(report) => report.render(style),
            Body::Check(check) => check.report(style),
        }
    }
}

impl From<Check> for Error {
    fn from(check: Check) -> Error {
        let cause = if check.verdict == super::Verdict::Unanswered { Cause::Unanswered } else { Cause::Input };
        let (message, place) = ("a check did not pass".into(), Some(check.place.clone()));
        let (label, question) = (check.label.clone(), check.question.clone());
        Error(
            Details { cause, message, help: None, place, label, extent: None, question, body: Body::Check(check) }
                .into(),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.report(Style::default()).trim_end())
    }
}

impl std::error::Error for Error {}
