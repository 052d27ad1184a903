//! Finding positions and remembered calls by their arguments.

use super::keys::Key;
use super::light::{Heap, Light, Mark, Term};
use super::machine::{Ran, Stop};
use super::program::Routine;
use super::table::{Id, Table};
use crate::budget::Budget;
use std::sync::atomic::Ordering::{Acquire, Release};

/// How a remembered result is kept in its word: in the lowest bits, which of these it is.
const INTEGER: u64 = 1;
const TRUTH: u64 = 2;
const RECORD: u64 = 3;
/// The headings of a result's key and a couple's, which are no routine's number.
const RESULTS: usize = 1 << 16;
pub const COUPLES: usize = RESULTS + 1;
/// Up to three naturals that have this many bits between them have a place in [`Habits::at_hand`].
const PLACE_BITS: usize = 18;

/// What a thread has learnt of a routine.
#[derive(Clone, Default)]
pub struct Habits {
    pub calls_in_progress: u32,
    /// Set once it has called itself, as in the interpreter.
    pub remembers: bool,
    /// For small arguments, a ruleset's record or a function's word, or zero. Near arguments are near here, and so
    /// mostly in the processor's cache, which in the table they are not.
    at_hand: Vec<u32>,
}

#[inline(always)]
fn place_of(arguments: &[Light]) -> Option<usize> {
    let small = |n: i64, count: usize| usize::try_from(n).ok().filter(|n| n >> (PLACE_BITS / count) == 0);
    match *arguments {
        [Light::Integer(n)] => small(n, 1),
        [Light::Integer(a), Light::Integer(b)] => Some(small(a, 2)? << (PLACE_BITS / 2) | small(b, 2)?),
        [Light::Integer(a), Light::Integer(b), Light::Integer(c)] => {
            Some((small(a, 3)? << (PLACE_BITS / 3) | small(b, 3)?) << (PLACE_BITS / 3) | small(c, 3)?)
        }
        _ => None,
    }
}

impl Habits {
    #[inline(always)]
    fn get(&self, arguments: &[Light]) -> Option<u32> {
        self.at_hand.get(place_of(arguments)?).copied().filter(|&known| known != 0)
    }

    #[inline]
    fn keep(&mut self, arguments: &[Light], known: u64) {
        if let (Some(place), Ok(known)) = (place_of(arguments), known.try_into()) {
            self.at_hand.resize(self.at_hand.len().max(place + 1), 0);
            self.at_hand[place] = known;
        }
    }
}

#[inline(always)]
fn unboxed(word: u64) -> Option<Light> {
    match word & 3 {
        INTEGER => Some(Light::Integer(word as i64 >> 2)),
        TRUTH => Some((word >> 2 != 0).into()),
        _ => None,
    }
}

/// One thread's way to the table.
#[derive(Default)]
pub struct Memory {
    pub habits: Vec<Habits>,
    pub table: Table,
    pub key: Key,
}

impl Memory {
    pub fn sibling(&self) -> Memory {
        let habits = self.habits.iter().map(|own| Habits { remembers: own.remembers, ..Habits::default() }).collect();
        Memory { habits, table: self.table.clone(), key: Key::default() }
    }

    #[inline]
    pub fn record_of(&mut self, budget: &Budget, heap: &Heap, heading: usize, arguments: &[Light]) -> Ran<Id> {
        let key = self.key.of(heap, &self.table, heading, arguments).ok_or(Stop::GaveUp)?;
        Ok(self.table.intern(budget, key)?)
    }

    /// The position of a ruleset whose arguments are the first of these.
    #[inline(always)]
    pub fn position(&mut self, budget: &Budget, heap: &Heap, routine: &Routine, registers: &[Light]) -> Ran<Light> {
        let arguments = &registers[..routine.parameters];
        let id = match self.habits[routine.number].get(arguments) {
            Some(id) => id,
            None => self.find_position(budget, heap, routine.number, arguments)?,
        };
        Ok(Light::Position(Term::new(id, routine.is_symmetric)))
    }

    #[inline(never)]
    fn find_position(&mut self, budget: &Budget, heap: &Heap, number: usize, arguments: &[Light]) -> Ran<Id> {
        let id = self.record_of(budget, heap, number, arguments)?;
        self.habits[number].keep(arguments, id.into());
        Ok(id)
    }

    /// What a call gave, if that is known without a look at the table.
    #[inline(always)]
    pub fn result_at_hand(&self, routine: &Routine, registers: &[Light]) -> Option<Light> {
        let habits = Some(&self.habits[routine.number]).filter(|habits| habits.remembers)?;
        unboxed(habits.get(&registers[..routine.parameters])?.into())
    }

    /// What a call gave, or else the record in which to remember that.
    #[inline(never)]
    pub fn recall(
        &mut self,
        budget: &Budget,
        heap: &mut Heap,
        number: usize,
        arguments: &[Light],
    ) -> Ran<Result<Light, Id>> {
        let record = self.record_of(budget, heap, number, arguments)?;
        Ok(match self.table.record(record).found.load(Acquire) {
            0 => Err(record),
            word => {
                self.habits[number].keep(arguments, word);
                Ok(self.result(heap, word)?)
            }
        })
    }

    #[inline]
    fn result(&mut self, heap: &mut Heap, word: u64) -> Ran<Light> {
        let stored = || {
            self.key.open(&mut self.table, (word >> 2) as Id);
            self.key.read(heap, &self.table)
        };
        unboxed(word).or_else(stored).ok_or(Stop::GaveUp)
    }

    /// Remembers a call's result, and frees all else that the call made since the mark.
    #[inline(never)]
    pub fn remember(&mut self, budget: &Budget, heap: &mut Heap, record: Id, result: Light, mark: Mark) -> Ran<Light> {
        let word = match result {
            Light::Integer(n) if n << 2 >> 2 == n => (n << 2) as u64 | INTEGER,
            Light::True | Light::False => u64::from(result == Light::True) << 2 | TRUTH,
            _ => u64::from(self.stored(budget, heap, result)?) << 2 | RECORD,
        };
        self.table.record(record).found.store(word, Release);
        heap.release(mark);
        self.result(heap, word)
    }

    /// A record whose key is the value. One that is too long for a key is kept as a heavy value.
    fn stored(&mut self, budget: &Budget, heap: &mut Heap, value: Light) -> Ran<Id> {
        match self.record_of(budget, heap, RESULTS, &[value]) {
            Err(Stop::GaveUp) => {
                let heavy = heap.export(value).map(|value| heap.weigh_down(value)).ok_or(Stop::GaveUp)?;
                self.record_of(budget, heap, RESULTS, &[heavy])
            }
            record => record,
        }
    }
}
