//! A picture laid out in pixels, which is all that SVG, TikZ and PNG need to know.

use super::{Anchor, Crowd, FEW_DOTS, Ink, Label, Mark, Panel, Picture, Point, between};
use crate::rulesets::hackenbush::Colour;

pub const FONT_SIZE: f64 = 13.0;
/// About what a character takes.
pub const LETTER: Point = [7.2, 18.0];
const MARGIN: f64 = 14.0;
const DISC_RADIUS: f64 = 10.0;
const BARE_VERTEX_RADIUS: f64 = 5.0;

pub enum Shape<'a> {
    /// Lines with round ends, so that one of no length is a dot.
    Strokes {
        lines: Vec<Vec<Point>>,
        ink: Ink,
        width: f64,
    },
    /// A rectangle with corners of that radius.
    Box {
        corners: [Point; 2],
        radius: f64,
        rim: Ink,
        fill: Ink,
    },
    /// Rectangles with no rim.
    Tiles {
        corners: Vec<[Point; 2]>,
        fill: Ink,
    },
    Image {
        corners: [Point; 2],
        raster: &'a super::raster::Raster,
    },
    Text {
        at: Point,
        anchor: Anchor,
        label: &'a Label,
        ink: Ink,
    },
}

impl Shape<'_> {
    fn extremes(&self) -> Vec<Point> {
        match self {
            Shape::Strokes { lines, .. } => lines.concat(),
            Shape::Box { corners, .. } | Shape::Image { corners, .. } => corners.to_vec(),
            Shape::Tiles { corners, .. } => corners.concat(),
            Shape::Text { at: [x, y], anchor, label, .. } => {
                let width = label.width() as f64 * LETTER[0];
                let start = x - width * anchor.share();
                vec![[start, y - LETTER[1] / 2.0], [start + width, y + LETTER[1] / 2.0]]
            }
        }
    }

    fn shift(&mut self, by: Point) {
        let shift = |point: &mut Point| *point = [point[0] + by[0], point[1] + by[1]];
        match self {
            Shape::Strokes { lines, .. } => lines.iter_mut().flatten().for_each(shift),
            Shape::Box { corners, .. } | Shape::Image { corners, .. } => corners.iter_mut().for_each(shift),
            Shape::Tiles { corners, .. } => corners.iter_mut().flatten().for_each(shift),
            Shape::Text { at, .. } => shift(at),
        }
    }
}

/// Dashes of this length along a line, one for each step.
fn dashes(line: &[Point], length: f64, step: f64) -> Vec<Vec<Point>> {
    let along = |ends: &[Point]| {
        let (from, to) = (ends[0], ends[1]);
        let whole = (to[0] - from[0]).hypot(to[1] - from[1]).max(1.0);
        let starts = (0..).map(move |index| f64::from(index) * step).take_while(move |&start| start < whole);
        starts.map(move |start| [start, whole.min(start + length)].map(|at| between(from, to, at / whole)).to_vec())
    };
    line.windows(2).flat_map(along).collect()
}

