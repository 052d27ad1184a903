//! Calls: matching arguments to parameters, and pointing errors at the argument at fault.

use super::as_written::is_literal;
use super::builtins::{Builtin, Call, MISERE, Reading};
use super::compile::{Code, Compiler};
use super::failure::{Failure, Locate, Run, fail, fail_with_help};
use super::function::{Closure, missing_argument};
use super::{Interpreter, Value};
use crate::diagnostic::{Blame, Diagnostic, Span};
use crate::syntax::ESCAPED;
use crate::syntax::tree::{Argument, Collection, Expr, Kind};

/// An argument as written.
struct Written {
    code: Code,
    span: Span,
    is_string: bool,
    is_literal: bool,
    /// Where the members are, if it is a list written in place.
    members: Vec<Span>,
}

pub struct Site {
    arguments: Vec<Written>,
    /// The names of the last arguments.
    pub names: Vec<String>,
    keeping: Option<Keeping>,
    span: Span,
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
        if builtin.reading != Reading::Values {
            return Some(Keeping { builtin, flag: None });
        }
        let parameter = builtin.parameter_names().position(|name| name == MISERE)?;
        let is_flag = |(index, (name, _)): (usize, &Given)| name.map_or(index == parameter, |name| name == MISERE);
        Some(Keeping { builtin, flag: Some(arguments.iter().enumerate().position(is_flag)?) })
    }
}

impl Compiler {
    /// The built-in function that an expression names, unless the user has given the name a value.
    pub fn builtin_named(&self, callee: &Expr) -> Option<&'static Builtin> {
        let Kind::Name(name) = &callee.kind else { return None };
        if let Value::Builtin(builtin) = super::builtins::lookup(name)? { Some(builtin) } else { None }
    }

    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Run<Code> {
        let (builtin, callee) = (self.builtin_named(callee), self.compile(callee)?);
        let site = self.site(builtin, &given(arguments), span)?;
        Ok(Code::new(move |it| {
            let (callee, start) = (callee.run(it)?, it.stack.len());
            let result = site.call(it, &callee, start);
            it.stack.truncate(start);
            result
        }))
    }

    pub fn site(&mut self, builtin: Option<&'static Builtin>, arguments: &[Given], span: Span) -> Run<Site> {
        let keeping = builtin.and_then(|builtin| Keeping::of(builtin, arguments));
        let mut site = Site { arguments: Vec::new(), names: Vec::new(), keeping, span };
        for &(name, value) in arguments {
            let members = if let Kind::Collection(Collection::List, members) = &value.kind {
                members.iter().map(|member| member.span).collect()
            } else {
                Vec::new()
            };
            self.may_keep_form = keeping.is_some();
            site.arguments.push(Written {
                code: self.compile(value)?,
                span: value.span,
                is_string: matches!(value.kind, Kind::Text(_)),
                is_literal: keeping.is_some() && is_literal(value),
                members,
            });
            site.names.extend(name.map(String::from));
        }
        self.may_keep_form = false;
        Ok(site)
    }
}

impl Site {
    #[inline]
    fn call(&self, it: &mut Interpreter, callee: &Value, start: usize) -> Run<Value> {
        self.push(it, callee)?;
        it.apply(callee, start, &self.names).map_err(|failure| self.locate(it, failure, callee, start))
    }

    /// The values of the arguments, each with its place.
    pub fn arguments(&self, it: &mut Interpreter, callee: &Value) -> Run<Vec<(Value, Span)>> {
        let start = it.stack.len();
        let pushed = self.push(it, callee);
        let values = it.stack.split_off(start).into_iter().zip(self.arguments.iter().map(|argument| argument.span));
        pushed.map(|()| values.collect())
    }

