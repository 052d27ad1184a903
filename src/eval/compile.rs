//! Compiling expressions to closures.

use super::failure::{Locate, Run};
use super::scope::{Globals, Lookup, Place, Scope, unanswered};
use super::value::range::range;
use super::{Interpreter, Value, compare, operators};
use crate::budget::{Budget, with_stack};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{Collection, Comparison, Connective, Expr, Kind, Link, Operator};

type Body = Box<dyn Fn(&mut Interpreter) -> Run<Value>>;

/// Compiled code. Constants and locals are read without a call.
pub enum Code {
    Constant(Value),
    Local(usize, Box<Lookup>),
    Closure(Body),
}

impl Code {
    pub fn new(body: impl Fn(&mut Interpreter) -> Run<Value> + 'static) -> Code {
        Code::Closure(Box::new(body))
    }

    #[inline(always)]
    pub fn run(&self, it: &mut Interpreter) -> Run<Value> {
        match self {
            Code::Closure(body) => body(it),
            Code::Constant(Value::Integer(n)) => Ok(Value::Integer(*n)),
            Code::Constant(value) => Ok(value.clone()),
            Code::Local(slot, lookup) => match &it.stack[it.base + slot] {
                Value::Integer(n) => Ok(Value::Integer(*n)),
                Value::Unset | Value::Unanswered => it.read(lookup),
                value => Ok(value.clone()),
            },
        }
    }
}

/// Code that is nested this much deeper than the last checkpoint gets one, to run and to drop on enough stack.
const CHECKPOINT_EVERY: usize = 16;

struct Checkpoint(Code);

impl Drop for Checkpoint {
    fn drop(&mut self) {
        with_stack(|| self.0 = Code::Constant(Value::Nothing));
    }
}

/// Whether code inside `form(...)` keeps its brackets and sums.
pub type AsWritten = std::rc::Rc<std::cell::Cell<bool>>;

pub struct Compiler {
    /// Set for the next expression, if it is directly inside `form(...)`.
    pub as_written: Option<AsWritten>,
    pub globals: Globals,
    pub budget: Budget,
    /// The statement's own frame, then those of the functions being compiled.
    pub scopes: Vec<Scope>,
    pub warnings: Vec<Diagnostic>,
    pub assigns_globals: bool,
    depth: usize,
}

impl Interpreter {
    /// One level of a recursion through the interpreter.
    #[inline]
    pub(super) fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let budget = &self.engine.budget;
        budget.tick()?;
        if budget.has_stack() { level(self) } else { budget.more_stack()?.run(|| level(self)) }
    }
}

impl Compiler {
    pub fn new(globals: Globals, budget: Budget, statement: &Expr) -> Compiler {
        Compiler {
            globals,
            budget,
            scopes: vec![Scope::around([statement])],
            warnings: Vec::new(),
            assigns_globals: false,
            as_written: None,
            depth: 0,
        }
    }

    pub fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    pub fn lookup(&mut self, name: &str, span: Span) -> Lookup {
        Lookup::resolve(&mut self.scopes, &self.globals, name, span)
    }

    pub fn compile(&mut self, expr: &Expr) -> Run<Code> {
        self.budget.tick()?;
        self.depth += 1;
        let outer = self.as_written.clone();
        if !matches!(expr.kind, Kind::Game(_) | Kind::Chain(..) | Kind::Prefix(..) | Kind::Collection(..)) {
            self.as_written = None;
        }
        let code = with_stack(|| self.by_kind(expr));
        self.as_written = outer;
        self.depth -= 1;
        if self.depth % CHECKPOINT_EVERY != CHECKPOINT_EVERY - 1 {
            return code;
        }
        let checkpoint = Checkpoint(code?);
        Ok(Code::new(move |it| it.deeper(|it| checkpoint.0.run(it))))
    }

    pub fn compile_all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Run<Vec<(Code, Span)>> {
        exprs.into_iter().map(|expr| Ok((self.compile(expr)?, expr.span))).collect()
    }

