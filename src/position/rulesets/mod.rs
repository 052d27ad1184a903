//! The built-in games, one a file.

pub mod amazons;
pub mod clobber;
pub mod colouring;
pub mod dominoes;
mod frame;
pub mod hackenbush;
pub mod heaps;
pub mod nim;
mod pieces;
pub mod toads_and_frogs;
