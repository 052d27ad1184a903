//! Help pages and the function reference, from the table.

use super::{Builtin, TOPICS, all, find};
use crate::language::eval::types::Type;
use crate::platform::support::spelling::closest;

fn examples(builtin: &Builtin, indent: &str) -> String {
    let lines = builtin.examples.iter().map(|(code, printed)| match printed {
        &"" => format!("{indent}{code}\n"),
        _ if printed.contains('\n') => {
            format!("{indent}{code}\n{}", printed.lines().map(|line| format!("{indent}# {line}\n")).collect::<String>())
        }
        _ => format!("{indent}{code}  # => {printed}\n"),
    });
    lines.collect()
}

fn description(builtin: &Builtin) -> String {
    let aliases: Vec<String> = builtin.aliases.iter().map(|alias| format!("`{alias}`")).collect();
    if aliases.is_empty() {
        builtin.summary.into()
    } else {
        format!("{} Also called {}.", builtin.summary, aliases.join(", "))
    }
}

/// What it takes and gives, as far as that is narrower than anything.
fn types(builtin: &Builtin) -> String {
    let subject = |name: &str| match name.strip_suffix("...") {
        Some(several) => format!("Each of `{several}`"),
        None => format!("`{}`", name.trim_end_matches('?')),
    };
    let parameters = builtin.parameters.iter().map(|&(name, takes)| (subject(name), takes));
    let all = parameters.chain([("The result".into(), builtin.result)]).filter(|(_, it)| *it != Type::Anything);
    let sentences: Vec<_> = all.map(|(subject, it)| format!("{subject} is {it}.")).collect();
    if sentences.is_empty() { "It takes any value.".into() } else { sentences.join(" ") }
}

/// Words that people put around the name of a function, as in "the Grundy value".
const FILLERS: [&str; 10] = ["the", "a", "of", "value", "values", "number", "numbers", "function", "rule", "theorem"];

pub fn page(builtin: &Builtin) -> String {
    format!("{}\n  {}\n  {}\n\n{}", builtin.signature(), description(builtin), types(builtin), examples(builtin, "  "))
        .trim_end()
        .into()
}

/// Whether a word of `text` starts with `phrase`, or with its singular.
fn mentions(text: &str, phrase: &str) -> bool {
    let stem = phrase.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(phrase);
    let text = text.to_lowercase().replace(['_', '-'], " ");
    text.match_indices(stem).any(|(at, _)| !text[..at].ends_with(|last: char| last.is_ascii_alphabetic()))
}

/// A line or two on each function that mentions all the phrases.
fn search(phrases: &[&str]) -> Option<String> {
    let in_topics = TOPICS.iter().flat_map(|topic| topic.functions.iter().map(|builtin| (topic.title, builtin)));
    let found: Vec<String> = in_topics
        .filter(|(title, builtin)| {
            let texts = [title, builtin.name, builtin.words, builtin.summary];
            phrases.iter().all(|phrase| texts.iter().any(|text| mentions(text, phrase)))
        })
        .map(|(_, builtin)| {
            let first_sentence = builtin.summary.split_inclusive(". ").next().unwrap_or_default();
            format!("{}\n  {}", builtin.signature(), first_sentence.trim_end())
        })
        .collect();
    (!found.is_empty() && !phrases.is_empty()).then(|| found.join("\n"))
}

/// A function's page, or else the functions that have to do with some words.
pub fn topic(query: &str) -> Option<String> {
    let query = query.to_lowercase().replace('’', "'");
    let words: Vec<&str> = query.split([' ', '-', '–', '_']).filter(|word| !word.is_empty()).collect();
    let telling: Vec<&str> = words.iter().copied().filter(|word| !FILLERS.contains(word)).collect();
    let named = |words: &[&str]| find(&words.concat().replace('\'', "")).map(page);
    named(&words)
        .or_else(|| named(&telling))
        .or_else(|| search(&[&words.join(" ")]).filter(|_| !words.is_empty()))
        .or_else(|| search(&telling))
        .or_else(|| named(&[closest(&words.join("_"), all().map(|builtin| builtin.name))?]))
}

/// Every name, by topic.
pub fn overview() -> String {
    let topics = TOPICS.iter().map(|topic| {
        let names: Vec<&str> = topic.functions.iter().map(|builtin| builtin.name).collect();
        let lines: Vec<String> = names.chunks(6).map(|line| format!("  {}", line.join(" "))).collect();
        format!("{}\n{}", topic.title, lines.join("\n"))
    });
    topics.collect::<Vec<_>>().join("\n")
}

/// The reference page, as Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Functions\n\nThis page is the output of `cgt reference`. A parameter with `?` is optional, and one with `...` takes any number of\n\
         arguments. Names ignore case and underscores, `x.f(y)` is `f(x, y)`, and your own names hide these.\n",
    );
    for topic in TOPICS {
        page += &format!("\n## {}\n", topic.title);
        for builtin in topic.functions {
            page += &format!(
                "\n### `{}`\n\n{}\n\n{}\n\n```\n{}```\n",
                builtin.signature(),
                description(builtin),
                types(builtin),
                examples(builtin, "")
            );
        }
    }
    page
}
