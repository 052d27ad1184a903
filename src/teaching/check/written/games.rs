//! The simplest form of a short or loopy game: a number with a named remainder, or the brackets of its canonical form.

use super::outline::{Term, number, options_of_switch, terms};
use super::{Judge, Judged, Stop, UNFINISHED, require};
use crate::language::diagnostic::Severity;
use crate::language::eval::Value;
use crate::language::syntax::tree::{Expr, Kind, Link, Operator, Prefix, Special};
use crate::platform::budget::with_stack;
use crate::theory::number::RBig;

const NOT_CANONICAL: &str = "your answer is not in canonical form: some option is dominated, reversible or repeated";
pub(super) const NOT_LOWEST: &str = "your answer is not in lowest terms";
const NO_STOPPER: &str = "your answer is not simplified: a game that is no stopper is written `onside & offside`";

/// The sorts of term that a value is written with, as bits. A simplified sum has each at most once.
const NUMBER: u8 = 1;
const UPS: u8 = 2;
const STAR: u8 = 4;
/// A switch between numbers.
const SWITCH: u8 = 8;
/// A tiny, `over` or another switch, which goes with a number and with nothing else.
const BESIDE_NUMBER: u8 = UPS | STAR | SWITCH;
const WHOLE: u8 = u8::MAX;

/// The labels whose brackets are open, with the games that they name.
type Labels<'e> = Vec<(&'e str, Value)>;

/// Whether these start as `1 + 1/2` or `-1 - 1/2` do.
fn start_with_mixed_number(terms: &[Term]) -> bool {
    let [(Operator::Add, whole), (sign @ (Operator::Add | Operator::Subtract), part), ..] = terms else { return false };
    let (Some((whole, true)), Some((part, true))) = (number(whole), number(part)) else { return false };
    let is_signed_alike = if *sign == Operator::Add { whole > RBig::ZERO } else { whole < RBig::ZERO };
    whole.is_int() && is_signed_alike && RBig::ZERO < part && part < RBig::ONE
}

fn is_natural(expr: &Expr) -> bool {
    number(expr).is_some_and(|(x, is_lowest)| is_lowest && x.is_int() && x >= RBig::ZERO)
}

fn is_name(expr: &Expr, wanted: &str) -> bool {
    matches!(&expr.kind, Kind::Name(name) if name == wanted)
}

