//! Equality, order and membership.

use super::failure::{Run, fail, fail_with_help};
use super::value::collections::length;
use super::{Interpreter, Value};
use crate::budget::Computed;
use crate::game::{Engine, Relation};
use crate::number::rational;
use crate::syntax::tree::Comparison;
use rustc_hash::FxBuildHasher;
use std::cmp::Ordering;
use std::hash::BuildHasher;

#[inline(always)]
pub(super) fn on_words(comparison: Comparison, a: i64, b: i64) -> Option<bool> {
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

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Range(_))
}

fn alike(a: &Value, b: &Value) -> bool {
    a.is_game() && b.is_game() || is_sequence(a) && is_sequence(b) || a.kind() == b.kind()
}

const UNLIKE: &str = "cannot be compared with";

/// Whether a comparison failed on the kinds of its own sides, and not in some code that it ran.
pub(super) fn is_of_kinds(error: &crate::diagnostic::Diagnostic) -> bool {
    error.labels.is_empty() && error.message.contains(UNLIKE)
}

fn unlike<T>(a: &Value, b: &Value) -> Run<T> {
    let message = format!("{} {UNLIKE} {}", a.described(), b.described());
    let help = match [a, b].map(Value::kind) {
        ["outcome", _] | [_, "outcome"] if a.is_game() || b.is_game() => {
            "compare outcomes, as in `outcome(G) == P`, or games, as in `G == 0`"
        }
        ["outcome", "player"] | ["player", "outcome"] => "the outcomes are `L`, `R`, `N` and `P`",
        ["set", _] | [_, "set"] if a.is_game() || b.is_game() => {
            "braces without a bar make a set; a game is `{a | b}`, `*mex(...)` or `nim(...)`"
        }
        ["set", "list" | "range"] | ["list" | "range", "set"] => "convert one with `set(...)` or `list(...)`",
        ["string", _] | [_, "string"] => {
            "a string is equal only to another, which is written in quotes, as in \"0b101\""
        }
        _ => return fail(message),
    };
    fail_with_help(message, help)
}

