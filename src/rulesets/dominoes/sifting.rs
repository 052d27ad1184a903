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

    /// If there is none, drops the moves that surely lose.
    #[inline(always)]
    fn has_a_win<const N: usize, const STRIDE: u32>(&mut self, vertical: bool, weight: i32) -> bool {
        match (cfg!(target_family = "wasm"), vertical) {
            (false, _) => self.in_lanes::<N, STRIDE>(vertical, weight),
            (true, false) => self.one_by_one::<N, STRIDE, false>(weight),
            (true, true) => self.one_by_one::<N, STRIDE, true>(weight),
        }
    }

    /// A browser's vectors are too narrow to pay, so there it is better to stop at the first sure win.
    #[inline(never)]
    fn one_by_one<const N: usize, const STRIDE: u32, const VERTICAL: bool>(&mut self, weight: i32) -> bool {
        for index in 0..self.count.min(MOST) {
            let own = Prospects::of(Board::<N, STRIDE>(words(|word| self.boards[word][index])), VERTICAL);
            if own.second + self.leads[index] >= 0 {
                return true;
            }
            self.ranks[index] -= weight * own.promise;
        }
        for index in 0..self.count.min(MOST) {
            let theirs = Prospects::of(Board::<N, STRIDE>(words(|word| self.boards[word][index])), !VERTICAL);
            self.first[index] = theirs.first;
            self.ranks[index] += weight * theirs.promise;
        }
        self.drop_losers::<N>();
        false
    }

    #[inline(always)]
    fn in_lanes<const N: usize, const STRIDE: u32>(&mut self, vertical: bool, weight: i32) -> bool {
        let judges = [Self::judge::<N, STRIDE, false>, Self::judge::<N, STRIDE, true>];
        judges[usize::from(!vertical)](self, weight);
        self.drop_losers::<N>();
        judges[usize::from(vertical)](self, -weight);
        (0..self.count.min(MOST)).any(|index| self.second[index] + self.leads[index] >= 0)
    }

    /// The last margins must be the opponent's.
    #[inline(always)]
    fn drop_losers<const N: usize>(&mut self) {
        let mut kept = 0;
        for index in 0..self.count.min(MOST) {
            (0..N).for_each(|word| self.boards[word][kept % MOST] = self.boards[word][index]);
            (self.leads[kept % MOST], self.ranks[kept % MOST]) = (self.leads[index], self.ranks[index]);
            kept += usize::from(self.first[index] <= self.leads[index]);
        }
        self.count = kept;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_sifted_alike_one_by_one_and_in_lanes() {
        let (mut random, mut wins) = (fastrand::Rng::with_seed(7), 0);
        for _ in 0..2000 {
            let (board, lead) = (Board::<2, 16>([0; 2].map(|_| random.u64(..) | random.u64(..))), random.i32(0..24));
            let [mut one, mut other] = [Sieve::new(), Sieve::new()];
            for start in board.starts(true).cells() {
                for sieve in [&mut one, &mut other] {
                    sieve.push(board ^ start.dominoes(true), lead, start.first_index().cast_signed());
                }
            }
            let has_a_win = one.one_by_one::<2, 16, true>(RANK_OF_A_MOVE);
            assert_eq!(has_a_win, other.in_lanes::<2, 16>(true, RANK_OF_A_MOVE));
            assert!(has_a_win || one.ranks[..one.count] == other.ranks[..other.count]);
            wins += usize::from(has_a_win);
        }
        assert!((100..1900).contains(&wins), "{wins}");
    }
}
