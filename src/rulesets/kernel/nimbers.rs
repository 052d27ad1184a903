//! Impartial parts, which are asked only whether their Grundy value lies in a set (Beling and Rogalski).
//!
//! A set of values is a word. The search of a part keeps the values that no option has been seen to have, asks each
//! option about those alone, and stops as soon as none that is wanted is left.

use super::{Kernel, RULED_OUT, Worker};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::sort_few_by_key;
use crate::search::checkpoints::Asked;
use crate::theory::number::nimber::translated_set;
use smallvec::SmallVec;

/// A part's Grundy value is at most its size, and a table's sets hold the values below 62.
pub const LARGEST: u32 = 61;

/// Every value up to the greatest in a set that is not empty.
fn up_to_greatest(set: u64) -> u64 {
    u64::MAX >> set.leading_zeros()
}

fn below_least(set: u64) -> u64 {
    !set & set.wrapping_sub(1)
}

/// An option whose value is not known.
#[derive(Clone, Copy)]
struct Unknown {
    rank: i32,
    /// Its place among the sums, and that of its hardest part among the terms.
    index: u32,
    hardest: u32,
    /// The values that it may have.
    values: u64,
}

impl<K: Kernel<N>, const N: usize> Worker<'_, K, N> {
    /// The values that the part may still have.
    #[inline(always)]
    pub(super) fn possible(&self, part: &[u64; N]) -> u64 {
        up_to_greatest(1 << self.kernel.size(part)) & !self.ruled_out.get_set(part)
    }

    /// The values that a theorem or the cache on disk rules out.
    #[inline]
    pub(super) fn ruled_out_elsewhere(&self, part: &[u64; N]) -> Computed<u64> {
        let kept = self.checkpoints.map_or(Ok(None), |it| it.recall(self.engine, Asked::new(RULED_OUT, part)))?;
        Ok(kept.unwrap_or_default() | !self.kernel.possible_values(part))
    }

    /// `began` is the count of steps when the part's search began.
    #[inline]
    pub(super) fn checkpoint_ruled_out(&self, part: &[u64; N], values: u64, began: u64) -> Computed<()> {
        let due = self.checkpoints.filter(|it| it.is_due(&self.engine.budget, began));
        due.map_or(Ok(()), |it| it.keep(self.engine, Asked::new(RULED_OUT, part), values))
    }

    pub(super) fn grundy(&mut self, part: &[u64; N]) -> Computed<u32> {
        // Counting here, and not in the table, ends the loop even if the table loses entries.
        let mut value = 0;
        while self.grundy_in(part, 1 << value)?.is_none() {
            value += 1;
        }
        Ok(value)
    }

    /// The part's Grundy value, if it is one of those wanted.
    pub(super) fn grundy_in(&mut self, part: &[u64; N], wanted: u64) -> Computed<Option<u32>> {
        if K::USES_PROOF_NUMBERS && self.kernel.size(part) > K::SMALL {
            return self.proved_in(part, wanted);
        }
        let mut possible = self.possible(part);
        if possible & wanted != 0 && !possible.is_power_of_two() {
            self.turn.proceed(self.engine)?;
            let began = self.engine.budget.steps();
            possible &= !self.ruled_out_elsewhere(part)?;
            let asked = if self.kernel.size(part) <= K::SMALL { possible } else { possible & wanted };
            if asked != 0 && !possible.is_power_of_two() {
                let _busy = self.turn.occupy(hash_words(part));
                possible = self.engine.budget.deeper(|| self.narrowed(part, possible, asked))?;
                self.checkpoint_ruled_out(part, !possible, began)?;
            }
            self.ruled_out.add_to_set(&self.engine.budget, part, !possible)?;
        }
        Ok((possible & wanted != 0).then(|| possible.trailing_zeros()))
    }

    /// The same for a sum. All its parts but the hardest are valued.
    fn sum_in(&mut self, index: usize, hardest: usize, wanted: u64) -> Computed<Option<u32>> {
        let (terms, heap) = self.sums.sum(index);
        let mut rest = heap as u32;
        for term in terms.filter(|&term| term != hardest) {
            rest ^= self.grundy(&{ self.sums.terms[term].part })?;
        }
        Ok(self.grundy_in(&{ self.sums.terms[hardest].part }, translated_set(wanted, rest))?.map(|value| value ^ rest))
    }

    /// Lists the options that are not known, and gives the values of those that are.
    #[inline(always)]
    fn survey(&self, first: usize, unknown: &mut SmallVec<[Unknown; 48]>) -> u64 {
        let mut seen = 0;
        for index in first..self.sums.ends.len() {
            let (terms, heap) = self.sums.sum(index);
            let (mut known, mut open, mut total, mut hardest) = (heap as u32, None, 0, (0, 0));
            for term in terms {
                let part = &self.sums.terms[term].part;
                match self.possible(part) {
                    one if one.is_power_of_two() => known ^= one.trailing_zeros(),
                    several => {
                        let difficulty = self.kernel.difficulty(part);
                        open = Some(if open.is_none() { several } else { u64::MAX });
                        (total, hardest) = (total + difficulty, hardest.max((difficulty, term as u32)));
                    }
                }
            }
            let Some(open) = open else {
                seen |= 1 << known;
                continue;
            };
            // A part that has been ruled out of small values has been searched in part already.
            let rank = (hardest.0 + (total - hardest.0) / 4) as i32 - 96 * (!open & 15).count_ones() as i32;
            unknown.push(Unknown {
                rank,
                index: index as u32,
                hardest: hardest.1,
                values: translated_set(open, known),
            });
        }
        seen
    }

    /// What is still possible after a search: one value, or else none of those wanted.
    fn narrowed(&mut self, part: &[u64; N], mut possible: u64, wanted: u64) -> Computed<u64> {
        let (first, first_term) = (self.sums.ends.len(), self.sums.terms.len());
        self.list_moves(part, crate::theory::short::Player::Left, true);
        self.sums.terms[first_term..].iter().for_each(|term| self.ruled_out.prefetch(&term.part));
        let mut unknown = SmallVec::new();
        let seen = crate::platform::support::cpu::accelerated(
            #[inline(always)]
            || self.survey(first, &mut unknown),
        );
        // Some option has each value below the least that is possible.
        let mut unseen = !below_least(possible) & !seen;
        unknown.retain(|option| option.values & unseen & up_to_greatest(wanted) != 0);
        // The value is no more than one that no option can have.
        let missing = unknown.iter().fold(unseen & up_to_greatest(wanted), |missing, option| missing & !option.values);
        possible &= unseen & (below_least(missing) << 1 | 1);
        sort_few_by_key(&mut unknown, |option| option.rank);
        // An option with a wanted value rules that out, and is found sooner if the smaller values are not asked about.
        if unseen & up_to_greatest(wanted) & !wanted != 0 {
            let mut order = self.turn.sharing(unknown.len());
            while possible & wanted != 0
                && !possible.is_power_of_two()
                && let Some(next) = order.next(|next| hash_words(&self.sums.terms[unknown[next].hardest as usize].part))
            {
                let Unknown { index, hardest, .. } = unknown[next];
                if let Some(value) = self.sum_in(index as usize, hardest as usize, possible & wanted)? {
                    (unseen, possible) = (unseen & !(1 << value), possible & !(1 << value));
                }
            }
        }
        let (mut order, mut left) = (self.turn.sharing(unknown.len()), unknown.len() as u32);
        while possible & wanted != 0 && !possible.is_power_of_two() {
            unseen &= up_to_greatest(possible & wanted);
            if (unseen & below_least(possible & wanted)).count_ones() > left {
                possible &= below_least(possible & wanted);
                break;
            }
            let Some(next) = order.next(|next| hash_words(&self.sums.terms[unknown[next].hardest as usize].part))
            else {
                possible = 1 << unseen.trailing_zeros();
                break;
            };
            let Unknown { index, hardest, .. } = unknown[next];
            if let Some(value) = self.sum_in(index as usize, hardest as usize, unseen)? {
                (unseen, possible) = (unseen & !(1 << value), possible & !(1 << value));
            }
            left -= 1;
            if self.turn.has_company() {
                possible &= self.possible(part);
            }
        }
        self.sums.truncate(first);
        Ok(possible)
    }
}
