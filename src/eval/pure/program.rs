//! Pure code as instructions on registers. A program holds nothing of any one thread.

use super::light::{Heap, Light};
use crate::eval::function::Closure;
use crate::eval::{Interpreter, Run, Value};
use crate::syntax::tree::{Comparison, Operator};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

/// A byte can name no register outside a frame's window, so reading one needs no check.
pub type Register = u8;
pub const WINDOW: usize = 1 << Register::BITS;
/// A place in a routine's code.
pub type Label = u16;

/// A built-in function's work on light values, where that is quick. With `None` the function itself is called.
pub type Quick = fn(&mut Heap, &[Light]) -> Option<Light>;

/// What pure code may do with a built-in function.
#[derive(Clone, Copy)]
pub enum Purity {
    /// It depends on the session, or makes or searches users' positions.
    Impure,
    Pure(Option<Quick>),
    /// These take a function, so they are compiled as loops.
    Map,
    Filter,
    /// The outside world can tell that it has been called.
    Acts,
}

/// Whose option it is, in the order of [`crate::eval::scripted::BINDINGS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
    Both,
    /// No option: the position is just this one.
    Same,
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Instruction {
    Move { to: Register, from: Register },
    /// Reads a variable that may have no value yet, and then means what it does outside.
    Either { to: Register, own: Register, outer: Register },
    Add { to: Register, a: Register, b: Register },
    Subtract { to: Register, a: Register, b: Register },
    Operate { operator: Operator, to: Register, a: Register, b: Register },
    Range { to: Register, a: Register, b: Register },
    /// The list `[a, b]`.
    Pair { to: Register, a: Register, b: Register },
    /// The list `[a[0] + a[1], b[0] + b[1]]`, which is how rules step from a cell, if all four are small integers.
    /// Then the three instructions that follow, and that do the same for any values, are skipped.
    Step { to: Register, a: [Register; 2], b: [Register; 2] },
    Index { to: Register, collection: Register, index: Register },
    /// `list[index] = item`, which is done in place if `owner` holds the list too.
    Store { list: Register, owner: Register, index: Register, item: Register },
    /// Ends the ownership of a list, of which a part is read. One item of it shares nothing.
    Lend { owner: Register, index: Register },
    Unpack { from: Register, first: Register, count: u8 },
    /// A comprehension gathers its items apart from the heap, and then moves them there.
    Begin { mark: Register },
    Push { item: Register },
    End { to: Register, mark: Register },
    Jump { target: Label },
    /// Jumps if the truth is `when`.
    Branch { truth: Register, when: bool, target: Label },
    Equal { a: Register, b: Register, when: bool, target: Label },
    Less { a: Register, b: Register, when: bool, target: Label },
    AtMost { a: Register, b: Register, when: bool, target: Label },
    Compare { comparison: Comparison, a: Register, b: Register, when: bool, target: Label },
    IfSet { variable: Register, target: Label },
    /// Jumps if what is left undone can have no effect.
    Hurry { target: Label },
    /// Makes a cursor for a loop, and jumps to the loop's `Next`.
    Start { cursor: Register, collection: Register, target: Label },
    /// Jumps if there is another item.
    Next { cursor: Register, item: Register, target: Label },
    NextPair { cursor: Register, a: Register, b: Register, target: Label },
    /// More than three arguments lie in a row from the first.
    Apply { to: Register, arguments: [Register; 3], operation: u16 },
    /// The callee's frame starts at the first argument.
    Call { to: Register, first: Register, routine: u16 },
    CallValue { to: Register, first: Register, callee: Register, count: u8 },
    Position { to: Register, first: Register, routine: u16 },
    Return { from: Register },
    /// Hands an option to the search, which may go into it before the rules go on.
    Offer { side: Side, option: Register },
    /// Jumps if the search has no use for this side's options.
    Unwanted { side: Side, target: Label },
    /// Makes `empty` an empty list or set, as `options` is. Options of both kinds cannot be joined.
    Kindred { empty: Register, options: Register },
    /// Checks that the rules have bound `moves`, or `left` and `right`.
    Bound { bindings: [Register; 3] },
    Finish,
    Mark { to: Register },
    Release { mark: Register },
    /// Releases what went into a result, if the result needs none of it.
    Tidy { mark: Register, result: Register },
    /// Leaves the whole question to the interpreter.
    GiveUp,
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        use Instruction as I;
        match self {
            I::Jump { target } | I::Branch { target, .. } | I::IfSet { target, .. } | I::Hurry { target } => {
                Some(target)
            }
            I::Equal { target, .. } | I::Less { target, .. } | I::AtMost { target, .. } => Some(target),
            I::Compare { target, .. } | I::Unwanted { target, .. } => Some(target),
            I::Start { target, .. } | I::Next { target, .. } | I::NextPair { target, .. } => Some(target),
            _ => None,
        }
    }
}

pub type Slow = Box<dyn Fn(&mut Interpreter, &[Value]) -> Run<Value> + Send + Sync>;

/// A built-in function, or a piece of notation that has no instruction of its own.
pub struct Operation {
    pub quick: Quick,
    pub slow: Slow,
    pub arguments: usize,
}

/// A function or a ruleset. Its registers are its parameters, its constants, its variables and then the rest.
pub struct Routine {
    pub number: usize,
    /// A strong hold would keep an inner function and its variable alive for ever.
    pub closure: Weak<Closure>,
    pub parameters: usize,
    pub is_ruleset: bool,
    /// Whether it is a ruleset that binds only `moves`.
    pub is_symmetric: bool,
    pub code: Vec<Instruction>,
    pub operations: Vec<Operation>,
    /// What the constants and the variables start as.
    pub template: Vec<Light>,
    pub registers: usize,
    /// Whether it, or anything that it can reach, has code that is left to the interpreter, and so might have an effect.
    pub may_act: bool,
    pub mentions: Vec<usize>,
}

#[derive(Default)]
pub struct Program {
    pub routines: Vec<Routine>,
    numbers: FxHashMap<usize, usize>,
    /// So many of the routines have their code.
    pub compiled: usize,
}

impl Program {
    /// The number of a closure's routine. A new one has no code until the program is linked.
    pub fn number(&mut self, closure: &Arc<Closure>) -> Option<u16> {
        let number = *self.numbers.entry(Arc::as_ptr(closure).addr()).or_insert_with(|| {
            self.routines.push(Routine {
                number: self.routines.len(),
                closure: Arc::downgrade(closure),
                parameters: closure.function.parameters.len(),
                is_ruleset: closure.is_ruleset(),
                is_symmetric: matches!(closure.function.bindings, Some([None, None, Some(_)])),
                code: vec![Instruction::GiveUp],
                operations: Vec::new(),
                template: Vec::new(),
                registers: 0,
                may_act: true,
                mentions: Vec::new(),
            });
            self.routines.len() - 1
        });
        u16::try_from(number).ok().filter(|&number| number < u16::MAX)
    }

    /// Passes `may_act` on to the routines from `first`, from those that they mention.
    pub fn spread_doubt(&mut self, first: usize) {
        let routines = &mut self.routines;
        let has_learnt = |routines: &[Routine], number: usize| {
            !routines[number].may_act && routines[number].mentions.iter().any(|&other| routines[other].may_act)
        };
        while let Some(number) = (first..routines.len()).rev().find(|&number| has_learnt(routines, number)) {
            routines[number].may_act = true;
        }
    }
}
