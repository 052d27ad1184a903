//! Heat maps. A page shrinks the cells to fit and a terminal cannot, so each has a layout of its own.

use super::raster::{BLANK, Raster};
use super::shapes::{FONT_SIZE, LETTER};
use super::{Anchor, AxisLabels, Ink, Label, Mark, Panel, Point};
use crate::language::render::Notation;
use crate::theory::short::Outcome;
use itertools::Itertools;

/// The steps of a scale, each with a character of its own.
pub const STEPS: usize = 9;
const ASCII_STEPS: [&str; STEPS] = [".", ":", "-", "=", "+", "*", "%", "#", "@"];
const UNICODE_STEPS: [&str; STEPS] = ["·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// Colours that grow steadily darker, so that a scale survives in black and white.
const RAMP: [[u8; 3]; 5] = [[252, 250, 225], [175, 222, 160], [60, 170, 175], [35, 95, 165], [20, 25, 75]];

/// In pixels: the side that a map shrinks to, its largest cell, and the smallest that has lines around it.
const SIDE: f64 = 400.0;
const LARGEST_CELL: f64 = 26.0;
const SMALLEST_RULED: f64 = 8.0;
const SWATCH: f64 = 14.0;
/// What pdfLaTeX has the memory for. A larger map is drawn as an image.
const MOST_PATCHES: usize = 40_000;
const LONGEST_IN_PATCHES: usize = 1000;
/// The columns that a map keeps to at a terminal if it can, and the cells that are shown there on a side.
const TERMINAL_WIDTH: usize = 72;
const TERMINAL_SIDE: usize = 120;

/// How the cells of one line of the key look.
pub struct Shade {
    fill: [u8; 3],
    character: Label,
}

/// The colour of step `index` of `count`.
fn ramp(index: usize, count: usize) -> [u8; 3] {
    /// The first step stands apart, as it is often that of the P-positions.
    const FIRST_GAP: f64 = 0.14;
    let share = if index == 0 { 0.0 } else { FIRST_GAP + (1.0 - FIRST_GAP) * index as f64 / (count - 1) as f64 };
    let along = share * (RAMP.len() - 1) as f64;
    let from = (along as usize).min(RAMP.len() - 2);
    let mixed = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * (along - from as f64)).round() as u8;
    [0, 1, 2].map(|part| mixed(RAMP[from][part], RAMP[from + 1][part]))
}

impl Shade {
    /// A step on a scale of at most [`STEPS`].
    pub fn step(index: usize, count: usize) -> Shade {
        let step = index * (STEPS - 1) / (count - 1).max(1);
        Shade { fill: ramp(index, count), character: Label::symbol(ASCII_STEPS[step], UNICODE_STEPS[step]) }
    }

    /// One of at most 26 values that lie on no scale.
    pub fn lettered(index: usize, count: usize) -> Shade {
        Shade { fill: ramp(index, count), character: char::from(b'a' + index as u8).to_string().into() }
    }

    /// Left's blue and Right's red, at depths that differ in black and white.
    pub fn outcome(outcome: Outcome) -> Shade {
        let (fill, character) = match outcome {
            Outcome::Left => ([50, 120, 195], "L".into()),
            Outcome::Right => ([245, 160, 130], "R".into()),
            Outcome::Next => ([246, 246, 246], Label::symbol(".", "·")),
            Outcome::Previous => ([30, 30, 30], "P".into()),
        };
        Shade { fill, character }
    }

    /// An ink that can be read on it.
    fn contrast(&self) -> Ink {
        let [red, green, blue] = self.fill.map(f64::from);
        if 0.3 * red + 0.59 * green + 0.11 * blue < 130.0 { Ink::White } else { Ink::Black }
    }
}

pub struct HeatMap {
    /// Row by row, each cell's line of the key, or [`BLANK`].
    pub cells: Vec<u8>,
    /// What is written in each cell, if anything is.
    pub values: Option<Vec<Vec<Label>>>,
    pub key: Vec<(Shade, Label)>,
    pub omits_key: bool,
    pub row_headers: Vec<Label>,
    pub column_headers: Vec<Label>,
    pub axes: AxisLabels,
}

fn widest<'a>(labels: impl IntoIterator<Item = &'a Label>) -> usize {
    labels.into_iter().map(Label::width).max().unwrap_or(0)
}

