//! Values as text, Unicode and LaTeX.

use crate::budget::Computed;
use crate::eval::failure::Run;
use crate::eval::{Interpreter, Value};
use crate::number::RBig;
use crate::render::{Notation, Writer, escape};

const BRIEF: usize = 40;

/// A value as a whole result: a string is bare.
pub fn write_result(writer: &mut Writer, value: &Value) -> Computed<()> {
    match value {
        Value::Text(text) if writer.notation == Notation::Latex => {
            writer.push(&format!("\\mbox{{{}}}", escape::latex(writer.within_limit(text.as_str()))))
        }
        Value::Text(text) => writer.push(text.as_str()),
        _ => write(writer, value),
    }
}

pub fn write_string(writer: &mut Writer, text: &str) -> Computed<()> {
    let text = writer.within_limit(text);
    match writer.notation {
        Notation::Latex => writer.push(&format!("\\mbox{{``{}''}}", escape::latex(text))),
        _ => writer.push(&escape::quoted(text)),
    }
}

/// A value as it is written inside a collection. Positions are written as typed: see [`Interpreter::printable`].
pub fn write(writer: &mut Writer, value: &Value) -> Computed<()> {
    let engine = writer.engine;
    let items = |writer: &mut Writer, items: &[Value]| engine.budget.deeper(|| writer.separated(items, ", ", write));
    match value {
        Value::Truth(truth) => writer.word(&truth.to_string()),
        Value::Integer(n) => writer.push(&n.to_string()),
        Value::Number(x) => writer.number(x),
        Value::Nimber(star) => writer.star(&(*star).into()),
        Value::BigNimber(star) => writer.star(star),
        Value::Game(game) => writer.game(*game),
        Value::Outcome(outcome) => {
            writer.symbol([outcome.letter(), outcome.letter(), &format!("\\mathcal{{{}}}", outcome.letter())])
        }
        Value::Player(player) => writer.word(&player.name().to_lowercase()),
        Value::Text(text) => write_string(writer, text.as_str()),
        Value::List(list) => {
            writer.push("[")?;
            items(writer, list)?;
            writer.push("]")
        }
        Value::Set(set) => {
            writer.symbol(["{", "{", "\\{"])?;
            items(writer, &set.listed(engine)?)?;
            writer.symbol(["}", "}", "\\}"])
        }
        Value::Range(range) => {
            writer.separated([&range.first, &range.last], "..", Writer::number)?;
            if range.step == RBig::ONE {
                return Ok(());
            }
            writer.symbol([" by ", " by ", "\\mbox{ by }"])?;
            writer.number(&range.step)
        }
        Value::Map(map) => {
            writer.word("dict")?;
            writer.push("(")?;
            write(writer, &map.pairs())?;
            writer.push(")")
        }
        Value::Function(closure) => write_note(writer, &closure.function.signature()),
        Value::Builtin(builtin) => write_note(writer, &builtin.signature()),
        Value::Position(position, _) => super::written::write(writer, position),
        Value::Object(object) => object.write(writer),
        Value::Unanswered => writer.push("?"),
        Value::Nothing | Value::Unset | Value::Shared(_) => writer.word("nothing"),
    }
}

fn write_note(writer: &mut Writer, signature: &str) -> Computed<()> {
    write_result(writer, &format!("<function {}>", signature.strip_prefix("function").unwrap_or(signature)).into())
}

impl Interpreter {
    /// A value as a whole result, in full.
    pub fn text(&mut self, value: &Value, notation: Notation) -> Run<String> {
        let value = &self.printable(value)?;
        Ok(Writer::text_of(&self.engine, notation, |writer| write_result(writer, value))?)
    }

    /// A value as written in a collection, cut to about `limit` bytes.
    pub fn shortened(&self, value: &Value, limit: usize) -> String {
        if self.settings.hide_answers { "...".into() } else { self.abridged(value, limit) }
    }

    /// The same, even where answers are hidden.
    pub fn abridged(&self, value: &Value, limit: usize) -> String {
        let notation =
            if self.settings.format == crate::eval::Format::Unicode { Notation::Unicode } else { Notation::Text };
        Writer::shortened(&self.engine, notation, limit, |writer| write(writer, value))
            .map_or_else(|_| "...".into(), |(text, _)| text)
    }

    /// A value for a message.
    pub fn brief(&self, value: &Value) -> String {
        self.shortened(value, BRIEF)
    }
}
