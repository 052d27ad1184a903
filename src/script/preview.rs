//! Evaluating with no side effect: what is still being typed, and the parts of a question.

use super::EXTENSIONS;
use crate::eval::{Interpreter, Run, Value, compile};
use crate::explain;
use crate::syntax::Statements;
use crate::syntax::tree::Expr;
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

/// The value of an expression, or an error if it would have an effect.
pub fn quietly(it: &mut Interpreter, expr: &Expr) -> Run<Value> {
    let names = it.globals.names.clone();
    it.without_effects(|it| compile::evaluate(it, expr, &names, &EXTENSIONS, false))
}

/// The working for one expression, or for how two compare, if there is any.
pub fn working_of(it: &mut Interpreter, subjects: &[&Expr]) -> Run<Option<Value>> {
    let (names, whole) = (it.globals.names.clone(), subjects.iter().copied());
    let build = |compiler: &mut compile::Compiler| explain::compile_solution(compiler, subjects);
    let working = it.without_effects(|it| compile::evaluate_built(it, whole.collect(), &names, &EXTENSIONS, build))?;
    Ok(Some(working).filter(|working| !matches!(working, Value::Nothing)))
}
