//! Giving values to names, to patterns, and to the items of collections.

use super::compile::{Code, Compiler};
use super::failure::{Locate, Run, fail};
use super::scope::{Place, Variable};
use super::value::collections::length;
use super::{Interpreter, Value, operators};
use crate::diagnostic::{Severity, Span};
use crate::syntax::tree::{Collection, Expr, Kind, Operator, Pattern};

/// A compiled pattern.
pub enum Target {
    Place(Place),
    /// A comprehension's variable that closures capture: each pass gets a new one.
    Fresh(usize),
    List(Vec<Target>, Span),
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Target::List(parts, _) = self {
            crate::budget::with_stack(|| parts.clear());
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

impl Compiler {
    /// Where an assignment to `name` goes.
    pub(super) fn assigned_place(&mut self, name: &str) -> Place {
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

    pub(super) fn assignment(&mut self, pattern: &Pattern, value: &Expr, span: Span) -> Run<Code> {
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
        let (code, target) = (self.compile(value)?, self.assigned(pattern));
        let literal = if let Pattern::Name(name) = pattern { self.note_literal(name, value) } else { None };
        Ok(Code::new(move |it| {
            let value = match code.run(it) {
                Err(failure) if failure.is(Severity::Unanswered) => Value::Unanswered,
                value => value?,
            };
            it.bind(&target, value)?;
            literal.iter().for_each(|variable| variable.is_literal.set(true));
            Ok(Value::Nothing)
        }))
    }

    pub(super) fn update(
        &mut self,
        name: &str,
        indices: &[Expr],
        operator: Option<Operator>,
        value: &Expr,
        [name_span, span]: [Span; 2],
    ) -> Run<Code> {
        let origins = [self.origin_of_name(name), self.origin(value)];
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
            let has_reduced = operator
                .is_some_and(|operator| origins[0].spoils(operator, &whole) || origins[1].spoils(operator, &operand));
            // With the variable's own reference gone, an unshared collection changes in place.
            it.swap(&place, Value::Unset);
            let updated = it.update(&mut whole, &indices, operator, operand);
            whole.mark_reduced(has_reduced);
            it.swap(&place, whole);
            updated.at(span).map(|()| Value::Nothing)
        }))
    }
}
