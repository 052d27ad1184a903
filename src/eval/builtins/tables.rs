//! Tables of values.

use super::arguments::blame;
use super::{Call, Topic, function};
use crate::budget::Computed;
use crate::eval::collections::List;
use crate::eval::failure::{Run, fail_with_help};
use crate::eval::object::{FileForm, Object};
use crate::eval::{Interpreter, Value, display, json};
use crate::game::Engine;
use crate::render::table::Grid;
use crate::render::{MAX_TEXT, Notation, Writer, escape};
use std::rc::Rc;

pub static TOPIC: Topic = Topic {
    title: "Tables and files",
    guarded: false,
    functions: &[
        function(
            "table",
            &["cells", "rows?", "columns?"],
            "A table of `cells(row, column)` if `cells` is a function, or else of a list of rows, whose headers are `rows` and `columns` or a first row of strings.",
            table,
        )
        .words("grid matrix tabulate align")
        .examples(&[
            ("table(nim_product, 2..3, 1..3)", "  | 1  2  3\n--+--------\n2 | 2  3  1\n3 | 3  1  2"),
            ("table([[\"n\", \"value\"], [2, domineering(2, 2)]])", "n  value\n--------\n2    +-1"),
        ]),
        function(
            "save",
            &["x", "path"],
            "Writes `x` to a file, in the form that its ending names: `.svg`, `.tex`, `.csv`, `.json`, or `.cgt` for `import` to read back.",
            super::save::save,
        )
        .words("export write file store tikz latex spreadsheet")
        .examples(&[("save(table(nim_product, 0..7, 0..7), \"products.csv\")", "")]),
    ],
};

#[derive(PartialEq, Eq, Hash)]
pub struct Table {
    /// A list of lists, which may differ in length.
    pub cells: Value,
    /// Lists: one header for each row, and one for each column.
    pub row_headers: Option<Value>,
    pub column_headers: Option<Value>,
}

fn members(list: &Value) -> &[Value] {
    if let Value::List(list) = list { list } else { &[] }
}

fn is_text(value: &Value) -> bool {
    matches!(value, Value::Text(_))
}

/// A value as it will be shown: positions are searched now, since writing cannot search.
fn cell(it: &mut Interpreter, value: &Value) -> Run<Value> {
    it.engine.budget.tick()?;
    if let Value::Nothing = value { Ok("".into()) } else { it.printable(value) }
}

fn cell_text(engine: &Engine, notation: Notation, value: &Value) -> Computed<String> {
    let text =
        || engine.budget.deeper(|| Writer::text_of(engine, notation, |writer| display::write_result(writer, value)));
    Ok(match (notation, value) {
        (Notation::Latex, Value::Text(text)) => escape::latex(text.as_str()),
        (Notation::Latex, _) => format!("${}$", text()?),
        _ => text()?,
    })
}

impl Table {
    /// A row for each item of a collection or entry of a map. Anything else is a single cell.
    pub fn of_rows(it: &mut Interpreter, value: &Value) -> Run<Table> {
        let rows = match value {
            Value::Map(map) => it.items(&map.pairs())?,
            _ if value.is_collection() => it.items(value)?,
            _ => List::new(vec![value.clone()]).into(),
        };
        let row = |row: &Value| match row {
            Value::List(_) | Value::Range(_) => {
                it.items(row)?.iter().map(|item| cell(it, item)).collect::<Run<Value>>()
            }
            _ => Ok(vec![cell(it, row)?].into()),
        };
        Ok(Table { cells: rows.iter().map(row).collect::<Run<_>>()?, row_headers: None, column_headers: None })
    }

    fn width(&self) -> usize {
        members(&self.cells).iter().chain(&self.column_headers).map(|row| members(row).len()).max().unwrap_or(0)
    }

