//! The transposition table: the positions that have been met, shared by all threads. Looking one up takes no lock.
//!
//! A record is a word of flags, a word for what has been found out, and the words of its key. Whole keys are kept, so no
//! answer rests on a hash. A key's first byte says what it [means](Meaning).

use super::accumulator::Question;
use super::loopy::{Numbering, PackedRules};
use super::scoring::Scores;
use super::sources::Listing;
use super::traversal::Traversal;
use super::{Position, Ruleset, Theory};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::hashing::{Identity, hash_words};
use crate::theory::short::{Game, Player};
use indexmap::IndexSet;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::any::Any;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock};

mod record;

pub(super) use record::{IS_BUSY, IS_CLAIMED, WAS_LISTED};
pub use record::{Record, Star, Term, Terms, Verdict};

/// The first bytes of keys. Those from `FIRST_RULES` on are the [context](super::Context)'s own.
const POSITION: u64 = 0;
const COUPLE: u64 = 1;
const SUM: u64 = 2;
const PACKED: u64 = 3;
const RESULT: u64 = 4;
pub const FIRST_RULES: u64 = 5;

/// What a record stands for.
pub(super) enum Meaning {
    /// A position of rules that the context runs.
    Rules,
    Position(Position),
    /// A position plus a game.
    Couple(Id, Game),
    /// A sum that is searched whole, with its terms in order.
    Sum(Terms),
    /// A position of a loopy game that fits in a word.
    Packed(usize, u128),
}

/// Where a record starts. It is never zero.
pub type Id = u32;

const CHUNK_WORDS: usize = 1 << 12;
const CHUNK_POSITIONS: usize = 1 << 8;
const HEAD_WORDS: usize = 2;
/// No two ids are closer than this.
pub const SHORTEST_RECORD: usize = HEAD_WORDS + 1;
/// The flags share their word with the length of the key.
const LENGTH_SHIFT: u32 = 32;

type Words = Arc<[AtomicU64]>;

fn zeroed(count: usize) -> Words {
    std::iter::repeat_with(AtomicU64::default).take(count).collect()
}

/// Where the records are. A thread's copy may be out of date, and then it finds fewer.
#[derive(Clone)]
struct Index {
    /// Each is empty, or the top half of a hash and an id.
    slots: Words,
    chunks: Vec<Words>,
    /// Those that keys mention by number.
    positions: Vec<Arc<[OnceLock<Position>]>>,
}

struct Shared {
    index: Index,
    records: usize,
    next: usize,
    positions: usize,
    /// The theories and boards that keys mention by number.
    theories: Vec<Arc<dyn Theory>>,
    boards: Vec<Arc<dyn PackedRules>>,
}

/// One thread's access.
pub struct TranspositionTable {
    shared: Arc<Mutex<Shared>>,
    index: Index,
    by_type: Vec<Box<dyn Any + Send>>,
    /// The line of play, through any questions that rules have asked.
    pub(super) path: IndexSet<(Id, Question), FxBuildHasher>,
    pub(super) listings: FxHashMap<Id, triomphe::Arc<Listing>>,
    pub(super) stand_ins: FxHashMap<Id, super::misere::StandIn>,
    pub(super) numbering: Numbering,
    pub scores: Scores,
    #[expect(clippy::vec_box, reason = "they are moved in and out for every question")]
    pub(super) spares: Vec<Box<Traversal>>,
}

