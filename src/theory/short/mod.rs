//! Short games in canonical form.
//!
//! A [`Game`] is a number plus an interned *core* whose left stop is zero. By the number translation theorem all
//! translates of a value have the same shape, so they share one node, and the cached results of every operation
//! that commutes with translation.

mod arena;
mod canonical;
mod collect;
mod descent;
mod dyadic;
pub mod encoding;
mod import;
mod infinitesimals;
mod measures;
mod naming;
mod numbers;
mod order;
pub mod parity;
mod stops;
mod store;
mod sum;
mod temperature;
pub mod thermograph;
mod up_star;

#[cfg(test)]
mod definition_tests;
#[cfg(test)]
pub mod reference;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod textbook;
#[cfg(test)]
mod theory_tests;

use crate::platform::budget::{Budget, Computed, Limits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub use collect::Marks;
pub use dyadic::Dyadic;
pub use naming::{Name, Small};
pub use order::Relation;
pub use up_star::UpStar;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Player {
    /// She likes positive games.
    Left,
    /// He likes negative games.
    Right,
}

impl Player {
    /// Left, and then Right.
    pub const BOTH: [Player; 2] = [Player::Left, Player::Right];

    /// The other player.
    pub fn opponent(self) -> Player {
        Player::BOTH[1 - self as usize]
    }

    /// `Left` or `Right`.
    pub fn name(self) -> &'static str {
        ["Left", "Right"][self as usize]
    }
}

/// Who wins. Its `Ord` is only for sorting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Outcome {
    /// Left, whoever starts.
    Left,
    /// Right, whoever starts.
    Right,
    /// Whoever starts.
    Next,
    /// Whoever does not.
    Previous,
}

impl Outcome {
    /// From whether each player wins when moving first.
    pub fn from_wins([left, right]: [bool; 2]) -> Outcome {
        match (left, right) {
            (true, false) => Outcome::Left,
            (false, true) => Outcome::Right,
            (true, true) => Outcome::Next,
            (false, false) => Outcome::Previous,
        }
    }

    /// `L`, `R`, `N` or `P`.
    pub fn letter(self) -> &'static str {
        ["L", "R", "N", "P"][self as usize]
    }
}

/// A canonical form. Two games of one store are equal exactly when these words are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
pub struct Game(u64);

pub type Options = SmallVec<[Game; 16]>;

impl Game {
    pub const ZERO: Game = Game(0);

    #[inline]
    fn new(core: u32, offset: Dyadic) -> Game {
        Game(u64::from(core) << 32 | u64::from(offset.to_bits()))
    }

    #[inline]
    fn core(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The translate of this game whose left stop is zero.
    #[inline]
    pub fn centred(self) -> Game {
        Game::new(self.core(), Dyadic::ZERO)
    }

    #[inline]
    pub fn number(x: Dyadic) -> Game {
        Game::new(0, x)
    }

    #[inline]
    pub fn left_stop(self) -> Dyadic {
        Dyadic::from_bits(self.0 as u32)
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.core() == 0
    }

    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Game {
        Game(bits)
    }
}

/// Results by operation and operands, for recursions that are not on the hot path of a search.
type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// One thread's access to a shared store of games, with its own budget and private caches.
pub struct Engine {
    pub budget: Budget,

    store: Arc<store::Store>,
    /// The part of the arena that this thread writes next: start and end.
    block: Cell<(u32, u32)>,
    sums: crate::platform::concurrent_map::View<1>,
    comparisons: order::Comparisons,
    scratch: canonical::Scratch,
    small_nimbers: RefCell<Vec<Game>>,
    derived: Memo<(&'static str, [Game; 3]), Game>,
    heated_cores: Memo<[Game; 2], Option<Game>>,
    names: naming::Names,
    thermographs: Memo<Game, Arc<thermograph::Thermograph>>,
}

impl Default for Engine {
    fn default() -> Self {
        Engine::new(Arc::default())
    }
}

impl Engine {
    pub fn new(limits: Arc<Limits>) -> Engine {
        Engine::over(Arc::new(store::Store::new(&limits)), limits)
    }

    /// An engine for another thread, over the same store and limits.
    pub fn sibling(&self) -> Engine {
        Engine::over(self.store.clone(), self.budget.limits().clone())
    }

    fn over(store: Arc<store::Store>, limits: Arc<Limits>) -> Engine {
        Engine {
            budget: Budget::new(limits),

            sums: crate::platform::concurrent_map::View::new(&store.sums),
            store,
            block: Cell::default(),
            comparisons: order::Comparisons::default(),
            scratch: canonical::Scratch::default(),
            small_nimbers: RefCell::default(),
            derived: Memo::default(),
            heated_cores: Memo::default(),
            names: naming::Names::default(),
            thermographs: Memo::default(),
        }
    }

    /// One level of the recursion called `operation`, remembered by its operands.
    fn derive(
        &self,
        operation: &'static str,
        operands: [Game; 3],
        compute: impl FnOnce() -> Computed<Game>,
    ) -> Computed<Game> {
        self.remember(&self.derived, (operation, operands), compute)
    }

    fn remember<K: std::hash::Hash + Eq, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        compute: impl FnOnce() -> Computed<V>,
    ) -> Computed<V> {
        if let Some(known) = memo.borrow().get(&key) {
            return Ok(known.clone());
        }
        let result = self.budget.deeper(compute)?;
        memo.borrow_mut().insert(key, result.clone());
        Ok(result)
    }

    /// The game whose options are those of `game`, each changed by `change`.
    fn map_options(&self, game: Game, mut change: impl FnMut(Game, Player) -> Computed<Game>) -> Computed<Game> {
        self.check_descent(game)?;
        let mut sides = [Options::new(), Options::new()];
        for player in Player::BOTH {
            for option in self.options(game, player)? {
                sides[player as usize].push(change(option, player)?);
            }
        }
        self.game(&mut sides)
    }
}
