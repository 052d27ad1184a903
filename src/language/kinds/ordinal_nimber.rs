//! Nimbers from `*omega` on. A finite nimber is promoted to one, and one that comes out finite goes back.

use super::number::by_zero;
use super::surreal::{as_ordinal, terms_record};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::kind::{Abilities, Kind, Record, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::render::{self, Writer};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::{Budget, Computed};
use crate::search::{Position, transfinite};
use crate::theory::loopy::Loopy;
use crate::theory::ordinal::field::Element;
use crate::theory::ordinal::{OrdinalNimber, Polynomial};
use crate::theory::short::{Engine, Game};
use dashu_base::BitTest;
use std::cmp::Ordering;

pub fn value_of(heap: Polynomial) -> Value {
    heap.as_natural().map_or_else(|| Value::object(OrdinalNimber(heap)), Value::nimber)
}

/// The heap of a nimber that is not finite.
pub fn as_transfinite(value: &Value) -> Option<&Polynomial> {
    value.as_object().map(|OrdinalNimber(heap)| heap)
}

/// The heap of any nimber.
pub fn as_nimber(value: &Value) -> Option<Polynomial> {
    as_transfinite(value).cloned().or_else(|| value.as_nimber().map(Polynomial::from))
}

/// The size of a heap, given as an ordinal or as a nimber.
pub fn as_heap(value: &Value) -> Option<Polynomial> {
    as_nimber(value).or_else(|| as_ordinal(value))
}

/// A heap as a member of the field.
pub fn element(budget: &Budget, heap: &Polynomial) -> Run<Element> {
    Element::of(budget, heap)?.ok_or_else(|| {
        let help = "they are known below `omega ** omega ** 14`, which takes in the primes up to 47, where the \
                    coefficients in the exponents are below 2^64";
        Diagnostic::new("this ordinal is too large for nim products").severity(Severity::Limit).help(help).into()
    })
}

pub fn product(budget: &Budget, a: &Polynomial, b: &Polynomial) -> Run<Polynomial> {
    Ok(element(budget, a)?.times(budget, &element(budget, b)?)?.ordinal(budget)?)
}

fn no_game<T>() -> Run<T> {
    fail_with_help(
        "a transfinite nimber is not a short game",
        "it adds only to nimbers, and cannot be an option; it can be compared with any short game",
    )
}

impl Kind for OrdinalNimber {
    fn name(&self) -> &'static str {
        "transfinite nimber"
    }

    fn json_name(&self) -> &'static str {
        "ordinal_nimber"
    }

    fn abilities(&self) -> Abilities {
        Abilities { compares_with_games: true, ..Abilities::NONE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        render::ordinal::nimber(writer, &self.0)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("heap", |writer| render::ordinal::polynomial(writer, &self.0))?;
        terms_record(record, &self.0).map(|terms| record.add("terms", terms))
    }

    stored_as_printed!();

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let (budget, is_sum) = (&it.engine.budget, matches!(operator, Operator::Add | Operator::Subtract));
        Ok(Some(value_of(match (operator, as_nimber(a), as_nimber(b)) {
            _ if [a, b].iter().any(|operand| matches!(operand, Value::Position(_))) => return Ok(None),
            (Operator::Add | Operator::Subtract | Operator::NimSum, Some(x), Some(y)) => x.nim_sum(budget, &y)?,
            (Operator::Multiply, ..) if let Some(copies) = a.as_integer().or_else(|| b.as_integer()) => {
                if copies.bit(0) { self.0.clone() } else { Polynomial::ZERO }
            }
            (Operator::Multiply | Operator::NimProduct, Some(x), Some(y)) => product(budget, &x, &y)?,
            (Operator::Divide, Some(_), Some(y)) if y.is_zero() => return by_zero(),
            (Operator::Divide, Some(x), Some(y)) => {
                element(budget, &x)?.times(budget, &element(budget, &y)?.inverse(budget)?)?.ordinal(budget)?
            }
            (Operator::Power, Some(x), _) if let Some(exponent) = b.as_integer() => {
                element(budget, &x)?.power(budget, &exponent)?.ordinal(budget)?
            }
            _ if is_sum && a.compares_with_games() && b.compares_with_games() => return no_game(),
            _ => return Ok(None),
        })))
    }

    fn prefix(&self, _: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok((prefix == Prefix::Minus).then(|| Value::object(self.clone())))
    }

    /// Beside a short game it is as any star that is remote for that game.
    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let is_first = as_transfinite(a).is_some();
        let other = if is_first { b } else { a };
        let remote = match other {
            _ if as_nimber(other).is_some() => return Ok(Some(a == b)),
            _ if other.is_number() => Value::Nimber(1),
            _ if other.is_short_game() => {
                let game = it.game(other)?;
                it.value(it.engine.remote_star(game)?)
            }
            _ if other.as_object::<Loopy>().is_some() => return no_game(),
            _ => return Ok(None),
        };
        if is_first { it.at_most(&remote, b) } else { it.at_most(a, &remote) }.map(Some)
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let is_value = |side: &Value| side.compares_with_games() && !matches!(side, Value::Position(_));
        Ok((is_value(a) && is_value(b)).then(|| a == b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(&self.0).cmp(&as_transfinite(other)))
    }

    fn position(&self) -> Option<Position> {
        Some(transfinite::heap(self.0.clone()))
    }

    fn short_game(&self, _: &mut Interpreter) -> Run<Option<Game>> {
        no_game()
    }
}
