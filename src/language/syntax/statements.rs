//! Statements, blocks, definitions and patterns.

use super::tree::{Argument, Collection, Definition, Expr, Kind, Parameter, Pattern, Special, Style, Update};
use super::{Builder, Built, Pair, Pairs, Rule, fault, hints, rulesets, symbols};
use crate::language::diagnostic::Span;
use crate::search::Nature;
use crate::theory::short::Player;

impl<'a> Builder<'a> {
    /// A statement at the top level. A formula or an equation may end with the punctuation of its sentence.
    pub(super) fn whole_statement(&mut self, mut parts: Pairs<'a>, has_latex: bool) -> Built<Expr> {
        let punctuation = parts.clone().next_back().filter(|last| last.as_rule() == Rule::punctuation);
        if punctuation.is_some() {
            parts.next_back();
        }
        let statement = self.statements(&mut parts)?.swap_remove(0);
        if self.has_ruleset_syntax {
            rulesets::check_places(&statement)?;
        }
        match punctuation {
            Some(mark) if !has_latex && !self.has_equation => Err(self.unexpected(mark.as_span().start())),
            _ => Ok(statement),
        }
    }

    fn statements(&mut self, parts: &mut Pairs<'a>) -> Built<Vec<Expr>> {
        let mut built = Vec::new();
        while let Some(pair) = parts.next() {
            let is_junk = |pair: &Pair| matches!(pair.as_rule(), Rule::junk | Rule::block_junk);
            let start = pair.as_span().start();
            let statement = if is_junk(&pair) { Err(self.unexpected(start)) } else { self.statement(pair) };
            let statement = match parts.peek().filter(is_junk) {
                Some(junk) if statement.is_ok() => Err(self.unexpected(junk.as_span().start())),
                _ => statement,
            };
            built.push(statement.map_err(|error| self.with_hint_for_opening(error, start))?);
        }
        Ok(built)
    }

