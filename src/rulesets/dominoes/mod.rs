//! Domineering and Cram: players cover two neighbouring empty cells with a domino.

mod bits;
mod bounds;
mod cram;
mod ends;
mod parts;
mod sifting;
mod who_wins;

use crate::platform::budget::{Budget, Computed};
use crate::rulesets::kernel::{self, Sums};
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use bits::Board;
use parts::Tiling;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Domineering, with the player who plays vertically.
    Domineering(Player),
    /// Both play either way.
    Cram,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Dominoes {
    pub variant: Variant,
    pub grid: Grid,
}

/// Below this many empty cells, finding the value is as quick as asking who wins.
const WORTH_A_SEARCH: usize = 17;

/// A second board with no more empty cells is better valued than searched together with the first.
const LARGEST_VALUED: usize = 30;

/// A shorter strip of Cram is solved before the table of its [ends] could be made.
const SHORTEST_STRIP: usize = 11;

/// A question for the kernel, whichever bitboard it turns out to need.
#[derive(Clone, Copy)]
enum Question {
    Value,
    Wins(Game, Player),
}

enum Answer {
    Value(Game),
    Wins(bool),
}

fn empty_cells(grid: &Grid) -> usize {
    grid.cells.iter().filter(|&&cell| cell == EMPTY).count()
}

/// One board above another, with a blocked row between them.
fn stacked(above: &Grid, below: &Grid) -> Grid {
    let columns = above.columns.max(below.columns);
    let rows = above.cells.chunks(above.columns).chain([&[][..]]).chain(below.cells.chunks(below.columns));
    let cells = rows.flat_map(|row| row.iter().copied().chain(std::iter::repeat(BLOCKED)).take(columns)).collect();
    Grid { rows: above.rows + below.rows + 1, columns, cells }
}

fn ask_kernel<const N: usize, const STRIDE: u32, const CRAM: bool>(
    board: Board<N, STRIDE>,
    negated: bool,
    question: Question,
    engine: &Engine,
    solver: &Solver,
) -> Computed<Answer> {
    let kernel = Tiling::<N, STRIDE, CRAM>;
    let root = Sums::<N>::of(|sums| kernel.split(board, negated, sums));
    match question {
        Question::Wins(rest, player) if CRAM => {
            kernel::wins(&kernel, engine, solver, &root, rest, player).map(Answer::Wins)
        }
        // Who wins Domineering is left to the search with bounds.
        _ => kernel::value(&kernel, engine, solver, &root).map(Answer::Value),
    }
}

impl Dominoes {
    fn regions(&self) -> Vec<Grid> {
        let regions = self.grid.components(|cell| self.grid.cells[cell] == EMPTY, &Grid::SIDES);
        regions.iter().filter(|region| region.len() > 1).map(|region| self.grid.restricted(region, BLOCKED)).collect()
    }

    /// Whether the first player wins a board of Cram, if its symmetry says.
    fn wins_by_copying(&self, grid: &Grid) -> Option<bool> {
        let centre = grid.cells.get(grid.rows / 2 * grid.columns + grid.columns / 2);
        cram::mirrored_win(grid.rows, grid.columns, centre == Some(&EMPTY))
            .filter(|_| self.variant == Variant::Cram && grid.cells.iter().eq(grid.cells.iter().rev()))
    }

    /// Whether a search with bounds is likely to beat finding the value.
    fn is_dear(&self) -> bool {
        let enough = if self.grid.rows.min(self.grid.columns) > 3 { 30 } else { 40 };
        self.largest_region() >= enough
    }

    fn largest_region(&self) -> usize {
        self.regions().iter().map(empty_cells).max().unwrap_or(0)
    }

    /// This board of Domineering plus another, or minus it, as one board, if a bitboard holds that.
    fn together(&self, other: &Dominoes, negated: bool) -> Option<Position> {
        let grid = if (other.variant == self.variant) == negated { &other.grid.transposed() } else { &other.grid };
        let ways = [stacked(&self.grid.transposed(), &grid.transposed()).transposed(), stacked(&self.grid, grid)];
        let fits = |grid: &Grid| grid.rows.min(grid.columns).next_power_of_two() * grid.rows.max(grid.columns) <= 128;
        ways.into_iter().find(fits).map(|grid| Position::new(Dominoes { variant: self.variant, grid }))
    }

