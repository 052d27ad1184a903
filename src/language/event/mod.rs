//! What a program has to say, as plain data that owes nothing to its session. Serialised, an event is a line of
//! `--format json`, whose shape `docs/command-line.md` gives and programs rely on.

mod check;
mod data;
mod error;
pub mod exercise;
pub mod view;

use serde::{Deserialize, Serialize};

pub use check::{Check, Verdict};
pub use data::{Data, Field};
pub use error::{Cause, Error, Place};

/// Something that a running script has to say.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// The value of a statement, or the working of `explain`.
    Result(Answer),
    /// What `print` or a game being played has written.
    Print {
        /// One or more lines, with no ending after the last.
        text: String,
    },
    /// The verdict on a `check`.
    Check(Check),
    /// A doubt about what was meant. The script goes on.
    Warning(Error),
    /// A statement failed.
    Error(Error),
    /// The script goes on after that error.
    Skipped,
}

impl From<Error> for Event {
    fn from(error: Error) -> Event {
        if error.cause() == Cause::Doubt { Event::Warning(error) } else { Event::Error(error) }
    }
}

/// A way to write results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// ASCII, as in `1/2^*`.
    #[default]
    Text,
    /// With arrows and other signs, as in `1/2↑*`.
    Unicode,
    /// For a formula in LaTeX.
    Latex,
    /// Text, and the value as data.
    Json,
}

impl Format {
    pub(crate) fn notation(self) -> crate::language::render::Notation {
        use crate::language::render::Notation;
        match self {
            Format::Text | Format::Json => Notation::Text,
            Format::Unicode => Notation::Unicode,
            Format::Latex => Notation::Latex,
        }
    }
}

/// A result, in every form. If the session was [set to one format](crate::Settings::format), the others are empty.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which its statement starts, from 1.
    pub line: usize,
    /// In plain text.
    pub text: String,
    #[serde(rename = "value")]
    pub(crate) data: Data,
    /// In Unicode.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unicode: String,
    /// As a formula in LaTeX.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub latex: String,
    /// A picture or a table, drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub svg: Option<String>,
    /// A picture, a table or a working, as a fragment of HTML. A formula in it is a `span` of the class `math`, which
    /// holds Unicode, and has its LaTeX as `data-latex`.
    #[serde(skip)]
    pub html: Option<String>,
    /// A table, as `save` would write it for a spreadsheet.
    #[serde(skip)]
    pub csv: Option<String>,
    /// Whether it was [cut short](crate::Settings::shorten_to).
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_shortened: bool,
}

impl Answer {
    /// A word such as `number` or `game`. It is `nothing` if the result was cut short, or a format but JSON was asked for.
    #[must_use]
    pub fn kind(&self) -> &'static str {
        self.data.kind
    }

    /// The result as that format writes it.
    #[must_use]
    pub fn written(&self, format: Format) -> &str {
        match format {
            Format::Text | Format::Json => &self.text,
            Format::Unicode => &self.unicode,
            Format::Latex => &self.latex,
        }
    }
}
