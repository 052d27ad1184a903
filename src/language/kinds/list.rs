//! Lists. A range is promoted to one when the two are compared.

use super::game;
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::operators::listing_order;
use crate::language::eval::value::collections::length;
use crate::language::eval::value::list::List;
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::theory::number::IBig;
use crate::theory::short::Engine;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::BuildHasher;

impl Kind for List {
    fn name(&self) -> &'static str {
        "list"
    }

    fn abilities(&self) -> Abilities {
        Abilities::COLLECTION
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push("[")?;
        write_items(writer, self)?;
        writer.push("]")
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.values(self.iter()).map(|items| record.add("items", items))
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::listed("[", self.iter().cloned(), "]"))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.iter().for_each(keep);
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let Some(count) = copies(operator, a, b) else { return with_switch(it, operator, a, b) };
        let total = self.len().saturating_mul(count);
        it.reserve_values(total)?;
        Ok(Some(self.iter().cycle().take(total).cloned().collect()))
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        (prefix == Prefix::Switch).then(|| game::switch(it, self)).transpose()
    }

    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(Some(a.address() == b.address() || length(a) == length(b) && first_difference(it, a, b)?.is_none()))
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        at_most(it, a, b).map(Some)
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        let other = other.as_slice();
        for (x, y) in self.iter().zip(other).filter(|(x, y)| x != y) {
            let order = engine.budget.deeper(|| listing_order(engine, x, y))?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(self.len().cmp(&other.len()))
    }
}

pub(super) fn write_items(writer: &mut Writer, items: &[Value]) -> Computed<()> {
    writer.engine.budget.deeper(|| writer.separated(items, ", ", display::write))
}

/// How often the operand that is no integer is to be repeated.
pub(super) fn copies(operator: Operator, a: &Value, b: &Value) -> Option<usize> {
    let count = a.as_integer().or_else(|| b.as_integer()).filter(|_| operator == Operator::Multiply)?;
    Some(usize::try_from(count.max(IBig::ZERO)).unwrap_or(usize::MAX))
}

/// A game plus the switch of a list or a set, as in `3 +- (1, 1*)`.
pub(super) fn with_switch(it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
    if operator != Operator::Switch || !a.compares_with_games() {
        return Ok(None);
    }
    let switch = it.prefix(Prefix::Switch, b)?;
    it.operate(Operator::Add, a.clone(), &switch).map(Some)
}

/// The order of a dictionary, for two lists or ranges.
pub(super) fn at_most(it: &mut Interpreter, a: &Value, b: &Value) -> Run<bool> {
    match first_difference(it, a, b)? {
        Some((_, x, y)) => it.deeper(|it| it.at_most(&x, &y)),
        None => Ok(length(a) <= length(b)),
    }
}

/// The first pair of unequal items of two lists or ranges, and its offset.
pub fn first_difference(it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<(usize, Value, Value)>> {
    for (index, (x, y)) in it.iterate(a)?.zip(it.iterate(b)?).enumerate() {
        // What is the same is equal, and sameness is found without visiting a shared part twice.
        let is_same = x.is_collection() && FxBuildHasher.hash_one(&x) == FxBuildHasher.hash_one(&y) && x == y;
        it.handle(&x)?;
        if !is_same && !it.deeper(|it| it.equal(&x, &y))? {
            return Ok(Some((index, x, y)));
        }
    }
    Ok(None)
}
