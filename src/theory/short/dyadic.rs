//! Dyadic rationals in 32 bits: fixed point when they fit, else an index into the store.

use super::Engine;
use crate::theory::number::{IBig, RBig, UBig, rational};
use std::cmp::Ordering;
use std::ops::Bound;

/// An even word is the number times 2^16. An odd word holds an index. Each number has one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Default)]
pub struct Dyadic(i32);

const PLACES: usize = 16;

impl Dyadic {
    pub const ZERO: Dyadic = Dyadic(0);

    #[inline]
    pub const fn integer(n: i16) -> Dyadic {
        Dyadic((n as i32) << PLACES)
    }

    #[inline]
    pub(super) fn to_bits(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn from_bits(bits: u32) -> Dyadic {
        Dyadic(bits as i32)
    }

    pub(super) fn at_index(index: u32) -> Dyadic {
        Dyadic::from_bits(index << 1 | 1)
    }

    /// A word that orders as the number does, if the number is in fixed point.
    #[inline]
    pub fn fixed(self) -> Option<i32> {
        (self.0 & 1 == 0).then_some(self.0)
    }

    #[inline]
    pub fn small_integer(self) -> Option<i32> {
        (self.0.trailing_zeros() as usize >= PLACES).then_some(self.0 >> PLACES)
    }
}

impl Engine {
    /// The word for `x`, whose denominator is a power of two.
    pub fn dyadic(&self, x: &RBig) -> Dyadic {
        let exponent = rational::exponent(x);
        if exponent < PLACES
            && let Ok(numerator) = i32::try_from(x.numerator())
            && let Ok(fixed) = i32::try_from(i64::from(numerator) << (PLACES - exponent))
        {
            return Dyadic(fixed);
        }
        self.budget.note_bits(rational::bits(x));
        Dyadic::at_index(self.store.numbers.lock().index_of(x))
    }

    pub fn rational(&self, x: Dyadic) -> RBig {
        match x.fixed() {
            Some(fixed) => RBig::from_parts(IBig::from(fixed), UBig::ONE << PLACES),
            None => {
                let large = self.store.numbers.lock().get(x.to_bits() >> 1).clone();
                self.budget.note_bits(rational::bits(&large));
                large
            }
        }
    }

    #[inline]
    pub fn plus(&self, x: Dyadic, y: Dyadic) -> Dyadic {
        match x.0.checked_add(y.0) {
            Some(sum) if (x.0 | y.0) & 1 == 0 => Dyadic(sum),
            _ => self.combine_large(x, y, |x, y| x + y),
        }
    }

    #[inline]
    pub fn minus(&self, x: Dyadic, y: Dyadic) -> Dyadic {
        match x.0.checked_sub(y.0) {
            Some(difference) if (x.0 | y.0) & 1 == 0 => Dyadic(difference),
            _ => self.combine_large(x, y, |x, y| x - y),
        }
    }

    #[cold]
    #[inline(never)]
    fn combine_large(&self, x: Dyadic, y: Dyadic, operation: fn(RBig, RBig) -> RBig) -> Dyadic {
        if y == Dyadic::ZERO { x } else { self.dyadic(&operation(self.rational(x), self.rational(y))) }
    }

    #[inline]
    pub fn order(&self, x: Dyadic, y: Dyadic) -> Ordering {
        if (x.0 | y.0) & 1 == 0 { x.0.cmp(&y.0) } else { self.order_large(x, y) }
    }

    #[inline]
    pub fn below(&self, x: Dyadic, y: Dyadic) -> bool {
        if (x.0 | y.0) & 1 == 0 { x.0 < y.0 } else { self.order_large(x, y).is_lt() }
    }

    #[cold]
    #[inline(never)]
    fn order_large(&self, x: Dyadic, y: Dyadic) -> Ordering {
        if x == y { Ordering::Equal } else { self.rational(x).cmp(&self.rational(y)) }
    }

    /// The simplest number in an interval that holds one.
    pub(super) fn simplest(&self, low: Bound<Dyadic>, high: Bound<Dyadic>) -> Dyadic {
        simplest_fixed(low, high).unwrap_or_else(|| {
            let (low, high) = (low.map(|x| self.rational(x)), high.map(|x| self.rational(x)));
            self.dyadic(&rational::simplest_between(low.as_ref(), high.as_ref()))
        })
    }
}

fn simplest_fixed(low: Bound<Dyadic>, high: Bound<Dyadic>) -> Option<Dyadic> {
    let word = |bound: Bound<Dyadic>, inward: i64| match bound {
        Bound::Included(x) => x.fixed().map(i64::from),
        Bound::Excluded(x) => x.fixed().map(|fixed| i64::from(fixed) + inward),
        Bound::Unbounded => Some(-inward << 40),
    };
    let positive = |least: i64, greatest: i64| {
        let integer = ((least - 1) | ((1 << PLACES) - 1)) + 1;
        // Failing an integer, keep the bits that the ends share and the first in which they differ.
        if integer <= greatest { integer } else { greatest & (-1 << ((least - 1) ^ greatest).ilog2()) }
    };
    let simplest = match (word(low, 1)?, word(high, -1)?) {
        (least, greatest) if least > 0 => positive(least, greatest),
        (least, greatest) if greatest < 0 => -positive(-greatest, -least),
        _ => 0,
    };
    Dyadic(i32::try_from(simplest).ok()?).fixed().map(Dyadic)
}
