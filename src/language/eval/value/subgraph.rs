//! Graphs as values. What is left of a small graph is kept as bits, so that taking a part copies nothing.

use super::Value;
use super::list::{List, Values};
use super::packed::{SIDE, of_byte};
use super::plain::Plain;
use crate::platform::budget::Budget;
use crate::platform::support::bits::{take_lowest, wide_ones};
use crate::search::boards::graph::{Graph, Vertex};
use std::sync::{Arc, OnceLock};

/// A set of a small graph's vertices, or of its edges.
pub type Bits = u128;

pub enum Subgraph {
    Whole(Arc<Graph>, OnceLock<Option<Box<Masks>>>),
    /// The vertices that are left of a whole graph, and the edges among them that are not.
    Part {
        whole: Value,
        marks: [Bits; 2],
        graph: OnceLock<Arc<Graph>>,
    },
}

/// A graph whose vertices fit in [`Bits`].
pub struct Masks {
    graph: Arc<Graph>,
    neighbors: Vec<Bits>,
    /// The ends of each edge, and the edges at each vertex. If the edges do not fit, there are none here.
    edges: Vec<[usize; 2]>,
    incident: Vec<Bits>,
    /// The edges as values, if their ends have small numbers as names.
    pairs: Option<Vec<Plain>>,
    /// The least name, if the names are consecutive integers.
    first: Option<i64>,
}

/// A small graph, or a part of one.
#[derive(Clone, Copy)]
pub struct Small<'a> {
    whole: &'a Value,
    masks: &'a Masks,
    pub vertices: Bits,
    deleted: Bits,
}

/// Finds a vertex that is named by an integer, a cell or a string.
pub fn index_of(graph: &Graph, name: &Value) -> Option<usize> {
    let [row, column] = match name {
        &Value::Integer(n) => return graph.index_of(&Vertex::Number(n)),
        Value::Text(text) => return graph.index_of(&Vertex::Text(text.as_str().into())),
        _ => name.as_pair()?,
    };
    let wanted = [row, column].map(Vertex::Number);
    let order = |vertex: &Vertex| match vertex {
        Vertex::List(items) if let [Vertex::Number(a), Vertex::Number(b)] = items[..] => (a, b).cmp(&(row, column)),
        Vertex::List(items) => items[..].cmp(&wanted),
        Vertex::Number(_) | Vertex::Text(_) => std::cmp::Ordering::Less,
    };
    graph.names().binary_search_by(order).ok()
}

impl Masks {
    fn new(graph: &Arc<Graph>) -> Option<Box<Masks>> {
        let order = Some(graph.order()).filter(|&order| order <= Bits::BITS as usize)?;
        let neighbors =
            (0..order).map(|vertex| graph.neighbors(vertex).iter().fold(0, |set, near| set | 1 << near)).collect();
        let edges =
            Some(Vec::from_iter(graph.edges())).filter(|edges| edges.len() <= Bits::BITS as usize).unwrap_or_default();
        let mut incident = vec![0; order];
        edges.iter().enumerate().for_each(|(edge, ends)| ends.iter().for_each(|&end| incident[end] |= 1 << edge));
        let first = match (graph.names().first(), graph.names().last()) {
            (Some(&Vertex::Number(first)), Some(&Vertex::Number(last))) if last.abs_diff(first) < order as u64 => {
                Some(first)
            }
            _ => None,
        };
        let pair = |&[a, b]: &[usize; 2]| Value::pair(first? + a as i64, first? + b as i64).as_plain();
        let pairs = edges.iter().map(pair).collect();
        Some(Box::new(Masks { graph: graph.clone(), neighbors, edges, incident, pairs, first }))
    }
}

impl Subgraph {
    pub fn value(graph: Arc<Graph>) -> Value {
        Value::Graph(triomphe::Arc::new(Subgraph::Whole(graph, OnceLock::new())))
    }

    #[inline]
    pub fn part_of(whole: &Value, marks: [Bits; 2]) -> Value {
        match whole {
            Value::Graph(graph) if graph.marks() != marks => {
                Value::Graph(triomphe::Arc::new(Subgraph::Part { whole: whole.copy(), marks, graph: OnceLock::new() }))
            }
            _ => whole.clone(),
        }
    }

    #[inline]
    pub fn as_part(&self) -> Option<(&Value, [Bits; 2])> {
        if let Subgraph::Part { whole, marks, .. } = self { Some((whole, *marks)) } else { None }
    }

    #[inline]
    pub fn marks(&self) -> [Bits; 2] {
        match self {
            Subgraph::Whole(graph, _) => {
                [Bits::MAX.checked_shr(Bits::BITS - graph.order().min(128) as u32).unwrap_or(0), 0]
            }
            Subgraph::Part { marks, .. } => *marks,
        }
    }

