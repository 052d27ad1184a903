//! What tells the series of a plot apart: a shape as well as a colour, for print in black and white.

use super::chart::INKS;
use super::shapes::Shape;
use super::{Ink, Point};
use std::f64::consts::TAU;

pub const MOST_SERIES: usize = FORMS.len();
/// What a terminal shows where several series have a point.
pub const SHARED: char = '@';

/// Only the dot is filled, so that points which coincide can all be seen.
#[derive(Clone, Copy)]
enum Form {
    Dot,
    /// So many corners, the first of them this share of a turn from the top.
    Polygon(u8, f64),
    /// Two lines, at that turn from upright.
    Cross(f64),
}

/// Each with its character in ASCII and in Unicode, and its radius in pixels.
const FORMS: [(Form, [char; 2], f64); 8] = [
    (Form::Dot, ['*', '•'], 2.5),
    (Form::Polygon(12, 0.0), ['o', '○'], 4.4),
    (Form::Polygon(3, 0.0), ['^', '△'], 5.4),
    (Form::Cross(0.125), ['x', '×'], 4.8),
    (Form::Polygon(4, 0.125), ['#', '□'], 5.4),
    (Form::Cross(0.0), ['+', '+'], 4.8),
    (Form::Polygon(4, 0.0), ['%', '◇'], 5.4),
    (Form::Polygon(3, 0.5), ['v', '▽'], 5.4),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    pub series: usize,
    pub is_small: bool,
}

impl Marker {
    pub fn ink(self) -> Ink {
        INKS[self.series % INKS.len()]
    }

    pub fn characters(self) -> [char; 2] {
        FORMS[self.series].1
    }

    /// One at each of the places, which are in pixels.
    pub fn shape(self, places: impl Iterator<Item = Point>) -> Shape<'static> {
        let ((form, _, radius), scale) = (FORMS[self.series], if self.is_small { 0.65 } else { 1.0 });
        let radius = radius * scale;
        let lines = |[x, y]: Point| {
            let rim = |turn: f64| [x + radius * (TAU * turn).sin(), y - radius * (TAU * turn).cos()];
            match form {
                Form::Dot => vec![vec![[x, y]; 2]],
                Form::Polygon(corners, turn) => {
                    vec![(0..=corners).map(|corner| rim(turn + f64::from(corner) / f64::from(corners))).collect()]
                }
                Form::Cross(turn) => [turn, turn + 0.25].map(|turn| vec![rim(turn), rim(turn + 0.5)]).into(),
            }
        };
        let width = match form {
            Form::Dot => 2.0 * radius,
            _ if self.is_small => 0.8,
            _ => 1.2,
        };
        Shape::Strokes { lines: places.flat_map(lines).collect(), ink: self.ink(), width }
    }
}
