//! A token bucket for each thread, which keeps writing to a small part of its time, however quick its positions are.

use crate::platform::budget::Budget;
use std::cell::Cell;
use std::time::Duration;

/// A thread earns an entry in this time, of which writing one takes about a tenth.
const NANOSECONDS_PER_ENTRY: u128 = 1500;
/// The most entries that it may save up, or for important ones owe.
const BURST: i64 = 1 << 12;
/// The clock is read at most once in so many steps.
const STEPS_BETWEEN_READINGS: u64 = 1 << 10;

#[derive(Default)]
pub struct Pace {
    tokens: Cell<i64>,
    /// The time and the count of steps when they were last added to.
    filled: Cell<(Duration, u64)>,
}

impl Pace {
    #[inline]
    pub fn may_write(&self, budget: &Budget, is_important: bool) -> bool {
        if self.tokens.get() <= 0 && budget.steps() >= self.filled.get().1 + STEPS_BETWEEN_READINGS {
            let now = budget.limits().host.now();
            let earned = now.saturating_sub(self.filled.replace((now, budget.steps())).0).as_nanos();
            let earned = (earned / NANOSECONDS_PER_ENTRY).min(1 << 40) as i64;
            self.tokens.set(BURST.min(self.tokens.get() + earned));
        }
        self.tokens.get() > if is_important { -BURST } else { 0 }
    }

    #[inline]
    pub fn count(&self, entries: usize) {
        self.tokens.set(self.tokens.get() - entries as i64);
    }
}
