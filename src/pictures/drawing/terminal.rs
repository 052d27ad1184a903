//! Pictures as lines of characters.

use super::marker::{Marker, SHARED};
use super::{Anchor, Crowd, FEW_DOTS, Ink, Label, Mark, Panel, Picture, Point, between};
use crate::language::render::Notation;
use crate::platform::budget::Computed;
use itertools::Itertools;
use std::collections::BTreeMap;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A Braille character is this plus a bit for each dot, which gives two by four dots to a cell.
const BRAILLE: u32 = 0x2800;
const BRAILLE_DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
/// Stands in the second column of a wide character.
const COVERED: char = '\0';

struct Canvas {
    notation: Notation,
    /// By row, then column.
    cells: BTreeMap<(i64, i64), char>,
    ticks: Crowd,
    /// The series that first marked each cell.
    markers: BTreeMap<(i64, i64), usize>,
}

pub(super) fn cell([x, y]: Point) -> (i64, i64) {
    ((y + 0.5).floor() as i64, (x + 0.5).floor() as i64)
}

/// Evenly spaced points from one end to the other, at least `density` to a column and to a row.
fn along([from, to]: [Point; 2], density: f64) -> impl Iterator<Item = Point> {
    let steps = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) * density).ceil().max(1.0);
    (0..=steps as u32).map(move |step| between(from, to, f64::from(step) / steps))
}

impl Canvas {
    fn is_fine(&self) -> bool {
        self.notation == Notation::Unicode
    }

    fn put(&mut self, at: Point, spellings: [char; 2]) {
        self.cells.insert(cell(at), spellings[usize::from(self.is_fine())]);
    }

    fn dot(&mut self, at: Point) {
        let part = |axis: usize, parts: f64| ((at[axis] + 0.5).rem_euclid(1.0) * parts).min(parts - 1.0) as usize;
        let old = self.cells.get(&cell(at)).map(|&old| u32::from(old)).filter(|old| old & !0xff == BRAILLE);
        let dots = old.unwrap_or(BRAILLE) | BRAILLE_DOTS[part(0, 2.0)][part(1, 4.0)];
        self.put(at, ['*', char::from_u32(dots).unwrap_or('*')]);
    }

    fn marker(&mut self, at: Point, marker: Marker) {
        let first = *self.markers.entry(cell(at)).or_insert(marker.series);
        self.put(at, if first == marker.series { marker.characters() } else { [SHARED; 2] });
    }

    fn line(&mut self, points: &[Point]) {
        let segments = || points.windows(2).map(|ends| [ends[0], ends[1]]).filter(|[from, to]| from != to);
        // Braille is for the slopes that no box-drawing character has.
        let has_strokes = segments().all(|[from, to]| {
            let lean = ((to[0] - from[0]) / (to[1] - from[1])).abs();
            lean == 0.0 || lean.is_infinite() || (0.8..1.25).contains(&lean)
        });
        for ends in segments() {
            if self.is_fine() && !has_strokes {
                along(ends, 4.0).for_each(|at| self.dot(at));
            } else {
                self.stroke(ends);
            }
        }
    }

    /// One character for each row of a steep line, or each column of a shallow one.
    fn stroke(&mut self, [from, to]: [Point; 2]) {
        let (across, down) = (to[0] - from[0], to[1] - from[1]);
        let stroke = match across / down {
            lean if lean.abs() < 0.25 => ['|', '│'],
            lean if lean.abs() > 3.0 => ['-', '─'],
            lean if lean > 0.0 => ['\\', '╲'],
            _ => ['/', '╱'],
        };
        let axis = usize::from(stroke[0] != '-');
        let [first, last] =
            [(from[axis].min(to[axis]) - 0.01).ceil(), (from[axis].max(to[axis]) + 0.01).floor()].map(|end| end as i32);
        for step in first..=last {
            let at = between(from, to, ((f64::from(step) - from[axis]) / (to[axis] - from[axis])).clamp(0.0, 1.0));
            let crosses =
                matches!((self.cells.get(&cell(at)), stroke[0]), (Some('-' | '─'), '|') | (Some('|' | '│'), '-'));
            self.put(at, if crosses { ['+', '┼'] } else { stroke });
        }
    }

