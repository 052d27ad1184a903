//! Grundy values that spare a search of the library's games.

pub mod chomp;
pub mod disguised_nim;
pub mod partizan_subtraction;
pub mod wythoff;

use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{UBig, nimber};
use dashu_base::BitTest;
use rustc_hash::FxHashSet;

/// A game keeps a table for each shape that it is asked about, so that questions in any order find theirs. Before a new one is
/// made, this drops the oldest while they are many, or large.
fn make_room<T>(tables: &mut Vec<T>, size: impl Fn(&T) -> usize, new: usize) {
    const MOST_TABLES: usize = 64;
    const MOST_ENTRIES: usize = 1 << 27;
    while tables.len() >= MOST_TABLES || tables.iter().map(&size).sum::<usize>() > MOST_ENTRIES.saturating_sub(new) {
        tables.remove(0);
    }
}

/// The coin-turning theorem: a position's Grundy value is the nim sum of those of its heads, each alone.
pub fn over_heads(places: impl Iterator<Item = UBig>, alone: fn(&UBig) -> UBig) -> UBig {
    places.fold(UBig::ZERO, |sum, place| sum ^ alone(&place))
}

/// The same theorem for a row of `h` and `t`, where a move turns one of these numbers of coins. A lone head is worth the
/// mex of the nim sums of the coins that can be turned before it.
pub fn counted_coins(budget: &Budget, row: &str, counts: &[usize]) -> Computed<UBig> {
    let row = row.trim_end_matches('t');
    // The nim sums of each number of the coins so far.
    let mut sums =
        vec![FxHashSet::<usize>::default(); counts.iter().copied().max().unwrap_or(0).clamp(1, row.len() + 1)];
    sums[0].insert(0);
    let mut total = 0;
    for coin in row.chars() {
        let is_option =
            |value| counts.iter().any(|count| sums.get(count - 1).is_some_and(|sums| sums.contains(&value)));
        let value = (0..).take_while(|&value| is_option(value)).count();
        total ^= if coin == 'h' { value } else { 0 };
        for count in (1..sums.len()).rev() {
            let (fewer, more) = sums.split_at_mut(count);
            budget.spend(1 + fewer[count - 1].len() + value)?;
            budget.reserve(32 * fewer[count - 1].len())?;
            more[0].extend(fewer[count - 1].iter().map(|sum| sum ^ value));
        }
    }
    Ok(total.into())
}

/// Whichever of 2n and 2n + 1 has an odd number of ones.
pub fn odious(n: &UBig) -> UBig {
    (n << 1) + u8::from(n.count_ones().is_multiple_of(2))
}

pub fn lowest_bit(n: &UBig) -> UBig {
    n.trailing_zeros().map_or(UBig::ZERO, |zeros| UBig::ONE << zeros)
}

/// The Tartan theorem: a head is worth the nim product of its row and column.
pub fn tartan(budget: &Budget, mut heads: impl Iterator<Item = [UBig; 2]>) -> Computed<UBig> {
    heads.try_fold(UBig::ZERO, |sum, [row, column]| Ok(sum ^ nimber::product(budget, &row, &column)?))
}

/// Sprague's solution of Lasker's Nim: a heap is worth its size, except that 4k + 3 and 4k + 4 change places.
pub fn lasker_heap(size: UBig) -> UBig {
    match (size.bit(1), size.bit(0)) {
        (true, true) => size + 1u8,
        (false, false) if !size.is_zero() => size - 1u8,
        _ => size,
    }
}

/// Northcott's game is Nim on the gaps between the pieces, so Bouton's theorem applies.
pub fn nim_on_gaps(board: &str) -> UBig {
    let gaps = board.split('|').map(|row| row.trim_matches('.').len().saturating_sub(2));
    gaps.fold(0, |sum, gap| sum ^ gap).into()
}
