//! A game's Grundy values, tabulated only as far as they are asked for, or until a period is proved.

use super::arithmetic;
use super::code::Tabulator;
use super::periods::{self, Cycle};
use super::rules::Rules;
use super::sparse::Splitter;
use super::stretches::Stretches;
use super::window::Windows;
use crate::platform::budget::{Budget, Computed, Halt};
use crate::theory::number::UBig;
use std::sync::Arc;

/// Heaps and their values fit in 32 bits.
const MAX_HEAPS: usize = u32::MAX as usize;
/// For a heap beyond any table, the search for a period ends after so many heaps or so much work (some seconds).
const HUNTED_HEAPS: usize = 1 << 25;
const HUNTED_WORK: u64 = 1 << 33;

enum Method {
    Windows(Windows),
    Splitter(Splitter),
    Tabulator(Tabulator),
}

pub struct Sequence {
    rules: Arc<Rules>,
    method: Method,
    values: Vec<u32>,
    cycle: Option<Cycle>,
    /// The length at which a period was last looked for.
    reviewed: usize,
    work: u64,
    /// A period with a saltus that resisted proof, and among how many heaps.
    unproved: Option<(Cycle, usize)>,
    stretches: Stretches,
}

impl Sequence {
    pub fn new(rules: Arc<Rules>) -> Sequence {
        let method = match rules.leaving_two.is_empty() {
            _ if let Some(code) = &rules.code => Method::Tabulator(Tabulator::new(code)),
            true => Method::Windows(Windows::new(&rules)),
            false => Method::Splitter(Splitter::new(&rules)),
        };
        let (cycle, reviewed, work, unproved, stretches) = Default::default();
        Sequence { rules, method, values: vec![0], cycle, reviewed, work, unproved, stretches }
    }

    pub fn known_cycle(&self) -> Option<Cycle> {
        self.cycle
    }

    /// The period, if it is known already or the heaps up to `limit` prove it.
    pub fn cycle(&mut self, limit: usize, budget: &Budget) -> Computed<Option<Cycle>> {
        self.extend(limit, u64::MAX, budget)?;
        if self.cycle.is_none() && self.reviewed < self.values.len() {
            self.review(budget)?;
        }
        Ok(self.cycle)
    }

    /// The period that is seen in the heaps up to `limit`, which have been tabulated.
    pub fn seen(&self, limit: usize, budget: &Budget) -> Computed<Option<Cycle>> {
        periods::seen_rising(&self.values[..self.values.len().min(limit.saturating_add(1))], budget)
    }

    /// A bound on the Grundy value of any sum of heaps up to `last`, if what is known gives one.
    pub fn largest_sum(&self, last: usize) -> Option<u64> {
        let repeating = self.cycle.filter(|cycle| cycle.saltus == 0).map(|_| &self.values[..]);
        Some(self.values.get(..=last).or(repeating)?.iter().fold(0, |bits, value| bits | value).into())
    }

    /// All the heaps with this value, if a saltus that is proved makes them few.
    pub fn heaps_worth(&self, value: &UBig) -> Option<Vec<UBig>> {
        let Cycle { preperiod, period, saltus } = self.cycle.filter(|cycle| cycle.saltus > 0)?;
        let with_value = |(heap, &own): (usize, &u32)| match (*value >= own.into()).then(|| value - own)? {
            gain if heap < preperiod => gain.is_zero().then(|| heap.into()),
            gain => (&gain % saltus == 0).then(|| gain / saltus * period + heap),
        };
        Some(self.values[..preperiod + period].iter().enumerate().filter_map(with_value).collect())
    }

    pub fn value(&mut self, heap: &UBig, budget: &Budget) -> Computed<UBig> {
        match usize::try_from(heap) {
            Ok(heap) if heap < MAX_HEAPS => self.extend(heap, u64::MAX, budget)?,
            _ => self.extend(HUNTED_HEAPS, HUNTED_WORK, budget)?,
        }
        match (usize::try_from(heap).ok().and_then(|heap| self.values.get(heap)), self.cycle) {
            (Some(&value), _) => Ok(value.into()),
            (None, Some(Cycle { preperiod, period, saltus })) => {
                Ok((heap - preperiod) / period * saltus + self.values[preperiod + (heap - preperiod) % period])
            }
            (None, None) => Err(Halt::NoPeriod),
        }
    }

    /// A halt comes only between heaps, so the table is always right as far as it goes.
    fn extend(&mut self, last: usize, max_work: u64, budget: &Budget) -> Computed<()> {
        while self.cycle.is_none() && self.values.len() <= last && self.work < max_work {
            let length = self.values.len();
            if length >= self.reviewed + self.reviewed / 4 + 32 {
                self.review(budget)?;
                continue;
            }
            if length == MAX_HEAPS {
                return Err(Halt::NoPeriod);
            }
            if length == self.values.capacity() {
                budget.reserve(2 * length * size_of::<u32>())?;
            }
            let (value, work) = match &mut self.method {
                Method::Windows(windows) => windows.next(&self.rules, &self.values),
                Method::Splitter(splitter) => match self.stretches.recall(&self.rules, &self.values, budget)? {
                    Some(known) => splitter.adopt(known, budget)?,
                    None => splitter.next(&self.rules, budget)?,
                },
                Method::Tabulator(tabulator) => tabulator.next(&self.values, budget)?,
            };
            self.values.push(value);
            self.work += work as u64;
            budget.count_position();
            budget.spend(1 + work / 32)?;
        }
        Ok(())
    }

    fn review(&mut self, budget: &Budget) -> Computed<()> {
        self.cycle = periods::proved(&self.rules, &self.values, budget)?;
        if let (None, Some(code)) = (self.cycle, &self.rules.code)
            && let Some(cycle) = periods::seen_rising(&self.values, budget)?
            // A proof is costly, and mostly fails again until there are many more heaps.
            && self.unproved.is_none_or(|(tried, length)| tried != cycle || self.values.len() >= 2 * length)
        {
            self.cycle = arithmetic::is_proved(code, &self.values, cycle, budget)?.then_some(cycle);
            self.unproved = Some((cycle, self.values.len()));
        }
        self.reviewed = self.values.len();
        if let (None, Method::Splitter(splitter)) = (self.cycle, &mut self.method) {
            splitter.choose_mask();
        }
        Ok(())
    }
}
