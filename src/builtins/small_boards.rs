//! The quick cases of the functions on boards. A tidy board's text is read in place, and one of up to eight rows and
//! columns a word to a row, with sets of cells as bits.

use crate::language::eval::value::list::List;
use crate::language::eval::value::packed::SIDE;
use crate::language::eval::value::plain::Plain;
use crate::language::eval::value::text::{Buffer, Text};
use crate::language::eval::{Interpreter, Value};
use crate::platform::support::bits::ones;
use crate::search::boards::grid::{BLOCKED, is_plain};

/// One in each byte, which is also the first column of a set of cells.
const ONES: u64 = u64::MAX / 0xff;
/// The nth bit of the nth byte.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

#[derive(Clone, Copy)]
pub struct Shape {
    pub columns: usize,
    /// Of the text, with a `|` after every row. Keeping this spares a division.
    length: usize,
}

impl Shape {
    pub fn new(rows: usize, columns: usize) -> Shape {
        Shape { columns, length: rows * (columns + 1) }
    }

    #[inline(always)]
    pub fn of(text: &Text) -> Option<Shape> {
        Some(Shape { columns: text.columns()?, length: text.as_bytes().len() + 1 })
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.length / (self.columns + 1)
    }

    /// The row and column from 0, if the cell is on the board.
    #[inline(always)]
    pub fn index_of(self, cell: [i64; 2]) -> Option<[usize; 2]> {
        let [row, column] = cell.map(|from_one| from_one.wrapping_sub(1) as u64);
        let is_near = row < self.length as u64 && column < self.columns as u64;
        (is_near && row.saturating_mul(self.columns as u64 + 1) < self.length as u64)
            .then_some([row as usize, column as usize])
    }

    #[inline(always)]
    pub fn offset(self, [row, column]: [usize; 2]) -> usize {
        row * (self.columns + 1) + column
    }

    #[inline(always)]
    fn is_small(self) -> bool {
        self.columns <= SIDE && self.length <= SIDE * (self.columns + 1)
    }

    fn gather<'a>(self, mut cells: impl ExactSizeIterator<Item = &'a Value>) -> Option<u64> {
        let start = (self.is_small() && cells.len() <= SIDE * SIDE).then_some(0)?;
        cells.try_fold(start, |bits, cell| {
            self.index_of(cell.as_pair()?).map(|[row, column]| bits | 1 << (SIDE * row + column))
        })
    }

    /// The cells in a list, if the board is small and has them all.
    #[inline(always)]
    fn bits_of(self, cells: &Value) -> Option<u64> {
        let bits = match *cells {
            Value::Cells(bits) | Value::CellSet(bits) => bits,
            Value::Row(ref row) if row.len() == 0 => 0,
            Value::List(ref list) | Value::Sorted(ref list) => self.gather(list.iter())?,
            Value::Set(ref set) => self.gather(set.members.iter())?,
            _ => return None,
        };
        let last_row = (bits | 1).ilog2() as usize / SIDE;
        let fits = || last_row * (self.columns + 1) < self.length && bits & !(((1 << self.columns) - 1) * ONES) == 0;
        (self.is_small() && fits()).then_some(bits)
    }
}

struct SmallBoard<'a> {
    bytes: &'a Buffer,
    shape: Shape,
}

/// For ASCII, or single bits: a one in each byte that is not zero.
#[inline]
fn nonzero_bytes(word: u64) -> u64 {
    (word + 0x7f * ONES) >> 7 & ONES
}

