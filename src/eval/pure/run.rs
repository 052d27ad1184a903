//! The inner loop. Calls keep their frames on the heap, so depth does not depend on the processor's stack.

use super::light::{Heap, LONGEST, Light, Mark, Pair};
use super::machine::{Caller, Cursor, Machine, Ran, Stop, make_room};
use super::program::{Instruction, Program, Side, WINDOW};
use super::tally::Tally;
use crate::eval::Interpreter;
use crate::eval::operators::on_words;
use crate::syntax::tree::{Comparison, Operator};

/// Why a routine has handed control back.
pub enum Pause {
    /// An option that the tally could not settle.
    Offered(Side, Light),
    /// There are no more options, or none that matter.
    Finished,
    Returned(Light),
}

#[inline]
fn is_due(heap: &Heap, next_review: usize) -> bool {
    heap.toil().wrapping_sub(next_review) as isize > 0
}

impl Machine {
    /// Calls a function whose arguments are in the registers from `first`. Gives what it remembers, or else moves `at`
    /// into it.
    #[inline(always)]
    pub fn call(
        &mut self,
        it: &Interpreter,
        program: &Program,
        at: &mut Cursor,
        to: u8,
        number: u16,
        first: usize,
    ) -> Ran<Option<Light>> {
        let (routine, budget) = (&program.routines[usize::from(number)], &it.engine.budget);
        let (habits, mut record) = (&mut self.memory.habits[usize::from(number)], 0);
        habits.remembers |= habits.calls_in_progress > 0;
        if habits.remembers {
            let arguments = &self.registers[first..first + routine.parameters];
            match self.memory.recall(budget, &mut self.heap, routine.number, arguments)? {
                Ok(result) => return Ok(Some(result)),
                Err(new) => record = new,
            }
        }
        if self.callers.len() >= self.most_callers {
            return Err(Stop::GaveUp);
        }
        self.memory.habits[usize::from(number)].calls_in_progress += 1;
        make_room(budget, &mut self.callers, 1)?;
        self.callers.push(Caller { at: *at, to, record });
        self.widen(budget, first)?;
        *at = self.start(routine, number, first, self.heap.mark());
        Ok(None)
    }

