//! A built-in's view of its arguments. A wrong one gives an error that points at it.

use super::Call;
use super::value::packed::of_byte;
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::Value;
use crate::language::eval::failure::{Failure, Run};
use crate::language::eval::value::list::List;
use crate::platform::support::bits::ones;
use crate::search::Position;
use crate::theory::number::{IBig, RBig, UBig};
use crate::theory::short::{Game, Player};
use std::borrow::Cow;

/// Points an error that has no place yet at an argument.
pub fn blame<T>(argument: usize, result: Run<T>) -> Run<T> {
    result.map_err(|mut failure| {
        if let Some(error) = failure.0.as_mut().filter(|error| error.blame.is_none()) {
            error.blame = Some(crate::language::diagnostic::Blame { argument, part: None });
        }
        failure
    })
}

impl<'a> Call<'a> {
    #[inline]
    pub fn given(&self, index: usize) -> Option<Value> {
        self.is_given(index).then(|| self.arguments[index].clone())
    }

    #[inline]
    pub fn is_given(&self, index: usize) -> bool {
        !matches!(self.arguments[index], Value::Unset)
    }

    /// An argument that is a machine integer.
    #[inline]
    pub fn word(&self, index: usize) -> Option<i64> {
        if let Value::Integer(n) = self.arguments[index] { Some(n) } else { None }
    }

    /// An optional argument, read by one of the methods below.
    pub fn optional<T>(&self, index: usize, read: fn(&Self, usize) -> Run<T>) -> Run<Option<T>> {
        self.is_given(index).then(|| read(self, index)).transpose()
    }

    /// The error for a value that is not what was `wanted`.
    pub fn needs(&self, wanted: &str, value: &Value, index: usize) -> Failure {
        // It may be of the right kind, and only out of range.
        let found = Some(value.described()).filter(|kind| !wanted.starts_with(&format!("{kind} ")));
        Diagnostic::new(format!(
            "`{}` needs {wanted}, not {}",
            self.builtin.name,
            found.as_deref().unwrap_or("this one")
        ))
        .blaming(index, None)
        .into()
    }

    pub fn read<T>(&self, index: usize, wanted: &str, convert: impl FnOnce(&Value) -> Option<T>) -> Run<T> {
        convert(&self.arguments[index]).ok_or_else(|| self.needs(wanted, &self.arguments[index], index))
    }

    /// The error for an argument that is not of the type in the function's row.
    #[cold]
    pub fn mismatch(&self, index: usize) -> Failure {
        let (_, wanted) = self.builtin.parameters[index.min(self.builtin.parameters.len() - 1)];
        self.needs(&wanted.to_string(), &self.arguments[index], index)
    }

    pub fn typed<T>(&self, index: usize, convert: impl FnOnce(&Value) -> Option<T>) -> Run<T> {
        convert(&self.arguments[index]).ok_or_else(|| self.mismatch(index))
    }

    pub fn number(&self, index: usize) -> Run<RBig> {
        self.typed(index, Value::as_number)
    }

    pub fn integer(&self, index: usize) -> Run<IBig> {
        self.typed(index, Value::as_integer)
    }

    pub fn natural(&self, index: usize) -> Run<UBig> {
        self.typed(index, Value::as_natural)
    }

    /// A size. One too large for a word becomes the largest, which the budget then refuses.
    pub fn count(&self, index: usize) -> Run<usize> {
        if let Some(Ok(n)) = self.word(index).map(usize::try_from) {
            return Ok(n);
        }
        Ok(usize::try_from(self.natural(index)?).unwrap_or(usize::MAX))
    }

