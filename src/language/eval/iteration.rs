//! A built-in function's calls of another function, one for each item. The machine makes them in frames of its own, so
//! a recursion that goes through `map` is as deep and as fast as one that goes through a comprehension.

use super::provenance::{self, Traced};
use super::value::inline::Inline;
use super::value::packed::{as_byte, of_byte};
use super::value::plain::Plain;
use super::vm::Arguments;
use super::{Call, Interpreter, Run, Value};
use crate::search::Provenance;

/// Gives a function's result from its items and from what the calls gave for them.
pub type Finish = fn(&mut Interpreter, &Value, Value) -> Run<Value>;

/// What becomes of the results of the calls.
#[derive(Clone, Copy)]
pub enum Use {
    Map,
    Filter,
    /// Each is the first argument of the next call.
    Reduce,
    Keys(Finish),
}

pub struct Iteration {
    pub(super) function: Value,
    purpose: Use,
    items: Value,
    cursor: usize,
    results: Value,
    /// The provenance of all that the result may come from.
    made: Provenance,
}

impl Call<'_> {
    /// Gives the result of calling `function` for the items, which are walkable. For a reduction, `start` is `Unset` if
    /// the first item is to serve. It must be the last thing that a built-in function does.
    pub fn iterate(&mut self, purpose: Use, function: &Value, items: Value, start: &Value) -> Run<Value> {
        let (function, mut cursor) = (function.copy(), 0);
        let results = match (purpose, start) {
            (Use::Reduce, Value::Unset) => items.next_item(&mut cursor).unwrap_or_default(),
            (Use::Reduce, start) => start.copy(),
            _ => Value::EMPTY_LIST,
        };
        let iteration = Iteration { function, purpose, items, cursor, results, made: self.provenance };
        if iteration.function.as_closure().is_some_and(|closure| !closure.is_ruleset()) {
            self.it.frames.iteration = Some(Box::new(iteration));
            return Ok(Value::Nothing);
        }
        iteration.run(self.it).inspect(|_| self.made = self.it.frames.made)
    }
}

impl Iteration {
    #[inline]
    pub(super) fn next_arguments(&self, it: &Interpreter) -> Option<Arguments> {
        self.items.next_item(&mut { self.cursor })?;
        let mut arguments = Arguments::from_elem(Traced::default(), self.arity());
        self.put_arguments(it, &mut arguments).then_some(arguments)
    }

    #[inline(always)]
    pub(super) fn arity(&self) -> usize {
        if let Use::Reduce = self.purpose { 2 } else { 1 }
    }

    /// Puts those of the next call in the first slots. False if there is none.
    #[inline(always)]
    pub(super) fn put_arguments(&self, it: &Interpreter, slots: &mut [Traced]) -> bool {
        let (value, provenance) = &mut slots[self.arity() - 1];
        match (&self.items, self.cursor) {
            (Value::Row(row), at) if let Some(&byte) = row.bytes().get(at) => {
                value.set_plain(Plain::integer(of_byte(byte)))
            }
            (Value::List(list), at) if let Some(item) = list.get(at) => value.set(it.for_register(item)),
            (items, at) if let Some(item) = items.next_item(&mut { at }) => value.set(item),
            _ => return false,
        }
        *provenance = provenance::of(value, self.made);
        if let Use::Reduce = self.purpose {
            slots[0] = provenance::settled((self.results.copy(), self.made));
        }
        true
    }

    /// Takes the result for those arguments.
    #[inline(always)]
    pub(super) fn take(&mut self, it: &mut Interpreter, (result, made): &mut Traced) -> Run<()> {
        let mut at = self.cursor;
        match self.items {
            Value::Row(_) | Value::List(_) => self.cursor += 1,
            _ => drop(self.items.next_item(&mut self.cursor)),
        }
        if let Use::Map | Use::Reduce = self.purpose {
            self.made = self.made.and(*made);
        }
        match (self.purpose, &mut self.results, &*result) {
            (Use::Map | Use::Keys(_), Value::Row(row), &Value::Integer(n))
                if let (Some(byte), ..Inline::CAPACITY) = (as_byte(n), row.len()) =>
            {
                _ = row.push(byte)
            }
            (Use::Map | Use::Keys(_), results, _) => results.push(std::mem::take(result), &it.engine.budget)?,
            (Use::Filter, _, _) if !result.truth()? => {}
            (Use::Filter, Value::Row(kept), _) if let Value::Row(row) = &self.items => _ = kept.push(row.bytes()[at]),
            (Use::Filter, kept, _) => {
                kept.push(self.items.next_item(&mut at).unwrap_or_default(), &it.engine.budget)?
            }
            (Use::Reduce, total, &Value::Integer(n)) => total.set_plain(Plain::integer(n)),
            (Use::Reduce, total, _) => total.set(std::mem::take(result)),
        }
        Ok(())
    }

    /// Makes the calls that are left, and gives the result.
    pub(super) fn run(mut self, it: &mut Interpreter) -> Run<Value> {
        while let Value::Builtin(builtin) = self.function
            && let Some(item) = self.items.next_item(&mut { self.cursor })
            && let Some(n) =
                builtin.of_words(self.arity() as u8, if self.arity() == 2 { &self.results } else { &item }, &item)
        {
            self.take(it, &mut (Value::Integer(n), builtin.made(self.made)))?;
        }
        while let Some(arguments) = self.next_arguments(it) {
            let mut result = it.call_traced(&self.function, arguments, &[])?;
            self.take(it, &mut result)?;
        }
        let result =
            if let Use::Keys(finish) = self.purpose { finish(it, &self.items, self.results)? } else { self.results };
        Ok(it.give((result, self.made)))
    }
}