#[inline(always)]
pub fn hash(words: &[[u8; 8]]) -> u32 {
    let mixed = words.iter().fold(0, |hash: u64, &word| {
        let product = u128::from(hash ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    });
    (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

/// The place of something that is the same, or else of this, which is added.
fn place_among<T: Identity + ?Sized>(known: &mut Vec<Arc<T>>, new: &Arc<T>, is_it: impl Fn(&T) -> bool) -> usize {
    known.iter().rposition(|known| is_it(known)).unwrap_or_else(|| {
        known.push(new.clone());
        known.len() - 1
    })
}

impl Index {
    /// The words from a record's start to the end of its chunk.
    #[inline]
    fn words(&self, id: Id) -> Option<&[AtomicU64]> {
        self.chunks.get(id as usize / CHUNK_WORDS)?.get(id as usize % CHUNK_WORDS..)
    }

    /// The record whose words after its head are wanted, or else the slot where it would go.
    #[inline(always)]
    fn find(&self, hash: u64, is_wanted: impl Fn(&Index, &[AtomicU64]) -> bool) -> Result<Id, usize> {
        let (slots, mut place) = (&self.slots[..], hash as usize);
        loop {
            place &= slots.len() - 1;
            let slot = slots[place].load(Acquire);
            if slot == 0 {
                return Err(place);
            }
            if slot >> 32 == hash
                && let Some(key) = self.words(slot as Id).and_then(|words| words.get(HEAD_WORDS..))
                && is_wanted(self, key)
            {
                return Ok(slot as Id);
            }
            place += 1;
        }
    }

    #[inline]
    fn position(&self, first_word: u64) -> Option<&Position> {
        let number = (first_word & 0xff == POSITION).then_some((first_word >> 8) as usize)?;
        self.positions.get(number / CHUNK_POSITIONS)?[number % CHUNK_POSITIONS].get()
    }

    fn double(&mut self) {
        let slots = zeroed(2 * self.slots.len());
        for slot in self.slots.iter().map(|slot| slot.load(Relaxed)).filter(|&slot| slot != 0) {
            let mut places = ((slot >> 32) as usize..).map(|place| &slots[place & (slots.len() - 1)]);
            places.find(|place| place.load(Relaxed) == 0).inspect(|place| place.store(slot, Relaxed));
        }
        self.slots = slots;
    }
}

/// No key is the start of another, so their lengths need no comparing.
#[inline(always)]
fn is_key(key: &[[u8; 8]]) -> impl Fn(&Index, &[AtomicU64]) -> bool + Copy {
    move |_, known| {
        known.get(..key.len()).is_some_and(|known| {
            known.iter().zip(key).all(|(known, &word)| known.load(Relaxed) == u64::from_le_bytes(word))
        })
    }
}

/// A copy with a reduced part is kept apart, since misère play refuses its options.
#[inline(always)]
fn is_position(position: &Position) -> impl Fn(&Index, &[AtomicU64]) -> bool + Copy {
    move |index, key| {
        index.position(key[0].load(Relaxed)).is_some_and(|known| {
            known.plays_like(position) && known.provenance().distance() == position.provenance().distance()
        })
    }
}

impl Default for TranspositionTable {
    fn default() -> TranspositionTable {
        let index = Index { slots: zeroed(64), chunks: Vec::new(), positions: Vec::new() };
        let (records, positions, theories, boards) = Default::default();
        let shared = Shared { index: index.clone(), records, next: 1, positions, theories, boards };
        TranspositionTable::over(Arc::new(Mutex::new(shared)), index, Scores::default())
    }
}

impl TranspositionTable {
    fn over(shared: Arc<Mutex<Shared>>, index: Index, scores: Scores) -> TranspositionTable {
        let (by_type, path, listings, stand_ins, numbering, spares) = Default::default();
        TranspositionTable { shared, index, by_type, path, listings, stand_ins, numbering, scores, spares }
    }

    /// Another thread's way to the same records.
    pub fn sibling(&self) -> TranspositionTable {
        TranspositionTable::over(self.shared.clone(), self.index.clone(), self.scores.clone())
    }

    /// Whether dropping it would free much.
    pub fn is_large(&self) -> bool {
        self.index.chunks.len() > 1
    }

    /// The record with this key, which is made if there is none.
    #[inline(always)]
    pub fn intern(&mut self, budget: &Budget, key: &[[u8; 8]]) -> Computed<Id> {
        let hash = hash(key).into();
        self.index
            .find(hash, is_key(key))
            .or_else(|_| self.insert(budget, hash, is_key(key), |shared, place| shared.add(place, hash, key)))
    }

    fn intern_words<const N: usize>(&mut self, budget: &Budget, key: [u64; N]) -> Computed<Id> {
        self.intern(budget, &key.map(u64::to_le_bytes))
    }

    #[inline]
    pub(super) fn find_position(&self, position: &Position) -> Option<Id> {
        self.index.find(position.tree_hash() >> 32, is_position(position)).ok()
    }

    /// The same for a ruleset's position that has no variant. What is found is kept in a map of that type, which is then
    /// three misses of the processor's cache quicker.
    #[inline]
    pub(super) fn find_rules<R: Ruleset + Eq + std::hash::Hash>(&mut self, rules: R) -> Result<Id, R> {
        let Some(known) = self.by_type.iter_mut().find_map(|known| known.downcast_mut::<FxHashMap<R, Id>>()) else {
            self.by_type.push(Box::<FxHashMap<R, Id>>::default());
            return self.find_rules(rules);
        };
        if let Some(&id) = known.get(&rules) {
            return Ok(id);
        }
        let is_it = |known: &Position| known.provenance().is_written() && known.rules() == Some(&rules);
        let is_wanted = |index: &Index, key: &[AtomicU64]| index.position(key[0].load(Relaxed)).is_some_and(is_it);
        match self.index.find(hash_words(&[rules.digest()]) >> 32, is_wanted) {
            Ok(id) => Ok(*known.entry(rules).or_insert(id)),
            Err(_) => Err(rules),
        }
    }

    #[inline]
    pub(super) fn intern_position(&mut self, budget: &Budget, position: &Position) -> Computed<Id> {
        let hash = position.tree_hash() >> 32;
        let add = |shared: &mut Shared, place| {
            let number = shared.positions;
            shared.positions += 1;
            if number.is_multiple_of(CHUNK_POSITIONS) {
                shared.index.positions.push(std::iter::repeat_with(OnceLock::new).take(CHUNK_POSITIONS).collect());
            }
            shared.index.positions[number / CHUNK_POSITIONS][number % CHUNK_POSITIONS].get_or_init(|| position.clone());
            shared.add(place, hash, &[(POSITION | (number as u64) << 8).to_le_bytes()])
        };
        self.find_position(position).map_or_else(|| self.insert(budget, hash, is_position(position), add), Ok)
    }

    /// The record of a position plus a game.
    pub(super) fn couple(&mut self, budget: &Budget, position: Id, rest: Game) -> Computed<Id> {
        if rest == Game::ZERO {
            Ok(position)
        } else {
            self.intern_words(budget, [COUPLE | u64::from(position) << 8, rest.to_bits()])
        }
    }

    /// For terms in order.
    #[inline]
    pub(super) fn sum(&mut self, budget: &Budget, terms: &[Term]) -> Computed<Id> {
        let count = u32::try_from(terms.len()).ok().filter(|count| count >> 24 == 0).ok_or(Halt::Memory)?;
        let mut halves = SmallVec::<[u32; 16]>::from_slice(&[(SUM as u32 | count << 8).to_le()]);
        halves.extend(terms.iter().map(|term| term.0.to_le()).chain([0]));
        self.intern(budget, bytemuck::cast_slice::<u32, u8>(&halves).as_chunks().0)
    }

    #[inline]
    pub(super) fn packed(&mut self, budget: &Budget, board: usize, word: u128) -> Computed<Id> {
        self.intern_words(budget, [PACKED | (board as u64) << 8, word as u64, (word >> 64) as u64])
    }

    pub(super) fn board_number(&self, rules: &Arc<dyn PackedRules>) -> usize {
        place_among(&mut self.shared.lock().boards, rules, |known| known.same(&**rules as &dyn Any))
    }

    pub(super) fn board(&self, number: usize) -> Arc<dyn PackedRules> {
        self.shared.lock().boards[number].clone()
    }

    pub(super) fn theory_number(&self, theory: &Arc<dyn Theory>) -> u16 {
        place_among(&mut self.shared.lock().theories, theory, |known| known.same(&**theory as &dyn Any)) as u16
    }

    /// Where the answer to a question about a record is kept. Normal play and who-wins have room in the record itself.
    #[inline]
    pub(super) fn answer(&mut self, budget: &Budget, id: Id, question: Question) -> Computed<Record<'_>> {
        let Question::Of(theory, mover) = question else { return Ok(self.record(id)) };
        let id = self.result(budget, id, theory, mover)?;
        Ok(self.record(id))
    }

    #[inline]
    pub(super) fn result(&mut self, budget: &Budget, id: Id, theory: u16, mover: Option<Player>) -> Computed<Id> {
        let mover = mover.map_or(2, |player| player as u64);
        self.intern_words(budget, [RESULT | mover << 8 | u64::from(theory) << 16 | u64::from(id) << 32])
    }

    #[inline]
    pub fn is_of_rules(&mut self, id: Id) -> bool {
        self.words(id)[HEAD_WORDS].load(Relaxed) & 0xff >= FIRST_RULES
    }

    /// The position of a record that is just that.
    #[inline]
    pub(super) fn position(&mut self, id: Id) -> Option<&Position> {
        let first = self.words(id)[HEAD_WORDS].load(Relaxed);
        if first & 0xff == POSITION && self.index.position(first).is_none() {
            self.catch_up();
        }
        self.index.position(first)
    }

    #[inline]
    pub(super) fn meaning(&mut self, id: Id) -> Meaning {
        if let Some(position) = self.position(id) {
            return Meaning::Position(position.clone());
        }
        let key = &self.words(id)[HEAD_WORDS..];
        let word = |place: usize| key[place].load(Relaxed);
        match (word(0) & 0xff, word(0) >> 8) {
            (COUPLE, position) => Meaning::Couple(position as Id, Game::from_bits(word(1))),
            (SUM, rest) => {
                let halves = 1..=rest as usize & 0xff_ffff;
                Meaning::Sum(halves.map(|half| Term((word(half / 2) >> (half % 2 * 32)) as u32)).collect())
            }
            (PACKED, board) => Meaning::Packed(board as usize, u128::from(word(1)) | u128::from(word(2)) << 64),
            _ => Meaning::Rules,
        }
    }

    #[inline(never)]
    fn insert(
        &mut self,
        budget: &Budget,
        hash: u64,
        is_wanted: impl Fn(&Index, &[AtomicU64]) -> bool,
        add: impl FnOnce(&mut Shared, usize) -> Computed<Id>,
    ) -> Computed<Id> {
        let mut shared = self.shared.lock();
        let is_full = |shared: &Shared| 10 * shared.records > 7 * shared.index.slots.len();
        if is_full(&shared) {
            let growth = 2 * size_of_val(&shared.index.slots[..]);
            MutexGuard::unlocked(&mut shared, || budget.reserve(growth))?;
            if is_full(&shared) {
                shared.index.double();
            }
        }
        let id = shared.index.find(hash, is_wanted).or_else(|place| add(&mut shared, place))?;
        self.index.follow(&shared.index);
        Ok(id)
    }

    /// Sees the records that other threads have made.
    #[cold]
    fn catch_up(&mut self) {
        self.index.follow(&self.shared.lock().index);
    }

    #[inline(always)]
    fn words(&mut self, id: Id) -> &[AtomicU64] {
        if id as usize / CHUNK_WORDS >= self.index.chunks.len() {
            self.catch_up();
        }
        &self.index.chunks[id as usize / CHUNK_WORDS][id as usize % CHUNK_WORDS..]
    }

    #[inline(always)]
    pub fn record(&mut self, id: Id) -> Record<'_> {
        let words = &self.words(id)[..HEAD_WORDS];
        Record { flags: &words[0], found: &words[1] }
    }

    pub fn key(&mut self, id: Id) -> impl Iterator<Item = u64> {
        let words = self.words(id);
        let length = (words[0].load(Relaxed) >> LENGTH_SHIFT) as usize;
        words[HEAD_WORDS..][..length].iter().map(|word| word.load(Relaxed))
    }
}

impl Index {
    fn follow(&mut self, latest: &Index) {
        if !Arc::ptr_eq(&self.slots, &latest.slots) {
            self.slots = latest.slots.clone();
        }
        self.chunks.extend_from_slice(&latest.chunks[self.chunks.len()..]);
        self.positions.extend_from_slice(&latest.positions[self.positions.len()..]);
    }
}

impl Shared {
    fn add(&mut self, place: usize, hash: u64, key: &[[u8; 8]]) -> Computed<Id> {
        let length = HEAD_WORDS + key.len();
        if self.next % CHUNK_WORDS + length > CHUNK_WORDS {
            self.next = self.next.next_multiple_of(CHUNK_WORDS);
        }
        let id = Id::try_from(self.next).ok().filter(|&id| id < Term::NEGATED).ok_or(Halt::Memory)?;
        if self.next / CHUNK_WORDS == self.index.chunks.len() {
            self.index.chunks.push(zeroed(CHUNK_WORDS.max(length)));
        }
        let words = &self.index.chunks[self.next / CHUNK_WORDS][self.next % CHUNK_WORDS..];
        words[0].store((key.len() as u64) << LENGTH_SHIFT, Relaxed);
        words[HEAD_WORDS..].iter().zip(key).for_each(|(place, &word)| place.store(u64::from_le_bytes(word), Relaxed));
        self.index.slots[place].store(hash << 32 | u64::from(id), Release);
        // A record that is longer than a chunk has one to itself.
        self.next += length.min(CHUNK_WORDS);
        self.records += 1;
        Ok(id)
    }
}
