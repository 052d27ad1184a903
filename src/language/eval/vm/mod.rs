//! The virtual machine. Calls keep their frames on the heap, so depth does not depend on the processor's stack.
//!
//! `execute` runs one frame's instructions, and this file goes from frame to frame. A ruleset's frame is a generator: it
//! pauses at an option, and the search puts that option's frame on top of it.

mod calls;
mod execute;
mod operations;
pub mod registers;
mod unwinding;
mod updates;

use super::bytecode::{Code, Label, Register, Side};
use super::function::{Closure, Handle};
use super::iteration::Iteration;
use super::memo::Pending;
use super::provenance::Traced;
use super::{Failure, Interpreter, Run, Value};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::search::Provenance;
use crate::search::accumulator::Accumulator;
use execute::{Called, Exit};
use registers::{Cursor, Registers};
use std::sync::Arc;

pub use calls::Arguments;
pub use operations::collect;
pub use updates::InPlace;

pub const MAX_CALL_DEPTH: usize = 1_000_000;

/// A fiber with more registers is not kept for reuse.
const REGISTERS_KEPT: usize = 1 << 12;
const HANDLES_KEPT: usize = 64;

struct Frame {
    handle: Handle,
    /// For a call by the frame below: where its result goes, and the place that gets if it has none.
    to: Register,
    place: Provenance,
    /// Its next instruction, and its first register.
    next: Label,
    base: u32,
    /// Whether its result is to be remembered, and whether that goes to an [`Iteration`].
    is_remembered: bool,
    is_iterated: bool,
}

/// A stack of frames. Code that a built-in function calls gets a fiber of its own, so that arguments can be lent.
#[derive(Default)]
pub struct Fiber {
    frames: Vec<Frame>,
    /// Those from `top` on are plain.
    slots: Vec<Traced>,
    top: usize,
    /// The handles of frames that have ended, for the next calls to take over. Counting a reference costs a locked instruction.
    spare: Vec<Handle>,
    pending: Pending,
    iterations: Vec<Iteration>,
}

/// Why the machine has handed control back.
pub enum Pause {
    Returned(Traced),
    Offered(Side, Traced),
    /// There are no more options. For each side, whether they were a set.
    Finished([bool; 3]),
}

/// Gives a new frame the variables that it shares with closures.
#[inline(never)]
fn share(it: &Interpreter, closure: &Closure, slots: &mut [Traced]) {
    for ((_, own), variable) in closure.function.captures.iter().zip(&closure.captured) {
        slots[*own as usize].0 = variable.clone();
    }
    for &own in &closure.function.shared_slots {
        slots[own as usize].0 = it.capture(Value::Unset, Provenance::UNKNOWN);
    }
}

/// Gives a new frame its constants and its variables.
#[inline(always)]
fn prepare(it: &Interpreter, closure: &Closure, slots: &mut [Traced]) {
    let mut r = Registers::new(slots, &closure.function.chunk);
    for &(register, value) in &closure.function.chunk.presets {
        let slot = &mut r[register];
        slot.0.overwrite(value);
        slot.1 = Provenance::WRITTEN;
    }
    if closure.function.captures.len() | closure.function.shared_slots.len() != 0 {
        share(it, closure, r.slots());
    }
}

#[inline(never)]
fn release(slots: &mut [Traced]) {
    let release =
        |slots: &mut [Traced]| slots.iter_mut().filter(|slot| !slot.0.is_plain()).for_each(|slot| slot.0.release());
    let (fours, rest) = slots.as_chunks_mut::<4>();
    fours.iter_mut().for_each(|four| release(four));
    release(rest);
}

/// Makes a frame as it was at its start, except for its arguments and what it has captured.
#[inline]
fn renew(function: &super::function::Function, slots: &mut [Traced]) {
    let own =
        slots.iter_mut().zip(&function.is_captured).filter(|(slot, is_captured)| !**is_captured && !slot.0.is_plain());
    own.for_each(|(slot, _)| slot.0.release());
    for &(register, value) in function.chunk.presets.iter().filter(|preset| !function.is_captured[preset.0 as usize]) {
        slots[register as usize].0.overwrite(value);
        slots[register as usize].1 = Provenance::WRITTEN;
    }
}

#[cold]
fn release_shared(slots: &mut [Traced], shared: &[Register]) {
    let variables: Vec<Value> = shared.iter().map(|&own| slots[own as usize].0.clone()).collect();
    release(slots);
    variables.iter().for_each(super::function::release_self_reference);
}

