//! A part of a source as the grammar reads it, with a map back to what the user wrote.

use crate::language::diagnostic::Diagnostic;
use std::borrow::Cow;
use std::ops::Range;

/// From `at` up to the next mark, the text stands for `origin` in the source.
struct Mark {
    at: usize,
    origin: Range<usize>,
    /// Whether the two are the same, byte for byte.
    is_copy: bool,
}

/// A fault in LaTeX, which the grammar would miss or would word badly.
pub struct Fault {
    /// Where it is in the source.
    pub at: usize,
    pub error: Diagnostic,
    /// More text could mend it.
    pub is_unfinished: bool,
}

#[derive(Default)]
pub struct Passage<'a> {
    pub text: Cow<'a, str>,
    marks: Vec<Mark>,
    /// Where it ends in the source.
    pub end: usize,
    /// Where the first LaTeX is in the source.
    pub first_latex: Option<usize>,
    /// The offsets in `text` of the separators inside formulas, in order.
    pub row_ends: Vec<usize>,
    /// In order.
    pub faults: Vec<Fault>,
}

impl<'a> Passage<'a> {
    /// A part with no LaTeX in it.
    pub fn plain(source: &'a str, origin: Range<usize>) -> Self {
        let (text, end) = (source[origin.clone()].into(), origin.end);
        Passage { text, end, marks: vec![Mark { at: 0, origin, is_copy: true }], ..Passage::default() }
    }

    /// Adds text that stands for `origin` in `source`.
    pub fn push(&mut self, text: &str, source: &str, origin: Range<usize>) {
        let is_copy = source[origin.clone()] == *text;
        match self.marks.last_mut() {
            Some(last) if is_copy && last.is_copy && last.origin.end == origin.start => last.origin.end = origin.end,
            _ => self.marks.push(Mark { at: self.text.len(), origin, is_copy }),
        }
        self.text.to_mut().push_str(text);
    }

    /// Where something that starts at `offset` does so in the source.
    pub fn start_in_source(&self, offset: usize) -> usize {
        match self.marks[..self.marks.partition_point(|mark| mark.at <= offset)].last() {
            Some(mark) if offset < self.text.len() && mark.is_copy => mark.origin.start + offset - mark.at,
            Some(mark) if offset < self.text.len() => mark.origin.start,
            _ => self.end,
        }
    }

    /// Where something that ends at `offset` does so in the source.
    pub fn end_in_source(&self, offset: usize) -> usize {
        match self.marks[..self.marks.partition_point(|mark| mark.at < offset)].last() {
            Some(mark) if offset <= self.text.len() && mark.is_copy => mark.origin.start + offset - mark.at,
            Some(mark) if offset <= self.text.len() => mark.origin.end,
            _ => self.end,
        }
    }
}
