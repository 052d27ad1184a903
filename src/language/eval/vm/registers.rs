//! The registers of the frame in hand, and its place in its code.

use crate::language::eval::Value;
use crate::language::eval::bytecode::{Chunk, Instruction, Label, Register};
use crate::language::eval::provenance::Traced;
use crate::language::eval::value::plain::Plain;
use crate::search::Provenance;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::ptr::NonNull;

/// Each holds a value with its [settled](crate::language::eval::provenance::settled) provenance.
///
/// This is a slice in two words, which the processor passes in its own registers. Numbers are not checked: they come only
/// from the frame's chunk, whose compiler got each from `Draft::register`, and there is a slot for every one that gave.
pub struct Registers<'a> {
    first: NonNull<Traced>,
    chunk: &'a Chunk,
    slots: PhantomData<&'a mut [Traced]>,
}

impl Index<Register> for Registers<'_> {
    type Output = Traced;

    #[inline(always)]
    fn index(&self, register: Register) -> &Traced {
        debug_assert!((register as usize) < self.chunk.is_temporary.len());
        // SAFETY: see the type.
        unsafe { self.first.add(register as usize).as_ref() }
    }
}

impl IndexMut<Register> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Traced {
        debug_assert!((register as usize) < self.chunk.is_temporary.len());
        // SAFETY: see the type.
        unsafe { self.first.add(register as usize).as_mut() }
    }
}

impl<'a> Registers<'a> {
    /// The frame at the start of the slots.
    #[inline(always)]
    pub fn new(slots: &'a mut [Traced], chunk: &'a Chunk) -> Registers<'a> {
        Registers { first: NonNull::from(&mut slots[..chunk.is_temporary.len()]).cast(), chunk, slots: PhantomData }
    }

    #[inline(always)]
    pub fn slots(&mut self) -> &mut [Traced] {
        // SAFETY: this is the slice that `new` was given.
        unsafe { NonNull::slice_from_raw_parts(self.first, self.chunk.is_temporary.len()).as_mut() }
    }

    #[inline(always)]
    pub fn lend(&mut self) -> Registers<'_> {
        Registers { first: self.first, chunk: self.chunk, slots: PhantomData }
    }

    #[inline(always)]
    pub fn set(&mut self, to: Register, (value, provenance): Traced) {
        let slot = &mut self[to];
        slot.0.set(value);
        slot.1 = provenance;
    }

    #[inline(always)]
    pub fn set_plain(&mut self, to: Register, plain: Plain, provenance: Provenance) {
        let slot = &mut self[to];
        slot.0.set_plain(plain);
        slot.1 = provenance;
    }

    #[inline(always)]
    pub fn set_integer(&mut self, to: Register, n: i64, provenance: Provenance) {
        self.set_plain(to, Plain::integer(n), provenance);
    }

    /// An operand: a temporary is moved, and anything else copied.
    #[inline(always)]
    pub fn take(&mut self, from: Register) -> Traced {
        (
            if let Some(plain) = self[from].0.as_plain() { plain.value() } else { self.lend().take_counted(from) },
            self[from].1,
        )
    }

    #[inline(never)]
    fn take_counted(mut self, from: Register) -> Value {
        if self.chunk.is_temporary[from as usize] {
            std::mem::replace(&mut self[from].0, Value::Unset)
        } else {
            self[from].0.copy()
        }
    }

    /// Takes an operand into a slot whose value is plain.
    #[inline(always)]
    pub fn take_into(&mut self, from: Register, slot: &mut Traced) {
        slot.1 = self[from].1;
        match self[from].0.as_plain() {
            Some(plain) => slot.0.set_plain(plain),
            None => slot.0.set(self.lend().take_counted(from)),
        }
    }

    #[inline(always)]
    pub fn transfer(&mut self, to: Register, from: Register) {
        match self[from].0.as_plain() {
            Some(plain) => self.set_plain(to, plain, self[from].1),
            None => {
                let value = self.lend().take_counted(from);
                self.set(to, (value, self[from].1));
            }
        }
    }

    /// Lets go of an operand that has been read.
    #[inline(always)]
    pub fn spend(&mut self, register: Register) {
        if !self[register].0.is_plain() && self.chunk.is_temporary[register as usize] {
            self[register].0.release();
        }
    }
}

/// The next instruction. It is not checked: a chunk's jumps are to its own labels, and its last instruction is `End`.
pub struct Cursor<'a> {
    next: *const Instruction,
    pub chunk: &'a Chunk,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(chunk: &'a Chunk, next: Label) -> Cursor<'a> {
        assert!((next as usize) < chunk.code.len());
        Cursor { next: chunk.code.as_ptr().wrapping_add(next as usize), chunk }
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> &'a Instruction {
        debug_assert!((self.label() as usize) < self.chunk.code.len());
        // SAFETY: see the type. Nothing is fetched after `End`.
        let instruction = unsafe { &*self.next };
        self.next = self.next.wrapping_add(1);
        instruction
    }

    #[inline(always)]
    pub fn jump(&mut self, target: Label) {
        self.next = self.chunk.code.as_ptr().wrapping_add(target as usize);
    }

    #[inline(always)]
    pub fn label(&self) -> Label {
        // SAFETY: it is within the code, or just past its end.
        unsafe { self.next.offset_from_unsigned(self.chunk.code.as_ptr()) as Label }
    }
}