    #[inline]
    fn push(&self, it: &mut Interpreter, callee: &Value) -> Run<()> {
        let Some(Keeping { builtin, flag }) = self.keeping else {
            return self
                .arguments
                .iter()
                .try_for_each(|argument| argument.code.run(it).map(|value| it.stack.push(value)));
        };
        let is_builtin = matches!(callee, Value::Builtin(called) if std::ptr::eq(*called, builtin));
        let outer = std::mem::replace(&mut it.as_written, false);
        let pushed = self.push_as_written(it, is_builtin, flag.filter(|_| is_builtin));
        it.as_written = outer;
        pushed
    }

    /// The flag is evaluated first, since the other arguments depend on it.
    fn push_as_written(&self, it: &mut Interpreter, is_builtin: bool, flag: Option<usize>) -> Run<()> {
        let flag_value = flag.map(|index| self.arguments[index].code.run(it)).transpose()?;
        it.as_written = is_builtin && flag_value.as_ref().is_none_or(|flag| *flag == Value::Truth(true));
        for (index, argument) in self.arguments.iter().enumerate() {
            let mut value = match &flag_value {
                Some(value) if flag == Some(index) => value.clone(),
                _ => argument.code.run(it)?,
            };
            if it.as_written && argument.is_literal && value.is_game() {
                value = it.position(&value).at(argument.span)?.into();
            }
            it.stack.push(value);
        }
        Ok(())
    }

    #[cold]
    fn locate(&self, it: &Interpreter, mut failure: Failure, callee: &Value, start: usize) -> Failure {
        let Some(error) = &mut failure.0 else { return failure };
        if let (Value::Function(closure), false) = (callee, error.labels.is_empty()) {
            let function = &closure.function;
            let arguments = it.stack.iter().skip(start).take(function.parameters.len());
            error.add_call(|| it.describe_call(function.title(), arguments), self.span, it.depth == 0);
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
                character_in_literal(it.sources[written.span.source as usize].slice(written.span), part, written.span)
            }
            false => written.members.get(part).copied(),
        });
        Some(part.unwrap_or(written.span))
    }
}

/// The span of the character that starts at byte `wanted` of a string literal's value.
fn character_in_literal(literal: &str, wanted: usize, span: Span) -> Option<Span> {
    let mut characters = literal.char_indices().skip(if literal.starts_with("\"\"\"") { 3 } else { 1 }).peekable();
    let mut offset = 0;
    while let Some((at, character)) = characters.next() {
        if offset >= wanted {
            let start = span.start + at as u32;
            return Some(Span { start, end: start + character.len_utf8() as u32, ..span });
        }
        characters
            .next_if(|(_, next)| character == '\\' && ESCAPED.contains(*next) || character == '\r' && *next == '\n');
        offset += character.len_utf8();
    }
    None
}

impl Interpreter {
    /// Calls a function, as built-ins do with those that they are given.
    pub fn call(&mut self, callee: &Value, arguments: impl IntoIterator<Item = Value>) -> Run<Value> {
        let start = self.stack.len();
        self.stack.extend(arguments);
        let result = self.deeper(|it| it.apply(callee, start, &[]));
        self.stack.truncate(start);
        result.map_err(|mut failure| {
            failure.0.iter_mut().for_each(|error| error.blame = None);
            failure
        })
    }

    /// Calls `callee` on the top of the stack, whose last values have `names`.
    #[inline]
    pub(super) fn apply(&mut self, callee: &Value, start: usize, names: &[String]) -> Run<Value> {
        match callee {
            Value::Function(closure) => {
                self.arrange_for(closure, start, names)?;
                if closure.function.bindings.is_some() {
                    self.scripted_position(closure, start)
                } else {
                    self.call_closure(closure, start)
                }
            }
            Value::Builtin(builtin) => self.call_builtin(builtin, start, names),
            Value::Object(object)
                if names.is_empty()
                    && let arguments = self.stack.split_off(start)
                    && let Some(result) = object.call(self, &arguments) =>
            {
                result
            }
            Value::Player(_) | Value::Outcome(_) => fail_with_help(
                format!("{} cannot be called", callee.described()),
                "the options are `left_options(G)` and `right_options(G)`; a position's moves are `moves(p, left)`",
            ),
            other if other.is_game() => fail_with_help(
                format!("{} cannot be called", other.described()),
                "to multiply, write `*`; if this name was a function's, it has since been given a value",
            ),
            other if other.is_collection() => fail_with_help(
                format!("{} cannot be called", other.described()),
                "an index goes in square brackets: `xs[1]`",
            ),
            other => fail(format!("{} cannot be called", other.described())),
        }
    }

