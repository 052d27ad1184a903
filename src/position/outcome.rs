//! Who wins. One winning move settles a position, so this searches far less than finding a value does.

use super::rulesets::nim;
use super::{Position, Search, Searched, Shape};
use crate::game::{Game, Outcome, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Whoever cannot move loses.
    Normal,
    /// Whoever cannot move wins.
    Misere,
}

struct Frame {
    position: Position,
    player: Player,
    options: std::vec::IntoIter<Position>,
    /// The one option is the position itself under another name, so the turn does not pass.
    is_alias: bool,
}

impl Search<'_> {
    pub fn outcome(&mut self, position: &Position, convention: Convention) -> Searched<Outcome> {
        let left = self.wins(position, Player::Left, convention)?;

        Ok(Outcome::from_wins([
            left,
            if position.is_impartial() { left } else { self.wins(position, Player::Right, convention)? },
        ]))
    }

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
        if let Shape::Plain(game) = position.shape() { Some(*game) } else { self.known(position).value }
    }

    /// Whether `player` wins, moving first.
    pub fn wins(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<bool> {
        let mut frames = Vec::new();
        // What the last position opened or closed is worth to its mover; `None` just after a frame is pushed.
        let mut answer = self.open_turn(position, player, convention, &mut frames)?;
        while let Some(frame) = frames.last_mut() {
            let wins = match answer {
                Some(wins) if frame.is_alias => wins,
                Some(false) => true,
                _ if let Some(option) = frame.options.next() => {
                    let mover = if frame.is_alias { frame.player } else { frame.player.opponent() };
                    answer = self.open_turn(&option, mover, convention, &mut frames)?;
                    continue;
                }
                Some(true) => false,
                None => convention == Convention::Misere,
            };
            self.learn(&frame.position, |known| known.wins[convention as usize][frame.player as usize] = Some(wins));
            self.leave();
            frames.pop();
            answer = Some(wins);
        }
        Ok(answer == Some(true))
    }

    /// Whether `player` wins moving first, or `None` after pushing a frame that will find out.
    fn open_turn(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
        frames: &mut Vec<Frame>,
    ) -> Searched<Option<bool>> {
        self.engine().budget.tick()?;
        // Whose turn it is makes no difference in an impartial game, so one answer serves both.
        let (position, player) =
            if position.is_impartial() { (position, Player::Left) } else { position.unsigned(player) };
        if let Some(wins) = self.known(position).wins[convention as usize][player as usize] {
            return Ok(Some(wins));
        }
        let shortcut = match convention {
            Convention::Normal => self.wins_by_values(position, player)?,
            Convention::Misere => nim::misere_grundy(self.engine(), position).map(|value| !value.is_zero()),
        };
        if shortcut.is_some() {
            return Ok(shortcut);
        }
        let split = self.split(position)?;
        if convention == Convention::Normal && split != *position {
            return self.open_turn(&split, player, convention, frames);
        }
        let position = self.host.solver().intern(&split);
        if let Some(wins) = self.known(&position).wins[convention as usize][player as usize] {
            return Ok(Some(wins));
        }
        self.enter(&position)?;
        let (options, is_alias) = match position.shape() {
            Shape::Sum(_) | Shape::Negative(_) => (self.options(&position, player)?, false),
            _ => match self.expand(&position, None, false)? {
                super::ruleset::Found { same_as: Some(other), .. } => (vec![other], true),
                mut found => (found.options_for(player), false),
            },
        };
        frames.push(Frame { position, player, options: options.into_iter(), is_alias });
        Ok(None)
    }

    /// The position with each summand in its parts.
    pub(super) fn split(&self, position: &Position) -> Searched<Position> {
        let Shape::Sum(summands) = position.shape() else {
            return Ok(self.parts(position)?.unwrap_or_else(|| position.clone()));
        };
        Ok(Position::sum(summands.iter().map(|summand| self.split(summand)).collect::<Searched<Vec<_>>>()?))
    }

    /// In normal play a sum is decided by the values of its summands, except that the largest may have a search of
    /// its own. `None` for a single position that has no shortcut.
    fn wins_by_values(&mut self, position: &Position, player: Player) -> Searched<Option<bool>> {
        let summands = position.summands();
        let size = |summand: &Position| match summand.unsigned(player).0.shape() {
            Shape::Rules(rules) if self.known(summand).value.is_none() => rules.size(),
            _ => 0,
        };
        if let Some(largest) =
            (0..summands.len()).max_by_key(|&index| size(&summands[index])).filter(|&index| size(&summands[index]) > 0)
            && let (inner, mover) = summands[largest].unsigned(player)
            && let Shape::Rules(rules) = inner.shape()
        {
            let rest = self.value(&position.with_summand(largest, Position::plain(Game::ZERO)))?;
            let rest = if mover == player { rest } else { self.engine().negative(rest)? };
            if let Some(wins) = rules.wins(self.engine(), self.host.solver(), rest, mover)? {
                return Ok(Some(wins));
            }
        }
        let value = if summands.len() == 1 { self.ready_value(position)? } else { Some(self.value(position)?) };
        Ok(value.map(|value| self.engine().wins_moving_first(value, player)).transpose()?)
    }
}
