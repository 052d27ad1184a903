//! Light graphs: a set of the vertices of a graph that came from outside, so that taking a part copies nothing.

use super::light::{Heap, Light, Pair, Slice};
use crate::position::graph::{Graph, Vertex};
use std::sync::Arc;

/// A set of a [`SmallGraph`]'s vertices.
pub type Vertices = u128;

/// So many of the latest graphs are looked at for one of which a new graph is a part.
const GRAPHS_TRIED: usize = 8;

/// A graph whose vertices fit in [`Vertices`], and are all integers or all cells.
pub struct SmallGraph {
    graph: Arc<Graph>,
    names: Vec<Light>,
    /// The names in a form that sorts as they do.
    keys: Vec<[i64; 2]>,
    pub neighbors: Vec<Vertices>,
}

/// The vertices in a set, in order.
#[inline]
pub fn each(mut set: Vertices) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        least
    })
}

impl SmallGraph {
    fn new(graph: &Arc<Graph>) -> Option<SmallGraph> {
        let are_numbers = matches!(graph.names().first()?, Vertex::Number(_));
        let name = |vertex: &Vertex| match vertex {
            &Vertex::Number(n) => Some((Light::Integer(n), [n, 0])),
            Vertex::List(cell) if let ([Vertex::Number(a), Vertex::Number(b)], false) = (&cell[..], are_numbers) => {
                Some((Light::Pair(Pair::new(*a, *b)?), [*a, *b]))
            }
            _ => None,
        };
        let (names, keys) = graph.names().iter().map(name).collect::<Option<_>>()?;
        let near = |vertex| graph.neighbors(vertex).iter().fold(0, |set, near| set | 1 << near);
        Some(SmallGraph { graph: graph.clone(), names, keys, neighbors: (0..graph.order()).map(near).collect() })
    }

    /// The vertices that induce `part`, if there are such.
    fn inducing(&self, part: &Graph) -> Option<Vertices> {
        let kept = part.names().iter().map(|name| self.graph.index_of(name)).collect::<Option<Vec<_>>>()?;
        (self.graph.restricted(&kept) == *part).then(|| kept.iter().fold(0, |set, vertex| set | 1 << vertex))
    }

    pub(super) fn induced(&self, set: Vertices) -> Graph {
        self.graph.restricted(&each(set).collect::<Vec<_>>())
    }

    /// The vertex with this name.
    #[inline]
    pub fn find(&self, heap: &Heap, name: Light) -> Option<usize> {
        let key = match (name, self.names[0]) {
            (Light::Integer(n), Light::Integer(first)) => {
                // Most graphs are numbered without gaps.
                let guess = n.wrapping_sub(first) as usize;
                if self.keys.get(guess).is_some_and(|key| key[0] == n) {
                    return Some(guess);
                }
                [n, 0]
            }
            (_, Light::Pair(_)) => heap.as_pair(name)?,
            _ => return None,
        };
        self.keys.binary_search(&key).ok()
    }
}

/// A graph's number in the heap, and the vertices that are left of it.
#[derive(Clone, Copy)]
pub struct Subgraph {
    pub whole: usize,
    pub vertices: Vertices,
}

impl Heap {
    pub(super) fn adopt_graph(&mut self, graph: &Arc<Graph>) -> Option<Light> {
        if graph.order() > Vertices::BITS as usize {
            return None;
        }
        let as_part = |(whole, known): (usize, &Arc<SmallGraph>)| Some((whole, known.inducing(graph)?));
        let found = self.graphs.iter().enumerate().rev().take(GRAPHS_TRIED).find_map(as_part);
        let (whole, vertices) = found.or_else(|| {
            self.graphs.push(SmallGraph::new(graph)?.into());
            Some((self.graphs.len() - 1, Vertices::MAX >> (Vertices::BITS as usize - graph.order())))
        })?;
        Some(self.new_graph(Subgraph { whole, vertices }))
    }

    #[inline]
    pub fn new_graph(&mut self, Subgraph { whole, vertices }: Subgraph) -> Light {
        self.items.extend([
            Light::count(whole),
            Light::Integer(vertices as i64),
            Light::Integer((vertices >> 64) as i64),
        ]);
        Light::Graph(self.items.len() as u64 - 3)
    }

    #[inline]
    pub fn as_graph(&self, value: Light) -> Option<Subgraph> {
        let Light::Graph(place) = value else { return None };
        let &[Light::Integer(whole), Light::Integer(low), Light::Integer(high), ..] = &self.items[place as usize..]
        else {
            return None;
        };
        Some(Subgraph { whole: whole as usize, vertices: u128::from(low as u64) | u128::from(high as u64) << 64 })
    }

    #[inline]
    pub fn whole(&self, graph: Subgraph) -> &SmallGraph {
        &self.graphs[graph.whole]
    }

    /// The names of some of a graph's vertices.
    #[inline]
    pub fn names_of(&mut self, graph: Subgraph, set: Vertices) -> Option<Slice> {
        let (start, names) = (self.items.len(), &self.graphs[graph.whole].names);
        self.items.extend(each(set).map(|vertex| names[vertex]));
        self.since(start)
    }
}
