//! The order and the outcomes of loopy values.

use super::survival::Claim;
use super::{Fate, Loopy, Store, Target};
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Game, Player, Relation};

impl Store {
    /// Whether `a <= b`, which must hold of both sides.
    pub fn at_most(&mut self, engine: &Engine, a: &Loopy, b: &Loopy) -> Computed<bool> {
        let (a, b) = (self.sides(engine, a)?, self.sides(engine, b)?);
        Ok(self.side_at_most(engine, a[0], b[0], Player::Left)?
            && self.side_at_most(engine, a[1], b[1], Player::Right)?)
    }

    /// How the onsides compare, for Left, or the offsides.
    pub fn side_relation(&mut self, engine: &Engine, a: &Loopy, b: &Loopy, player: Player) -> Computed<Relation> {
        let (a, b) = (self.import(engine, a.side(player))?, self.import(engine, b.side(player))?);
        Ok(Relation::new(self.side_at_most(engine, a, b, player)?, self.side_at_most(engine, b, a, player)?))
    }

    /// The value with the onside of one and the offside of the other, unless that offside is not `<=` that onside.
    pub fn joined(&mut self, engine: &Engine, on: &Loopy, off: &Loopy) -> Computed<Option<Loopy>> {
        let sides = [self.import(engine, &on.onside)?, self.import(engine, &off.offside)?];
        // In their difference every draw is Left's.
        self.le(engine, &[], sides[1], sides[0])?.then(|| self.loopy(engine, sides)).transpose()
    }

    /// A side as a game of its own. One that is no stopper is given as its graph, which has that side.
    pub fn side(&mut self, engine: &Engine, value: &Loopy, player: Player) -> Computed<Loopy> {
        let side = self.import(engine, value.side(player))?;
        if self.is_stopper(side) {
            return self.loopy(engine, [side; 2]);
        }
        let mut sides = [side; 2];
        let turned = |theory: &mut Store, game| {
            if player == Player::Left { theory.negative_of(engine, game) } else { Ok(game) }
        };
        let root = turned(self, side)?;
        let sketch = self.unfolded(&engine.budget, root, |_| true)?.0;
        let other = self.onsides(engine, &sketch)?[0];
        sides[player.opponent() as usize] = turned(self, other)?;
        self.loopy(engine, sides)
    }

    /// What becomes of Left and of Right, each moving first.
    pub fn fates(&mut self, engine: &Engine, value: &Loopy) -> Computed<[Fate; 2]> {
        let ([on, off], zero) = (self.sides(engine, value)?, Target::Short(Game::ZERO));
        let mut survives = |[a, b]: [Target; 2], mover| self.survives(engine, &[], Claim { a, b, mover });
        // Right is Left in the negative.
        let mut fate = |own, other| {
            let (survives, is_held) = (survives(own, Player::Left)?, survives(other, Player::Right)?);
            Ok(Fate::ALL[usize::from(survives) + usize::from(!is_held)])
        };
        Ok([fate([zero, on], [off, zero])?, fate([off, zero], [zero, on])?])
    }

    /// Whether `a <= b` as onsides, for Left, or as offsides.
    pub(super) fn side_at_most(&mut self, engine: &Engine, a: Target, b: Target, player: Player) -> Computed<bool> {
        match player {
            _ if a == b => Ok(true),
            Player::Left if !self.is_stopper(a) => self.onside_at_most(engine, a, b),
            Player::Right if !self.is_stopper(b) => {
                let (a, b) = (self.negative_of(engine, a)?, self.negative_of(engine, b)?);
                self.onside_at_most(engine, b, a)
            }
            _ => self.le(engine, &[], a, b),
        }
    }

    /// In the difference of two onsides, Left loses a play that goes on for ever in `a` alone. So she must win, or see
    /// that moves are made in `b` again and again. The positions where she cannot are struck out until none is left.
    fn onside_at_most(&mut self, engine: &Engine, a: Target, b: Target) -> Computed<bool> {
        let mut positions = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([(a, b, Player::Right)]);
        // For each position: where its moves lead and whether they are in `b`; and whether it is still thought safe.
        let (mut moves, mut is_safe) = (Vec::<Vec<(usize, bool)>>::new(), Vec::new());
        while let Some(&(a, b, mover)) = positions.get_index(moves.len()) {
            engine.budget.reserve_growth(moves.len(), moves.capacity(), 1, 256)?;
            let (mut own, next) = (Vec::new(), mover.opponent());
            is_safe.push(self.survives(engine, &[], Claim { a, b, mover })?);
            if self.is_stopper(a) || is_safe.last() == Some(&false) {
                // That settles it, so it is as if the only move led back here.
                own.push((moves.len(), true));
            } else {
                self.each_option(engine, &[], b, mover, |b| own.push((positions.insert_full((a, b, next)).0, true)))?;
                self.each_option(engine, &[], a, next, |a| own.push((positions.insert_full((a, b, next)).0, false)))?;
            }
            moves.push(own);
        }
        loop {
            let (mut progresses, mut has_grown) = (vec![false; moves.len()], true);
            while std::mem::take(&mut has_grown) {
                for place in (0..moves.len()).rev().filter(|&place| is_safe[place]) {
                    engine.budget.tick()?;
                    let mut good =
                        moves[place].iter().map(|&(to, is_in_b)| if is_in_b { is_safe[to] } else { progresses[to] });
                    let holds = if positions[place].2 == Player::Left { good.any(|it| it) } else { good.all(|it| it) };
                    has_grown |= holds && !std::mem::replace(&mut progresses[place], true);
                }
            }
            if progresses == is_safe || !progresses[0] {
                return Ok(progresses[0]);
            }
            is_safe = progresses;
        }
    }
}
