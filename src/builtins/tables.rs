//! Making tables.

use super::arguments::blame;
use super::sweeps::Sweep;
use super::{Call, Topic, function};
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::types::Type;
use crate::language::eval::{Interpreter, Value, display};
use crate::language::kinds::table::{Table, cell, is_words};
use crate::language::kinds::tex::Tex;
use crate::language::render::Notation;
use std::time::Duration;

pub static TOPIC: Topic = Topic {
    title: "Tables and files",
    functions: &[
        function(
            "table",
            &[
                ("cells", Type::Either(&[Type::Function, Type::Collection, Type::Table])),
                ("rows?", Type::Collection),
                ("columns?", Type::Collection),
                ("corner?", Type::Anything),
                ("timeout?", Type::Number),
            ],
            Type::Table,
        )
        .says(
            "A table of `cells(row, column)` if `cells` is a function, or else of a list of rows, whose headers \
                 are `rows` and `columns` or a first row of strings. `corner` stands above the row headers. `timeout` gives each call so many seconds.",
        )
        .runs(table)
        .words("grid matrix tabulate align")
        .examples(&[
            ("table(nim_product, 2..3, 1..3)", "  | 1  2  3\n--+--------\n2 | 2  3  1\n3 | 3  1  2"),
            ("table([[\"n\", \"value\"], [2, domineering(2, 2)]])", "n  value\n--------\n2    +-1"),
        ]),
        function("b_file", &[("terms", Type::Collection), ("start?", Type::Integer)], Type::Text)
            .says("A sequence as a b-file of the OEIS, for `save`: a line for each term, after its index. These count from `start`, by default 0.")
            .runs(b_file)
            .words("oeis bfile export")
            .examples(&[("lines(b_file([kayles(n) for n in 3..4], start = 3))", "[\"3 3\", \"4 1\"]")]),
        function("tex", &[("source", Type::Text), ("plain?", Type::Text)], Type::Named("LaTeX text"))
            .says(
                "LaTeX of your own for a header, a cell, a title or a legend, where a string would be escaped. \
                 Formulas go between dollar signs. `plain` stands for it at a terminal, and in SVG and CSV.",
            )
            .runs(tex)
            .words("latex raw formula math header typeset paper")
            .examples(&[(
                "table([[tex(\"$n$\"), tex(\"$\\mathcal{G}(n)$\", \"G(n)\")], [4, 1]])",
                "n  G(n)\n-------\n4     1",
            )]),
        function("save", &[("x", Type::Anything), ("path", Type::Text), ("spreadsheet?", Type::Truth)], Type::Nothing)
            .says(
                "Writes `x` to a file, in the form that its ending names: `.svg`, `.png`, `.tex`, `.txt`, `.csv`, `.json`, \
                 or `.cgt` for `import` to read back. A CSV file is written for a spreadsheet, so that it changes no \
                 cell; `spreadsheet = false` gives a program the exact cells.",
            )
            .runs(super::save::save)
            .words("export write file store tikz latex spreadsheet excel")
            .impure()
            .examples(&[("save(table(nim_product, 0..7, 0..7), \"products.csv\")", "")]),
    ],
};

/// A position as a header says which position it is, not what it is worth.
pub(super) fn headers(it: &mut Interpreter, items: &[Value]) -> Run<Value> {
    let header = |item: &Value| match item {
        Value::Position(position) => Ok(it.written(position.clone())),
        _ => cell(it, item),
    };
    items.iter().map(header).collect()
}

fn tex(call: &mut Call) -> Run<Value> {
    match Tex::new(call.text(0)?, call.optional(1, Call::text)?) {
        Ok(tex) => Ok(Value::object(tex)),
        Err(flaw) => Err(Diagnostic::new(flaw.message).help(flaw.help).blaming(0, Some(flaw.at)).into()),
    }
}

