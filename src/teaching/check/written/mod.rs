//! Whether an answer is written out and simplified, and so shows more than that cgt can compute it.
//!
//! There is one rule. An answer passes if it is what cgt prints, or else if it is in the simplest form of its kind and is
//! not the question over again.

mod games;
mod outline;
mod surreal;

use super::answers::NOTATION;
use crate::language::diagnostic::{Severity, Span};
use crate::language::eval::compile::{self, Extensions};
use crate::language::eval::{Failure, Interpreter, Run, Value, display, fail};
use crate::language::kinds::heap_game::heap_game;
use crate::language::kinds::misere_form;
use crate::language::render::{Notation, Writer};
use crate::language::syntax::tree::{Collection, Comparison, Expr, Kind, Prefix};
use crate::language::syntax::{Statements, answers};
use crate::platform::budget::with_stack;
use crate::search::{Position, Provenance};
use itertools::Itertools;
use outline::Outlines;

/// An answer, with what is known of its place.
pub struct Answer<'a> {
    pub tree: &'a Expr,
    /// What it is said to equal, as that is written and as it came out.
    pub question: Option<&'a Expr>,
    pub truth: Option<&'a Value>,
    /// Whether it is a member of a set, where a position is itself and not its value.
    pub takes_positions: bool,
}

pub const NOT_ONE_VALUE: &str = "your answer must be written out, but it is not one value";
const UNFINISHED: &str = "your answer is not simplified: there is still something to work out";
const COPY: &str = "your answer only repeats the question";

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

/// The expression that some text is. Several, with commas between them, are a list.
pub fn parsed(text: &str) -> Option<Expr> {
    let alone = answers::read(text, Span { source: 0, start: 0, end: text.len() as u32 }).ok();
    alone.or_else(|| Statements::new(&format!("({text}\n)"), 0).exactly_one().ok()?.tree.ok())
}

/// Why the text will not do for a relation. A weak one, such as `!=`, holds of too much.
pub fn fault_of_relation(text: &str) -> Option<String> {
    use Comparison::{Confused, Equal, Greater, Less};
    let statement = Statements::new(&format!("check 0 {text} 0"), 0).next().and_then(|claim| claim.tree.ok());
    let is_exact = statement.is_some_and(|statement| match &statement.kind {
        Kind::Check(claim, ..) if let Kind::Compare(_, links) = &claim.kind => {
            matches!(links[..], [ref link] if [Less, Equal, Greater, Confused].contains(&link.operator))
                && claim.parts().iter().all(|zero| matches!(zero.kind, Kind::Number(_)))
        }
        _ => false,
    });
    (!is_exact).then(|| "your answer must be one of `<`, `=`, `>` and `||`".into())
}

/// Why the answer will not do, if it will not.
pub fn fault(it: &mut Interpreter, answer: &Answer) -> Run<Option<String>> {
    match it.without_effects(|it| Judge(it).answer(answer)) {
        Ok(()) => Ok(None),
        Err(Stop::Fault(fault)) => Ok(Some(fault)),
        Err(Stop::Failed(failure)) if failure.is(Severity::Error) => Ok(Some("your answer must be written out".into())),
        Err(Stop::Failed(failure)) => Err(failure.unplaced()),
    }
}

fn is_brackets(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Game(_) | Kind::Labelled(..))
}

struct Judge<'a>(&'a mut Interpreter);

