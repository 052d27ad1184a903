//! The state of a running session.

use super::bytecode::Label;
use super::gc::Collector;
use super::iteration::Iteration;
use super::memo::Dependencies;
use super::output::Output;
use super::profile::Profiler;
use super::retired::Era;
use super::scripted::move_names::Purpose;
use super::scripted::{context::Idle, records::Positions};
use super::variables::Globals;
use super::vm::Fiber;
use super::{Run, Value};
use crate::language::event::Format;
use crate::language::syntax::tree::Special;
use crate::platform::budget::{Computed, Limits};
use crate::search::{Provenance, Solver};
use crate::theory::short::Engine;
use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Interpreter {
    pub engine: Engine,
    pub theories: crate::theory::Caches,
    pub solver: Solver,
    pub language: &'static Language,
    pub options: Options,
    pub output: Output,
    pub globals: Globals,
    pub(super) frames: Frames,
    pub dependencies: Dependencies,
    pub(super) collector: Collector,
    /// The table of users' positions during a search, and between searches.
    pub(super) positions: Option<Box<Positions>>,
    pub(super) idle: Arc<Idle>,

    pub profiler: Option<Box<Profiler>>,
    pub(super) states: Vec<Box<dyn State>>,
}

/// The meaning of built-in names and of the notation for games.
pub struct Language {
    pub extensions: &'static super::compile::Extensions,
    /// Told of an outermost statement that has failed, with where it ends; and of any that waits for an answer.
    pub failed: fn(&mut Interpreter, &mut crate::language::diagnostic::Diagnostic, usize),
    pub unanswered: fn(&mut Interpreter, &crate::language::syntax::tree::Expr),
    /// What a name means where the user has not given it a value.
    pub builtin: fn(&str) -> Option<Value>,
    /// The same for the names of games that must be made in the session.
    pub named_game: fn(&mut Interpreter, &str) -> Option<Value>,

    /// What to say of a name that has no value, given the text after it and some names that have one.
    pub unknown: fn(&str, &str, &mut dyn Iterator<Item = &str>) -> String,
    /// A star, ups, a tiny or the like, from its argument.
    pub special: fn(&mut Interpreter, Special, &Value) -> Run<Value>,
    /// The value with these options.
    pub brackets: fn(&mut Interpreter, &[Vec<Value>; 2]) -> Run<Value>,
    /// The value of brackets whose moves may lead back.
    pub loops: fn(&mut Interpreter, &super::compile::loopy::Written) -> Run<Value>,
    /// See [`fingerprint_of`](crate::language::script::bundle::fingerprint_of).
    pub fingerprint: fn(&mut Interpreter, &Value) -> Run<Option<crate::platform::support::hashing::Fingerprint>>,
    /// See [`kept`](crate::language::script::finished::kept).
    pub kept: fn(&mut Interpreter, &str, &crate::search::Position, Work) -> Run<Value>,
    /// `onside & offside`
    pub sides: fn(&mut Interpreter, &Value, &Value) -> Run<Value>,
}

type Work<'a> = &'a mut dyn FnMut(&mut Interpreter) -> Run<Value>;

/// What a feature keeps for the length of a session.
pub trait State: Any + Send {
    /// Before the games that nothing refers to are freed: shows `keep` every value held, or drops it.
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value));

    /// What a thread that helps with a search must start from, if not from nothing.
    fn for_helper(&self) -> Option<Box<dyn State>> {
        None
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The one form in which results are wanted, if not all.
    pub format: Option<Format>,
    pub keep_going: bool,
    /// A time limit that starts again with each statement.
    pub statement_timeout: Option<std::time::Duration>,
    /// Results longer than this many bytes are cut.
    pub shorten_to: Option<usize>,
    /// Results are not even formatted, as when a sheet is marked.
    pub silent: bool,
    /// Results are left in `ans` for the caller, and not shown. Working still is.
    pub returns_results: bool,
    /// Reports of checks and errors give no value and quote no source.
    pub hide_answers: bool,
    /// If set, nothing may be written, and only files under these folders imported.
    pub confined_to: Option<Vec<PathBuf>>,
    /// A part of a board is not cropped, so that a move shows where it was made. Nothing is remembered meanwhile.
    pub keeps_whole_boards: bool,
    /// For tests that results do not depend on what is kept.
    #[cfg(test)]
    pub keeping: Keeping,
}

