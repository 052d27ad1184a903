//! Compiling blocks, branches, loops and comprehensions.

use super::Compiler;
use super::calls::Site;
use super::gathering::{Gathering, Needs, Stopping, has_no_effect, only_calls};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::code::Target;
use crate::eval::interpreter::Jump;
use crate::eval::value::collections::Items;
use crate::eval::value::range::range;
use crate::eval::variables::Place;
use crate::eval::{Code, Failure, Interpreter, Locate, Run, Value, fail};
use crate::position::Provenance;
use crate::syntax::tree::{Argument, Clause, Collection, Expr, Kind};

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
    /// The items, and their provenance.
    #[inline]
    fn start(&self, it: &mut Interpreter) -> Run<(Items, Provenance)> {
        let items = match self {
            Sequence::Any(code, span) => {
                let (value, provenance) = code.traced(it)?;
                return Ok((it.iterate(&value).at(*span)?, provenance));
            }
            Sequence::Between(first, last, span) => match (first.run(it)?, last.run(it)?) {
                (Value::Integer(first), Value::Integer(last))
                    if (first.unsigned_abs() | last.unsigned_abs()) >> 62 == 0 =>
                {
                    Ok(Items::integers(first, last, 1))
                }
                (first, last) => it.iterate(&range(&it.engine.budget, &[first, last, Value::Integer(1)]).at(*span)?),
            },
        };
        Ok((items?, Provenance::WRITTEN))
    }
}

