//! Who wins. One winning move settles a position, so this searches far less than finding a value does.

use super::accumulator::{Need, Question, known_verdict};
use super::table::{Term, Verdict};
use super::{Nature, Position, Search, Searched};
use crate::theory::loopy::Fate;
use crate::theory::short::{Game, Outcome, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    /// Whoever cannot move loses.
    Normal,
    /// Whoever cannot move wins.
    Misere,
}

impl Convention {
    pub fn misere_if(is_misere: bool) -> Convention {
        if is_misere { Convention::Misere } else { Convention::Normal }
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
            Nature::Complimenting => self.wins_complimenting(position, convention)?,
            Nature::Scoring => return Err(super::scoring::HAS_SCORE),
            Nature::Transfinite => self.wins_transfinite(position, player, convention)?,
        };
        Ok(if wins { Fate::Win } else { Fate::Loss })
    }

    /// Whether `player` wins, moving first. A draw is an error.
    pub fn wins(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<bool> {
        self.begin(position, convention)?;
        match position.nature() {
            Nature::Short
                if convention == Convention::Misere
                    && let Some(wins) = self.misere_shortcut(position)? =>
            {
                Ok(wins)
            }
            Nature::Short
                if convention == Convention::Normal
                    && let Some(rest) = self.cancelled(position)? =>
            {
                self.wins(&rest, player, convention)
            }
            Nature::Short
                if convention == Convention::Normal
                    && position.summands().len() > 1
                    && let Some(wins) = self.outweighed(position.summands(), Game::ZERO, player)? =>
            {
                Ok(wins)
            }
            Nature::Short => Ok(self.solve(position, Question::Wins(player, convention), None)?.1.wins),
            _ => match self.fate(position, player, convention)? {
                Fate::Draw => Err(super::loopy::NOT_SHORT),
                fate => Ok(fate == Fate::Win),
            },
        }
    }

    /// The verdict on a term, or else the question that would give it.
    #[inline]
    pub(super) fn ask(&mut self, term: Term, mover: Player, convention: Convention) -> Searched<Result<Verdict, Need>> {
        let (mover, (engine, table)) = (if term.is_negated() { mover.opponent() } else { mover }, self.context.table());
        Ok(known_verdict(engine, table.record(term.id()), mover, convention)?
            .ok_or((term.id(), Question::Wins(mover, convention))))
    }
}
