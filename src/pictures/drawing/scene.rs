//! A panel as pieces, for a front end that draws them itself and lets them be clicked.

use super::shapes::{LETTER, rounded};
use super::{Anchor, Ink, Label, Mark, Panel, Point};
use crate::language::event::view::Piece;
use crate::language::render::Notation;
use crate::search::boards::diagram::numbered;

/// What moves call the mark before.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Place(String),
    Vertex(String),
    Edge([String; 2]),
    /// Which heap, and which of its counters, from 0.
    Counter(usize, usize),
}

pub fn counter_name(heap: usize, counter: usize) -> String {
    format!("counter {} of heap {}", counter + 1, heap + 1)
}

fn colour(ink: Ink) -> String {
    if let Ink::Mixed(_) = ink { super::svg::colour(ink) } else { format!("{ink:?}").to_lowercase() }
}

fn unicode(label: &Label) -> String {
    label.spelled(Notation::Unicode).into()
}

impl Panel {
    pub fn pieces(&self) -> Vec<Piece> {
        let piece = |shape, points: &[Point], ink, text| Piece {
            shape,
            points: points.iter().map(|[x, y]| [x * self.cell[0], y * self.cell[1]].map(rounded)).collect(),
            colour: colour(ink),
            text,
            name: None,
            vertices: Vec::new(),
        };
        let plain = |shape, points: &[Point], ink| piece(shape, points, ink, String::new());
        let text = |shape, [x, y]: Point, anchor: Anchor, label: &Label, ink| {
            let to_middle = (0.5 - anchor.share()) * label.width() as f64 * LETTER[0] / self.cell[0];
            piece(shape, &[[x + to_middle, y]], ink, unicode(label))
        };
        let (mut pieces, mut copies) = (Vec::<Piece>::new(), rustc_hash::FxHashMap::default());
        for mark in &self.marks {
            match mark {
                Mark::Line(points, ink) | Mark::Trace(points, ink) => pieces.push(plain("line", points, *ink)),
                Mark::Slot(ends) => pieces.push(plain("line", ends, Ink::Pale)),
                Mark::Branch(ends, ink) => pieces.push(plain("line", ends, *ink)),
                Mark::Edge(points, colour) => pieces.push(plain("edge", points, Ink::of_edge(*colour))),
                Mark::Dots(runs) => pieces.extend(runs.iter().map(|run| plain("line", run, Ink::Blue))),
                Mark::Markers(places, _) => pieces.extend(places.iter().map(|&at| plain("line", &[at; 2], Ink::Blue))),
                Mark::Tiles(tiles, ink) => pieces.extend(tiles.iter().map(|corners| plain("bar", corners, *ink))),
                Mark::Image(..) => {}
                Mark::Text(at, anchor, label, ink) => pieces.push(text("text", *at, *anchor, label, *ink)),
                Mark::Coordinate(at, anchor, label, _) | Mark::Tick(at, anchor, label) => {
                    pieces.push(text("heading", *at, *anchor, label, Ink::Grey))
                }
                Mark::Square(at, ink) => pieces.push(plain("square", &[*at], *ink)),
                Mark::Disc { at, rim, fill, name, .. } => {
                    pieces.push(piece(if *fill == Ink::White { "ring" } else { "disc" }, &[*at], *rim, unicode(name)))
                }
                Mark::Name(name) => {
                    let Some(last) = pieces.last_mut() else { continue };
                    let (name, vertices) = match name {
                        Name::Place(name) => (name.clone(), Vec::new()),
                        Name::Vertex(name) => (name.clone(), vec![name.clone()]),
                        Name::Edge(ends) => {
                            let copy = *copies.entry(ends).and_modify(|count| *count += 1).or_insert(1);
                            (numbered(&ends.join("-"), copy), ends.to_vec())
                        }
                        Name::Counter(heap, counter) => (counter_name(*heap, *counter), Vec::new()),
                    };
                    (last.name, last.vertices) = (Some(name), vertices);
                }
                Mark::Guide(_) | Mark::Letter(..) => {}
            }
        }
        pieces
    }

    /// Whether it has only its captions.
    pub fn is_blank(&self) -> bool {
        self.marks.is_empty()
    }

    pub fn captions(&self) -> Vec<String> {
        self.footer().map(|(caption, _)| unicode(caption)).collect()
    }
}
