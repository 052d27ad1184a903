//! The parts and the stops of a stopper.

use super::{Loopy, Side, Store, Target};
use crate::platform::budget::Computed;
use crate::theory::short::{Dyadic, Engine, Game, Player};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A pseudonumber, at which play in a stopper stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// `on` for Left, and `off` for Right.
    Extreme(Player),
    /// A number; plus `over` if the nudge is 1, or `under` if it is -1.
    Near(Dyadic, i8),
}

impl Stop {
    fn order(self, engine: &Engine, other: Stop) -> Ordering {
        let rank = |stop| if let Stop::Extreme(player) = stop { 1 - 2 * player as i8 } else { 0 };
        match (self, other) {
            (Stop::Near(x, mine), Stop::Near(y, theirs)) => engine.order(x, y).then(mine.cmp(&theirs)),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl Side {
    /// The pseudonumber that one of a stopper's nodes is.
    pub fn as_pseudonumber(&self, of: Target) -> Option<Stop> {
        let number = |game: Game, nudge| game.is_number().then(|| Stop::Near(game.left_stop(), nudge));
        let node = match of {
            Target::Short(game) => return number(game, 0),
            Target::Node(node) => node,
        };
        match (self.options(node, Player::Left), self.options(node, Player::Right)) {
            (&[pass], []) if pass == of => Some(Stop::Extreme(Player::Left)),
            ([], &[pass]) if pass == of => Some(Stop::Extreme(Player::Right)),
            (&[Target::Short(x)], &[pass]) if pass == of => number(x, 1),
            (&[pass], &[Target::Short(x)]) if pass == of => number(x, -1),
            _ => None,
        }
    }

    /// Where play in a stopper stops if the player starts.
    pub fn stop(&self, engine: &Engine, player: Player) -> Computed<Stop> {
        self.stop_of(engine, self.root(), player, &mut FxHashMap::default())
    }

    fn stop_of(
        &self,
        engine: &Engine,
        of: Target,
        player: Player,
        known: &mut FxHashMap<(u32, Player), Stop>,
    ) -> Computed<Stop> {
        let node = match of {
            Target::Short(game) if player == Player::Left => return Ok(Stop::Near(game.left_stop(), 0)),
            Target::Short(game) => return Ok(Stop::Near(engine.right_stop(game), 0)),
            Target::Node(node) => node,
        };
        if let Some(stop) = self.as_pseudonumber(of).or_else(|| known.get(&(node, player)).copied()) {
            return Ok(stop);
        }
        let (mut best, better) =
            (Stop::Extreme(player.opponent()), [Ordering::Greater, Ordering::Less][player as usize]);
        for &option in self.options(node, player) {
            let stop = engine.budget.deeper(|| self.stop_of(engine, option, player.opponent(), known))?;
            if stop.order(engine, best) == better {
                best = stop;
            }
        }
        known.insert((node, player), best);
        Ok(best)
    }

    /// Whether both players can move from every follower but zero.
    pub fn is_all_small(&self, engine: &Engine) -> Computed<bool> {
        let has_both = |node| Player::BOTH.into_iter().all(|player| !self.options(node, player).is_empty());
        self.leaves()
            .try_fold((0..self.len() as u32).all(has_both), |so_far, leaf| Ok(so_far && engine.is_all_small(leaf)?))
    }
}

impl Store {
    /// Whether it is a stopper whose only cycles are passes.
    pub fn is_plumtree(&mut self, engine: &Engine, value: &Loopy) -> Computed<bool> {
        let root = self.import(engine, &value.onside)?;
        let nodes = self.unfolded(&engine.budget, root, |_| true)?.1;
        Ok(value.is_stopper()
            && nodes.iter().filter_map(|node| node.known()).all(|node| self.known[node].knot.len() <= 1))
    }

    pub fn pseudonumber(&mut self, engine: &Engine, stop: Stop) -> Computed<Loopy> {
        let (pass, mut moves) = (Target::drafted(0), super::Moves::default());
        match stop {
            Stop::Near(x, 0) => return Ok(Game::number(x).into()),
            Stop::Near(x, nudge) => {
                moves[usize::from(nudge < 0)].push(Target::Short(Game::number(x)));
                moves[usize::from(nudge > 0)].push(pass);
            }
            Stop::Extreme(player) => moves[player as usize].push(pass),
        }
        let node = self.intern(engine, &[moves])?[0];
        self.loopy(engine, [node; 2])
    }
}
