//! Running sources statement by statement: their results and their errors.

pub mod bundle;
pub mod finished;
pub mod import;
pub mod preview;
pub mod spelled;
pub mod stored;

use crate::language::diagnostic::{Severity, Source, Subject};
use crate::language::eval::compile;
use crate::language::eval::output::{Doubts, Stopped};
use crate::language::eval::variables::Names;
use crate::language::eval::{Interpreter, Locate, Run, Value};
use crate::language::event::Event;
use crate::language::kinds;
use crate::language::syntax::tree::{Expr, Kind};
use crate::language::syntax::{Statement, Statements};
use crate::platform::budget::Halt;

/// The statements of a source, as far as they fit in memory.
pub fn statements<'a>(it: &Interpreter, source: &'a Source, id: u32) -> Statements<'a> {
    Statements::of(source, id).within(it.limits())
}

/// Parses the next statement, and makes it the one in hand.
pub fn read_statement(it: &Interpreter, statements: &mut Statements) -> Option<Statement> {
    it.output.locate(Some(statements.upcoming()));
    statements.next()
}

/// Tidies up, and starts the clock and the counts, for a statement that no other is running.
pub fn begin_outermost(it: &mut Interpreter) {
    it.tidy_before_statement();
    if it.options.statement_timeout.is_some() {
        it.limits().allow(it.options.statement_timeout);
    }
    it.engine.budget.begin_statement();
}

/// Runs a statement that no other is running. False if it failed, and the run goes on all the same.
pub fn run_statement(it: &mut Interpreter, statement: Statement) -> Result<bool, Stopped> {
    begin_outermost(it);
    let end = statement.end;
    let result = execute_outermost(it, statement);
    it.engine.budget.end_statement();
    it.pause_profile();
    let Err(failure) = result else { return Ok(true) };
    let mut error = failure.into_diagnostic();

    (it.language.failed)(it, &mut error, end);
    it.output.locate(None);
    it.output.report(&error);
    if error.severity == Severity::Limit {
        it.tidy_soon();
    }
    match error.severity {
        // A sheet with blanks left in it is still marked to its end.
        Severity::Unanswered => Ok(true),
        _ if goes_on(it) => it.output.emit(&Event::Skipped).map(|()| false).map_err(|_| Stopped),
        _ => Err(Stopped),
    }
}

/// Runs a statement, and says whether the run goes on.
pub type Runner<'a> = &'a mut dyn FnMut(&mut Interpreter) -> Result<(), Stopped>;

/// Goes through a source, leaving it to `visit` to run each statement. One that cannot be read is reported.
pub fn run_each(
    it: &mut Interpreter,
    source: &Source,
    id: u32,
    visit: &mut dyn FnMut(&mut Interpreter, &Expr, Runner) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    // Running a statement uses up its tree, so each is read twice.
    let (mut to_run, to_see) = (statements(it, source, id), statements(it, source, id));
    for seen in to_see {
        let mut statement = read_statement(it, &mut to_run);
        let mut run =
            |it: &mut Interpreter| statement.take().map_or(Ok(()), |statement| run_statement(it, statement).map(drop));
        match seen.tree {
            Ok(tree) => visit(it, &tree, &mut run)?,
            Err(_) => run(it)?,
        }
    }
    Ok(())
}

/// Whether a run continues after an error: it was asked to, and has time left and a reader.
pub fn goes_on(it: &Interpreter) -> bool {
    it.options.keep_going
        && it.output.tally.output_failure.is_none()
        && match it.engine.budget.poll() {
            Err(Halt::Interrupted) => false,
            Err(Halt::Timeout) => it.options.statement_timeout.is_some(),
            _ => true,
        }
}

/// A statement that has done nothing yet when memory runs out gets a second try, if earlier ones were to blame.
fn execute_outermost(it: &mut Interpreter, statement: Statement) -> Run<bool> {
    let (tree, names) = (begin(it, statement)?, it.globals.names.clone());
    let effects = it.output.effects;
    let result = run_and_show(it, &tree, &names, true);
    let assigns =
        |expr: &Expr| expr.contains(|kind| matches!(kind, Kind::Assign(..) | Kind::Update(_) | Kind::For(..)));
    let is_repeatable = || !assigns(if let Kind::Assign(_, value) = &tree.kind { value } else { &tree });
    if is_out_of_memory(&result) && it.output.effects == effects && is_repeatable() && it.shed_everything() {
        it.engine.budget.begin_statement();
        return run_and_show(it, &tree, &names, true);
    }
    result
}

fn is_out_of_memory<T>(result: &Run<T>) -> bool {
    result.as_ref().is_err_and(|failure| failure.is_about(Subject::Halt(Halt::Memory)))
}

/// Runs a file that another statement needs, with these as its top-level names.
pub fn execute(it: &mut Interpreter, source: Source, names: &Names) -> Run<()> {
    let ((source, id), outer) = (it.output.add_source(source), std::mem::take(&mut it.output.doubts));
    let result = statements(it, &source, id).try_for_each(|statement| {
        begin(it, statement).and_then(|tree| run_and_show(it, &tree, names, false)).map(drop)
    });
    it.output.doubts = outer;
    result
}

/// Runs a source as far as its first error, and gives its last result in place of showing any.
pub fn last_result(it: &mut Interpreter, source: Source, is_outermost: bool) -> Run<Value> {
    let ((source, id), names) = (it.output.add_passing_source(source), it.globals.names.clone());
    let outer = (std::mem::take(&mut it.output.doubts), std::mem::replace(&mut it.options.returns_results, true));
    let has_result = statements(it, &source, id).try_fold(false, |has_result, statement| {
        let ran = if is_outermost {
            begin_outermost(it);
            execute_outermost(it, statement)
        } else {
            begin(it, statement).and_then(|tree| run_and_show(it, &tree, &names, false))
        };
        ran.map(|is_result| has_result || is_result)
    });
    (it.output.doubts, it.options.returns_results) = outer;
    let last = has_result?.then(|| it.globals.get(&names, "ans").cloned()).flatten().unwrap_or_default();
    Ok(it.give((last, it.globals.provenance(&names, "ans"))))
}

fn begin(it: &mut Interpreter, statement: Statement) -> Run<Expr> {
    let tree = statement.tree?;
    it.output.doubts = Doubts { statement: tree.span, raised: Vec::new() };
    for warning in &statement.warnings {
        it.output.report(warning);
    }
    Ok(tree)
}

/// Says whether the statement had a result.
fn run_and_show(it: &mut Interpreter, tree: &Expr, names: &Names, is_outermost: bool) -> Run<bool> {
    let span = tree.span;
    it.engine.budget.spend(64).at(span)?;
    it.profile_at(span);
    let value = compile::evaluate(it, tree, names, it.language.extensions, is_outermost).at(span);
    if value.as_ref().is_err_and(|failure| failure.is(Severity::Unanswered)) {
        (it.language.unanswered)(it, tree);
    }
    let value = value?;
    let provenance = it.made(&value);
    if let Value::Nothing = value {
        return Ok(false);
    }
    if it.output.exhibits.is_some() {
        let printable = it.printable(&value).at(span)?;
        it.output.exhibit(&[printable]);
    }
    let is_shown = !it.options.silent && !it.options.returns_results;
    let shown = if is_shown { kinds::show(it, &value, it.options.shorten_to, span) } else { Ok(()) };
    // A second try would need the old value.
    if !is_out_of_memory(&shown) {
        it.assign(names, "ans", value, provenance);
    }
    shown.at(span).map(|()| true)
}