    /// The graph in its own right.
    #[inline]
    pub fn graph(&self) -> &Arc<Graph> {
        match self {
            Subgraph::Whole(graph, _) => graph,
            Subgraph::Part { whole, marks: [vertices, deleted], graph } => graph.get_or_init(|| {
                let small =
                    Small { vertices: *vertices, deleted: *deleted, ..whole.as_small_graph().expect("it has parts") };
                let place = |vertex: usize| (vertices & ((1 << vertex) - 1)).count_ones() as usize;
                let names = wide_ones(*vertices).map(|vertex| small.masks.graph.names()[vertex].clone()).collect();
                Arc::new(Graph::new(names, small.edges().map(|ends| ends.map(place))))
            }),
        }
    }
}

impl PartialEq for Subgraph {
    #[inline]
    fn eq(&self, other: &Subgraph) -> bool {
        std::ptr::eq(self, other) || Arc::ptr_eq(self.graph(), other.graph()) || self.graph() == other.graph()
    }
}

impl Value {
    pub fn as_graph(&self) -> Option<&Arc<Graph>> {
        if let Value::Graph(graph) = self { Some(graph.graph()) } else { None }
    }

    #[inline(always)]
    pub fn as_small_graph(&self) -> Option<Small<'_>> {
        let Value::Graph(graph) = self else { return None };
        let (whole, [vertices, deleted]) = graph.as_part().unwrap_or_else(|| (self, graph.marks()));
        let Value::Graph(graph) = whole else { return None };
        let Subgraph::Whole(graph, masks) = &**graph else { return None };
        Some(Small { whole, masks: masks.get_or_init(|| Masks::new(graph)).as_ref()?, vertices, deleted })
    }

    /// A small graph, and its vertex of this name.
    #[inline(always)]
    pub fn with_vertex(&self, name: &Value) -> Option<(Small<'_>, usize)> {
        let graph = self.as_small_graph()?;
        Some((graph, graph.find(name)?))
    }

    /// The same for a list or a set of names.
    #[inline(always)]
    pub fn with_vertices(&self, names: &Value) -> Option<(Small<'_>, Bits)> {
        let graph = self.as_small_graph()?;
        Some((graph, graph.find_all(names)?))
    }
}

