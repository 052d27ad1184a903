//! Notes on errors and failed checks that involve a variable called `L`, `R`, `N` or `P`.

use crate::language::diagnostic::Span;
use crate::language::eval::provenance::Traced;
use crate::language::eval::variables::Lookup;
use crate::language::eval::{Interpreter, Value};
use std::sync::Arc;

/// The names of the outcomes, which people also like for variables.
pub const OUTCOMES: [&str; 4] = ["L", "R", "N", "P"];

/// A note, if one of the `mentions` of an outcome's name inside `span` is a variable of the frame in hand.
pub fn hidden_outcome(it: &mut Interpreter, mentions: &[Arc<Lookup>], span: Span) -> Option<String> {
    it.with_registers(|it, registers| hidden_outcome_in(it, registers, mentions, span))
}

pub fn hidden_outcome_in(
    it: &mut Interpreter,
    registers: &[Traced],
    mentions: &[Arc<Lookup>],
    span: Span,
) -> Option<String> {
    let is_inside = |at: Span| at.source == span.source && span.start <= at.start && at.end <= span.end;
    let hides = |mention: &&Arc<Lookup>| {
        let is_other = |(value, _)| !matches!(value, Value::Outcome(outcome) if outcome.letter() == mention.name);
        is_inside(mention.span) && it.read(registers, mention).is_ok_and(is_other)
    };
    let name = &mentions.iter().find(hides)?.name;
    Some(format!("`{name}` has been given a value, which hides the outcome `{name}`; give the variable another name"))
}
