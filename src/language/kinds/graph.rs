//! Graphs and their vertices as values.

use crate::language::eval::Value;
use crate::language::eval::display;
use crate::language::eval::kind::{Kind, Record, stored_as_printed};
use crate::language::eval::value::subgraph::Subgraph;
use crate::language::render::Writer;
use crate::platform::budget::{Budget, Computed};
use crate::search::boards::graph::{Graph, Vertex};
use std::sync::Arc;

/// How deeply lists may nest in a vertex's name.
const NAME_DEPTH: usize = 8;

impl From<&Vertex> for Value {
    fn from(vertex: &Vertex) -> Value {
        match vertex {
            Vertex::Number(n) => Value::Integer(*n),
            Vertex::Text(text) => (&**text).into(),

            Vertex::List(items) => items.iter().collect(),
        }
    }
}

impl Value {
    pub fn as_vertex(&self, budget: &Budget) -> Computed<Option<Vertex>> {
        self.vertex_within(NAME_DEPTH, budget)
    }

    fn vertex_within(&self, depth: usize, budget: &Budget) -> Computed<Option<Vertex>> {
        // A name is copied, so a part that is shared takes room each time.
        budget.reserve(64 + self.bulk())?;
        Ok(match self {
            Value::Integer(n) => Some(Vertex::Number(*n)),
            Value::Text(text) => Some(Vertex::Text(text.as_str().into())),
            Value::List(items) if depth > 0 => {
                let parts = items.iter().map(|item| item.vertex_within(depth - 1, budget));
                parts.collect::<Computed<Option<_>>>()?.map(Vertex::List)
            }
            _ => None,
        })
    }
}

impl From<Graph> for Value {
    fn from(graph: Graph) -> Value {
        Subgraph::value(Arc::new(graph))
    }
}

pub fn edge_list(graph: &Graph) -> Value {
    graph.edges().map(|ends| ends.map(|end| &graph.names()[end]).into_iter().collect::<Value>()).collect()
}

impl Kind for Subgraph {
    fn name(&self) -> &'static str {
        "graph"
    }

    stored_as_printed!();

    fn record(&self, record: &mut Record) -> Computed<()> {
        let name = |record: &mut Record, vertex: usize| record.value(&(&self.graph().names()[vertex]).into());
        record.list(0..self.graph().order(), name).map(|vertices| record.add("vertices", vertices))?;
        record
            .list(self.graph().edges(), |record, ends| record.list(ends, name))
            .map(|edges| record.add("edges", edges))
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.call("graph", |writer| {
            writer.separated(&[self.graph().names().iter().collect(), edge_list(self.graph())], ", ", display::write)
        })
    }
}
