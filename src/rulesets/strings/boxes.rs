//! Dots and Boxes. Each box is a coin, and each line that is still to be drawn a string.

use super::chains::{Ends, GROUND};
use super::net::Layout;
use super::{Strings, with_coins};
use crate::platform::budget::Computed;
use crate::platform::support::sort::sorted;
use crate::search::boards::diagram::{Diagram, Dot, Figure, dot_name};
use crate::search::boards::grid::Misprint;
use crate::search::{Argument, Moves, Nature, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::Engine;
use itertools::{Itertools, iproduct};

pub const LONGEST_SIDE: usize = 50;
const DOTS: &str = "+.*o•·●┼┌┐└┘┬┴├┤";
const ACROSS: &str = "-_=─━—–−";
const DOWN: &str = "|│┃";

#[derive(PartialEq, Eq, Hash)]
pub struct Boxes {
    rows: usize,
    columns: usize,
    /// For each of its [`Boxes::lines`].
    is_drawn: Vec<bool>,
}

impl Boxes {
    pub fn new(rows: usize, columns: usize) -> Boxes {
        Boxes { rows, columns, is_drawn: vec![false; 2 * rows * columns + rows + columns] }
    }

    /// In reading order.
    fn lines(&self) -> impl Iterator<Item = [Dot; 2]> {
        let lines = iproduct!(0..=self.rows, 0..2, 0..=self.columns)
            .map(|(row, down, column)| [[row, column], [row + down, column + 1 - down]]);
        lines.filter(|[_, [row, column]]| *row <= self.rows && *column <= self.columns)
    }

    /// The boxes on either side of a line, counted from 1.
    fn sides(&self, [[row, column], [below, _]]: [Dot; 2]) -> Ends {
        let coin = |row, column| {
            if row < self.rows && column < self.columns { 1 + row * self.columns + column } else { GROUND }
        };
        let [a, b] = [
            coin(row, column),
            if below == row { coin(row.wrapping_sub(1), column) } else { coin(row, column.wrapping_sub(1)) },
        ];
        [a.min(b), a.max(b)]
    }

    fn open(&self) -> impl Iterator<Item = (usize, [Dot; 2])> {
        self.lines().enumerate().filter(|(place, _)| !self.is_drawn[*place])
    }

    pub(super) fn as_strings(&self, is_nimstring: bool) -> Strings {
        let turned = |way: usize| {
            let flipped = |at: usize, count: usize, bit| if way & bit == 0 { at } else { count - 1 - at };
            let cells = iproduct!(0..self.rows, 0..self.columns)
                .map(|(row, column)| [flipped(row, self.rows, 1), flipped(column, self.columns, 2)]);
            [GROUND].into_iter().chain(cells.map(|cell| 1 + cell[way / 4] * self.columns + cell[1 - way / 4])).collect()
        };
        let symmetries = (1..if self.rows == self.columns { 8 } else { 4 }).map(turned).collect();
        let layout = Layout { strings: self.lines().map(|line| self.sides(line)).collect(), symmetries };
        Strings { strings: sorted(self.open().map(|(_, line)| self.sides(line))), is_nimstring, layout: layout.into() }
    }

    pub(super) fn drawing(&self) -> Vec<String> {
        let mut rows = iproduct!(0..=2 * self.rows)
            .map(|(row,)| if row % 2 == 0 { "+ " } else { "  " }.repeat(self.columns + 1).into_bytes())
            .collect_vec();
        for ([from, to], _) in self.lines().zip(&self.is_drawn).filter(|(_, is_drawn)| **is_drawn) {
            rows[from[0] + to[0]][from[1] + to[1]] = if from[0] == to[0] { b'-' } else { b'|' };
        }
        rows.iter().map(|row| String::from_utf8_lossy(&row[..=2 * self.columns]).into()).collect()
    }

    /// Reads rows of dots and of the lines between them. It also gives the boxes with an `L` in them, less those with an `R`.
    pub fn read(text: &str) -> Result<(Boxes, i64), Misprint> {
        let misprint = |message: String| {
            let help = "a drawing has rows of dots with rows of upright lines between them, as in [\"+-+ +\", \"|    \", \"+ + +\"]";
            Misprint { message, help: help.into(), at: 0 }
        };
        let lines = text.lines().map(|line| line.trim_end().chars().collect_vec()).collect_vec();
        let dots = |line: &Vec<char>| line.iter().positions(|&sign| DOTS.contains(sign)).collect_vec();
        let dotted = lines.iter().positions(|line| !dots(line).is_empty()).collect_vec();
        let places = dotted.first().map(|&first| dots(&lines[first])).unwrap_or_default();
        if !(2..=LONGEST_SIDE + 1).contains(&dotted.len()) || !(2..=LONGEST_SIDE + 1).contains(&places.len()) {
            return Err(misprint(format!(
                "a drawing has from 2 to {} rows of dots such as `+`, and as many columns, but this has {} by {}",
                LONGEST_SIDE + 1,
                dotted.len(),
                places.len()
            )));
        }
        // Places are counted in halves, so that a dot has even ones.
        let half = |among: &[usize], at| {
            among.binary_search(&at).map_or_else(|after| (2 * after).wrapping_sub(1), |on| 2 * on)
        };
        let (mut boxes, mut marks, mut owners) =
            (Boxes::new(dotted.len() - 1, places.len() - 1), Vec::new(), Vec::new());
        for (number, line) in lines.iter().enumerate() {
            if half(&dotted, number) % 2 == 0 && dots(line) != places {
                return Err(misprint(format!(
                    "the dots in row {} of the drawing are not below those of the first",
                    number + 1
                )));
            }
            for (at, &sign) in line.iter().enumerate().filter(|(_, sign)| **sign == '\t' || !sign.is_whitespace()) {
                let [row, column] = [half(&dotted, number), half(&places, at)];
                match [row % 2, column % 2]
                    .into_iter()
                    .filter(|_| row <= 2 * boxes.rows && column <= 2 * boxes.columns)
                    .collect_array()
                {
                    Some([0, 0]) => {}
                    Some([0, 1]) if ACROSS.contains(sign) => marks.push([row, column]),
                    Some([1, 0]) if DOWN.contains(sign) => marks.push([row, column]),
                    Some([1, 1]) if "LRlr#".contains(sign) => {
                        owners.push((1 + row / 2 * boxes.columns + column / 2, sign))
                    }
                    _ => {
                        let (sign, row, at) = (sign.escape_debug(), number + 1, at + 1);
                        return Err(misprint(format!(
                            "`{sign}` cannot stand at place {at} of row {row}: a `-` goes between two dots, a `|` straight below one, and `L` or `R` in a box"
                        )));
                    }
                }
            }
        }
        let marks = sorted(marks);
        boxes.is_drawn =
            boxes.lines().map(|[from, to]| marks.binary_search(&[from[0] + to[0], from[1] + to[1]]).is_ok()).collect();
        let open = sorted(boxes.open().flat_map(|(_, line)| boxes.sides(line)));
        let twice = owners.iter().map(|owner| owner.0).duplicates();
        if let Some(coin) =
            owners.iter().map(|owner| owner.0).filter(|coin| open.binary_search(coin).is_ok()).chain(twice).next()
        {
            let corner = dot_name([(coin - 1) / boxes.columns, (coin - 1) % boxes.columns]);
            return Err(misprint(format!(
                "the box below and to the right of {corner} may have one letter, and only once its four sides are drawn"
            )));
        }
        Ok((
            boxes,
            owners.iter().map(|&(_, sign)| i64::from("Ll".contains(sign)) - i64::from("Rr".contains(sign))).sum(),
        ))
    }
}

impl Ruleset for Boxes {
    fn written(&self) -> Written {
        let arguments = match self.is_drawn.contains(&true) {
            true => vec![Argument::List(self.drawing().into_iter().map(Argument::Text).collect())],
            false => [self.rows, self.columns].map(|size| Argument::Integer(size.into())).into(),
        };
        Written::call("dots_and_boxes", arguments)
    }

    fn nature(&self) -> Nature {
        Nature::Scoring
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let mut open_sides = vec![0; 1 + self.rows * self.columns];
        self.open().flat_map(|(_, line)| self.sides(line)).for_each(|coin| open_sides[coin] += 1);
        for (place, line) in self.open() {
            moves.budget().spend(self.is_drawn.len() / 64)?;
            let mut is_drawn = self.is_drawn.clone();
            is_drawn[place] = true;
            let closed = self.sides(line).iter().filter(|&&coin| coin != GROUND && open_sides[coin] == 1).count();
            let said = || Said::of([line.map(dot_name).join("-")], |[name]| format!("draw {name}"));
            moves.add_for_both(with_coins(Position::new(Boxes { is_drawn, ..*self }), closed, true), said)?;
        }
        Ok(())
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let figure =
            Figure::Boxes([self.rows, self.columns], self.lines().zip(self.is_drawn.iter().copied()).collect());
        Some(Diagram { figure, roles: ["draws a line, and if that closes a box, takes it and moves again"; 2] })
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Boxes {
    fn score(&self, engine: &Engine, solver: &Solver, sum: &[Position]) -> Computed<Option<i64>> {
        super::score(engine, solver, sum)
    }

    fn is_guaranteed(&self) -> bool {
        true
    }
}
