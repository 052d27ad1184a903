//! Common factors of polynomials.
//!
//! Each ω^(ω^v) is a variable, called v here, and a term's degree in it is the coefficient of ω^v in its exponent. The
//! powers of ω are units, so they are no common factor.

use super::polynomial::{Polynomial, Sum, Term, on_integers};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{IBig, rational};
use dashu_base::{Abs, DivRemEuclid, Gcd, UnsignedAbs};
use std::collections::{BTreeMap, BTreeSet};

/// Two polynomials, neither zero, each over their greatest common divisor.
pub fn cancelled(budget: &Budget, a: &Polynomial, b: &Polynomial) -> Computed<[Polynomial; 2]> {
    if a.is_one() || b.is_one() {
        return Ok([a.clone(), b.clone()]);
    }
    let ((a, a_unit), (b, b_unit)) = (without_unit(budget, a)?, without_unit(budget, b)?);
    let [_, a, b] = common_factor(budget, &a, &b)?;
    Ok([a.lowered(budget, &a_unit.negative())?, b.lowered(budget, &b_unit.negative())?])
}

/// It is divided by a power of ω, so that its least degree in each variable is zero. That exponent comes second.
fn without_unit(budget: &Budget, a: &Polynomial) -> Computed<(Polynomial, Polynomial)> {
    let mut least = a.terms().first().map(|first| first.exponent.clone()).unwrap_or_default();
    for term in a.terms() {
        least = least.merged(budget, &term.exponent, |a, b| a.min(b).clone())?;
    }
    Ok((a.lowered(budget, &least)?, least))
}

fn variables(a: &Polynomial) -> BTreeSet<&Polynomial> {
    a.terms().iter().flat_map(|term| term.exponent.terms()).map(|degree| &degree.exponent).collect()
}

/// The greatest common divisor of all the coefficients.
fn content<'a>(budget: &Budget, terms: impl IntoIterator<Item = &'a Term>) -> Computed<Polynomial> {
    let step = |so_far, term: &Term| on_integers(budget, [&so_far, &term.coefficient], |a, b| IBig::from(a.gcd(b)));
    terms.into_iter().try_fold(IBig::ZERO, step).map(Polynomial::from)
}

fn primitive_part(budget: &Budget, a: &Polynomial) -> Computed<Polynomial> {
    Ok(quotient(budget, a, &content(budget, a.terms())?)?.expect("the content divides each coefficient"))
}

/// `a / b` if that has integer coefficients and no negative degree.
fn quotient(budget: &Budget, a: &Polynomial, b: &Polynomial) -> Computed<Option<Polynomial>> {
    let Some((first, others)) = b.terms().split_first() else { return Ok(None) };
    let mut rest = Sum(a.terms().iter().map(|term| (term.exponent.clone(), term.coefficient.clone())).collect());
    let mut terms = Vec::new();
    while let Some((exponent, coefficient)) = rest.0.pop_last() {
        let exponent = exponent.minus(budget, &first.exponent)?;
        let (coefficient, left) = on_integers(budget, [&coefficient, &first.coefficient], |a, b| a.div_rem_euclid(b))?;
        if !left.is_zero() || exponent.terms().iter().any(|degree| degree.coefficient < IBig::ZERO) {
            return Ok(None);
        }
        rest.add_multiple(budget, &Term { exponent: exponent.clone(), coefficient: -&coefficient }, others)?;
        terms.push(Term { exponent, coefficient });
    }
    Polynomial::new(terms).map(Some)
}

/// The coefficient of each power of a variable.
fn by_degree(budget: &Budget, a: &Polynomial, variable: &Polynomial) -> Computed<Vec<(IBig, Polynomial)>> {
    let mut parts = BTreeMap::<IBig, Vec<Term>>::new();
    for Term { exponent, coefficient } in a.terms() {
        let degree = exponent.coefficient(variable);
        let exponent = exponent.minus(budget, &Polynomial::monomial(variable.clone(), degree.clone())?)?;
        parts.entry(degree).or_default().push(Term { exponent, coefficient: coefficient.clone() });
    }
    parts.into_iter().map(|(degree, terms)| Ok((degree, Polynomial::new(terms)?))).collect()
}