fn table(call: &mut Call) -> Run<Value> {
    let timeout = call.optional(4, |call, index| {
        let seconds = |value: &Value| {
            Duration::try_from_secs_f64(value.as_number()?.to_f64_fast()).ok().filter(|time| !time.is_zero())
        };
        call.read(index, "a positive number of seconds", seconds)
    })?;
    // What it gives then depends on the clock.
    timeout.map(|_| call.it.output.effect()).transpose()?;
    let mut table = from_arguments(call, timeout)?;
    take_header(&mut table, &call.arguments[0]);
    if let Some(corner) = call.given(3) {
        if table.row_headers.is_none() || table.column_headers.is_none() {
            let help = "give both `rows` and `columns`";
            return blame(3, fail_with_help("only a table with both kinds of header has a corner", help));
        }
        table.corner = Some(cell(call.it, &corner)?);
    }
    Ok(Value::object(table))
}

/// The table of the first three arguments, which are `cells`, `rows?` and `columns?`.
pub fn from_arguments(call: &mut Call, timeout: Option<Duration>) -> Run<Table> {
    let (rows, columns) = (call.optional(1, Call::items)?, call.optional(2, Call::items)?);
    let source = call.arguments[0].clone();
    let mut table = match () {
        () if source.kind().abilities().is_callable => {
            match (Sweep { function: &source, timeout }).table(call.it, rows.as_ref(), columns.as_ref())? {
                Some(table) => table,
                None => {
                    return fail_with_help(
                        "a table of a function needs the arguments to call it with",
                        "give rows and columns, as in `table(f, 1..5, 1..5)`",
                    );
                }
            }
        }
        () if let Some(table) = source.as_object::<Table>() => table.clone(),
        () if source.is_collection() => Table::of_rows(call.it, &source)?,
        () => return Err(call.needs("a function or a list of rows", &source, 0)),
    };
    let (height, width) = (table.cells.as_slice().len(), table.width());
    let may_have_spare_columns = source.is_collection() || height == 0;
    let sides = [(1, &rows, height, false, "row"), (2, &columns, width, may_have_spare_columns, "column")];
    for (index, given, size, may_be_more, what) in sides {
        if let Some(given) = given.as_ref().filter(|given| given.len() < size || !may_be_more && given.len() > size) {
            let message = format!("the table's {what}s and their headers differ in number: {size} and {}", given.len());
            let help =
                format!("name the headers meant, as in `{}(list, columns = [\"n\", \"value\"])`", call.builtin.name);
            return blame(index, fail_with_help(message, help));
        }
    }
    table.row_headers = rows.map(|rows| headers(call.it, &rows)).transpose()?.or(table.row_headers);
    table.column_headers = columns.map(|columns| headers(call.it, &columns)).transpose()?.or(table.column_headers);
    Ok(table)
}

/// Makes a first row of strings the header, if the table is of a list and has no other.
pub fn take_header(table: &mut Table, source: &Value) {
    if let (Value::List(_), None, None) = (source, &table.row_headers, &table.column_headers)
        && let [first, rest @ ..] = table.cells.as_slice()
        && !rest.is_empty()
        && matches!(source.as_slice()[0], Value::List(_))
        && first.as_slice().len() == table.width()
        && first.as_slice().iter().all(is_words)
    {
        (table.column_headers, table.cells) = (Some(first.clone()), rest.to_vec().into());
    }
}

fn b_file(call: &mut Call) -> Run<Value> {
    let (terms, start, mut text) =
        (call.items(0)?, call.optional(1, Call::integer)?.unwrap_or_default(), String::new());
    for (place, term) in terms.iter().enumerate() {
        let term = call.it.evaluated(term)?;
        let Some(term) = term.as_integer().or_else(|| term.as_nimber().map(Into::into)) else {
            let help = "a b-file lists integers; a nimber stands for its heap";
            return Err(Diagnostic::new(format!("this term is {}", term.described()))
                .help(help)
                .blaming(0, Some(place))
                .into());
        };
        let line = format!("{} {}\n", &start + place, display::text(call.it, &term.into(), Notation::Text)?);
        call.it.engine.budget.reserve_growth(text.len(), text.capacity(), line.len(), 1)?;
        text += &line;
    }
    Ok(text.into())
}
