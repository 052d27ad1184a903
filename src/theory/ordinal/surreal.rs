//! Quotients of polynomials in ω, which are an ordered field of surreal numbers.

use super::divisors::cancelled;
use super::polynomial::Polynomial;
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{IBig, RBig};
use dashu_base::UnsignedAbs;
use std::cmp::Ordering;

/// In lowest terms, with a bottom that is positive and whose last exponent is zero. So equal numbers are the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surreal {
    top: Polynomial,
    bottom: Polynomial,
}

impl From<Polynomial> for Surreal {
    fn from(top: Polynomial) -> Surreal {
        Surreal { top, bottom: Polynomial::one() }
    }
}

impl From<RBig> for Surreal {
    fn from(x: RBig) -> Surreal {
        let (top, bottom) = x.into_parts();
        Surreal { top: top.into(), bottom: bottom.into() }
    }
}

fn last_exponent(a: &Polynomial) -> Polynomial {
    a.terms().last().map(|last| last.exponent.clone()).unwrap_or_default()
}

impl Surreal {
    /// The quotient of two polynomials that have no common factor.
    fn of_coprime(budget: &Budget, top: &Polynomial, bottom: &Polynomial) -> Computed<Surreal> {
        let sign = if bottom.sign().is_lt() { IBig::NEG_ONE } else { IBig::ONE };
        let unit = Polynomial::monomial(last_exponent(bottom).negative(), sign)?;
        Ok(Surreal { top: top.times(budget, &unit)?, bottom: bottom.times(budget, &unit)? })
    }

    /// The numerator and the denominator as they are written, with no negative power of ω.
    pub fn parts(&self, budget: &Budget) -> Computed<[Polynomial; 2]> {
        let least = last_exponent(&self.top).min(Polynomial::ZERO);
        Ok([self.top.lowered(budget, &least)?, self.bottom.lowered(budget, &least)?])
    }

    pub fn as_polynomial(&self) -> Option<&Polynomial> {
        self.bottom.is_one().then_some(&self.top)
    }

    pub fn as_ordinal(&self) -> Option<&Polynomial> {
        self.as_polynomial().filter(|polynomial| polynomial.is_ordinal())
    }

    pub fn as_rational(&self) -> Option<RBig> {
        Some(RBig::from_parts(self.top.as_integer()?, self.bottom.as_natural()?))
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        self.top.sign()
    }

    /// `Greater` if it is infinite, and `Less` if it is infinitesimal or zero.
    pub fn scale(&self) -> Ordering {
        let firsts = self.top.terms().first().zip(self.bottom.terms().first());
        firsts.map_or(Ordering::Less, |(top, bottom)| top.exponent.cmp(&bottom.exponent))
    }

    pub fn negative(&self) -> Surreal {
        Surreal { top: self.top.negative(), bottom: self.bottom.clone() }
    }

    /// The caller rules out zero.
    pub fn reciprocal(&self, budget: &Budget) -> Computed<Surreal> {
        Surreal::of_coprime(budget, &self.bottom, &self.top)
    }

    pub fn plus(&self, budget: &Budget, other: &Surreal) -> Computed<Surreal> {
        let [only_mine, only_theirs] = cancelled(budget, &self.bottom, &other.bottom)?;
        let top = self.top.times(budget, &only_theirs)?.plus(budget, &other.top.times(budget, &only_mine)?)?;
        if top.is_zero() {
            return Ok(top.into());
        }
        // A factor of the other bottom alone cannot cancel.
        let [top, mine] = cancelled(budget, &top, &self.bottom)?;
        Surreal::of_coprime(budget, &top, &mine.times(budget, &only_theirs)?)
    }

    pub fn times(&self, budget: &Budget, other: &Surreal) -> Computed<Surreal> {
        if self.top.is_zero() || other.top.is_zero() {
            return Ok(Polynomial::ZERO.into());
        }
        let ([a, d], [c, b]) =
            (cancelled(budget, &self.top, &other.bottom)?, cancelled(budget, &other.top, &self.bottom)?);
        Surreal::of_coprime(budget, &a.times(budget, &c)?, &b.times(budget, &d)?)
    }

    /// The caller rules out a negative power of zero.
    pub fn power(&self, budget: &Budget, exponent: &IBig) -> Computed<Surreal> {
        let count = exponent.unsigned_abs();
        let raised = Surreal { top: self.top.power(budget, &count)?, bottom: self.bottom.power(budget, &count)? };
        if *exponent < IBig::ZERO { raised.reciprocal(budget) } else { Ok(raised) }
    }

    pub fn compare(&self, budget: &Budget, other: &Surreal) -> Computed<Ordering> {
        budget.spend(self.top.size() + other.top.size())?;
        if self.bottom == other.bottom {
            return Ok(self.top.cmp(&other.top));
        }
        Ok(self.top.times(budget, &other.bottom)?.cmp(&other.top.times(budget, &self.bottom)?))
    }
}
