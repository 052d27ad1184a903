//! Copying and overwriting the values that own nothing, which the machine does at nearly every instruction.
//!
//! The compiler keeps a value's variant in its first byte. Testing that byte for a range is one comparison, where a `match`
//! takes several; and moving two words is quicker than moving the fields of all the variants.

use super::Value;
use super::inline::Inline;
use super::packed::as_byte;
use super::text::Text;
use crate::language::eval::scripted::terms::Few;
use crate::theory::short::{Game, Outcome, Player};
use std::mem::{MaybeUninit, transmute};
use triomphe::Arc;

pub const INTEGER: u8 = tag_of(Value::Integer(0));
pub const ROW: u8 = tag_of(Value::Row(Inline::EMPTY));
pub const CELLS: u8 = tag_of(Value::Cells(1));
pub const NATURALS: u8 = tag_of(Value::Naturals(1));
const SCORED: u8 = tag_of(Value::Scored(Few::NONE));
const TERMS: u8 = tag_of(Value::Terms(Few::NONE));
const UNSET: u8 = tag_of(Value::Unset);
const UNANSWERED: u8 = tag_of(Value::Unanswered);
pub const SHORT_TEXT: u8 = tag_of(Value::Text(Text::Short(Inline::EMPTY)));
/// As bits by tag, the plain values that are games or may hold them.
const WITH_GAMES: u32 = 1 << INTEGER
    | 1 << tag_of(Value::Nimber(1))
    | 1 << tag_of(Value::Game(Game::ZERO))
    | 1 << ROW
    | 1 << CELLS
    | 1 << NATURALS
    | 1 << tag_of(Value::NaturalSet(1))
    | 1 << tag_of(Value::CellSet(1));

/// Packing a longer list costs more than counting a reference to it.
const SHORT_LIST: usize = 8;
const PLAIN_KINDS: u8 = 19;

const fn tag_of(value: Value) -> u8 {
    let tag = value.tag();
    std::mem::forget(value);
    tag
}

// Variants are numbered in order, so if these have the tags in the range, no other has. Were the first byte not the tag,
// this would not compile.
const _: () = {
    let tags = [
        SHORT_TEXT,
        tag_of(Value::Nothing),
        tag_of(Value::Truth(true)),
        tag_of(Value::Integer(-1)),
        tag_of(Value::Nimber(1)),
        tag_of(Value::Game(Game::ZERO)),
        tag_of(Value::Outcome(Outcome::Next)),
        tag_of(Value::Player(Player::Right)),
        tag_of(Value::Builtin(
            &crate::language::eval::builtin::function("", &[], crate::language::eval::types::Type::Nothing)
                .says("-")
                .runs(|_| Ok(Value::Nothing)),
        )),
        tag_of(Value::Row(Inline::EMPTY)),
        tag_of(Value::Cells(1)),
        tag_of(Value::Naturals(1)),
        tag_of(Value::NaturalSet(1)),
        tag_of(Value::CellSet(1)),
        tag_of(Value::Interval(1, 1)),
        SCORED,
        TERMS,
        tag_of(Value::Unset),
        tag_of(Value::Unanswered),
    ];
    let made = [Plain::integer(-7).value(), Plain::cells(7).value(), Plain::naturals(7).value()];
    assert!(matches!(made, [Value::Integer(-7), Value::Cells(7), Value::Naturals(7)]));
    std::mem::forget(made);
    let mut place = 0;
    while place < PLAIN_KINDS {
        assert!(tags[place as usize] == place);
        place += 1;
    }
};

/// A plain value as two words.
#[derive(Clone, Copy)]
pub struct Plain([MaybeUninit<u64>; 2]);

impl Plain {
    /// A row or a short string, of the bytes that [`Inline::from_bits`] takes. The last has the length and any note.
    #[inline(always)]
    const fn inline(tag: u8, bits: u128, last: usize) -> Plain {
        let words = [(bits as u64) << 8 | tag as u64, (bits >> 56) as u64 | (last as u64) << 56];
        Plain([MaybeUninit::new(words[0].to_le()), MaybeUninit::new(words[1].to_le())])
    }

    #[inline(always)]
    pub const fn integer(n: i64) -> Plain {
        Plain([MaybeUninit::new((INTEGER as u64).to_le()), MaybeUninit::new(n as u64)])
    }

    #[inline(always)]
    pub const fn cells(bits: u64) -> Plain {
        Plain([MaybeUninit::new((CELLS as u64).to_le()), MaybeUninit::new(bits)])
    }

    #[inline(always)]
    pub const fn naturals(bits: u64) -> Plain {
        Plain([MaybeUninit::new((NATURALS as u64).to_le()), MaybeUninit::new(bits)])
    }

    #[inline(always)]
    pub const fn row(bits: u128, length: usize) -> Plain {
        Plain::inline(ROW, bits, length)
    }

    #[inline(always)]
    pub const fn text(bits: u128, length: usize, columns: usize) -> Plain {
        Plain::inline(SHORT_TEXT, bits, length | columns << 4)
    }