    /// Asks about a board on the smallest bitboard that holds it, lying on its long side.
    fn ask(&self, grid: &Grid, question: Question, engine: &Engine, solver: &Solver) -> Computed<Option<Answer>> {
        let turned = (grid.rows > grid.columns).then(|| grid.transposed());
        let negated = turned.is_some() != (self.variant == Variant::Domineering(Player::Right));
        let grid = turned.as_ref().unwrap_or(grid);
        let ask = match (grid.rows, grid.columns) {
            (3, SHORTEST_STRIP..=21) if self.variant == Variant::Cram => {
                let strip = Board::<1, { ends::WIDTH }>::of(&grid.transposed());
                return ask_kernel::<_, _, true>(strip, false, question, engine, solver).map(Some);
            }
            (..=8, ..=8) => Self::ask_on::<1, 8>,
            (..=4, ..=16) => Self::ask_on::<1, 16>,
            (..=2, ..=32) => Self::ask_on::<1, 32>,
            (..=8, ..=16) => Self::ask_on::<2, 16>,
            (..=4, ..=32) => Self::ask_on::<2, 32>,
            (..=2, ..=64) => Self::ask_on::<2, 64>,
            // Boards such as 9 by 9 are too large to value, so only the search with bounds is compiled for them.
            (..=12, ..=16) if empty_cells(grid) <= sifting::MOST => {
                return self.ask_with_bounds::<3, 16>(grid, negated, question, engine, solver);
            }
            _ => return Ok(None),
        };
        ask(self, grid, negated, question, engine, solver).map(Some)
    }

    /// Who wins Domineering, if that is the question.
    fn ask_with_bounds<const N: usize, const STRIDE: u32>(
        &self,
        grid: &Grid,
        negated: bool,
        question: Question,
        engine: &Engine,
        solver: &Solver,
    ) -> Computed<Option<Answer>> {
        let (Variant::Domineering(_), Question::Wins(rest, player)) = (self.variant, question) else { return Ok(None) };
        let (rest, vertical) = (engine.signed(rest, player)?, (player == Player::Left) != negated);
        who_wins::wins(Board::<N, STRIDE>::of(grid), vertical, rest, engine, solver)
            .map(|wins| Some(Answer::Wins(wins)))
    }

    fn ask_on<const N: usize, const STRIDE: u32>(
        &self,
        grid: &Grid,
        negated: bool,
        question: Question,
        engine: &Engine,
        solver: &Solver,
    ) -> Computed<Answer> {
        let board = Board::<N, STRIDE>::of(grid);
        match (self.variant, question) {
            (Variant::Cram, _) => ask_kernel::<N, STRIDE, true>(board, false, question, engine, solver),
            _ if let Some(answer) = self.ask_with_bounds::<N, STRIDE>(grid, negated, question, engine, solver)? => {
                Ok(answer)
            }
            _ => ask_kernel::<N, STRIDE, false>(board, negated, question, engine, solver),
        }
    }
}

