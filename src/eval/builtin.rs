//! What a built-in function is, and how it is called. The functions themselves are rows in `src/builtins`.

use super::compile::gathering::Needs;
use super::function::{arrange, missing_argument};
use super::{Interpreter, Run, Value};
use crate::position::Provenance;
use smallvec::SmallVec;
use std::any::Any;

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    /// A name ending in `?` is optional. A first name ending in `...` takes all arguments without names.
    pub parameters: &'static [&'static str],
    pub summary: &'static str,
    pub aliases: &'static [&'static str],
    /// What someone might search for who does not know the name.
    pub words: &'static str,
    /// Code, and what it prints. A test runs them all.
    pub examples: &'static [(&'static str, &'static str)],
    pub reading: Reading,
    pub gives: Gives,
    /// Whether it works on numbers or nimbers, so that a position stands for its value.
    pub is_arithmetic: bool,
    /// What it needs of a comprehension that is its only argument.
    pub needs: Needs,
    tag: Option<&'static (dyn Any + Sync)>,
    pub run: fn(&mut Call) -> Run<Value>,
}

/// What a function makes of the brackets and sums in its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Values,
    AsWritten,
    /// As written, for misère play.
    Misere,
    /// As its summands, which are kept as written if the call itself is.
    Summands,
    /// The first is not just evaluated, but explained.
    Explained,
}

/// Where the numbers and games in a function's result come from, which misère play needs to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// It works them out, perhaps by reducing a game.
    Results,
    /// They are the canonical forms that it was asked for.
    CanonicalForms,
    /// They are among its arguments, or come from [`Call::apply`] or [`Call::written`].
    Members,
}

/// The parameter that asks for misère play. Where it is true, the other arguments are read as they are written.
pub const MISERE: &str = "misere";

pub struct Call<'a> {
    pub it: &'a mut Interpreter,
    pub builtin: &'static Builtin,
    /// One for each parameter; `Unset` where none was given.
    pub arguments: SmallVec<[Value; 4]>,
    /// What a variadic first parameter took.
    pub rest: SmallVec<[Value; 4]>,
    /// That of the arguments together, and that of the result.
    pub provenance: Provenance,
    pub made: Provenance,
}

pub const fn function(
    name: &'static str,
    parameters: &'static [&'static str],
    summary: &'static str,
    run: fn(&mut Call) -> Run<Value>,
) -> Builtin {
    Builtin {
        name,
        parameters,
        summary,
        aliases: &[],
        words: "",
        examples: &[],
        reading: Reading::Values,
        gives: Gives::Results,
        is_arithmetic: false,
        needs: Needs::Everything,
        tag: None,
        run,
    }
}

impl Builtin {
    pub const fn also(self, aliases: &'static [&'static str]) -> Builtin {
        Builtin { aliases, ..self }
    }

    pub const fn reading(self, reading: Reading) -> Builtin {
        Builtin { reading, ..self }
    }

    pub const fn gives(self, gives: Gives) -> Builtin {
        Builtin { gives, ..self }
    }

    pub const fn needs(self, needs: Needs) -> Builtin {
        Builtin { needs, ..self }
    }

    pub const fn words(self, words: &'static str) -> Builtin {
        Builtin { words, ..self }
    }

    pub const fn examples(self, examples: &'static [(&'static str, &'static str)]) -> Builtin {
        Builtin { examples, ..self }
    }

    /// Attaches something that a feature wants to know of this function, such as how `explain` sets it out.
    pub const fn tagged(self, tag: &'static (dyn Any + Sync)) -> Builtin {
        Builtin { tag: Some(tag), ..self }
    }

    pub fn tag<T: Any>(&self) -> Option<&'static T> {
        (self.tag? as &dyn Any).downcast_ref()
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.first().is_some_and(|first| first.ends_with('.'))
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().map(|parameter| parameter.trim_end_matches('?'))
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.join(", "))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }
}

pub(super) fn call(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    start: usize,
    names: &[String],
    provenance: Provenance,
) -> Run<Value> {
    let mut rest = SmallVec::new();
    if builtin.is_variadic() {
        rest.extend(it.frames.stack.drain(start..it.frames.stack.len() - names.len()));
    }
    if names.is_empty() && it.frames.stack.len() - start <= builtin.parameters.len() {
        it.frames.stack.resize_with(start + builtin.parameters.len(), || Value::Unset);
    } else {
        arrange(it, &builtin.parameter_names().collect::<Vec<_>>(), start, names, &|| builtin.signature())?;
    }
    let mut arguments: SmallVec<[Value; 4]> = it.frames.stack.drain(start..).collect();
    for position in
        arguments.iter_mut().filter(|argument| matches!(argument, Value::Position(..)) && builtin.is_arithmetic)
    {
        *position = it.evaluated(position)?;
    }
    let mut parameters = builtin.parameters.iter().zip(&arguments);
    if let Some((name, _)) =
        parameters.find(|(name, value)| matches!(value, Value::Unset) && !name.ends_with(['?', '.']))
    {
        return missing_argument(&builtin.signature(), name);
    }
    arguments.iter().chain(&rest).try_for_each(|argument| it.handle(argument))?;
    let made = match builtin.gives {
        Gives::Results => Provenance::UNKNOWN,
        Gives::CanonicalForms => Provenance::WRITTEN,
        Gives::Members => provenance,
    };
    let mut call = Call { it, builtin, arguments, rest, provenance, made };
    let result = (builtin.run)(&mut call);
    call.it.frames.made = call.made;
    result
}
