//! Ranges.

use super::{game, list};
use crate::language::eval::kind::{Abilities, Kind, Record, stored_as_printed};
use crate::language::eval::operators::unlike;
use crate::language::eval::value::range::Range;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::Writer;
use crate::language::syntax::tree::Prefix;
use crate::platform::budget::Computed;
use crate::theory::number::RBig;

impl Kind for Range {
    fn name(&self) -> &'static str {
        "range"
    }

    stored_as_printed!();

    fn abilities(&self) -> Abilities {
        Abilities::COLLECTION
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.separated([&self.first, &self.last], "..", Writer::number)?;
        if self.step == RBig::ONE {
            return Ok(());
        }
        writer.symbol([" by ", " by ", "\\mbox{ by }"])?;
        writer.number(&self.step)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("text", |writer| self.write(writer))?;
        let ends = [("first", &self.first), ("last", &self.last), ("step", &self.step)];
        ends.into_iter().try_for_each(|(name, x)| record.add_text(name, |writer| writer.number(x)))
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        let options = (prefix == Prefix::Switch).then(|| it.items(&Value::Range(self.clone().into()))).transpose()?;
        options.map(|options| game::switch(it, &options)).transpose()
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let (Value::Range(x), Value::Range(y)) = (a, b) else { return Ok(None) };
        let count = &x.count;
        Ok(Some(*count == y.count && (count.is_zero() || x.first == y.first && (count.is_one() || x.step == y.step))))
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        list::at_most(it, a, b).map(Some)
    }

    fn contains(&self, it: &mut Interpreter, item: &Value) -> Run<Option<bool>> {
        if !item.compares_with_games() {
            return unlike(item, &Value::Integer(0));
        }
        let number = it.evaluated(item)?.as_number();
        Ok(Some(number.map_or(Ok(false), |x| Range::contains(self, &it.engine.budget, &x))?))
    }
}
