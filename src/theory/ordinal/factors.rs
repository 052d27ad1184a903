//! Factoring 2^d - 1, the order of a finite field's group.

use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use crate::theory::number::UBig;
use dashu_base::{BitTest, Gcd};
use dashu_int::fast_div::ConstDivisor;

/// Pollard's method finds a factor of about twice as many bits as this has.
const RHO_STEPS: usize = 1 << 22;
const STEPS_BETWEEN_DIVISORS: usize = 64;

/// Numbers above 1 whose product is 2^degree - 1, smallest first: the cyclotomic factors, split by Aurifeuille's identity.
pub fn pieces(budget: &Budget, degree: usize) -> Computed<Vec<UBig>> {
    let (mut cyclotomic, mut pieces) = (Vec::<(usize, UBig)>::new(), Vec::new());
    for m in (1..=degree).filter(|&m| degree.is_multiple_of(m)) {
        budget.spend(m)?;
        let earlier = cyclotomic.iter().filter(|(divisor, _)| m.is_multiple_of(*divisor));
        let value = earlier.fold((UBig::ONE << m) - 1u8, |rest, (_, factor)| rest / factor);
        let half = match m % 8 {
            4 => (&value).gcd((UBig::ONE << (m / 4)) + (UBig::ONE << (m / 8 + 1)) + 1u8),
            _ => UBig::ONE,
        };
        pieces.extend([&value / &half, half].into_iter().filter(|piece| !piece.is_one()));
        cyclotomic.push((m, value));
    }
    Ok(sorted(pieces))
}

/// A proper factor of an odd composite number, if trial division or Pollard's rho method finds one.
pub fn split(budget: &Budget, n: &UBig) -> Computed<Option<UBig>> {
    if let Some(small) = (3u32..1 << 16).step_by(2).find(|&divisor| n % divisor == 0) {
        return Ok(Some(small.into()));
    }
    let ring = ConstDivisor::new(n.clone());
    // A step on a longer number costs more, and is less likely to finish the work.
    let steps = RHO_STEPS / n.bit_len().div_ceil(256).pow(2);
    'walks: for increment in 1u8..16 {
        let (increment, mut walker) = (ring.reduce(increment), ring.reduce(2u8));
        let (mut mark, mut product) = (walker.clone(), ring.reduce(1u8));
        for step in 1..steps {
            walker = walker.sqr() + &increment;
            product *= &walker - &mark;
            if step.is_power_of_two() {
                mark = walker.clone();
            }
            if step.is_multiple_of(STEPS_BETWEEN_DIVISORS) {
                budget.spend(n.bit_len())?;
                match n.gcd(product.residue()) {
                    factor if factor == *n => continue 'walks,
                    factor if !factor.is_one() => return Ok(Some(factor)),
                    _ => {}
                }
            }
        }
        break;
    }
    Ok(None)
}