impl Small<'_> {
    #[inline(always)]
    pub fn neighbors(self, vertex: usize) -> Bits {
        let mut near = self.masks.neighbors[vertex] & self.vertices;
        if self.deleted != 0 {
            for edge in wide_ones(self.masks.incident[vertex] & self.deleted) {
                let [a, b] = self.masks.edges[edge];
                near &= !(1 << (a + b - vertex));
            }
        }
        near
    }

    /// Each edge once, the lesser end first.
    #[inline]
    pub fn edges(self) -> impl Iterator<Item = [usize; 2]> {
        let (mut rest, mut a, mut near) = (self.vertices, 0, 0);
        std::iter::from_fn(move || {
            while near == 0 {
                a = wide_ones(rest).next()?;
                rest &= rest - 1;
                near = self.neighbors(a) & rest;
            }
            let b = wide_ones(near).next()?;
            near &= near - 1;
            Some([a, b])
        })
    }

    #[inline(always)]
    pub fn degree(self, vertex: usize) -> u32 {
        // Each deleted edge is among the vertices that are left.
        (self.masks.neighbors[vertex] & self.vertices).count_ones()
            - (self.masks.incident[vertex] & self.deleted).count_ones()
    }

    /// The list of the edges, as pairs of names.
    pub fn edge_list(self, budget: &Budget) -> Option<Value> {
        if let (Some(1), true) = (self.masks.first, self.vertices < 1 << SIDE) {
            return Some(Value::of_cells(
                wide_ones(self.vertices)
                    .fold(0, |cells, a| cells | ((self.neighbors(a) >> a << a) as u64) << (SIDE * a)),
            ));
        }
        if let (Some(pairs), true) =
            (&self.masks.pairs, self.vertices.count_ones() as usize == self.masks.neighbors.len())
        {
            let left = !self.deleted & Bits::MAX.checked_shr(Bits::BITS - pairs.len() as u32)?;
            let mut edges = wide_ones(left);
            let pair = |_| pairs[edges.next().unwrap_or(0)];
            return Some(if left == 0 {
                Value::EMPTY_LIST
            } else {
                Value::List(List::of_plain((0..left.count_ones()).map(pair)))
            });
        }
        let mut edges = Values::with_capacity(2 * self.vertices.count_ones() as usize);
        for [a, b] in self.edges() {
            budget.tick().ok()?;
            edges.push(Value::two(&self.name(a), &self.name(b)));
        }
        Some(Value::List(List::new(edges)))
    }

    /// The vertex with this name.
    #[inline(always)]
    pub fn find(self, name: &Value) -> Option<usize> {
        let vertex = match (name, self.masks.first) {
            (Value::Integer(n), Some(first)) => usize::try_from(n.checked_sub(first)?).ok()?,
            _ => index_of(&self.masks.graph, name)?,
        };
        (vertex < Bits::BITS as usize && self.vertices >> vertex & 1 != 0).then_some(vertex)
    }

    /// The vertices that a list or a set names, if the graph has them all.
    #[inline(always)]
    pub fn find_all(self, names: &Value) -> Option<Bits> {
        match (names, self.masks.first) {
            (&Value::Naturals(bits) | &Value::NaturalSet(bits), Some(first @ 0..64)) => {
                let set = Bits::from(bits >> first);
                (set << first == bits.into() && set & !self.vertices == 0).then_some(set)
            }
            (Value::Row(row), Some(first @ 0..64)) => {
                let place = |&byte: &u8| u32::try_from(of_byte(byte) - first).ok();
                row.bytes()
                    .iter()
                    .try_fold(0, |set: Bits, byte| Some(set | 1 << place(byte)?))
                    .filter(|set| set & !self.vertices == 0)
            }
            (Value::Set(set), _) => set.members.iter().try_fold(0, |set, name| Some(set | 1 << self.find(name)?)),
            _ if names.is_walkable() => names.walk().try_fold(0, |set, name| Some(set | 1 << self.find(&name)?)),
            _ => None,
        }
    }

    #[inline]
    pub fn name(self, vertex: usize) -> Value {
        match (self.masks.first, &self.masks.graph.names()[vertex]) {
            (Some(first), _) => Value::Integer(first + vertex as i64),
            (_, Vertex::List(cell)) if let [Vertex::Number(a), Vertex::Number(b)] = cell[..] => Value::pair(a, b),
            (_, name) => name.into(),
        }
    }

    /// Some vertices' names, if they are small numbers.
    #[inline(always)]
    fn naturals(self, set: Bits) -> Option<u64> {
        let first = self.masks.first.filter(|first| (0..64).contains(first))?;
        (set >> (64 - first) == 0).then(|| (set as u64) << first)
    }

    /// The list of some vertices' names.
    #[inline(always)]
    pub fn names(self, set: Bits, budget: &Budget) -> Option<Value> {
        match self.naturals(set) {
            Some(bits) => Some(Value::Naturals(bits)),
            None => Value::packed_list(wide_ones(set).map(|vertex| self.name(vertex)), budget).ok(),
        }
    }

    /// The list of the lists of names in each of the [components](Small::components).
    #[inline]
    pub fn component_list(self, set: Bits, budget: &Budget) -> Option<Value> {
        if self.naturals(set).is_none() {
            return self.components(set).map(|group| self.names(group, budget)).collect();
        }
        let names = |group| Plain::naturals(self.naturals(group).unwrap_or(0));
        Some(Value::List(List::of_plain(self.components(set).map(names))))
    }

    /// The part on some of its vertices.
    #[inline]
    pub fn induced(self, vertices: Bits) -> Value {
        let gone = if self.deleted == 0 { 0 } else { self.vertices & !vertices };
        let deleted = wide_ones(gone).fold(self.deleted, |deleted, vertex| deleted & !self.masks.incident[vertex]);
        Subgraph::part_of(self.whole, [vertices, deleted])
    }

    /// The part without the edge between two vertices, if there is one and it has a bit.
    #[inline]
    pub fn without_edge(self, ends: Bits) -> Option<Value> {
        let [a, b] = [wide_ones(ends).next()?, ends.ilog2() as usize];
        if ends != 1 << a ^ 1 << b {
            return None;
        }
        let edge = self.masks.incident[a] & self.masks.incident[b] & !self.deleted;
        (edge != 0).then(|| Subgraph::part_of(self.whole, [self.vertices, self.deleted | edge]))
    }

    /// Divides some vertices into connected sets, in the order of their least.
    #[inline]
    pub fn components(self, mut rest: Bits) -> impl Iterator<Item = Bits> {
        std::iter::from_fn(move || {
            let (before, mut front) = (rest, rest & rest.wrapping_neg());
            if let (Ok(mut left), 0) = (u64::try_from(rest), self.deleted) {
                // Half the width takes half the work.
                let mut front = front as u64;
                left ^= front;
                while front != 0 && left != 0 {
                    let near = self.masks.neighbors[take_lowest(&mut front)] as u64 & left;
                    (front, left) = (front | near, left ^ near);
                }
                rest = left.into();
                return (before != 0).then_some(before ^ rest);
            }
            while front != 0 {
                rest ^= front;
                front = wide_ones(front).fold(0, |near, vertex| near | self.neighbors(vertex)) & rest;
            }
            (before != 0).then_some(before ^ rest)
        })
    }
}
