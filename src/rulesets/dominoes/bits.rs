//! A board's empty cells as the bits of up to three words, `STRIDE` to a row, the top left cell lowest.
//!
//! `STRIDE` is a power of two, or 3 for a long strip that stands on end in one word.
//! Moving cells by a step takes no branch and no 128-bit arithmetic, so that a loop over boards is vectorised.

use crate::search::boards::grid::{EMPTY, Grid};
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Boards that are worked on at a time, to fill the widest vectors.
pub const LANES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board<const N: usize, const STRIDE: u32>(pub [u64; N]);

macro_rules! boards_combine {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize, const STRIDE: u32> $operator for Board<N, STRIDE> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self { Board(words(|word| self.0[word].$method(other.0[word]))) }
        }
    )*};
}
boards_combine!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize, const STRIDE: u32> Not for Board<N, STRIDE> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.map(u64::not)
    }
}

/// As `std::array::from_fn`, which the compiler does not always inline into vectorised code.
#[inline(always)]
pub fn words<const N: usize>(word: impl Fn(usize) -> u64) -> [u64; N] {
    let mut words = [word(0); N];
    (words[N / 2], words[N - 1]) = (word(N / 2), word(N - 1));
    words
}

/// The low half of every block of `2 * width` bits.
const fn low_halves(width: u32) -> u64 {
    u64::MAX / ((1 << width) + 1)
}

impl<const N: usize, const STRIDE: u32> Board<N, STRIDE> {
    const BITS: u32 = 64 * N as u32;
    const FIRST_ROW: u64 = u64::MAX >> (64 - STRIDE);
    /// The bits of a word that whole rows leave over.
    const SPARE: u32 = 64 % STRIDE;
    const FIRST_COLUMN: u64 = (u64::MAX >> Self::SPARE) / Self::FIRST_ROW;
    /// Only a square bitboard can be transposed.
    const IS_SQUARE: bool = STRIDE * STRIDE == Self::BITS;

    pub fn of(grid: &Grid) -> Self {
        let empty = (0..grid.cells.len()).filter(|&cell| grid.cells[cell] == EMPTY);
        let cells = empty.map(|cell| Self::cell((cell / grid.columns) as u32 * STRIDE + (cell % grid.columns) as u32));
        cells.fold(Board([0; N]), BitOr::bitor)
    }