    /// The bytes of a [`Few`].
    #[inline(always)]
    pub const fn terms(star: u16, [a, b, c]: [u32; 3]) -> Plain {
        let words = [TERMS as u64 | (star as u64) << 16 | (a as u64) << 32, b as u64 | (c as u64) << 32];
        Plain([MaybeUninit::new(words[0].to_le()), MaybeUninit::new(words[1].to_le())])
    }

    /// The same for a scored option. Its first byte says whether the mover goes again.
    #[inline(always)]
    pub const fn scored(is_again: bool, gain: i16, [a, b, c]: [u32; 3]) -> Plain {
        let first = SCORED as u64 | (is_again as u64) << 8 | (gain.cast_unsigned() as u64) << 16 | (a as u64) << 32;
        Plain([MaybeUninit::new(first.to_le()), MaybeUninit::new((b as u64 | (c as u64) << 32).to_le())])
    }

    #[inline(always)]
    pub const fn value(self) -> Value {
        // SAFETY: it is the bytes of a plain value. Those of a row, a short string or terms are a tag and then any 15.
        unsafe { transmute(self.0) }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_plain(&self) -> Option<Plain> {
        // SAFETY: the sizes are equal, and any bytes may be read as possibly uninitialised.
        self.is_plain()
            .then(|| Plain(unsafe { std::ptr::from_ref(self).cast::<[MaybeUninit<u64>; 2]>().read_unaligned() }))
    }

    /// Whether a variable with it can be read without more ado.
    #[inline(always)]
    pub fn is_proper(&self) -> bool {
        !matches!(self.tag(), UNSET | UNANSWERED) && !matches!(self, Value::Broken(_))
    }

    /// Whether two rows, or two short strings, are equal.
    #[inline(always)]
    pub fn is_inline_equal(&self, other: &Value) -> Option<bool> {
        if self.tag() != other.tag() || !matches!(self.tag(), ROW | SHORT_TEXT) {
            return None;
        }
        // SAFETY: these two variants have no padding.
        let [mine, theirs] = [self.as_plain()?, other.as_plain()?]
            .map(|plain| plain.0.map(|word| u64::from_le(unsafe { word.assume_init() })));
        Some(mine[0] == theirs[0] && (mine[1] ^ theirs[1]) << 4 == 0)
    }

    #[inline(always)]
    pub fn is_plain_and_packed(&self) -> bool {
        (ROW..UNSET).contains(&self.tag())
    }

    /// For a plain value: whether it is or holds a number or a game.
    #[inline(always)]
    pub fn has_games(&self) -> bool {
        WITH_GAMES >> (self.tag() & 31) & 1 != 0 && !matches!(self, Value::Row(row) if row.len() == 0)
    }

    #[inline(always)]
    pub fn set_plain(&mut self, plain: Plain) {
        if !self.is_plain() {
            self.release();
        }
        self.overwrite(plain);
    }

    /// The same where the old value is known to be plain. Any other would be leaked.
    #[inline(always)]
    pub fn overwrite(&mut self, plain: Plain) {
        // SAFETY: as for `Plain::value`.
        unsafe { std::ptr::from_mut(self).cast::<[MaybeUninit<u64>; 2]>().write_unaligned(plain.0) }
    }

    #[inline(always)]
    pub const fn tag(&self) -> u8 {
        // SAFETY: every value has its tag in this byte, as the assertion above shows, so it is never padding.
        unsafe { *std::ptr::from_ref(self).cast() }
    }

    /// Whether it owns nothing, so that it can be copied and forgotten.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.tag() < PLAIN_KINDS
    }

    /// `clone`, with the plain values in line.
    #[inline(always)]
    pub fn copy(&self) -> Value {
        self.as_plain().map_or_else(|| self.cloned(), Plain::value)
    }

    /// It as a plain value, if it is one, or is a short list or a small set that packs into one.
    #[inline(always)]
    pub fn packed_plainly(&self) -> Option<Plain> {
        match self {
            Value::List(list) if (1..=SHORT_LIST).contains(&list.len()) => {
                let add = |bits: u64, item: &Value| {
                    if let Value::Integer(n) = *item { Some(bits << 8 | u64::from(as_byte(n)?)) } else { None }
                };
                list.iter().try_rfold(0, add).map(|bits| Plain::row(bits.into(), list.len()))
            }
            Value::Set(set) => set.packed(),
            _ => self.as_plain(),
        }
    }

    #[inline(never)]
    fn cloned(&self) -> Value {
        match self {
            Value::List(list) => Value::List(list.clone()),
            Value::Graph(graph) => Value::Graph(graph.clone()),
            _ => self.clone(),
        }
    }

    /// An assignment that calls nothing if the old value is plain.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        if !self.is_plain() {
            self.release();
        }
        std::mem::forget(std::mem::replace(self, value));
    }

    #[inline(never)]
    pub fn release(&mut self) {
        // The last reference is dropped without a locked instruction.
        match std::mem::replace(self, Value::Unset) {
            Value::List(list) => list.release(),
            Value::Text(text) => text.release(),
            Value::Graph(graph) => drop(Arc::try_unwrap(graph)),
            other => drop(other),
        }
    }
}
