//! Pictures as SVG.

use super::shapes::{FONT_SIZE, Shape, rounded};
use super::{Ink, Picture, Point};
use crate::language::render::{Notation, escape};
use itertools::Itertools;

pub(super) fn colour(ink: Ink) -> String {
    let [red, green, blue] = ink.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Strokes { lines, ink, width } => {
            let point = |&[x, y]: &Point| format!("{} {}", rounded(x), rounded(y));
            let path = lines.iter().map(|line| format!("M{}", line.iter().map(point).join(" "))).join("");
            format!(r#"<path d="{path}" fill="none" stroke="{}" stroke-width="{width}"/>"#, colour(*ink))
        }
        Shape::Box { corners: [low, high], radius, rim, fill } => {
            let [x, y, width, height] = [low[0], low[1], high[0] - low[0], high[1] - low[1]].map(rounded);
            let (rim, fill) = (colour(*rim), colour(*fill));
            format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" stroke="{rim}" fill="{fill}"/>"#
            )
        }
        Shape::Tiles { corners, fill } => {
            let tile = |[low, high]: &[Point; 2]| {
                let [left, top, right, bottom] = [low[0], low[1], high[0], high[1]].map(rounded);
                format!("M{left} {top}H{right}V{bottom}H{left}z")
            };
            let path = corners.iter().map(tile).join("");
            format!(r#"<path d="{path}" fill="{}" shape-rendering="crispEdges"/>"#, colour(*fill))
        }
        Shape::Image { corners: [low, high], raster } => {
            let [x, y, width, height] = [low[0], low[1], high[0] - low[0], high[1] - low[1]].map(f64::round);
            format!(
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" href="{}"/>"#,
                raster.data_url()
            )
        }
        Shape::Text { at, anchor, label, ink } => {
            let [x, baseline] = [at[0], at[1] + 0.35 * FONT_SIZE].map(rounded);
            let (anchor, text) =
                (["start", "middle", "end"][*anchor as usize], escape::xml(label.spelled(Notation::Unicode)));
            format!(r#"<text x="{x}" y="{baseline}" text-anchor="{anchor}" fill="{}">{text}</text>"#, colour(*ink))
        }
    }
}

impl Picture {
    pub fn svg(&self) -> String {
        let page = self.page();
        let [width, height] = page.size.map(f64::ceil);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<rect width="{width}" height="{height}" fill="white"/>
<g font-family="sans-serif" font-size="{FONT_SIZE}" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">
{}
</g>
</svg>
"#,
            page.shapes.iter().map(element).join("\n")
        )
    }
}
