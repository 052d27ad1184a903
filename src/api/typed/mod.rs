//! Games, nimbers, positions and rulesets as Rust types. They need no session, and may be kept and sent anywhere.

pub(super) mod common;
mod game;
mod position;
mod ruleset;

use super::{Value, crossing};
use crate::language::eval::{self, display};
use crate::language::event::Error;
use crate::language::render::{MAX_TEXT, Notation};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::theory::short::Relation;
use common::Rooted;
use std::cmp::Ordering;
use std::fmt;

pub use game::{Game, Nimber};
pub use position::Position;
pub use ruleset::{Moves, Ruleset, Summands};

/// Operators have no way to fail, so they panic where those of integers would overflow.
#[track_caller]
fn within_limits<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(done) => done,
        Err(error) => panic!("{}", error.message()),
    }
}

fn operate(operator: Operator, a: &Rooted, b: &Rooted) -> Result<Rooted, Error> {
    common::lend(|it| it.operate(operator, a.value.clone(), &b.value).map(Rooted::new))
}

fn negate(a: &Rooted) -> Result<Rooted, Error> {
    common::lend(|it| it.prefix(Prefix::Minus, &a.value).map(Rooted::new))
}

fn compare(a: &Rooted, b: &Rooted) -> Result<Option<Ordering>, Error> {
    let relation = |it: &mut eval::Interpreter| it.relation(&a.value, &b.value);
    Ok(match if a.value.is_canonical() { common::lend(relation)? } else { common::search(relation)? } {
        Relation::Less => Some(Ordering::Less),
        Relation::Equal => Some(Ordering::Equal),
        Relation::Greater => Some(Ordering::Greater),
        Relation::Confused => None,
    })
}

fn shown(it: &eval::Interpreter, rooted: &Rooted) -> eval::Value {
    it.unevaluated(rooted.value.clone())
}

/// What all three types have.
macro_rules! typed {
    ($kind:ident, $keeps_form:literal) => {
        impl $kind {
            /// `self + other`, or an error where the operator would panic.
            ///
            /// # Errors
            /// If the result is past a limit, such as that on the options of `*(2 ** 40) + {1|0}`.
            pub fn try_add(&self, other: &$kind) -> Result<$kind, Error> {
                $kind::sum_of(self, other).map($kind)
            }

            /// How the two compare as games, with `None` if they are confused.
            ///
            /// # Errors
            /// If a limit is reached or rules loop, where `partial_cmp` and `==` would panic.
            pub fn try_cmp(&self, other: &$kind) -> Result<Option<Ordering>, Error> {
                compare(&self.0, &other.0)
            }
        }

        operator!($kind, Add add, AddAssign add_assign, |a: &$kind, b| a.try_add(b));
        operator!($kind, Sub sub, SubAssign sub_assign, |a: &$kind, b: &$kind| a.try_add(&-b));

        impl std::ops::Neg for &$kind {
            type Output = $kind;

            fn neg(self) -> $kind {
                $kind(within_limits(negate(&self.0)))
            }
        }

        impl std::ops::Neg for $kind {
            type Output = $kind;

            fn neg(self) -> $kind {
                -&self
            }
        }

        impl Default for $kind {
            fn default() -> $kind {
                Nimber::from(0).into()
            }
        }

        impl<T: Into<$kind>> std::iter::Sum<T> for $kind {
            fn sum<I: Iterator<Item = T>>(summands: I) -> $kind {
                summands.map(Into::into).reduce(|sum, summand| sum + summand).unwrap_or_default()
            }
        }

        impl From<&$kind> for $kind {
            fn from(other: &$kind) -> $kind {
                other.clone()
            }
        }

        impl PartialOrd for $kind {
            #[track_caller]
            fn partial_cmp(&self, other: &$kind) -> Option<Ordering> {
                within_limits(self.try_cmp(other))
            }
        }

        /// As cgt prints it, which `parse` reads unless it has rules of your own. Text past cgt's limit on length is cut short.
        impl fmt::Display for $kind {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(&common::lend(|it| Ok(display::shortened(it, &shown(it, &self.0), MAX_TEXT))).map_err(|_| fmt::Error)?)
            }
        }

        impl fmt::Debug for $kind {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }

        /// Reads any one expression of cgt that has no effect. No time limit applies, so give untrusted text to a `Session`.
        impl std::str::FromStr for $kind {
            type Err = Error;

            fn from_str(text: &str) -> Result<$kind, Error> {
                crossing::typed(common::parse(text, $keeps_form)?).try_into()
            }
        }

        impl From<$kind> for Value {
            fn from(typed: $kind) -> Value {
                crossing::typed(typed.0)
            }
        }

        impl TryFrom<Value> for $kind {
            type Error = Error;

            fn try_from(value: Value) -> Result<$kind, Error> {
                if matches!(&value, Value::Held(held) if held.is_in_session()) {
                    let help = "`Calculator::detach` copies a game out, unless it has rules that were written in the session";
                    return Err(Error::new(crate::Cause::Input, "this is held in a session", Some(help)));
                }
                common::search(|it| crossing::taken(it, &value).and_then(|(taken, _)| $kind::of(it, taken))).map($kind)
            }
        }

        /// As its text. That fails for a position of a [`Ruleset`] of your own, which no text would bring back.
        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let text = common::lend(|it| display::text(it, &shown(it, &self.0), Notation::Text));
                let text = text.map_err(|error| serde::ser::Error::custom(error.message()))?;
                if let eval::Value::Position(position) = &self.0.value
                    && !common::parse(&text, true).is_ok_and(|read| matches!(read.value, eval::Value::Position(read) if read == *position))
                {
                    return Err(serde::ser::Error::custom("this position could not be read back; serialise your own type instead"));
                }
                serializer.serialize_str(&text)
            }
        }

        impl<'a> serde::Deserialize<'a> for $kind {
            fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<$kind, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(|error: Error| serde::de::Error::custom(error.message()))
            }
        }
    };
}

/// An operator on values and references, and its assignment.
macro_rules! operator {
    ($kind:ident, $name:ident $method:ident, $assigning:ident $assign:ident, $work:expr) => {
        impl<T: std::borrow::Borrow<$kind>> std::ops::$name<T> for &$kind {
            type Output = $kind;

            #[track_caller]
            fn $method(self, other: T) -> $kind {
                within_limits($work(self, other.borrow()))
            }
        }

        impl<T: std::borrow::Borrow<$kind>> std::ops::$name<T> for $kind {
            type Output = $kind;

            #[track_caller]
            fn $method(self, other: T) -> $kind {
                std::ops::$name::$method(&self, other)
            }
        }

        impl<T: std::borrow::Borrow<$kind>> std::ops::$assigning<T> for $kind {
            fn $assign(&mut self, other: T) {
                *self = std::ops::$name::$method(&*self, other);
            }
        }
    };
}

typed!(Game, false);
typed!(Nimber, false);
typed!(Position, true);
operator!(Nimber, Mul mul, MulAssign mul_assign, |a: &Nimber, b: &Nimber| operate(Operator::Multiply, &a.0, &b.0).map(Nimber));
operator!(Nimber, Div div, DivAssign div_assign, |a: &Nimber, b: &Nimber| operate(Operator::Divide, &a.0, &b.0).map(Nimber));

/// So many copies.
impl std::ops::Mul<i64> for Game {
    type Output = Game;

    fn mul(self, count: i64) -> Game {
        Game(within_limits(operate(Operator::Multiply, &Game::from(count).0, &self.0)))
    }
}
