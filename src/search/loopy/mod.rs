//! Positions in which play may go on for ever. Their whole graph is listed first, and then read from its ends.

mod analysis;
mod graph;
mod kos;
mod labelled;
mod listing;
mod questions;
pub mod retrograde;
pub mod smith;
#[cfg(test)]
mod tests;
mod valued;

use super::Trouble;

pub use graph::{MoveGraph, Node, grow};
pub use kos::Obstacle;
pub use labelled::{Labelled, Link};
pub use listing::{Numbering, Packed, PackedRules};
pub use valued::{Valued, has_sided_part};

pub const NOT_SHORT: Trouble = Trouble::Inapplicable(
    "expected a short game, not a loopy one",
    "this is defined only where every line of play ends; rules that lead to a loopy game must be a `loopy ruleset`",
);
