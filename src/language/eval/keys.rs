//! A call's arguments as a few bytes, by which its result or its position is found, and from which they are made again.
//!
//! A key is faithful: no script can tell what is read from what was written. The converse need not hold, since a call
//! that has two keys is only made twice. What is large or unusual stays a value, and the key has a number for it.

use super::value::collections::{Map, Set};
use super::value::inline::Inline;
use super::value::list::List;
use super::value::packed::{LEAST_IN_ROW, as_byte, of_byte};
use super::value::subgraph::Subgraph;
use super::value::text::Text;
use super::{Interpreter, Run, Value};
use crate::platform::support::hashing::hash_words;
use crate::search::boards::grid::tidy_width;
pub use crate::search::table::hash;
use crate::theory::short::{Engine, Outcome, Player};

/// An argument that takes more is better shared between calls than copied.
const LONGEST_ARGUMENT: usize = 600;
const DEEPEST: usize = 16;

/// A byte that could be in a row is that integer. These say what follows, which starts with a number.
const NATURAL: u8 = 0x80;
const NEGATIVE: u8 = 0x81;
const TRUTH: u8 = 0x82;
const NIMBER: u8 = 0x83;
const PLAYER: u8 = 0x84;
const OUTCOME: u8 = 0x85;
const TEXT: u8 = 0x86;
const LIST: u8 = 0x87;
const SET: u8 = 0x88;
const GRAPH: u8 = 0x89;
const VALUE: u8 = 0x8a;
const NATURAL_SET: u8 = 0x8b;
const CELL_SET: u8 = 0x8c;
const MAP: u8 = 0x8d;

const OUTCOMES: [Outcome; 4] = [Outcome::Left, Outcome::Right, Outcome::Next, Outcome::Previous];

/// Gives a number to a value that is not spelled out.
pub type Numbering<'a> = dyn FnMut(&Value) -> u64 + 'a;

#[derive(Default)]
pub struct Key {
    /// There is room after the end, so that bytes can be written in blocks of a fixed size.
    bytes: Vec<u8>,
    end: usize,
}

/// The same words as a [`Key`] would have, if they are at most two. Reading back bytes that were just written in pieces would
/// stall the processor.
#[inline(always)]
pub fn short<'a>(heading: u64, arguments: impl Iterator<Item = &'a Value>) -> Option<([[u8; 8]; 2], usize)> {
    let (mut bits, mut length) = ((heading < 0x80).then_some(u128::from(heading))?, 1);
    for argument in arguments {
        let (more, count) = match argument {
            Value::Integer(n) => (as_byte(*n)?.into(), 1),
            Value::Row(row) => (tagged(LIST, row), 2 + row.len()),
            Value::Text(Text::Short(text)) => (tagged(TEXT, text), 2 + text.len()),
            _ => return None,
        };
        (bits, length) = ((length + count <= 16).then(|| bits | more << (8 * length))?, length + count);
    }
    Some(([(bits as u64).to_le_bytes(), ((bits >> 64) as u64).to_le_bytes()], length.div_ceil(8)))
}

#[inline(always)]
fn tagged(tag: u8, bytes: &Inline) -> u128 {
    u128::from(tag) | (bytes.len() as u128) << 8 | bytes.bits() << 16
}

impl Key {
    /// Starts again, with a heading such as a ruleset's number.
    #[inline(always)]
    pub fn begin(&mut self, heading: u64) {
        self.end = 0;
        self.write_number(heading);
    }

    /// Fills up the last word, and gives them all.
    #[inline(always)]
    pub fn words(&mut self) -> &[[u8; 8]] {
        self.put(&[0; 8], 0);
        &self.bytes.as_chunks().0[..self.end.div_ceil(8)]
    }

    /// Adds so many of the first bytes of a block.
    #[inline(always)]
    fn put<const N: usize>(&mut self, block: &[u8; N], count: usize) {
        match self.bytes.get_mut(self.end..self.end + N) {
            Some(room) => room.copy_from_slice(block),
            None => self.put_slowly(block),
        }
        self.end += count;
    }

    #[cold]
    fn put_slowly(&mut self, bytes: &[u8]) {
        self.bytes.resize(self.bytes.len().max(self.end + bytes.len()), 0);
        self.bytes[self.end..][..bytes.len()].copy_from_slice(bytes);
    }

    /// A small number is one byte. Any other is its count of bytes, with the top bit, and then those.
    #[inline(always)]
    pub fn write_number(&mut self, number: u64) {
        if number < 0x80 {
            return self.put(&[number as u8], 1);
        }
        let count = number.ilog2() / 8 + 1;
        self.put(&(u128::from(number) << 8 | u128::from(0x80 | count)).to_le_bytes(), count as usize + 1);
    }

    #[inline(always)]
    fn write_tagged(&mut self, tag: u8, number: u64) {
        self.put(&[tag], 1);
        self.write_number(number);
    }

    #[inline(always)]
    fn write_integer(&mut self, n: i64) {
        match as_byte(n) {
            Some(byte) => self.put(&[byte], 1),
            None if n < 0 => self.write_tagged(NEGATIVE, !n as u64),
            None => self.write_tagged(NATURAL, n as u64),
        }
    }

