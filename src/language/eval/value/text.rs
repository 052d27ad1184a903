//! Strings. Rules make short ones by the million, so those have forms that cost one allocation or none.

use super::Value;
use super::identity::{Digest, Note};
use super::inline::Inline;
use super::plain::Plain;
use super::spares::Spares;
use crate::language::eval::indexing::plain_slice;
use crate::platform::budget::{Budget, Computed};
use crate::search::boards::grid::tidy_width;
use triomphe::{Arc, UniqueArc};

/// The text of a board of eight by eight.
pub const MEDIUM: usize = 71;

/// Room for a medium string, and for a word to be read or written at its end.
pub type Buffer = [u8; MEDIUM + 9];

/// Each string has the last form that can hold it. The last two are ASCII, and know their width if they are boards.
///
/// The numbers make the tags of the [plain](super::plain) values start at zero.
#[derive(Clone)]
#[repr(i8)]
pub enum Text {
    Long(Arc<Long>) = -2,
    Medium { length: u8, columns: u8, bytes: Arc<Buffer> } = -1,
    Short(Inline) = 0,
}

#[derive(Clone)]
pub struct Long {
    text: String,
    characters: usize,
    pub(super) digest: Digest,
    columns: Note,
}

thread_local! {
    static SPARES: Spares<Buffer> = const { Spares::new() };
}

#[inline(always)]
fn copy_of(buffer: &Buffer) -> UniqueArc<Buffer> {
    let mut copy = Spares::take(&SPARES).unwrap_or_else(|| UniqueArc::new([0; _]));
    *copy = *buffer;
    copy
}

impl Text {
    pub fn new(text: String) -> Text {
        if text.len() <= MEDIUM && text.is_ascii() {
            return Text::ascii(text.as_bytes(), 0);
        }
        let (digest, columns) = Default::default();
        Text::Long(Arc::new(Long { characters: text.chars().count(), text, digest, columns }))
    }

    /// For ASCII. `columns` is its width as a tidy board, or zero if that is not known.
    #[inline]
    pub fn ascii(bytes: &[u8], columns: usize) -> Text {
        if bytes.len() > MEDIUM {
            return Text::new(String::from_utf8_lossy(bytes).into());
        }
        let mut buffer: Buffer = [0; _];
        buffer[..bytes.len()].copy_from_slice(bytes);
        Text::of_buffer(&buffer, bytes.len(), columns)
    }

    /// The same for the start of a buffer, up to [`MEDIUM`] bytes.
    #[inline(always)]
    pub fn of_buffer(buffer: &Buffer, length: usize, columns: usize) -> Text {
        if length > Inline::CAPACITY {
            return Text::Medium { length: length as u8, columns: columns as u8, bytes: copy_of(buffer).shareable() };
        }
        let bits = u128::from_le_bytes(std::array::from_fn(|at| buffer[at])) & ((1 << (8 * length)) - 1);
        Text::Short(Inline::from_bits(bits, length).with_note(columns))
    }

    /// Its bytes, followed by others that mean nothing, unless it is long. A short one is copied to `room`.
    #[inline(always)]
    pub fn buffer<'a>(&'a self, room: &'a mut Buffer) -> Option<&'a Buffer> {
        match self {
            Text::Short(short) => {
                room[..16].copy_from_slice(&short.bits().to_le_bytes());
                Some(room)
            }
            Text::Medium { bytes, .. } => Some(bytes),
            Text::Long(_) => None,
        }
    }

    /// For ASCII.
    #[inline(always)]
    pub fn character(byte: u8) -> Text {
        Text::Short(Inline::from_bits(byte.into(), 1))
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Text::Short(short) => short.bytes(),
            Text::Medium { length, bytes, .. } => &bytes[..usize::from(*length)],
            Text::Long(long) => long.text.as_bytes(),
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        if let Text::Long(long) = self { &long.text } else { str::from_utf8(self.as_bytes()).unwrap_or_default() }
    }

    #[inline(always)]
    pub fn characters(&self) -> usize {
        if let Text::Long(long) = self { long.characters } else { self.as_bytes().len() }
    }

    #[inline(always)]
    pub fn as_ascii(&self) -> Option<&[u8]> {
        Some(self.as_bytes()).filter(|bytes| bytes.len() == self.characters())
    }

    /// Its number of columns, if it is a board that is spelled just as it would be printed.
    #[inline(always)]
    pub fn columns(&self) -> Option<usize> {
        let known = match self {
            Text::Short(short) => short.note(),
            Text::Medium { columns, .. } => usize::from(*columns),
            Text::Long(long) => long.columns.get() as usize,
        };
        if known > 0 { Some(known) } else { self.find_columns() }
    }

    fn find_columns(&self) -> Option<usize> {
        let columns = tidy_width(self.as_bytes())?;
        if let Text::Long(long) = self {
            long.columns.set(columns as u64);
        }
        Some(columns)
    }

    #[inline(always)]
    pub(super) fn release(self) {
        if let Text::Medium { bytes, .. } = self {
            Spares::keep(&SPARES, bytes);
        }
    }