    #[inline]
    pub(super) fn arrange_for(&mut self, closure: &Closure, start: usize, names: &[String]) -> Run<()> {
        let function = &closure.function;
        if names.is_empty() && self.stack.len() - start == function.parameters.len() {
            return Ok(());
        }
        let parameters: Vec<&str> = function.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        self.arrange(&parameters, start, names, || function.signature())
    }

    /// Leaves one value for each parameter on the stack, with `Unset` for those not given.
    fn arrange(
        &mut self,
        parameters: &[&str],
        start: usize,
        names: &[String],
        signature: impl Fn() -> String,
    ) -> Run<()> {
        let named = self.stack.split_off(self.stack.len() - names.len());
        let given = self.stack.len() - start;
        if given > parameters.len() {
            let message = format!(
                "`{}` takes {} argument{}, not {given}",
                signature(),
                parameters.len(),
                if parameters.len() == 1 { "" } else { "s" }
            );
            let error = Diagnostic::new(message).blaming(parameters.len(), None);
            let help =
                (parameters.len() == 1).then(|| "to give several values as one, put them in a list: `[a, b]`".into());
            return Err(Diagnostic { help, ..error }.into());
        }
        self.stack.resize_with(start + parameters.len(), || Value::Unset);
        for (name, value) in names.iter().zip(named) {
            match parameters.iter().position(|parameter| parameter == name).map(|index| &mut self.stack[start + index])
            {
                Some(slot @ Value::Unset) => *slot = value,
                Some(_) => return fail(format!("`{name}` is given twice")),
                None => return fail(format!("`{}` has no parameter `{name}`", signature())),
            }
        }
        Ok(())
    }

    fn call_builtin(&mut self, builtin: &'static Builtin, start: usize, names: &[String]) -> Run<Value> {
        let mut rest = smallvec::SmallVec::new();
        if builtin.is_variadic() {
            rest.extend(self.stack.drain(start..self.stack.len() - names.len()));
        }
        if names.is_empty() && self.stack.len() - start <= builtin.parameters.len() {
            self.stack.resize_with(start + builtin.parameters.len(), || Value::Unset);
        } else {
            self.arrange(&builtin.parameter_names().collect::<Vec<_>>(), start, names, || builtin.signature())?;
        }
        let mut arguments: smallvec::SmallVec<[Value; 4]> = self.stack.drain(start..).collect();
        for position in
            arguments.iter_mut().filter(|argument| matches!(argument, Value::Position(..)) && builtin.is_arithmetic())
        {
            *position = self.evaluated(position)?;
        }
        let mut parameters = builtin.parameters.iter().zip(&arguments);
        if let Some((name, _)) =
            parameters.find(|(name, value)| matches!(value, Value::Unset) && !name.ends_with(['?', '.']))
        {
            return missing_argument(&builtin.signature(), name);
        }
        arguments.iter().chain(&rest).try_for_each(|argument| self.handle(argument))?;
        (builtin.run)(&mut Call { it: self, builtin, arguments, rest })
    }

    pub(super) fn describe_call<'a>(&self, name: &str, arguments: impl Iterator<Item = &'a Value>) -> String {
        let shown = arguments.map(|argument| self.brief(argument));
        format!("{name}({})", shown.collect::<Vec<_>>().join(", "))
    }
}
