use super::{Call, Topic, function};
use crate::language::eval::Interpreter;
use crate::language::eval::Value;
use crate::language::eval::display;
use crate::language::eval::failure::{Run, fail};
use crate::language::eval::types::Type;
use crate::language::eval::value::text::{MEDIUM, Text};
use crate::language::render::{Notation, Writer};
use rustc_hash::FxHashSet;

pub static TOPIC: Topic = Topic {
    title: "Strings",
    functions: &[
        function("str", &[("x", Type::Anything)], Type::Text)
            .says("A value as it prints in plain text.")
            .runs(|call| {
                if let Some(n) = call.word(0) {
                    return Ok(n.to_string().into());
                }
                Ok(display::text(call.it, &call.arguments[0], Notation::Text)?.into())
            })
            .examples(&[("\"G = \" + str({0 | *})", "G = ^")]),
        function(
            "join",
            &[("items", Type::Collection), ("separator?", Type::Either(&[Type::Text, Type::Collection]))],
            Type::Text,
        )
        .says("The items as one string, with `separator` between them.")
        .runs(join)
        .on_small(characters_joined)
        .examples(&[("join([1, *, ^], \" + \")", "1 + * + ^")]),
        function("split", &[("text", Type::Text), ("separator?", Type::Text)], Type::List(&Type::Text))
            .says("The pieces between separators, or between spaces.")
            .runs(|call| {
                let text = call.str(0)?;
                call.it.reserve_values(4 * text.len())?;
                match call.optional(1, Call::str)? {
                    None => Ok(text.split_whitespace().collect()),
                    Some("") => fail("a separator cannot be empty; `list(text)` gives the characters"),
                    Some(separator) => Ok(text.split(separator).collect()),
                }
            })
            .examples(&[("split(\"x.|.o\", \"|\")", "[\"x.\", \".o\"]")]),
        function("replace", &[("text", Type::Text), ("old", Type::Text), ("new", Type::Text)], Type::Text)
            .says("The text with `new` for every `old`.")
            .runs(|call| {
                let (text, old, new) = (call.str(0)?, call.str(1)?, call.str(2)?);
                call.it.engine.budget.reserve(text.matches(old).count().saturating_mul(new.len()))?;
                Ok(text.replace(old, new).into())
            })
            .examples(&[("replace(\"xox\", \"x\", \".\")", ".o.")]),
        function("upper", &[("text", Type::Text)], Type::Text)
            .says("The text in capitals.")
            .runs(|call| Ok(call.str(0)?.to_uppercase().into()))
            .examples(&[("upper(\"xo\")", "XO")]),
        function("lower", &[("text", Type::Text)], Type::Text)
            .says("The text in small letters.")
            .runs(|call| Ok(call.str(0)?.to_lowercase().into()))
            .examples(&[("lower(\"XO\")", "xo")]),
        function("strip", &[("text", Type::Text), ("characters?", Type::Text)], Type::Text)
            .says("The text without spaces, or the given characters, at its ends.")
            .runs(|call| {
                let unwanted = call.optional(1, Call::str)?;
                let many = unwanted.filter(|text| text.len() > 32).map(|text| text.chars().collect::<FxHashSet<_>>());
                Ok(call
                    .text(0)?
                    .trim_matches(|end: char| {
                        unwanted.map_or(end.is_whitespace(), |few| {
                            many.as_ref().map_or_else(|| few.contains(end), |many| many.contains(&end))
                        })
                    })
                    .into())
            })
            .words("trim")
            .examples(&[("strip(\"..x.\", \".\")", "x")]),
        function("starts_with", &[("text", Type::Text), ("start", Type::Text)], Type::Truth)
            .says("Whether the text starts so.")
            .runs(|call| Ok(call.str(0)?.starts_with(call.str(1)?).into()))
            .examples(&[("\"xo\".startswith(\"x\")", "true")]),
        function("ends_with", &[("text", Type::Text), ("ending", Type::Text)], Type::Truth)
            .says("Whether the text ends so.")
            .runs(|call| Ok(call.str(0)?.ends_with(call.str(1)?).into()))
            .examples(&[("\"xo\".endswith(\"x\")", "false")]),
        function("ord", &[("character", Type::Text)], Type::Natural)
            .says("A character's Unicode number.")
            .runs(|call| match call.str(0)?.chars().take(2).collect::<Vec<_>>()[..] {
                [only] => Ok(u64::from(only).into()),
                _ => fail("`ord` needs exactly one character"),
            })
            .examples(&[("ord(\"a\")", "97")]),
        function("chr", &[("n", Type::Natural)], Type::Text)
            .says("The character with a Unicode number.")
            .runs(|call| {
                u32::try_from(call.count(0)?)
                    .ok()
                    .and_then(char::from_u32)
                    .map_or_else(|| fail("no character has this number"), |character| Ok(character.to_string().into()))
            })
            .examples(&[("chr(97)", "a")]),
    ],
};

/// For a few single characters, and no separator.
fn characters_joined(_: &Interpreter, items: &Value, separator: &Value, _: &Value) -> Option<Value> {
    let (Value::List(items), mut joined) = (items, [0; _]) else { return None };
    if items.len() > MEDIUM
        || !matches!(separator, Value::Unset) && !matches!(separator, Value::Text(text) if text.characters() == 0)
    {
        return None;
    }
    for (item, place) in items.iter().zip(&mut joined) {
        let Value::Text(Text::Short(short)) = item else { return None };
        let &[byte] = short.bytes() else { return None };
        *place = byte;
    }
    Some(Value::Text(Text::of_buffer(&joined, items.len(), 0)))
}

#[inline]
fn short_texts_joined(items: &[Value], separator: &[u8]) -> Option<Value> {
    let (mut joined, mut length) = ([0; 256], 0);
    let mut add = |piece: &[u8]| {
        match (piece, joined.get_mut(length..length + piece.len())?) {
            ([], _) => {}
            ([byte], [place]) => *place = *byte,
            (_, places) => places.copy_from_slice(piece),
        }
        length += piece.len();
        Some(())
    };
    for (index, item) in items.iter().enumerate() {
        let Value::Text(text) = item else { return None };
        add(if index > 0 { separator } else { &[] }).and_then(|()| add(text.as_bytes()))?;
    }
    str::from_utf8(&joined[..length]).ok().map(Value::from)
}

fn join(call: &mut Call) -> Run<Value> {
    // Python's `", ".join(xs)` has the separator first.
    let items = usize::from(matches!(call.arguments[0], Value::Text(_)) && call.arguments[1].is_collection());
    let (separator, items) = (call.optional(1 - items, Call::str)?.unwrap_or_default(), call.items(items)?);
    if let Some(joined) = short_texts_joined(&items, separator.as_bytes()) {
        return Ok(joined);
    }
    let items = call.it.printable(&Value::List(items)).and_then(|items| call.it.items(&items))?;
    Ok(Writer::text_of(&call.it.engine, Notation::Text, |writer| {
        writer.separated(items.iter(), separator, display::write_result)
    })?
    .into())
}
