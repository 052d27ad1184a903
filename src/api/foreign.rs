//! Functions and rulesets of the program that has the session, as values that scripts can call.

use super::crossing::{given, packed, taken};
use super::{Calculator, Value};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::kind::{Abilities, Kind, Stored};
use crate::language::eval::provenance::Traced;
use crate::language::eval::scripted::move_names;
use crate::language::eval::scripted::terms::Sum;
use crate::language::eval::{self, Interpreter, Run, compile};
use crate::language::event::view::Mover;
use crate::language::event::{Cause, Error};
use crate::language::render::Writer;
use crate::language::script::stored;
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::search::{Nature, Provenance};
use crate::theory::short::Engine;
use std::hash::{Hash, Hasher};

pub type Body = Box<dyn Fn(&mut Calculator, Vec<Value>) -> Result<Value, Error> + Send + Sync>;

pub struct Foreign {
    pub name: String,
    pub body: Body,
}

/// A function is the same only as itself.
impl PartialEq for Foreign {
    fn eq(&self, other: &Foreign) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Foreign {}

impl Hash for Foreign {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Kind for Foreign {
    fn name(&self) -> &'static str {
        "function"
    }

    fn abilities(&self) -> Abilities {
        Abilities::CALLABLE
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        crate::language::kinds::text::write_bare(writer, &format!("<function {}>", self.name))
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, _: &mut dyn FnMut(&eval::Value)) {}

    fn calls_out(&self) -> bool {
        true
    }

    fn call(&self, it: &mut Interpreter, arguments: &[eval::Value]) -> Run<Option<eval::Value>> {
        let result = call_out(it, arguments.iter(), it.operands(), &self.body, taken)?;
        Ok(Some(it.give(result)))
    }
}

/// Calls the program's code, outside the session's account, and has `take` bring the result into it.
#[inline]
fn call_out<'a, T, Taken>(
    it: &mut Interpreter,
    arguments: impl Iterator<Item = &'a eval::Value>,
    road: Provenance,
    body: impl FnOnce(&mut Calculator, Vec<Value>) -> Result<T, Error>,
    take: impl FnOnce(&mut Interpreter, &T) -> Run<Taken>,
) -> Run<Taken> {
    it.work_alone()?;
    let limits = it.limits().clone();
    limits.unmetered(|| {
        let arguments = arguments.map(|argument| given(it, argument, road)).collect::<Run<_>>()?;
        let result = it.with_operands(Default::default(), |it| {
            body(&mut Calculator { it, is_outermost: false, has_reduced: road.is_reduced() }, arguments)
        });
        limits.metered(|| result.as_ref().map_or_else(|error| Err(diagnostic(error).into()), |done| take(it, done)))
    })
}

/// How a [ruleset](Calculator::ruleset) is called and played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heading<'a> {
    /// What its positions print as.
    pub name: &'a str,
    /// The names of its parameters.
    pub parameters: &'a [&'a str],
    /// Whether its rules give Left's options and Right's. If not, both have the same.
    pub is_partizan: bool,
    /// Whether play may come back to a position.
    pub is_loopy: bool,
    /// Whether play ends with a score. Its options may then be made by `scores` and `again`.
    pub is_scoring: bool,
}

/// Collects the options that [rules](Calculator::ruleset) give.
pub struct Offers {
    /// Left's options, Right's, and the final score.
    sides: [eval::Value; 3],
    provenance: Provenance,
    is_loopy: bool,
}

/// An option of a ruleset. It is borrowed, since rules may give millions.
pub trait Offer {
    /// Shows each of its summands, which are positions or games.
    fn summands(&self, visit: &mut impl FnMut(&Value));
}

impl Offer for Value {
    fn summands(&self, visit: &mut impl FnMut(&Value)) {
        visit(self);
    }
}

