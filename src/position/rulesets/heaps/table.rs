//! The quickest way to a game's Grundy values: a formula, a smaller game, or its own sequence.

use super::periods::Cycle;
use super::rules::{Rules, clamped};
use super::sequence::Sequence;
use crate::budget::{Budget, Computed};
use crate::number::UBig;
use crate::position::Solver;
use dashu_base::Gcd;
use parking_lot::Mutex;
use std::sync::Arc;

/// Heaps up to this size are simply tabulated.
const SMALL_HEAP: usize = 1 << 20;

pub enum Table {
    /// Subtracting any amount from a to b gives heap n the value (n mod (a + b)) div a, by induction on n.
    Interval {
        least: UBig,
        period: UBig,
    },
    /// Multiplying a subtraction set by d repeats each of its values d times (*Winning Ways*, d-plicate games).
    Scaled {
        factor: UBig,
        smaller: Arc<Table>,
    },
    Sequence(Arc<Rules>, Box<Mutex<Sequence>>),
}

impl Table {
    pub fn of(rules: &Arc<Rules>, solver: &Solver) -> Arc<Table> {
        solver.lasting_workspace(rules, || {
            match rules.subtraction_set().map(Vec::as_slice) {
                Some([run]) => return Table::Interval { least: run.start().clone(), period: run.start() + run.end() },
                Some(runs) if runs.iter().all(|run| run.start() == run.end()) => {
                    let factor = runs.iter().fold(UBig::ZERO, |factor, run| factor.gcd(run.start()));
                    if factor > UBig::ONE {
                        let smaller = runs.iter().map(|run| run.start() / &factor..=run.end() / &factor);
                        return Table::Scaled {
                            smaller: Table::of(&Rules::subtraction(smaller).into(), solver),
                            factor,
                        };
                    }
                }
                _ => {}
            }
            Table::Sequence(rules.clone(), Box::new(Sequence::new(rules.clone()).into()))
        })
    }

    pub fn value(&self, heap: &UBig, solver: &Solver, budget: &Budget) -> Computed<UBig> {
        match self {
            Table::Interval { least, period } => Ok(heap % period / least),
            Table::Scaled { factor, smaller } => smaller.value(&(heap / factor), solver, budget),
            Table::Sequence(rules, sequence) => {
                // Amounts above the heap play no part in it, and would put off the proof of a period.
                if clamped(heap) > SMALL_HEAP
                    && rules.leaving_one.last().is_some_and(|run| run.start() > heap)
                    && let Some(runs) = rules.subtraction_set()
                {
                    let usable = Rules::subtraction(runs.iter().filter(|run| run.start() <= heap).cloned());
                    return Table::of(&usable.into(), solver).value(heap, solver, budget);
                }
                Ok(sequence.lock().value(heap, budget)?.into())
            }
        }
    }

    /// The proved period, or else the last heap that was looked at.
    pub fn cycle(&self, limit: Option<UBig>, budget: &Budget) -> Computed<Result<Cycle<UBig>, UBig>> {
        Ok(match self {
            Table::Interval { period, .. } => Ok(Cycle { preperiod: UBig::ZERO, period: period.clone() }),
            Table::Scaled { factor, smaller } => smaller
                .cycle(limit.map(|limit| limit / factor), budget)?
                .map(|cycle| Cycle { preperiod: cycle.preperiod * factor, period: cycle.period * factor })
                .map_err(|last| (last + 1u8) * factor - 1u8),
            Table::Sequence(rules, sequence) => {
                // A proof needs several times as many heaps as one move can take.
                let limit =
                    limit.unwrap_or_else(|| rules.reach().saturating_mul(8).clamp(1_000_000, 50_000_000).into());
                let cycle = sequence.lock().cycle(clamped(&limit), budget)?;
                cycle.map(|cycle| Cycle { preperiod: cycle.preperiod.into(), period: cycle.period.into() }).ok_or(limit)
            }
        })
    }

    /// The period of a tabulated game, if it has been proved already.
    pub fn known_cycle(&self) -> Option<Cycle> {
        if let Table::Sequence(_, sequence) = self { sequence.lock().known_cycle() } else { None }
    }
}
