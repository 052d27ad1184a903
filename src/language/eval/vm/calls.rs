//! Calls: of built-in functions, of rulesets, which make positions, and of functions, which get frames.

use super::execute::{Called, Exit};
use super::registers::Registers;
use super::{Fiber, Frame, MAX_CALL_DEPTH, Pause};
use crate::language::eval::builtin::{self, Builtin};
use crate::language::eval::bytecode::{CallSite, Callee, Instruction, Register};
use crate::language::eval::function::{Closure, Handle};
use crate::language::eval::provenance::{self, Traced};
use crate::language::eval::scripted::move_names::Purpose;
use crate::language::eval::scripted::terms::Few;
use crate::language::eval::value::plain::{CELLS, INTEGER, Plain};
use crate::language::eval::{Interpreter, Run, Value, advice, scripted};
use crate::platform::budget::Halt;
use crate::search::Provenance;
use crate::search::accumulator::{Accumulator, Question};
use smallvec::SmallVec;
use std::sync::Arc;

pub type Arguments = SmallVec<[Traced; 4]>;

#[inline(always)]
pub fn is_builtin(it: &mut Interpreter, r: &Registers, callee: &Callee, builtin: &'static Builtin) -> bool {
    let value = match callee {
        Callee::Register(register) => Some(&r[*register].0),
        Callee::Global(global, lookup) => match it.dependencies.look_at(&mut it.globals[global], 0) {
            Value::Unset => lookup.builtin.as_ref(),
            value => Some(value),
        },
    };
    matches!(value, Some(Value::Builtin(called)) if std::ptr::eq(*called, builtin))
}

/// Calls a built-in function's small case with the first `N` of the arguments, and says whether that has done it.
#[inline(never)]
pub fn call_small<const N: usize>(
    it: &Interpreter,
    mut r: Registers,
    to: Register,
    arguments: &[Register; 3],
    builtin: &'static Builtin,
    site: &CallSite,
) -> bool {
    let argument = |place: usize| if place < N { &r[arguments[place]].0 } else { &Value::Unset };
    let result = builtin.on_small.and_then(|small| small(it, argument(0), argument(1), argument(2)));
    let Some(value) = &result else { return false };
    let made = |r: &Registers| builtin.made(given::<N>(r, arguments)).or_at(site.place);
    // What has just been written in pieces is read in the same pieces, or the processor would stall.
    let (plain, made) = match value.tag() {
        INTEGER if let Value::Integer(n) = *value => (Plain::integer(n), made(&r)),
        CELLS if let Value::Cells(bits) = *value => (Plain::cells(bits), made(&r)),
        _ if let Some(plain) = value.as_plain() => {
            (plain, if value.has_games() { made(&r) } else { Provenance::WRITTEN })
        }
        _ => {
            let made = if value.is_text() { Provenance::WRITTEN } else { provenance::of(value, made(&r)) };
            arguments[..N].iter().for_each(|&argument| r.spend(argument));
            result.into_iter().for_each(|value| r.set(to, (value, made)));
            return true;
        }
    };
    std::mem::forget(result);
    arguments[..N].iter().for_each(|&argument| r.spend(argument));
    r.set_plain(to, plain, made);
    true
}

/// The provenance of the first `N` arguments together.
#[inline(always)]
fn given<const N: usize>(r: &Registers, arguments: &[Register; 3]) -> Provenance {
    arguments[1..N].iter().fold(r[arguments[0]].1, |joint, &argument| joint.and(r[argument].1))
}

/// The same for any arguments. False if it has left an iteration to be done.
#[inline(never)]
pub fn call_in_general<const N: usize>(
    it: &mut Interpreter,
    mut r: Registers,
    to: Register,
    arguments: &[Register; 3],
    builtin: &'static Builtin,
    site: &CallSite,
) -> Run<bool> {
    let values: [&Value; N] = std::array::from_fn(|place| &r[arguments[place]].0);
    let result = builtin::call_plainly(it, builtin, &values, given::<N>(&r, arguments));
    if result.is_ok() {
        arguments[..N].iter().for_each(|&argument| r.spend(argument));
    }
    let made = it.frames.made.or_at(site.place);
    match result {
        Ok(Value::Integer(n)) => r.set_integer(to, n, made),
        Ok(value) => r.set(to, provenance::settled((value, made))),
        Err(failure) => return Err(site.locate(it, failure, Some(builtin))),
    }
    Ok(it.frames.iteration.is_none())
}

