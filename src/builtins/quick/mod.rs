//! What compiled rules may do with each built-in function, and quick forms of those that run in their inner loops.
//!
//! A quick form need only cover the usual arguments. A test compares each with its function.

mod boards;
mod collections;
mod graphs;
mod numbers;
mod small_boards;
mod strings;
#[cfg(test)]
mod tests;

use super::{Topic, counting, theory};
use crate::eval::Builtin;
use crate::eval::pure::{Purity, Quick};

/// Quick forms, by the names of their functions.
type Forms = &'static [(&'static str, Quick)];

static FORMS: [Forms; 5] = [numbers::FORMS, collections::FORMS, strings::FORMS, boards::FORMS, graphs::FORMS];

/// Topics whose functions depend on nothing but their arguments, and make none of a user's positions.
static PURE_TOPICS: &[&Topic] = &[
    &super::numbers::TOPIC,
    &counting::INTEGERS,
    &counting::CASES,
    &super::nimbers::TOPIC,
    &super::games::TOPIC,
    &theory::TEMPERATURE,
    &theory::INFINITESIMALS,
    &super::loopy::TOPIC,
    &super::ordinals::TOPIC,
    &super::heaps::TOPIC,
    &super::boards::TOPIC,
    &super::graph_games::TOPIC,
    &super::graphs::TOPIC,
    &super::graph_tools::TOPIC,
    &super::writing::TOPIC,
    &super::collections::TOPIC,
    &super::strings::TOPIC,
];
/// The same among the functions of other topics.
const ALSO_PURE: [&str; 8] = ["type", "nim", "grundy", "transpose", "rotate", "reflect", "symmetries", "format"];

pub fn purity(builtin: &Builtin) -> Purity {
    let is_in = |topic: &&Topic| topic.functions.as_ptr_range().contains(&std::ptr::from_ref(builtin));
    match builtin.name {
        "map" => Purity::Map,
        "filter" => Purity::Filter,
        "print" | "random" | "shuffle" | "seed" | "questions" | "save" | "play" => Purity::Acts,
        name if ALSO_PURE.contains(&name) || PURE_TOPICS.iter().any(is_in) => {
            Purity::Pure(FORMS.into_iter().flatten().find(|(own, _)| *own == name).map(|&(_, quick)| quick))
        }
        _ => Purity::Impure,
    }
}
