//! Saying how a false claim is false.

use super::answers::{MovesAsked, Wanted, question_of};
use super::blanks::Holding;
use super::spellings::{binary_digits, describes};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::display;
use crate::language::eval::failure::Run;
use crate::language::eval::value::collections::length;
use crate::language::eval::{Interpreter, Value};
use crate::language::event::Check;
use crate::language::kinds::list::first_difference;
use crate::language::kinds::ordinal_nimber::{as_heap, as_nimber};
use crate::language::render::report;
use crate::language::syntax::tree::Comparison;
use crate::search::Nature;
use crate::theory::ordinal::Polynomial;
use crate::theory::short::Relation;
use itertools::Itertools;

const SHOWN: usize = 300;

const MEMBERS_SHOWN: usize = 4;

/// A failed comparison, and the side, 0 or 1, that is the answer.
pub struct Miss {
    pub comparison: Comparison,
    pub sides: [Value; 2],
    pub answer: usize,
    pub holding: Holding,
    /// Whether the question asks for binary digits.
    pub is_binary: bool,
}

const NOT_LEGAL: &str = "not legal";
const BINARY: &str = "write binary digits after `0b`, as in `0b101`";
const ANSWER: &str = "your answer";

pub(super) fn account_for(it: &mut Interpreter, miss: &Miss, check: &mut Check) -> Run<()> {
    let given = match &miss.sides[0] {
        // A set holds positions, and not their values.
        Value::Position(position) if matches!(miss.sides[1], Value::Set(_)) => it.written(position.clone()),
        side => shown_side(it, side, &miss.sides[1])?,
    };
    let [left, right] = &[given, shown_side(it, &miss.sides[1], &miss.sides[0])?];
    let shown = |it: &Interpreter, value: &Value| match value.as_integer().filter(|_| miss.is_binary) {
        Some(n) => report::excerpt(&format!("{n:#b}"), SHOWN),
        None => display::shortened(it, value, SHOWN),
    };
    if !it.options.hide_answers {
        [check.left, check.right] = [left, right].map(|side| Some(shown(it, side)));
    }
    match miss.comparison {
        Comparison::Equal => {
            let [answer, truth] = if miss.answer == 0 { [left, right] } else { [right, left] };
            let subject = match miss.holding {
                Holding::Inside => ["with your answer, the left side", "with your answer, the right side"][miss.answer],
                _ => ANSWER,
            };
            check.reasons = differences(it, subject, answer, truth)?;
            let [answer, truth] = [answer, truth].map(|side| {
                let parts = in_blanks(it, side, &miss.holding).filter(|_| !it.options.hide_answers)?;
                Some(parts.iter().map(|part| shown(it, part)).join(", "))
            });
            check.correction = answer.zip(truth).map(Into::into);
            if as_heap(left).is_some_and(|size| as_heap(right) == Some(size)) {
                check.reasons.push("one side is a number, and the other the nimber of that size: mind the star".into());
            }
        }
        Comparison::In if let Some(asked) = question_of(it, right) => {
            check.reasons.push(format!("your move is {}", fault_of_move(it, left, &asked)?));
            check.reasons.extend(how_to_write(it, &[left], &asked)?);
        }
        Comparison::In => check.reasons.push("the first side is not in the second".into()),
        Comparison::NotIn => check.reasons.push("the first side is in the second".into()),
        Comparison::Unequal if !left.compares_with_games() => check.reasons.push("the two sides are equal".into()),
        _ => {}
    }
    let is_order = !matches!(miss.comparison, Comparison::Equal | Comparison::In | Comparison::NotIn)
        && left.compares_with_games()
        && right.compares_with_games();
    if is_order && !it.options.hide_answers {
        let (symbol, words) = match it.relation(left, right)? {
            Relation::Less => ("<", "less than"),
            Relation::Equal => ("==", "equal to"),
            Relation::Greater => (">", "greater than"),
            Relation::Confused => ("||", "confused with"),
        };
        check.reasons.insert(
            0,
            format!(
                "in fact {} {symbol} {}: the first is {words} the second",
                display::brief(it, left),
                display::brief(it, right)
            ),
        );
    }
    Ok(())
}

