//! Bitboards of two planes, one for each player, and their normal form under a rectangle's symmetries.

use crate::platform::support::bits::singletons;
use crate::rulesets::kernel::Sums;

/// Two sets of cells. Exchanging them exchanges the players.
pub type Planes = [u64; 2];

/// Two planes as a key. In one word, each has 32 bits.
#[inline]
pub fn pack<const N: usize>(planes: Planes) -> [u64; N] {
    std::array::from_fn(|word| if N == 1 { planes[0] | planes[1] << 32 } else { planes[word] })
}

#[inline]
pub fn unpack<const N: usize>(key: &[u64; N]) -> Planes {
    if N == 1 { [key[0] & u64::from(u32::MAX), key[0] >> 32] } else { [key[0], key[N - 1]] }
}

/// The set of the cells that hold one of `contents`, with the first cell as the lowest bit.
pub fn plane_of(cells: &[char], contents: &[char]) -> u64 {
    cells.iter().rev().fold(0, |plane, cell| plane << 1 | u64::from(contents.contains(cell)))
}

/// A board of `32 * N` bits, in reading order. It is as wide as fits, so that all boards of one height share their
/// tables, and never higher than wide.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame<const N: usize> {
    rows: u32,
    pub columns: u32,
    first_row: u64,
    but_first_column: u64,
    but_last_column: u64,
    /// The rows, and the diagonals of the leftmost square from the main one rightwards, as masks for a key's words.
    row_masks: [u64; 8],
    diagonal_masks: [u64; 8],
}

/// The bounding box of some cells.
#[derive(Clone, Copy)]
pub struct Bounds {
    corner: u32,
    height: u32,
    width: u32,
}

/// Exchanges the bits of `mask` with those `distance` higher.
#[inline]
fn exchange<const N: usize>(key: [u64; N], mask: u64, distance: u32) -> [u64; N] {
    key.map(|word| {
        let differing = (word ^ word >> distance) & mask;
        word ^ differing ^ differing << distance
    })
}

impl<const N: usize> Frame<N> {
    /// The frame for a board that is no higher than wide, if there is one.
    pub fn holding(rows: usize, columns: usize) -> Option<Self> {
        let rows = rows.max(1);
        let widest = Some(32 * N / rows).filter(|&widest| widest >= columns.max(rows))?;
        let (rows, columns) = (rows as u32, widest as u32);
        let first_row = u64::MAX >> (64 - columns);
        let first_column = (0..rows).fold(0, |cells, row| cells | 1 << (row * columns));
        let all = first_row * first_column;
        let (mut row_masks, mut diagonal_masks) = ([0; 8], [0; 8]);
        for index in 0..rows {
            let diagonal = (0..rows - index).fold(0, |cells, row| cells | 1 << (row * columns + row + index));
            row_masks[index as usize] = pack::<N>([first_row << (index * columns); 2])[0];
            diagonal_masks[index as usize] = pack::<N>([diagonal; 2])[0];
        }
        let (but_first_column, but_last_column) = (all ^ first_column, all ^ first_column << (columns - 1));
        Some(Frame { rows, columns, first_row, but_first_column, but_last_column, row_masks, diagonal_masks })
    }

    #[inline]
    pub fn is_in_first_row(&self, cells: u64) -> bool {
        cells & !self.first_row == 0
    }

    #[inline]
    pub fn west(&self, cells: u64) -> u64 {
        (cells & self.but_first_column) >> 1
    }

    #[inline]
    pub fn east(&self, cells: u64) -> u64 {
        (cells & self.but_last_column) << 1
    }

    #[inline]
    pub fn north(&self, cells: u64) -> u64 {
        cells.unbounded_shr(self.columns)
    }

    /// May include cells below the board.
    #[inline]
    pub fn south(&self, cells: u64) -> u64 {
        cells.unbounded_shl(self.columns)
    }

    /// The cells that share a side with one of these.
    #[inline]
    pub fn beside(&self, cells: u64) -> u64 {
        self.west(cells) | self.east(cells) | self.north(cells) | self.south(cells)
    }

    /// The cells, and those a king's step away.
    #[inline]
    pub fn around(&self, cells: u64) -> u64 {
        let wide = cells | self.west(cells) | self.east(cells);
        wide | self.north(wide) | self.south(wide)
    }

    #[inline]
    pub fn bounds(&self, cells: u64) -> Bounds {
        let (mut rest, mut corner, mut height, mut shadow) = (cells, 0, 0, 0);
        for _ in 0..self.rows {
            shadow |= rest & self.first_row;
            corner += if shadow == 0 { self.columns } else { 0 };
            height += u32::from(shadow != 0 && rest != 0);
            rest = self.north(rest);
        }
        let left = shadow.trailing_zeros();
        Bounds { corner: corner + left, height, width: 64 - shadow.leading_zeros() - left }
    }

    /// Adds a part, or its negative, as the least of its images under the symmetries and the exchange of players.
    #[inline]
    pub fn add_part(&self, planes: Planes, bounds: Bounds, negated: bool, sums: &mut Sums<N>) {
        let Bounds { corner, height, width } = bounds;
        let key = pack::<N>(planes).map(|word| word >> corner);
        let mut least = [u128::MAX; 2];
        if height <= width {
            self.try_reflections(key, height, width, &mut least);
        }
        if height >= width {
            let transposed = (1..height)
                .fold(key, |key, index| exchange(key, self.diagonal_masks[index as usize], index * (self.columns - 1)));
            self.try_reflections(transposed, width, height, &mut least);
        }
        let rank = least[0].min(least[1]);
        sums.part(std::array::from_fn(|word| (rank >> (64 * word)) as u64), negated != (least[1] < least[0]));
    }

    /// Lowers `least` to the key's reflections: as they are, and with the players exchanged.
    #[inline]
    fn try_reflections(&self, key: [u64; N], height: u32, width: u32, least: &mut [u128; 2]) {
        let flipped = (0..self.rows / 2)
            .fold(key, |key, row| exchange(key, self.row_masks[row as usize], (self.rows - 1 - 2 * row) * self.columns))
            .map(|word| word >> ((self.rows - height) * self.columns));
        let spare_bits = 32 * N as u32 - (height - 1) * self.columns - width;
        let turned = |key: [u64; N]| key.map(|word| word.reverse_bits().rotate_left(32 * N as u32) >> spare_bits);
        let rank = |key: [u64; N]| key.iter().rev().fold(0, |rank, &word| rank << 64 | u128::from(word));
        for image in [key, flipped, turned(key), turned(flipped)] {
            let [first, second] = unpack(&image);
            *least = [least[0].min(rank(image)), least[1].min(rank(pack([second, first])))];
        }
    }
}

/// The groups of `cells` that hold a seed, where `grow` gives a set's neighbours.
#[inline]
pub fn groups(cells: u64, mut seeds: u64, grow: impl Fn(u64) -> u64) -> impl Iterator<Item = u64> {
    let mut unseen = cells;
    std::iter::from_fn(move || {
        let mut group = singletons(seeds).next()?;
        loop {
            let grown = (group | grow(group)) & unseen;
            let is_complete = grown == group || grown == unseen;
            group = grown;
            if is_complete {
                break;
            }
        }
        unseen ^= group;
        seeds &= unseen;
        Some(group)
    })
}
