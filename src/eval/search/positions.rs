//! One thread's way between positions and their records.

use super::table::{Id, Table};
use super::tally::Question;
use super::terms::{Star, Term, Terms};
use crate::budget::Computed;
use crate::eval::function::{Closure, Handle};
use crate::eval::keys::{Key, Reader};
use crate::eval::memo::hash_of;
use crate::eval::scripted::terms::Purpose;
use crate::eval::scripted::{self, Scripted};
use crate::eval::value::subgraph::Subgraph;
use crate::eval::{Interpreter, Run, Value};
use crate::position::Position;
use crate::theory::short::{Engine, Game};
use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// The headings of keys. Later ones are the numbers of rulesets.
const COUPLE: u64 = 0;
const SUM: u64 = 1;
const FOREIGN: u64 = 2;
const FIRST_RULES: u64 = 3;

/// Up to three naturals that have this many bits between them have a place in [`Rules::dense`].
const PLACE_BITS: usize = 21;
/// That is kept to so many places for each position that has been looked up.
const PLACES_PER_POSITION: usize = 48;
/// Rows are this much more than a power of two apart, or a column would crowd into one set of the processor's cache.
const PADDING: usize = 8;

/// What a record stands for.
pub(super) enum Meaning {
    /// A ruleset by its place in [`Positions::rules`], and its arguments.
    Rules(usize, SmallVec<[Value; 4]>),
    Couple(Id, Game),
    /// In misère play: a sum, and a part of one that is no user's position.
    Sum(Terms),
    Foreign(Position),
}

/// The position that a ruleset's call gives.
pub type Called = (Term, Star);

pub(super) struct Rules {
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
}

#[derive(Default)]
pub struct Positions {
    pub(super) epoch: u64,
    /// No other table has had this number.
    edition: u64,
    pub(super) table: Table,
    key: Key,
    pub(super) rules: Vec<Rules>,
    /// Places in that: the one last used, by the addresses of ruleset and era, and by heading.
    last: usize,
    by_address: FxHashMap<[usize; 2], usize>,
    by_heading: FxHashMap<u64, usize>,
    mirror: Mirror,
    /// The line of play, through any questions that rules have asked.
    pub(super) path: IndexSet<(Id, Question), FxBuildHasher>,
    pub(super) listings: FxHashMap<Id, triomphe::Arc<super::misere::Listing>>,
    pub(super) numbering: super::chart::Numbering,
    pub(super) spare: Option<Box<super::line::Line>>,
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
    fn number(&mut self, table: &Table, value: &Value) -> u64 {
        let hash = hash_of(std::slice::from_ref(value));
        let known = self.numbers.find(hash, |(own, number)| *own == hash && self.values[number].is_identical(value));
        known
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let number = table.number(hash, value);
                self.value(table, number);
                self.numbers.insert_unique(hash, (hash, number), |known| known.0).get().1
            })
            .into()
    }

    /// Each part of a graph counts a reference to the whole, so a thread has a whole of its own.
    fn value(&mut self, table: &Table, number: u32) -> &Value {
        self.values.entry(number).or_insert_with(|| match table.numbered(number) {
            Value::Graph(graph) => Subgraph::value(graph.graph().clone()),
            other => other,
        })
    }
}

impl Positions {
    pub(super) fn new(epoch: u64) -> Positions {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        Positions { epoch, edition: EDITIONS.fetch_add(1, Relaxed), ..Positions::default() }
    }

    /// Another thread's way to the same records.
    pub(super) fn sibling(&self) -> Positions {
        Positions { epoch: self.epoch, table: self.table.clone(), ..Positions::default() }
    }

