//! Impartial games in normal play in which some moves are *complimenting*: whoever makes one must move again.
//!
//! Such a game equals a nimber among impartial games, or else is *loony*: whoever starts wins it, whatever impartial game is
//! added (Winning Ways, chapters 12 and 16).

use super::scoring::next_mover;
use super::{Convention, Move, Nature, Position, Search, Searched, Trouble};
use crate::theory::number::UBig;
use crate::theory::short::Player;
use itertools::Itertools;

pub const MISPLACED: Trouble = Trouble::Inapplicable(
    "in Nimstring a player may move again, so it is played only in normal play, and only beside impartial games",
    "ask for its `grundy`, `outcome` or `winning_moves`",
);

pub const LOONY: Trouble = Trouble::Inapplicable(
    "this position is loony, so it equals no game",
    "whoever starts wins it beside any impartial game; `grundy` gives `loony`",
);

impl Search<'_> {
    /// The Grundy value, or `None` if it is loony.
    pub fn grundy_unless_loony(&mut self, position: &Position) -> Searched<Option<UBig>> {
        let mut total = Some(UBig::ZERO);
        for part in position.summands() {
            let heap = match part.shortcuts().filter(|_| part.nature() == Nature::Complimenting) {
                Some(solver) => solver.grundy_unless_loony(self.engine(), self.solver())?.map(UBig::from),
                None if part.as_nimber(self.engine()).is_some() => part.as_nimber(self.engine()),
                None if part.nature() != Nature::Short || !self.has_same_moves(part)? => return Err(MISPLACED),
                None => Some(self.value(part).map(|value| self.engine().as_nimber(value))?.ok_or(MISPLACED)?),
            };
            total = total.zip(heap).map(|(total, heap)| total ^ heap);
        }
        Ok(total)
    }

    pub(super) fn wins_complimenting(&mut self, position: &Position, convention: Convention) -> Searched<bool> {
        if convention == Convention::Misere {
            return Err(MISPLACED);
        }
        Ok(self.grundy_unless_loony(position)? != Some(UBig::ZERO))
    }

    pub(super) fn winning_complimenting_moves(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
        in_words: bool,
    ) -> Searched<Vec<Move>> {
        let mut winning = Vec::new();
        if self.wins_complimenting(position, convention)? {
            for one in
                self.moves(position, player, in_words)?.into_iter().unique_by(|one| (one.summand, one.identity()))
            {
                if self.wins_complimenting(&one.made_in(position), convention)? == (next_mover(player, &one) == player)
                {
                    winning.push(one);
                }
            }
        }
        Ok(winning)
    }
}
