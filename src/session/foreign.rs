//! Functions and rulesets of the program that has the session, as values that scripts can call.

use super::datum::{given, option, taken};
use super::{Calculator, Datum};
use crate::budget::Computed;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::kind::{Abilities, Kind, Record, Stored};
use crate::eval::provenance::Traced;
use crate::eval::scripted::terms;
use crate::eval::{Interpreter, Run, Value, compile};
use crate::event::{Cause, Error};
use crate::position::Provenance;
use crate::render::Writer;
use crate::script::{self, stored};
use crate::theory::short::Engine;
use std::hash::{Hash, Hasher};

pub type Body = Box<dyn Fn(&mut Calculator, Vec<Datum>) -> Result<Datum, Error> + Send + Sync>;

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
        crate::kinds::text::write_bare(writer, &format!("<function {}>", self.name))
    }

    fn record(&self, _: &mut Record) -> Computed<()> {
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn calls_out(&self) -> bool {
        true
    }

    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        let result = call_out(it, arguments.iter(), it.operands(), &self.body, taken)?;
        Ok(Some(it.give(result)))
    }
}

/// Calls the program's code, outside the session's account, and has `take` bring the result into it.
#[inline]
fn call_out<'a, T>(
    it: &mut Interpreter,
    arguments: impl Iterator<Item = &'a Value>,
    road: Provenance,
    body: &impl Fn(&mut Calculator, Vec<Datum>) -> Result<T, Error>,
    take: impl FnOnce(&mut Interpreter, &T) -> Run<Traced>,
) -> Run<Traced> {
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
    /// Whether its rules give Left's options and Right's. If not, the first are those of both.
    pub is_partizan: bool,
    /// Whether play may come back to a position.
    pub is_loopy: bool,
}

/// One player's options.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Each is a position or a game.
    pub options: Vec<Datum>,
    /// The names of the moves to them, if they have any.
    pub names: Vec<Datum>,
}

pub fn ruleset(
    it: &mut Interpreter,
    &Heading { name, parameters, is_partizan, is_loopy }: &Heading,
    rules: impl Fn(&mut Calculator, Vec<Datum>) -> Result<[Options; 2], Error> + Send + Sync + 'static,
) -> Run<Value> {
    stored::insist_on_name(name)?;
    let take = move |it: &mut Interpreter, sides: &[Options; 2]| {
        let mut joint = Provenance::WRITTEN;
        let mut list = |Options { options, names }: &Options| {
            it.reserve_values(options.len())?;
            let (mut values, names) =
                (Vec::with_capacity(options.len()), if it.wants_names() { &names[..] } else { &[] });
            for (place, datum) in options.iter().enumerate() {
                let mut value = option(it, datum, is_loopy)?;
                if let Some(name) = names.get(place) {
                    value = taken(it, name).and_then(|name| terms::named(it, &[value, name], None))?;
                }
                joint = joint.and(value.1);
                values.push(value.0);
            }
            Ok(Value::from(values))
        };
        let lists = sides[..1 + usize::from(is_partizan)].iter().map(&mut list).collect::<Run<Value>>()?;
        Ok((lists, joint))
    };
    let list = move |it: &mut Interpreter, arguments: &mut [Traced]| {
        call_out(it, arguments.iter().map(|(value, _)| value), Provenance::UNKNOWN, &rules, take)
    };
    compile::foreign_ruleset(it, (name, parameters), [is_partizan, is_loopy], &script::EXTENSIONS, Box::new(list))
}

fn diagnostic(error: &Error) -> Diagnostic {
    let severity = match error.cause() {
        Cause::Limit => Severity::Limit,
        Cause::Interrupted => Severity::Interrupted,
        _ => Severity::Error,
    };
    Diagnostic { severity, help: error.help().map(Into::into), ..Diagnostic::new(error.message()) }
}
