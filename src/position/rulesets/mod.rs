//! The built-in games, one a file.

pub mod amazons;
pub mod clobber;
mod frame;
pub mod heaps;
pub mod nim;
mod pieces;
pub mod toads_and_frogs;
