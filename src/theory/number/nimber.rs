//! The field of nimbers.
//!
//! The nimbers below 2^w, for w a power of two, are a field. Its members are `high * F + low` with F = 2^(w/2),
//! and Conway's rule F ⊗ F = F ⊕ F/2 reduces everything to the field of half the width.

use super::{IBig, UBig};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::bits::first_gap;
use dashu_base::{BitTest, UnsignedAbs};
use std::sync::LazyLock;

static BYTE_PRODUCTS: LazyLock<Box<[[u8; 256]]>> = LazyLock::new(|| {
    let mut table = vec![[0u8; 256]; 256].into_boxed_slice();
    table[1][1] = 1;
    for half in [1, 2, 4] {
        let mask = (1usize << half) - 1;
        for a in 0..1usize << (2 * half) {
            for b in 0..1usize << (2 * half) {
                let low = table[a & mask][b & mask];
                let middle = table[(a & mask) ^ (a >> half)][(b & mask) ^ (b >> half)];
                let high = table[a >> half][b >> half];
                table[a][b] = ((middle ^ low) << half) | (low ^ table[usize::from(high)][1 << (half - 1)]);
            }
        }
    }
    table
});

/// One level of Karatsuba's method, given the product in the field of half the width.
#[inline(always)]
fn doubled(a: u64, b: u64, half: u32, product: impl Fn(u64, u64) -> u64) -> u64 {
    let mask = (1 << half) - 1;
    let low = product(a & mask, b & mask);
    let middle = product((a & mask) ^ (a >> half), (b & mask) ^ (b >> half));
    let high = product(a >> half, b >> half);
    ((middle ^ low) << half) | (low ^ product(high, 1 << (half - 1)))
}

pub fn word_product(a: u64, b: u64) -> u64 {
    let table = &**BYTE_PRODUCTS;
    let product_8 = |a: u64, b: u64| u64::from(table[a as u8 as usize][b as u8 as usize]);
    let product_16 = |a, b| doubled(a, b, 8, product_8);
    let product_32 = |a, b| doubled(a, b, 16, product_16);
    if (a | b) >> 16 == 0 { product_16(a, b) } else { doubled(a, b, 32, product_32) }
}

/// The width of the smallest field that holds `a`.
fn width(a: &UBig) -> usize {
    a.bit_len().next_power_of_two()
}

fn halves(a: &UBig, half: usize) -> (UBig, UBig) {
    a.clone().split_bits(half)
}

/// `a ⊗ 2^(width - 1)`, in three products of half the width where a general one needs four.
fn times_top_bit(a: &UBig, width: usize) -> UBig {
    if let (Ok(word), true) = (u64::try_from(a), width <= 64) {
        return word_product(word, 1 << (width - 1)).into();
    }
    let half = width / 2;
    let (low, high) = halves(a, half);
    (times_top_bit(&(low ^ &high), half) << half) | times_top_bit(&times_top_bit(&high, half), half)
}

pub fn product(budget: &Budget, a: &UBig, b: &UBig) -> Computed<UBig> {
    if let (Ok(a), Ok(b)) = (u64::try_from(a), u64::try_from(b)) {
        return Ok(word_product(a, b).into());
    }
    if a.is_zero() || b.is_zero() {
        return Ok(UBig::ZERO);
    }
    let half = width(a).max(width(b)) / 2;
    budget.spend(half / 8)?;
    let ((a_low, a_high), (b_low, b_high)) = (halves(a, half), halves(b, half));
    let low = product(budget, &a_low, &b_low)?;
    let high = product(budget, &a_high, &b_high)?;
    let middle = product(budget, &(a_low ^ a_high), &(b_low ^ b_high))?;
    let carried = if high.is_zero() { high } else { product_with_top_bit(budget, high, half)? };
    Ok(((middle ^ &low) << half) | (low ^ carried))
}

fn product_with_top_bit(budget: &Budget, a: UBig, width: usize) -> Computed<UBig> {
    if width < 1 << 16 { Ok(times_top_bit(&a, width)) } else { product(budget, &a, &(UBig::ONE << (width - 1))) }
}

/// The inverse of a nonzero nimber: its conjugate over its norm, which lies in the smaller field.
pub fn inverse(budget: &Budget, a: &UBig) -> Computed<UBig> {
    if a.bit_len() <= 1 {
        return Ok(a.clone());
    }
    let conjugate = a ^ (a >> (width(a) / 2));
    let norm = product(budget, a, &conjugate)?;
    product(budget, &conjugate, &inverse(budget, &norm)?)
}

