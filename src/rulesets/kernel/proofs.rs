//! Depth-first proof-number search (Nagai's df-pn), of whether an impartial part has a given Grundy value.
//!
//! As in SPOTS, of Čížek, Balko and Schmid, a node is a *couple*: a part plus a heap of Nim. A plain search that picks a hard move
//! stays with it to the end. This one keeps estimates of the work that is left, and turns to whichever move looks the easiest.

use super::{Kernel, Worker};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::hash_words;
use crate::theory::short::Player;
use smallvec::SmallVec;

/// A part's first estimate doubles with so much [difficulty](Kernel::difficulty). This and the other weights are fitted to the times
/// that Sprouts takes with 12 to 14 spots.
const DIFFICULTY_PER_DOUBLING: f32 = 196.0;
/// An estimate is at most this, and that of what has been disproved is more.
const MOST: u64 = u32::MAX as u64 - 2;
const NEVER: u64 = MOST + 1;

/// The work that it may take to show that whoever starts a couple wins, and that they lose: its proof and disproof numbers.
#[derive(Clone, Copy)]
struct Work {
    win: u64,
    loss: u64,
}

#[derive(Clone, Copy)]
struct Couple<const N: usize> {
    part: [u64; N],
    heap: u32,
}

/// An option of a couple, with the couple in it that is to be searched next.
#[derive(Clone, Copy)]
struct Step<const N: usize> {
    work: Work,
    next: Couple<N>,
    /// Whether that is the whole option. If not, it is a smaller part, whose value is needed first.
    is_whole: bool,
}

impl<const N: usize> Couple<N> {
    #[inline]
    fn mark(&self) -> u64 {
        hash_words(&self.part) ^ u64::from(self.heap)
    }
}