/// Binds each item in turn and runs `pass`, for as long as that says to go on.
#[inline(always)]
fn for_each(
    it: &mut Interpreter,
    (items, provenance): (Items, Provenance),
    target: &Target,
    mut step: impl FnMut(&mut Interpreter) -> Run<bool>,
) -> Run<()> {
    match (items, target) {
        // Counting in place, without making values, more than doubles the speed of a tight loop.
        (Items::Integers { mut next, step: stride, left }, Target::Place(Place::Slot(slot))) => {
            for _ in 0..left {
                it.frames.provenances[it.frames.base + slot] = provenance;
                match &mut it.frames.stack[it.frames.base + slot] {
                    Value::Integer(counter) => *counter = next,
                    other => *other = Value::Integer(next),
                }
                next += stride;
                if !step(it)? {
                    break;
                }
            }
        }
        (items, _) => {
            for item in items {
                it.handle(&item)?;
                target.bind(it, item, provenance)?;
                if !step(it)? {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// Runs a loop's body once, and says whether the loop goes on.
#[inline(always)]
fn pass(it: &mut Interpreter, body: &Code, span: Span) -> Run<bool> {
    it.engine.budget.tick().at(span)?;
    let result = body.run(it);
    if let Ok(Value::Nothing) = result {
        std::mem::forget(result);
        return Ok(true);
    }
    match (result, &it.frames.jump) {
        (Ok(_), _) | (Err(Failure(None)), Jump::Continue) => {}
        (Err(Failure(None)), Jump::Break) => return Ok(false),
        (Err(failure), _) => return Err(failure),
    }
    Ok(true)
}

/// Says whether more items are wanted.
fn comprehend(it: &mut Interpreter, steps: &[Step], item: &Code, found: &mut Gathering) -> Run<bool> {
    match steps {
        [] => item.run(it).and_then(|value| found.take(it, value, item.road(it))),
        [Step::If(test, span), rest @ ..] if test.run(it)?.truth().at(*span)? => comprehend(it, rest, item, found),
        [Step::If(..), ..] => Ok(true),
        [Step::For(target, sequence), rest @ ..] => {
            let (items, mut goes_on) = (sequence.start(it)?, true);
            for_each(it, items, target, |it| {
                it.engine.budget.tick()?;
                goes_on = comprehend(it, rest, item, found)?;
                Ok(goes_on)
            })?;
            Ok(goes_on)
        }
    }
}

pub(super) struct Comprehension {
    collection: Collection,
    steps: Vec<Step>,
    item: Code,
    span: Span,
}

impl Comprehension {
    pub(super) fn run(&self, it: &mut Interpreter, needs: Needs, stopping: &Stopping) -> Run<Value> {
        let mut gathering = Gathering::new(needs, stopping);
        it.deeper(|it| comprehend(it, &self.steps, &self.item, &mut gathering)).at(self.span)?;
        if gathering.must_restart {
            return self.run(it, Needs::Everything, &Stopping::Never);
        }
        it.frames.made = gathering.provenance;
        super::collect(it, self.collection, gathering.found).at(self.span)
    }
}

const MAX_CLAUSES: usize = 200;

impl Compiler<'_> {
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
                Code::new(move |it| statements.iter().try_fold(Value::Nothing, |_, (statement, _)| statement.last(it)))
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
                            return body.last(it);
                        }
                    }
                    otherwise.last(it)
                })
            }
            Kind::Assign(pattern, value) => self.assignment(pattern, value)?,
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
                    while test.run(it)?.truth().at(heading)? && pass(it, &body, span)? {}
                    Ok(Value::Nothing)
                })
            }
            Kind::For(pattern, items, body) => {
                let (sequence, target, body) =
                    (self.heading(|it| it.sequence(items))?, self.assigned(pattern), self.loop_body(body)?);
                Code::new(move |it| {
                    let (items, height) = (sequence.start(it)?, it.frames.stack.len());
                    // On the stack, the items still to come are safe from a tidying.
                    if let Items::Listed { list, .. } = &items.0 {
                        it.frames.stack.push(Value::List(list.clone()));
                    }
                    let result = for_each(it, items, &target, |it| pass(it, &body, span));
                    it.frames.stack.truncate(height);
                    result.map(|()| Value::Nothing)
                })
            }
            Kind::Return(_) if self.scopes.len() == 1 => return fail("`return` belongs inside a function").at(span),
            Kind::Return(value) => {
                let value = value.as_deref().map_or(Ok(Code::Constant(Value::Nothing)), |value| self.compile(value))?;
                Code::new(move |it| {
                    it.frames.jump = Jump::Return(value.last(it)?);
                    Err(Failure::JUMP)
                })
            }
            Kind::Break | Kind::Continue if self.scope().loops == 0 => {
                return fail("`break` and `continue` belong inside a loop").at(span);
            }
            jump => {
                let is_break = matches!(jump, Kind::Break);
                Code::new(move |it| {
                    it.frames.jump = if is_break { Jump::Break } else { Jump::Continue };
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
    ) -> Run<Comprehension> {
        if clauses.len() > MAX_CLAUSES {
            return Err(Diagnostic::new(format!("a comprehension may have {MAX_CLAUSES} clauses at most"))
                .severity(Severity::Limit)
                .at(span)
                .into());
        }
        let (mut steps, mut declared, may_keep_form) =
            (Vec::new(), Vec::new(), std::mem::take(&mut self.may_keep_form));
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
        self.may_keep_form = may_keep_form;
        let item = self.compile(item)?;
        declared.iter().for_each(|name| self.scope().undeclare(name));
        Ok(Comprehension { collection, steps, item, span })
    }

    /// Compiles a call such as `any(... for ...)`, whose function needs only some of the items. `None` for other calls.
    pub(super) fn gathering_call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Run<Option<Code>> {
        let builtin =
            self.builtin_named(callee).filter(|builtin| builtin.needs != Needs::Everything && !self.may_keep_form);
        let (Some(builtin), [Argument { name: None, value }]) = (builtin, arguments) else { return Ok(None) };
        let Kind::Comprehension(Collection::List, item, clauses) = &value.kind else { return Ok(None) };
        let callee = self.compile(callee)?;
        let outer = self.scope().mentions.replace(Vec::new());
        let comprehension = self.comprehension(Collection::List, item, clauses, value.span)?;
        let names = std::mem::replace(&mut self.scope().mentions, outer).unwrap_or_default();
        self.scope().mentions.iter_mut().for_each(|outer| outer.extend(names.iter().cloned()));
        let stopping = match () {
            () if has_no_effect(value) => Stopping::Always,
            // The names in a function that is written here are those of another frame.
            () if only_calls(value) && !value.contains(|kind| matches!(kind, Kind::Function(_))) => {
                Stopping::IfQuiet(names)
            }
            () => Stopping::Never,
        };
        let site = Site::of_computed(value.span, span, self.it.site(span));
        Ok(Some(Code::new(move |it| {
            let (callee, start) = (callee.run(it)?, it.frames.stack.len());
            let needs = match callee {
                Value::Builtin(called) if std::ptr::eq(called, builtin) => builtin.needs,
                _ => Needs::Everything,
            };
            let items = comprehension.run(it, needs, &stopping)?;
            let given = it.made(&items);
            it.frames.stack.push(items);
            let result = site.apply(it, &callee, start, given);
            it.frames.stack.truncate(start);
            result
        })))
    }
}
