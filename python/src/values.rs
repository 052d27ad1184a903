//! The values that stay in their session. `_values.py` gives these classes most of their methods.

use crate::engine::{Engine, is_in_callback};
use cgt_lang::{Offer, Value};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// A longer sum is made by the session, which adds in place.
const MOST_SUMMANDS: usize = 16;

enum Content {
    Value(Value),
    /// Two positions, which have so many summands between them.
    Sum([Py<Held>; 2], usize),
}

#[pyclass(frozen, subclass, name = "Value", module = "cgt_lang")]
pub struct Held {
    content: Content,
    #[pyo3(get, name = "_engine")]
    pub engine: Py<Engine>,
}

#[pyclass(frozen, subclass, extends = Held, module = "cgt_lang")]
pub struct Game;

#[pyclass(frozen, subclass, extends = Game, module = "cgt_lang")]
pub struct Position;

impl Held {
    pub fn of(engine: &Bound<Engine>, held: cgt_lang::Held) -> Held {
        Held { content: Content::Value(Value::Held(held)), engine: engine.clone().unbind() }
    }

    fn count(&self) -> usize {
        if let Content::Sum(_, count) = self.content { count } else { 1 }
    }

    pub fn parts(&self) -> Vec<cgt_lang::Held> {
        let mut parts = Vec::new();
        self.summands(&mut |summand| {
            if let Value::Held(held) = summand {
                parts.push(held.clone())
            }
        });
        parts
    }

    pub fn datum(&self) -> Value {
        if let Content::Value(datum) = &self.content { datum.clone() } else { Value::Sum(self.parts()) }
    }
}

impl Offer for Held {
    #[inline]
    fn summands(&self, visit: &mut impl FnMut(&Value)) {
        match &self.content {
            Content::Value(datum) => visit(datum),
            Content::Sum(halves, _) => halves.iter().for_each(|half| half.get().summands(visit)),
        }
    }
}

#[pymethods]
impl Held {
    /// The same value, for a subclass.
    #[new]
    pub fn new(value: &Bound<Held>) -> Held {
        Held { content: Content::Value(value.get().datum()), engine: value.get().engine.clone_ref(value.py()) }
    }

    /// A word such as `nimber`, `game`, `position` or `outcome`.
    #[getter]
    fn kind(&self) -> &'static str {
        if let Content::Value(Value::Held(held)) = &self.content { held.kind() } else { "position" }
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
        if let Ok(other) = other.cast_exact::<Position>()
            && Position::held(other).engine.is(&own.engine)
            && let count @ ..=MOST_SUMMANDS = own.count() + Position::held(other).count()
            && is_in_callback()
        {
            let content =
                Content::Sum([position, other].map(|half| half.as_super().as_super().clone().unbind()), count);
            return Ok(Position::of(py, Held { content, engine: own.engine.clone_ref(py) })?.into_any());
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
