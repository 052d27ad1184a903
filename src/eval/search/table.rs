//! The transposition table: the positions that have been met, shared by all threads. Looking one up takes no lock.
//!
//! A record is a word of flags, a word for what has been found out, and the words of its key.

use crate::budget::{Budget, Computed, Halt};
use crate::eval::{Value, keys};
use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Where a record starts. It is never zero.
pub type Id = u32;

const CHUNK_WORDS: usize = 1 << 12;
const HEAD_WORDS: usize = 2;
/// No two ids are closer than this.
pub const SHORTEST_RECORD: usize = HEAD_WORDS + 1;
/// The flags share their word with the length of the key.
const LENGTH_SHIFT: u32 = 32;

type Words = Arc<[AtomicU64]>;

fn zeroed(count: usize) -> Words {
    std::iter::repeat_with(AtomicU64::default).take(count).collect()
}

/// Where the records are. A thread's copy may be out of date, and then it finds fewer.
#[derive(Clone)]
struct Index {
    /// Each is empty, or the top half of a hash and an id.
    slots: Words,
    chunks: Vec<Words>,
}

struct Shared {
    index: Index,
    records: usize,
    next: usize,
    /// The values that keys mention by number, and their numbers by their hashes.
    values: Vec<Value>,
    numbers: HashTable<(u64, u32)>,
}

/// One thread's access.
#[derive(Clone)]
pub struct Table {
    shared: Arc<Mutex<Shared>>,
    index: Index,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub flags: &'a AtomicU64,
    pub found: &'a AtomicU64,
}

impl Index {
    /// The words from a record's start to the end of its chunk.
    #[inline]
    fn words(&self, id: Id) -> Option<&[AtomicU64]> {
        self.chunks.get(id as usize / CHUNK_WORDS)?.get(id as usize % CHUNK_WORDS..)
    }

    /// The record with this key, or else the slot where it would go.
    #[inline(always)]
    fn find(&self, hash: u64, key: &[[u8; 8]]) -> Result<Id, usize> {
        let (slots, mut place) = (&self.slots[..], hash as usize);
        loop {
            place &= slots.len() - 1;
            let slot = slots[place].load(Acquire);
            if slot == 0 {
                return Err(place);
            }
            // No key is the start of another, so their lengths need no comparing.
            if slot >> 32 == hash
                && let Some(known) =
                    self.words(slot as Id).and_then(|words| words.get(HEAD_WORDS..HEAD_WORDS + key.len()))
                && known.iter().zip(key).all(|(known, &word)| known.load(Relaxed) == u64::from_le_bytes(word))
            {
                return Ok(slot as Id);
            }
            place += 1;
        }
    }

    fn double(&mut self) {
        let slots = zeroed(2 * self.slots.len());
        for slot in self.slots.iter().map(|slot| slot.load(Relaxed)).filter(|&slot| slot != 0) {
            let mut places = ((slot >> 32) as usize..).map(|place| &slots[place & (slots.len() - 1)]);
            places.find(|place| place.load(Relaxed) == 0).inspect(|place| place.store(slot, Relaxed));
        }
        self.slots = slots;
    }
}

impl Default for Table {
    fn default() -> Table {
        let index = Index { slots: zeroed(64), chunks: Vec::new() };
        let shared =
            Shared { index: index.clone(), records: 0, next: 1, values: Vec::new(), numbers: HashTable::new() };
        Table { shared: Arc::new(Mutex::new(shared)), index }
    }
}

impl Table {
    /// The record with this key, which is made if there is none.
    #[inline(always)]
    pub fn intern(&mut self, budget: &Budget, key: &[[u8; 8]]) -> Computed<Id> {
        let hash = keys::hash(key).into();
        self.index.find(hash, key).or_else(|_| self.insert(budget, hash, key))
    }

    #[inline(never)]
    fn insert(&mut self, budget: &Budget, hash: u64, key: &[[u8; 8]]) -> Computed<Id> {
        let mut shared = self.shared.lock();
        let is_full = |shared: &Shared| 10 * shared.records > 7 * shared.index.slots.len();
        if is_full(&shared) {
            let growth = 2 * size_of_val(&shared.index.slots[..]);
            MutexGuard::unlocked(&mut shared, || budget.reserve(growth))?;
            if is_full(&shared) {
                shared.index.double();
            }
        }
        let id = shared.index.find(hash, key).or_else(|place| shared.add(place, hash, key))?;
        self.index.follow(&shared.index);
        Ok(id)
    }

    /// Sees the records that other threads have made.
    #[cold]
    fn catch_up(&mut self) {
        self.index.follow(&self.shared.lock().index);
    }

    #[inline(always)]
    fn words(&mut self, id: Id) -> &[AtomicU64] {
        if id as usize / CHUNK_WORDS >= self.index.chunks.len() {
            self.catch_up();
        }
        &self.index.chunks[id as usize / CHUNK_WORDS][id as usize % CHUNK_WORDS..]
    }

    #[inline(always)]
    pub fn record(&mut self, id: Id) -> Record<'_> {
        let words = &self.words(id)[..HEAD_WORDS];
        Record { flags: &words[0], found: &words[1] }
    }

    pub fn key(&mut self, id: Id) -> impl Iterator<Item = u64> {
        let words = self.words(id);
        let length = (words[0].load(Relaxed) >> LENGTH_SHIFT) as usize;
        words[HEAD_WORDS..][..length].iter().map(|word| word.load(Relaxed))
    }

    /// The number by which keys mention a value that has this hash.
    pub fn number(&self, hash: u64, value: &Value) -> u32 {
        let Shared { values, numbers, .. } = &mut *self.shared.lock();
        let is_it = |&(own, number): &(u64, u32)| own == hash && values[number as usize].is_identical(value);
        numbers.find(hash, is_it).map(|known| known.1).unwrap_or_else(|| {
            values.push(value.clone());
            numbers.insert_unique(hash, (hash, values.len() as u32 - 1), |known| known.0).get().1
        })
    }

    pub fn numbered(&self, number: u32) -> Value {
        self.shared.lock().values[number as usize].clone()
    }
}

impl Index {
    fn follow(&mut self, latest: &Index) {
        if !Arc::ptr_eq(&self.slots, &latest.slots) {
            self.slots = latest.slots.clone();
        }
        self.chunks.extend_from_slice(&latest.chunks[self.chunks.len()..]);
    }
}

impl Shared {
    fn add(&mut self, place: usize, hash: u64, key: &[[u8; 8]]) -> Computed<Id> {
        let length = HEAD_WORDS + key.len();
        if self.next % CHUNK_WORDS + length > CHUNK_WORDS {
            self.next = self.next.next_multiple_of(CHUNK_WORDS);
        }
        let id = Id::try_from(self.next).ok().filter(|&id| id < super::terms::Term::NEGATED).ok_or(Halt::Memory)?;
        if self.next / CHUNK_WORDS == self.index.chunks.len() {
            self.index.chunks.push(zeroed(CHUNK_WORDS.max(length)));
        }
        let words = &self.index.chunks[self.next / CHUNK_WORDS][self.next % CHUNK_WORDS..];
        words[0].store((key.len() as u64) << LENGTH_SHIFT, Relaxed);
        words[HEAD_WORDS..].iter().zip(key).for_each(|(place, &word)| place.store(u64::from_le_bytes(word), Relaxed));
        self.index.slots[place].store(hash << 32 | u64::from(id), Release);
        // A record that is longer than a chunk has one to itself.
        self.next += length.min(CHUNK_WORDS);
        self.records += 1;
        Ok(id)
    }
}
