//! Where a sequence starts to repeat.

use super::rules::Rules;
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::UBig;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle<N = usize> {
    /// The first heap of the periodic part.
    pub preperiod: N,
    pub period: N,
    /// What the values gain in each period.
    pub saltus: N,
}

impl Cycle {
    pub fn widened(self) -> Cycle<UBig> {
        Cycle { preperiod: self.preperiod.into(), period: self.period.into(), saltus: self.saltus.into() }
    }
}

/// Each period up to half the length, shortest first, with the place from which it holds to the end.
/// This is the Z algorithm on the reversed sequence, so it takes linear time.
fn candidates<T: PartialEq>(values: &[T], budget: &Budget) -> Computed<impl Iterator<Item = Cycle> + use<T>> {
    let length = values.len();
    budget.reserve(length / 2 * size_of::<usize>())?;
    let mut matches = vec![0; length / 2 + 1];
    let (mut start, mut end) = (0, 0);
    for shift in 1..matches.len() {
        budget.tick()?;
        let mut matched = if shift < end { matches[shift - start].min(end - shift) } else { 0 };
        while shift + matched < length && values[length - 1 - matched] == values[length - 1 - matched - shift] {
            matched += 1;
        }
        if shift + matched > end {
            (start, end) = (shift, shift + matched);
        }
        matches[shift] = matched;
    }
    let cycle = move |(period, matched)| Cycle { preperiod: length - period - matched, period, saltus: 0 };
    Ok(matches.into_iter().enumerate().skip(1).map(cycle))
}

/// The least period that the periodicity theorem of Guy and Smith proves from these Grundy values. Plambeck's theorem
/// says the same of the elements of a misère quotient.
pub(super) fn proved(rules: &Rules, values: &[u32], budget: &Budget) -> Computed<Option<Cycle>> {
    let Some(spare) = values.len().checked_sub(rules.reach()) else { return Ok(None) };
    // The larger of two heaps must stay in the periodic part when a period is taken off it. Where that would
    // make the two equal and this is not allowed, the period comes off the smaller, which needs more room.
    let copies = if rules.unequal { 4 } else { rules.most_heaps() };
    Ok(candidates(values, budget)?.find(|cycle| copies * (cycle.preperiod.max(1) + cycle.period) <= spare))
}

/// The shortest description of the values as a start and then a block that is seen at least twice, over at least
/// the last quarter of them. It proves nothing about later values.
pub fn seen<T: PartialEq>(values: &[T], budget: &Budget) -> Computed<Option<Cycle>> {
    let shortest_tail = |period: usize| (2 * period).max(values.len() / 4).max(values.len().min(3));
    Ok(candidates(values, budget)?
        .filter(|cycle| values.len() - cycle.preperiod >= shortest_tail(cycle.period))
        .min_by_key(|cycle| cycle.preperiod + cycle.period))
}

/// The same for values that may rise in each period. Then it is their differences that repeat.
pub fn seen_rising<T: Copy + Into<i128>>(values: &[T], budget: &Budget) -> Computed<Option<Cycle>> {
    budget.reserve(values.len() * size_of::<i128>())?;
    let differences: Vec<i128> = values.windows(2).map(|pair| pair[1].into() - pair[0].into()).collect();
    let with_saltus = |cycle: Cycle| {
        let saltus = differences[cycle.preperiod..][..cycle.period].iter().sum::<i128>();
        Some(Cycle { saltus: saltus.try_into().ok()?, ..cycle })
    };
    Ok(seen(&differences, budget)?.and_then(with_saltus))
}
