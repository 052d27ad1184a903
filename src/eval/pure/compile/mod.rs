//! Compiling a closure, and all that it can reach, to routines. Outer names are read now, and become constants.
//!
//! Whatever has no instructions becomes `GiveUp`, which costs nothing unless it is reached.

mod calls;
mod expressions;
mod options;
mod statements;

use super::exchange::{Allowance, holds_code};
use super::light::{Heap, Light};
use super::program::{Instruction, Label, Operation, Program, Register, Side, WINDOW};
use crate::budget::Computed;
use crate::eval::function::Closure;
use crate::eval::{Builtin, Interpreter, Value};
use crate::syntax::tree::Definition;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Code that nests deeper is left to the interpreter, so that compiling needs little stack.
const DEEPEST: usize = 100;
const CONSTANTS: Allowance = Allowance { items: 1 << 14, adopts_graphs: true };

/// Gives code to the routines that have none. Their constants stay in the heap.
pub(super) fn link(it: &mut Interpreter, program: &mut Program, heap: &mut Heap) -> Computed<()> {
    let first = program.compiled;
    while let Some(routine) = program.routines.get(program.compiled) {
        let (number, mut meanings) = (program.compiled, FxHashMap::default());
        program.compiled += 1;
        let Some(closure) = routine.closure.upgrade().filter(|closure| closure.retired.get().is_none()) else {
            continue;
        };
        it.engine.budget.spend(closure.function.slots + 64)?;
        // The first pass counts the constants, whose registers come before the others.
        let (mut draft, mut constants) = (Compiler::new(it, program, heap, &closure, &mut meanings, 0).routine(), 0);
        while draft.constants.len() > constants && draft.fits() {
            constants = draft.constants.len();
            draft = Compiler::new(it, program, heap, &closure, &mut meanings, constants).routine();
        }
        if draft.registers <= WINDOW && draft.fits() {
            draft.finish(program, number);
        }
    }
    program.spread_doubt(first);
    Ok(())
}

/// What an outer name stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Constant(Light),
    Builtin(&'static Builtin),
    /// Nothing that pure code can use.
    Unknown,
}

#[derive(Clone, Copy)]
struct Variable<'a> {
    name: &'a str,
    register: Register,
    /// For a variable whose items are assigned, the register that says whether it owns its list.
    owner: Option<Register>,
    /// The inner function that it names, and how many variables that can see. It is compiled wherever it is called.
    function: Option<(&'a Definition, usize)>,
}

/// A routine as it is being written. Jumps hold the numbers of labels until it is finished.
#[derive(Default)]
struct Draft {
    code: Vec<Instruction>,
    labels: Vec<usize>,
    operations: Vec<Operation>,
    constants: Vec<Light>,
    /// How many registers there are in all, and how many of them have values from the start.
    registers: usize,
    preset: usize,
    mentions: Vec<usize>,
    may_act: bool,
}

impl Draft {
    fn fits(&self) -> bool {
        self.code.len().max(self.labels.len()) < Label::MAX.into()
    }

    fn finish(mut self, program: &mut Program, number: usize) {
        for target in self.code.iter_mut().filter_map(Instruction::target_mut) {
            *target = self.labels[usize::from(*target)] as Label;
        }
        let routine = &mut program.routines[number];
        self.constants.resize(self.preset - routine.parameters, Light::Unset);
        (routine.code, routine.operations, routine.template) = (self.code, self.operations, self.constants);
        (routine.registers, routine.mentions, routine.may_act) = (self.registers, self.mentions, self.may_act);
    }
}

/// Where a `return` goes.
#[derive(Clone, Copy)]
enum Exit {
    Function,
    /// To the code that lists the options.
    Ruleset(Label),
    Inlined(Register, Label),
}

/// What surrounds the code in hand, within its own function.
#[derive(Clone, Copy)]
struct Context {
    exit: Exit,
    /// Where `continue` and `break` go.
    repetition: Option<[Label; 2]>,
    /// Whether this is part of an operand. Other operands may be waiting in their variables, so none may be assigned.
    is_operand: bool,
}

struct Compiler<'a, 'b> {
    it: &'b mut Interpreter,
    program: &'b mut Program,
    heap: &'b mut Heap,
    closure: &'a Closure,
    meanings: &'b mut FxHashMap<&'a str, Meaning>,
    draft: Draft,
    /// The first register that is free.
    next: usize,
    variables: Vec<Variable<'a>>,
    /// The registers that are sure to have a value here.
    assigned: [bool; WINDOW],
    context: Context,
    /// The variables whose options go to the search as they are made.
    streams: Vec<(Register, Side)>,
    /// The variables that Left's pass of a loop over both players, which may be skipped, could leave for Right's.
    carried: Vec<&'a str>,
    inlining: Vec<&'a Definition>,
    depth: usize,
}

