//! How things look: games in three notations, and reports about source text.

pub mod escape;
pub mod latex;
pub mod picture;
pub mod progress;
pub mod report;
pub mod table;
pub mod terminal;
mod writer;

pub use writer::{MAX_TEXT, Notation, Writer, superscript};
