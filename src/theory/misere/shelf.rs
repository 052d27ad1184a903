//! Stores of forms that threads share, and that last as long as some value is in them.

use crate::platform::budget::Computed;
use parking_lot::{Mutex, MutexGuard};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A form's place in its store, which is after those of its options. Nothing that is shown may depend on it. Zero's is 0.
pub type Id = u32;

/// Where a session keeps a store.
pub struct Shelf<S>(Arc<Mutex<Option<Arc<Mutex<S>>>>>);

impl<S> Default for Shelf<S> {
    fn default() -> Self {
        Shelf(Arc::default())
    }
}

impl<S> Clone for Shelf<S> {
    fn clone(&self) -> Self {
        Shelf(self.0.clone())
    }
}

impl<S> Shelf<S> {
    pub(super) fn zero_of(&self, new: impl FnOnce() -> S) -> Held<S> {
        Held { store: self.0.lock().get_or_insert_with(|| Arc::new(new().into())).clone(), id: 0 }
    }

    /// Drops the store if no form is held.
    pub fn tidy(&self) {
        self.0.lock().take_if(|store| Arc::strong_count(store) == 1);
    }
}

/// A form as a value, which keeps its store alive.
pub struct Held<S> {
    store: Arc<Mutex<S>>,
    pub id: Id,
}

impl<S> Held<S> {
    pub fn store(&self) -> MutexGuard<'_, S> {
        self.store.lock()
    }

    /// Another form in the same store.
    pub fn with(&self, id: Id) -> Self {
        Held { store: self.store.clone(), id }
    }

    /// The form that the work finds, given this one.
    pub fn derive(&self, work: impl FnOnce(&mut S, Id) -> Computed<Id>) -> Computed<Self> {
        work(&mut self.store(), self.id).map(|id| self.with(id))
    }
}

impl<S> Clone for Held<S> {
    fn clone(&self) -> Self {
        self.with(self.id)
    }
}

impl<S> PartialEq for Held<S> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && Arc::ptr_eq(&self.store, &other.store)
    }
}

impl<S> Eq for Held<S> {}

impl<S> Hash for Held<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
