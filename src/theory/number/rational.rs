//! Rational arithmetic within a budget, and the simplicity rule.

use super::{IBig, RBig, UBig};
use crate::platform::budget::{Budget, Computed, Halt};
use dashu_base::{Abs, BitTest, DivEuclid, PowerOfTwo, UnsignedAbs};
use std::ops::Bound;

/// About 80 million decimal digits.
pub const MAX_BITS: usize = 1 << 28;
/// Above this size one operation can take long enough to need interrupting.
const SLOW_BITS: usize = 1 << 18;

pub fn bits(x: &RBig) -> usize {
    x.numerator().bit_len() + x.denominator().bit_len() - 1
}

pub fn is_dyadic(x: &RBig) -> bool {
    x.denominator().is_power_of_two()
}

/// The n of a dyadic m/2^n in lowest terms.
pub fn exponent(x: &RBig) -> usize {
    x.denominator().bit_len() - 1
}

/// 1/2^n.
pub fn unit(exponent: usize) -> RBig {
    RBig::from_parts(IBig::ONE, UBig::ONE << exponent)
}

/// Applies `operation` so that a halt can reach it however large the operands are.
pub fn apply<T: Send + 'static>(budget: &Budget, x: &RBig, y: &RBig, operation: fn(&RBig, &RBig) -> T) -> Computed<T> {
    let size = bits(x) + bits(y);
    if bits(x).max(bits(y)) > MAX_BITS {
        return Err(Halt::NumberTooLarge);
    }
    budget.reserve(size / 2)?;
    if size < SLOW_BITS || x.is_int() && y.is_int() && size < 64 * SLOW_BITS && bits(x).min(bits(y)) <= 64 {
        return Ok(operation(x, y));
    }
    let (x, y) = (x.clone(), y.clone());
    budget.detached(move || operation(&x, &y))
}

pub fn product(budget: &Budget, x: &RBig, y: &RBig) -> Computed<RBig> {
    apply(budget, x, y, |x, y| x * y)
}

pub fn floor_quotient(x: &RBig, y: &RBig) -> IBig {
    let (top, bottom) = (x.numerator() * y.denominator(), y.numerator() * x.denominator());
    if bottom > IBig::ZERO { top.div_euclid(bottom) } else { (-top).div_euclid(-bottom) }
}

pub fn to_decimal(budget: &Budget, x: &RBig) -> Computed<String> {
    if bits(x) < SLOW_BITS {
        budget.spend(bits(x) / 16)?;
        return Ok(x.to_string());
    }
    budget.reserve(bits(x))?;
    let x = x.clone();
    budget.detached(move || x.to_string())
}

/// `base` to the power `exponent`; the caller rules out a negative power of zero.
pub fn power(budget: &Budget, base: &RBig, exponent: &IBig) -> Computed<RBig> {
    let count = exponent.unsigned_abs();
    if base.is_int() && base.numerator().unsigned_abs() <= UBig::ONE {
        return Ok(match (count.is_zero(), count.bit(0)) {
            (true, _) => RBig::ONE,
            (_, true) => base.clone(),
            _ => base * base,
        });
    }
    let count = usize::try_from(&count).map_err(|_| Halt::NumberTooLarge)?;
    let size = (bits(base) - 1).max(1).saturating_mul(count);
    if size > MAX_BITS {
        return Err(Halt::NumberTooLarge);
    }
    budget.reserve(size / 2)?;
    let base = if *exponent < IBig::ZERO { RBig::ONE / base } else { base.clone() };
    let raise = move || base.pow(count as _);
    if size < SLOW_BITS { Ok(raise()) } else { budget.detached(raise) }
}

