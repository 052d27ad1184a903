//! The format graph6: the order and then the upper triangle of the adjacency matrix, six bits to a character.

use super::graph::Graph;
use crate::platform::budget::{Budget, Computed};

const ZERO: u8 = b'?';

/// The order and the matrix's characters, if the text is one graph.
pub fn split(text: &str) -> Option<(usize, &[u8])> {
    let text = text.trim();
    let bytes = text.strip_prefix(">>graph6<<").unwrap_or(text).as_bytes();
    if !bytes.iter().all(|byte| (ZERO..=b'~').contains(byte)) {
        return None;
    }
    let (digits, matrix) = match bytes {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
        [b'~', rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let order = usize::try_from(digits.iter().fold(0, |n, digit| n << 6 | u64::from(digit - ZERO))).ok()?;
    let pairs = order.checked_mul(order.saturating_sub(1))? / 2;
    let is_padded = |last: &u8| (last - ZERO).trailing_zeros() as usize >= 6 * matrix.len() - pairs;
    (matrix.len() == pairs.div_ceil(6) && matrix.last().is_none_or(is_padded)).then_some((order, matrix))
}

pub fn read(budget: &Budget, text: &str) -> Computed<Option<Graph>> {
    let Some((order, matrix)) = split(text) else { return Ok(None) };
    budget.spend(matrix.len())?;
    let size: usize = matrix.iter().map(|byte| (byte - ZERO).count_ones() as usize).sum();
    let pairs = (0..order).flat_map(|b| (0..b).map(move |a| [a, b])).enumerate();
    let edges = pairs.filter(|(bit, _)| (matrix[bit / 6] - ZERO) & (32 >> (bit % 6)) != 0).map(|(_, edge)| edge);
    Graph::numbered(budget, order, size / order.max(1), edges).map(Some)
}

pub fn write(budget: &Budget, graph: &Graph) -> Computed<String> {
    let order = graph.order();
    let pairs = order.saturating_mul(order.saturating_sub(1)) / 2;
    budget.reserve(pairs / 2)?;
    budget.spend(pairs / 6)?;
    let (marks, digits) = match order {
        0..63 => (0, 1),
        63..258_048 => (1, 3),
        _ => (2, 6),
    };
    let mut sixes = vec![63; marks];
    sixes.extend((0..digits).rev().map(|place| ((order as u64) >> (6 * place)) as u8 & 63));
    let start = sixes.len();
    sixes.resize(start + pairs.div_ceil(6), 0);
    for bit in graph.edges().map(|[a, b]| b * (b - 1) / 2 + a) {
        sixes[start + bit / 6] |= 32 >> (bit % 6);
    }
    Ok(sixes.into_iter().map(|six| char::from(ZERO + six)).collect())
}
