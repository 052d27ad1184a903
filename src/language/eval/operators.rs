//! Operators and comparisons: the fast paths, and asking the operands' kinds for the rest.

use super::kind::Kind;
use super::{Interpreter, Run, Value, advice, fail_with_help};
use crate::language::syntax::tree::{Comparison, Operator, Prefix};
use crate::platform::budget::Computed;
use crate::search::Nature;
use crate::search::Shown;
use crate::theory::number::nimber;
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

fn is_object(value: &Value) -> bool {
    matches!(value, Value::Object(_))
}

/// The order in which two operands' kinds are asked. The interpreter's own kinds know nothing of objects, so go last.
/// A scoring game takes no other kind of game, so it goes first.
fn in_turn<'a>(a: &'a Value, b: &'a Value) -> [&'a Value; 2] {
    if (is_object(b) && !is_object(a) && a.as_scoring().is_none()) || b.as_scoring().is_some() {
        [b, a]
    } else {
        [a, b]
    }
}

/// Those that are asked to compare them. Only an object may take a value that is unlike it.
fn judges<'a>(a: &'a Value, b: &'a Value) -> impl Iterator<Item = &'a Value> {
    let are_alike = are_alike(a, b);
    in_turn(a, b).into_iter().filter(move |side| are_alike || is_object(side))
}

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
        for operand in in_turn(&a, b) {
            if let Some(result) = operand.kind().operate(self, operator, &a, b)? {
                return Ok(result);
            }
        }
        match self.as_plain_games(&a, b)? {
            Some([a, b]) => self.operate(operator, a, &b),
            None => advice::mismatch(operator, &a, b),
        }
    }

    /// The canonical forms of two short games, of which one is an object that has left the work to them.
    fn as_plain_games(&mut self, a: &Value, b: &Value) -> Run<Option<[Value; 2]>> {
        if !((is_object(a) || is_object(b)) && a.is_short_game() && b.is_short_game()) {
            return Ok(None);
        }
        Ok(Some([self.game(a)?, self.game(b)?].map(|game| self.value(game))))
    }

    /// Joins lists, strings, sets or positions, in place if nothing else holds the first. False for anything else.
    pub(super) fn extend(&mut self, operator: Operator, a: &mut Value, b: &Value) -> Run<bool> {
        match (operator, &mut *a, b) {
            (Operator::Add, Value::Text(text), Value::Text(more)) => text.append(more, &self.engine.budget)?,
            (Operator::Add, Value::List(list), Value::List(_) | Value::Range(_)) => {
                list.append(&self.items(b)?, &self.engine.budget)?
            }
            (Operator::Add, Value::Set(set), Value::Set(more)) => self.add_members(set, more)?,
            (Operator::Subtract, Value::Set(set), Value::Set(unwanted)) if Arc::strong_count(set) == 1 => {
                self.handle(b)?;
                Arc::make_mut(set).remove(unwanted);
            }
            (Operator::Add | Operator::Subtract, Value::Position(sum), _)
                if b.is_short_game() && !is_object(b) && !sum.is_scoring() && b.as_scoring().is_none() =>
            {
                let more = self.position(b)?;
                let more = if operator == Operator::Add { more } else { more.negative(&self.engine)? };
                sum.add(&more, &self.engine.budget)?;
                sum.show_as(Shown::AsValue);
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
        self.equality(a, b)?.map_or_else(|| unlike(a, b), Ok)
    }

    /// `None` if they cannot be compared.
    fn equality(&mut self, a: &Value, b: &Value) -> Run<Option<bool>> {
        if a.is_canonical() && b.is_canonical() {
            return Ok(Some(a == b));
        }
        if let (Value::List(x), Value::List(y)) = (a, b)
            && let ([Value::Integer(a), Value::Integer(b)], [Value::Integer(c), Value::Integer(d)]) = (&x[..], &y[..])
        {
            return Ok(Some((a, b) == (c, d)));
        }
        // Its value may be `loony`, which has no order.
        if [a, b]
            .iter()
            .any(|side| matches!(side, Value::Position(position) if position.nature() == Nature::Complimenting))
        {
            let (a, b) = (self.evaluated(a)?, self.evaluated(b)?);
            return self.equality(&a, &b);
        }
        for side in judges(a, b) {
            if let Some(is_equal) = side.kind().equal(self, a, b)? {
                return Ok(Some(is_equal));
            }
        }
        Ok(match are_alike(a, b) {
            true if a.compares_with_games() => Some(self.at_most(a, b)? && self.at_most(b, a)?),
            true => Some(a == b),
            false => self.order(a, b)?.zip(self.order(b, a)?).map(|(below, above)| below && above),
        })
    }

    pub fn at_most(&mut self, a: &Value, b: &Value) -> Run<bool> {
        match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => Ok(a <= b),
            (Value::Game(_) | Value::Integer(_), Value::Game(_) | Value::Integer(_)) => {
                let (g, h) = (self.game(a)?, self.game(b)?);
                Ok(self.engine.le(g, h)?)
            }
            _ => self.order(a, b)?.map_or_else(|| advice::no_order(a, b), Ok),
        }
    }

    /// Whether `a <= b`, if some kind says.
    fn order(&mut self, a: &Value, b: &Value) -> Run<Option<bool>> {
        if let Some(scoring) = a.as_scoring().or(b.as_scoring()) {
            return Kind::at_most(scoring, self, a, b);
        }
        if [a, b].iter().any(|side| matches!(side, Value::Position(position) if position.nature() != Nature::Short)) {
            let (a, b) = (self.evaluated(a)?, self.evaluated(b)?);
            return self.order(&a, &b);
        }
        for side in judges(a, b) {
            if let Some(holds) = side.kind().at_most(self, a, b)? {
                return Ok(Some(holds));
            }
        }
        self.as_plain_games(a, b)?.map(|[a, b]| self.at_most(&a, &b)).transpose()
    }

    pub fn relation(&mut self, a: &Value, b: &Value) -> Run<Relation> {
        Ok(Relation::new(self.at_most(a, b)?, self.at_most(b, a)?))
    }

    /// Whether an item is `wanted`, in a list that may hold other kinds too.
    pub fn matches(&mut self, item: &Value, wanted: &Value) -> Run<bool> {
        self.handle(item)?;
        Ok(self.equality(item, wanted)? == Some(true))
    }

    pub fn contains(&mut self, collection: &Value, wanted: &Value) -> Run<bool> {
        if let Some(is_in) = collection.kind().contains(self, wanted)? {
            return Ok(is_in);
        }
        let (items, mut has_its_like) = (self.items(collection)?, false);
        for item in items.iter() {
            self.handle(item)?;
            match self.equality(item, wanted)? {
                Some(true) => return Ok(true),
                compared => has_its_like |= compared.is_some(),
            }
        }
        if items.is_empty() || has_its_like { Ok(false) } else { unlike(wanted, &items[0]) }
    }
}