    #[inline]
    fn place_of(&mut self, closure: &Arc<Closure>, era: Option<&Arc<Closure>>) -> usize {
        let address = [Arc::as_ptr(closure).addr(), era.map_or(0, |era| Arc::as_ptr(era).addr())];
        if era.is_none() && self.rules.get(self.last).is_some_and(|last| last.at_hand.0 == address[0]) {
            return self.last;
        }
        self.by_address.get(&address).copied().unwrap_or_else(|| {
            let both = [closure].into_iter().chain(era).map(|closure| Value::Function(closure.clone())).collect();
            let heading = FIRST_RULES + self.mirror.number(&self.table, &both);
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
            let both = self.mirror.value(&self.table, (heading - FIRST_RULES) as u32).clone();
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
        self.look_up(engine, self.last, dense_place(count, &argument), (0..count).map(argument))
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
        arguments: impl Iterator<Item = &'a Value>,
    ) -> Computed<Option<Called>> {
        let Positions { key, table, mirror, .. } = self;
        let rules = &mut self.rules[rules];
        if let Some(known) = place.and_then(|place| rules.dense.get_mut(place)).filter(|(term, _)| term.0 != 0) {
            known.1 = table.record(known.0.id()).star();
            return Ok(Some(*known));
        }
        key.begin(rules.heading);
        for argument in arguments {
            if !key.write_argument(engine, argument, &mut |value| mirror.number(table, value)) {
                return Ok(None);
            }
        }
        let id = table.intern(&engine.budget, key.words())?;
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

    pub(super) fn rules_of(&mut self, id: Id) -> Option<&Rules> {
        let heading = Reader(&self.table.key(id).next()?.to_le_bytes()).number();
        let place = (heading >= FIRST_RULES).then(|| self.place_by_heading(heading))?;
        Some(&self.rules[place])
    }

    pub(super) fn is_symmetric(&mut self, id: Id) -> bool {
        self.rules_of(id).is_some_and(|rules| rules.handle.closure().is_symmetric())
    }

    /// A rough measure of how hard a position is, and then a number that breaks ties in the same way on every run.
    pub(super) fn bulk(&mut self, id: Id) -> [u64; 2] {
        let words = self.bytes(id);
        let mut reader = Reader(bytemuck::cast_slice(&words));
        reader.number();
        reader.bulk()
    }

    fn of_numbers(&mut self, engine: &Engine, heading: u64, numbers: impl IntoIterator<Item = u64>) -> Run<Id> {
        self.key.begin(heading);
        numbers.into_iter().for_each(|number| self.key.write_number(number));
        Ok(self.table.intern(&engine.budget, self.key.words())?)
    }
}

impl Interpreter {
    fn engine_and_positions(&mut self) -> (&Engine, &mut Positions) {
        (&self.engine, self.positions.as_mut().expect("terms exist only during a search"))
    }

    /// The position of a ruleset, with an argument in any form for each parameter.
    pub(in crate::eval) fn term_of(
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

    pub(super) fn record_of(&mut self, Scripted { closure, era, arguments }: &Scripted) -> Run<Id> {
        self.term_of(closure, era.as_ref(), arguments).map(Term::id)
    }

    /// The record of a position plus a game.
    pub(super) fn couple(&mut self, position: Id, rest: Game) -> Run<Id> {
        let (engine, positions) = self.engine_and_positions();
        if rest == Game::ZERO {
            Ok(position)
        } else {
            positions.of_numbers(engine, COUPLE, [position.into(), rest.to_bits()])
        }
    }

    /// For terms in order.
    #[inline]
    pub(super) fn record_of_sum(&mut self, terms: &[Term]) -> Run<Id> {
        let (engine, positions) = self.engine_and_positions();
        let steps = terms.iter().scan(0, |before, term| Some(u64::from(term.0 - std::mem::replace(before, term.0))));
        positions.of_numbers(engine, SUM, [terms.len() as u64].into_iter().chain(steps))
    }

    pub(super) fn record_of_foreign(&mut self, position: &Position) -> Run<Id> {
        let (engine, positions) = self.engine_and_positions();
        let number = positions.mirror.number(&positions.table, &position.clone().into());
        positions.of_numbers(engine, FOREIGN, [number])
    }

    #[inline]
    pub(super) fn meaning(&mut self, id: Id) -> Run<Meaning> {
        fn numbered(it: &mut Interpreter, number: u64) -> Value {
            let positions = it.positions();
            positions.mirror.value(&positions.table, number as u32).clone()
        }
        let words = self.positions().bytes(id);
        let mut reader = Reader(bytemuck::cast_slice(&words));
        Ok(match reader.number() {
            COUPLE => Meaning::Couple(reader.number() as Id, Game::from_bits(reader.number())),
            SUM => {
                let (count, mut term) = (reader.number(), 0);
                Meaning::Sum(
                    (0..count)
                        .map(|_| {
                            term += reader.number() as u32;
                            Term(term)
                        })
                        .collect(),
                )
            }
            FOREIGN => {
                let position = numbered(self, reader.number());
                Meaning::Foreign(self.position(&position)?)
            }
            heading => {
                let (rules, mut arguments) = (self.positions().place_by_heading(heading), SmallVec::new());
                for _ in 0..self.positions().rules[rules].handle.closure().function.parameters.len() {
                    arguments.push(reader.value(self, numbered)?);
                }
                Meaning::Rules(rules, arguments)
            }
        })
    }

    /// The position that a record stands for, without the game of a couple.
    pub(super) fn position_of(&mut self, id: Id) -> Run<Position> {
        match self.meaning(id)? {
            Meaning::Rules(rules, arguments) => {
                let Rules { handle, era, .. } = &self.positions().rules[rules];
                let (closure, era) = (handle.closure().clone(), era.clone());
                scripted::general_position(self, closure, era, arguments.into_iter().collect())
            }
            Meaning::Couple(position, _) => self.position_of(position),
            Meaning::Sum(terms) => self.position_of_terms(&terms),
            Meaning::Foreign(position) => Ok(position),
        }
    }
}