impl Judge<'_> {
    fn answer(&mut self, &Answer { tree, question, truth, takes_positions }: &Answer) -> Judged<()> {
        let is_copy = question.is_some_and(|question| Outlines::are_alike(question, tree));
        match self.member(tree, takes_positions) {
            Err(Stop::Fault(_)) if self.is_printed(tree, truth)? => return Ok(()),
            Err(Stop::Fault(_)) if is_copy => return Err(Stop::Fault(COPY.into())),
            judged => judged?,
        }
        let Some(question) = question else { return Ok(()) };
        if !is_brackets(tree) {
            return require(!is_copy || self.is_printed(tree, truth)? || self.is_printed(question, truth)?, COPY);
        }
        // Brackets that are canonical already are their own answer, unless their value has a name.
        let value = self.value(tree)?;
        let is_name =
            |printed: Expr| !is_brackets(&printed) && !matches!(printed.kind, Kind::Prefix(Prefix::Switch, _));
        let needs_name = is_brackets(question)
            && self.member(question, false).is_ok()
            && self.printed(&value, usize::MAX)?.is_some_and(is_name);
        require(!needs_name, &format!("{COPY}: give the name of its value"))
    }

    fn value(&mut self, expr: &Expr) -> Run<Value> {
        static PLAIN: Extensions = Extensions { statement: |_, _| fail("this is no value"), assignment: |_, _, _| {} };
        let names = self.0.globals.names.clone();
        compile::evaluate(self.0, expr, &names, &PLAIN, false)
    }

    fn builtin(&mut self, name: &str, argument: &Value) -> Run<Value> {
        let function = (self.0.language.builtin)(name).unwrap_or_default();
        self.0.call(&function, [argument.clone()])
    }

    /// What cgt prints for the value, if that takes at most so many bytes and can be read.
    fn printed(&mut self, value: &Value, most: usize) -> Run<Option<Expr>> {
        self.printed_in(Notation::Text, value, most)
    }

    fn printed_in(&mut self, notation: Notation, value: &Value, most: usize) -> Run<Option<Expr>> {
        let value = self.0.printable(value)?;
        let (text, _) = Writer::shortened(&self.0.engine, notation, most, |writer| display::write(writer, &value))?;
        Ok(parsed(&text))
    }

    /// Whether it is written as cgt prints the `truth`, or else its own value.
    fn is_printed(&mut self, expr: &Expr, truth: Option<&Value>) -> Run<bool> {
        /// No format takes this many times as many bytes as another. A short call may have a value too long to print.
        const SLACK: usize = 30;
        let value = match truth.cloned().map_or_else(|| self.value(expr), Ok) {
            Err(failure) if failure.is(Severity::Error) => return Ok(false),
            value => value?,
        };
        let most = SLACK * (1 + (expr.span.end - expr.span.start) as usize);
        for notation in [Notation::Text, Notation::Unicode, Notation::Latex] {
            if self.printed_in(notation, &value, most)?.is_some_and(|printed| Outlines::are_same(&printed, expr)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it is a name of the notation, such as `P`, `over` or `tiny`, that has not been given another meaning.
    fn is_notation(&self, name: &str) -> bool {
        let globals = &self.0.globals;
        globals.get(&globals.names, name).is_none_or(|value| matches!(value, Value::Unset))
            && match (self.0.language.builtin)(name) {
                Some(Value::Builtin(builtin)) => ["tiny", "miny", "atom"].contains(&builtin.name),
                other => other.is_some() || NOTATION.contains(&name),
            }
    }

    /// Brackets with just the options that they are written with.
    fn tree(&mut self, expr: &Expr) -> Judged<Position> {
        let Kind::Game([left, right]) = &expr.kind else {
            let value = self.simplest(expr).and_then(|()| Ok(self.value(expr)?))?;
            return Ok(self.0.position_from(&value, Provenance::WRITTEN)?);
        };
        let mut side =
            |options: &[Expr]| options.iter().map(|option| with_stack(|| self.tree(option))).collect::<Judged<_>>();
        let sides = [side(left)?, side(right)?];
        Ok(self.0.search(|search| search.form(sides))?)
    }

    /// A whole answer, or a member of one.
    fn member(&mut self, expr: &Expr, takes_positions: bool) -> Judged<()> {
        let makes_position = |kind: &Kind| match kind {
            Kind::Call(callee, _) => !matches!(&callee.kind, Kind::Name(name) if self.is_notation(name)),
            _ => false,
        };
        match &expr.kind {
            _ if let Some(("misere_form", [spelling])) = expr.as_call()
                && let Kind::Text(spelling) = &spelling.value.kind =>
            {
                let form = self.value(expr)?;
                let compact = self.builtin("compact", &form)?;
                require(misere_form::spelling(&compact) == Some(spelling), UNFINISHED)
            }
            _ if let Some(("misere_form", [game, universe])) = expr.as_call() => {
                self.vocabulary(&game.value).and_then(|()| self.vocabulary(&universe.value))?;
                let form = self.value(expr)?;
                let tree = self.tree(&game.value)?;
                let is_simplest =
                    form.as_object().map(|form| self.0.search(|search| search.has_tree_of(&tree, form))).transpose()?;
                require(
                    is_simplest == Some(true),
                    "your answer is not simplified: it has an option that it does not need",
                )
            }
            _ if let Some(("scoring", [game])) = expr.as_call() => {
                self.vocabulary(&game.value)?;
                let written = self.value(expr)?;
                require(
                    takes_positions || self.builtin("value", &written)? == written,
                    "your answer is not simplified: it has an option that it does not need",
                )
            }
            Kind::Chain(first, _) if !takes_positions && matches!(first.as_call(), Some(("scoring", _))) => {
                require(false, "your answer is not simplified: write it as one `scoring(...)`, with all points inside")
            }
            _ if takes_positions && expr.contains(makes_position) => self.position(expr),
            Kind::Collection(collection, members) => with_stack(|| {
                members.iter().try_for_each(|member| match self.member(member, *collection == Collection::Set) {
                    Err(Stop::Fault(_))
                        if matches!(member.kind, Kind::Prefix(..)) && self.is_printed(member, None)? =>
                    {
                        Ok(())
                    }
                    judged => judged,
                })
            }),
            _ => self.vocabulary(expr).and_then(|()| self.simplest(expr)),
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
                    matches!(value, Value::Position(_)) || value.as_graph().is_some() || heap_game(&value).is_some();
                if is_made && !is_function { Ok(()) } else { self.member(expr, false) }
            }
            Kind::Chain(..) | Kind::Collection(..) => expr.parts().iter().try_for_each(|part| self.member(part, true)),
            Kind::Prefix(Prefix::Minus, inner) => self.position(inner),
            _ => self.member(expr, false),
        })
    }

    /// It must have only numerals, signs, brackets, strings and the names of the notation.
    fn vocabulary(&self, expr: &Expr) -> Judged<()> {
        let mut foreign = None;
        expr.walk(&mut |part| {
            foreign = foreign.take().or(match &part.kind {
                Kind::Name(name) => (!self.is_notation(name)).then(|| format!("uses the name `{name}`")),
                Kind::Call(..) => match part.as_call() {
                    Some((name, _)) => (!self.is_notation(name)).then(|| format!("calls `{name}`")),
                    None => Some("calls a function".into()),
                },
                Kind::Number(_) | Kind::Text(_) | Kind::Truth(_) | Kind::Special(..) | Kind::RunTogether(_) => None,
                Kind::Game(_) | Kind::Labelled(..) | Kind::Label(_) | Kind::Sides(..) | Kind::Collection(..) => None,
                Kind::Prefix(..) | Kind::Chain(..) | Kind::Range(_) => None,
                _ => Some("computes its value".into()),
            });
            foreign.is_none()
        });
        foreign.map_or(Ok(()), |how| computed(&how))
    }

    /// Something that has only notation in it must be in the simplest form of its kind.
    fn simplest(&mut self, expr: &Expr) -> Judged<()> {
        self.0.engine.budget.tick().map_err(Failure::from)?;
        with_stack(|| match &expr.kind {
            Kind::Text(_) | Kind::Truth(_) => Ok(()),
            Kind::Range(ends) => ends.iter().try_for_each(|end| self.simplest(end)),
            Kind::Chain(..) | Kind::Prefix(..) if expr.contains(surreal::is_omega) => self.surreal(expr),
            _ => self.game(expr),
        })
    }

    /// A star before what is no numeral: a transfinite heap, or a misère form, which has just one reduced form.
    fn heap(&mut self, star: &Expr, size: &Expr) -> Judged<()> {
        match &size.kind {
            Kind::Collection(..) => require(self.is_printed(star, None)?, UNFINISHED),
            _ => require(size.contains(surreal::is_omega), UNFINISHED).and_then(|()| self.simplest(size)),
        }
    }
}
