//! Compiling blocks, branches and jumps.

use super::Compiler;
use super::scope::Escape;
use crate::language::diagnostic::Span;
use crate::language::eval::bytecode::{Instruction, Register};
use crate::language::eval::{Locate, Run, Value, fail};
use crate::language::syntax::tree::{Expr, Kind};

impl Compiler<'_> {
    /// Compiles a statement whose value is not wanted.
    pub(super) fn run(&mut self, statement: &Expr) -> Run<()> {
        let may_tidy = self.may_tidy;
        self.may_tidy &= matches!(statement.kind, Kind::Block(_) | Kind::If(..) | Kind::For(..) | Kind::While(..));
        self.scoped(|this| match statement.kind {
            Kind::Block(_) | Kind::If(..) | Kind::For(..) | Kind::While(..) => this.statement(statement, None),
            Kind::Assign(..) | Kind::Update(_) | Kind::Draw(..) | Kind::Return(_) => this.statement(statement, None),
            _ => {
                let register = this.temporary();
                this.compute(statement, register).map(|()| this.emit(Instruction::Clear { register }, statement.span))
            }
        })?;
        self.may_tidy = may_tidy;
        Ok(())
    }

    /// Compiles what a function gives.
    pub(super) fn tail(&mut self, expr: &Expr) -> Run<()> {
        self.scoped(|this| match &expr.kind {
            Kind::Block(statements) if let Some((last, others)) = statements.split_last() => {
                others.iter().try_for_each(|statement| this.run(statement)).and_then(|()| this.tail(last))
            }
            Kind::If(branches, Some(otherwise)) => {
                this.branch(branches, &mut |this, body| this.tail(body.unwrap_or(otherwise)))
            }
            Kind::Return(_) => this.run(expr),
            _ => this.operand(expr).map(|from| this.emit(Instruction::Return { from }, expr.span)),
        })
    }

    /// `compile` is given each body, and then `None` for where no test holds.
    pub(super) fn branch(
        &mut self,
        branches: &[(Expr, Expr)],
        compile: &mut dyn FnMut(&mut Self, Option<&Expr>) -> Run<()>,
    ) -> Run<()> {
        let (end, mut branches) = (self.label(), branches.iter());
        let one = |this: &mut Self,
                   (test, body): &(Expr, Expr),
                   compile: &mut dyn FnMut(&mut Self, Option<&Expr>) -> Run<()>| {
            let next = this.label();
            this.test(test, false, next, test.span)?;
            this.perhaps(|this| compile(this, Some(body)))?;
            this.jump(end, test.span);
            this.place(next);
            Ok(())
        };
        branches.next().map_or(Ok(()), |first| one(self, first, compile))?;
        self.perhaps(|this| {
            branches.try_for_each(|branch| one(this, branch, compile)).and_then(|()| compile(this, None))
        })?;
        self.place(end);
        Ok(())
    }

    pub(super) fn statement(&mut self, expr: &Expr, to: Option<Register>) -> Run<()> {
        let span = expr.span;
        let inner = |this: &mut Self, expr: Option<&Expr>| match (expr, to) {
            (Some(expr), Some(to)) => this.compute(expr, to),
            (Some(expr), None) => this.run(expr),
            (None, _) => {
                to.into_iter().for_each(|to| this.load(to, Value::Nothing, span));
                Ok(())
            }
        };
        match &expr.kind {
            _ if self.rules_statement(expr)? => {}
            Kind::Block(statements) => {
                statements.iter().rev().skip(1).rev().try_for_each(|statement| self.run(statement))?;
                return inner(self, statements.last());
            }
            Kind::If(branches, otherwise) => {
                return self.branch(branches, &mut |this, body| inner(this, body.or(otherwise.as_deref())));
            }
            Kind::Assign(pattern, value) => self.assignment(pattern, value, span)?,
            Kind::Update(update) => self.update(update, span)?,
            Kind::While(test, body) => self.while_loop(expr, test, body)?,
            Kind::For(pattern, items, body) => self.for_loop(expr, pattern, items, body)?,
            Kind::Return(_) if !self.is_in_function() => return fail("`return` belongs inside a function").at(span),
            Kind::Return(Some(value)) if self.scope().returns_at_once() => return self.tail(value),
            Kind::Return(value) => {
                let register = self.draft().register(false);
                value
                    .as_deref()
                    .map_or_else(|| Ok(None), |value| self.compute(value, register).map(Some))?
                    .unwrap_or_else(|| self.load(register, Value::Nothing, span));
                self.escape(Escape::Return(register), span);
            }
            jump => {
                let Some(exits) = self.scope().exits.repetition else {
                    return fail("`break` and `continue` belong inside a loop").at(span);
                };
                self.escape(Escape::To(exits[usize::from(matches!(jump, Kind::Break))]), span);
            }
        }
        inner(self, None)
    }

    /// Makes a jump, by way of the feature in hand if it leads out of a section.
    pub(super) fn escape(&mut self, escape: Escape, span: Span) {
        let (target, scope) = (self.label(), self.scope());
        let leaves_section = scope.sections > if let Escape::To(_) = escape { scope.sections_in_loop } else { 0 };
        match (escape, scope.exits.default, &scope.rules) {
            _ if leaves_section => {
                scope.escapes.get_or_insert_default().push((target, escape, span));
                self.emit(Instruction::Escape { target }, span);
            }
            (Escape::To(target), ..) => self.jump(target, span),
            (Escape::Return(from), Some((to, target)), _) => {
                self.copy(to, from, span);
                self.jump(target, span);
            }
            (Escape::Return(from), None, Some(_)) => self.same_as(from, span),
            (Escape::Return(from), None, None) => self.emit(Instruction::Return { from }, span),
        }
    }
}
