//! Operator precedence, over the flat lists that the grammar gives.

use super::statements::parameters;
use super::symbols::{self, Infix};
use super::tokens::{self, tokens};
use super::tree::{Argument, Collection, Connective, Definition, Expr, Kind, Link, Operator, Prefix, Style};
use super::{Builder, Built, Pair, Rule, fault};
use crate::language::diagnostic::Span;
use itertools::Itertools;
use std::iter::Peekable;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Arrow,
    As,
    Or,
    And,
    Comparison,
    Range,
    Sides,
    NimSum,
    Sum,
    Ordinal,
    Product,
    Power,
}

/// Unicode has several minus signs; the rest of the module sees one.
pub(super) fn plain(symbol: &str) -> std::borrow::Cow<'_, str> {
    if symbol.contains(['−', '–']) { symbol.replace(['−', '–'], "-").into() } else { symbol.into() }
}

/// How tightly a sign binds, if it is arithmetic.
pub(super) fn arithmetic_level(symbol: &str) -> Option<Level> {
    symbols::arithmetic(symbol).map(|operator| level(Infix::Arithmetic(operator)))
}

pub(super) fn is_relation(symbol: &str) -> bool {
    matches!(symbols::infix(symbol), Some(Infix::Compare(_)))
}

/// The meaning of an operator as it is typed, which may be with any minus sign, and any space in `not in`.
pub(super) fn infix(typed: &str) -> Option<Infix> {
    let words = || tokens(typed).filter(|word| word.kind != tokens::Kind::Blank).map(|word| word.text).join(" ");
    symbols::infix(typed).or_else(|| symbols::infix(&plain(typed))).or_else(|| symbols::infix(&words()))
}

pub(super) fn level(infix: Infix) -> Level {
    match infix {
        Infix::Arrow => Level::Arrow,
        Infix::As => Level::As,
        Infix::Logic(Connective::Or) => Level::Or,
        Infix::Logic(Connective::And) => Level::And,
        Infix::Compare(_) => Level::Comparison,
        Infix::To | Infix::By => Level::Range,
        Infix::Sides => Level::Sides,
        Infix::Arithmetic(operator) => match operator {
            Operator::NimSum => Level::NimSum,
            Operator::Add | Operator::Subtract | Operator::Switch => Level::Sum,
            Operator::OrdinalSum => Level::Ordinal,
            Operator::Multiply | Operator::NimProduct => Level::Product,
            Operator::Divide | Operator::FloorDivide | Operator::Remainder => Level::Product,
            Operator::Power => Level::Power,
        },
    }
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
        let mut next = self.next_operator(tokens)?;
        while let Some((first, level)) = next.filter(|(_, level)| *level >= loosest) {
            let mut links = Vec::new();
            while let Some((operator, _)) = next.filter(|next| next.1 == level)
                && let Some(token) = tokens.next()
            {
                let span = self.span(&token);
                if token.as_rule() == Rule::unanswered {
                    links.push(Link { operator, span, operand: Expr::new(Kind::Unanswered, span) });
                }
                let operand = match level {
                    // These group from the right.
                    Level::Arrow | Level::Power => self.nested(span, |builder| builder.climb(tokens, level))?,
                    _ => self.climb(tokens, tighter(level))?,
                };
                links.push(Link { operator, span, operand });
                next = self.next_operator(tokens)?;
            }
            let span = left.span.to(links.last().map_or(left.span, |link| link.operand.span));
            self.has_ruleset_syntax |= first == Infix::As;
            left = Expr::new(join(left, first, links)?, span);
        }
        Ok(left)
    }

    fn next_operator(&self, tokens: &mut Tokens<'a>) -> Built<Option<(Infix, Level)>> {
        let Some(token) = tokens.peek() else { return Ok(None) };
        let typed = if token.as_rule() == Rule::unanswered { "==" } else { token.as_str() };
        let operator = infix(typed).ok_or_else(|| self.unexpected(token.as_span().start()))?;
        Ok(Some((operator, level(operator))))
    }

    fn prefixed(&mut self, tokens: &mut Tokens<'a>) -> Built<Expr> {
        let token = match tokens.next() {
            Some(token) if token.as_rule() == Rule::operand => return self.operand(token, false),
            Some(token) if token.as_rule() == Rule::prefix => token,
            Some(token) if token.as_rule() == Rule::mixed_number => return self.mixed_number(&token),
            Some(token) if token.as_rule() == Rule::genus => return self.genus(&token),
            missing => {
                return Err(self.expected(missing.map_or(self.text.len(), |token| token.as_span().start()), "a value"));
            }
        };
        let span = self.span(&token);
        let (prefix, level) = match symbols::arithmetic(&plain(token.as_str())) {
            Some(Operator::Subtract) => (Prefix::Minus, Level::Power),
            Some(Operator::Add) => (Prefix::Plus, Level::Power),
            Some(Operator::Switch) => (Prefix::Switch, Level::Ordinal),
            None if token.as_str() == "not" => (Prefix::Not, Level::Comparison),
            _ => return Err(self.unexpected(token.as_span().start())),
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
    use Level::{And, As, Comparison, NimSum, Or, Ordinal, Power, Product, Range, Sides, Sum};
    [As, Or, And, Comparison, Range, Sides, NimSum, Sum, Ordinal, Product, Power, Power][level as usize]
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
        Infix::As if links.len() > 1 => return fault("a move has one name", links[1].span, "remove one `as`"),
        Infix::As => Kind::Named(first.into(), links.swap_remove(0).operand.into()),
        Infix::Sides if links.len() > 1 => {
            return fault("a game has only two sides", links[1].span, "write `onside & offside`, with one `&`");
        }
        Infix::Sides => Kind::Sides(first.into(), links.swap_remove(0).operand.into()),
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
    Ok(Kind::Function(
        Definition { name: None, style: Style::Arrow, nature: Default::default(), parameters, body }.into(),
    ))
}
