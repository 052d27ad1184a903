//! Proving that Grundy values go on rising by a saltus in each period.
//!
//! The theorems of Austin, and of Howse and Nowakowski, prove such a period of a hexadecimal game by checking enough
//! heaps, for some saltuses. Here the claim itself is decided, for any saltus: that the mex rule holds of the extended
//! values for every heap is a statement about sums and nim sums, which an automaton can check on binary digits (Büchi).

use super::code::Code;
use super::periods::Cycle;
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use dashu_base::Gcd;
use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The automaton is given up after so many steps, which is about a second.
const MOST_STEPS: usize = 20_000_000;

/// Whether the period, which is seen in these values, is sure to go on.
pub(super) fn is_proved(code: &Code, values: &[u32], cycle: Cycle, budget: &Budget) -> Computed<bool> {
    // The period must suit the code's block too.
    let copies = code.block.len().max(1) / cycle.period.gcd(code.block.len().max(1));
    let cycle =
        Cycle { preperiod: cycle.preperiod.max(1), period: copies * cycle.period, saltus: copies * cycle.saltus };
    match code.most_heaps() {
        ..2 => far_options_rise(code, values, cycle, budget),
        _ => Prover { cycle, sets: IndexSet::default(), successors: FxHashMap::default(), steps: 0, budget }
            .proves(code, values),
    }
}

/// The periodicity theorem for all-but games (Angela Siegel), which holds of any code that splits no heap. If a heap's
/// options by the repeating digits are those of a period earlier plus the saltus, together with all values below the
/// saltus, then so are all later heaps' options.
fn far_options_rise(code: &Code, values: &[u32], cycle: Cycle, budget: &Budget) -> Computed<bool> {
    let (start, length, saltus) = (code.first.len(), code.block.len(), cycle.saltus as u32);
    let far = |heap: usize| {
        let is_option = |&left: &usize| code.digit(heap - left) & if left == 0 { 1 } else { 2 } != 0;
        (0..=heap - start).filter(is_option).map(|left| values[left]).collect::<FxHashSet<u32>>()
    };
    if values.len() < cycle.preperiod + cycle.period + start + 2 * length {
        return Ok(false);
    }
    for heap in values.len() - length..values.len() {
        budget.spend(heap)?;
        if far(heap) != far(heap - cycle.period).into_iter().map(|value| value + saltus).chain(0..saltus).collect() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A way to make an option, with some low digits of its value read already. Each heap in the periodic part has a number
/// of whole periods, and those numbers add up to the first heap's own, plus `owed`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Way {
    owed: i64,
    /// The nim sum of the other heaps' values.
    fixed: u32,
    /// For each heap in the periodic part, what is carried in adding a saltus for each of its periods to its value.
    carries: smallvec::SmallVec<[u32; 3]>,
    /// Whether the move may also take any number of whole periods.
    has_slack: bool,
}

struct Prover<'a> {
    cycle: Cycle,
    sets: IndexSet<Vec<Way>, FxBuildHasher>,
    /// For each set, by the next digit of the heap's periods and of the option's value.
    successors: FxHashMap<usize, [usize; 4]>,
    steps: usize,
    budget: &'a Budget,
}