    fn grid(&self, engine: &Engine, notation: Notation) -> Computed<Grid> {
        let (blank, body, has_side) = (Value::from(""), members(&self.cells), self.row_headers.is_some());
        let width = self.width() + usize::from(has_side);
        engine.budget.reserve(width.saturating_mul(body.len() + 1).saturating_mul(2 * size_of::<String>()))?;
        let top = self.column_headers.iter().map(|headers| (has_side.then_some(&blank), headers));
        let side = |index: usize| self.row_headers.as_ref().map(|headers| &members(headers)[index]);
        let (mut rows, mut flush_left, mut bytes) = (Vec::new(), vec![true; width], 0);
        for (header, row) in top.chain(body.iter().enumerate().map(|(index, row)| (side(index), row))) {
            let is_top = rows.is_empty() && self.column_headers.is_some();
            let values = header.into_iter().chain(members(row)).chain(std::iter::repeat(&blank));
            let mut texts = Vec::with_capacity(width);
            for (value, left) in values.zip(&mut flush_left) {
                *left &= is_top || is_text(value);
                let text = cell_text(engine, notation, value)?;
                bytes += text.len();
                if bytes > MAX_TEXT {
                    return Err(crate::budget::Halt::TextTooLong);
                }
                texts.push(text);
            }
            rows.push(texts);
        }
        Ok(Grid { rows, has_top: self.column_headers.is_some(), has_side, flush_left })
    }
}

impl Object for Table {
    fn kind(&self) -> &'static str {
        "table"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        self.grid(writer.engine, writer.notation)?.write(writer)
    }

    fn write_json_fields(&self, writer: &mut Writer) -> Computed<()> {
        for (name, headers) in [("row_headers", &self.row_headers), ("column_headers", &self.column_headers)] {
            writer.push(&format!(",\"{name}\":"))?;
            match headers {
                Some(headers) => json::array(writer, members(headers), json::write)?,
                None => writer.push("null")?,
            }
        }
        writer.push(",\"rows\":")?;
        json::array(writer, members(&self.cells), |writer, row| json::array(writer, members(row), json::write))
    }

    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        let text = Writer::text_of(engine, Notation::Text, |writer| match form {
            FileForm::Svg => self.grid(engine, Notation::Unicode)?.write_svg(writer),
            FileForm::Tex => self.grid(engine, Notation::Latex)?.write_tabular(writer, "\n"),
            FileForm::Csv => self.grid(engine, Notation::Text)?.write_csv(writer),
        });
        text.map(Some)
    }
}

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
    let mut table = match source.kind() {
        "function" | "ruleset" => tabulate(call.it, &source, &rows, &columns)?,
        _ if source.is_collection() => Table::of_rows(call.it, &source)?,
        _ => return Err(call.needs("a function or a list of rows", &source, 0)),
    };
    let (height, width) = (members(&table.cells).len(), table.width());
    for (index, given, size, what) in [(1, &rows, height, "row"), (2, &columns, width, "column")] {
        if let Some(given) = given.as_ref().filter(|given| given.len() < size || index == 1 && given.len() > size) {
            let message = format!("the table has {size} {what}s, but {} {what} headers", given.len());
            let help = "name the headers meant, as in `table(list, columns = [\"n\", \"value\"])`";
            return blame(index, fail_with_help(message, help));
        }
    }
    table.row_headers = rows.map(|rows| headers(call.it, &rows)).transpose()?;
    table.column_headers = columns.map(|columns| headers(call.it, &columns)).transpose()?;
    if let (Value::List(_), None, None) = (&source, &table.row_headers, &table.column_headers)
        && let [first, rest @ ..] = members(&table.cells)
        && !rest.is_empty()
        && matches!(members(&source)[0], Value::List(_))
        && members(first).len() == width
        && members(first).iter().all(is_text)
    {
        (table.column_headers, table.cells) = (Some(first.clone()), rest.to_vec().into());
    }
    Ok(Value::object(table))
}

/// With only one of `rows` and `columns`, the function has one argument. For a row it may then give a list of cells.
fn tabulate(it: &mut Interpreter, function: &Value, rows: &Option<Rc<List>>, columns: &Option<Rc<List>>) -> Run<Table> {
    let line = |it: &mut Interpreter, row: Option<&Value>, along: &[Value]| -> Run<Value> {
        it.reserve_values(along.len())?;
        along.iter().map(|item| it.call(function, row.into_iter().chain([item]).cloned())).collect()
    };
    let cells: Value = match (rows, columns) {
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
