//! The types of built-in functions as Python's, for `stubs.py`.

use cgt_lang::Type;
use itertools::Itertools;

/// What a parameter `is_taken` as is wider than what a result comes back as.
pub fn of(kind: Type, is_taken: bool) -> String {
    match kind {
        Type::Nothing => "None",
        Type::Truth => "builtins.bool",
        Type::Natural | Type::Integer if is_taken => "SupportsIndex | Fraction | Game",
        Type::Natural | Type::Integer => "builtins.int",
        Type::Number if !is_taken => "builtins.int | Fraction",
        Type::Number | Type::Game if is_taken => "SupportsIndex | Fraction | Game",
        Type::Game => "builtins.int | Fraction | Game",
        Type::Position => "Position",
        Type::Text => "builtins.str",
        Type::Board => "builtins.str | Iterable[object]",
        Type::Edges => "Value | Iterable[object]",
        Type::Collection => "Iterable[object]",
        Type::Function if is_taken => "Callable[..., object]",
        Type::Function => "Function",
        Type::Range => "builtins.range",
        Type::Table => "Table",
        Type::Map if is_taken => "Mapping[Any, object]",
        Type::Map => "Mapping[Any, Any]",
        Type::Outcome | Type::Player | Type::Graph | Type::Named(_) => "Value",
        Type::List(item) => return format!("builtins.list[{}]", of(*item, is_taken)),
        Type::Set(Type::List(_) | Type::Set(_)) => "Set[Any]",
        Type::Set(item) => return format!("Set[{}]", of(*item, is_taken)),
        Type::Either(kinds) => {
            let all = kinds.iter().map(|&one| of(one, is_taken)).collect_vec();
            let parts = all.iter().flat_map(|one| {
                if one.contains("builtins.list") { vec![&one[..]] } else { one.split(" | ").collect() }
            });
            return parts.unique().join(" | ");
        }
        _ if is_taken => "object",
        _ => "Any",
    }
    .into()
}
