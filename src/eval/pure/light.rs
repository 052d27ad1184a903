//! Light values: two words that are copied, never counted. What does not fit lies in a [`Heap`] that is cut back when
//! a call ends.

use super::graphs::SmallGraph;
use super::table::Id;
use crate::eval::Value;
use crate::position::grid;
use crate::theory::short::Game;
use std::cell::Cell;
use std::sync::Arc;

/// A longer list or string is heavy.
pub const LONGEST: usize = 1 << 17;

/// Every variant holds one word or none, so that a value travels in two processor registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// A variable with no value yet. In the heap, room for the list before it to grow.
    Unset,
    Nothing,
    False,
    True,
    Integer(i64),
    /// Not zero.
    Nimber(u64),
    /// Neither a number nor a nimber.
    Game(Game),
    /// The number of a player or an outcome.
    Player(u64),
    Outcome(u64),
    /// A string of one ASCII character.
    Character(u64),
    /// Any other string in ASCII.
    Text(Slice),
    /// A list of two small integers. Such a list may also be a `List`.
    Pair(Pair),
    /// From the first to the second, by 1.
    Range(Pair),
    List(Slice),
    /// A list of cells in reading order, which may be a `List` too.
    Cells(Cells),
    /// Distinct members, in their listing order.
    Set(Slice),
    /// A set of options. Its members have not been compared, so it is good only for listing moves.
    Options(Slice),
    /// Where in the heap its three words are.
    Graph(u64),
    Position(Term),
    /// Two or more summands, none of them a sum or zero.
    Sum(Slice),
    /// A routine's number.
    Function(u64),
    /// A value of the interpreter, by its place in the heap.
    Heavy(u64),
}

/// A run of items or bytes in the heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice(u64);

impl Slice {
    pub const EMPTY: Slice = Slice(0);
    const LENGTH_BITS: u32 = 20;

    #[inline]
    fn new(start: usize, length: usize) -> Slice {
        Slice(start as u64 | (length as u64) << 32)
    }

    #[inline]
    fn start(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.0 >> 32) as usize & ((1 << Slice::LENGTH_BITS) - 1)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn places(self) -> std::ops::Range<usize> {
        self.start()..self.start() + self.len()
    }

    /// So many of its items, from an offset.
    #[inline]
    pub fn part(self, offset: usize, length: usize) -> Slice {
        Slice::new(self.start() + offset, length)
    }

    /// Notes that the text is a tidy board of this width, if there is room to.
    #[inline]
    pub fn with_columns(self, columns: usize) -> Slice {
        Slice(self.0 | (columns as u64 * u64::from(columns < 1 << 12)) << (32 + Slice::LENGTH_BITS))
    }

    /// Zero unless it has been noted.
    #[inline]
    pub fn columns(self) -> usize {
        (self.0 >> (32 + Slice::LENGTH_BITS)) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair(u64);

impl Pair {
    #[inline]
    pub fn new(first: i64, second: i64) -> Option<Pair> {
        Some(Pair::of_small(first.try_into().ok()?, second.try_into().ok()?))
    }

    #[inline]
    pub fn of_small(first: i32, second: i32) -> Pair {
        Pair(u64::from(first as u32) << 32 | u64::from(second as u32))
    }

    #[inline]
    pub fn get(self) -> [i64; 2] {
        [((self.0 >> 32) as i32).into(), (self.0 as i32).into()]
    }

    #[inline]
    pub fn items(self) -> [Light; 2] {
        let [first, second] = self.get();
        [Light::Integer(first), Light::Integer(second)]
    }
}

/// Cells within eight rows and columns, a byte to a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cells(pub u64);

impl Cells {
    pub const SIDE: usize = 8;

    #[inline]
    pub fn split_first(mut self) -> Option<(Pair, Cells)> {
        self.next().map(|first| (first, self))
    }

    #[inline]
    pub fn has(self, [row, column]: [i64; 2]) -> bool {
        (1..=8).contains(&row) && (1..=8).contains(&column) && self.0 >> (8 * row + column - 9) & 1 != 0
    }
}

impl Iterator for Cells {
    type Item = Pair;

    #[inline]
    fn next(&mut self) -> Option<Pair> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as i32)?;
        self.0 &= self.0 - 1;
        Some(Pair::of_small(first / 8 + 1, first % 8 + 1))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.count_ones() as usize, Some(self.0.count_ones() as usize))
    }
}

