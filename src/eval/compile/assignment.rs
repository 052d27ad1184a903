//! Giving values to names, to patterns, and to the items of collections.

use super::Compiler;
use super::in_place::are_joinable;
use crate::diagnostic::{Severity, Span};
use crate::eval::code::Target;
use crate::eval::indexing::small_offset;
use crate::eval::provenance;
use crate::eval::variables::Place;
use crate::eval::{Code, Interpreter, Locate, Run, Value};
use crate::position::Provenance;
use crate::syntax::tree::{Expr, Kind, Operator, Pattern};
use std::sync::Arc;

/// Changes the part of `whole` that `indices` lead to, and gives its new provenance. After an error, `whole` is as it was.
fn update(
    it: &mut Interpreter,
    whole: &mut Value,
    indices: &[Value],
    operator: Option<Operator>,
    [of_whole, of_operand, site]: [Provenance; 3],
    operand: Value,
) -> Run<Provenance> {
    let mut part = whole;
    for (position, index) in indices.iter().enumerate() {
        part = it.item_mut(part, index, operator.is_none() && position + 1 == indices.len())?;
    }
    let of_part = provenance::of(part, of_whole);
    let (value, provenance) = match operator {
        None => (operand, of_operand),
        Some(operator) if it.with_operands(of_operand, |it| it.extend(operator, part, &operand))? => {
            return Ok(of_part.and(of_operand));
        }
        Some(operator) => it.combine(operator, [(part.clone(), of_part), (operand, of_operand)], site)?,
    };
    *part = value;
    Ok(provenance)
}

/// Updates a local in place, if it, the operand and the result are machine integers.
#[inline(always)]
fn update_word(
    it: &mut Interpreter,
    (slot, operator): (usize, Operator),
    operand: (i64, Provenance),
    site: Provenance,
) -> bool {
    let (value, held) =
        (&mut it.frames.stack[it.frames.base + slot], &mut it.frames.provenances[it.frames.base + slot]);
    let Value::Integer(a) = value else { return false };
    provenance::combine_words(operator, [(*a, *held), operand], site).map(|result| (*a, *held) = result).is_some()
}

/// Whether the part of `whole` that `indices` lead to is the very collection `part`, and no mere copy.
fn holds(whole: &Value, indices: &[Value], part: &Value) -> bool {
    let found = indices.iter().try_fold(whole, |outer, index| match outer {
        Value::Map(map) => map.entries().get(index),
        Value::List(list) => list.get(small_offset(index, list.len()).ok()?),
        _ => None,
    });
    match (found, part) {
        (Some(Value::List(a)), Value::List(b)) => Arc::ptr_eq(a, b),
        (Some(Value::Text(a)), Value::Text(b)) => Arc::ptr_eq(a, b),
        (Some(Value::Set(a)), Value::Set(b)) => Arc::ptr_eq(a, b),
        _ => false,
    }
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

    pub(super) fn assignment(&mut self, pattern: &Pattern, value: &Expr) -> Run<Code> {
        if !self.is_in_function() {
            (self.extensions.assignment)(self, pattern, value);
            if let Pattern::Name(name) = pattern {
                self.it.note_definition(name, value.span);
            }
        }
        let code = if let Pattern::Name(name) = pattern { self.new_value(name, value)? } else { self.compile(value)? };
        let target = self.assigned(pattern);
        Ok(Code::new(move |it| {
            let value = match code.run(it) {
                Err(failure) if failure.is(Severity::Unanswered) => Value::Unanswered,
                value => value?,
            };
            target.bind(it, value, code.road(it))?;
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
        let site = self.it.site(span);
        let indices = self.compile_all(indices)?;
        // In `m[k] = get(m, k, []) + [x]` the sum is put off, since it may turn out to be `m[k] += [x]`.
        let (value, addition) = match (&value.kind, operator) {
            (Kind::Chain(first, links), None)
                if let [link] = &links[..]
                    && link.operator == Operator::Add =>
            {
                (self.compile(first)?, Some((self.compile(&link.operand)?, first.span.to(link.operand.span))))
            }
            _ => (self.compile(value)?, None),
        };
        let (lookup, place) = (self.lookup(name, name_span), self.assigned_place(name));
        let word_slot = if let (Place::Slot(slot), true) = (&place, indices.is_empty()) {
            operator.map(|operator| (*slot, operator))
        } else {
            None
        };
        Ok(Code::new(move |it| {
            if let (Some(target), None) = (word_slot, &addition)
                && value.word(it).is_some_and(|operand| update_word(it, target, operand, site))
            {
                return Ok(Value::Nothing);
            }
            let (mut operand, mut put_off) = (value.traced(it)?, None);
            if let Some((more, span)) = &addition {
                let more = more.traced(it)?;
                if are_joinable(&operand.0, &more.0) {
                    put_off = Some((more, *span));
                } else {
                    operand = it.combine(Operator::Add, [operand, more], site).at(*span)?;
                }
            }
            if let (Some(target), Value::Integer(b)) = (word_slot, &operand.0)
                && update_word(it, target, (*b, operand.1), site)
            {
                std::mem::forget(operand);
                return Ok(Value::Nothing);
            }
            let indices =
                indices.iter().map(|(index, _)| index.run(it)).collect::<Run<smallvec::SmallVec<[Value; 2]>>>()?;
            let (mut whole, before) = provenance::settled((it.read(&lookup)?, it.frames.made));
            let (operator, (operand, given)) = match put_off {
                None => (operator, operand),
                Some((more, _)) if holds(&whole, &indices, &operand.0) => {
                    drop(operand);
                    (Some(Operator::Add), more)
                }
                Some((more, span)) => (None, it.combine(Operator::Add, [operand, more], site).at(span)?),
            };
            // With the variable's own reference gone, an unshared collection changes in place.
            it.clear(&place);
            let updated = update(it, &mut whole, &indices, operator, [before, given, site], operand);
            it.store(
                &place,
                whole,
                updated.as_ref().map_or(before, |part| if indices.is_empty() { *part } else { before.and(*part) }),
            );
            updated.at(span).map(|_| Value::Nothing)
        }))
    }
}
