//! One thread's way between users' positions and their records in the transposition table.

use crate::language::eval::function::{Closure, Handle};
use crate::language::eval::keys::{self, Key, Reader};
use crate::language::eval::memo::hash_of;
use crate::language::eval::scripted::move_names::Purpose;
use crate::language::eval::scripted::{self, Scripted};
use crate::language::eval::value::subgraph::Subgraph;
use crate::language::eval::{Interpreter, Run, Value};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::{Fingerprint, fingerprint_of_bytes};
use crate::search::Position;
use crate::search::table::{FIRST_RULES, Id, Star, Term, TranspositionTable};
use crate::theory::short::Engine;
use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// Up to three naturals that have this many bits between them have a place in [`Rules::dense`].
const PLACE_BITS: usize = 21;
/// That is kept to so many places for each position that has been looked up.
const PLACES_PER_POSITION: usize = 48;
/// Rows are this much more than a power of two apart, or a column would crowd into one set of the processor's cache.
const PADDING: usize = 8;

/// The position that a ruleset's call gives.
pub type Called = (Term, Star);

pub struct Rules {
    pub handle: Handle,
    /// See [`Scripted`].
    pub era: Option<Arc<Closure>>,
    heading: u64,
    /// The ruleset's address and its number of parameters, unless it has an era or is loopy.
    at_hand: (usize, u8),
    /// For small arguments, the record or no term. Near arguments are near here, and so mostly in the processor's cache.
    dense: Vec<Called>,
    looked_up: usize,
}

/// Where a position was last found, for one who offers it again and again.
#[derive(Default)]
pub struct Bookmark {
    edition: AtomicU64,
    term: AtomicU32,
}

/// This thread's copies of the values that keys mention by number.
#[derive(Default)]
struct Mirror {
    values: FxHashMap<u32, Value>,
    numbers: HashTable<(u64, u32)>,
    shared: Arc<Mutex<Numbered>>,
}

/// Those of all threads, and their numbers by their hashes.
#[derive(Default)]
struct Numbered {
    values: Vec<Value>,
    numbers: HashTable<(u64, u32)>,
}

impl Numbered {
    fn number(&mut self, hash: u64, value: &Value) -> u32 {
        let Numbered { values, numbers } = self;
        let is_it = |&(own, number): &(u64, u32)| own == hash && values[number as usize].is_identical(value);
        numbers.find(hash, is_it).map(|known| known.1).unwrap_or_else(|| {
            values.push(value.clone());
            numbers.insert_unique(hash, (hash, values.len() as u32 - 1), |known| known.0).get().1
        })
    }
}

#[derive(Default)]
pub struct Positions {
    pub epoch: u64,
    /// No other table has had this number.
    edition: u64,
    pub table: TranspositionTable,
    key: Key,
    pub rules: Vec<Rules>,
    /// Places in that: the one last used, by the addresses of ruleset and era, and by heading.
    last: usize,
    by_address: FxHashMap<[usize; 2], usize>,
    by_heading: FxHashMap<u64, usize>,
    mirror: Mirror,
    /// For the cache on disk: those of functions by their addresses, and of the values that keys mention by number.
    pub fingerprints: FxHashMap<usize, (Arc<Closure>, Option<Fingerprint>)>,
    numbered_fingerprints: FxHashMap<u32, Option<Fingerprint>>,
}

#[inline(always)]
fn dense_place<'a>(count: usize, argument: impl Fn(usize) -> &'a Value) -> Option<usize> {
    let add = |before: usize, place: usize, count: usize| match *argument(place) {
        Value::Integer(n) if (n as u64) < 1 << (PLACE_BITS / count) => {
            Some(before * ((1 << (PLACE_BITS / count)) + PADDING) + n as usize)
        }
        _ => None,
    };
    match count {
        1 => add(0, 0, 1),
        2 => add(add(0, 0, 2)?, 1, 2),
        _ if count != 3 => None,
        _ => add(add(add(0, 0, 3)?, 1, 3)?, 2, 3),
    }
}

