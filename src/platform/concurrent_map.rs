//! A sharded hash map with linear probing, from keys of `N` words to one word, shared between threads and read without a lock.
//!
//! Whole keys are stored, so a hit is exact. An entry may be lost (to a race with growth, or to a shortage of
//! memory) but never changed, except that a set may gain members, and an estimate be replaced.

use crate::platform::budget::{Budget, CACHE_PARTS, Cache, Computed, Halt, Limits};
use crate::platform::host::handling_refusal;
use crate::platform::support::cpu::prefetch;
use crate::platform::support::hashing::hash_words;
use parking_lot::Mutex;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

/// Shards grow one at a time, so growth needs little more memory than the table itself.
const SHARDS: usize = 16;
const FIRST_CAPACITY: usize = 32;
/// From this capacity on only a sample of insertions is counted, so that threads rarely share the counter.
const SAMPLED_FROM: usize = 1 << 14;
const SAMPLE: usize = 16;

// A slot's first word is one of these, or the stored value plus `FILLED`.
const EMPTY: u64 = 0;
const CLAIMED: u64 = 1;
const FILLED: u64 = 2;
/// A set is stored above the bit of `FILLED`, so that members can be added in place.
const SET_SHIFT: u32 = 2;

#[repr(align(64))]
#[derive(Default)]
struct Counter(AtomicUsize);

struct Shard<const N: usize> {
    words: Box<[AtomicU64]>,
    capacity: usize,
    replaced: AtomicBool,
    filled: Counter,
}

pub struct ConcurrentMap<const N: usize> {
    shards: [Mutex<Arc<Shard<N>>>; SHARDS],
    next_to_shed: AtomicUsize,
}

/// One thread's handle on a table.
pub struct View<const N: usize> {
    table: Arc<ConcurrentMap<N>>,
    shards: RefCell<[Arc<Shard<N>>; SHARDS]>,
}

#[inline]
fn shard_of(hash: u64) -> usize {
    (hash >> 20) as usize % SHARDS
}

impl<const N: usize> Shard<N> {
    fn over(words: Box<[AtomicU64]>) -> Self {
        Shard { capacity: words.len() / (N + 1), words, replaced: AtomicBool::new(false), filled: Counter::default() }
    }

    fn small() -> Arc<Self> {
        Arc::new(Shard::over(bytemuck::zeroed_slice_box(FIRST_CAPACITY * (N + 1))))
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.capacity as u128) >> 64) as usize
    }

    #[inline]
    fn slot(&self, index: usize) -> &[AtomicU64] {
        &self.words[index * (N + 1)..][..N + 1]
    }

    #[inline]
    fn get(&self, key: &[u64; N], hash: u64) -> Option<u64> {
        self.find(key, hash).map(|(_, state)| state - FILLED)
    }

    /// The first word of the key's slot, and what it held.
    #[inline]
    fn find(&self, key: &[u64; N], hash: u64) -> Option<(&AtomicU64, u64)> {
        let mut index = self.home(hash);
        for _ in 0..self.capacity {
            let slot = self.slot(index);
            let state = slot[0].load(Acquire);
            if state == EMPTY {
                break;
            }
            if state != CLAIMED && (0..N).all(|word| slot[word + 1].load(Relaxed) == key[word]) {
                return Some((&slot[0], state));
            }
            index = if index + 1 == self.capacity { 0 } else { index + 1 };
        }
        None
    }

    #[inline]
    fn put(&self, key: &[u64; N], hash: u64, value: u64, claim: impl Fn(&AtomicU64) -> bool) {
        let mut index = self.home(hash);
        for _ in 0..self.capacity {
            let slot = self.slot(index);
            if slot[0].load(Relaxed) == EMPTY && claim(&slot[0]) {
                (0..N).for_each(|word| slot[word + 1].store(key[word], Relaxed));
                return slot[0].store(value + FILLED, Release);
            }
            index = if index + 1 == self.capacity { 0 } else { index + 1 };
        }
    }

    /// Counts an insertion, and says whether the shard is now too full.
    #[inline]
    fn count(&self, hash: u64) -> bool {
        let step = if self.capacity < SAMPLED_FROM { 1 } else { SAMPLE };
        ((hash >> 24) as usize).is_multiple_of(step) && self.filled.0.fetch_add(step, Relaxed) > self.capacity / 4 * 3
    }

    fn grown(&self) -> Computed<Self> {
        let capacity = match self.capacity {
            small @ ..SAMPLED_FROM => small * 4,
            middling @ ..0x10_0000 => middling * 2,
            large => large + large / 2,
        };
        let grown = Shard::over(zeroed_words(capacity * (N + 1))?);
        let mut filled = 0;
        for slot in self.words.chunks_exact(N + 1) {
            let state = slot[0].load(Acquire);
            if state >= FILLED {
                let key = std::array::from_fn(|word| slot[word + 1].load(Relaxed));
                grown.put(&key, hash_words(&key), state - FILLED, |_| true);
                filled += 1;
            }
        }
        grown.filled.0.store(filled, Relaxed);
        Ok(grown)
    }
}

