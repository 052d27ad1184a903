//! Remembered results, and forgetting them when something that they depend on is rebound.
//!
//! Each remembering function has one of 64 channels, and a variable keeps a mask of the channels that read it.
//! Functions that share a channel only forget too often.

use super::Value;
use super::scope::Variable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::Cell;

const CHANNELS: usize = 64;
/// All users' rulesets share this channel, since their positions mix in one search.
pub const RULESETS: usize = 0;

pub type Key = SmallVec<[Value; 2]>;

pub struct Memo {
    pub channel: usize,
    epoch: u64,
    results: FxHashMap<Key, Value>,
}

impl Memo {
    /// The results that are still valid.
    pub fn results(&mut self, watch: &Watch) -> &mut FxHashMap<Key, Value> {
        if self.epoch != watch.epoch(self.channel) {
            (self.epoch, self.results) = (watch.epoch(self.channel), FxHashMap::default());
        }
        &mut self.results
    }
}

pub struct Watch {
    /// The channel of the innermost remembered call, as a mask, and how many such calls are in progress.
    current: u64,
    pub depth: usize,
    /// For each channel, those that have used its results.
    users: [u64; CHANNELS],
    epochs: [Cell<u64>; CHANNELS],
    issued: usize,
}

impl Default for Watch {
    fn default() -> Watch {
        Watch { current: 0, depth: 0, users: [0; CHANNELS], epochs: [const { Cell::new(1) }; CHANNELS], issued: 0 }
    }
}

impl Watch {
    pub fn new_memo(&mut self) -> Memo {
        self.issued += 1;
        Memo { channel: 1 + self.issued % (CHANNELS - 1), epoch: 0, results: FxHashMap::default() }
    }

    pub fn epoch(&self, channel: usize) -> u64 {
        self.epochs[channel].get()
    }

    /// Notes that the call in progress uses results from `channel`.
    pub fn uses(&mut self, channel: usize) {
        self.users[channel] |= self.current;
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

    #[inline]
    pub fn read(&self, variable: &Variable) {
        if self.depth > variable.born {
            variable.watchers.set(variable.watchers.get() | self.current);
        }
    }

    #[inline]
    pub fn written(&self, variable: &Variable) {
        if variable.watchers.get() != 0 {
            self.forget(variable.watchers.take());
        }
    }

    fn forget(&self, mut stale: u64) {
        let mut done = 0u64;
        while stale & !done != 0 {
            let channel = (stale & !done).trailing_zeros() as usize;
            self.epochs[channel].set(self.epoch(channel) + 1);
            done |= 1 << channel;
            stale |= self.users[channel];
        }
    }
}