    /// Runs from `resumed`, and leaves there where to go on from.
    pub fn run(
        &mut self,
        it: &mut Interpreter,
        program: &Program,
        resumed: &mut Cursor,
        tally: &mut Tally,
    ) -> Ran<Pause> {
        let mut at = *resumed;
        'frames: loop {
            let routine = &program.routines[usize::from(at.routine)];
            let (code, base, mut next) = (&routine.code[..], at.base as usize, usize::from(at.next));
            // What needs the whole machine leaves this loop, and takes up the frame again.
            let next_review = self.next_review();
            let window = self.registers[base..].first_chunk_mut::<WINDOW>().ok_or(Stop::GaveUp)?;
            let heap = &mut self.heap;
            macro_rules! r {
                ($register:expr) => {
                    window[usize::from($register)]
                };
            }
            macro_rules! review_if {
                ($is_due:expr) => {
                    if $is_due {
                        at.next = next as u16;
                        self.review(&it.engine.budget, at.mark)?;
                        continue 'frames;
                    }
                };
            }
            macro_rules! grown {
                () => {
                    review_if!(is_due(heap, next_review))
                };
            }
            // Every loop has a jump that is taken, so that is where the steps are counted.
            macro_rules! jump {
                ($target:expr) => {{
                    next = usize::from($target);
                    self.fuel -= 1;
                    review_if!(self.fuel <= 0);
                }};
            }
            macro_rules! arithmetic {
                ($operator:expr, $to:expr, $a:expr, $b:expr) => {
                    match (r!($a), r!($b)) {
                        (Light::Integer(a), Light::Integer(b)) if let Some(n) = on_words($operator, a, b) => {
                            r!($to) = Light::Integer(n)
                        }
                        (a, b)
                            if $operator == Operator::Add
                                && let Some(sum) = heap.plus_position(a, b) =>
                        {
                            r!($to) = sum
                        }
                        (a, b) => {
                            r!($to) = heap.binary(it, $operator, a, b)?;
                            grown!();
                        }
                    }
                };
            }
            macro_rules! order {
                ($comparison:expr, $holds:expr, $a:expr, $b:expr, $when:expr, $target:expr) => {{
                    let holds = match (r!($a), r!($b)) {
                        (Light::Integer(a), Light::Integer(b)) => $holds(&a, &b),
                        (a, b) => heap.holds(it, $comparison, a, b)?,
                    };
                    if holds == $when {
                        jump!($target)
                    }
                }};
            }
            let (to, first, callee) = loop {
                let instruction = &code[next];
                next += 1;
                match *instruction {
                    Instruction::Move { to, from } => r!(to) = r!(from),
                    Instruction::Either { to, own, outer } => {
                        r!(to) = match (r!(own), r!(outer)) {
                            (Light::Unset, Light::Unset) => return Err(Stop::GaveUp),
                            (Light::Unset, value) | (value, _) => value,
                        }
                    }
                    Instruction::Add { to, a, b } => arithmetic!(Operator::Add, to, a, b),
                    Instruction::Subtract { to, a, b } => arithmetic!(Operator::Subtract, to, a, b),
                    Instruction::Operate { operator, to, a, b } => arithmetic!(operator, to, a, b),
                    Instruction::Range { to, a, b } => {
                        r!(to) = match (r!(a), r!(b)) {
                            (Light::Integer(a), Light::Integer(b)) if let Some(ends) = Pair::new(a, b) => {
                                Light::Range(ends)
                            }
                            (a, b) => heap.range(it, a, b)?,
                        }
                    }
                    Instruction::Pair { to, a, b } => match (r!(a), r!(b)) {
                        (Light::Integer(a), Light::Integer(b)) if let Some(pair) = Pair::new(a, b) => {
                            r!(to) = Light::Pair(pair)
                        }
                        (a, b) => r!(to) = Light::List(heap.slice_of([a, b]).ok_or(Stop::GaveUp)?),
                    },
                    Instruction::Step { to, a, b } => {
                        let sum = |[x, y]: [u8; 2]| r!(x).as_integer()?.checked_add(r!(y).as_integer()?);
                        if let Some(cell) = sum(a).zip(sum(b)).and_then(|(a, b)| Pair::new(a, b)) {
                            r!(to) = Light::Pair(cell);
                            next += 3;
                        }
                    }
                    Instruction::Index { to, collection, index } => match (r!(collection), r!(index)) {
                        (Light::List(items), Light::Integer(n)) if (n.wrapping_sub(1) as u64) < items.len() as u64 => {
                            r!(to) = heap.items[items.places().start + n as usize - 1]
                        }
                        (Light::Text(text), Light::Integer(n)) if (n.wrapping_sub(1) as u64) < text.len() as u64 => {
                            r!(to) = Light::character(heap.bytes[text.places().start + n as usize - 1])
                        }
                        (collection, index) => {
                            r!(to) = heap.item(it, collection, index)?;
                            grown!();
                        }
                    },
                    Instruction::Store { list, owner, index, item } => match (r!(list), r!(owner), r!(index)) {
                        (Light::List(items), Light::List(owned), Light::Integer(n))
                            if items == owned && (n.wrapping_sub(1) as u64) < items.len() as u64 =>
                        {
                            heap.items[items.places().start + n as usize - 1] = r!(item)
                        }
                        (old, _, index) => {
                            let new = heap.with_item(it, old, index, r!(item))?;
                            (r!(list), r!(owner)) = (new, new);
                            grown!();
                        }
                    },
                    Instruction::Lend { owner, index } => {
                        if !matches!(r!(index), Light::Integer(_)) {
                            r!(owner) = Light::Unset;
                        }
                    }
                    Instruction::Unpack { from, first, count } => match (r!(from), count) {
                        (Light::Pair(pair), 2) => [r!(first), r!(first + 1)] = pair.items(),
                        (collection, _) => {
                            let items =
                                Some(heap.visited(it, collection)?).filter(|items| items.len() == usize::from(count));
                            window[first.into()..][..count.into()]
                                .copy_from_slice(heap.get(items.ok_or(Stop::GaveUp)?));
                            grown!();
                        }
                    },
                    Instruction::Begin { mark } => r!(mark) = Light::count(self.gathered.len()),
                    Instruction::Push { item } => {
                        if self.gathered.len() == self.gathered.capacity() {
                            if self.gathered.len() > 8 * LONGEST {
                                return Err(Stop::GaveUp);
                            }
                            make_room(&it.engine.budget, &mut self.gathered, 1)?;
                        }
                        self.gathered.push(r!(item));
                    }
                    Instruction::End { to, mark } => {
                        let start = r!(mark).as_integer().unwrap_or_default() as usize;
                        r!(to) =
                            Light::List(heap.slice_of(self.gathered[start..].iter().copied()).ok_or(Stop::GaveUp)?);
                        self.gathered.truncate(start);
                        grown!();
                    }
                    Instruction::Jump { target } => jump!(target),
                    Instruction::Branch { truth, when, target } => {
                        if r!(truth).as_truth().ok_or(Stop::GaveUp)? == when {
                            jump!(target)
                        }
                    }
                    Instruction::Equal { a, b, when, target } => {
                        let holds = match (r!(a), r!(b)) {
                            (Light::Integer(a), Light::Integer(b)) => a == b,
                            (Light::Character(a), Light::Character(b)) => a == b,
                            (a, b) => heap.holds(it, Comparison::Equal, a, b)?,
                        };
                        if holds == when {
                            jump!(target)
                        }
                    }
                    Instruction::Less { a, b, when, target } => order!(Comparison::Less, i64::lt, a, b, when, target),
                    Instruction::AtMost { a, b, when, target } => {
                        order!(Comparison::AtMost, i64::le, a, b, when, target)
                    }
                    Instruction::Compare { comparison, a, b, when, target } => {
                        if heap.holds(it, comparison, r!(a), r!(b))? == when {
                            jump!(target)
                        }
                        grown!();
                    }
                    Instruction::IfSet { variable, target } => {
                        if r!(variable) != Light::Unset {
                            next = target.into();
                        }
                    }
                    Instruction::Hurry { target } => {
                        if self.is_hasty {
                            next = target.into();
                        }
                    }
                    Instruction::Start { cursor, collection, target } => {
                        next = target.into();
                        match r!(collection) {
                            whole @ (Light::List(_) | Light::Text(_) | Light::Cells(_)) => r!(cursor) = whole,
                            whole @ Light::Range(ends) if ends.get()[1] < i32::MAX.into() => r!(cursor) = whole,
                            other => {
                                r!(cursor) = Light::List(heap.visited(it, other)?);
                                grown!();
                            }
                        }
                    }
                    Instruction::Next { cursor, item, target } => {
                        (r!(cursor), r!(item)) = match r!(cursor) {
                            Light::Range(ends)
                                if let [first, last] = ends.get()
                                    && first <= last =>
                            {
                                (Light::Range(Pair::of_small(first as i32 + 1, last as i32)), Light::Integer(first))
                            }
                            Light::List(items) if !items.is_empty() => {
                                (Light::List(items.part(1, items.len() - 1)), heap.items[items.places().start])
                            }
                            Light::Text(text) if !text.is_empty() => (
                                Light::Text(text.part(1, text.len() - 1)),
                                Light::character(heap.bytes[text.places().start]),
                            ),
                            Light::Cells(cells) if let Some((cell, rest)) = cells.split_first() => {
                                (Light::Cells(rest), Light::Pair(cell))
                            }
                            _ => continue,
                        };
                        jump!(target)
                    }
                    Instruction::NextPair { cursor, a, b, target } => {
                        let item;
                        (r!(cursor), item) = match r!(cursor) {
                            Light::List(items) if !items.is_empty() => {
                                (Light::List(items.part(1, items.len() - 1)), heap.items[items.places().start])
                            }
                            Light::Cells(cells) if let Some((cell, rest)) = cells.split_first() => {
                                (Light::Cells(rest), Light::Pair(cell))
                            }
                            rest if heap.length(rest) == Some(0) => continue,
                            _ => return Err(Stop::GaveUp),
                        };
                        [r!(a), r!(b)] = match item {
                            Light::Pair(pair) => pair.items(),
                            other => {
                                let parts = heap.visited(it, other)?;
                                heap.get(parts).try_into().map_err(|_| Stop::GaveUp)?
                            }
                        };
                        jump!(target)
                    }
                    Instruction::Apply { to, ref arguments, operation } => {
                        let operation = &routine.operations[usize::from(operation)];
                        let (a, b, c) = (arguments[0], arguments[1], arguments[2]);
                        r!(to) = match operation.arguments {
                            ..=3 => match heap.quickly(operation, r!(a), r!(b), r!(c)) {
                                Some(result) => result,
                                None => {
                                    heap.apply_slowly(it, operation, &[r!(a), r!(b), r!(c)][..operation.arguments])?
                                }
                            },
                            count => heap.apply(it, operation, &window[a.into()..][..count])?,
                        };
                        grown!();
                    }
                    Instruction::Position { to, first, routine } => {
                        let routine = &program.routines[usize::from(routine)];
                        r!(to) = self.memory.position(&it.engine.budget, heap, routine, &window[first.into()..])?;
                    }
                    Instruction::Call { to, first, routine } => {
                        match self
                            .memory
                            .result_at_hand(&program.routines[usize::from(routine)], &window[first.into()..])
                        {
                            Some(result) => r!(to) = result,
                            None => break (to, first, routine),
                        }
                    }
                    Instruction::CallValue { to, first, callee, count } => match r!(callee) {
                        Light::Function(number)
                            if program.routines[number as usize].parameters == usize::from(count) =>
                        {
                            break (to, first, number as u16);
                        }
                        _ => return Err(Stop::GaveUp),
                    },
                    Instruction::Return { from } => {
                        let mut result = r!(from);
                        let caller = self.callers.pop().ok_or(Stop::GaveUp)?;
                        self.memory.habits[usize::from(at.routine)].calls_in_progress -= 1;
                        if caller.record != 0 {
                            result = self.memory.remember(&it.engine.budget, heap, caller.record, result, at.mark)?;
                        } else if result.stands_alone() {
                            heap.release(at.mark);
                        }
                        if caller.at.routine == Cursor::OUTSIDE {
                            return Ok(Pause::Returned(result));
                        }
                        at = caller.at;
                        self.registers[at.base as usize + usize::from(caller.to)] = result;
                        continue 'frames;
                    }
                    Instruction::Offer { side, option } => {
                        if !tally.settle(&it.engine, heap, &mut self.memory, side, r!(option))? {
                            *resumed = Cursor { next: next as u16, ..at };
                            return Ok(Pause::Offered(side, r!(option)));
                        }
                        // If all the options are integers, there is a warning to give.
                        if tally.progress.is_decided && self.is_hasty && r!(option).as_integer().is_none() {
                            return Ok(Pause::Finished);
                        }
                    }
                    Instruction::Unwanted { side, target } => {
                        if self.is_hasty && !tally.wants(side) {
                            next = target.into();
                        }
                    }
                    Instruction::Kindred { empty, options } => {
                        let kind = heap.emptied(r!(options)).filter(|&kind| [Light::Unset, kind].contains(&r!(empty)));
                        r!(empty) = kind.ok_or(Stop::GaveUp)?;
                    }
                    Instruction::Bound { bindings } => {
                        let is_bound = |side: Side| r!(bindings[side as usize]) != Light::Unset;
                        if is_bound(Side::Left) != is_bound(Side::Right) || is_bound(Side::Left) == is_bound(Side::Both)
                        {
                            return Err(Stop::GaveUp);
                        }
                    }
                    Instruction::Finish => return Ok(Pause::Finished),
                    Instruction::Mark { to } => r!(to) = Light::Integer(heap.mark().0 as i64),
                    Instruction::Release { mark } => {
                        heap.release(Mark(r!(mark).as_integer().unwrap_or_default() as u64).max(tally.progress.floor));
                    }
                    Instruction::Tidy { mark, result } => {
                        if r!(result).stands_alone() {
                            heap.release(Mark(r!(mark).as_integer().unwrap_or_default() as u64));
                        }
                    }
                    Instruction::GiveUp => return Err(Stop::GaveUp),
                }
            };
            at.next = next as u16;
            let first = base + usize::from(first);
            let routine = &program.routines[usize::from(callee)];
            let result = match routine.is_ruleset {
                true => Some(self.memory.position(&it.engine.budget, &self.heap, routine, &self.registers[first..])?),
                false => self.call(it, program, &mut at, to, callee, first)?,
            };
            if let Some(result) = result {
                self.registers[base + usize::from(to)] = result;
            }
            self.fuel -= 1;
            if self.fuel <= 0 || is_due(&self.heap, self.next_review()) {
                self.review(&it.engine.budget, at.mark)?;
            }
        }
    }
}
