//! How the options of a scoring game combine: fail-soft alpha-beta, in the negamax form.
//!
//! A score here is the mover's, from now on, so positions that differ only in the points so far share an entry. All options are
//! listed before any is searched: the table may settle the position by one of them, and the rest are tried greediest first.

use super::score::{Entry, Gain, Score, UNBOUNDED};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::{sort_by_key, sort_few_by_key};
use crate::search::Side;
use crate::search::accumulator::{Accumulator, Need, Question};
use crate::search::table::{IS_BUSY, Id, Term, TranspositionTable};
use crate::theory::short::Player;

const FEW_OPTIONS: usize = 24;

/// An option that the table could not settle when it was listed.
#[derive(Clone, Copy)]
struct Pending {
    id: Id,
    gain: Score,
    mover: Player,
    /// Whether the turn stays, and whether the option has had its place in the order for good.
    is_again: bool,
    is_due: bool,
}

/// A position on the line of play.
struct Node {
    /// The window. Beyond it, a bound will do.
    alpha: Score,
    beta: Score,
    /// The best that the options so far are sure to give, and that they might.
    best: [Score; 2],
    first_pending: u32,
    mover: Player,
    has_option: bool,
    is_sorted: bool,
}

pub struct AlphaBeta {
    nodes: Vec<Node>,
    /// Each node's next is last.
    pending: Vec<Pending>,
    /// The window of the option that is needed.
    window: [Score; 2],
}

impl Default for AlphaBeta {
    fn default() -> AlphaBeta {
        AlphaBeta { nodes: Vec::new(), pending: Vec::new(), window: UNBOUNDED }
    }
}

impl AlphaBeta {
    /// Starts on the option that was needed, or else on the root.
    #[inline]
    pub fn begin(&mut self, budget: &Budget, table: &mut TranspositionTable, id: Id, mover: Player) -> Computed<bool> {
        let entry = table.entry(budget, id, mover)?.1;
        // Each path to a position may bring another window. Finding its score once and for all keeps the work within a few
        // times that of minimax.
        let is_whole = self.nodes.is_empty() || entry.searches() == Entry::MOST_SEARCHES;
        let window = if is_whole { UNBOUNDED } else { self.window };
        let [alpha, beta] = Some(table.scores.meet(window, entry.bounds()))
            // Another thread may have settled it since it was looked at.
            .filter(|&[alpha, beta]| table.scores.is_less(alpha, beta))
            .unwrap_or(window);
        budget.reserve_growth(self.nodes.len(), self.nodes.capacity(), 1, size_of::<Node>())?;
        let (best, first_pending) = ([-Score::INFINITY; 2], self.pending.len() as u32);
        self.nodes.push(Node { alpha, beta, best, first_pending, mover, has_option: false, is_sorted: false });
        Ok(entry.is_for_both())
    }

    #[inline]
    pub fn end(&mut self) {
        if let Some(node) = self.nodes.pop() {
            self.pending.truncate(node.first_pending as usize);
        }
    }

    /// Whether the table has all that is wanted of the position at this depth.
    pub fn is_settled(&self, budget: &Budget, table: &mut TranspositionTable, depth: usize, id: Id) -> Computed<bool> {
        let Node { alpha, beta, mover, .. } = self.nodes[depth];
        let [lower, upper] = table.entry(budget, id, mover)?.1.bounds();
        Ok(lower == upper || !table.scores.is_less(lower, beta) || !table.scores.is_less(alpha, upper))
    }
}

