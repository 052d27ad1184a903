//! Directed graphs as values.

use crate::language::eval::kind::{Kind, Record, stored_as_printed};
use crate::language::eval::{Value, display};
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::search::boards::digraph::Digraph;
use std::sync::Arc;

impl Value {
    pub fn as_digraph(&self) -> Option<&Arc<Digraph>> {
        self.as_object()
    }
}

impl From<Digraph> for Value {
    fn from(graph: Digraph) -> Value {
        Value::object(Arc::new(graph))
    }
}

pub fn arc_list(graph: &Digraph) -> Value {
    graph.arcs().iter().map(|ends| ends.iter().map(|&end| &graph.names()[end]).collect::<Value>()).collect()
}

impl Kind for Arc<Digraph> {
    fn name(&self) -> &'static str {
        "digraph"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.call("digraph", |writer| {
            writer.separated(&[self.names().iter().collect(), arc_list(self)], ", ", display::write)
        })
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let name = |record: &mut Record, vertex: usize| record.value(&(&self.names()[vertex]).into());
        record.list(0..self.names().len(), name).map(|vertices| record.add("vertices", vertices))?;
        record.list(self.arcs(), |record, ends| record.list(*ends, name)).map(|arcs| record.add("arcs", arcs))
    }

    fn spelling(&self) -> Option<&str> {
        Some("")
    }
}
