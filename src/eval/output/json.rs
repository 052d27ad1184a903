//! Values as JSON. `docs/command-line.md` gives the shape, which programs rely on.

use super::display;
use crate::budget::{Computed, Halt};
use crate::eval::Value;
use crate::game::{Game, Player};
use crate::render::{Notation, Writer, escape};

/// Marks an object that lacks the usual fields of its kind.
const OMITTED: &str = ",\"omitted\":true";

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

/// Writes even past the writer's limit. That is for text that was within a limit of its own before it was quoted.
fn push_whole(writer: &mut Writer, parts: &[&str]) -> Computed<()> {
    let length = parts.iter().map(|part| part.len()).sum();
    writer.engine.budget.reserve(length)?;
    writer.text.reserve(length);
    writer.text.extend(parts.iter().copied());
    Ok(())
}

fn quoted_text(writer: &Writer, value: &Value) -> Computed<String> {
    let text = Writer::text_of(writer.engine, Notation::Text, |writer| display::write_result(writer, value))?;
    writer.engine.budget.reserve(2 * text.len())?;
    Ok(escape::json(&text))
}

fn kind(value: &Value) -> &'static str {
    if let Value::Truth(_) = value { "boolean" } else { value.kind() }
}

/// The fields of a result: its text, and its value as an object.
pub fn write_result(writer: &mut Writer, value: &Value) -> Computed<()> {
    let text = quoted_text(writer, value)?;
    let object = Writer::text_of(writer.engine, Notation::Text, |writer| write(writer, value))?;
    push_whole(writer, &["\"text\":", &text, ",\"value\":", &object])
}

/// A value as an object. The outermost one has only its kind and text if its fields would be too long.
pub fn write(writer: &mut Writer, value: &Value) -> Computed<()> {
    let is_outermost = writer.text.is_empty();
    match write_in_full(writer, value) {
        Err(Halt::TextTooLong) if is_outermost => {
            writer.text = String::new();
            let text = quoted_text(writer, value)?;
            push_whole(writer, &["{\"kind\":\"", kind(value), "\",\"text\":", &text, OMITTED, "}"])
        }
        written => written,
    }
}

/// A game's options, or for a number plus a nimber with too many to list, those two parts.
fn write_options(writer: &mut Writer, game: Game) -> Computed<()> {
    let engine = writer.engine;
    for player in Player::BOTH {
        let options = match engine.sorted_options(game, player) {
            Err(Halt::TooManyOptions) if let Some((number, star)) = engine.as_number_and_star(game) => {
                writer.push(OMITTED)?;
                text_field(writer, "number", |writer| writer.number(&engine.rational(number)))?;
                return text_field(writer, "heap", |writer| writer.natural(&star));
            }
            options => options?,
        };
        writer.push([",\"left\":", ",\"right\":"][player as usize])?;
        array(writer, options, |writer, option| {
            writer.push(&escape::json(&Writer::text_of(engine, Notation::Text, |writer| writer.game(option))?))
        })?;
    }
    Ok(())
}

fn write_in_full(writer: &mut Writer, value: &Value) -> Computed<()> {
    let engine = writer.engine;
    writer.push(&format!("{{\"kind\":\"{}\"", kind(value)))?;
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
        Value::Game(game) => write_options(writer, *game)?,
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
