//! What the compiler makes and the machine runs: instructions on numbered registers. Threads share it, and never change it.
//!
//! A register is a variable, a constant or a temporary. An instruction uses up the temporaries that it reads, so that no
//! stale reference keeps garbage alive, or makes a list be copied that could have been changed in place.

use super::builtin::Needs;
use super::function::Function;
use super::provenance::Traced;
use super::scripted::move_names::Purpose;
use super::variables::{Global, Lookup, Place};
use super::{Builtin, Interpreter, Run, Value};
use crate::language::diagnostic::Span;
use crate::language::syntax::tree::{Collection, Comparison, Operator};
use crate::search::Provenance;
pub use crate::search::Side;
use std::sync::Arc;

pub type Register = u32;

/// The number of an instruction.
pub type Label = u32;

/// The code of one function, or of one top-level statement.
#[derive(Default)]
pub struct Chunk {
    pub code: Vec<Instruction>,
    /// For each instruction, where an error in it points.
    pub spans: Vec<Span>,
    /// One for each register. The first are the parameters.
    pub is_temporary: Vec<bool>,
    /// What the constants and the variables start as.
    pub presets: Vec<(Register, super::value::plain::Plain)>,
    /// Inner ones first.
    pub handlers: Vec<Handler>,
    /// The mentions of `L`, `R`, `N` and `P`.
    pub outcome_names: Vec<Arc<Lookup>>,
}