    /// A string, with room left for a result made from it.
    #[inline]
    pub fn str(&self, index: usize) -> Run<&'a str> {
        let Value::Text(text) = self.arguments.get(index) else {
            return Err(self.mismatch(index));
        };
        self.it.engine.budget.reserve(4 * text.as_bytes().len())?;
        Ok(text.as_str())
    }

    pub fn text(&self, index: usize) -> Run<String> {
        self.str(index).map(String::from)
    }

    /// An optional truth, false if not given.
    pub fn flag(&self, index: usize) -> Run<bool> {
        self.given(index).map_or(Ok(false), |flag| blame(index, flag.truth()))
    }

    pub fn game(&mut self, index: usize) -> Run<Game> {
        blame(index, self.it.game(&self.arguments[index]))
    }

    /// One in which the players take turns, and the last move decides.
    pub fn position(&mut self, index: usize) -> Run<Position> {
        let position = self.any_position(index)?;
        blame(index, position.insist_on_turns().map(|()| position).map_err(|trouble| self.it.failure(trouble)))
    }

    pub fn any_position(&mut self, index: usize) -> Run<Position> {
        blame(index, self.it.position_from(&self.arguments[index], self.provenance))
    }

    /// [`Interpreter::written`](super::Interpreter::written), for a part of the result.
    pub fn written(&mut self, position: Position) -> Value {
        self.made = self.made.and(position.provenance());
        self.it.written(position)
    }

    pub fn player(&self, index: usize) -> Run<Player> {
        self.typed(index, |value| if let Value::Player(player) = value { Some(*player) } else { None })
    }

    /// The items of a collection, with room left for as many again.
    pub fn items(&self, index: usize) -> Run<List> {
        let items = blame(index, self.it.items(&self.arguments[index]))?;
        self.it.reserve_values(items.len())?;
        Ok(items)
    }

    /// The variadic arguments, or the members of the only one if it is a collection.
    pub fn spread(&mut self) -> Run<List> {
        match self.rest {
            [only] if only.is_collection() => self.it.items(only),
            several => Ok(several.iter().map(|value| value.copy()).collect()),
        }
    }

    /// Folds those, in any order, if they are all machine integers and `step` takes each.
    #[inline]
    pub fn fold_words<T>(&self, start: T, mut step: impl FnMut(T, i64) -> Option<T>) -> Option<T> {
        let mut word = |total, value: &Value| if let Value::Integer(n) = *value { step(total, n) } else { None };
        let [only] = self.rest else { return self.rest.iter().copied().try_fold(start, word) };
        self.it.engine.budget.note_bits(only.bulk());
        match only {
            Value::List(list) | Value::Sorted(list) => list.iter().try_fold(start, word),
            Value::Set(set) => set.members.iter().try_fold(start, word),
            Value::Row(row) => row.bytes().iter().try_fold(start, |total, &byte| step(total, of_byte(byte))),
            Value::Naturals(bits) | Value::NaturalSet(bits) => {
                ones(*bits).try_fold(start, |total, n| step(total, n as i64))
            }
            _ => word(start, only),
        }
    }

    /// A collection in a form that can be [walked](Value::walk), with room left for as many items again.
    #[inline]
    pub fn walkable(&self, index: usize) -> Run<Cow<'a, Value>> {
        blame(index, self.it.walkable(self.arguments.get(index)))
    }

    /// Like [`Call::spread`], with each value converted.
    pub fn spread_as<T>(&mut self, wanted: &str, convert: impl Fn(&Value) -> Option<T>) -> Run<Vec<T>> {
        let (mut values, last) = (self.spread()?, self.rest.len().saturating_sub(1));
        self.it.engine.budget.reserve(values.iter().map(|value| 2 * size_of::<T>() + value.bulk()).sum())?;
        if values.iter().any(|value| matches!(value, Value::Position(_))) {
            values = values.iter().map(|value| self.it.evaluated(value)).collect::<Run<_>>()?;
        }
        values
            .iter()
            .enumerate()
            .map(|(index, value)| convert(value).ok_or_else(|| self.needs(wanted, value, index.min(last))))
            .collect()
    }

    /// The result of an engine's operation on the first argument.
    pub fn on_game(
        &mut self,
        operation: impl FnOnce(&crate::theory::short::Engine, Game) -> crate::platform::budget::Computed<Game>,
    ) -> Run<Value> {
        let game = self.game(0)?;
        Ok(self.it.value(operation(&self.it.engine, game)?))
    }

    pub fn games(&self, games: impl IntoIterator<Item = Game>) -> Value {
        games.into_iter().map(|game| self.it.value(game)).collect()
    }
}
