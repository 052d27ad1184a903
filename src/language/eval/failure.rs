//! Why an evaluation did not give a value.

use crate::language::diagnostic::{Diagnostic, Severity, Span, Subject};
use crate::platform::budget::Halt;

/// An error, or with nothing inside a `break`, `continue` or `return` on its way out. One word, to keep results small.
#[derive(Debug)]
pub struct Failure(pub Option<Box<Diagnostic>>);

pub type Run<T> = Result<T, Failure>;

impl Failure {
    pub const JUMP: Failure = Failure(None);

    /// Gives a place to an error that has none yet.
    #[cold]
    pub fn or_at(mut self, span: Span) -> Failure {
        if let Some(error) = self.0.as_mut().filter(|error| error.labels.is_empty()) {
            error.labels.push((span, String::new()));
        }
        self
    }

    pub fn is(&self, severity: Severity) -> bool {
        self.0.as_ref().is_some_and(|error| error.severity == severity)
    }

    /// Takes an error's place away, so that it gets that of the user's code and not one inside the program's own.
    pub fn unplaced(mut self) -> Failure {
        if let Some(error) = &mut self.0 {
            (error.labels, error.calls, error.calls_omitted) = Default::default();
        }
        self
    }

    /// Keeps an error in a call that a built-in function has made from pointing at one of its own arguments.
    pub fn unblamed(mut self) -> Failure {
        self.0.iter_mut().for_each(|error| error.blame = None);
        self
    }

    pub fn is_about(&self, subject: Subject) -> bool {
        self.0.as_ref().is_some_and(|error| error.subject == Some(subject))
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.map_or_else(|| Diagnostic::new("there is no loop or function to leave"), |error| *error)
    }
}

impl From<Diagnostic> for Failure {
    #[cold]
    fn from(error: Diagnostic) -> Failure {
        Failure(Some(error.into()))
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Failure {
        Failure(Some(error))
    }
}

impl From<Halt> for Failure {
    #[cold]
    fn from(halt: Halt) -> Failure {
        Diagnostic::from(halt).into()
    }
}

impl From<Halt> for Diagnostic {
    fn from(halt: Halt) -> Diagnostic {
        let (message, help) = match halt {
            Halt::Interrupted | Halt::Superseded => {
                return Diagnostic::new("interrupted").severity(Severity::Interrupted);
            }
            Halt::Timeout => ("the time limit was reached", "allow more with --timeout"),
            Halt::Memory => {
                ("this needs more memory than is allowed", "ask for something smaller, or allow more with --max-memory")
            }
            Halt::TooDeep => {
                ("this recursion is too deep", "if it is meant to end, see that every case leads to a smaller one")
            }
            Halt::NumberTooLarge => {
                ("this number is too large", "a number may have 2^28 bits, which is about 80 million digits")
            }
            Halt::TooManyOptions => (
                "a game here has too many options to work through",
                "a side may have 16,383 options; a nimber above *4096 adds only to numbers, ups and nimbers",
            ),
            Halt::GrundyTooLarge => (
                "a Grundy value of this game is too large to tabulate",
                "in a game that splits heaps, values go up to 65,535; ask for a smaller heap",
            ),
            Halt::GameTooLong => {
                ("a line of play here is more than four million moves long", "ask for something smaller")
            }
            Halt::TextTooLong => (
                "this value is too long to print",
                "ask about it instead, or store it with its parts shared: save(G, \"G.cgt\")",
            ),
            Halt::TooLargeForTex => (
                "this heat map is too large for LaTeX to draw, though 200 by 200 always fits",
                "save it as .png, and put that in with \\includegraphics",
            ),
            Halt::NoPeriod => (
                "this heap is too large for a game with no proved period",
                "ask for a smaller heap, or look further for a period with `period(ruleset, limit = ...)`",
            ),
            Halt::HeapTooLarge => (
                "this heap is too large for a misère form",
                "a heap in a form may have 4,096 counters; `genus` and `misere_outcome` take Nim of any size",
            ),
            Halt::GraphTooLarge => (
                "this loopy game has too many positions",
                "its graph may have 2^30 positions and 2^31 moves; see that only finitely many can be reached",
            ),
            Halt::TooManyChains => (
                "this position is too large to solve: it has more than 64 chains and other strings, or 254 coins",
                "try a smaller board, or a later stage of the game",
            ),
            Halt::SumTooLong => (
                "a sum in this loopy game has more than 200 parts",
                "see that the rules cannot go on adding parts for ever",
            ),
            Halt::TooManyTerms => (
                "this number has too many terms",
                "a number in omega may have 2^22 terms, counting those in its exponents, in up to 100 levels",
            ),
            Halt::StoreFull => {
                ("the store of games is full", "it holds 32 GiB; start afresh, and ask for something smaller")
            }
        };
        Diagnostic::new(message).severity(Severity::Limit).help(help).about(Subject::Halt(halt))
    }
}

#[cold]
pub fn fail<T>(message: impl Into<String>) -> Run<T> {
    Err(Diagnostic::new(message).into())
}

#[cold]
pub fn fail_with_help<T>(message: impl Into<String>, help: impl Into<String>) -> Run<T> {
    Err(Diagnostic::new(message).help(help).into())
}

pub trait Locate<T> {
    fn at(self, span: Span) -> Run<T>;
}

impl<T, E: Into<Failure>> Locate<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Run<T> {
        self.map_err(|error| error.into().or_at(span))
    }
}
