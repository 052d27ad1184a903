//! Remembered results, and forgetting them when something that they depend on is rebound.
//!
//! Each remembering function has one of 64 channels, and a variable keeps a mask of the channels that read it.
//! Functions that share a channel only forget too often.

use super::Value;
use super::scope::Variable;
use super::value::likeness::{are_identical, variant};
use crate::budget::{Budget, Computed, LocalCache, sheddable};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};

const CHANNELS: usize = 64;
/// All users' rulesets share this channel, since their positions mix in one search.
pub const RULESETS: usize = 0;

pub type Key = SmallVec<[Value; 2]>;

struct Entry {
    hash: u64,
    arguments: Key,
    result: Value,
    /// Whether it has been made or used since the last tidying.
    is_recent: bool,
}

/// The results of one function, by arguments that no script can tell apart.
pub struct Memo {
    pub channel: usize,
    epoch: Cell<u64>,
    entries: RefCell<HashTable<Entry>>,
}

#[inline]
pub fn hash_of(arguments: &[Value]) -> u64 {
    FxBuildHasher.hash_one(arguments) ^ variant(arguments)
}

impl Memo {
    #[inline]
    pub fn get(&self, watch: &Watch, hash: u64, arguments: &[Value]) -> Option<Value> {
        if self.epoch.replace(watch.epoch(self.channel)) != watch.epoch(self.channel) {
            self.entries.take();
        }
        let mut entries = self.entries.borrow_mut();
        let entry = entries.find_mut(hash, |entry| entry.hash == hash && are_identical(&entry.arguments, arguments))?;
        entry.is_recent = true;
        Some(entry.result.clone())
    }

    /// For a result that was found in the epoch of the last [`Memo::get`].
    pub fn insert(&self, budget: &Budget, hash: u64, arguments: Key, result: Value) -> Computed<()> {
        let room = |entries: &HashTable<Entry>| if entries.len() == entries.capacity() { entries.len() } else { 0 };
        let growth = 2 * size_of::<Entry>() * room(&self.entries.borrow());
        budget.reserve(growth)?;
        let entry = Entry { hash, arguments, result, is_recent: true };
        self.entries.borrow_mut().insert_unique(hash, entry, |entry| entry.hash);
        Ok(())
    }

    /// Drops what has not been used since the last time, and shows `keep` the values that stay.
    pub fn tidy(&self, watch: &Watch, mut keep: impl FnMut(&Value)) {
        let (mut entries, is_valid) = (self.entries.take(), self.epoch.get() == watch.epoch(self.channel));
        entries.retain(|entry| is_valid && std::mem::take(&mut entry.is_recent));
        entries.shrink_to_fit(|entry| entry.hash);
        entries.iter().flat_map(|entry| entry.arguments.iter().chain([&entry.result])).for_each(&mut keep);
        self.entries.replace(entries);
    }
}

/// Every memo of a session.
#[derive(Default)]
pub struct Memos(RefCell<Vec<Weak<Memo>>>);

impl LocalCache for Memos {
    fn shed(&self) {
        let memos: Vec<_> = self.0.borrow().iter().filter_map(Weak::upgrade).collect();
        memos.iter().for_each(|memo| drop(memo.entries.take()));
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
    memos: Rc<Memos>,
}

impl Default for Watch {
    fn default() -> Watch {
        let (users, epochs) = ([0; CHANNELS], [const { Cell::new(1) }; CHANNELS]);
        Watch { current: 0, depth: 0, users, epochs, issued: 0, memos: sheddable(Memos::default()) }
    }
}

impl Watch {
    pub fn new_memo(&mut self) -> Rc<Memo> {
        self.issued += 1;
        let channel = 1 + self.issued % (CHANNELS - 1);
        let memo = Rc::new(Memo { channel, epoch: Cell::new(0), entries: RefCell::default() });
        let mut memos = self.memos.0.borrow_mut();
        if memos.len() == memos.capacity() {
            memos.retain(|memo| memo.strong_count() > 0);
            let length = memos.len();
            memos.reserve(length);
        }
        memos.push(Rc::downgrade(&memo));
        memo
    }

    pub fn shed(&self) {
        self.memos.shed();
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