impl<'a, 'b> Compiler<'a, 'b> {
    fn new(
        it: &'b mut Interpreter,
        program: &'b mut Program,
        heap: &'b mut Heap,
        closure: &'a Closure,
        meanings: &'b mut FxHashMap<&'a str, Meaning>,
        constants: usize,
    ) -> Self {
        let next = closure.function.parameters.len() + constants;
        let (variables, streams, carried, inlining, depth) = Default::default();
        let context = Context { exit: Exit::Function, repetition: None, is_operand: false };
        let (draft, assigned) = (Draft { registers: next, ..Draft::default() }, [false; WINDOW]);
        Compiler {
            it,
            program,
            heap,
            closure,
            meanings,
            draft,
            next,
            variables,
            assigned,
            context,
            streams,
            carried,
            inlining,
            depth,
        }
    }

    fn routine(mut self) -> Draft {
        let definition = &*self.closure.function.definition;
        self.enter(definition, 0, true);
        if self.closure.is_ruleset() {
            self.rules(&definition.body);
        } else {
            self.tail(&definition.body);
        }
        self.draft
    }

    fn emit(&mut self, instruction: Instruction) {
        self.draft.code.push(instruction);
    }

    fn give_up(&mut self) {
        self.draft.may_act = true;
        self.emit(Instruction::GiveUp);
    }

    fn label(&mut self) -> Label {
        self.draft.labels.push(0);
        (self.draft.labels.len() - 1) as Label
    }

    fn place(&mut self, label: Label) {
        self.draft.labels[usize::from(label)] = self.draft.code.len();
    }

    fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            self.emit(Instruction::Move { to, from });
        }
    }

    /// A routine that runs out of registers is compiled to the end, and thrown away.
    fn temporary(&mut self) -> Register {
        self.next += 1;
        self.draft.registers = self.draft.registers.max(self.next);
        (self.next - 1) as Register
    }

    /// Compiles something that frees its temporaries.
    fn scoped(&mut self, compile: impl FnOnce(&mut Self)) {
        if self.depth >= DEEPEST || !self.draft.fits() {
            return self.give_up();
        }
        let (next, context) = (self.next, self.context);
        self.depth += 1;
        crate::budget::with_stack(|| compile(self));
        self.depth -= 1;
        (self.next, self.context) = (next, context);
    }

    /// The same for code that may not run, so that what it assigns may have no value after it.
    fn perhaps(&mut self, compile: impl FnOnce(&mut Self)) {
        let assigned = self.assigned;
        self.scoped(compile);
        self.assigned = assigned;
    }

    fn constant(&mut self, value: Light) -> Register {
        let constants = &mut self.draft.constants;
        let known = constants.iter().take(WINDOW).position(|&known| known == value);
        let place = known.unwrap_or_else(|| {
            constants.push(value);
            constants.len() - 1
        });
        (self.closure.function.parameters.len() + place) as Register
    }

    fn variable(&self, name: &str) -> Option<Variable<'a>> {
        self.variables.iter().rev().find(|variable| variable.name == name).copied()
    }

    fn meaning(&mut self, name: &'a str) -> Meaning {
        if let Some(&known) = self.meanings.get(name) {
            return known;
        }
        let value = self.it.read_outer(self.closure, name);
        // It is looked through, and while it is held here, changing it means copying it.
        self.heap.note_toil(value.bulk());
        let meaning = match &value {
            Value::Builtin(builtin) => Meaning::Builtin(builtin),
            Value::Function(closure) => self.function_meaning(closure),
            Value::Unset | Value::Unanswered => Meaning::Unknown,
            value if holds_code(value) => Meaning::Unknown,
            value => Meaning::Constant(self.heap.import(value, CONSTANTS)),
        };
        *self.meanings.entry(name).or_insert(meaning)
    }

    fn function_meaning(&mut self, closure: &Arc<Closure>) -> Meaning {
        self.program
            .number(closure)
            .map_or(Meaning::Unknown, |number| Meaning::Constant(Light::Function(number.into())))
    }

    /// The same, for a name that the code in hand uses.
    fn outer(&mut self, name: &'a str) -> Meaning {
        let meaning = self.meaning(name);
        if let Meaning::Constant(Light::Function(number)) = meaning {
            self.draft.mentions.push(number as usize);
        }
        meaning
    }
}
