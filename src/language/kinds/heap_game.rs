//! The rulesets of heap games, which make positions when they are called with heap sizes.

use crate::language::diagnostic::Diagnostic;
use crate::language::eval::kind::{Abilities, Kind, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::rulesets::heaps::HeapGame;
use crate::theory::number::UBig;
use std::borrow::Borrow;
use std::sync::LazyLock;

impl Kind for HeapGame {
    fn name(&self) -> &'static str {
        "ruleset"
    }

    stored_as_printed!();

    fn abilities(&self) -> Abilities {
        Abilities::CALLABLE
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(&self.name)
    }

    fn spelling(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        position(self, it, arguments).map(Some)
    }
}

/// The game that a value is, or that a built-in function such as `kayles` stands for.
pub fn heap_game(value: &Value) -> Option<&HeapGame> {
    match value {
        Value::Builtin(builtin) => builtin.tag::<LazyLock<HeapGame>>().map(LazyLock::force),
        other => other.as_object(),
    }
}

/// The sum of heaps of these sizes, given one by one or as a collection.
pub fn position(game: &HeapGame, it: &mut Interpreter, arguments: &[impl Borrow<Value>]) -> Run<Value> {
    let size = |value: &Value, argument, member| -> Run<UBig> {
        value.as_natural().ok_or_else(|| {
            Diagnostic::new(format!("a heap's size is a natural number, not {}", value.described()))
                .blaming(argument, member)
                .into()
        })
    };
    let sizes: Run<Vec<_>> = match arguments {
        [only] if only.borrow().is_collection() => {
            it.items(only.borrow())?.iter().enumerate().map(|(member, value)| size(value, 0, Some(member))).collect()
        }
        _ => arguments.iter().enumerate().map(|(argument, value)| size(value.borrow(), argument, None)).collect(),
    };
    Ok(game.heaps(sizes?, &it.engine.budget)?.into())
}
