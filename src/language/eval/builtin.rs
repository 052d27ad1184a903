//! What a built-in function is, and how it is called. The functions themselves are rows in `src/builtins`.

use super::function::{arrange, missing_argument};
use super::types::{Parameter, Type};
use super::{Interpreter, Run, Value};
use crate::search::Provenance;
use itertools::Itertools;
use smallvec::SmallVec;
use std::any::Any;
use std::borrow::Cow;

/// With one argument, that is given twice.
pub type OnWords = fn(i64, i64) -> Option<i64>;
/// It gets its arguments in any form, and `Unset` for those that are missing.
pub type OnSmall = fn(&Interpreter, &Value, &Value, &Value) -> Option<Value>;

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    /// A name ending in `?` is optional. A first name ending in `...` takes all arguments without names.
    pub parameters: &'static [Parameter],
    pub result: Type,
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
    /// Whether it has no effect, and reads nothing but its arguments. Only such a function is left to other threads.
    pub is_pure: bool,
    /// Whether it takes its arguments in [packed](super::value::packed) forms too. It then counts its own work.
    takes_packed: bool,
    /// How many arguments it must have.
    required: u8,
    is_variadic: bool,
    /// Its cases for so many machine integers, and for small boards, graphs or lists, which the machine calls directly.
    /// `run` is for all else, and where they give nothing.
    pub(super) on_words: (u8, OnWords),
    pub(super) on_small: Option<OnSmall>,
    tag: Option<&'static (dyn Any + Sync)>,
    pub run: fn(&mut Call) -> Run<Value>,
}

/// What a function needs of a list. It is given a shorter one with the same answer, and judges any odd item itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Everything,
    /// The first item that is not this truth.
    FirstOtherThan(bool),
    Sum,
    Least,
    Greatest,
    Distinct,
}

/// What a function makes of the brackets and sums in its arguments.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reading {
    #[default]
    Values,
    AsWritten,
    /// As written, for misère play.
    Misere,
    /// As written where they are loopy, so that kos are kept.
    Kos,
    /// As scoring games.
    Scores,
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
    pub arguments: Arguments<'a>,
    /// What a variadic first parameter took.
    pub rest: &'a [&'a Value],
    /// That of the arguments together, and that of the result.
    pub provenance: Provenance,
    pub made: Provenance,
}

#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [&'a Value]);

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub fn get(self, index: usize) -> &'a Value {
        self.0.get(index).copied().unwrap_or(&Value::Unset)
    }
}

impl std::ops::Index<usize> for Arguments<'_> {
    type Output = Value;

    #[inline(always)]
    fn index(&self, index: usize) -> &Value {
        self.get(index)
    }
}

const fn ends_in((parameter, _): Parameter, sign: u8) -> bool {
    matches!(parameter.as_bytes(), [.., last] if *last == sign)
}

