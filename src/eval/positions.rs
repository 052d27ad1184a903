//! Positions as values: searching them, and combining them.

use super::failure::{Failure, Run, fail_with_help};
use super::memo::RULESETS;
use super::scripted::has_impartial_rules;
use super::value::collections::Map;
use super::{Interpreter, Value};
use crate::budget::{Budget, Computed};
use crate::diagnostic::Diagnostic;
use crate::game::Engine;
use crate::number::IBig;
use crate::position::{Host, Position, Search, Searched, Shape, Solver, Trouble};
use crate::syntax::tree::Operator;
use dashu_base::UnsignedAbs;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How a position prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    AsValue,
    /// As in a set, or when taken from one.
    AsWritten,
}

/// What a value says of its position, besides which one it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Manner {
    pub shown: Shown,
    /// Whether a value that had been reduced became a part of it. See [`super::as_written`].
    pub has_reduced_part: bool,
}

impl From<Shown> for Manner {
    fn from(shown: Shown) -> Manner {
        Manner { shown, has_reduced_part: false }
    }
}

const CYCLE_SHOWN: usize = 8;
/// A search that is stopped this many moves deep may well have rules that never end.
const RUNAWAY_DEPTH: usize = 100_000;

impl Host for Interpreter {
    fn engine(&self) -> &Engine {
        &self.engine
    }

    fn solver(&self) -> &Solver {
        &self.solver
    }