impl ExactSizeIterator for Cells {}

/// A position of a user's ruleset, or its negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term(pub(super) u64);

impl Term {
    const NEGATED: u64 = 1 << 32;
    const SYMMETRIC: u64 = 1 << 33;

    /// It `is_symmetric` if its rules bind only `moves`.
    #[inline]
    pub(super) fn new(id: Id, is_symmetric: bool) -> Term {
        Term(u64::from(id) | if is_symmetric { Term::SYMMETRIC } else { 0 })
    }

    #[inline]
    pub(super) fn id(self) -> Id {
        self.0 as Id
    }

    #[inline]
    pub(super) fn is_negated(self) -> bool {
        self.0 & Term::NEGATED != 0
    }

    pub(super) fn negative(self) -> Term {
        Term(self.0 ^ Term::NEGATED)
    }

    /// Whether `^` may add it.
    pub(super) fn is_impartial(self) -> bool {
        self.0 & (Term::NEGATED | Term::SYMMETRIC) == Term::SYMMETRIC
    }
}

impl From<bool> for Light {
    #[inline]
    fn from(truth: bool) -> Light {
        if truth { Light::True } else { Light::False }
    }
}

impl Light {
    #[inline]
    pub fn count(count: usize) -> Light {
        Light::Integer(count as i64)
    }

    #[inline]
    pub fn character(byte: u8) -> Light {
        Light::Character(byte.into())
    }

    pub fn nimber(star: u64) -> Light {
        if star == 0 { Light::Integer(0) } else { Light::Nimber(star) }
    }

    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        if let Light::Integer(n) = self { Some(n) } else { None }
    }

    #[inline]
    pub fn as_truth(self) -> Option<bool> {
        match self {
            Light::True => Some(true),
            Light::False => Some(false),
            _ => None,
        }
    }

    #[inline]
    pub fn is_position(self) -> bool {
        matches!(self, Light::Position(_) | Light::Sum(_))
    }

    /// Whether it needs nothing in the heap.
    #[inline]
    pub(super) fn stands_alone(self) -> bool {
        use Light::{Graph, Heavy, List, Options, Set, Sum, Text};
        !matches!(self, Text(_) | List(_) | Set(_) | Options(_) | Graph(_) | Sum(_) | Heavy(_))
    }
}

/// How far a heap had got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark(pub u64);

impl Mark {
    #[inline]
    fn lengths(self) -> (usize, usize) {
        (self.0 as u32 as usize, (self.0 >> 32) as usize)
    }

    /// The later of two.
    #[inline]
    pub fn max(self, other: Mark) -> Mark {
        // Both lengths only grow, so either decides.
        Mark(self.0.max(other.0))
    }
}

#[derive(Clone)]
struct Weight {
    value: Value,
    /// How many items there were before it, and the bulk of it and all before it.
    stamp: usize,
    total_bulk: usize,
}

/// What is in the heap never changes, except a list that one variable is known to own. So slices share their items.
#[derive(Clone, Default)]
pub struct Heap {
    pub items: Vec<Light>,
    pub bytes: Vec<u8>,
    heavies: Vec<Weight>,
    /// The part of [`Heap::toil`] that is not in the heap any more, or never was.
    past_toil: Cell<usize>,
    pub(super) graphs: Vec<Arc<SmallGraph>>,
    /// Whether a sum must not drop a zero. It may be a game that was reduced, which only the interpreter knows.
    pub(super) keeps_zeros: bool,
}

