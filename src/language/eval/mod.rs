//! Running programs: values, variables, calls and remembered results. `compile` turns statements into bytecode for the `vm`.
//!
//! What a value can do is asked of its [`Kind`], and what a name means of the [`Language`]. Both are written elsewhere.

mod advice;
pub mod arguments;
pub mod builtin;
pub mod bytecode;
pub mod compile;
mod definitions;
pub mod display;
mod effects;
pub mod failure;
pub mod function;
mod gc;
mod indexing;
mod interpreter;
pub mod iteration;
mod keys;
pub mod kind;
mod memo;
pub mod operators;
pub mod output;
pub mod positions;
pub mod profile;
pub mod provenance;
mod retired;
pub mod scoring;
pub mod scripted;
pub mod types;
pub mod value;
pub mod variables;
pub mod vm;

pub use builtin::{Builtin, Call};
pub use bytecode::Code;
pub use failure::{Failure, Locate, Run, fail, fail_with_help};
#[cfg(test)]
pub use interpreter::Keeping;
pub use interpreter::{Interpreter, Language, Options, State};
pub use value::Value;