fn evaluated(budget: &Budget, a: &Polynomial, variable: &Polynomial, point: &IBig) -> Computed<Polynomial> {
    let mut sum = Sum::default();
    for (degree, part) in by_degree(budget, a, variable)? {
        let coefficient = rational::power(budget, &point.clone().into(), &degree)?.into_parts().0;
        sum.add_multiple(budget, &Term { exponent: Polynomial::ZERO, coefficient }, part.terms())?;
    }
    sum.total()
}

/// The polynomial with the smallest coefficients that has this value at the point: its digits in that base.
fn interpolated(budget: &Budget, value: &Polynomial, variable: &Polynomial, point: &IBig) -> Computed<Polynomial> {
    let (mut sum, step) = (Sum::default(), Polynomial::monomial(variable.clone(), IBig::ONE)?);
    for term in value.terms() {
        let (mut exponent, mut rest) = (term.exponent.clone(), term.coefficient.clone());
        while !rest.is_zero() {
            let (higher, digit) = on_integers(budget, [&rest, point], |a, b| a.div_rem_euclid(b))?;
            let (digit, borrows) = (IBig::from(digit.clone()), digit * 2u8 > point.unsigned_abs());
            sum.add(budget, exponent.clone(), if borrows { digit - point } else { digit })?;
            (exponent, rest) = (exponent.plus(budget, &step)?, higher + u8::from(borrows));
        }
    }
    sum.total()
}

fn divisor_of(budget: &Budget, a: &Polynomial, b: &Polynomial) -> Computed<Polynomial> {
    if a.is_zero() || b.is_zero() {
        return a.plus(budget, b);
    }
    let (a, b) = (without_unit(budget, a)?.0, without_unit(budget, b)?.0);
    budget.deeper(|| common_factor(budget, &a, &b)).map(|[divisor, ..]| divisor)
}

/// The greatest common divisor of two polynomials without units, and each of them over it.
fn common_factor(budget: &Budget, a: &Polynomial, b: &Polynomial) -> Computed<[Polynomial; 3]> {
    let tried = |divisor: Polynomial| -> Computed<_> {
        let Some(first) = quotient(budget, a, &divisor)? else { return Ok(None) };
        Ok(quotient(budget, b, &divisor)?.map(|second| [divisor, first, second]))
    };
    let certain = |divisor| Ok(tried(divisor)?.expect("a common divisor divides both"));
    let (whole, in_a, in_b) = (content(budget, a.terms().iter().chain(b.terms()))?, variables(a), variables(b));
    let (Some(&variable), false) = (in_a.first(), in_b.is_empty()) else { return certain(whole) };
    if a == b {
        return certain(a.clone());
    }
    // A variable that only one of them has is in no common divisor, which so divides each of its coefficients.
    if let Some(&lone) = in_a.symmetric_difference(&in_b).next() {
        let (with, without) = if in_a.contains(lone) { (a, b) } else { (b, a) };
        let parts = by_degree(budget, with, lone)?;
        return certain(parts.iter().try_fold(without.clone(), |so_far, (_, part)| divisor_of(budget, &so_far, part))?);
    }
    // The method of Char, Geddes and Gonnet. At a point beyond twice the coefficients, the digits of the values'
    // greatest common divisor spell that of the polynomials, if they spell a divisor at all. Far enough out, they do.
    let (a, b) = (primitive_part(budget, a)?, primitive_part(budget, b)?);
    let largest = |a: &Polynomial| a.terms().iter().map(|term| term.coefficient.clone().abs()).max();
    let mut point = largest(&a).min(largest(&b)).unwrap_or_default() * 2u8 + 29u8;
    loop {
        let values = [evaluated(budget, &a, variable, &point)?, evaluated(budget, &b, variable, &point)?];
        let digits = interpolated(budget, &divisor_of(budget, &values[0], &values[1])?, variable, &point)?;
        let guess = primitive_part(budget, &without_unit(budget, &digits)?.0)?;
        if let Some(found) = tried(guess.times(budget, &whole)?)? {
            return Ok(found);
        }
        point = on_integers(budget, [&point, &point], |a, b| a * b + 2u8)?;
    }
}
