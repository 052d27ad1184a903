//! Games and positions as values: asking for the one behind a value, and searching.

use super::failure::{Failure, Run};
use super::memo::RULESETS;
use super::scoring::Loony;
use super::scripted::Scripted;
use super::value::collections::Map;
use super::{Interpreter, Value, advice, display};
use crate::language::diagnostic::{Diagnostic, Subject};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::search::loopy::Valued;
use crate::search::misere::{Formed, Simplest};
use crate::search::{Nature, Position, Provenance, RUNAWAY_DEPTH, Search, Searched, Shape, Shown, Trouble};
use crate::theory::ordinal::OrdinalNimber;
use crate::theory::short::{Dyadic, Game};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::sync::Arc;

const CYCLE_SHOWN: usize = 8;
/// A loopy graph that is stopped at this size may well have no end.
const RUNAWAY_GRAPH: usize = 1000;

impl From<Position> for Value {
    fn from(position: Position) -> Value {
        Value::Position(position.shown_as(Shown::AsValue))
    }
}

/// The address of a list or map that may be held many times over, and is to be looked at once.
fn shared_address(value: &Value) -> Option<*const ()> {
    match value {
        Value::List(list) if list.is_shared() => Some(list.address()),
        Value::Map(map) if Arc::strong_count(map) > 1 => Some(Arc::as_ptr(map).cast()),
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
        Value::Position(position) => Ok(position.shown() == Shown::AsValue),
        Value::List(list) => any_of(&mut list.iter()),
        Value::Map(map) => any_of(&mut map.entries().values()),
        _ => Ok(false),
    }
}

impl Interpreter {
    /// The short game that a value is.
    #[inline]
    pub fn game(&mut self, value: &Value) -> Run<Game> {
        match *value {
            Value::Game(game) => Ok(game),
            Value::Integer(n) if let Ok(small) = i16::try_from(n) => Ok(Game::number(Dyadic::integer(small))),
            Value::Nimber(star) => Ok(self.engine.nimber(star)?),
            _ => self.promoted(value),
        }
    }

    fn promoted(&mut self, value: &Value) -> Run<Game> {
        self.handle(value)?;
        value.kind().short_game(self)?.map_or_else(|| advice::not_a_game(value), Ok)
    }

    #[inline]
    pub fn value(&self, game: Game) -> Value {
        Value::of_game(&self.engine, game)
    }

    /// Asks the solver something.
    pub fn search<T>(&mut self, question: impl FnOnce(&mut Search) -> Searched<T>) -> Run<T> {
        self.dependencies.uses(RULESETS);
        // Rules may ask questions of their own, which have nothing to do with the one that is running them.
        let outer = (self.solver.reads_forms.take(), std::mem::take(&mut self.frames.operands), self.frames.made);
        let mut search = Search::new(self);
        let answer = question(&mut search);
        let (runaway, listed) = (answer.as_ref().err().and_then(|_| search.deepest()), search.listed);
        drop(search);
        self.solver.reads_forms.set(outer.0);
        (self.frames.operands, self.frames.made) = (outer.1, outer.2);
        answer.map_err(|trouble| match trouble {
            Trouble::Runaway(halt, depth, position) => self.with_progress(halt.into(), Some((depth, position)), listed),
            trouble => self.with_progress(self.failure(trouble), runaway, listed),
        })
    }

    /// Where a limit has stopped play that may have no end, says how far that had got. Nobody can tell whether it has one.
    fn with_progress(&self, mut failure: Failure, deepest: Option<(usize, Position)>, listed: usize) -> Failure {
        let Some(error) = &mut failure.0 else { return failure };
        let Some(Subject::Halt(halt @ (Halt::Timeout | Halt::Memory | Halt::GameTooLong))) = error.subject else {
            return failure;
        };
        let usual = Diagnostic::from(halt).help.unwrap_or_default();
        if listed >= RUNAWAY_GRAPH {
            error.help = Some(format!(
                "a loopy game is solved only once all of its positions are listed, and {listed} had been; see that only \
                 finitely many can be reached"
            ));
        } else if let Some((depth @ RUNAWAY_DEPTH.., position)) = deepest {
            let is_users =
                position.summands().iter().any(|part| part.rules().is_some_and(|it: &Scripted| !it.is_built_in()));
            let reached = display::shortened(self, &self.written(position), 60);
            let progress = format!("play had gone {depth} moves, to `{reached}`");
            error.help = Some(match is_users {
                true => format!(
                    "{progress}. If it is meant to get there, {usual}; if not, the rules lack a case that stops it"
                ),
                false => format!("{progress}; {usual}"),
            });
        }
        failure
    }

