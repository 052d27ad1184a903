//! Answers that are right, but are written as another kind of value: a numeral for binary digits, a word or a genus
//! without its quotes, or a move as its heaps.

use super::answers::{MovesAsked, question_of};
use super::blanks::{is_in_binary, typed};
use crate::language::diagnostic::Span;
use crate::language::eval::scripted::Scripted;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::kinds::draws::fates_of;
use crate::language::kinds::quotient::Member;
use crate::language::syntax::genus_spelling;
use crate::language::syntax::tree::{Comparison, Kind};
use crate::search::{Nature, Position, Shape};
use crate::theory::misere::Genus;
use crate::theory::number::{IBig, UBig};
use itertools::Itertools;

/// How the answer in a comparison has been read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reading {
    Usual,
    /// As binary digits, with a string of them for the question.
    Binary,
    /// As the text that was typed, so that there is no expression to judge.
    AsTyped,
}

/// The spelling of the genus that is typed there, if the question is one.
pub(super) fn genus(it: &mut Interpreter, answer: Span, question: &Value) -> Option<Value> {
    question.as_object::<Genus>()?;
    genus_spelling(&typed(it, answer)).map(Into::into)
}

/// The name that is all that is written there, perhaps in LaTeX.
pub(super) fn name_at(it: &Interpreter, span: Span) -> Option<String> {
    const LONGEST: usize = 10_000;
    let typed = Some(it.output.source(span).slice(span)).filter(|typed| typed.len() < LONGEST)?;
    if let Kind::Name(name) = super::written::parsed(typed)?.into_kind() { Some(name) } else { None }
}

/// The string for an answer that has no value, if the question is a string or a quotient's element. A name that could be a
/// slip keeps its error.
pub(super) fn word(it: &mut Interpreter, answer: Span, question: &Value) -> Option<Value> {
    if question.as_object::<Member>().is_some() {
        let word = Value::from(it.output.source(answer).slice(answer).replace(['$', '{', '}'], ""));
        return it.equal(question, &word).is_ok().then_some(word);
    }
    let Value::Text(truth) = question else { return None };
    let is_meant = |word: &String| word == truth.as_str() || word.bytes().all(|letter| letter.is_ascii_uppercase());
    name_at(it, answer).filter(is_meant).map(Into::into)
}

/// Makes the sides what was meant, if one is an answer that is written as another kind of value.
pub(super) fn as_meant(
    it: &mut Interpreter,
    comparison: Comparison,
    sides: &mut [Value; 2],
    places: [Span; 2],
) -> Run<Option<Reading>> {
    for (answer, question) in [(0, 1), (1, 0)] {
        let (given, place) = (&sides[answer], places[answer]);
        let is_name = matches!(given, Value::Outcome(_) | Value::Player(_) | Value::Builtin(_));
        if comparison == Comparison::Equal {
            if let Some(number) = binary_digits(&sides[question])
                && given.is_number()
                && is_in_binary(it, place)
            {
                sides[question] = number;
                return Ok(Some(Reading::Binary));
            }
            let word = match (given, fates_of(&sides[question])) {
                (Value::Text(name), Some(_)) => {
                    (it.language.builtin)(name.as_str()).filter(|it| fates_of(it).is_some())
                }
                _ => is_name.then(|| word(it, place, &sides[question])).flatten(),
            };
            if let Some(meant) = word.or_else(|| genus(it, place, &sides[question])) {
                sides[answer] = meant;
                return Ok(Some(Reading::AsTyped));
            }
        }
        let Some(asked) = question_of(it, &sides[question]).filter(|_| question_of(it, given).is_none()) else {
            continue;
        };
        let meant = |it: &mut Interpreter, given| moves_meant(it, given, &sides[question], &asked);
        sides[answer] = match (comparison, given) {
            (Comparison::In, given) if answer == 0 => meant(it, given)?.swap_remove(0),
            (Comparison::Equal, Value::Set(given)) => {
                let moves = given.members.iter().map(|given| meant(it, given)).collect::<Run<Vec<_>>>()?;
                it.set_of(moves.concat())?
            }
            _ => continue,
        };
        return Ok(Some(Reading::Usual));
    }
    Ok(None)
}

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
    if !parts.iter().all(|part| matches!(part, Value::Position(part) if part.nature() == Nature::Short)) {
        return Ok(false);
    }
    let given = Position::sum(parts.iter().map(|part| it.position(part)).collect::<Run<Vec<_>>>()?);
    it.search(|search| Ok(search.split(&given)? == search.split(position)?))
}

/// The moves of a set that `given` describes, or else `given` itself.
fn moves_meant(it: &mut Interpreter, given: &Value, moves: &Value, asked: &MovesAsked) -> Run<Vec<Value>> {
    let (moves, mut meant) = (it.items(moves)?, Vec::new());
    // A move that is written in full means only itself.
    let is_in_full = |it: &mut Interpreter| match given {
        Value::Position(given) => {
            Ok(it.search(|search| search.options(&asked.position, asked.player))?.contains(given))
        }
        _ => Run::Ok(false),
    };
    // Where the start is one heap, so may a move be.
    let is_heap = given.as_natural().is_some() && numbers(&asked.position).is_some_and(|own| own.concat().len() == 1);
    let listed = if is_heap { Value::from(vec![given.clone()]) } else { given.clone() };
    if asked.position.nature() == Nature::Short && !moves.contains(given) && !is_in_full(it)? {
        for one in moves.iter() {
            let position = it.position(one)?;
            meant.extend(describes(it, &listed, &position)?.then(|| one.clone()));
        }
    }
    Ok(if meant.is_empty() { vec![given.clone()] } else { meant })
}
