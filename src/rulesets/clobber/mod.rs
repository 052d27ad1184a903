//! Clobber: move a stone onto an opposing stone beside it, which is removed.

mod rows;
mod stones;

use super::pieces;
use crate::platform::budget::{Budget, Computed};
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{EMPTY, Grid, PIECES};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use stones::Stones;

#[derive(PartialEq, Eq, Hash)]
pub struct Clobber(pub Grid);

impl Clobber {
    /// If the board is one line, its runs of stones, with the player's as Left's.
    fn rows(&self, player: Player) -> Option<Vec<rows::Row>> {
        let runs = self.0.cells.split(|cell| !PIECES.contains(cell));
        let row =
            |run: &[char]| run.iter().fold(1, |row, &cell| row << 1 | u128::from(cell == PIECES[player as usize]));
        let fits = self.0.rows.min(self.0.columns) == 1 && self.0.cells.len() <= rows::LONGEST;
        fits.then(|| runs.map(row).collect())
    }

    fn coloured(&self, is_swapped: bool) -> Grid {
        let coloured = |&cell: &char| match PIECES.iter().position(|&piece| piece == cell) {
            Some(side) if is_swapped => PIECES[1 - side],
            _ => cell,
        };
        Grid { cells: self.0.cells.iter().map(coloured).collect(), ..self.0 }
    }
}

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
                        Said::of([from, to].map(|cell| grid.cell_name(cell)), |[from, to]| {
                            format!("move {from} onto {to}")
                        })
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

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Clobber {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        pieces::value::<Stones>(&self.0, engine, solver)
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        // Beside few stones, all large heaps are remote, and so alike.
        if let Some(heap) = engine.as_small_nimber(rest).filter(|&heap| heap < 64 || self.size() < 63)
            && let Some(rows) = self.rows(player)
        {
            let known = solver.workspace(&"rows of Clobber", parking_lot::Mutex::<rows::Rows>::default);
            let mut known = known.lock();
            known.checkpoints = crate::search::checkpoints::Checkpoints::of(&"rows of Clobber", engine, solver)?;
            return known.wins(engine, &rows, heap.min(63) as u32).map(Some);
        }
        pieces::wins::<Stones>(&self.0, engine, solver, rest, player)
    }

    fn size(&self) -> usize {
        self.0.cells.iter().filter(|cell| PIECES.contains(cell)).count()
    }

    /// Either both players have a move or neither has.
    fn reach(&self) -> Option<[usize; 2]> {
        Some([0; 2])
    }

    fn cancels(&self, other: &Position, negated: bool) -> bool {
        let normal = |grid: &Grid| grid.transposed().least_reflection().min(grid.clone().least_reflection());
        other.rules().is_some_and(|other: &Clobber| normal(&self.0) == normal(&other.coloured(!negated)))
    }

    fn shared_value(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        pieces::shared_value::<Stones>(&self.0, engine, solver)
    }

    /// Rows go side by side, with a gap.
    fn joined(&self, other: &Position, negated: bool) -> Option<Position> {
        let (mine, theirs) = (&self.0, &other.rules::<Clobber>()?.coloured(negated));
        let columns = mine.cells.len() + 1 + theirs.cells.len();
        if columns > rows::LONGEST || [mine, theirs].iter().any(|grid| grid.rows.min(grid.columns) != 1) {
            return None;
        }
        let cells = mine.cells.iter().copied().chain([EMPTY]).chain(theirs.cells.iter().copied()).collect();
        Some(Position::new(Clobber(Grid { rows: 1, columns, cells })))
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
    fn large_groups_have_the_winner_of_their_values() {
        let (mut bench, mut random) = (crate::search::testing::Bench::default(), fastrand::Rng::with_seed(5));
        for case in 0..120 {
            let mut board = |rows: usize, columns: usize| {
                let cells =
                    (0..rows * columns).map(|_| ['x', 'o', 'x', 'o', 'x', 'o', 'x', 'o', EMPTY][random.usize(..9)]);
                Position::new(Clobber(Grid { rows, columns, cells: cells.collect() }))
            };
            let (first, second) = if case % 8 == 0 { (board(3, 5), board(1, 3)) } else { (board(1, 14), board(9, 1)) };
            let negative = |game: &Position| game.negative(&bench.engine).unwrap();
            let third = [negative(&first), negative(&second), second.clone(), board(1, 8)][case % 4].clone();
            let sum = Position::sum([first, second, third]);
            let mut search = crate::search::Search::new(&mut *bench);
            let winners = Player::BOTH.map(|player| search.wins(&sum, player, crate::search::Convention::Normal).ok());
            let value = search.value(&sum).ok().unwrap();
            assert_eq!(winners, Player::BOTH.map(|player| search.engine().wins_moving_first(value, player).ok()));
        }
    }

    #[test]
    fn full_boards_agree_with_plain_search() {
        let mut bench = crate::search::testing::Bench::default();
        for board in ["xoxo|oxox|xoxo", "xxo|oox|xo#|oxx", "xoxoxo|ooxxox"] {
            bench.assert_agrees(&Position::new(Clobber(Grid::parse(board, None).unwrap())));
        }
    }
}
