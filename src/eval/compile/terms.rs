//! Compiling `as` and `draw`, which do nothing unless the rules are run for words or for a picture.

use super::Compiler;
use crate::eval::function::Function;
use crate::eval::scripted::terms::{self, Purpose, Sketch, Terms};
use crate::eval::{Code, Interpreter, Locate, Run, Value, fail_with_help};
use crate::syntax::tree::{Definition, Expr, Kind};
use std::sync::Arc;

fn text(value: &Value, what: &str, help: &str) -> Run<String> {
    match value {
        Value::Text(text) => Ok(text.as_str().into()),
        other => fail_with_help(format!("{what} must be a string, not {}", other.described()), help),
    }
}

impl Compiler<'_> {
    pub(super) fn named(&mut self, option: &Expr, name: &Expr) -> Run<Code> {
        let (spans, option, name) = ([option.span, name.span], self.compile(option)?, self.compile(name)?);
        Ok(Code::new(move |it| match it.frames.purpose {
            Purpose::Names => with_name(it, [&option, &name], spans),
            _ => option.last(it),
        }))
    }

    pub(super) fn draw(&mut self, figure: &Expr, roles: &[Expr]) -> Run<Code> {
        let (span, figure, roles) = (figure.span, self.compile(figure)?, self.compile_all(roles)?);
        Ok(Code::new(move |it| {
            if it.frames.purpose != Purpose::Picture {
                return Ok(Value::Nothing);
            }
            let figure = figure.run(it)?;
            let help = "it goes on from the player's name, as in `draw [a, b], \"takes from one heap\"`";
            let roles = roles.iter().map(|(role, span)| text(&role.run(it)?, "what a player does", help).at(*span));
            let roles = roles.collect::<Run<_>>()?;
            Err(terms::finish_with(it, Sketch { figure, span: Some(span), roles }))
        }))
    }

    /// Notes whether a function has names or a drawing, so that rules with neither are never run for them.
    pub(super) fn note_terms(&mut self, definition: &Definition, function: &Arc<Function>) {
        let defaults = definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        if defaults.chain([&definition.body]).any(|part| part.contains(|kind| matches!(kind, Kind::Named(..)))) {
            self.it.state::<Terms>().naming.insert(function);
        }
        if definition.body.contains(|kind| matches!(kind, Kind::Draw(..))) {
            self.it.state::<Terms>().drawing.insert(function);
        }
    }
}

#[cold]
fn with_name(it: &mut Interpreter, [option, name]: [&Code; 2], spans: [crate::diagnostic::Span; 2]) -> Run<Value> {
    let option = option.run(it)?;
    if !option.compares_with_games() {
        let message = format!("`as` names a move to a position or a game, not to {}", option.described());
        return fail_with_help(message, "name each option, as in `[halving(n - 1) as \"take 1\"]`").at(spans[0]);
    }
    let name = text(&name.run(it)?, "the name of a move", "make one with `format(\"take {}\", k)`").at(spans[1])?;
    terms::named(it, &option, &name).at(spans[0])
}
