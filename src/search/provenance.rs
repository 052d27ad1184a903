//! Whether a game is the one that the user wrote.
//!
//! Values are reduced by the rules of normal play, under which `*2 + *2` is 0, and misère play disagrees. So a value that
//! becomes a position, or a part of one, brings its provenance along, and a search that depends on forms refuses any
//! position that is not [`Provenance::WRITTEN`]. `eval/provenance.rs` follows values through a program.

use crate::platform::span::Span;

/// How a value came to be, and where. The interpreter moves one with every value, so it is a single word: from the top, its
/// fidelity, and then the fields of its place.
#[derive(Clone, Copy, Debug)]
pub struct Provenance(u64);

/// The widths of a place's generation, source, start and length.
const FIELDS: [u32; 4] = [12, 12, 26, 12];
/// A start is counted back from this, so that an earlier place is a greater word.
const LAST_START: u32 = (1 << FIELDS[2]) - 1;
const PLACE_BITS: u32 = 62;
const PLACE: u64 = (1 << PLACE_BITS) - 1;

impl Provenance {
    /// It was written out, or its canonical form was asked for.
    pub const WRITTEN: Provenance = Provenance(0);
    /// It was written out, but with brackets that are a number, as `{0|1}` is. In a scoring game a number means something else.
    pub const BRACKETED: Provenance = Provenance(1 << PLACE_BITS);
    /// It is the result of arithmetic, or came by a road that is not followed.
    pub const UNKNOWN: Provenance = Provenance(2 << PLACE_BITS);
    /// It is the canonical form of a sum of games, or of brackets that were not canonical.
    pub const REDUCED: Provenance = Provenance(3 << PLACE_BITS);

    /// That of a value which is computed there. `generation` tells apart the sources that have had the span's number.
    /// A long span is cut short, and one that is too far on is no place.
    pub fn computed_at(span: Span, generation: u16) -> Provenance {
        let length = (span.end - span.start).min((1 << FIELDS[3]) - 1);
        let fields = [u32::from(generation) % (1 << FIELDS[0]), span.source, span.start ^ LAST_START, length];
        let add =
            |place: u64, (field, width): (u32, u32)| (field >> width == 0).then(|| place << width | u64::from(field));
        Provenance(Provenance::UNKNOWN.0 | fields.into_iter().zip(FIELDS).try_fold(0, add).unwrap_or(0))
    }

    /// Its place, if the source of that number is still of the same generation.
    pub fn place(self, generation_of: impl FnOnce(Span) -> u16) -> Option<Span> {
        let mut shift = PLACE_BITS;
        let [generation, source, start, length] = FIELDS.map(|width| {
            shift -= width;
            (self.0 >> shift) as u32 % (1 << width)
        });
        let span = Span { source, start: start ^ LAST_START, end: (start ^ LAST_START) + length };
        (length > 0 && u32::from(generation_of(span)) % (1 << FIELDS[0]) == generation).then_some(span)
    }

    /// Whether the two are alike in their places too.
    #[inline]
    pub fn is_just(self, other: Provenance) -> bool {
        self.0 == other.0
    }

    /// It is greater the further the value is from what was written.
    #[inline]
    pub fn distance(self) -> u64 {
        self.0 >> PLACE_BITS
    }

    pub fn at_distance(distance: u64) -> Provenance {
        Provenance(distance << PLACE_BITS)
    }

    #[inline]
    pub fn is_written(self) -> bool {
        self.0 < Provenance::UNKNOWN.0
    }

    #[inline]
    pub fn is_reduced(self) -> bool {
        self.0 >= Provenance::REDUCED.0
    }

    /// Whether a number in it may be what is left of brackets or of a sum of games.
    #[inline]
    pub fn is_of_games(self) -> bool {
        self.0 & Provenance::BRACKETED.0 != 0
    }

    /// That of something made of both: the less faithful, and of two alike the earlier in their source.
    #[inline]
    pub fn and(self, other: Provenance) -> Provenance {
        Provenance(self.0.max(other.0))
    }

    #[inline]
    pub fn unplaced(self) -> Provenance {
        Provenance(self.0 & !PLACE)
    }

    /// The same, with the place of `site` if it has none.
    #[inline]
    pub fn or_at(self, site: Provenance) -> Provenance {
        if self.0 & PLACE == 0 { Provenance(self.0 | site.0 & PLACE) } else { self }
    }
}

/// Whatever nobody has vouched for is in doubt.
impl Default for Provenance {
    fn default() -> Provenance {
        Provenance::UNKNOWN
    }
}
