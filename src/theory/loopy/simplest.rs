//! The canonical form of a stopper. Dominated and reversible options go as they do in a short game, and what is left is
//! unique once equal nodes are fused (Siegel's simplest form theorem for stoppers).

use super::fusion::tidied;
use super::{Moves, Sketch, Store, Target, Targets};
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Player};

/// The values of parts up to this size are remembered, since a large game has the same ones many times over.
const LARGEST_REMEMBERED: usize = 64;

impl Store {
    /// The stopper with these options, which are stoppers in canonical form.
    pub(super) fn game(&mut self, engine: &Engine, moves: Moves) -> Computed<Target> {
        if moves.iter().flatten().all(|option| option.short().is_some()) {
            return self.intern_node(engine, moves);
        }
        Ok(self.stoppers(engine, vec![moves])?[0])
    }

    /// The canonical forms of the nodes of a sketch that is a stopper.
    pub(super) fn stoppers(&mut self, engine: &Engine, mut part: Sketch) -> Computed<Vec<Target>> {
        self.drop_dominated_outside(engine, &mut part)?;
        if let Some(values) = self.parts.get(&part) {
            return Ok(values.clone());
        }
        let key = (part.len() <= LARGEST_REMEMBERED).then(|| part.clone());
        self.verdicts.forget_sketch();
        // No step changes any node's value, so every comparison stays good.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (node, player) in itertools::iproduct!(0..part.len(), Player::BOTH) {
                let options = self.undominated(engine, &part, &part[node][player as usize], player)?;
                part[node][player as usize] = options;
                while let Some(options) = self.bypassed(engine, &part, node, player)? {
                    part[node][player as usize] = self.undominated(engine, &part, &options, player)?;
                    has_changed = true;
                }
            }
        }
        let values = self.intern(engine, &part)?;
        self.parts.extend(key.map(|key| (key, values.clone())));
        Ok(values)
    }

    /// Among the options that lead out of the sketch to stoppers, keeps the best. That is safe in any game.
    pub(super) fn drop_dominated_outside(&mut self, engine: &Engine, sketch: &mut [Moves]) -> Computed<()> {
        for moves in sketch {
            for (options, player) in moves.iter_mut().zip(Player::BOTH).filter(|(options, _)| options.len() > 1) {
                let is_outside = |option: &Target| option.place().is_none() && self.is_stopper(*option);
                let (outside, others): (Targets, Targets) = options.iter().copied().partition(is_outside);
                *options = self.undominated(engine, &[], &outside, player)?;
                options.extend(others);
            }
            *moves = tidied(std::mem::take(moves));
        }
        Ok(())
    }

    /// Whether `a` is at least as good as `b` for the player.
    fn prefers(&mut self, engine: &Engine, sketch: &[Moves], player: Player, a: Target, b: Target) -> Computed<bool> {
        if player == Player::Left { self.le(engine, sketch, b, a) } else { self.le(engine, sketch, a, b) }
    }

    fn undominated(
        &mut self,
        engine: &Engine,
        sketch: &[Moves],
        options: &[Target],
        player: Player,
    ) -> Computed<Targets> {
        let mut best = Targets::new();
        'options: for &option in options {
            engine.budget.spend(1 + best.len())?;
            for &other in &best {
                if self.prefers(engine, sketch, player, other, option)? {
                    continue 'options;
                }
            }
            for place in (0..best.len()).rev() {
                if self.prefers(engine, sketch, player, option, best[place])? {
                    best.remove(place);
                }
            }
            best.push(option);
        }
        Ok(best)
    }

    /// A node's options with one that is reversible bypassed, if one is.
    fn bypassed(
        &mut self,
        engine: &Engine,
        sketch: &[Moves],
        node: usize,
        player: Player,
    ) -> Computed<Option<Targets>> {
        let options = &sketch[node][player as usize];
        for (place, &option) in options.iter().enumerate() {
            for reply in self.options(engine, sketch, option, player.opponent())? {
                if self.prefers(engine, sketch, player, Target::drafted(node), reply)? {
                    let mut options = options.clone();
                    options.remove(place);
                    self.each_option(engine, sketch, reply, player, |further| options.push(further))?;
                    return Ok(Some(options));
                }
            }
        }
        Ok(None)
    }
}
