//! Fox and Geese, on the dark squares of a board with no top edge. Left moves a goose a step diagonally down, and
//! Right moves the fox along any diagonal. Nothing jumps.

use crate::platform::support::bits::wide_ones;
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid};
use crate::search::loopy::{Packed, PackedRules};
use crate::search::{Argument, Moves, Nature, Position, Ruleset, Said, Searched, Shortcuts, Written};
use crate::theory::short::Player;

/// A row from 1 at the bottom, and a column from 1 at the left. Their sum is even.
pub type Cell = [u32; 2];

pub const USUAL_WIDTH: u32 = 8;
const PIECES: [char; 2] = ['G', 'F'];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FoxAndGeese {
    /// In order.
    pub geese: Vec<Cell>,
    pub fox: Cell,
    pub width: u32,
    /// How many steps the fox may take in a move.
    pub reach: u32,
}

fn cell_name([row, column]: Cell) -> String {
    format!("{}{row}", Grid::column_name(column as usize - 1))
}

impl FoxAndGeese {
    /// The next cell along a diagonal, if it is on the board and empty.
    fn step(&self, [row, column]: Cell, [up, right]: [i32; 2]) -> Option<Cell> {
        let to = [row.checked_add_signed(up)?, column.checked_add_signed(right)?];
        let is_on_board = to[0] > 0 && (1..=self.width).contains(&to[1]);
        (is_on_board && to != self.fox && self.geese.binary_search(&to).is_err()).then_some(to)
    }

    fn top_goose(&self) -> u32 {
        self.geese.last().map_or(0, |goose| goose[0])
    }

    /// With no goose above it the fox can climb for ever, while the geese run out of moves. That is the game `off`.
    fn has_escaped(&self) -> bool {
        self.width > 1 && self.fox[0] >= self.top_goose()
    }
}

