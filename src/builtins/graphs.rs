//! Making graphs, and reading them from arguments.

use super::{Call, Topic, function};
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::Value;
use crate::language::eval::failure::{Failure, Run};
use crate::language::eval::types::Type;

use crate::language::kinds::digraph::arc_list;
use crate::language::kinds::graph::edge_list;
use crate::search::boards::digraph::{Digraph, Direction};
use crate::search::boards::graph::{Graph, Vertex};
use crate::search::boards::graph6;
use std::sync::Arc;

const DIGRAPH: Type = Type::Named("digraph");
pub const ANY_GRAPH: Type = Type::Either(&[Type::Edges, DIGRAPH]);

pub static TOPIC: Topic = Topic {
    title: "Graphs",
    functions: &[
        function("graph", &[("vertices", Type::Collection), ("edges?", Type::Collection)], Type::Graph)
            .says(
                "An undirected graph. A vertex is an integer, a string or a list of them; an edge is a pair of \
                 vertices.",
            )
            .runs(|call| {
                if call.given(1).is_none()
                    && matches!(&call.arguments[0], Value::Text(text) if graph6::split(text.as_str()).is_some())
                {
                    let warning = Diagnostic::new("`graph` makes a vertex of each character of this string");
                    call.it
                        .output
                        .warn("graph6 as vertices", warning.help("to read it as graph6, write `graph6(text)`"));
                }
                let names = call.items(0)?;
                let names = names.iter().enumerate().map(|(member, name)| call.vertex_name(name, 0, Some(member)));
                let names = names.collect::<Run<_>>()?;
                if call.given(1).is_none() && call.items(0)?.iter().any(|name| matches!(name, Value::List(_))) {
                    let help = "write `graph(vertices, edges)`, with `[]` for no edges";
                    return Err(fault("`graph` needs the vertices first, and then the edges", help, 0, None));
                }
                let edges = call.optional(1, Call::edges)?.unwrap_or_default();
                Ok(graph_of(names, &edges, 1)?.into())
            })
            .examples(&[("graph(1..3, [[2, 1]])", "graph([1, 2, 3], [[1, 2]])")]),
        function("digraph", &[("vertices", Type::Collection), ("arcs", Type::Collection)], Type::Named("digraph"))
            .says("A directed graph, which may have loops. An arc is a pair of vertices, from the first to the second.")
            .runs(|call| {
                let names = call
                    .items(0)?
                    .iter()
                    .enumerate()
                    .map(|(member, name)| call.vertex_name(name, 0, Some(member)))
                    .collect::<Run<_>>()?;
                let (names, arcs) = numbered(names, &call.pairs(1, true)?, 1)?;
                Ok(Digraph::new(names, arcs).into())
            })
            .words("directed arrows")
            .examples(&[("digraph(1..2, [[2, 1], [1, 1]])", "digraph([1, 2], [[1, 1], [2, 1]])")]),
        function("successors", &[("g", DIGRAPH), ("vertex", Type::Anything)], Type::List(&Type::Anything))
            .says("The vertices that a digraph's arcs lead to from this one, as a sorted list.")
            .runs(|call| next(call, Direction::Forwards))
            .words("out neighbours")
            .examples(&[("successors(digraph(1..3, [[1, 2], [3, 1]]), 1)", "[2]")]),
        function("predecessors", &[("g", DIGRAPH), ("vertex", Type::Anything)], Type::List(&Type::Anything))
            .says("The vertices from which a digraph's arcs lead to this one, as a sorted list.")
            .runs(|call| next(call, Direction::Backwards))
            .words("in neighbours")
            .examples(&[("predecessors(digraph(1..3, [[1, 2], [3, 1]]), 1)", "[3]")]),
        function("vertices", &[("g", ANY_GRAPH)], Type::List(&Type::Anything))
            .says("The vertices of a graph, as a sorted list.")
            .runs(|call| match call.arguments[0].as_digraph() {
                Some(graph) => Ok(graph.names().iter().collect()),
                None => Ok(call.graph(0)?.names().iter().collect()),
            })
            .words("nodes")
            .on_small(|it, graph, _, _| {
                graph.as_small_graph().and_then(|graph| graph.names(graph.vertices, &it.engine.budget))
            })
            .examples(&[("vertices(path(3))", "[1, 2, 3]")]),
        function("edges", &[("g", ANY_GRAPH)], Type::List(&Type::List(&Type::Anything)))
            .says("The edges of a graph or the arcs of a digraph, as a sorted list of pairs.")
            .runs(|call| {
                call.arguments[0]
                    .as_digraph()
                    .map_or_else(|| Ok(edge_list(&*call.graph(0)?)), |graph| Ok(arc_list(graph)))
            })
            .on_small(|it, graph, _, _| graph.as_small_graph()?.edge_list(&it.engine.budget))
            .examples(&[("edges(path(3))", "[[1, 2], [2, 3]]")]),
        function("path", &[("n", Type::Natural)], Type::Graph)
            .says("The graph with the vertices 1 to n in a line.")
            .runs(|call| {
                let n = call.count(0)?;
                Ok(Graph::numbered(&call.it.engine.budget, n, 1, (1..n).map(|end| [end - 1, end]))?.into())
            })
            .examples(&[("path(3)", "graph([1, 2, 3], [[1, 2], [2, 3]])")]),
        function("cycle", &[("n", Type::Natural)], Type::Graph)
            .says("The graph with the vertices 1 to n in a ring.")
            .runs(|call| {
                let n = call.count(0)?;
                Ok(Graph::numbered(&call.it.engine.budget, n, 1, (0..n).map(|end| [end, (end + 1) % n]))?.into())
            })
            .examples(&[("edges(cycle(4))", "[[1, 2], [1, 4], [2, 3], [3, 4]]")]),
        function("complete", &[("n", Type::Natural)], Type::Graph)
            .says("The graph in which the vertices 1 to n are all adjacent.")
            .runs(|call| {
                let n = call.count(0)?;
                let edges = (0..n).flat_map(|b| (0..b).map(move |a| [a, b]));
                Ok(Graph::numbered(&call.it.engine.budget, n, n / 2, edges)?.into())
            })
            .words("clique")
            .examples(&[("edges(complete(3))", "[[1, 2], [1, 3], [2, 3]]")]),
        function("grid_graph", &[("m", Type::Natural), ("n", Type::Natural)], Type::Graph)
            .says("The grid with m rows and n columns, numbered row by row from 1.")
            .runs(|call| {
                let (rows, columns) = (call.count(0)?, call.count(1)?);
                let order = rows.saturating_mul(columns);
                let across = (0..order).filter(|end| end % columns > 0).map(|end| [end - 1, end]);
                let down = (columns..order).map(|end| [end - columns, end]);
                Ok(Graph::numbered(&call.it.engine.budget, order, 2, across.chain(down))?.into())
            })
            .words("lattice")
            .examples(&[("neighbors(grid_graph(2, 3), 2)", "[1, 3, 5]")]),
    ],
};

