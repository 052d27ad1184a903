//! Who wins. One winning move settles a position, so this searches far less than finding a value does.

use super::search::Notebook;
use super::{Position, Search, Searched, Shape};
use crate::theory::short::{Outcome, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Whoever cannot move loses.
    Normal,
    /// Whoever cannot move wins.
    Misere,
}

/// For each player, whether moving first wins.
type Winners = [Option<bool>; 2];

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

    /// Whether `player` wins, moving first.
    pub fn wins(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<bool> {
        let (mut frames, known) =
            (Vec::new(), self.notebook(["normal winners", "misère winners"][convention as usize]));
        // What the last position opened or closed is worth to its mover; `None` just after a frame is pushed.
        let mut answer = self.open_turn(&known, position, player, convention, &mut frames)?;
        while let Some(frame) = frames.last_mut() {
            let wins = match answer {
                Some(wins) if frame.is_alias => wins,
                Some(false) => true,
                _ if let Some(option) = frame.options.next() => {
                    let mover = if frame.is_alias { frame.player } else { frame.player.opponent() };
                    answer = self.open_turn(&known, &option, mover, convention, &mut frames)?;
                    continue;
                }
                Some(true) => false,
                None => convention == Convention::Misere,
            };
            let mut winners = known.get(&frame.position).unwrap_or_default();
            winners[frame.player as usize] = Some(wins);
            known.insert(self, &frame.position, winners)?;
            self.leave();
            frames.pop();
            answer = Some(wins);
        }
        Ok(answer == Some(true))
    }

    /// Whether `player` wins moving first, or `None` after pushing a frame that will find out.
    fn open_turn(
        &mut self,
        known: &Notebook<Winners>,
        position: &Position,
        player: Player,
        convention: Convention,
        frames: &mut Vec<Frame>,
    ) -> Searched<Option<bool>> {
        self.engine().budget.tick()?;
        // Whose turn it is makes no difference in an impartial game, so one answer serves both.
        let (position, player) =
            if position.is_impartial() { (position, Player::Left) } else { position.unsigned(player) };
        if let Some(wins) = known.get(position).and_then(|winners| winners[player as usize]) {
            return Ok(Some(wins));
        }
        let shortcut = match convention {
            Convention::Normal => self.wins_by_values(position, player)?,
            Convention::Misere => self.misere_grundy_of_nimbers(position).map(|value| !value.is_zero()),
        };
        if shortcut.is_some() {
            return Ok(shortcut);
        }
        let split = self.split(position)?;
        if convention == Convention::Normal && split != *position {
            return self.open_turn(known, &split, player, convention, frames);
        }
        let position = split;
        if let Some(wins) = known.get(&position).and_then(|winners| winners[player as usize]) {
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
}
