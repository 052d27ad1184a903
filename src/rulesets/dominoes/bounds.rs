//! How many moves a Domineering player is sure of, less how many that leaves the opponent.
//!
//! Disjoint places are marked for the player:
//! - *safe* dominoes, which the opponent cannot touch;
//! - *shelters*, two by two against a wall, where playing the inner domino makes the outer one safe;
//! - *exposed* dominoes, of which an opposing move spoils one if they stand alone, and up to two otherwise.
//!
//! A move that spoils a shelter from outside leaves its outer domino standing alone. There are two ways to count what
//! the player gets of these, and the better one holds.

use super::bits::Board;

/// The margins with the player moving first and second, and how good the board looks.
#[derive(Clone, Copy)]
pub struct Prospects {
    pub first: i32,
    pub second: i32,
    pub promise: i32,
}

/// A board as one player sees it. Dominoes are given by their starts.
struct Marked<const N: usize, const STRIDE: u32> {
    vertical: bool,
    /// The cells of use to the opponent, and as many opposing dominoes as fit.
    theirs: Board<N, STRIDE>,
    their_moves: Board<N, STRIDE>,
    safe: Board<N, STRIDE>,
    /// The outer dominoes of the shelters at the start of the opponent's lines, and at their end.
    near: Board<N, STRIDE>,
    far: Board<N, STRIDE>,
    /// The cells that are in no safe domino and no shelter.
    open: Board<N, STRIDE>,
}

/// A sixth of a number from 0 to 500, rounded down, in a form that is cheap in vector lanes.
#[inline(always)]
fn sixth(n: i32) -> i32 {
    (n * 171) >> 10
}

impl<const N: usize, const STRIDE: u32> Marked<N, STRIDE> {
    #[inline(always)]
    fn new(board: Board<N, STRIDE>, vertical: bool) -> Self {
        let across = !vertical;
        let theirs = board & board.beside(across);
        let safe = (board ^ theirs).packed(vertical);
        let near = (board.starts(across) & !board.forward(across)).packed(vertical);
        let near_cells = near.dominoes(vertical).dominoes(across);
        // One opposing move must not spoil two shelters.
        let free = board & !near_cells & !near_cells.forward(across);
        let far = (free & free.forward(across) & !board.back(across)).packed(vertical);
        let open = board & !((safe | far | far.back(across)).dominoes(vertical) | near_cells);
        Marked { vertical, theirs, their_moves: board.packed(across), safe, near, far, open }
    }

    /// Those of the dominoes that an opposing move can spoil together with one of the cells.
    #[inline(always)]
    fn crowded(&self, dominoes: Board<N, STRIDE>, cells: Board<N, STRIDE>) -> Board<N, STRIDE> {
        let near = cells.beside(!self.vertical);
        dominoes & (near | near.back(self.vertical))
    }

    /// The opponent gets at most a move for every two cells that are left.
    ///
    /// Count a lone exposed domino as 3 and another as 2. Taking the shelters first and then the exposed dominoes, the
    /// player loses at most 6 a round, so gets a move for every 6 begun; and gets every other shelter, worth two moves.
    #[inline(always)]
    fn margins_by_cells(&self) -> [i32; 2] {
        let (exposed, shelters) = (self.open.packed(self.vertical), (self.near | self.far).count());
        let exposure = 2 * exposed.count() + (exposed ^ self.crowded(exposed, exposed.dominoes(self.vertical))).count();
        let half_useful = (exposed & !self.theirs.starts(self.vertical)).count();
        let (their_cells, their_moves) = (self.theirs.count(), self.their_moves.count());
        let margin = |shelters: i32, exposure: i32| {
            let odd = shelters & 1;
            let (sheltered, exposed) = (shelters + odd, sixth((exposure - 4 * odd + 5).max(0)));
            let covered = 2 * exposed - exposed.min(half_useful);
            // A shelter takes two cells from the end of two opposing lines, so it costs them two moves exactly.
            2 * sheltered + exposed - ((their_cells - covered) >> 1).min(their_moves)
        };
        let after_a_shelter = if shelters == 0 { i32::MAX } else { margin(shelters - 1, exposure) };
        [margin(shelters, exposure), margin(shelters, (exposure - 4).max(0)).min(after_a_shelter)]
    }

