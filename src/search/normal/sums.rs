//! What can be said of a sum without a search of its parts.

use crate::platform::budget::Computed;
use crate::search::{ByTree, Position, Search, Searched, Shape};
use crate::theory::number::RBig;
use crate::theory::short::{Game, Player};
use rustc_hash::FxHashMap;

/// Among more summands, only those that are written alike are cancelled.
const MOST_COMPARED: usize = 16;

/// See [`Shortcuts::reach`](crate::search::Shortcuts::reach). An impartial game is infinitesimal.
fn reach_of(summand: &Position) -> Option<[usize; 2]> {
    let (inner, favoured) = summand.unsigned(Player::Left);
    let [left, right] = if inner.is_impartial() { [0; 2] } else { inner.shortcuts()?.reach()? };
    Some(if favoured == Player::Left { [left, right] } else { [right, left] })
}

impl Search<'_> {
    /// The sum without the pairs of a position and its negative. Rules with effects are still searched.
    pub fn cancelled(&mut self, sum: &Position) -> Searched<Option<Position>> {
        let Shape::Sum(summands) = sum.shape() else { return Ok(None) };
        let may_cancel = |it: &Position| {
            matches!(it.shape(), Shape::Negative(_)) || it.shortcuts().is_some() && it.as_counters().is_none()
        };
        if !summands.iter().any(may_cancel) {
            return Ok(None);
        }
        let (mut is_kept, mut unpaired) = (vec![true; summands.len()], FxHashMap::<_, Vec<usize>>::default());
        for (place, summand) in summands.iter().enumerate().filter(|(_, it)| !matches!(it.shape(), Shape::Plain(_))) {
            self.engine().budget.tick()?;
            let is_opposite = |&earlier: &usize| {
                let [(own, a), (other, b)] = [summand, &summands[earlier]].map(|it| it.unsigned(Player::Left));
                is_kept[earlier] && own.shortcuts().is_some_and(|own| own.cancels(other, a != b))
            };
            let negative = unpaired.get_mut(&ByTree(summand.negative(self.engine())?));
            let written = negative.and_then(|places| std::iter::from_fn(|| places.pop()).find(|&it| is_kept[it]));
            match written.or_else(|| (0..place).filter(|_| summands.len() <= MOST_COMPARED).find(is_opposite)) {
                Some(earlier) if !self.context.may_act(summand) => (is_kept[earlier], is_kept[place]) = (false, false),
                _ => unpaired.entry(ByTree(summand.clone())).or_default().push(place),
            }
        }
        let kept = summands.iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept).map(|(it, _)| it.clone());
        Ok(is_kept.contains(&false).then(|| Position::sum(kept).made_from(sum.provenance())))
    }

    /// Whether the player wins some positions plus a game, moving first, if the game's stop outweighs all that they could be.
    pub fn outweighed(&self, summands: &[Position], mut rest: Game, player: Player) -> Computed<Option<bool>> {
        let (engine, mut reach) = (self.engine(), [0usize; 2]);
        for summand in summands {
            match (summand.shape(), reach_of(summand)) {
                (&Shape::Plain(game), _) => rest = engine.add(rest, game)?,
                (_, Some(own)) => reach = [0, 1].map(|side| reach[side].saturating_add(own[side])),
                _ => return Ok(None),
            }
        }
        let stop = if player == Player::Left { rest.left_stop() } else { engine.right_stop(rest) };
        if stop.small_integer() == Some(0) {
            return Ok(None);
        }
        let lead = if player == Player::Left { engine.rational(stop) } else { -engine.rational(stop) };
        let [own, other] = [player, player.opponent()].map(|side| RBig::from(reach[side as usize]));
        Ok((lead > other || lead < -own).then_some(lead > RBig::ZERO))
    }
}
