//! Notes on errors and failed checks that involve a variable called `L`, `R`, `N` or `P`.

use super::Compiler;
use crate::diagnostic::{Severity, Span};
use crate::eval::variables::Lookup;
use crate::eval::{Code, Interpreter, Value};
use std::sync::Arc;

/// The names of the outcomes, which people also like for variables.
pub const OUTCOMES: [&str; 4] = ["L", "R", "N", "P"];

/// A note, if one of the `mentions` of an outcome's name inside `span` is a variable of the frame in hand.
pub fn hidden_outcome(it: &mut Interpreter, mentions: &[Arc<Lookup>], span: Span) -> Option<String> {
    let is_inside = |at: Span| at.source == span.source && span.start <= at.start && at.end <= span.end;
    let hides = |mention: &&Arc<Lookup>| {
        let is_other = |value| !matches!(value, Value::Outcome(outcome) if outcome.letter() == mention.name);
        is_inside(mention.span) && it.read(mention).is_ok_and(is_other)
    };
    let name = &mentions.iter().find(hides)?.name;
    Some(format!("`{name}` has been given a value, which hides the outcome `{name}`; give the variable another name"))
}

impl Compiler<'_> {
    /// The body of a function or a statement, whose errors say if they involve a name that hides an outcome.
    pub(super) fn minding_hidden_outcomes(&mut self, body: Code) -> Code {
        let mentions = std::mem::take(&mut self.scope().outcome_names);
        if mentions.is_empty() {
            return body;
        }
        Code::new(move |it| {
            body.last(it).map_err(|mut failure| {
                if let Some(error) = failure.0.as_mut().filter(|error| error.severity == Severity::Error)
                    && let Some(place) = error.calls.last().map(|call| call.1).or(error.labels.first().map(|at| at.0))
                    && let Some(note) = hidden_outcome(it, &mentions, place)
                {
                    error.help = Some(error.help.iter().fold(note, |note, help| format!("{note}. Otherwise, {help}")));
                }
                failure
            })
        })
    }
}
