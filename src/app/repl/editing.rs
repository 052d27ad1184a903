//! The line editor's hooks: when an entry is whole, and what is shown while it is typed.

use super::commands::{self, COMMANDS};
use super::entry;
use super::workspace::Workspace;
use crate::app::console::printable;
use crate::{Highlight, Style, Token};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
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

const COLOURED: Style = Style { colour: true, unicode: true };
const MATCHED: &str = "1;4;33";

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
        let before = &text[..cursor];
        let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
        let plain = |text: &str| Pair { display: text.into(), replacement: text.into() };
        if let Some(typed) = line.strip_prefix(':').filter(|typed| typed.chars().all(char::is_alphanumeric)) {
            let names = COMMANDS.iter().map(|command| command.name).filter(|name| !name.ends_with('!'));
            return Ok((cursor - typed.len(), names.filter(|name| name.starts_with(typed)).map(plain).collect()));
        }
        let command = entry::command(line).and_then(|(name, _)| commands::find(name));
        if command.is_some_and(|command| command.argument == "FILE") || line.starts_with("import \"") {
            return FilenameCompleter::new().complete_path(before, cursor);
        }
        // Pasted without brackets, a tab is indentation.
        if line.is_empty() {
            return Ok((cursor, vec![plain("  ")]));
        }
        let found = self.workspace.borrow().session.complete(before);
        Ok((
            found.start,
            found.candidates.into_iter().map(|it| Pair { display: it.label, replacement: it.text }).collect(),
        ))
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
        let value = printable(&self.workspace.borrow_mut().session.preview(text)?);
        (value != text.trim()).then(|| Remark(format!("  # => {value}")))
    }
}

impl Highlighter for Assistant<'_> {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        if text.len() > LONGEST_DECORATED {
            return text.into();
        }
        coloured(text, self.marks_brackets.get().then_some(cursor)).into()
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

/// `text` in colour, with the pair of brackets under or just before the cursor marked.
fn coloured(text: &str, cursor: Option<usize>) -> String {
    let tokens = crate::highlight(text);
    let touching =
        |edge: fn(&Token) -> usize| tokens.iter().find(|it| it.partner.is_some() && Some(edge(it)) == cursor);
    let matched = touching(|bracket| bracket.range.start).or_else(|| touching(|bracket| bracket.range.end));
    let painted = tokens.iter().map(|token| {
        let piece = &text[token.range.clone()];
        let colour = match token.highlight {
            _ if matched.is_some_and(|it| it == token || it.partner.as_ref() == Some(&token.range)) => MATCHED,
            Highlight::Comment => "2",
            Highlight::Text => "32",
            Highlight::Number => "36",
            Highlight::Keyword => "35",
            Highlight::Name | Highlight::Builtin if text[..token.range.start].trim_start() == ":" => "35",
            Highlight::Builtin => "34",
            _ => return piece.into(),
        };
        COLOURED.paint(colour, piece)
    });
    painted.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pair_at_the_cursor_is_marked() {
        let [open, close] = ["[", "]"].map(|bracket| COLOURED.paint(MATCHED, bracket));
        assert_eq!(coloured("[()]", Some(4)), format!("{open}(){close}"));
        assert_eq!(coloured("[()]", None), "[()]");
    }
}
