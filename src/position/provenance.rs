//! Whether a game is the one that the user wrote.
//!
//! Values are reduced by the rules of normal play, under which `*2 + *2` is 0, and misère play disagrees. So a value that
//! becomes a position, or a part of one, brings its provenance along, and a search that depends on forms refuses any
//! position that is not [`Provenance::WRITTEN`]. `eval/provenance.rs` follows values through a program.

use crate::diagnostic::Span;

/// Each is further from what was written than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    /// It was written out, or its canonical form was asked for.
    Written,
    /// It is the result of arithmetic, or came by a road that is not followed.
    Computed,
    /// It is the canonical form of a sum of games, or of brackets that were not canonical.
    Reduced,
}

/// How a value came to be, and where.
#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    pub fidelity: Fidelity,
    /// Empty if the place is not known.
    pub span: Span,
    /// Which of the sources that have had the span's number it points into.
    pub generation: u16,
}

impl Provenance {
    pub const WRITTEN: Provenance = Provenance { fidelity: Fidelity::Written, ..Provenance::UNKNOWN };
    pub const UNKNOWN: Provenance =
        Provenance { fidelity: Fidelity::Computed, span: Span { source: 0, start: 0, end: 0 }, generation: 0 };
    pub const REDUCED: Provenance = Provenance { fidelity: Fidelity::Reduced, ..Provenance::UNKNOWN };

    #[inline]
    pub fn is_written(self) -> bool {
        self.fidelity == Fidelity::Written
    }

    #[inline]
    pub fn is_reduced(self) -> bool {
        self.fidelity == Fidelity::Reduced
    }

    /// That of something made of both: the less faithful, and of two alike the first.
    #[inline]
    pub fn and(self, other: Provenance) -> Provenance {
        if other.fidelity > self.fidelity { other } else { self }
    }

    /// The same, with the place of `site` if it has none.
    #[inline]
    pub fn or_at(self, site: Provenance) -> Provenance {
        if self.span.end == 0 { Provenance { fidelity: self.fidelity, ..site } } else { self }
    }
}

/// Whatever nobody has vouched for is in doubt.
impl Default for Provenance {
    fn default() -> Provenance {
        Provenance::UNKNOWN
    }
}
