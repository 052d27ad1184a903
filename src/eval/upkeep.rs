//! Giving memory back between statements, so that a long session stays flat.
//!
//! A tidying drops the caches, except for what has been used since the one before, and then the games that no value
//! refers to. It finds values only in variables and on the stack, so it runs only where no other code holds one.

use super::scripted::Scripted;
use super::value::table::Table;
use super::{Interpreter, Settings, Value};
use crate::budget::{LocalCache, Usage};
use crate::diagnostic::Source;
use crate::game::Marks;
use crate::position::Shape;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

/// With memory to spare, a tidying waits for this many statements and this much growth.
const FEWEST_STATEMENTS: usize = 200;
const LEAST_GROWTH: usize = 8 << 20;

#[derive(Default)]
pub struct Upkeep {
    /// Bytes in use after the last tidying, and when last seen.
    baseline: usize,
    used: usize,
    /// The most that one statement has taken. Twice as much is kept, so that a hard question is seldom solved twice.
    largest_step: usize,
    statements: usize,
    /// Sources that can be replaced once nothing else holds them.
    passing: VecDeque<u32>,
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

impl Settings {
    #[cfg(not(test))]
    pub(super) fn remembers(&self) -> bool {
        true
    }

    #[cfg(test)]
    pub(super) fn remembers(&self) -> bool {
        self.keeping != Keeping::Nothing
    }
}

impl Upkeep {
    /// Whether a tidying could win back a fair share of what is left.
    fn is_crowded(&self, Usage { used, free }: Usage) -> bool {
        used.saturating_sub(self.baseline) > free.max(used / 16)
    }
}

impl Interpreter {
    /// Adds a piece of input that is kept only while a function that it defines exists.
    pub fn add_passing_source(&mut self, source: Source) -> (Arc<Source>, u32) {
        // Looking at two for each that is added gets round them all.
        for _ in 0..2 {
            let Some(id) = self.upkeep.passing.pop_front() else { break };
            self.upkeep.passing.push_back(id);
            if let Some(unused) = Arc::get_mut(&mut self.sources[id as usize]) {
                *unused = source;
                return (self.sources[id as usize].clone(), id);
            }
        }
        let (source, id) = self.add_source(source);
        self.upkeep.passing.push_back(id);
        (source, id)
    }

    /// Whatever the work in hand asks next, the caches that were shed so far were not shed in vain.
    #[inline]
    pub(super) fn begin_question(&self) {
        if self.watch.depth == 0 {
            self.engine.budget.limits().begin_question();
        }
    }

    pub(super) fn tidy_before_statement(&mut self) {
        #[cfg(test)]
        self.tidy_for_test();
        self.upkeep.statements += 1;
        let Some(usage) = self.engine.budget.take_usage() else { return };
        let upkeep = &mut self.upkeep;
        if upkeep.used == 0 {
            upkeep.baseline = usage.used.min(LEAST_GROWTH);
            upkeep.used = upkeep.baseline;
        }
        let step = usage.used.saturating_sub(std::mem::replace(&mut upkeep.used, usage.used));
        // A step is large if it is so beside the rest. A table that doubles does not count.
        if step > usage.used.saturating_sub(upkeep.baseline) / 2 {
            upkeep.largest_step = upkeep.largest_step.max(step);
        }
        let allowed = LEAST_GROWTH.max(upkeep.baseline / 3).max(2 * upkeep.largest_step);
        let is_due = upkeep.statements >= FEWEST_STATEMENTS && usage.used > upkeep.baseline + allowed;
        if is_due || upkeep.is_crowded(usage) {
            self.tidy();
        }
    }

    /// Between the passes of a top-level loop, which may well build on each other, only a shortage is reason enough.
    #[inline]
    pub(super) fn tidy_in_loop(&mut self) {
        #[cfg(test)]
        self.tidy_for_test();
        if self.engine.budget.take_usage().is_some_and(|usage| self.upkeep.is_crowded(usage)) {
            self.tidy();
        }
    }