impl Offers {
    /// Gives one player's options, and the names of the moves if they have any. Impartial rules give only Left's.
    ///
    /// # Errors
    /// If one is of another session, or a limit is reached.
    pub fn give(
        &mut self,
        calculator: &mut Calculator,
        player: Mover,
        options: &[impl Offer],
        names: &[Value],
    ) -> Result<(), Error> {
        let list = |it: &mut Interpreter| {
            it.reserve_values(options.len())?;
            let (mut values, names) = (Vec::with_capacity(options.len()), if it.wants_names() { names } else { &[] });
            for (place, option) in options.iter().enumerate() {
                let mut value = offered(it, option, self.is_loopy)?;
                if let Some(name) = names.get(place) {
                    value = taken(it, name).and_then(|name| move_names::named(it, &[value, name], None))?;
                }
                self.provenance = self.provenance.and(value.1);
                values.push(value.0);
            }
            self.sides[player as usize] = values.into();
            Ok(())
        };
        calculator.statement(list, |_, ()| Ok(()))
    }

    /// For a scoring game, gives what is added if play ends here: a number, or a list of two if it matters who is to move.
    ///
    /// # Errors
    /// If it is of another session.
    pub fn ends_with(&mut self, calculator: &mut Calculator, score: &Value) -> Result<(), Error> {
        calculator.statement(|it| taken(it, score).map(|(score, _)| self.sides[2] = score), |_, ()| Ok(()))
    }
}

#[inline]
fn offered(it: &mut Interpreter, option: &impl Offer, takes_loopy: bool) -> Run<Traced> {
    let mut total = Ok(None::<Traced>);
    option.summands(&mut |summand| {
        let Ok(sum) = &mut total else { return };
        match (packed(it, summand, takes_loopy), &mut *sum) {
            (Ok(first), None) => *sum = Some(first),
            (Ok(more), Some(sum)) if matches!(more.0, eval::Value::Terms(_)) && Sum::takes(&sum.0) => {
                Sum::add(sum, &more)
            }
            (Ok(more), Some(sum)) => {
                total = it.combine_any(Operator::Add, std::mem::take(sum), &more, Provenance::UNKNOWN).map(Some)
            }
            (Err(failure), _) => total = Err(failure),
        }
    });
    Ok(total?.unwrap_or((eval::Value::Integer(0), Provenance::WRITTEN)))
}

pub fn ruleset(
    it: &mut Interpreter,
    &Heading { name, parameters, is_partizan, is_loopy, is_scoring }: &Heading,
    rules: impl Fn(&mut Calculator, Vec<Value>, &mut Offers) -> Result<(), Error> + Send + Sync + 'static,
) -> Run<eval::Value> {
    stored::insist_on_name(name)?;
    let nature = match (is_loopy, is_scoring) {
        (true, true) => return eval::fail("play in a scoring game must end, so it cannot be loopy"),
        (true, _) => Nature::Loopy,
        (_, true) => Nature::Scoring,
        _ => Nature::Short,
    };
    let list = move |it: &mut Interpreter, arguments: &mut [Traced]| {
        let mut offers = Offers {
            sides: [eval::Value::EMPTY_LIST, eval::Value::EMPTY_LIST, eval::Value::Integer(0)],
            provenance: Provenance::WRITTEN,
            is_loopy,
        };
        let body = |calculator: &mut Calculator, arguments| rules(calculator, arguments, &mut offers);
        call_out(it, arguments.iter().map(|(value, _)| value), Provenance::UNKNOWN, body, |_, ()| Ok(()))?;
        Ok((offers.sides.into_iter().collect(), offers.provenance))
    };
    compile::foreign_ruleset(it, (name, parameters), (is_partizan, nature), it.language.extensions, Box::new(list))
}

fn diagnostic(error: &Error) -> Diagnostic {
    let severity = match error.cause() {
        Cause::Limit => Severity::Limit,
        Cause::Interrupted => Severity::Interrupted,
        _ => Severity::Error,
    };
    Diagnostic { severity, help: error.help().map(Into::into), ..Diagnostic::new(error.message()) }
}
