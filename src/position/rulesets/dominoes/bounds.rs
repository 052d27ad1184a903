//! How many moves a Domineering player is sure of, and how many that leaves the opponent.
//!
//! Disjoint places are marked for the player:
//! - *safe* dominoes, which the opponent cannot touch;
//! - *sheltered* pairs, two by two against a wall, where playing the inner domino makes the outer one safe;
//! - *exposed* dominoes, of which an opposing move spoils one if they stand alone, and up to two otherwise.
//!
//! Count a lone exposed domino as 3 and another as 2. Taking the shelters first and then the exposed dominoes, the
//! player loses at most 6 a round, so gets a move for every 6 begun; and gets every other shelter, worth two moves.
//! A move that spoils a shelter from outside leaves its outer domino alone, which repays whatever else it spoils.

use super::bits::{Bits, Board};

#[derive(Clone, Copy)]
pub struct Prospects {
    safe: i32,
    shelters: i32,
    exposure: i32,
    /// Exposed dominoes that cover only one cell of use to the opponent.
    half_useful: i32,
    /// Cells that the opponent can use, and how many of them must go to waste in lines of odd length.
    their_cells: i32,
    their_waste: i32,
    /// Every place where the opponent can move, overlapping or not.
    their_places: i32,
}

/// The starts of as many disjoint dominoes as fit.
#[inline(always)]
fn packed<B: Bits, const STRIDE: u32>(cells: Board<B, STRIDE>, vertical: bool) -> Board<B, STRIDE> {
    let starts = cells.starts(vertical);
    let mut next = starts & !cells.forward(vertical);
    let mut chosen = next;
    while !next.is_empty() {
        next = next.forward(vertical).forward(vertical) & starts;
        chosen = chosen | next;
    }
    chosen
}

impl Prospects {
    #[inline(always)]
    pub fn of<B: Bits, const STRIDE: u32>(board: Board<B, STRIDE>, vertical: bool) -> Prospects {
        let across = !vertical;
        let theirs = board & board.beside(across);
        let safe = packed(board ^ theirs, vertical);
        let near_walls = packed(board.starts(across) & !board.forward(across), vertical);
        let near = near_walls.dominoes(vertical).dominoes(across);
        let free = board & !near & !near.forward(across);
        let far_walls = packed(free & free.forward(across) & !board.back(across), vertical);
        let far = far_walls.dominoes(vertical);
        let exposed = packed(board & !(safe.dominoes(vertical) | near | far | far.back(across)), vertical);
        let crowded = exposed.dominoes(vertical).beside(across);
        let their_cells = theirs.count() as i32;
        Prospects {
            safe: safe.count() as i32,
            shelters: (near_walls | far_walls).count() as i32,
            exposure: 2 * exposed.count() as i32 + (exposed & !crowded & !crowded.back(vertical)).count() as i32,
            half_useful: (exposed & !theirs.starts(vertical)).count() as i32,
            their_cells,
            their_places: board.starts(across).count() as i32,
            their_waste: their_cells - 2 * packed(board, across).count() as i32,
        }
    }

    /// The player's sure moves less the opponent's possible ones, with the player to move.
    #[inline(always)]
    fn margin(self, shelters: i32, exposure: i32) -> i32 {
        let odd = shelters & 1;
        let (sheltered, exposed) = (shelters + odd, (exposure - 4 * odd + 5).max(0) / 6);
        // A shelter takes two cells from the end of two of the opponent's lines, so it uses up none of their waste.
        let covered = 2 * exposed - exposed.min(self.half_useful);
        self.safe + 2 * sheltered + exposed - (self.their_cells - covered.max(self.their_waste)) / 2
    }

    /// Whether the player, with `lead` spare moves, surely wins moving first.
    #[inline(always)]
    pub fn wins_first(self, lead: i32) -> bool {
        self.margin(self.shelters, self.exposure) + lead > 0
    }

    #[inline(always)]
    pub fn wins_second(self, lead: i32) -> bool {
        self.margin(self.shelters, (self.exposure - 4).max(0)) + lead >= 0
            && (self.shelters == 0 || self.margin(self.shelters - 1, self.exposure) + lead >= 0)
    }

    /// How good the board looks, at 8 to a move, for putting moves in order. Above all it should cramp the opponent.
    #[inline(always)]
    pub fn promise(self) -> i32 {
        4 * self.safe + self.shelters - 4 * (self.their_cells - self.their_waste) - 2 * self.their_places
    }
}

/// The cells in lines that no cell of use to the opponent touches, and the spare moves that they amount to.
#[inline(always)]
pub fn reserves<B: Bits, const STRIDE: u32>(board: Board<B, STRIDE>, vertical: bool) -> (Board<B, STRIDE>, i32) {
    let mut lines = board & !board.beside(!vertical);
    loop {
        let touched = lines & (board ^ lines).beside(vertical);
        if touched.is_empty() {
            return (lines, packed(lines, vertical).count() as i32);
        }
        lines = lines ^ touched;
    }
}
