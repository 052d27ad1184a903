//! Values as JSON. `docs/command-line.md` gives the shape, which programs rely on.

use super::display;
use crate::budget::Computed;
use crate::eval::Value;
use crate::game::Player;
use crate::render::{Notation, Writer, escape};

/// Writes `,"name":"..."` with whatever `write` writes inside the quotes.
fn text_field(writer: &mut Writer, name: &str, write: impl FnOnce(&mut Writer) -> Computed<()>) -> Computed<()> {
    let text = Writer::text_of(writer.engine, Notation::Text, write)?;
    writer.push(&format!(",\"{name}\":{}", escape::json(&text)))
}

pub fn array<T>(
    writer: &mut Writer,
    items: impl IntoIterator<Item = T>,
    write: impl FnMut(&mut Writer, T) -> Computed<()>,
) -> Computed<()> {
    writer.push("[")?;
    writer.engine.budget.deeper(|| writer.separated(items, ",", write))?;
    writer.push("]")
}

/// The fields of a result: its text, and its value as an object.
pub fn write_result(writer: &mut Writer, value: &Value) -> Computed<()> {
    let text = Writer::text_of(writer.engine, Notation::Text, |writer| display::write_result(writer, value))?;
    writer.push(&format!("\"text\":{},\"value\":", escape::json(&text)))?;
    write(writer, value)
}

pub fn write(writer: &mut Writer, value: &Value) -> Computed<()> {
    let engine = writer.engine;
    writer.push(&format!("{{\"kind\":\"{}\"", if let Value::Truth(_) = value { "boolean" } else { value.kind() }))?;
    if !value.is_collection() || matches!(value, Value::Range(_)) {
        text_field(writer, "text", |writer| display::write_result(writer, value))?;
    }
    match value {
        Value::Truth(truth) => writer.push(&format!(",\"truth\":{truth}"))?,
        // Digits go in strings, since most readers of JSON round large numbers.
        _ if let Some(x) = value.as_number() => {
            text_field(writer, "numerator", |writer| writer.number(&x.numerator().clone().into()))?;
            text_field(writer, "denominator", |writer| writer.natural(x.denominator()))?;
        }
        _ if let Some(star) = value.as_nimber() => text_field(writer, "heap", |writer| writer.natural(&star))?,
        Value::Game(game) => {
            for player in Player::BOTH {
                writer.push([",\"left\":", ",\"right\":"][player as usize])?;
                array(writer, engine.sorted_options(*game, player)?, |writer, option| {
                    writer.push(&escape::json(&Writer::text_of(engine, Notation::Text, |writer| writer.game(option))?))
                })?;
            }
        }
        Value::List(list) => {
            writer.push(",\"items\":")?;
            array(writer, list.iter(), write)?;
        }
        Value::Set(set) => {
            writer.push(",\"items\":")?;
            array(writer, set.listed(engine)?.iter(), write)?;
        }
        Value::Range(range) => {
            for (name, x) in [("first", &range.first), ("last", &range.last), ("step", &range.step)] {
                text_field(writer, name, |writer| writer.number(x))?;
            }
        }
        Value::Object(object) => object.write_json_fields(writer)?,
        Value::Map(map) => {
            writer.push(",\"entries\":")?;
            array(writer, map.entries(), |writer, (key, value)| array(writer, [key, value], write))?;
        }
        _ => {}
    }
    writer.push("}")
}