impl Fiber {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.slots[..self.top].iter().map(|(value, _)| value)
    }

    /// Makes sure that there are so many registers above the top frame.
    #[inline]
    fn make_room(&mut self, budget: &Budget, count: usize) -> Computed<()> {
        if self.top + count > self.slots.len() { self.grow(budget, count) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget, count: usize) -> Computed<()> {
        let length =
            Some(self.top + count + 256).filter(|&length| u32::try_from(length).is_ok()).ok_or(Halt::TooDeep)?;
        budget.reserve_growth(
            self.slots.len(),
            self.slots.capacity(),
            length - self.slots.len(),
            size_of::<Traced>(),
        )?;
        self.slots.resize(length, (Value::Unset, Provenance::WRITTEN));
        Ok(())
    }

    /// Starts a frame, whose arguments have been put above the top one.
    #[inline(always)]
    fn push(&mut self, it: &Interpreter, handle: Handle, (to, place): (Register, Provenance), is_remembered: bool) {
        let (closure, base) = (handle.closure(), self.top as u32);
        prepare(it, closure, &mut self.slots[self.top..]);
        self.top += closure.function.chunk.is_temporary.len();
        self.frames.push(Frame { handle, to, place, next: 0, base, is_remembered, is_iterated: false });
    }

    /// Starts a frame with these arguments, one for each parameter.
    #[inline(always)]
    pub fn start(
        &mut self,
        it: &Interpreter,
        handle: Handle,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Computed<()> {
        self.make_room(&it.engine.budget, handle.closure().function.chunk.is_temporary.len())?;
        for (slot, argument) in self.slots[self.top..].iter_mut().zip(arguments) {
            // A position is the same one, however its arguments were written.
            slot.1 = super::provenance::of(&argument, Provenance::UNKNOWN);
            slot.0.set(argument);
        }
        self.push(it, handle, Default::default(), false);
        Ok(())
    }

    /// Another such handle.
    #[inline(always)]
    pub fn hold(&mut self, handle: &Handle) -> Handle {
        self.spare.pop().filter(|spare| spare.is_same(handle)).unwrap_or_else(|| handle.clone())
    }

    #[inline(always)]
    fn give_up(&mut self, handle: Handle) {
        if matches!(handle, Handle::Private(_)) && self.spare.len() < HANDLES_KEPT {
            self.spare.push(handle);
        }
    }

    /// Drops the top frame.
    #[inline(always)]
    pub fn pop(&mut self) {
        let handle = self.take_frame();
        self.give_up(handle);
    }

    #[inline(always)]
    fn take_frame(&mut self) -> Handle {
        let Frame { handle, base, .. } = self.frames.pop().expect("code runs in a frame");
        let (slots, shared) = (&mut self.slots[base as usize..self.top], &handle.closure().function.shared_slots);
        if shared.is_empty() {
            release(slots)
        } else {
            release_shared(slots, shared)
        }
        self.top = base as usize;
        handle
    }

    #[inline(always)]
    fn registers(&mut self) -> Registers<'_> {
        let frame = self.frames.last().expect("code runs in a frame");
        Registers::new(&mut self.slots[frame.base as usize..], &frame.handle.closure().function.chunk)
    }

    #[inline(always)]
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code runs in a frame")
    }

    /// Runs the top frame until it returns or pauses. It is still there afterwards, also after an error.
    ///
    /// With an accumulator, positions are [packed](Value::Terms), and the options that it can settle make no pause.
    pub fn run(&mut self, it: &mut Interpreter, accumulator: Option<&mut Accumulator>) -> Run<Pause> {
        self.run_within(it, 0, accumulator)
    }

    /// The same, where the top frame's handlers count only from `entry` on.
    fn run_within(
        &mut self,
        it: &mut Interpreter,
        entry: Label,
        mut accumulator: Option<&mut Accumulator>,
    ) -> Run<Pause> {
        let floor = self.frames.len();
        loop {
            // The page keeps one copy of the loop, to be small.
            let may_profile = cfg!(target_family = "wasm") || it.profiler.is_some();
            let steps = if may_profile { Fiber::steps::<true> } else { Fiber::steps::<false> };
            match steps(self, it, floor, accumulator.as_deref_mut()) {
                Ok(pause) => return Ok(pause),
                Err(failure) => self.unwind(it, floor, entry, failure)?,
            }
        }
    }

    fn steps<const MAY_PROFILE: bool>(
        &mut self,
        it: &mut Interpreter,
        floor: usize,
        mut accumulator: Option<&mut Accumulator>,
    ) -> Run<Pause> {
        loop {
            let Frame { handle, next, base, .. } = self.frames.last_mut().expect("code runs in a frame");
            let chunk = &handle.closure().function.chunk;
            let registers = Registers::new(&mut self.slots[*base as usize..], chunk);
            let mut at = Cursor::new(chunk, *next);
            let exit = execute::execute::<MAY_PROFILE>(it, registers, &mut at, accumulator.as_deref_mut());
            *next = at.label();
            match exit? {
                Exit::Call(callee) => {
                    let callee = match callee {
                        Called::Global(number) => self.hold(it.globals.by_number(number).handle()),
                        Called::Closure(closure) => Handle::Direct(closure),
                    };
                    self.call(it, callee)?;
                }
                Exit::Iterate => {
                    self.iterations.extend(it.frames.iteration.take().map(|iteration| *iteration));
                    self.iterate(it)?;
                }

                Exit::Return(from) if self.frames.len() > floor => self.finish_call(it, from)?,
                Exit::Return(from) => return Ok(Pause::Returned(std::mem::take(&mut self.registers()[from]))),
                Exit::Offer(side, from, site) => {
                    let (option, provenance) = self.registers().take(from);
                    return Ok(Pause::Offered(side, (option, provenance.or_at(site))));
                }
                Exit::Leave(from) => return Ok(Pause::Returned(self.registers().take(from))),
                Exit::Finish(are_sets) => return Ok(Pause::Finished(are_sets)),
                Exit::Feature(to) => self.feature(it, to)?,
                Exit::Tidy => self.lent(it, Interpreter::tidy),
            }
        }
    }

    /// Does some work while the interpreter has this fiber.
    fn lent<T>(&mut self, it: &mut Interpreter, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        std::mem::swap(self, &mut it.frames.fiber);
        let done = work(it);
        std::mem::swap(self, &mut it.frames.fiber);
        done
    }

    #[inline(never)]
    fn feature(&mut self, it: &mut Interpreter, to: Register) -> Run<()> {
        it.work_alone()?;
        let (closure, next) = (self.frame().handle.closure().clone(), self.frame().next);
        let code: Option<&Code> = match &closure.function.chunk.code[next as usize - 1] {
            super::bytecode::Instruction::Feature { code, .. } => Some(code),
            _ => None,
        };
        match self.lent(it, |it| code.map_or(Ok(Traced::default()), |code| code.traced(it))) {
            Err(Failure(None)) => self.frame().next = it.frames.escape,
            result => self.registers().set(to, result?),
        }
        Ok(())
    }
}

