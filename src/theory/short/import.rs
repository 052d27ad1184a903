//! Copying a canonical form from one store to another.

use super::{Engine, Game, Options, Player};
use crate::platform::budget::Computed;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Engine {
    pub fn has_store_of(&self, other: &Engine) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
    }

    pub fn stored_words(&self) -> usize {
        self.store.arena.words_used()
    }

    /// The game here that is `game` there. `known` has the cores that have been copied.
    pub fn import(&self, from: &Engine, game: Game, known: &mut FxHashMap<Game, Game>) -> Computed<Game> {
        let (offset, core) = (self.number(&from.rational(game.left_stop())), game.centred());
        let copy = match (known.get(&core), from.up_star_part(core)) {
            _ if game.is_number() => return Ok(offset),
            (Some(&copy), _) => copy,
            (_, Some(symbol)) => self.up_star(symbol)?,
            _ => {
                let mut sides = [Options::new(), Options::new()];
                for player in Player::BOTH {
                    for option in from.options(core, player)? {
                        sides[player as usize].push(self.budget.deeper(|| self.import(from, option, known))?);
                    }
                }
                let copy = self.game(&mut sides)?;
                *known.entry(core).or_insert(copy)
            }
        };
        self.add(copy, offset)
    }
}
