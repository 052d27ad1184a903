//! The built-in games, one a file.

pub mod amazons;
pub mod backsliding;
pub mod clobber;
pub mod colouring;
pub mod dominoes;
pub mod fox_and_geese;
mod frame;
pub mod hackenbush;
pub mod heaps;
pub mod nim;
pub mod nogo;
pub mod pieces;
pub mod toads_and_frogs;