/// Calls the ruleset that was last called in the search, unless the arguments must be unpacked first.
#[inline(never)]
pub fn call_at_hand(it: &mut Interpreter, mut r: Registers, to: Register, arguments: &[Register]) -> Run<bool> {
    let Some(positions) = &mut it.positions else { return Ok(false) };
    let Some((term, star)) = positions.look_up_at_hand(&it.engine, arguments.len(), |place| &r[arguments[place]].0)?
    else {
        return Ok(false);
    };
    arguments.iter().for_each(|&argument| r.spend(argument));
    r.set_plain(to, Few::of(term, star), Provenance::WRITTEN);
    Ok(true)
}

/// Whether the search has settled an option at once.
#[inline(never)]
pub fn settle_terms(
    it: &mut Interpreter,
    accumulator: &mut Accumulator,
    side: crate::search::Side,
    option: &Few,
) -> Run<bool> {
    let (engine, positions) = it.engine_and_positions();
    Ok(accumulator.settle_terms(engine, &mut positions.table, side, &option.terms())?)
}

/// Gives a search for a score an option that has one term, and says whether it has.
#[inline(never)]
pub fn settle_scored(
    it: &mut Interpreter,
    accumulator: &mut Accumulator,
    side: crate::search::Side,
    option: &Few,
) -> Run<bool> {
    let (Some(term), Question::Score(_)) = (option.only(), accumulator.progress.question) else { return Ok(false) };
    let (engine, positions) = it.engine_and_positions();
    accumulator.offer(&engine.budget, &mut positions.table, side, term, option.gain())?;
    Ok(true)
}

/// Makes the call, unless it needs a frame.
#[inline(never)]
pub fn call(
    it: &mut Interpreter,
    mut r: Registers,
    to: Register,
    site: &CallSite,
    accumulator: Option<&Accumulator>,
) -> Run<Option<Exit>> {
    let callee = match &site.callee {
        Callee::Register(register) => &r[*register].0,
        Callee::Global(global, lookup) => match it.dependencies.look_at(&mut it.globals[global], 0) {
            Value::Unset if let Some(builtin) = &lookup.builtin => builtin,
            value => value,
        },
    };
    match callee {
        &Value::Builtin(builtin) => call_builtin(it, r, to, site, builtin),
        Value::Function(closure) if !closure.is_ruleset() => Ok(Some(Exit::Call(match &site.callee {
            Callee::Global(global, _) => Called::Global(global.index as u32),
            Callee::Register(_) => Called::Closure(closure.clone()),
        }))),
        Value::Function(closure)
            if let (Some(table), Some(accumulator), None) = (&mut it.positions, accumulator, &it.frames.era)
                && site.names.is_empty()
                && (accumulator.takes_loopy || !closure.is_loopy())
                && let Some((term, star)) =
                    table.term_at_once(&it.engine, closure, site.arguments.len(), |place| {
                        &r[site.arguments[place]].0
                    })? =>
        {
            site.arguments.iter().for_each(|&argument| r.spend(argument));
            r.set_plain(to, Few::of(term, star), Provenance::WRITTEN);
            Ok(None)
        }
        _ => call_other(it, r, to, site, accumulator).map(|()| None),
    }
}

#[inline(never)]
fn call_builtin(
    it: &mut Interpreter,
    mut r: Registers,
    to: Register,
    site: &CallSite,
    builtin: &'static Builtin,
) -> Run<Option<Exit>> {
    const FEW: usize = 4;
    let (mut few, mut given, many) = ([&Value::Unset; FEW], Provenance::WRITTEN, site.arguments.len() > FEW);
    for (place, &argument) in site.arguments.iter().enumerate() {
        let (value, provenance) = &r[argument];
        (few[place % FEW], given) = (value, given.and(*provenance));
    }
    let all: Vec<&Value> =
        if many { site.arguments.iter().map(|&argument| &r[argument].0).collect() } else { Vec::new() };
    let result =
        match builtin::call(it, builtin, if many { &all } else { &few[..site.arguments.len()] }, &site.names, given) {
            Ok(result) => result,
            Err(failure) => return Err(site.locate(it, failure, Some(builtin))),
        };
    site.arguments.iter().for_each(|&argument| r.spend(argument));
    let made = provenance::of(&result, it.frames.made.or_at(site.place));
    r.set(to, (result, made));
    Ok(it.frames.iteration.is_some().then_some(Exit::Iterate))
}