#[cfg(test)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Keeping {
    #[default]
    AsUsual,
    /// No function's result is remembered, and no position's outlasts its statement.
    Nothing,
    /// There is a tidying at every chance.
    Little,
}

impl Options {
    /// The notation of `print`, and of values in reports.
    pub fn notation(&self) -> crate::language::render::Notation {
        self.format.unwrap_or_default().notation()
    }

    #[inline]
    pub(super) fn remembers(&self) -> bool {
        #[cfg(test)]
        return self.keeping != Keeping::Nothing && !self.keeps_whole_boards;
        #[cfg(not(test))]
        return !self.keeps_whole_boards;
    }
}

/// The calls in progress.
#[derive(Default)]
pub(super) struct Frames {
    /// That of the feature's statement which is running, and some that are free.
    pub fiber: Fiber,
    pub spare: Vec<Fiber>,
    /// See [`Closure::reused`](super::function::Closure::reused).
    pub lambdas: Vec<Arc<super::function::Closure>>,
    pub depth: usize,
    /// The provenance of the latest result, and of the operands of the operator in hand. See `provenance.rs`.
    pub made: Provenance,
    pub operands: Provenance,
    /// Where a [`super::Failure::JUMP`] is going.
    pub escape: Label,
    /// What the built-in function that has just returned has left to be done.
    pub iteration: Option<Box<Iteration>>,
    pub era: Option<Era>,
    /// Why the innermost rules are being run.
    pub purpose: Purpose,
    /// The final scores of the rules that have just ended, if they have any.
    pub finals: Option<[Value; 2]>,
}

impl Interpreter {
    pub fn new(language: &'static Language, limits: Arc<Limits>) -> Interpreter {
        Interpreter::over(language, Engine::new(limits))
    }

    fn over(language: &'static Language, engine: Engine) -> Interpreter {
        let ((options, globals, frames, collector, states), limits) = (Default::default(), engine.budget.limits());
        let (solver, dependencies, output) =
            (Solver::new(limits), Dependencies::new(limits), Output::new(limits.clone()));
        let (idle, (positions, theories, profiler)) = (Idle::new(limits), Default::default());
        Interpreter {
            engine,
            solver,
            language,
            options,
            output,
            globals,
            frames,
            dependencies,
            collector,
            positions,
            idle,
            theories,
            profiler,
            states,
        }
    }

    /// An interpreter for another thread, with a copy of the variables as they stand.
    pub fn sibling(&self) -> Interpreter {
        let mut helper = Interpreter {
            theories: self.theories.sibling(),
            options: self.options.clone(),
            output: self.output.sibling(),
            globals: self.globals.for_helper(),
            dependencies: self.dependencies.for_helper(),
            states: self.states.iter().filter_map(|state| state.for_helper()).collect(),
            ..Interpreter::over(self.language, self.engine.sibling())
        };
        (helper.solver.threads, helper.frames.depth) = (Some(1), self.frames.depth);
        helper
    }

    pub fn limits(&self) -> &Arc<Limits> {
        self.engine.budget.limits()
    }

    /// The session's one `T`, made when it is first asked for.
    pub fn state<T: State + Default>(&mut self) -> &mut T {
        let found = self.states.iter().position(|state| (&**state as &dyn Any).is::<T>());
        let index = found.unwrap_or_else(|| {
            self.states.push(Box::new(T::default()));
            self.states.len() - 1
        });
        (&mut *self.states[index] as &mut dyn Any).downcast_mut().expect("it was found by its type")
    }

    /// One level of a recursion through the interpreter.
    #[inline]
    pub fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let budget = &self.engine.budget;
        budget.tick()?;
        if budget.has_stack() { level(self) } else { budget.more_stack()?.run(|| level(self)) }
    }

    /// Counts the work of a pass over a value, so that a loop over large ones still notices its limits soon.
    #[inline]
    pub fn handle(&self, value: &Value) -> Computed<()> {
        self.engine.budget.spend(1 + value.bulk() / 256)
    }

    /// Checks that so many values fit in memory.
    pub fn reserve_values(&self, count: usize) -> Computed<()> {
        self.engine.budget.reserve(count.saturating_mul(size_of::<Value>()))
    }

    /// Adds to a growing list, asking the budget before it doubles.
    #[inline]
    pub fn push(&self, items: &mut Vec<Value>, item: Value) -> Computed<()> {
        if items.len() == items.capacity() {
            self.reserve_values(items.len())?;
        }
        items.push(item);
        Ok(())
    }
}
