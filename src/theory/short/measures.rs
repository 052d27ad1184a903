//! Birthdays, followers, the games born by a day, and simple tests.

use super::{Dyadic, Engine, Game, Player};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{RBig, UBig, rational};
use dashu_base::{BitTest, UnsignedAbs};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

impl Engine {
    pub fn birthday(&self, game: Game) -> Computed<UBig> {
        if let Some(part) = self.up_star_part(game) {
            // Each up takes a day and flips the star's last bit, until a nimber is left; but ^* is born with ^.
            let ups = part.ups.unsigned_abs();
            let last_star = if ups.bit(0) { part.star ^ UBig::ONE } else { part.star };
            let last_star = if last_star.is_zero() && !ups.is_zero() { UBig::ONE } else { last_star };
            return Ok(rational::birthday(&self.rational(game.left_stop())) + ups + last_star);
        }
        let day = self.derive("birthday", [game; 3], || {
            let (node, mut latest) = (self.node(game)?, UBig::ZERO);
            for option in Player::BOTH.into_iter().flat_map(|player| node.side(player)) {
                latest = latest.max(self.birthday(option)?);
            }
            Ok(self.number(&RBig::from(latest + 1u8)))
        })?;
        Ok(self.rational(day.left_stop()).numerator().unsigned_abs())
    }

    /// The game and everything that can be reached from it, in the order of [`Engine::sort`].
    pub fn followers(&self, game: Game) -> Computed<Vec<Game>> {
        // There are more followers than days, so this refuses a huge number at once.
        let days = usize::try_from(self.birthday(game)?).map_err(|_| Halt::Memory)?;
        self.budget.reserve(days.saturating_mul(128))?;
        self.reserve_followers_of_fraction(game)?;
        let mut found = IndexSet::<Game, FxBuildHasher>::from_iter([game]);
        // For each number x, an n such that x + *n and all that it leads to are found.
        let mut widest = FxHashMap::<Dyadic, UBig>::default();
        let mut next = 0;
        while let Some(&follower) = found.get_index(next) {
            self.budget.tick()?;
            match self.as_number_and_star(follower).filter(|_| !follower.is_number()) {
                Some((number, star)) if widest.get(&number).is_some_and(|known| *known >= star) => {}
                Some((number, star)) => {
                    found.extend(self.stars_below(number, &star)?);
                    widest.insert(number, star);
                }
                None => {
                    for player in Player::BOTH {
                        found.extend(self.options(follower, player)?);
                    }
                }
            }
            next += 1;
        }
        let mut found = Vec::from_iter(found);
        self.sort(&mut found)?;
        Ok(found)
    }

    /// Every game born by `day`, which is at most 3, the earliest first.
    pub fn born_by(&self, day: usize) -> Computed<Vec<Game>> {
        let mut born = IndexSet::<Game, FxBuildHasher>::from_iter([Game::ZERO]);
        for _ in 0..day {
            // Without dominated options, each side of a game is an antichain.
            let mut antichains: Vec<Vec<Game>> = vec![Vec::new()];
            for &game in &born {
                for index in 0..antichains.len() {
                    let relations = antichains[index].iter().map(|&member| self.relation(member, game));
                    if relations
                        .collect::<Computed<Vec<_>>>()?
                        .iter()
                        .all(|&relation| relation == super::Relation::Confused)
                    {
                        antichains.push([&antichains[index][..], &[game]].concat());
                    }
                }
            }
            let mut games = IndexSet::<Game, FxBuildHasher>::default();
            for left in &antichains {
                for right in &antichains {
                    games.insert(self.game_of(left, right)?);
                }
            }
            let mut games = Vec::from_iter(games);
            self.sort(&mut games)?;
            born.extend(games);
        }
        Ok(born.into_iter().collect())
    }

    /// Whether the game is a number plus an infinitesimal.
    pub fn is_numberish(&self, game: Game) -> bool {
        game.left_stop() == self.right_stop(game)
    }

    pub fn is_infinitesimal(&self, game: Game) -> bool {
        game.left_stop() == Dyadic::ZERO && self.is_numberish(game)
    }

    /// Whether both players can move from every follower but zero.
    pub fn is_all_small(&self, game: Game) -> Computed<bool> {
        if !self.is_infinitesimal(game) || game.is_number() || self.header(game).is_symbolic() {
            return Ok(self.is_infinitesimal(game));
        }
        let witness = self.derive("not all-small", [game; 3], || {
            let node = self.node(game)?;
            for option in Player::BOTH.into_iter().flat_map(|player| node.side(player)) {
                if !self.is_all_small(option)? {
                    return Ok(option);
                }
            }
            Ok(Game::ZERO)
        })?;
        Ok(witness == Game::ZERO)
    }
}