impl Interpreter {
    /// Does some work with an empty fiber.
    #[inline]
    pub fn with_fiber<T>(&mut self, work: impl FnOnce(&mut Interpreter, &mut Fiber) -> Run<T>) -> Run<T> {
        let mut fiber = self.frames.spare.pop().unwrap_or_default();
        let done = self.deeper(|it| work(it, &mut fiber));
        while !fiber.frames.is_empty() {
            fiber.pop();
        }
        fiber.spare.clear();
        if fiber.slots.len() <= REGISTERS_KEPT && self.frames.spare.len() < 16 {
            self.frames.spare.push(fiber);
        }
        done
    }

    /// Looks at the frame of the feature's statement that is running.
    pub fn with_registers<T>(&mut self, work: impl FnOnce(&mut Interpreter, &[Traced]) -> T) -> T {
        let mut fiber = std::mem::take(&mut self.frames.fiber);
        let done = work(self, fiber.registers().slots());
        self.frames.fiber = fiber;
        done
    }

    fn result_of(&mut self, pause: Pause) -> Run<Traced> {
        let Pause::Returned(mut result) = pause else { return Ok(Traced::default()) };
        self.unpack(&mut result.0).map(|()| result)
    }
}

/// Runs a top-level statement.
pub fn run_statement(it: &mut Interpreter, statement: Arc<Closure>) -> Run<Traced> {
    it.with_fiber(|it, fiber| {
        fiber.start(it, Handle::Direct(statement), [])?;
        fiber.run(it, None).and_then(|pause| it.result_of(pause))
    })
}

/// Runs a part of the frame of the feature's statement that is running.
pub(super) fn run_section(it: &mut Interpreter, entry: Label) -> Run<Traced> {
    let mut fiber = std::mem::take(&mut it.frames.fiber);
    let next = std::mem::replace(&mut fiber.frame().next, entry);
    let result = it.deeper(|it| fiber.run_within(it, entry, None)).and_then(|pause| it.result_of(pause));
    fiber.frame().next = next;
    it.frames.fiber = fiber;
    result
}
