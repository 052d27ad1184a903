//! The kernel: regions of empty cells, each under its least reflection. A transposed region is the negative.

use super::bits::Board;
use super::cram;
use crate::rulesets::kernel::{Kernel, Sums};
use crate::theory::short::Player;

/// Left plays vertically, unless the game is Cram.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tiling<const N: usize, const STRIDE: u32, const CRAM: bool>;

impl<const N: usize, const STRIDE: u32, const CRAM: bool> Tiling<N, STRIDE, CRAM> {
    #[inline(always)]
    pub fn split(&self, board: Board<N, STRIDE>, negated: bool, sums: &mut Sums<N>) {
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
                sums.part(normal.0, !CRAM && transposed != negated);
            }
        }
    }
}

/// The starts of a player's moves, less those that leave no more than another does.
///
/// A cell that the opponent cannot use only helps its owner. So where a line begins with such a cell and has another
/// two further on, covering the first pair is at least as good as the second, which strands the first cell.
#[inline(always)]
pub fn undominated<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>, vertical: bool) -> Board<N, STRIDE> {
    let (starts, own) = (board.starts(vertical), board & !board.beside(!vertical));
    let after_head = (own & !board.forward(vertical)).forward(vertical) & starts & own.back(vertical);
    let before_tail = (own & !board.back(vertical)).back(vertical).back(vertical) & starts & own;
    // In a line of three, each of the two moves dominates the other, and one must stay.
    starts & !after_head & !(before_tail & !after_head.back(vertical))
}

impl<const N: usize, const STRIDE: u32, const CRAM: bool> Kernel<N> for Tiling<N, STRIDE, CRAM> {
    const IMPARTIAL: bool = CRAM;
    const SMALL: u32 = if CRAM { 5 } else { 8 };

    #[inline(always)]
    fn moves(&self, part: &[u64; N], player: Player, _: bool, options: &mut Sums<N>) {
        let board = Board::<N, STRIDE>(*part);
        if CRAM {
            return cram::list_options(board, options);
        }
        let vertical = player == Player::Left;
        for start in undominated(board, vertical).cells() {
            self.split(board ^ start.dominoes(vertical), false, options);
            options.end();
        }
    }

    #[inline]
    fn size(&self, part: &[u64; N]) -> u32 {
        Board::<N, STRIDE>(*part).count() as u32 / 2
    }

    #[inline(always)]
    fn difficulty(&self, part: &[u64; N]) -> u32 {
        cram::difficulty(Board::<N, STRIDE>(*part))
    }

    #[inline]
    fn possible_values(&self, part: &[u64; N]) -> u64 {
        cram::possible_values(Board::<N, STRIDE>(*part))
    }
}
