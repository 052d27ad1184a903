//! Misère play, in which whoever cannot move wins. All but `partizan` is about impartial games.

mod codes;
mod diagrams;
mod forms;
mod genus;
mod monoid;
pub mod partizan;
mod parts;
mod quotient;
mod shelf;
mod sums;

use crate::theory::number::{UBig, nimber};

pub use diagrams::Unsolved;
pub use forms::{Form, Store};
pub use genus::Genus;
pub use monoid::{Element, Monoid};
pub use parts::Analyst;
pub use quotient::{Builder, Effort};
pub use shelf::{Held, Id, Shelf};

/// The parts of a sum, each by its number.
pub type Parts = smallvec::SmallVec<[u32; 4]>;

/// A game's Grundy value, from those of its options.
pub fn grundy_from_options(options: Vec<u64>) -> u64 {
    if options.is_empty() { 1 } else { nimber::mex(options.into_iter()) }
}

/// By Bouton's theorem it is the nim sum, except that 0 and 1 change places where no heap is larger than 1.
pub fn grundy_of_nim(heaps: &[UBig]) -> UBig {
    let sum = heaps.iter().fold(UBig::ZERO, |sum, heap| sum ^ heap);
    if heaps.iter().any(|heap| *heap > UBig::ONE) { sum } else { sum ^ UBig::ONE }
}

/// The only sizes to which a winning move can cut a heap, if the others have the nim sum `rest`: Nim is played as
/// usual until the last large heap is cut to one or to none.
pub fn targets_in_nim(rest: UBig) -> [UBig; 3] {
    [UBig::ZERO, UBig::ONE, rest]
}
