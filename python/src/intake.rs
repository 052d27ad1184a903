//! Python's objects as a session's data, within the session's limits. `_values.py` sees to anything unusual.

use crate::conversion::{python, raising};
use crate::engine::{Allowance, Engine};
use crate::values::Held;
use cgt_lang::{Cause, Error, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{
    IntoPyDict, PyBool, PyBytes, PyDict, PyFrozenSet, PyInt, PyIterator, PyList, PyRange, PySet, PyString, PyTuple,
};
use std::collections::HashMap;
use std::time::Instant;

/// A list that holds itself would never end. This leaves room for the deepest that a session gives.
const DEEPEST: usize = 300;
/// The data may take this part of the session's memory. Lists grow by doubling, and the session then makes its own copy.
const SHARE_OF_MEMORY: usize = 4;
/// An object that takes so many bytes, and comes a second time, is kept in the session and shared from then on.
const WORTH_SHARING: usize = 2048;
const BYTES_BETWEEN_LOOKS: usize = 1 << 18;

/// The conversion of one call's arguments.
pub struct Intake<'a, 'py> {
    engine: &'a Bound<'py, Engine>,
    allowance: Allowance,
    start: Option<Instant>,
    bytes: usize,
    /// The large objects so far, by address. Each is held, so that no other gets that.
    large: HashMap<usize, (Bound<'py, PyAny>, Option<cgt_lang::Held>)>,
}

pub fn datum<'py>(engine: &Bound<'py, Engine>, object: &Bound<'py, PyAny>) -> PyResult<Value> {
    Intake::new(engine).datum(object)
}

impl<'a, 'py> Intake<'a, 'py> {
    pub fn new(engine: &'a Bound<'py, Engine>) -> Self {
        let allowance = engine.get().allowance();
        Intake { engine, allowance, start: allowance.timeout.map(|_| Instant::now()), bytes: 0, large: HashMap::new() }
    }

    pub fn datum(&mut self, object: &Bound<'py, PyAny>) -> PyResult<Value> {
        self.shared(object, 0)
    }

    /// Counts memory that is about to be taken, and now and then looks at the clock and for Ctrl-C.
    fn take(&mut self, bytes: usize) -> PyResult<()> {
        let (py, before) = (self.engine.py(), self.bytes);
        self.bytes = before.saturating_add(bytes);
        if self.bytes / BYTES_BETWEEN_LOOKS == before / BYTES_BETWEEN_LOOKS {
            return Ok(());
        }
        py.check_signals()?;
        let refusal = match self.start.zip(self.allowance.timeout) {
            _ if self.bytes > self.allowance.max_memory / SHARE_OF_MEMORY => [
                "this argument needs more memory than is allowed",
                "give something smaller, or allow more with `max_memory`",
            ],
            Some((start, timeout)) if start.elapsed() > timeout => [
                "the time limit was reached while reading an argument",
                "give something smaller, or allow more with `timeout`",
            ],
            _ => return Ok(()),
        };
        raising(py, Err(Error::new(Cause::Limit, refusal[0], Some(refusal[1]))))
    }

    /// Lists may share their parts, and so be far larger than the memory that they take.
    fn shared(&mut self, object: &Bound<'py, PyAny>, depth: usize) -> PyResult<Value> {
        self.take(size_of::<Value>())?;
        let (address, before) = (object.as_ptr().addr(), self.bytes);
        if !self.large.is_empty()
            && let Some((_, Some(held))) = self.large.get(&address)
        {
            return Ok(Value::Held(held.clone()));
        }
        let datum = self.converted(object, depth)?;
        if self.bytes - before < WORTH_SHARING || object.is_instance_of::<PyIterator>() {
            return Ok(datum);
        }
        if self.large.insert(address, (object.clone(), None)).is_none() {
            return Ok(datum);
        }
        let held = self.engine.get().calculate(object.py(), |calculator| calculator.hold(&datum))?;
        self.large.insert(address, (object.clone(), Some(held.clone())));
        Ok(Value::Held(held))
    }

    fn items(&mut self, object: &Bound<'py, PyAny>, depth: usize) -> PyResult<Vec<Value>> {
        object.try_iter()?.map(|item| self.shared(&item?, depth + 1)).collect()
    }

    fn integer_bytes(&mut self, integer: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        let length = integer.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        self.take(length)?;
        let signed = [("signed", true)].into_py_dict(integer.py())?;
        Ok(integer.call_method("to_bytes", (length, "little"), Some(&signed))?.cast::<PyBytes>()?.as_bytes().into())
    }

    fn integer(&mut self, integer: &Bound<PyAny>) -> PyResult<Value> {
        Ok(match integer.extract() {
            Ok(small) => Value::Integer(small),
            Err(_) => Value::Fraction { numerator: self.integer_bytes(integer)?, denominator: vec![1] },
        })
    }

    fn converted(&mut self, object: &Bound<'py, PyAny>, depth: usize) -> PyResult<Value> {
        let py = object.py();
        if depth > DEEPEST {
            return Err(PyValueError::new_err(format!(
                "this is nested more than {DEEPEST} levels deep, or holds itself"
            )));
        }
        Ok(match object {
            _ if let Ok(truth) = object.cast::<PyBool>() => Value::Truth(truth.is_true()),
            _ if object.is_exact_instance_of::<PyInt>() => self.integer(object)?,
            _ if let Ok(text) = object.cast::<PyString>() => {
                let text = text.to_str()?;
                self.take(text.len())?;
                Value::Text(text.into())
            }
            _ if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() => {
                Value::List(self.items(object, depth)?)
            }
            _ if let Ok(held) = object.cast::<Held>()
                && held.get().engine.is(self.engine) =>
            {
                held.get().datum()
            }
            _ if object.is_exact_instance_of::<PyFrozenSet>() => Value::Set(self.items(object, depth)?),
            _ if object.is_none() => Value::Nothing,
            _ if object.is_instance(python!(py, "cgt_lang._reduced", "Reduced"))? => {
                Value::Reduced(self.converted(&object.call_method0("plain")?, depth + 1)?.into())
            }
            _ if object.is_instance_of::<PyInt>() => self.integer(object)?,
            _ if object.is_instance_of::<PySet>()
                || object.is_instance_of::<PyFrozenSet>()
                || object.is_instance(python!(py, "cgt_lang._sameness", "PositionSet"))? =>
            {
                Value::Set(self.items(object, depth)?)
            }
            _ if object.is_instance_of::<PyDict>()
                || object.is_instance(python!(py, "collections.abc", "Mapping"))? =>
            {
                let entry = |entry: PyResult<Bound<'py, PyAny>>| {
                    let (key, item) = entry?.extract()?;
                    Ok((self.shared(&key, depth + 1)?, self.shared(&item, depth + 1)?))
                };
                Value::Map(object.call_method0("items")?.try_iter()?.map(entry).collect::<PyResult<_>>()?)
            }
            _ if let Ok(range) = object.cast::<PyRange>()
                && let Ok(ends) = python!(py, "cgt_lang._values", "ends").call1((range,))?.extract() =>
            {
                Value::Range(ends)
            }
            _ if object.is_instance(python!(py, "fractions", "Fraction"))? => Value::Fraction {
                numerator: self.integer_bytes(&object.getattr("numerator")?)?,
                denominator: self.integer_bytes(&object.getattr("denominator")?)?,
            },
            _ if object.is_instance_of::<PyIterator>() => Value::List(self.items(object, depth)?),
            _ => self.converted(&python!(py, "cgt_lang._values", "adapt").call1((self.engine, object))?, depth + 1)?,
        })
    }
}
