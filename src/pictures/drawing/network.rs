//! Graphs, and Hackenbush pictures, which are graphs that stand on the ground.

use super::scene::Name;
use super::{Ink, Label, Mark, Panel, Point, between};
use crate::rulesets::colouring::Mark as Colouring;
use crate::rulesets::hackenbush::Edge;
use crate::search::boards::digraph::Digraph;
use crate::search::boards::graph::{Graph, Vertex};
use crate::theory::short::Player;
use itertools::Itertools;
use std::f64::consts::TAU;

const MOST_VERTICES: usize = 150;
const MOST_EDGES: usize = 300;
const NAME_WIDTH: usize = 12;

pub(super) fn too_large(vertices: usize, edges: usize) -> Option<Panel> {
    (vertices > MOST_VERTICES || edges > MOST_EDGES).then(|| {
        let omission = format!("With {vertices} vertices and {edges} edges, this is too large to draw.");
        Panel { omission: Some(omission.into()), ..Panel::default() }
    })
}

/// Each vertex's place across a breadth-first spanning forest, and its depth there; and the number of trees.
fn layers(graph: &Graph) -> (Vec<Point>, usize) {
    let (mut places, mut trees, mut leaves) = (vec![None::<Point>; graph.order()], 0, 0.0);
    let mut children = vec![Vec::new(); graph.order()];
    for root in 0..graph.order() {
        if places[root].is_some() {
            continue;
        }
        (places[root], trees) = (Some([0.0; 2]), trees + 1);
        let mut queue = std::collections::VecDeque::from([(root, 0.0)]);
        while let Some((vertex, depth)) = queue.pop_front() {
            for &near in graph.neighbors(vertex) {
                if places[near].is_none() {
                    places[near] = Some([0.0, depth + 1.0]);
                    children[vertex].push(near);
                    queue.push_back((near, depth + 1.0));
                }
            }
        }
        spread(root, &children, &mut leaves, &mut places);
    }
    (places.into_iter().flatten().collect(), trees)
}

/// Gives each leaf the next free place, and puts each other vertex midway over its children.
fn spread(vertex: usize, children: &[Vec<usize>], leaves: &mut f64, places: &mut [Option<Point>]) -> f64 {
    let below = children[vertex].iter().map(|&child| spread(child, children, leaves, places)).collect_vec();
    let across = below.first().zip(below.last()).map_or(*leaves, |(first, last)| first.midpoint(*last));
    *leaves += f64::from(below.is_empty());
    places[vertex].iter_mut().for_each(|place| place[0] = across);
    across
}

/// Columns and rows in which every edge joins neighbours, if the vertices are cells or are numbered row by row.
fn lattice(graph: &Graph) -> Option<Vec<Point>> {
    let fits = |places: &Vec<Point>| {
        let is_short =
            |[a, b]: [usize; 2]| (places[a][0] - places[b][0]).abs() + (places[a][1] - places[b][1]).abs() == 1.0;
        graph.edges().all(is_short)
    };
    let cell = |name: &Vertex| match name {
        Vertex::List(items) if let [Vertex::Number(row @ 0..100), Vertex::Number(column @ 0..100)] = items[..] => {
            Some([column as f64, row as f64])
        }
        _ => None,
    };
    let in_rows =
        |width: usize| (0..graph.order()).map(|vertex| [(vertex % width) as f64, (vertex / width) as f64]).collect();
    graph
        .names()
        .iter()
        .map(cell)
        .collect::<Option<_>>()
        .into_iter()
        .chain((1..=graph.order()).rev().map(in_rows))
        .find(fits)
}

/// Where each vertex goes, and whether edges may cross.
pub(super) fn places(graph: &Graph, names: &[Label]) -> (Vec<Point>, bool) {
    let (order, (forest, trees)) = (graph.order(), layers(graph));
    let pitch = ((names.iter().map(Label::width).max().unwrap_or(0) + 6) / 2 * 2) as f64;
    match lattice(graph) {
        Some(cells) => (cells.into_iter().map(|[column, row]| [column * pitch, row * 2.0]).collect(), false),
        None if graph.edges().count() + trees == order => {
            (forest.into_iter().map(|[across, depth]| [across * pitch, depth * 3.0]).collect(), false)
        }
        None => {
            let radius = (order as f64 * pitch / 10.0).max(3.0).ceil();
            let angles = (0..order).map(|vertex| TAU * vertex as f64 / order as f64);
            (
                angles.map(|angle| [(2.4 * radius * angle.sin()).round(), (-radius * angle.cos()).round()]).collect(),
                true,
            )
        }
    }
}

