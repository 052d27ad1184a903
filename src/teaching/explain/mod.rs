//! The statement `explain`. It evaluates an expression once, keeping the values of its outer parts.

mod choice;
mod kos;
mod labelling;
mod loopy;
mod methods;
mod misere;
mod operations;
mod ordinals;
mod periods;
mod positions;
mod scoring;
mod universes;
mod working;

use crate::language::diagnostic::Span;
use crate::language::eval::builtin::{MISERE, Reading};
use crate::language::eval::compile::calls::{Given, Keeping, given};
use crate::language::eval::compile::loopy::{Loops, PASS, Written};
use crate::language::eval::compile::{Compiler, add_option};
use crate::language::eval::kind::{Abilities, FileForm, Kind as ValueKind, Record, Stored};
use crate::language::eval::provenance::Traced;
use crate::language::eval::variables::Place;
use crate::language::eval::{Builtin, Code, Interpreter, Locate, Run, Value, display, fail_with_help};
use crate::language::kinds;
use crate::language::render::{Notation, Writer};
use crate::language::syntax::Statements;
use crate::language::syntax::tree::{Argument, Collection, Comparison, Expr, Kind, Operator, Prefix};
use crate::platform::budget::{Computed, Halt};
use crate::search::Provenance;
use crate::teaching::explain::working::{Phrase, Piece, Working, phrase};
use crate::theory::short::{Engine, Player};

/// Parts nested deeper than this are known only by their values.
const LEVELS_KEPT: usize = 3;
/// Brackets are kept to any depth if they take no more bytes than this to type.
const SHORT_BRACKETS: u32 = 120;
/// The most bytes of text that a value may take up in a step.
const LONGEST_VALUE: usize = 1000;

/// How a call of a built-in function is set out. The function's row is tagged with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Binary,
    Mex,
    NimSum,
    NimProduct,
    Value,
    Grundy,
    Outcome,
    Moves,
    Remoteness,
    MisereForm,
    Distinguisher,
    Genus,
    Period,
    /// Of moves, which has a working in misère play only.
    Count,
    Temperature,
    Cool,
    Freeze,
    Heat,
    Chill,
    Warm,
    Stop(Player),
    Score(Player),
    Options,
    NimInverse,
    NimRoot,
    AtomicWeight,
}

/// How an expression is made from its parts.
#[derive(Clone)]
pub enum Outline {
    /// With the number of parts that are on Left's side.
    Brackets(usize),
    /// Brackets whose moves lead back. They have no parts.
    Loops(Written),
    Chain(Vec<Operator>),
    Compare(Vec<Comparison>),
    /// The first part is the function, and the last parts have these names.
    Call(Vec<String>),
    Negative,
    /// The parts are a function, and a list of what it is called with.
    Each,
}

enum Plan {
    Whole(Code, Span),
    Parts(Outline, Vec<Plan>, Span),
    Loops(Loops, Span),
    /// A variable, and the brackets that it was given. They stand for it if it still has their value.
    Variable(Box<[Plan; 2]>),
    /// A call that may be for misère play, whose arguments are known only by their values.
    Question(Code, Vec<Span>, Vec<String>),
}

/// An expression that has been evaluated.
pub struct Evaluated {
    pub value: Value,
    provenance: Provenance,
    pub span: Span,
    pub outline: Option<Outline>,
    pub parts: Vec<Evaluated>,
}

impl Evaluated {
    /// One that is known only by its value.
    fn whole((value, provenance): Traced, span: Span) -> Evaluated {
        Evaluated { value, provenance, span, outline: None, parts: Vec::new() }
    }

    fn traced(&self) -> Traced {
        (self.value.clone(), self.provenance)
    }

    /// The built-in function that it calls, under whatever name, and the arguments.
    pub fn builtin_call(&self) -> Option<(&'static Builtin, &[Evaluated])> {
        match (&self.outline, &self.parts[..]) {
            (Some(Outline::Call(_)), [Evaluated { value: Value::Builtin(builtin), .. }, arguments @ ..]) => {
                Some((builtin, arguments))
            }
            _ => None,
        }
    }

