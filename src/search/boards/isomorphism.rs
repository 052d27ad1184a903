//! One numbering for all graphs that are isomorphic, by refining colours and singling out vertices.

use super::census;
use super::graph::{Graph, connected_groups};
use crate::platform::budget::{Budget, Computed};
use itertools::Itertools;

type Edges = Vec<[usize; 2]>;

/// The graph on the vertices from 1 that stands for all those isomorphic to this one.
pub fn canonical(budget: &Budget, graph: &Graph) -> Computed<Graph> {
    let (_, edges) = numbered(budget, graph, &vec![0; graph.order()])?;
    Graph::numbered(budget, graph.order(), edges.len() / graph.order().max(1), edges)
}

/// The same among the graphs with a colour on each vertex, and the colours in their new order.
pub fn coloured(budget: &Budget, graph: &Graph, colours: &[usize]) -> Computed<(Graph, Vec<usize>)> {
    if graph.order() <= census::SMALL {
        budget.spend(16 * graph.order())?;
        let order = census::canonical_order(graph, colours);
        let neighbors = |&vertex: &usize| order.iter().positions(move |other| graph.neighbors(vertex).contains(other));
        return Ok((
            Graph::with_neighbors(order.iter().map(neighbors)),
            order.iter().map(|&vertex| colours[vertex]).collect(),
        ));
    }
    let (colours, edges) = numbered(budget, graph, colours)?;
    Ok((Graph::on_numbers(graph.order(), edges), colours))
}

fn numbered(budget: &Budget, graph: &Graph, colours: &[usize]) -> Computed<(Vec<usize>, Edges)> {
    let (order, size) = (graph.order(), graph.edges().count());
    budget.spend(order + size)?;
    budget.reserve(128 * (order + size))?;
    // The search is slow on many unlike parts, so those of the graph or of its complement are numbered apart.
    if size > order.saturating_mul(order.saturating_sub(1)) / 4 + order {
        let sparse = Graph::new(graph.names().to_vec(), missing_edges(graph));
        let (colours, edges) = budget.deeper(|| numbered(budget, &sparse, colours))?;
        return Ok((colours, missing_edges(&Graph::new(graph.names().to_vec(), edges)).collect()));
    }
    let mut parts = Vec::new();
    let groups = graph.components(&(0..order).collect_vec(), |_, _| true);
    for group in &groups {
        let (part, own) = (graph.restricted(group), group.iter().map(|&vertex| colours[vertex]).collect_vec());
        let (own, edges) = if groups.len() > 1 {
            budget.deeper(|| numbered(budget, &part, &own))?
        } else {
            least(budget, &part, &own)?
        };
        parts.push((group.len(), own, edges));
    }
    parts.sort_unstable();
    let (mut colours, mut edges) = (Vec::new(), Vec::new());
    for (_, own, part) in parts {
        edges.extend(part.into_iter().map(|ends| ends.map(|end| colours.len() + end)));
        colours.extend(own);
    }
    Ok((colours, edges))
}

pub fn missing_edges(graph: &Graph) -> impl Iterator<Item = [usize; 2]> {
    let pairs = (0..graph.order()).flat_map(|b| (0..b).map(move |a| [a, b]));
    pairs.filter(|[a, b]| graph.neighbors(*a).binary_search(b).is_err())
}

/// The numbering keeps the colours in order.
fn least(budget: &Budget, graph: &Graph, colours: &[usize]) -> Computed<(Vec<usize>, Edges)> {
    let in_order = colours.iter().copied().sorted_unstable().collect_vec();
    let mut search = Search { budget, graph, path: Vec::new(), leaves: Vec::new(), automorphisms: Vec::new() };
    search.visit(colours.iter().map(|colour| in_order.partition_point(|other| other < colour)).collect())?;
    Ok((in_order, search.leaves.pop().map(|leaf| leaf.edges).unwrap_or_default()))
}

/// A numbering, with the vertices that were singled out to reach it and the edges that it gives.
struct Leaf {
    path: Vec<usize>,
    numbers: Vec<usize>,
    edges: Edges,
}

struct Search<'a> {
    budget: &'a Budget,
    graph: &'a Graph,
    path: Vec<usize>,
    /// The first leaf, and then the least if that is another.
    leaves: Vec<Leaf>,
    automorphisms: Vec<Vec<usize>>,
}

impl Search<'_> {
    /// Splits colours until like vertices have like neighbours. A colour is the count of vertices with lesser ones.
    fn refine(&self, colours: &mut [usize]) -> Computed<()> {
        loop {
            let mut keys = Vec::with_capacity(colours.len());
            for (vertex, &colour) in colours.iter().enumerate() {
                let near = self.graph.neighbors(vertex);
                self.budget.spend(1 + near.len())?;
                keys.push(((colour, near.iter().map(|&near| colours[near]).sorted_unstable().collect_vec()), vertex));
            }
            keys.sort_unstable();
            let (mut start, mut is_stable) = (0, true);
            for cell in keys.chunk_by(|a, b| a.0 == b.0) {
                is_stable &= colours[cell[0].1] == start;
                cell.iter().for_each(|(_, vertex)| colours[*vertex] = start);
                start += cell.len();
            }
            if is_stable {
                return Ok(());
            }
        }
    }

    /// Returns the depth at which the search goes on.
    fn visit(&mut self, mut colours: Vec<usize>) -> Computed<usize> {
        let (budget, order, depth) = (self.budget, colours.len(), self.path.len());
        budget.reserve(64 * order)?;
        self.refine(&mut colours)?;
        let Some(shared) = colours.iter().copied().duplicates().min() else { return Ok(self.leaf(colours)) };
        let mut untried = colours.iter().map(|&colour| colour == shared).collect_vec();
        let mut tried = Vec::new();
        while let Some(vertex) = untried.iter().position(|&is_untried| is_untried) {
            let mut next = colours.iter().map(|&colour| colour + usize::from(colour == shared)).collect_vec();
            next[vertex] = shared;
            self.path.push(vertex);
            let resumed = budget.deeper(|| self.visit(next))?;
            self.path.pop();
            if resumed < depth {
                return Ok(resumed);
            }
            // An automorphism that fixes the path takes a tried vertex to one with the same leaves.
            tried.push(vertex);
            budget.spend(self.automorphisms.len() * order)?;
            let fixing = self.automorphisms.iter().filter(|map| self.path.iter().all(|&v| map[v] == v)).collect_vec();
            let orbits =
                connected_groups(vec![true; order], tried.iter().copied(), |v| fixing.iter().map(move |map| map[v]));
            orbits.into_iter().flatten().for_each(|image| untried[image] = false);
        }
        Ok(depth)
    }

    fn leaf(&mut self, numbers: Vec<usize>) -> usize {
        let renumbered = |[a, b]: [usize; 2]| [numbers[a].min(numbers[b]), numbers[a].max(numbers[b])];
        let edges = self.graph.edges().map(renumbered).sorted_unstable().collect_vec();
        if let Some(known) = self.leaves.iter().find(|known| known.edges == edges) {
            let by_number = (0..numbers.len()).sorted_unstable_by_key(|&vertex| numbers[vertex]).collect_vec();
            self.automorphisms.push(known.numbers.iter().map(|&number| by_number[number]).collect());
            // From where the paths part, this branch is an image of one that is done.
            return known.path.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
        }
        if self.leaves.last().is_none_or(|least| edges < least.edges) {
            self.leaves.truncate(1);
            self.leaves.push(Leaf { path: self.path.clone(), numbers, edges });
        }
        self.path.len()
    }
}
