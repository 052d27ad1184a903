//! The line editor's hooks: when an entry is whole, and what is shown while it is typed.

use super::highlighting::{self, COLOURED};
use super::workspace::Workspace;
use super::{completion, entry};
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};

/// A longer entry gets no colour or preview, which cost time at every key.
const LONGEST_DECORATED: usize = 10_000;
/// So many blank lines end an entry that is still open, and its error then says what is missing.
const BLANK_LINES_TO_GIVE_UP: usize = 2;

pub struct Assistant<'a> {
    workspace: &'a RefCell<Workspace>,
    /// False for the last drawing of an entry, which stays on the screen.
    marks_brackets: Cell<bool>,
}

impl<'a> Assistant<'a> {
    pub fn new(workspace: &'a RefCell<Workspace>) -> Self {
        Assistant { workspace, marks_brackets: Cell::new(true) }
    }
}

impl Helper for Assistant<'_> {}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let text = context.input();
        let waits = entry::blank_lines_at_end(text) < BLANK_LINES_TO_GIVE_UP && entry::is_unfinished(text);
        Ok(if waits { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant<'_> {
    type Candidate = Pair;

    fn complete(&self, text: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        completion::complete(&text[..cursor], &self.workspace.borrow().interpreter)
    }
}

/// A hint that the right arrow does not insert. It looks like a comment, so that it is no puzzle without colour.
pub struct Remark(String);

impl Hint for Remark {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant<'_> {
    type Hint = Remark;

    fn hint(&self, text: &str, cursor: usize, _: &Context) -> Option<Remark> {
        if cursor < text.len() || text.len() > LONGEST_DECORATED || text.trim().is_empty() {
            return None;
        }
        if text.ends_with('\n') && entry::is_unfinished(text) {
            let gives_up = entry::blank_lines_at_end(text) >= BLANK_LINES_TO_GIVE_UP;
            let advice = if gives_up { "Enter shows what is missing" } else { "go on, or Ctrl-C to drop it" };
            return Some(Remark(format!("  # unfinished: {advice}")));
        }
        let value = self.workspace.borrow_mut().preview(text)?;
        (value != text.trim()).then(|| Remark(format!("  # => {value}")))
    }
}

impl Highlighter for Assistant<'_> {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        if text.len() > LONGEST_DECORATED {
            return text.into();
        }
        highlighting::highlight(text, self.marks_brackets.get().then_some(cursor)).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        COLOURED.paint("1", prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        COLOURED.paint("2", hint).into()
    }

    fn highlight_char(&self, text: &str, _: usize, kind: CmdKind) -> bool {
        self.marks_brackets.set(kind != CmdKind::ForcedRefresh);
        text.len() <= LONGEST_DECORATED
    }
}