    /// Whether it calls a built-in function for misère play.
    pub fn is_misere(&self) -> bool {
        self.builtin_call().is_some_and(|(builtin, _)| {
            let flag = builtin.parameter_names().position(|name| name == MISERE).and_then(|index| self.argument(index));
            builtin.reading == Reading::Misere || flag.is_some_and(|flag| flag.value == Value::Truth(true))
        })
    }

    /// The argument for a built-in function's parameter, whether it is given by place or by name.
    pub fn argument(&self, index: usize) -> Option<&Evaluated> {
        let ((builtin, arguments), Some(Outline::Call(names))) = (self.builtin_call()?, &self.outline) else {
            return None;
        };
        let (placed, named) = arguments.split_at(arguments.len() - names.len());
        let name = builtin.parameter_names().nth(index)?;
        placed.get(index).or_else(|| Some(&named[names.iter().position(|given| given == name)?]))
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Explanation {
    working: Working,
    answer: Value,
}

impl ValueKind for Explanation {
    fn name(&self) -> &'static str {
        "explanation"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        self.working.write(writer)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let steps = record.list(&self.working.steps, |record, step| step.as_field(record.engine))?;
        record.add("steps", steps);
        record.value(&self.answer).map(|answer| record.add("answer", answer))
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.working.trace(keep);
        keep(&self.answer);
    }

    fn abilities(&self) -> Abilities {
        Abilities::FIGURE
    }

    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        match form {
            FileForm::Tex => Writer::text_of(engine, Notation::Latex, |writer| self.write(writer)).map(Some),
            FileForm::Html => self.working.html(engine).map(Some),
            FileForm::Svg | FileForm::Csv(_) => Ok(None),
        }
    }
}

fn explanation(it: &mut Interpreter, subject: &Evaluated) -> Run<Explanation> {
    Ok(Explanation { working: choice::working(it, subject)?, answer: it.printable(&subject.value)? })
}

fn plan_whole(compiler: &mut Compiler, subject: &Expr, is_misere: Option<&Expr>) -> Run<Plan> {
    match is_misere {
        Some(flag) => plan_misere(compiler, subject, flag),
        None => plan(compiler, subject, LEVELS_KEPT),
    }
}

/// The call `working(...)`. Its arguments are looked at only if that name is still the built-in one when it runs.
pub fn compile_as_value(compiler: &mut Compiler, arguments: &[Argument], span: Span) -> Run<Code> {
    let plan = match given(arguments)[..] {
        [(None | Some("x"), subject)] => plan_whole(compiler, subject, None)?,
        [(None | Some("x"), subject), (None | Some(MISERE), flag)] => plan_whole(compiler, subject, Some(flag))?,
        _ => {
            return Ok(Code::new(move |_| {
                fail_with_help("`working` takes one expression", "write it as in `working(27 ^ 9)`").at(span)
            }));
        }
    };
    Ok(Code::new(move |it| follow(it, &plan).and_then(|subject| explanation(it, &subject)).map(Value::object).at(span)))
}

/// The working for a question, or for how two things compare, without its answer. It is nothing if there is none.
pub fn compile_solution(compiler: &mut Compiler, subjects: &[&Expr]) -> Run<Code> {
    let plans = subjects.iter().map(|subject| plan(compiler, subject, LEVELS_KEPT)).collect::<Run<Vec<_>>>()?;
    Ok(Code::new(move |it| {
        let parts = plans.iter().map(|plan| follow(it, plan)).collect::<Run<Vec<_>>>()?;
        let working = choice::solution(it, &parts)?;
        Ok(working.map_or(Value::Nothing, |working| Value::object(Explanation { working, answer: Value::Nothing })))
    }))
}

