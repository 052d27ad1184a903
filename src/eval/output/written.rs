//! Positions as they would be typed.

use super::display;
use crate::budget::Computed;
use crate::eval::Value;
use crate::eval::scripted::Scripted;
use crate::position::{Argument, Position, Shape, Written};
use crate::render::{Notation, Writer};

impl From<&Argument> for Value {
    fn from(argument: &Argument) -> Value {
        match argument {
            Argument::Integer(n) => n.clone().into(),
            Argument::Text(text) => text.as_str().into(),
            Argument::List(items) => items.iter().collect(),
            Argument::Graph(graph) => Value::object(graph.clone()),
            Argument::Named(_, value) => (&**value).into(),
        }
    }
}

pub fn write(writer: &mut Writer, position: &Position) -> Computed<()> {
    let summands = position.summands();
    let is_form = |summand: &Position| match summand.shape() {
        Shape::Negative(inner) => matches!(inner.shape(), Shape::Form(_)),
        shape => matches!(shape, Shape::Form(_)),
    };
    // Outside `form(...)`, two values at the start of a sum would be added up as they are read.
    let starts_with_values =
        summands.len() > 1 && summands[..2].iter().all(|summand| matches!(summand.shape(), Shape::Plain(_)));
    if starts_with_values || summands.iter().any(is_form) {
        call(writer, "form", |writer| sum(writer, position))
    } else {
        sum(writer, position)
    }
}

fn call(writer: &mut Writer, name: &str, arguments: impl FnOnce(&mut Writer) -> Computed<()>) -> Computed<()> {
    writer.word(name)?;
    writer.push("(")?;
    arguments(writer)?;
    writer.push(")")
}

fn written(position: &Position) -> Option<Written> {
    if let Shape::Rules(rules) = position.shape() { Some(rules.written()) } else { None }
}

fn sum(writer: &mut Writer, position: &Position) -> Computed<()> {
    let Shape::Sum(summands) = position.shape() else { return summand(writer, position) };
    let heaps =
        |position: &Position| written(position).filter(|written| written.is_heap).map(|written| written.ruleset);
    let groups = summands.chunk_by(|a, b| heaps(a).is_some_and(|ruleset| heaps(b) == Some(ruleset)));
    writer.separated(groups, " + ", |writer, group| match heaps(&group[0]) {
        Some(ruleset) => call(writer, &ruleset, |writer| {
            writer.separated(group.iter().filter_map(written).flat_map(|heap| heap.arguments), ", ", |writer, size| {
                argument(writer, &size)
            })
        }),
        None => summand(writer, &group[0]),
    })
}

fn summand(writer: &mut Writer, position: &Position) -> Computed<()> {
    writer.engine.budget.deeper(|| match position.shape() {
        Shape::Rules(rules) => {
            let Written { ruleset, arguments, .. } = rules.written();
            call(writer, &ruleset, |writer| match position.rules::<Scripted>() {
                Some(scripted) => writer.separated(&scripted.arguments, ", ", display::write),
                None => writer.separated(&arguments, ", ", argument),
            })
        }
        Shape::Plain(game) => {
            // A value such as `1+*2` would be read back as two summands.
            let has_plus = Writer::text_of(writer.engine, Notation::Text, |writer| writer.game(*game))?
                .replace("+-", "")
                .contains('+');
            if has_plus { call(writer, "value", |writer| writer.game(*game)) } else { writer.game(*game) }
        }
        Shape::Form([left, right]) => writer.braces([left, right], sum),
        Shape::Negative(inner) => writer.push("-").and_then(|()| summand(writer, inner)),
        Shape::Sum(_) => sum(writer, position),
    })
}

fn argument(writer: &mut Writer, argument: &Argument) -> Computed<()> {
    if let Argument::Named(name, _) = argument {
        writer.word(name)?;
        writer.push(" = ")?;
    }
    display::write(writer, &argument.into())
}