/// The simplest dyadic in an interval that holds one: the integer nearest zero, or else the least denominator.
pub fn simplest_between(low: Bound<&RBig>, high: Bound<&RBig>) -> RBig {
    let fitting = |exponent: usize| -> Option<RBig> {
        let scale = RBig::from(UBig::ONE << exponent);
        let least = match low {
            Bound::Included(x) => Some((x * &scale).ceil()),
            Bound::Excluded(x) => Some((x * &scale).floor() + 1),
            Bound::Unbounded => None,
        };
        let greatest = match high {
            Bound::Included(x) => Some((x * &scale).floor()),
            Bound::Excluded(x) => Some((x * &scale).ceil() - 1),
            Bound::Unbounded => None,
        };
        let numerator = match (least, greatest) {
            (Some(least), Some(greatest)) if least > greatest => return None,
            (Some(least), _) if least > IBig::ZERO => least,
            (_, Some(greatest)) if greatest < IBig::ZERO => greatest,
            _ => IBig::ZERO,
        };
        Some(RBig::from(numerator) / scale)
    };
    // Double the exponent until something fits, then bisect for the least.
    let (mut too_small, mut enough) = (0, 0);
    let mut best = loop {
        match fitting(enough) {
            Some(found) => break found,
            None => (too_small, enough) = (enough, 2 * enough + 1),
        }
    };
    while enough > too_small + 1 {
        let middle = (too_small + enough) / 2;
        match fitting(middle) {
            Some(found) => (best, enough) = (found, middle),
            None => too_small = middle,
        }
    }
    best
}

/// The day on which a dyadic is born.
pub fn birthday(x: &RBig) -> UBig {
    let whole = x.trunc().unsigned_abs();
    if x.is_int() { whole } else { whole + 1u8 + exponent(x) }
}

/// The Left and Right option of a dyadic's canonical form.
pub fn options(x: &RBig) -> [Option<RBig>; 2] {
    let step = unit(exponent(x));
    [(!x.is_int() || *x > RBig::ZERO).then(|| x - &step), (!x.is_int() || *x < RBig::ZERO).then(|| x + &step)]
}

/// The signs on the path from zero to a dyadic in the tree of numbers, `true` for plus.
pub fn sign_expansion(budget: &Budget, x: &RBig) -> Computed<Vec<bool>> {
    let length = usize::try_from(birthday(x)).map_err(|_| Halt::Memory)?;
    budget.reserve(length.saturating_mul(2))?;
    let (positive, places) = (*x > RBig::ZERO, exponent(x));
    let mut signs = vec![positive; length - places];
    if places > 0 {
        // Berlekamp's rule: after the first change of sign come the binary digits, less the last.
        let digits = x.numerator().unsigned_abs();
        signs.push(!positive);
        signs.extend((1..places).rev().map(|place| digits.bit(place) == positive));
    }
    Ok(signs)
}

/// The dyadic whose sign expansion is that of `base` and then that of `top`, by van Roode's rule.
pub fn ordinal_sum(budget: &Budget, base: &RBig, top: &RBig) -> Computed<RBig> {
    if base.is_zero() || top.is_zero() || base.is_int() && base.sign() == top.sign() {
        return apply(budget, base, top, |base, top| base + top);
    }
    // Each sign of the top is worth half of the one before, starting from half of the base's last.
    let size = top.clone().abs();
    let run = usize::try_from(size.ceil()).ok().filter(|&run| run <= MAX_BITS).ok_or(Halt::NumberTooLarge)?;
    budget.reserve(run / 2)?;
    let shortfall = product(budget, &(RBig::from(run + 1) - size), &unit(run))?;
    let step = product(budget, &(RBig::ONE - shortfall), &unit(exponent(base)))?;
    apply(budget, base, &(step * top.sign()), |base, step| base + step)
}

/// The dyadic with the given sign expansion.
pub fn from_signs(budget: &Budget, signs: &[bool]) -> Computed<RBig> {
    let Some(&positive) = signs.first() else { return Ok(RBig::ZERO) };
    let whole = signs.iter().take_while(|&&sign| sign == positive).count();
    let places = signs.len() - whole;
    let mut magnitude = RBig::from(whole);
    if places > 0 {
        let mut digits = UBig::ONE;
        for (index, _) in signs[whole + 1..].iter().enumerate().filter(|(_, sign)| **sign == positive) {
            digits.set_bit(places - 1 - index);
        }
        let numerator = (UBig::from(whole - 1) << places) + digits;
        magnitude = product(budget, &numerator.into(), &unit(places))?;
    }
    Ok(if positive { magnitude } else { -magnitude })
}