impl Accumulator {
    /// Takes an option into account if the table says enough of it, and otherwise gives the window to search it with.
    #[inline(always)]
    fn fold(
        &mut self,
        budget: &Budget,
        table: &mut TranspositionTable,
        option: Pending,
    ) -> Computed<Option<[Score; 2]>> {
        let Some(node) = self.alpha_beta.nodes.last_mut() else { return Ok(None) };
        let (entry, scores) = (table.entry(budget, option.id, option.mover)?.1, &table.scores);
        let turned = |[lower, upper]: [Score; 2]| if option.is_again { [lower, upper] } else { [-upper, -lower] };
        let [lower, upper] = turned(entry.bounds());
        let (lower, upper) = (scores.add(lower, option.gain)?, scores.add(upper, option.gain)?);
        self.progress.verdict.is_for_both &= entry.is_for_both();
        node.best[0] = scores.max(node.best[0], lower);
        let alpha = scores.max(node.alpha, node.best[0]);
        if !scores.is_less(lower, node.beta) {
            (self.progress.is_decided, node.best[1]) = (true, Score::INFINITY);
        } else if scores.is_less(alpha, upper) {
            return Ok(Some(turned([scores.add(alpha, -option.gain)?, scores.add(node.beta, -option.gain)?])));
        }
        node.best[1] = scores.max(node.best[1], upper);
        Ok(None)
    }

    /// Hears of an option. It is searched later, if at all.
    #[inline]
    pub fn offer(
        &mut self,
        budget: &Budget,
        table: &mut TranspositionTable,
        side: Side,
        term: Term,
        gain: Gain,
    ) -> Computed<()> {
        let Some(node) = self.alpha_beta.nodes.last_mut().filter(|_| !self.progress.is_decided) else { return Ok(()) };
        (node.has_option, self.progress.has_met_term) = (true, true);
        self.progress.verdict.is_for_both &= gain.points == Score::ZERO;
        let is_again = gain.is_again || side == Side::Same;
        let mover = if is_again == term.is_negated() { node.mover.opponent() } else { node.mover };
        let gain = table.scores.add(gain.points.signed(node.mover), gain.movers)?;
        let option = Pending { id: term.id(), gain, mover, is_again, is_due: false };
        if self.fold(budget, table, option)?.is_some() {
            let pending = &mut self.alpha_beta.pending;
            budget.reserve_growth(pending.len(), pending.capacity(), 1, size_of::<Pending>())?;
            pending.push(option);
        }
        Ok(())
    }

    /// Once all have been listed: the next option that must be searched. If it `yields`, one that another thread is at waits.
    #[inline]
    pub(in crate::search) fn next_scored(
        &mut self,
        budget: &Budget,
        table: &mut TranspositionTable,
        yields: bool,
    ) -> Computed<Option<Need>> {
        let Some(node) = self.alpha_beta.nodes.last_mut() else { return Ok(None) };
        let (first, is_first) = (node.first_pending as usize, !std::mem::replace(&mut node.is_sorted, true));
        if let own @ [_, _, ..] = &mut self.alpha_beta.pending[first..]
            && is_first
        {
            let promise = |option: &Pending| (option.gain.rank(), option.is_again);
            own.reverse();
            if own.len() <= FEW_OPTIONS { sort_few_by_key(own, promise) } else { sort_by_key(own, promise) }
        }
        while !self.progress.is_decided
            && let Some(&option) = self.alpha_beta.pending[first..].last()
        {
            let Some(window) = self.fold(budget, table, option)? else {
                self.alpha_beta.pending.pop();
                continue;
            };
            let own = &mut self.alpha_beta.pending[first..];
            own[own.len() - 1].is_due = true;
            // The first option sets the window for the rest, so all threads search it together.
            if yields && !is_first && !option.is_due && table.record(option.id).has(IS_BUSY) {
                own.rotate_right(1);
                continue;
            }
            self.alpha_beta.window = window;
            return Ok(Some((option.id, Question::Score(option.mover))));
        }
        Ok(None)
    }

    /// Writes what has been found of the position's score.
    #[inline]
    pub(in crate::search) fn conclude_score(
        &mut self,
        budget: &Budget,
        table: &mut TranspositionTable,
        id: Id,
    ) -> Computed<()> {
        let Some(node) = self.alpha_beta.nodes.last() else { return Ok(()) };
        let (finals, is_for_both) = (self.progress.finals, self.progress.verdict.is_for_both);
        if node.has_option {
            return table.narrow(budget, id, node.mover, node.best, is_for_both);
        }
        let score = finals[node.mover as usize].signed(node.mover);
        table.narrow(budget, id, node.mover, [score; 2], is_for_both && finals[0] == -finals[1])
    }
}
