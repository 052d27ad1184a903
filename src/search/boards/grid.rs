//! Rectangular boards of any size, and reading them as people type them.

use super::graph::connected_groups;
use crate::platform::budget::{Budget, Computed};
use itertools::Itertools;
use std::fmt;

pub const EMPTY: char = '.';
pub const BLOCKED: char = '#';
/// Left's and Right's pieces.
pub const PIECES: [char; 2] = ['x', 'o'];

/// Cells are numbered in reading order, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<char>,
}

/// What is wrong with a board, and at which byte of its text.
#[derive(Debug)]
pub struct Misprint {
    pub message: String,
    pub help: String,
    pub at: usize,
}

impl Grid {
    pub fn empty(budget: &Budget, rows: usize, columns: usize) -> Computed<Grid> {
        budget.reserve(rows.saturating_mul(columns).saturating_mul(16))?;
        let (rows, columns) = if rows == 0 || columns == 0 { (0, 0) } else { (rows, columns) };
        Ok(Grid { rows, columns, cells: vec![EMPTY; rows * columns] })
    }

    /// Reads rows split by `|` or line breaks, ignoring spaces and empty rows. If the characters are limited to
    /// `allowed`, which is in lower case, they may come in either case.
    pub fn parse(text: &str, allowed: Option<&str>) -> Result<Grid, Misprint> {
        let mut grid = Grid { rows: 0, columns: 0, cells: Vec::with_capacity(text.len()) };
        let mut row_start = 0;
        for (at, typed) in text.char_indices().chain([(text.len(), '|')]) {
            let in_row = grid.cells.len() - grid.rows * grid.columns;
            let cell = match typed {
                '|' | '\n' | '\r' if in_row == 0 => continue,
                '|' | '\n' | '\r' if grid.rows == 0 || in_row == grid.columns => {
                    (grid.rows, grid.columns) = (grid.rows + 1, in_row);
                    continue;
                }
                '|' | '\n' | '\r' => {
                    let message = format!(
                        "row {} has {in_row} cell{}, but the first has {}",
                        grid.rows + 1,
                        if in_row == 1 { "" } else { "s" },
                        grid.columns
                    );
                    return Err(Misprint {
                        message,
                        help: "make all rows equally long, with `#` for a cell that is missing".into(),
                        at: row_start,
                    });
                }
                _ if typed.is_whitespace() => continue,
                '_' | '□' | '·' | '☐' => EMPTY,
                '-' | '–' | '−' if allowed.is_some_and(|allowed| allowed.contains(EMPTY)) => EMPTY,
                '■' => BLOCKED,
                _ if allowed.is_some() => typed.to_ascii_lowercase(),
                _ => typed,
            };
            if let Some(allowed) = allowed.filter(|allowed| !allowed.contains(cell)) {
                let listed: Vec<String> = allowed.chars().map(|cell| format!("`{cell}`")).collect();
                return Err(Misprint {
                    message: format!("`{typed}` does not belong on this board"),
                    help: format!("a cell is one of {}", listed.join(", ")),
                    at,
                });
            }
            if in_row == 0 {
                row_start = at;
            }
            grid.cells.push(cell);
        }
        Ok(grid)
    }

    /// Whether spaces, which are ignored, may have been meant as empty cells. They were not if they only set apart
    /// all cells alike, pad each `|` alike, or indent lines.
    pub fn has_doubtful_spaces(text: &str) -> bool {
        let is_space = |character: char| character.is_whitespace() && !"\n\r".contains(character);
        let is_uneven = |row: &str| {
            let gaps = row.trim().split(|character| !is_space(character)).map(|gap| gap.chars().count());
            // The first and the last lie outside the row.
            !gaps.skip(1).collect_vec().split_last().is_none_or(|(_, between)| between.iter().all_equal())
        };
        let rows = || text.split(['|', '\n', '\r']).filter(|row| !row.trim().is_empty());
        let padding = |row: &str| [row.len() - row.trim_start().len(), row.len() - row.trim_end().len()];
        let mut pads = text.split('|').flat_map(padding).collect_vec();
        let ends = [pads.remove(0), pads.pop().unwrap_or(0)];
        let is_padded_alike = pads.chunks(2).all_equal() && (ends == [0, 0] || pads.starts_with(&[ends[1], ends[0]]));
        rows().any(is_uneven) || !text.contains(['\n', '\r']) && !is_padded_alike
    }

