//! Compiling blocks, branches, loops and comprehensions.

use super::assignment::Target;
use super::compile::{Code, Compiler};
use super::failure::{Failure, Locate, Run, fail};
use super::scope::Place;
use super::value::collections::Items;
use super::value::range::range;
use super::{Interpreter, Value};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::syntax::tree::{Clause, Collection, Expr, Kind};

/// Where a [`Failure::JUMP`] is going.
pub enum Jump {
    Break,
    Continue,
    Return(Value),
}

/// What a loop runs over. A range written in place needs no value.
enum Sequence {
    Between(Code, Code, Span),
    Any(Code, Span),
}

enum Step {
    For(Target, Sequence),
    If(Code, Span),
}

impl Sequence {
    #[inline]
    fn start(&self, it: &mut Interpreter) -> Run<Items> {
        match self {
            Sequence::Any(code, span) => code.run(it).and_then(|value| it.iterate(&value).at(*span)),
            Sequence::Between(first, last, span) => match (first.run(it)?, last.run(it)?) {
                (Value::Integer(first), Value::Integer(last))
                    if (first.unsigned_abs() | last.unsigned_abs()) >> 62 == 0 =>
                {
                    Ok(Items::integers(first, last, 1))
                }
                (first, last) => it.iterate(&range(&it.engine.budget, &[first, last, Value::Integer(1)]).at(*span)?),
            },
        }
    }
}