    /// False if the argument must be unpacked first.
    #[inline(always)]
    pub fn write_argument(&mut self, engine: &Engine, value: &Value, numbering: &mut Numbering) -> bool {
        let start = self.end;
        if let Value::Integer(n) = value {
            self.write_integer(*n);
        } else if let Value::Row(row) = value {
            self.write_inline(LIST, row);
        } else if let Value::Text(Text::Short(text)) = value {
            self.write_inline(TEXT, text);
        } else if let Value::Text(Text::Medium { length, bytes, .. }) = value {
            self.put(&[TEXT, *length], 2);
            self.put(bytes, usize::from(*length));
        } else if self.write(engine, value, numbering, start + LONGEST_ARGUMENT, 0).is_none() {
            self.end = start;
            return self.write_whole(value, numbering).is_some();
        }
        true
    }

    #[inline(always)]
    fn write_inline(&mut self, tag: u8, bytes: &Inline) {
        self.put(&tagged(tag, bytes).to_le_bytes(), 2 + bytes.len());
    }

    fn write_whole(&mut self, value: &Value, numbering: &mut Numbering) -> Option<()> {
        (!value.is_packed()).then(|| self.write_tagged(VALUE, numbering(value)))
    }

    fn write(
        &mut self,
        engine: &Engine,
        value: &Value,
        numbering: &mut Numbering,
        end: usize,
        depth: usize,
    ) -> Option<()> {
        let room = end.checked_sub(self.end).filter(|_| depth < DEEPEST)?;
        let mut all = |key: &mut Key, tag, items: &Value, count: usize| {
            (count <= room).then(|| key.write_tagged(tag, count as u64))?;

            match items {
                Value::List(list) | Value::Sorted(list) => {
                    for item in list.iter() {
                        if let Value::Integer(n) = *item {
                            key.write_integer(n)
                        } else {
                            key.write(engine, item, numbering, end, depth + 1)?
                        }
                    }
                    Some(())
                }
                _ => items.walk().try_for_each(|item| key.write(engine, &item, numbering, end, depth + 1)),
            }
        };
        match value {
            Value::Row(row) => self.write_inline(LIST, row),
            Value::Text(Text::Short(text)) => self.write_inline(TEXT, text),
            Value::Text(text) if let Some(bytes) = text.as_ascii().filter(|bytes| bytes.len() <= room) => {
                self.write_tagged(TEXT, bytes.len() as u64);
                self.put_slowly(bytes);
                self.end += bytes.len();
            }
            Value::List(_) | Value::Cells(_) | Value::Naturals(_) => all(self, LIST, value, value.list_length()?)?,
            Value::Sorted(members) => all(self, SET, value, members.len())?,
            Value::NaturalSet(bits) => self.write_tagged(NATURAL_SET, *bits),
            Value::CellSet(bits) => self.write_tagged(CELL_SET, *bits),
            Value::Set(set) if let Some(packed) = set.packed() => {
                self.write(engine, &packed.value(), numbering, end, depth)?
            }
            Value::Map(map) if 2 * map.entries().len() <= room => {
                self.write_tagged(MAP, map.entries().len() as u64);
                value.parts().try_for_each(|part| self.write(engine, part, numbering, end, depth + 1))?;
            }
            Value::Set(set) if set.members.len() <= room && !value.has_variants() => {
                all(self, SET, &Value::List(set.listed(engine).ok()?), set.members.len())?;
            }
            Value::Graph(graph) => {
                let (whole, marks) = graph.as_part().unwrap_or((value, graph.marks()));
                self.write_tagged(GRAPH, numbering(whole));
                for bits in marks {
                    self.write_number(bits as u64);
                    self.write_number((bits >> 64) as u64);
                }
            }
            Value::Integer(n) => self.write_integer(*n),
            Value::Truth(truth) => self.write_tagged(TRUTH, (*truth).into()),
            Value::Nimber(star) => self.write_tagged(NIMBER, *star),
            Value::Player(player) => self.write_tagged(PLAYER, *player as u64),
            Value::Outcome(outcome) => self.write_tagged(OUTCOME, OUTCOMES.iter().position(|it| it == outcome)? as u64),
            _ => self.write_whole(value, numbering)?,
        }
        Some(())
    }
}

