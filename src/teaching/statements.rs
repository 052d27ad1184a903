//! How `check` and `explain` join the language, which knows nothing of them.

use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::compile::{self, Compiler, Extensions};
use crate::language::eval::{Code, Interpreter, Run, Value};
use crate::language::script::import;
use crate::language::syntax::tree::{Expr, Kind};
use crate::teaching::{check, explain};

pub static EXTENSIONS: Extensions = Extensions { statement: compile_statement, assignment: check::answers::note_work };

fn compile_statement(compiler: &mut Compiler, statement: &Expr) -> Run<Code> {
    match &statement.kind {
        Kind::Check(claim, label, settings) => {
            check::compile(compiler, claim, label.as_deref(), settings, statement.span)
        }
        Kind::Call(_, arguments) => explain::compile_as_value(compiler, arguments, statement.span),
        Kind::Explain(subject, is_misere) => explain::compile(compiler, subject, is_misere.as_deref(), statement.span),
        Kind::Import(name) => import::compile(compiler, name, statement.span),
        _ => compiler.compile(statement),
    }
}

/// Gives the error of a statement that ends at `end` to the question that it belongs to.
pub fn failed(it: &mut Interpreter, error: &mut Diagnostic, end: usize) {
    if error.question.label.is_none() {
        error.question.label = label_of_broken_check(it, end);
    }
    let is_blank = error.severity == Severity::Unanswered;
    if let Some(examiner) = it.state::<check::questions::Questions>().on_error.filter(|_| !is_blank) {
        examiner(it);
    }
}

pub fn unanswered(it: &mut Interpreter, statement: &Expr) {
    it.state::<check::questions::Questions>().awaits_seed |=
        statement.as_call().is_some_and(|(name, _)| name == "seed");
}

/// The label of the statement in hand, if that is a check whose first line ends with one.
fn label_of_broken_check(it: &Interpreter, end: usize) -> Option<String> {
    const COMMAS_TRIED: usize = 8;
    let (source, start) = it.output.whereabouts.lock().clone()?;
    let line = source.text.get(start.start as usize..end)?.strip_prefix("check ")?.lines().next()?;
    line.rmatch_indices(',').take(COMMAS_TRIED).find_map(|(at, _)| check::questions::label_in(&line[at..]))
}

/// The working for one expression, or for how two compare, if there is any.
pub fn working_of(it: &mut Interpreter, subjects: &[&Expr]) -> Run<Option<Value>> {
    let (names, whole) = (it.globals.names.clone(), subjects.iter().copied());
    let build = |compiler: &mut compile::Compiler| explain::compile_solution(compiler, subjects);
    let working = it.without_effects(|it| compile::evaluate_built(it, whole.collect(), &names, &EXTENSIONS, build))?;
    Ok(Some(working).filter(|working| !matches!(working, Value::Nothing)))
}
