//! The kernel of NoGo, whose rules are in the library: place a stone so that every group keeps a liberty.

use super::frame::{Frame, Planes, groups};
use super::pieces::PieceRules;
use crate::platform::support::bits::singletons;
use crate::rulesets::kernel::Sums;
use smallvec::SmallVec;

/// Each plane is a player's stones and the empty cells.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NoGo;

/// Where each player may place a stone.
#[inline]
fn legal<const N: usize>(frame: &Frame<N>, planes: Planes) -> Planes {
    let empty = planes[0] & planes[1];
    // For each player, the cells that are a group's only liberty, and those that are one of several.
    let [[my_last, my_spare], [their_last, their_spare]] = planes.map(|plane| {
        let mut liberties = [0; 2];
        for group in groups(plane ^ empty, plane ^ empty, |cells| frame.beside(cells)) {
            let own = frame.beside(group) & empty;
            liberties[usize::from(!own.is_power_of_two())] |= own;
        }
        liberties
    });
    let open = empty & frame.beside(empty);
    [(open | my_spare) & !their_last, (open | their_spare) & !my_last]
}

/// A part in one row, with each run of stones as one stone.
#[inline]
fn collapsed(mut planes: Planes) -> Planes {
    loop {
        let empty = planes[0] & planes[1];
        let doubled = planes.into_iter().fold(0, |doubled, plane| doubled | (plane ^ empty) & (plane ^ empty) >> 1);
        let Some(stone) = singletons(doubled).next() else { return planes };
        planes = planes.map(|plane| plane & (stone - 1) | plane >> 1 & !(stone - 1));
    }
}

impl PieceRules for NoGo {
    const USES_EMPTY_CELLS: bool = true;
    const SMALL: u32 = 5;

    #[inline]
    fn size([mine, theirs]: Planes) -> u32 {
        (mine & theirs).count_ones()
    }

    /// Opposing stones do nothing to each other, so a part is held together by neighbours within one plane.
    #[inline]
    fn add_parts<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, sums: &mut Sums<N>) {
        let [mine, theirs] = planes;
        let grow = |cells| frame.beside(cells & mine) & mine | frame.beside(cells & theirs) & theirs;
        let empty = mine & theirs;
        // A part with only one empty cell has no move.
        for part in groups(mine | theirs, empty, grow).filter(|part| !(part & empty).is_power_of_two()) {
            let mut planes = planes.map(|plane| plane & part);
            if part.ilog2() / frame.columns == part.trailing_zeros() / frame.columns {
                planes = collapsed(planes);
            }
            frame.add_part(planes, frame.bounds(planes[0] | planes[1]), negated, sums);
        }
    }

    fn options<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, ranked: bool, sums: &mut Sums<N>) {
        let mut boards = SmallVec::<[(i32, Planes); 64]>::new();
        for cell in singletons(legal(frame, planes)[0]) {
            let board = [planes[0], planes[1] ^ cell];
            let [mine, theirs] = if ranked { legal(frame, board) } else { [0; 2] };
            boards.push((theirs.count_ones() as i32 - mine.count_ones() as i32, board));
        }
        Self::list_boards(frame, &mut boards, negated, ranked, sums);
    }
}
