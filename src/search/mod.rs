//! Positions, and the search that answers questions about them.
//!
//! | File | Job |
//! |---|---|
//! | `position`, `ruleset`, `provenance` | What is searched |
//! | `context`, `solver` | What a search needs from whoever asks, and what specialist solvers keep |
//! | `table` | The transposition table, with a record for each position |
//! | `traversal`, `sources`, `accumulator` | The depth-first search, a position's options, and what is known of them so far |
//! | `scheduler` | More threads |
//! | `checkpoints` | What a search keeps in the cache on disk |
//! | `theory` | The trait by which a theory says how values combine |
//! | `normal`, `misere`, `loopy`, `transfinite`, `scoring`, `complimenting` | The ways of playing |
//! | `outcome`, `moves`, `choices` | Who wins, and by which moves |

pub mod accumulator;
pub mod boards;
pub mod checkpoints;
mod choices;
pub mod complimenting;
mod context;
pub mod loopy;
pub mod misere;
mod moves;
pub mod nim;
mod normal;
mod outcome;
mod position;
mod provenance;
pub mod ruleset;
pub mod scheduler;
pub mod scoring;
mod solver;
mod sources;
pub mod table;
#[cfg(test)]
pub mod testing;
mod theory;
pub mod transfinite;
mod traversal;

pub use choices::Choices;
pub use context::{Context, Generator, MAX_GAME_LENGTH, RUNAWAY_DEPTH, RuleError, Search, Searched, Trouble};
pub use moves::Move;
pub use outcome::Convention;
pub use position::{ByTree, Position, Shape, Shown, joint_variant};
pub use provenance::Provenance;
pub use ruleset::{Argument, Counters, Moves, Nature, Ruleset, Said, Shortcuts, Side, Written};
pub use solver::Solver;
pub use theory::{Method, Theory, Word};