    /// The bytes that a change to it would have to copy.
    pub fn shared_bytes(&self) -> usize {
        if matches!(self, Text::Long(long) if !long.is_unique()) { self.as_bytes().len() } else { 0 }
    }

    #[inline]
    pub fn append(&mut self, more: &Text, budget: &Budget) -> Computed<()> {
        let (length, copied) = (self.as_bytes().len(), self.shared_bytes());
        let total = length + more.as_bytes().len();
        match (&mut *self, more) {
            (Text::Short(short), Text::Short(more)) if let Some(both) = short.joined(more) => *short = both,
            (Text::Long(long), _) => {
                budget.reserve(copied)?;
                let long = Arc::make_mut(long);
                budget.reserve_growth(length, long.text.capacity(), total - length, 1)?;
                long.text.push_str(more.as_str());
                long.characters += more.characters();
                (long.digest, long.columns) = Default::default();
            }
            _ => match (self.buffer(&mut [0; _]).copied(), more.as_ascii()) {
                (Some(mut buffer), Some(more)) if total <= MEDIUM => {
                    buffer[length..total].copy_from_slice(more);
                    *self = Text::of_buffer(&buffer, total, 0);
                }
                _ => *self = budget.reserve(total).map(|()| Text::new([self.as_str(), more.as_str()].concat()))?,
            },
        }
        Ok(())
    }

    /// Changes cells of a tidy board to a character that leaves it so. Whatever shares it keeps the old one.
    #[inline]
    pub fn fill(&mut self, offsets: impl Iterator<Item = usize>, byte: u8) {
        match self {
            Text::Short(short) => offsets.for_each(|at| short.set(at, byte)),
            Text::Medium { bytes, .. } => {
                let bytes = Arc::make_mut(bytes);
                offsets.for_each(|at| bytes[at] = byte);
            }
            Text::Long(long) => {
                let long = Arc::make_mut(long);
                offsets.for_each(|at| long.text.replace_range(at..=at, char::from(byte).encode_utf8(&mut [0; 4])));
                long.digest = Digest::default();
            }
        }
    }

    /// The same for a copy.
    #[inline(always)]
    pub fn filled(&self, offsets: impl Iterator<Item = usize>, byte: u8) -> Text {
        if let Text::Medium { length, columns, ref bytes } = *self {
            let mut bytes = copy_of(bytes);
            for at in offsets {
                bytes[at] = byte;
            }
            return Text::Medium { length, columns, bytes: bytes.shareable() };
        }
        let mut copy = self.clone();
        copy.fill(offsets, byte);
        copy
    }

    /// Backwards, unless it is long.
    #[inline]
    pub fn reversed(&self) -> Option<Text> {
        match *self {
            Text::Short(short) => Some(Text::Short(Inline::from_bits(short.reversed(), short.len()))),
            Text::Medium { length, columns, ref bytes } => {
                let mut bytes = copy_of(bytes);
                bytes[..length.into()].reverse();
                Some(Text::Medium { length, columns, bytes: bytes.shareable() })
            }
            Text::Long(_) => None,
        }
    }

    /// A character or a slice of a string that is not long, if it is short.
    #[inline(always)]
    pub fn short_part(&self, index: &Value) -> Option<Plain> {
        let length = self.as_bytes().len();
        let part = match *index {
            Value::Integer(n) if (1..=length as u64).contains(&n.unsigned_abs()) => {
                let at = if n > 0 { n - 1 } else { length as i64 + n } as usize;
                at..at + 1
            }
            _ => plain_slice(index, length).filter(|part| part.len() <= Inline::CAPACITY)?,
        };
        let bits = match self {
            Text::Short(short) => short.bits() >> (8 * part.start),
            Text::Medium { bytes, .. } => u128::from_le_bytes(*bytes[part.start..].first_chunk()?),
            Text::Long(_) => return None,
        };
        Some(Plain::text(bits & ((1 << (8 * part.len())) - 1), part.len(), 0))
    }

    /// The characters in `range`, counted from 0.
    #[inline]
    pub fn part(&self, range: std::ops::Range<usize>) -> Value {
        Value::Text(match (self, self.as_ascii()) {
            (Text::Short(short), _) => Text::Short(short.part(range.start, range.len())),
            (_, Some(bytes)) => Text::ascii(&bytes[range], 0),
            _ => Text::new(self.as_str().chars().skip(range.start).take(range.len()).collect()),
        })
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        match (self, other) {
            (Text::Short(a), Text::Short(b)) => a == b,
            (Text::Long(a), Text::Long(b)) => a.digest.are_same(&b.digest, a.text.len(), || a.text == b.text),
            _ => self.as_bytes() == other.as_bytes(),
        }
    }
}

impl From<char> for Value {
    #[inline]
    fn from(character: char) -> Value {
        Value::Text(if character.is_ascii() { Text::character(character as u8) } else { Text::new(character.into()) })
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(Text::new(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        if text.is_ascii() { Value::Text(Text::ascii(text.as_bytes(), 0)) } else { String::from(text).into() }
    }
}
