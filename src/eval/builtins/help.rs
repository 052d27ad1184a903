//! Help pages and the function reference, from the table.

use super::{Builtin, TOPICS, all, find};
use crate::eval::scope::closest;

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

/// A function's page, or else the functions that have to do with `word`.
pub fn topic(word: &str) -> Option<String> {
    if let Some(builtin) = find(word) {
        return Some(
            format!("{}\n  {}\n\n{}", builtin.signature(), description(builtin), examples(builtin, "  "))
                .trim_end()
                .into(),
        );
    }
    let word = word.to_lowercase();
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word);
    let mentions = |text: &str| {
        text.to_lowercase()
            .replace('_', " ")
            .match_indices(stem)
            .any(|(at, _)| at == 0 || !text.as_bytes()[at - 1].is_ascii_alphabetic())
    };
    let in_topics = TOPICS.iter().flat_map(|topic| topic.functions.iter().map(|builtin| (topic.title, builtin)));
    let found: Vec<String> = in_topics
        .filter(|(title, builtin)| [title, builtin.name, builtin.words, builtin.summary].into_iter().any(mentions))
        .map(|(_, builtin)| {
            format!(
                "{}\n  {}",
                builtin.signature(),
                builtin.summary.split_inclusive(". ").next().unwrap_or_default().trim_end()
            )
        })
        .collect();
    if found.is_empty() { topic(closest(&word, all().map(|builtin| builtin.name))?) } else { Some(found.join("\n")) }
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
                "\n### `{}`\n\n{}\n\n```\n{}```\n",
                builtin.signature(),
                description(builtin),
                examples(builtin, "")
            );
        }
    }
    page
}
