//! Maps, whose keys go by sameness and keep their order.

use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::value::collections::Map;
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::theory::short::Engine;

impl Kind for Map {
    fn name(&self) -> &'static str {
        "map"
    }

    fn abilities(&self) -> Abilities {
        Abilities::COLLECTION
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.call("dict", |writer| display::write(writer, &self.pairs()))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let entries = record.list(self.entries(), |record, (key, value)| record.values([key, value]))?;
        record.add("entries", entries);
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        let openers = std::iter::once("dict([[").chain(std::iter::repeat("], ["));
        let entries = self.entries().iter().zip(openers);
        let parts: Vec<_> =
            entries.flat_map(|((key, value), open)| [(open, key.clone()), (", ", value.clone())]).collect();
        Ok(if parts.is_empty() { Stored::Code("dict([])".into()) } else { Stored::Around(parts, "]])") })
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.entries().iter().flat_map(|(key, value)| [key, value]).for_each(keep);
    }

    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let (Value::Map(x), Value::Map(y)) = (a, b) else { return Ok(None) };
        let theirs: Option<Value> = x.entries().keys().map(|key| y.entries().get(key).cloned()).collect();
        match theirs.filter(|_| x.entries().len() == y.entries().len()) {
            Some(theirs) => it.equal(&x.entries().values().cloned().collect(), &theirs).map(Some),
            None => Ok(Some(false)),
        }
    }

    fn contains(&self, it: &mut Interpreter, key: &Value) -> Run<Option<bool>> {
        Ok(Some(self.entries().contains_key(&*it.as_key(key))))
    }
}
