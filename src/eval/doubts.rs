//! What a running statement may not mean as its author does: warnings, and notes on errors.

use super::compile::{Code, Compiler};
use super::failure::Failure;
use super::scope::Lookup;
use super::{Interpreter, Value};
use crate::diagnostic::{Diagnostic, Severity, Span};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    UnprovedPeriod,
    NumbersAsOptions,
    SpacesInBoard,
    ReducedInMisere,
}

/// The statement being run, and what it has been warned of.
#[derive(Default)]
pub struct Doubts {
    pub statement: Span,
    pub raised: Vec<Doubt>,
}

/// The names of the outcomes, which people also like for variables.
pub const OUTCOMES: [&str; 4] = ["L", "R", "N", "P"];

impl Interpreter {
    /// Gives a warning, once for a statement. One with no place points at the statement.
    pub fn warn(&mut self, doubt: Doubt, warning: Diagnostic) {
        if !self.doubts.raised.contains(&doubt) && !self.previewing {
            self.doubts.raised.push(doubt);
            let warning = Failure::from(warning.severity(Severity::Warning)).or_at(self.doubts.statement);
            self.report(&warning.into_diagnostic());
        }
    }

    /// A note, if one of the `mentions` of an outcome's name inside `span` is a variable of the frame in hand.
    pub(super) fn hidden_outcome(&mut self, mentions: &[Rc<Lookup>], span: Span) -> Option<String> {
        let is_inside = |at: Span| at.source == span.source && span.start <= at.start && at.end <= span.end;
        let hides = |mention: &&Rc<Lookup>| {
            let is_other = |value| !matches!(value, Value::Outcome(outcome) if outcome.letter() == mention.name);
            is_inside(mention.span) && self.read(mention).is_ok_and(is_other)
        };
        let name = &mentions.iter().find(hides)?.name;
        Some(format!(
            "`{name}` has been given a value, which hides the outcome `{name}`; give the variable another name"
        ))
    }
}

impl Compiler {
    /// The body of a function or a statement, whose errors say if they involve a name that hides an outcome.
    pub(super) fn minding_hidden_outcomes(&mut self, body: Code) -> Code {
        let mentions = std::mem::take(&mut self.scope().outcome_names);
        if mentions.is_empty() {
            return body;
        }
        Code::new(move |it| {
            body.run(it).map_err(|mut failure| {
                if let Some(error) = failure.0.as_mut().filter(|error| error.severity == Severity::Error)
                    && let Some(place) = error.calls.last().map(|call| call.1).or(error.labels.first().map(|at| at.0))
                    && let Some(note) = it.hidden_outcome(&mentions, place)
                {
                    error.help = Some(error.help.iter().fold(note, |note, help| format!("{note}. Otherwise, {help}")));
                }
                failure
            })
        })
    }
}