impl<'a> SmallBoard<'a> {
    #[inline(always)]
    fn new(board: &'a Value, room: &'a mut Buffer) -> Option<SmallBoard<'a>> {
        let (text, shape) = tidy(board).filter(|(_, shape)| shape.is_small())?;
        Some(SmallBoard { bytes: text.buffer(room)?, shape })
    }

    /// Eight bytes from an offset. Those past the end of the row mean nothing.
    #[inline(always)]
    fn word_at(&self, at: usize) -> u64 {
        self.bytes[at..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word))
    }

    #[inline(always)]
    fn cells(&self, wanted: u8) -> u64 {
        let (mut found, mut at, mut shift) = (0, 0, 0);
        while at < self.shape.length {
            let matches = nonzero_bytes(self.word_at(at) ^ (u64::from(wanted) * ONES)) ^ ONES;
            // The product has the first byte's bit lowest in its top byte, and so on.
            found |= matches.wrapping_mul(0x0102_0408_1020_4080) >> 56 << shift;
            (at, shift) = (at + self.shape.columns + 1, shift + 8);
        }
        found & (((1 << self.shape.columns) - 1) * ONES)
    }

    /// The bounding box of some cells, with all others blocked.
    #[inline(always)]
    fn restricted(&self, cells: u64) -> Text {
        let Some(last) = cells.checked_ilog2() else { return Text::ascii(&[], 0) };
        let used = [32, 16, 8].into_iter().fold(cells, |rows, shift| rows | rows >> shift) as u8;
        let [top, bottom, left] = [cells.trailing_zeros() / 8, last / 8, used.trailing_zeros()].map(|at| at as usize);
        let (columns, mut part): (usize, Buffer) = (used.ilog2() as usize + 1 - left, [0; _]);
        // Each row is written as a whole word, of which the next overwrites the surplus.
        for row in top..bottom + 1 {
            let kept = nonzero_bytes((((cells >> (8 * row) & 0xff) >> left) * ONES) & DIAGONAL) * 0xff;
            let (old, line) =
                (self.word_at(self.shape.offset([row, left])), &mut part[(row - top) * (columns + 1)..][..SIDE + 1]);
            line[..SIDE].copy_from_slice(&(old & kept | (BLOCKED as u64 * ONES) & !kept).to_le_bytes());
            line[columns] = b'|';
        }
        Text::of_buffer(&part, (bottom - top + 1) * (columns + 1) - 1, columns)
    }
}

/// Divides some cells into connected sets, in the order of their first.
#[inline(always)]
fn groups(mut rest: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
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
        (group != 0).then_some(group)
    })
}

/// A board that is ASCII, and spelled just as it would be printed.
#[inline(always)]
pub fn tidy(board: &Value) -> Option<(&Text, Shape)> {
    if let Value::Text(text) = board { Some((text, Shape::of(text)?)) } else { None }
}

/// The one character of a string, if it stands for itself on a board.
#[inline(always)]
pub fn plain_character(value: &Value) -> Option<u8> {
    let Value::Text(Text::Short(text)) = value else { return None };
    if let &[byte] = text.bytes() { Some(byte).filter(is_plain) } else { None }
}

pub fn cells(_: &Interpreter, board: &Value, wanted: &Value, _: &Value) -> Option<Value> {
    let (room, Value::Text(Text::Short(wanted))) = (&mut [0; _], wanted) else { return None };
    let board = SmallBoard::new(board, room)?;
    wanted
        .bytes()
        .iter()
        .try_fold(0, |bits, byte| is_plain(byte).then(|| bits | board.cells(*byte)))
        .filter(|_| wanted.len() > 0)
        .map(Value::of_cells)
}

pub fn at(_: &Interpreter, board: &Value, cell: &Value, _: &Value) -> Option<Value> {
    let (text, shape) = tidy(board)?;
    let byte = shape.index_of(cell.as_pair()?).map_or(BLOCKED as u8, |cell| text.as_bytes()[shape.offset(cell)]);
    Some(Plain::text(byte.into(), 1, 0).value())
}

pub fn put(_: &Interpreter, board: &Value, cells: &Value, content: &Value) -> Option<Value> {
    let (text, shape) = tidy(board)?;
    let offsets = ones(shape.bits_of(cells)?).map(|place| shape.offset([place / SIDE, place % SIDE]));
    Some(Value::Text(text.filled(offsets, plain_character(content)?)))
}

pub fn components(board: &Value, cells: &Value) -> Option<Value> {
    Some(Value::List(List::of_plain(groups(tidy(board)?.1.bits_of(cells)?).map(Plain::cells))))
}

#[inline(always)]
pub fn restrict(board: &Value, cells: &Value) -> Option<Value> {
    let room = &mut [0; _];
    let board = SmallBoard::new(board, room)?;
    Some(Value::Text(board.restricted(board.shape.bits_of(cells)?)))
}
