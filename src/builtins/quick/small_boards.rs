//! Boards of up to eight rows and columns, whose rows are each read as one word, and whose cells are bits.

use super::boards::Shape;
use crate::eval::pure::light::{Cells, Heap, Light, Slice};
use crate::position::grid::BLOCKED;

/// One in each byte, which is also the first column of a set of cells.
const ONES: u64 = u64::MAX / 0xff;
/// The nth bit of the nth byte.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// Eight bytes from an offset. Those past the end of the row mean nothing.
#[inline]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes[at..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// For ASCII, or single bits: a one in each byte that is not zero.
#[inline]
fn nonzero_bytes(word: u64) -> u64 {
    (word + 0x7f * ONES) >> 7 & ONES
}

pub fn cells(heap: &Heap, board: Light, shape: Shape, wanted: u8) -> Cells {
    let Light::Text(text) = board else { return Cells(u64::from(board == Light::character(wanted))) };
    let (mut found, mut at, mut shift) = (0, text.places().start, 0);
    while at < text.places().end {
        let matches = nonzero_bytes(word_at(&heap.bytes, at) ^ (u64::from(wanted) * ONES)) ^ ONES;
        // The product has the first byte's bit lowest in its top byte, and so on.
        found |= matches.wrapping_mul(0x0102_0408_1020_4080) >> 56 << shift;
        (at, shift) = (at + shape.columns + 1, shift + 8);
    }
    Cells(found & (((1 << shape.columns) - 1) * ONES))
}

/// The first and last row and column, from 0, if there are cells and all are on the board.
#[inline]
fn extent(shape: Shape, Cells(cells): Cells) -> Option<[usize; 4]> {
    let halves = cells | cells >> 32;
    let quarters = halves | halves >> 16;
    let columns = (quarters | quarters >> 8) as u8;
    let (bottom, right) = (cells.checked_ilog2()? / 8, columns.checked_ilog2()?);
    shape.offset([i64::from(bottom) + 1, i64::from(right) + 1])?;
    Some([cells.trailing_zeros() as usize / 8, bottom as usize, columns.trailing_zeros() as usize, right as usize])
}

pub fn components(heap: &mut Heap, shape: Shape, cells: Cells) -> Option<Light> {
    let (start, mut rest) = (heap.items.len(), cells.0);
    if rest != 0 {
        extent(shape, cells)?;
    }
    while rest != 0 {
        let (mut group, mut before) = (rest & rest.wrapping_neg(), 0);
        // A few steps too many cost less than a loop whose end cannot be foreseen.
        while group != before && group != rest {
            for _ in 0..4 {
                before = group;
                group = (group | group << 1 & !ONES | (group & !ONES) >> 1) & rest;
                group = (group | group << 8 | group >> 8) & rest;
            }
        }
        rest ^= group;
        heap.items.push(Light::Cells(Cells(group)));
    }
    heap.since(start).map(Light::List)
}

pub fn restrict(heap: &mut Heap, text: Slice, shape: Shape, cells: Cells) -> Option<Light> {
    let ([top, bottom, left, right], start) = (extent(shape, cells)?, heap.bytes.len());
    let columns = right - left + 1;
    let part = Shape { columns, length: (bottom - top + 1) * (columns + 1) - 1 };
    // Each row is written as a whole word, of which the next overwrites the surplus.
    heap.bytes.extend_from_slice(&[0; Cells::SIDE * (Cells::SIDE + 2)]);
    for row in top..bottom + 1 {
        let kept = nonzero_bytes((((cells.0 >> (8 * row) & 0xff) >> left) * ONES) & DIAGONAL) * 0xff;
        let old = word_at(&heap.bytes, text.places().start + row * (shape.columns + 1) + left);
        let line = &mut heap.bytes[start + (row - top) * (columns + 1)..][..Cells::SIDE + 1];
        line[..Cells::SIDE].copy_from_slice(&(old & kept | (BLOCKED as u64 * ONES) & !kept).to_le_bytes());
        line[columns] = b'|';
    }
    heap.bytes.truncate(start + part.length);
    part.finish(heap, start)
}
