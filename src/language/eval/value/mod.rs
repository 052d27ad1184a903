//! Values. The commonest kinds have variants of their own, for speed; any other is an [`Object`].

pub mod collections;
pub mod identity;
pub mod inline;
pub mod list;
pub mod packed;
pub mod plain;
pub mod range;
mod small_sets;
mod spares;
pub mod subgraph;
pub mod text;

use super::function::Closure;
use super::kind::{Kind, Object};
use super::scripted::terms::{Few, Sum};
use super::variables::{Captured, Outer};
use super::{Builtin, Run, fail_with_help};
use crate::language::diagnostic::Diagnostic;
use crate::search::Position;
use crate::theory::number::{IBig, RBig, UBig, rational};
use crate::theory::short::{Engine, Game, Outcome, Player};
use collections::{Map, Set};
use dashu_base::BitTest;
use inline::Inline;
use list::List;
use range::Range;
use std::any::Any;
use std::sync::Arc;
use subgraph::Subgraph;
use text::Text;

/// Two words. Each number, nimber and game has exactly one representation: the first variant that can hold it.
///
/// The variants that own nothing come first, so that telling them from the rest is one comparison.
#[derive(Clone, Default)]
pub enum Value {
    /// What a statement gives.
    #[default]
    Nothing,
    Truth(bool),
    Integer(i64),
    Nimber(u64),
    Game(Game),
    Outcome(Outcome),
    Player(Player),
    Builtin(&'static Builtin),
    /// [Packed](packed) lists: of small integers; of cells in reading order; and of increasing naturals.
    Row(Inline),
    Cells(u64),
    Naturals(u64),
    /// Packed sets of such naturals, or of no members, and of such cells.
    NaturalSet(u64),
    CellSet(u64),
    /// A packed range, by 1.
    Interval(i32, i32),
    /// A packed option of a scoring game: such terms, with a small gain for the mover in place of their star.
    Scored(Few),
    /// A packed position: one, or a sum of two or three, by their numbers in the table of the search in hand.
    Terms(Few),
    /// These are found only in variables: no value yet, and a `?`.
    Unset,
    Unanswered,
    Text(Text),
    Number(Arc<RBig>),
    BigNimber(Arc<UBig>),
    List(List),
    Range(Arc<Range>),
    Set(Arc<Set>),
    Map(Arc<Map>),
    Graph(triomphe::Arc<Subgraph>),
    Function(Arc<Closure>),
    Position(Position),
    /// Boxed twice, so that a value stays two words long.
    Object(Arc<Box<dyn Object>>),
    /// Any other packed set: its members in order.
    Sorted(List),
    /// Any other packed sum of positions.
    Sum(triomphe::Arc<Sum>),
    /// These too are found only in variables: a local that closures share, and options that an error has cut short.
    Shared(Arc<Captured>),
    Broken(Arc<(Value, Diagnostic)>),
}

const _: () = assert!(size_of::<Value>() == 16);

/// What stands where there is no value.
pub enum Absence {
    Nothing,
    Blank,
}

impl Value {
    /// A packed value has no kind, but can be [described](Value::described).
    #[inline]
    pub fn kind(&self) -> &dyn Kind {
        match self {
            Value::Truth(truth) => truth,
            Value::Integer(n) => n,
            Value::Number(x) => &**x,
            Value::Nimber(star) => star,
            Value::BigNimber(star) => &**star,
            Value::Game(game) => game,
            Value::Outcome(outcome) => outcome,
            Value::Player(player) => player,
            Value::Text(text) => text,
            Value::List(list) => list,
            Value::Graph(graph) => &**graph,
            Value::Range(range) => &**range,
            Value::Set(set) => &**set,
            Value::Map(map) => &**map,
            Value::Function(closure) => &**closure,
            Value::Builtin(builtin) => *builtin,
            Value::Position(position) => position,
            Value::Object(object) => &***object,
            Value::Unanswered => &Absence::Blank,
            _ => &Absence::Nothing,
        }
    }

