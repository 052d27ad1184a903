use super::{Call, Topic};
use crate::diagnostic::Diagnostic;
use crate::eval::Value;
use crate::eval::failure::Run;
use crate::position::grid::Grid;

pub static TOPIC: Topic = Topic { title: "Boards", guarded: true, functions: &[] };

impl Call<'_> {
    /// A board from a string, or from a list of rows. See [`Grid::parse`] for `allowed`.
    pub fn board(&self, index: usize, allowed: Option<&str>) -> Run<Grid> {
        let row = |row: &Value| if let Value::Text(row) = row { Some(row.as_str().to_owned()) } else { None };
        let text = self.read(index, "a board in quotes, such as \"..|.#\"", |board| match board {
            Value::List(rows) => rows.iter().map(row).collect::<Option<Vec<_>>>().map(|rows| rows.join("|")),
            other => row(other),
        })?;
        self.it.engine.budget.reserve(text.len().saturating_mul(8))?;
        let is_text = matches!(self.arguments[index], Value::Text(_));
        Grid::parse(&text, allowed).map_err(|misprint| {
            Diagnostic::new(misprint.message).help(misprint.help).blaming(index, is_text.then_some(misprint.at)).into()
        })
    }
}
