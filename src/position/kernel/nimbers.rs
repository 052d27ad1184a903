//! Impartial parts, which are asked only whether their Grundy value lies in a set (Beling and Rogalski).
//!
//! A set of values is a word. The search of a part keeps the values that no option has been seen to have, asks each
//! option about those alone, and stops as soon as none that is wanted is left.

use super::{Kernel, Worker};
use crate::budget::Computed;
use crate::number::nimber::translated_set;
use crate::support::hashing::hash_words;
use crate::support::sort::sort_few_by_key;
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

impl<K: Kernel<N>, const N: usize> Worker<'_, K, N> {
    /// The values that the part may still have.
    #[inline]
    fn possible(&self, part: &[u64; N]) -> u64 {
        up_to_greatest(1 << self.kernel.size(part)) & !self.ruled_out.get_set(part)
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
        let mut possible = self.possible(part);
        if possible & wanted != 0 && !possible.is_power_of_two() {
            self.turn.proceed(self.engine)?;
            possible &= self.kernel.possible_values(part);
            let asked = if self.kernel.size(part) <= K::SMALL { possible } else { possible & wanted };
            if asked != 0 && !possible.is_power_of_two() {
                let _busy = self.turn.occupy(hash_words(part));
                possible = self.engine.budget.deeper(|| self.narrowed(part, possible, asked))?;
            }
            self.ruled_out.add_to_set(&self.engine.budget, part, !possible)?;
        }
        Ok((possible & wanted != 0).then(|| possible.trailing_zeros()))
    }

    /// The same for a sum. All its parts but the largest are valued.
    fn sum_in(&mut self, index: usize, largest: usize, wanted: u64) -> Computed<Option<u32>> {
        let mut rest = 0;
        for term in self.sums.sum(index).0.filter(|&term| term != largest) {
            rest ^= self.grundy(&{ self.sums.terms[term].part })?;
        }
        Ok(self.grundy_in(&{ self.sums.terms[largest].part }, translated_set(wanted, rest))?.map(|value| value ^ rest))
    }

    /// What is still possible after a search: one value, or else none of those wanted.
    fn narrowed(&mut self, part: &[u64; N], mut possible: u64, wanted: u64) -> Computed<u64> {
        let (first, first_term) = (self.sums.ends.len(), self.sums.terms.len());
        self.list_moves(part, crate::theory::short::Player::Left, true);
        self.sums.terms[first_term..].iter().for_each(|term| self.ruled_out.prefetch(&term.part));
        // Some option has each value below the least that is possible.
        let mut unseen = !below_least(possible);
        // For each option that is not known: its weight, its number, its largest part, and the values that it may have.
        let mut unknown = SmallVec::<[(u32, u32, u32, u64); 48]>::new();
        for index in first..self.sums.ends.len() {
            let (mut known, mut open, mut weight, mut largest) = (0, None, 0, (0, 0));
            for term in self.sums.sum(index).0 {
                let part = &self.sums.terms[term].part;
                match self.possible(part) {
                    one if one.is_power_of_two() => known ^= one.trailing_zeros(),
                    several => {
                        let size = self.kernel.breadth(part);
                        open = Some(if open.is_none() { several } else { u64::MAX });
                        (weight, largest) = (weight + size * size, largest.max((size, term as u32)));
                    }
                }
            }
            match open {
                None => unseen &= !(1 << known),
                Some(open) => unknown.push((weight, index as u32, largest.1, translated_set(open, known))),
            }
        }
        unknown.retain(|option| option.3 & unseen & up_to_greatest(wanted) != 0);
        // The value is no more than one that no option can have.
        let missing = unknown.iter().fold(unseen & up_to_greatest(wanted), |missing, option| missing & !option.3);
        possible &= unseen & (below_least(missing) << 1 | 1);
        sort_few_by_key(&mut unknown, |option| option.0);
        let (mut order, mut left) = (self.turn.sharing(unknown.len()), unknown.len() as u32);
        while possible & wanted != 0 && !possible.is_power_of_two() {
            unseen &= up_to_greatest(possible & wanted);
            if (unseen & below_least(possible & wanted)).count_ones() > left {
                possible &= below_least(possible & wanted);
                break;
            }
            let Some(next) = order.next(|next| hash_words(&self.sums.terms[unknown[next].2 as usize].part)) else {
                possible = 1 << unseen.trailing_zeros();
                break;
            };
            let (_, index, largest, _) = unknown[next];
            if let Some(value) = self.sum_in(index as usize, largest as usize, unseen)? {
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
