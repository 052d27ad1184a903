//! What a student does with a value: checks it, has it explained, and plays it.

pub mod check;
pub mod explain;
pub mod play;
pub mod statements;
pub mod subtraction;
