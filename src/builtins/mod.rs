//! The table of built-in functions. A row drives calls, errors, help, completion and the reference page.

mod board_tools;
mod boards;
mod collections;
mod compounds;
mod counting;
mod course_theorems;
mod games;
pub mod general;
mod graph_building;
mod graph_games;
mod graph_tools;
mod graphs;
mod guessing;
mod heaps;
pub mod help;
mod library_arguments;
pub mod library_files;
mod library_theorems;
mod loopy;
mod loopy_rulesets;
mod misere;
mod move_names;
mod nimbers;
mod numbers;
mod ordinals;
mod periods;
mod pictures;
mod play;
mod reachable;
mod save;
mod scoring;
mod small_boards;
mod strings;
mod sweeps;
mod symmetries;
mod tables;
mod text_io;
mod theory;
mod universes;
mod unknown;

use crate::language::eval::builtin::{Gives, Reading, function};
use crate::language::eval::{Builtin, Call, Language, Value, arguments};
use crate::language::kinds::draws::DRAWN;
use crate::language::kinds::game;
use crate::language::kinds::infinity::{self, INFINITY};
use crate::language::kinds::loopy::NAMES;
use crate::language::kinds::scoring::LOONY;
use crate::language::syntax::symbols::OMEGA;
use crate::theory::ordinal::{Polynomial, Surreal};
use crate::theory::short::{Outcome, Player};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

pub static LANGUAGE: Language = Language {
    extensions: &crate::teaching::statements::EXTENSIONS,
    failed: crate::teaching::statements::failed,
    unanswered: crate::teaching::statements::unanswered,
    builtin: lookup,
    named_game: crate::language::kinds::loopy::named,
    unknown: unknown::help,
    special: game::special,
    brackets: game::brackets,
    loops: crate::language::kinds::loopy::loops,
    fingerprint: crate::language::script::bundle::fingerprint_of,
    kept: crate::language::script::finished::kept,
    sides: crate::language::kinds::loopy::sides,
};

pub struct Topic {
    title: &'static str,
    functions: &'static [Builtin],
}

static TOPICS: &[&Topic] = &[
    &numbers::TOPIC,
    &counting::INTEGERS,
    &nimbers::TOPIC,
    &games::TOPIC,
    &theory::TEMPERATURE,
    &theory::INFINITESIMALS,
    &loopy::TOPIC,
    &loopy_rulesets::TOPIC,
    &ordinals::TOPIC,
    &play::TOPIC,
    &heaps::TOPIC,
    &misere::TOPIC,
    &universes::TOPIC,
    &scoring::TOPIC,
    &compounds::TOPIC,
    &boards::TOPIC,
    &graph_games::TOPIC,
    &graphs::TOPIC,
    &graph_tools::TOPIC,
    &graph_building::TOPIC,
    &guessing::TOPIC,
    &board_tools::TOPIC,
    &move_names::TOPIC,
    &symmetries::TOPIC,
    &reachable::TOPIC,
    &text_io::TOPIC,
    &counting::CASES,
    &library_files::TOPIC,
    &tables::TOPIC,
    &pictures::TOPIC,
    &collections::TOPIC,
    &strings::TOPIC,
    &general::TOPIC,
];

pub const CONSTANTS: [&str; 8] = ["L", "R", "N", "P", "left", "right", "Left", "Right"];

/// The rows, as functions of numbers or nimbers.
const fn arithmetic<const N: usize>(mut rows: [Builtin; N]) -> [Builtin; N] {
    let mut index = 0;
    while index < N {
        rows[index].is_arithmetic = true;
        index += 1;
    }
    rows
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|topic| topic.functions)
}

/// Names of built-in functions ignore case and underscores.
pub fn folded(name: &str) -> String {
    name.chars().filter(|&character| character != '_').map(|character| character.to_ascii_lowercase()).collect()
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<String, &Builtin>> =
        LazyLock::new(|| all().flat_map(|builtin| builtin.names().map(move |name| (folded(name), builtin))).collect());
    BY_NAME.get(&folded(name)).copied()
}

/// The usual spelling of an outcome that is in script, as books print it, or that has its accent built in.
pub fn plain_outcome(name: &str) -> Option<String> {
    name.starts_with(['ℒ', 'ℛ', '𝒩', '𝒫', '𝒟', '𝓛', '𝓡', '𝓝', '𝓟', '𝓓', 'Ň'])
        .then(|| name.nfkd().collect::<String>())
        .filter(|plain| plain.chars().skip(1).all(|accent| "\u{302}\u{30c}".contains(accent)))
}

/// What a name means where the user has not given it a value.
pub fn lookup(name: &str) -> Option<Value> {
    Some(match name {
        _ if let Some(plain) = plain_outcome(name) => return lookup(&plain),
        "L" => Value::Outcome(Outcome::Left),
        "R" => Value::Outcome(Outcome::Right),
        "N" => Value::Outcome(Outcome::Next),
        "P" => Value::Outcome(Outcome::Previous),
        "left" | "Left" => Value::Player(Player::Left),
        "right" | "Right" => Value::Player(Player::Right),
        _ if let Some(&(drawn, _)) = DRAWN.iter().find(|(_, spellings)| spellings[..2].contains(&name)) => {
            Value::object(drawn)
        }
        INFINITY => infinity::positive(),
        LOONY => Value::object(crate::language::eval::scoring::Loony),
        _ if [OMEGA.ascii, OMEGA.unicode].contains(&name) => Value::object(Surreal::from(Polynomial::omega())),
        _ => Value::Builtin(find(name)?),
    })
}

pub fn is_name(name: &str) -> bool {
    lookup(name).is_some() || NAMES.contains(&name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    let drawn = DRAWN.map(|(_, spellings)| spellings[0]);
    all().flat_map(Builtin::names).chain(CONSTANTS).chain(NAMES).chain(drawn).chain([INFINITY, LOONY, OMEGA.ascii])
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
