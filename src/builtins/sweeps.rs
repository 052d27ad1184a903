//! Filling a table from a function. A sweep may take hours, so it shows its progress, and keeps what it has found.

use crate::language::diagnostic::Subject;
use crate::language::eval::value::list::List;
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::kinds::table::{Table, cell};
use crate::platform::budget::Halt;
use std::time::Duration;

const TIMED_OUT: &str = "timed out";
/// A stopped table is shown as far as it has got, if that is no more cells than this.
const MOST_SHOWN: usize = 100_000;

pub struct Sweep<'a> {
    pub function: &'a Value,
    /// For each call.
    pub timeout: Option<Duration>,
}

impl Sweep<'_> {
    fn result(&self, it: &mut Interpreter, arguments: impl Iterator<Item = Value>) -> Run<Value> {
        let work = |it: &mut Interpreter| it.call(self.function, arguments).and_then(|result| cell(it, &result));
        let Some(timeout) = self.timeout else { return work(it) };
        let limits = it.engine.budget.limits().clone();
        match limits.with_deadline(|outer, now| outer.into_iter().chain(now.checked_add(timeout)).min(), || work(it)) {
            Err(failure) if failure.is_about(Subject::Halt(Halt::Timeout)) && !limits.is_late(Duration::ZERO) => {
                Ok(TIMED_OUT.into())
            }
            result => result,
        }
    }

    /// A result for each item, or for each pair of a row and an item, row by row. On an error, those so far are in `found`.
    fn fill(&self, it: &mut Interpreter, rows: Option<&List>, items: &List, found: &mut Vec<Value>) -> Run<()> {
        let count = items.len().saturating_mul(rows.map_or(1, |rows| rows.len()));
        it.reserve_values(count.saturating_mul(2))?;
        // Only the outermost table is reported.
        let is_reported = it.engine.budget.cells.get().is_none();
        let filled = (0..count).try_for_each(|place| {
            if is_reported {
                it.engine.budget.cells.set(Some([place, count]));
            }
            let row = rows.map(|rows| &rows[place / items.len()]);
            self.result(it, row.into_iter().chain([&items[place % items.len()]]).cloned())
                .map(|result| found.push(result))
        });
        if is_reported {
            it.engine.budget.cells.set(None);
        }
        filled
    }

    /// With only one of `rows` and `columns`, the function has one argument. For a row it may then give a list of cells.
    pub fn table(&self, it: &mut Interpreter, rows: Option<&List>, columns: Option<&List>) -> Run<Option<Table>> {
        // The columns then only name the items of each row.
        let takes_one = matches!(self.function, Value::Function(closure) if closure.function.parameters.len() == 1);
        let (outer, items, is_by_rows) = match (rows, columns) {
            (Some(rows), columns) if takes_one || columns.is_none() => (None, rows, true),
            (_, Some(columns)) => (rows, columns, false),
            _ => return Ok(None),
        };
        let (mut found, is_outermost) = (Vec::new(), it.engine.budget.cells.get().is_none());
        let filled = self.fill(it, outer, items, &mut found);
        let table_of = |it: &mut Interpreter, found: Vec<Value>| {
            let cells = match is_by_rows {
                true => found.into(),
                false if items.is_empty() => {
                    (0..outer.map_or(1, |rows| rows.len())).map(|_| Value::from(Vec::new())).collect()
                }
                false => found.chunks(items.len()).map(|row| Value::from(row.to_vec())).collect(),
            };
            Table::of_rows(it, &cells)
        };
        let Err(failure) = filled else { return table_of(it, found).map(Some) };
        let is_stopped = [Halt::Timeout, Halt::Interrupted, Halt::Memory]
            .into_iter()
            .any(|halt| failure.is_about(Subject::Halt(halt)));
        if is_stopped && is_outermost && (1..=MOST_SHOWN).contains(&found.len()) {
            let limits = it.engine.budget.limits().clone();
            limits
                .despite_stop(|| {
                    let mut table = table_of(it, found)?;
                    let height = table.cells.as_slice().len();
                    table.row_headers = rows.map(|rows| super::tables::headers(it, &rows[..height])).transpose()?;
                    table.column_headers = columns.map(|columns| super::tables::headers(it, columns)).transpose()?;
                    let text = display::text(it, &Value::object(table), it.options.notation().readable())?;
                    it.output.print(format!("The table was stopped. These cells were finished:\n{text}"))
                })
                .ok();
        }
        Err(failure)
    }
}
