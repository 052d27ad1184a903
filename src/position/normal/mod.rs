//! Normal play, in which whoever cannot move loses. Every position has a value, and those of a sum's parts add up.

mod forms;
mod ordinal;
mod packed;
mod value;
mod winner;
