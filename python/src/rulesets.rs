//! Rulesets whose options a Python function lists. During a search, making a position needs no session.

use crate::conversion::python;
use crate::engine::{Engine, is_in_callback};
use crate::intake::{Intake, datum};
use crate::shapes::Shapes;
use crate::values::{Held, Position};
use cgt_lang::{Calculator, Heading, Mover, Offer, Offers, Value};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PyList, PyString, PyTuple};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// These are outside the session's account, so only so many are kept, and only with short keys.
const POSITIONS_KEPT: usize = 1 << 17;
const LONGEST_KEY: usize = 512;

/// The positions that rules have made in the statement in hand, by ruleset and arguments.
#[derive(Default)]
struct Made {
    positions: FxHashMap<SmallVec<[u8; 32]>, Py<PyAny>>,
    key: Vec<u8>,
}

thread_local! {
    static MADE: RefCell<Made> = RefCell::default();
}

/// They hold their engines, and would keep those alive.
pub fn forget_positions() {
    drop(MADE.take());
}

/// An option, where the rules have given it.
enum Given<'py> {
    Position(Bound<'py, Position>),
    Other(Box<Value>),
}

impl Offer for Given<'_> {
    #[inline]
    fn summands(&self, visit: &mut impl FnMut(&Value)) {
        match self {
            Given::Position(position) => Position::held(position).summands(visit),
            Given::Other(datum) => visit(datum),
        }
    }
}

#[pyclass(frozen, subclass, extends = Held, module = "cgt_lang._native")]
pub struct Rules {
    ruleset: cgt_lang::Held,
    number: u32,
    shapes: Arc<[Shapes]>,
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

/// Passes on what the rules gave for one player.
fn give<'py>(
    engine: &Bound<'py, Engine>,
    offers: &mut Offers,
    player: Mover,
    given: &Bound<'py, PyAny>,
) -> PyResult<()> {
    let (options, names): (Bound<PyList>, Vec<_>) = match given.cast_exact::<PyList>() {
        Ok(options) => (options.clone(), Vec::new()),
        Err(_) => python!(given.py(), "cgt_lang._rulesets", "listed").call1((given,))?.extract()?,
    };
    let mut taken = Vec::with_capacity(options.len());
    for option in options {
        let other = match option.cast_into_exact::<Position>() {
            Ok(position) if Position::held(&position).engine.is(engine) => {
                taken.push(Given::Position(position));
                continue;
            }
            Ok(position) => position.into_any(),
            Err(other) => other.into_inner(),
        };
        if other.is_instance_of::<PyList>() || other.is_instance_of::<PyTuple>() || other.is_instance_of::<PyDict>() {
            return Err(PyTypeError::new_err(
                "an option is a position or a game, so call the ruleset; to give Left's options and Right's, say partizan=True",
            ));
        }
        taken.push(Given::Other(datum(engine, &other)?.into()));
    }
    let names = names.iter().map(|name| datum(engine, name)).collect::<PyResult<Vec<_>>>()?;
    engine.get().borrow(engine.py(), |calculator| offers.give(calculator, player, &taken, &names))
}

#[pymethods]
impl Rules {
    #[new]
    fn new(
        engine: &Bound<Engine>,
        rules: Py<PyAny>,
        name: &str,
        parameters: Vec<String>,
        kinds: [bool; 3],
        ending: Option<Py<PyAny>>,
    ) -> PyResult<PyClassInitializer<Rules>> {
        let [is_partizan, is_loopy, is_scoring] = kinds;
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let shapes: Arc<[Shapes]> = parameters.iter().map(|_| Shapes::default()).collect();
        let of_each = shapes.clone();
        let caller = Engine::caller(engine)?;
        let list = move |engine: &Bound<Engine>, arguments: Vec<Value>, offers: &mut Offers| {
            let argument = |(datum, shapes): (Value, &Shapes)| shapes.object(engine, datum);
            let arguments =
                arguments.into_iter().zip(&*of_each).map(argument).collect::<PyResult<SmallVec<[_; 4]>>>()?;
            let arguments = PyTuple::new(engine.py(), arguments)?;
            if let Some(ending) = &ending {
                let score = datum(engine, &ending.bind(engine.py()).call1(&arguments)?)?;
                engine.get().borrow(engine.py(), |calculator| offers.ends_with(calculator, &score))?;
            }
            let given = rules.bind(engine.py()).call1(arguments)?;
            if !is_partizan {
                return give(engine, offers, Mover::Left, &given);
            }
            match given.extract::<[Bound<PyAny>; 2]>() {
                Ok([left, right])
                    if (given.is_instance_of::<PyTuple>() || given.is_instance_of::<PyList>())
                        && !left.is_instance_of::<Held>() =>
                {
                    give(engine, offers, Mover::Left, &left).and_then(|()| give(engine, offers, Mover::Right, &right))
                }
                _ => Err(PyTypeError::new_err("a partizan ruleset must give a pair: Left's options, and Right's")),
            }
        };
        let body = move |calculator: &mut Calculator, arguments, offers: &mut Offers| {
            caller.call(calculator, |engine| list(engine, arguments, offers))
        };
        let parameters = &Vec::from_iter(parameters.iter().map(String::as_str));
        let heading = Heading { name, parameters, is_partizan, is_loopy, is_scoring };
        let ruleset = engine.get().calculate(engine.py(), |calculator| calculator.ruleset(&heading, body))?;
        let held = Held::of(engine, ruleset.clone());
        Ok(PyClassInitializer::from(held).add_subclass(Rules { ruleset, number: COUNT.fetch_add(1, Relaxed), shapes }))
    }

    #[pyo3(signature = (*arguments, **named))]
    fn __call__<'py>(
        ruleset: &Bound<'py, Rules>,
        arguments: &Bound<'py, PyTuple>,
        named: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, rules, held) = (ruleset.py(), ruleset.get(), ruleset.as_super().get());
        let (engine, mut new_key) = (held.engine.bind(py), None);
        if named.is_some() || arguments.len() != rules.shapes.len() {
            let arguments = ruleset.call_method(intern!(py, "_arranged"), arguments, named)?;
            return Rules::__call__(ruleset, arguments.cast()?, None);
        }
        let look_up = |Made { positions, key }: &mut Made| {
            key.clear();
            key.extend(rules.number.to_le_bytes());
            arguments.iter_borrowed().try_for_each(|argument| write(key, &argument))?;
            let known = positions.get(&key[..]).map(|known| known.bind(py).clone());
            new_key = known.is_none().then(|| SmallVec::from_slice(key));
            known
        };
        if is_in_callback()
            && let Some(known) = MADE.with_borrow_mut(look_up)
        {
            return Ok(known);
        }
        let mut intake = Intake::new(engine);
        let data = arguments.iter().map(|argument| intake.datum(&argument)).collect::<PyResult<Vec<_>>>()?;
        itertools::izip!(arguments, &data, &*rules.shapes)
            .for_each(|(given, datum, shapes)| shapes.note(&given, datum));
        let Some(key) = new_key else {
            return Engine::value(engine, |calculator| {
                calculator.call(&Value::Held(rules.ruleset.clone()), &data, &[])
            });
        };
        let position = Position::of(py, Held::of(engine, rules.ruleset.position(data)))?.into_any();
        if MADE.with_borrow(|made| made.positions.len() >= POSITIONS_KEPT) {
            forget_positions();
        }
        MADE.with_borrow_mut(|made| made.positions.insert(key, position.clone().unbind()));
        Ok(position)
    }
}