impl Prover<'_> {
    /// The table shows the mex rule for the heaps before its last period, and the automaton for all from there on.
    fn proves(&mut self, code: &Code, values: &[u32]) -> Computed<bool> {
        let Cycle { preperiod, period, saltus } = self.cycle;
        let (small, amounts) = (preperiod + period, code.first.len() + if code.block.is_empty() { 0 } else { period });
        let first = amounts + code.most_heaps() * small;
        let cost = (amounts * period).saturating_mul(small.saturating_pow(code.most_heaps() as u32 - 1));
        if values.len() < first + period || cost > MOST_STEPS {
            return Ok(false);
        }
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::new());
        for heap in first..first + period {
            let mut ways = FxHashSet::default();
            for (amount, count) in
                iproduct!(0..amounts, 0..4).filter(|&(amount, count)| code.digit(amount) >> count & 1 == 1)
            {
                self.add_ways(&mut ways, values, heap - amount, count, &mut Vec::new(), amount >= code.first.len())?;
            }
            // The set of ways; the carry in the heap's own value; and how the option's digits compare with that.
            pending.push((self.sets.insert_full(sorted(ways)).0, values[heap] as usize, std::cmp::Ordering::Equal));
        }
        while let Some(state @ (set, carry, order)) = pending.pop() {
            if !seen.insert(state) {
                continue;
            }
            let (order_here, is_option) =
                (if carry > 0 { std::cmp::Ordering::Less } else { order }, self.accepts(set)?);
            if self.steps > MOST_STEPS || order_here.is_le() && is_option != order_here.is_lt() {
                return Ok(false);
            }
            for (digits, next) in self.successors(set)?.into_iter().enumerate() {
                let total = carry + saltus * (digits / 2);
                pending.push((next, total / 2, (digits % 2).cmp(&(total % 2)).then(order)));
            }
        }
        Ok(true)
    }

    /// Adds the ways to leave `count` more heaps, in order, each below the end of the first period but for whole periods.
    fn add_ways(
        &mut self,
        ways: &mut FxHashSet<Way>,
        values: &[u32],
        left: usize,
        count: usize,
        chosen: &mut Vec<usize>,
        has_slack: bool,
    ) -> Computed<()> {
        let Cycle { preperiod, period, .. } = self.cycle;
        self.budget.tick()?;
        if count == 0 {
            let (fixed, periodic): (Vec<usize>, Vec<usize>) = chosen.iter().partition(|&&heap| heap < preperiod);
            let fixed = fixed.into_iter().fold(0, |sum, heap| sum ^ values[heap]);
            let carries = periodic.into_iter().map(|heap| values[heap]).sorted().collect();
            ways.extend(left.is_multiple_of(period).then_some(Way {
                owed: (left / period) as i64,
                fixed,
                carries,
                has_slack,
            }));
            return Ok(());
        }
        let least = chosen.last().copied().unwrap_or(1);
        // The last heap must leave a whole number of periods.
        let (least, step) = if count == 1 { (least + (left - least) % period, period) } else { (least, 1) };
        for heap in (least..preperiod + period).step_by(step) {
            chosen.push(heap);
            self.add_ways(ways, values, left - heap, count - 1, chosen, has_slack)?;
            chosen.pop();
        }
        Ok(())
    }

    fn successors(&mut self, set: usize) -> Computed<[usize; 4]> {
        if let Some(&known) = self.successors.get(&set) {
            return Ok(known);
        }
        let mut next: [FxHashSet<Way>; 4] = Default::default();
        for way in &self.sets[set] {
            let choices = 1u32 << (way.carries.len() + usize::from(way.has_slack));
            self.steps += choices as usize;
            self.budget.spend(4 * choices as usize)?;
            // The next digit of each heap's periods. Their parity says what the first heap's digit is.
            for digits in 0..choices {
                let owed = way.owed - i64::from(digits.count_ones());
                let totals = way
                    .carries
                    .iter()
                    .zip(0..)
                    .map(|(carry, place)| carry + self.cycle.saltus as u32 * (digits >> place & 1));
                let digit = totals.clone().fold(way.fixed, |sum, total| sum ^ total) % 2;
                let mut carries: smallvec::SmallVec<_> = totals.map(|total| total / 2).collect();
                carries.sort_unstable();
                let after =
                    Way { owed: (owed + (owed & 1)) / 2, fixed: way.fixed / 2, carries, has_slack: way.has_slack };
                next[2 * (owed & 1) as usize + digit as usize].insert(after);
            }
        }
        self.budget.reserve(next.iter().map(|ways| ways.len() * size_of::<Way>()).sum())?;
        let next = next.map(|ways| self.sets.insert_full(sorted(ways)).0);
        self.successors.insert(set, next);
        Ok(next)
    }

    /// Whether some way gives the option, if all the digits still to come are 0.
    fn accepts(&mut self, mut set: usize) -> Computed<bool> {
        while self.sets[set].iter().any(|way| way.owed > 0) {
            set = self.successors(set)?[0];
        }
        self.steps += self.sets[set].len() / 16;
        Ok(self.sets[set]
            .iter()
            .any(|way| way.owed == 0 && way.carries.iter().fold(way.fixed, |sum, carry| sum ^ carry) == 0))
    }
}