/// The headers that there is room for, if each needs `room` cells. Round numbers are preferred.
fn spaced(headers: &[Label], room: f64) -> impl Iterator<Item = (f64, Label)> {
    let steps = [1, 10, 100, 1000].into_iter().flat_map(|power| [power, 2 * power, 5 * power]);
    let step = steps.into_iter().find(|&step| step as f64 >= room).unwrap_or(usize::MAX);
    let is_round = |header: &Label| header.spelled(Notation::Text).parse::<usize>().is_ok_and(|n| n % step == 0);
    let first = headers.iter().take(step).position(is_round).unwrap_or(0);
    headers.iter().enumerate().skip(first).step_by(step).map(|(index, header)| (index as f64, header.clone()))
}

fn outline([[left, top], [right, bottom]]: [Point; 2]) -> Mark {
    Mark::Line(vec![[left, top], [right, top], [right, bottom], [left, bottom], [left, top]], Ink::Grey)
}

impl HeatMap {
    pub fn panel(&self) -> Panel {
        Panel { marks: self.on_a_page(), terminal_marks: Some(self.at_a_terminal()), ..Panel::new([1.0; 2]) }
    }

    fn value_width(&self) -> usize {
        widest(self.values.iter().flatten().flatten())
    }

    fn cell_size(&self) -> Point {
        let (rows, columns) = (self.row_headers.len() as f64, self.column_headers.len() as f64);
        let side = (SIDE / rows.max(columns)).floor().clamp(1.0, LARGEST_CELL);
        let fitting = |characters: usize| (characters as f64 * LETTER[0] + 6.0).ceil();
        let mut size = [side; 2];
        if self.values.is_some() {
            size = [side.max(LETTER[1]).max(fitting(self.value_width())), side.max(LETTER[1])];
        }
        // Names cannot be guessed from their neighbours as numbers can, so cells grow to give each its place.
        let are_names =
            |headers: &[Label]| headers.iter().any(|header| header.spelled(Notation::Text).parse::<i64>().is_err());
        if are_names(&self.column_headers) && columns * fitting(widest(&self.column_headers)) <= 2.0 * SIDE {
            size[0] = size[0].max(fitting(widest(&self.column_headers)));
        }
        if are_names(&self.row_headers) && rows * LETTER[1] <= 2.0 * SIDE {
            size[1] = size[1].max(LETTER[1]);
        }
        size
    }

    fn cell(&self, row: usize, column: usize) -> Option<&Shade> {
        Some(&self.key.get(usize::from(self.cells[row * self.column_headers.len() + column]))?.0)
    }

    /// A rectangle for each stretch of one shade in a row, or else one image.
    fn shading(&self, corner: impl Fn(usize, usize) -> Point) -> Vec<Mark> {
        let (rows, width) = (self.row_headers.len(), self.column_headers.len());
        let (mut tiles, mut count) = (vec![Vec::new(); self.key.len()], 0);
        for (row, cells) in self.cells.chunks(width).enumerate() {
            let mut column = 0;
            for (length, &line) in cells.iter().dedup_with_count() {
                if line != BLANK {
                    tiles[usize::from(line)].push([corner(column, row), corner(column + length, row + 1)]);
                    count += 1;
                }
                column += length;
            }
            if count > MOST_PATCHES || rows.max(width) > LONGEST_IN_PATCHES {
                let (cells, palette) = (self.cells.clone(), self.key.iter().map(|(shade, _)| shade.fill).collect());
                return vec![Mark::Image([corner(0, 0), corner(width, rows)], Raster { width, cells, palette }.into())];
            }
        }
        tiles.into_iter().zip(&self.key).map(|(tiles, (shade, _))| Mark::Tiles(tiles, Ink::Mixed(shade.fill))).collect()
    }

