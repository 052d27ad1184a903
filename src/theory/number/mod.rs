//! Exact numbers: rationals of any size, and the field of nimbers.

pub mod counting;
pub mod nimber;
pub mod points;
pub mod rational;

pub use dashu_int::{IBig, UBig};
pub use dashu_ratio::RBig;
