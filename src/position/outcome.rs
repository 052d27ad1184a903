//! Who wins. One winning move settles a position, so this searches far less than finding a value does.

use super::search::Notebook;
use super::{Nature, Position, Search, Searched, Shape};
use crate::theory::loopy::Fate;
use crate::theory::short::{Game, Outcome, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Whether the other player would have the same options.
    has_same_moves: bool,
    /// Whether each option that has been tried would have gone the same way for the other player.
    is_even_so_far: bool,
}

/// What a position is worth to its mover.
#[derive(Clone, Copy)]
struct Answer {
    wins: bool,
    /// Whether it is known to be worth the same to the other player. In this way a user's impartial rules are searched
    /// only once, though nothing says beforehand that they lead to no partizan position.
    is_even: bool,
}

impl Answer {
    fn known(winners: Option<Winners>, position: &Position, player: Player) -> Option<Answer> {
        let [left, right] = winners?;
        Some(Answer { wins: [left, right][player as usize]?, is_even: left == right || position.is_impartial() })
    }
}

impl Search<'_> {
    /// Begins a question about the position, in one way of playing.
    pub fn begin(&self, position: &Position, convention: Convention) -> Searched<()> {
        if convention == Convention::Misere { self.insist_on_form(position) } else { Ok(()) }
    }

    pub fn outcome(&mut self, position: &Position, convention: Convention) -> Searched<Outcome> {
        let left = self.wins(position, Player::Left, convention)?;

        Ok(Outcome::from_wins([
            left,
            if position.is_impartial() { left } else { self.wins(position, Player::Right, convention)? },
        ]))
    }

    /// What becomes of Left and of Right, each moving first.
    pub fn fates(&mut self, position: &Position, convention: Convention) -> Searched<[Fate; 2]> {
        let left = self.fate(position, Player::Left, convention)?;
        Ok([left, if position.is_impartial() { left } else { self.fate(position, Player::Right, convention)? }])
    }

    pub fn fate(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<Fate> {
        self.begin(position, convention)?;
        let wins = match position.nature() {
            Nature::Short => self.wins(position, player, convention)?,
            Nature::Loopy => return self.loopy_fate(position, player, convention),
            Nature::Transfinite => self.wins_transfinite(position, player, convention)?,
        };
        Ok(if wins { Fate::Win } else { Fate::Loss })
    }

    /// Whether `player` wins, moving first. A draw is an error.
    pub fn wins(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<bool> {
        self.begin(position, convention)?;
        let (mut frames, known) =
            (Vec::new(), self.notebook(["normal winners", "misère winners"][convention as usize]));
        // What the last position opened or closed is worth to its mover; `None` just after a frame is pushed.
        let mut answer = self.open_turn(&known, position, player, convention, &mut frames)?;
        while let Some(frame) = frames.last_mut() {
            frame.is_even_so_far &= answer.is_none_or(|answer| answer.is_even);
            let (wins, is_even) = match answer {
                Some(Answer { wins, is_even }) if frame.is_alias => (wins, is_even),
                Some(Answer { wins: false, is_even }) => (true, is_even),
                _ if let Some(option) = frame.options.next() => {
                    let mover = if frame.is_alias { frame.player } else { frame.player.opponent() };
                    answer = self.open_turn(&known, &option, mover, convention, &mut frames)?;
                    continue;
                }
                Some(_) => (false, frame.is_even_so_far),
                None => (convention == Convention::Misere, true),
            };
            let mut winners = known.get(&frame.position).unwrap_or_default();
            winners[frame.player as usize] = Some(wins);
            if is_even && frame.has_same_moves {
                winners = [Some(wins); 2];
            }
            known.insert(self, &frame.position, winners)?;
            answer = Answer::known(Some(winners), &frame.position, frame.player);
            self.leave();
            frames.pop();
        }
        Ok(answer.is_some_and(|answer| answer.wins))
    }

    /// Whether `player` wins moving first, or `None` after pushing a frame that will find out.
    fn open_turn(
        &mut self,
        known: &Notebook<Winners>,
        position: &Position,
        player: Player,
        convention: Convention,
        frames: &mut Vec<Frame>,
    ) -> Searched<Option<Answer>> {
        self.engine().budget.tick()?;
        if position.nature() != Nature::Short {
            return match self.fate(position, player, convention)? {
                Fate::Draw => Err(super::loopy::NOT_SHORT),
                fate => Ok(Some(Answer { wins: fate == Fate::Win, is_even: false })),
            };
        }
        // Whose turn it is makes no difference in an impartial game, so one answer serves both.
        let (position, player) =
            if position.is_impartial() { (position, Player::Left) } else { position.unsigned(player) };
        if let Some(answer) = Answer::known(known.get(position), position, player) {
            return Ok(Some(answer));
        }
        let shortcut = match convention {
            Convention::Normal => self.wins_by_values(position, player)?,
            Convention::Misere => self.misere_shortcut(position)?,
        };
        if let Some(wins) = shortcut {
            return Ok(Some(Answer { wins, is_even: position.is_impartial() }));
        }
        let split = self.split(position)?;
        if convention == Convention::Normal && split != *position {
            return self.open_turn(known, &split, player, convention, frames);
        }
        let position = split;
        if let Some(answer) = Answer::known(known.get(&position), &position, player) {
            return Ok(Some(answer));
        }
        if let Some(wins) = self.context.searched_win(&position, Game::ZERO, player, convention)? {
            return Ok(Some(Answer { wins, is_even: false }));
        }
        self.enter(&position)?;
        let (options, is_alias, has_same_moves) = match position.shape() {
            Shape::Sum(_) | Shape::Negative(_) => (self.options(&position, player)?, false, false),
            _ => match self.expand(&position, None, false)? {
                super::ruleset::Found { same_as: Some(other), .. } => (vec![other], true, true),
                mut found => {
                    let has_same_moves = found.options[..2].iter().all(Vec::is_empty);
                    (found.options_for(player), false, has_same_moves)
                }
            },
        };
        frames.push(Frame {
            position,
            player,
            options: options.into_iter(),
            is_alias,
            has_same_moves,
            is_even_so_far: true,
        });
        Ok(None)
    }
}
