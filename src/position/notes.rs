//! What one way of playing has found out about positions.

use super::Position;
use crate::budget::{Budget, Cache, Computed, Limits};
use hashbrown::HashTable;
use parking_lot::Mutex;
use std::sync::Arc;

struct Note<T> {
    position: Position,
    /// It holds only while the rules are as they were.
    epoch: u32,
    found: T,
}

/// A note may be lost to a shortage of memory at any time.
pub struct Notes<T>(Mutex<HashTable<Note<T>>>);

impl<T: Copy + Send + 'static> Notes<T> {
    pub fn new(limits: &Limits) -> Arc<Notes<T>> {
        let notes = Arc::new(Notes(Mutex::new(HashTable::new())));
        limits.register(Arc::<Self>::downgrade(&notes));
        notes
    }

    #[inline]
    pub fn get(&self, position: &Position, epoch: u32) -> Option<T> {
        let notes = self.0.lock();
        let note = notes.find(position.tree_hash(), |note| note.position.plays_like(position))?;
        (note.epoch == epoch).then_some(note.found)
    }

    pub fn insert(&self, budget: &Budget, position: &Position, epoch: u32, found: T) -> Computed<()> {
        let mut notes = self.0.lock();
        if notes.len() == notes.capacity() {
            let growth = 2 * notes.len() * size_of::<Note<T>>();
            parking_lot::MutexGuard::unlocked(&mut notes, || budget.reserve(growth))?;
        }
        let is_it = |note: &Note<T>| note.position.plays_like(position);
        let entry = notes.entry(position.tree_hash(), is_it, |note| note.position.tree_hash());
        entry.insert(Note { position: position.clone(), epoch, found });
        Ok(())
    }
}

impl<T: Send> Cache for Notes<T> {
    fn shed(&self) -> usize {
        drop(self.0.try_lock().map(|mut notes| std::mem::take(&mut *notes)));
        0
    }
}
