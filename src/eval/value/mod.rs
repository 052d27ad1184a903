//! Values.

pub mod collections;
pub mod graph;
pub mod likeness;
pub mod object;
pub mod range;
pub mod table;

use super::Interpreter;
use super::builtins::Builtin;
use super::failure::{Run, fail, fail_with_help};
use super::function::Closure;
use super::positions::Manner;
use super::scope::Variable;
use crate::budget::Computed;
use crate::game::{Engine, Game, Outcome, Player, UpStar};
use crate::number::{IBig, RBig, UBig, rational};
use crate::position::Position;
use collections::{List, Map, Set, Text};
use dashu_base::BitTest;
use object::Object;
use range::Range;
use std::rc::Rc;

/// Each number, nimber and game has exactly one representation: the first variant that can hold it.
#[derive(Clone, Default)]
pub enum Value {
    /// What a statement gives.
    #[default]
    Nothing,
    Truth(bool),
    Integer(i64),
    Number(Rc<RBig>),
    Nimber(u64),
    BigNimber(Rc<UBig>),
    Game(Game),
    Outcome(Outcome),
    Player(Player),
    Text(Rc<Text>),
    List(Rc<List>),
    Range(Rc<Range>),
    Set(Rc<Set>),
    Map(Rc<Map>),
    Function(Rc<Closure>),
    Builtin(&'static Builtin),
    Position(Position, Manner),
    Object(Rc<Box<dyn Object>>),
    /// The rest are found only in variables: no value yet, a `?`, and a local that closures share.
    Unset,
    Unanswered,
    Shared(Rc<Variable>),
}

impl Value {
    pub fn nimber(star: UBig) -> Value {
        u64::try_from(&star).map_or_else(|_| Value::BigNimber(star.into()), Value::small_nimber)
    }

    #[inline]
    pub fn small_nimber(star: u64) -> Value {
        if star == 0 { Value::Integer(0) } else { Value::Nimber(star) }
    }

    pub fn of_game(engine: &Engine, game: Game) -> Value {
        if game.is_number() {
            let x = game.left_stop();
            return x.small_integer().map_or_else(|| engine.rational(x).into(), |n| Value::Integer(n.into()));
        }
        match engine.as_small_nimber(game) {
            Some(star) => Value::Nimber(star),
            None => engine.as_nimber(game).map_or(Value::Game(game), Value::nimber),
        }
    }

    pub fn as_number(&self) -> Option<RBig> {
        match self {
            Value::Integer(n) => Some((*n).into()),
            Value::Number(x) => Some((**x).clone()),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<IBig> {
        self.as_number().filter(RBig::is_int).map(|x| x.into_parts().0)
    }

    pub fn as_natural(&self) -> Option<UBig> {
        self.as_integer().and_then(|n| n.try_into().ok())
    }

    pub fn as_nimber(&self) -> Option<UBig> {
        match self {
            Value::Integer(0) => Some(UBig::ZERO),
            Value::Nimber(star) => Some((*star).into()),
            Value::BigNimber(star) => Some((**star).clone()),
            _ => None,
        }
    }

    /// The size of a heap, given as a natural or as a nimber.
    pub fn as_heap(&self) -> Option<UBig> {
        self.as_nimber().or_else(|| self.as_natural())
    }

    /// The items of a list. Anything else has none.
    pub fn as_slice(&self) -> &[Value] {
        if let Value::List(list) = self { list } else { &[] }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Value::Text(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Value::Integer(_) | Value::Number(_))
    }

    /// Whether this can be compared with games.
    pub fn is_game(&self) -> bool {
        self.is_number()
            || matches!(self, Value::Nimber(_) | Value::BigNimber(_) | Value::Game(_) | Value::Position(..))
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::List(_) | Value::Range(_) | Value::Set(_) | Value::Map(_))
    }

    pub fn may_hold_functions(&self) -> bool {
        self.has_variants() && !matches!(self, Value::Range(_) | Value::Builtin(_))
    }

    /// About how many bytes a copy of the outermost level takes, which is also what a pass over it costs.
    #[inline]
    pub fn bulk(&self) -> usize {
        match self {
            Value::Number(x) => rational::bits(x) / 8,
            Value::BigNimber(star) => star.bit_len() / 8,
            Value::Text(text) => text.as_str().len(),
            Value::List(list) => list.len() * size_of::<Value>(),
            Value::Set(set) => set.members.len() * 2 * size_of::<Value>(),
            Value::Map(map) => map.entries().len() * 3 * size_of::<Value>(),
            _ => 0,
        }
    }

    /// The kind, as a word.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Truth(_) => "truth value",
            Value::Integer(_) | Value::Number(_) => "number",
            Value::Nimber(_) | Value::BigNimber(_) => "nimber",
            Value::Game(_) => "game",
            Value::Position(..) => "position",
            Value::Object(object) => object.kind(),
            Value::Function(closure) if closure.function.bindings.is_some() => "ruleset",
            Value::Outcome(_) => "outcome",
            Value::Player(_) => "player",
            Value::Text(_) => "string",
            Value::List(_) => "list",
            Value::Range(_) => "range",
            Value::Set(_) => "set",
            Value::Map(_) => "map",
            Value::Function(_) | Value::Builtin(_) => "function",
            Value::Nothing | Value::Unset | Value::Unanswered | Value::Shared(_) => "nothing",
        }
    }

