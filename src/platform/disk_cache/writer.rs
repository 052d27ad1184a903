//! One thread's writing. It gathers entries, since threads that took a lock for each would hold each other up. And it has a token
//! bucket, which keeps writing to a small part of its time, however quick its positions are.

use super::{Fingerprint, Ledger};
use crate::platform::budget::Budget;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

/// A thread earns an entry in this time, of which writing one takes about a tenth.
const NANOSECONDS_PER_ENTRY: u128 = 2000;
/// The most entries that it may save up, or for important ones owe.
const BURST: i64 = 1 << 12;
/// The clock is read at most once in so many steps.
const STEPS_BETWEEN_READINGS: u64 = 1 << 10;
const LARGEST_BATCH: usize = 1 << 16;

#[derive(Default)]
pub struct Writer {
    batch: RefCell<(Option<Arc<Ledger>>, Vec<u8>)>,
    tokens: Cell<i64>,
    /// The time and the count of steps when they were last added to.
    filled: Cell<(Duration, u64)>,
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.hand_over();
    }
}

impl Writer {
    #[inline]
    pub fn put(&self, ledger: &Arc<Ledger>, hint: u64, key: Fingerprint, answer: &[u8]) {
        let Ok(length) = u32::try_from(answer.len()) else { return };
        let is_open = |(own, entries): &(Option<Arc<Ledger>>, Vec<u8>)| {
            own.as_ref().is_some_and(|own| Arc::ptr_eq(own, ledger)) && entries.len() < LARGEST_BATCH
        };
        if !is_open(&self.batch.borrow()) {
            self.hand_over();
            self.batch.borrow_mut().0 = Some(ledger.clone());
        }
        let entries = &mut self.batch.borrow_mut().1;
        entries.extend_from_slice(&(hint as u32).to_le_bytes());
        entries.extend_from_slice(&key.to_le_bytes());
        entries.extend_from_slice(&length.to_le_bytes());
        entries.extend_from_slice(answer);
        self.count(1);
    }

    /// Leaves what it has gathered to the next flush.
    pub fn hand_over(&self) {
        let (ledger, entries) = &mut *self.batch.borrow_mut();
        if let Some(ledger) = ledger.take().filter(|_| cfg!(feature = "native")) {
            ledger.add(entries);
            entries.clear();
        }
    }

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
