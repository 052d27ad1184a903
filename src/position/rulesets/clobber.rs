//! Clobber: move a stone onto an opposing stone beside it, which is removed.

use super::frame::{Frame, Planes, each_cell, groups};
use super::pieces::{self, PieceRules};
use crate::budget::{Budget, Computed};
use crate::position::diagram::{Diagram, Figure};
use crate::position::grid::{EMPTY, Grid, PIECES};
use crate::position::kernel::Sums;
use crate::position::{Argument, Moves, Position, Ruleset, Searched, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use smallvec::SmallVec;

#[derive(PartialEq, Eq, Hash)]
pub struct Clobber(pub Grid);

impl Ruleset for Clobber {
    fn written(&self) -> Written {
        Written::call("clobber", vec![Argument::Text(self.0.to_string())])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = ["moves an x onto a neighbouring o", "moves an o onto a neighbouring x"];
        Some(Diagram { figure: Figure::Board(&self.0, PIECES), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let grid = &self.0;
        for (player, from) in itertools::iproduct!(Player::BOTH, 0..grid.cells.len()) {
            let (mine, theirs) = (PIECES[player as usize], PIECES[player.opponent() as usize]);
            for to in Grid::SIDES.into_iter().filter_map(|step| grid.step(from, step)) {
                if grid.cells[from] == mine && grid.cells[to] == theirs {
                    moves.budget().spend(grid.cells.len())?;
                    moves.add(player, Position::new(Clobber(grid.with(&[(from, EMPTY), (to, mine)]))), || {
                        format!("move {} onto {}", grid.cell_name(from), grid.cell_name(to))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        let grid = &self.0;
        budget.spend(grid.cells.len())?;
        let mut parts = grid.components(|cell| PIECES.contains(&grid.cells[cell]), &Grid::SIDES);
        parts.retain(|cells| cells.iter().any(|&cell| grid.cells[cell] != grid.cells[cells[0]]));
        Ok(Some(Position::sum(
            parts.iter().map(|cells| Position::new(Clobber(pieces::normal_part(grid, cells, EMPTY)))),
        )))
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        pieces::value::<Bits>(&self.0, engine, solver)
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        pieces::wins::<Bits>(&self.0, engine, solver, rest, player)
    }

    fn size(&self) -> usize {
        self.0.cells.iter().filter(|cell| PIECES.contains(cell)).count()
    }
}

/// Each plane is a player's stones.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits;

/// How good a board looks for the first plane's player: own stones should stay together, and opposing ones away.
#[inline]
fn promise<const N: usize>(frame: &Frame<N>, [mine, theirs]: Planes) -> i32 {
    let near = frame.beside(mine);
    (mine & near).count_ones() as i32 - (theirs & near).count_ones() as i32
}

impl PieceRules for Bits {
    const USES_EMPTY_CELLS: bool = false;
    const SMALL: u32 = 7;

    #[inline]
    fn size([mine, theirs]: Planes) -> u32 {
        (mine | theirs).count_ones()
    }

    #[inline]
    fn add_parts<const N: usize>(frame: &Frame<N>, [mine, theirs]: Planes, negated: bool, sums: &mut Sums<N>) {
        // A group in which no stone touches an opposing one is of one colour, and has no moves.
        for group in groups(mine | theirs, mine & frame.beside(theirs), |cells| frame.beside(cells)) {
            frame.add_part([mine & group, theirs & group], frame.bounds(group), negated, sums);
        }
    }

    fn options<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, ranked: bool, sums: &mut Sums<N>) {
        let [mine, theirs] = planes;
        let mut boards = SmallVec::<[(i32, Planes); 64]>::new();
        for from in each_cell(mine & frame.beside(theirs)) {
            for to in each_cell(theirs & frame.beside(from)) {
                let board = [mine ^ from ^ to, theirs ^ to];
                boards.push((if ranked { -promise(frame, board) } else { 0 }, board));
            }
        }
        Self::list_boards(frame, &mut boards, negated, ranked, sums);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_agree_with_plain_search() {
        pieces::tests::assert_clusters_agree(|grid| Position::new(Clobber(grid)), &PIECES, EMPTY, 8);
    }

    #[test]
    fn full_boards_agree_with_plain_search() {
        let mut bench = crate::position::testing::Bench::default();
        for board in ["xoxo|oxox|xoxo", "xxo|oox|xo#|oxx", "xoxoxo|ooxxox"] {
            bench.assert_agrees(&Position::new(Clobber(Grid::parse(board, None).unwrap())));
        }
    }
}