/// A `site` is the provenance of what is computed there.
#[rustfmt::skip]
#[repr(u8)]
pub enum Instruction {
    Move { to: Register, from: Register },
    Constant { to: Register, value: Value },
    Clear { register: Register },
    /// Makes sure that a register has a value, by looking up its name if it has none.
    Resolve { register: Register, lookup: Arc<Lookup> },
    Load { to: Register, lookup: Arc<Lookup> },
    Store { from: Register, place: Box<Place> },
    /// Makes a variable for closures to share.
    Share { to: Register },
    Closure { to: Register, function: Arc<Function> },
    /// With `to` as its first operand, an operator changes a collection in place.
    Add { to: Register, a: Register, b: Register, site: Provenance },
    Subtract { to: Register, a: Register, b: Register, site: Provenance },
    Operate { operator: Operator, to: Register, a: Register, b: Register, site: Provenance },
    /// Jumps if it has negated a machine integer.
    Negate { to: Register, from: Register, target: Label },
    /// `to += more`, for options that may be [broken](Value::Broken).
    Join { to: Register, more: Register, site: Provenance },
    Update(Box<Update>),
    Range { to: Register, a: Register, b: Register },
    Pair { to: Register, a: Register, b: Register },
    Push { list: Register, item: Register },
    /// Pushes and jumps, if that is a list.
    Append { list: Register, item: Register, target: Label },
    Collect { collection: Collection, to: Register, list: Register },
    /// Jumps if what has been gathered is the function's result, and makes it so.
    Conclude { needs: Needs, to: Register, list: Register, site: Provenance, target: Label },
    /// Pushes only what a function needs, if `guard` is true. Jumps if the item leaves the answer open.
    Gather { needs: Needs, list: Register, item: Register, guard: Register, target: Label },
    Index { to: Register, collection: Register, index: Register },
    /// The slice that `collection[first..]` takes. The collection is not used up.
    Tail { to: Register, collection: Register, first: Register },
    /// Checks that there are so many parts, and makes them a list.
    Unpack { to: Register, from: Register, count: u32 },
    UnpackPair { from: Register, a: Register, b: Register },
    Jump { target: Label },
    /// These jump if the truth is `when`.
    Branch { when: bool, truth: Register, target: Label },
    Equal { when: bool, a: Register, b: Register, target: Label },
    Less { when: bool, a: Register, b: Register, target: Label },
    Compare { comparison: Comparison, when: bool, a: Register, b: Register, target: Label },
    IsSet { when: bool, register: Register, target: Label },
    IsNothing { register: Register, target: Label },
    IsBroken { register: Register, target: Label },
    /// Jumps unless these names lead to code with an effect.
    IsQuiet { target: Label, names: Box<[Arc<Lookup>]> },
    /// Jumps unless the rules are being run for this.
    Unless { purpose: Purpose, target: Label },
    /// A loop keeps what it goes through in `source`, and its cursor in the next register. This jumps to its `Next`.
    Start { source: Register, from: Register, target: Label },
    /// Jumps if there is another item.
    Next { source: Register, item: Register, target: Label },
    /// The same for what is most likely a range by 1.
    Count { source: Register, item: Register, target: Label },
    /// Whether a name still means the built-in function.
    IsBuiltin { to: Register, callee: Box<(Callee, &'static Builtin)> },
    Call { to: Register, site: Box<CallSite> },
    /// The same for a top-level name, by its variable's number, with up to three arguments that have no names and suit it.
    /// If the name means something else by now, these are like `Call`.
    CallBuiltin { count: u8, to: Register, arguments: [Register; 3], global: u32, builtin: &'static Builtin, site: Box<CallSite> },
    /// It `is_offered` if the next instruction offers the result to both players.
    CallGlobal { count: u8, is_offered: bool, to: Register, arguments: [Register; 3], global: u32, site: Box<CallSite> },
    Return { from: Register },
    /// In a ruleset, follows the defaults of its parameters.
    Arguments,
    /// Checks that the rules have bound `moves`, or `left` and `right`.
    Bound { bindings: [Register; 3] },
    /// Checks that a side's options are all lists or all sets.
    Kind { kind: Register, is_set: bool },
    /// The same for some that have been made, which become a list in `to`.
    Options { side: Side, to: Register, from: Register, kind: Register },
    /// Raises the error that has cut some options short, if one has.
    Raise { register: Register },
    /// Hands an option to the search, which may go into it before the rules go on.
    Offer { side: Side, option: Register, site: Provenance },
    /// Jumps if the search has no use for this side's options.
    Unwanted { side: Side, target: Label },
    /// There are no more options. The three registers from `kinds` say whether each side's were a set.
    Finish { kinds: Register },
    Native { to: Register, operation: Box<Operation> },
    /// Runs a feature's statement, which may run [sections](Code::Section) of this chunk.
    Feature { to: Register, code: Box<Code> },
    /// Ends a section with a value, or with a jump out of it.
    Leave { from: Register },
    Escape { target: Label },
    /// Between the passes of a top-level loop, garbage may be collected.
    Tidy,
    /// Follows a chunk's code, and is never reached.
    End,
}

impl Instruction {
    pub fn target_mut(&mut self) -> Option<&mut Label> {
        use Instruction::*;
        match self {
            Jump { target } | Branch { target, .. } | Equal { target, .. } | Less { target, .. } => Some(target),
            Compare { target, .. } | IsSet { target, .. } | IsNothing { target, .. } => Some(target),
            IsBroken { target, .. }
            | IsQuiet { target, .. }
            | Unless { target, .. }
            | Start { target, .. }
            | Next { target, .. } => Some(target),
            Append { target, .. } | Conclude { target, .. } | Count { target, .. } | Negate { target, .. } => {
                Some(target)
            }
            Gather { target, .. } | Unwanted { target, .. } | Escape { target } => Some(target),
            _ => None,
        }
    }
}

pub type Work = Box<dyn Fn(&mut Interpreter, &mut [Traced]) -> Run<Traced> + Send + Sync>;

/// Notation that has no instruction of its own. It may take its operands.
pub struct Operation {
    pub operands: Vec<Register>,
    pub takes_packed: bool,
    pub work: Work,
}

/// A change to a variable that is made in place if nothing else holds its value. After an error the value is as it was.
pub struct Update {
    pub lookup: Arc<Lookup>,
    pub indices: Vec<Register>,
    pub change: Change,
    /// A register that keeps the variable's value, and may be an operand.
    pub copy: Option<Register>,
    pub site: Provenance,
}

pub enum Change {
    /// `x[i] = a`
    Assign(Register),
    /// `x[i] += a`, and `x = x + a - b`.
    Operate(Vec<(Operator, Register)>),
    /// `x[i] = a + b`, which may turn out to be `x[i] += b`.
    Sum([Register; 2], Span),
    /// `x = x[a]`
    Slice(Register),
    /// `x = f(x, ...)`, if the function can do that in place. Otherwise the next instructions make the call.
    Call { builtin: &'static Builtin, guard: Register, others: Vec<Register>, done: Register },
}

#[derive(Clone)]
pub enum Callee {
    Register(Register),
    /// A top-level name. It is called where it lies, since threads that counted references to it would hold each other up.
    Global(Global, Arc<Lookup>),
}

pub struct CallSite {
    pub callee: Callee,
    pub arguments: Vec<Register>,
    /// The names of the last arguments.
    pub names: Vec<String>,
    pub written: Vec<Written>,
    pub span: Span,
    pub place: Provenance,
}

/// An argument as written, so that an error can point into it.
pub struct Written {
    pub span: Span,
    pub is_string: bool,
    /// Where the members are, if it is a list written in place.
    pub members: Vec<Span>,
}

/// Catches an error in the instructions from `start`, and goes on from `end`.
pub struct Handler {
    pub start: Label,
    pub end: Label,
    pub register: Register,
    pub catch: Catch,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Catch {
    /// What needs a `?` is itself unanswered.
    Blank,
    /// The options in the register are [broken](Value::Broken) there.
    Options,
    /// The register has the item that settles `any` or `all`, so the rest are run only for their effects.
    Settled,
}

/// What a feature runs, within the frame of the statement that it belongs to.
pub enum Code {
    Constant(Value),
    Section(Label),
    Native(Body),
}

type Body = Box<dyn Fn(&mut Interpreter) -> Run<Value> + Send + Sync>;

impl Code {
    pub fn new(body: impl Fn(&mut Interpreter) -> Run<Value> + Send + Sync + 'static) -> Code {
        Code::Native(Box::new(body))
    }

    pub fn run(&self, it: &mut Interpreter) -> Run<Value> {
        self.traced(it).map(|result| it.give(result))
    }

    pub fn traced(&self, it: &mut Interpreter) -> Run<Traced> {
        match self {
            Code::Constant(value) => Ok((value.clone(), Provenance::WRITTEN)),
            Code::Section(entry) => super::vm::run_section(it, *entry),
            Code::Native(body) => body(it).map(|value| (it.made(&value), value)).map(|(made, value)| (value, made)),
        }
    }
}
