//! Who wins in normal play, as far as values decide it.

use crate::position::{Convention, Position, Search, Searched, Shape};
use crate::theory::short::{Game, Player};
use itertools::Itertools;

impl Search<'_> {
    /// Whether `a <= b`.
    pub fn at_most(&mut self, a: &Position, b: &Position) -> Searched<bool> {
        if a.plays_like(b) {
            return Ok(true);
        }
        if let (Some(a), Some(b)) = (self.settled_value(a), self.settled_value(b)) {
            return Ok(self.engine().le(a, b)?);
        }
        let difference = Position::sum([a.clone(), b.negative(self.engine())?]);
        Ok(!self.wins(&difference, Player::Left, Convention::Normal)?)
    }

    fn settled_value(&self, position: &Position) -> Option<Game> {
        if let Shape::Plain(game) = position.shape() { Some(*game) } else { self.known_values().get(position) }
    }

    /// For each summand, the value of all the others.
    pub(in crate::position) fn rests(&mut self, summands: &[Position]) -> Searched<Vec<Game>> {
        let mut rests = vec![Game::ZERO; summands.len()];
        for order in [(0..summands.len()).collect_vec(), (0..summands.len()).rev().collect()] {
            let mut passed = Game::ZERO;
            for (&from, &to) in order.iter().tuple_windows() {
                let value = self.value(&summands[from])?;
                passed = self.engine().add(passed, value)?;
                rests[to] = self.engine().add(rests[to], passed)?;
            }
        }
        Ok(rests)
    }

    /// In normal play a sum is decided by the values of its summands, except that the largest may have a search of
    /// its own. `None` for a single position that has no shortcut.
    pub(in crate::position) fn wins_by_values(
        &mut self,
        position: &Position,
        player: Player,
    ) -> Searched<Option<bool>> {
        let (summands, known) = (position.summands(), self.known_values());
        let size = |summand: &Position| match summand.unsigned(player).0.shape() {
            Shape::Rules(rules) if known.get(summand).is_none() => {
                (rules.size(), if summands.len() > 1 { rules.bulk() } else { 0 })
            }
            _ => (0, 0),
        };
        if let Some(largest) = (0..summands.len())
            .max_by_key(|&index| size(&summands[index]))
            .filter(|&index| size(&summands[index]) > (0, 0))
            && let (inner, mover) = summands[largest].unsigned(player)
            && let Shape::Rules(rules) = inner.shape()
        {
            for (index, summand) in summands.iter().enumerate().filter(|&(index, _)| index != largest) {
                let (other, its_mover) = summand.unsigned(player);
                if let Some(joined) = rules.joined(other, its_mover != mover) {
                    let joined = if mover == player { joined } else { joined.negative(self.engine())? };
                    let others = summands.iter().enumerate().filter(|&(at, _)| at != largest && at != index);
                    let sum = Position::sum(others.map(|(_, other)| other.clone()).chain([joined]));
                    return self.wins_by_values(&sum, player);
                }
            }
            let rest = self.value(&position.with_summand(largest, Position::plain(Game::ZERO)))?;
            let rest = if mover == player { rest } else { self.engine().negative(rest)? };
            if let Some(wins) = rules.wins(self.engine(), self.solver(), rest, mover)? {
                return Ok(Some(wins));
            }
            if size(&summands[largest]).1 > 0
                && let Some(wins) = self.context.searched_win(inner, rest, mover, Convention::Normal)?
            {
                return Ok(Some(wins));
            }
        }
        let value = if summands.len() == 1 { self.ready_value(&known, position)? } else { Some(self.value(position)?) };
        Ok(value.map(|value| self.engine().wins_moving_first(value, player)).transpose()?)
    }
}
