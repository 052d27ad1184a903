//! The field of ordinal nimbers below ω^ω^ω, as a tower of finite fields over the finite nimbers.
//!
//! For the (k + 1)th odd prime p there is a generator ω^(ω^k·p^j) for each j. Its pth nim power is the generator before
//! it, or for j = 0 Lenstra's constant. An ordinal's normal form is a polynomial in the generators: the digits in base p
//! of the coefficient of ω^k in an exponent are the degrees.

use super::polynomial::{Polynomial, Sum, Term};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{IBig, UBig, nimber};
use dashu_base::{BitTest, UnsignedAbs};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Each odd prime with its constant, from Lenstra's *On the algebraic closure of two*: a finite nimber, plus the
/// generator with this k and j if there is one.
const LENSTRA: [(usize, u8, Option<Level>); 14] = [
    (3, 2, None),
    (5, 4, None),
    (7, 1, Some(Level(0, 0))),
    (11, 1, Some(Level(1, 0))),
    (13, 4, Some(Level(0, 0))),
    (17, 16, None),
    (19, 4, Some(Level(0, 1))),
    (23, 1, Some(Level(3, 0))),
    (29, 4, Some(Level(2, 0))),
    (31, 1, Some(Level(1, 0))),
    (37, 4, Some(Level(0, 1))),
    (41, 1, Some(Level(1, 0))),
    (43, 1, Some(Level(2, 0))),
    (47, 1, Some(Level(7, 0))),
];

/// A storey of the tower, by its k and j.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(usize, u32);

impl Level {
    pub fn prime(self) -> usize {
        LENSTRA[self.0].0
    }

    pub fn generator(self) -> Element {
        Element::Over(self, vec![Element::ZERO, Element::ONE])
    }

    /// The generator's pth power.
    pub fn constant(self) -> Element {
        match (self, LENSTRA[self.0]) {
            (Level(k, j @ 1..), _) => Level(k, j - 1).generator(),
            (_, (_, finite, None)) => Element::Finite(finite.into()),
            (_, (_, finite, Some(level))) => Element::Over(level, vec![Element::Finite(finite.into()), Element::ONE]),
        }
    }
}

/// An ordinal nimber. Storeys that it does not use take no room, so it is dense only where that pays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Element {
    Finite(UBig),
    /// From 2 to p coefficients of the generator's powers, lowest first. They are of lower storeys, and the last is not 0.
    Over(Level, Vec<Element>),
}

use Element::{Finite, Over};

fn trim(coefficients: &mut Vec<Element>) {
    while coefficients.pop_if(|last| last.is_zero()).is_some() {}
}

/// Adds some coefficients to others, from a degree on.
fn add_at(total: &mut Vec<Element>, start: usize, more: impl IntoIterator<Item = Element>) {
    for (degree, coefficient) in (start..).zip(more) {
        if degree >= total.len() {
            total.resize(degree + 1, Element::ZERO);
        }
        total[degree].add(coefficient);
    }
}

impl Element {
    pub const ZERO: Element = Finite(UBig::ZERO);
    pub const ONE: Element = Finite(UBig::ONE);

    fn over(level: Level, mut coefficients: Vec<Element>) -> Element {
        trim(&mut coefficients);
        if coefficients.len() > 1 { Over(level, coefficients) } else { coefficients.pop().unwrap_or(Element::ZERO) }
    }

    /// `None` unless the ordinal is below ω^ω^14, and the coefficients in its exponents below 2^64.
    pub fn of(budget: &Budget, ordinal: &Polynomial) -> Computed<Option<Element>> {
        let mut total = Element::ZERO;
        for Term { exponent, coefficient } in ordinal.terms() {
            let mut term = Finite(coefficient.unsigned_abs());
            for part in exponent.terms().iter().rev() {
                let k = part.exponent.as_integer().and_then(|k| usize::try_from(k).ok()).filter(|&k| k < LENSTRA.len());
                let (Some(k), Ok(mut digits)) = (k, u64::try_from(&part.coefficient)) else { return Ok(None) };
                let (mut level, prime) = (Level(k, 0), LENSTRA[k].0 as u64);
                while digits > 0 {
                    budget.spend(level.prime())?;
                    let mut coefficients = vec![Element::ZERO; (digits % prime) as usize];
                    coefficients.push(term);
                    (term, digits, level) = (Element::over(level, coefficients), digits / prime, Level(k, level.1 + 1));
                }
            }
            total.add(term);
        }
        Ok(Some(total))
    }

    pub fn ordinal(&self, budget: &Budget) -> Computed<Polynomial> {
        let mut sum = Sum::default();
        self.gather(budget, Polynomial::ZERO, &mut sum)?;
        sum.total()
    }

