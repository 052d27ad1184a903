//! Compiling expressions and tests.

use super::{Compiler, as_written, loopy};
use crate::language::diagnostic::Span;
use crate::language::eval::builtin::Reading;
use crate::language::eval::bytecode::{Instruction, Label, Register};

use crate::language::eval::provenance::Traced;
use crate::language::eval::value::range::range;
use crate::language::eval::variables::unanswered;
use crate::language::eval::{Locate, Run, Value, advice, fail_with_help};
use crate::language::syntax::tree::{Collection, Comparison, Connective, Expr, Kind, Link, Operator, Prefix};
use crate::search::Provenance;

/// Whether the last operand says that the others are read as they are written.
pub(super) fn is_kept(operands: &[Traced]) -> bool {
    matches!(operands.last(), Some((Value::Truth(true), _)))
}

/// Where an error in a link of a chain points.
pub(super) fn span_of<T>(first: &Expr, links: &[Link<T>], link: &Link<T>) -> Span {
    if links.len() < 4 { first.span.to(link.operand.span) } else { link.span }
}

impl Compiler<'_> {
    /// The value of a numeral, a string, a truth, or a short list of such that own nothing.
    pub(super) fn literal(&self, expr: &Expr, depth: usize) -> Option<Value> {
        match &expr.kind {
            Kind::Number(x) => Some(x.clone().into()),
            Kind::Text(text) => Some(text.as_str().into()),
            Kind::Truth(truth) => Some((*truth).into()),
            Kind::Prefix(Prefix::Minus, operand) if let Kind::Number(x) = &operand.kind => Some((-x).into()),
            Kind::Collection(Collection::List, items) if depth < 2 && items.len() <= 64 => {
                let items = items
                    .iter()
                    .map(|item| self.literal(item, depth + 1).filter(Value::is_plain))
                    .collect::<Option<Vec<_>>>()?;
                Value::packed_list(items, &self.it.engine.budget).ok()
            }
            _ => None,
        }
    }

    /// A register with the value, which is not to be written.
    pub(super) fn operand(&mut self, expr: &Expr) -> Run<Register> {
        if let Kind::Name(name) = &expr.kind {
            return Ok(self.name(name, expr.span));
        }
        if let Some(value) = self.literal(expr, 0) {
            return Ok(self.constant(value, expr.span));
        }
        let to = self.temporary();
        self.compute(expr, to).map(|()| to)
    }

    pub(super) fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Run<Vec<Register>> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    /// Unless `to` is a temporary, only the last instruction writes it, so it may be a variable that the expression reads.
    pub(super) fn compute(&mut self, expr: &Expr, to: Register) -> Run<()> {
        let outer = (self.keeps_form, self.may_tidy);
        self.keeps_form.take_if(|_| match &expr.kind {
            Kind::Game(_) | Kind::Chain(..) | Kind::Prefix(..) | Kind::Collection(..) | Kind::Comprehension(..) => {
                false
            }
            Kind::Labelled(..) => self.reading == Reading::Scores,
            Kind::Call(callee, _) => !super::calls::takes_summands(self.it, callee),
            _ => true,
        });
        self.may_tidy &= matches!(expr.kind, Kind::Block(_) | Kind::If(..) | Kind::For(..) | Kind::While(..));
        self.scoped(|this| match this.literal(expr, 0) {
            Some(value) => {
                this.load(to, value, expr.span);
                Ok(())
            }
            None => this.holding_globals(expr, |this| this.by_kind(expr, to)),
        })?;
        (self.keeps_form, self.may_tidy) = outer;
        Ok(())
    }

    fn keeps_operators(&self) -> Option<Register> {
        self.keeps_form.filter(|_| self.reading != Reading::Kos)
    }

    fn by_kind(&mut self, expr: &Expr, to: Register) -> Run<()> {
        let (span, site) = (expr.span, self.it.site(expr.span));
        match &expr.kind {
            Kind::Unanswered => self.native((to, span), (Vec::new(), false), |_, _| Err(unanswered())),
            Kind::Name(name) => {
                let from = self.name(name, span);
                self.copy(to, from, span);
            }
            &Kind::Special(special, ref argument) => {
                let operands = self.operands([&**argument])?;
                self.native((to, span), (operands, false), move |it, given| {
                    // A number here counts something, unless it is what is left of a game.
                    let members = Some(given[0].1).filter(|road| road.is_reduced()).unwrap_or(Provenance::WRITTEN);
                    Ok((
                        it.with_operands(members, |it| (it.language.special)(it, special, &given[0].0))?,
                        Provenance::WRITTEN,
                    ))
                });
            }
            Kind::Prefix(Prefix::Not, _) | Kind::Compare(..) | Kind::Logic(..) => {
                let (otherwise, end) = (self.label(), self.label());
                self.perhaps(|this| this.test(expr, false, otherwise, span))?;
                self.load(to, true.into(), span);
                self.jump(end, span);
                self.place(otherwise);
                self.load(to, false.into(), span);
                self.place(end);
            }
            &Kind::Prefix(prefix, ref operand) => {
                let (from, target) = (self.operand(operand)?, self.label());
                if prefix == Prefix::Minus {
                    self.emit(Instruction::Negate { to, from, target }, span);
                }
                let (operands, reads_scores) =
                    ([from].into_iter().chain(self.keeps_operators()).collect(), self.reading == Reading::Scores);
                self.native((to, span), (operands, true), move |it, given| {
                    let (is_kept, (mut value, road)) = (is_kept(&given[1..]), std::mem::take(&mut given[0]));
                    if let (Prefix::Minus, Value::Terms(terms)) = (prefix, &value) {
                        return Ok((terms.negative(), road));
                    }
                    it.unpack(&mut value)?;
                    match is_kept {
                        true if reads_scores && prefix == Prefix::Switch => {
                            Ok((it.scoring_switch(&(value, road), span)?, road))
                        }
                        true => {
                            Ok((it.with_operands(road, |it| as_written::prefix_as_written(it, prefix, &value))?, road))
                        }
                        false => it.prefix_traced(prefix, (value, road), site),
                    }
                });
                self.place(target);
            }
            Kind::RunTogether(parts) => {
                let parts = self.operands(parts)?;
                self.native((to, span), (parts, false), |it, parts| {
                    let sum = parts
                        .iter()
                        .try_fold(Value::Integer(0), |sum, (part, _)| it.operate(Operator::Add, sum, part))?;
                    Ok((sum, Provenance::WRITTEN))
                });
            }
            Kind::Game(sides) => self.game(sides, to, span)?,
            Kind::Labelled(..) => self.labelled(expr, to)?,
            Kind::Label(label) => return loopy::misplaced_label(label, span),
            Kind::Sides(onside, offside) => self.sides(onside, offside, to, span)?,
            Kind::Collection(Collection::List, items) if items.len() == 2 => {
                let (a, b) = (self.operand(&items[0])?, self.operand(&items[1])?);
                self.emit(Instruction::Pair { to, a, b }, span);
            }
            &Kind::Collection(collection, _) | &Kind::Comprehension(collection, ..) => {
                let list = if self.draft().chunk.is_temporary[to as usize] { to } else { self.temporary() };
                self.list_of(expr, list)?;
                self.collect(collection, list, to, span);
            }
            Kind::Chain(first, links) => self.chain(first, links, to)?,
            Kind::Range(parts) => match self.operands(parts)?[..] {
                [a, b] => self.emit(Instruction::Range { to, a, b }, span),
                [a, b, step] => self.native((to, span), (vec![a, b, step], false), |it, parts| {
                    Ok((range(&it.engine.budget, &std::array::from_fn(|at| parts[at].0.clone()))?, Provenance::WRITTEN))
                }),
                _ => {
                    return fail_with_help(
                        "a range needs both ends here",
                        "only a slice that is read may leave out its end",
                    )
                    .at(span);
                }
            },
            Kind::Call(callee, arguments) => self.call(expr, callee, arguments, to)?,
            Kind::Index(collection, index) => {
                let collection = self.operand(collection)?;
                let (collection, index) = self.index(collection, index)?;
                self.emit(Instruction::Index { to, collection, index }, span);
            }
            Kind::Function(definition) => self.function(definition, to, span)?,
            Kind::Named(option, name) => self.named(option, name, to)?,
            Kind::Check(..) | Kind::Explain(..) | Kind::Import(_) => {
                self.feature(to, span, |this| (this.extensions.statement)(this, expr))?;
            }
            _ => self.statement(expr, Some(to))?,
        }
        Ok(())
    }

    /// The registers of a collection and of its index. The end of the slice in `xs[i..]` depends on the collection.
    pub(super) fn index(&mut self, collection: Register, index: &Expr) -> Run<(Register, Register)> {
        let Kind::Range(ends) = &index.kind else { return Ok((collection, self.operand(index)?)) };
        let [first] = &ends[..] else { return Ok((collection, self.operand(index)?)) };
        let (first, slice) = (self.operand(first)?, self.temporary());
        self.emit(Instruction::Tail { to: slice, collection, first }, index.span);
        Ok((collection, slice))
    }

    /// Makes a collection of this kind from a list.
    pub(super) fn collect(&mut self, collection: Collection, list: Register, to: Register, span: Span) {
        if collection == Collection::List {
            return self.copy(to, list, span);
        }
        self.emit(Instruction::Collect { collection, to, list }, span);
    }

    pub(super) fn operate(&mut self, operator: Operator, [to, a, b]: [Register; 3], span: Span) {
        let site = self.it.site(span);
        let instruction = match operator {
            Operator::Add => Instruction::Add { to, a, b, site },
            Operator::Subtract => Instruction::Subtract { to, a, b, site },
            _ => Instruction::Operate { operator, to, a, b, site },
        };
        self.emit(instruction, span);
    }

    fn chain(&mut self, first: &Expr, links: &[Link<Operator>], to: Register) -> Run<()> {
        let mut a = self.operand(first)?;
        let so_far = if links.len() > 1 { self.temporary() } else { to };
        for (place, link) in links.iter().enumerate() {
            let (to, span, operator) =
                (if place + 1 == links.len() { to } else { so_far }, span_of(first, links, link), link.operator);
            self.scoped(|this| {
                let (b, caret, site) =
                    (this.operand(&link.operand)?, this.run_together_caret(link), this.it.site(span));
                if caret.is_none() && this.keeps_operators().is_none() {
                    this.operate(operator, [to, a, b], span);
                    return Ok(());
                }
                let (operands, reads_scores) =
                    ([a, b].into_iter().chain(this.keeps_operators()).collect(), this.reading == Reading::Scores);
                this.native((to, span), (operands, false), move |it, given| {
                    let (is_kept, operands) = (is_kept(&given[2..]), [0, 1].map(|at| std::mem::take(&mut given[at])));
                    caret.map_or(Ok(()), |caret| advice::doubt_caret(&operands[0].0, &operands[1].0).at(caret))?;
                    match is_kept {
                        true if reads_scores && operator == Operator::Switch => {
                            let [a, b] = operands;
                            let switch = it.scoring_switch(&b, span)?;
                            it.combine(Operator::Add, [a, (switch, Provenance::WRITTEN)], site)
                        }
                        true if !reads_scores => it.combine_by(operator, operands, site, |it, a, b| {
                            as_written::operate_as_written(it, operator, a, b)
                        }),
                        _ => it.combine(operator, operands, site),
                    }
                });
                Ok(())
            })?;
            a = so_far;
        }
        Ok(())
    }

    /// The place of a nim sum's `^` that has no space on either side.
    fn run_together_caret(&self, link: &Link<Operator>) -> Option<Span> {
        let (source, Span { start, end, .. }) = (self.it.output.source(link.span), link.span);
        let around = source.text.as_bytes().get((start as usize).checked_sub(1)?..=end as usize)?;
        (link.operator == Operator::NimSum && !around.iter().any(u8::is_ascii_whitespace) && around[1] == b'^')
            .then_some(link.span)
    }

    /// Jumps if the test comes out as `when`. If it is no truth, the error points at `blamed`.
    pub(super) fn test(&mut self, test: &Expr, when: bool, target: Label, blamed: Span) -> Run<()> {
        let (outer, end) = ((self.keeps_form.take(), std::mem::take(&mut self.may_tidy)), self.label());
        self.scoped(|this| match &test.kind {
            Kind::Prefix(Prefix::Not, operand) => this.test(operand, !when, target, test.span),
            Kind::Logic(connective, operands) => this.perhaps(|this| {
                let decisive = *connective == Connective::Or;
                operands.iter().enumerate().try_for_each(|(place, operand)| match place + 1 == operands.len() {
                    true => this.test(operand, when, target, operand.span),
                    false => this.test(operand, decisive, if decisive == when { target } else { end }, operand.span),
                })
            }),
            Kind::Compare(first, links) => {
                let mut a = this.operand(first)?;
                let mut link_by_link = |this: &mut Self| {
                    for (place, link) in links.iter().enumerate() {
                        let (mut b, is_last) = (this.operand(&link.operand)?, place + 1 == links.len());
                        if !is_last {
                            // It is read twice, so it is no temporary.
                            let from = std::mem::replace(&mut b, this.draft().register(false));
                            this.copy(b, from, link.span);
                        }
                        let (when, target) = if is_last || !when { (when, target) } else { (false, end) };
                        this.compare(link.operator, [a, b], when, target, span_of(first, links, link));
                        a = b;
                    }
                    Ok(())
                };
                if links.len() == 1 { link_by_link(this) } else { this.perhaps(link_by_link) }
            }
            _ => this.operand(test).map(|truth| this.emit(Instruction::Branch { truth, when, target }, blamed)),
        })?;
        self.place(end);
        (self.keeps_form, self.may_tidy) = outer;
        Ok(())
    }

    fn compare(&mut self, comparison: Comparison, [a, b]: [Register; 2], when: bool, target: Label, span: Span) {
        let instruction = match comparison {
            Comparison::Equal => Instruction::Equal { a, b, when, target },
            Comparison::Unequal => Instruction::Equal { a, b, when: !when, target },
            Comparison::Less => Instruction::Less { a, b, when, target },
            _ => Instruction::Compare { comparison, a, b, when, target },
        };
        self.emit(instruction, span);
    }
}
