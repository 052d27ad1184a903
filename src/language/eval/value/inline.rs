//! A few bytes that are kept inside a value, so that making one allocates nothing.

use super::Value;
use super::plain::Plain;

/// Fourteen bytes, of which the unused are zero. The last byte has the length, and four bits for the owner's use.
#[derive(Clone, Copy, Default)]
pub struct Inline([u8; 15]);

const BYTE_BITS: u32 = 8 * Inline::CAPACITY as u32;

impl Inline {
    pub const CAPACITY: usize = 14;
    pub const EMPTY: Inline = Inline([0; 15]);

    /// The first byte is the lowest, and there must be none past the length.
    #[inline(always)]
    pub fn from_bits(bits: u128, length: usize) -> Inline {
        let [bytes @ .., _] = (bits | (length as u128) << BYTE_BITS).to_le_bytes();
        Inline(bytes)
    }

    #[inline(always)]
    pub fn bits(&self) -> u128 {
        u128::from(self.word(0)) | u128::from(self.word(7) << 8 >> 16) << 64
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        self.0[at..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(self.0[Inline::CAPACITY] & 15)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0[..self.len()]
    }

    /// A row's items.
    #[inline(always)]
    pub fn integers(&self) -> impl Iterator<Item = Plain> {
        self.bytes().iter().map(|&byte| Plain::integer(super::packed::of_byte(byte)))
    }

    #[inline(always)]
    pub fn note(&self) -> usize {
        usize::from(self.0[Inline::CAPACITY] >> 4)
    }

    /// For a note below 16, where there was none.
    #[inline(always)]
    pub fn with_note(mut self, note: usize) -> Inline {
        self.0[Inline::CAPACITY] |= (note as u8) << 4;
        self
    }

    /// For an offset below the length.
    #[inline(always)]
    pub fn set(&mut self, at: usize, byte: u8) {
        self.0[at] = byte;
    }

    /// A row with another item at an offset below its length.
    #[inline(always)]
    pub fn with(&self, at: usize, byte: u8) -> Plain {
        Plain::row(self.bits() ^ u128::from(self.0[at] ^ byte) << (8 * at), self.len())
    }

    #[inline(always)]
    pub fn reversed(&self) -> u128 {
        self.bits().swap_bytes().checked_shr(128 - 8 * self.len() as u32).unwrap_or(0)
    }

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        const ONES: u128 = u128::MAX / 0xff;
        // A byte that is zero borrows, and the lowest that does so is a true match.
        let differences = self.bits() ^ (u128::from(byte) * ONES);
        (differences.wrapping_sub(ONES) & !differences & ONES << 7).trailing_zeros() as usize / 8 < self.len()
    }

    /// False if there is no room.
    #[inline(always)]
    pub fn push(&mut self, byte: u8) -> bool {
        let length = self.len();
        if length < Inline::CAPACITY {
            (self.0[length], self.0[Inline::CAPACITY]) = (byte, length as u8 + 1);
        }
        length < Inline::CAPACITY
    }

    #[inline(always)]
    pub fn joined(&self, more: &Inline) -> Option<Inline> {
        let length = self.len() + more.len();
        (length <= Inline::CAPACITY).then(|| Inline::from_bits(self.bits() | more.bits() << (8 * self.len()), length))
    }

    /// A row in order.
    #[inline]
    pub fn sorted(mut self, is_reversed: bool) -> Value {
        let length = self.len();
        let items = bytemuck::cast_slice_mut::<u8, i8>(&mut self.0[..length]);
        items.sort_unstable();
        if is_reversed {
            items.reverse();
        }
        Value::Row(self)
    }

    /// For a part that lies within it.
    #[inline(always)]
    pub fn part(&self, start: usize, count: usize) -> Inline {
        Inline::from_bits(self.bits() >> (8 * start) & ((1 << (8 * count)) - 1), count)
    }
}

impl PartialEq for Inline {
    #[inline(always)]
    fn eq(&self, other: &Inline) -> bool {
        self.word(0) == other.word(0) && (self.word(7) ^ other.word(7)) << 4 == 0
    }
}
