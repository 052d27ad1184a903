//! Families of graphs, changes to graphs, and telling them apart.

use super::counting::power;
use super::graphs::{ANY_GRAPH, fault};
use super::{Call, Topic, function};
use crate::language::eval::Value;
use crate::language::eval::failure::Run;
use crate::language::eval::operators::listing_order;
use crate::language::eval::types::Type;
use crate::language::eval::value::collections::small_length;
use crate::search::boards::graph::{Graph, Vertex};
use crate::search::boards::{graph6, isomorphism};

const SOME_GRAPH: Type = Type::Either(&[Type::Graph, Type::Named("digraph")]);

pub static TOPIC: Topic = Topic {
    title: "More on graphs",
    functions: &[
        function("canonical_graph", &[("g", Type::Edges), ("colours?", Type::Either(&[Type::Collection, Type::Text]))], Type::Either(&[Type::Graph, Type::List(&Type::Anything)]))
.says("A renumbered graph, equal for isomorphic graphs and only for them. With a colour for each vertex, it is `[graph, colours]`, equal just if an isomorphism keeps the colours.")
.runs(canonical)
.words("isomorphism labelling")
            .examples(&[("canonical_graph(cycle(4)) == canonical_graph(grid_graph(2, 2))", "true"), ("canonical_graph(path(3), [1, 0, 0]) == canonical_graph(path(3), [0, 0, 1])", "true")]),
        function(
            "graph6",
            &[("x", Type::Either(&[Type::Edges, Type::Text]))],
            Type::Either(&[Type::Text, Type::Graph, Type::Named("digraph")]),
        )
        .says("The graph that a string spells in graph6, sparse6 or digraph6; or the graph6 string of a graph.")
        .runs(|call| {
            let budget = &call.it.engine.budget;
            if !call.arguments[0].is_text() {
                return Ok(graph6::write(budget, &*call.graph(0)?)?.into());
            }
            let help = "one graph looks like \"D?{\"; `lines(text)` separates those of a file";
            let text = call.str(0)?;
let graph = graph6::read(budget, text)?.or(graph6::read_sparse(budget, text)?).map(Value::from);
graph.or(graph6::read_directed(budget, text)?.map(Value::from)).ok_or_else(|| fault("this is not a graph in graph6, nor one in digraph6, nor one in sparse6 without loops or repeated edges", help, 0, None))
        })
        .words("nauty geng g6")
        .examples(&[("graph6(complete(4))", "C~"), ("len(edges(graph6(\"D?{\")))", "4")]),
        function(
            "degree",
            &[("g", Type::Either(&[Type::Edges, Type::Game])), ("vertex?", Type::Anything)],
            Type::Either(&[Type::Natural, Type::List(&Type::Natural), Type::Game]),
        )
        .says("The number of a vertex's neighbours in a graph; or how loopy a game is, which is `upsum(g, -g)`.")
        .runs(degree)
        .words("valency")
        .on_small(|_, graph, name, _| {
            graph.with_vertex(name).map(|(graph, vertex)| Value::Integer(graph.degree(vertex).into()))
        })
        .examples(&[("degree(path(3), 2)", "2"), ("degree(1 + under) == over", "true")]),
        function("delete_vertex", &[("g", ANY_GRAPH), ("vertex", Type::Anything)], SOME_GRAPH)
            .says("A graph without a vertex and its edges.")
            .runs(|call| {
                without_vertices(call, |names| Ok(vec![call.vertex_among(names, &call.arguments[1], 1, None)?]))
            })
            .words("remove deletion")
            .on_small(|_, graph, name, _| {
                graph.with_vertex(name).map(|(graph, vertex)| graph.induced(graph.vertices ^ 1 << vertex))
            })
            .examples(&[("delete_vertex(path(3), 1)", "graph([2, 3], [[2, 3]])")]),
        function("delete_vertices", &[("g", ANY_GRAPH), ("vertices", Type::Collection)], SOME_GRAPH)
            .says("A graph without some vertices and their edges.")
            .runs(|call| without_vertices(call, |names| call.vertices_among(names, 1)))
            .words("remove deletion")
            .on_small(|_, graph, names, _| {
                graph.with_vertices(names).map(|(graph, gone)| graph.induced(graph.vertices ^ gone))
            })
            .examples(&[("delete_vertices(path(3), [1, 2])", "graph([3], [])")]),
        function("delete_edge", &[("g", Type::Edges), ("edge", Type::Collection)], Type::Graph)
            .says("A graph without an edge, which is a pair of vertices.")
            .runs(without_edge)
            .words("remove deletion")
            .on_small(|_, graph, ends, _| { let (graph, ends) = graph.with_vertices(ends).filter(|_| small_length(ends) == Some(2))?; graph.without_edge(ends) })
            .examples(&[("edges(delete_edge(path(3), [2, 1]))", "[[2, 3]]")]),
        function("star_graph", &[("n", Type::Natural)], Type::Graph)
            .says("The graph in which vertex 1 is joined to n others.")
            .runs(|call| bipartite(call, 1, call.count(0)?))
            .words("claw")
            .examples(&[("edges(star_graph(2))", "[[1, 2], [1, 3]]")]),
        function("complete_bipartite", &[("m", Type::Natural), ("n", Type::Natural)], Type::Graph)
            .says("The graph that joins each of m vertices to each of n more.")
            .runs(|call| bipartite(call, call.count(0)?, call.count(1)?))
            .words("biclique")
            .examples(&[("edges(complete_bipartite(2, 1))", "[[1, 3], [2, 3]]")]),
        function("wheel", &[("n", Type::Natural)], Type::Graph)
            .says("The cycle of n vertices, and one more that is joined to them all.")
            .runs(|call| {
                let n = call.count(0)?;
                let edges = (0..n).flat_map(|end| [[end, (end + 1) % n], [end, n]]);
                Ok(Graph::numbered(&call.it.engine.budget, n.saturating_add(1), 2, edges)?.into())
            })
            .words("graph hub")
            .examples(&[("wheel(3) == complete(4)", "true")]),
        function("hypercube", &[("n", Type::Natural)], Type::Graph)
            .says("The graph of the corners of a cube in n dimensions.")
            .runs(|call| {
                let n = call.count(0)?;
                let edges = (0..power(2, n)).flat_map(|corner| (0..n).map(move |axis| [corner, corner | (1 << axis)]));
                Ok(Graph::numbered(&call.it.engine.budget, power(2, n), n, edges)?.into())
            })
            .examples(&[("hypercube(2) == grid_graph(2, 2)", "true")]),
        function("petersen", &[], Type::Graph)
            .says("The Petersen graph.")
            .runs(|call| super::graph_building::petersen(call, 5, 2))
            .examples(&[("len(edges(petersen()))", "15")]),
    ],
};

