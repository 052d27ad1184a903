//! Who wins a partizan subtraction game. Its outcomes are periodic in the end (Fraenkel and Kotzig).
//!
//! Once a heap allows every move, its outcome follows from those of as many heaps before it as the largest amount. So if a stretch
//! of that length comes again, all that follows it does too.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::rulesets::heaps::periods::{self, Cycle};
use crate::search::Solver;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use parking_lot::Mutex;

/// For a heap beyond any table, the search for a period ends here.
const MOST_HEAPS: usize = 1 << 25;

/// Left's amounts and Right's, in order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Amounts(pub [Vec<usize>; 2]);

#[derive(Default)]
struct Outcomes {
    /// For each heap, whether Left and Right win it moving first.
    wins: Vec<[bool; 2]>,
    cycle: Option<Cycle>,
}

impl Amounts {
    pub fn largest(&self) -> usize {
        self.0.iter().flatten().copied().max().unwrap_or(0)
    }

    /// Tabulates the heaps up to `last`, or until a period is proved.
    fn ask<T>(&self, last: usize, budget: &Budget, solver: &Solver, read: impl FnOnce(&Outcomes) -> T) -> Computed<T> {
        let known = solver.lasting_workspace(self, Mutex::<Outcomes>::default);
        let known = &mut *known.lock();
        while known.cycle.is_none() && known.wins.len() <= last {
            let end = last.min(2 * known.wins.len() + 64);
            budget.reserve(end.saturating_mul(16))?;
            for heap in known.wins.len()..=end {
                budget.spend(1 + (self.0[0].len() + self.0[1].len()) / 4)?;
                let wins = |mover: usize| {
                    self.0[mover].iter().take_while(|&&k| k <= heap).any(|k| !known.wins[heap - k][1 - mover])
                };
                known.wins.push([wins(0), wins(1)]);
            }
            let is_proved = |cycle: &Cycle| known.wins.len() - cycle.preperiod - cycle.period >= self.largest();
            known.cycle = periods::seen(&known.wins, budget)?.filter(is_proved);
        }
        Ok(read(known))
    }

    /// The least period, if the heaps up to `last` prove it.
    pub fn cycle(&self, last: usize, budget: &Budget, solver: &Solver) -> Computed<Option<Cycle>> {
        self.ask(last, budget, solver, |known| known.cycle)
    }

    pub fn wins(&self, heap: &UBig, mover: Player, budget: &Budget, solver: &Solver) -> Computed<bool> {
        let small = usize::try_from(heap).unwrap_or(usize::MAX);
        let read = |Outcomes { wins, cycle }: &Outcomes| {
            let late = |Cycle { preperiod, period, .. }| &wins[preperiod + (heap - preperiod) % period];
            wins.get(small).or_else(|| cycle.map(late)).map(|wins| wins[mover as usize])
        };
        self.ask(small.min(MOST_HEAPS), budget, solver, read)?.ok_or(Halt::NoPeriod)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_small_sets_has_the_period_and_the_outcomes_of_a_plain_table() {
        let budget = Budget::default();
        let set = |bits: usize| (1..=6).filter(|k| bits >> (k - 1) & 1 != 0).collect::<Vec<usize>>();
        for (left, right) in itertools::iproduct!(0..64, 0..64) {
            let (amounts, solver, mut plain) = (Amounts([set(left), set(right)]), Solver::new(budget.limits()), vec![]);
            for heap in 0..400 {
                let wins = |p: usize| amounts.0[p].iter().any(|&k| k <= heap && !(plain[heap - k] as [bool; 2])[1 - p]);
                plain.push([wins(0), wins(1)]);
            }
            let least = (1..).find(|period| (200..400).all(|heap| plain[heap] == plain[heap - period]));
            assert_eq!(amounts.cycle(1000, &budget, &solver).unwrap().map(|cycle| cycle.period), least);
            for (heap, mover) in itertools::iproduct!((0..400).step_by(7), Player::BOTH) {
                assert_eq!(amounts.wins(&heap.into(), mover, &budget, &solver), Ok(plain[heap][mover as usize]));
            }
        }
    }
}