    fn statement(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, rule, start) = (self.span(&pair), pair.as_rule(), pair.as_span().start());
        let parts = &mut pair.clone().into_inner();
        let kind = match rule {
            Rule::definition | Rule::ruleset => return self.definition(parts, rule, span, start),
            Rule::while_loop => {
                Kind::While(self.required(parts, "a condition")?.into(), self.loop_body(parts, start)?.into())
            }
            Rule::for_loop => {
                let (pattern, items) = self.for_heading(parts)?;
                if parts.peek().is_some_and(|next| next.as_rule() == Rule::rights_item) {
                    return self.for_each_player(pattern, items, parts, span, start);
                }
                Kind::For(pattern, items.into(), self.loop_body(parts, start)?.into())
            }
            Rule::draw => self.draw(parts)?,
            Rule::return_value => {
                Kind::Return(parts.next().map(|value| self.expression(value)).transpose()?.map(Box::new))
            }
            Rule::break_loop => Kind::Break,
            Rule::continue_loop => Kind::Continue,
            Rule::import => {
                let path = self.expect(parts, "a file name in quotes")?;
                Kind::Import(self.string(path)?)
            }
            Rule::answer => return self.expression(pair),
            Rule::check => self.check(parts)?,
            Rule::explain => {
                let subject = self.required(parts, "something to explain")?;
                let is_misere = parts.peek().map(|_| self.required(parts, "`true` or `false`")).transpose()?;
                Kind::Explain(subject.into(), is_misere.map(Box::new))
            }
            _ => {
                let target = self.required(parts, "a name")?;
                if parts.peek().is_none() {
                    return Ok(target);
                }
                // In a block an equation's value would be lost, so there it is more likely a slip.
                if rule == Rule::simple && self.depth == 0 && self.is_equation(&target, parts.clone())? {
                    return self.equation(pair);
                }
                let sign = self.expect(parts, "`=`")?;
                let value = self.required(parts, "a value")?;
                if let Some(second) = parts.next() {
                    let help = "to compare, write `==`; to assign, give each name a statement of its own";
                    return fault("an assignment has only one `=`", self.span(&second), help);
                }
                self.assignment(target, &sign, value, span)?
            }
        };
        Ok(Expr::new(kind, span))
    }

    fn check(&mut self, parts: &mut Pairs<'a>) -> Built<Kind> {
        let claim = self.required(parts, "something to check")?;
        let label = parts.peek().filter(|next| next.as_rule() != Rule::setting);
        let label = label.map(|_| self.required(parts, "a label")).transpose()?;
        let setting = |setting: Pair<'a>| {
            let parts = &mut setting.into_inner();
            let name = self.expect(parts, "a name")?;
            Ok(Argument {
                name: Some((name.as_str().into(), self.span(&name))),
                value: self.required(parts, "a value")?,
            })
        };
        Ok(Kind::Check(claim.into(), label.map(Box::new), parts.map(setting).collect::<Built<_>>()?))
    }

    pub(super) fn required(&mut self, parts: &mut Pairs<'a>, wanted: &str) -> Built<Expr> {
        let pair = self.expect(parts, wanted)?;
        self.expression(pair)
    }

    fn block(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let span = self.span(&pair);
        let outer = self.opener.take();
        let body = self.nested(span, |builder| builder.statements(&mut pair.into_inner()))?;
        self.opener = outer;
        Ok(Expr::new(Kind::Block(body), span))
    }

    fn block_and_end(&mut self, parts: &mut Pairs<'a>, start: usize) -> Built<Expr> {
        let block = self.expect(parts, "a statement")?;
        let body = self.block(block)?;
        self.closing(parts.next(), start, "end")?;
        Ok(body)
    }

    pub(super) fn loop_body(&mut self, parts: &mut Pairs<'a>, start: usize) -> Built<Expr> {
        self.expect(parts, "`do`")?;
        self.block_and_end(parts, start)
    }

    pub(super) fn for_heading(&mut self, parts: &mut Pairs<'a>) -> Built<(Pattern, Expr)> {
        let names = self.expect(parts, "a name")?;
        let pattern = self.patterns(names, false)?;
        self.expect(parts, "`in`")?;
        Ok((pattern, self.required(parts, "a list or range")?))
    }

    fn patterns(&mut self, pair: Pair<'a>, bracketed: bool) -> Built<Pattern> {
        let span = self.span(&pair);
        let (mut parts, mut built) = (pair.into_inner(), Vec::new());
        while parts.peek().is_some() {
            let part = self.expect(&mut parts, "a name")?;
            built.push(match part.as_rule() {
                Rule::name => Pattern::Name(self.variable(part.as_str())),
                _ => self.nested(span, |builder| builder.bracketed(part))?,
            });
        }
        Ok(if built.len() == 1 && !bracketed { built.swap_remove(0) } else { Pattern::List(built, span) })
    }

    fn bracketed(&mut self, pair: Pair<'a>) -> Built<Pattern> {
        let (closer, mut built) = (if pair.as_str().starts_with('[') { "]" } else { ")" }, Vec::new());
        self.inside(pair, closer, |builder, part| {
            built.push(builder.patterns(part, true)?);
            Ok(())
        })?;
        Ok(built.swap_remove(0))
    }

    pub(super) fn conditional(&mut self, pair: Pair<'a>) -> Built<Kind> {
        let start = pair.as_span().start();
        let (mut parts, mut branches, mut otherwise) = (pair.into_inner(), Vec::new(), None);
        while let Some(next) = parts.peek().filter(|_| parts.len() > 1) {
            if next.as_rule() == Rule::block {
                parts.next();
                otherwise = Some(self.block(next)?.into());
            } else {
                let test = self.required(&mut parts, "a condition")?;
                self.expect(&mut parts, "`then`")?;
                let body = self.expect(&mut parts, "a statement")?;
                branches.push((test, self.block(body)?));
            }
        }
        self.closing(parts.next(), start, "end")?;
        Ok(Kind::If(branches, otherwise))
    }

    fn definition(&mut self, parts: &mut Pairs<'a>, rule: Rule, span: Span, start: usize) -> Built<Expr> {
        let nature = match parts.peek().filter(|first| first.as_rule() == Rule::nature).and_then(|_| parts.next()) {
            Some(word) if word.as_str() == "loopy" => Nature::Loopy,
            Some(_) => Nature::Scoring,
            None => Nature::Short,
        };
        let name = self.expect(parts, "a name")?;
        let arguments = self.expect(parts, "parameters in parentheses")?;
        let parameters = parameters(self.arguments(arguments)?)?;
        let outer = self.is_for_each_player;
        self.is_for_each_player &= rule != Rule::ruleset;
        let body = if parts.len() == 1 { self.required(parts, "a value")? } else { self.block_and_end(parts, start)? };
        self.is_for_each_player = outer;
        let style = if rule == Rule::ruleset { Style::Ruleset } else { Style::Def };
        let definition = Definition { name: Some(name.as_str().into()), style, nature, parameters, body };
        Ok(Expr::new(named_function(definition, span), span))
    }

    fn assignment(&mut self, mut target: Expr, sign: &Pair, value: Expr, span: Span) -> Built<Kind> {
        let operator = match sign.as_str().trim_end_matches('=') {
            "" | ":" => None,
            symbol => {
                let operator = symbols::arithmetic(symbol).ok_or_else(|| self.unexpected(sign.as_span().start()))?;
                Some((operator, self.span(sign)))
            }
        };
        let mut indices = Vec::new();
        loop {
            let target_span = target.span;
            match target.into_kind() {
                Kind::Index(collection, index) => {
                    indices.push(*index);
                    target = *collection;
                }
                Kind::Name(name) if operator.is_some() || !indices.is_empty() => {
                    indices.reverse();
                    return Ok(Kind::Update(Update { name, span: target_span, indices, operator, value }.into()));
                }
                kind if operator.is_some() || !indices.is_empty() => return not_a_name(&kind, target_span),
                Kind::Call(callee, arguments) if callee.span.start == target_span.start => {
                    let Kind::Name(name) = &callee.kind else { return not_a_name(&callee.kind, callee.span) };
                    let definition = Definition {
                        name: Some(name.clone()),
                        style: Style::Equation,
                        nature: Nature::Short,
                        parameters: parameters(arguments)?,
                        body: value,
                    };
                    return Ok(named_function(definition, span));
                }
                kind => return Ok(Kind::Assign(pattern(Expr::new(kind, target_span))?, value.into())),
            }
        }
    }
}

