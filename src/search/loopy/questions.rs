//! The questions that can be asked of a loopy position, which may be a sum.

use super::Valued;
use super::analysis::Counting;
use super::retrograde::Remoteness;
use super::smith::Smith;
use crate::search::{ByTree, Convention, Move, Position, Search, Searched, Trouble};
use crate::theory::Caches;
use crate::theory::loopy::{Fate, Loopy};
use crate::theory::short::{Dyadic, Game, Player};
use dashu_base::Abs;
use itertools::Itertools;

/// Beside a larger number, who wins is found from values.
const MOST_FREE_MOVES: usize = 100;

impl Search<'_> {
    /// The value of a summand that is short, or that a theorem shows to equal a short game.
    fn plain_value(&mut self, summand: &Position) -> Searched<Option<Game>> {
        if !summand.is_loopy() {
            return self.value(summand).map(Some);
        }
        let (inner, favoured) = summand.unsigned(Player::Left);
        let Some(rules) = inner.shortcuts() else { return Ok(None) };
        let value = rules.closed_form(self.engine(), self.solver())?;
        Ok(value.map(|value| self.engine().signed(value, favoured)).transpose()?)
    }

    /// The summands that have no such value, and the total of the others.
    fn reduced(&mut self, position: &Position) -> Searched<(Vec<Position>, Game)> {
        let (mut loopy, mut rest) = (Vec::new(), Game::ZERO);
        for summand in position.summands() {
            match self.plain_value(summand)? {
                Some(value) => rest = self.engine().add(rest, value)?,
                None => loopy.push(summand.clone()),
            }
        }
        Ok((loopy, rest))
    }

    /// Whether a summand is `on`, `off` or `dud`, beside which no built-in short game matters.
    fn absorbs_short_games(&mut self, position: &Position) -> Searched<bool> {
        let is_extreme = |search: &mut Self, value: &Loopy| {
            let (Caches { loopy: theory, .. }, engine) = search.context.theories();
            let more = theory.sum(engine, value, &Game::number(Dyadic::integer(1)).into())?;
            theory.at_most(engine, &more, value)
        };
        let is_built_in = |it: &Position| it.is_loopy() || it.unsigned(Player::Left).0.shortcuts().is_some();
        if position.summands().iter().all(Position::is_loopy) || !position.summands().iter().all(is_built_in) {
            return Ok(false);
        }
        let mut values = position.summands().iter().filter_map(|it| it.unsigned(Player::Left).0.rules());
        Ok(values.try_fold(false, |any, Valued(value)| is_extreme(self, value).map(|is_so| any || is_so))?)
    }

    /// The value of a short or a loopy position.
    pub fn loopy_value(&mut self, position: &Position) -> Searched<Loopy> {
        let (parts, rest) = self.reduced(position)?;
        let mut total = Loopy::from(rest);
        for part in parts {
            let (inner, favoured) = part.unsigned(Player::Left);
            let value = inner.rules().map_or_else(|| self.value_of_part(inner), |Valued(value)| Ok(value.clone()))?;
            let (Caches { loopy: theory, .. }, engine) = self.context.theories();
            let value = if favoured == Player::Left { value } else { theory.negative(engine, &value)? };
            total = if total.as_short() == Some(Game::ZERO) { value } else { theory.sum(engine, &total, &value)? };
        }
        Ok(total)
    }

    /// Smith's value, if the position is impartial. That of a sum follows from those of its parts.
    pub fn smith(&mut self, position: &Position) -> Searched<Option<Smith>> {
        let (parts, rest) = self.reduced(position)?;
        let Some(mut total) = self.engine().as_nimber(rest).map(Smith::Finite) else { return Ok(None) };
        for part in parts {
            let Some(value) = self.smith_of_part(part.unsigned(Player::Left).0)? else { return Ok(None) };
            total = total.plus(&value);
        }
        Ok(Some(total))
    }

    pub(crate) fn loopy_fate(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<Fate> {
        in_normal_play(convention)?;
        let (parts, rest) = match self.absorbs_short_games(position)? {
            true => self.reduced(&Position::sum(position.summands().iter().filter(|it| it.is_loopy()).cloned()))?,
            false => self.reduced(position)?,
        };
        let position = Position::sum(parts.into_iter().chain([Position::plain(rest)]));
        if !position.is_loopy() {
            return self.fate(&position, player, convention);
        }
        if position.summands().len() > 1
            && let Some(value) = self.smith(&position)?
        {
            return Ok(value.fate());
        }
        // The graph of the sum would have a copy of the loopy part for each free move.
        let is_small =
            |stop: Dyadic| stop.fixed().is_some() && self.engine().rational(stop).abs() <= MOST_FREE_MOVES.into();
        if !is_small(rest.left_stop()) || !is_small(self.engine().right_stop(rest)) {
            let value = self.loopy_value(&position)?;
            let (Caches { loopy: theory, .. }, engine) = self.context.theories();
            return Ok(theory.fates(engine, &value)?[player as usize]);
        }
        let (position, player) = position.unsigned(player);
        Ok(self.labels(position, Counting::LoopyMoves)?[player as usize].fate())
    }

    /// How long the best play lasts if the player starts.
    pub fn remoteness(&mut self, position: &Position, player: Player) -> Searched<Remoteness> {
        if !position.is_loopy() {
            return self.short_remoteness(position, player);
        }
        if self.loopy_fate(position, player, Convention::Normal)? == Fate::Draw {
            return Ok(Remoteness::ENDLESS);
        }
        if super::valued::has_sided_part(position) {
            // This is the error that it has no moves.
            self.moves(position, player, false)?;
        }
        let (position, player) = position.unsigned(player);
        Ok(self.labels(position, Counting::AllMoves)?[player as usize])
    }

    pub(crate) fn winning_loopy_moves(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
        in_words: bool,
    ) -> Searched<Vec<Move>> {
        let mut winning = Vec::new();
        if self.loopy_fate(position, player, convention)? != Fate::Win {
            return Ok(winning);
        }
        for (index, summand) in position.summands().iter().enumerate() {
            // A heap beside impartial games can win only by balancing them.
            let others = position.with_summand(index, Position::plain(Game::ZERO));
            let only_to = match if summand.is_impartial() && !summand.is_loopy() { self.smith(&others)? } else { None }
            {
                Some(Smith::Infinite(_)) => continue,
                Some(Smith::Finite(balance)) => Some(balance),
                None => None,
            };
            let candidates = self.moves_in(position, index, player, only_to, in_words)?;
            for candidate in candidates.into_iter().unique_by(|one| (ByTree(one.to.clone()), one.words.clone())) {
                if self.fate(&candidate.made_in(position), player.opponent(), convention)? == Fate::Loss {
                    winning.push(candidate);
                }
            }
        }
        Ok(winning)
    }

    /// The quickest win; or else a draw; or else the slowest loss. Just any winning move could go round for ever.
    pub(crate) fn best_loopy_move(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
    ) -> Searched<Option<Move>> {
        let fate = self.loopy_fate(position, player, convention)?;
        // Rules with a theorem list the moves that make progress first, and their graph may be far too large.
        let is_by_theorem = self.reduced(position)?.0.is_empty();
        if is_by_theorem && fate == Fate::Win {
            return Ok(self.winning_loopy_moves(position, player, convention, true)?.into_iter().next());
        }
        let mut weighed = Vec::new();
        for candidate in self.moves(position, player, true)? {
            let after = candidate.made_in(position);
            let (after, opponent) = after.unsigned(player.opponent());
            let left = match fate {
                _ if is_by_theorem => return Ok(Some(candidate)),
                Fate::Draw if self.fate(after, opponent, convention)? == Fate::Draw => return Ok(Some(candidate)),
                Fate::Draw => continue,
                _ if after.is_loopy() => self.labels(after, Counting::LoopyMoves)?[opponent as usize],
                _ => Remoteness::least(self.fate(after, opponent, convention)?),
            };
            weighed.push((left, candidate));
        }
        Ok(weighed.into_iter().rev().max_by_key(|(left, _)| left.appeal()).map(|(_, best)| best))
    }
}

fn in_normal_play(convention: Convention) -> Searched<()> {
    let help = "to make the last move lose, let a position with no other move have `moves = [0]`";
    let error = Trouble::Inapplicable("loopy games are solved in normal play only", help);
    if convention == Convention::Normal { Ok(()) } else { Err(error) }
}