pub(super) fn prepare_copy(call: &Call, graph: &Graph) -> Run<()> {
    let size = graph.order() + graph.size();
    call.it.engine.budget.spend(size)?;
    Ok(call.it.engine.budget.reserve(64 * size)?)
}

fn canonical(call: &mut Call) -> Run<Value> {
    let (graph, engine) = (call.graph(0)?, &call.it.engine);
    if !call.is_given(1) {
        return Ok(isomorphism::canonical(&engine.budget, &graph)?.into());
    }
    let colours = call.items(1)?;
    if colours.len() != graph.order() {
        let message = format!("the graph has {} vertices, but there are {} colours", graph.order(), colours.len());
        return Err(fault(message, "list a colour for each of `vertices(g)`, in that order", 1, None));
    }
    // Each colour is known by its place in an order that depends on the colours alone.
    let (mut kinds, mut ranks) = (Vec::<&Value>::new(), Vec::with_capacity(colours.len()));
    for is_ranking in [false, true] {
        for (member, colour) in colours.iter().enumerate() {
            let (mut low, mut high) = (0, kinds.len());
            while low < high {
                let middle = low.midpoint(high);
                (low, high) = if kinds[middle] != colour && listing_order(engine, kinds[middle], colour)?.is_lt() {
                    (middle + 1, high)
                } else {
                    (low, middle)
                };
            }
            match kinds.get(low) {
                Some(&known) if known == colour => ranks.extend(is_ranking.then_some(low)),
                Some(known) if listing_order(engine, known, colour)?.is_eq() => {
                    return Err(fault(
                        format!("{} cannot be a colour", colour.described()),
                        "use numbers or strings",
                        1,
                        Some(member),
                    ));
                }
                _ => kinds.insert(low, colour),
            }
        }
    }
    let (graph, ranks) = isomorphism::coloured(&engine.budget, &graph, &ranks)?;
    Ok(vec![graph.into(), ranks.into_iter().map(|rank| kinds[rank].clone()).collect::<Value>()].into())
}

fn degree(call: &mut Call) -> Run<Value> {
    match call.is_given(1) {
        false if call.arguments[0].compares_with_games() => super::loopy::degree(call),
        false => Err(fault("`degree` needs a game, or a graph and a vertex", "write `degree(g, u)`", 0, None)),
        true => {
            let graph = call.graph(0)?;
            Ok(graph.neighbors(call.vertex(&graph, &call.arguments[1], 1, None)?).len().into())
        }
    }
}

fn without_edge(call: &mut Call) -> Run<Value> {
    let (graph, mut ends) = super::graph_building::with_ends(call)?;
    ends.sort_unstable();
    if !graph.neighbors(ends[0]).contains(&ends[1]) {
        return Err(fault("the graph has no such edge", "`edges(g)` lists them", 1, None));
    }
    Ok(Graph::new(graph.names().to_vec(), graph.edges().filter(|edge| edge[..] != ends[..])).into())
}

/// `find` gives the vertices in order.
fn without_vertices(call: &Call, find: impl FnOnce(&[Vertex]) -> Run<Vec<usize>>) -> Run<Value> {
    let kept = |names: &[Vertex]| {
        find(names).map(|gone| Vec::from_iter((0..names.len()).filter(|vertex| gone.binary_search(vertex).is_err())))
    };
    if let Some(graph) = call.arguments[0].as_digraph() {
        call.it.engine.budget.reserve(64 * (graph.names().len() + graph.arcs().len()))?;
        return Ok(graph.restricted(&kept(graph.names())?).into());
    }
    let graph = call.graph(0)?;
    prepare_copy(call, &graph)?;
    Ok(graph.restricted(&kept(graph.names())?).into())
}

fn bipartite(call: &Call, m: usize, n: usize) -> Run<Value> {
    let order = m.saturating_add(n);
    let edges = (0..m).flat_map(|a| (m..order).map(move |b| [a, b]));
    Ok(Graph::numbered(&call.it.engine.budget, order, m.min(n), edges)?.into())
}