    /// Every other cell of the opponent's lines is a *post*. Each opposing move needs a post (this is König's theorem),
    /// so the opponent loses a move for each post that the player takes.
    ///
    /// A domino then weighs 1, and 1 more for each of its posts; a shelter weighs 4; and moving a safe domino by a cell
    /// onto a post weighs 1. The player takes the heaviest first. So for each weight, the player gets every other of
    /// the places that weigh so much or more, after taking off one for each pair that a single move can spoil. Such a
    /// pair among those that weigh 3 or more costs the opponent a second post, which repays it.
    #[inline(always)]
    fn margins_by_posts(&self) -> [i32; 2] {
        let Marked { vertical, safe, near, far, open, .. } = *self;
        let (across, far_cells) = (!vertical, far.dominoes(vertical));
        let posts = self.their_moves.forward(across) & !far_cells | far_cells.back(across);
        let threes = (open & posts).packed(vertical);
        let open = open ^ threes.dominoes(vertical);
        let twos = (open.starts(vertical) & (posts | posts.back(vertical))).alternate(vertical);
        let open = open ^ twos.dominoes(vertical);
        let ones = open.packed(vertical);
        let spare = (open ^ ones.dominoes(vertical)) & posts;
        let before = spare & safe.back(vertical);
        let shifts = before | spare & (safe & !before.forward(vertical)).forward(vertical).forward(vertical);

        let shelters = (near | far).count();
        let from_three = shelters + threes.count();
        let from_two = from_three + twos.count();
        let from_one = from_two + (ones | shifts).count();
        let heavy = threes | twos | near.forward(across) | far.back(across);
        let apart_from_two = from_two - self.crowded(heavy, heavy.dominoes(vertical)).count() / 2;
        let cells = (threes | twos | ones).dominoes(vertical) | shifts;
        let crowded = self.crowded(threes | twos | ones, cells) | shifts & cells.beside(across);
        let apart_from_one = (from_one - crowded.count() / 2).max(apart_from_two);
        // As in the other count, except that a heavy domino is taken early, and so never counts as lone.
        let exposure = 2 * from_one + ((ones | shifts) & !crowded).count();
        let their_moves = self.their_moves.count();
        let margin = |lead: i32| {
            let share = |places: i32| (places + lead) >> 1;
            let taken = share(apart_from_one).max(sixth(exposure + 1 + 4 * lead));
            share(shelters) + share(from_three) + share(apart_from_two) + taken - their_moves
        };
        [margin(1), margin(0)]
    }
}

impl Prospects {
    #[inline(always)]
    pub fn of<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>, vertical: bool) -> Prospects {
        let marked = Marked::new(board, vertical);
        let (by_cells, by_posts, safe) = (marked.margins_by_cells(), marked.margins_by_posts(), marked.safe.count());
        Prospects {
            first: safe + by_cells[0].max(by_posts[0]),
            second: safe + by_cells[1].max(by_posts[1]),
            promise: safe - marked.their_moves.count(),
        }
    }
}

/// The cells in lines that no cell of use to the opponent touches, and the spare moves that they amount to.
#[inline(always)]
pub fn reserves<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>, vertical: bool) -> (Board<N, STRIDE>, i32) {
    let mut lines = board & !board.beside(!vertical);
    loop {
        let touched = lines & (board ^ lines).beside(vertical);
        if touched.is_empty() {
            return (lines, lines.packed(vertical).count());
        }
        lines = lines ^ touched;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustc_hash::FxHashMap;

    type Known = FxHashMap<(u64, bool, i32), bool>;

    /// By the rules alone. The mover has `lead` spare moves, or the opponent minus as many.
    fn wins(board: Board<1, 8>, vertical: bool, lead: i32, known: &mut Known) -> bool {
        let board = board & board.neighbours();
        if 2 * lead.abs() > board.count() + 2 {
            return lead > 0;
        }
        if let Some(&wins) = known.get(&(board.0[0], vertical, lead)) {
            return wins;
        }
        let on_board = board.starts(vertical).cells().map(|start| (board ^ start.dominoes(vertical), lead));
        let mut options = on_board.chain((lead > 0).then_some((board, lead - 1)));
        let found = options.any(|(after, lead)| !wins(after, !vertical, -lead, known));
        known.insert((board.0[0], vertical, lead), found);
        found
    }

    fn assert_margins_hold(board: Board<1, 8>, known: &mut Known) {
        for vertical in [true, false] {
            let Prospects { first, second, .. } = Prospects::of(board, vertical);
            assert!(wins(board, vertical, 1 - first, known), "{:x}", board.0[0]);
            assert!(!wins(board, !vertical, second, known), "{:x}", board.0[0]);
        }
    }

    #[test]
    fn the_margins_hold_on_every_board_of_four_by_four() {
        let known = &mut Known::default();
        for rows in 0..1u64 << 16 {
            assert_margins_hold(Board([(0..4).map(|row| (rows >> (4 * row) & 15) << (8 * row)).sum()]), known);
        }
    }

    #[test]
    fn the_margins_hold_on_larger_boards() {
        let mut random = fastrand::Rng::with_seed(1931);
        for (rows, columns) in [(2, 8), (3, 8), (8, 3), (4, 6), (6, 4), (5, 5), (4, 7), (5, 6)] {
            let (all, known) =
                ((0..rows).map(|row| ((1 << columns) - 1) << (8 * row)).sum::<u64>(), &mut Known::default());
            for _ in 0..150 {
                let mut board = Board([all]);
                while board.count() > 22 || random.u8(..3) > 0 && board.count() > 12 {
                    board = board & !Board::cell(random.u32(..64));
                }
                assert_margins_hold(board, known);
            }
        }
    }

    #[test]
    fn a_sixth_is_exact() {
        assert!((0..=500).all(|n| sixth(n) == n / 6));
    }
}
