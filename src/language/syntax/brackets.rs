//! Operands, calls, and everything in brackets.

use super::rulesets::as_callee;
use super::symbols::Infix;
use super::tree::{Argument, Clause, Collection, Expr, Kind, Link, Numeral, Operator};
use super::{Builder, Built, MAX_NESTING, Pair, Rule, fault, too_deep};
use crate::language::diagnostic::{Diagnostic, Span};

/// What stands between a game's brackets.
enum Piece {
    Option(Expr),
    Bars(usize, Span),
}

/// The `:` that stands directly in `expr`, which Python would read as a slice or a dictionary.
fn bare_colon(expr: &Expr) -> Option<Span> {
    let mut found = None;
    expr.walk(&mut |inner| match &inner.kind {
        Kind::Chain(_, links) if !inner.in_parentheses => {
            found = found.or(links.iter().find(|link| link.operator == Operator::OrdinalSum).map(|link| link.span));
            true
        }
        kind => !inner.in_parentheses && matches!(kind, Kind::Prefix(..) | Kind::Range(_)),
    });
    found
}

fn is_colon(token: &Pair) -> bool {
    token.as_rule() == Rule::infix && token.as_str() == ":"
}

/// Whether a member in braces is `key: value`. Beside a comparison, `and`, `or` or `->`, a `:` is an ordinal sum.
fn is_entry(member: &Pair) -> bool {
    let is_loose = |token: Pair| {
        token.as_rule() == Rule::infix
            && matches!(
                super::operators::infix(token.as_str()),
                Some(Infix::Compare(_) | Infix::Logic(_) | Infix::Arrow)
            )
    };
    member.clone().into_inner().any(|token| is_colon(&token)) && !member.clone().into_inner().any(is_loose)
}

impl<'a> Builder<'a> {
    /// A primary with its calls, indices and exponents. `negated` puts a minus on a run-together value's numeral.
    pub(super) fn operand(&mut self, pair: Pair<'a>, negated: bool) -> Built<Expr> {
        let mut parts = pair.into_inner();
        let first = self.expect(&mut parts, "a value")?;
        let mut built = match parts.peek() {
            Some(braces) if super::loopy::is_labelled(&first, &braces) => {
                parts.next();
                self.labelled(&first, braces)?
            }
            _ if negated => self.run_together(first, true)?,
            _ => self.primary(first)?,
        };
        for postfix in parts {
            let span = built.span.to(self.span(&postfix));
            let kind = match postfix.as_rule() {
                Rule::arguments => Kind::Call(as_callee(built), self.arguments(postfix)?),
                Rule::braces => Kind::Call(built.into(), self.set_as_argument(postfix)?),
                Rule::exponent => {
                    let link =
                        Link { operator: Operator::Power, span: self.span(&postfix), operand: self.exponent(postfix)? };
                    Kind::Chain(built.into(), vec![link])
                }
                Rule::index => Kind::Index(built.into(), self.index(postfix)?.into()),
                _ => {
                    let mut parts = postfix.into_inner();
                    let name = self.expect(&mut parts, "a name")?;
                    let mut arguments = vec![Argument { name: None, value: built }];
                    match parts.next() {
                        Some(set) if set.as_rule() == Rule::braces => arguments.extend(self.set_as_argument(set)?),
                        Some(more) => arguments.extend(self.arguments(more)?),
                        None => {}
                    }
                    Kind::Call(as_callee(self.primary(name)?), arguments)
                }
            };
            built = Expr::new(kind, span);
        }
        Ok(built)
    }

    /// The argument of `mex{0, 2}`.
    fn set_as_argument(&mut self, braces: Pair<'a>) -> Built<Vec<Argument>> {
        let (value, start) = (self.primary(braces.clone())?, braces.as_span().start());
        if let Kind::Game(_) = value.kind {
            let name = super::hints::last_word(&self.text[..start]);
            let game = if braces.as_str().len() <= 24 { braces.as_str() } else { "{...}" };
            let help = format!("a call is written `{name}({game})`");
            return fault("a game cannot follow a name directly", value.span, help);
        }
        Ok(vec![Argument { name: None, value }])
    }

