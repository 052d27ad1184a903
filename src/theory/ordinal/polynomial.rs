//! Integer combinations of powers of ω, whose exponents are such combinations too.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::theory::number::{IBig, RBig, UBig, rational};
use dashu_base::BitTest;
use itertools::{EitherOrBoth, Itertools};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

/// These two bound the time and the stack of what cannot stop part of the way: comparing, hashing and dropping.
const MAX_TERMS: usize = 1 << 22;
const MAX_HEIGHT: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub exponent: Polynomial,
    pub coefficient: IBig,
}

/// In Conway's normal form: exponents fall, and no coefficient is zero. Its order is that of the surreal numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(Option<Arc<Terms>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Terms {
    /// How many terms are written, counting those in exponents.
    size: usize,
    height: usize,
    terms: Vec<Term>,
}

/// An operation on coefficients that a halt can reach however large they are.
pub(super) fn on_integers<T: Send + 'static>(
    budget: &Budget,
    [a, b]: [&IBig; 2],
    operation: fn(&IBig, &IBig) -> T,
) -> Computed<T> {
    const SLOW_BITS: usize = 1 << 18;
    let bits = a.bit_len() + b.bit_len();
    if bits > rational::MAX_BITS {
        return Err(Halt::NumberTooLarge);
    }
    budget.reserve(64 + bits / 2)?;
    if bits < SLOW_BITS || a.bit_len().min(b.bit_len()) <= 64 {
        return Ok(operation(a, b));
    }
    let (a, b) = (a.clone(), b.clone());
    budget.detached(move || operation(&a, &b))
}

/// Terms that are being added up.
#[derive(Default)]
pub(super) struct Sum(pub BTreeMap<Polynomial, IBig>);

impl Sum {
    pub fn add(&mut self, budget: &Budget, exponent: Polynomial, coefficient: IBig) -> Computed<()> {
        use std::collections::btree_map::Entry;
        budget.spend(4 + exponent.size() + coefficient.bit_len() / 128)?;
        match self.0.entry(exponent) {
            Entry::Vacant(_) if coefficient.is_zero() => {}
            Entry::Vacant(place) => drop(place.insert(coefficient)),
            Entry::Occupied(mut total) => {
                *total.get_mut() += coefficient;
                if total.get().is_zero() {
                    total.remove();
                }
            }
        }
        if self.0.len() > MAX_TERMS { Err(Halt::TooManyTerms) } else { Ok(()) }
    }

    /// Adds a term times some others.
    pub fn add_multiple(&mut self, budget: &Budget, factor: &Term, terms: &[Term]) -> Computed<()> {
        terms.iter().try_for_each(|term| {
            let coefficient = on_integers(budget, [&factor.coefficient, &term.coefficient], |a, b| a * b)?;
            self.add(budget, factor.exponent.plus(budget, &term.exponent)?, coefficient)
        })
    }

    pub fn total(self) -> Computed<Polynomial> {
        Polynomial::new(self.0.into_iter().rev().map(|(exponent, coefficient)| Term { exponent, coefficient }))
    }
}

impl From<IBig> for Polynomial {
    fn from(n: IBig) -> Polynomial {
        Polynomial::unchecked([Term { exponent: Polynomial::ZERO, coefficient: n }])
    }
}

impl From<UBig> for Polynomial {
    fn from(n: UBig) -> Polynomial {
        IBig::from(n).into()
    }
}

impl Polynomial {
    pub const ZERO: Polynomial = Polynomial(None);

    pub fn one() -> Polynomial {
        IBig::ONE.into()
    }

    pub fn omega() -> Polynomial {
        Polynomial::unchecked([Term { exponent: Polynomial::one(), coefficient: IBig::ONE }])
    }

    fn unchecked(terms: impl IntoIterator<Item = Term>) -> Polynomial {
        let terms = terms.into_iter().filter(|term| !term.coefficient.is_zero()).collect_vec();
        let size = terms.iter().fold(terms.len(), |size, term| size.saturating_add(term.exponent.size()));
        let height = terms.iter().map(|term| 1 + term.exponent.0.as_ref().map_or(0, |inner| inner.height)).max();
        Polynomial(height.map(|height| Terms { size, height, terms }.into()))
    }

    /// The sum of terms whose exponents fall.
    pub fn new(terms: impl IntoIterator<Item = Term>) -> Computed<Polynomial> {
        match Polynomial::unchecked(terms) {
            // The innermost exponent is an integer, and no storey of the tower.
            Polynomial(Some(made)) if made.size > MAX_TERMS || made.height - 1 > MAX_HEIGHT => Err(Halt::TooManyTerms),
            made => Ok(made),
        }
    }

    pub fn monomial(exponent: Polynomial, coefficient: IBig) -> Computed<Polynomial> {
        Polynomial::new([Term { exponent, coefficient }])
    }

    pub fn terms(&self) -> &[Term] {
        self.0.as_ref().map_or(&[], |inner| &inner.terms)
    }

    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(0, |inner| inner.size)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_one(&self) -> bool {
        matches!(self.terms(), [only] if only.exponent.is_zero() && only.coefficient.is_one())
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        self.terms().first().map_or(Ordering::Equal, |first| first.coefficient.cmp(&IBig::ZERO))
    }

