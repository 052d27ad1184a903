//! Who wins a partizan subtraction game. Its outcomes are periodic in the end (Fraenkel and Kotzig).
//!
//! Once a heap allows every move, its outcome follows from those of as many heaps before it as the largest amount. So if a stretch
//! of that length comes again, all that follows it does too. The same holds of a heap's outcomes beside all the followers of a game,
//! and other such heaps are best left as they are, since their values grow far faster than they do.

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
/// Other heaps join a table that stays this narrow, or that has no more entries than this without any period.
const WIDEST: usize = 1 << 13;
const MOST_ENTRIES: usize = 1 << 28;

/// Left's amounts and Right's, in order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Amounts(pub [Vec<usize>; 2]);

/// What is added to the heap. Each of its positions has a place, with the follower as its lowest digit and then the heaps' sizes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Beside {
    /// For each follower of a game, the places of Left's options and Right's, which come before it.
    followers: Vec<[Vec<usize>; 2]>,
    heaps: Vec<(Amounts, usize)>,
}

/// Whether the mover wins some heaps plus a game, unless the table would be too wide.
pub fn wins(
    mut heaps: Vec<(Amounts, UBig)>,
    rest: Game,
    mover: Player,
    engine: &Engine,
    solver: &Solver,
) -> Computed<Option<bool>> {
    heaps.sort_by(|a, b| a.1.cmp(&b.1));
    let Some(((amounts, heap), mut beside)) = heaps.pop().zip(Beside::of(engine, rest)?) else { return Ok(None) };
    beside.heaps.extend(heaps.into_iter().map(|(amounts, size)| (amounts, size.try_into().unwrap_or(usize::MAX))));
    if !beside.heaps.is_empty() && beside.width() > WIDEST && &heap * beside.width() > MOST_ENTRIES.into() {
        return Ok(None);
    }
    amounts.wins(&heap, &beside, mover, &engine.budget, solver).map(Some)
}

impl Beside {
    fn nothing() -> Beside {
        Beside { followers: vec![Default::default()], heaps: Vec::new() }
    }

    fn width(&self) -> usize {
        self.heaps.iter().fold(self.followers.len(), |width, heap| width.saturating_mul(heap.1.saturating_add(1)))
    }

    /// `None` if the game was born too late.
    fn of(engine: &Engine, game: Game) -> Computed<Option<Beside>> {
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
        sides.collect::<Computed<_>>().map(|followers| Some(Beside { followers, heaps: Vec::new() }))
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
        let (known, width) = (&mut *known.lock(), beside.width());
        while known.cycle.is_none() && known.wins.len() / width <= last {
            let heaps = known.wins.len() / width;
            let end = last.min(2 * heaps + 64);
            budget.reserve(end.saturating_mul(32 + 2 * width))?;
            let all = beside.heaps.iter().map(|(amounts, size)| (amounts, size + 1)).chain([(self, end + 1)]);
            let (all, followers) = (all.collect::<Vec<_>>(), beside.followers.len());
            for entry in known.wins.len()..(end + 1) * width {
                let (follower, mut sizes, mut stride) = (entry % followers, entry / followers, followers);
                let (options, loses) =
                    (&beside.followers[follower], |after: usize, p: usize| !known.wins[after][1 - p]);
                let mut wins = [0, 1].map(|p| options[p].iter().any(|to| loses(entry - follower + to, p)));
                budget.spend(1 + (options[0].len() + options[1].len()) / 4)?;
                for &(Amounts(amounts), radix) in &all {
                    budget.spend((amounts[0].len() + amounts[1].len()) / 4)?;
                    let taken = |p: usize| amounts[p].iter().take_while(move |&&k| k <= sizes % radix);
                    wins = [0, 1].map(|p| wins[p] || taken(p).any(|k| loses(entry - k * stride, p)));
                    (sizes, stride) = (sizes / radix, stride * radix);
                }
                known.wins.push(wins);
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

    fn wins(&self, heap: &UBig, beside: &Beside, mover: Player, budget: &Budget, solver: &Solver) -> Computed<bool> {
        let (small, width) = (usize::try_from(heap).unwrap_or(usize::MAX), beside.width());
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
