//! The compiler: from a statement's tree to [bytecode](super::bytecode), with every name resolved.

mod as_written;
mod assignment;
pub mod calls;
mod emit;
mod expressions;
mod function;
pub mod inputs;
mod loops;
pub mod loopy;
pub mod outcome_names;
mod rules;
mod scope;
mod statements;

use super::builtin::Reading;
use super::bytecode::{Instruction, Register, Side, Work};
use super::function::{Closure, Function, Parameter};
use super::variables::{Global, Lookup, Names};
use super::{Code, Interpreter, Run, Value, advice, vm};
use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::language::syntax::tree::{Expr, Pattern};
use crate::search::Nature;
use scope::Scope;
use std::sync::Arc;

/// The statements that belong to features.
pub struct Extensions {
    /// Compiles `check`, `explain`, `import`, or a call that asks for working.
    pub statement: fn(&mut Compiler, &Expr) -> Run<Code>,
    /// Told of each assignment outside functions.
    pub assignment: fn(&mut Compiler, &Pattern, &Expr),
}

pub struct Compiler<'a> {
    pub it: &'a mut Interpreter,
    names: Names,
    extensions: &'static Extensions,
    /// The statement's own frame, then those of the functions being compiled.
    scopes: Vec<Scope>,
    /// Directly inside an argument that may be read as it is written, the register that says whether it is.
    keeps_form: Option<Register>,
    /// How the call in hand reads what is kept.
    reading: Reading,
    /// Whether the next expression is a statement around which no code holds a value, so that it may tidy up.
    may_tidy: bool,
    warnings: Vec<Diagnostic>,
    assigns_globals: bool,
}

/// Compiles a statement and runs it. It `is_outermost` if no other is running.
pub fn evaluate(
    it: &mut Interpreter,
    statement: &Expr,
    names: &Names,
    extensions: &'static Extensions,
    is_outermost: bool,
) -> Run<Value> {
    compile_and_run(it, vec![statement], names, extensions, |compiler, to| {
        compiler.may_tidy = is_outermost;
        compiler.compute(statement, to)
    })
}

/// The same for code that `build` makes of some expressions.
pub fn evaluate_built(
    it: &mut Interpreter,
    parts: Vec<&Expr>,
    names: &Names,
    extensions: &'static Extensions,
    build: impl FnOnce(&mut Compiler) -> Run<Code>,
) -> Run<Value> {
    let span = parts.first().map(|part| part.span).unwrap_or_default();
    compile_and_run(it, parts, names, extensions, |compiler, to| compiler.feature(to, span, build))
}

/// A ruleset that is written in another language. `list` gives its options, as one list, or as Left's and Right's; and
/// after them, for a scoring game, its `final`.
pub fn foreign_ruleset(
    it: &mut Interpreter,
    (name, parameters): (&str, &[&str]),
    (is_partizan, nature): (bool, Nature),
    extensions: &'static Extensions,
    list: Work,
) -> Run<Value> {
    let heading = format!("ruleset {name}({})", parameters.join(", "));
    let (source, id) = it.output.add_source(Source::new(format!("<ruleset {name}>"), heading));
    let span = Span { source: id, start: 0, end: source.text.len() as u32 };
    let names = it.globals.names.clone();
    let mut compiler = Compiler::new(it, &names, extensions, Scope::default());
    let sides: &[Side] = if is_partizan { &[Side::Left, Side::Right] } else { &[Side::Both] };
    compiler.listed_rules(parameters.len(), sides, list, nature == Nature::Scoring, span)?;
    let mut function = Function::default();
    (function.name, function.span, function.source) = (Some(name.into()), span, source);
    function.parameters = parameters.iter().map(|&name| Parameter { name: name.into(), default: None }).collect();
    (function.bindings, function.nature) = (Some([is_partizan, is_partizan, !is_partizan]), nature);
    (function.acts, function.names_moves, function.is_foreign) = (true, true, true);
    function.chunk = compiler.scopes.swap_remove(0).draft.finish();
    Ok(Value::Function(Closure::new(it, &[], function.into()).into()))
}