impl<K: Kernel<N>, const N: usize> Worker<'_, K, N> {
    /// The part's Grundy value, if it is one of those wanted.
    pub(super) fn proved_in(&mut self, part: &[u64; N], mut wanted: u64) -> Computed<Option<u32>> {
        while let heap @ ..64 = (wanted & self.possible(part)).trailing_zeros() {
            if self.probe(Couple { part: *part, heap }, Work { win: NEVER, loss: NEVER })?.loss == 0 {
                return Ok(Some(heap));
            }
            wanted ^= 1 << heap;
        }
        Ok(None)
    }

    #[inline]
    fn work(&self, couple: &Couple<N>, possible: u64) -> Work {
        match possible & 1 << couple.heap {
            0 => Work { win: 0, loss: NEVER },
            only if only == possible => Work { win: NEVER, loss: 0 },
            _ if let Some(known) = self.estimates.get(&[couple.mark()]) => {
                Work { win: known >> 32, loss: known & 0xffff_ffff }
            }
            _ => {
                let work = (4.0
                    * (self.kernel.difficulty(&couple.part) as f32 / DIFFICULTY_PER_DOUBLING).min(20.0).exp2())
                    as u64;
                let below = u64::from((possible & ((1 << couple.heap) - 1)).count_ones());
                Work { win: work + work * below / 4, loss: work * (31 + 6 * below) / 4 }
            }
        }
    }

    #[inline]
    fn step(&self, index: usize, mut heap: u32) -> Step<N> {
        let mut open = SmallVec::<[([u64; N], u64); 4]>::new();
        let (terms, beside) = self.sums.sum(index);
        heap ^= beside as u32;
        for term in &self.sums.terms[terms] {
            match self.possible(&term.part) {
                one if one.is_power_of_two() => heap ^= one.trailing_zeros(),
                _ if let Some(twin) = open.iter().position(|it| it.0 == term.part) => _ = open.swap_remove(twin),
                several => open.push((term.part, several)),
            }
        }
        let Some(hardest) = (0..open.len()).max_by_key(|&place| self.kernel.difficulty(&open[place].0)) else {
            let next = Couple { part: [0; N], heap };
            return Step { work: self.work(&next, 1), next, is_whole: true };
        };
        let (part, possible) = open.swap_remove(hardest);
        let mut step =
            Step { work: self.work(&Couple { part, heap }, possible), next: Couple { part, heap }, is_whole: true };
        if !open.is_empty() {
            let least = |part, possible: u64| Couple { part, heap: possible.trailing_zeros() };
            step.work = self.work(&least(part, possible), possible);
            for &(part, possible) in &open {
                let (Work { win, loss }, work) = (self.work(&least(part, possible), possible), step.work);
                let more = win.min(loss) * 2;
                step = Step {
                    work: Work { win: MOST.min(work.win + more), loss: MOST.min(work.loss + more) },
                    next: least(part, possible),
                    is_whole: false,
                };
            }
        }
        step
    }

    /// Searches the couple until it is settled, or the work left reaches one of the limits.
    fn probe(&mut self, couple: Couple<N>, limits: Work) -> Computed<Work> {
        let Couple { part, heap } = couple;
        let (engine, began) = (self.engine, self.engine.budget.steps());
        if let excluded @ 1.. = self.ruled_out_elsewhere(&part)? & self.possible(&part) {
            self.ruled_out.add_to_set(&engine.budget, &part, excluded)?;
        }
        if let work @ (Work { win: 0, .. } | Work { loss: 0, .. }) = self.work(&couple, self.possible(&part)) {
            return Ok(work);
        }
        self.turn.proceed(engine)?;
        let (_busy, first, first_term) = (self.turn.occupy(couple.mark()), self.sums.ends.len(), self.sums.terms.len());
        self.list_moves(&part, Player::Left, true);
        engine.budget.spend(16 * (self.sums.ends.len() - first))?;
        for term in first_term..self.sums.terms.len() {
            if let small = self.sums.terms[term].part
                && self.kernel.size(&small) <= K::SMALL
            {
                self.grundy(&small)?;
            }
        }
        let work = engine.budget.deeper(|| self.probe_options(couple, limits, first))?;
        self.sums.truncate(first);
        if work.win.min(work.loss) > 0 {
            return self.estimates.replace(&engine.budget, &[couple.mark()], work.win << 32 | work.loss).map(|()| work);
        }
        let excluded = if work.win == 0 { 1 << heap } else { !(1 << heap) };
        self.ruled_out.add_to_set(&engine.budget, &part, excluded)?;
        self.checkpoint_ruled_out(&part, excluded, began).map(|()| work)
    }

    fn probe_options(&mut self, couple: Couple<N>, limits: Work, first: usize) -> Computed<Work> {
        let mut open: SmallVec<[u32; 64]> = (first as u32..self.sums.ends.len() as u32).collect();
        loop {
            let possible = self.possible(&couple.part);
            if let work @ (Work { win: 0, .. } | Work { loss: 0, .. }) = self.work(&couple, possible) {
                return Ok(work);
            }
            // The move that looks easiest, and how easy the next looks. One that another thread is at looks harder.
            let (mut best, mut looks, mut least, mut total, mut most) = (None, [u64::MAX; 2], NEVER, 0, 0);
            let mut weigh = |step: Step<N>| {
                let look = step.work.loss * if self.turn.is_occupied(step.next.mark()) { 4 } else { 1 };
                if step.work.win > 0 {
                    best = if look < looks[0] { Some(step) } else { best };
                    looks = [looks[0].min(look), looks[1].min(looks[0].max(look))];
                    (least, total, most) = (least.min(step.work.loss), total + step.work.win, step.work.win.max(most));
                }
                step.work.win > 0
            };
            open.retain(|index| weigh(self.step(*index as usize, couple.heap)));
            for next in (0..couple.heap).map(|heap| Couple { heap, ..couple }) {
                weigh(Step { work: self.work(&next, possible), next, is_whole: true });
            }
            self.engine.budget.spend(open.len())?;
            let Some(best) = best else { return Ok(Work { win: NEVER, loss: 0 }) };
            // Options share much of their work, so only the hardest counts in full.
            let work = Work { win: least, loss: MOST.min(most + (total - most) / 2) };
            if work.win == 0 || work.win >= limits.win || work.loss >= limits.loss {
                return Ok(work);
            }
            // A move is kept to until it looks half as hard again as the next (Pawlewicz and Lew).
            let allowed = Work {
                win: (limits.loss - work.loss + best.work.win).min(NEVER),
                loss: limits.win.max(best.work.loss + 1).min(looks[1].saturating_add(looks[1] / 2).saturating_add(1)),
            };
            if best.is_whole {
                self.probe(best.next, allowed)?;
            } else {
                let Work { win, loss } = self.work(&best.next, self.possible(&best.next.part));
                let more = (allowed.win - best.work.win).min(allowed.loss - best.work.loss);
                self.probe(best.next, Work { win: win + more, loss: loss + more })?;
            }
        }
    }
}
