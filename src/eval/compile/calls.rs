//! Compiling calls, and pointing errors at the argument at fault.

use super::Compiler;
use super::as_written::sum_as_written;
use crate::diagnostic::{Blame, Span};
use crate::eval::builtin::{MISERE, Reading};
use crate::eval::function::apply;
use crate::eval::{Builtin, Code, Failure, Interpreter, Locate, Run, Value, display};
use crate::position::Provenance;
use crate::syntax::place_in_string;
use crate::syntax::tree::{Argument, Collection, Expr, Kind};

/// An argument as written.
struct Written {
    code: Code,
    span: Span,
    is_string: bool,
    /// Where the members are, if it is a list written in place.
    members: Vec<Span>,
}

pub struct Site {
    arguments: Vec<Written>,
    /// The names of the last arguments.
    pub names: Vec<String>,
    keeping: Option<Keeping>,
    /// Where the call is.
    span: Span,
    place: Provenance,
}

/// An argument, and its name if it has one.
pub type Given<'a> = (Option<&'a str>, &'a Expr);

pub fn given(arguments: &[Argument]) -> Vec<Given<'_>> {
    arguments.iter().map(|Argument { name, value }| (name.as_ref().map(|(name, _)| name.as_str()), value)).collect()
}

/// When a call reads its arguments as they are written, provided that its name still means the built-in function.
#[derive(Clone, Copy)]
pub struct Keeping {
    pub builtin: &'static Builtin,
    /// The argument that says whether play is misère, unless they are always read so.
    flag: Option<usize>,
}

impl Keeping {
    pub fn of(builtin: &'static Builtin, arguments: &[Given]) -> Option<Keeping> {
        if matches!(builtin.reading, Reading::AsWritten | Reading::Misere) {
            return Some(Keeping { builtin, flag: None });
        }
        let parameter = builtin.parameter_names().position(|name| name == MISERE)?;
        let is_flag = |(index, (name, _)): (usize, &Given)| name.map_or(index == parameter, |name| name == MISERE);
        Some(Keeping { builtin, flag: Some(arguments.iter().enumerate().position(is_flag)?) })
    }
}

impl Compiler<'_> {
    /// The built-in function that an expression names, unless the user has given the name a value.
    pub fn builtin_named(&self, callee: &Expr) -> Option<&'static Builtin> {
        let Kind::Name(name) = &callee.kind else { return None };
        if let Value::Builtin(builtin) = (self.it.language.builtin)(name)? { Some(builtin) } else { None }
    }

    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Run<Code> {
        let (builtin, is_kept_sum, callee) = (self.builtin_named(callee), self.may_keep_form, self.compile(callee)?);
        let site = self.site(builtin, &given(arguments), span)?;
        Ok(Code::new(move |it| {
            let (callee, start) = (callee.run(it)?, it.frames.stack.len());
            let result = match is_kept_sum {
                true => site.sum(it, &callee, start),
                false => site.push(it, &callee).and_then(|given| site.apply(it, &callee, start, given)),
            };
            it.frames.stack.truncate(start);
            result
        }))
    }

    /// A call by a name that asks for working, unless it has been given another meaning by the time that this runs.
    pub(super) fn explaining_call(&mut self, call: &Expr, callee: &Expr, arguments: &[Argument]) -> Run<Code> {
        let (meaning, plain) = (self.compile(callee)?, self.call(callee, arguments, call.span)?);
        let explained = (self.extensions.statement)(self, call)?;
        Ok(Code::new(move |it| match meaning.run(it)? {
            Value::Builtin(builtin) if builtin.reading == Reading::Explained => explained.run(it),
            _ => plain.run(it),
        }))
    }

    pub fn site(&mut self, builtin: Option<&'static Builtin>, arguments: &[Given], span: Span) -> Run<Site> {
        let keeping = builtin.and_then(|builtin| Keeping::of(builtin, arguments));
        let mut site = Site { arguments: Vec::new(), names: Vec::new(), keeping, span, place: self.it.site(span) };
        let may_keep_form = keeping.is_some() || self.may_keep_form;
        for &(name, value) in arguments {
            let members = if let Kind::Collection(Collection::List, members) = &value.kind {
                members.iter().map(|member| member.span).collect()
            } else {
                Vec::new()
            };
            self.may_keep_form = may_keep_form;
            site.arguments.push(Written {
                code: self.compile(value)?,
                span: value.span,
                is_string: matches!(value.kind, Kind::Text(_)),
                members,
            });
            site.names.extend(name.map(String::from));
        }
        self.may_keep_form = false;
        Ok(site)
    }
}

impl Site {
    /// Only for locating errors, in a call whose one argument is worked out elsewhere.
    pub(super) fn of_computed(argument: Span, span: Span, place: Provenance) -> Site {
        let code = Code::Constant(Value::Nothing);
        let written = Written { code, span: argument, is_string: false, members: Vec::new() };
        Site { arguments: vec![written], names: Vec::new(), keeping: None, span, place }
    }

