//! The theorems that spare a search of the library's games. Each takes a position's arguments.

use crate::budget::{Budget, Computed};
use crate::eval::Value;
use crate::number::{UBig, nimber};
use dashu_base::BitTest;

pub fn row_and_column(head: &Value) -> Option<[UBig; 2]> {
    let [row, column] = head.as_slice() else { return None };
    Some([row.as_natural()?, column.as_natural()?])
}

/// The coin-turning theorem: a position's Grundy value is the nim sum of those of its heads, each alone.
pub fn over_heads(arguments: &[Value], alone: fn(&UBig) -> UBig) -> UBig {
    arguments[0].as_slice().iter().filter_map(Value::as_natural).fold(UBig::ZERO, |sum, place| sum ^ alone(&place))
}

/// Whichever of 2n and 2n + 1 has an odd number of ones.
pub fn odious(n: &UBig) -> UBig {
    (n << 1) + u8::from(n.count_ones().is_multiple_of(2))
}

pub fn lowest_bit(n: &UBig) -> UBig {
    n.trailing_zeros().map_or(UBig::ZERO, |zeros| UBig::ONE << zeros)
}

/// The Tartan theorem: a head is worth the nim product of its row and column.
pub fn corners_value(budget: &Budget, arguments: &[Value]) -> Computed<UBig> {
    let mut heads = arguments[0].as_slice().iter().filter_map(row_and_column);
    heads.try_fold(UBig::ZERO, |sum, [row, column]| Ok(sum ^ nimber::product(budget, &row, &column)?))
}

/// Sprague's solution: a heap is worth its size, except that 4k + 3 and 4k + 4 change places.
pub fn lasker_value(_: &Budget, arguments: &[Value]) -> Computed<UBig> {
    let size = arguments[0].as_natural().unwrap_or_default();
    Ok(match (size.bit(1), size.bit(0)) {
        (true, true) => size + 1u8,
        (false, false) if !size.is_zero() => size - 1u8,
        _ => size,
    })
}

/// The game is Nim on the gaps between the pieces, so Bouton's theorem applies.
pub fn northcott_value(_: &Budget, arguments: &[Value]) -> Computed<UBig> {
    let board = if let Value::Text(board) = &arguments[0] { board.as_str() } else { "" };
    let gaps = board.split('|').map(|row| row.trim_matches('.').len().saturating_sub(2));
    Ok(gaps.fold(0, |sum, gap| sum ^ gap).into())
}
