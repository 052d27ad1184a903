//! Pictures as TikZ, which needs no library beyond `\usepackage{tikz}`.

use super::shapes::{Shape, rounded};
use super::{Ink, Picture, Point};
use crate::language::render::Notation;
use crate::platform::budget::{Computed, Halt};
use itertools::Itertools;

const POINTS_PER_PIXEL: f64 = 0.75;
/// A larger picture is shrunk, since TeX cannot measure much more than 16,000 points.
const LARGEST: f64 = 8000.0;
/// TeX's time grows with the square of a path's length.
const LINES_PER_PATH: usize = 20;
/// A viewer may show a seam between two paths, so these are longer.
const TILES_PER_PATH: usize = 500;

fn colour(ink: Ink) -> String {
    let [red, green, blue] = ink.rgb();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn command(shape: &Shape, scale: f64) -> Computed<String> {
    let point = |&[x, y]: &Point| format!("({},{})", rounded(x * scale), rounded(y * scale));
    Ok(match shape {
        Shape::Strokes { lines, ink, width } => {
            let path = |lines: &[Vec<Point>]| lines.iter().map(|line| line.iter().map(point).join("--")).join(" ");
            let style = format!("draw={},line width={:.2}pt", colour(*ink), width * scale);
            lines.chunks(LINES_PER_PATH).map(|lines| format!("\\draw[{style}] {};", path(lines))).join("\n")
        }
        Shape::Box { corners: [low, high], radius, rim, fill } => {
            let style = format!("draw={},fill={},rounded corners={:.2}pt", colour(*rim), colour(*fill), radius * scale);
            format!("\\draw[{style}] {} rectangle {};", point(low), point(high))
        }
        // TikZ's own `rectangle` takes several times the memory and the time of the layer below it.
        Shape::Tiles { corners, fill } => {
            let corner = |&[x, y]: &Point| format!("\\pgfqpointxy{{{}}}{{{}}}", rounded(x * scale), rounded(y * scale));
            let tile = |[low, high]: &[Point; 2]| {
                format!("\\pgfpathrectanglecorners{{{}}}{{{}}}\n", corner(low), corner(high))
            };
            let path = |tiles: &[[Point; 2]]| tiles.iter().map(tile).join("") + "\\pgfusepath{fill}\n";
            let paths = corners.chunks(TILES_PER_PATH).map(path).join("");
            format!("\\begin{{scope}}[fill={}]\n{paths}\\end{{scope}}", colour(*fill))
        }
        Shape::Image { .. } => return Err(Halt::TooLargeForTex),
        Shape::Text { at, anchor, label, ink } => {
            let anchor = ["west", "center", "east"][*anchor as usize];
            format!(
                "\\node[anchor={anchor},text={}] at {} {{{}}};",
                colour(*ink),
                point(at),
                label.spelled(Notation::Latex)
            )
        }
    })
}

impl Picture {
    pub fn tikz(&self) -> Computed<String> {
        let page = self.page();
        let scale = POINTS_PER_PIXEL.min(LARGEST / page.size[0].max(page.size[1]));
        Ok(format!(
            "\\begin{{tikzpicture}}[x=1pt,y=-1pt,line cap=round,line join=round,\
             every node/.style={{inner sep=0pt,font=\\small,scale={:.3}}}]\n{}\n\\end{{tikzpicture}}\n",
            scale / POINTS_PER_PIXEL,
            page.shapes.iter().map(|shape| command(shape, scale)).collect::<Computed<Vec<_>>>()?.join("\n")
        ))
    }
}
