//! Places in source text, and what is said about them.

pub use crate::platform::span::Span;
use crate::theory::number::points::Points;
use std::path::{Path, PathBuf};

/// A file, an entry at the prompt, or a piece of piped input.
#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
    /// Lines that came before this piece.
    pub lines_before: usize,
    /// Whether it is part of the program, and not something that the user gave.
    pub is_built_in: bool,
    pub cuts: Option<Cuts>,
    line_starts: std::sync::OnceLock<Vec<usize>>,
}

/// The parts of a submission that are read by themselves. See `syntax/answers.rs`.
#[derive(Clone, Debug, Default)]
pub struct Cuts {
    /// The text without them.
    pub rest: String,
    /// In order.
    pub made: Vec<Cut>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub start: u32,
    pub end: u32,
    /// Whether it is a string that lacks its quotes.
    pub is_text: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into(), ..Source::default() }
    }

    pub fn built_in(self) -> Source {
        Source { is_built_in: true, ..self }
    }

    /// The file that this source means by `name`.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(name)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// The number of the line that holds `offset`, from 1, and the line's bytes without its ending.
    pub fn line_at(&self, offset: usize) -> (usize, std::ops::Range<usize>) {
        let bytes = self.text.as_bytes();
        let starts = self.line_starts.get_or_init(|| {
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let (start, end) = (starts[line - 1], starts.get(line).copied().unwrap_or(bytes.len()));
        (self.lines_before + line, start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    /// Line and column, both from 1, counting characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let (line, range) = self.line_at(offset);
        (line, self.text[range.start..offset].chars().count() + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Severity {
    Warning,
    #[default]
    Error,
    Limit,
    Interrupted,
    /// A `?` was needed. Inside a check, that only leaves the check unanswered.
    Unanswered,
}

impl Severity {
    pub const fn exit_status(self) -> u8 {
        match self {
            Severity::Warning => 0,
            Severity::Unanswered => 1,
            Severity::Error => 2,
            Severity::Limit => 3,
            Severity::Interrupted => 130,
        }
    }
}

/// What an error is about, where some code treats such errors differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Halt(crate::platform::budget::Halt),
    /// Two values that cannot be compared.
    UnlikeKinds,
    /// A file that cannot be had. The message holds its name, and no value.
    File,
    /// A side effect, where none is allowed.
    Effect,
}

/// Where in a call's arguments a fault lies, until the call turns that into a span.
#[derive(Clone, Copy, Debug)]
pub struct Blame {
    pub argument: usize,
    /// A byte of a string, or a member of a list.
    pub part: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first label is the diagnostic's own place.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The calls that led here, innermost first, and how many were left out between the first and the last.
    pub calls: Vec<(String, Span)>,
    pub calls_omitted: usize,
    pub blame: Option<Blame>,
    pub subject: Option<Subject>,
    /// Whether its place is only named, and not quoted.
    pub hides_source: bool,
    pub question: Question,
}

/// Which question a verdict or an error belongs to, as far as that is known.
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub label: Option<String>,
    /// Its place on the sheet that is being marked against, if it is that sheet's question unchanged.
    pub number: Option<usize>,
    /// If the script gives it any.
    pub points: Option<Points>,
}

const MAX_CALLS: usize = 8;

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), ..Diagnostic::default() }
    }

    pub fn severity(self, severity: Severity) -> Diagnostic {
        Diagnostic { severity, ..self }
    }

    pub fn about(self, subject: Subject) -> Diagnostic {
        Diagnostic { subject: Some(subject), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push((span, text.into()));
        self
    }

    pub fn at(self, span: Span) -> Diagnostic {
        self.label(span, "")
    }

    pub fn blaming(self, argument: usize, part: Option<usize>) -> Diagnostic {
        Diagnostic { blame: Some(Blame { argument, part }), ..self }
    }

    /// Adds an outer call. Of a long chain, the innermost few and the outermost are kept.
    pub fn add_call(&mut self, describe: impl FnOnce() -> String, span: Span, outermost: bool) {
        if self.calls.len() < MAX_CALLS - 1 || outermost {
            self.calls.push((describe(), span))
        } else {
            self.calls_omitted += 1
        }
    }
}
