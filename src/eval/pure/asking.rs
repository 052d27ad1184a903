//! The operations that ask the interpreter when they have no quick way.

use super::exchange::Allowance;
use super::light::{Heap, LONGEST, Light, Slice};
use super::machine::{Ran, Stop};
use super::operators::offset;
use super::program::Operation;
use crate::eval::value::collections::length;
use crate::eval::value::range::range;
use crate::eval::{Interpreter, Run, Value};
use crate::syntax::tree::{Comparison, Operator};

const RESULT: Allowance = Allowance { items: 1 << 14, adopts_graphs: false };
/// The interpreter would have shared a part of a collection, so it is copied only if it is small.
const PART: Allowance = Allowance { items: 64, adopts_graphs: false };

/// The result of the interpreter's work. An error or a warning is for it to find again, with its place.
pub fn ask<T>(it: &mut Interpreter, work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Ran<T> {
    let effects = it.output.effects;
    work(it).ok().filter(|_| it.output.effects == effects).ok_or(Stop::GaveUp)
}

impl Heap {
    /// The interpreter's result on these operands.
    #[inline(never)]
    pub(super) fn slowly(
        &mut self,
        it: &mut Interpreter,
        operands: &[Light],
        allowance: Allowance,
        work: &dyn Fn(&mut Interpreter, &[Value]) -> Run<Value>,
    ) -> Ran<Light> {
        let operands = operands.iter().map(|&operand| self.export(operand));
        let operands = operands.collect::<Option<smallvec::SmallVec<[Value; 4]>>>().ok_or(Stop::GaveUp)?;
        ask(it, |it| work(it, &operands)).map(|result| self.import(&result, allowance))
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, it: &mut Interpreter, operator: Operator, a: Light, b: Light) -> Ran<Light> {
        let slow = |it: &mut Interpreter, given: &[Value]| it.operate(operator, given[0].clone(), &given[1]);
        self.operate(operator, a, b).map_or_else(|| self.slowly(it, &[a, b], RESULT, &slow), Ok)
    }

    #[inline(never)]
    pub(super) fn holds(&mut self, it: &mut Interpreter, comparison: Comparison, a: Light, b: Light) -> Ran<bool> {
        if let Some(holds) = self.compare(comparison, a, b) {
            return Ok(holds);
        }
        let slow =
            |it: &mut Interpreter, given: &[Value]| it.compare(comparison, &given[0], &given[1]).map(Value::from);
        Ok(self.slowly(it, &[a, b], PART, &slow)? == Light::True)
    }

    #[inline(never)]
    pub(super) fn item(&mut self, it: &mut Interpreter, collection: Light, index: Light) -> Ran<Light> {
        let slow = |it: &mut Interpreter, given: &[Value]| it.index(&given[0], &given[1]);
        self.index(collection, index).map_or_else(|| self.slowly(it, &[collection, index], PART, &slow), Ok)
    }

    #[inline(never)]
    pub(super) fn range(&mut self, it: &mut Interpreter, a: Light, b: Light) -> Ran<Light> {
        self.slowly(it, &[a, b], PART, &|it, ends| {
            range(&it.engine.budget, &[ends[0].clone(), ends[1].clone(), Value::Integer(1)])
        })
    }

    /// A copy of a collection with one item changed. Nothing else holds the items of a light one.
    #[inline(never)]
    pub(super) fn with_item(&mut self, it: &mut Interpreter, list: Light, index: Light, item: Light) -> Ran<Light> {
        if let Some(items) = self.listed(list)
            && let Some(at) = offset(index, items.len())
        {
            let copy = self.copy_of(items);
            self.items[copy.places().start + at] = item;
            return Ok(Light::List(copy));
        }
        self.slowly(it, &[list, index, item], RESULT, &|it, given| {
            let mut whole = given[0].clone();
            *it.item_mut(&mut whole, &given[1], true)? = given[2].clone();
            Ok(whole)
        })
    }

    /// The quick form, on up to three arguments. Reading a register whole just after it was written in halves stalls
    /// the processor, and a call of its own makes sure that these are read in halves.
    #[inline(never)]
    pub(super) fn quickly(&mut self, operation: &Operation, a: Light, b: Light, c: Light) -> Option<Light> {
        (operation.quick)(self, [a, b, c].get(..operation.arguments)?)
    }

    #[inline(never)]
    pub(super) fn apply(&mut self, it: &mut Interpreter, operation: &Operation, arguments: &[Light]) -> Ran<Light> {
        (operation.quick)(self, arguments).map_or_else(|| self.apply_slowly(it, operation, arguments), Ok)
    }

    pub(super) fn apply_slowly(
        &mut self,
        it: &mut Interpreter,
        operation: &Operation,
        arguments: &[Light],
    ) -> Ran<Light> {
        self.slowly(it, arguments, RESULT, &operation.slow)
    }

    /// What a loop over the collection visits.
    #[inline(never)]
    pub(super) fn visited(&mut self, it: &mut Interpreter, collection: Light) -> Ran<Slice> {
        if let Some(items) = self.items_of(collection) {
            return Ok(items);
        }
        let collection = self.export(collection).ok_or(Stop::GaveUp)?;
        length(&collection).filter(|length| *length <= LONGEST.into()).ok_or(Stop::GaveUp)?;
        let items: Vec<Light> =
            ask(it, |it| it.items(&collection))?.iter().map(|item| self.import(item, PART)).collect();
        self.slice_of(items).ok_or(Stop::GaveUp)
    }

    /// An empty list or set, as `options` is.
    #[inline]
    pub(super) fn emptied(&self, options: Light) -> Option<Light> {
        match options {
            Light::List(_) | Light::Pair(_) | Light::Cells(_) => Some(Light::List(Slice::EMPTY)),
            Light::Set(_) | Light::Options(_) => Some(Light::Set(Slice::EMPTY)),
            Light::Heavy(place) => match self.heavy(place) {
                Value::List(_) => Some(Light::List(Slice::EMPTY)),
                Value::Set(_) => Some(Light::Set(Slice::EMPTY)),
                _ => None,
            },
            _ => None,
        }
    }
}
