//! Amazons: move a piece like a chess queen, then shoot an arrow the same way, which blocks the cell it lands on.

use super::frame::{Bounds, Frame, Planes, groups};
use super::pieces::{self, PieceRules};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::bits::singletons;
use crate::rulesets::kernel::Sums;
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid, PIECES};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use smallvec::SmallVec;

#[derive(PartialEq, Eq, Hash)]
pub struct Amazons(pub Grid);

const DIRECTIONS: [(isize, isize); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The empty cells that a queen's move reaches.
fn in_sight(grid: &Grid, from: usize) -> impl Iterator<Item = usize> {
    DIRECTIONS.into_iter().flat_map(move |step| {
        std::iter::successors(grid.step(from, step), move |&cell| grid.step(cell, step))
            .take_while(|&cell| grid.cells[cell] == EMPTY)
    })
}

impl Ruleset for Amazons {
    fn written(&self) -> Written {
        Written::call("amazons", vec![Argument::Text(self.0.to_string())])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = ["moves an x like a queen, then shoots", "moves an o like a queen, then shoots"];
        Some(Diagram { figure: Figure::Board(&self.0, PIECES), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let grid = &self.0;
        for (from, &piece) in grid.cells.iter().enumerate() {
            let Some(player) = Player::BOTH.into_iter().find(|&player| PIECES[player as usize] == piece) else {
                continue;
            };
            for to in in_sight(grid, from) {
                let moved = grid.with(&[(from, EMPTY), (to, piece)]);
                for arrow in in_sight(&moved, to) {
                    moves.budget().spend(grid.cells.len())?;
                    moves.add(player, Position::new(Amazons(moved.with(&[(arrow, BLOCKED)]))), || {
                        let cells = [from, to, arrow].map(|cell| grid.cell_name(cell));
                        Said::of(cells, |[from, to, arrow]| format!("move {from} to {to} and shoot at {arrow}"))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        let grid = &self.0;
        budget.spend(grid.cells.len())?;
        let mut regions = grid.components(|cell| grid.cells[cell] != BLOCKED, &DIRECTIONS);
        regions.retain(|cells| {
            (1..cells.len()).contains(&cells.iter().filter(|&&cell| grid.cells[cell] == EMPTY).count())
        });
        Ok(Some(Position::sum(
            regions.iter().map(|cells| Position::new(Amazons(pieces::normal_part(grid, cells, BLOCKED)))),
        )))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Amazons {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        pieces::value::<Bits>(&self.0, engine, solver)
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        pieces::wins::<Bits>(&self.0, engine, solver, rest, player)
    }

    fn size(&self) -> usize {
        self.0.cells.iter().filter(|&&cell| cell == EMPTY).count()
    }

    fn reach(&self) -> Option<[usize; 2]> {
        Some([self.size(); 2])
    }
}

/// Each plane is a player's amazons and the empty cells.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Bits;

/// Connected cells that are not blocked. One arrow cuts a region into at most four.
type Regions = SmallVec<[(u64, Bounds); 4]>;

/// The cells of `empty` that a queen's move from one of `from` reaches.
#[inline]
fn reach<const N: usize>(frame: &Frame<N>, from: u64, empty: u64) -> u64 {
    let (mut rays, mut reached) = ([from; 8], 0);
    loop {
        let [west, east, north, south, north_west, north_east, south_west, south_east] = rays;
        rays = [
            frame.west(west),
            frame.east(east),
            frame.north(north),
            frame.south(south),
            frame.north(frame.west(north_west)),
            frame.north(frame.east(north_east)),
            frame.south(frame.west(south_west)),
            frame.south(frame.east(south_east)),
        ]
        .map(|ray| ray & empty);
        match rays.iter().fold(0, |tips, ray| tips | ray) {
            0 => return reached,
            tips => reached |= tips,
        }
    }
}

#[inline]
fn regions<const N: usize>(frame: &Frame<N>, open: u64) -> Regions {
    groups(open, open, |cells| frame.around(cells)).map(|region| (region, frame.bounds(region))).collect()
}

#[inline]
fn add_regions<const N: usize>(frame: &Frame<N>, regions: &Regions, planes: Planes, negated: bool, sums: &mut Sums<N>) {
    for &(region, bounds) in regions {
        let [mine, theirs] = planes.map(|plane| plane & region);
        let empty = mine & theirs;
        if empty == 0 || mine == theirs {
            continue;
        }
        if empty.is_power_of_two() && (mine == empty || theirs == empty) {
            sums.whole(if (theirs == empty) != negated { 1 } else { -1 });
        } else {
            frame.add_part([mine, theirs], bounds, negated, sums);
        }
    }
}

/// Whether short steps and shots were found, within so many `tries`, that use up every empty cell.
fn can_fill<const N: usize>(frame: &Frame<N>, amazons: u64, empty: u64, tries: &mut u32) -> bool {
    if empty == 0 {
        return true;
    }
    let open = amazons | empty;
    if *tries == 0 || empty & !groups(open, amazons, |cells| frame.around(cells)).sum::<u64>() != 0 {
        return false;
    }
    *tries -= 1;
    // Cells with few neighbours go first, as they are the ones that get cut off.
    let mut arrows: SmallVec<[u64; 32]> = singletons(frame.around(frame.around(amazons) & empty) & open).collect();
    arrows.sort_unstable_by_key(|&arrow| (frame.around(arrow) & open).count_ones());
    arrows.into_iter().any(|arrow| {
        singletons(if arrow & amazons == 0 { amazons } else { arrow }).any(|from| {
            singletons(frame.around(from) & frame.around(arrow) & empty & !arrow)
                .any(|to| can_fill(frame, amazons ^ from ^ to, empty ^ from ^ to ^ arrow, tries))
        })
    })
}

/// How good a board looks for the first plane's player: the lead in cells that are reached first.
fn promise<const N: usize>(frame: &Frame<N>, [mine, theirs]: Planes) -> i32 {
    let empty = mine & theirs;
    let (mut fronts, mut unclaimed, mut lead) = ([mine ^ empty, theirs ^ empty], empty, 0);
    while fronts != [0; 2] {
        fronts = fronts.map(|front| reach(frame, front, empty) & unclaimed);
        lead += fronts[0].count_ones() as i32 - fronts[1].count_ones() as i32;
        unclaimed &= !(fronts[0] | fronts[1]);
    }
    lead
}

impl PieceRules for Bits {
    const USES_EMPTY_CELLS: bool = true;
    const SMALL: u32 = 3;

    #[inline]
    fn size([mine, theirs]: Planes) -> u32 {
        (mine & theirs).count_ones()
    }

    fn add_parts<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, sums: &mut Sums<N>) {
        add_regions(frame, &regions(frame, planes[0] | planes[1]), planes, negated, sums);
    }

    fn options<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, ranked: bool, sums: &mut Sums<N>) {
        let [mine, theirs] = planes;
        let (empty, amazons, size) = (mine & theirs, mine & !theirs, Self::size(planes));
        // Every move uses up a cell, so no move in a territory is better than one that wastes none.
        if theirs == empty && can_fill(frame, amazons, empty, &mut (8 * size)) {
            sums.whole((size as i16 - 1) * if negated { -1 } else { 1 });
            return sums.end();
        }
        let movers: SmallVec<[(u64, u64); 8]> = singletons(amazons)
            .map(|from| (from, reach(frame, from, empty)))
            .filter(|&(_, destinations)| destinations != 0)
            .collect();
        let mut boards = SmallVec::<[(i32, Planes); 64]>::new();
        // The arrow alone decides how the board falls apart, so moves are grouped by it.
        for arrow in singletons(mine) {
            let mut left_over = None;
            for &(from, destinations) in movers.iter().filter(|(from, _)| arrow & (empty | from) != 0) {
                for to in singletons(destinations & reach(frame, arrow, empty | from)) {
                    let board = [mine ^ arrow, (theirs ^ from ^ to) & !arrow];
                    if ranked {
                        boards.push((-promise(frame, board), board));
                    } else {
                        let regions = left_over.get_or_insert_with(|| regions(frame, (mine | theirs) ^ arrow));
                        add_regions(frame, regions, board, negated, sums);
                        sums.end();
                    }
                }
            }
        }
        Self::list_boards(frame, &mut boards, negated, ranked, sums);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::Bench;
    use pieces::tests::assert_clusters_agree;

    #[test]
    fn shortcuts_agree_with_plain_search() {
        assert_clusters_agree(|grid| Position::new(Amazons(grid)), &['x', 'o', EMPTY, EMPTY, EMPTY], BLOCKED, 7);
    }

    #[test]
    fn territories_agree_with_plain_search() {
        assert_clusters_agree(|grid| Position::new(Amazons(grid)), &['o', EMPTY, EMPTY, EMPTY], BLOCKED, 6);
    }

    #[test]
    fn an_open_territory_is_worth_its_empty_cells() {
        let (bench, budget) = (Bench::default(), Engine::default().budget);
        let board = Amazons(Grid::empty(&budget, 8, 8).unwrap().with(&[(27, 'x')]));
        let expected = Game::number(crate::theory::short::Dyadic::integer(63));
        assert_eq!(board.closed_form(&bench.engine, &bench.solver).unwrap(), Some(expected));
    }
}
