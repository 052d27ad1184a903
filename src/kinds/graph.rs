//! Graphs and their vertices as values.

use crate::budget::{Budget, Computed};
use crate::eval::Value;
use crate::eval::display;
use crate::eval::kind::{Kind, Record, Stored};
use crate::position::graph::{Graph, Vertex};
use crate::render::Writer;
use crate::theory::short::Engine;
use std::sync::{Arc, LazyLock};

/// How deeply lists may nest in a vertex's name.
const NAME_DEPTH: usize = 8;

impl From<&Vertex> for Value {
    fn from(vertex: &Vertex) -> Value {
        match vertex {
            Vertex::Number(n) => Value::Integer(*n),
            Vertex::Text(text) => (&**text).into(),
            Vertex::List(items) if let [Vertex::Number(row), Vertex::Number(column)] = items[..] => cell([row, column]),
            Vertex::List(items) => items.iter().collect(),
        }
    }
}

/// A row and a column, from 1. Rules list cells all the time, so those of small boards are made once, and shared.
pub fn cell(place: [i64; 2]) -> Value {
    const SIDE: i64 = 16;
    fn pair(place: [i64; 2]) -> Value {
        place.into_iter().map(Value::Integer).collect()
    }
    static SHARED: LazyLock<Vec<Value>> =
        LazyLock::new(|| (0..SIDE * SIDE).map(|index| pair([1 + index / SIDE, 1 + index % SIDE])).collect());
    match place {
        [row @ 1..=SIDE, column @ 1..=SIDE] => SHARED[((row - 1) * SIDE + column - 1) as usize].clone(),
        _ => pair(place),
    }
}

/// Finds a vertex that is named by a cell, without copying the name.
pub fn index_of_cell(graph: &Graph, name: &Value) -> Option<usize> {
    let Value::List(pair) = name else { return None };
    let [Value::Integer(row), Value::Integer(column)] = pair[..] else { return None };
    let wanted = [row, column].map(Vertex::Number);
    let order = |vertex: &Vertex| match vertex {
        Vertex::List(items) if let [Vertex::Number(a), Vertex::Number(b)] = items[..] => (a, b).cmp(&(row, column)),
        Vertex::List(items) => items[..].cmp(&wanted),
        Vertex::Number(_) | Vertex::Text(_) => std::cmp::Ordering::Less,
    };
    graph.names().binary_search_by(order).ok()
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

    pub fn as_graph(&self) -> Option<&Arc<Graph>> {
        self.as_object()
    }
}

impl From<Graph> for Value {
    fn from(graph: Graph) -> Value {
        Value::object(Arc::new(graph))
    }
}

pub fn edge_list(graph: &Graph) -> Value {
    graph.edges().map(|ends| ends.map(|end| &graph.names()[end]).into_iter().collect::<Value>()).collect()
}

impl Kind for Arc<Graph> {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::AsPrinted)
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn record(&self, record: &mut Record) -> Computed<()> {
        let name = |record: &mut Record, vertex: usize| record.value(&(&self.names()[vertex]).into());
        record.list(0..self.order(), name).map(|vertices| record.add("vertices", vertices))?;
        record.list(self.edges(), |record, ends| record.list(ends, name)).map(|edges| record.add("edges", edges))
    }

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word("graph")?;
        writer.push("(")?;
        writer.separated(&[self.names().iter().collect(), edge_list(self)], ", ", display::write)?;
        writer.push(")")
    }
}
