//! Blocks that a thread has just finished with. Rules make and drop a board and a short list for nearly every move, and
//! taking the last one over costs a fraction of what the allocator does.

use std::cell::Cell;
use std::thread::LocalKey;
use triomphe::{Arc, UniqueArc};

/// Two, as a move's board often outlives a part that is cut from it.
pub struct Spares<T>([Cell<Option<UniqueArc<T>>>; 2]);

impl<T> Spares<T> {
    pub const fn new() -> Spares<T> {
        Spares([Cell::new(None), Cell::new(None)])
    }

    #[inline(always)]
    pub fn take(spares: &'static LocalKey<Spares<T>>) -> Option<UniqueArc<T>> {
        spares.try_with(|Spares([last, other])| last.replace(other.take())).ok().flatten()
    }

    /// Lets go of a reference, and keeps the block if that was the only one.
    #[inline(always)]
    pub fn keep(spares: &'static LocalKey<Spares<T>>, block: Arc<T>) {
        if let Ok(block) = Arc::try_unique(block) {
            _ = spares.try_with(|Spares([last, other])| other.set(last.replace(Some(block))));
        }
    }
}
