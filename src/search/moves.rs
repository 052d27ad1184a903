//! The legal and the winning moves of a position, as positions in the user's own terms.

use super::ruleset::Found;
use super::{ByTree, Convention, Nature, Position, Said, Search, Searched};
use crate::theory::misere;
use crate::theory::number::UBig;
use crate::theory::short::{Game, Player};
use itertools::Itertools;

/// With more of either, a sum's winning moves are found by values.
const FEW_SUMMANDS: usize = 8;
const FEW_COUNTERS: usize = 16;
/// Beside a game with larger nimbers in it, all of a heap's moves are tried.
const MOST_TARGETS: u64 = 1 << 12;
/// Who wins beside each Grundy value is searched for only up to this one.
const MOST_ASKED: u64 = 128;

/// A move in one summand of a position.
#[derive(Clone)]
pub struct Move {
    pub summand: usize,
    /// What the summand becomes.
    pub to: Position,
    /// The move as a command in the game's own terms, where these were asked for and the ruleset has them.
    pub words: Option<String>,
    /// What a player points at for it, where its words were asked for and the ruleset says.
    pub spots: Vec<String>,
    /// Whether the mover must move again.
    pub is_again: bool,
}

impl Move {
    pub fn new(summand: usize, to: Position, Said { words, spots }: Said) -> Move {
        Move { summand, to, words: Some(words).filter(|words| !words.is_empty()), spots, is_again: false }
    }

    /// The whole position after the move.
    pub fn made_in(&self, position: &Position) -> Position {
        position.with_summand(self.summand, self.to.clone())
    }

    /// Tells it from the other moves in its summand. Two that reach one position differ only if their words do.
    pub fn identity(&self) -> (Position, Option<String>, bool) {
        (self.to.clone(), self.words.clone(), self.is_again)
    }

    /// What it replaces, and with what. Unlike the whole position, this tells moves apart without copying a long sum.
    pub fn change_in(&self, position: &Position) -> [Position; 2] {
        [position.summands()[self.summand].clone(), self.to.clone()]
    }
}

