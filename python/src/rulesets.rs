//! Rulesets whose options a Python function lists. During a search, making a position needs no session.

use crate::conversion::{frozen_object, object, python};
use crate::engine::{Engine, is_in_callback};
use crate::intake::Intake;
use crate::values::{Held, Position};
use cgt_lang::{Datum, Heading, Options};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyString, PyTuple};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// These are outside the session's account, so only so many are kept, and only with short keys.
const POSITIONS_KEPT: usize = 1 << 17;
const LONGEST_KEY: usize = 512;

/// The positions that rules have made in the statement in hand, by ruleset and arguments.
#[derive(Default)]
pub struct Made {
    positions: FxHashMap<SmallVec<[u8; 32]>, Py<PyAny>>,
    key: Vec<u8>,
}

#[pyclass(frozen, subclass, extends = Held, module = "cgt_lang._native")]
pub struct Rules {
    number: u32,
    /// cgt has only lists and sets, so each argument is given back frozen if it has ever been given so.
    are_frozen: Arc<[AtomicBool]>,
}

/// Spells out integers, strings, and tuples, lists and frozen sets of them. It goes by exact types, since `True == 1`.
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
    } else if let Ok(members) = object.cast_exact::<PyFrozenSet>() {
        start(0xf4, members.len())?;
        members.iter().try_for_each(|member| write(key, &member))?;
    } else {
        let text = object.cast_exact::<PyString>().ok()?.to_str().ok()?;
        start(0xf3, text.len())?;
        key.extend_from_slice(text.as_bytes());
    }
    Some(())
}

/// One player's options, from what the rules gave for them.
fn side<'py>(intake: &mut Intake<'_, 'py>, given: Bound<'py, PyAny>) -> PyResult<Options> {
    let (options, names): (Bound<PyList>, _) = match given.cast_into_exact() {
        Ok(options) => (options, Vec::new()),
        Err(other) => {
            let other = other.into_inner();
            let (options, names): (_, Vec<_>) =
                python!(other.py(), "cgt_lang._rulesets", "listed").call1((other,))?.extract()?;
            (options, names.iter().map(|name| intake.datum(name)).collect::<PyResult<_>>()?)
        }
    };
    let mut side = Options { options: Vec::with_capacity(options.len()), names };
    for option in options {
        if option.is_exact_instance_of::<PyList>()
            || option.is_exact_instance_of::<PyTuple>()
            || option.is_exact_instance_of::<PyDict>()
        {
            return Err(PyTypeError::new_err(
                "an option is a position or a game; to give Left's options and Right's, say partizan=True",
            ));
        }
        side.options.push(intake.datum(&option)?);
    }
    Ok(side)
}

#[pymethods]
impl Rules {
    #[new]
    fn new(
        engine: &Bound<Engine>,
        rules: Py<PyAny>,
        name: &str,
        parameters: Vec<String>,
        is_partizan: bool,
        is_loopy: bool,
    ) -> PyResult<PyClassInitializer<Rules>> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let are_frozen: Arc<[AtomicBool]> = parameters.iter().map(|_| false.into()).collect();
        let flags = are_frozen.clone();
        let body = Engine::callback(engine, move |engine, arguments, _| {
            let argument = |(datum, is_frozen): (Datum, &AtomicBool)| {
                if is_frozen.load(Relaxed) { frozen_object(engine, datum) } else { object(engine, datum, false) }
            };
            let arguments = arguments.into_iter().zip(&*flags).map(argument).collect::<PyResult<SmallVec<[_; 4]>>>()?;
            let given = rules.bind(engine.py()).call1(PyTuple::new(engine.py(), arguments)?)?;
            let mut intake = Intake::new(engine);
            if !is_partizan {
                return Ok([side(&mut intake, given)?, Options::default()]);
            }
            match given.extract::<[Bound<PyAny>; 2]>() {
                Ok([left, right]) if given.is_instance_of::<PyTuple>() || given.is_instance_of::<PyList>() => {
                    Ok([side(&mut intake, left)?, side(&mut intake, right)?])
                }
                _ => Err(PyTypeError::new_err("a partizan ruleset must give a pair: Left's options, and Right's")),
            }
        })?;
        let parameters = &Vec::from_iter(parameters.iter().map(String::as_str));
        let heading = Heading { name, parameters, is_partizan, is_loopy };
        let ruleset = engine.get().calculate(engine.py(), |calculator| calculator.ruleset(&heading, body))?;
        let held = Held { datum: Datum::Held(ruleset), engine: engine.clone().unbind() };
        Ok(PyClassInitializer::from(held).add_subclass(Rules { number: COUNT.fetch_add(1, Relaxed), are_frozen }))
    }

    #[pyo3(signature = (*arguments, **named))]
    fn __call__<'py>(
        ruleset: &Bound<'py, Rules>,
        arguments: &Bound<'py, PyTuple>,
        named: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, rules, held) = (ruleset.py(), ruleset.get(), ruleset.as_super().get());
        let (engine, mut new_key) = (held.engine.bind(py), None);
        if named.is_some() || arguments.len() != rules.are_frozen.len() {
            let arguments = ruleset.call_method(intern!(py, "_arranged"), arguments, named)?;
            return Rules::__call__(ruleset, arguments.cast()?, None);
        }
        if is_in_callback(engine.get()) {
            let Made { positions, key } = &mut *engine.get().made.lock();
            key.clear();
            key.extend(rules.number.to_le_bytes());
            if arguments.iter_borrowed().try_for_each(|argument| write(key, &argument)).is_some() {
                if let Some(known) = positions.get(&key[..]) {
                    return Ok(known.bind(py).clone());
                }
                new_key = Some(SmallVec::from_slice(key));
            }
        }
        for (argument, is_frozen) in arguments.iter_borrowed().zip(&*rules.are_frozen) {
            if argument.is_instance_of::<PyTuple>() || argument.is_instance_of::<PyFrozenSet>() {
                is_frozen.store(true, Relaxed);
            }
        }
        let (Some(key), Datum::Held(own)) = (new_key, &held.datum) else {
            return Engine::call(engine, ruleset, arguments, &PyDict::new(py));
        };
        let mut intake = Intake::new(engine);
        let data = arguments.iter().map(|argument| intake.datum(&argument)).collect::<PyResult<_>>()?;
        let position =
            Position::of(py, Held { datum: Datum::Held(own.position(data)), engine: engine.clone().unbind() })?;
        let mut made = engine.get().made.lock();
        let full = (made.positions.len() >= POSITIONS_KEPT).then(|| std::mem::take(&mut made.positions));
        made.positions.insert(key, position.clone().into_any().unbind());
        drop((made, full));
        Ok(position.into_any())
    }
}
