//! What a theory tells the search: how the value of a position follows from those of its options.

use super::{Position, Search, Searched, Side};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::Identity;
use crate::theory::number::RBig;
use crate::theory::short::Engine;

/// A value, or its number in the theory's own store.
pub type Word = u64;

/// [`Search::evaluate`] does the rest, for any ruleset: the transposition table, sums, limits and threads. Theories that are
/// equal share their results.
pub trait Theory: Identity + Send + Sync {
    fn method(&self) -> Method;

    /// The value of a position, where that needs no search. It is not asked about those of users' short rulesets.
    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>>;

    /// The value of a position whose options have these values.
    fn combine(&self, engine: &Engine, options: &[(Side, Word)]) -> Searched<Word>;

    /// For a theory of [scoring](Method::is_scoring) games: the value of some points for Left, alone or with an option.
    fn scored(&self, _engine: &Engine, _option: Option<Word>, _points: &RBig, _is_again: bool) -> Searched<Word> {
        Err(super::scoring::HAS_SCORE)
    }

    /// For a theory that [adds](Method::adds), the value of a sum from those of its parts. There may be none, unless it is of scoring games.
    fn sum(&self, _engine: &Engine, parts: &[Word]) -> Computed<Word> {
        Ok(parts.first().copied().unwrap_or_default())
    }

    /// The value when the players change places.
    fn negative(&self, engine: &Engine, value: Word) -> Computed<Word>;

    /// Whether an option of this value makes the later ones needless.
    fn cuts_off(&self, _option: Word) -> bool {
        false
    }
}

#[derive(Clone, Copy, Default)]
pub struct Method {
    /// Whether the value of a sum follows from those of its parts. If not, each sum is searched whole.
    pub adds: bool,
    /// Whether a follower in which the players have different moves is [an error](super::Trouble::Partizan).
    pub needs_impartial: bool,
    /// Whether threads would only queue for its store.
    pub is_serial: bool,
    /// Whether it is of scoring games. Each option is then one player's, and Left's and Right's final scores come after them.
    pub is_scoring: bool,
    /// If its words are in no store, and so may go in the cache on disk: a number that no other theory has.
    pub number_in_cache: Option<u8>,
}
