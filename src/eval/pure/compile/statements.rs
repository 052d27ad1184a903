//! Compiling variables, assignments, branches and loops.

use super::super::light::Light;
use super::super::program::{Instruction, Label, Register, Side};
use super::{Compiler, Exit, Variable};
use crate::eval::compile::assigned_names;
use crate::syntax::tree::{Definition, Expr, Kind, Pattern, Style, Update};
use itertools::Itertools;

/// A body's statements.
pub(super) fn statements_of(body: &Expr) -> &[Expr] {
    if let Kind::Block(statements) = &body.kind { statements } else { std::slice::from_ref(body) }
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn declare(&mut self, name: &'a str) {
        let register = self.temporary();
        self.assigned[usize::from(register)] = false;
        self.variables.push(Variable { name, register, owner: None, function: None });
    }

    /// Starts a function whose arguments lie in a row from `first`. An inlined one is not `outermost`.
    pub(super) fn enter(&mut self, definition: &'a Definition, first: Register, is_outermost: bool) {
        let (visible, unset, body) = (self.variables.len(), self.next, &definition.body);
        let registers = || (usize::from(first)..).map(|register| register as Register);
        for (parameter, register) in definition.parameters.iter().zip(registers()) {
            match &parameter.pattern {
                Pattern::Name(name) => self.variables.push(Variable { name, register, owner: None, function: None }),
                pattern => pattern.for_each_name(&mut |name| self.declare(name)),
            }
            self.assigned[usize::from(register)] = false;
        }
        let assigned = assigned_names(body);
        for &name in assigned.iter().unique().take(2 * usize::from(Register::MAX)) {
            if self.variables[visible..].iter().all(|variable| variable.name != name) {
                self.declare(name);
            }
        }
        let parameters = definition.parameters.iter().fold(Vec::new(), |mut names, parameter| {
            parameter.pattern.for_each_name(&mut |name| names.push(name));
            names
        });
        let is_assigned_once = |name: &str| assigned.iter().chain(&parameters).filter(|&&it| it == name).count() == 1;
        for own in visible..self.variables.len().min(visible + usize::from(Register::MAX)) {
            let name = self.variables[own].name;
            if body.contains(|kind| matches!(kind, Kind::Update(it) if it.name == name && !it.indices.is_empty())) {
                self.variables[own].owner = Some(self.temporary());
            }
            let function = statements_of(body).iter().find_map(|statement| inner_function(statement, name));
            self.variables[own].function = function.filter(|_| is_assigned_once(name)).zip(Some(self.variables.len()));
        }
        if is_outermost {
            self.draft.preset = self.next;
        } else {
            let from = self.constant(Light::Unset);
            (unset..self.next).for_each(|to| self.copy(to as Register, from));
        }
        for (place, (parameter, register)) in definition.parameters.iter().zip(registers()).enumerate() {
            if let Some(default) = &parameter.default {
                let (given, later) = (self.label(), &parameters[place.min(parameters.len())..]);
                self.emit(Instruction::IfSet { variable: register, target: given });
                // The names of later parameters still mean what they do outside, though they may have values.
                match default.contains(|kind| matches!(kind, Kind::Name(name) if later.contains(&name.as_str()))) {
                    true => self.give_up(),
                    false => self.operand_into(default, register),
                }
                self.place(given);
            }
            self.assigned[usize::from(register)] = true;
            if let Pattern::List(..) = parameter.pattern {
                self.bind(&parameter.pattern, register);
            }
        }
    }

    /// The register of a variable that is being assigned.
    pub(super) fn home(&mut self, name: &str) -> Register {
        self.variable(name).map(|variable| variable.register).unwrap_or_else(|| {
            self.give_up();
            0
        })
    }

    fn assign_home(&mut self, name: &str) -> Register {
        let register = self.home(name);
        self.assigned[usize::from(register)] = true;
        register
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, from: Register) {
        self.scoped(|this| match pattern {
            Pattern::Name(name) => {
                let to = this.assign_home(name);
                this.copy(to, from);
            }
            Pattern::List(parts, _) => {
                let registers = parts.iter().map(|_| this.temporary()).collect_vec();
                let first = registers.first().copied().unwrap_or_default();
                this.emit(Instruction::Unpack { from, first, count: parts.len() as u8 });
                parts.iter().zip(registers).for_each(|(part, from)| this.bind(part, from));
            }
        });
    }

    /// A loop over a collection. `pass` is told the item's register if there is no pattern, and where the next pass is.
    pub(super) fn each(
        &mut self,
        pattern: Option<&'a Pattern>,
        collection: Register,
        mark: Option<Register>,
        pass: &mut dyn FnMut(&mut Self, Register, Label),
    ) {
        self.perhaps(|this| {
            let (cursor, [begin, target, next]) = (this.temporary(), [(); 3].map(|()| this.label()));
            this.emit(Instruction::Start { cursor, collection, target: if mark.is_some() { begin } else { next } });
            if let Some(to) = mark {
                this.place(begin);
                this.emit(Instruction::Mark { to });
                this.emit(Instruction::Jump { target: next });
            }
            this.place(target);
            let (item, step) = match pattern {
                Some(Pattern::List(parts, _)) if let [Pattern::Name(a), Pattern::Name(b)] = &parts[..] => {
                    (cursor, Instruction::NextPair { cursor, a: this.assign_home(a), b: this.assign_home(b), target })
                }
                _ => {
                    let item = if let Some(Pattern::Name(name)) = pattern { this.home(name) } else { this.temporary() };
                    pattern.inspect(|pattern| this.bind(pattern, item));
                    (item, Instruction::Next { cursor, item, target })
                }
            };
            pass(this, item, next);
            this.place(next);
            this.emit(step);
        });
    }

    /// Compiles what a function gives.
    pub(super) fn tail(&mut self, expr: &'a Expr) {
        self.scoped(|this| match &expr.kind {
            Kind::Block(statements) if let Some((last, others)) = statements.split_last() => {
                others.iter().for_each(|statement| this.run(statement));
                this.tail(last);
            }
            Kind::If(branches, Some(otherwise)) => this.branch(branches, Some(otherwise), &mut Self::tail),
            Kind::Return(_) => this.run(expr),
            Kind::Name(_) | Kind::Number(_) | Kind::Truth(_) => {
                let from = this.operand(expr);
                this.emit(Instruction::Return { from });
            }
            _ => {
                let from = this.temporary();
                this.compute(expr, from);
                this.emit(Instruction::Return { from });
            }
        });
    }

    pub(super) fn branch(
        &mut self,
        branches: &'a [(Expr, Expr)],
        otherwise: Option<&'a Expr>,
        compile: &mut dyn FnMut(&mut Self, &'a Expr),
    ) {
        let (end, before, mut by_all) = (self.label(), self.assigned, [true; _]);
        let mut take = |this: &mut Self, body: Option<&'a Expr>| {
            body.inspect(|body| compile(this, body));
            let after = std::mem::replace(&mut this.assigned, before);
            by_all = std::array::from_fn(|register| by_all[register] && after[register]);
        };
        for (place, (test, body)) in branches.iter().enumerate() {
            let next = self.label();
            self.test(test, false, next);
            take(self, Some(body));
            if otherwise.is_some() || place + 1 < branches.len() {
                self.emit(Instruction::Jump { target: end });
            }
            self.place(next);
        }
        take(self, otherwise);
        self.place(end);
        self.assigned = by_all;
    }

    /// Compiles a statement whose value is not wanted.
    pub(super) fn run(&mut self, statement: &'a Expr) {
        self.scoped(|this| match statement.kind {
            Kind::Draw(..) => {}
            Kind::Block(_) | Kind::If(..) | Kind::Assign(..) | Kind::Update(_) | Kind::While(..) | Kind::For(..) => {
                this.statement(statement, None)
            }
            _ => {
                let to = this.temporary();
                this.compute(statement, to);
            }
        });
    }

    pub(super) fn statement(&mut self, expr: &'a Expr, to: Option<Register>) {
        let mut inner = |this: &mut Self, expr| if let Some(to) = to { this.compute(expr, to) } else { this.run(expr) };
        match &expr.kind {
            Kind::Block(statements) if let Some((last, others)) = statements.split_last() => {
                others.iter().for_each(|statement| self.run(statement));
                return inner(self, last);
            }
            Kind::If(branches, otherwise) if otherwise.is_some() || to.is_none() => {
                return self.branch(branches, otherwise.as_deref(), &mut inner);
            }
            Kind::If(branches, _) => {
                let end = self.label();
                self.branch(branches, None, &mut |this, body| {
                    inner(this, body);
                    this.emit(Instruction::Jump { target: end });
                });
                self.nothing(to);
                return self.place(end);
            }
            Kind::Block(_) | Kind::Draw(..) => {}
            _ if self.context.is_operand => self.give_up(),
            Kind::Assign(..) | Kind::Update(_) if self.stream(expr) => {}
            Kind::Assign(Pattern::Name(name), value) => {
                if self.variable(name).is_none_or(|variable| variable.function.is_none()) {
                    let to = self.home(name);
                    self.compute(value, to);
                }
                self.assign_home(name);
            }
            Kind::Assign(pattern, value) => {
                let from = self.operand(value);
                self.bind(pattern, from);
            }
            Kind::Update(update) => self.update(update),
            Kind::While(test, body) => {
                let [again, next, end] = [(); 3].map(|()| self.label());
                self.emit(Instruction::Jump { target: next });
                self.place(again);
                self.repeat(body, [next, end]);
                self.place(next);
                self.test(test, true, again);
                self.place(end);
            }
            Kind::For(pattern, items, body) => {
                let (collection, end) = (self.operand(items), self.label());
                self.each(Some(pattern), collection, None, &mut |this, _, next| this.repeat(body, [next, end]));
                self.place(end);
            }
            Kind::Return(value) => return self.leave(value.as_deref()),
            Kind::Break | Kind::Continue if let Some(targets) = self.context.repetition => {
                return self.emit(Instruction::Jump { target: targets[usize::from(matches!(expr.kind, Kind::Break))] });
            }
            _ => self.give_up(),
        }
        self.nothing(to);
    }

    fn nothing(&mut self, to: Option<Register>) {
        if let Some(to) = to {
            let from = self.constant(Light::Nothing);
            self.copy(to, from);
        }
    }

    pub(super) fn repeat(&mut self, body: &'a Expr, targets: [Label; 2]) {
        self.perhaps(|this| {
            this.context.repetition = Some(targets);
            this.run(body);
        });
    }

    fn leave(&mut self, value: Option<&'a Expr>) {
        match (self.context.exit, value) {
            (Exit::Function, Some(value)) => self.tail(value),
            (Exit::Function, None) => {
                let from = self.constant(Light::Nothing);
                self.emit(Instruction::Return { from });
            }
            (Exit::Ruleset(_), Some(value)) => {
                let option = self.operand(value);
                self.emit(Instruction::Offer { side: Side::Same, option });
                self.emit(Instruction::Finish);
            }
            (Exit::Ruleset(target), None) => self.emit(Instruction::Jump { target }),
            (Exit::Inlined(to, target), _) => {
                if let Some(value) = value {
                    self.compute(value, to)
                } else {
                    self.nothing(Some(to))
                }
                self.emit(Instruction::Jump { target });
            }
        }
    }

    fn update(&mut self, Update { name, indices, operator, value, .. }: &'a Update) {
        let mut item = self.operand(value);
        let indices = indices.iter().map(|index| self.operand(index)).collect_vec();
        let ((whole, owner), home) = (self.name(name), self.assign_home(name));
        if let (Some((operator, _)), []) = (operator, &indices[..]) {
            owner.inspect(|&owner| self.emit(Instruction::Lend { owner, index: whole }));
            return self.operate(*operator, home, whole, item);
        }
        self.copy(home, whole);
        // Each list on the way to the item, and the item itself if it is read.
        let mut parts = vec![home];
        for &index in &indices[..indices.len() - usize::from(operator.is_none())] {
            let to = self.temporary();
            self.emit(Instruction::Index { to, collection: parts[parts.len() - 1], index });
            parts.push(to);
        }
        if let Some(((operator, _), old)) = operator.zip(parts.last().copied()) {
            self.operate(operator, old, old, item);
            item = old;
        }
        let (scratch, nobody) = (self.temporary(), self.constant(Light::Unset));
        for (&list, &index) in parts.iter().zip(&indices).rev() {
            let owner = owner.filter(|_| list == home).unwrap_or_else(|| {
                self.copy(scratch, nobody);
                scratch
            });
            self.emit(Instruction::Store { list, owner, index, item });
            item = list;
        }
    }
}

/// The function that a statement gives this name.
fn inner_function<'a>(statement: &'a Expr, name: &str) -> Option<&'a Definition> {
    let Kind::Assign(Pattern::Name(assigned), value) = &statement.kind else { return None };
    let Kind::Function(definition) = &value.kind else { return None };
    (assigned == name && definition.style != Style::Ruleset).then_some(definition)
}
