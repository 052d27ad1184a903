//! Compiling a statement's tree to closures, with every name resolved.

mod as_written;
mod assignment;
pub mod calls;
mod chain;
mod control;
mod function;
pub mod gathering;
pub mod in_place;
mod index;
pub mod loopy;
pub mod outcome_names;
mod scope;
mod terms;

use super::builtin::Reading;
use super::provenance::Traced;
use super::value::collections::Map;
use super::value::range::range;
use super::variables::{Global, Lookup, Names, Place, unanswered};
use super::{Code, Interpreter, Locate, Run, Value, advice, fail_with_help, operators};
use crate::budget::with_stack;
use crate::diagnostic::{Diagnostic, Span};
use crate::position::Provenance;
use crate::syntax::tree::{Clause, Collection, Comparison, Connective, Expr, Kind, Link, Operator, Pattern};
use gathering::{Needs, Stopping};
use scope::Scope;
use std::sync::Arc;

pub(super) use function::assigned_names;

/// The statements that belong to features.
pub struct Extensions {
    /// Compiles `check`, `explain`, `import`, or a call that asks for working.
    pub statement: fn(&mut Compiler, &Expr) -> Run<Code>,
    /// Told of each assignment outside functions.
    pub assignment: fn(&mut Compiler, &Pattern, &Expr),
}

/// Code that is nested this much deeper than the last checkpoint gets one, to run and to drop on enough stack.
const CHECKPOINT_EVERY: usize = 16;

struct Checkpoint(Code);

impl Drop for Checkpoint {
    fn drop(&mut self) {
        with_stack(|| self.0 = Code::Constant(Value::Nothing));
    }
}

pub struct Compiler<'a> {
    pub it: &'a mut Interpreter,
    names: Names,
    extensions: &'static Extensions,
    /// The statement's own frame, then those of the functions being compiled.
    scopes: Vec<Scope>,
    /// Whether the next expression is directly inside an argument that may be read as it is written.
    may_keep_form: bool,
    /// Whether the next expression is a statement around which no code holds a value, so that it may tidy up.
    may_tidy: bool,
    warnings: Vec<Diagnostic>,
    assigns_globals: bool,
    depth: usize,
}

/// Compiles a statement and runs it. It `is_outermost` if no other is running.
pub fn evaluate(
    it: &mut Interpreter,
    statement: &Expr,
    names: &Names,
    extensions: &'static Extensions,
    is_outermost: bool,
) -> Run<Value> {
    evaluate_built(it, vec![statement], names, extensions, is_outermost, |compiler| compiler.compile(statement))
}

/// The same for code that `build` makes of some expressions.
pub fn evaluate_built(
    it: &mut Interpreter,
    parts: Vec<&Expr>,
    names: &Names,
    extensions: &'static Extensions,
    is_outermost: bool,
    build: impl FnOnce(&mut Compiler) -> Run<Code>,
) -> Run<Value> {
    let (may_keep_form, warnings, assigns_globals, depth) = Default::default();
    let (names, scopes) = (names.clone(), vec![Scope::around(parts)]);
    let mut compiler = Compiler {
        it,
        names,
        extensions,
        scopes,
        may_keep_form,
        may_tidy: is_outermost,
        warnings,
        assigns_globals,
        depth,
    };
    let code = build(&mut compiler)?;
    let (code, slots) = (compiler.minding_hidden_outcomes(code), compiler.scope().slots);
    let Compiler { warnings, assigns_globals, .. } = compiler;
    if assigns_globals && it.output.is_previewing {
        it.output.effect()?;
    }
    for warning in &warnings {
        it.output.report(warning);
    }
    code.run_statement(it, slots)
}

