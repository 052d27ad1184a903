//! Giving memory back between statements, so that a long session stays flat.
//!
//! A tidying drops the caches, except for what has been used since the one before, and then the games that no value
//! refers to. It finds values only in variables, in states and on the stack, so it runs only where no other code holds one.

use super::{Interpreter, Value};
use crate::theory::short::Marks;
use rustc_hash::FxHashSet;

/// With memory to spare, a tidying waits for this many statements and this much growth.
const FEWEST_STATEMENTS: usize = 200;
const LEAST_GROWTH: usize = 8 << 20;

#[derive(Default)]
pub struct Collector {
    /// Bytes in use after the last tidying, and before the last statement that looked.
    baseline: usize,
    used: usize,
    /// The most that one statement has taken. Twice as much is kept, so that a hard question is seldom solved twice.
    largest_step: usize,
    statements: usize,
    is_overdue: bool,
}

impl Interpreter {
    /// What a statement that reached a limit has left behind is seldom of use, and would crowd the next one.
    pub fn tidy_soon(&mut self) {
        self.collector.is_overdue = true;
    }

    pub fn tidy_before_statement(&mut self) {
        if std::mem::take(&mut self.collector.is_overdue) {
            self.shed_everything();
        }
        self.collector.statements += 1;
        let Some(used) = self.reviewed_memory() else { return };
        let collector = &mut self.collector;
        let step = used.saturating_sub(std::mem::replace(&mut collector.used, used));
        // A step is large if it is so beside the rest. A table that doubles does not count.
        if step > used.saturating_sub(collector.baseline) / 2 {
            collector.largest_step = collector.largest_step.max(step);
        }
        let allowed = LEAST_GROWTH.max(collector.baseline / 3).max(2 * collector.largest_step);
        if collector.statements >= FEWEST_STATEMENTS && used > collector.baseline + allowed || self.is_crowded(used) {
            self.tidy();
        }
    }

    /// Between the passes of a top-level loop, which may well build on each other, only a shortage is reason enough.
    #[inline]
    pub(super) fn is_tidying_due(&mut self) -> bool {
        #[cfg(test)]
        if self.options.keeping != super::Keeping::AsUsual {
            return true;
        }
        self.reviewed_memory().is_some_and(|used| self.is_crowded(used))
    }

    #[inline]
    fn reviewed_memory(&mut self) -> Option<usize> {
        #[cfg(test)]
        if self.options.keeping != super::Keeping::AsUsual {
            self.tidy();
        }
        self.engine.budget.take_review().then(|| self.limits().used_memory())
    }

    /// Whether a tidying could win back a fair share of what is left.
    fn is_crowded(&self, used: usize) -> bool {
        used.saturating_sub(self.collector.baseline) > self.limits().max_memory().saturating_sub(used).max(used / 16)
    }

    /// Drops all that can be computed again, and says whether much of it was there before the statement in hand.
    pub fn shed_everything(&mut self) -> bool {
        let before = self.collector.used;
        self.limits().shed();
        self.tidy();
        before.saturating_sub(self.collector.used) > self.limits().max_memory() / 32
    }

    #[cold]
    pub(super) fn tidy(&mut self) {
        self.frames.lambdas.clear();
        let (mut marks, mut seen, mut pending) = (Marks::default(), FxHashSet::default(), Vec::new());
        let mut keep = |pending: &mut Vec<Value>, value: &Value| match value {
            Value::Game(game) => marks.keep(&self.engine, *game),
            _ => pending.extend(value.address().filter(|&address| seen.insert(address)).map(|_| value.clone())),
        };
        self.frames.fiber.values().chain(self.globals.tidy()).for_each(|value| keep(&mut pending, value));
        self.output.exhibits.iter().flatten().flatten().for_each(|value| keep(&mut pending, value));
        self.states.iter_mut().for_each(|state| state.tidy(&mut |value| keep(&mut pending, value)));
        while let Some(value) = pending.pop() {
            let keep = &mut |value: &Value| keep(&mut pending, value);
            value.kind().trace(keep);
            match &value {
                Value::Shared(captured) => keep(&captured.variable.lock().value),
                Value::Function(closure) => {
                    closure.memo.get().iter().for_each(|memo| memo.tidy(&self.dependencies, keep))
                }
                _ => {}
            }
        }
        crate::platform::budget::Cache::shed(&*self.idle);
        self.solver.tidy(|position| seen.contains(&position.address()));
        self.theories.tidy().for_each(|game| marks.keep(&self.engine, game));
        drop(seen);
        self.engine.collect(marks);
        self.limits().host.release_memory();
        let used = self.limits().used_memory();
        self.collector = Collector { baseline: used, used, statements: 0, ..self.collector };
    }
}
