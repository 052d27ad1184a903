//! A call's arguments as a few bytes, by which it is found in the [`Table`], and from which they are made again.
//!
//! A key is faithful: no script can tell what is read from what was written. The converse need not hold, since a
//! position that has two keys is only searched twice.

use super::graphs::Subgraph;
use super::light::{Heap, Light, Pair, Slice, Term};
use super::table::{Id, Table};
use crate::theory::short::Game;

/// The interpreter is better at longer arguments, since it shares them between calls.
const MOST_WORDS: usize = 128;
const DEEPEST: usize = 32;

/// A byte below this is that integer. The rest say what follows.
const SMALL: u8 = 224;
const UNSET: u8 = SMALL;
const NOTHING: u8 = SMALL + 1;
const FALSE: u8 = SMALL + 2;
const TRUE: u8 = SMALL + 3;
const NATURAL: u8 = SMALL + 4;
const NEGATIVE: u8 = SMALL + 5;
const NIMBER: u8 = SMALL + 6;
const GAME: u8 = SMALL + 7;
const PLAYER: u8 = SMALL + 8;
const OUTCOME: u8 = SMALL + 9;
const TEXT: u8 = SMALL + 10;
const RANGE: u8 = SMALL + 11;
const LIST: u8 = SMALL + 12;
const SET: u8 = SMALL + 13;
const OPTIONS: u8 = SMALL + 14;
const GRAPH: u8 = SMALL + 15;
const POSITION: u8 = SMALL + 16;
const SUM: u8 = SMALL + 17;
const FUNCTION: u8 = SMALL + 18;
const HEAVY: u8 = SMALL + 19;

#[derive(Clone)]
pub struct Key {
    words: Box<[u64; MOST_WORDS + 1]>,
    /// In bytes.
    length: usize,
    /// Whether any key so far has had a game in it, which lasts only until the store is collected.
    pub has_held_games: bool,
}

impl Default for Key {
    fn default() -> Key {
        Key { words: Box::new([0; MOST_WORDS + 1]), length: 0, has_held_games: false }
    }
}

impl Key {
    /// The key of `values` under a heading, such as a routine's number.
    #[inline]
    pub fn of(&mut self, heap: &Heap, table: &Table, heading: usize, values: &[Light]) -> Option<&[u64]> {
        self.length = 0;
        self.write_number(heading as u64)?;
        self.write_all(heap, table, values, 0)?;
        let end = self.length;
        self.bytes().get_mut(end..end + 8)?.fill(0);
        Some(&self.words[..end.div_ceil(8)])
    }

