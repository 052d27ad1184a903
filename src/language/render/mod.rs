//! How things look: games in three notations, and reports about source text.

pub mod csv;
pub mod escape;
pub mod html;
pub mod latex;
pub mod loopy;
mod loopy_names;
pub mod misere;
pub mod ordinal;
pub mod report;
mod style;
pub mod table;
mod writer;

pub use style::Style;
pub use writer::{Functions, MAX_TEXT, Notation, Writer, superscript};