    fn epoch(&self) -> u64 {
        self.watch.epoch(RULESETS)
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Value {
        Value::Position(position, Shown::AsValue.into())
    }
}

/// The address of a list or map that may be held many times over, and is to be looked at once.
fn shared_address(value: &Value) -> Option<*const ()> {
    match value {
        Value::List(list) if Rc::strong_count(list) > 1 => Some(Rc::as_ptr(list).cast()),
        Value::Map(map) if Rc::strong_count(map) > 1 => Some(Rc::as_ptr(map).cast()),
        _ => None,
    }
}

/// Whether printing the value would search a position.
fn is_lazy(value: &Value, seen: &mut FxHashSet<*const ()>, budget: &Budget) -> Computed<bool> {
    let mut any_of = |items: &mut dyn Iterator<Item = &Value>| {
        if shared_address(value).is_none_or(|address| seen.insert(address)) {
            for item in items {
                if budget.deeper(|| is_lazy(item, seen, budget))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    };
    match value {
        Value::Position(_, manner) => Ok(manner.shown == Shown::AsValue),
        Value::List(list) => any_of(&mut list.iter()),
        Value::Map(map) => any_of(&mut map.entries().values()),
        _ => Ok(false),
    }
}

impl Interpreter {
    /// Asks the solver something.
    pub fn search<T>(&mut self, question: impl FnOnce(&mut Search) -> Searched<T>) -> Run<T> {
        self.watch.uses(RULESETS);
        self.begin_question();
        let mut search = Search::new(self);
        let answer = question(&mut search);
        let runaway = answer.as_ref().err().and_then(|_| search.deepest()).filter(|(depth, _)| *depth >= RUNAWAY_DEPTH);
        drop(search);
        answer.map_err(|trouble| match trouble {
            Trouble::Halt(halt) if let Some((depth, position)) = runaway => {
                let reached = self.shortened(&self.written(position), 60);
                let help = format!("play had gone {depth} moves, to `{reached}`; see that the rules make it end");
                Diagnostic::from(halt).help(help).into()
            }
            Trouble::Halt(halt) => halt.into(),
            Trouble::Rule(failure) => failure.downcast::<Failure>().map_or(Failure::JUMP, |failure| *failure),
            Trouble::Cycle(cycle) => {
                let shown = |position: &Position| self.shortened(&self.written(position.clone()), 60);
                let mut steps: Vec<String> = cycle.iter().take(CYCLE_SHOWN).map(shown).collect();
                steps.extend((cycle.len() > CYCLE_SHOWN).then(|| format!("({} more)", cycle.len() - CYCLE_SHOWN)));
                steps.extend(cycle.first().map(shown));
                let error = Diagnostic::new(format!("these rules loop: {}", steps.join(" -> ")));
                error.help("every line of play must end, so no position may lead back to itself").into()
            }
        })
    }

    /// A position, or a game as one.
    pub fn position(&mut self, value: &Value) -> Run<Position> {
        if let Value::Position(position, _) = value {
            Ok(position.clone())
        } else {
            Ok(Position::plain(self.game(value)?))
        }
    }

    /// A position that prints as it would be typed. A plain value is just that value.
    pub fn written(&self, position: Position) -> Value {
        if let Shape::Plain(game) = position.shape() {
            self.value(*game)
        } else {
            Value::Position(position, Shown::AsWritten.into())
        }
    }

    /// A position's value, and anything else as it is.
    pub fn evaluated(&mut self, value: &Value) -> Run<Value> {
        if let Value::Position(..) = value { self.game(value).map(|game| self.value(game)) } else { Ok(value.clone()) }
    }

    /// The value with each position that prints as its value replaced by that.
    pub fn printable(&mut self, value: &Value) -> Run<Value> {
        if is_lazy(value, &mut FxHashSet::default(), &self.engine.budget)? {
            self.without_lazy(value, &mut FxHashMap::default())
        } else {
            Ok(value.clone())
        }
    }

    fn without_lazy(&mut self, value: &Value, done: &mut FxHashMap<*const (), Value>) -> Run<Value> {
        let address = shared_address(value);
        if let Some(known) = address.and_then(|address| done.get(&address)) {
            return Ok(known.clone());
        }
        let result = self.deeper(|it| match value {
            Value::Position(_, Manner { shown: Shown::AsValue, .. }) => it.evaluated(value),
            Value::List(list) => list.iter().map(|item| it.without_lazy(item, done)).collect(),
            Value::Map(map) => Ok(Map::value(
                map.entries()
                    .iter()
                    .map(|(key, item)| Ok((key.clone(), it.without_lazy(item, done)?)))
                    .collect::<Run<_>>()?,
            )),
            _ => Ok(value.clone()),
        })?;
        done.extend(address.map(|address| (address, result.clone())));
        Ok(result)
    }

    /// An operator on two games, as positions. Sums and multiples stay lazy; the rest goes by values.
    pub(super) fn on_positions(&mut self, operator: Operator, a: Value, b: &Value) -> Run<Value> {
        let is_impartial = |value: &Value| match value {
            Value::Position(position, _) => position.summands().iter().all(|summand| match summand.shape() {
                Shape::Plain(game) => self.engine.as_nimber(*game).is_some(),
                _ => has_impartial_rules(summand),
            }),
            other => other.as_nimber().is_some(),
        };
        let other = match operator {
            Operator::Add => self.position(b)?,
            Operator::NimSum if is_impartial(&a) && is_impartial(b) => self.position(b)?,
            Operator::NimSum => {
                return fail_with_help(
                    "`^` adds positions only if both are impartial",
                    "write `+` for the sum of any two games",
                );
            }
            Operator::Subtract => self.position(b)?.negative(&self.engine)?,
            Operator::Multiply
                if let Some((count, game)) = a.as_integer().map(|n| (n, b)).or(b.as_integer().map(|n| (n, &a))) =>
            {
                let (position, copies) =
                    (self.position(game)?, usize::try_from((&count).unsigned_abs()).unwrap_or(usize::MAX));
                let position = if count < IBig::ZERO { position.negative(&self.engine)? } else { position };
                self.reserve_values(copies.saturating_mul(position.summands().len().max(1)))?;
                return Ok(Position::sum(std::iter::repeat_n(position, copies)).into());
            }
            Operator::OrdinalSum if let Value::Position(base, _) = &a => {
                let top = self.game(b)?;
                return self.search(|search| search.ordinal_sum(base, top)).map(|sum| self.value(sum));
            }
            _ => {
                let (a, b) = (self.evaluated(&a)?, self.evaluated(b)?);
                return self.operate(operator, a, &b);
            }
        };
        let mut sum = self.position(&a)?;
        drop(a);
        sum.add(&other, &self.engine.budget)?;
        Ok(sum.into())
    }
}
