//! Small tools that every layer uses, and that know nothing of games.

pub mod bits;
pub mod cpu;
pub mod hashing;
pub mod paths;
pub mod sort;
pub mod spelling;