    /// The kind, for a message. It never gives the value, which could be the answer to an exercise.
    pub fn described(&self) -> String {
        match (self, self.kind()) {
            (Value::Number(x), _) if !x.is_int() => "a fraction".into(),
            _ if self.as_integer().is_some_and(|n| n < IBig::ZERO) => "a negative number".into(),
            (_, "nothing") => "nothing".into(),
            (_, kind) if kind.starts_with(['o', 'e']) => format!("an {kind}"),
            (_, kind) => format!("a {kind}"),
        }
    }

    #[inline]
    pub fn truth(&self) -> Run<bool> {
        match self {
            Value::Truth(truth) => Ok(*truth),
            other => fail_with_help(
                format!("expected `true` or `false`, not {}", other.described()),
                "write a comparison, such as `x != 0`",
            ),
        }
    }
}

impl Interpreter {
    /// Counts the work of a pass over a value, so that a loop over large ones still notices its limits soon.
    #[inline]
    pub fn handle(&self, value: &Value) -> Computed<()> {
        self.engine.budget.spend(1 + value.bulk() / 256)
    }

    /// The short game that a value is.
    #[inline]
    pub fn game(&mut self, value: &Value) -> Run<Game> {
        Ok(match value {
            Value::Game(game) => *game,
            Value::Integer(n) => match i16::try_from(*n) {
                Ok(small) => Game::number(crate::game::Dyadic::integer(small)),
                Err(_) => self.handle(value).map(|()| self.engine.number(&(*n).into()))?,
            },
            Value::Number(x) if rational::is_dyadic(x) => self.handle(value).map(|()| self.engine.number(x))?,
            Value::Nimber(star) => self.engine.nimber(*star)?,
            Value::BigNimber(star) => self.engine.up_star(UpStar::new(0, (**star).clone()))?,
            Value::Position(position, _) => self.search(|search| search.value(position))?,
            other => return not_a_game(other),
        })
    }

    #[inline]
    pub fn value(&self, game: Game) -> Value {
        Value::of_game(&self.engine, game)
    }
}

#[cold]
pub fn not_a_game<T>(value: &Value) -> Run<T> {
    match value {
        Value::Number(_) => fail_with_help(
            "this fraction is not a short game, because its denominator is not a power of two",
            "it can be compared with games, and be an option where all are numbers and a number fits between, as in \
             `{1/3|2/3}`",
        ),
        Value::Set(_) => fail_with_help(
            "a set is not a game: braces without a bar make a set",
            "write `{a | b}` for a game, `*mex(...)` for the impartial game with these options, or `nim(...)` for \
             heaps",
        ),
        _ if value.kind() == "ruleset" => fail_with_help(
            "expected a game, not a ruleset",
            "a ruleset makes a position when it is called, as in `subtraction([1, 3, 4])(10)` or `kayles(10)`",
        ),
        Value::Builtin(_) | Value::Function(_) => fail_with_help(
            "expected a game, not a function",
            "call it with its arguments in parentheses, as in `kayles(10)`",
        ),
        other => fail(format!("expected a game, not {}", other.described())),
    }
}

impl From<RBig> for Value {
    fn from(x: RBig) -> Value {
        match i64::try_from(x.numerator()) {
            Ok(n) if x.is_int() => Value::Integer(n),
            _ => Value::Number(x.into()),
        }
    }
}

macro_rules! integers_are_values {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(n: $integer) -> Value {
                i64::try_from(&IBig::from(n.clone())).map_or_else(|_| Value::Number(RBig::from(n).into()), Value::Integer)
            }
        }
    )*};
}
integers_are_values!(IBig, UBig, u64, usize);

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Truth(truth)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(Text::new(text).into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        String::from(text).into()
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Value {
        Value::List(List::new(items).into())
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        items.into_iter().map(Into::into).collect::<Vec<Value>>().into()
    }
}
