//! Arguments whose brackets and sums are kept as they are written: those of `form` and of misère questions.
//!
//! A value has been reduced by the rules of normal play, under which `*2 + *2` is 0, and misère play disagrees. So a
//! position is marked if a value that was not written out became a part of it, and a misère question warns of that.

use super::Compiler;
use crate::budget::with_stack;
use crate::eval::variables::{Global, Place};
use crate::eval::{Interpreter, Run, Value};
use crate::syntax::tree::{Expr, Kind, Operator, Prefix};

/// Where an operand comes from, in case it is a plain value.
#[derive(Clone)]
pub enum Origin {
    Literal,
    Global(Global),
    Computed,
}

impl Origin {
    /// Whether anything was reduced on the way to `value`.
    #[inline]
    pub fn has_reduced(&self, it: &Interpreter, value: &Value) -> bool {
        match (value, self) {
            (Value::Position(_, manner), _) => manner.has_reduced_part,
            (_, Origin::Literal) => false,
            _ if value.keeps_its_moves() => false,
            (_, Origin::Global(variable)) => !it.globals[variable].is_literal,
            (_, Origin::Computed) => true,
        }
    }

    /// The same for an operand, of which a count of copies is no part.
    #[inline]
    pub fn spoils(&self, it: &Interpreter, operator: Operator, value: &Value) -> bool {
        self.has_reduced(it, value) && !(operator == Operator::Multiply && value.is_number())
    }
}

/// Whether it is a value that is written out, or a list of such.
pub fn is_literal(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        Kind::Number(_) | Kind::Special(..) | Kind::RunTogether(_) | Kind::Range(_) => true,
        Kind::Prefix(Prefix::Minus | Prefix::Plus, inner) | Kind::Comprehension(_, inner, _) => is_literal(inner),
        Kind::Collection(_, members) => members.iter().all(is_literal),
        Kind::Chain(top, links) => {
            matches!(&links[..], [link] if link.operator == Operator::Divide && matches!(link.operand.kind, Kind::Number(_)))
                && is_literal(top)
        }
        _ => false,
    })
}

impl Compiler<'_> {
    pub(super) fn origin(&mut self, expr: &Expr) -> Origin {
        match &expr.kind {
            Kind::Name(name) => self.origin_of_name(name),
            _ if is_literal(expr) => Origin::Literal,
            _ => Origin::Computed,
        }
    }

    pub(super) fn origin_of_name(&mut self, name: &str) -> Origin {
        if !self.scopes.iter().any(|scope| scope.place(name).is_some()) {
            return Origin::Global(self.global(name));
        }
        // What a local was last given is only a guess, made so that a sum that starts from `total = 0` is not marked.
        if !self.may_keep_form && self.scope().literals.contains(name) { Origin::Literal } else { Origin::Computed }
    }

    /// Notes what a name is being assigned. For a global, that is to be marked each time that it happens.
    pub(super) fn note_literal(&mut self, name: &str, value: &Expr) -> Option<Global> {
        let is_literal = is_literal(value);
        match self.assigned_place(name) {
            Place::Global(variable) => return is_literal.then_some(variable),
            _ if is_literal => self.scope().literals.insert(name.into()),
            _ => self.scope().literals.remove(name),
        };
        None
    }
}

/// An operator that keeps sums of values too.
pub(super) fn operate_as_written(it: &mut Interpreter, operator: Operator, a: Value, b: &Value) -> Run<Value> {
    let is_multiple = || a.is_number() != b.is_number() && a.as_integer().or(b.as_integer()).is_some();
    let are_nimbers = || a.as_nimber().is_some() && b.as_nimber().is_some() && (a.is_star() || b.is_star());
    // With a position among the operands, the result is one.
    let (operator, a, b) = match operator {
        _ if !a.is_playable() || !b.is_playable() => (operator, a, b.clone()),
        Operator::Switch => (Operator::Add, a, prefix_as_written(it, Prefix::Switch, b)?),
        Operator::Multiply if is_multiple() && a.is_number() => (operator, a, it.position(b)?.into()),
        Operator::Multiply if is_multiple() => (operator, it.position(&a)?.into(), b.clone()),
        Operator::Add | Operator::Subtract => (operator, a, it.position(b)?.into()),
        Operator::NimSum if are_nimbers() => (operator, a, it.position(b)?.into()),
        _ => (operator, a, b.clone()),
    };
    it.operate(operator, a, &b)
}

pub(super) fn prefix_as_written(it: &mut Interpreter, prefix: Prefix, operand: &Value) -> Run<Value> {
    if prefix != Prefix::Switch {
        return it.prefix(prefix, operand);
    }
    let left = if operand.is_collection() { it.items(operand)?.to_vec() } else { vec![operand.clone()] };
    let right = left.iter().map(|option| it.prefix(Prefix::Minus, option)).collect::<Run<_>>()?;
    form_of(it, &[left, right])
}

pub(super) fn form_of(it: &mut Interpreter, [left, right]: &[Vec<Value>; 2]) -> Run<Value> {
    let mut side = |options: &[Value]| options.iter().map(|option| it.position(option)).collect::<Run<Vec<_>>>();
    let sides = [side(left)?, side(right)?];
    Ok(it.search(|search| search.form(sides))?.into())
}
