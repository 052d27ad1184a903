//! The moves in a game tree that lead back up it. A terminal names their ends, and other pictures have arrows.

use super::shapes::LETTER;
use super::tree::Node;
use super::{Ink, Label, Mark, Point, between};
use crate::language::render::loopy::label;

const CURVE_POINTS: u32 = 24;
/// The length of an arrow's head, in pixels.
const HEAD: f64 = 7.0;

/// The nodes as a terminal shows them: a move back is a leaf, which says `pass` or gives the letter of its end.
pub(super) fn lettered(nodes: &[Node]) -> Vec<Node> {
    let (mut lettered, mut ends) = (nodes.to_vec(), Vec::new());
    for (from, node) in nodes.iter().enumerate() {
        for &(_, leaf) in &node.options {
            let Some(end) = nodes[leaf].back_to else { continue };
            if end != from && !ends.contains(&end) {
                lettered[end].label = Label::from(format!("{}: ", label(ends.len()))) + nodes[end].label.clone();
                ends.push(end);
            }
            lettered[leaf].label = match ends.iter().position(|&known| known == end).filter(|_| end != from) {
                Some(index) => format!("(to {})", label(index)).into(),
                None => "(pass)".into(),
            };
        }
    }
    lettered
}

/// An arrow from a node to `end`, whose label is `width` wide. It swings out towards `leaf`, the place kept for it.
pub(super) fn arrow([from, leaf, end]: [Point; 3], width: usize, ink: Ink, cell: Point) -> [Mark; 2] {
    let (side, clear) = (if leaf[0] > from[0] { 1.0 } else { -1.0 }, 0.6 * LETTER[1] / cell[1]);
    let (start, tip) = ([from[0] + 0.3 * side, from[1] + clear], [end[0] + side * (width as f64 / 2.0 + 0.6), end[1]]);
    let furthest = [from[0], tip[0]].map(|x| side * x).into_iter().fold(f64::MIN, f64::max);
    let swing = side * (furthest + 4.0 + (from[1] - end[1]) / 2.0);
    let controls = [start, [from[0] + 3.0 * side, from[1] + 2.0], [swing, end[1] + 0.6], tip];
    let controls = if from == end { controls } else { [start, [swing, from[1] + 2.0], [swing, end[1]], tip] };
    let curve: Vec<Point> =
        (0..=CURVE_POINTS).map(|step| bezier(controls, f64::from(step) / f64::from(CURVE_POINTS))).collect();
    let [across, down] = [0, 1].map(|axis| (curve[curve.len() - 3][axis] - tip[axis]) * cell[axis]);
    let barb = |turn: f64| {
        let angle = down.atan2(across) + turn;
        [tip[0] + HEAD * angle.cos() / cell[0], tip[1] + HEAD * angle.sin() / cell[1]]
    };
    [Mark::Trace(vec![barb(-0.45), tip, barb(0.45)], ink), Mark::Trace(curve, ink)]
}

/// De Casteljau's construction.
fn bezier([a, b, c, d]: [Point; 4], share: f64) -> Point {
    let [e, f, g] = [(a, b), (b, c), (c, d)].map(|(from, to)| between(from, to, share));
    between(between(e, f, share), between(f, g, share), share)
}
