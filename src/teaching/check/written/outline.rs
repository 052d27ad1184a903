//! Expressions without their spacing, their parentheses, and the choice among signs that mean the same.

use crate::language::syntax::tree::{Collection, Expr, Kind, Link, Numeral, Operator, Prefix, Special};
use crate::platform::budget::with_stack;
use crate::theory::number::RBig;
use rustc_hash::FxHashMap;

/// A term of a sum, with the operator that brings it in.
pub type Term<'a> = (Operator, &'a Expr);

/// The value of a numeral or a fraction, with at most one sign, and whether it is in lowest terms.
pub fn number(expr: &Expr) -> Option<(RBig, bool)> {
    with_stack(|| match &expr.kind {
        Kind::Number(x) => Some((x.clone(), expr.numeral != Numeral::Unreduced)),
        Kind::Prefix(sign @ (Prefix::Minus | Prefix::Plus), inner) => {
            let (x, is_lowest) = number(inner).filter(|(x, _)| *x >= RBig::ZERO)?;
            Some((if *sign == Prefix::Minus { -x } else { x }, is_lowest))
        }
        Kind::Chain(top, links) if let [Link { operator: Operator::Divide, operand, .. }] = &links[..] => {
            let ((top, is_top_lowest), (bottom, is_bottom_lowest)) =
                (number(top)?, number(operand).filter(|(x, _)| !x.is_zero())?);
            let x = &top / &bottom;
            let is_lowest = top.is_int() && !x.is_int() && RBig::from(x.denominator().clone()) == bottom;
            Some((x, is_lowest && is_top_lowest && is_bottom_lowest))
        }
        _ => None,
    })
}

fn is_additive(link: &Link<Operator>) -> bool {
    matches!(link.operator, Operator::Add | Operator::Subtract | Operator::Switch)
}

/// The terms of a sum, whether they are run together or have signs between them. Anything else is its one term.
pub fn terms(expr: &Expr) -> Vec<Term<'_>> {
    let (mut terms, mut pending) = (Vec::new(), vec![(Operator::Add, expr)]);
    while let Some((sign, term)) = pending.pop() {
        match &term.kind {
            _ if sign != Operator::Add => terms.push((sign, term)),
            Kind::RunTogether(parts) => pending.extend(parts.iter().rev().map(|part| (sign, part))),
            Kind::Chain(first, links) if links.iter().all(is_additive) => {
                pending.extend(links.iter().rev().map(|link| (link.operator, &link.operand)).chain([(sign, &**first)]))
            }
            Kind::Prefix(Prefix::Switch, options) => terms.push((Operator::Switch, options)),
            _ => terms.push((sign, term)),
        }
    }
    terms
}

/// What a switch has for Left's options.
pub fn options_of_switch(inner: &Expr) -> &[Expr] {
    if let Kind::Collection(_, options) = &inner.kind { options } else { std::slice::from_ref(inner) }
}

/// Numbers expressions, so that those which are alike have one number. The order of options and of members never counts.
pub struct Outlines {
    /// Whether the order and the grouping of terms and factors count.
    is_strict: bool,
    known: FxHashMap<(String, Vec<usize>), usize>,
}

impl Outlines {
    /// Whether they are written alike.
    pub fn are_same(a: &Expr, b: &Expr) -> bool {
        let mut outlines = Outlines { is_strict: true, known: FxHashMap::default() };
        outlines.of(a) == outlines.of(b)
    }

    /// Whether one is the other, reordered.
    pub fn are_alike(a: &Expr, b: &Expr) -> bool {
        let mut outlines = Outlines { is_strict: false, known: FxHashMap::default() };
        outlines.of(a) == outlines.of(b)
    }

    fn node(&mut self, head: impl Into<String>, parts: Vec<usize>) -> usize {
        let next = self.known.len();
        *self.known.entry((head.into(), parts)).or_insert(next)
    }

    fn unordered(&mut self, head: &str, mut parts: Vec<usize>) -> usize {
        parts.sort_unstable();
        self.node(head, parts)
    }

    fn each<'a>(&mut self, parts: impl IntoIterator<Item = &'a Expr>) -> Vec<usize> {
        parts.into_iter().map(|part| self.of(part)).collect()
    }

    fn operand(&mut self, (operator, operand): Term) -> usize {
        if operator == Operator::Switch {
            let options = self.each(options_of_switch(operand));
            return self.unordered("switch", options);
        }
        let operand = self.of(operand);
        self.node(format!("{operator:?}"), vec![operand])
    }

    /// A misère form, in which `*[x]` is `x`, and a heap may have its star or not.
    fn form(&mut self, expr: &Expr) -> usize {
        with_stack(|| match &expr.kind {
            Kind::Special(Special::Star, inner) => match &inner.kind {
                Kind::Collection(Collection::List, only) if only.len() == 1 => self.form(&only[0]),
                _ => self.form(inner),
            },
            Kind::Collection(Collection::List, options) => {
                let options = options.iter().map(|option| self.form(option)).collect();
                self.unordered("options", options)
            }
            _ => self.of(expr),
        })
    }

    fn of(&mut self, expr: &Expr) -> usize {
        if let Some((x, is_lowest)) = number(expr) {
            let numeral = if let Kind::Number(_) = expr.kind { expr.numeral } else { Numeral::Plain };
            return self.node(format!("{x} {is_lowest} {numeral:?}"), Vec::new());
        }
        with_stack(|| {
            let head = match &expr.kind {
                Kind::Name(name) => format!("name {}", name.replace('ω', "omega")),
                Kind::Text(text) => format!("text {text}"),
                Kind::Truth(truth) => truth.to_string(),
                Kind::Special(Special::Star, inner) if matches!(inner.kind, Kind::Collection(..)) => {
                    let form = self.form(expr);
                    return self.node("form", vec![form]);
                }
                Kind::Special(special, _) => format!("{special:?}"),
                Kind::Prefix(Prefix::Switch, inner) => return self.operand((Operator::Switch, inner)),
                Kind::Prefix(Prefix::Plus, inner) if !self.is_strict => return self.of(inner),
                Kind::Prefix(prefix, _) => format!("prefix {prefix:?}"),
                Kind::Collection(Collection::Set, members) => {
                    let members = self.each(members);
                    return self.unordered("set", members);
                }
                Kind::Game(sides) => {
                    let sides = sides.each_ref().map(|side| self.each(side)).map(|side| self.unordered("side", side));
                    return self.node("game", sides.into());
                }
                _ if !self.is_strict && terms(expr).len() > 1 => {
                    let terms = terms(expr).into_iter().map(|term| self.operand(term)).collect();
                    return self.unordered("sum", terms);
                }
                Kind::Chain(first, links) => {
                    let is_product = links.iter().all(|link| link.operator == Operator::Multiply);
                    let first = (links[0].operator, &**first);
                    let rest = links.iter().map(|link| (link.operator, &link.operand));
                    if is_product && !self.is_strict {
                        let factors = rest.chain([first]).map(|factor| self.operand(factor)).collect();
                        return self.unordered("product", factors);
                    }
                    let operands = [(Operator::Add, first.1)].into_iter().chain(rest);
                    let operands = operands.map(|operand| self.operand(operand)).collect();
                    return self.node("chain", operands);
                }
                other => format!("{:?}", std::mem::discriminant(other)),
            };
            let parts = self.each(expr.parts());
            self.node(head, parts)
        })
    }
}