impl Interpreter {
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
        if !alike(a, b) {
            return unlike(a, b);
        }
        match (a, b) {
            (Value::Position(..), _) | (_, Value::Position(..)) => Ok(self.at_most(a, b)? && self.at_most(b, a)?),
            (Value::Range(x), Value::Range(y)) => {
                let count = &x.count;
                Ok(*count == y.count && (count.is_zero() || x.first == y.first && (count.is_one() || x.step == y.step)))
            }
            (Value::List(x), Value::List(y)) if std::rc::Rc::ptr_eq(x, y) => Ok(true),
            _ if is_sequence(a) => Ok(length(a) == length(b) && self.first_difference(a, b)?.is_none()),
            (Value::Map(x), Value::Map(y)) if x.entries().len() == y.entries().len() => {
                let theirs: Option<Value> = x.entries().keys().map(|key| y.entries().get(key).cloned()).collect();
                theirs.map_or(Ok(false), |theirs| self.equal(&x.entries().values().cloned().collect(), &theirs))
            }
            _ => Ok(a == b),
        }
    }

    /// The first pair of unequal items of two sequences, and its offset.
    pub(super) fn first_difference(&mut self, a: &Value, b: &Value) -> Run<Option<(usize, Value, Value)>> {
        for (index, (x, y)) in self.iterate(a)?.zip(self.iterate(b)?).enumerate() {
            // What is the same is equal, and sameness is found without visiting a shared part twice.
            let is_same = x.is_collection() && FxBuildHasher.hash_one(&x) == FxBuildHasher.hash_one(&y) && x == y;
            self.handle(&x)?;
            if !is_same && !self.deeper(|it| it.equal(&x, &y))? {
                return Ok(Some((index, x, y)));
            }
        }
        Ok(None)
    }

    pub fn at_most(&mut self, a: &Value, b: &Value) -> Run<bool> {
        match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => Ok(a <= b),
            (Value::Number(x), Value::Number(y)) if !x.is_int() || !y.is_int() => {
                Ok(rational::apply(&self.engine.budget, x, y, |x, y| x <= y)?)
            }
            _ if a.is_number() && b.is_number() => Ok(a.as_number() <= b.as_number()),
            // A number that is no short game equals no stop, so the stops decide.
            (Value::Number(x), _) if !rational::is_dyadic(x) && b.is_game() => {
                let game = self.game(b)?;
                Ok(**x < self.engine.rational(self.engine.right_stop(game)))
            }
            (_, Value::Number(y)) if !rational::is_dyadic(y) && a.is_game() => {
                let game = self.game(a)?;
                Ok(self.engine.rational(game.left_stop()) < **y)
            }
            (Value::Position(..), _) | (_, Value::Position(..)) if a.is_game() && b.is_game() => {
                let (p, q) = (self.position(a)?, self.position(b)?);
                self.search(|search| search.at_most(&p, &q))
            }
            _ if a.is_game() && b.is_game() => {
                let (g, h) = (self.game(a)?, self.game(b)?);
                Ok(self.engine.le(g, h)?)
            }
            (Value::Text(a), Value::Text(b)) => Ok(a.as_str() <= b.as_str()),
            (Value::Truth(a), Value::Truth(b)) => Ok(a <= b),
            (Value::Set(a), Value::Set(b)) => Ok(a.members.is_subset(&b.members)),
            _ if is_sequence(a) && is_sequence(b) => match self.first_difference(a, b)? {
                Some((_, x, y)) => self.deeper(|it| it.at_most(&x, &y)),
                None => Ok(length(a) <= length(b)),
            },
            _ if alike(a, b) => {
                fail_with_help(format!("{}s have no order", a.kind()), "compare them with `==` or `!=`")
            }
            _ => unlike(a, b),
        }
    }

    pub fn relation(&mut self, a: &Value, b: &Value) -> Run<Relation> {
        Ok(Relation::new(self.at_most(a, b)?, self.at_most(b, a)?))
    }

    /// Whether an item is `wanted`, in a list that may hold other kinds too.
    pub(super) fn matches(&mut self, item: &Value, wanted: &Value) -> Run<bool> {
        self.handle(item)?;
        Ok(alike(item, wanted) && self.equal(item, wanted)?)
    }

    fn contains(&mut self, collection: &Value, wanted: &Value) -> Run<bool> {
        match (collection, wanted) {
            (Value::Set(_), Value::Position(position, _))
                if let crate::position::Shape::Plain(game) = position.shape() =>
            {
                self.contains(collection, &self.value(*game))
            }
            (Value::Set(set), _) => match set.members.first() {
                _ if set.members.contains(wanted) => Ok(true),
                Some(first) if !set.members.iter().any(|member| alike(member, wanted)) => unlike(wanted, first),
                _ => Ok(false),
            },
            (Value::Map(map), _) => Ok(map.entries().contains_key(wanted)),
            (Value::Text(text), Value::Text(part)) => Ok(text.as_str().contains(part.as_str())),
            (Value::Text(_), _) => unlike(wanted, collection),
            (Value::Range(range), _) if wanted.is_game() => {
                let number =
                    if wanted.is_number() { wanted.clone() } else { self.game(wanted).map(|game| self.value(game))? };
                Ok(number.as_number().map_or(Ok(false), |x| range.contains(&self.engine.budget, &x))?)
            }
            (Value::Range(_), _) => unlike(wanted, &Value::Integer(0)),
            _ => {
                let items = self.items(collection)?;
                for item in items.iter() {
                    if self.matches(item, wanted)? {
                        return Ok(true);
                    }
                }
                if items.is_empty() || items.iter().any(|item| alike(item, wanted)) {
                    Ok(false)
                } else {
                    unlike(wanted, &items[0])
                }
            }
        }
    }
}

/// The order in which a set lists its members. It depends on the values alone; ties keep the order of arrival.
pub(super) fn listing_order(engine: &Engine, a: &Value, b: &Value) -> Computed<Ordering> {
    let rank = |value: &Value| {
        (!value.is_number(), value.as_nimber().is_none() && !value.is_number(), !value.is_game(), value.kind())
    };
    let lists = |a: &[Value], b: &[Value]| -> Computed<Ordering> {
        for (x, y) in a.iter().zip(b).filter(|(x, y)| x != y) {
            let order = engine.budget.deeper(|| listing_order(engine, x, y))?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(a.len().cmp(&b.len()))
    };
    engine.budget.tick()?;
    Ok(match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Game(a), Value::Game(b)) => engine.listing_order(*a, *b)?,
        (Value::Truth(a), Value::Truth(b)) => a.cmp(b),
        (Value::Outcome(a), Value::Outcome(b)) => a.cmp(b),
        (Value::Player(a), Value::Player(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => a.as_str().cmp(b.as_str()),
        (Value::List(a), Value::List(b)) => lists(a, b)?,
        (Value::Set(a), Value::Set(b)) => {
            lists(&engine.budget.deeper(|| a.listed(engine))?, &engine.budget.deeper(|| b.listed(engine))?)?
        }
        _ => rank(a)
            .cmp(&rank(b))
            .then_with(|| a.as_number().cmp(&b.as_number()))
            .then_with(|| a.as_nimber().cmp(&b.as_nimber())),
    })
}
