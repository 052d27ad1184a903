//! Running one search on several threads.
//!
//! Every thread searches the whole question over shared tables, each taking moves in an order of its own, so they
//! mostly work apart and then find each other's results. The first to finish gives the answer, which is exact and
//! so the same whoever that is.

use crate::platform::budget::{Computed, Halt};
use crate::theory::short::Engine;
use parking_lot::Mutex;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A search is tried on one thread for this many positions, so that small ones never pay for more.
const POSITIONS_ALONE: u64 = 1500;
const MARKS: usize = 1 << 14;

/// One thread's part in a race.
pub struct Turn<'a> {
    pub thread: usize,
    finished: &'a AtomicBool,
    positions_left: Cell<u64>,
    /// Hashes of positions that some thread is searching. They only ever change the order of moves.
    occupied: &'a [AtomicU64],
}

/// The first move usually wins, so all threads search it together. Of the rest, those that another thread is
/// searching are put off until last.
pub struct Sharing<'a> {
    turn: &'a Turn<'a>,
    count: usize,
    next: usize,
    put_off: smallvec::SmallVec<[usize; 4]>,
}

impl Sharing<'_> {
    /// `hash` gives the hash of the position that a move leads to.
    #[inline]
    pub fn next(&mut self, hash: impl Fn(usize) -> u64) -> Option<usize> {
        while self.next < self.count {
            let index = self.next;
            self.next += 1;
            if index == 0 || !self.turn.has_company() || !self.turn.is_occupied(hash(index)) {
                return Some(index);
            }
            self.put_off.push(index);
        }
        self.put_off.pop()
    }
}

/// Frees a position's mark when dropped.
pub struct Occupied<'a>(Option<&'a AtomicU64>);

impl Drop for Occupied<'_> {
    fn drop(&mut self) {
        self.0.inspect(|mark| mark.store(0, Relaxed));
    }
}

impl Turn<'_> {
    fn mark(&self, hash: u64) -> Option<&AtomicU64> {
        self.occupied.get((hash >> 32) as usize % MARKS)
    }

    /// Tells other threads to try something else first.
    #[inline]
    pub fn occupy(&self, hash: u64) -> Occupied<'_> {
        Occupied(self.mark(hash).inspect(|mark| mark.store(hash, Relaxed)))
    }

    #[inline]
    pub fn is_occupied(&self, hash: u64) -> bool {
        self.mark(hash).is_some_and(|mark| mark.load(Relaxed) == hash)
    }

    #[inline]
    pub fn has_company(&self) -> bool {
        !self.occupied.is_empty()
    }

    /// An order for `count` moves, the likeliest first, of which one that wins is enough.
    #[inline]
    pub fn sharing(&self, count: usize) -> Sharing<'_> {
        Sharing { turn: self, count, next: 0, put_off: smallvec::SmallVec::new() }
    }

    /// To be called for each position that is expanded.
    #[inline]
    pub fn proceed(&self, engine: &Engine) -> Computed<()> {
        engine.budget.count_position();
        engine.budget.spend(16)?;
        self.positions_left.set(self.positions_left.get().checked_sub(1).ok_or(Halt::Superseded)?);
        if self.finished.load(Relaxed) { Err(Halt::Superseded) } else { Ok(()) }
    }

    /// This thread's order for `count` things that must all be done. `salt` tells positions apart.
    #[inline]
    pub fn order(&self, count: usize, salt: u64) -> impl Iterator<Item = usize> + use<> {
        let backwards = self.thread % 2 == 1;
        let shift = if self.thread < 2 {
            0
        } else {
            crate::platform::support::hashing::hash_words(&[salt, self.thread as u64]) as usize % count.max(1)
        };
        (shift..count).chain(0..shift).map(move |index| if backwards { count - 1 - index } else { index })
    }
}

/// The answer of `search`, which must keep what it finds in shared tables.
pub fn race<T: Send>(
    engine: &Engine,
    threads: Option<usize>,
    search: &(dyn Fn(&Engine, &Turn) -> Computed<T> + Sync),
) -> Computed<T> {
    let finished = AtomicBool::new(false);

    match search(
        engine,
        &Turn { thread: 0, finished: &finished, positions_left: POSITIONS_ALONE.into(), occupied: &[] },
    ) {
        Err(Halt::Superseded) => {}
        answer => return answer,
    }
    let limits = engine.budget.limits();
    let threads = limits.affordable_threads(threads.unwrap_or_else(|| limits.host.cores()));
    let occupied = bytemuck::zeroed_slice_box(if threads > 1 { MARKS } else { 0 });
    let answer = Mutex::new(Err(Halt::Superseded));
    let run = |engine: &Engine, thread| {
        let result =
            search(engine, &Turn { thread, finished: &finished, positions_left: u64::MAX.into(), occupied: &occupied });
        // A helper that runs out of memory leaves, which may be enough for the others.
        if (thread == 0 || !matches!(result, Err(Halt::Memory))) && !finished.swap(true, Relaxed) {
            *answer.lock() = result;
        }
    };
    // Each engine is dropped on its own thread, whose account its caches were charged to.
    let siblings = Mutex::new((1..threads).map(|_| engine.sibling()).collect::<Vec<_>>());
    let help = |thread| {
        let sibling = siblings.lock().pop();
        limits.metered(|| sibling.into_iter().for_each(|sibling| run(&sibling, thread)));
    };
    limits.host.together(threads - 1, &help, &mut || run(engine, 0));
    answer.into_inner()
}
