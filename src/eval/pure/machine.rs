//! One thread's state as it runs routines, and the steps that are too long or too rare for its inner loop.

use super::exchange::Allowance;
use super::keys::Key;
use super::light::{Heap, Light, Mark, Slice, Term};
use super::operators::offset;
use super::program::{Operation, Program, Register, Routine, WINDOW};
use super::table::{Id, Table};
use crate::budget::{Budget, Computed, Halt};
use crate::eval::{Interpreter, Run, Value};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Steps between two looks at the limits.
pub const FUEL: u32 = 2048;
/// The heap is looked at whenever it has grown by this much.
const GROWTH_BETWEEN_REVIEWS: usize = 1 << 20;
/// Nothing is freed within a call, so one that makes more than this is left to the interpreter.
const MOST_GARBAGE: usize = 24 << 20;
/// Places in the heap have 32 bits.
const LARGEST_HEAP: usize = 1 << 31;
/// Positions with one argument below this are found without a key.
const SMALL_ARGUMENTS: usize = 1 << 14;

const RESULT: Allowance = Allowance { items: 1 << 14, adopts_graphs: false };
/// The interpreter would have shared a part of a collection, so it is copied only if it is small.
pub const PART: Allowance = Allowance { items: 64, adopts_graphs: false };

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// An error, an effect, or something else that only the interpreter deals with.
    GaveUp,
    Halt(Halt),
}

pub type Ran<T> = Result<T, Stop>;

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        Stop::Halt(halt)
    }
}

/// Where a routine has got to.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub routine: u16,
    pub next: u16,
    /// Its first register.
    pub base: u32,
    /// The heap as it was at the start.
    pub mark: Mark,
}

impl Cursor {
    /// In place of a routine, for the interpreter as a caller.
    pub const OUTSIDE: u16 = u16::MAX;
}

pub struct Caller {
    pub at: Cursor,
    pub to: Register,
    /// Where the result is to be remembered, or zero.
    pub record: Id,
}

/// What a thread has learnt of a routine.
#[derive(Clone, Default)]
pub struct Habits {
    pub calls_in_progress: u32,
    /// Set once it has called itself, as in the interpreter.
    pub remembers: bool,
    /// A ruleset's positions by their one small argument; zero where there is none yet.
    pub positions: Vec<Id>,
}

#[derive(Default)]
pub struct Machine {
    pub heap: Heap,
    pub registers: Vec<Light>,
    /// The items of the comprehensions in progress.
    pub gathered: Vec<Light>,
    pub callers: Vec<Caller>,
    pub most_callers: usize,
    pub habits: Vec<Habits>,
    pub table: Table,
    pub key: Key,
    pub fuel: u32,
    pub next_review: usize,
    /// Whether what no longer matters may be left undone.
    pub is_hasty: bool,
    /// Set when the threads of a search are to stop.
    pub is_over: Option<Arc<AtomicBool>>,
}

/// Makes room for `more` items, asking the budget before a large buffer doubles.
#[inline]
pub fn make_room<T>(budget: &Budget, buffer: &mut Vec<T>, more: usize) -> Computed<()> {
    if buffer.capacity() - buffer.len() < more {
        budget.reserve_growth(buffer.len(), buffer.capacity(), more, size_of::<T>())?;
        buffer.reserve(more);
    }
    Ok(())
}

