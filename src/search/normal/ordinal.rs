//! Ordinal sums whose base is a position. They depend on the base's options, and not only on its value.

use crate::platform::budget::Computed;
use crate::search::{Position, Search, Searched, Shape};
use crate::theory::short::{Engine, Game, Options, Player};
use rustc_hash::FxHashMap;

impl Search<'_> {
    /// `base : top`.
    pub fn ordinal_sum(&mut self, base: &Position, top: Game) -> Searched<Game> {
        let value = self.value(base)?;
        // Moves that are those of the canonical form may be too many to list.
        if top == Game::ZERO || base.as_counters().is_some() || matches!(base.shape(), Shape::Plain(_)) {
            return Ok(self.engine().ordinal_sum(value, top)?);
        }
        let mut sides = [Options::new(), Options::new()];
        for player in Player::BOTH {
            for option in self.options(base, player)? {
                sides[player as usize].push(self.value(&option)?);
            }
        }
        let engine = self.engine();
        Ok(if is_canonical_but_for_dominated(engine, value, &sides)? {
            engine.ordinal_sum(value, top)?
        } else {
            on_options(engine, &sides, top, &mut FxHashMap::default())?
        })
    }
}

/// An option that is dominated in the base is dominated in the ordinal sum too, so it makes no difference.
fn is_canonical_but_for_dominated(engine: &Engine, value: Game, sides: &[Options; 2]) -> Computed<bool> {
    for (player, side) in Player::BOTH.into_iter().zip(sides) {
        let canonical = engine.options(value, player)?;
        if !canonical.iter().all(|option| side.contains(option)) {
            return Ok(false);
        }
        'options: for &option in side {
            for &kept in &canonical {
                if engine.prefers(player, kept, option)? {
                    continue 'options;
                }
            }
            return Ok(false);
        }
    }
    Ok(true)
}

fn on_options(engine: &Engine, base: &[Options; 2], top: Game, known: &mut FxHashMap<Game, Game>) -> Computed<Game> {
    if let Some(&sum) = known.get(&top) {
        return Ok(sum);
    }
    let mut sides = base.clone();
    for player in Player::BOTH {
        for option in engine.options(top, player)? {
            sides[player as usize].push(engine.budget.deeper(|| on_options(engine, base, option, known))?);
        }
    }
    let sum = engine.game(&mut sides)?;
    known.insert(top, sum);
    Ok(sum)
}
