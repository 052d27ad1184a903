//! Whether an answer is written out and simplified, and so shows more than that cgt can compute it.

use super::answers::NOTATION;
use crate::budget::with_stack;
use crate::diagnostic::Severity;
use crate::eval::compile::{self, Extensions};
use crate::eval::{Failure, Interpreter, Run, Value, display, fail};
use crate::kinds::heap_game::heap_game;
use crate::render::Notation;
use crate::syntax::tree::{Collection, Comparison, Expr, Kind, Link, Operator, Prefix, Special};
use crate::syntax::{Statements, is_binary_numeral};
use crate::theory::short::Name;
use itertools::Itertools;

/// What a blank stands for.
#[derive(Clone, Debug)]
pub enum Blank {
    Relation,
    /// A part of a function, which no literal could fill.
    Formula,
    Value {
        /// What it is said to equal.
        question: Option<String>,
        /// Whether it is a member of a set, where a position is itself and not its value.
        takes_positions: bool,
    },
}

const UNFINISHED: &str = "your answer is not simplified: there is still something to work out";
const NOT_CANONICAL: &str = "your answer is not in canonical form: some option is dominated, reversible or repeated";
const COPY: &str = "your answer only repeats the question";

/// The sorts of term that a value is written with, as bits. A simplified sum has each at most once.
const NUMBER: u8 = 1;
const UPS: u8 = 2;
const STAR: u8 = 4;
/// A tiny or a switch, which goes with a number and with nothing else.
const BESIDE_NUMBER: u8 = UPS | STAR;
const WHOLE: u8 = u8::MAX;

enum Stop {
    Fault(String),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

type Judged<T> = Result<T, Stop>;

fn require(holds: bool, fault: &str) -> Judged<()> {
    if holds { Ok(()) } else { Err(Stop::Fault(fault.into())) }
}

fn computed<T>(how: &str) -> Judged<T> {
    Err(Stop::Fault(format!("your answer must be written out, but it {how}")))
}

fn parsed(text: &str) -> Option<Expr> {
    let enclosed = format!("({text}\n)");
    Statements::new(&enclosed, 0).exactly_one().ok()?.tree.ok()
}

/// How many numerals and names it takes to write.
fn length(expr: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |part| {
        count += usize::from(matches!(part.kind, Kind::Number(_) | Kind::Name(_) | Kind::Label(_)));
        true
    });
    count
}

/// Why the text will not do for a blank, if it will not. Only a relation is judged unless `is_written`.
pub fn fault(it: &mut Interpreter, answer: &str, blank: &Blank, is_written: bool) -> Run<Option<String>> {
    let (question, takes_positions) = match blank {
        Blank::Value { question, takes_positions } if is_written => (question.as_deref(), *takes_positions),
        Blank::Relation => {
            let is_exact = |link: &Link<Comparison>| {
                matches!(
                    link.operator,
                    Comparison::Less | Comparison::Equal | Comparison::Greater | Comparison::Confused
                )
            };
            let is_weak = |kind: &Kind| matches!(kind, Kind::Compare(_, links) if !matches!(&links[..], [link] if is_exact(link)));
            let claim = Statements::new(&format!("check 0 {answer} 0"), 0).next().and_then(|claim| claim.tree.ok());
            let is_relation = claim.is_some_and(|claim| {
                matches!(&claim.kind, Kind::Check(claim, ..) if matches!(claim.kind, Kind::Compare(..)) && length(claim) == 2 && !is_weak(&claim.kind))
            });
            return Ok((!is_relation).then(|| "your answer must be one of `<`, `=`, `>` and `||`".into()));
        }
        _ => return Ok(None),
    };
    match it.without_effects(|it| Judge(it).answer(answer, question, takes_positions)) {
        Ok(()) => Ok(None),
        Err(Stop::Fault(fault)) => Ok(Some(fault)),
        Err(Stop::Failed(failure)) if failure.is(Severity::Error) => Ok(Some("your answer must be written out".into())),
        Err(Stop::Failed(failure)) => Err(failure.unplaced()),
    }
}