pub fn compile(compiler: &mut Compiler, subject: &Expr, is_misere: Option<&Expr>, span: Span) -> Run<Code> {
    let plan = plan_whole(compiler, subject, is_misere)?;
    let ans = (!compiler.is_in_function()).then(|| Place::Global(compiler.global("ans")));
    Ok(Code::new(move |it| {
        it.output.effect()?;
        let subject = follow(it, &plan)?;
        if !it.options.silent || it.output.exhibits.is_some() {
            let explanation = Value::object(explanation(it, &subject).at(span)?);
            it.output.exhibit(std::slice::from_ref(&explanation));
            kinds::show(it, &explanation, None, span).at(span)?;
        }
        if let Some(ans) = ans.as_ref().filter(|_| !matches!(subject.value, Value::Nothing)) {
            it.store(&mut [], ans, (subject.value, subject.provenance));
        }
        Ok(Value::Nothing)
    }))
}

/// The subject is a question that takes the flag, or else a game whose outcome is wanted.
fn plan_misere(compiler: &mut Compiler, subject: &Expr, flag: &Expr) -> Run<Plan> {
    let takes_flag = |builtin: &Builtin| builtin.parameter_names().any(|name| name == MISERE);
    let (callee, mut arguments) = match &subject.kind {
        Kind::Call(callee, arguments)
            if let Some(builtin) = compiler.builtin_named(callee).filter(|it| takes_flag(it)) =>
        {
            (Value::Builtin(builtin), given(arguments))
        }
        _ => ((compiler.it.language.builtin)("outcome").unwrap_or_default(), vec![(None, subject)]),
    };
    arguments.push((Some(MISERE), flag));
    let Value::Builtin(builtin) = callee else { return plan(compiler, subject, LEVELS_KEPT) };
    plan_question(compiler, None, builtin, &arguments, subject.span)
}

fn plan_question(
    compiler: &mut Compiler,
    callee: Option<&Expr>,
    builtin: &'static Builtin,
    given: &[Given],
    span: Span,
) -> Run<Plan> {
    let spans = [span].into_iter().chain(given.iter().map(|(_, value)| value.span)).collect();
    let names = given.iter().filter_map(|(name, _)| name.map(String::from)).collect();
    Ok(Plan::Question(compiler.call_parts(callee, builtin, given, span)?, spans, names))
}

fn is_pass(compiler: &mut Compiler, option: &Expr) -> bool {
    let globals = &compiler.it.globals;
    matches!(&option.kind, Kind::Name(name) if name == PASS)
        && globals.get(&globals.names, PASS).is_none_or(|value| matches!(value, Value::Unset))
}

/// The brackets that a top-level name was last given, if they are short and name nothing.
fn brackets_of(compiler: &mut Compiler, name: &str) -> Option<Expr> {
    let span = compiler
        .it
        .definition(name)
        .filter(|span| span.end - span.start <= SHORT_BRACKETS && !compiler.is_in_function())?;
    let source = compiler.it.output.source(span);
    let tree =
        Statements::new(&source.text, span.source).starting_at(span.start).ending_at(span.end).next()?.tree.ok()?;
    (matches!(tree.kind, Kind::Game(_)) && !tree.contains(|kind| matches!(kind, Kind::Name(_)))).then_some(tree)
}