/// An error at an argument, or at one of its members.
pub fn fault(message: impl Into<String>, help: &str, index: usize, member: Option<usize>) -> Failure {
    Diagnostic::new(message).help(help).blaming(index, member).into()
}

fn next(call: &mut Call, direction: Direction) -> Run<Value> {
    let graph = call.typed(0, |graph| graph.as_digraph().cloned())?;
    let vertex = call.vertex_among(graph.names(), &call.arguments[1], 1, None)?;
    Ok(graph.next(vertex, direction).map(|near| &graph.names()[near]).collect())
}

fn graph_of(names: Vec<Vertex>, edges: &[[Vertex; 2]], index: usize) -> Run<Graph> {
    numbered(names, edges, index).map(|(names, edges)| Graph::new(names, edges))
}

/// The names in order, and the places of the edges' ends among them. The edges come from the argument `index`.
fn numbered(mut names: Vec<Vertex>, edges: &[[Vertex; 2]], index: usize) -> Run<(Vec<Vertex>, Vec<[usize; 2]>)> {
    names.sort_unstable();
    names.dedup();
    let find = |end: &Vertex, member| {
        names.binary_search(end).map_err(|_| {
            fault(format!("this edge ends at {end}, which is no vertex"), "add it to the vertices", index, Some(member))
        })
    };
    let edges = edges.iter().enumerate().map(|(member, [a, b])| Ok([find(a, member)?, find(b, member)?]));
    let edges = edges.collect::<Run<Vec<_>>>()?;
    Ok((names, edges))
}

