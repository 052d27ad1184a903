//! Linear recurrences with constant coefficients.

use super::formula::{combination, list};
use super::{Law, Spelling, Terms};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{RBig, UBig, rational};
use dashu_base::BitTest;

const HIGHEST_ORDER: usize = 24;

pub struct Recurrence {
    start: usize,
    first: Vec<RBig>,
    /// Those of the terms before, the latest last.
    factors: Vec<RBig>,
}

pub(super) fn product(budget: &Budget, a: &RBig, b: &RBig) -> Computed<RBig> {
    budget.spend(4 + (rational::bits(a) + rational::bits(b)) / 64)?;
    rational::product(budget, a, b)
}

fn dot<'a>(budget: &Budget, weights: &[RBig], terms: impl IntoIterator<Item = &'a RBig>) -> Computed<RBig> {
    weights.iter().zip(terms).try_fold(RBig::ZERO, |sum, (a, b)| Ok(sum + product(budget, a, b)?))
}

/// The shortest, by Berlekamp and Massey's algorithm.
pub fn fit(budget: &Budget, Terms { start, values, .. }: Terms) -> Computed<Option<Recurrence>> {
    let (mut connection, mut earlier, mut order, mut gap, mut last_miss) =
        (vec![RBig::ONE], vec![RBig::ONE], 0, 1, RBig::ONE);
    for place in 0..values.len().min(3 * HIGHEST_ORDER) {
        let miss = dot(budget, &connection, values[..=place].iter().rev())?;
        if !miss.is_zero() {
            let (before, ratio) = (connection.clone(), &miss / &last_miss);
            connection.resize(connection.len().max(earlier.len() + gap), RBig::ZERO);
            for (own, other) in connection[gap..].iter_mut().zip(&earlier) {
                *own -= product(budget, &ratio, other)?;
            }
            if 2 * order <= place {
                (order, earlier, gap, last_miss) = (place + 1 - order, before, 0, miss);
            }
        }
        gap += 1;
        if order > HIGHEST_ORDER.min(values.len() / 2) {
            return Ok(None);
        }
    }
    connection.resize(order + 1, RBig::ZERO);
    let factors = connection[1..].iter().rev().map(|own| -own).collect();
    Ok((order > 0).then(|| Recurrence { start, first: values[..order].into(), factors }))
}

impl Recurrence {
    fn formula(&self, name: impl Fn(usize) -> String) -> String {
        combination(self.factors.iter().rev().zip((1..).map(name)))
    }
}

impl Law for Recurrence {
    /// By squaring powers of x, modulo the recurrence's polynomial.
    fn at(&self, budget: &Budget, n: &UBig) -> Computed<RBig> {
        let (steps, order, mut weights) = (n - self.start, self.first.len(), vec![RBig::ONE]);
        for bit in (0..steps.bit_len()).rev() {
            let (odd, mut square) = (usize::from(steps.bit(bit)), vec![RBig::ZERO; 2 * weights.len()]);
            for ((i, a), (j, b)) in itertools::iproduct!(weights.iter().enumerate(), weights.iter().enumerate()) {
                square[i + j + odd] += product(budget, a, b)?;
            }
            while square.len() > order
                && let Some(top) = square.pop()
            {
                let lowest = square.len() - order;
                for (own, factor) in square[lowest..].iter_mut().zip(&self.factors) {
                    *own += product(budget, &top, factor)?;
                }
            }
            weights = square;
        }
        dot(budget, &weights, &self.first)
    }

    fn size(&self) -> usize {
        2 * self.first.len()
    }

    fn words(&self, _: Spelling) -> Vec<String> {
        vec![format!(
            "from n = {} on, a(n) = {}.",
            self.start + self.first.len(),
            self.formula(|back| format!("a(n - {back})"))
        )]
    }

    fn code(&self, spell: Spelling) -> Vec<String> {
        let order = self.first.len();
        let next = self.formula(|back| format!("run[{}]", order + 1 - back));
        vec![
            format!("run = {}", list(&self.first, spell)),
            format!("for _ in {}..n do run = run[2..{order}] + [{next}] end", self.start + 1),
            "return run[1]".into(),
        ]
    }
}