fn plan(compiler: &mut Compiler, expr: &Expr, mut levels: usize) -> Run<Plan> {
    levels += usize::from(
        matches!(expr.kind, Kind::Game(_) | Kind::Prefix(..)) && expr.span.end - expr.span.start <= SHORT_BRACKETS,
    );
    let (outline, parts): (Outline, Vec<&Expr>) = match &expr.kind {
        Kind::Labelled(..) => return Ok(Plan::Loops(compiler.loops(expr)?, expr.span)),
        Kind::Game(sides) if sides.iter().flatten().any(|option| is_pass(compiler, option)) => {
            return Ok(Plan::Loops(compiler.loops(expr)?, expr.span));
        }
        Kind::Game(sides) if levels > 0 => (Outline::Brackets(sides[0].len()), sides.iter().flatten().collect()),
        Kind::Name(name) if let Some(brackets) = brackets_of(compiler, name) => {
            return Ok(Plan::Variable(
                [Plan::Whole(compiler.compile(expr)?, expr.span), plan(compiler, &brackets, 1)?].into(),
            ));
        }
        Kind::Prefix(Prefix::Minus, inner) if levels > 0 && !matches!(inner.kind, Kind::Number(_)) => {
            (Outline::Negative, vec![inner])
        }
        Kind::Comprehension(Collection::List, item, _)
            if let Kind::Call(callee, arguments) = &item.kind
                && let [(None, argument)] = given(arguments)[..]
                && compiler
                    .builtin_named(callee)
                    .is_some_and(|it| it.tag() == Some(&Method::Grundy) && it.reading == Reading::Values) =>
        {
            let (callee, each) = (compiler.compile(callee)?, compiler.gathered(expr, argument)?);
            return Ok(Plan::Parts(
                Outline::Each,
                [callee, each].map(|code| Plan::Whole(code, expr.span)).into(),
                expr.span,
            ));
        }
        Kind::Chain(first, links) if levels > 0 => (
            Outline::Chain(links.iter().map(|link| link.operator).collect()),
            [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).collect(),
        ),
        Kind::Compare(first, links) if levels > 0 => (
            Outline::Compare(links.iter().map(|link| link.operator).collect()),
            [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).collect(),
        ),
        Kind::Call(callee, arguments)
            if let Some(Keeping { builtin, .. }) =
                compiler.builtin_named(callee).and_then(|it| Keeping::of(it, &given(arguments))) =>
        {
            if builtin.reading == Reading::AsWritten {
                return Ok(Plan::Whole(compiler.compile(expr)?, expr.span));
            }
            return plan_question(compiler, Some(callee), builtin, &given(arguments), expr.span);
        }
        Kind::Call(callee, arguments) if levels > 0 => {
            let names = arguments.iter().filter_map(|argument| Some(argument.name.clone()?.0));
            let values = arguments.iter().map(|argument| &argument.value);
            (Outline::Call(names.collect()), [&**callee].into_iter().chain(values).collect())
        }
        _ => return Ok(Plan::Whole(compiler.compile(expr)?, expr.span)),
    };
    let parts = parts.into_iter().map(|part| plan(compiler, part, levels - 1)).collect::<Run<_>>()?;
    Ok(Plan::Parts(outline, parts, expr.span))
}

fn follow(it: &mut Interpreter, plan: &Plan) -> Run<Evaluated> {
    let (outline, plans, span) = match plan {
        Plan::Whole(code, span) => return Ok(Evaluated::whole(code.traced(it)?, *span)),
        Plan::Question(code, spans, names) => {
            let (values, given) = code.traced(it)?;
            let parts = values.walk().zip(spans).map(|(value, span)| Evaluated::whole((value, given), *span)).collect();
            return finish_call(it, parts, names, spans[0]);
        }
        Plan::Loops(loops, span) => {
            let written = loops.run(it)?;
            let whole = Evaluated::whole(((it.language.loops)(it, &written).at(*span)?, it.site(*span)), *span);
            return Ok(Evaluated { outline: Some(Outline::Loops(written)), ..whole });
        }
        Plan::Variable(plans) => {
            let (variable, brackets) = (follow(it, &plans[0])?, follow(it, &plans[1]).ok());
            return Ok(brackets.filter(|brackets| brackets.value == variable.value).unwrap_or(variable));
        }
        Plan::Parts(outline, plans, span) => (outline, plans, *span),
    };
    let (mut parts, mut made, site) = (Vec::<Evaluated>::new(), Traced::default(), it.site(span));
    for (index, plan) in plans.iter().enumerate() {
        let part = follow(it, plan)?;
        made = match (outline, parts.last()) {
            (Outline::Chain(operators), Some(_)) => {
                it.combine(operators[index - 1], [made, part.traced()], site).at(span)?
            }
            (Outline::Compare(signs), Some(last)) => (
                it.compare_traced(signs[index - 1], &last.traced(), &part.traced()).at(span)?.into(),
                Provenance::WRITTEN,
            ),
            _ => part.traced(),
        };
        parts.push(part);
        if matches!((outline, &made.0), (Outline::Compare(_), Value::Truth(false))) && index > 0 {
            break;
        }
    }
    match outline {
        Outline::Brackets(on_left) => {
            let sides = sides(it, &parts, *on_left)?;
            let value = (it.language.brackets)(it, &sides).at(span)?;
            made = (value.clone(), it.of_brackets(&sides, joint_provenance(&parts), &value, site));
        }
        Outline::Call(names) => return finish_call(it, parts, names, span),
        Outline::Negative => made = it.prefix_traced(Prefix::Minus, made, site).at(span)?,
        Outline::Each => {
            let results = made.0.as_slice().iter().map(|item| it.call(&parts[0].value, [item.clone()]));
            made = (results.collect::<Run<_>>().at(span)?, site);
        }
        Outline::Loops(_) | Outline::Chain(_) | Outline::Compare(_) => {}
    }
    Ok(Evaluated { outline: Some(outline.clone()), parts, ..Evaluated::whole(made, span) })
}

