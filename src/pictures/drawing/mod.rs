//! Pictures. Each is described once, as marks on a grid of characters, and drawn from that as text, SVG, TikZ or PNG.

#[cfg(feature = "native")]
mod bitmap;
pub mod chart;
pub mod figure;
pub mod heat_map;
mod label;
mod loops;
mod marker;
mod network;
pub mod pieces;
pub mod plot;
pub mod raster;
pub mod scene;
mod shapes;
mod strings;
mod svg;
mod terminal;
mod tikz;
pub mod tree;

use crate::rulesets::hackenbush::Colour;
use crate::theory::short::Player;
use std::hash::{Hash, Hasher};

pub use label::Label;
use marker::Marker;

/// A column and a row of the terminal. Whole numbers are the middles of characters, and rows count downwards.
type Point = [f64; 2];

/// Up to so many points of a plot are drawn large.
const FEW_DOTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ink {
    Black,
    Grey,
    Pale,
    White,
    Blue,
    Red,
    Green,
    Orange,
    Purple,
    /// Red, green and blue.
    Mixed([u8; 3]),
}

impl Ink {
    fn of(player: Player) -> Ink {
        [Ink::Blue, Ink::Red][player as usize]
    }

    fn of_edge(colour: Colour) -> Ink {
        [Ink::Blue, Ink::Red, Ink::Green][colour as usize]
    }

    fn rgb(self) -> [u8; 3] {
        match self {
            Ink::Black => [30, 30, 30],
            Ink::Grey => [120, 120, 120],
            Ink::Pale => [205, 205, 205],
            Ink::White => [255, 255, 255],
            Ink::Blue => [0, 98, 178],
            Ink::Red => [204, 51, 17],
            Ink::Green => [0, 140, 90],
            Ink::Orange => [200, 125, 0],
            Ink::Purple => [140, 70, 170],
            Ink::Mixed(rgb) => rgb,
        }
    }
}

/// Which part of a text is at its point.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// The share of the text's width that lies before the point.
    fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}

/// Later marks cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
enum Mark {
    Line(Vec<Point>, Ink),
    /// An edge of Hackenbush. Its pattern says as much as its colour does, to a printer that has only black.
    Edge(Vec<Point>, Colour),
    /// A faint line, which would only clutter a terminal.
    Guide([Point; 2]),
    /// Where a line could be drawn. Only a front end shows it, to be clicked.
    Slot([Point; 2]),
    /// From a node of a tree to one two rows below.
    Branch([Point; 2], Ink),
    /// Points, as upright runs from one to another.
    Dots(Vec<[Point; 2]>),
    /// The points of one series among several.
    Markers(Vec<Point>, Marker),
    /// A thin line through the points of a series.
    Trace(Vec<Point>, Ink),
    /// Filled rectangles, by opposite corners. A terminal has none.
    Tiles(Vec<[Point; 2]>, Ink),
    /// Too many of those, as one image between two corners. TikZ has none either.
    Image([Point; 2], std::sync::Arc<raster::Raster>),
    Text(Point, Anchor, Label, Ink),
    /// Text that says which row or column something is in, or how large a heap is.
    Coordinate(Point, Anchor, Label, Ink),
    /// A number on an axis, left out if it would run into an earlier one.
    Tick(Point, Anchor, Label),
    /// A letter that says at a terminal what colour or shape says elsewhere.
    Letter(Point, Label),
    /// Draws nothing, but says what moves call the mark before.
    Name(scene::Name),
    /// A cell of a board, and its filling.
    Square(Point, Ink),
    /// A counter or a vertex. A terminal shows `letter`, or without one its name.
    Disc {
        at: Point,
        rim: Ink,
        fill: Ink,
        name: Label,
        letter: Label,
        /// A vertex's letter when it goes without its name. A piece keeps its name, and has none.
        unnamed: Option<Label>,
    },
}

