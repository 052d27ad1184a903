//! A board's empty cells as the bits of a word, `STRIDE` to a row, the top left cell lowest.

use crate::position::grid::{EMPTY, Grid};
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

pub trait Bits:
    Copy
    + Ord
    + Hash
    + Default
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    /// The low bits of `wide`.
    fn narrow(wide: u128) -> Self;
    fn wide(self) -> u128;
    fn ones(self) -> u32;
    fn lowest_index(self) -> u32;
    fn highest_index(self) -> u32;
    fn lowest(self) -> Self;
}

macro_rules! words_are_bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const BITS: u32 = <$word>::BITS;
            #[inline(always)]
            fn narrow(wide: u128) -> Self { wide as Self }
            #[inline(always)]
            fn wide(self) -> u128 { self.into() }
            #[inline(always)]
            fn ones(self) -> u32 { self.count_ones() }
            #[inline(always)]
            fn lowest_index(self) -> u32 { self.trailing_zeros() }
            #[inline(always)]
            fn highest_index(self) -> u32 { Self::BITS - 1 - self.leading_zeros() }
            #[inline(always)]
            fn lowest(self) -> Self { self & self.wrapping_neg() }
        }
    )*};
}
words_are_bits!(u64, u128);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Board<B, const STRIDE: u32>(pub B);

macro_rules! boards_combine {
    ($($operator:ident $method:ident),*) => {$(
        impl<B: Bits, const STRIDE: u32> $operator for Board<B, STRIDE> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self { Board(self.0.$method(other.0)) }
        }
    )*};
}
boards_combine!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<B: Bits, const STRIDE: u32> Not for Board<B, STRIDE> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Board(!self.0)
    }
}

/// `LOW_HALVES[k]` has the low half of every block of 2^(k+1) bits.
const LOW_HALVES: [u128; 7] = {
    let (mut masks, mut k) = ([0; 7], 0);
    while k < 7 {
        masks[k] = u128::MAX / ((1 << (1 << k)) + 1);
        k += 1;
    }
    masks
};

impl<B: Bits, const STRIDE: u32> Board<B, STRIDE> {
    const FIRST_COLUMN: u128 = u128::MAX / ((1 << STRIDE) - 1);
    /// Only a square bitboard can be transposed.
    pub const IS_SQUARE: bool = STRIDE * STRIDE == B::BITS;

    pub fn of(grid: &Grid) -> Self {
        let empty = (0..grid.cells.len()).filter(|&cell| grid.cells[cell] == EMPTY);
        Board(B::narrow(empty.map(|cell| 1 << (cell / grid.columns * STRIDE as usize + cell % grid.columns)).sum()))
    }

    #[inline(always)]
    pub fn from_words<const N: usize>(words: &[u64; N]) -> Self {
        Board(B::narrow(u128::from(words[0]) | if N > 1 { u128::from(words[N - 1]) << 64 } else { 0 }))
    }

    #[inline(always)]
    pub fn words<const N: usize>(self) -> [u64; N] {
        std::array::from_fn(|word| (self.0.wide() >> (64 * word)) as u64)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == B::default()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.ones()
    }

    /// Each cell moved down, or else right.
    #[inline(always)]
    pub fn forward(self, vertical: bool) -> Self {
        Board(if vertical { self.0 << STRIDE } else { (self.0 << 1) & !B::narrow(Self::FIRST_COLUMN) })
    }

    #[inline(always)]
    pub fn back(self, vertical: bool) -> Self {
        Board(if vertical { self.0 >> STRIDE } else { (self.0 & !B::narrow(Self::FIRST_COLUMN)) >> 1 })
    }

    #[inline(always)]
    pub fn beside(self, vertical: bool) -> Self {
        self.forward(vertical) | self.back(vertical)
    }

    #[inline(always)]
    pub fn neighbours(self) -> Self {
        self.beside(true) | self.beside(false)
    }

    /// The first cell of every domino that fits.
    #[inline(always)]
    pub fn starts(self, vertical: bool) -> Self {
        self & self.back(vertical)
    }

    /// The dominoes that start at these cells.
    #[inline(always)]
    pub fn dominoes(self, vertical: bool) -> Self {
        self | self.forward(vertical)
    }

    /// Each cell on a board of its own.
    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = Board(self.0.lowest());
            self = self ^ cell;
            (!cell.is_empty()).then_some(cell)
        })
    }

    /// The region that holds the first cell.
    #[inline(always)]
    pub fn first_region(self) -> Self {
        let mut region = Board(self.0.lowest());
        loop {
            let across = (region | region.beside(false)) & self;
            let grown = (across | across.beside(true)) & self;
            if grown == region || grown == self {
                return grown;
            }
            region = grown;
        }
    }

    /// Swaps neighbouring blocks of each size from `from` up to half of `to`.
    #[inline(always)]
    fn reversed(self, from: u32, to: u32) -> Self {
        Board((from.ilog2()..to.ilog2()).fold(self.0, |bits, k| {
            let low = B::narrow(LOW_HALVES[k as usize]);
            ((bits & low) << (1 << k)) | ((bits >> (1 << k)) & low)
        }))
    }

    /// For a square bitboard, which is 8 by 8.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        let steps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
        Board(steps.into_iter().fold(self.0, |bits, (shift, mask)| {
            let swapped = (bits ^ (bits >> shift)) & B::narrow(mask);
            bits ^ swapped ^ (swapped << shift)
        }))
    }

    /// A board that is not empty, moved into the corner, with its rows and columns.
    #[inline(always)]
    pub fn cornered(self) -> (Self, u32, u32) {
        let columns = (STRIDE.ilog2()..B::BITS.ilog2()).fold(self.0, |bits, k| bits | (bits >> (1 << k))).wide() as u64
            & (u64::MAX >> (64 - STRIDE));
        let (top, left) = (self.0.lowest_index() / STRIDE, columns.lowest_index());
        (
            Board(self.0 >> (top * STRIDE + left)),
            self.0.highest_index() / STRIDE - top + 1,
            columns.highest_index() - left + 1,
        )
    }

    /// A cornered board after a half turn.
    #[inline(always)]
    pub fn turned(self, rows: u32, columns: u32) -> Self {
        Board(self.reversed(1, B::BITS).0 >> (B::BITS - (rows - 1) * STRIDE - columns))
    }

    /// The least mirror image of a cornered board.
    #[inline(always)]
    pub fn least_reflection(self, rows: u32, columns: u32) -> Self {
        let mirrored = Board(self.reversed(1, STRIDE).0 >> (STRIDE - columns));
        let flipped = |board: Self| Board(board.reversed(STRIDE, B::BITS).0 >> (B::BITS - rows * STRIDE));
        self.min(mirrored).min(flipped(self)).min(flipped(mirrored))
    }

    /// The normal form of a board that is not empty, and whether that is transposed.
    #[inline(always)]
    pub fn normal_form(self) -> (Self, bool) {
        let (board, rows, columns) = self.cornered();
        if !Self::IS_SQUARE || rows < columns {
            return (board.least_reflection(rows, columns), false);
        }
        let turned = (board.transposed().least_reflection(columns, rows), true);
        if rows > columns { turned } else { turned.min((board.least_reflection(rows, columns), false)) }
    }
}
