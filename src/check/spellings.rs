//! Answers that are right, but are written as another kind of value: a numeral for binary digits, or a move as its heaps.

use super::answers::MovesAsked;
use crate::eval::scripted::Scripted;
use crate::eval::{Interpreter, Run, Value};
use crate::number::{IBig, UBig};
use crate::position::{Nature, Position, Shape};
use itertools::Itertools;

/// The number that a string such as `bin` gives stands for.
pub(super) fn binary_digits(value: &Value) -> Option<Value> {
    let Value::Text(text) = value else { return None };
    text.as_str().trim_start_matches('-').strip_prefix("0b")?;
    IBig::from_str_with_radix_prefix(text.as_str()).ok().map(|(number, _)| number.into())
}

fn naturals(values: &[Value]) -> Option<Vec<UBig>> {
    let flat = values
        .iter()
        .flat_map(|value| if let Value::List(items) = value { items } else { std::slice::from_ref(value) });
    flat.map(Value::as_natural).collect()
}

/// The numbers that each summand is made from, if that is all that they are made from.
fn numbers(position: &Position) -> Option<Vec<Vec<UBig>>> {
    let of_summand = |summand: &Position| match summand.shape() {
        Shape::Rules(_) if let Some(scripted) = summand.rules::<Scripted>() => naturals(&scripted.arguments),
        Shape::Rules(rules) => naturals(&rules.written().arguments.iter().map(Value::from).collect_vec()),
        _ => None,
    };
    position.summands().iter().map(of_summand).collect()
}

/// Whether `given` is the position's numbers, as in `(3, 3)`, or the parts that it falls into.
pub(super) fn describes(it: &mut Interpreter, given: &Value, position: &Position) -> Run<bool> {
    let parts = if let Value::List(parts) = given { parts } else { std::slice::from_ref(given) };
    if let (Value::List(_), Some(given)) = (given, naturals(parts)) {
        let heaps = |sizes: Vec<UBig>| sizes.into_iter().filter(|size| !size.is_zero()).sorted().collect_vec();
        return Ok(numbers(position).is_some_and(|own| match own.iter().all(|numbers| numbers.len() == 1) {
            true => heaps(own.concat()) == heaps(given),
            false => own.concat() == given,
        }));
    }
    if !parts.iter().all(|part| matches!(part, Value::Position(part, _) if part.nature() == Nature::Short)) {
        return Ok(false);
    }
    let given = Position::sum(parts.iter().map(|part| it.position(part)).collect::<Run<Vec<_>>>()?);
    it.search(|search| Ok(search.split(&given)? == search.split(position)?))
}

/// The moves of a set that `given` describes, or else `given` itself.
pub(super) fn moves_meant(it: &mut Interpreter, given: &Value, moves: &Value, asked: &MovesAsked) -> Run<Vec<Value>> {
    let (moves, mut meant) = (it.items(moves)?, Vec::new());
    // A move that is written in full means only itself.
    let is_in_full = |it: &mut Interpreter| match given {
        Value::Position(given, _) => {
            Ok(it.search(|search| search.options(&asked.position, asked.player))?.contains(given))
        }
        _ => Run::Ok(false),
    };
    if asked.position.nature() == Nature::Short && !moves.contains(given) && !is_in_full(it)? {
        for one in moves.iter() {
            let position = it.position(one)?;
            meant.extend(describes(it, given, &position)?.then(|| one.clone()));
        }
    }
    Ok(if meant.is_empty() { vec![given.clone()] } else { meant })
}
