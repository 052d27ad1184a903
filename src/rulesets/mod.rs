//! The built-in games, one a file.

pub mod amazons;
pub mod backsliding;
pub mod clobber;
pub mod colouring;
pub mod compounds;
pub mod dominoes;
pub mod fox_and_geese;
mod frame;
pub mod graph_kayles;
pub mod hackenbush;
pub mod heaps;
pub mod influence;
pub mod kernel;
pub mod nogo;
pub mod pieces;
pub mod quotients;
pub mod sprouts;
pub mod strings;
pub mod theorems;
pub mod toads_and_frogs;
