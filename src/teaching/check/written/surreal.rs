//! The simplest form of a number made from ω: Conway's normal form, in any order, or a quotient of two in lowest terms.

use super::games::NOT_LOWEST;
use super::outline::{number, terms};
use super::{Judge, Judged, Stop, UNFINISHED, require};
use crate::language::eval::Value;
use crate::language::syntax::tree::{Expr, Kind, Link, Operator, Prefix};
use crate::theory::number::RBig;

pub(super) fn is_omega(kind: &Kind) -> bool {
    matches!(kind, Kind::Name(name) if ["omega", "ω"].contains(&&**name))
}

/// The top and the bottom of a quotient in which either is a sum. A sign before it is passed over.
fn quotient(expr: &Expr) -> Option<[&Expr; 2]> {
    let expr = if let Kind::Prefix(Prefix::Minus, inner) = &expr.kind { inner } else { expr };
    let Kind::Chain(top, links) = &expr.kind else { return None };
    let [Link { operator: Operator::Divide, operand, .. }] = &links[..] else { return None };
    let top = match &top.kind {
        Kind::Prefix(Prefix::Minus, inner) => inner,
        _ => top,
    };
    Some([&**top, operand]).filter(|parts| parts.iter().any(|part| terms(part).len() > 1))
}

impl Judge<'_> {
    pub(super) fn surreal(&mut self, expr: &Expr) -> Judged<()> {
        let Some([top, bottom]) = quotient(expr) else { return self.normal_form(expr) };
        self.normal_form(top).and_then(|()| self.normal_form(bottom))?;
        // cgt prints a quotient in lowest terms, and those are unique but for their signs.
        let value = self.value(expr)?;
        let printed = self.printed(&value, usize::MAX)?;
        let Some([lowest, _]) = printed.as_ref().and_then(quotient) else { return Err(Stop::Fault(UNFINISHED.into())) };
        let (top, lowest) = (self.value(top)?, self.value(lowest)?);
        let negative = self.0.prefix(Prefix::Minus, &top)?;
        require(self.0.equal(&top, &lowest)? || self.0.equal(&negative, &lowest)?, NOT_LOWEST)
    }

    fn normal_form(&mut self, expr: &Expr) -> Judged<()> {
        let mut powers = rustc_hash::FxHashSet::default();
        terms(expr).into_iter().try_for_each(|(sign, term)| {
            require(sign != Operator::Switch && powers.insert(self.monomial(term, sign)?), UNFINISHED)
        })
    }

    /// The power of ω in a term that is a fraction in lowest terms times such a power.
    fn monomial(&mut self, term: &Expr, sign: Operator) -> Judged<Value> {
        let (mut numbers, mut powers) = ([Vec::new(), Vec::new()], Vec::new());
        let (mut signs, mut pending) = (usize::from(sign == Operator::Subtract), vec![(term, false)]);
        let is_product = |link: &Link<Operator>| matches!(link.operator, Operator::Multiply | Operator::Divide);
        while let Some((factor, is_below)) = pending.pop() {
            match &factor.kind {
                _ if let Some((x, is_lowest)) = number(factor) => {
                    require(is_lowest, NOT_LOWEST)?;
                    signs += usize::from(x < RBig::ZERO);
                    numbers[usize::from(is_below)].push(if x < RBig::ZERO { -x } else { x });
                }
                Kind::Prefix(Prefix::Minus, inner) => {
                    signs += 1;
                    pending.push((inner, is_below));
                }
                Kind::Chain(first, links) if links.iter().all(is_product) => {
                    let divides = |link: &Link<Operator>| link.operator == Operator::Divide;
                    require(!is_below || !links.iter().any(divides), UNFINISHED)?;
                    pending.push((first, is_below));
                    pending.extend(links.iter().map(|link| (&link.operand, is_below || divides(link))));
                }
                _ => powers.push((self.power(factor)?, is_below)),
            }
        }
        let is_raised = matches!(powers[..], [(_, false)]);
        let is_simplest = match numbers.each_ref().map(|numbers| &numbers[..]) {
            [[], []] => true,
            [[top], []] => !(top.is_zero() || top.is_one() && is_raised),
            [[], [bottom]] => bottom.is_int() && *bottom > RBig::ONE,
            [[top], [bottom]] => {
                top.is_int() && *bottom > RBig::ONE && RBig::from((top / bottom).denominator().clone()) == *bottom
            }
            _ => false,
        };
        require(is_simplest && signs <= 1 && powers.len() <= 1, UNFINISHED)?;
        Ok(match powers.pop() {
            Some((power, true)) => self.0.operate(Operator::Divide, Value::Integer(1), &power)?,
            power => power.map_or(Value::Integer(1), |(power, _)| power),
        })
    }

    fn power(&mut self, factor: &Expr) -> Judged<Value> {
        match &factor.kind {
            Kind::Chain(base, links)
                if let [Link { operator: Operator::Power, operand, .. }] = &links[..]
                    && is_omega(&base.kind) =>
            {
                self.simplest(operand)?;
                require(self.value(operand)? != Value::Integer(0), UNFINISHED)?;
            }
            kind => require(is_omega(kind), UNFINISHED)?,
        }
        Ok(self.value(factor)?)
    }
}
