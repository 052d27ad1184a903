//! Compiling expressions and tests.

use super::super::light::{Heap, Light, Pair};
use super::super::program::{Instruction, Label, Operation, Quick, Register, Slow};
use super::{CONSTANTS, Compiler, Meaning};
use crate::eval::compile::{add_option, collect};
use crate::eval::value::range::range;
use crate::eval::{Run, Value};
use crate::syntax::tree::{Clause, Collection, Comparison, Connective, Expr, Kind, Link, Operator, Prefix, Special};

pub(super) const NEVER: Quick = |_, _| None;
/// Lists of constants that nest deeper are made as the code runs.
const DEEPEST_CONSTANT: usize = 4;

impl<'a> Compiler<'a, '_> {
    /// The value of a literal.
    pub(super) fn literal(&mut self, expr: &Expr, depth: usize) -> Option<Light> {
        match &expr.kind {
            Kind::Number(x) => Some(self.heap.import(&x.clone().into(), CONSTANTS)),
            Kind::Text(text) => Some(self.heap.import(&text.as_str().into(), CONSTANTS)),
            Kind::Truth(truth) => Some((*truth).into()),
            _ if depth == DEEPEST_CONSTANT => None,
            Kind::Prefix(prefix, operand) => {
                self.literal(operand, depth + 1).and_then(|x| self.heap.prefix(*prefix, x))
            }
            Kind::Collection(collection @ (Collection::List | Collection::Set), items) => {
                let items = items.iter().map(|item| self.literal(item, depth + 1)).collect::<Option<Vec<_>>>()?;
                collector(*collection)(self.heap, &items)
            }
            _ => None,
        }
    }

    /// A register with the value, which is not to be written.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Register {
        if let Kind::Name(name) = &expr.kind {
            let (register, owner) = self.name(name);
            owner.inspect(|&owner| self.emit(Instruction::Lend { owner, index: register }));
            return register;
        }
        if let Some(value) = self.literal(expr, 0) {
            return self.constant(value);
        }
        self.operand_apart(expr)
    }

    /// The next register, with the value.
    pub(super) fn operand_apart(&mut self, expr: &'a Expr) -> Register {
        let to = self.temporary();
        self.operand_into(expr, to);
        to
    }

    pub(super) fn operand_into(&mut self, expr: &'a Expr, to: Register) {
        self.scoped(|this| {
            this.context.is_operand = true;
            this.compute(expr, to);
        });
    }

    /// An operand of which no part is kept, unless the register of its owner is told.
    pub(super) fn glimpse(&mut self, expr: &'a Expr) -> (Register, Option<Register>) {
        if let Kind::Name(name) = &expr.kind { self.name(name) } else { (self.operand(expr), None) }
    }

    pub(super) fn name(&mut self, name: &'a str) -> (Register, Option<Register>) {
        let variable = self.variable(name);
        if let Some(variable) = variable.filter(|it| self.assigned[usize::from(it.register)] && it.function.is_none()) {
            return (variable.register, variable.owner);
        }
        // In these cases a variable without a value may not be the outer name.
        let is_in_doubt =
            self.carried.contains(&name) || self.variables.iter().filter(|it| it.name == name).count() > 1;
        let outer = if let Meaning::Constant(value) = self.outer(name) { value } else { Light::Unset };
        match variable {
            Some(variable) if variable.function.is_none() => {
                let (to, outer) = (self.temporary(), self.constant(if is_in_doubt { Light::Unset } else { outer }));
                self.emit(Instruction::Either { to, own: variable.register, outer });
                return (to, variable.owner);
            }
            None if outer != Light::Unset => {}
            _ => self.give_up(),
        }
        (self.constant(outer), None)
    }

    /// Only the last instruction writes `to`, so it may be a variable that the expression reads.
    pub(super) fn compute(&mut self, expr: &'a Expr, to: Register) {
        self.scoped(|this| match this.literal(expr, 0) {
            Some(value) => {
                let from = this.constant(value);
                this.copy(to, from);
            }
            None => this.by_kind(expr, to),
        });
    }

    fn by_kind(&mut self, expr: &'a Expr, to: Register) {
        match &expr.kind {
            Kind::Name(_) => {
                let from = self.operand(expr);
                self.copy(to, from);
            }
            &Kind::Special(special, ref argument) => {
                let star: Quick = |_, size| u64::try_from(size[0].as_integer()?).ok().map(Light::nimber);
                let slow: Slow = Box::new(move |it, argument| (it.language.special)(it, special, &argument[0]));
                self.apply([&**argument], to, if special == Special::Star { star } else { NEVER }, slow);
            }
            Kind::Prefix(Prefix::Not, _) | Kind::Compare(..) | Kind::Logic(..) => self.truth(expr, to),
            &Kind::Prefix(prefix, ref operand) => {
                let minus: Quick = |heap, operand| heap.prefix(Prefix::Minus, operand[0]);
                let slow: Slow = Box::new(move |it, operand| it.prefix(prefix, &operand[0]));
                self.apply([&**operand], to, if prefix == Prefix::Minus { minus } else { NEVER }, slow);
            }
            Kind::RunTogether(parts) => {
                let slow: Slow = Box::new(|it, parts| {
                    parts.iter().try_fold(Value::Integer(0), |sum, part| it.operate(Operator::Add, sum, part))
                });
                self.apply(parts, to, NEVER, slow);
            }
            Kind::Game(sides) => self.game(sides, to),
            Kind::Collection(Collection::List, items) if let [a, b] = &items[..] => {
                let (start, labels) = (self.draft.code.len(), self.draft.labels.len());
                let (a, b) = (self.operand(a), self.operand(b));
                self.emit(Instruction::Pair { to, a, b });
                if let [Instruction::Add { to: first, a: a0, b: a1 }, Instruction::Add { to: second, a: b0, b: b1 }, _] =
                    self.draft.code[start..]
                    && (first, second) == (a, b)
                    && self.draft.labels.len() == labels
                {
                    self.draft.code.insert(start, Instruction::Step { to, a: [a0, a1], b: [b0, b1] });
                }
            }
            &Kind::Collection(collection, ref items) => {
                let slow: Slow = Box::new(move |it, items| collect(it, collection, items.to_vec()));
                self.apply(items, to, collector(collection), slow);
            }
            Kind::Comprehension(Collection::List, item, clauses) => self.list_of(item, clauses, to),
            &Kind::Comprehension(collection, ref item, ref clauses) => {
                let list = self.temporary();
                self.list_of(item, clauses, list);
                let set: Quick = |heap, list| heap.listed(list[0]).and_then(|items| heap.set_of(items));
                let slow: Slow = Box::new(move |it, list| collect(it, collection, list[0].as_slice().to_vec()));
                self.apply_to(&[list], to, if collection == Collection::Set { set } else { NEVER }, slow);
            }
            Kind::Chain(first, links) => self.chain(first, links, to),
            Kind::Range(ends) if let [a, b] = &ends[..] => {
                let (a, b) = (self.operand(a), self.operand(b));
                self.emit(Instruction::Range { to, a, b });
            }
            Kind::Range(parts) if parts.len() == 3 => self.apply(parts, to, NEVER, Box::new(stepped_range)),
            Kind::Named(option, _) => self.compute(option, to),
            Kind::Call(callee, arguments) => self.call(callee, arguments, to),
            Kind::Index(collection, index) => self.index(collection, index, to),
            _ => self.statement(expr, Some(to)),
        }
    }

    fn apply(&mut self, operands: impl IntoIterator<Item = &'a Expr>, to: Register, quick: Quick, slow: Slow) {
        let registers = self.operands(operands.into_iter().collect());
        self.apply_to(&registers, to, quick, slow);
    }

    /// The arguments of an `Apply`.
    pub(super) fn operands(&mut self, operands: Vec<&'a Expr>) -> Vec<Register> {
        if operands.len() <= 3 {
            return operands.into_iter().map(|operand| self.operand(operand)).collect();
        }
        operands.into_iter().map(|operand| self.operand_apart(operand)).collect()
    }

    pub(super) fn apply_to(&mut self, registers: &[Register], to: Register, quick: Quick, slow: Slow) {
        let arguments = std::array::from_fn(|index| registers.get(index).copied().unwrap_or_default());
        self.emit(Instruction::Apply { to, arguments, operation: self.draft.operations.len() as u16 });
        self.draft.operations.push(Operation { quick, slow, arguments: registers.len() });
    }

    fn game(&mut self, sides: &'a [Vec<Expr>; 2], to: Register) {
        let on_the_left = sides[0].len();
        let slow: Slow = Box::new(move |it, given| {
            let mut sides = [Vec::new(), Vec::new()];
            for (place, option) in given.iter().enumerate() {
                add_option(it, &mut sides[usize::from(place >= on_the_left)], option.clone())?;
            }
            (it.language.brackets)(it, &sides)
        });
        self.apply(sides.iter().flatten(), to, NEVER, slow);
    }

    pub(super) fn operate(&mut self, operator: Operator, to: Register, a: Register, b: Register) {
        self.emit(match operator {
            Operator::Add => Instruction::Add { to, a, b },
            Operator::Subtract => Instruction::Subtract { to, a, b },
            _ => Instruction::Operate { operator, to, a, b },
        });
    }

    fn chain(&mut self, first: &'a Expr, links: &'a [Link<Operator>], to: Register) {
        let mut a = self.operand(first);
        let so_far = if links.len() > 1 { self.temporary() } else { to };
        for (place, link) in links.iter().enumerate() {
            self.scoped(|this| {
                let b = this.operand(&link.operand);
                this.operate(link.operator, if place + 1 == links.len() { to } else { so_far }, a, b);
            });
            a = so_far;
        }
    }

    fn index(&mut self, collection: &'a Expr, index: &'a Expr, to: Register) {
        let (collection, owner) = self.glimpse(collection);
        let index = match &index.kind {
            Kind::Range(ends) if let [first] = &ends[..] => {
                let (first, slice) = (self.operand(first), self.temporary());
                let slow: Slow = Box::new(|it, given| it.to_the_end(&given[0], given[1].clone()));
                self.apply_to(&[collection, first], slice, to_the_end, slow);
                slice
            }
            _ => self.operand(index),
        };
        owner.inspect(|&owner| self.emit(Instruction::Lend { owner, index }));
        self.emit(Instruction::Index { to, collection, index });
    }

    pub(super) fn list_of(&mut self, item: &'a Expr, clauses: &'a [Clause], to: Register) {
        let mark = self.temporary();
        self.emit(Instruction::Begin { mark });
        self.clauses(clauses, None, &mut |this, _| {
            let item = this.operand(item);
            this.emit(Instruction::Push { item });
        });
        self.emit(Instruction::End { to, mark });
    }

    /// Compiles a comprehension's loops around `pass`, which is told where to go for the next item. If there is a
    /// `mark`, each loop notes there how far the heap had got when it began.
    pub(super) fn clauses(
        &mut self,
        clauses: &'a [Clause],
        mark: Option<Register>,
        pass: &mut dyn FnMut(&mut Self, Label),
    ) {
        let (end, variables) = (self.label(), self.variables.len());
        self.perhaps(|this| {
            this.context.is_operand = true;
            this.clauses_from(clauses, mark, end, pass);
        });
        self.variables.truncate(variables);
        self.place(end);
    }

    fn clauses_from(
        &mut self,
        clauses: &'a [Clause],
        mark: Option<Register>,
        next: Label,
        pass: &mut dyn FnMut(&mut Self, Label),
    ) {
        self.scoped(|this| match clauses {
            [] => pass(this, next),
            [Clause::If(test), rest @ ..] => {
                this.test(test, false, next);
                this.clauses_from(rest, mark, next, pass);
            }
            [Clause::For(pattern, items), rest @ ..] => {
                let collection = this.operand(items);
                pattern.for_each_name(&mut |name| this.declare(name));
                this.each(Some(pattern), collection, mark, &mut |this, _, next| {
                    this.clauses_from(rest, mark, next, pass)
                });
            }
        });
    }

    fn truth(&mut self, test: &'a Expr, to: Register) {
        let (otherwise, end) = (self.label(), self.label());
        self.test(test, false, otherwise);
        self.either_truth(true, otherwise, end, to);
    }

    /// Gives `usual`, or its opposite to code that jumps to `otherwise`.
    pub(super) fn either_truth(&mut self, usual: bool, otherwise: Label, end: Label, to: Register) {
        let [usual, other] = [usual, !usual].map(|truth| self.constant(truth.into()));
        self.copy(to, usual);
        self.emit(Instruction::Jump { target: end });
        self.place(otherwise);
        self.copy(to, other);
        self.place(end);
    }

    /// Jumps if the test comes out as `when`.
    pub(super) fn test(&mut self, test: &'a Expr, when: bool, target: Label) {
        self.scoped(|this| match &test.kind {
            Kind::Prefix(Prefix::Not, operand) => this.test(operand, !when, target),
            Kind::Logic(connective, operands) if let Some((last, others)) = operands.split_last() => {
                let (decisive, end) = (*connective == Connective::Or, this.label());
                others.iter().for_each(|other| this.test(other, decisive, if decisive == when { target } else { end }));
                this.test(last, when, target);
                this.place(end);
            }
            Kind::Compare(first, links) => {
                let (mut a, end) = (this.glimpse(first).0, this.label());
                for (place, link) in links.iter().enumerate() {
                    let b = this.glimpse(&link.operand).0;
                    let goes_on = when && place + 1 < links.len();
                    this.compare(link.operator, [a, b], when && !goes_on, if goes_on { end } else { target });
                    a = b;
                }
                this.place(end);
            }
            _ => {
                let truth = this.operand(test);
                this.emit(Instruction::Branch { truth, when, target });
            }
        });
    }

    fn compare(&mut self, comparison: Comparison, [a, b]: [Register; 2], when: bool, target: Label) {
        self.emit(match comparison {
            Comparison::Equal => Instruction::Equal { a, b, when, target },
            Comparison::Unequal => Instruction::Equal { a, b, when: !when, target },
            Comparison::Less => Instruction::Less { a, b, when, target },
            Comparison::Greater => Instruction::Less { a: b, b: a, when, target },
            Comparison::AtMost => Instruction::AtMost { a, b, when, target },
            Comparison::AtLeast => Instruction::AtMost { a: b, b: a, when, target },
            _ => Instruction::Compare { comparison, a, b, when, target },
        });
    }
}

/// What makes a collection of the items that are written in it.
fn collector(collection: Collection) -> Quick {
    match collection {
        Collection::List => Heap::list,
        Collection::Set => |heap, items| heap.slice_of(items.iter().copied()).and_then(|items| heap.set_of(items)),
        Collection::Map => NEVER,
    }
}

fn stepped_range(it: &mut crate::eval::Interpreter, parts: &[Value]) -> Run<Value> {
    range(&it.engine.budget, &std::array::from_fn(|index| parts[index].clone()))
}

/// The slice that `collection[first..]` takes.
fn to_the_end(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let (length, first) =
        (heap.length(given[0]).filter(|_| !matches!(given[0], Light::Set(_)))?, given[1].as_integer()?);
    Pair::new(first, if first < 0 { -1 } else { length as i64 }).map(Light::Range)
}