impl Ruleset for Dominoes {
    fn written(&self) -> Written {
        let mut arguments = match self.grid.cells.contains(&BLOCKED) {
            true => vec![Argument::Text(self.grid.to_string())],
            false => vec![Argument::Integer(self.grid.rows.into()), Argument::Integer(self.grid.columns.into())],
        };
        if self.variant == Variant::Domineering(Player::Right) {
            arguments.push(Argument::Named("left", Argument::Text("horizontal".into()).into()));
        }
        Written::call(if self.variant == Variant::Cram { "cram" } else { "domineering" }, arguments)
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = Player::BOTH.map(|player| match self.variant {
            Variant::Cram => "places a domino either way",
            Variant::Domineering(vertical) if vertical == player => "places vertical dominoes",
            Variant::Domineering(_) => "places horizontal dominoes",
        });
        Some(Diagram { figure: Figure::Board(&self.grid, crate::search::boards::grid::PIECES), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let grid = &self.grid;
        for cell in (0..grid.cells.len()).filter(|&cell| grid.cells[cell] == EMPTY) {
            for step in [(0, 1), (1, 0)] {
                let Some(other) = grid.step(cell, step).filter(|&other| grid.cells[other] == EMPTY) else { continue };
                moves.budget().reserve(size_of_val(&grid.cells[..]))?;
                let to = Position::new(Dominoes {
                    variant: self.variant,
                    grid: grid.with(&[(cell, BLOCKED), (other, BLOCKED)]),
                });
                let words = || {
                    Said::of([cell, other].map(|cell| grid.cell_name(cell)), |[a, b]| {
                        format!("play a domino on {a}-{b}")
                    })
                };
                match self.variant {
                    Variant::Cram => moves.add_for_both(to, words)?,
                    Variant::Domineering(vertical) => {
                        moves.add(if step == (1, 0) { vertical } else { vertical.opponent() }, to, words)?
                    }
                }
            }
        }
        Ok(())
    }

    fn is_impartial(&self) -> bool {
        self.variant == Variant::Cram
    }

    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        budget.spend(self.grid.cells.len() / 4)?;
        Ok(Some(Position::sum(
            self.regions()
                .into_iter()
                .map(|region| Position::new(Dominoes { variant: self.variant, grid: region.least_reflection() })),
        )))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Dominoes {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        engine.budget.spend(self.grid.cells.len() / 4)?;
        let mut total = Game::ZERO;
        for region in self.regions() {
            let value = match self.variant {
                // Only one player can move in a strip, and fills it from one end.
                Variant::Domineering(vertical) if region.rows.min(region.columns) == 1 => engine.signed(
                    engine.number(&(region.cells.len() / 2).into()),
                    if region.columns == 1 { vertical } else { vertical.opponent() },
                )?,
                _ if self.wins_by_copying(&region) == Some(false) => Game::ZERO,
                _ if let Some(Answer::Value(value)) = self.ask(&region, Question::Value, engine, solver)? => value,
                _ => return Ok(None),
            };
            total = engine.add(total, value)?;
        }
        Ok(Some(total))
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        if let Some(wins) = self.wins_by_copying(&self.grid).filter(|_| rest == Game::ZERO) {
            return Ok(Some(wins));
        }
        // Many small regions, or a complicated rest, are better handled by values.
        let is_domineering = self.variant != Variant::Cram;
        let is_narrow = is_domineering && self.grid.rows.min(self.grid.columns) <= 2;
        if !(is_domineering && self.is_dear())
            && (self.largest_region() < WORTH_A_SEARCH
                || is_narrow
                || !rest.is_number() && engine.printed_size(rest)? > 40)
        {
            return Ok(None);
        }
        let empty: Vec<usize> = (0..self.grid.cells.len()).filter(|&cell| self.grid.cells[cell] == EMPTY).collect();
        let answer = self.ask(&self.grid.restricted(&empty, BLOCKED), Question::Wins(rest, player), engine, solver)?;
        Ok(if let Some(Answer::Wins(wins)) = answer { Some(wins) } else { None })
    }

    fn size(&self) -> usize {
        empty_cells(&self.grid)
    }

    fn reach(&self) -> Option<[usize; 2]> {
        Some([self.size() / 2; 2])
    }

    /// A quarter turn makes a board of Domineering its negative, and leaves one of Cram the same.
    fn cancels(&self, other: &Position, negated: bool) -> bool {
        let Some(Dominoes { variant, grid }) = other.rules() else { return false };
        let is_like = |grid: &Grid| grid.clone().least_reflection() == self.grid.clone().least_reflection();
        match [self.variant, *variant] {
            [Variant::Cram, Variant::Cram] => is_like(grid) || is_like(&grid.transposed()),
            [Variant::Cram, _] | [_, Variant::Cram] => false,
            [own, its] if (own == its) == negated => is_like(grid),
            _ => is_like(&grid.transposed()),
        }
    }

    fn shared_value(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        Dominoes { variant: Variant::Cram, grid: self.grid.clone() }.closed_form(engine, solver)
    }

    fn joined(&self, other: &Position, negated: bool) -> Option<Position> {
        let other = other.rules::<Dominoes>().filter(|it| it.variant != Variant::Cram && it.size() > LARGEST_VALUED)?;
        // Beyond about 5/3 of the largest region's cells, valuing that region is quicker than one search of them all.
        if self.variant == Variant::Cram || 3 * (self.size() + other.size()) > 5 * self.largest_region() {
            return None;
        }
        self.together(other, negated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::Bench;
    use crate::search::{Convention, Search};
    use crate::theory::number::RBig;

    fn random_grid(random: &mut fastrand::Rng, rows: usize, columns: usize, empty: usize) -> Grid {
        // A random walk keeps the empty cells together, however large the board.
        let mut grid = Grid { rows, columns, cells: vec![BLOCKED; rows * columns] };
        let mut cell = random.usize(..rows * columns);
        while grid.cells.iter().filter(|&&cell| cell == EMPTY).count() < empty.min(rows * columns) {
            grid.cells[cell] = EMPTY;
            cell = grid.step(cell, Grid::SIDES[random.usize(..4)]).unwrap_or(cell);
        }
        grid.cells[random.usize(..rows * columns)] = BLOCKED;
        grid
    }

    /// The integer, or that plus a fraction, an infinitesimal or a switch, which may be hotter than any board.
    fn rest_near(lead: i32, engine: &Engine, random: &mut fastrand::Rng) -> Game {
        let number = |eighths: i32| engine.number(&(RBig::from(eighths) / RBig::from(8)));
        let star = engine.nimber([1, 1, 2, 3, 20][random.usize(..5)]).unwrap();
        let mut any =
            || [number(random.i32(-12..12)), star, Game::ZERO, number(8000), number(-8000)][random.usize(..5)];
        let switch = engine.game_of(&[any()], &[any()]).unwrap();
        let offset = [Game::ZERO, Game::ZERO, number(random.i32(1..8)), star, switch, switch][random.usize(..6)];
        engine.add(number(8 * lead), offset).unwrap()
    }

    #[test]
    fn shortcuts_agree_with_plain_search() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(1));
        for case in 0..90 {
            let (rows, columns) = [(3, 4), (4, 4), (2, 12), (13, 2), (1, 14), (9, 9)][case % 6];
            let variant =
                [Variant::Cram, Variant::Domineering(Player::Left), Variant::Domineering(Player::Right)][case / 6 % 3];
            bench.assert_agrees(&Position::new(Dominoes {
                variant,
                grid: random_grid(&mut random, rows, columns, if case < 18 { 18 } else { 13 }),
            }));
        }
    }

    #[test]
    fn symmetric_boards_of_cram_agree_with_plain_search() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(3));
        for (rows, columns) in itertools::iproduct!(1..=4, 1..=5, 0..5).map(|(rows, columns, _)| (rows, columns)) {
            let mut grid = Grid { rows, columns, cells: vec![EMPTY; rows * columns] };
            for cell in (0..1 + rows * columns / 8).map(|_| random.usize(..rows * columns)) {
                grid = grid.with(&[(cell, BLOCKED), (rows * columns - 1 - cell, BLOCKED)]);
            }
            bench.assert_agrees(&Position::new(Dominoes { variant: Variant::Cram, grid }));
        }
    }

