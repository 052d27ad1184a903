//! Exact combinatorial game theory: the language and engine of the `cgt` program.
//!
//! [`Game`], [`Nimber`] and [`Position`] are values with the usual operators. Implement [`Ruleset`] for a type of your own, and
//! its positions get values, outcomes, winning moves and misère play, on all cores.
//!
//! ```
//! use cgt_lang::{Game, Position};
//!
//! let board: Position = "domineering(2, 3)".parse()?;
//! assert_eq!(board.value()?, Game::new([2], [Game::fraction(-1, 2)?]));
//! # Ok::<(), cgt_lang::Error>(())
//! ```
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
//!
//! | To | See |
//! |---|---|
//! | get a result as a value | [`Session::value`], [`Value`] |
//! | get it as Unicode, LaTeX, JSON or a picture | [`Session::answer`], [`Answer`] |
//! | read and set variables | [`Session::get`], [`Session::set`], [`Session::variables`] |
//! | give scripts a function or a ruleset | [`Session::define`], [`Calculator::ruleset`] |
//! | call functions and operators on values | [`Session::calculate`], [`Calculator`], [`functions`] |
//! | draw a position, and make its moves by pointing | [`Calculator::view`] |
//! | set out a sheet, and mark its blanks | [`Session::exercise`], [`Session::mark`] |
//! | hear of results, checks and warnings as they happen | [`Session::listen`], [`Session::run`], [`Event`] |
//! | limit or stop the work | [`Settings`], [`Interrupter`], [`Allocator`] |
//! | choose what a script may reach | [`Host`], [`Sandbox`] |
//! | build an editor or a prompt | [`highlight`], [`is_unfinished`], [`Session::complete`], [`Session::preview`], [`Session::help`] |
//!
//! The default feature `cli` is the program. It includes `native`, the host that is the operating system. With neither,
//! the library has no files, clock or threads of its own, and builds for WebAssembly.

#![warn(missing_docs)]
// Some of the library is there for the program alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod api;
#[cfg(feature = "cli")]
mod app;
mod builtins;
mod language;
mod pictures;
mod platform;
mod rulesets;
mod search;
mod sheets;
mod teaching;
mod theory;

// As in the program. Without it, each statement would ask the system how large the process is.
#[cfg(test)]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

pub use crate::api::{
    Calculator, Callable, Completion, Completions, Ending, Exercise, Function, Game, Heading, Held, Highlight,
    Interrupter, Moves, Nimber, Offer, Offers, Position, Ruleset, Session, Settings, Summands, Token, Trace, Value,
    functions, highlight, is_unfinished,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::app::{main, main_within};
pub use crate::language::eval::profile::{Profile, ProfiledLine};
pub use crate::language::event::exercise::{Blank, Filled, Grade, Marked, Passage, Standing};
pub use crate::language::event::view::{Choice, Mover, Part, Piece, Prospect, Side, View};
pub use crate::language::event::{Answer, Cause, Check, Error, Event, Format, Place, Verdict};
pub use crate::language::render::Style;
#[cfg(feature = "native")]
pub use crate::platform::host::native::NativeHost;
pub use crate::platform::host::{Allocator, Host, Memory, Progress, Sandbox};
#[cfg(fuzzing)]
pub use api::fuzzing;
pub use language::eval::types::Type;
pub use theory::short::{Outcome, Player};
