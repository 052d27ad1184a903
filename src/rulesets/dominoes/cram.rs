//! What the kernel knows of Cram alone.

use super::bits::{Board, LANES, words};
use super::ends::{self, ENDS};
use crate::rulesets::kernel::Sums;
use smallvec::SmallVec;

/// A domino leaves at most so many regions: one at each end, and one on each side.
const MOST_REGIONS: usize = 4;

/// Whether the first player wins Cram on a board that a half turn leaves the same, if copying decides it. The second
/// player copies, unless a domino can meet its own image. If that is the central domino, the first takes it and copies.
pub fn mirrored_win(rows: usize, columns: usize, is_centre_empty: bool) -> Option<bool> {
    match rows % 2 + columns % 2 {
        1 if is_centre_empty => Some(true),
        2 if is_centre_empty => None,
        _ => Some(false),
    }
}

/// As bits, the Grundy values that copying leaves possible.
#[inline]
pub fn possible_values<const N: usize, const STRIDE: u32>(region: Board<N, STRIDE>) -> u64 {
    let (board, rows, columns) = region.cornered();
    let centre = Board::cell(rows / 2 * STRIDE + columns / 2);
    let wins = mirrored_win(rows as usize, columns as usize, !(board & centre).is_empty());
    match wins.filter(|_| board.turned(rows, columns) == board) {
        Some(true) => !1,
        Some(false) => 1,
        None => u64::MAX,
    }
}

/// The cells that have at most one neighbour, and those that have four.
#[inline(always)]
fn leaves_and_hubs<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>) -> [Board<N, STRIDE>; 2] {
    let (above, below, left, right) = (board.forward(true), board.back(true), board.forward(false), board.back(false));
    [
        board & !((above & below) | (left & right) | ((above | below) & (left | right))),
        board & above & below & left & right,
    ]
}

/// Straight runs make a region hard, and compact squares make it easy. The weights are fitted to the number of
/// positions that searches of several boards visit.
#[inline(always)]
pub fn difficulty<const N: usize, const STRIDE: u32>(region: Board<N, STRIDE>) -> u32 {
    let [leaves, hubs] = leaves_and_hubs(region);
    let mut weight = -10 * region.count() - 2 * leaves.count() - 6 * hubs.count();
    weight -= 8 * region.starts(true).starts(false).count();
    for vertical in [true, false] {
        let twos = region.starts(vertical);
        let threes = twos.starts(vertical);
        let fours = threes.starts(vertical);
        let sixes = fours.starts(vertical).starts(vertical);
        let [per_three, per_six] = if STRIDE == ends::WIDTH && vertical { [16, 6] } else { [12, 2] };
        weight += 16 * twos.count() + per_three * threes.count() - 3 * fours.count() + per_six * sixes.count();
    }
    weight.max(1) as u32
}

/// A board without its lone cells. Of several leaves on one cell only one stays, since no more can be covered.
#[inline(always)]
fn trimmed<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>) -> Board<N, STRIDE> {
    let (board, [leaves, _]) = (board & board.neighbours(), leaves_and_hubs(board));
    // The cells that have a leaf on each side.
    let (above, below) = (board & leaves.forward(true), board & leaves.back(true));
    let (left, right) = (board & leaves.forward(false), board & leaves.back(false));
    let spare = (below & above).forward(true) | (left & (above | below)).back(false);
    board & !(spare | (right & (above | below | left)).forward(false))
}

/// Lists each option of a region. Several at a time are split and put in normal form, in vector lanes.
#[inline(never)]
pub fn list_options<const N: usize, const STRIDE: u32>(region: Board<N, STRIDE>, options: &mut Sums<N>) {
    crate::platform::support::cpu::vectorised(
        #[inline(always)]
        move || {
            let mut boards = SmallVec::<[Board<N, STRIDE>; 64]>::new();
            for option in region.cram_options() {
                boards.push(option);
            }
            let count = boards.len();
            boards.resize(count.next_multiple_of(LANES), Board([0; N]));
            for (batch, &boards) in boards.as_chunks().0.iter().enumerate() {
                let (regions, heaps) = regions_of(boards);
                for lane in 0..LANES.min(count - batch * LANES) {
                    for part in regions.iter().map(|regions| regions[lane]).filter(|part| !part.is_empty()) {
                        options.part(part.0, false);
                    }
                    options.heap(heaps[lane] as i16);
                    options.end();
                }
            }
        },
    );
}

/// The first region of each board in normal form, then the second, and so on. Those that are missing are empty.
/// A strip's regions have the simplest [ends], which may add a heap to each board.
#[inline(always)]
fn regions_of<const N: usize, const STRIDE: u32>(
    mut rests: [Board<N, STRIDE>; LANES],
) -> ([[Board<N, STRIDE>; LANES]; MOST_REGIONS], [u64; LANES]) {
    let nothing = Board(words(|_| 0));
    let (mut found, mut heaps) = ([[nothing; LANES]; MOST_REGIONS], [0; LANES]);
    for rest in &mut rests {
        *rest = trimmed(*rest);
    }
    for found in &mut found {
        let mut regions = [nothing; LANES];
        for lane in 0..LANES {
            regions[lane] = rests[lane].grown(rests[lane].grown(rests[lane].first_cell()));
        }
        loop {
            let mut growth = nothing;
            for lane in 0..LANES {
                let nearly = rests[lane].grown(rests[lane].grown(rests[lane].grown(regions[lane])));
                regions[lane] = rests[lane].grown(nearly);
                growth = growth | (regions[lane] ^ nearly);
            }
            if growth.is_empty() {
                break;
            }
        }
        let (mut normal, mut unseen) = ([nothing; LANES], nothing);
        for lane in 0..LANES {
            rests[lane] = rests[lane] ^ regions[lane];
            unseen = unseen | rests[lane];
        }
        if STRIDE == ends::WIDTH {
            ENDS.simplify(&mut regions, &mut heaps);
        }
        for lane in 0..LANES {
            let is_missing = regions[lane].is_empty();
            let form = if is_missing { Board::cell(0) } else { regions[lane] }.normal_form().0;
            normal[lane] = if is_missing { nothing } else { form };
        }
        *found = normal;
        if unseen.is_empty() {
            break;
        }
    }
    (found, heaps)
}
