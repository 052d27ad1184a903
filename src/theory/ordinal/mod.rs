//! Beyond the finite: numbers in ω, and Conway's field of ordinal nimbers.
//!
//! A [`Polynomial`] is an integer combination of powers of ω, and a [`Surreal`] a quotient of two. The ordinals are the
//! polynomials with no minus sign anywhere, so one type serves for numbers, exponents and heaps.

mod birthday;
mod divisors;
mod factors;
pub mod field;
mod order;
mod polynomial;
mod surreal;
#[cfg(test)]
mod tests;

pub use birthday::birthday;
pub use order::{MAX_ORDER_DEGREE, Unknown};
pub use polynomial::{Polynomial, Term};
pub use surreal::Surreal;

/// The nimber whose heap is this ordinal, which is at least ω.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OrdinalNimber(pub Polynomial);
