//! Writing a chunk: its registers, its labels, and what is known of its variables.

use super::Compiler;
use crate::language::diagnostic::Span;
use crate::language::eval::bytecode::{Catch, Chunk, Handler, Instruction, Label, Operation, Register, Side};
use crate::language::eval::provenance::Traced;
use crate::language::eval::{Interpreter, Run, Value};
use crate::search::Provenance;

/// Further constants are loaded where they are used, so that a call need not set them all.
const MOST_CONSTANTS: usize = 48;

/// A chunk as it is being written. Jumps hold the numbers of labels until it is finished.
#[derive(Default)]
pub struct Draft {
    pub chunk: Chunk,
    labels: Vec<Label>,
    constants: Vec<(Register, Value)>,
    /// The temporaries that are in use, oldest first, and those that are free.
    busy: Vec<Register>,
    free: Vec<Register>,
    /// The registers that are sure to have a proper value here, and the order in which that became so.
    is_resolved: Vec<bool>,
    trail: Vec<Register>,
}

impl Draft {
    pub fn register(&mut self, is_temporary: bool) -> Register {
        self.chunk.is_temporary.push(is_temporary);
        self.is_resolved.push(false);
        self.is_resolved.len() as Register - 1
    }

    /// A register that starts with no value.
    pub fn variable(&mut self) -> Register {
        let register = self.register(false);
        self.chunk.presets.extend(Value::Unset.as_plain().map(|unset| (register, unset)));
        register
    }

    pub fn is_resolved(&self, register: Register) -> bool {
        self.is_resolved[register as usize]
    }

    pub fn set_resolved(&mut self, register: Register, is_resolved: bool) {
        if !std::mem::replace(&mut self.is_resolved[register as usize], is_resolved) && is_resolved {
            self.trail.push(register);
        }
    }

    pub fn finish(mut self) -> Chunk {
        self.chunk.code.push(Instruction::End);
        self.chunk
            .code
            .iter_mut()
            .filter_map(Instruction::target_mut)
            .for_each(|target| *target = self.labels[*target as usize]);
        self.chunk
    }
}

impl Compiler<'_> {
    pub(super) fn draft(&mut self) -> &mut Draft {
        &mut self.scope().draft
    }

    pub(super) fn emit(&mut self, instruction: Instruction, span: Span) {
        let chunk = &mut self.draft().chunk;
        chunk.code.push(instruction);
        chunk.spans.push(span);
    }

    pub(super) fn emit_offer(&mut self, side: Side, option: Register, site: Provenance, span: Span) {
        if let Some(Instruction::CallGlobal { to, is_offered, .. }) = self.draft().chunk.code.last_mut() {
            *is_offered = *to == option && side == Side::Both;
        }
        self.emit(Instruction::Offer { side, option, site }, span);
    }

    pub(super) fn here(&mut self) -> Label {
        self.draft().chunk.code.len() as Label
    }

    pub(super) fn label(&mut self) -> Label {
        self.draft().labels.push(0);
        self.draft().labels.len() as Label - 1
    }

    pub(super) fn place(&mut self, label: Label) {
        self.draft().labels[label as usize] = self.here();
    }

    pub(super) fn jump(&mut self, target: Label, span: Span) {
        self.emit(Instruction::Jump { target }, span);
    }

    pub(super) fn copy(&mut self, to: Register, from: Register, span: Span) {
        if to != from {
            self.emit(Instruction::Move { to, from }, span);
        }
    }

    /// It is free again at the end of the innermost [`Compiler::scoped`].
    pub(super) fn temporary(&mut self) -> Register {
        let draft = self.draft();
        let register = draft.free.pop().unwrap_or_else(|| draft.register(true));
        draft.busy.push(register);
        register
    }

    /// Compiles something that frees its temporaries.
    pub(super) fn scoped<T>(&mut self, compile: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.it.engine.budget.tick()?;
        let busy = self.draft().busy.len();
        let compiled = crate::platform::budget::with_stack(|| compile(self))?;
        let draft = self.draft();
        draft.free.extend(draft.busy.drain(busy..));
        Ok(compiled)
    }

    /// The same for code that may not run, so that what it resolves may have no value after it.
    pub(super) fn perhaps<T>(&mut self, compile: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let known = self.draft().trail.len();
        let compiled = self.scoped(compile)?;
        let draft = self.draft();
        draft.trail.drain(known..).for_each(|register| draft.is_resolved[register as usize] = false);
        Ok(compiled)
    }

    /// Compiles code whose errors may be caught.
    pub(super) fn catching(
        &mut self,
        catch: Catch,
        register: Register,
        compile: impl FnOnce(&mut Self) -> Run<()>,
    ) -> Run<()> {
        let start = self.here();
        self.perhaps(compile)?;
        let end = self.here();
        self.draft().chunk.handlers.push(Handler { start, end, register, catch });
        Ok(())
    }

    /// A register with the value, which is not to be written.
    pub(super) fn constant(&mut self, value: Value, span: Span) -> Register {
        let is_it = |known: &Value| match (known, &value) {
            (Value::Cells(a), Value::Cells(b)) => a == b,
            (Value::Row(a), Value::Row(b)) => a == b,
            _ => !known.is_packed() && *known == value,
        };
        let draft = self.draft();
        if let Some(&(register, _)) = draft.constants.iter().find(|(_, known)| is_it(known)) {
            return register;
        }
        if let Some(plain) = value.as_plain()
            && draft.constants.len() < MOST_CONSTANTS
        {
            let register = draft.register(false);
            draft.constants.push((register, value.clone()));
            draft.chunk.presets.push((register, plain));
            return register;
        }
        let to = self.temporary();
        self.emit(Instruction::Constant { to, value }, span);
        to
    }

    pub(super) fn load(&mut self, to: Register, value: Value, span: Span) {
        self.emit(Instruction::Constant { to, value }, span);
    }

    /// Emits an operation that gets its operands in their general forms, unless it `takes_packed` ones.
    pub(super) fn native(
        &mut self,
        (to, span): (Register, Span),
        (operands, takes_packed): (Vec<Register>, bool),
        work: impl Fn(&mut Interpreter, &mut [Traced]) -> Run<Traced> + Send + Sync + 'static,
    ) {
        let operation = Box::new(Operation { operands, takes_packed, work: Box::new(work) });
        self.emit(Instruction::Native { to, operation }, span);
    }
}
