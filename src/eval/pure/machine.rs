//! One thread's state as it runs routines, and the steps that are too long or too rare for its inner loop.

use super::light::{Heap, Light, Mark};
use super::memory::Memory;
use super::program::{Program, Register, Routine, WINDOW};
use super::table::Id;
use crate::budget::{Budget, Computed, Halt};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Steps between two looks at the limits.
pub const FUEL: i32 = 512;
/// They are looked at after this much of [`Heap::toil`] too.
const TOIL_BETWEEN_REVIEWS: usize = 1 << 20;
/// A step may toil this much on average. Code that runs up a debt of more is copying what the interpreter would share
/// or change in place, or else spends its time in built-in functions, which are no faster here.
const TOIL_PER_STEP: usize = 2048;
const MOST_DEBT: usize = 16 << 20;
/// Nothing is freed within a call, so one that makes more than this is left to the interpreter.
const MOST_GARBAGE: usize = 24 << 20;
/// Places in the heap have 32 bits.
const LARGEST_HEAP: usize = 1 << 31;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// An error, an effect, or something else that only the interpreter deals with.
    GaveUp,
    /// The search is to go on in its other way.
    TurnIsUp,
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

#[derive(Default)]
pub struct Machine {
    pub heap: Heap,
    pub registers: Vec<Light>,
    /// The items of the comprehensions in progress.
    pub gathered: Vec<Light>,
    pub callers: Vec<Caller>,
    pub most_callers: usize,
    pub memory: Memory,
    /// The steps until the next review, and those before the last.
    pub fuel: i32,
    steps: usize,
    /// The toil at the last review, and how much of it the steps have not paid for.
    reviewed: usize,
    debt: usize,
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

impl Machine {
    /// A machine for another thread, with the same constants and table.
    pub fn sibling(&self) -> Machine {
        let (heap, memory, is_over) = (self.heap.clone(), self.memory.sibling(), self.is_over.clone());
        Machine {
            reviewed: heap.toil(),
            heap,
            memory,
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
        self.memory.habits.iter_mut().for_each(|habits| habits.calls_in_progress = 0);
    }

    /// The toil at which the next review is due.
    #[inline]
    pub fn next_review(&self) -> usize {
        self.reviewed.wrapping_add(TOIL_BETWEEN_REVIEWS)
    }

    /// How many steps it has ever taken.
    pub fn steps(&self) -> usize {
        self.steps.wrapping_add((FUEL - self.fuel) as usize)
    }

    /// Leaves the toil so far out of the account.
    pub fn forgive_toil(&mut self) {
        self.reviewed = self.heap.toil();
    }

    /// Looks at the limits, and at what the call that began at `mark` has made.
    #[cold]
    pub fn review(&mut self, budget: &Budget, mark: Mark) -> Ran<()> {
        let (steps, toil) = ((FUEL - std::mem::replace(&mut self.fuel, FUEL)) as usize, self.heap.toil());
        let toil = toil.wrapping_sub(std::mem::replace(&mut self.reviewed, toil));
        self.steps = self.steps.wrapping_add(steps);
        // A list that loses its repeats shrinks the heap without a release.
        self.debt = self.debt.saturating_add_signed(toil as isize).saturating_sub(steps * TOIL_PER_STEP);
        budget.poll()?;
        if self.is_over.as_ref().is_some_and(|is_over| is_over.load(Relaxed)) {
            return Err(Halt::Superseded.into());
        }
        let size = self.heap.size();
        if self.debt > MOST_DEBT
            || self.heap.size_since(mark) > MOST_GARBAGE
            || size.max(size_of_val(&self.gathered[..])) > LARGEST_HEAP
        {
            self.debt = 0;
            return Err(Stop::GaveUp);
        }
        if size > TOIL_BETWEEN_REVIEWS {
            make_room(budget, &mut self.heap.items, 4 * TOIL_BETWEEN_REVIEWS / size_of::<Light>())?;
            make_room(budget, &mut self.heap.bytes, 2 * TOIL_BETWEEN_REVIEWS)?;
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

    /// Starts the rules of the position that a record stands for, with its registers from `base`.
    #[inline]
    pub fn start_rules(&mut self, budget: &Budget, program: &Program, id: Id, base: usize) -> Ran<Cursor> {
        let mark = self.heap.mark();
        self.widen(budget, base)?;
        let number = self.memory.key.open(&mut self.memory.table, id);
        let routine = &program.routines[number];
        for register in base..base + routine.parameters {
            let argument = self.memory.key.read(&mut self.heap, &self.memory.table).ok_or(Stop::GaveUp)?;
            *self.registers.get_mut(register).ok_or(Stop::GaveUp)? = argument;
        }
        Ok(self.start(routine, number as u16, base, mark))
    }

    /// Starts a routine whose arguments are in place.
    #[inline]
    pub fn start(&mut self, routine: &Routine, number: u16, base: usize, mark: Mark) -> Cursor {
        self.registers[base + routine.parameters..][..routine.template.len()].copy_from_slice(&routine.template);
        Cursor { routine: number, next: 0, base: base as u32, mark }
    }
}