impl Mirror {
    fn number(&mut self, value: &Value) -> u64 {
        let hash = hash_of(std::slice::from_ref(value));
        let known = self.numbers.find(hash, |(own, number)| *own == hash && self.values[number].is_identical(value));
        known
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let number = self.shared.lock().number(hash, value);
                self.value(number);
                self.numbers.insert_unique(hash, (hash, number), |known| known.0).get().1
            })
            .into()
    }

    /// Each part of a graph counts a reference to the whole, so a thread has a whole of its own.
    fn value(&mut self, number: u32) -> &Value {
        self.values.entry(number).or_insert_with(|| match self.shared.lock().values[number as usize].clone() {
            Value::Graph(graph) => Subgraph::value(graph.graph().clone()),
            other => other,
        })
    }
}

impl Positions {
    pub fn new(epoch: u64) -> Positions {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        Positions { epoch, edition: EDITIONS.fetch_add(1, Relaxed), ..Positions::default() }
    }

    /// Another thread's way to the same records.
    pub fn sibling(&self) -> Positions {
        Positions {
            epoch: self.epoch,
            table: self.table.sibling(),
            fingerprints: self.fingerprints.clone(),
            mirror: Mirror { shared: self.mirror.shared.clone(), ..Mirror::default() },
            ..Positions::default()
        }
    }

    #[inline]
    fn place_of(&mut self, closure: &Arc<Closure>, era: Option<&Arc<Closure>>) -> usize {
        let address = [Arc::as_ptr(closure).addr(), era.map_or(0, |era| Arc::as_ptr(era).addr())];
        if era.is_none() && self.rules.get(self.last).is_some_and(|last| last.at_hand.0 == address[0]) {
            return self.last;
        }
        self.by_address.get(&address).copied().unwrap_or_else(|| {
            let both = [closure].into_iter().chain(era).map(|closure| Value::Function(closure.clone())).collect();
            let heading = FIRST_RULES + self.mirror.number(&both);
            self.by_address.insert(address, self.rules.len());
            self.by_heading.insert(heading, self.rules.len());
            let (handle, count) = (Handle::private(closure.clone()), closure.function.parameters.len().min(4) as u8);
            let at_hand = (if era.is_none() { address[0] } else { 0 }, if closure.is_loopy() { 0 } else { count });
            self.rules.push(Rules { handle, era: era.cloned(), heading, at_hand, dense: Vec::new(), looked_up: 0 });
            self.rules.len() - 1
        })
    }

    #[inline]
    fn place_by_heading(&mut self, heading: u64) -> usize {
        if self.rules.get(self.last).is_some_and(|last| last.heading == heading) {
            return self.last;
        }
        self.by_heading.get(&heading).copied().unwrap_or_else(|| {
            let both = self.mirror.value((heading - FIRST_RULES) as u32).clone();
            let mut both = both.parts().filter_map(Value::as_closure);
            self.place_of(both.next().expect("a heading is a ruleset's"), both.next())
        })
    }

    /// Whether this is the ruleset that was last called, and these are all of its arguments.
    #[inline(always)]
    pub fn has_at_hand(&self, closure: &Arc<Closure>, count: u8) -> bool {
        self.rules.get(self.last).is_some_and(|rules| rules.at_hand == (Arc::as_ptr(closure).addr(), count))
    }

