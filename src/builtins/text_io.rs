//! Values as text for a paper, and data from text and files.

use super::graphs::fault;
use super::{Call, Topic, function};
use crate::language::eval::arguments::blame;
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::language::eval::{Value, display};
use crate::language::files;
use crate::language::render::Notation;
use crate::language::script::{import, spelled};

pub static TOPIC: Topic = Topic {
    title: "Formatting and reading text",
    functions: &[
        function("latex", &[("x", Type::Anything)], Type::Text)
            .says("A value as LaTeX, in a string.")
            .runs(|call| Ok(display::text(call.it, &call.arguments[0], Notation::Latex)?.into()))
            .words("tex paper typeset")
            .examples(&[("latex(3)", "3")]),
        function("format", &[("parts...", Type::Anything)], Type::Text)
            .says("The first string, with the next value in place of each `{}`.")
            .runs(format)
            .words("formatted interpolate template printf")
            .examples(&[("format(\"G({}) = {}\", 3, *2)", "G(3) = *2")]),
        function("read", &[("path", Type::Text)], Type::Text)
            .says("The text of a file, which is found as `import` finds it. Blank lines at its end are left out.")
            .runs(|call| {
                let name = call.text(0)?;
                Ok(blame(0, import::text(call.it, &name))?.into())
            })
            .words("open load data")
            .impure()
            .examples(&[("graphs(file) = map(graph6, lines(read(file)))", "")]),
        function("lines", &[("text", Type::Text)], Type::List(&Type::Text))
            .says("The lines of a text, without their endings.")
            .runs(|call| {
                let text = call.text(0)?;
                call.it.reserve_values(4 * files::lines(&text).count())?;
                Ok(files::lines(&text).collect())
            })
            .words("file")
            .examples(&[("lines(\"a\" + chr(10) + \"b\")", "[\"a\", \"b\"]")]),
        function("parse", &[("text", Type::Text)], Type::Anything)
            .says("The number or game that a string spells. No code is run.")
            .runs(|call| {
                let text = call.text(0)?;
                let value = blame(0, spelled::value(call.it, text))?;
                // The place inside the string could not be shown.
                call.made = call.it.made(&value).unplaced();
                Ok(value)
            })
            .words("convert")
            .examples(&[("parse(\"{0|*}\") + ^", "^^")]),
    ],
};

fn format(call: &mut Call) -> Run<Value> {
    let help = "write it like `format(\"{} and {}\", a, b)`";
    let [Value::Text(template), values @ ..] = call.rest else {
        return Err(fault("`format` needs a string first", help, 0, None));
    };
    let (gaps, given) = (template.as_str().matches("{}").count(), values.len());
    if gaps != given {
        return Err(fault(format!("the number of `{{}}` is {gaps}, but that of values is {given}"), help, 0, None));
    }
    let (mut text, mut values) = (String::new(), values.iter());
    for piece in template.as_str().split("{}") {
        let value =
            values.next().map(|value| display::text(call.it, value, Notation::Text)).transpose()?.unwrap_or_default();
        call.it.engine.budget.reserve_growth(text.len(), text.capacity(), piece.len() + value.len(), 1)?;
        text.extend([piece, &value]);
    }
    Ok(text.into())
}