/// The result of the interpreter's work. An error or a warning is for it to find again, with its place.
pub fn ask<T>(it: &mut Interpreter, work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Ran<T> {
    let effects = it.output.effects;
    work(it).ok().filter(|_| it.output.effects == effects).ok_or(Stop::GaveUp)
}

impl Heap {
    /// The interpreter's result on these operands.
    #[inline(never)]
    pub(super) fn slowly(
        &mut self,
        it: &mut Interpreter,
        operands: &[Light],
        allowance: Allowance,
        work: &dyn Fn(&mut Interpreter, &[Value]) -> Run<Value>,
    ) -> Ran<Light> {
        let operands = operands.iter().map(|&operand| self.export(operand));
        let operands = operands.collect::<Option<smallvec::SmallVec<[Value; 4]>>>().ok_or(Stop::GaveUp)?;
        ask(it, |it| work(it, &operands)).map(|result| self.import(&result, allowance))
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        it: &mut Interpreter,
        operator: crate::syntax::tree::Operator,
        a: Light,
        b: Light,
    ) -> Ran<Light> {
        let slow = |it: &mut Interpreter, given: &[Value]| it.operate(operator, given[0].clone(), &given[1]);
        self.operate(operator, a, b).map_or_else(|| self.slowly(it, &[a, b], RESULT, &slow), Ok)
    }

    #[inline(never)]
    pub(super) fn holds(
        &mut self,
        it: &mut Interpreter,
        comparison: crate::syntax::tree::Comparison,
        a: Light,
        b: Light,
    ) -> Ran<bool> {
        if let Some(holds) = self.compare(comparison, a, b) {
            return Ok(holds);
        }
        let slow =
            |it: &mut Interpreter, given: &[Value]| it.compare(comparison, &given[0], &given[1]).map(Value::from);
        Ok(self.slowly(it, &[a, b], PART, &slow)? == Light::True)
    }

    #[inline(never)]
    pub(super) fn item(&mut self, it: &mut Interpreter, collection: Light, index: Light) -> Ran<Light> {
        let slow = |it: &mut Interpreter, given: &[Value]| it.index(&given[0], &given[1]);
        self.index(collection, index).map_or_else(|| self.slowly(it, &[collection, index], PART, &slow), Ok)
    }

    #[inline(never)]
    pub(super) fn range(&mut self, it: &mut Interpreter, a: Light, b: Light) -> Ran<Light> {
        self.slowly(it, &[a, b], PART, &|it, ends| {
            crate::eval::value::range::range(&it.engine.budget, &[ends[0].clone(), ends[1].clone(), Value::Integer(1)])
        })
    }

    /// A copy of a collection with one item changed. Nothing else holds the items of a light one.
    #[inline(never)]
    pub(super) fn with_item(&mut self, it: &mut Interpreter, list: Light, index: Light, item: Light) -> Ran<Light> {
        if let Some(items) = self.listed(list)
            && let Some(at) = offset(index, items.len())
        {
            let copy = self.copy_of(items);
            self.items[copy.places().start + at] = item;
            return Ok(Light::List(copy));
        }
        self.slowly(it, &[list, index, item], RESULT, &|it, given| {
            let mut whole = given[0].clone();
            *it.item_mut(&mut whole, &given[1], true)? = given[2].clone();
            Ok(whole)
        })
    }

    #[inline]
    pub(super) fn apply(&mut self, it: &mut Interpreter, operation: &Operation, arguments: &[Light]) -> Ran<Light> {
        (operation.quick)(self, arguments).map_or_else(|| self.slowly(it, arguments, RESULT, &operation.slow), Ok)
    }

    /// What a loop over the collection visits.
    #[inline(never)]
    pub(super) fn visited(&mut self, it: &mut Interpreter, collection: Light) -> Ran<Slice> {
        if let Some(items) = self.items_of(collection) {
            return Ok(items);
        }
        let collection = self.export(collection).ok_or(Stop::GaveUp)?;
        let is_short = |length: crate::number::UBig| length <= super::light::LONGEST.into();
        crate::eval::value::collections::length(&collection)
            .filter(|length| is_short(length.clone()))
            .ok_or(Stop::GaveUp)?;
        let items: Vec<Light> =
            ask(it, |it| it.items(&collection))?.iter().map(|item| self.import(item, PART)).collect();
        self.slice_of(items).ok_or(Stop::GaveUp)
    }

    /// An empty list or set, as `options` is.
    #[inline]
    pub(super) fn emptied(&self, options: Light) -> Option<Light> {
        match options {
            Light::List(_) | Light::Pair(_) | Light::Cells(_) => Some(Light::List(Slice::EMPTY)),
            Light::Set(_) | Light::Options(_) => Some(Light::Set(Slice::EMPTY)),
            Light::Heavy(place) => match self.heavy(place) {
                Value::List(_) => Some(Light::List(Slice::EMPTY)),
                Value::Set(_) => Some(Light::Set(Slice::EMPTY)),
                _ => None,
            },
            _ => None,
        }
    }
}

/// How a remembered result is kept in its word: in the lowest bits, which of these it is.
const INTEGER: u64 = 1;
const TRUTH: u64 = 2;
const RECORD: u64 = 3;
/// The heading of a result's key, which is no routine's number.
const RESULTS: usize = 1 << 16;

impl Machine {
    /// A machine for another thread, with the same constants and table.
    pub fn sibling(&self) -> Machine {
        let habits = self.habits.iter().map(|own| Habits { remembers: own.remembers, ..Habits::default() }).collect();
        let (heap, table, is_over) = (self.heap.clone(), self.table.clone(), self.is_over.clone());
        Machine {
            heap,
            table,
            habits,
            is_over,
            is_hasty: self.is_hasty,
            most_callers: self.most_callers,
            ..Machine::default()
        }
    }

    /// Forgets the calls that a stop has cut short.
    pub fn abandon_calls(&mut self) {
        self.callers.clear();
        self.gathered.clear();
        self.habits.iter_mut().for_each(|habits| habits.calls_in_progress = 0);
    }

    /// Looks at the limits, and at what the call that began at `mark` has made.
    #[cold]
    pub fn review(&mut self, budget: &Budget, mark: Mark) -> Ran<()> {
        self.fuel = FUEL;
        budget.poll()?;
        if self.is_over.as_ref().is_some_and(|is_over| is_over.load(Relaxed)) {
            return Err(Halt::Superseded.into());
        }
        let size = self.heap.size();
        if self.heap.size_since(mark) > MOST_GARBAGE || size.max(size_of_val(&self.gathered[..])) > LARGEST_HEAP {
            return Err(Stop::GaveUp);
        }
        self.next_review = size + GROWTH_BETWEEN_REVIEWS;
        if size > GROWTH_BETWEEN_REVIEWS {
            make_room(budget, &mut self.heap.items, 4 * GROWTH_BETWEEN_REVIEWS / size_of::<Light>())?;
            make_room(budget, &mut self.heap.bytes, 2 * GROWTH_BETWEEN_REVIEWS)?;
        }
        Ok(())
    }

    /// Makes sure that there is a whole window of registers from `base`.
    #[inline]
    pub fn widen(&mut self, budget: &Budget, base: usize) -> Ran<()> {
        if self.registers.len() < base + WINDOW { self.add_registers(budget, base) } else { Ok(()) }
    }

    #[cold]
    fn add_registers(&mut self, budget: &Budget, base: usize) -> Ran<()> {
        let wanted = Some(base + 2 * WINDOW).filter(|&wanted| u32::try_from(wanted).is_ok()).ok_or(Stop::GaveUp)?;
        let more = wanted - self.registers.len();
        make_room(budget, &mut self.registers, more)?;
        self.registers.resize(wanted, Light::Unset);
        Ok(())
    }

    /// Starts a routine whose arguments are in place.
    #[inline]
    pub fn start(&mut self, routine: &Routine, number: u16, base: usize, mark: Mark) -> Cursor {
        self.registers[base + routine.parameters..][..routine.template.len()].copy_from_slice(&routine.template);
        Cursor { routine: number, next: 0, base: base as u32, mark }
    }

    /// The record of a call whose arguments are in the registers from `first`.
    #[inline]
    pub fn record_of(&mut self, budget: &Budget, routine: &Routine, number: u16, first: usize) -> Ran<Id> {
        let arguments = &self.registers[first..first + routine.parameters];
        let key = self.key.of(&self.heap, &self.table, number.into(), arguments).ok_or(Stop::GaveUp)?;
        Ok(self.table.intern(budget, key)?)
    }

    #[inline(never)]
    pub fn position(&mut self, budget: &Budget, program: &Program, number: u16, first: usize) -> Ran<Light> {
        let routine = &program.routines[usize::from(number)];
        let id = self.record_of(budget, routine, number, first)?;
        if let (1, Light::Integer(n)) = (routine.parameters, self.registers[first])
            && let Ok(n @ ..SMALL_ARGUMENTS) = usize::try_from(n)
        {
            let positions = &mut self.habits[usize::from(number)].positions;
            positions.resize(positions.len().max(n + 1), 0);
            positions[n] = id;
        }
        Ok(Light::Position(Term::new(id, routine.is_symmetric)))
    }

    /// What a call gave, if it has been made.
    #[inline]
    pub fn recall(&mut self, record: Id) -> Ran<Option<Light>> {
        let word = self.table.record(record).found.load(std::sync::atomic::Ordering::Acquire);
        Ok(match word & 3 {
            0 => None,
            INTEGER => Some(Light::Integer(word as i64 >> 2)),
            TRUTH => Some((word >> 2 != 0).into()),
            _ => {
                self.key.open(&mut self.table, (word >> 2) as Id);
                Some(self.key.read(&mut self.heap, &self.table).ok_or(Stop::GaveUp)?)
            }
        })
    }

    /// Remembers a call's result, and frees all else that the call made.
    #[inline(never)]
    pub fn remember(&mut self, budget: &Budget, record: Id, result: Light, mark: Mark) -> Ran<Light> {
        let word = match result {
            Light::Integer(n) if n << 2 >> 2 == n => (n << 2) as u64 | INTEGER,
            Light::True | Light::False => u64::from(result == Light::True) << 2 | TRUTH,
            _ => u64::from(self.stored(budget, result)?) << 2 | RECORD,
        };
        self.table.record(record).found.store(word, std::sync::atomic::Ordering::Release);
        self.heap.release(mark);
        self.recall(record)?.ok_or(Stop::GaveUp)
    }

    /// A record whose key is the value. One that is too long for a key is kept as a heavy value.
    fn stored(&mut self, budget: &Budget, value: Light) -> Ran<Id> {
        if let Some(key) = self.key.of(&self.heap, &self.table, RESULTS, &[value]) {
            return Ok(self.table.intern(budget, key)?);
        }
        let heavy = self.heap.export(value).map(|value| self.heap.weigh_down(value)).ok_or(Stop::GaveUp)?;
        let key = self.key.of(&self.heap, &self.table, RESULTS, &[heavy]).ok_or(Stop::GaveUp)?;
        Ok(self.table.intern(budget, key)?)
    }
}