    /// Its position, if the arguments are small and have been seen. The star may have become known since.
    #[inline(always)]
    pub fn term_at_hand<'a>(&self, count: u8, argument: impl Fn(usize) -> &'a Value) -> Option<Called> {
        let place = dense_place(count.into(), argument)?;
        self.rules.get(self.last)?.dense.get(place).copied().filter(|(term, _)| term.0 != 0)
    }

    /// Its position, unless the arguments must be unpacked first.
    #[inline(always)]
    pub fn look_up_at_hand<'a>(
        &mut self,
        engine: &Engine,
        count: usize,
        argument: impl Fn(usize) -> &'a Value,
    ) -> Computed<Option<Called>> {
        self.look_up(engine, self.last, dense_place(count, &argument), (0..count).map(&argument))
    }

    /// The position of a ruleset's call, unless its arguments must be arranged or unpacked first.
    #[inline(always)]
    pub fn term_at_once<'a>(
        &mut self,
        engine: &Engine,
        closure: &Arc<Closure>,
        count: usize,
        argument: impl Fn(usize) -> &'a Value,
    ) -> Computed<Option<Called>> {
        self.last = self.place_of(closure, None);
        if count != closure.function.parameters.len() {
            return Ok(None);
        }
        self.look_up_at_hand(engine, count, argument)
    }

    #[inline(always)]
    fn look_up<'a>(
        &mut self,
        engine: &Engine,
        rules: usize,
        place: Option<usize>,
        arguments: impl Iterator<Item = &'a Value> + Clone,
    ) -> Computed<Option<Called>> {
        let Positions { key, table, mirror, .. } = self;
        let rules = &mut self.rules[rules];
        if let Some(known) = place.and_then(|place| rules.dense.get_mut(place)).filter(|(term, _)| term.0 != 0) {
            known.1 = table.record(known.0.id()).star();
            return Ok(Some(*known));
        }
        let id = match keys::short(rules.heading, arguments.clone()) {
            Some(([word, _], 1)) => table.intern(&engine.budget, &[word])?,
            Some((words, _)) => table.intern(&engine.budget, &words)?,
            None => {
                key.begin(rules.heading);
                for argument in arguments {
                    if !key.write_argument(engine, argument, &mut |value| mirror.number(value)) {
                        return Ok(None);
                    }
                }
                table.intern(&engine.budget, key.words())?
            }
        };
        let called = (Term(id), table.record(id).star());
        rules.looked_up += 1;
        if let Some(place) = place.filter(|&place| place / PLACES_PER_POSITION < rules.looked_up) {
            if place >= rules.dense.len() {
                rules.dense.resize(place + 1, (Term(0), Star::UNKNOWN));
            }
            rules.dense[place] = called;
        }
        Ok(Some(called))
    }

    fn bytes(&mut self, id: Id) -> SmallVec<[u64; 16]> {
        self.table.key(id).map(u64::to_le).collect()
    }

    pub fn rules_of(&mut self, id: Id) -> Option<&Rules> {
        let heading = Reader(&self.table.key(id).next()?.to_le_bytes()).number();
        let place = (heading >= FIRST_RULES).then(|| self.place_by_heading(heading))?;
        Some(&self.rules[place])
    }

    pub fn is_symmetric(&mut self, id: Id) -> bool {
        self.rules_of(id).is_some_and(|rules| rules.handle.closure().is_symmetric())
    }

    /// A rough measure of how hard a position is, and then a number that breaks ties in the same way on every run.
    pub fn bulk(&mut self, id: Id) -> [u64; 2] {
        let words = self.bytes(id);
        let mut reader = Reader(bytemuck::cast_slice(&words));
        reader.number();
        reader.bulk()
    }
}

impl Interpreter {
    #[inline(always)]
    pub fn positions(&mut self) -> &mut Positions {
        self.engine_and_positions().1
    }

    #[inline(always)]
    pub fn engine_and_positions(&mut self) -> (&Engine, &mut Positions) {
        (&self.engine, self.positions.as_mut().expect("terms exist only during a search"))
    }

    /// The position of a ruleset, with an argument in any form for each parameter.
    pub(in crate::language::eval) fn term_of(
        &mut self,
        closure: &Arc<Closure>,
        era: Option<&Arc<Closure>>,
        arguments: &[Value],
    ) -> Run<Term> {
        let (engine, positions) = self.engine_and_positions();
        let (rules, place) =
            (positions.place_of(closure, era), dense_place(arguments.len(), |place| &arguments[place]));
        if let Some((term, _)) = positions.look_up(engine, rules, place, arguments.iter())? {
            return Ok(term);
        }
        let general = arguments
            .iter()
            .map(|argument| Ok(self.unpacked(argument)?.into_owned()))
            .collect::<Run<scripted::Key>>()?;
        self.term_of(closure, era, &general)
    }

