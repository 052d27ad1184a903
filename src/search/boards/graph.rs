//! Undirected graphs of any size, whose vertices have names.

use crate::platform::budget::{Budget, Computed};
use crate::search::Argument;
use rustc_hash::FxBuildHasher;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

/// A vertex's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Vertex {
    Number(i64),
    Text(Arc<str>),
    /// Such as a cell.
    List(Arc<[Vertex]>),
}

impl From<&Vertex> for Argument {
    fn from(vertex: &Vertex) -> Argument {
        match vertex {
            Vertex::Number(n) => Argument::Integer((*n).into()),
            Vertex::Text(text) => Argument::Text(text.to_string()),
            Vertex::List(items) => Argument::List(items.iter().map(Argument::from).collect()),
        }
    }
}

impl fmt::Display for Vertex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Vertex::Number(n) => write!(formatter, "{n}"),
            Vertex::Text(text) => formatter.write_str(text),
            Vertex::List(items) => write!(formatter, "[{}]", itertools::join(items.iter(), ", ")),
        }
    }
}

/// A graph without loops or multiple edges. Vertices are known by their index in the sorted list of names.
#[derive(Debug, PartialEq, Eq)]
pub struct Graph {
    digest: u64,
    names: Vec<Vertex>,
    /// Where each vertex's neighbours start in `adjacent`, and where the last one's end.
    starts: Vec<usize>,
    adjacent: Vec<usize>,
}

impl Hash for Graph {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl Graph {
    fn from_lists(names: Vec<Vertex>, starts: Vec<usize>, adjacent: Vec<usize>) -> Graph {
        Graph { digest: FxBuildHasher.hash_one((&names, &starts, &adjacent)), names, starts, adjacent }
    }

    /// `names` must be sorted and distinct. Loops and repeated edges are left out.
    pub fn new(names: Vec<Vertex>, edges: impl IntoIterator<Item = [usize; 2]>) -> Graph {
        let mut arcs: Vec<_> = edges.into_iter().filter(|[a, b]| a != b).flat_map(|[a, b]| [(a, b), (b, a)]).collect();
        arcs.sort_unstable();
        arcs.dedup();
        let starts = (0..=names.len()).map(|vertex| arcs.partition_point(|&(from, _)| from < vertex)).collect();
        Graph::from_lists(names, starts, arcs.into_iter().map(|(_, to)| to).collect())
    }

    /// A graph on the vertices from 1 to `order`, with at most `degree` times as many edges.
    pub fn numbered(
        budget: &Budget,
        order: usize,
        degree: usize,
        edges: impl IntoIterator<Item = [usize; 2]>,
    ) -> Computed<Graph> {
        budget.reserve(order.saturating_mul(degree.saturating_add(1)).saturating_mul(64))?;
        Ok(Graph::on_numbers(order, edges))
    }

    /// The same, where there is known to be room.
    pub fn on_numbers(order: usize, edges: impl IntoIterator<Item = [usize; 2]>) -> Graph {
        Graph::new((1..).take(order).map(Vertex::Number).collect(), edges)
    }

    /// A small graph on the vertices from 1, from each one's neighbours in order.
    pub fn with_neighbors(lists: impl ExactSizeIterator<Item = impl Iterator<Item = usize>>) -> Graph {
        let (names, mut starts) =
            ((1..).take(lists.len()).map(Vertex::Number).collect(), Vec::with_capacity(lists.len() + 1));
        let mut adjacent = smallvec::SmallVec::<[usize; 128]>::new();
        starts.push(0);
        for list in lists {
            adjacent.extend(list);
            starts.push(adjacent.len());
        }
        Graph::from_lists(names, starts, adjacent.to_vec())
    }

    /// The count of edges.
    pub fn size(&self) -> usize {
        self.adjacent.len() / 2
    }

    /// Each vertex's distance from the first of the `starts` that reaches it.
    pub fn distances(&self, starts: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
        let (mut distances, mut queue) =
            (vec![None; self.order()], std::collections::VecDeque::with_capacity(self.order()));
        for start in starts {
            if distances[start].is_none() {
                distances[start] = Some(0);
                queue.push_back((start, 0));
            }
            while let Some((vertex, distance)) = queue.pop_front() {
                for &near in self.neighbors(vertex) {
                    if distances[near].is_none() {
                        distances[near] = Some(distance + 1);
                        queue.push_back((near, distance + 1));
                    }
                }
            }
        }
        distances
    }

    pub fn is_connected(&self) -> bool {
        self.distances((0..self.order()).take(1)).iter().all(Option::is_some)
    }

    pub fn names(&self) -> &[Vertex] {
        &self.names
    }

    pub fn order(&self) -> usize {
        self.names.len()
    }

    pub fn index_of(&self, name: &Vertex) -> Option<usize> {
        self.names.binary_search(name).ok()
    }

    /// In increasing order.
    pub fn neighbors(&self, vertex: usize) -> &[usize] {
        &self.adjacent[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// Each edge once, the lesser end first.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.order()).flat_map(|a| self.neighbors(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
    }

    /// The chosen vertices in sorted groups, connected by those edges among them that `joins` accepts.
    pub fn components(&self, chosen: &[usize], joins: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let mut unseen = vec![false; self.order()];
        chosen.iter().for_each(|&vertex| unseen[vertex] = true);
        let joins = &joins;
        connected_groups(unseen, chosen.iter().copied(), |vertex| {
            self.neighbors(vertex).iter().copied().filter(move |&near| joins(vertex, near))
        })
    }

    /// The subgraph induced by `kept`, which is sorted and distinct.
    pub fn restricted(&self, kept: &[usize]) -> Graph {
        let (mut starts, mut adjacent) = (Vec::with_capacity(kept.len() + 1), Vec::with_capacity(2 * kept.len()));
        starts.push(0);
        for &vertex in kept {
            adjacent.extend(self.neighbors(vertex).iter().filter_map(|near| kept.binary_search(near).ok()));
            starts.push(adjacent.len());
        }
        Graph::from_lists(kept.iter().map(|&vertex| self.names[vertex].clone()).collect(), starts, adjacent)
    }
}

/// The `unseen` vertices that `starts` reach, in sorted groups that `neighbors` connects.
pub fn connected_groups<I: Iterator<Item = usize>>(
    mut unseen: Vec<bool>,
    starts: impl Iterator<Item = usize>,
    neighbors: impl Fn(usize) -> I,
) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    for start in starts {
        if std::mem::take(&mut unseen[start]) {
            let (mut group, mut next) = (vec![start], 0);
            while let Some(&vertex) = group.get(next) {
                group.extend(neighbors(vertex).filter(|&near| std::mem::take(&mut unseen[near])));
                next += 1;
            }
            group.sort_unstable();
            groups.push(group);
        }
    }
    groups
}
