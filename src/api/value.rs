//! The one public type of value, and its conversions.

use super::crossing::{Held, taken};
use super::typed::common;
use super::{Game, Nimber, Position, Ruleset};
use crate::language::eval::display;
use crate::language::eval::kind::Record;
use crate::language::event::{Cause, Error};
use crate::language::render::Notation;
use crate::theory::number::IBig;
use crate::theory::short::Outcome;
use std::fmt;

/// A value on its way between a program and a session.
///
/// [`Session::value`](crate::Session::value) gives games, nimbers and positions as their own types, which any session takes. A
/// [`Calculator`](crate::Calculator) leaves them [held](Held) in its session, which costs no copy.
///
/// ```
/// use cgt_lang::{Game, Session, Value};
///
/// let mut session = Session::new();
/// session.set("heaps", [3, 4, 5])?;
/// let pair = session.value("[grundy(nim(heaps)), {1|0}]")?;
/// assert_eq!(pair.item(0).and_then(Value::as_integer), Some(2));
/// assert!(matches!(pair.item(1), Some(Value::Game(game)) if *game == Game::new([1], [0])));
/// assert_eq!(serde_json::to_string(&pair.item(1)).unwrap(), r#"{"kind":"game","text":"{1|0}","left":["1"],"right":["0"]}"#);
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// What a statement gives.
    #[default]
    Nothing,
    /// `true` or `false`.
    Truth(bool),
    /// A small integer.
    Integer(i64),
    /// Any other rational number. The least significant bytes come first.
    Fraction {
        /// In two's complement.
        numerator: Vec<u8>,
        /// Without a sign.
        denominator: Vec<u8>,
    },
    /// A string.
    Text(String),
    /// The integers from a first to at most a last, by a step.
    Range([i64; 3]),
    /// A list.
    List(Vec<Value>),
    /// A set, in the order in which it prints.
    Set(Vec<Value>),
    /// Keys and their values.
    Map(Vec<(Value, Value)>),
    /// A nimber other than zero.
    Nimber(Nimber),
    /// Any other short game that is no number.
    Game(Game),
    /// A position, which keeps its moves.
    Position(Position),
    /// Anything else, such as an outcome, a loopy game or a function.
    Held(Held),
    /// A number or a game that is what is left of a sum or of brackets, so that misère play must refuse it. A calculator takes this but
    /// never gives it: see [`Calculator::has_reduced`](crate::Calculator::has_reduced).
    Reduced(Box<Value>),
    /// The sum of some positions. A calculator takes this but never gives it.
    Sum(Vec<Held>),
}

impl Value {
    /// A word such as `number`, `nimber`, `game`, `position`, `boolean`, `string`, `list`, `set` or `map`.
    #[must_use]
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Nothing => "nothing",
            Value::Truth(_) => "boolean",
            Value::Integer(_) | Value::Fraction { .. } => "number",
            Value::Text(_) => "string",
            Value::Range(_) => "range",
            Value::List(_) => "list",
            Value::Set(_) => "set",
            Value::Map(_) => "map",
            Value::Nimber(_) => "nimber",
            Value::Game(_) => "game",
            Value::Position(_) | Value::Sum(_) => "position",
            Value::Held(held) => held.kind(),
            Value::Reduced(game) => game.kind(),
        }
    }

    /// The truth value that it is.
    #[must_use]
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Truth(truth) = self { Some(*truth) } else { None }
    }

    /// The integer that it is, if that fits.
    #[must_use]
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Value::Integer(n) => Some((*n).into()),
            Value::Fraction { numerator, denominator } if matches!(&denominator[..], [1, rest @ ..] if rest.iter().all(|&byte| byte == 0)) => {
                IBig::from_le_bytes(numerator).try_into().ok()
            }
            _ => None,
        }
    }

    /// The items of a list or a set. Anything else has none.
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        if let Value::List(items) | Value::Set(items) = self { items.iter() } else { [].iter() }
    }

    /// One of the items, counting from 0.
    #[must_use]
    pub fn item(&self, index: usize) -> Option<&Value> {
        self.items().nth(index)
    }

    /// The keys and values of a map. Anything else has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Value, &Value)> {
        if let Value::Map(entries) = self { entries.iter() } else { [].iter() }.map(|(key, item)| (key, item))
    }

    pub(super) fn mismatch(&self, wanted: &str) -> Error {
        Error::new(Cause::Input, &format!("expected {wanted}, not this {}", self.kind()), None)
    }
}

/// As cgt prints it. What could not be copied out of its session prints as its kind, such as `<function>`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = common::lend(|it| {
            taken(it, self).and_then(|(value, _)| display::text(it, &it.unevaluated(value), Notation::Text))
        });
        formatter.pad(&text.unwrap_or_else(|_| format!("<{}>", self.kind())))
    }
}

/// As `--format json` writes it. That fails for what is still held in a session.
impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = common::search(|it| {
            let value = taken(it, self).and_then(|(value, _)| it.printable(&value))?;
            Ok(Record::of(&it.engine, &value)?)
        });
        data.map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(n: $integer) -> Value {
                let large = |_| Value::Fraction { numerator: IBig::from(n).to_le_bytes().into(), denominator: vec![1] };
                i64::try_from(IBig::from(n)).map_or_else(large, Value::Integer)
            }
        }

        impl TryFrom<Value> for $integer {
            type Error = Error;

            fn try_from(value: Value) -> Result<$integer, Error> {
                let wanted = || value.mismatch(&format!("an integer from {} to {}", <$integer>::MIN, <$integer>::MAX));
                value.as_integer().and_then(|n| IBig::from(n).try_into().ok()).ok_or_else(wanted)
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);

macro_rules! variants {
    ($($variant:ident($inner:ty) is $wanted:literal),*) => {$(
        impl From<$inner> for Value {
            fn from(inner: $inner) -> Value {
                Value::$variant(inner)
            }
        }

        impl TryFrom<Value> for $inner {
            type Error = Error;

            fn try_from(value: Value) -> Result<$inner, Error> {
                if let Value::$variant(inner) = value { Ok(inner) } else { Err(value.mismatch($wanted)) }
            }
        }
    )*};
}
variants!(Truth(bool) is "`true` or `false`", Text(String) is "a string");

impl TryFrom<Value> for Outcome {
    type Error = Error;

    fn try_from(value: Value) -> Result<Outcome, Error> {
        match common::lend(|it| taken(it, &value))?.0 {
            crate::language::eval::Value::Outcome(outcome) => Ok(outcome),
            _ => Err(value.mismatch("an outcome with no draw")),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.letter())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl<R: Ruleset> From<R> for Value {
    fn from(rules: R) -> Value {
        Value::Position(rules.into())
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        items.into_iter().collect()
    }
}

impl<T: TryFrom<Value, Error = Error>> TryFrom<Value> for Vec<T> {
    type Error = Error;

    fn try_from(value: Value) -> Result<Vec<T>, Error> {
        match value {
            Value::List(items) | Value::Set(items) => items.into_iter().map(T::try_from).collect(),
            other => Err(other.mismatch("a list")),
        }
    }
}
