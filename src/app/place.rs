//! The place of the statement in hand, in a form that takes no memory to find and can be sent to another process.

use crate::language::diagnostic::{Diagnostic, Source, Span};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

pub const LABEL: &str = "cgt cannot go on from here";
/// More than a report shows of a line.
const QUOTED_BYTES: usize = 500;

#[derive(Serialize, Deserialize)]
pub struct Place<'a> {
    pub file: Cow<'a, str>,
    pub line: usize,
    pub column: usize,
    /// What its line has just before it, and from it on.
    before: Cow<'a, str>,
    after: Cow<'a, str>,
}

impl<'a> Place<'a> {
    pub fn new(source: &'a Source, span: Span) -> Self {
        Place::at(source, span, source.line_and_column(span.start as usize))
    }

    /// Slower than `new`, which builds an index of the source's lines.
    pub fn without_allocating(source: &'a Source, span: Span) -> Self {
        let before = &source.text[..source.text.floor_char_boundary(span.start as usize)];
        let line_ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = before.chars().rev().take_while(|character| !"\r\n".contains(*character)).count() + 1;
        Place::at(source, span, (source.lines_before + line_ends + 1, column))
    }

    fn at(source: &'a Source, span: Span, (line, column): (usize, usize)) -> Self {
        let (before, after) = source.text.split_at(source.text.floor_char_boundary(span.start as usize));
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(QUOTED_BYTES))..];
        let after = &after[..after.floor_char_boundary(QUOTED_BYTES)];
        Place {
            file: source.name.as_str().into(),
            line,
            column,
            before: before.rsplit(['\n', '\r']).next().unwrap_or_default().into(),
            after: after.split(['\n', '\r']).next().unwrap_or_default().into(),
        }
    }

    /// Points the error here, and gives the source that it then refers to.
    pub fn locate(&self, error: &mut Diagnostic) -> Arc<Source> {
        // Spaces stand for the start of a long line, so that the column stays right.
        let lead = " ".repeat(self.column - 1 - self.before.chars().count()) + &self.before;
        let start = lead.len() as u32;
        error.labels.push((Span { source: 0, start, end: start + 1 }, LABEL.into()));
        let mut source = Source::new(self.file.clone(), lead + &self.after);
        source.lines_before = self.line - 1;
        source.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_keeps_its_line_and_column_however_it_is_found() {
        let mut source = Source::new("a.cgt", format!("é; x\r\n\ny\r{}; z\n", "↑".repeat(400)));
        source.lines_before = 7;
        for (start, _) in source.text.char_indices().filter(|(_, character)| !character.is_control()) {
            let span = Span { source: 3, start: start as u32, end: start as u32 + 1 };
            for place in [Place::new(&source, span), Place::without_allocating(&source, span)] {
                let mut error = Diagnostic::new("");
                let piece = place.locate(&mut error);
                assert_eq!(piece.line_and_column(error.labels[0].0.start as usize), source.line_and_column(start));
            }
        }
    }
}
