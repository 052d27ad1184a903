//! The quickest way to a game's Grundy values: a formula, a smaller game, or its own sequence.

use super::periods::Cycle;
use super::rules::{Rules, clamped};
use super::sequence::Sequence;
use crate::platform::budget::{Budget, Computed};
use crate::search::Solver;
use crate::theory::number::UBig;
use dashu_base::Gcd;
use parking_lot::Mutex;
use std::sync::Arc;

/// Heaps up to this size are simply tabulated.
const SMALL_HEAP: usize = 1 << 20;

/// In a game that is more than octal, a period is looked for in so many heaps, by how many a move may leave.
const HEAPS_TRIED: [usize; 3] = [100_000, 10_000, 4000];

pub enum NimSequence {
    /// Subtracting any amount from a to b gives heap n the value (n mod (a + b)) div a, by induction on n.
    Interval {
        least: UBig,
        period: UBig,
    },
    /// Multiplying a subtraction set by d repeats each of its values d times (*Winning Ways*, d-plicate games).
    Scaled {
        factor: UBig,
        smaller: Arc<NimSequence>,
    },
    Sequence(Arc<Rules>, Box<Mutex<Sequence>>),
}

impl NimSequence {
    pub fn of(rules: &Arc<Rules>, solver: &Solver) -> Arc<NimSequence> {
        solver.lasting_workspace(rules, || {
            match rules.subtraction_set().map(Vec::as_slice) {
                Some([run]) => {
                    return NimSequence::Interval { least: run.start().clone(), period: run.start() + run.end() };
                }
                Some(runs) if runs.iter().all(|run| run.start() == run.end()) => {
                    let factor = runs.iter().fold(UBig::ZERO, |factor, run| factor.gcd(run.start()));
                    if factor > UBig::ONE {
                        let smaller = runs.iter().map(|run| run.start() / &factor..=run.end() / &factor);
                        return NimSequence::Scaled {
                            smaller: NimSequence::of(&Rules::subtraction(smaller).into(), solver),
                            factor,
                        };
                    }
                }
                _ => {}
            }
            NimSequence::Sequence(rules.clone(), Box::new(Sequence::new(rules.clone()).into()))
        })
    }

    pub fn value(&self, heap: &UBig, solver: &Solver, budget: &Budget) -> Computed<UBig> {
        match self {
            NimSequence::Interval { least, period } => Ok(heap % period / least),
            NimSequence::Scaled { factor, smaller } => smaller.value(&(heap / factor), solver, budget),
            NimSequence::Sequence(rules, sequence) => {
                // Amounts above the heap play no part in it, and would put off the proof of a period.
                if clamped(heap) > SMALL_HEAP
                    && rules.leaving_one.last().is_some_and(|run| run.start() > heap)
                    && let Some(runs) = rules.subtraction_set()
                {
                    let usable = Rules::subtraction(runs.iter().filter(|run| run.start() <= heap).cloned());
                    return NimSequence::of(&usable.into(), solver).value(heap, solver, budget);
                }
                sequence.lock().value(heap, budget)
            }
        }
    }

    /// The proved period, or else the last heap that was looked at.
    pub fn cycle(&self, limit: Option<UBig>, budget: &Budget) -> Computed<Result<Cycle<UBig>, UBig>> {
        Ok(match self {
            NimSequence::Interval { period, .. } => {
                Ok(Cycle { preperiod: UBig::ZERO, period: period.clone(), saltus: UBig::ZERO })
            }
            NimSequence::Scaled { factor, smaller } => smaller
                .cycle(limit.map(|limit| limit / factor), budget)?
                .map(|cycle| Cycle { preperiod: cycle.preperiod * factor, period: cycle.period * factor, ..cycle })
                .map_err(|last| (last + 1u8) * factor - 1u8),
            NimSequence::Sequence(rules, sequence) => {
                // A proof needs several times as many heaps as one move can take.
                let usual = match &rules.code {
                    Some(code) => HEAPS_TRIED[code.most_heaps().max(1) - 1].max(8 * code.first.len()),
                    None => rules.reach().saturating_mul(8).clamp(1_000_000, 50_000_000),
                };
                let limit = limit.unwrap_or(usual.into());
                let cycle = sequence.lock().cycle(clamped(&limit), budget)?;
                cycle.map(Cycle::widened).ok_or(limit)
            }
        })
    }

    /// A bound on the Grundy values of sums of heaps up to this one, whose value has been found.
    pub fn largest_sum(&self, heap: &UBig) -> Option<u64> {
        match self {
            // These games split no heap.
            NimSequence::Interval { least, period } => (heap.min(period) / least).try_into().ok(),
            NimSequence::Scaled { factor, smaller } => smaller.largest_sum(&(heap / factor)),
            NimSequence::Sequence(_, sequence) => sequence.lock().largest_sum(clamped(heap)),
        }
    }

    /// What a tabulated game's sequence says.
    pub fn ask<T>(&self, question: impl FnOnce(&Sequence) -> Option<T>) -> Option<T> {
        if let NimSequence::Sequence(_, sequence) = self { question(&sequence.lock()) } else { None }
    }
}
