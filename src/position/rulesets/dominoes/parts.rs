//! The kernel: regions of empty cells, each under its least reflection. A transposed region is the negative.

use super::bits::{Bits, Board};
use crate::position::kernel::{Kernel, Sums};
use crate::theory::short::Player;
use std::marker::PhantomData;

/// Left plays vertically, unless the game is Cram.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tiling<B, const STRIDE: u32, const CRAM: bool>(PhantomData<B>);

impl<B: Bits, const STRIDE: u32, const CRAM: bool> Tiling<B, STRIDE, CRAM> {
    #[inline(always)]
    pub fn split<const N: usize>(&self, board: Board<B, STRIDE>, negated: bool, sums: &mut Sums<N>) {
        let mut rest = board & board.neighbours();
        while !rest.is_empty() {
            let region = rest.first_region();
            rest = rest ^ region;
            let is_row = region.starts(true).is_empty();
            if !CRAM && (is_row || region.starts(false).is_empty()) {
                let moves = region.count() as i16 / 2;
                sums.whole(if is_row == negated { moves } else { -moves });
            } else {
                let (normal, transposed) = region.normal_form();
                sums.part(normal.words(), !CRAM && transposed != negated);
            }
        }
    }
}

/// Whether the first player wins Cram on a board that a half turn leaves the same, if copying decides it. The second
/// player copies, unless a domino can meet its own image. If that is the central domino, the first takes it and copies.
pub fn mirrored_win(rows: usize, columns: usize, is_centre_empty: bool) -> Option<bool> {
    match rows % 2 + columns % 2 {
        1 if is_centre_empty => Some(true),
        2 if is_centre_empty => None,
        _ => Some(false),
    }
}

/// The starts of a player's moves, less those that leave no more than another does.
///
/// A cell that the opponent cannot use only helps its owner. So where a line begins with such a cell and has another
/// two further on, covering the first pair is at least as good as the second, which strands the first cell.
#[inline(always)]
pub fn undominated<B: Bits, const STRIDE: u32>(board: Board<B, STRIDE>, vertical: bool) -> Board<B, STRIDE> {
    let (starts, own) = (board.starts(vertical), board & !board.beside(!vertical));
    let after_head = (own & !board.forward(vertical)).forward(vertical) & starts & own.back(vertical);
    let before_tail = (own & !board.back(vertical)).back(vertical).back(vertical) & starts & own;
    // In a line of three, each of the two moves dominates the other, and one must stay.
    starts & !after_head & !(before_tail & !after_head.back(vertical))
}

impl<B: Bits, const STRIDE: u32, const CRAM: bool, const N: usize> Kernel<N> for Tiling<B, STRIDE, CRAM> {
    const IMPARTIAL: bool = CRAM;
    const SMALL: u32 = if CRAM { 5 } else { 8 };

    #[inline(always)]
    fn moves(&self, part: &[u64; N], player: Player, _: bool, options: &mut Sums<N>) {
        let board = Board::<B, STRIDE>::from_words(part);
        for vertical in [true, false] {
            if CRAM || vertical == (player == Player::Left) {
                for start in if CRAM { board.starts(vertical) } else { undominated(board, vertical) }.cells() {
                    self.split(board ^ start.dominoes(vertical), false, options);
                    options.end();
                }
            }
        }
    }

    #[inline]
    fn size(&self, part: &[u64; N]) -> u32 {
        Board::<B, STRIDE>::from_words(part).count() / 2
    }

    #[inline]
    fn breadth(&self, part: &[u64; N]) -> u32 {
        let board = Board::<B, STRIDE>::from_words(part);
        board.starts(true).count() + board.starts(false).count()
    }

    #[inline]
    fn possible_values(&self, part: &[u64; N]) -> u64 {
        let (board, rows, columns) = Board::<B, STRIDE>::from_words(part).cornered();
        let centre = Board(B::narrow(1) << (rows / 2 * STRIDE + columns / 2));
        let wins = mirrored_win(rows as usize, columns as usize, !(board & centre).is_empty());
        match wins.filter(|_| board.turned(rows, columns) == board) {
            Some(true) => !1,
            Some(false) => 1,
            None => u64::MAX,
        }
    }
}
