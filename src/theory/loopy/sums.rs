//! Negatives, sums, multiples and ordinal sums.

use super::{Loopy, Moves, Sketch, Store, Target};
use crate::platform::budget::Computed;
use crate::theory::number::IBig;
use crate::theory::short::{Engine, Game, Player};
use dashu_base::{BitTest, UnsignedAbs};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

const ZERO: Target = Target::Short(Game::ZERO);

fn unordered(a: Target, b: Target) -> [Target; 2] {
    if a.bits() <= b.bits() { [a, b] } else { [b, a] }
}

impl Store {
    pub(super) fn negative_of(&mut self, engine: &Engine, game: Target) -> Computed<Target> {
        if let Target::Short(game) = game {
            return engine.negative(game).map(Target::Short);
        }
        if !self.negatives.contains_key(&game) {
            let (mut sketch, nodes) =
                self.unfolded(&engine.budget, game, |node| !self.negatives.contains_key(&node))?;
            for option in sketch.iter_mut().flatten().flatten().filter(|option| option.place().is_none()) {
                *option = self.negative_of(engine, *option)?;
            }
            sketch.iter_mut().for_each(|moves| moves.reverse());
            let negatives = self.intern(engine, &sketch)?;
            self.negatives.extend(nodes.into_iter().zip(negatives).flat_map(|(a, b)| [(a, b), (b, a)]));
        }
        Ok(self.negatives[&game])
    }

    pub fn negative(&mut self, engine: &Engine, value: &Loopy) -> Computed<Loopy> {
        let [on, off] = self.sides(engine, value)?;
        let sides = [self.negative_of(engine, off)?, self.negative_of(engine, on)?];
        self.loopy(engine, sides)
    }

    /// The onside of a sum, where that needs no look at the sum's own graph.
    fn ready_upsum(&mut self, engine: &Engine, pair: [Target; 2]) -> Computed<Option<Target>> {
        let on = self.extreme(engine, Player::Left)?;
        Ok(Some(match pair {
            [Target::Short(a), Target::Short(b)] => Target::Short(engine.add(a, b)?),
            [ZERO, other] => other,
            _ if pair.contains(&on) => on,
            _ if let Some(&known) = self.upsums.get(&pair) => known,
            // The number translation theorem holds for stoppers.
            [Target::Short(number), other] if number.is_number() && self.is_stopper(other) => {
                let is_new = |node| !self.upsums.contains_key(&[pair[0], node]);
                let (mut sketch, nodes) = self.unfolded(&engine.budget, other, is_new)?;
                for option in sketch.iter_mut().flatten().flatten().filter(|option| option.place().is_none()) {
                    *option = self.upsum(engine, pair[0], *option)?;
                }
                let translates = self.intern(engine, &sketch)?;
                self.upsums.extend(nodes.into_iter().map(|node| [pair[0], node]).zip(translates.iter().copied()));
                translates[0]
            }
            _ => return Ok(None),
        }))
    }

    /// The onside of the sum of two onsides.
    fn upsum(&mut self, engine: &Engine, a: Target, b: Target) -> Computed<Target> {
        if let Some(sum) = self.ready_upsum(engine, unordered(a, b))? {
            return Ok(sum);
        }
        let (mut pairs, mut sketch) = (IndexSet::<_, FxBuildHasher>::from_iter([unordered(a, b)]), Sketch::new());
        while let Some(&[a, b]) = pairs.get_index(sketch.len()) {
            engine.budget.reserve_growth(sketch.len(), sketch.capacity(), 1, 4 * size_of::<Moves>())?;
            let mut moves = Moves::default();
            for (player, [part, rest]) in itertools::iproduct!(Player::BOTH, [[a, b], [b, a]]) {
                for option in self.options(engine, &[], part, player)? {
                    engine.budget.tick()?;
                    let pair = unordered(option, rest);
                    let ready = self.ready_upsum(engine, pair)?;
                    moves[player as usize].push(ready.unwrap_or_else(|| Target::drafted(pairs.insert_full(pair).0)));
                }
            }
            sketch.push(moves);
        }
        let sums = self.onsides(engine, &sketch)?;
        self.upsums.extend(pairs.into_iter().zip(sums.iter().copied()));
        Ok(sums[0])
    }

    fn add_sides(&mut self, engine: &Engine, a: [Target; 2], b: [Target; 2]) -> Computed<[Target; 2]> {
        let negatives = (self.negative_of(engine, a[1])?, self.negative_of(engine, b[1])?);
        let downsum = self.upsum(engine, negatives.0, negatives.1)?;
        Ok([self.upsum(engine, a[0], b[0])?, self.negative_of(engine, downsum)?])
    }

    pub fn sum(&mut self, engine: &Engine, a: &Loopy, b: &Loopy) -> Computed<Loopy> {
        let (a, b) = (self.sides(engine, a)?, self.sides(engine, b)?);
        let sides = self.add_sides(engine, a, b)?;
        self.loopy(engine, sides)
    }

    pub fn multiple(&mut self, engine: &Engine, count: &IBig, value: &Loopy) -> Computed<Loopy> {
        let value = if *count < IBig::ZERO { &self.negative(engine, value)? } else { value };
        let (unit, count, mut total) = (self.sides(engine, value)?, count.unsigned_abs(), [ZERO; 2]);
        for bit in (0..count.bit_len()).rev() {
            engine.budget.tick()?;
            total = self.add_sides(engine, total, total)?;
            if count.bit(bit) {
                total = self.add_sides(engine, total, unit)?;
            }
        }
        self.loopy(engine, total)
    }

    /// `base : top`, for stoppers. A move in the base does away with the top.
    pub fn ordinal_sum(&mut self, engine: &Engine, base: &Loopy, top: &Loopy) -> Computed<Loopy> {
        let (base, top) = (self.import(engine, &base.onside)?, self.import(engine, &top.onside)?);
        let (mut tops, mut sketch) = (IndexSet::<_, FxBuildHasher>::from_iter([top]), Sketch::new());
        while let Some(&top) = tops.get_index(sketch.len()) {
            engine.budget.reserve_growth(sketch.len(), sketch.capacity(), 1, 4 * size_of::<Moves>())?;
            let mut moves = Moves::default();
            for (options, player) in moves.iter_mut().zip(Player::BOTH) {
                self.each_option(engine, &[], base, player, |option| options.push(option))?;
                for option in self.options(engine, &[], top, player)? {
                    engine.budget.tick()?;
                    options.push(match (base, option) {
                        (Target::Short(base), Target::Short(top)) => Target::Short(engine.ordinal_sum(base, top)?),
                        _ => Target::drafted(tops.insert_full(option).0),
                    });
                }
            }
            sketch.push(moves);
        }
        let sum = self.onsides(engine, &sketch)?[0];
        self.loopy(engine, [sum; 2])
    }
}
