//! Telling an equation, such as `263 = 200 + 63`, from an assignment.

use super::tree::{Collection, Expr, Kind, Special};
use super::{Builder, Built, Pair, Pairs, Rule};
use crate::platform::budget::with_stack;
use crate::theory::short::Player;

impl<'a> Builder<'a> {
    /// Whether `first` and the signs and sides after it cannot be meant as an assignment. What could be, and is
    /// wrong, such as `v1 = 3` or `a = b = 0`, is left to get an assignment's error.
    pub(super) fn is_equation(&mut self, first: &Expr, mut rest: Pairs<'a>) -> Built<bool> {
        if rest.clone().step_by(2).any(|sign| sign.as_str() != "=") {
            return Ok(false);
        }
        if !self.is_target(first) {
            return Ok(true);
        }
        while rest.len() > 2 {
            rest.next();
            let side = self.required(&mut rest, "a value")?;
            if !self.is_target(&side) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_target(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Call(callee, arguments) => {
                matches!(callee.kind, Kind::Name(_))
                    && callee.span.start == expr.span.start
                    && arguments.iter().all(|given| given.name.is_some() || self.is_pattern(&given.value, false))
            }
            _ => self.is_pattern(expr, true),
        }
    }

    /// Whether it is made of names, of downs that look like names, and perhaps of items of lists.
    fn is_pattern(&self, expr: &Expr, allows_items: bool) -> bool {
        with_stack(|| match &expr.kind {
            Kind::Name(_) => true,
            Kind::Special(Special::Ups(Player::Right) | Special::UpSum(Player::Right), _) => {
                self.typed(expr.span).starts_with('v')
            }
            Kind::Index(collection, _) => allows_items && self.is_pattern(collection, true),
            Kind::Collection(Collection::List, parts) => parts.iter().all(|part| self.is_pattern(part, allows_items)),
            _ => false,
        })
    }

    /// The sides and signs as one comparison, just as after `check`.
    pub(super) fn equation(&mut self, whole: Pair<'a>) -> Built<Expr> {
        let span = self.span(&whole);
        let mut tokens = Vec::new();
        for part in whole.into_inner() {
            match part.as_rule() {
                Rule::expression => tokens.extend(part.into_inner()),
                _ => tokens.push(part),
            }
        }
        self.has_equation = true;
        self.operations(tokens, span)
    }
}
