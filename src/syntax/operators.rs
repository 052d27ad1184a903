//! Operator precedence, over the flat lists that the grammar gives.

use super::statements::parameters;
use super::tree::{
    Argument, Collection, Comparison, Connective, Definition, Expr, Kind, Link, Operator, Prefix, Style,
};
use super::{Builder, Built, Pair, Rule, fault};
use crate::diagnostic::Span;
use std::iter::Peekable;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Arrow,
    Or,
    And,
    Comparison,
    Range,
    NimSum,
    Sum,
    Ordinal,
    Product,
    Power,
}

#[derive(Clone, Copy, PartialEq)]
enum Infix {
    Arrow,
    Logic(Connective),
    Compare(Comparison),
    To,
    By,
    Arithmetic(Operator),
}

/// Unicode has several minus signs; the rest of the module sees one.
pub(super) fn plain(symbol: &str) -> std::borrow::Cow<'_, str> {
    if symbol.contains(['−', '–']) { symbol.replace(['−', '–'], "-").into() } else { symbol.into() }
}

/// How tightly a sign binds, if it is arithmetic.
pub(super) fn arithmetic_level(symbol: &str) -> Option<Level> {
    known_infix(symbol).filter(|(operator, _)| matches!(operator, Infix::Arithmetic(_))).map(|(_, level)| level)
}

pub(super) fn is_relation(symbol: &str) -> bool {
    matches!(known_infix(symbol), Some((Infix::Compare(_), _)))
}

/// The meaning of what the grammar has found to be an operator. Only `not in` has no fixed spelling.
fn infix(symbol: &str) -> (Infix, Level) {
    known_infix(symbol).unwrap_or((Infix::Compare(Comparison::NotIn), Level::Comparison))
}

fn known_infix(symbol: &str) -> Option<(Infix, Level)> {
    use Infix::{Arithmetic, Compare};
    let compare = |comparison| (Compare(comparison), Level::Comparison);
    Some(match &*plain(symbol) {
        "->" => (Infix::Arrow, Level::Arrow),
        "or" => (Infix::Logic(Connective::Or), Level::Or),
        "and" => (Infix::Logic(Connective::And), Level::And),
        "==" | "=" => compare(Comparison::Equal),
        "!=" | "≠" => compare(Comparison::Unequal),
        "<" => compare(Comparison::Less),
        "<=" | "≤" | "⩽" => compare(Comparison::AtMost),
        ">" => compare(Comparison::Greater),
        ">=" | "≥" | "⩾" => compare(Comparison::AtLeast),
        "||" | "<>" | "‖" | "∥" | "≹" | "≸" => compare(Comparison::Confused),
        "<|" | "⧏" | "⊲" | "≱" => compare(Comparison::LessOrConfused),
        "|>" | "⧐" | "⊳" | "≰" => compare(Comparison::GreaterOrConfused),
        "in" | "∈" => compare(Comparison::In),
        ".." => (Infix::To, Level::Range),
        "by" => (Infix::By, Level::Range),
        "^" | "⊕" => (Arithmetic(Operator::NimSum), Level::NimSum),
        "+" => (Arithmetic(Operator::Add), Level::Sum),
        "-" => (Arithmetic(Operator::Subtract), Level::Sum),
        "+-" | "±" => (Arithmetic(Operator::Switch), Level::Sum),
        ":" => (Arithmetic(Operator::OrdinalSum), Level::Ordinal),
        "*" | "×" | "·" | "⋅" => (Arithmetic(Operator::Multiply), Level::Product),
        "/" | "÷" => (Arithmetic(Operator::Divide), Level::Product),
        "//" => (Arithmetic(Operator::FloorDivide), Level::Product),
        "%" => (Arithmetic(Operator::Remainder), Level::Product),
        "⊗" => (Arithmetic(Operator::NimProduct), Level::Product),
        "**" => (Arithmetic(Operator::Power), Level::Power),
        "∉" => compare(Comparison::NotIn),
        _ => return None,
    })
}

type Tokens<'a> = Peekable<std::vec::IntoIter<Pair<'a>>>;

impl<'a> Builder<'a> {
    pub(super) fn expression(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let span = self.span(&pair);
        self.operations(pair.into_inner().collect(), span)
    }

    /// The expression that a flat list of operands and operators makes.
    pub(super) fn operations(&mut self, tokens: Vec<Pair<'a>>, span: Span) -> Built<Expr> {
        self.check_readings(&tokens)?;
        self.nested(span, |builder| builder.climb(&mut tokens.into_iter().peekable(), Level::Arrow))
    }