    pub fn as_integer(&self) -> Option<IBig> {
        match self.terms() {
            [] => Some(IBig::ZERO),
            [only] if only.exponent.is_zero() => Some(only.coefficient.clone()),
            _ => None,
        }
    }

    pub fn as_natural(&self) -> Option<UBig> {
        self.as_integer()?.try_into().ok()
    }

    pub fn is_ordinal(&self) -> bool {
        self.terms().iter().all(|term| term.coefficient > IBig::ZERO && term.exponent.is_ordinal())
    }

    pub fn coefficient(&self, exponent: &Polynomial) -> IBig {
        let place = self.terms().binary_search_by(|term| exponent.cmp(&term.exponent));
        place.map_or(IBig::ZERO, |place| self.terms()[place].coefficient.clone())
    }

    pub fn negative(&self) -> Polynomial {
        let negated = |term: &Term| Term { exponent: term.exponent.clone(), coefficient: -&term.coefficient };
        Polynomial::unchecked(self.terms().iter().map(negated))
    }

    /// Combines the coefficients of like powers. Two zeros must give zero.
    pub(super) fn merged(
        &self,
        budget: &Budget,
        other: &Polynomial,
        combine: fn(&IBig, &IBig) -> IBig,
    ) -> Computed<Polynomial> {
        budget.spend(1 + self.size() + other.size())?;
        let pairs = self.terms().iter().merge_join_by(other.terms(), |a, b| b.exponent.cmp(&a.exponent));
        Polynomial::new(pairs.map(|pair| {
            let (term, coefficient) = match pair {
                EitherOrBoth::Both(a, b) => (a, combine(&a.coefficient, &b.coefficient)),
                EitherOrBoth::Left(a) => (a, combine(&a.coefficient, &IBig::ZERO)),
                EitherOrBoth::Right(b) => (b, combine(&IBig::ZERO, &b.coefficient)),
            };
            budget.note_bits(coefficient.bit_len());
            Term { exponent: term.exponent.clone(), coefficient }
        }))
    }

    pub fn plus(&self, budget: &Budget, other: &Polynomial) -> Computed<Polynomial> {
        if other.is_zero() { Ok(self.clone()) } else { self.merged(budget, other, |a, b| a + b) }
    }

    pub fn minus(&self, budget: &Budget, other: &Polynomial) -> Computed<Polynomial> {
        if other.is_zero() { Ok(self.clone()) } else { self.merged(budget, other, |a, b| a - b) }
    }

    /// The nim sum of two ordinals: that of the coefficients of each power.
    pub fn nim_sum(&self, budget: &Budget, other: &Polynomial) -> Computed<Polynomial> {
        self.merged(budget, other, |a, b| a ^ b)
    }

    pub fn times(&self, budget: &Budget, other: &Polynomial) -> Computed<Polynomial> {
        if self.is_one() || other.is_one() {
            return Ok(if self.is_one() { other } else { self }.clone());
        }
        let mut sum = Sum::default();
        self.terms().iter().try_for_each(|term| sum.add_multiple(budget, term, other.terms()))?;
        sum.total()
    }

    /// Itself over ω to a power.
    pub fn lowered(&self, budget: &Budget, by: &Polynomial) -> Computed<Polynomial> {
        self.times(budget, &Polynomial::monomial(by.negative(), IBig::ONE)?)
    }

    pub fn power(&self, budget: &Budget, count: &UBig) -> Computed<Polynomial> {
        if let [only] = self.terms() {
            let coefficient = rational::power(budget, &RBig::from(only.coefficient.clone()), &count.clone().into())?;
            let exponent = only.exponent.times(budget, &count.clone().into())?;
            return Polynomial::monomial(exponent, coefficient.into_parts().0);
        }
        // By Hajós's lemma, the nth power of several terms has more than n.
        if !self.is_zero() && *count >= MAX_TERMS.into() {
            return Err(Halt::TooManyTerms);
        }
        (0..count.bit_len()).rev().try_fold(Polynomial::one(), |result, place| {
            let square = result.times(budget, &result)?;
            if count.bit(place) { square.times(budget, self) } else { Ok(square) }
        })
    }
}

impl Ord for Polynomial {
    /// The highest power whose coefficients differ decides.
    fn cmp(&self, other: &Polynomial) -> Ordering {
        if std::ptr::eq(self.terms(), other.terms()) {
            return Ordering::Equal;
        }
        let sign = |term: &Term| term.coefficient.cmp(&IBig::ZERO);
        let mut verdicts = self.terms().iter().zip_longest(other.terms()).map(|pair| match pair {
            EitherOrBoth::Left(a) => sign(a),
            EitherOrBoth::Right(b) => sign(b).reverse(),
            EitherOrBoth::Both(a, b) => match a.exponent.cmp(&b.exponent) {
                Ordering::Greater => sign(a),
                Ordering::Less => sign(b).reverse(),
                Ordering::Equal => a.coefficient.cmp(&b.coefficient),
            },
        });
        verdicts.find(|verdict| verdict.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Polynomial {
    fn partial_cmp(&self, other: &Polynomial) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
