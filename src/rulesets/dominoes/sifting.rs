//! The moves of one Domineering position, judged by their bounds several at a time in vector lanes.

use super::bits::{Board, LANES, words};
use super::bounds::Prospects;

/// No board has more empty cells, and so none has more moves for one player, counting a spare move as one.
pub const MOST: usize = 128;
/// What a move of promise adds to a rank. The low byte of a rank is left to the caller.
const RANK_OF_A_MOVE: i32 = 140 << 8;

/// For each move: the board and the mover's lead that it leaves, and its rank. The lowest rank looks best.
#[repr(align(64))]
pub struct Sieve {
    boards: [[u64; MOST]; 3],
    leads: [i32; MOST],
    ranks: [i32; MOST],
    /// The last margins that were found.
    first: [i32; MOST],
    second: [i32; MOST],
    count: usize,
}

impl Sieve {
    pub fn new() -> Sieve {
        let zeros = [0; MOST];
        Sieve { boards: [[0; MOST]; 3], leads: zeros, ranks: zeros, first: zeros, second: zeros, count: 0 }
    }

    #[inline(always)]
    pub fn push<const N: usize, const STRIDE: u32>(&mut self, board: Board<N, STRIDE>, lead: i32, rank: i32) {
        (0..N).for_each(|word| self.boards[word][self.count] = board.0[word]);
        (self.leads[self.count], self.ranks[self.count]) = (lead, rank);
        self.count += 1;
    }

    /// Empties the sieve. Gives the ranks of the moves that do not surely lose, or `None` if one surely wins.
    #[inline(always)]
    pub fn sift<const N: usize, const STRIDE: u32>(&mut self, vertical: bool) -> Option<&mut [i32]> {
        // The bounds mark their places from one corner. From the opposite one they find others.
        let wins = self.has_a_win::<N, STRIDE>(vertical, RANK_OF_A_MOVE) || {
            self.turn_boards::<N>();
            self.has_a_win::<N, STRIDE>(vertical, 0)
        };
        let left = std::mem::take(&mut self.count);
        (!wins).then(|| &mut self.ranks[..left])
    }

    /// Drops the moves that surely lose.
    #[inline(always)]
    fn has_a_win<const N: usize, const STRIDE: u32>(&mut self, vertical: bool, weight: i32) -> bool {
        let judges = [Self::judge::<N, STRIDE, false>, Self::judge::<N, STRIDE, true>];
        judges[usize::from(!vertical)](self, weight);
        let mut kept = 0;
        for index in 0..self.count.min(MOST) {
            (0..N).for_each(|word| self.boards[word][kept % MOST] = self.boards[word][index]);
            (self.leads[kept % MOST], self.ranks[kept % MOST]) = (self.leads[index], self.ranks[index]);
            kept += usize::from(self.first[index] <= self.leads[index]);
        }
        self.count = kept;
        judges[usize::from(vertical)](self, -weight);
        (0..kept.min(MOST)).any(|index| self.second[index] + self.leads[index] >= 0)
    }

    #[inline(always)]
    fn turn_boards<const N: usize>(&mut self) {
        for index in 0..self.count.next_multiple_of(LANES).min(MOST) {
            let turned = words::<N>(|word| self.boards[N - 1 - word][index].reverse_bits());
            (0..N).for_each(|word| self.boards[word][index] = turned[word]);
        }
    }

    /// Finds one player's margins, and adds that player's promise to the ranks.
    #[inline(never)]
    fn judge<const N: usize, const STRIDE: u32, const VERTICAL: bool>(&mut self, weight: i32) {
        crate::platform::support::cpu::vectorised(
            #[inline(always)]
            move || {
                for batch in 0..self.count.div_ceil(LANES).min(MOST / LANES) {
                    // The compiler vectorises the loop only if it reads and writes local arrays.
                    let boards: [[u64; LANES]; 3] = [
                        self.boards[0].as_chunks().0[batch],
                        self.boards[N / 2].as_chunks().0[batch],
                        self.boards[N - 1].as_chunks().0[batch],
                    ];
                    let (mut first, mut second, mut ranks) =
                        ([0; LANES], [0; LANES], self.ranks.as_chunks::<LANES>().0[batch]);
                    for lane in 0..LANES {
                        let found = Prospects::of(Board::<N, STRIDE>(words(|word| boards[word][lane])), VERTICAL);
                        (first[lane], second[lane]) = (found.first, found.second);
                        ranks[lane] += weight * found.promise;
                    }
                    self.first.as_chunks_mut().0[batch] = first;
                    self.second.as_chunks_mut().0[batch] = second;
                    self.ranks.as_chunks_mut().0[batch] = ranks;
                }
            },
        );
    }
}
