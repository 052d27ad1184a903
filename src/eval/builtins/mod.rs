//! The table of built-in functions. A row drives calls, errors, help, completion and the reference page.

mod arguments;
mod boards;
mod collections;
mod games;
mod general;
mod graph_games;
mod graphs;
mod heaps;
pub mod help;
mod library;
mod library_theorems;
mod nimbers;
mod numbers;
mod pictures;
mod play;
mod save;
mod strings;
mod tables;
mod theory;
mod writing;

use super::Value;
use super::failure::Run;
use crate::game::{Outcome, Player};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub use arguments::Call;

pub struct Builtin {
    pub name: &'static str,
    /// A name ending in `?` is optional. A first name ending in `...` takes all arguments without names.
    pub parameters: &'static [&'static str],
    summary: &'static str,
    aliases: &'static [&'static str],
    /// What someone might search for who does not know the name.
    words: &'static str,
    /// Code, and what it prints. A test runs them all.
    examples: &'static [(&'static str, &'static str)],
    pub reading: Reading,
    pub run: fn(&mut Call) -> Run<Value>,
}

/// What a function makes of the brackets and sums in its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Values,
    AsWritten,
    /// As written, for misère play.
    Misere,
}

/// The parameter that asks for misère play. Where it is true, the other arguments are read as they are written.
pub const MISERE: &str = "misere";

pub struct Topic {
    title: &'static str,
    functions: &'static [Builtin],
    /// Whether these names are so basic to the subject that `name(x) = ...` is more likely a forgotten `check`.
    guarded: bool,
}

static TOPICS: &[&Topic] = &[
    &numbers::TOPIC,
    &nimbers::TOPIC,
    &games::TOPIC,
    &theory::TEMPERATURE,
    &theory::INFINITESIMALS,
    &play::TOPIC,
    &heaps::TOPIC,
    &boards::TOPIC,
    &graph_games::TOPIC,
    &graphs::TOPIC,
    &writing::TOPIC,
    &library::TOPIC,
    &tables::TOPIC,
    &pictures::TOPIC,
    &collections::TOPIC,
    &strings::TOPIC,
    &general::TOPIC,
];

pub const CONSTANTS: [&str; 8] = ["L", "R", "N", "P", "left", "right", "Left", "Right"];

const fn function(
    name: &'static str,
    parameters: &'static [&'static str],
    summary: &'static str,
    run: fn(&mut Call) -> Run<Value>,
) -> Builtin {
    Builtin { name, parameters, summary, aliases: &[], words: "", examples: &[], reading: Reading::Values, run }
}

impl Builtin {
    const fn also(self, aliases: &'static [&'static str]) -> Builtin {
        Builtin { aliases, ..self }
    }

    const fn reading(self, reading: Reading) -> Builtin {
        Builtin { reading, ..self }
    }

    const fn words(self, words: &'static str) -> Builtin {
        Builtin { words, ..self }
    }

    const fn examples(self, examples: &'static [(&'static str, &'static str)]) -> Builtin {
        Builtin { examples, ..self }
    }

    /// Whether it works on numbers or nimbers, so that a position stands for its value.
    pub fn is_arithmetic(&self) -> bool {
        [&numbers::TOPIC, &nimbers::TOPIC]
            .iter()
            .any(|topic| topic.functions.as_ptr_range().contains(&std::ptr::from_ref(self)))
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.first().is_some_and(|first| first.ends_with('.'))
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().map(|parameter| parameter.trim_end_matches('?'))
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }
}

fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|topic| topic.functions)
}

/// Names of built-in functions ignore case and underscores.
pub fn folded(name: &str) -> String {
    name.chars().filter(|&character| character != '_').map(|character| character.to_ascii_lowercase()).collect()
}

fn find(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<String, &Builtin>> =
        LazyLock::new(|| all().flat_map(|builtin| builtin.names().map(move |name| (folded(name), builtin))).collect());
    BY_NAME.get(&folded(name)).copied()
}

/// What a name means where the user has not given it a value.
pub fn lookup(name: &str) -> Option<Value> {
    Some(match name {
        "L" => Value::Outcome(Outcome::Left),
        "R" => Value::Outcome(Outcome::Right),
        "N" => Value::Outcome(Outcome::Next),
        "P" => Value::Outcome(Outcome::Previous),
        "left" | "Left" => Value::Player(Player::Left),
        "right" | "Right" => Value::Player(Player::Right),
        _ => Value::Builtin(find(name)?),
    })
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().flat_map(Builtin::names).chain(CONSTANTS)
}

/// Whether redefining `name` without `def` deserves a warning. A name added to the table later must not be
/// guarded, or scripts that already define it would start to warn.
pub fn is_guarded(name: &str) -> bool {
    const BASIC: [&str; 14] = [
        "bin",
        "floor",
        "ceil",
        "abs",
        "gcd",
        "min",
        "max",
        "sum",
        "numerator",
        "denominator",
        "sign_expansion",
        "len",
        "sort",
        "print",
    ];
    BASIC.contains(&name)
        || TOPICS
            .iter()
            .filter(|topic| topic.guarded)
            .flat_map(|topic| topic.functions)
            .any(|builtin| builtin.name == name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_function_has_examples_that_print_what_they_say() {
        for builtin in super::all() {
            assert!(!builtin.examples.is_empty(), "{} has no example", builtin.name);
            for (code, expected) in builtin.examples.iter().filter(|(_, expected)| !expected.is_empty()) {
                let printed = crate::Session::new().evaluate(code).unwrap_or_else(|error| panic!("{error}"));
                assert_eq!(printed.join("\n"), *expected, "{code}");
            }
        }
    }

    #[test]
    fn no_two_functions_share_a_name() {
        for builtin in super::all() {
            assert!(builtin.names().all(|name| super::find(name).unwrap().name == builtin.name), "{}", builtin.name);
        }
    }
}