/// The parts of a side that go in the blanks, if they can be told.
fn in_blanks(it: &Interpreter, side: &Value, holding: &Holding) -> Option<Vec<Value>> {
    let item = |list: Value, &index: &usize| {
        it.iterate(&list).ok().filter(|_| list.is_sequence() && index < SHOWN).and_then(|mut items| items.nth(index))
    };
    match (holding, side) {
        (Holding::Whole, _) => Some(vec![side.clone()]),
        (Holding::Items(paths), _) => paths.iter().map(|path| path.iter().try_fold(side.clone(), item)).collect(),
        (Holding::Members, Value::Set(set)) if set.members.len() < SHOWN => Some(set.members.iter().cloned().collect()),
        _ => None,
    }
}

/// Comparing unlike kinds is bad input. On a sheet it is also just one wrong answer, and marking goes on.
pub(super) fn account_for_kinds(it: &mut Interpreter, miss: &Miss, error: Diagnostic, check: &mut Check) {
    it.output.tally.error_status = it.output.tally.error_status.max(Severity::Error.exit_status());
    check.reasons.push(format!("{ANSWER} is of the wrong kind: {}", error.message));
    check.reasons.extend(match question_of(it, &miss.sides[1 - miss.answer]) {
        Some(_) if miss.comparison == Comparison::Equal => {
            Some("give the positions that the moves lead to, between braces".into())
        }
        _ if binary_digits(&miss.sides[1 - miss.answer]).is_some() => Some(BINARY.into()),
        _ => error.help.filter(|_| !it.options.hide_answers),
    });
}

/// Why a move is not among those asked for.
fn fault_of_move(it: &mut Interpreter, given: &Value, asked: &MovesAsked) -> Run<&'static str> {
    let is_legal = match given {
        _ if asked.position.nature() != Nature::Transfinite => {
            let options = it.search(|search| search.options(&asked.position, asked.player))?;
            let mut fitting = options.iter().map(|option| {
                Ok(it.written(option.clone()) == *given
                    || option.nature() == Nature::Short && describes(it, given, option)?)
            });
            fitting.find(|fits: &Run<bool>| !matches!(fits, Ok(false))).transpose()?.is_some()
        }
        Value::Position(to) => it.search(|search| search.is_transfinite_move(&asked.position, asked.player, to))?,
        _ => false,
    };
    Ok(match is_legal {
        true if asked.wanted == Wanted::Best => "legal, but not best",
        true => "legal, but not winning",
        false => NOT_LEGAL,
    })
}

/// Advice, if some of the moves are not legal, and so may only be written in a way that is not understood.
fn how_to_write(it: &mut Interpreter, moves: &[&Value], asked: &MovesAsked) -> Run<Option<String>> {
    for given in moves.iter().take(MEMBERS_SHOWN) {
        if fault_of_move(it, given, asked)? == NOT_LEGAL {
            let start = display::abridged(it, &it.written(asked.position.clone()), SHOWN / 3);
            let points = if asked.position.is_scoring() { " and its score so far" } else { "" };
            return Ok(Some(format!(
                "write a move as the whole position that it leaves{points}, in the way that the start is {start}"
            )));
        }
    }
    Ok(None)
}

/// How a set of moves differs from the one that was asked for.
fn wrong_moves(it: &mut Interpreter, missing: &[&Value], extra: &[&Value], asked: &MovesAsked) -> Run<Vec<String>> {
    let kind = ["legal", "winning", "best"][asked.wanted as usize];
    let mut reasons = match missing.len() {
        0 => Vec::new(),
        count if count == 1 || it.options.hide_answers => {
            vec![format!("a {kind} move is missing{}", listed(it, missing))]
        }
        count => vec![format!("a {kind} move is missing, {count} in all{}", listed(it, missing))],
    };
    // These are the student's own, and wrong, so naming them gives nothing away.
    for given in extra.iter().take(MEMBERS_SHOWN) {
        let fault = fault_of_move(it, given, asked)?;
        reasons.push(format!("the move to {} is {fault}", display::abridged(it, given, SHOWN / 3)));
    }
    if extra.len() > MEMBERS_SHOWN {
        reasons.push(format!("wrong moves not listed: {}", extra.len() - MEMBERS_SHOWN));
    }
    reasons.extend(how_to_write(it, extra, asked)?);
    Ok(reasons)
}

