//! Primes, divisors and partitions.

use super::UBig;
use crate::platform::budget::{Budget, Computed};
use dashu_base::BitTest;
use dashu_int::fast_div::ConstDivisor;

/// The primes below 128, of which the first thirteen decide any number below `FIRST_IMPOSTOR` (Sorenson and Webster).
const BASES: [u8; 31] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109,
    113, 127,
];
const DECIDING_BASES: usize = 13;
const FIRST_IMPOSTOR: u128 = 3_317_044_064_679_887_385_961_981;

/// The Miller-Rabin test. `None` for a number that passes it, but is too large for that to be a proof.
pub fn is_prime(budget: &Budget, n: &UBig) -> Computed<Option<bool>> {
    if *n < UBig::from(2u8) {
        return Ok(Some(false));
    }
    if let Some(base) = BASES.into_iter().find(|&base| n % base == 0) {
        return Ok(Some(*n == UBig::from(base)));
    }
    budget.reserve(n.bit_len())?;
    let (ring, last, is_decided) = (ConstDivisor::new(n.clone()), n - UBig::ONE, *n < UBig::from(FIRST_IMPOSTOR));
    let (twos, one) = (last.trailing_zeros().unwrap_or(0), ring.reduce(1u8));
    let minus_one = -&one;
    for &base in if is_decided { &BASES[..DECIDING_BASES] } else { &BASES } {
        let (base, mut power, mut passes) = (ring.reduce(base), one.clone(), false);
        // The power is found a bit at a time, so that a huge number can be interrupted.
        for bit in (1..last.bit_len()).rev() {
            budget.spend(1 + n.bit_len() / 8)?;
            power = if last.bit(bit) { power.sqr() * &base } else { power.sqr() };
            passes |= (bit == twos && power == one) || (bit <= twos && power == minus_one);
        }
        if !passes {
            return Ok(Some(false));
        }
    }
    Ok(is_decided.then_some(true))
}

/// The divisors of a positive number, in increasing order.
pub fn divisors(budget: &Budget, n: &UBig) -> Computed<Vec<UBig>> {
    let (mut rest, mut found, mut factor) = (n.clone(), vec![UBig::ONE], UBig::from(2u8));
    while rest > UBig::ONE {
        if factor.sqr() > rest || (rest.bit_len() < 128 && is_prime(budget, &rest)? == Some(true)) {
            factor = rest.clone();
        }
        while !(&rest % &factor).is_zero() {
            budget.spend(1 + rest.bit_len() / 64)?;
            factor += UBig::ONE;
        }
        let count = found.len();
        while (&rest % &factor).is_zero() {
            rest /= &factor;
            budget.spend(count + n.bit_len() / 64)?;
            budget.reserve_growth(found.len(), found.capacity(), count, size_of::<UBig>())?;
            budget.reserve(count.saturating_mul(n.bit_len() / 8))?;
            for index in found.len() - count..found.len() {
                found.push(&found[index] * &factor);
            }
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// Steps to the partition that comes before this one in dictionary order. False if there is none.
pub fn previous_partition(parts: &mut Vec<usize>) -> bool {
    let Some(index) = parts.iter().rposition(|&part| part > 1) else { return false };
    let (largest, total) = (parts[index] - 1, parts.drain(index..).sum::<usize>());
    parts.extend(std::iter::repeat_n(largest, total / largest));
    parts.extend(Some(total % largest).filter(|&rest| rest > 0));
    true
}
