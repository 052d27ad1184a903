//! `inf` and `-inf`, which lie beyond all numbers and short games. `inf` is the remoteness of a draw.

use super::surreal::as_surreal;
use crate::language::eval::kind::{Abilities, Kind, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::search::loopy::smith::Smith;
use crate::theory::short::Engine;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// It is held as its order beside zero. Called on a set, as in `inf{0, 2}`, it makes one of Smith's values.
#[derive(PartialEq, Eq, Hash)]
pub struct Infinity(Ordering);

pub const INFINITY: &str = "inf";

pub fn positive() -> Value {
    Value::object(Infinity(Greater))
}

/// The sign of an infinity, and `Equal` for any number or short game.
fn extent(value: &Value) -> Option<Ordering> {
    let is_loopy = matches!(value, Value::Position(position) if position.is_loopy());
    let is_bounded = || value.is_short_game() && !is_loopy || as_surreal(value).is_some();
    value.as_object().map(|Infinity(sign)| *sign).or_else(|| is_bounded().then_some(Equal))
}

/// The sign of an infinity or a number.
fn sign(value: &Value) -> Option<Ordering> {
    value.as_object().map(|Infinity(sign)| *sign).or_else(|| as_surreal(value).map(|x| x.sign()))
}

impl Kind for Infinity {
    fn name(&self) -> &'static str {
        "infinity"
    }

    fn abilities(&self) -> Abilities {
        Abilities::CALLABLE
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push(if self.0 == Less { "-" } else { "" })?;
        writer.word(INFINITY)
    }

    stored_as_printed!();

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, _: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let undefined = |what: &str| {
            fail_with_help(
                format!("{what} has no value"),
                "`inf` is only a bound; for an infinite number, write `omega`",
            )
        };
        let Some((x, y)) = extent(a).zip(extent(b)) else { return Ok(None) };
        let result = match (operator, sign(a).zip(sign(b))) {
            (Operator::Add | Operator::Subtract, _) => {
                match (x, if operator == Operator::Add { y } else { y.reverse() }) {
                    (Greater, Less) | (Less, Greater) => return undefined("`inf - inf`"),
                    (x, y) => x.then(y),
                }
            }
            (Operator::Multiply, Some((Equal, _) | (_, Equal))) => return undefined("`0 * inf`"),
            (Operator::Divide, Some((_, Equal))) => return super::number::by_zero(),
            (Operator::Divide, Some(_)) if x == Equal => return Ok(Some(Value::Integer(0))),
            (Operator::Divide, Some(_)) if y != Equal => return undefined("`inf / inf`"),
            (Operator::Multiply | Operator::Divide, Some((x, y))) => {
                if x == y {
                    Greater
                } else {
                    Less
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::object(Infinity(result))))
    }

    fn prefix(&self, _: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok(match prefix {
            Prefix::Minus => Some(Value::object(Infinity(self.0.reverse()))),
            Prefix::Plus => Some(Value::object(Infinity(self.0))),
            _ => None,
        })
    }

    fn at_most(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(extent(a).zip(extent(b)).map(|(a, b)| a <= b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(self.0).cmp(&extent(other)))
    }

    fn short_game(&self, _: &mut Interpreter) -> Run<Option<crate::theory::short::Game>> {
        fail_with_help("expected a game, not an infinity", "the game that is above all others is `on`")
    }

    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        if let ([exits], Greater) = (arguments, self.0)
            && exits.is_collection()
            && let Some(exits) = it.items(exits)?.iter().map(Value::as_heap).collect()
        {
            return Ok(Some(Smith::Infinite(exits).into()));
        }
        fail_with_help(
            "`inf` takes a set of natural numbers",
            "list the finite values of the options, as in `inf{0, 2}`",
        )
    }
}
