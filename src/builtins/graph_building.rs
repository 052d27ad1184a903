//! Listing graphs, making new ones from old, and asking about their shape.

use super::graph_tools::prepare_copy;
use super::graphs::fault;
use super::{Call, Topic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::types::{Parameter, Type};
use crate::language::eval::{Run, Value};
use crate::search::boards::census;
use crate::search::boards::graph::Graph;
use crate::search::boards::isomorphism::missing_edges;
use itertools::iproduct;

const ONE: &[Parameter] = &[("g", Type::Edges)];
const TWO: &[Parameter] = &[("g", Type::Edges), ("h", Type::Edges)];
const WITH_EDGE: &[Parameter] = &[("g", Type::Edges), ("edge", Type::Collection)];
/// Beyond these there are over a hundred million.
const MOST_VERTICES: usize = 10;
const MOST_IN_A_TREE: usize = 24;

pub static TOPIC: Topic = Topic {
    title: "Listing and building graphs",
    functions: &[
        function("graphs", &[("n", Type::Natural), ("connected?", Type::Truth)], Type::List(&Type::Graph))
            .says("One graph on the vertices 1 to n of each isomorphism class, those with fewer edges first.")
            .runs(|call| {
                let (order, is_connected) = (order(call, MOST_VERTICES)?, call.flag(1)?);
                let all = census::graphs(&call.it.engine.budget, order)?;
                listed(call, order, all.filter(|graph| !is_connected || graph.is_connected()))
            })
            .words("all enumerate geng census")
            .examples(&[("[len(graphs(5)), len(graphs(5, connected = true))]", "[34, 21]")]),
        function("trees", &[("n", Type::Natural)], Type::List(&Type::Graph))
            .says("One tree on the vertices 1 to n of each isomorphism class.")
            .runs(|call| {
                let order = order(call, MOST_IN_A_TREE)?;
                listed(call, order, census::trees(&call.it.engine.budget, order)?)
            })
            .words("all enumerate census")
            .examples(&[("[len(trees(n)) for n in 1..8]", "[1, 1, 1, 2, 3, 6, 11, 23]")]),
        function("cartesian_product", TWO, Type::Graph)
            .says("The graph with a copy of `h` for each vertex of `g`, joined as those are. Its vertices are numbered from 1, copy by copy.")
            .runs(|call| {
                let (g, h) = (call.graph(0)?, call.graph(1)?);
                let (size, degree) = (h.order(), g.size() / g.order().max(1) + h.size() / h.order().max(1) + 1);
                let within = (0..g.order()).flat_map(|copy| h.edges().map(move |ends| ends.map(|end| copy * size + end)));
                let between = iproduct!(g.edges(), 0..size).map(|(copies, vertex)| copies.map(|copy| copy * size + vertex));
                Ok(Graph::numbered(&call.it.engine.budget, g.order().saturating_mul(size), degree, within.chain(between))?.into())
            })
            .words("box prism")
            .examples(&[("cartesian_product(path(2), path(3)) == grid_graph(2, 3)", "true")]),
        function("disjoint_union", TWO, Type::Graph)
            .says("Two graphs side by side. The vertices are numbered from 1, those of `g` first.")
            .runs(|call| {
                let (g, h) = (call.graph(0)?, call.graph(1)?);
                prepare_copy(call, &g).and_then(|()| prepare_copy(call, &h))?;
                let edges = g.edges().chain(h.edges().map(|ends| ends.map(|end| g.order() + end)));
                Ok(Graph::on_numbers(g.order() + h.order(), edges).into())
            })
            .examples(&[("edges(disjoint_union(path(2), path(2)))", "[[1, 2], [3, 4]]")]),
        function("complement", ONE, Type::Graph)
            .says("The graph with just the edges that this one lacks.")
            .runs(|call| {
                let graph = call.graph(0)?;
                call.it.engine.budget.reserve(graph.order().saturating_mul(graph.order()).saturating_mul(32))?;
                Ok(Graph::new(graph.names().to_vec(), missing_edges(&graph)).into())
            })
            .examples(&[("edges(complement(path(3)))", "[[1, 3]]")]),
        function("add_edge", WITH_EDGE, Type::Graph)
            .says("A graph with an edge between two of its vertices, if it has none there yet.")
            .runs(|call| {
                let (graph, ends) = with_ends(call)?;
                Ok(Graph::new(graph.names().to_vec(), graph.edges().chain([ends])).into())
            })
            .examples(&[("add_edge(path(3), [1, 3]) == cycle(3)", "true")]),
        function("contract_edge", WITH_EDGE, Type::Graph)
            .says("A graph with the ends of an edge made one vertex, which has the name of the first.")
            .runs(|call| {
                let (graph, [kept, gone]) = with_ends(call)?;
                if !graph.neighbors(kept).contains(&gone) {
                    return Err(fault("the graph has no such edge", "`edges(g)` lists them", 1, None));
                }
                let joined = graph.edges().chain(graph.neighbors(gone).iter().map(|&near| [kept, near]));
                let rest = Vec::from_iter((0..graph.order()).filter(|&vertex| vertex != gone));
                Ok(Graph::new(graph.names().to_vec(), joined).restricted(&rest).into())
            })
            .words("merge minor")
            .examples(&[("contract_edge(path(3), [1, 2])", "graph([1, 3], [[1, 3]])")]),
        function("generalized_petersen", &[("n", Type::Natural), ("k", Type::Natural)], Type::Graph)
            .says("The cycle of the vertices 1 to n, each joined to one of n more, among which each is joined to the k-th next.")
            .runs(|call| match (call.count(0)?, call.count(1)?) {
                (n @ 3.., k @ 1..) if k < n => petersen(call, n, k),
                _ => Err(fault("`n` must be at least 3, and `k` from 1 to n - 1", "the Petersen graph has 5 and 2", 1, None)),
            })
            .also(&["generalised_petersen"])
            .examples(&[("generalized_petersen(5, 2) == petersen()", "true")]),
        function("distance", &[("g", Type::Edges), ("u", Type::Anything), ("w", Type::Anything)], Type::Either(&[Type::Natural, Type::Named("infinity")]))
            .says("The fewest edges on a path between two vertices, or `inf` if there is no path.")
            .runs(|call| {
                let graph = call.graph(0)?;
                let [from, to] = [1, 2].map(|index| call.vertex(&graph, &call.arguments[index], index, None));
                call.it.engine.budget.spend(graph.order() + graph.size())?;
                Ok(graph.distances([from?])[to?].map_or_else(crate::language::kinds::infinity::positive, Value::from))
            })
            .words("shortest path")
            .examples(&[("distance(cycle(9), 1, 6)", "4")]),
        function("is_connected", ONE, Type::Truth)
            .says("Whether paths join all of a graph's vertices.")
            .runs(|call| Ok(call.graph(0)?.is_connected().into()))
            .examples(&[("is_connected(complement(path(3)))", "false")]),
        function("is_bipartite", ONE, Type::Truth)
            .says("Whether a graph has no cycle of odd length.")
            .runs(|call| {
                let graph = call.graph(0)?;
                let distances = graph.distances(0..graph.order());
                Ok(graph.edges().all(|[a, b]| distances[a] != distances[b]).into())
            })
            .words("two colourable")
            .examples(&[("[is_bipartite(cycle(n)) for n in 3..4]", "[false, true]")]),
    ],
};

pub(super) fn petersen(call: &Call, n: usize, step: usize) -> Run<Value> {
    let edges = (0..n).flat_map(|k| [[k, (k + 1) % n], [k, k + n], [k + n, (k + step) % n + n]]);
    Ok(Graph::numbered(&call.it.engine.budget, n.saturating_mul(2), 2, edges)?.into())
}

fn order(call: &Call, most: usize) -> Run<usize> {
    let error = || Diagnostic::new("there are too many of these to list").severity(Severity::Limit);
    Some(call.count(0)?)
        .filter(|&order| order <= most)
        .ok_or_else(|| error().help(format!("they are listed up to {most} vertices")).into())
}

fn listed(call: &Call, order: usize, graphs: impl Iterator<Item = Graph>) -> Run<Value> {
    let budget = &call.it.engine.budget;
    budget.reserve(graphs.size_hint().1.unwrap_or(0).saturating_mul(64 * order))?;
    graphs.map(|graph| Ok(budget.spend(4 * order).map(|()| Value::from(graph))?)).collect()
}

/// The graph, and two different vertices of it in the order given.
pub(super) fn with_ends(call: &Call) -> Run<(std::sync::Arc<Graph>, [usize; 2])> {
    let (graph, ends) = (call.graph(0)?, call.items(1)?);
    prepare_copy(call, &graph)?;
    match &ends[..] {
        [a, b] if a != b => {
            Ok((graph.clone(), [call.vertex(&graph, a, 1, Some(0))?, call.vertex(&graph, b, 1, Some(1))?]))
        }
        _ => Err(fault("an edge is a pair of different vertices", "write it like `[1, 2]`", 1, None)),
    }
}
