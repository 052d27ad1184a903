//! Ranges of numbers, which are never listed until they must be.

use super::collections::Items;
use crate::eval::Value;
use crate::eval::failure::{Run, fail};
use crate::number::{IBig, RBig, UBig};
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Range {
    pub first: RBig,
    pub last: RBig,
    pub step: RBig,
}

impl Range {
    pub fn count(&self) -> UBig {
        let steps = ((&self.last - &self.first) / &self.step).floor();
        UBig::try_from(steps + IBig::ONE).unwrap_or_default()
    }

    /// The member at `index`, counted from 0.
    pub fn member(&self, index: impl Into<RBig>) -> RBig {
        &self.first + &self.step * index.into()
    }

    pub fn contains(&self, x: &RBig) -> bool {
        let index = (x - &self.first) / &self.step;
        index.is_int() && index >= RBig::ZERO && index < self.count().into()
    }

    pub fn iterate(self: &Rc<Self>) -> Items {
        let word = |x: &RBig| i64::try_from(x.numerator()).ok().filter(|n| x.is_int() && n.unsigned_abs() < 1 << 62);
        match (word(&self.first), word(&self.last), word(&self.step)) {
            (Some(first), Some(last), Some(step)) => Items::integers(first, last, step),
            _ => {
                Items::Numbers { range: self.clone(), index: 0, count: u64::try_from(self.count()).unwrap_or(u64::MAX) }
            }
        }
    }
}

/// The range from a first number to a last, by a step.
pub fn range(parts: &[Value; 3]) -> Run<Value> {
    let number = |part: &Value| {
        part.as_number().map_or_else(|| fail(format!("a range is made of numbers, not of {}", part.described())), Ok)
    };
    let range = Range { first: number(&parts[0])?, last: number(&parts[1])?, step: number(&parts[2])? };
    if range.step == RBig::ZERO { fail("a range's step cannot be zero") } else { Ok(Value::Range(range.into())) }
}
