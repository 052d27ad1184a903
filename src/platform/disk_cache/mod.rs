//! The cache on disk: answers by their keys, under topics. It knows nothing of what they mean.
//!
//! A topic is one game's rules in one build of cgt. Its entries are read whole into a [`Ledger`] when a search first needs them,
//! and new ones are only ever appended, so nothing is locked. A database would take a transaction or a system call for each
//! look-up, of which a search makes millions a second. Whatever goes wrong with a file is a miss, and never an error.

mod folder;
#[cfg(test)]
mod tests;
mod writer;

use super::budget::{Budget, Cache, Computed};
use super::support::hashing::{Fingerprint, fingerprint};
use folder::Folder;
use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub use writer::Writer;

/// What the folder may hold, unless the user says otherwise.
pub const USUAL_SIZE: u64 = 4 << 30;
/// A run that is killed loses what it found in this time.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);
/// A ledger takes at most one part in so many of the session's memory.
const MEMORY_PARTS: usize = 8;

/// An entry is a hint of 4 bytes, a key of 16, the length of its answer in 4, and the answer.
const HEAD: usize = 24;

pub struct DiskCache {
    folder: Mutex<Folder>,
    ledgers: Mutex<FxHashMap<Fingerprint, Arc<Ledger>>>,
    pending: Arc<Mutex<Pending>>,
}

/// The entries that have not been written yet, by topic.
#[derive(Default)]
struct Pending {
    entries: FxHashMap<Fingerprint, Vec<u8>>,
    flushed: Duration,
}

/// The entries that a topic had when it was read.
pub struct Ledger {
    topic: Fingerprint,
    bytes: Vec<u8>,
    /// Each entry's hint, and where it starts.
    index: HashTable<[u32; 2]>,
    /// The bytes that have been added since, and that it may have in all before only important entries are.
    added: AtomicUsize,
    room: usize,
    pending: Arc<Mutex<Pending>>,
}

impl DiskCache {
    /// Makes the folder if there is none.
    pub fn open(path: &Path, size: u64) -> io::Result<DiskCache> {
        let (ledgers, pending) = Default::default();
        Ok(DiskCache { folder: Folder::open(path, size)?.into(), ledgers, pending })
    }

    pub fn ledger(&self, rules: &impl Hash, budget: &Budget) -> Computed<Arc<Ledger>> {
        let topic = fingerprint(&(env!("CGT_BUILD"), rules));
        // Reading it again only once it has doubled keeps the work linear.
        let is_recent = |known: &&Arc<Ledger>| known.added.load(Relaxed) <= known.bytes.len();
        if let Some(known) = self.ledgers.lock().get(&topic).filter(is_recent) {
            return Ok(known.clone());
        }
        budget.writer.hand_over();
        self.flush();
        let place = self.folder.lock().place_of(topic);
        let most = (budget.limits().max_memory() / MEMORY_PARTS).min(u32::MAX as usize);
        let bytes = folder::read(&place, topic, most, budget)?;
        let mut index = HashTable::with_capacity(entries(&bytes).count());
        for entry in entries(&bytes) {
            budget.tick()?;
            index.insert_unique(spread(entry[0]), entry, |known| spread(known[0]));
        }
        let room = (most as u64).min(self.folder.lock().size) as usize / 2;
        let ledger = Arc::new(Ledger { topic, bytes, index, added: 0.into(), room, pending: self.pending.clone() });
        self.ledgers.lock().insert(topic, ledger.clone());
        Ok(ledger)
    }

    pub fn flush(&self) {
        let mut pending = self.pending.lock();
        // A topic that is in use will soon have as much again.
        let in_use = pending.entries.iter().filter(|(_, entries)| !entries.is_empty());
        let fresh = in_use.map(|(&topic, entries)| (topic, Vec::with_capacity(entries.len() / 4 * 5))).collect();
        let mut entries = std::mem::replace(&mut pending.entries, fresh);
        drop(pending);
        entries.retain(|_, entries| !entries.is_empty());
        entries.into_iter().for_each(|(topic, entries)| self.folder.lock().append(topic, &entries));
    }

    pub fn flush_if_due(&self, now: Duration) {
        let mut pending = self.pending.lock();
        if now >= pending.flushed + FLUSH_INTERVAL {
            pending.flushed = now;
            drop(pending);
            self.flush();
        }
    }
}

impl Drop for DiskCache {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Cache for DiskCache {
    fn shed(&self) -> usize {
        if let Some(mut ledgers) = self.ledgers.try_lock() {
            ledgers.retain(|_, ledger| Arc::strong_count(ledger) > 1);
        }
        0
    }
}

#[inline]
fn spread(hint: u32) -> u64 {
    u64::from(hint).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ u64::from(hint) << 32
}

/// The hint, the key and the answer of the entry that starts the bytes.
#[inline]
fn entry(bytes: &[u8]) -> Option<(u32, Fingerprint, &[u8])> {
    let (hint, rest) = bytes.split_first_chunk()?;
    let (key, rest) = rest.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    Some((u32::from_le_bytes(*hint), u128::from_le_bytes(*key), rest.get(..u32::from_le_bytes(*length) as usize)?))
}

fn entries(bytes: &[u8]) -> impl Iterator<Item = [u32; 2]> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (hint, _, answer) = entry(&bytes[next..])?;
        let start = next;
        next += HEAD + answer.len();
        Some([hint, start as u32])
    })
}

impl Ledger {
    pub fn topic(&self) -> Fingerprint {
        self.topic
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.bytes.len() + self.added.load(Relaxed) < self.room
    }

    /// Whether an entry has the hint. That is any quick hash of the question, which spares most look-ups making its key.
    #[inline]
    pub fn may_have(&self, hint: u64) -> bool {
        self.index.find(spread(hint as u32), |known| known[0] == hint as u32).is_some()
    }

    /// All that have been put under the key, in no order.
    pub fn answers(&self, hint: u64, key: Fingerprint) -> impl Iterator<Item = &[u8]> {
        let found = self.index.iter_hash(spread(hint as u32)).filter(move |known| known[0] == hint as u32);
        found.filter_map(|known| entry(&self.bytes[known[1] as usize..])).filter(move |it| it.1 == key).map(|it| it.2)
    }

    fn add(&self, entries: &[u8]) {
        self.added.fetch_add(entries.len(), Relaxed);
        self.pending.lock().entries.entry(self.topic).or_default().extend_from_slice(entries);
    }
}
