//! The format graph6: the order and then the upper triangle of the adjacency matrix, six bits to a character.
//! Its relatives sparse6 and digraph6 are read too.

use super::digraph::Digraph;
use super::graph::{Graph, Vertex};
use crate::platform::budget::{Budget, Computed};

const ZERO: u8 = b'?';

/// The order and the characters after it, if the text has that mark, and perhaps that header before it.
fn order_and_rest<'a>(text: &'a str, header: &str, mark: &str) -> Option<(usize, &'a [u8])> {
    let text = text.trim();
    let bytes = text.strip_prefix(header).unwrap_or(text).strip_prefix(mark)?.as_bytes();
    if !bytes.iter().all(|byte| (ZERO..=b'~').contains(byte)) {
        return None;
    }
    let (digits, matrix) = match bytes {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6)?,
        [b'~', rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let order = usize::try_from(digits.iter().fold(0, |n, digit| n << 6 | u64::from(digit - ZERO))).ok()?;
    Some((order, matrix))
}

fn bits(characters: &[u8]) -> impl Iterator<Item = bool> {
    characters.iter().flat_map(|byte| (0..6).map(move |place| (byte - ZERO) & (32 >> place) != 0))
}

/// sparse6 lists edges, each as whether the later end goes up by one, and then the earlier end or else a new later one.
pub fn read_sparse(budget: &Budget, text: &str) -> Computed<Option<Graph>> {
    let Some((order, list)) = order_and_rest(text, ">>sparse6<<", ":") else { return Ok(None) };
    budget.reserve(128 * list.len())?;
    let (width, mut later, mut edges) =
        ((usize::BITS - order.saturating_sub(1).leading_zeros()).max(1) as usize, 0, Vec::new());
    for step in Vec::from_iter(bits(list)).chunks_exact(1 + width) {
        let other = step[1..].iter().fold(0, |n, &bit| n << 1 | usize::from(bit));
        later += usize::from(step[0]);
        edges.extend((other <= later && later < order).then_some([other, later]));
        later = later.max(other);
    }
    let (count, graph) = (edges.len(), Graph::numbered(budget, order, 1, edges)?);
    Ok((graph.size() == count).then_some(graph))
}

/// digraph6 has the whole matrix, row by row.
pub fn read_directed(budget: &Budget, text: &str) -> Computed<Option<Digraph>> {
    let fits = |(order, matrix): &(usize, &[u8])| {
        order.checked_mul(*order).map(|pairs| pairs.div_ceil(6)) == Some(matrix.len())
    };
    let Some((order, matrix)) = order_and_rest(text, ">>digraph6<<", "&").filter(fits) else { return Ok(None) };
    budget.reserve(256 * matrix.len())?;
    let arcs = itertools::iproduct!(0..order, 0..order).zip(bits(matrix)).filter(|(_, is_arc)| *is_arc);
    Ok(Some(Digraph::new((1..).take(order).map(Vertex::Number).collect(), arcs.map(|(ends, _)| ends.into()))))
}

/// The order and the matrix's characters, if the text is one graph.
pub fn split(text: &str) -> Option<(usize, &[u8])> {
    let (order, matrix) = order_and_rest(text, ">>graph6<<", "")?;
    let pairs = order.checked_mul(order.saturating_sub(1))? / 2;
    let is_padded = |last: &u8| (last - ZERO).trailing_zeros() as usize >= 6 * matrix.len() - pairs;
    (matrix.len() == pairs.div_ceil(6) && matrix.last().is_none_or(is_padded)).then_some((order, matrix))
}

pub fn read(budget: &Budget, text: &str) -> Computed<Option<Graph>> {
    let Some((order, matrix)) = split(text) else { return Ok(None) };
    budget.spend(matrix.len())?;
    let size: usize = matrix.iter().map(|byte| (byte - ZERO).count_ones() as usize).sum();
    let pairs = (0..order).flat_map(|b| (0..b).map(move |a| [a, b]));
    let edges = pairs.zip(bits(matrix)).filter(|(_, is_edge)| *is_edge).map(|(edge, _)| edge);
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
