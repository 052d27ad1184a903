//! Formulas of several rows or columns: where one equation ends and the next begins.

use super::Reader;
use super::commands::{self, Meaning, Rows};
use super::items::{Items, Role, is_operator};
use crate::language::syntax::operators::is_relation;
use crate::language::syntax::symbols::arithmetic;
use crate::language::syntax::tokens::Kind;
use crate::language::syntax::tree::Operator;

/// What stands between two places where an equation could end.
#[derive(Default)]
struct Cell<'a> {
    /// The `\\`, `&` or `\quad` before it.
    divider: Option<usize>,
    /// Whether that is more than a wide space.
    starts_row: bool,
    /// Whether it starts after its row's `&`.
    is_indented: bool,
    first: &'a str,
    last: &'a str,
    has_relation: bool,
}

fn is_sign(symbol: &str) -> bool {
    matches!(arithmetic(symbol), Some(Operator::Subtract | Operator::Switch))
}

impl<'a> Reader<'a> {
    fn cells(&self, open: usize) -> Vec<Cell<'a>> {
        let (mut cells, mut cell, mut tabs) = (Vec::new(), Cell::default(), 0);
        for index in self.items.inside(open) {
            let item = &self.items[index];
            let is_tab = item.meaning == Some(Meaning::Tab) || item.token.text == "&" && open < self.aligned_until;
            tabs = if item.token.kind == Kind::RowEnd { 0 } else { tabs + usize::from(is_tab) };
            // Every second `&` of a row starts a new column of equations.
            let starts_row = item.token.kind == Kind::RowEnd || is_tab && tabs % 2 == 0;
            if starts_row || item.meaning == Some(Meaning::WideSpace) {
                if !cell.first.is_empty() {
                    cells.push(std::mem::take(&mut cell));
                }
                if starts_row || cell.divider.is_none() {
                    cell = Cell { divider: Some(index), starts_row, ..Cell::default() };
                }
            } else if is_tab {
                cell.is_indented |= cell.first.is_empty();
            } else if item.counts() && item.meaning != Some(Meaning::Look) {
                let is_empty = item.opens_braces() && self.items.members(index).next().is_none();
                let symbol = self.items[self.items.lone(index).unwrap_or(index)].symbol();
                if !is_empty {
                    cell.first = if cell.first.is_empty() { symbol } else { cell.first };
                    cell.last = symbol;
                    cell.has_relation |= is_relation(symbol);
                }
            }
        }
        cells.extend((!cell.first.is_empty()).then_some(cell));
        cells
    }

    /// Marks the ends of the equations in the formula that opens at `open`.
    pub(super) fn divide_rows(&mut self, open: usize) {
        if let Kind::Begin(name) = self.items[open].token.kind
            && commands::rows_of(name) != Some(Rows::Equations)
        {
            return;
        }
        let starts_statement = self.page.is_between_statements();
        let mut cells = self.cells(open).into_iter();
        let Some(Cell { mut last, mut has_relation, .. }) = cells.next() else { return };
        let mut in_later_column = false;
        for cell in cells {
            let Some(divider) = cell.divider else { continue };
            let are_equations = has_relation && cell.has_relation;
            let starts_equation = match cell {
                _ if is_operator(last) && last != ">" => Some(false),
                _ if is_operator(cell.first) && !is_sign(cell.first) => Some(false),
                _ if [",", "."].contains(&last) => Some(true),
                Cell { starts_row: false, .. } => Some(are_equations),
                _ if !is_sign(cell.first) => Some(true),
                Cell { is_indented: true, has_relation: false, .. } => Some(false),
                Cell { is_indented: false, .. } if are_equations => Some(true),
                _ => None,
            };
            let starts_line = self.items[divider].token.kind == Kind::RowEnd;
            match starts_equation {
                Some(false) if starts_line && in_later_column => {
                    let help = "put each equation in rows of its own";
                    self.fault(divider, "the next row could go on with any column of this one", help);
                }
                Some(false) => {}
                Some(true) if starts_statement => self.items[divider].role = Some(Role::EndsRow),
                Some(true) => {
                    let help = "paste the formula on a line of its own, or take its rows one at a time";
                    self.fault(divider, "another formula starts here, where only one can stand", help);
                }
                None => {
                    let help = "end the row with a comma if the next is new, or with that row's sign if it goes on";
                    self.fault(divider, "the next row could go on with this one, or start with a negative", help);
                }
            }
            has_relation = cell.has_relation || has_relation && starts_equation != Some(true);
            last = cell.last;
            if starts_equation == Some(true) {
                in_later_column = cell.starts_row && !starts_line;
            }
        }
    }
}
