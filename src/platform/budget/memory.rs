//! A session's account of its memory, and what it does when that runs short.

use super::{Computed, Halt, Limits};
use crate::platform::host::Memory;
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, Weak};

/// Something that can give memory back at the price of repeated work.
pub trait Cache: Send + Sync {
    /// Drops what is not in use, or at least the next of its [`CACHE_PARTS`]. It may be called from inside any
    /// computation, so it must not wait for a lock. Returns the bytes that other threads are still to let go of.
    fn shed(&self) -> usize;
}

pub const CACHE_PARTS: usize = 4;

/// A question that has shed this many times the limit is only repeating itself.
const MOST_TURNOVERS: usize = 16;
/// The limit where the host does not say how much memory there is.
const FALLBACK_LIMIT: usize = 2 << 30;
/// A thread's private caches come to about this, with room left for the shared ones.
const BYTES_PER_THREAD: usize = 16 << 20;
/// The GNU allocator sets this much address space aside for a thread, which counts under `ulimit -v`.
const ADDRESSES_PER_THREAD: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Account {
    used: AtomicIsize,
    /// Zero unless one has been set.
    limit: AtomicUsize,
    system: OnceLock<Memory>,
    caches: Mutex<Vec<Weak<dyn Cache>>>,
    /// The bytes that have been shed for the question in hand.
    shed: AtomicUsize,
}

thread_local! {
    /// What the host said when this thread last settled its account, while it works for a session.
    static LAST_READING: Cell<Option<isize>> = const { Cell::new(None) };
}

impl Limits {
    fn system(&self) -> Memory {
        *self.memory.system.get_or_init(|| self.host.memory())
    }

    pub fn set_max_memory(&self, bytes: Option<usize>) {
        self.memory.limit.store(bytes.map_or(0, |bytes| bytes.max(1)), Relaxed);
    }

    /// Whatever is asked for, the limit leaves room in the address space for the program and its stacks.
    pub fn max_memory(&self) -> usize {
        let Memory { total, address_space } = self.system();
        let [total, address_space] = [total, address_space].map(|bytes| bytes.map(|bytes| bytes / 5 * 3));
        let asked = Some(self.memory.limit.load(Relaxed)).filter(|&bytes| bytes > 0);
        asked.or(total).into_iter().chain(address_space).min().unwrap_or(FALLBACK_LIMIT)
    }

    /// As many of the threads that are `wanted` as memory allows, and at least one.
    pub fn affordable_threads(&self, wanted: usize) -> usize {
        let by_addresses = self.system().address_space.map_or(usize::MAX, |bytes| bytes / 4 / ADDRESSES_PER_THREAD);
        wanted.min(by_addresses).min(self.max_memory() / BYTES_PER_THREAD).max(1)
    }

    /// Charges the session with what this thread allocates and frees during the work.
    pub fn metered<T>(&self, work: impl FnOnce() -> T) -> T {
        self.switched(Some(self.host.allocated()), work)
    }

    /// Leaves out of the account some work that the session does for its caller, who keeps what that allocates.
    pub fn unmetered<T>(&self, work: impl FnOnce() -> T) -> T {
        self.switched(None, work)
    }

    fn switched<T>(&self, reading: Option<isize>, work: impl FnOnce() -> T) -> T {
        self.used_memory();
        let outer = LAST_READING.replace(reading);
        let result = work();
        self.used_memory();
        LAST_READING.set(outer.map(|_| self.host.allocated()));
        result
    }

    /// The bytes that the session holds, with this thread's share brought up to date.
    pub fn used_memory(&self) -> usize {
        let change = LAST_READING.get().map_or(0, |last| {
            let reading = self.host.allocated();
            LAST_READING.set(Some(reading));
            reading.wrapping_sub(last)
        });
        self.charge(change)
    }

    /// Counts memory that does not come from the allocator.
    pub(super) fn charge(&self, bytes: isize) -> usize {
        usize::try_from(self.memory.used.fetch_add(bytes, Relaxed).wrapping_add(bytes)).unwrap_or(0)
    }

    /// Names a cache that may be emptied when memory runs short.
    pub fn register(&self, cache: Weak<dyn Cache>) {
        let mut caches = self.memory.caches.lock();
        if caches.len() == caches.capacity() {
            caches.retain(|cache| cache.strong_count() > 0);
            let length = caches.len();
            caches.reserve(length);
        }
        caches.push(cache);
    }

    /// Says that whatever caches were shed for so far has been answered, so that the work is not going in circles.
    #[inline]
    pub fn begin_question(&self) {
        self.memory.shed.store(0, Relaxed);
    }

    /// Sheds a part of every cache, the latest first, since it may hold what is in an earlier one.
    pub fn shed(&self) -> usize {
        let caches: Vec<_> = self.memory.caches.lock().iter().rev().filter_map(Weak::upgrade).collect();
        let pending = caches.iter().map(|cache| cache.shed()).sum();
        self.host.release_memory();
        pending
    }

    /// Checks that the session would be within its limit with `extra` more bytes, shedding caches if that helps.
    pub(super) fn make_room(&self, extra: usize) -> Computed<()> {
        let (limit, before) = (self.max_memory(), self.used_memory());
        let room = limit.checked_sub(extra).ok_or(Halt::Memory)?;
        if before <= room {
            return Ok(());
        }
        let mut pending = 0;
        for _ in 0..CACHE_PARTS {
            pending += self.shed();
            let after = self.used_memory().saturating_sub(pending);
            let freed = before.saturating_sub(after);
            // What other threads have shed may not have reached the account yet, hence the allowance.
            if freed > limit / 128 && after <= room + if pending > limit / 128 { limit / 8 } else { 0 } {
                let total = self.memory.shed.fetch_add(freed.max(limit / CACHE_PARTS), Relaxed);
                return if total / MOST_TURNOVERS < limit { Ok(()) } else { Err(Halt::Memory) };
            }
        }
        Err(Halt::Memory)
    }
}
