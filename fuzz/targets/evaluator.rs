//! Scripts. The first byte picks the output format, and whether the rest is text or a recipe for calls on odd values.
#![no_main]

use cgt_lang::fuzzing;
use libfuzzer_sys::arbitrary::{Arbitrary, Result, Unstructured};
use std::sync::LazyLock;

static FUNCTIONS: LazyLock<Vec<(&str, Vec<&str>)>> =
    LazyLock::new(|| cgt_lang::functions().map(|function| (function.name, function.parameters)).collect());
static VALUES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../odd-values.txt").lines().collect());

const OPERATORS: &[&str] =
    &["+", "-", "*", "/", "//", "%", "**", "^", "⊗", ":", "+-", "..", "==", "<", ">=", "<>", "<|", "in"];
/// Each `_` is an expression.
const FORMS: &[&str] = &[
    "-(_)",
    "*(_)",
    "^(_)",
    "+-(_)",
    "^[_]",
    "{(_) | (_)}",
    "{(_), (_) |}",
    "[_, _]",
    "{(_), (_)}",
    "(_)[_]",
    "(_)(_)",
    "(_)[(_)..(_)]",
    "(_)..(_) by (_)",
    "[_ for x in _]",
    "x -> _",
    "form((_) + (_))",
    "{(_) | pass}",
    "g:{(_), g | {g | (_)}}",
    "(_) & (_)",
    "(_) * omega ** (_)",
    "working(_)",
];
const STATEMENTS: &[&str] = &[
    "_",
    "_",
    "_",
    "_",
    "x = _",
    "explain _",
    "check (_) == (_)",
    "check _",
    "[x, y] = _",
    "x[_] = _",
    "x += _",
    "check (_) == (_), _, points = _, written = true",
    "check (_) ? (_)",
];

#[derive(Debug)]
struct Script {
    format: usize,
    text: String,
    is_recipe: bool,
}

fn filled(form: &str, recipe: &mut Unstructured, depth: usize) -> Result<String> {
    let fill = |part: char| if part == '_' { expression(recipe, depth) } else { Ok(part.into()) };
    form.chars().map(fill).collect()
}

fn expression(recipe: &mut Unstructured, depth: usize) -> Result<String> {
    // Odd values are the more likely the deeper one is.
    match recipe.int_in_range(0..=7)? {
        choice if depth > 3 || choice < [1, 5, 6, 6][depth] => Ok(recipe.choose(&VALUES)?.to_string()),
        7 if recipe.arbitrary()? => filled(recipe.choose(FORMS)?, recipe, depth + 1),
        7 => filled(&format!("(_) {} (_)", recipe.choose(OPERATORS)?), recipe, depth + 1),
        _ => call(recipe, depth + 1),
    }
}

fn call(recipe: &mut Unstructured, depth: usize) -> Result<String> {
    let (name, parameters) = recipe.choose(&FUNCTIONS)?;
    let (mut arguments, mut needs_names) = (Vec::new(), false);
    for parameter in parameters {
        let count = match parameter.chars().last() {
            Some('.') => recipe.int_in_range(0..=3)?,
            Some('?') => recipe.int_in_range(0..=1)?,
            _ => 1,
        };
        let label = if needs_names { format!("{} = ", parameter.trim_end_matches('?')) } else { String::new() };
        for _ in 0..count {
            arguments.push(format!("{label}{}", expression(recipe, depth)?));
        }
        needs_names |= count == 0 || parameter.ends_with('.');
    }
    Ok(format!("{name}({})", arguments.join(", ")))
}

impl Arbitrary<'_> for Script {
    fn arbitrary(recipe: &mut Unstructured) -> Result<Script> {
        let choice = usize::from(recipe.arbitrary::<u8>()?);
        let mut text = String::new();
        if choice % 2 == 0 {
            text = String::from_utf8_lossy(recipe.bytes(recipe.len())?).into();
        }
        while !recipe.is_empty() && text.len() < 1000 {
            text += &(filled(recipe.choose(STATEMENTS)?, recipe, 0)? + "\n");
        }
        Ok(Script { format: choice / 2, text, is_recipe: choice % 2 == 1 })
    }
}

libfuzzer_sys::fuzz_target!(|script: Script| {
    fuzzing::evaluate(&script.text, script.format);
    // Only a recipe is sure not to give built-in names other meanings.
    if script.is_recipe {
        fuzzing::handle(&script.text);
    }
});