impl Search<'_> {
    /// Every legal move, summand by summand.
    pub fn moves(&mut self, position: &Position, player: Player, in_words: bool) -> Searched<Vec<Move>> {
        let mut moves = Vec::new();
        for index in 0..position.summands().len() {
            moves.extend(self.moves_in(position, index, player, None, in_words)?);
        }
        Ok(moves)
    }

    pub fn options(&mut self, position: &Position, player: Player) -> Searched<Vec<Position>> {
        let moves = self.moves(position, player, false)?;
        self.made_in(position, &moves)
    }

    /// The whole position after each move.
    pub fn made_in(&self, position: &Position, moves: &[Move]) -> Searched<Vec<Position>> {
        self.engine()
            .budget
            .reserve(moves.len().saturating_mul(position.summands().len()).saturating_mul(size_of::<Position>()))?;
        Ok(moves.iter().map(|chosen| chosen.made_in(position)).collect())
    }

    pub fn distinct_options(&mut self, position: &Position, player: Player) -> Searched<Vec<Position>> {
        Ok(self.options(position, player)?.into_iter().unique_by(|option| ByTree(option.clone())).collect())
    }

    pub fn moves_in(
        &mut self,
        position: &Position,
        summand: usize,
        player: Player,
        only_to: Option<UBig>,
        in_words: bool,
    ) -> Searched<Vec<Move>> {
        let (part, mover) = position.summands()[summand].unsigned(player);
        let unlisted = self.unlisted.as_ref().filter(|_| only_to.is_some()).map(|_| UBig::ZERO);
        let mut found = self.expand_into(Found { unlisted, ..Found::default() }, part, only_to, in_words)?;
        self.add_unlisted(&found);
        let listed: Vec<Move> = match found.same_as.take() {
            None => {
                let mut words = found.words_for(mover);
                let said = |option: Position| {
                    let (to, is_again) = option.played_by(mover);
                    Move { is_again, ..Move::new(summand, to, words.next().unwrap_or_default()) }
                };
                found.options_for(mover).into_iter().map(said).collect()
            }
            Some(other) => {
                self.enter(part)?;
                let moves = self.deeper(|search| search.moves(&other, mover, in_words))?;
                self.leave();
                moves.into_iter().map(|inner| Move { summand, to: inner.made_in(&other), ..inner }).collect()
            }
        };
        let signed = |to: Position| if mover == player { Ok(to) } else { to.negative(self.engine()) };
        listed.into_iter().map(|one| Ok(Move { to: signed(one.to)?, ..one })).collect()
    }

    pub fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Searched<T>) -> Searched<T> {
        let budget = &self.engine().budget;
        if budget.has_stack() { level(self) } else { budget.more_stack()?.run(|| level(self)) }
    }

    /// The moves after which the opponent loses. Moves in one summand that lead to the same position count once, unless they have different words.
    pub fn winning_moves(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
        in_words: bool,
    ) -> Searched<Vec<Move>> {
        self.begin(position, convention)?;
        match position.nature() {
            Nature::Short => {}
            Nature::Loopy => return self.winning_loopy_moves(position, player, convention, in_words),
            Nature::Complimenting => return self.winning_complimenting_moves(position, player, convention, in_words),
            Nature::Scoring => return Err(super::scoring::HAS_SCORE),
            Nature::Transfinite => return self.winning_transfinite_moves(position, player, convention, in_words),
        }
        if convention == Convention::Misere
            && let Some(heap) = super::misere::first_heap(position)
            && let Some(winning) = heap.winning_misere_moves(self, position, in_words)?
        {
            return Ok(winning);
        }
        self.unlisted.iter_mut().for_each(|count| *count = UBig::ZERO);
        let summands = position.summands();
        let are_nimbers = summands.iter().all(|summand| summand.as_nimber(self.engine()).is_some());
        let by_values = convention == Convention::Normal || are_nimbers;
        let rests = if by_values && summands.len() > FEW_SUMMANDS { self.rests(summands)? } else { Vec::new() };
        let mut winning = Vec::new();
        for (index, summand) in summands.iter().enumerate() {
            // The value of the others may cost far more than asking who wins after each move. It is found for a heap, whose
            // moves may be too many to list, and which can win only by balancing them.
            let others = || position.with_summand(index, Position::plain(Game::ZERO));
            let is_heap = match summand.as_nimber(self.engine()) {
                Some(size) => size > FEW_COUNTERS.into() || are_nimbers,
                None => summand.is_impartial(),
            };
            let asked = match convention {
                Convention::Normal if is_heap && rests.is_empty() => {
                    self.targets_by_asking(summand, &others(), player)?
                }
                _ => None,
            };
            let rest = match rests.get(index) {
                None if by_values && asked.is_none() && (is_heap || summands.len() == 1) => {
                    Some(self.value(&others())?)
                }
                rest => rest.copied(),
            };
            let balance = rest.and_then(|rest| self.engine().as_nimber(rest));
            let targets = match balance {
                _ if let Some(targets) = asked => targets,
                Some(balance) if convention == Convention::Misere => misere::targets_in_nim(balance).map(Some).to_vec(),
                None if let Some(rest) = rest => self.targets_beside(summand, rest, player)?,
                balance => vec![balance],
            };
            let mut candidates = Vec::new();
            for target in targets {
                candidates.extend(self.moves_in(position, index, player, target, in_words)?);
            }
            let first = winning.len();
            for candidate in candidates.into_iter().unique_by(|one| (ByTree(one.to.clone()), one.words.clone())) {
                let after = match (convention, rest) {
                    (Convention::Normal, Some(rest)) => Position::sum([candidate.to.clone(), Position::plain(rest)]),
                    _ => candidate.made_in(position),
                };
                if !self.wins(&after, player.opponent(), convention)? {
                    winning.push(candidate);
                }
            }
            let found = winning.split_off(first);
            winning.extend(found.into_iter().unique_by(Move::identity));
        }
        Ok(winning)
    }

    /// The same as [`Self::targets_beside`], where it is best to leave the other summands without a value.
    fn targets_by_asking(
        &mut self,
        impartial: &Position,
        others: &Position,
        player: Player,
    ) -> Searched<Option<Vec<Option<UBig>>>> {
        if !self.is_dear_to_value(others)? {
            return Ok(None);
        }
        let largest = match (impartial.as_nimber(self.engine()), impartial.shortcuts()) {
            (Some(size), _) => u64::try_from(size).ok(),
            (_, Some(heap)) if heap.size() == 0 => heap.largest_option(self.engine(), self.solver())?,
            (_, Some(large)) if large.size() > MOST_ASKED as usize => None,
            // The moves of a board, or of a user's game, are listed in any case.
            _ => return Ok(Some(vec![None])),
        };
        let Some(largest @ ..=MOST_ASKED) = largest else { return Ok(None) };
        let mut targets = Vec::new();
        for value in (0..=largest).rev() {
            let after = Position::sum([others.clone(), Position::plain(self.engine().nimber(value)?)]);
            if !self.wins(&after, player.opponent(), Convention::Normal)? {
                targets.push(Some(value.into()));
            }
        }
        Ok(Some(targets))
    }

    /// The Grundy values to which a heap can be moved to win beside a game that is no nimber, or `None` for any. All that are
    /// remote for that game win alike.
    fn targets_beside(&mut self, heap: &Position, rest: Game, player: Player) -> Searched<Vec<Option<UBig>>> {
        let (engine, any) = (self.engine(), vec![None]);
        let (counters, other) = (heap.as_counters().map(|it| it.count().clone()), super::misere::first_heap(heap));
        if counters.is_none() && other.is_none() {
            return Ok(any);
        }
        let remote = engine.as_small_nimber(engine.remote_star(rest)?).filter(|&remote| remote <= MOST_TARGETS);
        let Some(remote) = remote else { return Ok(any) };
        let mut targets = Vec::new();
        for value in (0..=remote).rev() {
            if !engine.wins_moving_first(engine.add(rest, engine.nimber(value)?)?, player.opponent())? {
                targets.push(Some(value.into()));
            }
        }
        let counted = other.filter(|_| self.unlisted.is_some());
        let largest = counted.map_or(Ok(None), |heap| heap.largest_option(engine, self.solver()))?;
        match (&mut self.unlisted, counters) {
            _ if targets.first() != Some(&Some(remote.into())) => {}
            (Some(_), None) if let Some(largest @ ..MOST_TARGETS) = largest => {
                targets.extend((remote + 1..=largest).map(|value| Some(value.into())));
            }
            (Some(unlisted), Some(counters)) if counters > remote.into() => *unlisted += counters - remote - 1u8,
            _ => return Ok(any),
        }
        Ok(targets)
    }

    /// How many there are. Those of a heap that are a whole period apart are not listed.
    pub fn count_winning_moves(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
    ) -> Searched<UBig> {
        self.unlisted = (position.nature() == Nature::Short).then_some(UBig::ZERO);
        let listed = self.winning_moves(position, player, convention, true);
        Ok(self.unlisted.take().unwrap_or_default() + listed?.len())
    }

    pub fn add_unlisted(&mut self, found: &Found) {
        self.unlisted.iter_mut().zip(&found.unlisted).for_each(|(count, more)| *count += more);
    }

    /// Whether both players have the same moves, in each summand.
    pub fn has_same_moves(&mut self, position: &Position) -> Searched<bool> {
        for summand in position.summands() {
            if !summand.is_impartial()
                && !super::position::same_members(
                    &self.distinct_options(summand, Player::Left)?,
                    &self.distinct_options(summand, Player::Right)?,
                )
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
