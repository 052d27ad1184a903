//! What `cgt check` and its children say to each other, as a line of JSON each.

use super::sheet::Surveyed;
use crate::app::arguments::Options;
use crate::app::last_resort::Cause;
use crate::app::place::Place;
use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::event::{Error, Event, Verdict};
use crate::language::render::Style;
use crate::language::render::escape::json;
use crate::sheets::scores::Mark;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

/// The first argument of a child. It is kept from clap, and so from the help, the man page and the completions.
pub const CHILD_ARGUMENT: &str = "--internal-mark-one-script";

/// All that a child is told. Paths are `OsString`s, which serde takes even if they are not Unicode.
#[derive(Serialize, Deserialize)]
pub struct Job<'a> {
    pub terms: Cow<'a, Terms>,
    pub script: Cow<'a, Script>,
    /// `None` if the child has the machine to itself.
    pub share: Option<Share>,
}

/// What is the same for all scripts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub options: Options,
    pub presentation: Presentation,
    /// The folders that a script may import from, unless there is a sheet.
    pub folders: Vec<OsString>,
    pub sheet: Option<Surveyed>,
    pub insists_on_written: bool,
    /// Whether the report on each question is wanted beside its mark.
    pub wants_feedback: bool,
    pub names_imports: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Script {
    pub path: OsString,
    pub reading: Reading,
    /// Where `random` starts, so that a second attempt repeats the first.
    pub seed: u64,
}

/// A stream can be read only once, so the parent reads it.
#[derive(Clone, Serialize, Deserialize)]
pub enum Reading {
    File { is_given: bool },
    Text(String),
    Failed { message: String, help: Option<String>, is_limit: bool },
}

/// What a child may take while others run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Share {
    pub memory: usize,
    pub threads: Option<u16>,
}

/// What a child sends, as things happen, so that its marks do not end with it.
#[derive(Serialize, Deserialize)]
pub enum Message<'a> {
    /// The script is about to be read. Nothing that went wrong before this can be its fault.
    Begun,
    /// A piece of the report.
    Text(Stream, Cow<'a, str>),
    /// What became of a check.
    Mark(Mark),
    /// The name in `seed(?)`.
    Student(String),
    /// A limit was reached, and the next text says so.
    Limit,
    Import(OsString),
    Progress(Option<Cow<'a, str>>),
    /// The statement in hand.
    Place(Place<'a>),
    /// The warning, if any, from comparing the script with the sheet before it runs. It stands unless `Done` follows.
    Compared(Option<String>),
    GaveUp(Cause, Option<Place<'a>>),
    Done {
        error_status: u8,
        is_altered: Option<bool>,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stream {
    Output,
    Errors,
}

impl Stream {
    pub fn write(self, text: &str) -> io::Result<()> {
        match self {
            Stream::Output => io::stdout().write_all(text.as_bytes()),
            Stream::Errors => io::stderr().write_all(text.as_bytes()),
        }
    }
}

/// How the report is written.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Presentation {
    pub json: bool,
    pub verbose: bool,
    pub output_style: Style,
    pub error_style: Style,
}

impl Presentation {
    /// What the report says of an event, and where.
    pub fn of(self, event: &Event) -> (Stream, String) {
        match event {
            Event::Check(check) if check.verdict == Verdict::Passed && !self.verbose => (Stream::Output, String::new()),
            Event::Check(_) | Event::Error(_) if self.json => (Stream::Output, json(event) + "\n"),
            Event::Check(check) => (Stream::Output, check.report(self.output_style)),
            Event::Error(error) | Event::Warning(error) => (Stream::Errors, error.report(self.error_style)),
            Event::Result(_) | Event::Print { .. } | Event::Skipped => (Stream::Output, String::new()),
        }
    }

    pub fn diagnostic(self, diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> (Stream, String) {
        self.of(&Error::of(diagnostic, sources).into())
    }
}