#[inline(never)]
fn call_other(
    it: &mut Interpreter,
    mut r: Registers,
    to: Register,
    site: &CallSite,
    accumulator: Option<&Accumulator>,
) -> Run<()> {
    let (callee, _) = match &site.callee {
        Callee::Register(register) => r.take(*register),
        Callee::Global(_, lookup) => it.read(r.slots(), lookup)?,
    };
    let arguments = site.arguments.iter().map(|&argument| r.take(argument)).collect();
    let result = it
        .call_frameless(&callee, arguments, &site.names, accumulator)
        .map_err(|failure| site.locate(it, failure, None))?;
    r.set(to, (result.0, result.1.or_at(site.place)));
    Ok(())
}

impl Interpreter {
    /// Calls a function, as built-ins do with those that they are given.
    pub fn call(&mut self, callee: &Value, arguments: impl IntoIterator<Item = Value>) -> Run<Value> {
        self.call_with_names(callee, &mut arguments.into_iter(), &[], Provenance::UNKNOWN)
    }

    /// The same, where the last arguments have `names`, and all together have the provenance `given`.
    pub fn call_with_names(
        &mut self,
        callee: &Value,
        arguments: &mut dyn Iterator<Item = Value>,
        names: &[String],
        given: Provenance,
    ) -> Run<Value> {
        let arguments = arguments.map(|argument| provenance::settled((argument, given))).collect();
        let mut result = self.call_traced(callee, arguments, names)?;
        self.unpack(&mut result.0).map(|()| self.give(result))
    }

    /// The same for values in any form.
    pub(crate) fn call_traced(&mut self, callee: &Value, arguments: Arguments, names: &[String]) -> Run<Traced> {
        let result = self.with_operands(Provenance::UNKNOWN, |it| match callee {
            Value::Function(closure) if !closure.is_ruleset() => it.with_fiber(|it, fiber| {
                let arguments = closure.function.arrange(arguments, names)?;
                if let Some(known) = fiber.enter_with(it, Handle::Direct(closure.clone()), arguments)? {
                    return Ok(known);
                }
                let result = fiber.run(it, None).and_then(|pause| it.result_of(pause));
                fiber.leave(it, result.as_ref().ok()).and(result)
            }),
            _ => it.deeper(|it| it.call_frameless(callee, arguments, names, None)),
        });
        result.map_err(|failure| failure.unblamed())
    }

    /// Calls anything but a user's function.
    pub(crate) fn call_frameless(
        &mut self,
        callee: &Value,
        mut arguments: Arguments,
        names: &[String],
        accumulator: Option<&Accumulator>,
    ) -> Run<Traced> {
        let given = arguments.iter().fold(Provenance::WRITTEN, |joint, (_, provenance)| joint.and(*provenance));
        let result = match callee {
            Value::Builtin(builtin) => {
                let values: SmallVec<[&Value; 4]> = arguments.iter().map(|(value, _)| value).collect();
                let result = builtin::call(self, builtin, &values, names, given)?;
                self.frames.iteration.take().map_or(Ok(result), |iteration| iteration.run(self))?
            }
            Value::Function(closure) => {
                let arguments = self.with_defaults(closure, closure.function.arrange(arguments, names)?)?;
                scripted::position(self, closure, arguments, accumulator)?
            }
            other if other.kind().abilities().is_callable && names.is_empty() => {
                arguments.iter_mut().try_for_each(|(argument, _)| self.unpack(argument))?;
                let arguments: SmallVec<[Value; 4]> = arguments.into_iter().map(|(value, _)| value).collect();
                // A kind that knows the provenance of its result says so.
                self.frames.made = Provenance::UNKNOWN;
                let result = self.with_operands(given, |it| other.kind().call(it, &arguments))?;
                result.map_or_else(|| advice::not_callable(other), Ok)?
            }
            other => return self.unpacked(other).and_then(|other| advice::not_callable(&other)),
        };
        Ok(provenance::settled((result, self.frames.made)))
    }

    /// A ruleset's arguments. A position holds its defaults.
    fn with_defaults(&mut self, closure: &Arc<Closure>, arguments: Arguments) -> Run<scripted::Key> {
        let arguments = arguments.into_iter().map(|(value, _)| value).collect::<scripted::Key>();
        if !arguments.iter().any(|argument| matches!(argument, Value::Unset)) {
            return Ok(arguments);
        }
        let (count, outer) = (arguments.len(), std::mem::replace(&mut self.frames.purpose, Purpose::Arguments));
        let completed = self.with_fiber(|it, fiber| {
            fiber.start(it, Handle::Direct(closure.clone()), arguments)?;
            fiber.run(it, None).map(|_: Pause| fiber.values().take(count).cloned().collect())
        });
        self.frames.purpose = outer;
        completed
    }
}

