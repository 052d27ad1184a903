//! A session's data as Python's objects. `_values.py` has the classes.

use crate::engine::Engine;
use crate::values::{Game, Held, Position};
use cgt_lang::{Answer, Error, Style, Value};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFrozenSet, PyInt, PyList, PyString, PyTuple};

/// Something in a module of Python's, which is looked up once.
macro_rules! python {
    ($py:expr, $module:literal, $name:literal) => {{
        static FOUND: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        FOUND.import($py, $module, $name)?
    }};
}
pub(crate) use python;

/// The numbers in it are marked if they `are_reduced`, so that misère play will refuse them.
pub fn object<'py>(engine: &Bound<'py, Engine>, datum: Value, are_reduced: bool) -> PyResult<Bound<'py, PyAny>> {
    let py = engine.py();
    let list = |items: Vec<Value>| {
        PyList::new(py, items.into_iter().map(|item| object(engine, item, are_reduced)).collect::<PyResult<Vec<_>>>()?)
    };
    Ok(match datum {
        Value::Integer(_) | Value::Fraction { .. } if are_reduced => {
            python!(py, "cgt_lang._reduced", "marked").call1((object(engine, datum, false)?,))?
        }
        Value::Truth(truth) => PyBool::new(py, truth).to_owned().into_any(),
        Value::Integer(n) => PyInt::new(py, n).into_any(),
        Value::Fraction { numerator, denominator } => python!(py, "cgt_lang._values", "number")
            .call1((PyBytes::new(py, &numerator), PyBytes::new(py, &denominator)))?,
        Value::Text(text) => PyString::new(py, &text).into_any(),
        Value::Range([first, last, step]) => {
            python!(py, "builtins", "range").call1((first, i128::from(last) + i128::from(step.signum()), step))?
        }
        Value::List(items) => list(items)?.into_any(),
        Value::Set(members) => python!(py, "cgt_lang._sameness", "set_of").call1((list(members)?,))?,
        Value::Map(entries) => {
            let (keys, items) = entries.into_iter().unzip();
            python!(py, "cgt_lang._sameness", "map_of").call1((list(keys)?, list(items)?))?
        }
        Value::Held(held) => {
            let (kind, is_game, is_callable) = (held.kind(), held.is_game(), held.is_callable());
            let held = Held::of(engine, held);
            match kind {
                "position" => Position::of(py, held)?.into_any(),
                _ if is_game => Bound::new(py, PyClassInitializer::from(held).add_subclass(Game))?.into_any(),
                _ if is_callable => python!(py, "cgt_lang._values", "Function").call1((held,))?,
                "table" => python!(py, "cgt_lang._values", "Table").call1((held,))?,
                _ => Bound::new(py, held)?.into_any(),
            }
        }
        _ => py.None().into_bound(py),
    })
}

/// The same, with tuples for lists and frozen sets for sets.
pub fn frozen_object<'py>(engine: &Bound<'py, Engine>, datum: Value) -> PyResult<Bound<'py, PyAny>> {
    fn is_plain(datum: &Value) -> bool {
        matches!(datum, Value::Integer(_) | Value::Text(_))
            || matches!(datum, Value::List(items) if items.iter().all(is_plain))
    }
    let py = engine.py();
    let all =
        |items: Vec<Value>| items.into_iter().map(|item| frozen_object(engine, item)).collect::<PyResult<Vec<_>>>();
    match datum {
        Value::List(items) => Ok(PyTuple::new(py, all(items)?)?.into_any()),
        Value::Set(members) if members.iter().all(is_plain) => Ok(PyFrozenSet::new(py, all(members)?)?.into_any()),
        Value::Set(_) | Value::Map(_) => {
            python!(py, "cgt_lang._sameness", "frozen").call1((object(engine, datum, false)?,))
        }
        _ => object(engine, datum, false),
    }
}

/// A result's forms, as `_display.Shown`.
pub fn shown<'py>(py: Python<'py>, answer: &Answer) -> PyResult<Bound<'py, PyAny>> {
    let Answer { text, latex, html, svg, .. } = answer;
    python!(py, "cgt_lang._display", "Shown").call1((text, latex, html, svg, answer.kind()))
}

/// An instance of one of the classes in `_errors.py`.
pub fn exception<'py>(py: Python<'py>, error: &Error, is_check: bool) -> PyResult<Bound<'py, PyAny>> {
    let cause = if is_check { "Check".into() } else { format!("{:?}", error.cause()) };
    let details = (cause, error.report(Style::default()), error.message(), error.help(), error.line_and_column());
    python!(py, "cgt_lang._errors", "exception").call1(details)
}

pub fn raising<T>(py: Python, result: Result<T, Error>) -> PyResult<T> {
    result.or_else(|error| Err(PyErr::from_value(exception(py, &error, false)?)))
}