    fn gather(&self, budget: &Budget, exponent: Polynomial, sum: &mut Sum) -> Computed<()> {
        match self {
            Finite(n) => sum.add(budget, exponent, n.clone().into()),
            Over(level, coefficients) => {
                let place = IBig::from(level.prime()).pow(level.1 as usize);
                coefficients.iter().enumerate().filter(|(_, part)| !part.is_zero()).try_for_each(|(degree, part)| {
                    let more = Polynomial::monomial(IBig::from(level.0).into(), &place * degree)?;
                    budget.deeper(|| part.gather(budget, exponent.plus(budget, &more)?, sum))
                })
            }
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Finite(n) if n.is_zero())
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Finite(n) if n.is_one())
    }

    fn level(&self) -> Option<Level> {
        if let Over(level, _) = self { Some(*level) } else { None }
    }

    /// Visits itself and all its coefficients.
    fn walk(&self, visit: &mut impl FnMut(&Element)) {
        visit(self);
        if let Over(_, coefficients) = self {
            coefficients.iter().for_each(|coefficient| coefficient.walk(visit));
        }
    }

    /// The storeys whose generators it is written with, in order.
    pub fn levels(&self) -> Vec<Level> {
        let mut levels = std::collections::BTreeSet::new();
        self.walk(&mut |part| levels.extend(part.level()));
        levels.into_iter().collect()
    }

    /// A d such that it lies in the field of 2^d members, if that fits in a word.
    pub fn degree(&self) -> Option<usize> {
        let (mut width, mut storeys, mut pending) = (1, [0; LENSTRA.len()], Vec::new());
        let mut note = |element: &Element, pending: &mut Vec<Element>| {
            element.walk(&mut |part| match *part {
                Finite(ref n) => width = n.bit_len().next_power_of_two().max(width),
                Over(Level(k, j), _) => {
                    pending.extend((storeys[k] == 0).then(|| Level(k, 0).constant()));
                    storeys[k] = storeys[k].max(j + 1);
                }
            })
        };
        note(self, &mut pending);
        while let Some(constant) = pending.pop() {
            note(&constant, &mut pending);
        }
        LENSTRA
            .iter()
            .zip(storeys)
            .try_fold(width, |degree, (row, count)| degree.checked_mul(row.0.checked_pow(count)?))
    }

    pub fn add(&mut self, mut other: Element) {
        if self.level() < other.level() {
            std::mem::swap(self, &mut other);
        }
        match (&mut *self, other) {
            (Finite(a), Finite(b)) => *a ^= b,
            (Over(level, mine), Over(other_level, theirs)) if *level == other_level => {
                add_at(mine, 0, theirs);
                *self = Element::over(*level, std::mem::take(mine));
            }
            (Over(_, mine), lower) => mine[0].add(lower),
            (Finite(_), Over(..)) => unreachable!("the higher storey comes first"),
        }
    }

    pub fn times(&self, budget: &Budget, other: &Element) -> Computed<Element> {
        let (high, low) = if self.level() < other.level() { (other, self) } else { (self, other) };
        match (high, low) {
            (Finite(a), Finite(b)) => budget.tick().and_then(|()| nimber::product(budget, a, b)).map(Finite),
            _ if low.is_zero() => Ok(Element::ZERO),
            (Over(level, a), Over(other_level, b)) if level == other_level => {
                budget.deeper(|| Element::reduced(budget, *level, convolution(budget, a, b)?))
            }
            (Over(level, a), _) => budget.deeper(|| Ok(Over(*level, scaled(budget, a, low)?))),
            (Finite(_), Over(..)) => unreachable!("the higher storey comes first"),
        }
    }

    /// The value of a polynomial in the generator, of degree below 2p.
    fn reduced(budget: &Budget, level: Level, mut coefficients: Vec<Element>) -> Computed<Element> {
        if coefficients.len() > level.prime() {
            let carried = scaled(budget, &coefficients.split_off(level.prime()), &level.constant())?;
            add_at(&mut coefficients, 0, carried);
        }
        Ok(Element::over(level, coefficients))
    }

    /// Squaring is Frobenius's automorphism, so it goes term by term.
    pub fn square(&self, budget: &Budget) -> Computed<Element> {
        let Over(level, coefficients) = self else { return self.times(budget, self) };
        let mut squares = vec![Element::ZERO; 2 * coefficients.len() - 1];
        for (square, coefficient) in squares.iter_mut().step_by(2).zip(coefficients) {
            *square = budget.deeper(|| coefficient.square(budget))?;
        }
        Element::reduced(budget, *level, squares)
    }

    pub fn square_root(&self, budget: &Budget) -> Computed<Element> {
        self.root_with(budget, &mut BTreeMap::new())
    }

    /// With the inverses of the storeys' constants so far. An odd power x^i is x^(i + p) over the constant.
    fn root_with(&self, budget: &Budget, inverses: &mut BTreeMap<Level, Element>) -> Computed<Element> {
        let (level, coefficients) = match self {
            Finite(n) => return nimber::square_root(budget, n).map(Finite),
            Over(level, coefficients) => (*level, coefficients),
        };
        let mut roots = vec![Element::ZERO; level.prime()];
        for (degree, coefficient) in coefficients.iter().enumerate().filter(|(_, part)| !part.is_zero()) {
            if degree % 2 == 0 {
                roots[degree / 2] = budget.deeper(|| coefficient.root_with(budget, inverses))?;
                continue;
            }
            if let std::collections::btree_map::Entry::Vacant(place) = inverses.entry(level) {
                place.insert(level.constant().inverse(budget)?);
            }
            let over_constant = coefficient.times(budget, &inverses[&level])?;
            roots[(degree + level.prime()) / 2] = budget.deeper(|| over_constant.root_with(budget, inverses))?;
        }
        Ok(Element::over(level, roots))
    }

    /// The inverse of a nonzero element, by Euclid's algorithm against x^p + the constant.
    pub fn inverse(&self, budget: &Budget) -> Computed<Element> {
        let (level, coefficients) = match self {
            Finite(n) => return nimber::inverse(budget, n).map(Finite),
            Over(level, coefficients) => (*level, coefficients),
        };
        let mut modulus = vec![level.constant()];
        add_at(&mut modulus, level.prime(), [Element::ONE]);
        // Each is a remainder, and what `self` is multiplied by to give it.
        let (mut longer, mut shorter) = ((modulus, Vec::new()), (coefficients.clone(), vec![Element::ONE]));
        loop {
            let scale = budget.deeper(|| shorter.0[shorter.0.len() - 1].inverse(budget))?;
            if shorter.0.len() == 1 {
                return Ok(Element::over(level, scaled(budget, &shorter.1, &scale)?));
            }
            while let Some(shift) = longer.0.len().checked_sub(shorter.0.len()) {
                let factor = longer.0[longer.0.len() - 1].times(budget, &scale)?;
                add_at(&mut longer.0, shift, scaled(budget, &shorter.0, &factor)?);
                add_at(&mut longer.1, shift, scaled(budget, &shorter.1, &factor)?);
                trim(&mut longer.0);
            }
            std::mem::swap(&mut longer, &mut shorter);
        }
    }

    /// Any integer power; the caller rules out a negative power of zero.
    pub fn power(&self, budget: &Budget, exponent: &IBig) -> Computed<Element> {
        if self.is_zero() {
            return Ok(Finite(exponent.is_zero().into()));
        }
        let mut count = exponent.unsigned_abs();
        // The nonzero members of a field of 2^d are a group of order 2^d - 1, and 2^d is 1 modulo that.
        while let Some(degree) = self.degree().filter(|&degree| degree < count.bit_len()) {
            budget.spend(count.bit_len() / 64)?;
            let place = degree * (count.bit_len() / degree / 2).max(1);
            let (low, high) = count.split_bits(place);
            count = low + high;
        }
        // A factor with few terms is cheap, so the inverse, which has many, is left to the end.
        let mut result = Element::ONE;
        for place in (0..count.bit_len()).rev() {
            result = result.square(budget)?;
            if count.bit(place) {
                result = result.times(budget, self)?;
            }
        }
        if *exponent < IBig::ZERO { result.inverse(budget) } else { Ok(result) }
    }
}