    #[test]
    fn sums_of_boards_have_the_winner_of_their_values() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(4));
        let engine = &Engine::default();
        let mut board = |rows, columns, empty| {
            let variant = Variant::Domineering(Player::BOTH[random.usize(..2)]);
            let board = Position::new(Dominoes { variant, grid: random_grid(&mut random, rows, columns, empty) });
            if random.bool() { board } else { board.negative(engine).unwrap() }
        };
        let [large, small] =
            [(4, 12, 31), (3, 3, 9)].map(|(rows, columns, empty)| [(); 6].map(|()| board(rows, columns, empty)));
        for (large, small) in itertools::iproduct!(large, small) {
            // Once a board's value is known, it is not searched.
            let sum = Position::sum([small, large]);
            let found =
                Player::BOTH.map(|it| Search::new(&mut *Bench::default()).wins(&sum, it, Convention::Normal).ok());
            let value = Search::new(&mut *bench).value(&sum).ok().unwrap();
            assert_eq!(found, Player::BOTH.map(|player| bench.engine.wins_moving_first(value, player).ok()));
        }
    }

    #[test]
    fn two_boards_as_one_have_the_value_of_their_sum() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(8));
        for _ in 0..100 {
            let [first, second] = [(); 2].map(|()| {
                let (rows, columns) = (random.usize(2..=4), random.usize(2..=4));
                let variant = Variant::Domineering(Player::BOTH[random.usize(..2)]);
                Dominoes { variant, grid: random_grid(&mut random, rows, columns, 10) }
            });
            let negated = random.bool();
            let one = first.together(&second, negated).unwrap();
            let second = Position::new(second);
            let second = if negated { second.negative(&bench.engine).unwrap() } else { second };
            let [found, expected] = [one, Position::sum([Position::new(first), second])]
                .map(|position| Search::new(&mut *bench).value(&position).ok().unwrap());
            assert!(found == expected);
        }
    }

    #[test]
    fn every_bitboard_gives_the_same_values_and_winners() {
        let (bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(2));
        let (engine, solver) = (&bench.engine, &bench.solver);
        let ways =
            [Dominoes::ask_on::<1, 8>, Dominoes::ask_on::<1, 16>, Dominoes::ask_on::<2, 16>, Dominoes::ask_on::<2, 32>];
        for case in 0..300 {
            let variant = if case % 5 == 0 { Variant::Cram } else { Variant::Domineering(Player::Left) };
            let (rows, columns, ways) = if case % 2 == 0 { (4, 8, &ways[..]) } else { (6, 6, &[ways[0], ways[2]][..]) };
            let game = Dominoes { variant, grid: random_grid(&mut random, rows, columns, 8 + case % 16) };
            let value = game.closed_form(engine, solver).unwrap().unwrap();
            for ask in ways {
                assert!(
                    matches!(ask(&game, &game.grid, false, Question::Value, engine, solver), Ok(Answer::Value(found)) if found == value)
                );
                for (lead, player) in itertools::iproduct!(-3..=3, Player::BOTH) {
                    let rest = rest_near(lead, engine, &mut random);
                    let expected = engine.wins_moving_first(engine.add(value, rest).unwrap(), player).unwrap();
                    let found = ask(
                        &game,
                        &game.grid,
                        false,
                        Question::Wins(rest, player),
                        engine,
                        &Solver::new(engine.budget.limits()),
                    );
                    assert!(matches!(found, Ok(Answer::Wins(wins)) if wins == expected), "{} + {lead}", game.grid);
                }
            }
        }
    }

    #[test]
    fn strips_with_the_simplest_ends_have_the_values_of_plain_bitboards() {
        let (bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(7));
        let (engine, solver) = (&bench.engine, &bench.solver);
        for case in 0..1500 {
            let grid = random_grid(&mut random, 3, 21, 6 + case % 21);
            let game = Dominoes { variant: Variant::Cram, grid };
            let Ok(Answer::Value(plain)) = game.ask_on::<2, 32>(&game.grid, false, Question::Value, engine, solver)
            else {
                panic!("no value");
            };
            let found = game.ask(&game.grid, Question::Value, engine, solver);
            assert!(matches!(found, Ok(Some(Answer::Value(found))) if found == plain), "{}", game.grid);
        }
    }

    #[test]
    fn boards_of_three_words_have_the_winners_of_their_values() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(6));
        for case in 0..120 {
            let mut grid = random_grid(&mut random, 12, 12, 8 + case % 12);
            // A long column tests the runs that cross from one word to the next.
            (0..12).filter(|_| case % 4 == 0).for_each(|row| grid.cells[12 * row + case % 11] = EMPTY);
            let game = Dominoes { variant: Variant::Domineering(Player::Left), grid };
            let position = Position::new(Dominoes { variant: game.variant, grid: game.grid.clone() });
            let value = Search::new(&mut *bench).value(&position).ok().unwrap();
            let (engine, solver) = (&bench.engine, &bench.solver);
            for (lead, player) in itertools::iproduct!(-7..=3, Player::BOTH) {
                let rest = rest_near(lead, engine, &mut random);
                let expected = engine.wins_moving_first(engine.add(value, rest).unwrap(), player).unwrap();
                let found = game.ask(&game.grid, Question::Wins(rest, player), engine, solver);
                assert!(matches!(found, Ok(Some(Answer::Wins(wins))) if wins == expected), "{} + {lead}", game.grid);
            }
        }
    }

    #[test]
    fn a_region_too_large_for_a_bitboard_is_searched_move_by_move() {
        let hook = format!("..|{}", "#.|".repeat(67));
        let value = |rows: &str| {
            let position = Position::new(Dominoes {
                variant: Variant::Domineering(Player::Left),
                grid: Grid::parse(rows, None).unwrap(),
            });
            let mut bench = Bench::default();
            let value = Search::new(&mut *bench).value(&position).ok().unwrap();
            [value.left_stop(), bench.engine.right_stop(value)].map(|stop| bench.engine.rational(stop))
        };
        assert_eq!(value(&hook), value(&format!("..|{}", "#.|".repeat(7))).map(|stop| stop + RBig::from(30)));
    }

    #[test]
    fn any_number_of_threads_gives_the_same_answers() {
        let game = Dominoes {
            variant: Variant::Domineering(Player::Left),
            grid: Grid::parse("......|......|......|......", None).unwrap(),
        };
        let large = Dominoes { variant: game.variant, grid: Grid::empty(&Budget::default(), 6, 7).unwrap() };
        let answers = |threads| {
            let engine = Engine::default();
            let mut solver = Solver::new(engine.budget.limits());
            solver.threads = Some(threads);
            let value = game.closed_form(&engine, &solver).unwrap().unwrap();
            let text =
                crate::language::render::Writer::text_of(&engine, Default::default(), |writer| writer.game(value))
                    .unwrap();
            (text, large.wins(&engine, &solver, Game::ZERO, Player::Left).unwrap())
        };
        let alone = answers(1);
        (0..24).for_each(|run| assert_eq!(answers(2 + run % 4), alone));
    }
}
