//! Writing any value.

use super::{Interpreter, Run, Value};
use crate::language::render::{Notation, Writer};
use crate::platform::budget::Computed;

const BRIEF: usize = 40;

/// A value as it stands inside a collection. Positions are written as typed: see [`Interpreter::printable`].
pub fn write(writer: &mut Writer, value: &Value) -> Computed<()> {
    value.kind().write(writer)
}

/// A value as a whole result: a string is bare.
pub fn write_result(writer: &mut Writer, value: &Value) -> Computed<()> {
    value.kind().write_result(writer)
}

/// A value as a whole result, in full.
pub fn text(it: &mut Interpreter, value: &Value, notation: Notation) -> Run<String> {
    let value = &it.printable(value)?;
    Ok(Writer::text_of(&it.engine, notation, |writer| write_result(writer, value))?)
}

/// A value as written in a collection, cut to about `limit` bytes.
pub fn shortened(it: &Interpreter, value: &Value, limit: usize) -> String {
    if it.options.hide_answers { "...".into() } else { abridged(it, value, limit) }
}

/// The same, even where answers are hidden.
pub fn abridged(it: &Interpreter, value: &Value, limit: usize) -> String {
    Writer::shortened(&it.engine, it.options.notation().readable(), limit, |writer| write(writer, value))
        .map_or_else(|_| "...".into(), |(text, _)| text)
}

/// A value for a message.
pub fn brief(it: &Interpreter, value: &Value) -> String {
    shortened(it, value, BRIEF)
}

pub(super) fn brief_call<'a>(it: &mut Interpreter, name: &str, arguments: impl Iterator<Item = &'a Value>) -> String {
    let shown = |argument| it.unpacked(argument).map_or_else(|_| "...".into(), |argument| brief(it, &argument));
    format!("{name}({})", arguments.map(shown).collect::<Vec<_>>().join(", "))
}
