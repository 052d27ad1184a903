//! The marks that a question is worth, or has earned.

use super::RBig;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Counted in hundredths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Points(u64);

impl Points {
    pub const ONE: Points = Points(100);
    pub const MOST: u32 = 1_000_000;

    pub fn new(x: &RBig) -> Option<Points> {
        let hundredths =
            Some(x * RBig::from(100)).filter(|hundredths| hundredths.is_int() && *x <= Points::MOST.into())?;
        hundredths.numerator().try_into().ok().map(Points)
    }

    /// As a number in JSON, which is whole if it can be.
    pub fn json(self) -> serde_json::Value {
        if self.0.is_multiple_of(100) { (self.0 / 100).into() } else { (self.0 as f64 / 100.0).into() }
    }

    /// "1 mark", or "2.5 marks".
    pub fn in_words(self) -> String {
        format!("{self} mark{}", if self == Points::ONE { "" } else { "s" })
    }
}

impl std::ops::AddAssign for Points {
    fn add_assign(&mut self, more: Points) {
        self.0 = self.0.saturating_add(more.0);
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Points>>(all: I) -> Points {
        Points(all.fold(0, |total, points| total.saturating_add(points.0)))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json().fmt(formatter)
    }
}