pub fn square_root(budget: &Budget, a: &UBig) -> Computed<UBig> {
    if a.bit_len() <= 1 {
        return Ok(a.clone());
    }
    budget.tick()?;
    let half = width(a) / 2;
    let (low, high) = halves(a, half);
    let root_of_high = square_root(budget, &high)?;
    Ok((root_of_high << half) | square_root(budget, &(low ^ product_with_top_bit(budget, high, half)?))?)
}

/// `a` to any integer power; the caller rules out a negative power of zero.
pub fn power(budget: &Budget, a: &UBig, exponent: &IBig) -> Computed<UBig> {
    if a.is_zero() {
        return Ok(UBig::from(exponent.is_zero()));
    }
    let base = if *exponent < IBig::ZERO { inverse(budget, a)? } else { a.clone() };
    let count = exponent.unsigned_abs() % ((UBig::ONE << width(a)) - 1u8);
    let mut result = UBig::ONE;
    for place in (0..count.bit_len()).rev() {
        result = product(budget, &result, &result)?;
        if count.bit(place) {
            result = product(budget, &result, &base)?;
        }
    }
    Ok(result)
}

/// The prime factors of the Fermat numbers F0 to F11, less the largest of each. F12 is not fully factored.
const FERMAT_FACTORS: [&[&str]; 12] = [
    &[],
    &[],
    &[],
    &[],
    &[],
    &["641"],
    &["274177"],
    &["59649589127497217"],
    &["1238926361552897"],
    &["2424833", "7455602825647884208337395736200454918783366342657"],
    &["45592577", "6487031809", "4659775785220018543264560743076778192897"],
    &["319489", "974849", "167988556341760475137", "3560841906445833920513"],
];

fn fermat_primes(index: usize) -> Vec<UBig> {
    let mut primes: Vec<UBig> = FERMAT_FACTORS[index].iter().filter_map(|digits| digits.parse().ok()).collect();
    let largest = primes.iter().fold((UBig::ONE << (1usize << index)) + 1u8, |rest, prime| rest / prime);
    primes.push(largest);
    primes
}

/// The multiplicative order of a nonzero nimber, or `None` from 2^4096 on, where it needs the factors of F12.
pub fn order(budget: &Budget, a: &UBig) -> Computed<Option<UBig>> {
    let levels = width(a).trailing_zeros() as usize;
    if levels > FERMAT_FACTORS.len() {
        return Ok(None);
    }
    if levels == 0 {
        return Ok(Some(UBig::ONE));
    }
    // With F = 2^(width/2), the group has order (F - 1)(F + 1). Those are coprime and a^F is the conjugate, so the
    // order is that of the norm a^(F + 1), in the smaller field, times that of a^(F - 1).
    let half = width(a) / 2;
    let conjugate = a ^ (a >> half);
    let unitary = product(budget, &conjugate, &inverse(budget, a)?)?;
    // Its order divides the Fermat number F + 1, which is square-free.
    let mut its_order = (UBig::ONE << half) + 1u8;
    for prime in fermat_primes(levels - 1) {
        let smaller = &its_order / prime;
        if power(budget, &unitary, &smaller.clone().into())?.is_one() {
            its_order = smaller;
        }
    }
    Ok(order(budget, &product(budget, a, &conjugate)?)?.map(|of_norm| of_norm * its_order))
}

/// The least natural that is not among `values`.
pub fn mex(values: impl ExactSizeIterator<Item = u64>) -> u64 {
    let mut seen = smallvec::SmallVec::<[u64; 8]>::from_elem(0, values.len() / 64 + 1);
    for value in values {
        if let Some(word) = usize::try_from(value / 64).ok().and_then(|index| seen.get_mut(index)) {
            *word |= 1 << (value % 64);
        }
    }
    first_gap(&seen)
}

