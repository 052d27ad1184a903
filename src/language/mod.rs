//! The language, from text to results: `syntax` parses, `eval` compiles and runs, `kinds` says what values do, and `render` prints.

pub mod diagnostic;
pub mod eval;
pub mod event;
pub mod files;
pub mod kinds;
pub mod render;
pub mod script;
pub mod syntax;