impl Interpreter {
    /// Binds each item in turn and runs `pass`, for as long as that says to go on.
    #[inline(always)]
    fn for_each(&mut self, items: Items, target: &Target, mut pass: impl FnMut(&mut Self) -> Run<bool>) -> Run<()> {
        match (items, target) {
            // Counting in place, without making values, more than doubles the speed of a tight loop.
            (Items::Integers { mut next, step, left }, Target::Place(Place::Slot(slot))) => {
                for _ in 0..left {
                    match &mut self.stack[self.base + slot] {
                        Value::Integer(counter) => *counter = next,
                        other => *other = Value::Integer(next),
                    }
                    next += step;
                    if !pass(self)? {
                        break;
                    }
                }
            }
            (items, _) => {
                for item in items {
                    self.handle(&item)?;
                    self.bind(target, item)?;
                    if !pass(self)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs a loop's body once, and says whether the loop goes on.
    #[inline(always)]
    fn pass(&mut self, body: &Code, span: Span) -> Run<bool> {
        self.engine.budget.tick().at(span)?;
        let result = body.run(self);
        if let Ok(Value::Nothing) = result {
            std::mem::forget(result);
            return Ok(true);
        }
        match (result, &self.jump) {
            (Ok(_), _) | (Err(Failure(None)), Jump::Continue) => {}
            (Err(Failure(None)), Jump::Break) => return Ok(false),
            (Err(failure), _) => return Err(failure),
        }
        Ok(true)
    }

    fn comprehend(&mut self, steps: &[Step], item: &Code, found: &mut Vec<Value>) -> Run<()> {
        match steps {
            [] => {
                let item = item.run(self)?;
                Ok(self.push(found, item)?)
            }
            [Step::If(test, span), rest @ ..] if test.run(self)?.truth().at(*span)? => {
                self.comprehend(rest, item, found)
            }
            [Step::If(..), ..] => Ok(()),
            [Step::For(target, sequence), rest @ ..] => {
                let items = sequence.start(self)?;
                self.for_each(items, target, |it| {
                    it.engine.budget.tick()?;
                    it.comprehend(rest, item, found).map(|()| true)
                })
            }
        }
    }
}

const MAX_CLAUSES: usize = 200;

impl Compiler {
    fn sequence(&mut self, expr: &Expr) -> Run<Sequence> {
        Ok(match &expr.kind {
            Kind::Range(ends) if ends.len() == 2 => {
                Sequence::Between(self.compile(&ends[0])?, self.compile(&ends[1])?, expr.span)
            }
            _ => Sequence::Any(self.compile(expr)?, expr.span),
        })
    }

    /// A part of a statement that is not itself one.
    fn heading<T>(&mut self, compile: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let outer = std::mem::take(&mut self.may_tidy);
        let compiled = compile(self);
        self.may_tidy = outer;
        compiled
    }

    fn loop_body(&mut self, body: &Expr) -> Run<Code> {
        self.scope().loops += 1;
        let body = self.compile(body)?;
        self.scope().loops -= 1;
        if !self.may_tidy {
            return Ok(body);
        }
        Ok(Code::new(move |it| {
            it.tidy_in_loop();
            body.run(it)
        }))
    }

    pub(super) fn statement(&mut self, expr: &Expr) -> Run<Code> {
        let span = expr.span;
        Ok(match &expr.kind {
            Kind::Block(statements) if statements.len() == 1 => self.compile(&statements[0])?,
            Kind::Block(statements) => {
                let statements = self.compile_all(statements)?;
                Code::new(move |it| statements.iter().try_fold(Value::Nothing, |_, (statement, _)| statement.run(it)))
            }
            Kind::If(branches, otherwise) => {
                let branches = branches
                    .iter()
                    .map(|(test, body)| Ok((self.compile(test)?, test.span, self.compile(body)?)))
                    .collect::<Run<Vec<_>>>()?;
                let otherwise =
                    otherwise.as_deref().map_or(Ok(Code::Constant(Value::Nothing)), |body| self.compile(body))?;
                Code::new(move |it| {
                    for (test, span, body) in &branches {
                        if test.run(it)?.truth().at(*span)? {
                            return body.run(it);
                        }
                    }
                    otherwise.run(it)
                })
            }
            Kind::Assign(pattern, value) => self.assignment(pattern, value, span)?,
            Kind::Update(update) => self.update(
                &update.name,
                &update.indices,
                update.operator.map(|(operator, _)| operator),
                &update.value,
                [update.span, span],
            )?,
            Kind::While(test, body) => {
                let (heading, test, body) = (test.span, self.compile(test)?, self.loop_body(body)?);
                Code::new(move |it| {
                    while test.run(it)?.truth().at(heading)? && it.pass(&body, span)? {}
                    Ok(Value::Nothing)
                })
            }
            Kind::For(pattern, items, body) => {
                let (sequence, target, body) =
                    (self.heading(|it| it.sequence(items))?, self.assigned(pattern), self.loop_body(body)?);
                Code::new(move |it| {
                    let (items, height) = (sequence.start(it)?, it.stack.len());
                    // On the stack, the items still to come are safe from a tidying.
                    if let Items::Listed { list, .. } = &items {
                        it.stack.push(Value::List(list.clone()));
                    }
                    let result = it.for_each(items, &target, |it| it.pass(&body, span));
                    it.stack.truncate(height);
                    result.map(|()| Value::Nothing)
                })
            }
            Kind::Return(_) if self.scopes.len() == 1 => return fail("`return` belongs inside a function").at(span),
            Kind::Return(value) => {
                let value = value.as_deref().map_or(Ok(Code::Constant(Value::Nothing)), |value| self.compile(value))?;
                Code::new(move |it| {
                    it.jump = Jump::Return(value.run(it)?);
                    Err(Failure::JUMP)
                })
            }
            Kind::Break | Kind::Continue if self.scope().loops == 0 => {
                return fail("`break` and `continue` belong inside a loop").at(span);
            }
            Kind::Import(_) if self.scopes.len() > 1 => return fail("`import` belongs outside functions").at(span),
            Kind::Import(path) => {
                let path = path.clone();
                Code::new(move |it| it.deeper(|it| it.import(&path, span)).at(span).map(|()| Value::Nothing))
            }
            Kind::Explain(subject, is_misere) => self.explain(subject, is_misere.as_deref(), span)?,
            jump => {
                let is_break = matches!(jump, Kind::Break);
                Code::new(move |it| {
                    it.jump = if is_break { Jump::Break } else { Jump::Continue };
                    Err(Failure::JUMP)
                })
            }
        })
    }

    pub(super) fn comprehension(
        &mut self,
        collection: Collection,
        item: &Expr,
        clauses: &[Clause],
        span: Span,
    ) -> Run<Code> {
        if clauses.len() > MAX_CLAUSES {
            return Err(Diagnostic::new(format!("a comprehension may have {MAX_CLAUSES} clauses at most"))
                .severity(Severity::Limit)
                .at(span)
                .into());
        }
        let (mut steps, mut declared) = (Vec::new(), Vec::new());
        for clause in clauses {
            steps.push(match clause {
                Clause::If(test) => Step::If(self.compile(test)?, test.span),
                Clause::For(pattern, items) => {
                    let sequence = self.sequence(items)?;
                    let target = self.target(pattern, &mut |compiler, name| {
                        declared.push(name.to_owned());
                        match compiler.scope().declare(name, true) {
                            Place::SharedSlot(slot) => Target::Fresh(slot),
                            place => Target::Place(place),
                        }
                    });
                    Step::For(target, sequence)
                }
            });
        }
        let item = self.compile(item)?;
        declared.iter().for_each(|name| self.scope().undeclare(name));
        Ok(Code::new(move |it| {
            let mut found = Vec::new();
            it.deeper(|it| it.comprehend(&steps, &item, &mut found)).at(span)?;
            it.collect(collection, found).at(span)
        }))
    }
}
