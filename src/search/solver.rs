//! What searches keep between questions: one copy of each position, and the tables of rulesets and theories.

use super::{ByTree, Position};
use crate::platform::budget::{Cache, Limits};
use crate::platform::support::hashing::{Identity, hash_words};
use hashbrown::HashTable;
use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

struct Workspace {
    hash: u64,
    key: Box<dyn Any + Send>,
    storage: Arc<dyn Any + Send + Sync>,
    /// Whether it holds no games, and so may outlast a collection of the store.
    is_lasting: bool,
    /// Whether it has been asked for since the last tidying.
    is_used: bool,
}

#[derive(Default)]
struct Shared {
    positions: Mutex<HashTable<Position>>,
    workspaces: Mutex<HashTable<Workspace>>,
}

/// One thread's access to what searches share.
pub struct Solver {
    /// Threads for native searches; `None` for one a core.
    pub threads: Option<usize>,
    shared: Arc<Shared>,
    /// The positions being searched, outermost first.
    pub path: RefCell<IndexSet<ByTree, FxBuildHasher>>,
    /// Whether the question in hand depends on the forms of games, as one of misère play does.
    pub reads_forms: Cell<bool>,
    /// The threads that are helping this one, and whether its work may be thrown away.
    pub team: RefCell<Option<Arc<super::scheduler::Team>>>,
    pub is_speculating: bool,
    /// For tests that searching couples gives what finding values does.
    #[cfg(test)]
    pub only_couples: bool,
}

impl Solver {
    pub fn new(limits: &Limits) -> Solver {
        let shared = Arc::<Shared>::default();
        limits.register(Arc::<Shared>::downgrade(&shared));
        let (path, reads_forms, team) = Default::default();
        Solver {
            threads: None,
            shared,
            path,
            reads_forms,
            team,
            is_speculating: false,
            #[cfg(test)]
            only_couples: false,
        }
    }

    /// A cache of type `T`, one for each `key`: a ruleset's tables, say. It may be dropped while nothing holds it.
    pub fn workspace<T: Any + Send + Sync>(
        &self,
        key: &(impl Identity + Clone + Send),
        create: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.storage(key, false, create)
    }

    /// The same for a cache that holds no games. It is kept for as long as it is in use.
    pub fn lasting_workspace<T: Any + Send + Sync>(
        &self,
        key: &(impl Identity + Clone + Send),
        create: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.storage(key, true, create)
    }

    fn storage<K: Identity + Clone + Send, T: Any + Send + Sync>(
        &self,
        key: &K,
        is_lasting: bool,
        create: impl FnOnce() -> T,
    ) -> Arc<T> {
        let hash = hash_words(&[key.digest()]);
        let is_wanted = |found: &Workspace| key.same(&*found.key) && (*found.storage).is::<T>();
        if let Some(found) = self.shared.workspaces.lock().find_mut(hash, is_wanted)
            && let Ok(storage) = found.storage.clone().downcast()
        {
            found.is_used = true;
            return storage;
        }
        let created = Arc::new(create());
        let workspace =
            Workspace { hash, key: Box::new(key.clone()), storage: created.clone(), is_lasting, is_used: true };
        self.shared.workspaces.lock().insert_unique(hash, workspace, |known| known.hash);
        created
    }

    /// The one copy of the position with this digest and variant, made only if there is none yet.
    #[inline]
    pub fn intern_with(
        &self,
        [digest, variant]: [u64; 2],
        is_it: impl Fn(&Position) -> bool,
        make: impl FnOnce() -> Position,
    ) -> Position {
        let (hash, mut positions) = (hash_words(&[digest ^ variant]), self.shared.positions.lock());
        let entry = positions.entry(hash, |known| known.digest() == digest && is_it(known), Position::tree_hash);
        entry.or_insert_with(make).get().clone()
    }

    /// Before a collection of the store: keeps only the positions that are held, and recent tables with no games.
    pub fn tidy(&self, is_held: impl Fn(&Position) -> bool) {
        let mut workspaces = self.shared.workspaces.lock();
        workspaces.retain(|workspace| workspace.is_lasting && std::mem::take(&mut workspace.is_used));
        workspaces.shrink_to_fit(|known| known.hash);
        let mut positions = self.shared.positions.lock();
        positions.retain(|position| is_held(position));
        positions.shrink_to_fit(Position::tree_hash);
    }
}

impl Cache for Shared {
    fn shed(&self) -> usize {
        if let Some(mut workspaces) = self.workspaces.try_lock() {
            workspaces.retain(|workspace| Arc::strong_count(&workspace.storage) > 1);
        }
        let Some(mut positions) = self.positions.try_lock() else { return 0 };
        // Those inside others come loose in their turn. Stopping once few do keeps the work linear.
        loop {
            let before = positions.len();
            positions.retain(|position| position.is_shared());
            if positions.len() >= before - before / 16 {
                positions.shrink_to_fit(Position::tree_hash);
                return 0;
            }
        }
    }
}
