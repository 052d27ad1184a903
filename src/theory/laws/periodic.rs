//! A polynomial for each residue, from some term on. That includes a period, with or without a saltus.

use super::formula::{combination, first_terms, list};
use super::{Law, Spelling, Terms};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{RBig, UBig, rational};
use itertools::Itertools;

const HIGHEST_DEGREE: usize = 8;
const MOST_CANDIDATES: usize = 12;

pub struct Periodic {
    start: usize,
    exceptions: Vec<RBig>,
    /// For each residue of n, the coefficients from the highest.
    polynomials: Vec<Vec<RBig>>,
}

/// Newton's interpolation, through values at `first` and at each `step` after it.
fn through(first: usize, step: usize, mut values: Vec<RBig>) -> Vec<RBig> {
    for level in 1..values.len() {
        for place in (level..values.len()).rev() {
            values[place] = (&values[place] - &values[place - 1]) / RBig::from(level * step);
        }
    }
    values.into_iter().enumerate().rev().fold(Vec::new(), |higher, (place, own)| {
        let (root, lower) = (RBig::from(first + place * step), [RBig::ZERO].into_iter().chain(higher.clone()));
        higher.into_iter().chain([own]).zip(lower).map(|(shifted, kept)| shifted - kept * &root).collect()
    })
}

pub fn fit(budget: &Budget, Terms { start, values, are_numbers }: Terms) -> Computed<Vec<Periodic>> {
    let mut found = Vec::new();
    for degree in 0..=if are_numbers { HIGHEST_DEGREE } else { 0 } {
        // Those of a difference of one order more, which a polynomial of this degree makes zero.
        let weights = (0..=degree as i64 + 1)
            .scan(1, |weight, k| Some(std::mem::replace(weight, *weight * (k - 1 - degree as i64) / (k + 1))));
        let (weights, mut periods) = (weights.map(RBig::from).collect_vec(), Vec::new());
        for period in 1..=values.len() / (degree + 2) {
            let differences = |&first: &usize| {
                weights
                    .iter()
                    .enumerate()
                    .map(|(k, weight)| weight * &values[first + k * period])
                    .fold(RBig::ZERO, |sum, term| sum + term)
            };
            let places = (0..values.len() - (degree + 1) * period).rev();
            if periods.len() == MOST_CANDIDATES {
                break;
            }
            // A multiple of a period holds wherever that does, so it is news only if it holds at the term before.
            let is_news = |&(own, from): &(usize, usize)| {
                period % own != 0
                    || from.checked_sub(1).is_some_and(|last| last < places.len() && differences(&last).is_zero())
            };
            if !periods.iter().all(is_news) {
                continue;
            }
            let held = places.clone().take_while(|first| differences(first).is_zero()).count();
            budget.spend((held + 1) * weights.len() * (4 + rational::bits(&values[values.len() - 1]) / 64))?;
            let settled = places.len() - held;
            // It must have been seen to repeat, and hold for half of the terms that it is fitted to.
            if held < period
                || 2 * settled > values.len()
                || periods.iter().any(|&(own, from)| period % own == 0 && from <= settled)
            {
                continue;
            }
            periods.push((period, settled));
            let polynomial = |residue: usize| {
                let first = settled + (residue + period - (start + settled) % period) % period;
                through(
                    start + first,
                    period,
                    values[first..].iter().step_by(period).take(degree + 1).cloned().collect(),
                )
            };
            let polynomials = (0..period).map(polynomial).collect_vec();
            if degree == 0 || polynomials.iter().any(|own| !own[0].is_zero()) {
                found.push(Periodic { start, exceptions: values[..settled].into(), polynomials });
            }
        }
    }
    Ok(found)
}

impl Periodic {
    /// What each period adds, if that is the same throughout.
    fn saltus(&self) -> Option<RBig> {
        let slopes = self.polynomials.iter().map(|own| if let [slope, _] = &own[..] { Some(slope) } else { None });
        Some(slopes.into_iter().all_equal_value().ok()?? * RBig::from(self.polynomials.len()))
    }

    fn formulas(&self, spell: Spelling) -> Vec<String> {
        let power = |exponent| if exponent < 2 { "n".repeat(exponent) } else { format!("n ** {exponent}") };
        let formula = |own: &Vec<RBig>| {
            if let [only] = &own[..] {
                spell(only)
            } else {
                combination(own.iter().zip((0..own.len()).rev().map(power)))
            }
        };
        self.polynomials.iter().map(formula).collect()
    }
}

impl Law for Periodic {
    fn at(&self, budget: &Budget, n: &UBig) -> Computed<RBig> {
        if let Some(early) = usize::try_from(n).ok().and_then(|n| self.exceptions.get(n - self.start)) {
            return Ok(early.clone());
        }
        let n_exactly = RBig::from(n.clone());
        self.polynomials[n % self.polynomials.len()]
            .iter()
            .try_fold(RBig::ZERO, |sum, own| Ok(super::recurrence::product(budget, &sum, &n_exactly)? + own))
    }

    fn size(&self) -> usize {
        self.exceptions.len()
            + self.saltus().map_or_else(|| self.polynomials.iter().map(Vec::len).sum(), |_| self.polynomials.len() + 1)
    }

    fn words(&self, spell: Spelling) -> Vec<String> {
        let (period, from) = (self.polynomials.len(), self.start + self.exceptions.len());
        let law = match (&self.formulas(spell)[..], self.saltus()) {
            ([only], _) => format!("a(n) = {only}"),
            (_, Some(saltus)) => format!("the terms have the period {period}, with the saltus {saltus}"),
            _ if self.polynomials[0].len() == 1 => format!("the terms have the period {period}"),
            _ => format!("a(n) is a polynomial in n for each remainder of n divided by {period}"),
        };
        vec![format!("from n = {from} on, {law}.")]
    }

    fn code(&self, spell: Spelling) -> Vec<String> {
        let period = self.polynomials.len();
        let law = match (&self.formulas(spell)[..], self.saltus()) {
            ([only], _) => only.clone(),
            (_, Some(saltus)) => {
                let firsts = self
                    .polynomials
                    .iter()
                    .zip(0usize..)
                    .map(|(own, n)| &own[0] * RBig::from(n) + &own[1])
                    .collect_vec();
                combination([
                    (&RBig::ONE, format!("{}[n % {period} + 1]", list(&firsts, spell))),
                    (&saltus, format!("(n // {period})")),
                ])
            }
            (formulas, _) => format!("[{}][n % {period} + 1]", formulas.join(", ")),
        };
        first_terms(self.start, &self.exceptions, spell).into_iter().chain([format!("return {law}")]).collect()
    }
}
