//! The values that stay in their session. `_values.py` gives these classes most of their methods.

use crate::engine::{Engine, is_in_callback};
use cgt_lang::Datum;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// A longer sum is made by the session, which adds in place.
const MOST_SUMMANDS: usize = 16;

#[pyclass(frozen, subclass, name = "Value", module = "cgt_lang")]
pub struct Held {
    /// A hold, or a sum of positions that are held.
    pub datum: Datum,
    #[pyo3(get, name = "_engine")]
    pub engine: Py<Engine>,
}

#[pyclass(frozen, subclass, extends = Held, module = "cgt_lang")]
pub struct Game;

#[pyclass(frozen, subclass, extends = Game, module = "cgt_lang")]
pub struct Position;

impl Held {
    pub fn parts(&self) -> &[cgt_lang::Held] {
        match &self.datum {
            Datum::Held(held) => std::slice::from_ref(held),
            Datum::Sum(summands) => summands,
            _ => &[],
        }
    }
}

#[pymethods]
impl Held {
    /// The same value, for a subclass.
    #[new]
    pub fn new(value: &Bound<Held>) -> Held {
        Held { datum: value.get().datum.clone(), engine: value.get().engine.clone_ref(value.py()) }
    }

    /// A word such as `nimber`, `game`, `position` or `outcome`.
    #[getter]
    fn kind(&self) -> &'static str {
        self.parts().first().map_or("", cgt_lang::Held::kind)
    }

    #[getter]
    fn _is_as_written(&self) -> bool {
        self.parts().iter().all(cgt_lang::Held::is_as_written)
    }
}

impl Position {
    #[inline]
    pub fn of(py: Python, held: Held) -> PyResult<Bound<Position>> {
        Bound::new(py, PyClassInitializer::from(held).add_subclass(Game).add_subclass(Position))
    }

    #[inline]
    pub fn held<'a>(position: &'a Bound<Position>) -> &'a Held {
        position.as_super().as_super().get()
    }
}

/// Rules add positions by the million, so during a search that needs no session.
#[pymethods]
impl Position {
    #[new]
    fn new(value: &Bound<Held>) -> PyClassInitializer<Position> {
        PyClassInitializer::from(Held::new(value)).add_subclass(Game).add_subclass(Position)
    }

    fn __add__<'py>(position: &Bound<'py, Position>, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, own) = (position.py(), Position::held(position));
        if let Ok(other) = other.cast_exact().map(Position::held)
            && other.engine.is(&own.engine)
            && own.parts().len() + other.parts().len() <= MOST_SUMMANDS
            && is_in_callback(own.engine.get())
        {
            let datum = Datum::Sum(own.parts().iter().chain(other.parts()).cloned().collect());
            return Ok(Position::of(py, Held { datum, engine: own.engine.clone_ref(py) })?.into_any());
        }
        py.get_type::<Game>().call_method1(intern!(py, "__add__"), (position, other))
    }

    fn __radd__<'py>(position: &Bound<'py, Position>, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        // `sum` starts so.
        if other.is_exact_instance_of::<PyInt>() && !other.is_truthy()? {
            return Ok(position.clone().into_any());
        }
        position.py().get_type::<Game>().call_method1(intern!(position.py(), "__radd__"), (position, other))
    }
}
