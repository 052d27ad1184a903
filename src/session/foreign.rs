//! Functions of the program that has the session, as values that scripts can call.

use super::datum::{given, taken};
use super::{Calculator, Datum};
use crate::budget::Computed;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::kind::{Abilities, Kind, Record, Stored};
use crate::eval::{Interpreter, Run, Value};
use crate::event::{Cause, Error};
use crate::render::Writer;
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
        it.work_alone()?;
        let (limits, road) = (it.limits().clone(), it.operands());
        let called = limits.unmetered(|| {
            let arguments = arguments.iter().map(|argument| given(it, argument, road)).collect::<Run<_>>()?;
            let result = it.with_operands(Default::default(), |it| {
                (self.body)(&mut Calculator { it, is_outermost: false, has_reduced: road.is_reduced() }, arguments)
            });
            limits.metered(|| match &result {
                Ok(datum) => taken(it, datum).map(|result| it.give(result)),
                Err(error) => Err(diagnostic(error).into()),
            })
        });
        called.map(Some)
    }
}

fn diagnostic(error: &Error) -> Diagnostic {
    let severity = match error.cause() {
        Cause::Limit => Severity::Limit,
        Cause::Interrupted => Severity::Interrupted,
        _ => Severity::Error,
    };
    Diagnostic { severity, help: error.help().map(Into::into), ..Diagnostic::new(error.message()) }
}
