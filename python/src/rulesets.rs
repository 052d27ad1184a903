//! What rules in Python do for every option: make a position, and add some. During a search, neither needs the session.

use crate::conversion::{Held, python};
use crate::engine::{Engine, is_in_callback};
use cgt_lang::Datum;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// These are outside the session's account, so only so many are kept, and only with short keys.
const POSITIONS_KEPT: usize = 1 << 17;
const LONGEST_KEY: usize = 512;
const MOST_SUMMANDS: usize = 16;

/// The positions that rules have made in the statement in hand, by ruleset and arguments.
#[derive(Default)]
pub struct Made {
    positions: FxHashMap<Box<[u8]>, Py<PyAny>>,
    key: Vec<u8>,
}

/// A ruleset's `__call__`, which leaves to `make` the positions that it has not seen.
#[pyclass(frozen, module = "cgt_lang._native")]
pub struct Maker {
    engine: Py<Engine>,
    make: Py<PyAny>,
    number: u64,
}

/// Spells out integers, strings, and tuples and lists of them. It goes by exact types, since `True == 1`.
fn write(key: &mut Vec<u8>, object: &Bound<PyAny>) -> Option<()> {
    let mut start = |tag: u8, length: usize| {
        (key.len() + length < LONGEST_KEY).then(|| key.extend([tag, length as u8, (length >> 8) as u8]))
    };
    if object.is_exact_instance_of::<PyInt>() {
        match object.extract::<i64>().ok()? {
            small @ 0..0xf0 => key.push(small as u8),
            n => start(0xf0, 8).map(|()| key.extend(n.to_le_bytes()))?,
        }
    } else if let Ok(items) = object.cast_exact::<PyTuple>() {
        start(0xf1, items.len())?;
        items.iter_borrowed().try_for_each(|item| write(key, &item))?;
    } else if let Ok(items) = object.cast_exact::<PyList>() {
        start(0xf2, items.len())?;
        items.iter().try_for_each(|item| write(key, &item))?;
    } else {
        let text = object.cast_exact::<PyString>().ok()?.to_str().ok()?;
        start(0xf3, text.len())?;
        key.extend_from_slice(text.as_bytes());
    }
    Some(())
}

#[pymethods]
impl Maker {
    #[new]
    fn new(engine: Py<Engine>, make: Py<PyAny>) -> Maker {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Maker { engine, make, number: COUNT.fetch_add(1, Relaxed) }
    }

    #[pyo3(signature = (*arguments, **named))]
    fn __call__(&self, arguments: &Bound<PyTuple>, named: Option<&Bound<PyDict>>) -> PyResult<Py<PyAny>> {
        let (py, engine, mut new_key) = (arguments.py(), self.engine.get(), None);
        if named.is_none() && is_in_callback(engine) {
            let Made { positions, key } = &mut *engine.made.lock();
            key.clear();
            key.extend(self.number.to_le_bytes());
            if arguments.iter_borrowed().try_for_each(|argument| write(key, &argument)).is_some() {
                if let Some(known) = positions.get(&key[..]) {
                    return Ok(known.clone_ref(py));
                }
                new_key = Some(Box::from(&key[..]));
            }
        }
        let position = self.make.call(py, arguments, named)?;
        if let Some(key) = new_key {
            let mut made = engine.made.lock();
            let full = (made.positions.len() >= POSITIONS_KEPT).then(|| std::mem::take(&mut made.positions));
            made.positions.insert(key, position.clone_ref(py));
            drop((made, full));
        }
        Ok(position)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.make)
    }
}

/// The sum of a position and `other`, if rules are adding two of one session's positions.
pub fn sum(position: &Held, other: &Bound<PyAny>) -> PyResult<Option<Held>> {
    let py = other.py();
    if !is_in_callback(position.engine.get()) || !other.get_type().is(python!(py, "cgt_lang._values", "Position")) {
        return Ok(None);
    }
    let other = other.getattr(intern!(py, "_held"))?.cast_into::<Held>()?;
    let [mine, theirs] = [position, other.get()].map(Held::parts);
    let is_simple = other.get().engine.is(&position.engine) && mine.len() + theirs.len() <= MOST_SUMMANDS;
    Ok(is_simple.then(|| Held { datum: Datum::Sum([mine, theirs].concat()), engine: position.engine.clone_ref(py) }))
}