impl Panel {
    fn shapes(&self) -> Vec<Shape<'_>> {
        let pixel = |[x, y]: Point| [x * self.cell[0], y * self.cell[1]];
        let line = |points: &[Point], ink, width| Shape::Strokes {
            lines: vec![points.iter().copied().map(pixel).collect()],
            ink,
            width,
        };
        let around = |[x, y]: Point, [across, down]: Point| [[x - across, y - down], [x + across, y + down]];
        let text = |at: Point, anchor, label, ink| Shape::Text { at: pixel(at), anchor, label, ink };
        let (mut shapes, mut ticks) = (Vec::new(), Crowd::default());
        for mark in &self.marks {
            match mark {
                Mark::Line(points, ink) => shapes.push(line(points, *ink, if *ink == Ink::Grey { 1.0 } else { 2.2 })),
                Mark::Edge(points, colour) => {
                    let ink = Ink::of_edge(*colour);
                    let points: Vec<Point> = points.iter().copied().map(pixel).collect();
                    let lines = match colour {
                        Colour::Blue => vec![points],
                        Colour::Red => dashes(&points, 4.5, 10.0),
                        Colour::Green => dashes(&points, 0.0, 5.0),
                    };
                    shapes.push(Shape::Strokes { lines, ink, width: 2.6 });
                }
                Mark::Guide(ends) => shapes.push(line(ends, Ink::Pale, 0.7)),
                Mark::Branch([from, to], ink) => {
                    let clear = 0.6 * LETTER[1] / self.cell[1];
                    shapes.push(line(&[[from[0], from[1] + clear], [to[0], to[1] - clear]], *ink, 1.3));
                }
                Mark::Dots(runs) => {
                    let (lines, width) = (
                        runs.iter().map(|run| run.map(pixel).to_vec()).collect(),
                        if runs.len() > FEW_DOTS { 2.6 } else { 5.0 },
                    );
                    shapes.push(Shape::Strokes { lines, ink: Ink::Blue, width });
                }
                Mark::Markers(places, marker) => shapes.push(marker.shape(places.iter().copied().map(pixel))),
                Mark::Trace(points, ink) => shapes.push(line(points, *ink, 1.0)),
                Mark::Tiles(tiles, fill) => shapes
                    .push(Shape::Tiles { corners: tiles.iter().map(|tile| tile.map(pixel)).collect(), fill: *fill }),
                Mark::Image(corners, raster) => shapes.push(Shape::Image { corners: corners.map(pixel), raster }),
                Mark::Text(at, anchor, label, ink) | Mark::Coordinate(at, anchor, label, ink) => {
                    shapes.push(text(*at, *anchor, label, *ink))
                }
                Mark::Tick(at, anchor, label) => {
                    if ticks.admits(pixel(*at), *anchor, [(label.width() + 1) as f64 * LETTER[0], FONT_SIZE]) {
                        shapes.push(text(*at, *anchor, label, Ink::Black));
                    }
                }
                Mark::Letter(at, letter) if self.marks.iter().any(|mark| matches!(mark, Mark::Edge(..))) => {
                    let [x, y] = pixel(*at);
                    let corners = around([x, y], [LETTER[0] / 2.0 + 2.0, FONT_SIZE / 2.0]);
                    shapes.push(Shape::Box { corners, radius: 3.0, rim: Ink::White, fill: Ink::White });
                    shapes.push(text(*at, Anchor::Middle, letter, Ink::Black));
                }
                Mark::Letter(..) | Mark::Slot(_) | Mark::Name(_) => {}
                Mark::Square(at, fill) => {
                    shapes.push(Shape::Box {
                        corners: around(pixel(*at), [self.cell[1] / 2.0; 2]),
                        radius: 0.0,
                        rim: Ink::Black,
                        fill: *fill,
                    });
                }
                Mark::Disc { at, rim, fill, name, letter, unnamed } => {
                    let is_bare = name.width() == 0 && unnamed.as_ref() == Some(letter);
                    let radius = if is_bare { BARE_VERTEX_RADIUS } else { DISC_RADIUS };
                    let across = radius.max(name.width() as f64 * LETTER[0] / 2.0 + 3.0);
                    shapes.push(Shape::Box {
                        corners: around(pixel(*at), [across, radius]),
                        radius,
                        rim: *rim,
                        fill: *fill,
                    });
                    let ink = if *fill == Ink::White { Ink::Black } else { Ink::White };
                    shapes.extend((name.width() > 0).then(|| text(*at, Anchor::Middle, name, ink)));
                }
            }
        }
        shapes
    }
}

/// Shapes, and the width and height that they take.
pub struct Page<'a> {
    pub shapes: Vec<Shape<'a>>,
    pub size: Point,
}

impl<'a> Page<'a> {
    /// Puts the shapes below all others, at the left margin, and leaves a gap after them.
    fn append(&mut self, mut shapes: Vec<Shape<'a>>, gap: f64) {
        let extremes: Vec<Point> = shapes.iter().flat_map(Shape::extremes).collect();
        let bound =
            |pick: fn(f64, f64) -> f64| extremes.iter().copied().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
        let Some((low, high)) = bound(f64::min).zip(bound(f64::max)) else { return };
        shapes.iter_mut().for_each(|shape| shape.shift([MARGIN - low[0], self.size[1] - low[1]]));
        self.size = [self.size[0].max(high[0] - low[0] + 2.0 * MARGIN), self.size[1] + high[1] - low[1] + gap];
        self.shapes.append(&mut shapes);
    }
}

impl Picture {
    pub(super) fn page(&self) -> Page<'_> {
        let mut page = Page { shapes: Vec::new(), size: [MARGIN; 2] };
        let line = |label, ink| vec![Shape::Text { at: [0.0; 2], anchor: Anchor::Start, label, ink }];
        for panel in &self.0 {
            panel.title.iter().for_each(|title| page.append(line(title, Ink::Black), 6.0));
            page.append(panel.shapes(), 8.0);
            panel.footer().for_each(|(caption, ink)| page.append(line(caption, ink), 0.0));
            page.size[1] += MARGIN;
        }
        page
    }
}

/// A length, without digits that nobody could see.
pub fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