struct Judge<'a>(&'a mut Interpreter);

impl Judge<'_> {
    fn answer(&mut self, text: &str, question: Option<&str>, takes_positions: bool) -> Judged<()> {
        let Some(answer) = parsed(text) else { return computed("is not one value") };
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let is_copy = question.is_some_and(|question| squeezed(question) == squeezed(text));
        let judged = self.member(&answer, takes_positions);
        require(!is_copy || judged.is_ok(), COPY)?;
        judged?;
        let Some(question) = question else { return Ok(()) };
        if !matches!(answer.kind, Kind::Game(_)) {
            return require(!(is_copy || is_binary_numeral(question) && is_binary_numeral(text)), COPY);
        }
        // Brackets that are canonical already are their own answer, unless their value has a name.
        let value = self.value(&answer)?;
        let game = if value.is_short_game() { Some(self.0.game(&value)?) } else { None };
        let name = game.map(|game| self.0.engine.name(game)).transpose().map_err(Failure::from)?;
        let is_canonical =
            parsed(question).is_some_and(|it| matches!(it.kind, Kind::Game(_)) && self.literal(&it).is_ok());
        require(!(is_canonical && matches!(name, Some(Name::Near(..)))), &format!("{COPY}: give the name of its value"))
    }

    fn value(&mut self, expr: &Expr) -> Run<Value> {
        static PLAIN: Extensions = Extensions { statement: |_, _| fail("this is no value"), assignment: |_, _, _| {} };
        let names = self.0.globals.names.clone();
        compile::evaluate(self.0, expr, &names, &PLAIN, false)
    }

    /// Whether it is a name of the notation, such as `P`, `over` or `tiny`, that has not been given another meaning.
    fn is_notation(&self, name: &str) -> bool {
        let globals = &self.0.globals;
        globals.get(&globals.names, name).is_none_or(|value| matches!(value, Value::Unset))
            && match (self.0.language.builtin)(name) {
                Some(Value::Builtin(builtin)) => ["tiny", "miny"].contains(&builtin.name),
                other => other.is_some() || NOTATION.contains(&name),
            }
    }

    fn member(&mut self, expr: &Expr, takes_positions: bool) -> Judged<()> {
        let makes_position = |kind: &Kind| matches!(kind, Kind::Call(callee, _) if !matches!(&callee.kind, Kind::Name(name) if self.is_notation(name)));
        if takes_positions && expr.contains(makes_position) {
            self.position(expr)
        } else {
            self.literal(expr).map(drop)
        }
    }

    /// A ruleset with its arguments written out, or a sum of such.
    fn position(&mut self, expr: &Expr) -> Judged<()> {
        with_stack(|| match &expr.kind {
            Kind::Call(callee, arguments) => {
                if !matches!(callee.kind, Kind::Name(_)) {
                    self.position(callee)?;
                }
                let is_function = self.value(callee)?.as_closure().is_some_and(|closure| !closure.is_ruleset());
                for argument in arguments.iter().map(|argument| &argument.value) {
                    let is_graph = matches!(argument.kind, Kind::Name(_)) && self.value(argument)?.as_graph().is_some();
                    // A form keeps its brackets, whether or not they are canonical.
                    let is_form = argument.contains(|kind| matches!(kind, Kind::Game(_)))
                        && !argument.contains(|kind| matches!(kind, Kind::Name(_)));
                    if !is_graph && !is_form {
                        self.member(argument, true)?;
                    }
                }
                let value = self.value(expr)?;
                let is_made =
                    matches!(value, Value::Position(..)) || value.as_graph().is_some() || heap_game(&value).is_some();
                if is_made && !is_function { Ok(()) } else { self.literal(expr).map(drop) }
            }
            Kind::Chain(first, links) => [&**first]
                .into_iter()
                .chain(links.iter().map(|link| &link.operand))
                .try_for_each(|term| self.member(term, true)),
            Kind::Prefix(Prefix::Minus, inner) => self.position(inner),
            Kind::Collection(_, members) => members.iter().try_for_each(|member| self.member(member, true)),
            _ => self.literal(expr).map(drop),
        })
    }

    /// The sorts of its terms, if it is a simplified literal.
    fn literal(&mut self, expr: &Expr) -> Judged<u8> {
        self.0.engine.budget.tick().map_err(Failure::from)?;
        with_stack(|| match &expr.kind {
            Kind::Number(_) => Ok(NUMBER),
            Kind::Text(_) | Kind::Truth(_) | Kind::Label(_) => Ok(WHOLE),
            Kind::Name(name) if self.is_notation(name) => {
                Ok(if ["over", "under"].contains(&&**name) { BESIDE_NUMBER } else { WHOLE })
            }
            Kind::Name(name) => computed(&format!("uses the name `{name}`")),
            Kind::Call(..) => match expr.as_call() {
                Some((name, arguments)) if self.is_notation(name) => arguments
                    .iter()
                    .try_for_each(|argument| self.literal(&argument.value).map(drop))
                    .map(|()| BESIDE_NUMBER),
                Some((name, _)) => computed(&format!("calls `{name}`")),
                None => computed("calls a function"),
            },
            Kind::Special(Special::Tiny(_), size) => self.literal(size).map(|_| BESIDE_NUMBER),
            Kind::Special(special, size) if matches!(size.kind, Kind::Number(_)) => {
                Ok(if *special == Special::Star { STAR } else { UPS })
            }
            Kind::RunTogether(_)
                if self.names_nothing(expr) && !expr.contains(|kind| matches!(kind, Kind::Chain(..))) =>
            {
                Ok(WHOLE)
            }
            Kind::RunTogether(parts) => self.sum(parts.iter()),
            Kind::Prefix(Prefix::Minus | Prefix::Plus, inner) if self.literal(inner)? == NUMBER => Ok(NUMBER),
            Kind::Prefix(Prefix::Switch, inner) => self.switch(expr, inner).map(|()| BESIDE_NUMBER),
            Kind::Chain(first, links) => self.chain(expr, first, links),
            Kind::Game(sides) => self.brackets(expr, sides).map(|()| WHOLE),
            Kind::Sides(onside, offside) => {
                self.literal(onside).and(self.literal(offside)).and_then(|_| self.shortest(expr))
            }
            Kind::Collection(collection, members) => members
                .iter()
                .try_for_each(|member| self.member(member, *collection == Collection::Set))
                .map(|()| WHOLE),
            Kind::Range(ends) => ends.iter().try_for_each(|end| self.literal(end).map(drop)).map(|()| WHOLE),
            Kind::Special(..) | Kind::Prefix(Prefix::Minus, _) if !self.is_exotic(expr)? => {
                Err(Stop::Fault(UNFINISHED.into()))
            }
            Kind::Special(..) | Kind::Labelled(..) | Kind::Prefix(Prefix::Minus, _) => self.shortest(expr),
            _ => computed("computes its value"),
        })
    }

    fn names_nothing(&self, expr: &Expr) -> bool {
        !expr.contains(|kind| matches!(kind, Kind::Name(_)))
    }

    /// Whether it is no short game. It must name and call nothing but notation.
    fn is_exotic(&mut self, expr: &Expr) -> Judged<bool> {
        let mut foreign = None;
        expr.walk(&mut |part| {
            match &part.kind {
                Kind::Name(name) if !self.is_notation(name) => foreign = Some(format!("uses the name `{name}`")),
                Kind::Comprehension(..) | Kind::If(..) | Kind::Index(..) => foreign = Some("computes its value".into()),
                _ => {}
            }
            foreign.is_none()
        });
        foreign.map_or(Ok(()), |how| computed(&how))?;
        Ok(matches!(self.value(expr)?, Value::Object(_)))
    }

    /// Loopy games, misère forms and numbers made from ω have many spellings. One will do if cgt's own is no shorter.
    fn shortest(&mut self, expr: &Expr) -> Judged<u8> {
        self.is_exotic(expr)?;
        let value = self.value(expr)?;
        let printed = parsed(&display::text(self.0, &value, Notation::Text)?);
        require(printed.is_some_and(|printed| length(expr) <= length(&printed)), UNFINISHED).map(|()| WHOLE)
    }

    fn sum<'e>(&mut self, mut terms: impl Iterator<Item = &'e Expr>) -> Judged<u8> {
        terms.try_fold(0, |sorts, term| {
            let sort = self.literal(term)?;
            require(sorts & sort == 0 && self.value(term)? != Value::Integer(0), UNFINISHED).map(|()| sorts | sort)
        })
    }

    fn chain(&mut self, whole: &Expr, first: &Expr, links: &[Link<Operator>]) -> Judged<u8> {
        let terms = || [first].into_iter().chain(links.iter().map(|link| &link.operand));
        if whole.contains(|kind| matches!(kind, Kind::Name(name) if ["omega", "ω"].contains(&&**name))) {
            return self.shortest(whole);
        }
        let sorts: Vec<u8> = terms().map(|term| self.literal(term)).try_collect()?;
        match (links, &sorts[..]) {
            ([Link { operator: Operator::Divide, operand, .. }], [NUMBER, NUMBER]) => {
                let (top, bottom, value) = (self.value(first)?, self.value(operand)?, self.value(whole)?);
                let is_lowest = value
                    .as_number()
                    .is_some_and(|x| !x.is_int() && Some(x.denominator().clone()) == bottom.as_natural());
                require(is_lowest && top.as_integer().is_some(), "your answer is not in lowest terms").map(|()| NUMBER)
            }
            // So many ups, as in `3 * ^`.
            ([Link { operator: Operator::Multiply, operand, .. }], [NUMBER, UPS]) if matches!(&operand.kind, Kind::Special(Special::Ups(_), count) if matches!(&count.kind, Kind::Number(n) if n.is_one())) => {
                Ok(UPS)
            }
            ([Link { operator: Operator::Switch, .. }], [NUMBER, NUMBER]) => {
                let value = self.value(whole)?;
                require(!value.is_number(), UNFINISHED).map(|()| WHOLE)
            }
            _ => require(links.iter().all(|link| link.operator == Operator::Add), UNFINISHED)
                .and_then(|()| self.sum(terms())),
        }
    }

    fn switch(&mut self, whole: &Expr, inner: &Expr) -> Judged<()> {
        let options =
            if let Kind::Collection(_, options) = &inner.kind { options } else { std::slice::from_ref(inner) };
        options.iter().try_for_each(|option| self.literal(option).map(drop))?;
        let value = self.value(whole)?;
        self.side(&value, "left_options", options)
    }

    fn brackets(&mut self, whole: &Expr, sides: &[Vec<Expr>; 2]) -> Judged<()> {
        sides.iter().flatten().try_for_each(|option| self.literal(option).map(drop))?;
        let value = self.value(whole)?;
        self.side(&value, "left_options", &sides[0]).and_then(|()| self.side(&value, "right_options", &sides[1]))
    }

    /// The options must be just those that the built-in function of this name gives.
    fn side(&mut self, game: &Value, function: &str, options: &[Expr]) -> Judged<()> {
        let function = (self.0.language.builtin)(function).unwrap_or_default();
        let canonical = self.0.call(&function, [game.clone()])?;
        let mut wanted = canonical.as_slice().to_vec();
        for option in options {
            let given = if matches!(&option.kind, Kind::Name(name) if name == "pass") {
                game.clone()
            } else {
                self.value(option)?
            };
            let matching = wanted.iter().position(|wanted| self.0.equal(wanted, &given).is_ok_and(|equal| equal));
            wanted.swap_remove(matching.ok_or_else(|| Stop::Fault(NOT_CANONICAL.into()))?);
        }
        require(wanted.is_empty(), NOT_CANONICAL)
    }
}
