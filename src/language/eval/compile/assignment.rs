//! Giving values to names, to patterns, and to the items of collections.

use super::Compiler;
use super::expressions::span_of;
use super::scope::may_assign;
use crate::language::diagnostic::Span;
use crate::language::eval::bytecode::{self, Catch, Change, Instruction, Register};
use crate::language::eval::variables::Place;
use crate::language::eval::vm::InPlace;
use crate::language::eval::{Run, Value};
use crate::language::syntax::tree::{Collection, Expr, Kind, Operator, Pattern, Update};

/// A longer sum is not worked out in place, since all of its terms would be held at once.
const MOST_TERMS: usize = 8;

pub(super) fn only_item(list: &Expr) -> Option<&Expr> {
    if let Kind::Collection(Collection::List, items) = &list.kind
        && let [item] = &items[..]
    {
        Some(item)
    } else {
        None
    }
}

impl Compiler<'_> {
    /// Gives the names in a pattern the parts of a value, which `is_proper` unless it may be unanswered.
    pub(super) fn bind(
        &mut self,
        pattern: &Pattern,
        from: Register,
        is_proper: bool,
        span: Span,
        place_of: &mut dyn FnMut(&mut Self, &str) -> Place,
    ) -> Run<()> {
        self.scoped(|this| match pattern {
            Pattern::Name(name) => {
                let place = place_of(this, name);
                this.store(&place, from, is_proper, span);
                Ok(())
            }
            Pattern::List(parts, span) if let [a, b] = &parts[..] => {
                let [to_a, to_b] = [a, b].map(|part| match (a, b) {
                    (Pattern::Name(_), Pattern::Name(_)) if !this.scope().is_starting => {
                        this.own_register(part).unwrap_or_else(|| this.temporary())
                    }
                    _ => this.temporary(),
                });
                this.emit(Instruction::UnpackPair { from, a: to_a, b: to_b }, *span);
                this.bind(a, to_a, is_proper, *span, place_of)
                    .and_then(|()| this.bind(b, to_b, is_proper, *span, place_of))
            }
            Pattern::List(parts, span) => {
                let collection = this.draft().register(false);
                this.emit(Instruction::Unpack { to: collection, from, count: parts.len() as u32 }, *span);
                for (place, part) in (1..).zip(parts) {
                    this.scoped(|this| {
                        let (to, index) = (this.temporary(), this.constant(Value::Integer(place), *span));
                        this.emit(Instruction::Index { to, collection, index }, *span);
                        this.bind(part, to, is_proper, *span, place_of)
                    })?;
                }
                this.emit(Instruction::Clear { register: collection }, *span);
                Ok(())
            }
        })
    }

    pub(super) fn assignment(&mut self, pattern: &Pattern, value: &Expr, span: Span) -> Run<()> {
        if !self.is_in_function() {
            (self.extensions.assignment)(self, pattern, value);
            if let Pattern::Name(name) = pattern {
                self.it.note_definition(name, value.span);
            }
        }
        let (to, end) = (self.own_register(pattern).unwrap_or_else(|| self.temporary()), self.label());
        let is_proper = matches!(value.kind, Kind::Function(_)) || self.literal(value, 0).is_some();
        self.catching(Catch::Blank, to, |this| match pattern {
            Pattern::Name(name) if this.in_place(name, value, to, end)? => Ok(()),
            _ => this.compute(value, to),
        })?;
        self.bind(pattern, to, is_proper, span, &mut Self::assigned_place)?;
        self.place(end);
        Ok(())
    }

    fn change(&mut self, name: &str, indices: Vec<Register>, change: Change, [name_span, span]: [Span; 2]) {
        let (place, lookup, site) = (self.assigned_place(name), self.lookup(name, name_span), self.it.site(span));
        match (&place, &change) {
            (&Place::Slot(register), _) if !self.draft().is_resolved(register) && !self.scope().is_binding(name) => {
                self.draft().set_resolved(register, true);
                self.emit(Instruction::Resolve { register, lookup: lookup.clone() }, name_span);
            }
            _ => {}
        }
        let copy = self.copy_of(&place);
        match (place, change) {
            (Place::Slot(own), Change::Operate(ref links))
                if let ([(operator, b)], [], true) = (&links[..], &indices[..], self.draft().is_resolved(own)) =>
            {
                self.operate(*operator, [own, own, *b], span);
            }
            (_, change) => {
                self.emit(Instruction::Update(Box::new(bytecode::Update { lookup, indices, change, copy, site })), span)
            }
        }
    }

    /// Compiles a value that is made from the variable's old one, as in `xs = xs + ys` and `xs = xs[2..]`, so that it is
    /// changed in place. The code jumps to `end`, or else leaves the value in `to`. False for other values.
    fn in_place(&mut self, name: &str, value: &Expr, to: Register, end: bytecode::Label) -> Run<bool> {
        let is_old =
            |expr: &Expr| matches!(&expr.kind, Kind::Name(same) if same == name) && !value.contains(may_assign);
        match &value.kind {
            Kind::Chain(first, links)
                if links.len() <= MOST_TERMS
                    && links.iter().all(|link| matches!(link.operator, Operator::Add | Operator::Subtract))
                    && is_old(first) =>
            {
                let terms =
                    links.iter().map(|link| Ok((link.operator, self.operand(&link.operand)?))).collect::<Run<_>>()?;
                self.change(
                    name,
                    Vec::new(),
                    Change::Operate(terms),
                    [first.span, span_of(first, &links[..1], &links[links.len() - 1])],
                );
            }
            Kind::Index(collection, index) if matches!(index.kind, Kind::Range(_)) && is_old(collection) => {
                let whole = self.operand(collection)?;
                let slice = self.index(whole, index)?.1;
                if self.draft().chunk.is_temporary[whole as usize] {
                    self.emit(Instruction::Clear { register: whole }, value.span);
                }
                self.change(name, Vec::new(), Change::Slice(slice), [collection.span, value.span]);
            }
            Kind::Call(callee, arguments)
                if arguments.first().is_some_and(|first| is_old(&first.value))
                    && arguments.iter().all(|argument| argument.name.is_none())
                    && let Some(builtin) =
                        self.builtin_named(callee).filter(|builtin| builtin.tag::<InPlace>().is_some()) =>
            {
                let (called, guard, done) = (self.callee(callee)?, self.temporary(), self.temporary());
                self.emit(
                    Instruction::IsBuiltin { to: guard, callee: Box::new((called.clone(), builtin)) },
                    value.span,
                );
                let others = self.operands(arguments[1..].iter().map(|argument| &argument.value))?;
                let change = Change::Call { builtin, guard, others: others.clone(), done };
                self.change(name, Vec::new(), change, [arguments[0].value.span, value.span]);
                self.emit(Instruction::Branch { truth: done, when: true, target: end }, value.span);
                let registers = self.operands([&arguments[0].value])?.into_iter().chain(others).collect();
                self.emit_call(to, called, registers, &super::calls::given(arguments), value.span);
                return Ok(true);
            }
            _ => return Ok(false),
        }
        self.jump(end, value.span);
        Ok(true)
    }

    pub(super) fn update(
        &mut self,
        Update { name, span: name_span, indices, operator, value }: &Update,
        span: Span,
    ) -> Run<()> {
        let end = self.label();
        let change = match (&value.kind, operator) {
            (_, Some((Operator::Add, _)))
                if indices.is_empty()
                    && let Some(Place::Slot(own)) = self.scope().place(name) =>
            {
                Change::Operate(vec![(Operator::Add, self.addend(value, own, end)?)])
            }
            (Kind::Chain(first, links), None)
                if let [link] = &links[..]
                    && link.operator == Operator::Add =>
            {
                Change::Sum([self.operand(first)?, self.operand(&link.operand)?], first.span.to(link.operand.span))
            }
            (_, None) => Change::Assign(self.operand(value)?),
            (_, Some((operator, _))) => Change::Operate(vec![(*operator, self.operand(value)?)]),
        };
        let indices = self.operands(indices)?;
        self.change(name, indices, change, [*name_span, span]);
        self.place(end);
        Ok(())
    }

    /// What is to be added to `list`. If that is a list of one item, the code may add the item instead, and jump.
    fn addend(&mut self, value: &Expr, list: Register, target: bytecode::Label) -> Run<Register> {
        if only_item(value).is_none() {
            return self.operand(value);
        }
        let more = self.temporary();
        self.append(value, [list, more], target).map(|()| more)
    }

    /// Adds the item of a list of one to `list` and jumps, or else leaves the list of one in `more`.
    pub(super) fn append(&mut self, one: &Expr, [list, more]: [Register; 2], target: bytecode::Label) -> Run<()> {
        self.scoped(|this| {
            this.load(more, Value::EMPTY_LIST, one.span);
            let item = this.operands(only_item(one))?[0];
            this.emit(Instruction::Append { list, item, target }, one.span);
            this.emit(Instruction::Push { list: more, item }, one.span);
            Ok(())
        })
    }
}