static ASCII: [u8; 128] = {
    let (mut bytes, mut byte) = ([0; 128], 0);
    while byte < 128 {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

impl Heap {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark(self.items.len() as u64 | (self.bytes.len() as u64) << 32)
    }

    /// Frees all that was made since the mark.
    #[inline]
    pub(super) fn release(&mut self, mark: Mark) {
        let (items, bytes) = mark.lengths();
        self.note_toil(
            self.items.len().saturating_sub(items) * size_of::<Light>() + self.bytes.len().saturating_sub(bytes),
        );
        self.items.truncate(items);
        self.bytes.truncate(bytes);
        if self.heavies.last().is_some_and(|last| last.stamp >= items) {
            self.release_heavies();
        }
    }

    #[inline(never)]
    fn release_heavies(&mut self) {
        let before = self.size();
        while self.heavies.pop_if(|last| last.stamp >= self.items.len()).is_some() {}
        self.note_toil(before - self.size());
    }

    /// About how many bytes have ever been copied or looked through.
    #[inline]
    pub(super) fn toil(&self) -> usize {
        self.past_toil.get().wrapping_add(self.size())
    }

    #[inline]
    pub(super) fn note_toil(&self, bytes: usize) {
        self.past_toil.set(self.past_toil.get().wrapping_add(bytes));
    }

    /// About how many bytes are in use.
    #[inline]
    pub(super) fn size(&self) -> usize {
        size_of_val(&self.items[..]) + self.bytes.len() + self.heavies.last().map_or(0, |last| last.total_bulk)
    }

    pub(super) fn size_since(&self, mark: Mark) -> usize {
        let (items, bytes) = mark.lengths();
        let earlier = &self.heavies[..self.heavies.partition_point(|weight| weight.stamp < items)];
        self.size() - (items * size_of::<Light>() + bytes + earlier.last().map_or(0, |last| last.total_bulk))
    }

    pub(super) fn weigh_down(&mut self, value: Value) -> Light {
        // One that has more holders than its maker and the heap costs nothing.
        let holders = match &value {
            Value::Text(text) => Arc::strong_count(text),
            Value::List(list) => Arc::strong_count(list),
            Value::Set(set) => Arc::strong_count(set),
            Value::Map(map) => Arc::strong_count(map),
            _ => 1,
        };
        let bulk = size_of::<Weight>() + if holders <= 2 { value.bulk() } else { 0 };
        let total_bulk = self.heavies.last().map_or(0, |last| last.total_bulk) + bulk;
        self.heavies.push(Weight { value, stamp: self.items.len(), total_bulk });
        // With an item of its own, it lies on one side of every mark.
        self.items.push(Light::Nothing);
        Light::Heavy(self.heavies.len() as u64 - 1)
    }

    #[inline]
    pub(super) fn heavy(&self, place: u64) -> &Value {
        &self.heavies[place as usize].value
    }

    pub(super) fn has_heavies(&self) -> bool {
        !self.heavies.is_empty()
    }

    #[inline]
    pub fn get(&self, slice: Slice) -> &[Light] {
        &self.items[slice.places()]
    }

    /// The items that have been pushed since there were `start`.
    #[inline]
    pub fn since(&self, start: usize) -> Option<Slice> {
        Some(self.items.len() - start).filter(|&length| length <= LONGEST).map(|length| Slice::new(start, length))
    }

    #[inline]
    pub fn slice_of(&mut self, items: impl IntoIterator<Item = Light>) -> Option<Slice> {
        let start = self.items.len();
        self.items.extend(items);
        self.since(start)
    }

    /// The sum of a position and one more, or `None` for other operands.
    #[inline]
    pub(super) fn plus_position(&mut self, a: Light, b: Light) -> Option<Light> {
        let start = match (a, b) {
            (Light::Position(_), Light::Position(_)) => {
                self.items.push(a);
                self.items.len() - 1
            }
            (Light::Sum(summands), Light::Position(_)) if summands.places().end == self.items.len() => summands.start(),
            _ => return None,
        };
        self.items.push(b);
        self.since(start).map(Light::Sum)
    }

    #[inline]
    pub fn copy_of(&mut self, slice: Slice) -> Slice {
        self.items.extend_from_within(slice.places());
        Slice::new(self.items.len() - slice.len(), slice.len())
    }

    #[inline]
    pub fn list(&mut self, items: &[Light]) -> Option<Light> {
        match *items {
            [Light::Integer(a), Light::Integer(b)] if let Some(pair) = Pair::new(a, b) => Some(Light::Pair(pair)),
            _ => self.slice_of(items.iter().copied()).map(Light::List),
        }
    }

    /// The items of both. Appending again and again takes linear time, as a list that must move gets room to grow.
    #[inline]
    pub fn joined(&mut self, first: Slice, second: Slice) -> Option<Slice> {
        let (end, length) = (first.places().end, first.len() + second.len());
        if first.is_empty() || second.is_empty() {
            return Some(if first.is_empty() { second } else { first });
        }
        if length > LONGEST {
            return None;
        }
        if end == self.items.len() {
            self.items.extend_from_within(second.places());
        } else if end == second.start() {
        } else if self.items.get(end..end + second.len()).is_some_and(|room| room.iter().all(|&x| x == Light::Unset)) {
            self.items.copy_within(second.places(), end);
        } else {
            let start = self.copy_of(first).start();
            self.items.extend_from_within(second.places());
            if length > 16 {
                self.items.resize(start + 2 * length, Light::Unset);
            }
            return Some(Slice::new(start, length));
        }
        Some(Slice::new(first.start(), length))
    }

    /// The items of a list.
    #[inline]
    pub fn listed(&mut self, list: Light) -> Option<Slice> {
        match list {
            Light::List(items) => Some(items),
            Light::Pair(pair) => self.slice_of(pair.items()),
            Light::Cells(cells) => self.slice_of(cells.map(Light::Pair)),
            _ => None,
        }
    }

    /// The items of a list, a range or a set.
    #[inline]
    pub fn members(&mut self, collection: Light) -> Option<Slice> {
        match collection {
            Light::List(items) | Light::Set(items) => Some(items),
            Light::Range(range) => {
                let [first, last] = range.get();
                (last - first < LONGEST as i64).then(|| self.slice_of((first..last + 1).map(Light::Integer)))?
            }
            _ => self.listed(collection),
        }
    }

    /// Those, or the characters of a string.
    #[inline]
    pub fn items_of(&mut self, value: Light) -> Option<Slice> {
        let start = self.items.len();
        match value {
            Light::Character(_) => self.items.push(value),
            Light::Text(text) => {
                self.items.extend(self.bytes[text.places()].iter().map(|&byte| Light::character(byte)))
            }
            _ => return self.members(value),
        }
        self.since(start)
    }

    #[inline]
    pub fn as_pair(&self, value: Light) -> Option<[i64; 2]> {
        match value {
            Light::Pair(pair) => Some(pair.get()),
            Light::List(items) if let [Light::Integer(a), Light::Integer(b)] = *self.get(items) => Some([a, b]),
            _ => None,
        }
    }

    #[inline]
    pub fn text(&self, value: Light) -> Option<&[u8]> {
        match value {
            Light::Character(byte) => ASCII.get(byte as usize).map(std::slice::from_ref),
            Light::Text(text) => Some(&self.bytes[text.places()]),
            _ => None,
        }
    }

    /// The string of the bytes that have been pushed since there were `start`.
    #[inline]
    pub fn text_since(&self, start: usize) -> Option<Light> {
        let length = self.bytes.len() - start;
        (length <= LONGEST).then(|| self.text_at(Slice::new(start, length)))
    }

    #[inline]
    pub fn text_at(&self, text: Slice) -> Light {
        if text.len() == 1 { Light::character(self.bytes[text.start()]) } else { Light::Text(text) }
    }

    /// A string from ASCII. Boards are told at once, so that each use need not look them over.
    pub fn new_text(&mut self, bytes: &[u8]) -> Option<Light> {
        self.bytes.extend_from_slice(bytes);
        Some(match self.text_since(self.bytes.len() - bytes.len())? {
            Light::Text(text) => Light::Text(text.with_columns(grid::tidy_width(bytes).unwrap_or(0))),
            other => other,
        })
    }

    /// Pushes the bytes of a string.
    #[inline]
    pub fn push_text(&mut self, value: Light) -> Option<()> {
        match value {
            Light::Character(byte) => self.bytes.push(byte as u8),
            Light::Text(text) => self.bytes.extend_from_within(text.places()),
            _ => return None,
        }
        Some(())
    }

    pub(super) fn joined_texts(&mut self, first: Light, second: Light) -> Option<Light> {
        let start = match first {
            Light::Text(text) if text.places().end == self.bytes.len() => text.start(),
            _ => Some(self.bytes.len()).filter(|_| self.push_text(first).is_some())?,
        };
        self.push_text(second)?;
        self.text_since(start)
    }
}
