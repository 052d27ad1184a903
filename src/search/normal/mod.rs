//! Normal play, in which whoever cannot move loses. Every position has a value, and those of a sum's parts add up.

pub mod dovetailing;
mod forms;
mod ordinal;
mod remoteness;
mod sums;
mod value;
mod winner;

pub use value::Normal;