    /// Calls it on the arguments that lie on the stack from `start`, and have the provenance `given`.
    #[inline]
    pub(super) fn apply(&self, it: &mut Interpreter, callee: &Value, start: usize, given: Provenance) -> Run<Value> {
        let result =
            apply(it, callee, start, &self.names, given).map_err(|failure| self.locate(it, failure, callee, start));
        it.frames.made = it.frames.made.or_at(self.place);
        result
    }

    /// A call of `sum` inside an argument that may be read as it is written.
    fn sum(&self, it: &mut Interpreter, callee: &Value, start: usize) -> Run<Value> {
        let outer = it.frames.as_written;
        it.frames.as_written &= matches!(callee, Value::Builtin(called) if called.reading == Reading::Summands);
        let given = self.push(it, callee);
        let (is_kept, given) = (std::mem::replace(&mut it.frames.as_written, outer) && self.names.is_empty(), given?);
        let terms = it.frames.stack[start..].to_vec();
        match is_kept.then(|| it.with_operands(given, |it| sum_as_written(it, &terms))).transpose().at(self.span)? {
            Some(Some(sum)) => Ok(sum),
            _ => self.apply(it, callee, start, given),
        }
    }

    /// The values of the arguments, each with its place, and their provenance.
    pub fn arguments(&self, it: &mut Interpreter, callee: &Value) -> Run<(Vec<(Value, Span)>, Provenance)> {
        let start = it.frames.stack.len();
        let pushed = self.push(it, callee);
        let values =
            it.frames.stack.split_off(start).into_iter().zip(self.arguments.iter().map(|argument| argument.span));
        pushed.map(|given| (values.collect(), given))
    }

    /// Puts the arguments on the stack, and gives their provenance.
    #[inline]
    fn push(&self, it: &mut Interpreter, callee: &Value) -> Run<Provenance> {
        let Some(Keeping { builtin, flag }) = self.keeping else {
            return self.arguments.iter().try_fold(Provenance::WRITTEN, |given, argument| {
                let value = argument.code.run(it)?;
                let provenance = crate::eval::provenance::of(&value, argument.code.road(it));
                it.frames.stack.push(value);
                Ok(given.and(provenance))
            });
        };
        let is_builtin = matches!(callee, Value::Builtin(called) if std::ptr::eq(*called, builtin));
        let outer = std::mem::replace(&mut it.frames.as_written, false);
        let pushed = self.push_as_written(it, is_builtin, flag.filter(|_| is_builtin));
        it.frames.as_written = outer;
        pushed
    }

    /// The flag is evaluated first, since the other arguments depend on it.
    fn push_as_written(&self, it: &mut Interpreter, is_builtin: bool, flag: Option<usize>) -> Run<Provenance> {
        let flag_value = flag.map(|index| self.arguments[index].code.run(it)).transpose()?;
        it.frames.as_written = is_builtin && flag_value.as_ref().is_none_or(|flag| *flag == Value::Truth(true));
        self.arguments.iter().enumerate().try_fold(Provenance::WRITTEN, |given, (index, argument)| {
            let (value, provenance) = match &flag_value {
                Some(value) if flag == Some(index) => (value.clone(), Provenance::WRITTEN),
                _ => argument.code.traced(it)?,
            };
            it.frames.stack.push(value);
            Ok(given.and(provenance))
        })
    }

    #[cold]
    pub(super) fn locate(&self, it: &Interpreter, mut failure: Failure, callee: &Value, start: usize) -> Failure {
        let Some(error) = &mut failure.0 else { return failure };
        if let (Value::Function(closure), false) = (callee, error.labels.is_empty()) {
            let function = &closure.function;
            let arguments = it.frames.stack.iter().skip(start).take(function.parameters.len());
            error.add_call(|| display::brief_call(it, function.title(), arguments), self.span, it.frames.depth == 0);
        }
        let blamed = error.blame.take().and_then(|blame| self.blamed(it, blame, callee));
        failure.or_at(blamed.unwrap_or(self.span))
    }

    fn blamed(&self, it: &Interpreter, blame: Blame, callee: &Value) -> Option<Span> {
        let positional = self.arguments.len() - self.names.len();
        let written = match callee {
            Value::Builtin(builtin) if blame.argument >= positional => {
                let name = builtin.parameter_names().nth(blame.argument)?;
                &self.arguments[positional + self.names.iter().position(|given| given == name)?]
            }
            _ => self.arguments.get(blame.argument)?,
        };
        let part = blame.part.and_then(|part| match written.is_string {
            true => {
                let span = written.span;
                let place = place_in_string(it.output.source(span).slice(span), part)?;
                Some(Span { start: span.start + place.start as u32, end: span.start + place.end as u32, ..span })
            }
            false => written.members.get(part).copied(),
        });
        Some(part.unwrap_or(written.span))
    }
}