impl Ruleset for FoxAndGeese {
    fn written(&self) -> Written {
        let number = |n: u32| Argument::Integer(n.into());
        let cell = |cell: &Cell| Argument::List(cell.map(number).to_vec());
        let mut arguments = vec![Argument::List(self.geese.iter().map(cell).collect()), cell(&self.fox)];
        // `args` drops the names, so a reach comes only after a width.
        if self.width != USUAL_WIDTH || self.reach != 1 {
            arguments.push(Argument::Named("width", number(self.width).into()));
        }
        arguments.extend((self.reach != 1).then(|| Argument::Named("reach", number(self.reach).into())));
        Written::call("fox_and_geese", arguments)
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let (rows, columns) = (self.top_goose().max(self.fox[0]) as usize + 1, self.width as usize);
        let square = |cell: usize| if (cell / columns + cell % columns).is_multiple_of(2) { EMPTY } else { BLOCKED };
        let mut cells: Vec<char> = (0..rows * columns).map(square).collect();
        for (&[row, column], piece) in self.geese.iter().map(|goose| (goose, PIECES[0])).chain([(&self.fox, PIECES[1])])
        {
            cells[(row as usize - 1) * columns + column as usize - 1] = piece;
        }
        let fox = if self.reach == 1 {
            "moves the fox (F) a step along any diagonal"
        } else {
            "moves the fox (F) along any diagonal, within its reach"
        };
        let roles = ["moves a goose (G) a step diagonally down", fox];
        Some(Diagram { figure: Figure::Rising(Grid { rows, columns, cells }, PIECES), roles })
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        for (index, &from) in self.geese.iter().enumerate() {
            for to in [[-1, -1], [-1, 1]].into_iter().filter_map(|way| self.step(from, way)) {
                moves.budget().spend(self.geese.len())?;
                let mut after = self.clone();
                after.geese[index] = to;
                after.geese.sort_unstable();
                let words =
                    || Said::of([from, to].map(cell_name), |[from, to]| format!("move the goose on {from} to {to}"));
                moves.add(Player::Left, Position::new(after), words)?;
            }
        }
        for way in [[1, -1], [1, 1], [-1, -1], [-1, 1]] {
            let line = std::iter::successors(Some(self.fox), |&cell| self.step(cell, way));
            for fox in line.skip(1).take(self.reach as usize) {
                moves.budget().spend(self.geese.len())?;
                let words =
                    || Said::of([self.fox, fox].map(cell_name), |[from, to]| format!("move the fox on {from} to {to}"));
                moves.add(Player::Right, Position::new(FoxAndGeese { fox, ..self.clone() }), words)?;
            }
        }
        Ok(())
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for FoxAndGeese {
    fn stand_in(&self) -> Option<Position> {
        self.has_escaped().then(|| Position::new(Escaped))
    }

    fn packed(&self) -> Option<Packed> {
        let pitch = (self.width + 1) | 1;
        let place = |[row, column]: Cell| (u64::from(row - 1) * u64::from(pitch) + u64::from(column - 1)) / 2;
        if self.has_escaped() || self.width == 1 || place([self.top_goose(), self.width]) >= FOX_SHIFT.into() {
            return None;
        }
        let squares = (0..FOX_SHIFT).filter(|place| 2 * place % pitch < self.width).map(|place| 1u128 << place).sum();
        let board = Board { squares, pitch, width: self.width, reach: self.reach };
        let word = board.word(self.geese.iter().map(|&goose| 1u128 << place(goose)).sum(), place(self.fox) as u32);
        Some(Packed { rules: std::sync::Arc::new(board), word })
    }
}

/// What stands in for every position where the fox has escaped: Right can pass, and Left has no move.
#[derive(PartialEq, Eq, Hash)]
struct Escaped;

impl Ruleset for Escaped {
    fn written(&self) -> Written {
        FoxAndGeese { geese: Vec::new(), fox: [1, 1], width: USUAL_WIDTH, reach: 1 }.written()
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        Ok(moves.add(Player::Right, Position::new(Escaped), String::new)?)
    }
}

/// A word has a bit for each goose, and above those the place of the fox.
const FOX_SHIFT: u32 = 120;
const ESCAPED: u128 = 0;

/// Rows are an odd number of cells apart, with a margin, so every other cell is dark and each diagonal is one shift.
#[derive(PartialEq, Eq, Hash)]
struct Board {
    squares: u128,
    pitch: u32,
    width: u32,
    reach: u32,
}

fn places(plane: u128) -> impl Iterator<Item = u32> {
    wide_ones(plane).map(|place| place as u32)
}

impl Board {
    /// A board of odd width is its own mirror image, so there a position and its image share a word.
    fn word(&self, geese: u128, fox: u32) -> u128 {
        if 2 * fox / self.pitch >= 2 * geese.ilog2() / self.pitch {
            return ESCAPED;
        }
        let word = geese | u128::from(fox) << FOX_SHIFT;
        if self.width.is_multiple_of(2) {
            return word;
        }
        let mirrored = |place: u32| place + self.width / 2 - 2 * place % self.pitch;
        word.min(places(geese).fold(u128::from(mirrored(fox)) << FOX_SHIFT, |word, goose| word | 1 << mirrored(goose)))
    }
}

impl PackedRules for Board {
    fn options(&self, word: u128, player: Player, options: &mut Vec<u128>) {
        if word == ESCAPED {
            return options.extend((player == Player::Right).then_some(ESCAPED));
        }
        let (geese, fox) = (word & self.squares, (word >> FOX_SHIFT) as u32);
        let empty = self.squares ^ geese ^ 1 << fox;
        for step in [self.pitch / 2, self.pitch / 2 + 1] {
            if player == Player::Left {
                options.extend(places(geese >> step & empty).map(|to| self.word(geese ^ (1 | 1 << step) << to, fox)));
                continue;
            }
            for step in [step as i32, -(step as i32)] {
                let is_empty = |place: &u32| empty.checked_shr(*place).is_some_and(|rest| rest & 1 == 1);
                let line = std::iter::successors(Some(fox), |place| place.checked_add_signed(step).filter(is_empty));
                options.extend(line.skip(1).take(self.reach as usize).map(|to| self.word(geese, to)));
            }
        }
    }
}
