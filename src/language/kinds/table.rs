//! Tables of values.

use crate::language::eval::display;
use crate::language::eval::failure::Run;
use crate::language::eval::kind::{Abilities, FileForm, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Value};
use crate::language::event::Field;
use crate::language::kinds::tex::Tex;
use crate::language::render::table::Layout;
use crate::language::render::{MAX_TEXT, Notation, Writer, escape, html};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Table {
    /// A list of lists, which may differ in length.
    pub cells: Value,
    /// Lists: one header for each row, and one for each column.
    pub row_headers: Option<Value>,
    pub column_headers: Option<Value>,
    /// What stands above the row headers, if there are both kinds of header.
    pub corner: Option<Value>,
}

/// Whether it is a string, or LaTeX that stands for one.
pub fn is_words(value: &Value) -> bool {
    value.is_text() || value.as_object::<Tex>().is_some()
}

/// A value as it will be shown: positions are searched now, since writing cannot search.
pub fn cell(it: &mut Interpreter, value: &Value) -> Run<Value> {
    it.engine.budget.tick()?;
    if let Value::Nothing = value { Ok("".into()) } else { it.printable(value) }
}

fn cell_text(engine: &Engine, notation: Notation, value: &Value) -> Computed<String> {
    let text =
        || engine.budget.deeper(|| Writer::text_of(engine, notation, |writer| display::write_result(writer, value)));
    Ok(match (notation, value) {
        (Notation::Latex, Value::Text(text)) => escape::latex(text.as_str()),
        (Notation::Latex, _) if let Some(tex) = value.as_object::<Tex>() => tex.source().into(),
        _ if let Some(tex) = value.as_object::<Tex>() => tex.plain().into(),
        (Notation::Latex, _) => format!("${}$", text()?),
        _ => text()?,
    })
}

fn cell_html(engine: &Engine, value: &Value) -> Computed<String> {
    let unicode = cell_text(engine, Notation::Unicode, value)?;
    if is_words(value) || unicode.contains('\n') {
        return Ok(html::lines(&unicode));
    }
    let latex = Writer::text_of(engine, Notation::Latex, |writer| display::write_result(writer, value))?;
    Ok(html::math(&unicode, &latex))
}

impl Table {
    /// A row for each item of a collection or entry of a map. Anything else is a single cell.
    pub fn of_rows(it: &mut Interpreter, value: &Value) -> Run<Table> {
        // Keys and members are not evaluated, since different positions may have one value.
        let key = |it: &mut Interpreter, key: &Value| match key {
            Value::Nothing => cell(it, key),
            _ => Ok(it.engine.budget.tick().map(|()| it.unevaluated(key.clone()))?),
        };
        let of_item = if let Value::Set(_) = value { key } else { cell };
        let row = |it: &mut Interpreter, row: &Value| match row {
            Value::List(_) | Value::Range(_) => {
                it.items(row)?.iter().map(|item| of_item(it, item)).collect::<Run<Value>>()
            }
            _ => Ok(vec![of_item(it, row)?].into()),
        };
        let cells = match value {
            Value::Map(map) => {
                let entry = |(name, item)| Ok(Value::from(vec![key(it, name)?, cell(it, item)?]));
                map.entries().iter().map(entry).collect::<Run<_>>()?
            }
            _ if value.is_collection() => it.items(value)?.iter().map(|item| row(it, item)).collect::<Run<_>>()?,
            _ => vec![row(it, value)?].into(),
        };
        Ok(Table { cells, row_headers: None, column_headers: None, corner: None })
    }

    pub fn width(&self) -> usize {
        self.cells.as_slice().iter().chain(&self.column_headers).map(|row| row.as_slice().len()).max().unwrap_or(0)
    }

    fn layout(&self, engine: &Engine, notation: Notation) -> Computed<Layout> {
        self.layout_with(engine, &|value| cell_text(engine, notation, value))
    }

    fn layout_with(&self, engine: &Engine, write: &dyn Fn(&Value) -> Computed<String>) -> Computed<Layout> {
        let (blank, body, has_side) = (Value::from(""), self.cells.as_slice(), self.row_headers.is_some());
        let width = self.width() + usize::from(has_side);
        engine.budget.reserve(width.saturating_mul(body.len() + 1).saturating_mul(2 * size_of::<String>()))?;
        let top = self
            .column_headers
            .iter()
            .map(|headers| (has_side.then(|| self.corner.as_ref().unwrap_or(&blank)), headers));
        let side = |index: usize| self.row_headers.as_ref().map(|headers| &headers.as_slice()[index]);
        let (mut rows, mut flush_left, mut bytes) = (Vec::new(), vec![true; width], 0);
        for (header, row) in top.chain(body.iter().enumerate().map(|(index, row)| (side(index), row))) {
            let is_top = rows.is_empty() && self.column_headers.is_some();
            let values = header.into_iter().chain(row.as_slice()).chain(std::iter::repeat(&blank));
            let mut texts = Vec::with_capacity(width);
            for (value, left) in values.zip(&mut flush_left) {
                *left &= is_top || is_words(value);
                let text = write(value)?;
                bytes += text.len();
                if bytes > MAX_TEXT {
                    return Err(crate::platform::budget::Halt::TextTooLong);
                }
                texts.push(text);
            }
            rows.push(texts);
        }
        Ok(Layout { rows, has_top: self.column_headers.is_some(), has_side, flush_left })
    }
}

impl Kind for Table {
    fn name(&self) -> &'static str {
        "table"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        self.layout(writer.engine, writer.notation)?.write(writer)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        for (name, headers) in [("row_headers", &self.row_headers), ("column_headers", &self.column_headers)] {
            let headers = headers.as_ref().map_or(Ok(Field::Null), |headers| record.values(headers.as_slice()))?;
            record.add(name, headers);
        }
        if let Some(corner) = &self.corner {
            let corner = record.value(corner)?;
            record.add("corner", corner);
        }
        let rows = record.list(self.cells.as_slice(), |record, row| record.values(row.as_slice()))?;
        record.add("rows", rows);
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        let headers =
            [(", rows = ", &self.row_headers), (", columns = ", &self.column_headers), (", corner = ", &self.corner)];
        let headers = headers.into_iter().filter_map(|(name, headers)| Some((name, headers.clone()?)));
        Ok(Stored::Around([("table(", self.cells.clone())].into_iter().chain(headers).collect(), ")"))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.row_headers.iter().chain(&self.column_headers).chain(&self.corner).chain([&self.cells]).for_each(keep);
    }

    fn abilities(&self) -> Abilities {
        Abilities::FIGURE
    }

    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        let text = Writer::text_of(engine, Notation::Text, |writer| match form {
            FileForm::Svg => self.layout(engine, Notation::Unicode)?.write_svg(writer),
            FileForm::Html => self.layout_with(engine, &|value| cell_html(engine, value))?.write_html(writer),
            FileForm::Tex => self.layout(engine, Notation::Latex)?.write_tabular(writer, "\n"),
            FileForm::Csv(cells) => self.layout(engine, Notation::Text)?.write_csv(writer, cells),
        });
        text.map(Some)
    }
}