    #[inline]
    fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.words[..])
    }

    #[inline]
    fn write_byte(&mut self, byte: u8) -> Option<()> {
        let at = self.length;
        self.length += 1;
        self.bytes().get_mut(at).map(|place| *place = byte)
    }

    /// Seven bits to a byte.
    #[inline]
    fn write_number(&mut self, mut number: u64) -> Option<()> {
        while number >= 0x80 {
            self.write_byte(number as u8 | 0x80)?;
            number >>= 7;
        }
        self.write_byte(number as u8)
    }

    #[inline]
    fn write_tagged(&mut self, tag: u8, number: u64) -> Option<()> {
        self.write_byte(tag)?;
        self.write_number(number)
    }

    #[inline]
    fn write_integer(&mut self, n: i64) -> Option<()> {
        match u8::try_from(n) {
            Ok(small @ ..SMALL) => self.write_byte(small),
            _ if n < 0 => self.write_tagged(NEGATIVE, !n as u64),
            _ => self.write_tagged(NATURAL, n as u64),
        }
    }

    #[inline]
    fn write_all(&mut self, heap: &Heap, table: &Table, values: &[Light], depth: usize) -> Option<()> {
        values.iter().try_for_each(|&value| match value {
            Light::Integer(n) => self.write_integer(n),
            _ => self.write(heap, table, value, depth),
        })
    }

    fn write(&mut self, heap: &Heap, table: &Table, value: Light, depth: usize) -> Option<()> {
        let mut collection = |tag, items: Slice| {
            self.write_tagged(tag, items.len() as u64).filter(|()| depth < DEEPEST)?;
            self.write_all(heap, table, heap.get(items), depth + 1)
        };
        match value {
            Light::List(items) => collection(LIST, items),
            Light::Set(items) => collection(SET, items),
            Light::Options(items) => collection(OPTIONS, items),
            Light::Sum(items) => collection(SUM, items),
            Light::Character(_) | Light::Text(_) => {
                let text = heap.text(value)?;
                self.write_tagged(TEXT, text.len() as u64)?;
                let at = self.length;
                self.length += text.len();
                self.bytes().get_mut(at..at + text.len()).map(|place| place.copy_from_slice(text))
            }
            Light::Pair(pair) | Light::Range(pair) => {
                self.write_tagged(if matches!(value, Light::Pair(_)) { LIST } else { RANGE }, 2)?;
                pair.get().into_iter().try_for_each(|n| self.write_integer(n))
            }
            Light::Cells(mut cells) => {
                self.write_tagged(LIST, cells.len() as u64)?;
                cells.try_for_each(|cell| self.write(heap, table, Light::Pair(cell), depth))
            }
            Light::Graph(_) => {
                let Subgraph { whole, vertices } = heap.as_graph(value)?;
                self.write_tagged(GRAPH, whole as u64)?;
                self.write_number(vertices as u64)?;
                self.write_number((vertices >> 64) as u64)
            }
            Light::Unset => self.write_tagged(UNSET, 0),
            Light::Nothing => self.write_tagged(NOTHING, 0),
            Light::False => self.write_tagged(FALSE, 0),
            Light::True => self.write_tagged(TRUE, 0),
            Light::Integer(n) => self.write_integer(n),
            Light::Nimber(star) => self.write_tagged(NIMBER, star),
            Light::Game(game) => {
                self.has_held_games = true;
                self.write_tagged(GAME, game.to_bits())
            }
            Light::Player(player) => self.write_tagged(PLAYER, player),
            Light::Outcome(outcome) => self.write_tagged(OUTCOME, outcome),
            Light::Position(term) => self.write_tagged(POSITION, term.0),
            Light::Function(routine) => self.write_tagged(FUNCTION, routine),
            Light::Heavy(place) => self.write_tagged(HEAVY, table.number_heavy(heap.heavy(place))?.into()),
        }
    }

    /// Starts to read a record's key, and gives its heading.
    pub fn open(&mut self, table: &mut Table, id: Id) -> usize {
        self.words.iter_mut().zip(table.key(id)).for_each(|(place, word)| *place = word);
        self.length = 0;
        self.read_number() as usize
    }

    /// The total of the numbers, lengths and counts of vertices in a record's key.
    pub fn bulk(&mut self, table: &mut Table, id: Id) -> u64 {
        let (end, mut bulk) = (8 * table.key(id).count(), 0u64);
        self.open(table, id);
        while self.length < end {
            let tag = self.read_byte();
            let number = if tag < SMALL { tag.into() } else { self.read_number() };
            bulk = bulk.saturating_add(match tag {
                TEXT => {
                    self.length += number as usize;
                    number
                }
                GRAPH => (self.read_number().count_ones() + self.read_number().count_ones()).into(),
                ..SMALL | NATURAL | NEGATIVE | LIST | SET => number,
                _ => 0,
            });
        }
        bulk
    }

    #[inline]
    fn read_byte(&mut self) -> u8 {
        self.length += 1;
        let at = self.length - 1;
        self.bytes()[at]
    }

    fn read_number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.read_byte();
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    /// The next value of the key that is open.
    pub fn read(&mut self, heap: &mut Heap, table: &Table) -> Option<Light> {
        let tag = self.read_byte();
        if tag < SMALL {
            return Some(Light::Integer(tag.into()));
        }
        let number = self.read_number();
        Some(match tag {
            LIST | SET | OPTIONS | SUM | RANGE => {
                let items = (0..number).map(|_| self.read(heap, table));
                let items = items.collect::<Option<smallvec::SmallVec<[Light; 16]>>>()?;
                match tag {
                    LIST => heap.list(&items)?,
                    RANGE => Light::Range(Pair::new(items[0].as_integer()?, items[1].as_integer()?)?),
                    SET => Light::Set(heap.slice_of(items)?),
                    OPTIONS => Light::Options(heap.slice_of(items)?),
                    _ => Light::Sum(heap.slice_of(items)?),
                }
            }
            TEXT => {
                let at = self.length;
                self.length += number as usize;
                heap.new_text(&self.bytes()[at..at + number as usize])?
            }
            GRAPH => {
                let vertices = u128::from(self.read_number()) | u128::from(self.read_number()) << 64;
                heap.new_graph(Subgraph { whole: number as usize, vertices })
            }
            UNSET => Light::Unset,
            NOTHING => Light::Nothing,
            FALSE => Light::False,
            TRUE => Light::True,
            NATURAL => Light::Integer(number as i64),
            NEGATIVE => Light::Integer(!number as i64),
            NIMBER => Light::Nimber(number),
            GAME => Light::Game(Game::from_bits(number)),
            PLAYER => Light::Player(number),
            OUTCOME => Light::Outcome(number),
            POSITION => Light::Position(Term(number)),
            FUNCTION => Light::Function(number),
            _ => heap.weigh_down(table.heavy(number as u32)),
        })
    }
}