fn labels(names: &[Vertex]) -> Vec<Label> {
    names.iter().map(|name| Label::cut(&name.to_string(), NAME_WIDTH)).collect()
}

/// `marks` has one for each vertex, or none at all.
pub fn graph(graph: &Graph, marks: &[Colouring]) -> Panel {
    if let Some(panel) = too_large(graph.order(), graph.edges().count()) {
        return panel;
    }
    let (mut panel, names) = (Panel::new([9.0, 22.0]), labels(graph.names()));
    let (places, may_cross) = places(graph, &names);
    // Lines that cross are hard to follow at a terminal.
    if may_cross {
        panel.list("Edges:", graph.edges().map(|[a, b]| names[a].clone() + "-" + names[b].clone()));
    }
    for ends in graph.edges() {
        let line = Mark::Line(ends.map(|end| places[end]).into(), Ink::Grey);
        panel.marks.extend([line, Mark::Name(Name::Edge(ends.map(|end| graph.names()[end].to_string())))]);
    }
    with_vertices(panel, graph, &places, marks)
}

/// A line that keeps clear of `earlier` ones with the same ends.
pub(super) fn bent([from, to]: [Point; 2], earlier: usize) -> Vec<Point> {
    if from == to || earlier == 0 {
        return if from == to { route([from, to], earlier) } else { vec![from, to] };
    }
    let ([x, y], [across, down]) = (between(from, to, 0.5), [(to[0] - from[0]) / ASPECT, to[1] - from[1]]);
    let reach = earlier.div_ceil(2) as f64 * if earlier % 2 == 1 { 0.8 } else { -0.8 } / across.hypot(down);
    vec![from, [x + down * reach * ASPECT, y - across * reach], to]
}

/// How many columns of a graph's picture are as long as a row.
const ASPECT: f64 = 22.0 / 9.0;

pub fn digraph(digraph: &Digraph, marks: &[Colouring]) -> Panel {
    if let Some(panel) = too_large(digraph.names().len(), digraph.arcs().len()) {
        return panel;
    }
    let (graph, names) = (Graph::new(digraph.names().into(), digraph.arcs().iter().copied()), labels(digraph.names()));
    let (mut panel, places) = (Panel::new([9.0, 22.0]), places(&graph, &names).0);
    let (places, mut heads) = (places.into_iter().map(|[x, y]| [1.5 * x, 1.5 * y]).collect_vec(), Vec::new());
    for &[from, to] in digraph.arcs() {
        let points = bent([places[from], places[to]], 0);
        let (start, end) = (points[points.len() - 2], places[to]);
        let [across, down] = [(start[0] - end[0]) / ASPECT, start[1] - end[1]];
        let [across, down] = [across, down].map(|part| part / across.hypot(down));
        let at = |back: f64, aside: f64| {
            [end[0] + (back * across + aside * down) * ASPECT, end[1] + back * down - aside * across]
        };
        heads.push(Mark::Line(vec![at(0.9, 0.2), at(0.55, 0.0), at(0.9, -0.2)], Ink::Black));
        panel.marks.push(Mark::Line(points, Ink::Grey));
    }
    // A terminal has no room for the heads of arrows.
    panel.list("Arcs:", digraph.arcs().iter().map(|&[a, b]| names[a].clone() + "->" + names[b].clone()));
    let mut panel = with_vertices(panel, &graph, &places, marks);
    panel.terminal_marks = Some(panel.marks.clone());
    panel.marks.append(&mut heads);
    panel
}

fn with_vertices(mut panel: Panel, graph: &Graph, places: &[Point], marks: &[Colouring]) -> Panel {
    let (names, whole_name) = (labels(graph.names()), |vertex: usize| graph.names()[vertex].to_string());
    for (vertex, name) in names.into_iter().enumerate() {
        let (rim, fill, suffix) = match marks.get(vertex) {
            Some(&Colouring::Coloured(player)) => (Ink::of(player), Ink::of(player), [":B", ":R"][player as usize]),
            Some(&Colouring::Tinted(player)) => (Ink::of(player), Ink::White, [":b", ":r"][player as usize]),
            _ => (Ink::Black, Ink::White, ""),
        };
        let unnamed = Some(suffix.strip_prefix(':').map_or_else(Label::vertex, Label::from));
        panel.marks.push(Mark::Disc { at: places[vertex], rim, fill, letter: name.clone() + suffix, name, unnamed });
        panel.marks.push(Mark::Name(Name::Vertex(whole_name(vertex))));
    }
    for (player, colour) in Player::BOTH.into_iter().zip(["blue", "red"]) {
        for (mark, heading) in
            [(Colouring::Coloured(player), "Coloured"), (Colouring::Tinted(player), "May only become")]
        {
            if marks.contains(&mark) {
                let marked = marks.iter().positions(|&its| its == mark);
                panel.list(
                    &format!("{heading} {colour}:"),
                    marked.map(|vertex| Label::cut(&graph.names()[vertex].to_string(), NAME_WIDTH)),
                );
            }
        }
    }
    panel
}

