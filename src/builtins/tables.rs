//! Making tables.

use super::arguments::blame;
use super::{Call, Topic, function};
use crate::eval::failure::{Run, fail_with_help};
use crate::eval::value::collections::List;
use crate::eval::{Interpreter, Value};
use crate::kinds::table::{Table, cell};
use std::sync::Arc;

pub static TOPIC: Topic = Topic {
    title: "Tables and files",
    guarded: false,
    functions: &[
        function(
            "table",
            &["cells", "rows?", "columns?"],
            "A table of `cells(row, column)` if `cells` is a function, or else of a list of rows, whose headers are \
             `rows` and `columns` or a first row of strings.",
            table,
        )
        .words("grid matrix tabulate align")
        .examples(&[
            ("table(nim_product, 2..3, 1..3)", "  | 1  2  3\n--+--------\n2 | 2  3  1\n3 | 3  1  2"),
            ("table([[\"n\", \"value\"], [2, domineering(2, 2)]])", "n  value\n--------\n2    +-1"),
        ]),
        function(
            "save",
            &["x", "path", "spreadsheet?"],
            "Writes `x` to a file, in the form that its ending names: `.svg`, `.tex`, `.csv`, `.json`, or `.cgt` \
             for `import` to read back. With `spreadsheet = true`, a CSV file is written so that a spreadsheet takes no \
             fraction for a date and rounds no integer.",
            super::save::save,
        )
        .words("export write file store tikz latex spreadsheet excel")
        .examples(&[("save(table(nim_product, 0..7, 0..7), \"products.csv\")", "")]),
    ],
};

/// A position as a header says which position it is, not what it is worth.
fn headers(it: &mut Interpreter, items: &[Value]) -> Run<Value> {
    let header = |item: &Value| match item {
        Value::Position(position, _) => Ok(it.written(position.clone())),
        _ => cell(it, item),
    };
    items.iter().map(header).collect()
}

fn table(call: &mut Call) -> Run<Value> {
    let (rows, columns) = (call.optional(1, Call::items)?, call.optional(2, Call::items)?);
    let source = call.arguments[0].clone();
    let mut table = match () {
        () if source.kind().abilities().is_callable => tabulate(call.it, &source, &rows, &columns)?,
        () if source.is_collection() => Table::of_rows(call.it, &source)?,
        () => return Err(call.needs("a function or a list of rows", &source, 0)),
    };
    let (height, width) = (table.cells.as_slice().len(), table.width());
    let may_have_spare_columns = source.is_collection() || height == 0;
    let sides = [(1, &rows, height, false, "row"), (2, &columns, width, may_have_spare_columns, "column")];
    for (index, given, size, may_be_more, what) in sides {
        if let Some(given) = given.as_ref().filter(|given| given.len() < size || !may_be_more && given.len() > size) {
            let message = format!("the table's {what}s and their headers differ in number: {size} and {}", given.len());
            let help = "name the headers meant, as in `table(list, columns = [\"n\", \"value\"])`";
            return blame(index, fail_with_help(message, help));
        }
    }
    table.row_headers = rows.map(|rows| headers(call.it, &rows)).transpose()?;
    table.column_headers = columns.map(|columns| headers(call.it, &columns)).transpose()?;
    if let (Value::List(_), None, None) = (&source, &table.row_headers, &table.column_headers)
        && let [first, rest @ ..] = table.cells.as_slice()
        && !rest.is_empty()
        && matches!(source.as_slice()[0], Value::List(_))
        && first.as_slice().len() == width
        && first.as_slice().iter().all(Value::is_text)
    {
        (table.column_headers, table.cells) = (Some(first.clone()), rest.to_vec().into());
    }
    Ok(Value::object(table))
}

/// With only one of `rows` and `columns`, the function has one argument. For a row it may then give a list of cells.
fn tabulate(
    it: &mut Interpreter,
    function: &Value,
    rows: &Option<Arc<List>>,
    columns: &Option<Arc<List>>,
) -> Run<Table> {
    let line = |it: &mut Interpreter, row: Option<&Value>, along: &[Value]| -> Run<Value> {
        it.reserve_values(along.len())?;
        along.iter().map(|item| it.call(function, row.into_iter().chain([item]).cloned())).collect()
    };
    let cells: Value = match (rows, columns) {
        // The columns then only name the items of each row.
        (Some(rows), Some(_)) if matches!(function, Value::Function(closure) if closure.function.parameters.len() == 1) => {
            line(it, None, rows)?
        }
        (Some(rows), Some(columns)) => {
            it.reserve_values(rows.len().saturating_mul(columns.len()).saturating_mul(2))?;
            rows.iter().map(|row| line(it, Some(row), columns)).collect::<Run<_>>()?
        }
        (Some(rows), None) => line(it, None, rows)?,
        (None, Some(columns)) => vec![line(it, None, columns)?].into(),
        (None, None) => {
            return fail_with_help(
                "a table of a function needs the arguments to call it with",
                "give rows and columns, as in `table(f, 1..5, 1..5)`",
            );
        }
    };
    Table::of_rows(it, &cells)
}