fn scaled(budget: &Budget, coefficients: &[Element], factor: &Element) -> Computed<Vec<Element>> {
    coefficients.iter().map(|coefficient| coefficient.times(budget, factor)).collect()
}

/// The product of two polynomials, by Karatsuba's method where both have many terms.
fn convolution(budget: &Budget, a: &[Element], b: &[Element]) -> Computed<Vec<Element>> {
    let terms = |a| <[Element]>::iter(a).enumerate().filter(|(_, coefficient)| !coefficient.is_zero());
    let mut product = vec![Element::ZERO; a.len() + b.len() - 1];
    let half = a.len().max(b.len()).div_ceil(2);
    if half == 1 || terms(a).count().min(terms(b).count()) <= half {
        for ((i, x), (j, y)) in terms(a).cartesian_product(terms(b)) {
            product[i + j].add(x.times(budget, y)?);
        }
        return Ok(product);
    }
    let folded = |a: &[Element]| {
        let mut sum = a[..half].to_vec();
        add_at(&mut sum, 0, a[half..].iter().cloned());
        sum
    };
    add_at(&mut product, half, convolution(budget, &folded(a), &folded(b))?);
    for (start, a, b) in [(0, &a[..half], &b[..half]), (half, &a[half..], &b[half..])] {
        let part = convolution(budget, a, b)?;
        add_at(&mut product, start, part.iter().cloned());
        add_at(&mut product, start + half, part);
    }
    product.truncate(a.len() + b.len() - 1);
    Ok(product)
}