/// A set of the numbers below 64, as bits, with the low six bits of `term` nim-added to each.
#[inline]
pub fn translated_set(set: u64, term: u32) -> u64 {
    const HALVES: [u64; 6] = [!0 / 3, !0 / 5, !0 / 17, !0 / 257, !0 / 65537, !0 >> 32];
    let swaps = HALVES.into_iter().enumerate().filter(|(bit, _)| term >> bit & 1 == 1);
    swaps.fold(set, |set, (bit, mask)| (set & mask) << (1 << bit) | set >> (1 << bit) & mask)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::short::reference::seeded;
    use proptest::prelude::*;

    fn least_missing(values: &[u64]) -> u64 {
        (0..=values.len() as u64).find(|candidate| !values.contains(candidate)).unwrap()
    }

    /// By Conway's rules alone: the product distributes, a Fermat 2-power F times a smaller nimber is the ordinary
    /// product, and F ⊗ F is 3F/2.
    fn by_conways_rules(a: &UBig, b: &UBig) -> UBig {
        if a.bit_len() <= 1 || b.bit_len() <= 1 {
            return a * b;
        }
        let fermat = UBig::ONE << (a.max(b).bit_len().next_power_of_two() / 2);
        let ([a_high, b_high], [a_low, b_low]) = ([a, b].map(|x| x / &fermat), [a, b].map(|x| x % &fermat));
        let high = by_conways_rules(&a_high, &b_high);
        let middle = by_conways_rules(&a_high, &b_low) ^ by_conways_rules(&a_low, &b_high);
        ((middle ^ &high) * &fermat) ^ by_conways_rules(&high, &(fermat / 2u8)) ^ by_conways_rules(&a_low, &b_low)
    }

    #[test]
    fn small_sums_and_products_are_the_least_values_not_excluded() {
        for (a, b) in itertools::iproduct!(0..40, 0..40) {
            let sums: Vec<_> = (0..a).map(|x| x ^ b).chain((0..b).map(|y| a ^ y)).collect();
            assert_eq!(a ^ b, least_missing(&sums));
            let product = |(x, y)| word_product(x, b) ^ word_product(a, y) ^ word_product(x, y);
            let products: Vec<_> = itertools::iproduct!(0..a, 0..b).map(product).collect();
            assert_eq!(word_product(a, b), least_missing(&products));
        }
    }

    fn nimbers() -> impl Strategy<Value = UBig> {
        prop::collection::vec(any::<u8>(), 0..20).prop_map(|bytes| UBig::from_le_bytes(&bytes))
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn large_products_inverses_and_roots_follow_conways_rules(a in nimbers(), b in nimbers()) {
            let budget = Budget::default();
            prop_assert_eq!(product(&budget, &a, &b).unwrap(), by_conways_rules(&a, &b));
            prop_assert!(a.is_zero() || by_conways_rules(&a, &inverse(&budget, &a).unwrap()).is_one());
            let root = square_root(&budget, &a).unwrap();
            prop_assert_eq!(by_conways_rules(&root, &root), a);
        }

        #[test]
        fn each_power_is_the_one_before_times_the_base(a in nimbers(), near in -3i32..3, far in prop::sample::select(vec![0usize, 8, 64, 300])) {
            let (budget, a) = (Budget::default(), a + 1u8);
            let raised = |exponent: &IBig| power(&budget, &a, exponent).unwrap();
            let exponent = (IBig::ONE << far) + near;
            for exponent in [-&exponent, exponent] {
                prop_assert_eq!(raised(&(&exponent + 1)), product(&budget, &raised(&exponent), &a).unwrap());
            }
            let order = order(&budget, &a).unwrap().unwrap();
            prop_assert!(raised(&IBig::ZERO).is_one() && raised(&order.clone().into()).is_one());
            for prime in (0..8).flat_map(fermat_primes).filter(|prime| (&order % prime).is_zero()) {
                prop_assert!(!raised(&(&order / prime).into()).is_one());
            }
        }

        #[test]
        fn mex_is_the_least_missing(run in 0u64..200, others in prop::collection::vec(prop_oneof![0u64..200, any::<u64>()], 0..80)) {
            let values: Vec<u64> = others.into_iter().chain(0..run).collect();
            prop_assert_eq!(mex(values.iter().copied()), least_missing(&values));
        }
    }

    #[test]
    fn listed_factors_divide_the_fermat_numbers_and_pass_a_primality_test() {
        for index in 0..FERMAT_FACTORS.len() {
            let primes = fermat_primes(index);
            assert_eq!(primes.iter().product::<UBig>(), (UBig::ONE << (1usize << index)) + 1u8);
            for prime in primes {
                let ring = dashu_int::fast_div::ConstDivisor::new(prime.clone());
                assert!(ring.reduce(7u8).pow(&(prime - 1u8)).residue().is_one());
            }
        }
    }

    #[test]
    fn order_is_the_first_power_that_gives_one() {
        for a in (1..300).chain([65535]) {
            let mut powers = std::iter::successors(Some(a), |&power| Some(word_product(power, a)));
            let expected = powers.position(|power| power == 1).unwrap() + 1;
            assert_eq!(order(&Budget::default(), &a.into()).unwrap(), Some(expected.into()));
        }
    }
}