    /// The position of a ruleset's `call`, packed if a search of short games, or else of loopy ones, would have it so.
    #[inline]
    pub fn bookmarked(
        &mut self,
        bookmark: &Bookmark,
        takes_loopy: bool,
        call: impl FnOnce(&mut Interpreter) -> Run<(Value, scripted::Key)>,
    ) -> Run<Option<Value>> {
        let Some(positions) = self.positions.as_ref().filter(|_| self.frames.purpose == Purpose::Search) else {
            return Ok(None);
        };
        let edition = 2 * positions.edition + u64::from(takes_loopy);
        if bookmark.edition.load(Relaxed) != edition {
            let (ruleset, arguments) = call(self)?;
            let is_taken = |closure: &&Arc<Closure>| {
                closure.is_ruleset()
                    && closure.function.parameters.len() == arguments.len()
                    && (takes_loopy || !closure.is_loopy())
            };
            let Some(closure) = ruleset.as_closure().filter(is_taken) else { return Ok(None) };
            bookmark.term.store(self.term_of(closure, None, &arguments)?.0, Relaxed);
            bookmark.edition.store(edition, Relaxed);
        }
        Ok(Some(Term(bookmark.term.load(Relaxed)).into()))
    }

    pub fn scripted_record(&mut self, Scripted { closure, era, arguments }: &Scripted) -> Run<Id> {
        self.term_of(closure, era.as_ref(), arguments).map(Term::id)
    }

    /// A record's ruleset, by its place in [`Positions::rules`], and its arguments.
    #[inline]
    pub fn call_of(&mut self, id: Id) -> Run<(usize, SmallVec<[Value; 4]>)> {
        let numbered = |it: &mut Interpreter, number: u64| it.positions().mirror.value(number as u32).clone();
        let words = self.positions().bytes(id);
        let mut reader = Reader(bytemuck::cast_slice(&words));
        let (rules, mut arguments) = (self.positions().place_by_heading(reader.number()), SmallVec::new());
        for _ in 0..self.positions().rules[rules].handle.closure().function.parameters.len() {
            arguments.push(reader.value(self, numbered)?);
        }
        Ok((rules, arguments))
    }

    pub(super) fn fingerprint_of(&mut self, value: &Value) -> Run<Option<Fingerprint>> {
        if self.options.remembers() && self.frames.era.is_none() {
            (self.language.fingerprint)(self, value)
        } else {
            Ok(None)
        }
    }

    fn fingerprint_of_numbered(&mut self, number: u32) -> Run<Option<Fingerprint>> {
        if let Some(&known) = self.positions().numbered_fingerprints.get(&number) {
            return Ok(known);
        }
        let value = self.positions().mirror.value(number).clone();
        let found = self.fingerprint_of(&value)?;
        Ok(*self.positions().numbered_fingerprints.entry(number).or_insert(found))
    }

    /// That of a record's ruleset, with or without its arguments.
    pub(super) fn fingerprint_of_key(&mut self, id: Id, with_arguments: bool) -> Run<Option<Fingerprint>> {
        if !cfg!(feature = "native") {
            return Ok(None);
        }
        let words = self.positions().bytes(id);
        let (mut reader, mut bytes) = (Reader(bytemuck::cast_slice(&words)), SmallVec::<[u8; 128]>::new());
        let mut number = Some(reader.number() - FIRST_RULES);
        while let Some(own) = number {
            let Some(fingerprint) = self.fingerprint_of_numbered(own as u32)? else { return Ok(None) };
            bytes.extend_from_slice(&fingerprint.to_le_bytes());
            number = with_arguments.then(|| reader.up_to_numbered(|part| bytes.extend_from_slice(part))).flatten();
        }
        // The padding depends on the lengths of the numbers that have been replaced. No key is the start of another.
        let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        Ok(Some(fingerprint_of_bytes(&bytes[..end])))
    }

    pub fn scripted_position(&mut self, id: Id) -> Run<Position> {
        let (rules, arguments) = self.call_of(id)?;
        let Rules { handle, era, .. } = &self.positions().rules[rules];
        let (closure, era) = (handle.closure().clone(), era.clone());
        scripted::general_position(self, closure, era, arguments.into_iter().collect())
    }
}
