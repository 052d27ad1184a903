//! Compiling assignments, blocks, loops and comprehensions.

use super::collections::{Items, length};
use super::compile::{Code, Compiler, range};
use super::failure::{Failure, Locate, Run, fail};
use super::scope::{Place, Variable};
use super::{Interpreter, Value, operators};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::syntax::tree::{Clause, Collection, Expr, Kind, Operator, Pattern};

/// Where a [`Failure::JUMP`] is going.
pub enum Jump {
    Break,
    Continue,
    Return(Value),
}

/// A compiled pattern.
pub enum Target {
    Place(Place),
    /// A comprehension's variable that closures capture: each pass gets a new one.
    Fresh(usize),
    List(Vec<Target>, Span),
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

impl Drop for Target {
    fn drop(&mut self) {
        if let Target::List(parts, _) = self {
            crate::budget::with_stack(|| parts.clear());
        }
    }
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
                (first, last) => it.iterate(&range(&[first, last, Value::Integer(1)]).at(*span)?),
            },
        }
    }
}

impl Interpreter {
    #[inline]
    pub(super) fn bind(&mut self, target: &Target, value: Value) -> Run<()> {
        match target {
            Target::Place(Place::Slot(slot)) => self.stack[self.base + slot] = value,
            Target::Place(place) => drop(self.swap(place, value)),
            Target::Fresh(slot) => self.stack[self.base + slot] = Value::Shared(Variable::new(value, self.watch.depth)),
            Target::List(parts, span) => return self.deeper(|it| it.unpack(parts, &value)).at(*span),
        }
        Ok(())
    }

    fn unpack(&mut self, parts: &[Target], value: &Value) -> Run<()> {
        if let Value::Unanswered = value {
            return parts.iter().try_for_each(|part| self.bind(part, Value::Unanswered));
        }
        match length(value) {
            Some(length) if length == parts.len().into() => {
                parts.iter().zip(self.iterate(value)?).try_for_each(|(part, item)| self.bind(part, item))
            }
            Some(length) => {
                fail(format!("this pattern has {} parts, but the {} has {length}", parts.len(), value.kind()))
            }
            None => fail(format!("this pattern needs a list of {}, not {}", parts.len(), value.described())),
        }
    }

    /// Binds each item in turn and runs `pass`, for as long as that says to go on.
    #[inline(always)]
    fn for_each(
        &mut self,
        sequence: &Sequence,
        target: &Target,
        mut pass: impl FnMut(&mut Self) -> Run<bool>,
    ) -> Run<()> {
        match (sequence.start(self)?, target) {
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
            [Step::For(target, sequence), rest @ ..] => self.for_each(sequence, target, |it| {
                it.engine.budget.tick()?;
                it.comprehend(rest, item, found).map(|()| true)
            }),
        }
    }

    /// Changes the part of `whole` that `indices` lead to. After an error, `whole` is as it was.
    fn update(&mut self, whole: &mut Value, indices: &[Value], operator: Option<Operator>, operand: Value) -> Run<()> {
        let mut part = whole;
        for (position, index) in indices.iter().enumerate() {
            part = self.item_mut(part, index, operator.is_none() && position + 1 == indices.len())?;
        }
        match operator {
            None => *part = operand,
            Some(Operator::Add) if self.append(part, &operand)? => {}
            Some(operator) => *part = self.operate(operator, part.clone(), &operand)?,
        }
        Ok(())
    }
}

const MAX_CLAUSES: usize = 200;

impl Compiler {
    /// Where an assignment to `name` goes.
    fn assigned_place(&mut self, name: &str) -> Place {
        self.scope().place(name).unwrap_or_else(|| {
            self.assigns_globals = true;
            Place::Global(self.globals.variable(name))
        })
    }

    pub(super) fn target(&mut self, pattern: &Pattern, place: &mut dyn FnMut(&mut Self, &str) -> Target) -> Target {
        match pattern {
            Pattern::Name(name) => place(self, name),
            Pattern::List(parts, span) => crate::budget::with_stack(|| {
                Target::List(parts.iter().map(|part| self.target(part, place)).collect(), *span)
            }),
        }
    }

