//! Sets of small numbers, as the bits of words.

/// The places of the ones in a word, from the lowest.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || (bits != 0).then(|| take_lowest(&mut bits)))
}

#[inline(always)]
pub fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize;
    *bits &= bits.wrapping_sub(1);
    lowest
}

/// The same as [`ones`], for two words.
#[inline(always)]
pub fn wide_ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Each member of a set, as a set of its own.
#[inline(always)]
pub fn singletons(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = bits & bits.wrapping_neg();
        bits ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The place of the lowest zero, which is the mex of the set.
#[inline]
pub fn first_gap(words: &[u64]) -> u64 {
    let full = words.iter().take_while(|&&word| word == u64::MAX).count();
    64 * full as u64 + u64::from(words.get(full).map_or(0, |word| word.trailing_ones()))
}