    /// Runs along the parent's row, and then drops to the child.
    fn branch(&mut self, [[from, row], [to, _]]: [Point; 2]) {
        if from == to {
            return self.put([to, row + 1.0], ['|', '│']);
        }
        let inwards = (from - to).signum();
        if (from - to).abs() > 1.0 {
            along([[from, row], [to + 2.0 * inwards, row]], 1.0).for_each(|at| self.put(at, ['_'; 2]));
        }
        let foot = if (from - to).abs() > 1.0 { to + inwards } else { to };
        self.put([foot, row + 1.0], if to < from { ['/', '╱'] } else { ['\\', '╲'] });
    }

    fn text(&mut self, at: Point, anchor: Anchor, label: &Label) {
        let (text, (row, middle)) = (label.spelled(self.notation), cell(at));
        let mut column = middle - (text.width().saturating_sub(1) as f64 * anchor.share()) as i64;
        for character in text.chars() {
            for part in 0..character.width().unwrap_or(0) {
                self.cells.insert((row, column), if part == 0 { character } else { COVERED });
                column += 1;
            }
        }
    }

    fn draw(&mut self, mark: &Mark) {
        match mark {
            Mark::Line(points, _) | Mark::Edge(points, _) => self.line(points),
            Mark::Guide(_) | Mark::Slot(_) | Mark::Tiles(..) | Mark::Image(..) | Mark::Name(_) => {}
            Mark::Markers(places, marker) => places.iter().for_each(|&at| self.marker(at, *marker)),
            Mark::Trace(points, _) => {
                let places = points.windows(2).flat_map(|ends| along([ends[0], ends[1]], 1.0));
                places.for_each(|at| self.put(at, ['.', '·']))
            }
            Mark::Branch(ends, _) => self.branch(*ends),
            Mark::Dots(runs) if runs.len() <= FEW_DOTS && runs.iter().all(|[from, to]| from == to) => {
                runs.iter().for_each(|run| self.put(run[0], ['*', '•']))
            }
            Mark::Dots(runs) => runs.iter().flat_map(|run| along(*run, 4.0)).for_each(|at| self.dot(at)),
            Mark::Text(at, anchor, label, _) | Mark::Coordinate(at, anchor, label, _) => self.text(*at, *anchor, label),
            Mark::Tick(at, anchor, label) => {
                let (row, column) = cell(*at);
                if self.ticks.admits([column as f64, row as f64], *anchor, [label.width() as f64 + 1.0, 1.0]) {
                    self.text(*at, *anchor, label);
                }
            }
            Mark::Letter(at, letter) => self.text(*at, Anchor::Middle, letter),
            Mark::Square(at, fill) => self.put(*at, if *fill == Ink::White { ['.', '·'] } else { ['#', '■'] }),
            Mark::Disc { at, name, letter, .. } => {
                self.text(*at, Anchor::Middle, if letter.width() == 0 { name } else { letter })
            }
        }
    }

    fn lines(&self) -> Vec<String> {
        let Some(&(top, _)) = self.cells.keys().next() else { return Vec::new() };
        let left = self.cells.keys().map(|&(_, column)| column).min().unwrap_or(0);
        let mut lines: Vec<Vec<char>> = Vec::new();
        for (&(row, column), &character) in &self.cells {
            let row = (row - top) as usize;
            lines.resize(row + 1, Vec::new());
            lines[row].resize((column - left) as usize, ' ');
            lines[row].push(character);
        }
        lines.into_iter().map(|line| line.into_iter().filter(|&character| character != COVERED).collect()).collect()
    }
}

impl Panel {
    fn text(&self, notation: Notation) -> String {
        let mut canvas = Canvas { notation, cells: BTreeMap::new(), ticks: Crowd::default(), markers: BTreeMap::new() };
        self.terminal_marks.as_ref().unwrap_or(&self.marks).iter().for_each(|mark| canvas.draw(mark));
        let spelled = |label: &Label| label.spelled(notation).to_string();
        let captions = self.footer().map(|(caption, _)| spelled(caption));
        self.title.iter().map(spelled).chain(canvas.lines()).chain(captions).join("\n")
    }
}

impl Picture {
    /// The drawing in plain ASCII or in Unicode, or for LaTeX a `tikzpicture`.
    pub fn text(&self, notation: Notation) -> Computed<String> {
        /// TeX refuses a line of twice this.
        const LONGEST_LINE: usize = 100_000;
        if notation != Notation::Latex {
            return Ok(self.0.iter().map(|panel| panel.text(notation)).join("\n\n"));
        }
        let tikz = self.tikz()?;
        Ok(tikz.lines().join(if tikz.len() < LONGEST_LINE { " " } else { "\n" }))
    }
}
