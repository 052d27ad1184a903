//! Exact combinatorial game theory: the language and engine of the `cgt` program.
//!
//! A [`Session`] evaluates text and keeps its variables, as the prompt does.
//!
//! ```
//! let mut session = cgt_lang::Session::new();
//! session.evaluate("G = <0, *1 | *2>")?;
//! assert_eq!(session.evaluate("G; G + G; *3 * *5")?, ["^*3", "^^", "*15"]);
//!
//! let error = session.evaluate("G +\n H").unwrap_err();
//! assert_eq!((error.message(), error.line_and_column()), ("`H` is not defined", Some((2, 2))));
//! # Ok::<(), cgt_lang::Error>(())
//! ```

mod budget;
mod cli;
mod console;
mod diagnostic;
mod eval;
mod explain;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod number;
mod position;
mod render;
mod repl;
mod session;
mod support;
mod syntax;

#[doc(hidden)]
pub use cli::{Allocator, main};
pub use session::{Error, Session};