    /// The cell so many rows down and columns right of `cell`, if that is on the board.
    pub fn step(&self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let row = (cell / self.columns).checked_add_signed(down).filter(|&row| row < self.rows)?;
        let column = (cell % self.columns).checked_add_signed(right).filter(|&column| column < self.columns)?;
        Some(row * self.columns + column)
    }

    /// Steps to the orthogonal neighbours, in reading order.
    pub const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

    pub fn with(&self, changes: &[(usize, char)]) -> Grid {
        let mut changed = self.clone();
        changes.iter().for_each(|&(cell, content)| changed.cells[cell] = content);
        changed
    }

    /// The chosen cells in groups that `steps` connect, each group in reading order.
    pub fn components(&self, chosen: impl Fn(usize) -> bool, steps: &[(isize, isize)]) -> Vec<Vec<usize>> {
        let cells = 0..self.cells.len();
        connected_groups(cells.clone().map(chosen).collect(), cells, |cell| {
            steps.iter().filter_map(move |&step| self.step(cell, step))
        })
    }

    /// The listed cells' bounding box, with every other cell in it made `filler`.
    pub fn restricted(&self, cells: &[usize], filler: char) -> Grid {
        let extent = |coordinate: &dyn Fn(&usize) -> usize| {
            cells
                .iter()
                .map(coordinate)
                .min()
                .zip(cells.iter().map(coordinate).max())
                .map_or((0, 0), |(least, most)| (least, most - least + 1))
        };
        let ((top, rows), (left, columns)) = (extent(&|cell| cell / self.columns), extent(&|cell| cell % self.columns));
        let mut part = Grid { rows, columns, cells: vec![filler; rows * columns] };
        cells.iter().for_each(|&cell| {
            part.cells[(cell / self.columns - top) * columns + cell % self.columns - left] = self.cells[cell]
        });
        part
    }

    pub fn transposed(&self) -> Grid {
        let cells =
            (0..self.cells.len()).map(|cell| self.cells[cell % self.rows * self.columns + cell / self.rows]).collect();
        Grid { rows: self.columns, columns: self.rows, cells }
    }

    /// Mirrored from left to right.
    pub fn reflected(mut self) -> Grid {
        self.cells.chunks_mut(self.columns.max(1)).for_each(<[char]>::reverse);
        self
    }

    /// The least of the board and its mirror images, left to right and top to bottom.
    pub fn least_reflection(self) -> Grid {
        let mirrored: Vec<char> =
            self.cells.chunks(self.columns.max(1)).flat_map(|row| row.iter().rev().copied()).collect();
        let turned = |cells: &[char]| cells.iter().rev().copied().collect::<Vec<_>>();
        Grid { cells: turned(&self.cells).min(turned(&mirrored)).min(mirrored).min(self.cells), ..self }
    }

    /// A column's letters: a to z, then aa.
    pub fn column_name(column: usize) -> String {
        let last = char::from(b'a' + (column % 26) as u8);
        if column < 26 { last.into() } else { format!("{}{last}", Grid::column_name(column / 26 - 1)) }
    }

    /// A cell's column letter and its row, counted from 1 at the top, as in `b1`.
    pub fn cell_name(&self, cell: usize) -> String {
        format!("{}{}", Grid::column_name(cell % self.columns), cell / self.columns + 1)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .write_str(&self.cells.chunks(self.columns.max(1)).map(String::from_iter).collect::<Vec<_>>().join("|"))
    }
}

/// Whether a byte stands for itself on a board.
pub fn is_plain(byte: &u8) -> bool {
    byte.is_ascii_graphic() && !matches!(byte, b'|' | b'_' | b'X' | b'O')
}

/// The number of columns, if the text is a board in ASCII that is spelled just as it would be printed.
pub fn tidy_width(text: &[u8]) -> Option<usize> {
    let columns = text.iter().position(|&byte| byte == b'|').unwrap_or(text.len());
    let is_row = |row: &[u8]| row[..columns].iter().all(is_plain) && row.get(columns).is_none_or(|&end| end == b'|');
    (columns > 0 && (text.len() + 1).is_multiple_of(columns + 1) && text.chunks(columns + 1).all(is_row))
        .then_some(columns)
}