impl<const N: usize> ConcurrentMap<N> {
    pub fn new(limits: &Limits) -> Arc<Self> {
        let shards = std::array::from_fn(|_| Mutex::new(Shard::small()));
        let table = Arc::new(ConcurrentMap { shards, next_to_shed: AtomicUsize::new(0) });
        limits.register(Arc::<Self>::downgrade(&table));
        table
    }
}

impl<const N: usize> Cache for ConcurrentMap<N> {
    /// Drops a quarter of the shards in turn: a search recovers quickly when most of its neighbours are still known.
    fn shed(&self) -> usize {
        let first = self.next_to_shed.fetch_add(SHARDS / CACHE_PARTS, Relaxed) % SHARDS;
        let shed = self.shards[first..first + SHARDS / CACHE_PARTS].iter().map(|shard| {
            let old = std::mem::replace(&mut *shard.lock(), Shard::small());
            old.replaced.store(true, Relaxed);
            size_of_val(&*old.words)
        });
        shed.sum()
    }
}

impl<const N: usize> View<N> {
    pub fn new(table: &Arc<ConcurrentMap<N>>) -> Self {
        let shards = std::array::from_fn(|index| table.shards[index].lock().clone());
        View { table: table.clone(), shards: RefCell::new(shards) }
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64; N]) {
        let hash = hash_words(key);
        let shard = &self.shards.borrow()[shard_of(hash)];
        prefetch(&shard.words[shard.home(hash) * (N + 1)]);
    }

    #[inline]
    pub fn get(&self, key: &[u64; N]) -> Option<u64> {
        let hash = hash_words(key);
        loop {
            let shards = self.shards.borrow();
            let shard = &shards[shard_of(hash)];
            let found = shard.get(key, hash);
            if found.is_some() || !shard.replaced.load(Relaxed) {
                return found;
            }
            drop(shards);
            self.refresh();
        }
    }

    /// Stores a value below `u64::MAX - 1`.
    #[inline]
    pub fn insert(&self, budget: &Budget, key: &[u64; N], value: u64) -> Computed<()> {
        let hash = hash_words(key);
        if self.shards.borrow()[shard_of(hash)].replaced.load(Relaxed) {
            self.refresh();
        }
        let shards = self.shards.borrow();
        let shard = &shards[shard_of(hash)];
        shard.put(key, hash, value, |state| state.compare_exchange(EMPTY, CLAIMED, Relaxed, Relaxed).is_ok());
        if shard.count(hash) { self.grow(budget, shard, shard_of(hash)) } else { Ok(()) }
    }

    /// For a table of estimates, which change.
    #[inline]
    pub fn replace(&self, budget: &Budget, key: &[u64; N], value: u64) -> Computed<()> {
        let hash = hash_words(key);
        if let Some((state, _)) = self.shards.borrow()[shard_of(hash)].find(key, hash) {
            state.store(value + FILLED, Relaxed);
            return Ok(());
        }
        self.insert(budget, key, value)
    }

    /// For a table of sets of the numbers below 62, as bits. A key that is missing has the empty set.
    #[inline]
    pub fn get_set(&self, key: &[u64; N]) -> u64 {
        self.get(key).unwrap_or(0) >> SET_SHIFT
    }

    #[inline]
    pub fn add_to_set(&self, budget: &Budget, key: &[u64; N], members: u64) -> Computed<()> {
        let hash = hash_words(key);
        if let Some((state, _)) = self.shards.borrow()[shard_of(hash)].find(key, hash) {
            state.fetch_or(members << SET_SHIFT, Relaxed);
            return Ok(());
        }
        self.insert(budget, key, members << SET_SHIFT)
    }

    #[cold]
    fn grow(&self, budget: &Budget, full: &Arc<Shard<N>>, index: usize) -> Computed<()> {
        budget.reserve(size_of_val(&*full.words))?;
        let mut current = self.table.shards[index].lock();
        if Arc::ptr_eq(&current, full) {
            *current = Arc::new(full.grown()?);
            full.replaced.store(true, Relaxed);
        }
        Ok(())
    }

    #[cold]
    fn refresh(&self) {
        for (mine, current) in self.shards.borrow_mut().iter_mut().zip(&self.table.shards) {
            if mine.replaced.load(Relaxed) {
                *mine = current.lock().clone();
            }
        }
    }
}

/// Zeroed words that take memory only as they are touched.
pub fn zeroed_words(count: usize) -> Computed<Box<[AtomicU64]>> {
    handling_refusal(|| bytemuck::allocation::try_zeroed_slice_box(count)).map_err(|()| Halt::Memory)
}
