//! Compiled code. It holds nothing of any one thread, so that several can run it.

use super::value::collections::length;
use super::variables::{Lookup, Place};
use super::{Interpreter, Locate, Run, Value, fail};
use crate::budget::with_stack;
use crate::diagnostic::Span;
use crate::position::Provenance;
use std::sync::Arc;

type Body = Box<dyn Fn(&mut Interpreter) -> Run<Value> + Send + Sync>;

/// Constants and locals are read without a call. A closure leaves the provenance of its result in `Frames::made`.
pub enum Code {
    Constant(Value),
    Local(usize, Arc<Lookup>),
    Closure(Body),
}

impl Code {
    pub fn new(body: impl Fn(&mut Interpreter) -> Run<Value> + Send + Sync + 'static) -> Code {
        Code::Closure(Box::new(body))
    }

    #[inline(always)]
    pub fn run(&self, it: &mut Interpreter) -> Run<Value> {
        match self {
            Code::Closure(body) => body(it),
            Code::Constant(Value::Integer(n)) => Ok(Value::Integer(*n)),
            Code::Local(slot, _) if let Value::Integer(n) = it.frames.stack[it.frames.base + slot] => {
                Ok(Value::Integer(n))
            }
            _ => self.read(it),
        }
    }

    /// Kept out of line, since `run` is inlined in very many places.
    #[inline(never)]
    fn read(&self, it: &mut Interpreter) -> Run<Value> {
        match self {
            Code::Closure(body) => body(it),
            Code::Constant(value) => Ok(value.clone()),
            Code::Local(slot, lookup) => match &it.frames.stack[it.frames.base + slot] {
                Value::Unset | Value::Unanswered => it.read(lookup),
                value => Ok(value.clone()),
            },
        }
    }

    /// Runs a top-level statement, which has so many variables of its own.
    pub fn run_statement(&self, it: &mut Interpreter, slots: usize) -> Run<Value> {
        let start = it.frames.stack.len();
        it.frames.open(start, slots);
        let outer = std::mem::replace(&mut it.frames.base, start);
        let result = self.last(it);
        it.frames.base = outer;
        it.frames.stack.truncate(start);
        if start == 0 {
            it.frames.stack.shrink_to(1024);
            // An outer statement with no variables needs none of these.
            it.frames.provenances.clear();
            it.frames.provenances.shrink_to(1024);
        }
        result
    }
}

/// A compiled pattern.
pub enum Target {
    Place(Place),
    /// A comprehension's variable that closures capture: each pass gets a new one.
    Fresh(usize),
    List(Vec<Target>, Span),
}

impl Target {
    #[inline]
    pub fn bind(&self, it: &mut Interpreter, value: Value, provenance: Provenance) -> Run<()> {
        match self {
            Target::Place(Place::Slot(slot)) => drop(it.frames.set(*slot, value, provenance)),
            Target::Place(place) => drop(it.store(place, value, provenance)),
            Target::Fresh(slot) => it.frames.stack[it.frames.base + slot] = it.capture(value, provenance),
            Target::List(parts, span) => return it.deeper(|it| unpack(it, parts, &value, provenance)).at(*span),
        }
        Ok(())
    }
}

fn unpack(it: &mut Interpreter, parts: &[Target], value: &Value, provenance: Provenance) -> Run<()> {
    if let Value::Unanswered = value {
        return parts.iter().try_for_each(|part| part.bind(it, Value::Unanswered, provenance));
    }
    if let Value::List(list) = value
        && list.len() == parts.len()
    {
        return parts.iter().zip(list.iter()).try_for_each(|(part, item)| part.bind(it, item.clone(), provenance));
    }
    match length(value) {
        Some(length) if length == parts.len().into() => {
            parts.iter().zip(it.iterate(value)?).try_for_each(|(part, item)| part.bind(it, item, provenance))
        }
        Some(length) => {
            fail(format!("this pattern has {} parts, but the {} has {length}", parts.len(), value.kind().name()))
        }
        None => fail(format!("this pattern needs a list of {}, not {}", parts.len(), value.described())),
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Target::List(parts, _) = self {
            with_stack(|| parts.clear());
        }
    }
}
