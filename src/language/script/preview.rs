//! Evaluating with no side effect: what is still being typed, and the parts of a question.

use crate::language::eval::{Interpreter, Run, Value, compile};

use crate::language::syntax::Statements;
use crate::language::syntax::tree::Expr;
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
    let result =
        compile::evaluate(it, &tree, &names, it.language.extensions, false).ok().and_then(|value| then(it, value));
    it.output.is_previewing = false;
    it.limits().allow(time_left);
    result
}

/// The value of an expression, or an error if it would have an effect.
pub fn quietly(it: &mut Interpreter, expr: &Expr) -> Run<Value> {
    let names = it.globals.names.clone();
    it.without_effects(|it| compile::evaluate(it, expr, &names, it.language.extensions, false))
}