    pub(super) fn assigned(&mut self, pattern: &Pattern) -> Target {
        self.target(pattern, &mut |compiler, name| Target::Place(compiler.assigned_place(name)))
    }

    fn sequence(&mut self, expr: &Expr) -> Run<Sequence> {
        Ok(match &expr.kind {
            Kind::Range(ends) if ends.len() == 2 => {
                Sequence::Between(self.compile(&ends[0])?, self.compile(&ends[1])?, expr.span)
            }
            _ => Sequence::Any(self.compile(expr)?, expr.span),
        })
    }

    fn loop_body(&mut self, body: &Expr) -> Run<Code> {
        self.scope().loops += 1;
        let body = self.compile(body);
        self.scope().loops -= 1;
        body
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
                let (sequence, target, body) = (self.sequence(items)?, self.assigned(pattern), self.loop_body(body)?);
                Code::new(move |it| it.for_each(&sequence, &target, |it| it.pass(&body, span)).map(|()| Value::Nothing))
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
            Kind::Explain(subject) => self.explain(subject, span)?,
            jump => {
                let is_break = matches!(jump, Kind::Break);
                Code::new(move |it| {
                    it.jump = if is_break { Jump::Break } else { Jump::Continue };
                    Err(Failure::JUMP)
                })
            }
        })
    }

    fn assignment(&mut self, pattern: &Pattern, value: &Expr, span: Span) -> Run<Code> {
        // `xs = xs + [x]` is compiled as `xs += [x]`, which appends in place.
        if let (Pattern::Name(name), Kind::Chain(first, links)) = (pattern, &value.kind)
            && let (Kind::Name(same), [link]) = (&first.kind, &links[..])
            && same == name
            && link.operator == Operator::Add
            && matches!(link.operand.kind, Kind::Collection(Collection::List, _) | Kind::Text(_))
        {
            return self.update(name, &[], Some(Operator::Add), &link.operand, [first.span, span]);
        }
        self.note_work(pattern, value);
        let (value, target) = (self.compile(value)?, self.assigned(pattern));
        Ok(Code::new(move |it| {
            let value = match value.run(it) {
                Err(failure) if failure.is(Severity::Unanswered) => Value::Unanswered,
                value => value?,
            };
            it.bind(&target, value).map(|()| Value::Nothing)
        }))
    }

    fn update(
        &mut self,
        name: &str,
        indices: &[Expr],
        operator: Option<Operator>,
        value: &Expr,
        [name_span, span]: [Span; 2],
    ) -> Run<Code> {
        let (indices, value) = (self.compile_all(indices)?, self.compile(value)?);
        let (lookup, place) = (self.lookup(name, name_span), self.assigned_place(name));
        let word_slot = if let (Place::Slot(slot), true) = (&place, indices.is_empty()) {
            operator.map(|operator| (*slot, operator))
        } else {
            None
        };
        Ok(Code::new(move |it| {
            let operand = value.run(it)?;
            if let (Some((slot, operator)), Value::Integer(b)) = (word_slot, &operand)
                && let Value::Integer(a) = &mut it.stack[it.base + slot]
                && let Some(result) = operators::on_words(operator, *a, *b)
            {
                *a = result;
                std::mem::forget(operand);
                return Ok(Value::Nothing);
            }
            let indices =
                indices.iter().map(|(index, _)| index.run(it)).collect::<Run<smallvec::SmallVec<[Value; 2]>>>()?;
            let mut whole = it.read(&lookup)?;
            // With the variable's own reference gone, an unshared collection changes in place.
            it.swap(&place, Value::Unset);
            let updated = it.update(&mut whole, &indices, operator, operand);
            it.swap(&place, whole);
            updated.at(span).map(|()| Value::Nothing)
        }))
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
