//! Between Python's objects and a session's data. `_values.py` has the classes, and sees to anything unusual.

use crate::engine::Engine;
use cgt_lang::{Answer, Datum, Error, Style};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBool, PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple};

/// A list that holds itself would never end. This leaves room for the deepest that a session gives.
const DEEPEST: usize = 300;

/// A value that stays in its session.
#[pyclass(frozen, module = "cgt_lang._native")]
pub struct Held {
    pub held: cgt_lang::Held,
    #[pyo3(get)]
    pub engine: Py<Engine>,
}

#[pymethods]
impl Held {
    #[getter]
    fn kind(&self) -> &'static str {
        self.held.kind()
    }
}

/// Something in a module of Python's, which is looked up once.
macro_rules! python {
    ($py:expr, $module:literal, $name:literal) => {{
        static FOUND: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        FOUND.import($py, $module, $name)?
    }};
}

fn integer_bytes(integer: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let length = integer.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let signed = [("signed", true)].into_py_dict(integer.py())?;
    Ok(integer.call_method("to_bytes", (length, "little"), Some(&signed))?.cast::<PyBytes>()?.as_bytes().into())
}

pub fn datum(engine: &Bound<Engine>, object: &Bound<PyAny>) -> PyResult<Datum> {
    nested_datum(engine, object, 0)
}

fn nested_datum(engine: &Bound<Engine>, object: &Bound<PyAny>, depth: usize) -> PyResult<Datum> {
    let (py, inner) = (object.py(), |item: &Bound<PyAny>| nested_datum(engine, item, depth + 1));
    let items = || object.try_iter()?.map(|item| inner(&item?)).collect::<PyResult<Vec<_>>>();
    if depth > DEEPEST {
        return Err(PyValueError::new_err(format!("this is nested more than {DEEPEST} levels deep, or holds itself")));
    }
    Ok(match object {
        _ if let Ok(truth) = object.cast::<PyBool>() => Datum::Truth(truth.is_true()),
        _ if object.is_instance_of::<PyInt>() => match object.extract() {
            Ok(small) => Datum::Integer(small),
            Err(_) => Datum::Fraction { numerator: integer_bytes(object)?, denominator: vec![1] },
        },
        _ if let Ok(text) = object.cast::<PyString>() => Datum::Text(text.to_str()?.into()),
        _ if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() => Datum::List(items()?),
        _ if object.is_instance(python!(py, "cgt_lang._values", "Value"))? => {
            inner(&object.getattr(intern!(py, "_held"))?)?
        }
        _ if let Ok(held) = object.cast::<Held>()
            && held.get().engine.is(engine) =>
        {
            Datum::Held(held.get().held.clone())
        }
        _ if object.is_none() => Datum::Nothing,
        _ if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() => Datum::Set(items()?),
        _ if let Ok(map) = object.cast::<PyDict>() => Datum::Map(
            map.copy()?.iter().map(|(key, item)| Ok((inner(&key)?, inner(&item)?))).collect::<PyResult<_>>()?,
        ),
        _ if let Ok(range) = object.cast::<PyRange>()
            && let Ok(ends) = python!(py, "cgt_lang._values", "ends").call1((range,))?.extract() =>
        {
            Datum::Range(ends)
        }
        _ if object.is_instance(python!(py, "fractions", "Fraction"))? => Datum::Fraction {
            numerator: integer_bytes(&object.getattr("numerator")?)?,
            denominator: integer_bytes(&object.getattr("denominator")?)?,
        },
        _ => inner(&python!(py, "cgt_lang._values", "adapt").call1((engine, object))?)?,
    })
}

pub fn object<'py>(engine: &Bound<'py, Engine>, datum: Datum) -> PyResult<Bound<'py, PyAny>> {
    let py = engine.py();
    let list = |items: Vec<Datum>| {
        PyList::new(py, items.into_iter().map(|item| object(engine, item)).collect::<PyResult<Vec<_>>>()?)
    };
    Ok(match datum {
        Datum::Truth(truth) => PyBool::new(py, truth).to_owned().into_any(),
        Datum::Integer(n) => PyInt::new(py, n).into_any(),
        Datum::Fraction { numerator, denominator } => python!(py, "cgt_lang._values", "number")
            .call1((PyBytes::new(py, &numerator), PyBytes::new(py, &denominator)))?,
        Datum::Text(text) => PyString::new(py, &text).into_any(),
        Datum::Range([first, last, step]) => {
            python!(py, "builtins", "range").call1((first, i128::from(last) + i128::from(step.signum()), step))?
        }
        Datum::List(items) => list(items)?.into_any(),
        Datum::Set(members) => python!(py, "cgt_lang._values", "set_of").call1((list(members)?,))?,
        Datum::Map(entries) => {
            let (keys, items) = entries.into_iter().unzip();
            python!(py, "cgt_lang._values", "map_of").call1((list(keys)?, list(items)?))?
        }
        Datum::Held(held) => {
            let (kind, is_game, is_callable) = (held.kind(), held.is_game(), held.is_callable());
            let held = Held { held, engine: engine.clone().unbind() };
            python!(py, "cgt_lang._values", "wrap").call1((held, kind, is_game, is_callable))?
        }
        _ => py.None().into_bound(py),
    })
}

/// A result's forms, as `_display.Shown`.
pub fn shown<'py>(py: Python<'py>, answer: &Answer) -> PyResult<Bound<'py, PyAny>> {
    let Answer { text, latex, html, svg, value, .. } = answer;
    python!(py, "cgt_lang._display", "Shown").call1((text, latex, html, svg, value.kind()))
}

/// An instance of one of the classes in `_errors.py`.
pub fn exception<'py>(py: Python<'py>, error: &Error, is_check: bool) -> PyResult<Bound<'py, PyAny>> {
    let cause = if is_check { "Check".into() } else { format!("{:?}", error.cause()) };
    let details = (cause, error.report(Style::default()), error.message(), error.help(), error.line_and_column());
    python!(py, "cgt_lang._errors", "exception").call1(details)
}
