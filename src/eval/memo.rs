//! Remembered results, and forgetting them when something that they depend on is rebound.
//!
//! Each remembering function has one of 64 channels, and a variable keeps a mask of the channels that read it.
//! Functions that share a channel only forget too often.

use super::Value;
use super::provenance::Traced;
use super::value::likeness::{Note, are_identical, variant};
use super::variables::{Usage, Variable};
use crate::budget::{Budget, Cache, Computed, Limits};
use crate::position::Provenance;
use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;
use std::sync::Arc;

const CHANNELS: usize = 64;
const MISSES_BEFORE_COMPILING: u64 = 40;
/// All users' rulesets share this channel, since their positions mix in one search.
pub const RULESETS: usize = 0;

pub type Key = SmallVec<[Value; 2]>;

struct Entry {
    hash: u64,
    arguments: Key,
    result: Traced,
    /// Whether it has been made or used since the last tidying.
    is_recent: bool,
}

#[derive(Default)]
struct Results {
    epoch: u64,
    entries: HashTable<Entry>,
}

/// The results of one function, by arguments that no script can tell apart.
pub struct Memo {
    pub channel: usize,
    results: Mutex<Results>,
    misses: Note,
}

#[inline]
pub fn hash_of(arguments: &[Value]) -> u64 {
    FxBuildHasher.hash_one(arguments) ^ variant(arguments)
}

impl Memo {
    /// Counts a result that was not known, and says whether there have been enough to pay for compiling the function.
    pub fn is_busy(&self) -> bool {
        self.misses.set(self.misses.get() + 1);
        self.misses.get() > MISSES_BEFORE_COMPILING
    }

    /// Those that are still valid.
    #[inline]
    fn results(&self, watch: &Watch) -> MutexGuard<'_, Results> {
        let (mut results, epoch) = (self.results.lock(), watch.epoch(self.channel));
        if results.epoch != epoch {
            *results = Results { epoch, entries: HashTable::new() };
        }
        results
    }

    #[inline]
    pub fn get(&self, watch: &Watch, hash: u64, arguments: &[Value]) -> Option<Traced> {
        let mut results = self.results(watch);
        let is_it = |entry: &Entry| entry.hash == hash && are_identical(&entry.arguments, arguments);
        let entry = results.entries.find_mut(hash, is_it)?;
        entry.is_recent = true;
        Some(entry.result.clone())
    }

    pub fn insert(&self, watch: &Watch, budget: &Budget, hash: u64, arguments: Key, result: Traced) -> Computed<()> {
        let mut results = self.results(watch);
        if results.entries.len() == results.entries.capacity() {
            let growth = 2 * size_of::<Entry>() * results.entries.len();
            MutexGuard::unlocked(&mut results, || budget.reserve(growth))?;
        }
        results.entries.insert_unique(hash, Entry { hash, arguments, result, is_recent: true }, |entry| entry.hash);
        Ok(())
    }

    /// Drops what has not been used since the last time, and shows `keep` the values that stay.
    pub fn tidy(&self, watch: &Watch, keep: &mut dyn FnMut(&Value)) {
        let entries = &mut self.results(watch).entries;
        entries.retain(|entry| std::mem::take(&mut entry.is_recent));
        entries.shrink_to_fit(|entry| entry.hash);
        entries.iter().flat_map(|entry| entry.arguments.iter().chain([&entry.result.0])).for_each(keep);
    }
}

impl Cache for Memo {
    fn shed(&self) -> usize {
        drop(self.results.try_lock().map(|mut results| std::mem::take(&mut results.entries)));
        0
    }
}

pub struct Watch {
    /// The channel of the innermost remembered call, as a mask, and how many such calls are in progress.
    current: u64,
    pub depth: usize,
    /// For each channel, those that have used its results.
    users: [u64; CHANNELS],
    epochs: [u64; CHANNELS],
    issued: usize,
    /// While a trace is made, the number of the statement in hand. Otherwise 0.
    pub statement: u32,
    /// Has one more reference for each closure that exists.
    pub closures: Arc<()>,
    limits: Arc<Limits>,
}

impl Watch {
    pub fn new(limits: &Arc<Limits>) -> Watch {
        let (current, depth, issued, statement, closures) = Default::default();
        Watch {
            current,
            depth,
            statement,
            users: [0; CHANNELS],
            epochs: [1; CHANNELS],
            issued,
            closures,
            limits: limits.clone(),
        }
    }

    pub fn new_memo(&mut self) -> Arc<Memo> {
        self.issued += 1;
        let (results, misses) = Default::default();
        let memo = Arc::new(Memo { channel: 1 + self.issued % (CHANNELS - 1), results, misses });
        self.limits.register(Arc::<Memo>::downgrade(&memo));
        memo
    }

    #[inline]
    pub fn epoch(&self, channel: usize) -> u64 {
        self.epochs[channel]
    }

    /// Notes that the call in progress uses results from `channel`. If there is none, this is a new question.
    #[inline]
    pub fn uses(&mut self, channel: usize) {
        self.users[channel] |= self.current;
        if self.depth == 0 {
            self.limits.begin_question();
        }
    }

    /// Starts a remembered call. Pass the result to [`Watch::leave`].
    pub fn enter(&mut self, channel: usize) -> u64 {
        self.depth += 1;
        std::mem::replace(&mut self.current, 1 << channel)
    }

    pub fn leave(&mut self, outer: u64) {
        self.depth -= 1;
        self.current = outer;
    }

    /// The value of a variable that was made with so many remembered calls in progress.
    #[inline]
    pub fn read(&self, variable: &mut Variable, born: usize) -> Value {
        if self.depth > born {
            variable.watchers |= self.current;
        }
        variable.usage.is_input |= variable.usage.bound_in == 0;
        variable.value.clone()
    }

    /// Gives a variable a value, and returns the old one.
    #[inline]
    pub fn write(&mut self, variable: &mut Variable, value: Value, provenance: Provenance) -> Value {
        if variable.watchers != 0 {
            self.forget(variable.watchers);
        }
        let usage = Usage { bound_in: self.statement, ..variable.usage };
        std::mem::replace(variable, Variable { value, watchers: 0, provenance, usage }).value
    }

    /// Forgets what is known of the positions of users' rulesets.
    pub fn forget_rulesets(&mut self) {
        self.forget(1 << RULESETS);
    }

    fn forget(&mut self, mut stale: u64) {
        let mut done = 0u64;
        while stale & !done != 0 {
            let channel = (stale & !done).trailing_zeros() as usize;
            self.epochs[channel] += 1;
            done |= 1 << channel;
            stale |= self.users[channel];
        }
    }
}