impl Compiler<'_> {
    pub fn is_in_function(&self) -> bool {
        self.scopes.len() > 1
    }

    pub fn global(&mut self, name: &str) -> Global {
        self.it.globals.named(&self.names, name)
    }

    /// The mentions of `L`, `R`, `N` and `P` so far in the function or statement.
    pub fn outcome_names(&mut self) -> &[Arc<Lookup>] {
        &self.scope().outcome_names
    }

    fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    fn lookup(&mut self, name: &str, span: Span) -> Arc<Lookup> {
        let lookup = Arc::new(self.resolve(name, span));
        self.scope().mentions.iter_mut().for_each(|mentions| mentions.push(lookup.clone()));
        if outcome_names::OUTCOMES.contains(&name) {
            self.scope().outcome_names.push(lookup.clone());
        }
        lookup
    }

    pub fn compile(&mut self, expr: &Expr) -> Run<Code> {
        self.it.engine.budget.tick()?;
        self.depth += 1;
        let outer = (self.may_keep_form, self.may_tidy);
        self.may_keep_form = self.may_keep_form
            && match &expr.kind {
                Kind::Game(_) | Kind::Chain(..) | Kind::Prefix(..) | Kind::Collection(..) | Kind::Comprehension(..) => {
                    true
                }
                Kind::Call(callee, _) => self.builtin_named(callee).is_some_and(|it| it.reading == Reading::Summands),
                _ => false,
            };
        self.may_tidy &= matches!(expr.kind, Kind::Block(_) | Kind::If(..) | Kind::For(..) | Kind::While(..));
        let code = with_stack(|| self.by_kind(expr));
        (self.may_keep_form, self.may_tidy) = outer;
        self.depth -= 1;
        if self.depth % CHECKPOINT_EVERY != CHECKPOINT_EVERY - 1 {
            return code;
        }
        let checkpoint = Checkpoint(code?);
        Ok(Code::new(move |it| it.deeper(|it| checkpoint.0.last(it))))
    }

    fn compile_all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Run<Vec<(Code, Span)>> {
        exprs.into_iter().map(|expr| Ok((self.compile(expr)?, expr.span))).collect()
    }

    fn by_kind(&mut self, expr: &Expr) -> Run<Code> {
        let (span, site) = (expr.span, self.it.site(expr.span));
        Ok(match &expr.kind {
            Kind::Number(x) => Code::Constant(x.clone().into()),
            Kind::Text(text) => Code::Constant(text.as_str().into()),
            Kind::Truth(truth) => Code::Constant((*truth).into()),
            Kind::Unanswered => Code::new(move |_| Err(unanswered().or_at(span))),
            Kind::Name(name) => {
                let lookup = self.lookup(name, span);
                match lookup.places[0] {
                    Place::Slot(slot) => Code::Local(slot, lookup),
                    _ => Code::new(move |it| it.read(&lookup)),
                }
            }
            &Kind::Special(special, ref argument) => self.unary(argument, span, move |it, (value, provenance)| {
                // A number here counts something, unless it is what is left of a game.
                let members = if provenance.is_reduced() { provenance } else { Provenance::WRITTEN };
                Ok((it.with_operands(members, |it| (it.language.special)(it, special, &value))?, Provenance::WRITTEN))
            })?,
            &Kind::Prefix(prefix, ref operand) => {
                let may_keep_form = self.may_keep_form;
                self.unary(operand, span, move |it, (value, provenance)| match may_keep_form && it.frames.as_written {
                    true => Ok((
                        it.with_operands(provenance, |it| as_written::prefix_as_written(it, prefix, &value))?,
                        provenance,
                    )),
                    false => it.prefix_traced(prefix, (value, provenance), site),
                })?
            }
            Kind::RunTogether(parts) => {
                let parts = self.compile_all(parts)?;
                Code::new(move |it| {
                    let value = parts.iter().try_fold(Value::Integer(0), |sum, (part, _)| {
                        part.run(it).and_then(|part| it.operate(Operator::Add, sum, &part).at(span))
                    })?;
                    Ok(it.give((value, Provenance::WRITTEN)))
                })
            }
            Kind::Game(sides) => self.game(sides, span)?,
            Kind::Labelled(..) => self.labelled(expr)?,
            Kind::Label(label) => return loopy::misplaced_label(label, span),
            Kind::Sides(onside, offside) => self.sides(onside, offside, span)?,
            &Kind::Collection(collection, ref items) => {
                let items = self.compile_all(items)?;
                Code::new(move |it| {
                    let (mut values, mut joint) = (Vec::with_capacity(items.len()), Provenance::WRITTEN);
                    for (item, _) in &items {
                        let (value, provenance) = item.traced(it)?;
                        values.push(value);
                        joint = joint.and(provenance);
                    }
                    it.frames.made = joint;
                    collect(it, collection, values)
                })
            }
            Kind::Comprehension(collection, item, clauses) => self.gathered(*collection, item, clauses, span)?,
            Kind::Chain(first, links) => self.chain(first, links)?,
            Kind::Compare(first, links) => self.comparisons(first, links)?,
            Kind::Logic(connective, operands) => {
                let (operands, decisive) = (self.compile_all(operands)?, *connective == Connective::Or);
                Code::new(move |it| {
                    for (operand, span) in &operands {
                        if operand.run(it)?.truth().at(*span)? == decisive {
                            return Ok(decisive.into());
                        }
                    }
                    Ok((!decisive).into())
                })
            }
            Kind::Range(parts) if parts.len() == 1 => {
                return fail_with_help(
                    "a range needs both ends here",
                    "only a slice that is read may leave out its end",
                )
                .at(span);
            }
            Kind::Range(parts) => {
                let parts = self.compile_all(parts)?;
                Code::new(move |it| {
                    let mut values = [Value::Nothing, Value::Nothing, Value::Integer(1)];
                    for (value, (part, _)) in values.iter_mut().zip(&parts) {
                        *value = part.run(it)?;
                    }
                    range(&it.engine.budget, &values).at(span)
                })
            }
            Kind::Call(callee, arguments)
                if self.builtin_named(callee).is_some_and(|it| it.reading == Reading::Explained) =>
            {
                self.explaining_call(expr, callee, arguments)?
            }
            Kind::Call(callee, arguments) => match self.gathering_call(callee, arguments, span)? {
                Some(code) => code,
                None => self.call(callee, arguments, span)?,
            },
            Kind::Index(collection, index) => {
                let indexing = self.indexing(collection, index)?;
                Code::new(move |it| {
                    let (collection, index) = indexing.operands(it)?;
                    it.index(&collection, &index).at(span)
                })
            }
            Kind::Function(definition) => self.function(definition, span)?,
            Kind::Named(option, name) => self.named(option, name)?,
            Kind::Draw(figure, roles) => self.draw(figure, roles)?,
            Kind::Check(..) | Kind::Explain(..) | Kind::Import(_) => (self.extensions.statement)(self, expr)?,
            _ => self.statement(expr)?,
        })
    }

    /// The whole of a comprehension.
    pub fn gathered(&mut self, collection: Collection, item: &Expr, clauses: &[Clause], span: Span) -> Run<Code> {
        let needs = if collection == Collection::Set { Needs::Distinct } else { Needs::Everything };
        let comprehension = self.comprehension(collection, item, clauses, span)?;
        Ok(Code::new(move |it| comprehension.run(it, needs, &Stopping::Never)))
    }

    fn unary(
        &mut self,
        operand: &Expr,
        span: Span,
        apply: impl Fn(&mut Interpreter, Traced) -> Run<Traced> + Send + Sync + 'static,
    ) -> Run<Code> {
        let operand = self.compile(operand)?;
        Ok(Code::new(move |it| {
            let result = operand.traced(it).and_then(|operand| apply(it, operand).at(span))?;
            Ok(it.give(result))
        }))
    }

    fn game(&mut self, sides: &[Vec<Expr>; 2], span: Span) -> Run<Code> {
        let (may_keep_form, site) = (self.may_keep_form, self.it.site(span));
        let mut side = |options: &[Expr]| -> Run<Vec<_>> {
            options.iter().map(|option| Ok((self.option(option)?, option.span))).collect()
        };
        let sides = [side(&sides[0])?, side(&sides[1])?];
        Ok(Code::new(move |it| {
            let (mut options, mut joint) = ([Vec::new(), Vec::new()], Provenance::WRITTEN);
            let mut passes = [false; 2];
            for ((side, options), passes) in sides.iter().zip(&mut options).zip(&mut passes) {
                for (option, span) in side {
                    let (option, provenance) = option.traced(it)?;
                    joint = joint.and(provenance);
                    match option {
                        Value::Unset => *passes = true,
                        option => add_option(it, options, option).at(*span)?,
                    }
                }
            }
            let game = if passes != [false; 2] {
                (loopy::with_passes(it, options, passes).at(span)?, site)
            } else if may_keep_form && it.frames.as_written {
                (it.with_operands(joint, |it| as_written::form_of(it, &options)).at(span)?, joint)
            } else {
                let value = (it.language.brackets)(it, &options).at(span)?;
                let provenance = it.of_brackets(&options, joint, &value, site);
                (value, provenance)
            };
            Ok(it.give(game))
        }))
    }

    /// Each link with the span of everything up to it.
    fn links<T: Copy>(&mut self, first: &Expr, links: &[Link<T>]) -> Run<Vec<(T, Code, Span)>> {
        links
            .iter()
            .map(|link| {
                Ok((
                    link.operator,
                    self.compile(&link.operand)?,
                    if links.len() < 4 { first.span.to(link.operand.span) } else { link.span },
                ))
            })
            .collect()
    }

    /// Where each link's result is made.
    fn sites<T>(&self, links: &[(T, Code, Span)]) -> Vec<Provenance> {
        links.iter().map(|&(_, _, span)| self.it.site(span)).collect()
    }

    /// The place of a nim sum's `^` that has no space on either side.
    fn run_together_caret(&self, link: &Link<Operator>) -> Option<Span> {
        let (source, Span { start, end, .. }) = (self.it.output.source(link.span), link.span);
        let around = source.text.as_bytes().get((start as usize).checked_sub(1)?..=end as usize)?;
        (link.operator == Operator::NimSum && !around.iter().any(u8::is_ascii_whitespace) && around[1] == b'^')
            .then_some(link.span)
    }

    fn comparisons(&mut self, first: &Expr, links: &[Link<Comparison>]) -> Run<Code> {
        let (start, links) = (self.compile(first)?, self.links(first, links)?);
        Ok(Code::new(move |it| {
            if let [(comparison, operand, _)] = &links[..]
                && let (Some((a, _)), Some((b, _))) = (start.word(it), operand.word(it))
                && let Some(holds) = operators::compare_words(*comparison, a, b)
            {
                return Ok(holds.into());
            }
            let mut left = start.traced(it)?;
            for (comparison, operand, span) in &links {
                let right = operand.traced(it)?;
                let holds = match (&left.0, &right.0) {
                    (Value::Integer(a), Value::Integer(b))
                        if let Some(holds) = operators::compare_words(*comparison, *a, *b) =>
                    {
                        holds
                    }
                    (Value::Text(a), Value::Text(b)) if *comparison == Comparison::Equal && a.characters() == 1 => {
                        Arc::ptr_eq(a, b) || a.as_str() == b.as_str()
                    }
                    _ => it.compare_traced(*comparison, &left, &right).at(*span)?,
                };
                if !holds {
                    return Ok(false.into());
                }
                left = right;
            }
            Ok(true.into())
        }))
    }
}

pub(super) fn collect(it: &Interpreter, collection: Collection, values: Vec<Value>) -> Run<Value> {
    match collection {
        Collection::List => Ok(values.into()),
        Collection::Set => it.set_of(values),
        Collection::Map => {
            it.reserve_values(4 * values.len())?;
            let entries = values.iter().map(Value::as_slice).map(|pair| {
                it.handle(&pair[0])?;
                Ok((pair[0].clone(), pair[1].clone()))
            });
            entries.collect::<Run<_>>().map(Map::value)
        }
    }
}

/// Adds an option to a side of a game. A list or a range stands for its members.
pub fn add_option(it: &Interpreter, side: &mut Vec<Value>, option: Value) -> Run<()> {
    if option.is_sequence() {
        let members = it.items(&option)?;
        return it.engine.budget.deeper(|| members.iter().try_for_each(|member| add_option(it, side, member.clone())));
    }
    if option.compares_with_games() { Ok(it.push(side, option)?) } else { advice::not_a_game(&option) }
}
