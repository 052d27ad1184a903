//! Running sources statement by statement: their results and their errors.

use super::compile::Compiler;
use super::doubts::Doubts;
use super::failure::{Locate, Run};
use super::output::{display, json};
use super::scope::{Globals, Place};
use super::{Event, Format, Interpreter, Value};
use crate::budget::Halt;
use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::files;
use crate::render::progress::ProgressLine;
use crate::render::{MAX_TEXT, Writer};
use crate::syntax::tree::{Expr, Kind};
use crate::syntax::{Statement, Statements};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// How a session has gone so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// Checks by verdict: passed, failed, unanswered.
    pub checks: [usize; 3],
    /// The exit status of the gravest error, or 0.
    pub error_status: u8,
    pub output_failure: Option<std::io::Error>,
    /// Lines of input that games have asked for.
    pub lines_asked: usize,
}

impl Tally {
    pub fn exit_status(&self) -> u8 {
        self.error_status.max(u8::from(self.checks[1] + self.checks[2] > 0))
    }
}

/// The start of the statement being read or run, for another thread to see.
pub type Whereabouts = Arc<parking_lot::Mutex<Option<(Arc<Source>, Span)>>>;

/// A run ended early, and the reason has been reported.
#[derive(Debug)]
pub struct Stopped;

impl Interpreter {
    pub fn add_source(&mut self, source: Source) -> (Arc<Source>, u32) {
        let source = Arc::new(source);
        self.sources.push(source.clone());
        (source, self.sources.len() as u32 - 1)
    }

    /// Reports an error or a warning, and counts it towards the exit status.
    pub fn report(&mut self, diagnostic: &Diagnostic) -> Stopped {
        if self.tally.output_failure.is_none() {
            self.tally.error_status = self.tally.error_status.max(diagnostic.severity.exit_status());
            let discreet = self.settings.hide_answers.then(|| super::check::hiding::without_answers(diagnostic));
            // A failure to report is kept in the tally.
            drop(self.emit(Event::Diagnostic(discreet.as_ref().unwrap_or(diagnostic))));
        }
        Stopped
    }

    pub fn run_file(&mut self, path: &Path) -> Result<(), Stopped> {
        let source = files::read_script(path).map_err(|error| self.report(&error))?;
        self.imported.extend(path.canonicalize());
        self.run(source)
    }

    pub fn run(&mut self, source: Source) -> Result<(), Stopped> {
        let (source, id) = self.add_source(source);
        self.run_added(&source, id)
    }

    pub fn run_added(&mut self, source: &Source, id: u32) -> Result<(), Stopped> {
        self.locate(Some(Span { source: id, start: 0, end: 0 }));
        let mut statements = self.statements(&source.text, id);
        while let Some(statement) = self.read_statement(&mut statements) {
            self.run_statement(statement)?;
        }
        self.locate(None);
        Ok(())
    }

