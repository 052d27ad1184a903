//! What games of `x` and `o` pieces on a grid share: the way from a [`Grid`] to a kernel on two bit planes.

use super::frame::{Frame, Planes, plane_of, unpack};
use crate::platform::budget::Computed;
use crate::rulesets::kernel::{self, Kernel, Sums};
use crate::search::Solver;
use crate::search::boards::grid::{EMPTY, Grid, PIECES};
use crate::theory::short::{Engine, Game, Player};
use std::hash::Hash;
use std::marker::PhantomData;

/// A game's rules on bitboards. They are the same for both players, and under every symmetry of the board.
pub trait PieceRules: Clone + Eq + Hash + Send + Sync + 'static {
    /// Whether an empty cell is in both planes, rather than in neither.
    const USES_EMPTY_CELLS: bool;
    const ALL_SMALL: bool = false;
    /// See [`Kernel::SMALL`].
    const SMALL: u32;

    /// See [`Kernel::size`].
    fn size(planes: Planes) -> u32;

    /// Adds a board, or its negative, to the sum being listed.
    fn add_parts<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, sums: &mut Sums<N>);

    /// Adds a board in the parts that suit a search for who wins.
    fn add_for_winner<const N: usize>(frame: &Frame<N>, planes: Planes, sums: &mut Sums<N>) {
        Self::add_parts(frame, planes, false, sums);
    }

    /// Lists the options of the first plane's player, or their negatives; if `ranked`, the likeliest to win first.
    fn options<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, ranked: bool, sums: &mut Sums<N>);

    /// Lists each board as an option, the lowest rank first if `ranked`.
    #[inline]
    fn list_boards<const N: usize>(
        frame: &Frame<N>,
        boards: &mut [(i32, Planes)],
        negated: bool,
        ranked: bool,
        sums: &mut Sums<N>,
    ) {
        if ranked {
            boards.sort_unstable_by_key(|&(rank, _)| rank);
        }
        for &(_, board) in &*boards {
            Self::add_parts(frame, board, negated, sums);
            sums.end();
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct PieceKernel<R, const N: usize> {
    frame: Frame<N>,
    rules: PhantomData<R>,
}

impl<R: PieceRules, const N: usize> Kernel<N> for PieceKernel<R, N> {
    const ALL_SMALL: bool = R::ALL_SMALL;
    const SMALL: u32 = R::SMALL;

    #[inline(always)]
    fn moves(&self, part: &[u64; N], player: Player, ranked: bool, options: &mut Sums<N>) {
        let planes = unpack(part);
        let mover_first = [planes[player as usize], planes[player.opponent() as usize]];
        R::options(&self.frame, mover_first, player == Player::Right, ranked, options);
    }

    #[inline]
    fn size(&self, part: &[u64; N]) -> u32 {
        R::size(unpack(part))
    }
}

/// The same game with either player making either's moves. The rules must leave out no move unless `ranked`, and keep every part's tree.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shared<K>(K);

impl<K: Kernel<N>, const N: usize> Kernel<N> for Shared<K> {
    const IMPARTIAL: bool = true;
    const SMALL: u32 = K::SMALL;

    #[inline(always)]
    fn moves(&self, part: &[u64; N], _: Player, _: bool, options: &mut Sums<N>) {
        Player::BOTH.into_iter().for_each(|player| self.0.moves(part, player, false, options));
    }

    #[inline]
    fn size(&self, part: &[u64; N]) -> u32 {
        self.0.size(part)
    }
}

/// The value of the impartial variant of a board of up to 64 cells.
pub fn shared_value<R: PieceRules>(grid: &Grid, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
    match load::<R, 1>(grid, false) {
        Some((kernel, root)) => Some(kernel::value(&Shared(kernel), engine, solver, &root)),
        None => load::<R, 2>(grid, false).map(|(kernel, root)| kernel::value(&Shared(kernel), engine, solver, &root)),
    }
    .transpose()
}

/// The kernel and the root for a board, if it fits in `N` words.
fn load<R: PieceRules, const N: usize>(grid: &Grid, for_winner: bool) -> Option<(PieceKernel<R, N>, Sums<N>)> {
    let frame = Frame::holding(grid.rows.min(grid.columns), grid.rows.max(grid.columns))?;
    let grid = if grid.rows > grid.columns { &grid.transposed() } else { grid };
    let planes = PIECES.map(|piece| {
        let contents = [piece, if R::USES_EMPTY_CELLS { EMPTY } else { piece }];
        let rows = grid.cells.chunks(grid.columns.max(1));
        rows.rev().fold(0, |plane, row| frame.south(plane) | plane_of(row, &contents))
    });
    let root = Sums::of(|sums| match for_winner {
        true => R::add_for_winner(&frame, planes, sums),
        false => R::add_parts(&frame, planes, false, sums),
    });
    Some((PieceKernel { frame, rules: PhantomData }, root))
}

/// The value of a board of up to 64 cells.
pub fn value<R: PieceRules>(grid: &Grid, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
    match load::<R, 1>(grid, false) {
        Some((kernel, root)) => Some(kernel::value(&kernel, engine, solver, &root)),
        None => load::<R, 2>(grid, false).map(|(kernel, root)| kernel::value(&kernel, engine, solver, &root)),
    }
    .transpose()
}

/// Whether `player` wins a board of up to 64 cells plus `rest`, moving first.
pub fn wins<R: PieceRules>(
    grid: &Grid,
    engine: &Engine,
    solver: &Solver,
    rest: Game,
    player: Player,
) -> Computed<Option<bool>> {
    match load::<R, 1>(grid, true) {
        Some((kernel, root)) => Some(kernel::wins(&kernel, engine, solver, &root, rest, player)),
        None => {
            load::<R, 2>(grid, true).map(|(kernel, root)| kernel::wins(&kernel, engine, solver, &root, rest, player))
        }
    }
    .transpose()
}

/// Some cells of a board, cropped, and as the least of their images under the symmetries.
pub fn normal_part(grid: &Grid, cells: &[usize], filler: char) -> Grid {
    let part = grid.restricted(cells, filler);
    part.transposed().least_reflection().min(part.least_reflection())
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::search::Position;
    use crate::search::testing::Bench;

    /// Compares with plain search on boards of every kind of frame, and of none. Each has one cluster of `count`
    /// cells drawn from `contents`, and `filler` elsewhere.
    pub fn assert_clusters_agree(position: fn(Grid) -> Position, contents: &[char], filler: char, count: usize) {
        let (mut random, mut bench) = (fastrand::Rng::with_seed(1976), Bench::default());
        let shapes =
            [(1, 9), (2, 4), (3, 3), (4, 3), (5, 6), (1, 32), (64, 1), (2, 32), (6, 6), (8, 8), (9, 9), (1, 70)];
        for (rows, columns) in shapes.repeat(12) {
            let mut grid = Grid { rows, columns, cells: vec![filler; rows * columns] };
            let mut cell = [0, random.usize(..rows * columns), rows * columns - 1][random.usize(..3)];
            while grid.cells.iter().filter(|&&content| content != filler).count() < count {
                grid.cells[cell] = contents[random.usize(..contents.len())];
                cell = grid.step(cell, (random.isize(-1..=1), random.isize(-1..=1))).unwrap_or(cell);
            }
            bench.assert_agrees(&position(grid));
        }
        bench.assert_agrees(&position(Grid::parse("", None).unwrap()));
    }
}
