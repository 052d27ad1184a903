//! Numbers made from ω. A rational is promoted to one, and one that comes out rational goes back.

use super::loopy::beats_number;
use super::number::by_zero;
use super::ordinal_nimber;
use crate::language::eval::kind::{Abilities, Kind, Record, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::event::Field;
use crate::language::render::{self, Writer};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::{Budget, Computed};
use crate::theory::loopy::Loopy;
use crate::theory::number::{IBig, RBig};
use crate::theory::ordinal::{Polynomial, Surreal};
use crate::theory::short::{Engine, Game, Player};
use std::cmp::Ordering;

pub fn value_of(x: Surreal) -> Value {
    x.as_rational().map_or_else(|| Value::object(x), Value::from)
}

/// Any number.
pub fn as_surreal(value: &Value) -> Option<Surreal> {
    value.as_object().cloned().or_else(|| value.as_number().map(Surreal::from))
}

pub fn as_ordinal(value: &Value) -> Option<Polynomial> {
    as_surreal(value)?.as_ordinal().cloned()
}

/// The terms, highest first. Each has its exponent as text, and its coefficient.
pub(super) fn terms_record(record: &mut Record, x: &Polynomial) -> Computed<Field> {
    record.list(x.terms(), |record, term| {
        let exponent = record.text(|writer| render::ordinal::polynomial(writer, &term.exponent))?;
        let coefficient = record.text(|writer| writer.number(&term.coefficient.clone().into()))?;
        Ok(Field::Record(vec![("exponent", exponent), ("coefficient", coefficient)]))
    })
}

fn power(budget: &Budget, base: &Surreal, exponent: &Surreal) -> Run<Surreal> {
    match exponent.as_polynomial() {
        Some(exponent) if let Some(count) = exponent.as_integer() => Ok(base.power(budget, &count)?),
        Some(exponent) if base.as_polynomial() == Some(&Polynomial::omega()) => {
            Ok(Polynomial::monomial(exponent.clone(), IBig::ONE)?.into())
        }
        Some(_) => fail_with_help(
            "only `omega` itself can be raised to a power that is no integer",
            "for `(omega ** a) ** b`, write `omega ** (a * b)`",
        ),
        None => fail_with_help(
            "an exponent cannot be a fraction",
            "it may be any sum of integer multiples of powers of omega, as in `omega ** (omega * 2 - 1)`",
        ),
    }
}

fn no_game<T>() -> Run<T> {
    fail_with_help(
        "a number made from omega is not a short game",
        "it adds only to numbers, and cannot be an option; it can be compared with any game",
    )
}

impl Kind for Surreal {
    fn name(&self) -> &'static str {
        "surreal number"
    }

    fn json_name(&self) -> &'static str {
        "surreal"
    }

    fn described(&self) -> String {
        "a number made from omega".into()
    }

    fn abilities(&self) -> Abilities {
        Abilities { compares_with_games: true, ..Abilities::NONE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        render::ordinal::number(writer, self)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let [top, bottom] = self.parts(&record.engine.budget)?;
        terms_record(record, &top).map(|terms| record.add("numerator", terms))?;
        terms_record(record, &bottom).map(|terms| record.add("denominator", terms))
    }

    stored_as_printed!();

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let (a, b) = (it.evaluated(a)?, it.evaluated(b)?);
        let (Some((x, y)), budget) = (as_surreal(&a).zip(as_surreal(&b)), &it.engine.budget) else {
            let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
            return if is_sum && a.compares_with_games() && b.compares_with_games() { no_game() } else { Ok(None) };
        };
        Ok(Some(value_of(match (operator, x.as_ordinal().zip(y.as_ordinal())) {
            (Operator::Add, _) => x.plus(budget, &y)?,
            (Operator::Subtract, _) => x.plus(budget, &y.negative())?,
            (Operator::Multiply, _) => x.times(budget, &y)?,
            (Operator::Divide, _) if y.sign().is_eq() => return by_zero(),
            (Operator::Divide, _) => x.times(budget, &y.reciprocal(budget)?)?,
            (Operator::Power, _) => power(budget, &x, &y)?,
            (Operator::NimSum, Some((x, y))) => x.nim_sum(budget, y)?.into(),
            (Operator::NimProduct, Some((x, y))) => ordinal_nimber::product(budget, x, y)?.into(),
            _ => return Ok(None),
        })))
    }

    fn prefix(&self, _: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok((prefix == Prefix::Minus).then(|| Value::object(self.negative())))
    }

    /// It equals no stop of a game, so the stops decide.
    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        if let Some((x, y)) = as_surreal(a).zip(as_surreal(b)) {
            return Ok(Some(x.compare(&it.engine.budget, &y)?.is_le()));
        }
        let (game, favoured) = if a.as_object::<Surreal>().is_some() { (b, Player::Left) } else { (a, Player::Right) };
        let game = match game.as_object::<Loopy>() {
            Some(loopy) => loopy.clone(),
            None if game.is_short_game() => it.game(game)?.into(),
            // A nimber's stops are zero.
            None if ordinal_nimber::as_transfinite(game).is_some() => Game::ZERO.into(),
            None => return Ok(None),
        };
        let is_below = |stop: RBig| Ok(self.compare(&it.engine.budget, &stop.into())?.is_lt());
        beats_number(&it.engine, &game, favoured, is_below).map(Some)
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok((a.compares_with_games() && b.compares_with_games()).then(|| a == b))
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        other.as_object().map_or(Ok(Ordering::Equal), |other| self.compare(&engine.budget, other))
    }

    fn short_game(&self, _: &mut Interpreter) -> Run<Option<Game>> {
        no_game()
    }
}