    #[inline(always)]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Board(words(|word| change(self.0[word])))
    }

    /// Past the last word there are only zeros.
    #[inline(always)]
    fn word(self, word: usize) -> u64 {
        if word < N { self.0[word] } else { 0 }
    }

    /// Two words, from this one on.
    #[inline(always)]
    fn wide(self, word: usize) -> u128 {
        u128::from(self.word(word)) | u128::from(self.word(word + 1)) << 64
    }

    #[inline(always)]
    fn lowered(self, bits: u32) -> Self {
        match N {
            1 => self.map(|word| word >> bits),
            2 => Board(words(|word| (self.wide(0) >> bits >> (64 * word)) as u64)),
            _ => Board(words(|word| (self.wide(word + bits as usize / 64) >> (bits % 64)) as u64)),
        }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        match N {
            1 => Board(words(|_| self.0[0].min(other.0[0]))),
            _ if (self.word(2), self.wide(0)) <= (other.word(2), other.wide(0)) => self,
            _ => other,
        }
    }

    #[inline(always)]
    pub fn cell(index: u32) -> Self {
        Board(words(|word| u64::from(index as usize / 64 == word || N == 1) << (index % 64)))
    }

    #[inline(always)]
    pub fn first_index(self) -> u32 {
        match N {
            1 => self.0[0].trailing_zeros(),
            3 if self.wide(0) == 0 => 128 + self.word(2).trailing_zeros(),
            _ => self.wide(0).trailing_zeros(),
        }
    }

    #[inline(always)]
    fn last_index(self) -> u32 {
        match N {
            1 => 63 - self.0[0].leading_zeros(),
            3 if self.word(2) != 0 => 191 - self.word(2).leading_zeros(),
            _ => 127 - self.wide(0).leading_zeros(),
        }
    }

    /// All the words laid over one another.
    #[inline(always)]
    fn merged(self) -> u64 {
        self.word(0) | self.word(1) | self.word(2)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.merged() == 0
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        (self.word(0).count_ones() + self.word(1).count_ones() + self.word(2).count_ones()) as i32
    }

    /// Each cell moved down, or else right.
    #[inline(always)]
    pub fn forward(self, vertical: bool) -> Self {
        if !vertical {
            return self.map(|word| word << 1 & !Self::FIRST_COLUMN);
        }
        Board(words(|word| {
            self.0[word].unbounded_shl(STRIDE) | if word > 0 { self.0[word - 1] >> (64 - STRIDE) } else { 0 }
        }))
    }

    #[inline(always)]
    pub fn back(self, vertical: bool) -> Self {
        if !vertical {
            return self.map(|word| (word & !Self::FIRST_COLUMN) >> 1);
        }
        Board(words(|word| self.0[word].unbounded_shr(STRIDE) | self.word(word + 1) << (64 - STRIDE)))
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

    /// Of the dominoes that start at these cells, as many as can be had without overlap: every other one in each run.
    #[inline(always)]
    pub fn alternate(self, vertical: bool) -> Self {
        let heads = self & !self.forward(vertical);
        if !vertical {
            // A carry clears the runs that begin in an even column. No run of starts reaches the last column.
            const EVEN: u64 = low_halves(1);
            return self & Board(words(|word| self.0[word].wrapping_add(heads.0[word] & EVEN) ^ EVEN));
        }
        let extended = |chosen: Self, rows: u32| match Self::BITS / STRIDE > rows {
            true => chosen | chosen.forward(true).forward(true) & self,
            false => chosen,
        };
        extended(extended(extended(extended(extended(heads, 2), 4), 6), 8), 10)
    }

    /// The starts of as many disjoint dominoes as fit.
    #[inline(always)]
    pub fn packed(self, vertical: bool) -> Self {
        self.starts(vertical).alternate(vertical)
    }

    /// What each domino leaves.
    #[inline(always)]
    pub fn cram_options(self) -> impl Iterator<Item = Self> {
        let [mut down, mut across] = [self.starts(true).cells(), self.starts(false).cells()];
        std::iter::from_fn(
            #[inline(always)]
            move || {
                Some(
                    self ^ if let Some(start) = down.next() {
                        start.dominoes(true)
                    } else {
                        across.next()?.dominoes(false)
                    },
                )
            },
        )
    }

    /// Each cell on a board of its own.
    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.first_cell();
            self = self ^ cell;
            (!cell.is_empty()).then_some(cell)
        })
    }

    #[inline(always)]
    pub fn first_cell(self) -> Self {
        let lowest = self.map(|word| word & word.wrapping_neg());
        Board(words(|word| if word == 0 || self.0[0] | self.0[word - 1] == 0 { lowest.0[word] } else { 0 }))
    }

    /// Some of these cells, with those a step across and then a step up or down from them.
    #[inline(always)]
    pub fn grown(self, some: Self) -> Self {
        let across = (some | some.beside(false)) & self;
        (across | across.beside(true)) & self
    }

    /// The region that holds the first cell.
    #[inline(always)]
    pub fn first_region(self) -> Self {
        self.joined_to(self.first_cell())
    }

    /// The regions that hold some of the cells.
    #[inline(always)]
    pub fn joined_to(self, mut region: Self) -> Self {
        loop {
            let grown = self.grown(region);
            if grown == region || grown == self {
                return grown;
            }
            region = grown;
        }
    }

    /// Swaps neighbouring blocks of each size from `from` up to half of `to`.
    #[inline(always)]
    fn reversed(self, from: u32, to: u32) -> Self {
        let within = self.map(|word| {
            (from.ilog2()..to.min(64).ilog2()).fold(word, |bits, k| {
                let low = low_halves(1 << k);
                ((bits & low) << (1 << k)) | ((bits >> (1 << k)) & low)
            })
        });
        if to > 64 { Board(words(|word| within.0[N - 1 - word])) } else { within }
    }

    /// For a square bitboard, which is 8 by 8.
    #[inline(always)]
    fn transposed(self) -> Self {
        let step = |bits: u64, shift: u32, mask: u64| {
            let swapped = (bits ^ (bits >> shift)) & mask;
            bits ^ swapped ^ (swapped << shift)
        };
        self.map(|bits| step(step(step(bits, 7, 0x00aa_00aa_00aa_00aa), 14, 0x0000_cccc_0000_cccc), 28, 0xf0f0_f0f0))
    }

    #[inline(always)]
    pub fn at_top(self) -> Self {
        self.lowered(self.first_index() / STRIDE * STRIDE)
    }

    /// All the rows of the bitboard after a half turn.
    #[inline(always)]
    pub fn half_turned(self) -> Self {
        self.reversed(1, Self::BITS).map(|word| word >> Self::SPARE)
    }

    /// The order of the columns reversed.
    #[inline(always)]
    fn mirrored(self) -> Self {
        let outer = |word: u64| (word & Self::FIRST_COLUMN) << 2 | word >> 2 & Self::FIRST_COLUMN;
        if STRIDE == 3 {
            self.map(|word| outer(word) | word & Self::FIRST_COLUMN << 1)
        } else {
            self.reversed(1, STRIDE)
        }
    }

    /// A board that is not empty, moved into the corner, with its rows and columns.
    #[inline(always)]
    pub fn cornered(self) -> (Self, u32, u32) {
        let columns = (0..6 - STRIDE.ilog2()).fold(self.merged(), |bits, k| bits | (bits >> (STRIDE << k)));
        let columns = columns & Self::FIRST_ROW;
        let (top, left) = (self.first_index() / STRIDE, columns.trailing_zeros());
        (self.lowered(top * STRIDE + left), self.last_index() / STRIDE - top + 1, 64 - columns.leading_zeros() - left)
    }

    /// A cornered board after a half turn.
    #[inline(always)]
    pub fn turned(self, rows: u32, columns: u32) -> Self {
        self.reversed(1, Self::BITS).lowered(Self::BITS - (rows - 1) * STRIDE - columns)
    }

    /// The least mirror image of a cornered board.
    #[inline(always)]
    fn least_reflection(self, rows: u32, columns: u32) -> Self {
        let mirror = |board: Self| board.mirrored().map(|word| word >> (STRIDE - columns));
        if STRIDE == 3 {
            let turned = self.turned(rows, columns);
            return self.least(mirror(self)).least(turned).least(mirror(turned));
        }
        let mirrored = mirror(self);
        let flipped = |board: Self| board.reversed(STRIDE, Self::BITS).lowered(Self::BITS - rows * STRIDE);
        self.least(mirrored).least(flipped(self)).least(flipped(mirrored))
    }

    /// The normal form of a board that is not empty, and whether that is transposed.
    #[inline(always)]
    pub fn normal_form(self) -> (Self, bool) {
        let (board, rows, columns) = self.cornered();
        let upright = board.least_reflection(rows, columns);
        if !Self::IS_SQUARE {
            return (upright, false);
        }
        let turned = board.transposed().least_reflection(columns, rows);
        (upright.least(turned), upright.least(turned) != upright)
    }
}