    fn on_a_page(&self) -> Vec<Mark> {
        let [width, height] = self.cell_size();
        let (rows, columns) = (self.row_headers.len(), self.column_headers.len());
        let corner = |column: usize, row: usize| [column as f64 * width, row as f64 * height];
        let [right, bottom] = corner(columns, rows);

        let mut marks = self.shading(corner);
        if width.min(height) >= SMALLEST_RULED {
            marks.extend((1..rows).map(|row| Mark::Trace(vec![corner(0, row), corner(columns, row)], Ink::Pale)));
            marks.extend(
                (1..columns).map(|column| Mark::Trace(vec![corner(column, 0), corner(column, rows)], Ink::Pale)),
            );
        }
        marks.push(outline([[0.0; 2], [right, bottom]]));
        for (row, values) in self.values.iter().flatten().enumerate() {
            for (column, value) in values.iter().enumerate() {
                let at = [(column as f64 + 0.5) * width, (row as f64 + 0.5) * height];
                let ink = self.cell(row, column).map(Shade::contrast);
                marks.extend(ink.map(|ink| Mark::Text(at, Anchor::Middle, value.clone(), ink)));
            }
        }

        let room = widest(&self.column_headers) as f64 * LETTER[0] + 5.0;
        for (column, header) in
            spaced(&self.column_headers, if room <= width { 1.0 } else { (room + LETTER[0]) / width })
        {
            let x = (column + 0.5) * width;
            marks.push(Mark::Guide([[x, -3.0], [x, -0.5]]));
            marks.push(Mark::Coordinate([x, -12.0], Anchor::Middle, header, Ink::Black));
        }
        for (row, header) in spaced(&self.row_headers, (FONT_SIZE + 3.0) / height) {
            let y = (row + 0.5) * height;
            marks.push(Mark::Guide([[-3.0, y], [-0.5, y]]));
            marks.push(Mark::Coordinate([-7.0, y], Anchor::End, header, Ink::Black));
        }
        let left = -16.0 - widest(&self.row_headers) as f64 * LETTER[0];
        marks.extend(self.axes.x.clone().map(|x| Mark::Text([right / 2.0, -31.0], Anchor::Middle, x, Ink::Black)));
        marks.extend(self.axes.y.clone().map(|y| Mark::Text([left, bottom / 2.0], Anchor::End, y, Ink::Black)));

        for (line, (shade, meaning)) in self.key.iter().enumerate().filter(|_| !self.omits_key) {
            let [x, y] = [right + 20.0, line as f64 * (SWATCH + 6.0)];
            let swatch = [[x, y], [x + SWATCH, y + SWATCH]];
            marks.extend([Mark::Tiles(vec![swatch], Ink::Mixed(shade.fill)), outline(swatch)]);
            marks.push(Mark::Text([x + SWATCH + 6.0, y + SWATCH / 2.0], Anchor::Start, meaning.clone(), Ink::Black));
        }
        marks
    }

    fn at_a_terminal(&self) -> Vec<Mark> {
        let [row_headers, column_headers] =
            [&self.row_headers, &self.column_headers].map(|headers| &headers[..headers.len().min(TERMINAL_SIDE)]);
        let (rows, columns, header_room) = (row_headers.len(), column_headers.len(), widest(column_headers) + 1);
        let least = self.value_width() + 1;
        let fits = |pitch: &usize| pitch * columns <= TERMINAL_WIDTH;
        let pitch = [header_room.max(2), 2].into_iter().find(fits).unwrap_or(1).max(least);
        // Everything in a column ends at the same place, as in a table.
        let end = |column: f64| (column + 1.0) * pitch as f64 - 1.0;
        let text = |at, anchor, label| Mark::Text(at, anchor, label, Ink::Black);

        let mut marks = Vec::new();
        for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
            let Some(shade) = self.cell(row, column) else { continue };
            let shown = self.values.as_ref().map_or(&shade.character, |values| &values[row][column]);
            marks.push(text([end(column as f64), row as f64], Anchor::End, shown.clone()));
        }
        let across = spaced(column_headers, header_room as f64 / pitch as f64)
            .map(|(column, header)| ([end(column), -1.0], header));
        let down = spaced(row_headers, 1.0).map(|(row, header)| ([-2.0, row], header));
        marks.extend(across.chain(down).map(|(at, header)| Mark::Coordinate(at, Anchor::End, header, Ink::Black)));
        let [left, middle] = [-3.0 - widest(row_headers) as f64, (columns * pitch / 2) as f64];
        marks.extend(self.axes.x.clone().map(|x| text([middle, -2.0], Anchor::Middle, x)));
        marks.extend(self.axes.y.clone().map(|y| text([left, ((rows - 1) / 2) as f64], Anchor::End, y)));

        let mut footer = Panel::default();
        // Values that stand in the cells have taken the place of the characters that the key explains.
        if !self.omits_key && self.values.is_none() {
            footer.list(
                "Key:",
                self.key
                    .iter()
                    .map(|(shade, meaning)| Label::from("[") + shade.character.clone() + "] " + meaning.clone()),
            );
        }
        if (rows, columns) != (self.row_headers.len(), self.column_headers.len()) {
            let size = format!("{} by {}", self.row_headers.len(), self.column_headers.len());
            footer.caption(format!("This is the top left corner of {size}. Save it to see it all."));
        }
        let lines = footer.captions.into_iter().enumerate();
        marks.extend(lines.map(|(index, (line, _))| text([left + 2.0, (rows + index) as f64], Anchor::Start, line)));
        marks
    }
}
