//! Where a sequence starts to repeat.

use super::rules::Rules;
use crate::budget::{Budget, Computed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle<N = usize> {
    /// The first heap of the periodic part.
    pub preperiod: N,
    pub period: N,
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
    let cycle = move |(period, matched)| Cycle { preperiod: length - period - matched, period };
    Ok(matches.into_iter().enumerate().skip(1).map(cycle))
}

/// The least period that the periodicity theorem of Guy and Smith proves from these Grundy values.
pub(super) fn proved(rules: &Rules, values: &[u32], budget: &Budget) -> Computed<Option<Cycle>> {
    let Some(spare) = values.len().checked_sub(rules.reach()) else { return Ok(None) };
    // The larger of two heaps must stay in the periodic part when a period is taken off it. Where that would
    // make the two equal and this is not allowed, the period comes off the smaller, which needs more room.
    let copies = match (rules.leaving_two.is_empty(), rules.unequal) {
        (true, _) => 1,
        (false, false) => 2,
        (false, true) => 4,
    };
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