/// A drawing, with lines of text above and below it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// If it is of heaps, their whole sizes, as far as a machine word goes.
    pub heaps: Vec<usize>,
    pub title: Option<Label>,
    marks: Vec<Mark>,
    /// The pixels that a column and a row take in SVG and TikZ.
    cell: Point,
    /// Other marks for a terminal, if one layout cannot serve both.
    terminal_marks: Option<Vec<Mark>>,
    captions: Vec<(Label, Ink)>,
    /// What has been left out. This stays without the captions, or the picture would mislead.
    omission: Option<Label>,
}

impl Panel {
    fn new(cell: Point) -> Panel {
        Panel { cell, ..Panel::default() }
    }

    pub fn caption(&mut self, text: impl Into<Label>) {
        self.captions.push((text.into(), Ink::Black));
    }

    /// The lines below the drawing.
    fn footer(&self) -> impl Iterator<Item = (&Label, Ink)> {
        let omission = self.omission.iter().map(|omission| (omission, Ink::Black));
        omission.chain(self.captions.iter().map(|(caption, ink)| (caption, *ink)))
    }

    fn drop_coordinates(&mut self) {
        for marks in self.terminal_marks.iter_mut().chain([&mut self.marks]) {
            marks.retain(|mark| !matches!(mark, Mark::Coordinate(..) | Mark::Tick(..) | Mark::Guide(_)));
            for mark in marks {
                if let Mark::Disc { name, letter, unnamed: Some(unnamed), .. } = mark {
                    (*name, *letter) = (Label::default(), unnamed.clone());
                }
            }
        }
    }

    /// A caption that lists things, on as many lines as that takes.
    fn list(&mut self, heading: &str, items: impl IntoIterator<Item = Label>) {
        const WIDTH: usize = 76;
        let (mut line, mut separator) = (Label::from(heading), " ");
        for item in items {
            if line.width() + item.width() > WIDTH && separator != " " {
                self.caption(std::mem::replace(&mut line, "    ".into()) + ",");
                separator = "";
            }
            line = line + separator + item;
            separator = ", ";
        }
        self.caption(line);
    }
}

/// Panels, one below another.
#[derive(Debug, PartialEq)]
pub struct Picture(pub Vec<Panel>);

#[derive(Default)]
pub enum Title {
    /// Positions have their names, and nothing else has a title.
    #[default]
    Usual,
    None,
    Given(Label),
}

/// Which words go with a drawing.
#[derive(Default)]
pub struct Wording {
    pub title: Title,
    pub omits_captions: bool,
    pub omits_coordinates: bool,
}

/// What the axes of a chart stand for.
#[derive(Default)]
pub struct AxisLabels {
    pub x: Option<Label>,
    pub y: Option<Label>,
}

impl Picture {
    /// Whether it is more than words.
    pub fn has_marks(&self) -> bool {
        self.0.iter().any(|panel| !panel.marks.is_empty())
    }

    pub fn worded(mut self, wording: &Wording) -> Picture {
        for panel in &mut self.0 {
            if !matches!(wording.title, Title::Usual) {
                panel.title = None;
            }
            // Captions that are all there is of a panel stay.
            if wording.omits_captions && (panel.title.is_some() || !panel.marks.is_empty() || panel.omission.is_some())
            {
                panel.captions.clear();
            }
            if wording.omits_coordinates {
                panel.drop_coordinates();
            }
        }
        if let (Title::Given(title), Some(first)) = (&wording.title, self.0.first_mut()) {
            first.title = Some(title.clone());
        }
        self
    }
}

/// No coordinate is ever NaN.
impl Eq for Picture {}

impl Hash for Picture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|panel| (&panel.title, panel.marks.len()).hash(state));
    }
}

/// The point that is `share` of the way from one to another.
fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// Keeps the numbers on axes apart.
#[derive(Default)]
struct Crowd(Vec<[Point; 2]>);

impl Crowd {
    /// Whether a text of that size is clear of those admitted so far.
    fn admits(&mut self, [x, y]: Point, anchor: Anchor, [width, height]: Point) -> bool {
        let start = x - width * anchor.share();
        let (low, high) = ([start, y], [start + width, y + height]);
        let is_clear =
            self.0.iter().all(|[from, to]| (0..2).any(|axis| high[axis] <= from[axis] || to[axis] <= low[axis]));
        self.0.extend(is_clear.then_some([low, high]));
        is_clear
    }
}