    #[cfg(test)]
    fn tidy_for_test(&mut self) {
        if self.settings.keeping != Keeping::AsUsual {
            self.tidy();
        }
    }

    /// Drops all that can be computed again, and says whether much of it was there before the statement in hand.
    pub(super) fn shed_everything(&mut self) -> bool {
        let before = self.upkeep.used;
        self.watch.shed();
        self.solver.shed();
        self.tidy();
        before.saturating_sub(self.upkeep.used) > self.engine.budget.limits().max_memory() / 32
    }

    #[cold]
    fn tidy(&mut self) {
        self.globals.drop_unused();
        let (mut marks, mut seen) = (Marks::default(), FxHashSet::default());
        let mut pending = self.stack.clone();
        pending.extend(self.library.globals().chain([&self.globals]).flat_map(|all| all.assigned()).map(|(_, it)| it));
        pending.extend(self.move_sets.positions().map(Value::from));
        while let Some(value) = pending.pop() {
            if address(&value).is_some_and(|address| !seen.insert(address)) {
                continue;
            }
            let mut keep = |value: &Value| match value {
                Value::Game(game) => marks.keep(&self.engine, *game),
                _ => pending.extend(address(value).map(|_| value.clone())),
            };
            match &value {
                Value::Game(_) => keep(&value),
                Value::List(_) | Value::Set(_) | Value::Map(_) => value.parts().for_each(keep),
                Value::Shared(variable) => keep(&variable.value.borrow()),
                Value::Function(closure) => {
                    let retired = closure.retired.get().into_iter().flatten().filter_map(|(_, value)| value.as_ref());
                    closure.captured.iter().chain(retired).for_each(&mut keep);
                    closure.function.globals.iter().for_each(|variable| keep(&variable.value.borrow()));
                    closure.memo.get().into_iter().for_each(|memo| memo.tidy(&self.watch, &mut keep));
                }
                Value::Position(position, _) => {
                    position.noted_value().into_iter().for_each(|game| keep(&Value::Game(game)));
                    if let Shape::Plain(game) = position.shape() {
                        keep(&Value::Game(*game));
                    }
                    let inner = match position.shape() {
                        Shape::Form([left, right]) => [&left[..], right],
                        Shape::Sum(summands) => [&summands[..], &[]],
                        Shape::Negative(inner) => [std::slice::from_ref(inner), &[]],
                        Shape::Plain(_) | Shape::Rules(_) => [&[][..]; 2],
                    };
                    inner.into_iter().flatten().for_each(|inner| keep(&inner.clone().into()));
                    if let Some(Scripted { closure, arguments, era }) = position.rules() {
                        era.iter().chain([closure]).for_each(|closure| keep(&Value::Function(closure.clone())));
                        arguments.iter().for_each(keep);
                    }
                }
                _ if let Some(Table { cells, row_headers, column_headers, .. }) = value.as_object() => {
                    row_headers.iter().chain(column_headers).chain([cells]).for_each(keep)
                }
                _ => {}
            }
        }
        self.solver.tidy(|position| seen.contains(&position.address()));
        drop(seen);
        self.engine.collect(marks);
        let used = self.engine.budget.limits().measure_memory().used;
        (self.upkeep.baseline, self.upkeep.used, self.upkeep.statements) = (used, used, 0);
    }
}

/// Where a value is that can hold others.
fn address(value: &Value) -> Option<*const ()> {
    Some(match value {
        Value::List(list) => Rc::as_ptr(list).cast(),
        Value::Set(set) => Rc::as_ptr(set).cast(),
        Value::Map(map) => Rc::as_ptr(map).cast(),
        Value::Function(closure) => Rc::as_ptr(closure).cast(),
        Value::Shared(variable) => Rc::as_ptr(variable).cast(),
        Value::Object(object) => Rc::as_ptr(object).cast(),
        Value::Position(position, _) => position.address(),
        _ => return None,
    })
}