impl Judge<'_> {
    pub(super) fn game(&mut self, expr: &Expr) -> Judged<()> {
        if let Kind::Prefix(Prefix::Minus, inner) = &expr.kind
            && let terms @ [_, _] = &terms(inner)[..]
            && terms[1].0 == Operator::Add
            && start_with_mixed_number(terms)
        {
            return Ok(());
        }
        let all = terms(expr);
        let mut sorts = 0;
        let (mixed, rest) = all.split_at(if start_with_mixed_number(&all) { 2 } else { 0 });
        for &(sign, term) in rest {
            let sort = match sign {
                Operator::Add => self.sort(term)?,
                Operator::Switch => {
                    self.switch(term).map(|()| if number(term).is_some() { SWITCH } else { BESIDE_NUMBER })?
                }
                _ => return Err(Stop::Fault(UNFINISHED.into())),
            };
            let is_idle = all.len() > 1 && sign == Operator::Add && self.value(term)? == Value::Integer(0);
            require(sort & (sorts | if mixed.is_empty() { 0 } else { NUMBER }) == 0 && !is_idle, UNFINISHED)?;
            sorts |= sort;
        }
        Ok(())
    }

    /// The sort of a term, if it is in its simplest form.
    fn sort(&mut self, term: &Expr) -> Judged<u8> {
        match &term.kind {
            _ if let Some((_, is_lowest)) = number(term) => require(is_lowest, NOT_LOWEST).map(|()| NUMBER),
            Kind::Name(name) => Ok(match &**name {
                "over" | "under" => BESIDE_NUMBER,
                "upon" => UPS,
                _ => WHOLE,
            }),
            Kind::Special(Special::Tiny(_), size) => self.simplest(size).map(|()| BESIDE_NUMBER),
            Kind::Call(_, size) if size.len() == 1 => self.simplest(&size[0].value).map(|()| BESIDE_NUMBER),
            Kind::Special(Special::Star, size) if is_natural(size) => Ok(STAR),
            Kind::Special(Special::Star, size) => self.heap(term, size).map(|()| WHOLE),
            Kind::Special(_, count) if is_natural(count) || is_name(count, "on") => Ok(UPS),
            // So many ups, as in `3 * ^`.
            Kind::Chain(count, links)
                if let [Link { operator: Operator::Multiply, operand, .. }] = &links[..]
                    && let Kind::Special(Special::Ups(_), one) = &operand.kind
                    && is_natural(count)
                    && number(one).is_some_and(|(one, _)| one.is_one()) =>
            {
                Ok(UPS)
            }
            // This is how the `over` in `2over` is held.
            Kind::Labelled(label, _) if ["over", "under"].contains(&&**label) => Ok(BESIDE_NUMBER),
            Kind::Game(_) | Kind::Labelled(..) => {
                let game = self.value(term)?;
                self.brackets(term, &game, &mut Labels::new()).map(|()| WHOLE)
            }
            Kind::Sides(onside, offside) => {
                self.simplest(onside).and_then(|()| self.simplest(offside))?;
                let [onside, offside] = [self.value(onside)?, self.value(offside)?];
                require(!self.0.equal(&onside, &offside)?, UNFINISHED).map(|()| WHOLE)
            }
            _ => Err(Stop::Fault(UNFINISHED.into())),
        }
    }

    fn switch(&mut self, inner: &Expr) -> Judged<()> {
        let options = self.value(inner)?;
        let game = self.0.prefix(Prefix::Switch, &options)?;
        self.side(&game, "left_options", options_of_switch(inner), &mut Labels::new())
    }

    /// The brackets must be those of this game's canonical form.
    fn brackets<'e>(&mut self, expr: &'e Expr, game: &Value, labels: &mut Labels<'e>) -> Judged<()> {
        with_stack(|| match &expr.kind {
            Kind::Labelled(label, inner) => {
                labels.push((label, game.clone()));
                let judged = self.brackets(inner, game, labels);
                labels.pop();
                judged
            }
            Kind::Game([left, right]) => {
                self.side(game, "left_options", left, labels)?;
                self.side(game, "right_options", right, labels)
            }
            _ => Err(Stop::Fault(UNFINISHED.into())),
        })
    }

    /// The options must be just those that the built-in function of this name gives.
    fn side<'e>(&mut self, game: &Value, function: &str, options: &'e [Expr], labels: &mut Labels<'e>) -> Judged<()> {
        let mut wanted = match self.builtin(function, game) {
            Err(failure) if failure.is(Severity::Error) && matches!(game, Value::Object(_)) => {
                return Err(Stop::Fault(NO_STOPPER.into()));
            }
            canonical => canonical?.as_slice().to_vec(),
        };
        for option in options {
            let named = |name: &str| labels.iter().rfind(|(label, _)| *label == name).map(|(_, game)| game.clone());
            let leads_back = |kind: &Kind| matches!(kind, Kind::Label(label) if named(label).is_some());
            let given = match &option.kind {
                _ if is_name(option, "pass") => Some(game.clone()),
                Kind::Label(label) => named(label),
                // It has no value by itself, so it is compared with each option that it could be.
                _ if !labels.is_empty() && option.contains(leads_back) => None,
                _ => Some(self.simplest(option).and_then(|()| Ok(self.value(option)?))?),
            };
            let matching = wanted.iter().position(|wanted| match &given {
                Some(given) => self.0.equal(wanted, given).is_ok_and(|equal| equal),
                None => self.brackets(option, wanted, labels).is_ok(),
            });
            wanted.swap_remove(matching.ok_or_else(|| Stop::Fault(NOT_CANONICAL.into()))?);
        }
        require(wanted.is_empty(), NOT_CANONICAL)
    }
}