/// What is left of a key.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap_or_default()
    }

    #[inline]
    pub fn number(&mut self) -> u64 {
        match *self.take(1) {
            [first @ 0x80..=0xff] => {
                self.take(usize::from(first & 0x7f)).iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
            }
            [small] => small.into(),
            _ => 0,
        }
    }

    /// Copies the bytes as far as the next value that goes by a number, and gives that number. A graph's marks are copied too.
    pub fn up_to_numbered(&mut self, mut copy: impl FnMut(&[u8])) -> Option<u64> {
        let start = self.0;
        while let [tag] = *self.take(1) {
            let spelled = &start[..start.len() - self.0.len()];
            match tag {
                _ if tag.cast_signed() >= LEAST_IN_ROW => {}
                TEXT => {
                    let length = self.number();
                    self.take(length as usize);
                }
                VALUE | GRAPH => {
                    let (number, marks) = (self.number(), self.0);
                    (0..if tag == GRAPH { 4 } else { 0 }).for_each(|_| _ = self.number());
                    [spelled, &marks[..marks.len() - self.0.len()]].into_iter().for_each(copy);
                    return Some(number);
                }
                _ => _ = self.number(),
            }
        }
        copy(start);
        None
    }

    /// The sum of the sizes of all that is left, and a hash of it.
    pub fn bulk(mut self) -> [u64; 2] {
        let (mut bulk, mut hash) = (0u64, 0);
        while let [tag] = *self.take(1) {
            let size = match tag {
                _ if tag.cast_signed() >= LEAST_IN_ROW => of_byte(tag).unsigned_abs(),
                TEXT => {
                    let length = self.number();
                    self.take(length as usize).iter().for_each(|&byte| hash = hash_words(&[hash, byte.into()]));
                    length
                }
                GRAPH => [(); 5].map(|()| self.number())[1..3].iter().map(|bits| u64::from(bits.count_ones())).sum(),
                NATURAL_SET | CELL_SET => {
                    let bits = self.number();
                    hash = hash_words(&[hash, bits]);
                    bits.count_ones().into()
                }
                // Which number a value has depends on what was asked before.
                VALUE => {
                    self.number();
                    1
                }
                _ => self.number(),
            };
            (bulk, hash) = (bulk.saturating_add(size), if size == 0 { hash } else { hash_words(&[hash, size]) });
        }
        [bulk, hash]
    }

    /// The next value, packed where it can be.
    pub fn value(&mut self, it: &mut Interpreter, numbered: fn(&mut Interpreter, u64) -> Value) -> Run<Value> {
        let tag = self.take(1).first().copied().unwrap_or_default();
        if tag.cast_signed() >= LEAST_IN_ROW {
            return Ok(Value::Integer(of_byte(tag)));
        }
        let number = self.number();
        Ok(match tag {
            NATURAL => Value::Integer(number as i64),
            NEGATIVE => Value::Integer(!number as i64),
            TRUTH => Value::Truth(number != 0),
            NIMBER => Value::Nimber(number),
            NATURAL_SET => Value::NaturalSet(number),
            CELL_SET => Value::CellSet(number),
            MAP => {
                let mut part = || self.value(it, numbered).and_then(|mut part| it.unpack(&mut part).map(|()| part));
                Map::value((0..number).map(|_| Ok((part()?, part()?))).collect::<Run<_>>()?)
            }
            PLAYER => Value::Player(Player::BOTH[number as usize]),
            OUTCOME => Value::Outcome(OUTCOMES[number as usize]),
            TEXT => {
                let bytes = self.take(number as usize);
                Value::Text(Text::ascii(bytes, tidy_width(bytes).unwrap_or(0)))
            }
            LIST if let Some(row) = self.0.get(..number as usize)
                && row.iter().all(|byte| byte.cast_signed() >= LEAST_IN_ROW) =>
            {
                Value::of_bytes(self.take(row.len()))
            }
            LIST | SET => {
                let mut list = Value::EMPTY_LIST;
                for _ in 0..number {
                    list.push(self.value(it, numbered)?, &it.engine.budget)?;
                }
                match tag {
                    LIST => list,
                    _ if let Some(set) = list.to_packed_set() => set,
                    _ => Set::of_listed(it.unpacked(&list)?.walk().collect::<List>()),
                }
            }
            GRAPH => {
                let marks = [(); 2].map(|()| u128::from(self.number()) | u128::from(self.number()) << 64);
                Subgraph::part_of(&numbered(it, number), marks)
            }
            _ => numbered(it, number),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_key_has_the_words_of_a_long_one() {
        let (engine, mut key) = (Engine::default(), Key::default());
        let rows = (0..=Inline::CAPACITY).map(|length| Value::of_bytes(&[7; Inline::CAPACITY][..length]));
        let values: Vec<_> =
            rows.chain([0, 127, -3, 128].map(Value::Integer)).chain(["", "x.|.o"].map(Value::from)).collect();
        let mut count = 0;
        for (a, b) in itertools::iproduct!(&values, &values) {
            let Some((words, length)) = short(5, [a, b].into_iter()) else { continue };
            key.begin(5);
            assert!([a, b].iter().all(|value| key.write_argument(&engine, value, &mut |_| 0)));
            assert_eq!(key.words(), &words[..length]);
            count += 1;
        }
        assert!(count > 100);
    }

    #[test]
    fn numbers_of_every_length_read_back() {
        let numbers: Vec<u64> =
            (0..64).flat_map(|bits| [(1 << bits) - 1, 1 << bits, 0x9e37_79b9_7f4a_7c15 >> bits]).collect();
        let mut key = Key::default();
        numbers.iter().for_each(|&number| key.write_number(number));
        let mut reader = Reader(&key.bytes[..key.end]);
        assert!(numbers.iter().all(|&number| reader.number() == number) && reader.0.is_empty());
    }
}
