//! Ranges of numbers, which are never listed until they must be.

use super::collections::Items;
use crate::language::eval::Value;
use crate::language::eval::failure::{Run, fail};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{IBig, RBig, UBig, rational};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Range {
    pub first: RBig,
    pub last: RBig,
    pub step: RBig,
    pub count: UBig,
}

/// An integer small enough that the difference of two fits in a word.
fn word(x: &RBig) -> Option<i64> {
    i64::try_from(x.numerator()).ok().filter(|n| x.is_int() && n.unsigned_abs() < 1 << 62)
}

/// How many whole steps lead from one number towards another.
fn steps(budget: &Budget, from: &RBig, to: &RBig, step: &RBig) -> Computed<IBig> {
    // Inner loops make small ranges by the million.
    if let (Some(from), Some(to), Some(step)) = (word(from), word(to), word(step)) {
        return Ok(((to - from) * step.signum()).div_euclid(step.abs()).into());
    }
    rational::apply(budget, &rational::apply(budget, to, from, |to, from| to - from)?, step, rational::floor_quotient)
}

impl Range {
    /// For a step that is not zero.
    pub fn new(budget: &Budget, first: RBig, last: RBig, step: RBig) -> Computed<Range> {
        let count = UBig::try_from(steps(budget, &first, &last, &step)? + IBig::ONE).unwrap_or_default();
        Ok(Range { first, last, step, count })
    }

    /// The member at `index`, counted from 0.
    pub fn member(&self, budget: &Budget, index: impl Into<RBig>) -> Computed<RBig> {
        rational::apply(budget, &self.first, &rational::product(budget, &self.step, &index.into())?, |x, y| x + y)
    }

    pub fn contains(&self, budget: &Budget, x: &RBig) -> Computed<bool> {
        let index = steps(budget, &self.first, x, &self.step)?;
        Ok(UBig::try_from(index.clone()).is_ok_and(|index| index < self.count) && self.member(budget, index)? == *x)
    }

    /// The offsets from 0 that it picks as a slice, if it simply counts up from a positive index.
    pub fn offsets(&self) -> Option<std::ops::Range<usize>> {
        let (first, last) = (word(&self.first).filter(|_| self.step.is_one())?, word(&self.last)?);
        Some(usize::try_from(first - 1).ok()?..usize::try_from(last).ok()?)
    }

    /// Its first number, its last and its step, if they are small integers.
    pub fn words(&self) -> Option<[i64; 3]> {
        Some([word(&self.first)?, word(&self.last)?, word(&self.step)?])
    }

    pub fn iterate(&self) -> Items {
        match self.words() {
            Some([first, last, step]) => Items::integers(first, last, step),
            None => Items::Numbers {
                next: self.first.clone(),
                step: self.step.clone(),
                left: u64::try_from(&self.count).unwrap_or(u64::MAX),
            },
        }
    }
}

/// The range from a first number to a last, by a step.
pub fn range(budget: &Budget, parts: &[Value; 3]) -> Run<Value> {
    let number = |part: &Value| {
        part.as_number().map_or_else(|| fail(format!("a range is made of numbers, not of {}", part.described())), Ok)
    };
    let (first, last, step) = (number(&parts[0])?, number(&parts[1])?, number(&parts[2])?);
    if step.is_zero() {
        fail("a range's step cannot be zero")
    } else {
        Ok(Value::Range(Range::new(budget, first, last, step)?.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_in_words_agree_with_exact_division() {
        let edge = (1i64 << 62) - 1;
        let numbers = [-edge - 1, -edge, -7, -2, -1, 0, 1, 3, 6, edge, edge + 1].map(RBig::from);
        for (from, to, step) in itertools::iproduct!(&numbers, &numbers, numbers.iter().filter(|step| !step.is_zero()))
        {
            assert_eq!(steps(&Budget::default(), from, to, step), Ok(((to - from) / step).floor()));
        }
    }
}
