//! The comparison test that misère play and scoring share (Larsson, Nowakowski and Santos, *Absolute combinatorial game theory*).
//!
//! A player prefers one game to another just if a proviso about ends holds, and neither has an [unanswered](Maintenance::unanswered)
//! option.

use crate::platform::budget::{Budget, Computed};
use crate::theory::short::Player;
use std::ops::Deref;

pub trait Maintenance {
    type Form: Clone;
    type Options: Deref<Target = [Self::Form]>;

    fn options(&self, form: &Self::Form, player: Player) -> Self::Options;

    /// Whether the player does at least as well with `a` as with `b`, beside every game of the universe.
    fn prefers(&mut self, budget: &Budget, player: Player, a: &Self::Form, b: &Self::Form) -> Computed<bool>;

    /// Whether `game` has something to set against an option of the player's in another game: an option as good, or that a reply
    /// to it is no better.
    fn is_answered(
        &mut self,
        budget: &Budget,
        player: Player,
        game: &Self::Form,
        option: &Self::Form,
    ) -> Computed<bool> {
        let (own, replies) = (self.options(game, player), self.options(option, player.opponent()));
        budget.spend(4 * (own.len() + replies.len()))?;
        for (a, b) in own.iter().map(|mine| (mine, option)).chain(replies.iter().map(|reply| (game, reply))) {
            if self.prefers(budget, player, a, b)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An option of the player's in `worse` that `better` does not answer.
    fn unanswered(
        &mut self,
        budget: &Budget,
        player: Player,
        better: &Self::Form,
        worse: &Self::Form,
    ) -> Computed<Option<Self::Form>> {
        for option in self.options(worse, player).iter() {
            if !self.is_answered(budget, player, better, option)? {
                return Ok(Some(option.clone()));
            }
        }
        Ok(None)
    }

    /// Whether `high >= low`, given the proviso.
    fn is_maintained(&mut self, budget: &Budget, high: &Self::Form, low: &Self::Form) -> Computed<bool> {
        budget.deeper(|| {
            Ok(self.unanswered(budget, Player::Left, high, low)?.is_none()
                && self.unanswered(budget, Player::Right, low, high)?.is_none())
        })
    }

    fn undominated(&mut self, budget: &Budget, player: Player, options: Vec<Self::Form>) -> Computed<Vec<Self::Form>> {
        let mut kept = Vec::new();
        'options: for option in options {
            let mut place = 0;
            while let Some(other) = kept.get(place) {
                budget.spend(4)?;
                if self.prefers(budget, player, other, &option)? {
                    continue 'options;
                } else if self.prefers(budget, player, &option, other)? {
                    kept.swap_remove(place);
                } else {
                    place += 1;
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }
}