    fn by_kind(&mut self, expr: &Expr) -> Run<Code> {
        let span = expr.span;
        Ok(match &expr.kind {
            Kind::Number(x) => Code::Constant(x.clone().into()),
            Kind::Text(text) => Code::Constant(text.as_str().into()),
            Kind::Truth(truth) => Code::Constant((*truth).into()),
            Kind::Unanswered => Code::new(move |_| Err(unanswered().or_at(span))),
            Kind::Name(name) => {
                let lookup = self.lookup(name, span);
                match lookup.places[0] {
                    Place::Slot(slot) => Code::Local(slot, lookup.into()),
                    _ => Code::new(move |it| it.read(&lookup)),
                }
            }
            &Kind::Special(special, ref argument) => {
                self.unary(argument, span, move |it, value| it.special(special, &value))?
            }
            &Kind::Prefix(prefix, ref operand) => {
                let as_written = self.as_written.clone();
                self.unary(operand, span, move |it, value| {
                    if keeps(&as_written) { it.prefix_as_written(prefix, &value) } else { it.prefix(prefix, &value) }
                })?
            }
            Kind::RunTogether(parts) => {
                let parts = self.compile_all(parts)?;
                Code::new(move |it| {
                    parts.iter().try_fold(Value::Integer(0), |sum, (part, _)| {
                        part.run(it).and_then(|part| it.operate(Operator::Add, sum, &part).at(span))
                    })
                })
            }
            Kind::Game(sides) => self.game(sides, span)?,
            &Kind::Collection(collection, ref items) => {
                let items = self.compile_all(items)?;
                Code::new(move |it| {
                    let mut values = Vec::with_capacity(items.len());
                    for (item, _) in &items {
                        values.push(item.run(it)?);
                    }
                    it.collect(collection, values)
                })
            }
            Kind::Comprehension(collection, item, clauses) => self.comprehension(*collection, item, clauses, span)?,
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
            Kind::Call(callee, arguments) => self.call(callee, arguments, span)?,
            Kind::Index(collection, index) => {
                let (collection, index) = (self.compile(collection)?, self.compile(index)?);
                Code::new(move |it| {
                    let (collection, index) = (collection.run(it)?, index.run(it)?);
                    it.index(&collection, &index).at(span)
                })
            }
            Kind::Function(definition) => self.function(definition, span)?,
            Kind::Check(claim, label) => self.check(claim, label.as_deref(), span)?,
            _ => self.statement(expr)?,
        })
    }

    fn unary(
        &mut self,
        operand: &Expr,
        span: Span,
        apply: impl Fn(&mut Interpreter, Value) -> Run<Value> + 'static,
    ) -> Run<Code> {
        let operand = self.compile(operand)?;
        Ok(Code::new(move |it| operand.run(it).and_then(|value| apply(it, value).at(span))))
    }

    fn game(&mut self, sides: &[Vec<Expr>; 2], span: Span) -> Run<Code> {
        let sides = [self.compile_all(&sides[0])?, self.compile_all(&sides[1])?];
        let as_written = self.as_written.clone();
        Ok(Code::new(move |it| {
            let mut options = [Vec::new(), Vec::new()];
            for (side, options) in sides.iter().zip(&mut options) {
                for (option, span) in side {
                    option.run(it).and_then(|option| it.add_option(options, option).at(*span))?;
                }
            }
            if keeps(&as_written) { it.form_of(&options) } else { it.game_of(&options) }.at(span)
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

    fn chain(&mut self, first: &Expr, links: &[Link<Operator>]) -> Run<Code> {
        let (start, links) = (self.compile(first)?, self.links(first, links)?);
        if let Some(as_written) = self.as_written.clone() {
            return Ok(Code::new(move |it| {
                links.iter().try_fold(start.run(it)?, |total, (operator, operand, span)| {
                    let operand = operand.run(it)?;
                    if as_written.get() {
                        it.operate_as_written(*operator, total, &operand)
                    } else {
                        it.operate(*operator, total, &operand)
                    }
                    .at(*span)
                })
            }));
        }
        Ok(Code::new(move |it| {
            let mut total = start.run(it)?;
            for (operator, operand, span) in &links {
                let operand = operand.run(it)?;
                if let (Value::Integer(a), Value::Integer(b)) = (&mut total, &operand)
                    && let Some(result) = operators::on_words(*operator, *a, *b)
                {
                    *a = result;
                    // An integer owns nothing, and forgetting it saves a call.
                    std::mem::forget(operand);
                } else {
                    total = it.operate(*operator, total, &operand).at(*span)?;
                }
            }
            Ok(total)
        }))
    }

    fn comparisons(&mut self, first: &Expr, links: &[Link<Comparison>]) -> Run<Code> {
        let (start, links) = (self.compile(first)?, self.links(first, links)?);
        Ok(Code::new(move |it| {
            let mut left = start.run(it)?;
            for (comparison, operand, span) in &links {
                let right = operand.run(it)?;
                let holds = match (&left, &right) {
                    (Value::Integer(a), Value::Integer(b))
                        if let Some(holds) = compare::on_words(*comparison, *a, *b) =>
                    {
                        holds
                    }
                    _ => it.compare(*comparison, &left, &right).at(*span)?,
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

impl Interpreter {
    pub(super) fn collect(&self, collection: Collection, values: Vec<Value>) -> Run<Value> {
        match collection {
            Collection::List => Ok(values.into()),
            Collection::Set => self.set_of(values),
        }
    }
}

fn keeps(as_written: &Option<AsWritten>) -> bool {
    as_written.as_ref().is_some_and(|flag| flag.get())
}