impl Call<'_> {
    /// A graph, or a list of edges that stands for one.
    pub fn graph(&self, index: usize) -> Run<Arc<Graph>> {
        match &self.arguments[index] {
            value if let Some(graph) = value.as_graph() => Ok(graph.clone()),
            Value::List(_) | Value::Set(_) => {
                let edges = self.edges(index)?;
                Ok(graph_of(edges.concat(), &edges, index)?.into())
            }
            other => Err(self.needs("a graph or a list of edges", other, index)),
        }
    }

    fn edges(&self, index: usize) -> Run<Vec<[Vertex; 2]>> {
        self.pairs(index, false)
    }

    fn pairs(&self, index: usize, takes_loops: bool) -> Run<Vec<[Vertex; 2]>> {
        let edges = self.items(index)?;
        self.it.engine.budget.reserve(edges.len().saturating_mul(192))?;
        let edge = |(member, edge): (usize, &Value)| {
            let ends = edge.is_collection().then(|| self.it.items(edge)).transpose()?;
            let Some([a, b]) = ends.as_ref().map(|ends| &ends[..]) else {
                return Err(fault("an edge is a pair of vertices", "write it like `[1, 2]`", index, Some(member)));
            };
            if a == b && !takes_loops {
                return Err(fault("an edge cannot join a vertex to itself", "leave this one out", index, Some(member)));
            }
            Ok([self.vertex_name(a, index, Some(member))?, self.vertex_name(b, index, Some(member))?])
        };
        edges.iter().enumerate().map(edge).collect()
    }

    pub fn vertex_name(&self, name: &Value, index: usize, member: Option<usize>) -> Run<Vertex> {
        name.as_vertex(&self.it.engine.budget)?.ok_or_else(|| {
            let help = "a vertex is an integer of up to 18 digits, a string, or a list of those";
            fault(format!("this cannot name a vertex: it is {}", name.described()), help, index, member)
        })
    }

    pub fn vertex(&self, graph: &Graph, name: &Value, index: usize, member: Option<usize>) -> Run<usize> {
        if let Some(found) = crate::language::eval::value::subgraph::index_of(graph, name) {
            return Ok(found);
        }
        self.vertex_among(graph.names(), name, index, member)
    }

    pub fn vertex_among(&self, names: &[Vertex], name: &Value, index: usize, member: Option<usize>) -> Run<usize> {
        let name = self.vertex_name(name, index, member)?;
        names
            .binary_search(&name)
            .map_err(|_| fault(format!("the graph has no vertex {name}"), "`vertices(g)` lists them", index, member))
    }

    /// The listed vertices of `graph`, sorted and distinct.
    pub fn vertices(&self, graph: &Graph, index: usize) -> Run<Vec<usize>> {
        self.vertices_among(graph.names(), index)
    }

    pub fn vertices_among(&self, names: &[Vertex], index: usize) -> Run<Vec<usize>> {
        let given = self.items(index)?;
        let listed = given.iter().enumerate().map(|(member, name)| self.vertex_among(names, name, index, Some(member)));
        let mut listed = listed.collect::<Run<Vec<_>>>()?;
        listed.sort_unstable();
        listed.dedup();
        Ok(listed)
    }
}
