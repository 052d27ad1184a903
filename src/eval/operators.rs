//! Operators and comparisons: the fast paths, and asking the operands' kinds for the rest.

use super::positions::Shown;
use super::{Interpreter, Run, Value, advice, fail_with_help};
use crate::budget::Computed;
use crate::number::nimber;
use crate::syntax::tree::{Comparison, Operator, Prefix};
use crate::theory::short::{Engine, Relation};
use std::cmp::Ordering;
use std::sync::Arc;

/// The result where both operands and the answer are machine integers.
#[inline(always)]
pub(super) fn on_words(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
        Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
        Operator::NimSum if a | b >= 0 => Some(a ^ b),
        Operator::Power => a.checked_pow(b.try_into().ok()?),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn compare_words(comparison: Comparison, a: i64, b: i64) -> Option<bool> {
    Some(match comparison {
        Comparison::Equal => a == b,
        Comparison::Unequal => a != b,
        Comparison::Less | Comparison::LessOrConfused => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Greater | Comparison::GreaterOrConfused => a > b,
        Comparison::AtLeast => a >= b,
        Comparison::Confused | Comparison::In | Comparison::NotIn => return None,
    })
}

/// Whether it makes sense to ask if the two are equal.
pub fn are_alike(a: &Value, b: &Value) -> bool {
    a.compares_with_games() && b.compares_with_games()
        || a.is_sequence() && b.is_sequence()
        || a.kind().name() == b.kind().name()
}

pub use advice::unlike;

/// The order in which a set lists its members: numbers, nimbers, other games, and then kind by kind.
/// It depends on the values alone; ties keep the order of arrival.
pub fn listing_order(engine: &Engine, a: &Value, b: &Value) -> Computed<Ordering> {
    engine.budget.tick()?;
    if let (Value::Integer(a), Value::Integer(b)) = (a, b) {
        return Ok(a.cmp(b));
    }
    let rank =
        |value: &Value| (!value.is_number(), !value.is_star(), !value.compares_with_games(), value.kind().name());
    match rank(a).cmp(&rank(b)) {
        Ordering::Equal => a.kind().listing_order(engine, b),
        order => Ok(order),
    }
}

impl Interpreter {
    pub fn operate(&mut self, operator: Operator, mut a: Value, b: &Value) -> Run<Value> {
        match (operator, &a, b) {
            (_, &Value::Integer(a), &Value::Integer(b)) if let Some(result) = on_words(operator, a, b) => {
                return Ok(Value::Integer(result));
            }
            (Operator::Multiply | Operator::NimProduct, &Value::Nimber(a), &Value::Nimber(b)) => {
                return Ok(Value::Nimber(nimber::word_product(a, b)));
            }
            (Operator::Add | Operator::Subtract | Operator::NimSum, &Value::Nimber(a), &Value::Nimber(b)) => {
                return Ok(Value::small_nimber(a ^ b));
            }
            (Operator::Add, &Value::Game(a), &Value::Game(b)) => return Ok(self.value(self.engine.add(a, b)?)),
            _ => {}
        }
        if self.extend(operator, &mut a, b)? {
            return Ok(a);
        }
        self.handle(&a).and_then(|()| self.handle(b))?;
        for operand in [&a, b] {
            if let Some(result) = operand.kind().operate(self, operator, &a, b)? {
                return Ok(result);
            }
        }
        advice::mismatch(operator, &a, b)
    }

    /// Joins lists, strings or positions, in place if nothing else holds the first. False for anything else.
    pub(super) fn extend(&mut self, operator: Operator, a: &mut Value, b: &Value) -> Run<bool> {
        match (operator, &mut *a, b) {
            (Operator::Add, Value::Text(text), Value::Text(more)) => {
                let copied = if Arc::strong_count(text) > 1 { text.as_str().len() } else { 0 };
                self.engine.budget.reserve(copied)?;
                Arc::make_mut(text).append(more, &self.engine.budget)?;
            }
            (Operator::Add, Value::List(list), Value::List(_) | Value::Range(_)) => {
                let more = self.items(b)?;
                self.reserve_values(if Arc::strong_count(list) > 1 { list.len() } else { 0 })?;
                let items = Arc::make_mut(list).items_mut();
                self.engine.budget.reserve_growth(items.len(), items.capacity(), more.len(), size_of::<Value>())?;
                items.extend_from_slice(&more);
            }
            (Operator::Add | Operator::Subtract, Value::Position(sum, manner), _) if b.is_short_game() => {
                let more = self.position(b)?;
                let more = if operator == Operator::Add { more } else { more.negative(&self.engine)? };
                sum.add(&more, &self.engine.budget)?;
                manner.shown = Shown::AsValue;
            }
            (Operator::Add, Value::Range(_), Value::List(_) | Value::Range(_)) => {
                *a = Value::List(self.items(a)?);
                return self.extend(operator, a, b);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn prefix(&mut self, prefix: Prefix, operand: &Value) -> Run<Value> {
        self.handle(operand)?;
        match (prefix, operand) {
            (Prefix::Not, _) => Ok((!operand.truth()?).into()),
            (Prefix::Plus, _) if operand.compares_with_games() => Ok(operand.clone()),
            (Prefix::Minus, Value::Integer(n)) if let Some(negative) = n.checked_neg() => Ok(Value::Integer(negative)),
            _ if let Some(result) = operand.kind().prefix(self, prefix)? => Ok(result),
            _ => self.game(operand).and_then(|_| advice::no_prefix(operand)),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Run<bool> {
        if let (Comparison::Confused, Value::Truth(_), _) | (Comparison::Confused, _, Value::Truth(_)) =
            (comparison, a, b)
        {
            return fail_with_help("`||` asks whether two games are confused", "between truths, write `or`");
        }
        self.handle(a).and_then(|()| self.handle(b))?;
        Ok(match comparison {
            Comparison::Equal => self.equal(a, b)?,
            Comparison::Unequal => !self.equal(a, b)?,
            Comparison::AtMost => self.at_most(a, b)?,
            Comparison::AtLeast => self.at_most(b, a)?,
            Comparison::LessOrConfused => !self.at_most(b, a)?,
            Comparison::GreaterOrConfused => !self.at_most(a, b)?,
            Comparison::Less => self.at_most(a, b)? && !self.at_most(b, a)?,
            Comparison::Greater => self.at_most(b, a)? && !self.at_most(a, b)?,
            Comparison::Confused => !self.at_most(a, b)? && !self.at_most(b, a)?,
            Comparison::In => self.contains(b, a)?,
            Comparison::NotIn => !self.contains(b, a)?,
        })
    }

    pub fn equal(&mut self, a: &Value, b: &Value) -> Run<bool> {
        if a.is_canonical() && b.is_canonical() {
            return Ok(a == b);
        }
        if !are_alike(a, b) {
            return unlike(a, b);
        }
        for side in [a, b] {
            if let Some(is_equal) = side.kind().equal(self, a, b)? {
                return Ok(is_equal);
            }
        }
        Ok(if a.compares_with_games() { self.at_most(a, b)? && self.at_most(b, a)? } else { a == b })
    }

    pub fn at_most(&mut self, a: &Value, b: &Value) -> Run<bool> {
        match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => return Ok(a <= b),
            (Value::Game(_) | Value::Integer(_), Value::Game(_) | Value::Integer(_)) => {
                let (g, h) = (self.game(a)?, self.game(b)?);
                return Ok(self.engine.le(g, h)?);
            }
            _ if !are_alike(a, b) => return unlike(a, b),
            _ => {}
        }
        for side in [a, b] {
            if let Some(holds) = side.kind().at_most(self, a, b)? {
                return Ok(holds);
            }
        }
        advice::no_order(a, b)
    }

    pub fn relation(&mut self, a: &Value, b: &Value) -> Run<Relation> {
        Ok(Relation::new(self.at_most(a, b)?, self.at_most(b, a)?))
    }

    /// Whether an item is `wanted`, in a list that may hold other kinds too.
    pub fn matches(&mut self, item: &Value, wanted: &Value) -> Run<bool> {
        self.handle(item)?;
        Ok(are_alike(item, wanted) && self.equal(item, wanted)?)
    }

    pub fn contains(&mut self, collection: &Value, wanted: &Value) -> Run<bool> {
        if let Some(is_in) = collection.kind().contains(self, wanted)? {
            return Ok(is_in);
        }
        let items = self.items(collection)?;
        for item in items.iter() {
            if self.matches(item, wanted)? {
                return Ok(true);
            }
        }
        if items.is_empty() || items.iter().any(|item| are_alike(item, wanted)) {
            Ok(false)
        } else {
            unlike(wanted, &items[0])
        }
    }
}