    pub(super) fn primary(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => self.name_or_label(pair.as_str()),
            Rule::truth => Kind::Truth(pair.as_str() == "true"),
            Rule::unanswered => {
                return self.statements.answer_at(span).unwrap_or(Ok(Expr::new(Kind::Unanswered, span)));
            }
            Rule::empty_set => Kind::Collection(Collection::Set, Vec::new()),
            Rule::string => Kind::Text(self.string(pair)?),
            Rule::conditional => self.conditional(pair)?,
            Rule::run_together => return self.run_together(pair, false),
            Rule::star_call => return self.operand(pair, false),
            Rule::index => return self.index(pair),
            Rule::parentheses | Rule::list => return self.items(pair),
            Rule::braces | Rule::angles => self.game_or_set(pair)?,
            _ => return self.literal(pair),
        };
        Ok(Expr::new(kind, span))
    }

    /// Builds each part inside a bracket, and then checks that it is closed.
    pub(super) fn inside(
        &mut self,
        pair: Pair<'a>,
        closer: &str,
        mut build: impl FnMut(&mut Self, Pair<'a>) -> Built<()>,
    ) -> Built<()> {
        let start = pair.as_span().start();
        let outer = self.opener.replace(start);
        let mut parts = pair.into_inner();
        let last = parts.next_back();
        while parts.peek().is_some() {
            let part = self.expect(&mut parts, "a value")?;
            build(self, part)?;
        }
        self.opener = outer;
        self.closing(last, start, closer)
    }

    fn items(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, round) = (self.span(&pair), pair.as_rule() == Rule::parentheses);
        let (mut items, mut clauses, mut has_comma) = (Vec::new(), None, false);
        self.inside(pair, if round { ")" } else { "]" }, |builder, part| {
            match part.as_rule() {
                Rule::comma => has_comma = true,
                Rule::clauses => clauses = Some(builder.clauses(part)?),
                _ => items.push(builder.expression(part)?),
            }
            Ok(())
        })?;
        let numeral = items.first().map_or(Numeral::Plain, |first| first.numeral);
        let kind = match clauses {
            Some(clauses) => Kind::Comprehension(Collection::List, items.swap_remove(0).into(), clauses),
            None if round && items.len() == 1 && !has_comma => items.swap_remove(0).into_kind(),
            None => Kind::Collection(Collection::List, items),
        };
        Ok(Expr { kind, span, in_parentheses: round, numeral })
    }

    fn clauses(&mut self, pair: Pair<'a>) -> Built<Vec<Clause>> {
        let clause = |clause: Pair<'a>| match clause.as_rule() {
            Rule::for_clause => {
                self.for_heading(&mut clause.into_inner()).map(|(pattern, items)| Clause::For(pattern, items))
            }
            _ => self.required(&mut clause.into_inner(), "a condition").map(Clause::If),
        };
        pair.into_inner().map(clause).collect()
    }

    fn index(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let mut index = Vec::new();
        self.inside(pair, "]", |builder, part| {
            let (span, mut tokens) = (builder.span(&part), part.into_inner().collect::<Vec<_>>());
            let is_open =
                matches!(&tokens[..], [.., dots, end] if dots.as_str() == ".." && end.as_rule() == Rule::missing);
            tokens.truncate(tokens.len() - if is_open { 2 } else { 0 });
            let written = builder.operations(tokens, span)?;
            index.push(if is_open { Expr::new(Kind::Range(vec![written]), span) } else { written });
            Ok(())
        })?;
        match bare_colon(&index[0]) {
            Some(colon) => fault("`:` does not slice", colon, super::hints::SLICES),
            None => Ok(index.swap_remove(0)),
        }
    }

    pub(super) fn arguments(&mut self, pair: Pair<'a>) -> Built<Vec<Argument>> {
        let mut arguments: Vec<Argument> = Vec::new();
        self.inside(pair, ")", |builder, part| {
            let span = builder.span(&part);
            let argument = match part.as_rule() {
                Rule::named => {
                    let mut parts = part.into_inner();
                    let name = builder.expect(&mut parts, "a name")?;
                    Argument {
                        name: Some((name.as_str().into(), builder.span(&name))),
                        value: builder.required(&mut parts, "a value")?,
                    }
                }
                Rule::clauses => {
                    let item = arguments.swap_remove(arguments.len() - 1).value;
                    let span = item.span.to(span);
                    Argument {
                        name: None,
                        value: Expr::new(
                            Kind::Comprehension(Collection::List, item.into(), builder.clauses(part)?),
                            span,
                        ),
                    }
                }
                _ if arguments.last().is_some_and(|last| last.name.is_some()) => {
                    return fault(
                        "this follows a named argument, so it needs a name too",
                        span,
                        "put those with `=` last",
                    );
                }
                _ => Argument { name: None, value: builder.expression(part)? },
            };
            arguments.push(argument);
            Ok(())
        })?;
        Ok(arguments)
    }

    fn game_or_set(&mut self, pair: Pair<'a>) -> Built<Kind> {
        let (span, braces) = (self.span(&pair), pair.as_rule() == Rule::braces);
        let is_game = pair.clone().into_inner().any(|part| part.as_rule() == Rule::bars);
        let (mut pieces, mut clauses) = (Vec::new(), None);
        let is_map = braces && !is_game && pair.clone().into_inner().any(|part| is_entry(&part));
        self.inside(pair, if braces { "}" } else { ">" }, |builder, part| {
            let span = builder.span(&part);
            match part.as_rule() {
                Rule::bars => {
                    pieces.push(Piece::Bars(part.as_str().matches(|_| true).map(super::symbols::bars).sum(), span))
                }
                Rule::clauses if is_game || pieces.len() != 1 => {
                    return fault(
                        "`for` must follow one single item",
                        span,
                        "among a game's options, put it in a list: `{[*k for k in 0..3] | 0}`",
                    );
                }
                Rule::clauses => clauses = Some(builder.clauses(part)?),
                _ if is_game && part.as_str() == "∅" => {}
                _ if is_game => pieces.push(Piece::Option(builder.option(part)?)),
                _ if is_map => pieces.push(Piece::Option(builder.entry(part)?)),
                _ => pieces.push(Piece::Option(builder.expression(part)?)),
            }
            Ok(())
        })?;
        if is_game {
            return self.split_at_bars(pieces, span);
        }
        if !braces {
            return fault(
                "a game needs a bar between Left's options and Right's",
                span,
                "write `<0 | 1>`, or `<|>` for zero",
            );
        }
        let mut members = options(pieces);
        if let Some(colon) = members.iter().find_map(bare_colon) {
            return fault(
                "this `:` could make a map or an ordinal sum",
                colon,
                "for a map, put the value in parentheses; for an ordinal sum in a set, write `{(1:2)}`",
            );
        }
        let collection = if is_map { Collection::Map } else { Collection::Set };
        Ok(match clauses {
            Some(clauses) => Kind::Comprehension(collection, members.swap_remove(0).into(), clauses),
            None => Kind::Collection(collection, members),
        })
    }

    /// `key: value`, as a list of the two.
    fn entry(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, mut key) = (self.span(&pair), pair.into_inner().collect::<Vec<_>>());
        let Some(colon) = key.iter().position(is_colon) else {
            return fault(
                "each entry of a map needs a key and a value",
                span,
                "write `{1: 2, 3: 4}`; for an ordinal sum in a set, write `{(1:2)}`",
            );
        };
        let value = key.split_off(colon + 1);
        key.pop();
        let parts = vec![self.operations(key, span)?, self.operations(value, span)?];
        Ok(Expr::new(Kind::Collection(Collection::List, parts), span))
    }

    fn option(&mut self, pair: Pair<'a>) -> Built<Expr> {
        self.check_option(&pair)?;
        let option = self.expression(pair)?;
        match &option.kind {
            Kind::Compare(_, links) if !option.in_parentheses => {
                fault("a comparison directly inside game brackets needs parentheses", links[0].span, "write `(a < b)`")
            }
            _ => Ok(option),
        }
    }

    /// The longest run of bars splits first; a side that still has bars is one option.
    fn split_at_bars(&mut self, mut pieces: Vec<Piece>, span: Span) -> Built<Kind> {
        let runs = || {
            pieces.iter().enumerate().filter_map(|(index, piece)| {
                if let Piece::Bars(length, span) = piece { Some((index, *length, *span)) } else { None }
            })
        };
        let longest = runs().map(|(_, length, _)| length).max();
        let splits: Vec<_> = runs().filter(|(_, length, _)| Some(*length) == longest).take(2).collect();
        if let [(_, _, first), (_, _, second)] = splits[..] {
            let error =
                Diagnostic::new("two runs of bars are equally long, so neither splits first").at(first).at(second);
            return Err(error.help("make one longer, as in `{1||2|3}` or `{1|2||3}`, or use inner braces").into());
        }
        let (index, _, bars) = splits[0];
        let right = pieces.split_off(index + 1);
        pieces.pop();
        let mut side = |pieces: Vec<Piece>, span: Span| -> Built<Vec<Expr>> {
            if pieces.iter().all(|piece| matches!(piece, Piece::Option(_))) {
                return Ok(options(pieces));
            }
            Ok(vec![Expr::new(self.nested(span, |builder| builder.split_at_bars(pieces, span))?, span)])
        };
        let sides = [side(pieces, Span { end: bars.start, ..span })?, side(right, Span { start: bars.end, ..span })?];
        self.with_zeros_repeated(sides, span)
    }

    /// The exponent, if an option is a zero with something raised after it. `0 ** n` is only ever a power.
    fn count_of_zeros<'e>(&self, option: &'e Expr) -> Option<&'e Expr> {
        let Kind::Chain(base, links) = &option.kind else { return None };
        let is_zero =
            matches!(&base.kind, Kind::Number(x) if x.is_zero()) && !base.in_parentheses && !option.in_parentheses;
        let is_raised = links[0].operator == Operator::Power && self.typed(links[0].span) != "**";
        (is_zero && is_raised).then(|| &links[0].operand)
    }

    /// Go endgames are written `{0³|G}` for `{0|{0|{0|G}}}`, and `{G|0³}` for its mirror image.
    fn with_zeros_repeated(&self, mut sides: [Vec<Expr>; 2], span: Span) -> Built<Kind> {
        let found = (0..2).flat_map(|side| sides[side].iter().map(move |option| (side, option)));
        let found: Vec<_> =
            found.filter_map(|(side, option)| Some((side, option.span, self.count_of_zeros(option)?))).collect();
        let help = "`{0³|G}` is short for `{0|{0|{0|G}}}`; for a power of zero, write `0 ** n`";
        let (side, place, count) = match found[..] {
            [] => return Ok(Kind::Game(sides)),
            [(side, place, count)] if sides[side].len() == 1 => (side, place, count),
            [.., (_, place, _)] => return fault("repeated zeros stand alone, on one side of the bar", place, help),
        };
        let count = match &count.kind {
            Kind::Number(count) if count.is_int() && *count.numerator() > 0.into() => {
                usize::try_from(count.numerator())
                    .ok()
                    .filter(|&count| count <= MAX_NESTING.saturating_sub(self.depth))
                    .ok_or_else(|| too_deep(place))?
            }
            _ => return fault("the count of zeros must be a numeral from 1", count.span, help),
        };
        let zero = || vec![Expr::new(Kind::Number(0.into()), Span { end: place.start + 1, ..place })];
        for _ in 1..count {
            sides[side] = zero();
            sides[1 - side] = vec![Expr::new(Kind::Game(std::mem::take(&mut sides)), span)];
        }
        sides[side] = zero();
        Ok(Kind::Game(sides))
    }
}

fn options(pieces: Vec<Piece>) -> Vec<Expr> {
    pieces.into_iter().filter_map(|piece| if let Piece::Option(option) = piece { Some(option) } else { None }).collect()
}