impl Frame {
    /// The call that it is making.
    #[inline(always)]
    pub(super) fn site(&self) -> (Register, &CallSite) {
        match &self.handle.closure().function.chunk.code[self.next as usize - 1] {
            Instruction::Call { to, site }
            | Instruction::CallBuiltin { to, site, .. }
            | Instruction::CallGlobal { to, site, .. } => (*to, site),
            _ => unreachable!("a frame below another is making a call"),
        }
    }
}

impl Fiber {
    /// Makes the top frame's call of a function.
    #[inline(always)]
    pub(super) fn call(&mut self, it: &mut Interpreter, callee: Handle) -> Run<()> {
        let function = &callee.closure().function;
        self.make_room(&it.engine.budget, function.chunk.is_temporary.len())?;
        let (frame, (below, above)) =
            (self.frames.last().expect("it made the call"), self.slots.split_at_mut(self.top));
        let ((to, site), chunk) = (frame.site(), &frame.handle.closure().function.chunk);
        let (mut r, place) = (Registers::new(&mut below[frame.base as usize..], chunk), site.place);
        if let Callee::Register(register) = site.callee {
            r.spend(register);
        }
        let are_in_order =
            || site.names.iter().rev().zip(function.parameters.iter().rev()).all(|(name, own)| *name == own.name);
        if site.arguments.len() == function.parameters.len() && (site.names.is_empty() || are_in_order()) {
            for (slot, &argument) in above.iter_mut().zip(&site.arguments) {
                r.take_into(argument, slot);
            }
        } else {
            let arguments =
                function.arrange(site.arguments.iter().map(|&argument| r.take(argument)).collect(), &site.names);
            let arguments = arguments.map_err(|failure| site.locate(it, failure, None))?;
            above.iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument);
        }
        let home = frame.base as usize + to as usize;
        self.enter(it, callee, (to, place), Ok(home))?;
        Ok(())
    }

    /// Gives the result that is remembered for the arguments, or else starts the function.
    fn enter_with(&mut self, it: &mut Interpreter, callee: Handle, arguments: Arguments) -> Run<Option<Traced>> {
        let mut known = Traced::default();
        self.make_room(&it.engine.budget, callee.closure().function.chunk.is_temporary.len())?;
        self.slots[self.top..].iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument);
        Ok(self.enter(it, callee, Default::default(), Err(&mut known))?.then_some(known))
    }

    /// Starts the function on the arguments above the top frame, unless its result is remembered. Then that goes to the
    /// slot with this number, or to the other place, and this says true.
    #[inline(always)]
    fn enter(
        &mut self,
        it: &mut Interpreter,
        callee: Handle,
        home: (Register, Provenance),
        known: Result<usize, &mut Traced>,
    ) -> Run<bool> {
        let is_remembered = callee.is_recursive(it) && it.options.remembers();
        if is_remembered || it.frames.depth >= MAX_CALL_DEPTH || it.engine.budget.is_due() {
            let (below, above) = self.slots.split_at_mut(self.top);
            let arguments = &mut above[..callee.closure().function.parameters.len()];
            let known = known.map_or_else(|place| place, |slot| &mut below[slot]);
            let is_known = match it.engine.budget.tick() {
                Ok(()) if it.frames.depth >= MAX_CALL_DEPTH => Err(Halt::TooDeep.into()),
                Ok(()) if is_remembered => self.pending.recall(it, callee.closure(), arguments, known),
                ticked => ticked.map(|()| false).map_err(Into::into),
            };
            if !matches!(is_known, Ok(false)) {
                if is_known.is_ok() {
                    known.1 = known.1.or_at(home.1);
                }
                arguments.iter_mut().for_each(|(argument, _)| argument.set(Value::Unset));
                self.give_up(callee);
                return is_known;
            }
        }
        it.frames.depth += 1;
        callee.count_call(it, 1);
        self.push(it, callee, home, is_remembered);
        Ok(false)
    }

    /// Ends the call in the top frame, which has no result if it has failed.
    #[inline(always)]
    pub(super) fn leave(&mut self, it: &mut Interpreter, result: Option<&Traced>) -> Run<()> {
        let (is_remembered, handle) = (self.frame().is_remembered, self.take_frame());
        handle.count_call(it, -1);
        it.frames.depth -= 1;
        let remembered = if is_remembered { self.pending.finish(it, handle.closure(), result) } else { Ok(()) };
        self.give_up(handle);
        remembered
    }

    #[inline(always)]
    pub(super) fn finish_call(&mut self, it: &mut Interpreter, from: Register) -> Run<()> {
        let &mut Frame { is_iterated, is_remembered, to, place, base, .. } = self.frame();
        let slot = &mut self.slots[base as usize + from as usize];
        if is_iterated && !is_remembered {
            return self.repeat_call(it, from);
        }
        let (Some(plain), provenance, false) = (slot.0.as_plain(), slot.1, is_iterated) else {
            let result = std::mem::take(slot);
            return self.finish_any_call(it, result);
        };
        let remembered = self.leave(it, Some(&std::mem::ManuallyDrop::new((plain.value(), provenance))));
        let home = self.frame().base as usize + to as usize;
        self.slots[home].0.set_plain(plain);
        self.slots[home].1 = provenance.or_at(place);
        remembered
    }

    #[inline(never)]
    fn finish_any_call(&mut self, it: &mut Interpreter, mut result: Traced) -> Run<()> {
        let is_iterated = self.frame().is_iterated;
        let remembered = self.leave(it, Some(&result));
        if is_iterated {
            let taken =
                remembered.and_then(|()| self.iterations.last_mut().map_or(Ok(()), |last| last.take(it, &mut result)));
            return taken.inspect_err(|_| drop(self.iterations.pop())).and_then(|()| self.iterate(it));
        }
        self.deliver(result);
        remembered
    }

    /// Gives the last iteration a result, and runs the top frame again for its next item, if that takes no more.
    #[inline(never)]
    fn repeat_call(&mut self, it: &mut Interpreter, from: Register) -> Run<()> {
        let (Some(frame), Some(iteration)) = (self.frames.last_mut(), self.iterations.last_mut()) else {
            return Ok(());
        };
        let (closure, slots) = (frame.handle.closure(), &mut self.slots[frame.base as usize..self.top]);
        let taken = iteration.take(it, &mut slots[from as usize]).and_then(|()| Ok(it.engine.budget.tick()?));
        let function = &closure.function;
        if taken.is_ok()
            && function.parameters.len() == iteration.arity()
            && function.shared_slots.is_empty()
            && closure.memo.get().is_none()
        {
            // Outer variables cannot change between items, so they are read once. The result has been taken from its register.
            let keeps_captured = function.is_captured.get(from as usize) == Some(&false);
            if keeps_captured {
                super::renew(function, slots)
            } else {
                super::release(slots)
            }
            if iteration.put_arguments(it, slots) {
                if !keeps_captured {
                    super::prepare(it, closure, slots);
                }
                frame.next = 0;
                return Ok(());
            }
        }
        self.leave(it, None)?;
        taken.inspect_err(|_| drop(self.iterations.pop())).and_then(|()| self.iterate(it))
    }

    #[inline(always)]
    fn deliver(&mut self, (value, provenance): Traced) {
        let (to, &CallSite { place, .. }) = self.frame().site();
        self.registers().set(to, (value, provenance.or_at(place)));
    }

    /// Goes on with the last iteration, until it needs a frame or is done.
    #[inline(never)]
    pub(super) fn iterate(&mut self, it: &mut Interpreter) -> Run<()> {
        if let Some(iteration) = self.iterations.last()
            && let Value::Function(closure) = &iteration.function
            && closure.function.parameters.len() == iteration.arity()
            && let handle = Handle::Direct(closure.clone())
            && !handle.is_recursive(it)
            && it.frames.depth < MAX_CALL_DEPTH
            && self.top + closure.function.chunk.is_temporary.len() <= self.slots.len()
            && iteration.put_arguments(it, &mut self.slots[self.top..])
        {
            it.frames.depth += 1;
            handle.count_call(it, 1);
            self.push(it, handle, Default::default(), false);
            self.frame().is_iterated = true;
            return Ok(());
        }
        let Some(mut iteration) = self.iterations.pop() else { return Ok(()) };
        while let (Some(arguments), Some(closure)) = (iteration.next_arguments(it), iteration.function.as_closure()) {
            let arguments = closure.function.arrange(arguments, &[]).map_err(|failure| failure.unblamed())?;
            match self.enter_with(it, Handle::Direct(closure.clone()), arguments)? {
                Some(mut known) => iteration.take(it, &mut known)?,
                None => {
                    self.frame().is_iterated = true;
                    self.iterations.push(iteration);
                    return Ok(());
                }
            }
        }
        let result = iteration.run(it)?;
        self.deliver(provenance::settled((result, it.frames.made)));
        Ok(())
    }
}
