//! Tidy boards. A cell is known by its offset in the text, where the `|` keeps a row from touching the next.

use super::{Forms, graphs, small_boards};
use crate::eval::pure::graphs::each;
use crate::eval::pure::light::{Cells, Heap, Light, Pair};
use crate::position::grid::{BLOCKED, Grid, is_plain, tidy_width};

pub const FORMS: Forms = &[
    ("at", |heap, given| {
        let &[board, cell] = given else { return None };
        let (shape, cell) = (Shape::of(heap, board)?, heap.as_pair(cell)?);
        Some(Light::character(shape.offset(cell).map_or(Some(BLOCKED as u8), |at| heap.text(board)?.get(at).copied())?))
    }),
    ("cells", cells),
    ("put", put),
    ("neighbors", |heap, given| on_either(heap, given, neighbors, graphs::neighbors)),
    ("components", |heap, given| on_either(heap, given, components, graphs::components)),
    ("restrict", |heap, given| on_either(heap, given, restrict, graphs::restrict)),
];

type Form = fn(&mut Heap, Light, Light) -> Option<Light>;

#[inline]
fn on_either(heap: &mut Heap, given: &[Light], board: Form, graph: Form) -> Option<Light> {
    match *given {
        [whole @ Light::Graph(_), part] => graph(heap, whole, part),
        [whole, part] => board(heap, whole, part),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub columns: usize,
    /// Of the text.
    pub length: usize,
}

impl Shape {
    #[inline(always)]
    fn of(heap: &Heap, board: Light) -> Option<Shape> {
        match board {
            Light::Text(text) if text.columns() > 0 => Some(Shape { columns: text.columns(), length: text.len() }),
            Light::Character(byte) => is_plain(&(byte as u8)).then_some(Shape { columns: 1, length: 1 }),
            _ => Shape::of_text(heap.text(board)?),
        }
    }

    #[inline(never)]
    fn of_text(text: &[u8]) -> Option<Shape> {
        Some(Shape { columns: tidy_width(text)?, length: text.len() })
    }

    #[inline]
    pub fn offset(self, [row, column]: [i64; 2]) -> Option<usize> {
        let (row, column) = (row.wrapping_sub(1) as u64, column.wrapping_sub(1) as u64);
        let is_near = row < self.length as u64 && column < self.columns as u64;
        let offset = is_near.then(|| row * (self.columns as u64 + 1) + column)?;
        (offset < self.length as u64).then_some(offset as usize)
    }

    fn is_small(self) -> bool {
        self.columns <= Cells::SIDE && self.length < Cells::SIDE * (self.columns + 1)
    }

    /// The board of this shape that has been pushed since `start`.
    #[inline]
    pub fn finish(self, heap: &Heap, start: usize) -> Option<Light> {
        Some(match heap.text_since(start)? {
            Light::Text(text) => Light::Text(text.with_columns(self.columns)),
            other => other,
        })
    }
}

#[inline]
fn cell(row: usize, column: usize) -> Light {
    Light::Pair(Pair::of_small(row as i32 + 1, column as i32 + 1))
}

fn cells(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let (&board, rest) = given.split_first()?;
    let (shape, start) = (Shape::of(heap, board)?, heap.items.len());
    if let (&[Light::Character(wanted)], true) = (rest, shape.is_small()) {
        return is_plain(&(wanted as u8)).then(|| Light::Cells(small_boards::cells(heap, board, shape, wanted as u8)));
    }
    let wanted = match *rest {
        [] => u128::MAX,
        [wanted] => heap.text(wanted)?.iter().try_fold(0, |set, byte| is_plain(byte).then(|| set | 1 << byte))?,
        _ => return None,
    };
    let text = match board {
        Light::Text(text) => &heap.bytes[text.places()],
        _ => &[heap.text(board)?[0]],
    };
    for (row, line) in text.chunks(shape.columns + 1).enumerate() {
        let found = line[..shape.columns].iter().enumerate().filter(|(_, byte)| wanted >> *byte & 1 != 0);
        heap.items.extend(found.map(|(column, _)| cell(row, column)));
    }
    heap.since(start).map(Light::List)
}

fn put(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let &[board, cells, Light::Character(content)] = given else { return None };
    let (shape, cells, start) = (Shape::of(heap, board)?, heap.members(cells)?, heap.bytes.len());
    heap.push_text(board).filter(|()| is_plain(&(content as u8)))?;
    for place in cells.places() {
        let at = shape.offset(heap.as_pair(heap.items[place])?)?;
        heap.bytes[start + at] = content as u8;
    }
    shape.finish(heap, start)
}

fn neighbors(heap: &mut Heap, board: Light, cell: Light) -> Option<Light> {
    let (shape, [row, column]) = (Shape::of(heap, board)?, heap.as_pair(cell)?);
    let start = heap.items.len();
    for (down, right) in Grid::SIDES {
        let near = [row.saturating_add(down as i64), column.saturating_add(right as i64)];
        if shape.offset(near).is_some() {
            heap.items.push(Light::Pair(Pair::of_small(near[0] as i32, near[1] as i32)));
        }
    }
    heap.since(start).map(Light::List)
}

fn components(heap: &mut Heap, board: Light, cells: Light) -> Option<Light> {
    let shape = Shape::of(heap, board).filter(|shape| shape.length < u128::BITS as usize - 1)?;
    if let Light::Cells(cells) = cells {
        return small_boards::components(heap, shape, cells);
    }
    let (cells, width) = (heap.members(cells)?, shape.columns + 1);
    let mut rest =
        heap.get(cells).iter().try_fold(0u128, |set, &cell| Some(set | 1 << shape.offset(heap.as_pair(cell)?)?))?;
    // Dividing by the width is a multiplication, which is exact for offsets this small.
    let (mut groups, reciprocal) =
        (smallvec::SmallVec::<[Light; 8]>::new(), (1u32 << 16).div_ceil(width as u32) as usize);
    while rest != 0 {
        let (mut group, mut before) = (rest & rest.wrapping_neg(), 0);
        while group != before {
            before = group;
            group |= (group << 1 | group >> 1 | group << width | group >> width) & rest;
        }
        rest ^= group;
        let start = heap.items.len();
        for at in each(group) {
            let row = (at * reciprocal) >> 16;
            heap.items.push(cell(row, at - row * width));
        }
        groups.push(Light::List(heap.since(start)?));
    }
    heap.slice_of(groups).map(Light::List)
}

fn restrict(heap: &mut Heap, board: Light, cells: Light) -> Option<Light> {
    if let (Light::Text(text), Light::Cells(cells)) = (board, cells) {
        return small_boards::restrict(heap, text, Shape::of(heap, board)?, cells);
    }
    let (shape, cells) = (Shape::of(heap, board)?, heap.members(cells).filter(|cells| !cells.is_empty())?);
    let ([mut top, mut left], [mut bottom, mut right]) = ([i64::MAX; 2], [0; 2]);
    for &cell in heap.get(cells) {
        let [row, column] = heap.as_pair(cell)?;
        (top, left, bottom, right) = (top.min(row), left.min(column), bottom.max(row), right.max(column));
    }
    shape.offset([top, left]).and(shape.offset([bottom, right]))?;
    let Light::Text(text) = board else { return Some(board) };
    let (rows, columns, start) = ((bottom - top + 1) as usize, (right - left + 1) as usize, heap.bytes.len());
    let part = Shape { columns, length: rows * (columns + 1) - 1 };
    heap.bytes.resize(start + part.length, BLOCKED as u8);
    (1..rows).for_each(|row| heap.bytes[start + row * (columns + 1) - 1] = b'|');
    for place in cells.places() {
        let [row, column] = heap.as_pair(heap.items[place])?;
        let (from, to) =
            ((row - 1) * (shape.columns as i64 + 1) + column - 1, (row - top) * (columns as i64 + 1) + column - left);
        heap.bytes[start + to as usize] = heap.bytes[text.places().start + from as usize];
    }
    part.finish(heap, start)
}
