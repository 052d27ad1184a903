//! Dots and Boxes, and Strings and Coins.

use super::network::{self, places, too_large};
use super::scene::Name;
use super::{Anchor, Ink, Label, Mark, Panel};
use crate::search::boards::diagram::{Dot, dot_name};
use crate::search::boards::graph::{Graph, Vertex};
use crate::search::boards::grid::Grid;
use itertools::{Itertools, iproduct};

pub fn boxes([rows, columns]: [usize; 2], lines: &[([Dot; 2], bool)]) -> Panel {
    let (mut panel, at) = (Panel::new([11.0, 22.0]), |[row, column]: Dot| [4.0 * column as f64, 2.0 * row as f64]);
    let heading = |at, anchor, text: String| Mark::Coordinate(at, anchor, text.into(), Ink::Grey);
    panel.marks.extend(
        (0..=columns).map(|column| heading([at([0, column])[0], -0.9], Anchor::Middle, Grid::column_name(column))),
    );
    panel.marks.extend((0..=rows).map(|row| heading([-1.7, at([row, 0])[1]], Anchor::End, (row + 1).to_string())));
    let drawn = rustc_hash::FxHashSet::from_iter(lines.iter().filter(|line| line.1).map(|line| line.0));
    for (row, column) in iproduct!(0..rows, 0..columns) {
        let [a, b, c, d] = [[row, column], [row, column + 1], [row + 1, column], [row + 1, column + 1]];
        if [[a, b], [a, c], [b, d], [c, d]].iter().all(|side| drawn.contains(side)) {
            let middle = super::between(at(a), at(d), 0.5);
            panel
                .marks
                .extend([Mark::Tiles(vec![[at(a), at(d)]], Ink::Pale), Mark::Letter(middle, Label::symbol("#", "■"))]);
        }
    }
    for (ends, is_drawn) in lines {
        panel.marks.push(if *is_drawn {
            Mark::Line(ends.map(at).into(), Ink::Black)
        } else {
            Mark::Slot(ends.map(at))
        });
        panel.marks.push(Mark::Name(Name::Place(ends.map(dot_name).join("-"))));
    }
    let dots = iproduct!(0..=rows, 0..=columns).map(|dot| at(dot.into())).collect_vec();
    panel
        .marks
        .push(Mark::Tiles(dots.iter().map(|&[x, y]| [[x - 0.3, y - 0.15], [x + 0.3, y + 0.15]]).collect(), Ink::Black));
    panel.marks.extend(dots.into_iter().map(|dot| Mark::Letter(dot, Label::symbol("+", "•"))));
    panel
}

/// A string to the ground is a short line that ends in nothing.
pub fn coins(strings: &[[usize; 2]]) -> Panel {
    let names = crate::platform::support::sort::sorted(strings.concat())
        .into_iter()
        .dedup()
        .filter(|&end| end > 0)
        .collect_vec();
    if let Some(panel) = too_large(names.len(), strings.len()) {
        return panel;
    }
    let index = |end: usize| names.partition_point(|&name| name < end);
    let joins = strings.iter().filter(|ends| ends[0] > 0).map(|ends| ends.map(index));
    let graph = Graph::new((0..).take(names.len()).map(Vertex::Number).collect(), joins);
    let labels = names.iter().map(|name| Label::from(name.to_string())).collect_vec();
    let (mut panel, places) = (Panel::new([9.0, 22.0]), places(&graph, &labels).0);
    let places = places.into_iter().map(|[x, y]| [2.0 * x, 2.0 * y]).collect_vec();
    let mut taken = vec![Vec::new(); names.len()];
    for (place, ends) in strings.iter().enumerate().filter(|(_, ends)| ends[1] > 0) {
        let (coin, earlier) = (index(ends[1]), strings[..place].iter().filter(|other| *other == ends).count());
        let [x, y] = places[coin];
        let points = if ends[0] == 0 {
            let is_clear = |[across, down]: &[f64; 2]| {
                let leans = |near: &usize| {
                    ((places[*near][0] - x).clamp(-1.0, 1.0), (places[*near][1] - y).clamp(-1.0, 1.0))
                        == (*across, *down)
                };
                !graph.neighbors(coin).iter().any(leans) && !taken[coin].contains(&[*across, *down])
            };
            let ways =
                [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, 1.0]];
            let way = ways.into_iter().find(is_clear).unwrap_or([-1.0, 1.0]);
            taken[coin].push(way);
            vec![[x, y], [x + 4.0 * way[0], y + 1.6 * way[1]]]
        } else {
            network::bent([places[index(ends[0])], [x, y]], earlier)
        };
        panel.marks.extend([Mark::Line(points, Ink::Black), Mark::Name(Name::Edge(ends.map(|end| end.to_string())))]);
    }
    for (at, name) in places.into_iter().zip(labels) {
        let unnamed = Some(Label::vertex());
        panel.marks.push(Mark::Disc {
            at,
            rim: Ink::Orange,
            fill: Ink::Orange,
            name,
            letter: Label::default(),
            unnamed,
        });
    }
    match strings {
        [] => panel.caption("There are no strings."),
        _ => panel.list("Strings, with 0 for the ground:", strings.iter().map(|[a, b]| format!("{a}-{b}").into())),
    }
    panel
}