fn compile_and_run(
    it: &mut Interpreter,
    parts: Vec<&Expr>,
    names: &Names,
    extensions: &'static Extensions,
    compile: impl FnOnce(&mut Compiler, Register) -> Run<()>,
) -> Run<Value> {
    // Compiling makes variables, which other threads would not have.
    it.work_alone()?;
    let span = parts.first().map(|part| part.span).unwrap_or_default();
    let mut compiler = Compiler::new(it, names, extensions, Scope::around(parts));
    let from = compiler.temporary();
    compile(&mut compiler, from)?;
    compiler.emit(Instruction::Return { from }, span);
    let Compiler { warnings, assigns_globals, mut scopes, .. } = compiler;
    if assigns_globals && it.output.is_previewing {
        it.output.effect()?;
    }
    for warning in &warnings {
        it.output.report(warning);
    }
    let mut statement = Function::default();
    (statement.span, statement.source) = (span, it.output.source(span).clone());
    statement.chunk = scopes.swap_remove(0).draft.finish();
    let result = vm::run_statement(it, Closure::new(it, &[], statement.into()).into())?;
    Ok(it.give(result))
}

impl<'a> Compiler<'a> {
    fn new(it: &'a mut Interpreter, names: &Names, extensions: &'static Extensions, scope: Scope) -> Compiler<'a> {
        let ((keeps_form, reading, may_tidy, warnings, assigns_globals), names) = (Default::default(), names.clone());
        Compiler {
            it,
            names,
            extensions,
            scopes: vec![scope],
            keeps_form,
            reading,
            may_tidy,
            warnings,
            assigns_globals,
        }
    }

    pub fn is_in_function(&self) -> bool {
        self.scopes.len() > 1
    }

    pub fn global(&mut self, name: &str) -> Global {
        self.it.globals.named(&self.names, name)
    }

    /// The mentions of `L`, `R`, `N` and `P` so far in the function or statement.
    pub fn outcome_names(&mut self) -> &[Arc<Lookup>] {
        &self.draft().chunk.outcome_names
    }

    fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    /// Compiles an expression for a feature, which runs it when it likes.
    pub fn compile(&mut self, expr: &Expr) -> Run<Code> {
        self.section(expr.span, |this, to| this.compute(expr, to))
    }

    fn section(&mut self, span: Span, compile: impl FnOnce(&mut Self, Register) -> Run<()>) -> Run<Code> {
        let end = self.label();
        self.jump(end, span);
        let entry = self.here();
        self.scope().sections += 1;
        self.perhaps(|this| {
            let from = this.temporary();
            compile(this, from).map(|()| this.emit(Instruction::Leave { from }, span))
        })?;
        self.scope().sections -= 1;
        self.place(end);
        Ok(Code::Section(entry))
    }

    /// Compiles a feature's statement, and after it the jumps out of its sections.
    fn feature(&mut self, to: Register, span: Span, build: impl FnOnce(&mut Self) -> Run<Code>) -> Run<()> {
        let (outer, end) = (self.scope().escapes.replace(Vec::new()), self.label());
        let code = Box::new(build(self)?);
        self.emit(Instruction::Feature { to, code }, span);
        for (label, escape, span) in std::mem::replace(&mut self.scope().escapes, outer).unwrap_or_default() {
            self.jump(end, span);
            self.place(label);
            self.escape(escape, span);
        }
        self.place(end);
        Ok(())
    }
}

/// Adds an option to a side of a game. A list or a range stands for its members.
pub fn add_option(it: &Interpreter, side: &mut Vec<Value>, option: Value) -> Run<()> {
    if option.is_sequence() {
        let members = it.items(&option)?;
        return it.engine.budget.deeper(|| members.iter().try_for_each(|member| add_option(it, side, member.clone())));
    }
    if option.compares_with_games() || option.keeps_its_moves() {
        Ok(it.push(side, option)?)
    } else {
        advice::not_a_game(&option)
    }
}
