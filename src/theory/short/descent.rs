//! Refusing at once a recursion through all of a game's followers, where it could not finish.
//!
//! A huge integer, a tiny fraction or many ups take a few words to hold, but have a very long line of followers.

use super::{Engine, Game, Player};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::rational;
use dashu_base::UnsignedAbs;

/// The stack that the budget allows holds fewer levels than this of any recursion over options.
pub(super) const LONGEST_LINE: u64 = 4_000_000;

impl Engine {
    /// For a recursion that is about to visit the options of `game`, and theirs in turn.
    pub(super) fn check_descent(&self, game: Game) -> Computed<()> {
        let moves = match self.as_integer(game) {
            Some(integer) => u64::try_from(integer.unsigned_abs()).unwrap_or(u64::MAX),
            None if game.is_number() => return self.reserve_followers_of_fraction(game),
            None => self.arrow_count(game),
        };
        if moves > LONGEST_LINE { Err(Halt::GameTooLong) } else { Ok(()) }
    }

    /// The most moves that can be made before only a number, ups and a star are left.
    pub(super) fn depth(&self, game: Game) -> Computed<u64> {
        if game.is_number() || self.header(game).is_symbolic() {
            return Ok(0);
        }
        let depth = self.derive("depth", [game.centred(); 3], || {
            let (node, mut deepest) = (self.node(game)?, 0);
            for option in Player::BOTH.into_iter().flat_map(|player| node.side(player)) {
                deepest = deepest.max(self.depth(option)?);
            }
            Ok(self.number(&(deepest + 1).into()))
        })?;
        Ok(self.as_integer(depth).and_then(|depth| depth.try_into().ok()).unwrap_or_default())
    }

    /// A left stop with n binary places has a follower with each smaller number of places.
    pub(super) fn reserve_followers_of_fraction(&self, game: Game) -> Computed<()> {
        let places = rational::exponent(&self.rational(game.left_stop()));
        self.budget.reserve(places.saturating_mul(places) / 16)
    }
}
