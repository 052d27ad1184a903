//! Who wins a partizan subtraction game. Its outcomes are periodic in the end (Fraenkel and Kotzig).
//!
//! Once a heap allows every move, its outcome follows from those of as many heaps before it as the largest amount. So if a stretch
//! of that length comes again, all that follows it does too. The same holds of a heap's outcomes beside all the followers of a game.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::rulesets::heaps::periods::{self, Cycle};
use crate::search::Solver;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// For a heap beyond any table, the search for a period ends here.
const MOST_HEAPS: usize = 1 << 25;
/// A game that is added to the heap widens the table by all its followers.
const LATEST_BIRTHDAY: usize = 1000;

/// Left's amounts and Right's, in order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Amounts(pub [Vec<usize>; 2]);

/// A game that is added to the heap. For each follower, the places of Left's options and Right's, which come before it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Beside(Vec<[Vec<usize>; 2]>);

impl Beside {
    pub fn nothing() -> Beside {
        Beside(vec![Default::default()])
    }

    /// `None` if the game was born too late.
    pub fn of(engine: &Engine, game: Game) -> Computed<Option<Beside>> {
        if engine.birthday(game)? > LATEST_BIRTHDAY.into() {
            return Ok(None);
        }
        let mut followers = Vec::new();
        for follower in engine.followers(game)? {
            followers.push((engine.birthday(follower)?, follower));
        }
        followers.sort_by(|a, b| a.0.cmp(&b.0));
        let places: FxHashMap<Game, usize> = followers.iter().map(|it| it.1).zip(0..).collect();
        let side = |game, player| engine.options(game, player).map(|all| all.iter().map(|it| places[it]).collect());
        let sides = followers.iter().map(|&(_, it)| Ok([side(it, Player::Left)?, side(it, Player::Right)?]));
        sides.collect::<Computed<_>>().map(|sides| Some(Beside(sides)))
    }
}

#[derive(Default)]
struct Outcomes {
    /// For each heap, plus each follower in turn: whether Left and Right win moving first.
    wins: Vec<[bool; 2]>,
    cycle: Option<Cycle>,
}

impl Amounts {
    pub fn largest(&self) -> usize {
        self.0.iter().flatten().copied().max().unwrap_or(0)
    }

    /// Tabulates the heaps up to `last`, or until a period is proved.
    fn ask<T>(
        &self,
        (last, beside): (usize, &Beside),
        budget: &Budget,
        solver: &Solver,
        read: impl FnOnce(&Outcomes) -> T,
    ) -> Computed<T> {
        let known = solver.lasting_workspace(&(self.clone(), beside.clone()), Mutex::<Outcomes>::default);
        let (known, width) = (&mut *known.lock(), beside.0.len());
        while known.cycle.is_none() && known.wins.len() / width <= last {
            let heaps = known.wins.len() / width;
            let end = last.min(2 * heaps + 64);
            budget.reserve(end.saturating_mul(32 + 2 * width))?;
            for entry in known.wins.len()..(end + 1) * width {
                let (heap, options) = (entry / width, &beside.0[entry % width]);
                budget.spend(1 + (self.0[0].len() + self.0[1].len() + options[0].len() + options[1].len()) / 4)?;
                let wins = |mover: usize| {
                    let taken = self.0[mover].iter().take_while(|&&k| k <= heap).map(|k| entry - k * width);
                    let others = options[mover].iter().map(|option| heap * width + option);
                    taken.chain(others).any(|after| !known.wins[after][1 - mover])
                };
                known.wins.push([wins(0), wins(1)]);
            }
            let is_proved = |cycle: &Cycle| end + 1 - cycle.preperiod - cycle.period >= self.largest();
            known.cycle = periods::seen(&known.wins.chunks(width).collect::<Vec<_>>(), budget)?.filter(is_proved);
        }
        Ok(read(known))
    }

    /// The least period, if the heaps up to `last` prove it.
    pub fn cycle(&self, last: usize, budget: &Budget, solver: &Solver) -> Computed<Option<Cycle>> {
        self.ask((last, &Beside::nothing()), budget, solver, |known| known.cycle)
    }

    pub fn wins(
        &self,
        heap: &UBig,
        beside: &Beside,
        mover: Player,
        budget: &Budget,
        solver: &Solver,
    ) -> Computed<bool> {
        let (small, width) = (usize::try_from(heap).unwrap_or(usize::MAX), beside.0.len());
        let read = |Outcomes { wins, cycle }: &Outcomes| {
            let late = |Cycle { preperiod, period, .. }| preperiod + (heap - preperiod) % period;
            let heap = if small < wins.len() / width { small } else { cycle.map(late)? };
            Some(wins[(heap + 1) * width - 1][mover as usize])
        };
        self.ask((small.min(MOST_HEAPS), beside), budget, solver, read)?.ok_or(Halt::NoPeriod)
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
                assert_eq!(
                    amounts.wins(&heap.into(), &Beside::nothing(), mover, &budget, &solver),
                    Ok(plain[heap][mover as usize])
                );
            }
        }
    }
}
