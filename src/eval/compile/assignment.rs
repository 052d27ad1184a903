//! Giving values to names, to patterns, and to the items of collections.

use super::Compiler;
use crate::diagnostic::{Severity, Span};
use crate::eval::code::Target;
use crate::eval::variables::Place;
use crate::eval::{Code, Interpreter, Locate, Run, Value, operators};
use crate::syntax::tree::{Collection, Expr, Kind, Operator, Pattern};

/// Changes the part of `whole` that `indices` lead to. After an error, `whole` is as it was.
fn update(
    it: &mut Interpreter,
    whole: &mut Value,
    indices: &[Value],
    operator: Option<Operator>,
    operand: Value,
) -> Run<()> {
    let mut part = whole;
    for (position, index) in indices.iter().enumerate() {
        part = it.item_mut(part, index, operator.is_none() && position + 1 == indices.len())?;
    }
    match operator {
        None => *part = operand,
        Some(operator) if it.extend(operator, part, &operand)? => {}
        Some(operator) => *part = it.operate(operator, part.clone(), &operand)?,
    }
    Ok(())
}

impl Compiler<'_> {
    /// Where an assignment to `name` goes.
    pub(super) fn assigned_place(&mut self, name: &str) -> Place {
        self.scope().place(name).unwrap_or_else(|| {
            self.assigns_globals = true;
            Place::Global(self.global(name))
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
        if !self.is_in_function() {
            (self.extensions.assignment)(self, pattern, value);
        }
        let (code, target) = (self.compile(value)?, self.assigned(pattern));
        let literal = if let Pattern::Name(name) = pattern { self.note_literal(name, value) } else { None };
        Ok(Code::new(move |it| {
            let value = match code.run(it) {
                Err(failure) if failure.is(Severity::Unanswered) => Value::Unanswered,
                value => value?,
            };
            target.bind(it, value)?;
            literal.iter().for_each(|variable| it.globals[variable].is_literal = true);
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
                && let Value::Integer(a) = &mut it.frames.stack[it.frames.base + slot]
                && let Some(result) = operators::on_words(operator, *a, *b)
            {
                *a = result;
                std::mem::forget(operand);
                return Ok(Value::Nothing);
            }
            let indices =
                indices.iter().map(|(index, _)| index.run(it)).collect::<Run<smallvec::SmallVec<[Value; 2]>>>()?;
            let mut whole = it.read(&lookup)?;
            let has_reduced = operator.is_some_and(|operator| {
                origins[0].spoils(it, operator, &whole) || origins[1].spoils(it, operator, &operand)
            });
            // With the variable's own reference gone, an unshared collection changes in place.
            it.swap(&place, Value::Unset);
            let updated = update(it, &mut whole, &indices, operator, operand);
            whole.mark_reduced(has_reduced);
            it.swap(&place, whole);
            updated.at(span).map(|()| Value::Nothing)
        }))
    }
}