    pub(super) fn failure(&self, trouble: Trouble) -> Failure {
        match trouble {
            Trouble::Halt(halt) | Trouble::Runaway(halt, ..) => halt.into(),
            Trouble::Inapplicable(message, help) => Diagnostic::new(message).help(help).into(),
            Trouble::NotDyadic(_) => Diagnostic::new("a score is not a dyadic fraction").into(),
            Trouble::Reduced(provenance) => self.refusal(provenance),
            Trouble::Partizan => {
                Diagnostic::new("misère theory needs a short game in which both players always have the same moves")
                    .help("this is for impartial games only. `misere_outcome` takes any short game, and `misere_form(G, universe)` simplifies one, where the universe is \"all\", \"dicot\" or \"dead_ending\"")
                    .into()
            }
            Trouble::Rule(failure) => {
                (failure as Box<dyn std::any::Any>).downcast::<Failure>().map_or(Failure::JUMP, |failure| *failure)
            }
            Trouble::Cycle(cycle) => {
                let shown = |position: &Position| display::shortened(self, &self.written(position.clone()), 60);
                let mut steps: Vec<String> = cycle.iter().take(CYCLE_SHOWN).map(shown).collect();
                steps.extend((cycle.len() > CYCLE_SHOWN).then(|| format!("({} more)", cycle.len() - CYCLE_SHOWN)));
                steps.extend(cycle.first().map(shown));
                let error = Diagnostic::new(format!("these rules loop: {}", steps.join(" -> ")));
                let help = "every line of play must end, so no position may lead back to itself; if play is meant \
                            to loop, write `loopy ruleset`";
                error
                    .help(if cycle.iter().any(Position::is_scoring) {
                        "in a scoring game every line of play must end"
                    } else {
                        help
                    })
                    .into()
            }
        }
    }

    /// A position, or a game as one. Outside an operator, nothing is known of where a game came from.
    pub fn position(&mut self, value: &Value) -> Run<Position> {
        self.position_from(value, self.frames.operands)
    }

    /// The same, for a value that came by a road with this provenance.
    pub fn position_from(&mut self, value: &Value, road: Provenance) -> Run<Position> {
        let position = match value {
            Value::Position(position) => return Ok(position.clone()),
            Value::Object(object) if let Some(position) = object.position() => position,
            _ => Position::plain(self.game(value)?),
        };
        Ok(position.made_from(super::provenance::of(value, road)))
    }

    /// A position that prints as it would be typed. A plain value is just that value.
    pub fn written(&self, position: Position) -> Value {
        if let Shape::Plain(game) = position.shape() {
            self.value(*game)
        } else if let Some(Valued(value)) = position.rules() {
            Value::object(value.clone())
        } else if let Some(Formed(form)) = position.rules() {
            Value::object(form.clone())
        } else if let Some(Simplest(form)) = position.rules() {
            Value::object(form.clone())
        } else {
            Value::Position(position.shown_as(Shown::AsWritten))
        }
    }

    /// A position as written, and anything else as it is.
    pub fn unevaluated(&self, value: Value) -> Value {
        if let Value::Position(position) = value { self.written(position) } else { value }
    }

    /// A position that is only a value is the same key of a map as that value, as it is the same member of a set.
    pub fn as_key<'a>(&self, key: &'a Value) -> Cow<'a, Value> {
        let Value::Position(position) = key else { return Cow::Borrowed(key) };
        match self.written(position.clone()) {
            Value::Position(_) => Cow::Borrowed(key),
            value => Cow::Owned(value),
        }
    }

    /// A position's value, and anything else as it is.
    pub fn evaluated(&mut self, value: &Value) -> Run<Value> {
        let Value::Position(position) = value else { return Ok(value.clone()) };
        let game = match position.nature() {
            Nature::Loopy => {
                return (self.language.kept)(self, "value", position, &mut |it| {
                    let loopy = it.search(|search| search.loopy_value(position))?;
                    Ok(loopy.as_short().map_or_else(|| Value::object(loopy), |game| it.value(game)))
                });
            }
            Nature::Scoring => return Ok(self.written(position.clone())),
            Nature::Complimenting => {
                return Ok(self
                    .search(|search| search.grundy_unless_loony(position))?
                    .map_or_else(|| Value::object(Loony), Value::nimber));
            }
            Nature::Transfinite if !self.search(|search| search.transfinite_parts(position))?.0.is_zero() => {
                return Ok(Value::object(OrdinalNimber(self.search(|search| search.transfinite_grundy(position))?)));
            }
            _ => self.game(value)?,
        };
        Ok(self.value(game))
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
            Value::Position(position) if position.shown() == Shown::AsValue => it.evaluated(value),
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
}