/// The start of a row, which is a [`Builtin`] once it is told what to run.
pub struct Signature(&'static str, &'static [Parameter], Type, &'static str);

pub const fn function(name: &'static str, parameters: &'static [Parameter], result: Type) -> Signature {
    Signature(name, parameters, result, "")
}

impl Signature {
    pub const fn says(self, summary: &'static str) -> Signature {
        Signature(self.0, self.1, self.2, summary)
    }

    pub const fn runs(self, run: fn(&mut Call) -> Run<Value>) -> Builtin {
        let Signature(name, parameters, result, summary) = self;
        assert!(!summary.is_empty(), "a row says what its function does");
        let (is_variadic, mut required) = (!parameters.is_empty() && ends_in(parameters[0], b'.'), parameters.len());
        while required > 0 && (ends_in(parameters[required - 1], b'?') || ends_in(parameters[required - 1], b'.')) {
            required -= 1;
        }
        Builtin {
            is_pure: true,
            on_words: (0, |_, _| None),
            on_small: None,
            takes_packed: false,
            required: required as u8,
            is_variadic,
            name,
            parameters,
            result,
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

    pub const fn impure(self) -> Builtin {
        Builtin { is_pure: false, ..self }
    }

    pub const fn on_words(self, count: u8, case: OnWords) -> Builtin {
        Builtin { on_words: (count, case), ..self }
    }

    pub const fn on_small(self, case: OnSmall) -> Builtin {
        Builtin { on_small: Some(case), ..self }
    }

    /// Its result, if it has such a case for so many arguments, of which these are the first and the last.
    #[inline(always)]
    pub(super) fn of_words(&self, count: u8, first: &Value, last: &Value) -> Option<i64> {
        if self.on_words.0 == count
            && let (&Value::Integer(a), &Value::Integer(b)) = (first, last)
        {
            (self.on_words.1)(a, b)
        } else {
            None
        }
    }

    /// The provenance of its result, unless it says otherwise.
    #[inline(always)]
    pub(super) fn made(&self, given: Provenance) -> Provenance {
        match self.gives {
            Gives::Results => Provenance::UNKNOWN,
            Gives::CanonicalForms => Provenance::WRITTEN,
            Gives::Members => given,
        }
    }

    pub const fn packed(self) -> Builtin {
        Builtin { takes_packed: true, ..self }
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

    #[cfg(test)]
    pub fn has_small_case(&self) -> bool {
        self.on_small.is_some()
    }

    pub fn is_variadic(&self) -> bool {
        self.is_variadic
    }

    /// Whether so many arguments without names need no arranging, and no leave to call it.
    pub(super) fn takes_plainly(&self, count: usize) -> bool {
        self.is_pure
            && (self.required.into()..=self.parameters.len()).contains(&if self.is_variadic { 0 } else { count })
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().map(|(name, _)| name.trim_end_matches('?'))
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.iter().map(|(name, _)| name).join(", "))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }
}

/// Calls a built-in function with arguments that it [takes plainly](Builtin::takes_plainly).
#[inline(always)]
pub(super) fn call_plainly(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    given: &[&Value],
    provenance: Provenance,
) -> Run<Value> {
    if !builtin.takes_packed && !given.iter().all(|value| matches!(value, Value::Integer(_))) {
        return with_general(it, builtin, given, provenance);
    }
    run_plainly(it, builtin, given, provenance)
}

#[inline(never)]
fn with_general(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    given: &[&Value],
    provenance: Provenance,
) -> Run<Value> {
    if given.iter().any(|value| value.is_packed() || builtin.is_arithmetic && matches!(value, Value::Position(_))) {
        return arranged(it, builtin, given, &[], provenance);
    }
    given.iter().try_for_each(|value| it.handle(value))?;
    run_plainly(it, builtin, given, provenance)
}

#[inline(always)]
fn run_plainly(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    given: &[&Value],
    provenance: Provenance,
) -> Run<Value> {
    let (arguments, rest) = if builtin.is_variadic { (&[][..], given) } else { (given, &[][..]) };
    run(it, builtin, arguments, rest, provenance)
}

/// Calls a built-in function, whose last arguments have `names`.
#[inline]
pub(super) fn call(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    given: &[&Value],
    names: &[String],
    provenance: Provenance,
) -> Run<Value> {
    // A name that only says which parameter is next changes nothing.
    let are_in_order = || {
        let parameters =
            builtin.parameters.get(given.len() - names.len()..given.len()).filter(|_| !builtin.is_variadic);
        parameters.is_some_and(|own| own.iter().zip(names).all(|(own, name)| own.0.trim_end_matches('?') == name))
    };
    if !builtin.takes_plainly(given.len()) || !names.is_empty() && !are_in_order() {
        return arranged(it, builtin, given, names, provenance);
    }
    let arguments = Arguments(given);
    let quick = match (builtin.on_small, given) {
        (Some(small), _) if given.len() <= 3 => small(it, &arguments[0], &arguments[1], &arguments[2]),
        (_, [first, .., last] | [first @ last]) => {
            builtin.of_words(given.len().min(3) as u8, first, last).map(Value::Integer)
        }
        _ => None,
    };
    match quick {
        Some(result) => Ok(it.give((result, builtin.made(provenance)))),
        None => call_plainly(it, builtin, given, provenance),
    }
}

#[inline(always)]
fn run(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    arguments: &[&Value],
    rest: &[&Value],
    provenance: Provenance,
) -> Run<Value> {
    let made = builtin.made(provenance);
    let mut call = Call { it, builtin, arguments: Arguments(arguments), rest, provenance, made };
    let result = (builtin.run)(&mut call);
    call.it.frames.made = call.made;
    result
}

#[inline(never)]
fn arranged(
    it: &mut Interpreter,
    builtin: &'static Builtin,
    given: &[&Value],
    names: &[String],
    provenance: Provenance,
) -> Run<Value> {
    if !builtin.is_pure && it.solver.is_speculating {
        it.work_alone()?;
    }
    let count = if builtin.is_variadic { given.len() - names.len() } else { 0 };
    let mut prepared = SmallVec::<[Cow<Value>; 4]>::new();
    for (place, &value) in given.iter().enumerate() {
        let is_evaluated = builtin.is_arithmetic
            && place >= count
            && (matches!(value, Value::Position(_)) || value.is_packed_position());
        let value = if builtin.takes_packed && !is_evaluated { Cow::Borrowed(value) } else { it.unpacked(value)? };
        it.handle(&value)?;
        prepared.push(if is_evaluated { Cow::Owned(it.evaluated(&value)?) } else { value });
    }
    let (rest, mut arguments): (SmallVec<[&Value; 4]>, SmallVec<[&Value; 4]>) =
        (prepared[..count].iter().map(AsRef::as_ref).collect(), prepared[count..].iter().map(AsRef::as_ref).collect());
    if !names.is_empty() || arguments.len() > builtin.parameters.len() {
        let parameters: SmallVec<[&str; 4]> = builtin.parameter_names().collect();
        arguments = arrange(&parameters, arguments, names, &Value::Unset, &|| builtin.signature())?;
    }
    let is_missing = |&(place, (name, _)): &(usize, &Parameter)| {
        matches!(Arguments(&arguments)[place], Value::Unset) && !name.ends_with(['?', '.'])
    };
    match builtin.parameters[..builtin.required.into()].iter().enumerate().find(is_missing) {
        Some((_, (name, _))) => missing_argument(&builtin.signature(), name),
        None => run(it, builtin, &arguments, &rest, provenance),
    }
}

impl Call<'_> {
    /// Goes on with other arguments.
    pub fn with<T>(&mut self, arguments: &[&Value], rest: &[&Value], work: impl FnOnce(&mut Call) -> T) -> T {
        let Call { builtin, provenance, made, .. } = *self;
        let mut call = Call { it: self.it, builtin, arguments: Arguments(arguments), rest, provenance, made };
        let done = work(&mut call);
        self.made = call.made;
        done
    }

    /// Goes on with the first argument replaced by its value, if it is a position.
    pub fn evaluated(&mut self, work: impl FnOnce(&mut Call) -> Run<Value>) -> Run<Value> {
        let value = super::arguments::blame(0, self.it.evaluated(&self.arguments[0]))?;
        let arguments: SmallVec<[&Value; 4]> =
            [&value].into_iter().chain(self.arguments.0.iter().skip(1).copied()).collect();
        self.with(&arguments, self.rest, work)
    }

    /// Goes on with the arguments in their general forms.
    #[inline(never)]
    pub fn unpacked(&mut self, work: fn(&mut Call) -> Run<Value>) -> Run<Value> {
        let (arguments, rest) = (self.arguments.0, self.rest);
        let general =
            arguments.iter().chain(rest).map(|value| self.it.unpacked(value)).collect::<Run<SmallVec<[_; 4]>>>()?;
        general.iter().try_for_each(|value| self.it.handle(value))?;
        let general: SmallVec<[&Value; 4]> = general.iter().map(AsRef::as_ref).collect();
        self.with(&general[..arguments.len()], &general[arguments.len()..], work)
    }
}