    /// The statements of a source, as far as they fit in memory.
    pub fn statements<'a>(&self, text: &'a str, source: u32) -> Statements<'a> {
        Statements::new(text, source).within(self.engine.budget.limits())
    }

    /// Says which statement is in hand, if any.
    pub fn locate(&self, span: Option<Span>) {
        *self.settings.whereabouts.lock() = span.map(|span| (self.sources[span.source as usize].clone(), span));
    }

    /// Parses the next statement, and makes it the one in hand.
    pub fn read_statement(&self, statements: &mut Statements) -> Option<Statement> {
        self.locate(Some(statements.upcoming()));
        statements.next()
    }

    pub fn run_statement(&mut self, statement: Statement) -> Result<(), Stopped> {
        self.tidy_before_statement();
        let limits = self.engine.budget.limits();
        limits.begin_statement();
        if let Some(timeout) = self.settings.statement_timeout {
            limits.set_deadline(Instant::now().checked_add(timeout));
        }
        let Err(failure) = self.with_progress(|it| it.execute_outermost(statement)) else { return Ok(()) };
        let error = failure.into_diagnostic();
        self.locate(None);
        self.report(&error);
        self.stack.shrink_to(1024);
        if error.severity == Severity::Limit && (self.settings.keep_going || self.settings.shorten_to.is_some()) {
            self.shed_everything();
        }
        match error.severity {
            // A sheet with blanks left in it is still marked to its end.
            Severity::Unanswered => Ok(()),
            _ if self.goes_on() => self.emit(Event::Skipped).map_err(|_| Stopped),
            _ => Err(Stopped),
        }
    }

    /// Does the work with a progress line, if one is wanted, and leaves none behind.
    fn with_progress(&mut self, work: impl FnOnce(&mut Self) -> Run<()>) -> Run<()> {
        if !self.settings.shows_progress {
            return work(self);
        }
        let line = self.progress.insert(ProgressLine::start().into()).clone();
        self.engine.budget.set_progress(Some(Box::new(move |positions| line.update(positions))));
        let result = work(self);
        self.engine.budget.set_progress(None);
        self.progress.take().inspect(|line| line.clear());
        result
    }

    /// Whether a run continues after an error: it was asked to, and has time left and a reader.
    pub fn goes_on(&self) -> bool {
        self.settings.keep_going
            && self.tally.output_failure.is_none()
            && match self.engine.budget.poll() {
                Err(Halt::Interrupted) => false,
                Err(Halt::Timeout) => self.settings.statement_timeout.is_some(),
                _ => true,
            }
    }

    /// A statement that has done nothing yet when memory runs out gets a second try, if earlier ones were to blame.
    fn execute_outermost(&mut self, statement: Statement) -> Run<()> {
        let (tree, globals) = (self.begin(statement)?, self.globals.clone());
        let effects = self.effects;
        let result = self.run_and_show(&tree, &globals, true);
        let assigns = |expr: &Expr| expr.contains(|kind| matches!(kind, Kind::Assign(..) | Kind::Update(_)));
        let is_repeatable = || !assigns(if let Kind::Assign(_, value) = &tree.kind { value } else { &tree });
        let is_short = result.as_ref().is_err_and(|failure| failure.is_halt(Halt::Memory));
        if is_short && self.effects == effects && is_repeatable() && self.shed_everything() {
            self.engine.budget.limits().begin_statement();
            return self.run_and_show(&tree, &globals, true);
        }
        result
    }

    /// Runs a statement of a file that another statement needs.
    pub(super) fn execute(&mut self, statement: Statement, globals: &Globals) -> Run<()> {
        let outer = std::mem::take(&mut self.doubts);
        let result = self.begin(statement).and_then(|tree| self.run_and_show(&tree, globals, false));
        self.doubts = outer;
        result
    }

    fn begin(&mut self, statement: Statement) -> Run<Expr> {
        let tree = statement.tree?;
        self.doubts = Doubts { statement: tree.span, raised: Vec::new() };
        for warning in &statement.warnings {
            self.report(warning);
        }
        Ok(tree)
    }

    fn run_and_show(&mut self, tree: &Expr, globals: &Globals, is_outermost: bool) -> Run<()> {
        self.engine.budget.spend(64).at(tree.span)?;
        let value = self.evaluate(tree, globals, is_outermost).at(tree.span)?;
        if let Value::Nothing = value {
            return Ok(());
        }
        // The old value would be needed for a second try.
        let shown = if self.settings.silent { Ok(()) } else { self.show(&value, self.settings.shorten_to, tree.span) };
        if !shown.as_ref().is_err_and(|failure| failure.is_halt(Halt::Memory)) {
            self.swap(&Place::Global(globals.variable("ans")), value);
        }
        shown.at(tree.span)
    }

    pub(super) fn evaluate(&mut self, tree: &Expr, globals: &Globals, is_outermost: bool) -> Run<Value> {
        let mut compiler = Compiler::new(self, globals.clone(), tree);
        let code = compiler.top_level(tree, is_outermost)?;
        if compiler.assigns_globals && self.previewing {
            self.effect()?;
        }
        for warning in &compiler.warnings {
            self.report(warning);
        }
        let start = self.stack.len();
        self.stack.resize_with(start + compiler.scope().slots, || Value::Unset);
        let outer = std::mem::replace(&mut self.base, start);
        let result = code.run(self);
        self.base = outer;
        self.stack.truncate(start);
        result
    }

    fn rendered(&mut self, value: &Value, limit: Option<usize>) -> Run<(String, bool)> {
        let value = &self.printable(value)?;
        let notation = self.settings.format.notation();
        Ok(match (self.settings.format, limit) {
            (Format::Json, _) => {
                (Writer::text_of(&self.engine, notation, |writer| json::write_result(writer, value))?, false)
            }
            (_, Some(limit @ ..MAX_TEXT)) => {
                Writer::shortened(&self.engine, notation, limit, |writer| display::write_result(writer, value))?
            }
            _ => (self.text(value, notation)?, false),
        })
    }

    pub(super) fn show(&mut self, value: &Value, limit: Option<usize>, span: Span) -> Run<()> {
        let (text, shortened) = self.rendered(value, limit)?;
        self.emit(Event::Result { text: &text, shortened, span })
    }

    /// Shows the last result again, however long it is.
    pub fn show_last_whole(&mut self) -> Result<(), Stopped> {
        let last = self.globals.variable("ans").value.borrow().clone();
        if let Value::Unset = last {
            return Err(self.report(&Diagnostic::new("there is no result to show yet")));
        }
        self.show(&last, None, Span::default()).map_err(|failure| self.report(&failure.into_diagnostic()))
    }

    /// Binds `name` to the value of `code`, as `--set` does.
    pub fn define(&mut self, name: &str, code: &str) -> Result<(), Stopped> {
        self.run(Source::new("<--set>", format!("let {name} = {code}")))
    }

    /// The text with which the user defined the function called `name`.
    pub fn definition(&self, name: &str) -> Option<String> {
        let Value::Function(closure) = self.globals.variable(name).value.borrow().clone() else { return None };
        Some(closure.function.source.slice(closure.function.span).into())
    }
}