/// The first few members after a colon, unless answers are hidden.
fn listed(it: &Interpreter, members: &[&Value]) -> String {
    if it.options.hide_answers {
        return String::new();
    }
    let shown: Vec<_> =
        members.iter().take(MEMBERS_SHOWN).map(|member| display::shortened(it, member, SHOWN / 3)).collect();
    format!(": {}{}", shown.join(", "), if members.len() > MEMBERS_SHOWN { ", ..." } else { "" })
}

/// A position that is compared is compared by value, or beside a misère form by its own, so that is what is shown.
fn shown_side(it: &mut Interpreter, side: &Value, other: &Value) -> Run<Value> {
    if let (Some(universe), Value::Position(_)) = (crate::language::kinds::partizan_form::universe_of([other]), side) {
        return crate::language::kinds::partizan_form::form_in(it, side, universe).map(Value::object);
    } else if other.keeps_its_moves() && matches!(side, Value::Position(_)) {
        return crate::language::kinds::misere_form::form_of(it, side).map(Value::object);
    }
    it.evaluated(side).and_then(|side| it.printable(&side))
}

/// How `answer` differs from `truth`.
fn differences(it: &mut Interpreter, subject: &str, answer: &Value, truth: &Value) -> Run<Vec<String>> {
    let (hidden, asked) = (it.options.hide_answers, question_of(it, truth));
    let with_draws = super::loopy::differences(it, subject, answer, truth)?;
    if !with_draws.is_empty() {
        return Ok(with_draws);
    }
    let reason = match (answer, truth) {
        _ if let Some(reason) = super::misere::difference(it, answer, truth)? => reason,
        _ if let Some((mine, right)) = as_nimber(answer).zip(as_nimber(truth))
            && mine.clone().max(right.clone()) >= Polynomial::omega() =>
        {
            format!("has too {} a heap", if mine < right { "small" } else { "large" })
        }
        _ if answer.compares_with_games() && truth.compares_with_games() => {
            let fault = format!("{subject} {}", super::loopy::fault(it.relation(answer, truth)?));
            return Ok([fault].into_iter().chain(super::scoring::remark(it, answer, truth)?).collect());
        }
        (Value::Set(answer), Value::Set(truth)) => {
            let [missing, extra] =
                [(truth, answer), (answer, truth)].map(|(a, b)| a.members.difference(&b.members).collect::<Vec<_>>());
            if let Some(asked) = asked {
                return wrong_moves(it, &missing, &extra, &asked);
            }
            let listed = |members| listed(it, members);
            let count =
                |members: &[&Value]| format!("{} member{}", members.len(), if members.len() == 1 { "" } else { "s" });
            let missing = (!missing.is_empty()).then(|| {
                format!(
                    "{subject} is missing {}{}",
                    if hidden { "at least 1 member".into() } else { count(&missing) },
                    listed(&missing)
                )
            });
            let extra =
                (!extra.is_empty()).then(|| format!("{subject} has {} too many{}", count(&extra), listed(&extra)));
            return Ok(missing.into_iter().chain(extra).collect());
        }
        (Value::List(_) | Value::Range(_), _) if length(answer) != length(truth) => {
            format!("has too {} items", if length(answer) < length(truth) { "few" } else { "many" })
        }
        (Value::List(_) | Value::Range(_), _)
            if let Some((index, mine, right)) = first_difference(it, answer, truth)? =>
        {
            if subject.len() < SHOWN {
                let mut reasons = differences(it, &format!("item {} of {subject}", index + 1), &mine, &right)?;
                if !hidden && !mine.is_collection() {
                    reasons.iter_mut().for_each(|reason| {
                        *reason += &format!(" ({}, not {})", display::brief(it, &mine), display::brief(it, &right))
                    });
                }
                return Ok(reasons);
            }
            "is different".into()
        }
        (Value::Text(_), _) if binary_digits(truth).is_some() && binary_digits(answer).is_none() => {
            format!("is different; {BINARY}")
        }
        _ => String::from("is different"),
    };
    Ok(vec![format!("{subject} {reason}")])
}
