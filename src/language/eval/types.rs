//! The types in the rows of built-in functions. Errors, help and Python's stubs follow from them.

use crate::platform::support::spelling::with_article;
use itertools::Itertools;

/// A name, and what it takes. See [`Builtin::parameters`](super::Builtin::parameters).
pub type Parameter = (&'static str, Type);

/// What a built-in function takes or gives. It may still refuse some values of that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// Any value.
    Anything,
    /// No value.
    Nothing,
    /// `true` or `false`.
    Truth,
    /// An integer from 0.
    Natural,
    /// An integer.
    Integer,
    /// A rational number.
    Number,
    /// A number, a nimber, a position, or any other game.
    Game,
    /// A position.
    Position,
    /// `L`, `R`, `N`, `P`, or one with a draw.
    Outcome,
    /// `left` or `right`.
    Player,
    /// A string.
    Text,
    /// A string, or a list of its rows.
    Board,
    /// A graph.
    Graph,
    /// A graph, or a list of edges.
    Edges,
    /// A function, a ruleset or a heap game.
    Function,
    /// Anything that has items.
    Collection,
    /// A range.
    Range,
    /// A list of these.
    List(&'static Type),
    /// A set of these.
    Set(&'static Type),
    /// A map.
    Map,
    /// A table.
    Table,
    /// A value of this kind.
    Named(&'static str),
    /// Any of these.
    Either(&'static [Type]),
}

impl Type {
    /// As one of them, or else as several.
    fn words(self, is_plural: bool) -> String {
        let [one, several] = match self {
            Type::Anything => ["anything", "values"],
            Type::Nothing => ["nothing"; 2],
            Type::Truth => ["`true` or `false`", "truth values"],
            Type::Natural => ["a natural number", "natural numbers"],
            Type::Integer => ["an integer", "integers"],
            Type::Number => ["a number", "numbers"],
            Type::Game => ["a game", "games"],
            Type::Position => ["a position", "positions"],
            Type::Outcome => ["an outcome", "outcomes"],
            Type::Player => ["a player, `left` or `right`", "players"],
            Type::Text => ["a string", "strings"],
            Type::Board => ["a board", "boards"],
            Type::Graph => ["a graph", "graphs"],
            Type::Edges => ["a graph or a list of edges", "graphs"],
            Type::Function => ["a function", "functions"],
            Type::Collection => ["a collection", "collections"],
            Type::Range => ["a range", "ranges"],
            Type::Map => ["a map", "maps"],
            Type::Table => ["a table", "tables"],
            Type::List(item) | Type::Set(item) => {
                let whole = if let Type::List(_) = self { ["a list", "lists"] } else { ["a set", "sets"] }
                    [usize::from(is_plural)];
                return if *item == Type::Anything { whole.into() } else { format!("{whole} of {}", item.words(true)) };
            }
            Type::Named(kind) => return with_article(kind),
            Type::Either(types) => return types.iter().map(|one| one.words(is_plural)).join(" or "),
        };
        if is_plural { several } else { one }.into()
    }

    /// Whether the value is of this type.
    #[cfg(test)]
    pub(crate) fn admits(self, value: &super::Value) -> bool {
        use super::Value;
        match (self, value) {
            (Type::Anything, _) | (Type::Nothing, Value::Nothing) | (Type::Truth, Value::Truth(_)) => true,
            (Type::Position, Value::Position(_)) | (Type::Player, Value::Player(_)) | (Type::Map, Value::Map(_)) => {
                true
            }
            (Type::Text | Type::Board, Value::Text(_)) | (Type::Graph | Type::Edges, Value::Graph(_)) => true,
            (Type::Natural, _) => value.as_natural().is_some(),
            (Type::Integer, _) => value.as_integer().is_some(),
            (Type::Number, _) => value.is_number(),
            (Type::Game, _) => value.is_playable() || value.as_object::<super::scoring::Loony>().is_some(),
            (Type::Board | Type::Edges | Type::Collection, _) => value.is_collection() || value.is_text(),
            (Type::Function, _) => value.kind().abilities().is_callable,
            (Type::List(item), Value::List(items)) => items.iter().all(|one| item.admits(one)),
            (Type::Set(item), Value::Set(set)) => set.members.iter().all(|one| item.admits(one)),
            (Type::Outcome | Type::Range | Type::Table, _) => self.to_string().ends_with(value.kind().name()),
            (Type::Named(kind), _) => value.kind().name() == kind,
            (Type::Either(types), _) => types.iter().any(|one| one.admits(value)),
            _ => false,
        }
    }
}

/// In words, as in "a list of games".
impl std::fmt::Display for Type {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&self.words(false))
    }
}
