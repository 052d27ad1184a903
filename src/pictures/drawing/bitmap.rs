//! Pictures as PNG. The font is compiled in, so a file looks the same wherever it was made.

use super::shapes::{FONT_SIZE, Shape};
use super::{Anchor, Ink, Picture, Point, raster};
use crate::language::eval::{Run, fail_with_help};
use crate::language::render::Notation;
use crate::platform::budget::Budget;
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

/// A picture of up to this size is drawn twice as large, to be sharp in print.
const LARGEST_DOUBLED: f64 = 1200.0;
/// How far along a corner's tangents the control points of a quarter circle are.
const CIRCLE: f32 = 0.552_284_8;

struct Canvas {
    pixmap: Pixmap,
    scale: f64,
}

struct Glyph(PathBuilder);

impl OutlineBuilder for Glyph {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

fn paint(ink: Ink) -> Paint<'static> {
    let ([red, green, blue], mut paint) = (ink.rgb(), Paint::default());
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn rounded_box([[left, top], [right, bottom]]: [[f32; 2]; 2], radius: f32) -> Option<Path> {
    let (mut path, near) = (PathBuilder::new(), radius * (1.0 - CIRCLE));
    path.move_to(left + radius, top);
    // Each corner, with the directions in which the outline comes to it and leaves it.
    let turns = [
        ([right, top], [1.0, 0.0]),
        ([right, bottom], [0.0, 1.0]),
        ([left, bottom], [-1.0, 0.0]),
        ([left, top], [0.0, -1.0]),
    ];
    for ([x, y], [across, down]) in turns {
        let (before, after) = (|by: f32| [x - across * by, y - down * by], |by: f32| [x - down * by, y + across * by]);
        let [start, first, second, end] = [before(radius), before(near), after(near), after(radius)];
        path.line_to(start[0], start[1]);
        path.cubic_to(first[0], first[1], second[0], second[1], end[0], end[1]);
    }
    path.close();
    path.finish()
}

impl Canvas {
    fn pixel(&self, point: Point) -> [f32; 2] {
        point.map(|length| (length * self.scale) as f32)
    }

    fn stroke(&mut self, path: &Path, ink: Ink, width: f64) {
        let (width, line_cap, line_join) = ((width * self.scale) as f32, LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint(ink), &stroke, Transform::identity(), None);
    }

    fn text(&mut self, face: &Face, at: Point, anchor: Anchor, text: &str, ink: Ink) -> Run<()> {
        let glyph = |letter| match face.glyph_index(letter) {
            Some(glyph) => Ok((glyph, f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)))),
            None => fail_with_help(format!("the font of PNG files has no `{letter}`"), "save the picture as .svg"),
        };
        let glyphs = text.chars().map(glyph).collect::<Run<Vec<_>>>()?;
        let unit = (FONT_SIZE * self.scale) as f32 / f32::from(face.units_per_em());
        let [mut x, baseline] = self.pixel([at[0], at[1] + 0.35 * FONT_SIZE]);
        x -= anchor.share() as f32 * unit * glyphs.iter().map(|glyph| glyph.1).sum::<f32>();
        for (glyph, advance) in glyphs {
            let mut outline = Glyph(PathBuilder::new());
            if let Some(path) = face.outline_glyph(glyph, &mut outline).and_then(|_| outline.0.finish()) {
                let place = Transform::from_row(unit, 0.0, 0.0, -unit, x, baseline);
                self.pixmap.fill_path(&path, &paint(ink), FillRule::Winding, place, None);
            }
            x += unit * advance;
        }
        Ok(())
    }

    /// On whole pixels, so that no seam shows.
    fn tile(&mut self, corners: [Point; 2], [red, green, blue]: [u8; 3]) {
        let [[left, top], [right, bottom]] = corners.map(|corner| self.pixel(corner).map(|at| at.round() as usize));
        let width = self.pixmap.width() as usize;
        for row in self.pixmap.data_mut().as_chunks_mut().0.chunks_mut(width).take(bottom).skip(top) {
            row[left.min(width)..right.clamp(left.min(width), width)].fill([red, green, blue, u8::MAX]);
        }
    }

    fn draw(&mut self, shape: &Shape, face: &Face, budget: &Budget) -> Run<()> {
        match shape {
            Shape::Strokes { lines, ink, width } => {
                for line in lines {
                    let mut path = PathBuilder::new();
                    for (place, [x, y]) in line.iter().map(|&point| self.pixel(point)).enumerate() {
                        if place == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
                    }
                    path.finish().inspect(|path| self.stroke(path, *ink, *width));
                    budget.spend(64 * line.len())?;
                }
            }
            Shape::Box { corners, radius, rim, fill } => {
                let corners = corners.map(|corner| self.pixel(corner));
                let plain = || Rect::from_ltrb(corners[0][0], corners[0][1], corners[1][0], corners[1][1]);
                let path = if *radius > 0.0 {
                    rounded_box(corners, (radius * self.scale) as f32)
                } else {
                    plain().map(PathBuilder::from_rect)
                };
                if let Some(path) = path {
                    self.pixmap.fill_path(&path, &paint(*fill), FillRule::Winding, Transform::identity(), None);
                    self.stroke(&path, *rim, 1.0);
                }
            }
            Shape::Tiles { corners, fill } => corners.iter().for_each(|&tile| self.tile(tile, fill.rgb())),
            Shape::Image { corners: [low, high], raster } => {
                let size = [(high[0] - low[0]) / raster.width as f64, (high[1] - low[1]) / raster.height() as f64];
                let corner =
                    |column: usize, row: usize| [low[0] + column as f64 * size[0], low[1] + row as f64 * size[1]];
                for (row, cells) in raster.cells.chunks(raster.width).enumerate() {
                    budget.spend(raster.width)?;
                    for (column, &cell) in cells.iter().enumerate() {
                        self.tile([corner(column, row), corner(column + 1, row + 1)], raster.colour(cell));
                    }
                }
            }
            Shape::Text { at, anchor, label, ink } => {
                self.text(face, *at, *anchor, label.spelled(Notation::Unicode), *ink)?
            }
        }
        Ok(budget.spend(256)?)
    }
}

impl Picture {
    pub fn png(&self, budget: &Budget) -> Run<Vec<u8>> {
        let page = self.page();
        let scale = if page.size[0].max(page.size[1]) <= LARGEST_DOUBLED { 2.0 } else { 1.0 };
        let [width, height] = page.size.map(|length| (length * scale).ceil() as u32);
        budget.reserve((width as usize).saturating_mul(height as usize).saturating_mul(7))?;
        let Some(mut pixmap) = Pixmap::new(width, height) else {
            return fail_with_help("this picture is too large for PNG", "save it as .svg");
        };
        pixmap.fill(Color::WHITE);
        let (mut canvas, face) = (Canvas { pixmap, scale }, Face::parse(dejavu::sans::regular(), 0));
        let face = face.expect("the font is sound");
        page.shapes.iter().try_for_each(|shape| canvas.draw(shape, &face, budget))?;
        let pixels: Vec<[u8; 3]> = canvas.pixmap.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        budget
            .detached(move || {
                raster::png([width as usize, height as usize], pixels.as_flattened(), |it| {
                    it.set_color(png::ColorType::Rgb)
                })
            })
            .map_err(Into::into)
    }
}