fn joint_provenance(parts: &[Evaluated]) -> Provenance {
    parts.iter().fold(Provenance::WRITTEN, |joint, part| joint.and(part.provenance))
}

fn finish_call(it: &mut Interpreter, parts: Vec<Evaluated>, names: &[String], span: Span) -> Run<Evaluated> {
    let arguments = &mut parts[1..].iter().map(|argument| argument.value.clone());
    let result = it.call_with_names(&parts[0].value, arguments, names, joint_provenance(&parts[1..])).at(span)?;
    let provenance = it.made(&result).or_at(it.site(span));
    Ok(Evaluated { outline: Some(Outline::Call(names.into())), parts, ..Evaluated::whole((result, provenance), span) })
}

/// The options in game brackets.
pub(super) fn sides(it: &Interpreter, parts: &[Evaluated], on_left: usize) -> Run<[Vec<Value>; 2]> {
    let mut sides = [Vec::new(), Vec::new()];
    for (index, part) in parts.iter().enumerate() {
        add_option(it, &mut sides[usize::from(index >= on_left)], part.value.clone()).at(part.span)?;
    }
    Ok(sides)
}

/// The value, if it is a picture or a table, or otherwise has lines that must not be reflowed.
fn exhibit(it: &mut Interpreter, value: &Value) -> Run<Option<Value>> {
    let value = it.printable(value)?;
    let write = |writer: &mut Writer| display::write_result(writer, &value);
    let has_lines = value.kind().abilities().is_figure
        || Writer::shortened(&it.engine, Notation::Text, LONGEST_VALUE, write)?.0.contains('\n');
    Ok(has_lines.then_some(value))
}

/// Any value, for a step. A position that should print as typed goes through [`Interpreter::written`] first.
pub(super) fn spelled(it: &mut Interpreter, value: &Value) -> Run<Phrase> {
    let value = it.printable(value)?;
    let spell = |notation, limit| {
        let mut writer = Writer::new(&it.engine, notation, limit);
        display::write(&mut writer, &value).map(|()| writer.text)
    };
    let text = match spell(Notation::Text, LONGEST_VALUE) {
        Err(Halt::TextTooLong) => return Ok(phrase!("({} too long to show here)", value.described())),
        Ok(text) if text.contains('\n') => return Ok(phrase!("({} of several lines)", value.described())),
        text => text?,
    };
    let [unicode, latex] = [Notation::Unicode, Notation::Latex].map(|notation| spell(notation, usize::MAX));
    Ok(Piece::Spelled([text, unicode?, latex?]).into())
}