/// The way an edge runs, with its letter's place in the middle. `earlier` edges have the same ends.
fn route([from, to]: [Point; 2], earlier: usize) -> Vec<Point> {
    let [x, y] = between(from, to, 0.5);
    let (side, rank) = (if earlier % 2 == 1 { 1.0 } else { -1.0 }, earlier.div_ceil(2) as f64);
    if from == to {
        let (side, reach) = (-side, 4.0 + 2.0 * (earlier / 2) as f64);
        return vec![
            from,
            [x + side * reach / 2.0, y - 2.0],
            [x + side * reach, y],
            [x + side * reach / 2.0, y + 2.0],
            to,
        ];
    }
    // A level edge arches over any vertices between its ends.
    let arch = f64::from((from[0] - to[0]).abs() > SPACING[0] * 1.5);
    vec![from, if from[1] == to[1] { [x, y - arch - earlier as f64] } else { [x + 2.0 * side * rank, y] }, to]
}

/// The columns between neighbouring branches of a Hackenbush picture, and the rows that an edge rises.
const SPACING: Point = [8.0, 4.0];

pub fn grounded(edges: &[Edge]) -> Panel {
    let names = edges.iter().flat_map(|edge| edge.ends).chain([0]).sorted_unstable().dedup().collect_vec();
    if let Some(panel) = too_large(names.len(), edges.len()) {
        return panel;
    }
    let ends = |edge: &Edge| {
        [edge.ends[0].min(edge.ends[1]), edge.ends[0].max(edge.ends[1])]
            .map(|end| names.partition_point(|&name| name < end))
    };
    let graph = Graph::new((0..).take(names.len()).map(Vertex::Number).collect(), edges.iter().map(ends));
    let layers = layers(&graph).0;
    let is_stalk = edges.len() + 1 == names.len() && layers.iter().all(|place| place[0] == 0.0);
    let (rise, height) = if is_stalk { (2.0, 30.0) } else { (SPACING[1], 17.0) };
    let places = layers.into_iter().map(|[across, depth]| [(across * SPACING[0]).round(), -depth * rise]).collect_vec();
    let right = places.iter().map(|place| place[0]).fold(0.0, f64::max);
    let ground_loops = edges.iter().filter(|edge| edge.ends == [0; 2]).count() as f64;

    let mut panel = Panel::new([9.0, height]);
    let mut letters = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let earlier = edges[..index].iter().filter(|other| ends(other) == ends(edge)).count();
        let points = match ends(edge) {
            [0, 0] => {
                let x = right + SPACING[0] * (earlier + 1) as f64;
                vec![[x, 0.0], [x - 2.0, -2.0], [x, -4.0], [x + 2.0, -2.0], [x, 0.0]]
            }
            [0, top] => route([[places[top][0], 0.0], places[top]], earlier),
            ends => route(ends.map(|end| places[end]), earlier),
        };
        letters.push(Mark::Letter(points[points.len() / 2], edge.colour.letter().into()));
        let name = Name::Edge(edge.ends.map(|end| end.to_string()));
        panel.marks.extend([Mark::Edge(points, edge.colour), Mark::Name(name)]);
    }
    panel.marks.push(Mark::Line(vec![[-4.0, 0.0], [right + SPACING[0] * ground_loops + 4.0, 0.0]], Ink::Black));
    panel.marks.append(&mut letters);
    for (&at, name) in places.iter().zip(&names).skip(1) {
        panel.marks.push(Mark::Disc {
            at,
            rim: Ink::Black,
            fill: Ink::White,
            name: name.to_string().into(),
            letter: Label::default(),
            unnamed: Some(Label::vertex()),
        });
    }
    if edges.len() >= names.len() {
        panel.list(
            "Edges:",
            edges.iter().map(|Edge { ends: [a, b], colour }| format!("{a}-{b} {}", colour.letter()).into()),
        );
    }
    panel
}
