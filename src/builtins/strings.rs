use super::{Call, Topic, function};
use crate::eval::Value;
use crate::eval::display;
use crate::eval::failure::{Run, fail};
use crate::render::{Notation, Writer};
use rustc_hash::FxHashSet;

pub static TOPIC: Topic = Topic {
    title: "Strings",
    functions: &[
        function("str", &["x"], "A value as it prints in plain text.", |call| {
            Ok(display::text(call.it, &call.arguments[0], Notation::Text)?.into())
        })
        .examples(&[("\"G = \" + str({0 | *})", "G = ^")]),
        function("join", &["items", "separator?"], "The items as one string, with `separator` between them.", join)
            .examples(&[("join([1, *, ^], \" + \")", "1 + * + ^")]),
        function("split", &["text", "separator?"], "The pieces between separators, or between spaces.", |call| {
            let text = call.text(0)?;
            call.it.reserve_values(4 * text.len())?;
            match call.optional(1, Call::text)? {
                None => Ok(text.split_whitespace().collect()),
                Some(separator) if separator.is_empty() => {
                    fail("a separator cannot be empty; `list(text)` gives the characters")
                }
                Some(separator) => Ok(text.split(&separator).collect()),
            }
        })
        .examples(&[("split(\"x.|.o\", \"|\")", "[\"x.\", \".o\"]")]),
        function("replace", &["text", "old", "new"], "The text with `new` for every `old`.", |call| {
            let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
            call.it.engine.budget.reserve(text.matches(&old).count().saturating_mul(new.len()))?;
            Ok(text.replace(&old, &new).into())
        })
        .examples(&[("replace(\"xox\", \"x\", \".\")", ".o.")]),
        function("upper", &["text"], "The text in capitals.", |call| Ok(call.text(0)?.to_uppercase().into()))
            .examples(&[("upper(\"xo\")", "XO")]),
        function("lower", &["text"], "The text in small letters.", |call| Ok(call.text(0)?.to_lowercase().into()))
            .examples(&[("lower(\"XO\")", "xo")]),
        function(
            "strip",
            &["text", "characters?"],
            "The text without spaces, or the given characters, at its ends.",
            |call| {
                let unwanted = call.optional(1, Call::text)?.map(|text| text.chars().collect::<FxHashSet<_>>());
                Ok(call
                    .text(0)?
                    .trim_matches(|end: char| {
                        unwanted.as_ref().map_or(end.is_whitespace(), |unwanted| unwanted.contains(&end))
                    })
                    .into())
            },
        )
        .words("trim")
        .examples(&[("strip(\"..x.\", \".\")", "x")]),
        function("starts_with", &["text", "start"], "Whether the text starts so.", |call| {
            Ok(call.text(0)?.starts_with(&call.text(1)?).into())
        })
        .examples(&[("\"xo\".startswith(\"x\")", "true")]),
        function("ends_with", &["text", "ending"], "Whether the text ends so.", |call| {
            Ok(call.text(0)?.ends_with(&call.text(1)?).into())
        })
        .examples(&[("\"xo\".endswith(\"x\")", "false")]),
        function("ord", &["character"], "A character's Unicode number.", |call| {
            match call.text(0)?.chars().take(2).collect::<Vec<_>>()[..] {
                [only] => Ok(u64::from(only).into()),
                _ => fail("`ord` needs exactly one character"),
            }
        })
        .examples(&[("ord(\"a\")", "97")]),
        function("chr", &["n"], "The character with a Unicode number.", |call| {
            u32::try_from(call.count(0)?)
                .ok()
                .and_then(char::from_u32)
                .map_or_else(|| fail("no character has this number"), |character| Ok(character.to_string().into()))
        })
        .examples(&[("chr(97)", "a")]),
    ],
};

/// The usual case in a ruleset, which needs no writer and no care for limits.
fn short_texts_joined(items: &[Value], separator: &str) -> Option<String> {
    const SHORT: usize = 4096;
    let mut joined = String::with_capacity(items.len().min(SHORT));
    for (index, item) in items.iter().enumerate() {
        let Value::Text(text) = item else { return None };
        if index.max(joined.len() + separator.len() + text.as_str().len()) > SHORT {
            return None;
        }
        joined.extend([if index > 0 { separator } else { "" }, text.as_str()]);
    }
    Some(joined)
}

fn join(call: &mut Call) -> Run<Value> {
    // Python's `", ".join(xs)` has the separator first.
    let items = usize::from(matches!(call.arguments[0], Value::Text(_)) && call.arguments[1].is_collection());
    let (separator, items) = (call.optional(1 - items, Call::text)?.unwrap_or_default(), call.items(items)?);
    if let Some(joined) = short_texts_joined(&items, &separator) {
        return Ok(joined.into());
    }
    let items = call.it.printable(&Value::List(items)).and_then(|items| call.it.items(&items))?;
    Ok(Writer::text_of(&call.it.engine, Notation::Text, |writer| {
        writer.separated(items.iter(), &separator, display::write_result)
    })?
    .into())
}