    /// An expression of operators at `loosest` or tighter.
    fn climb(&mut self, tokens: &mut Tokens<'a>, loosest: Level) -> Built<Expr> {
        let mut left = self.prefixed(tokens)?;
        while let Some((operator, level)) =
            tokens.peek().map(|token| infix(token.as_str())).filter(|(_, level)| *level >= loosest)
        {
            let mut links = Vec::new();
            while let Some(token) = tokens.next_if(|token| infix(token.as_str()).1 == level) {
                let span = self.span(&token);
                let operand = match level {
                    // These group from the right.
                    Level::Arrow | Level::Power => self.nested(span, |builder| builder.climb(tokens, level))?,
                    _ => self.climb(tokens, tighter(level))?,
                };
                links.push(Link { operator: infix(token.as_str()).0, span, operand });
            }
            let span = left.span.to(links.last().map_or(left.span, |link| link.operand.span));
            left = Expr::new(join(left, operator, links)?, span);
        }
        Ok(left)
    }

    fn prefixed(&mut self, tokens: &mut Tokens<'a>) -> Built<Expr> {
        let token = match tokens.next() {
            Some(token) if token.as_rule() == Rule::operand => return self.operand(token, false),
            Some(token) if token.as_rule() == Rule::prefix => token,
            missing => {
                return Err(self.expected(missing.map_or(self.text.len(), |token| token.as_span().start()), "a value"));
            }
        };
        let span = self.span(&token);
        let (prefix, level) = match &*plain(token.as_str()) {
            "not" => (Prefix::Not, Level::Comparison),
            "-" => (Prefix::Minus, Level::Power),
            "+" => (Prefix::Plus, Level::Power),
            _ => (Prefix::Switch, Level::Ordinal),
        };
        if prefix == Prefix::Minus
            && let Some(value) = tokens.next_if(|next| super::readings::takes_sign(&token, next))
        {
            let mut signed = self.operand(value, true)?;
            signed.span = span.to(signed.span);
            return Ok(signed);
        }
        let operand = self.nested(span, |builder| builder.climb(tokens, level))?;
        let span = span.to(operand.span);
        Ok(Expr::new(Kind::Prefix(prefix, operand.into()), span))
    }
}

fn tighter(level: Level) -> Level {
    use Level::{And, Comparison, NimSum, Or, Ordinal, Power, Product, Range, Sum};
    [Or, And, Comparison, Range, NimSum, Sum, Ordinal, Product, Power, Power][level as usize]
}

/// One node for a run of operators of one level, the first of which is `operator`.
fn join(first: Expr, operator: Infix, mut links: Vec<Link<Infix>>) -> Built<Kind> {
    fn narrowed<T>(links: Vec<Link<Infix>>, narrow: fn(Infix) -> Option<T>) -> Vec<Link<T>> {
        let narrowed = |Link { operator, span, operand }| Some(Link { operator: narrow(operator)?, span, operand });
        links.into_iter().filter_map(narrowed).collect()
    }
    let operands = |first: Expr, links: Vec<Link<Infix>>| {
        [first].into_iter().chain(links.into_iter().map(|link| link.operand)).collect()
    };
    Ok(match operator {
        Infix::Arrow => lambda(first, links.swap_remove(0).operand)?,
        Infix::Logic(connective) => Kind::Logic(connective, operands(first, links)),
        Infix::Compare(_) => Kind::Compare(
            first.into(),
            narrowed(links, |infix| if let Infix::Compare(it) = infix { Some(it) } else { None }),
        ),
        Infix::Arithmetic(_) => Kind::Chain(
            first.into(),
            narrowed(links, |infix| if let Infix::Arithmetic(it) = infix { Some(it) } else { None }),
        ),
        Infix::To | Infix::By => {
            let wanted = [Some(Infix::To), Some(Infix::By)].into_iter().chain(std::iter::repeat(None));
            if let Some((link, _)) = links.iter().zip(wanted).find(|(link, wanted)| Some(link.operator) != *wanted) {
                return fault("this does not make a range", link.span, "a range is written `1..9` or `1..9 by 2`");
            }
            Kind::Range(operands(first, links))
        }
    })
}

fn lambda(heading: Expr, body: Expr) -> Built<Kind> {
    let (span, is_tuple): (Span, bool) = (heading.span, heading.in_parentheses);
    let names = match heading.into_kind() {
        Kind::Collection(Collection::List, names) if is_tuple => names,
        kind => vec![Expr::new(kind, span)],
    };
    let parameters = parameters(names.into_iter().map(|value| Argument { name: None, value }).collect())?;
    Ok(Kind::Function(Definition { name: None, style: Style::Arrow, parameters, body }.into()))
}
