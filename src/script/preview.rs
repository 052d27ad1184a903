//! Evaluating what is still being typed, briefly and with no side effect.

use super::EXTENSIONS;
use crate::eval::{Interpreter, Value, compile};
use crate::syntax::Statements;
use std::time::Duration;

/// What `then` makes of the value of `text`, if that is a single expression that is quick and has no side effect.
pub fn harmlessly<T>(
    it: &mut Interpreter,
    text: &str,
    patience: Duration,
    then: impl FnOnce(&mut Interpreter, Value) -> Option<T>,
) -> Option<T> {
    let mut statements = Statements::new(text, 0);
    let tree = statements.next().filter(|_| statements.next().is_none())?.tree.ok()?;
    let (time_left, names) = (it.limits().allow(Some(patience)), it.globals.names.clone());
    it.output.is_previewing = true;
    let result = compile::evaluate(it, &tree, &names, &EXTENSIONS, false).ok().and_then(|value| then(it, value));
    it.output.is_previewing = false;
    it.limits().allow(time_left);
    result
}
