//! Arguments whose brackets and sums are kept as they are written: those of `form` and of misère questions.
//!
//! A value has been reduced by the rules of normal play, under which `*2 + *2` is 0, and misère play disagrees. So a
//! position is marked if a value that was not written out became a part of it, and a misère question warns of that.

use super::compile::Compiler;
use super::failure::Run;
use super::positions::Manner;
use super::scope::{Place, Variable};
use super::{Interpreter, Value};
use crate::budget::with_stack;
use crate::syntax::tree::{Expr, Kind, Operator, Prefix};
use std::rc::Rc;

/// Where an operand comes from, in case it is a plain value.
#[derive(Clone)]
pub enum Origin {
    Literal,
    Global(Rc<Variable>),
    Computed,
}

impl Origin {
    /// Whether anything was reduced on the way to `value`.
    #[inline]
    pub fn has_reduced(&self, value: &Value) -> bool {
        match (value, self) {
            (Value::Position(_, manner), _) => manner.has_reduced_part,
            (_, Origin::Literal) => false,
            (_, Origin::Global(variable)) => !variable.is_literal.get(),
            (_, Origin::Computed) => true,
        }
    }

    /// The same for an operand, of which a count of copies is no part.
    #[inline]
    pub fn spoils(&self, operator: Operator, value: &Value) -> bool {
        self.has_reduced(value) && !(operator == Operator::Multiply && value.is_number())
    }
}

impl Value {
    #[inline]
    pub fn mark_reduced(&mut self, has_reduced: bool) {
        if let Value::Position(_, Manner { has_reduced_part, .. }) = self {
            *has_reduced_part |= has_reduced;
        }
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

impl Compiler {
    pub(super) fn origin(&mut self, expr: &Expr) -> Origin {
        match &expr.kind {
            Kind::Name(name) => self.origin_of_name(name),
            _ if is_literal(expr) => Origin::Literal,
            _ => Origin::Computed,
        }
    }

    pub(super) fn origin_of_name(&mut self, name: &str) -> Origin {
        if !self.scopes.iter().any(|scope| scope.place(name).is_some()) {
            return Origin::Global(self.globals.variable(name));
        }
        // What a local was last given is only a guess, made so that a sum that starts from `total = 0` is not marked.
        if !self.may_keep_form && self.scope().literals.contains(name) { Origin::Literal } else { Origin::Computed }
    }

    /// Notes what a name is being assigned. For a global, that is to be marked each time that it happens.
    pub(super) fn note_literal(&mut self, name: &str, value: &Expr) -> Option<Rc<Variable>> {
        let is_literal = is_literal(value);
        match self.assigned_place(name) {
            Place::Global(variable) => return is_literal.then_some(variable),
            _ if is_literal => self.scope().literals.insert(name.into()),
            _ => self.scope().literals.remove(name),
        };
        None
    }
}

impl Interpreter {
    /// An operator that keeps sums of values too.
    pub(super) fn operate_as_written(&mut self, operator: Operator, a: Value, b: &Value) -> Run<Value> {
        match operator {
            _ if !a.is_game() || !b.is_game() => self.operate(operator, a, b),
            Operator::Add | Operator::Subtract => self.on_positions(operator, a, b),
            Operator::NimSum if !a.is_number() || !b.is_number() => {
                let is_nimber = |value: &Value| value.as_nimber().is_some();
                if is_nimber(&a) && is_nimber(b) {
                    self.on_positions(operator, a, b)
                } else {
                    self.operate(operator, a, b)
                }
            }
            Operator::Multiply if a.is_number() != b.is_number() && a.as_integer().or(b.as_integer()).is_some() => {
                self.on_positions(operator, a, b)
            }
            Operator::Switch => {
                let switch = self.prefix_as_written(Prefix::Switch, b)?;
                self.on_positions(Operator::Add, a, &switch)
            }
            _ => self.operate(operator, a, b),
        }
    }

    pub(super) fn prefix_as_written(&mut self, prefix: Prefix, operand: &Value) -> Run<Value> {
        if prefix != Prefix::Switch {
            return self.prefix(prefix, operand);
        }
        let left = if operand.is_collection() { self.items(operand)?.to_vec() } else { vec![operand.clone()] };
        let right = left.iter().map(|option| self.prefix(Prefix::Minus, option)).collect::<Run<_>>()?;
        self.form_of(&[left, right])
    }

    pub(super) fn form_of(&mut self, [left, right]: &[Vec<Value>; 2]) -> Run<Value> {
        let mut side = |options: &[Value]| options.iter().map(|option| self.position(option)).collect::<Run<Vec<_>>>();
        let sides = [side(left)?, side(right)?];
        Ok(self.search(|search| search.form(sides))?.into())
    }
}
