//! Directed graphs, which may have loops.

use super::graph::{Vertex, connected_groups};
use crate::platform::support::sort::sorted;

/// Vertices are known by their index in the sorted list of names.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Digraph {
    names: Vec<Vertex>,
    /// The arcs in order, and the same reversed.
    arcs: [Vec<[usize; 2]>; 2],
}

#[derive(Clone, Copy)]
pub enum Direction {
    Forwards,
    Backwards,
}

impl Digraph {
    /// `names` must be sorted and distinct. Repeated arcs count once.
    pub fn new(names: Vec<Vertex>, arcs: impl IntoIterator<Item = [usize; 2]>) -> Digraph {
        let mut arcs = sorted(arcs);
        arcs.dedup();
        let reversed = sorted(arcs.iter().map(|&[from, to]| [to, from]));
        Digraph { names, arcs: [arcs, reversed] }
    }

    pub fn names(&self) -> &[Vertex] {
        &self.names
    }

    pub fn arcs(&self) -> &[[usize; 2]] {
        &self.arcs[0]
    }

    /// The successors or the predecessors, in increasing order.
    pub fn next(&self, vertex: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let arcs = &self.arcs[direction as usize];
        arcs[arcs.partition_point(|arc| arc[0] < vertex)..]
            .iter()
            .take_while(move |arc| arc[0] == vertex)
            .map(|arc| arc[1])
    }

    /// The vertex and all that paths in that direction lead to, in increasing order.
    pub fn reached(&self, vertex: usize, direction: Direction) -> Vec<usize> {
        connected_groups(vec![true; self.names.len()], [vertex].into_iter(), |from| self.next(from, direction)).concat()
    }

    /// The groups of vertices that arcs connect, whichever way they point.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let near = |vertex| self.next(vertex, Direction::Forwards).chain(self.next(vertex, Direction::Backwards));
        connected_groups(vec![true; self.names.len()], 0..self.names.len(), near)
    }

    /// The subgraph induced by `kept`, which is sorted and distinct.
    pub fn restricted(&self, kept: &[usize]) -> Digraph {
        let arcs = self.arcs.each_ref().map(|arcs| {
            arcs.iter()
                .filter_map(|[from, to]| Some([kept.binary_search(from).ok()?, kept.binary_search(to).ok()?]))
                .collect()
        });
        Digraph { names: kept.iter().map(|&vertex| self.names[vertex].clone()).collect(), arcs }
    }

    /// The same with its vertices numbered from 1.
    pub fn renumbered(self) -> Digraph {
        Digraph { names: (1..).take(self.names.len()).map(Vertex::Number).collect(), ..self }
    }
}
