//! Scoring games: whoever is to move and cannot ends the game, and Left wants the final score high.

pub(super) mod alpha_beta;
mod forms;
mod score;
#[cfg(test)]
mod tests;
mod theories;

pub use forms::{Brackets, Stake};
pub use score::{Gain, Score, Scores};

use super::accumulator::{Parts, Question};
use super::{Move, Position, Search, Searched, Trouble, scheduler};
use crate::theory::number::RBig;
use crate::theory::scoring::signed;
use crate::theory::short::Player;
use itertools::Itertools;

pub const HAS_SCORE: Trouble = Trouble::Inapplicable(
    "this is a scoring game, and the question is about games that are won by the last move",
    "ask for its `left_score`, `right_score` or `best_moves`; its brackets are written `scoring({G | H})`, and its rules are a \
     `scoring ruleset`",
);

pub const HAS_NO_SCORE: Trouble = Trouble::Inapplicable(
    "a scoring game is made only of scoring games and numbers, and this has a game of normal play in it",
    "write brackets as `scoring({1 | -1})`; for rules, put `scoring` before `ruleset`",
);

pub const RULES_HAVE_SCORE: Trouble = Trouble::Inapplicable(
    "an option here is a scoring game, but these rules are not those of one",
    "put `scoring` before `ruleset`",
);

/// How many moves a guess looks at.
const WEIGHED: usize = 600;
const FEW_PARTS: usize = 3;

fn insist_on_game(position: &Position) -> Searched<()> {
    if position.stake().is_none_or(|stake| !stake.is_for_mover()) {
        return Ok(());
    }
    Err(Trouble::Inapplicable(
        "`scores` and `again` say what a move does, so they have a meaning only in an option",
        "to give Left three points, write `G + 3`",
    ))
}

/// Who is to move after the player's move.
pub fn next_mover(player: Player, made: &Move) -> Player {
    if made.is_again { player } else { player.opponent() }
}

impl Search<'_> {
    /// The final score under best play, if the player starts.
    pub fn score(&mut self, position: &Position, player: Player) -> Searched<RBig> {
        insist_on_game(position)?;
        if let Some(score) = self.score_by_solver(position.games())? {
            return Ok(position.points() + signed(&score.into(), player));
        }
        self.with_table(true, |search| match search.score_by_values(position, player)? {
            Some(score) => Ok(score),
            None => search.score_by_search(position, player),
        })
    }

    /// The mover's score, if a game's own solver takes the whole sum.
    pub(super) fn score_by_solver(&self, parts: &[Position]) -> Searched<Option<i64>> {
        let solver = parts.first().and_then(|first| first.unsigned(Player::Left).0.shortcuts());
        Ok(solver.map_or(Ok(None), |it| it.score(self.engine(), self.solver(), parts))?)
    }

    /// Among Milnor's games a part and its negative cancel, and copies are not searched again. That is worth finding out only
    /// if some part comes twice, or there are many.
    fn score_by_values(&mut self, position: &Position, player: Player) -> Searched<Option<RBig>> {
        let parts = position.games().iter().map(|part| part.unsigned(player).0);
        if parts.len() <= FEW_PARTS && parts.clone().all_unique() || self.context.may_act(position) {
            return Ok(None);
        }
        let mut surplus = indexmap::IndexMap::<_, isize, rustc_hash::FxBuildHasher>::default();
        for (part, favoured) in position.games().iter().map(|part| part.unsigned(Player::Left)) {
            *surplus.entry(super::ByTree(part.clone())).or_default() += if favoured == Player::Left { 1 } else { -1 };
        }
        let mut rest = vec![Stake::points(position.points())];
        for (super::ByTree(part), count) in surplus {
            match self.as_hot_game(&part) {
                Err(trouble) if trouble.is_fault() => return Ok(None),
                found => drop(found?),
            }
            let part = if count < 0 { part.negative(self.engine())? } else { part };
            rest.extend(std::iter::repeat_n(part, count.unsigned_abs()));
        }
        let ((game, scale), engine) = (self.as_hot_game(&Position::sum(rest))?, self.engine());
        let stop = if player == Player::Left { game.left_stop() } else { engine.right_stop(game) };
        Ok(Some(engine.rational(stop) / RBig::from(scale)))
    }

    fn score_by_search(&mut self, position: &Position, player: Player) -> Searched<RBig> {
        let mut whole = Parts::from(position.clone());
        let term = self.resolve_whole(&mut whole, true)?;
        let mover = if term.is_negated() { player.opponent() } else { player };
        self.with_traversal(|search, traversal| {
            scheduler::search(search, traversal, position, term.id(), Question::Score(mover))
        })?;
        let (engine, table) = self.context.table();
        let [score, _] = table.entry(&engine.budget, term.id(), mover)?.1.bounds();
        Ok(table.scores.exact(whole.gain.points) + table.scores.exact(score.signed(player)))
    }

    /// The final score under best play, once the player has made this move.
    pub fn score_after(&mut self, position: &Position, player: Player, made: &Move) -> Searched<RBig> {
        self.score(&made.made_in(position), next_mover(player, made))
    }

    /// The first `most` moves that attain the player's score.
    pub fn best_moves(
        &mut self,
        position: &Position,
        player: Player,
        in_words: bool,
        most: usize,
    ) -> Searched<Vec<Move>> {
        let (score, mut best) = (self.score(position, player)?, Vec::new());
        let mut moves = self.moves(position, player, in_words)?;
        // Of moves that are as good, one that takes something is the more natural.
        crate::platform::support::sort::sort_by_key(&mut moves, |one| most == 1 && !one.is_again);
        for candidate in moves.into_iter().unique_by(|one| (one.summand, one.identity())) {
            if best.len() < most && self.score_after(position, player, &candidate)? == score {
                best.push(candidate);
            }
        }
        Ok(best)
    }

    /// A guess that takes no search: the move that leaves the mover furthest ahead after one more.
    pub(super) fn greedy_move(&mut self, position: &Position, player: Player) -> Searched<Option<Move>> {
        let mut weighed = Vec::new();
        for candidate in self.moves(position, player, true)?.into_iter().take(WEIGHED) {
            let (after, next) = (candidate.made_in(position), next_mover(player, &candidate));
            let gain = self.moves(&after, next, false)?.iter().map(|reply| signed(&reply.to.points(), next)).max();
            weighed.push((-signed(&(after.points() + signed(&gain.unwrap_or_default(), next)), player), candidate));
        }
        Ok(weighed.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, best)| best))
    }
}