fn named_function(definition: Definition, span: Span) -> Kind {
    let name = Pattern::Name(definition.name.clone().unwrap_or_default());
    Kind::Assign(name, Expr::new(Kind::Function(definition.into()), span).into())
}

fn not_a_name<T>(kind: &Kind, span: Span) -> Built<T> {
    match kind {
        Kind::Special(Special::Ups(Player::Right) | Special::UpSum(Player::Right), _) => {
            fault("this is a game, so it cannot be a name", span, hints::DOWNS_ARE_RESERVED)
        }
        _ => fault(
            "only a name can be given a value",
            span,
            "to compare two things, write `==`, or start the line with `check`",
        ),
    }
}

/// Reads as a pattern what was parsed as an expression.
pub(super) fn pattern(expr: Expr) -> Built<Pattern> {
    let span = expr.span;
    match expr.into_kind() {
        Kind::Name(name) => Ok(Pattern::Name(name)),
        Kind::Collection(Collection::List, parts) => crate::platform::budget::with_stack(|| {
            Ok(Pattern::List(parts.into_iter().map(pattern).collect::<Built<_>>()?, span))
        }),
        kind => not_a_name(&kind, span),
    }
}

pub(super) fn parameters(arguments: Vec<Argument>) -> Built<Vec<Parameter>> {
    let mut built = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for Argument { name, value } in arguments {
        let span = name.as_ref().map_or(value.span, |(_, span)| *span);
        let parameter = match name {
            Some((name, _)) => Parameter { pattern: Pattern::Name(name), default: Some(value) },
            None if matches!(
                value.kind,
                Kind::Name(_) | Kind::Collection(..) | Kind::Special(Special::Ups(Player::Right), _)
            ) =>
            {
                Parameter { pattern: pattern(value)?, default: None }
            }
            None => {
                let help =
                    "to compare, write `==` or start the line with `check`; to define cases, use `if` in the function";
                return fault("a function's parameters must be names", span, help);
            }
        };
        if let Pattern::Name(name) = &parameter.pattern
            && name != "_"
            && !seen.insert(name.clone())
        {
            return fault(format!("there are two parameters called `{name}`"), span, "rename one of them");
        }
        built.push(parameter);
    }
    Ok(built)
}
