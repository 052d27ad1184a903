//! cgt has only lists and sets, but rules must get tuples and frozen sets back just where they gave them.

use crate::conversion::{frozen_object, object};
use crate::engine::Engine;
use cgt_lang::Value;
use itertools::Itertools;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyList, PyTuple};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::OnceLock;

/// Whether each list and set in an argument is frozen, outermost first. Those inside sets and keys always are.
type Shape = SmallVec<[bool; 16]>;

/// Those of one parameter's arguments.
#[derive(Default)]
pub struct Shapes {
    /// Most are frozen throughout, or else nowhere, as the first was. The others are kept by their content.
    is_frozen: OnceLock<bool>,
    others: Mutex<FxHashMap<Vec<u8>, Shape>>,
}

fn spell(datum: &Value, key: &mut Vec<u8>) {
    match datum {
        Value::Integer(n @ 0..0xf0) => return key.push(*n as u8),
        Value::Integer(n) => key.extend([0xf0].into_iter().chain(n.to_le_bytes())),
        Value::Text(text) => key.extend([0xf1].into_iter().chain(text.bytes())),
        Value::List(items) => {
            key.push(0xf2);
            items.iter().for_each(|item| spell(item, key));
        }
        Value::Set(members) => {
            key.extend([0xf3].into_iter().chain(members.iter().map(key_of).sorted().dedup().flatten()))
        }
        Value::Map(entries) => {
            key.push(0xf4);
            entries.iter().flat_map(|(name, item)| [name, item]).for_each(|part| spell(part, key));
        }
        Value::Reduced(inner) => return spell(inner, key),
        _ => key.push(0xf5),
    }
    key.push(0xff);
}

fn key_of(datum: &Value) -> Vec<u8> {
    let mut key = Vec::new();
    spell(datum, &mut key);
    key
}

fn is_collection(datum: &Value) -> bool {
    matches!(datum, Value::List(_) | Value::Set(_) | Value::Map(_))
}

/// What is neither a list, a tuple nor a dict has been read already, and cannot be again.
fn read(given: Option<&Bound<PyAny>>, datum: &Value, shape: &mut Shape) {
    let is_tuple = given.is_some_and(|it| it.is_instance_of::<PyTuple>());
    shape.push(is_tuple || given.is_some_and(|it| it.is_instance_of::<PyFrozenSet>()));
    let mut part = |parts: Option<&Bound<PyAny>>, (place, item): (usize, &Value)| {
        if is_collection(item) {
            read(parts.and_then(|parts| parts.get_item(place).ok()).as_ref(), item, shape);
        }
    };
    match datum {
        Value::List(items) => {
            let parts = given.filter(|it| is_tuple || it.is_instance_of::<PyList>());
            items.iter().enumerate().for_each(|item| part(parts, item));
        }
        Value::Map(entries) => {
            let parts = given.and_then(|it| it.cast::<PyDict>().ok()).map(|it| it.values().into_any());
            entries.iter().map(|entry| &entry.1).enumerate().for_each(|item| part(parts.as_ref(), item));
        }
        _ => {}
    }
}

fn shaped<'py>(
    engine: &Bound<'py, Engine>,
    datum: Value,
    shape: &mut impl Iterator<Item = bool>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, is_frozen) = (engine.py(), is_collection(&datum) && shape.next() == Some(true));
    match datum {
        Value::List(items) => {
            let items = items.into_iter().map(|item| shaped(engine, item, shape)).collect::<PyResult<Vec<_>>>()?;
            Ok(if is_frozen { PyTuple::new(py, items)?.into_any() } else { PyList::new(py, items)?.into_any() })
        }
        Value::Map(entries) => {
            let (keys, items): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
            let items = items.into_iter().map(|item| shaped(engine, item, shape)).collect::<PyResult<Vec<_>>>()?;
            crate::conversion::python!(py, "cgt_lang._sameness", "map_of")
                .call1((object(engine, Value::List(keys), false)?, items))
        }
        other if is_frozen => frozen_object(engine, other),
        other => object(engine, other, false),
    }
}

impl Shapes {
    pub fn note(&self, given: &Bound<PyAny>, datum: &Value) {
        if !is_collection(datum) {
            return;
        }
        let mut shape = Shape::new();
        read(Some(given), datum, &mut shape);
        let (usual, mut others) = (*self.is_frozen.get_or_init(|| shape[0]), self.others.lock());
        if shape.iter().any(|&is_frozen| is_frozen != usual) {
            others.insert(key_of(datum), shape);
        } else if !others.is_empty() {
            others.remove(&key_of(datum));
        }
    }

    pub fn object<'py>(&self, engine: &Bound<'py, Engine>, datum: Value) -> PyResult<Bound<'py, PyAny>> {
        let Some(&usual) = self.is_frozen.get() else { return object(engine, datum, false) };
        let shape = Some(self.others.lock())
            .filter(|others| !others.is_empty())
            .and_then(|others| others.get(&key_of(&datum)).cloned());
        shaped(engine, datum, &mut shape.into_iter().flatten().chain(std::iter::repeat(usual)))
    }
}
