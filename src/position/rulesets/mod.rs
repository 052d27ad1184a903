//! The built-in games, one a file.

pub mod nim;