    pub fn described(&self) -> String {
        match self {
            Value::Row(_) | Value::Cells(_) | Value::Naturals(_) => "a list".into(),
            Value::Interval(..) => "a range".into(),
            _ if self.is_packed_set() => "a set".into(),
            _ if self.is_packed_position() => "a position".into(),
            _ => self.kind().described(),
        }
    }

    #[inline]
    pub fn compares_with_games(&self) -> bool {
        self.is_canonical() || self.kind().abilities().compares_with_games
    }

    #[inline]
    pub fn is_short_game(&self) -> bool {
        matches!(self, Value::Position(_) | Value::Game(_)) || self.kind().abilities().is_short_game
    }

    #[inline]
    pub fn keeps_its_moves(&self) -> bool {
        matches!(self, Value::Object(object) if object.abilities().keeps_its_moves)
    }

    /// Whether it can be made a position.
    pub fn is_playable(&self) -> bool {
        self.compares_with_games() || self.keeps_its_moves()
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::Interval(..))
            || self.is_packed_set()
            || self.list_length().is_some()
            || self.kind().abilities().is_collection
    }

    /// Whether it is a number or a short game in its one form, so that what is equal to it is the same.
    #[inline]
    pub fn is_canonical(&self) -> bool {
        self.is_number() || self.is_star() || matches!(self, Value::Game(_))
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self, Value::Integer(_) | Value::Number(_))
    }

    /// Whether it is a nimber other than zero.
    #[inline]
    pub fn is_star(&self) -> bool {
        matches!(self, Value::Nimber(_) | Value::BigNimber(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Value::Text(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Value::List(_) | Value::Range(_))
    }

    pub fn object(object: impl Object) -> Value {
        Value::Object(Arc::new(Box::new(object)))
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        if let Value::Object(object) = self { (&***object as &dyn Any).downcast_ref() } else { None }
    }

    pub fn as_closure(&self) -> Option<&Arc<Closure>> {
        if let Value::Function(closure) = self { Some(closure) } else { None }
    }

    pub(super) fn as_outer(&self) -> Option<Outer> {
        if let Value::Shared(captured) = self { Some(Outer::Captured(captured.clone())) } else { None }
    }

    /// Where it is, if it can hold other values and be shared.
    pub fn address(&self) -> Option<*const ()> {
        Some(match self {
            Value::List(list) => list.address(),
            Value::Set(set) => Arc::as_ptr(set).cast(),
            Value::Map(map) => Arc::as_ptr(map).cast(),
            Value::Function(closure) => Arc::as_ptr(closure).cast(),
            Value::Shared(captured) => Arc::as_ptr(captured).cast(),
            Value::Object(object) => Arc::as_ptr(object).cast(),
            Value::Position(position) => position.address(),
            _ => return None,
        })
    }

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

    pub fn may_hold_functions(&self) -> bool {
        match self {
            Value::List(list) if list.is_flat() => false,
            Value::List(list) if list.is_packed() => true,
            _ => self.has_variants() && !matches!(self, Value::Range(_) | Value::Builtin(_)),
        }
    }

    /// About how many bytes a copy of the outermost level takes, which is also what a pass over it costs.
    #[inline]
    pub fn bulk(&self) -> usize {
        match self {
            Value::Number(x) => rational::bits(x) / 8,
            Value::BigNimber(star) => star.bit_len() / 8,
            Value::Text(text) => text.as_bytes().len(),
            Value::List(list) => list.len() * size_of::<Value>(),
            Value::Set(set) => set.members.len() * 2 * size_of::<Value>(),
            Value::Map(map) => map.entries().len() * 3 * size_of::<Value>(),
            _ => 0,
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
            #[inline]
            fn from(n: $integer) -> Value {
                i64::try_from(n.clone()).map_or_else(|_| Value::Number(RBig::from(n).into()), Value::Integer)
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

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Value {
        Value::List(List::new(items))
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}
