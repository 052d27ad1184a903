//! Sets, which go by sameness.

use super::{game, list};
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::operators::{are_alike, unlike};
use crate::language::eval::scoring::Atom;
use crate::language::eval::value::collections::Set;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::Writer;
use crate::language::syntax::symbols::{CLOSE_BRACE, OPEN_BRACE};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;
use std::cmp::Ordering;

impl Kind for Set {
    fn name(&self) -> &'static str {
        "set"
    }

    fn abilities(&self) -> Abilities {
        Abilities::COLLECTION
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.sign(&OPEN_BRACE)?;
        list::write_items(writer, &self.listed(writer.engine)?)?;
        writer.sign(&CLOSE_BRACE)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        self.listed(record.engine)?.record(record)
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        Ok(Stored::listed("{", self.listed(engine)?.iter().cloned(), "}"))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.members.iter().for_each(keep);
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        match (operator, a, b) {
            (Operator::Subtract, Value::Set(a), Value::Set(b)) => {
                it.set_of(a.members.difference(&b.members).cloned()).map(Some)
            }
            // `∅²`
            (Operator::Power | Operator::NimSum, Value::Set(empty), _)
                if empty.members.is_empty()
                    && let Some(score) = b.as_number() =>
            {
                Ok(Some(Value::object(Atom(score))))
            }
            _ => list::with_switch(it, operator, a, b),
        }
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        (prefix == Prefix::Switch).then(|| game::switch(it, &self.listed(&it.engine)?)).transpose()
    }

    fn at_most(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(if let (Value::Set(a), Value::Set(b)) = (a, b) { Some(a.members.is_subset(&b.members)) } else { None })
    }

    fn contains(&self, it: &mut Interpreter, item: &Value) -> Run<Option<bool>> {
        let item = &it.unevaluated(item.clone());
        match self.members.first() {
            _ if self.members.contains(item) => Ok(Some(true)),
            Some(first) if !self.members.iter().any(|member| are_alike(member, item)) => unlike(item, first),
            _ => Ok(Some(false)),
        }
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        let Value::Set(other) = other else { return Ok(Ordering::Equal) };
        let listed = |set: &Set| engine.budget.deeper(|| set.listed(engine));
        listed(self)?.listing_order(engine, &Value::List(listed(other)?))
    }
}
