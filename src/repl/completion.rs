//! What Tab offers: names, commands, files and symbols.

use super::commands::{self, COMMANDS};
use super::entry;
use super::highlighting::{self, Token, is_name_part};
use crate::eval::{Interpreter, builtins};
use crate::syntax::KEYWORDS;
use rustyline::completion::{FilenameCompleter, Pair};

#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("up", "↑"), ("uparrow", "↑"), ("down", "↓"), ("downarrow", "↓"), ("Up", "⇑"), ("Uparrow", "⇑"), ("Down", "⇓"),
    ("Downarrow", "⇓"), ("ast", "∗"), ("star", "∗"), ("oplus", "⊕"), ("nimsum", "⊕"), ("otimes", "⊗"), ("pm", "±"),
    ("times", "×"), ("cdot", "·"), ("le", "≤"), ("leq", "≤"), ("ge", "≥"), ("geq", "≥"), ("ne", "≠"), ("neq", "≠"),
    ("parallel", "‖"), ("fuzzy", "‖"), ("lfuzzy", "⧏"), ("gfuzzy", "⧐"), ("langle", "⟨"), ("rangle", "⟩"),
    ("tiny", "⧾"), ("miny", "⧿"), ("emptyset", "∅"), ("in", "∈"), ("notin", "∉"),
];

fn plain(text: impl Into<String>) -> Pair {
    let text = text.into();
    Pair { display: text.clone(), replacement: text }
}

fn symbols(typed: &str) -> Vec<Pair> {
    let mut found: Vec<_> = SYMBOLS.iter().filter(|(name, _)| name.starts_with(typed)).collect();
    if let Some(&exact) = found.iter().find(|(name, _)| *name == typed) {
        found = vec![exact];
    }
    found.dedup_by_key(|(_, symbol)| *symbol);
    match found[..] {
        [(_, symbol)] => vec![plain(*symbol)],
        _ => found
            .iter()
            .map(|(name, symbol)| Pair { display: format!("\\{name} {symbol}"), replacement: format!("\\{name}") })
            .collect(),
    }
}

fn names(typed: &str, interpreter: &Interpreter) -> Vec<Pair> {
    let own = interpreter.variables().into_iter().map(|(name, _)| name);
    let fixed = builtins::names().chain(KEYWORDS).map(String::from);
    let mut found: Vec<String> = own.chain(fixed).filter(|name| name.starts_with(typed)).collect();
    if found.is_empty() {
        // Built-in names ignore case and underscores.
        let typed = builtins::folded(typed);
        found.extend(builtins::names().filter(|name| builtins::folded(name).starts_with(&typed)).map(String::from));
    }
    found.sort();
    found.dedup();
    found.into_iter().map(plain).collect()
}

/// Where the text to be replaced starts, and what could replace it, given the text before the cursor.
pub fn complete(before: &str, interpreter: &Interpreter) -> rustyline::Result<(usize, Vec<Pair>)> {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
    let start = before.trim_end_matches(is_name_part).len();
    let typed = &before[start..];
    if line.strip_prefix(':') == Some(typed) {
        let names = COMMANDS.iter().map(|command| command.name).filter(|name| !name.ends_with('!'));
        return Ok((start, names.filter(|name| name.starts_with(typed)).map(plain).collect()));
    }
    let command = entry::command(line).and_then(|(name, _)| commands::find(name));
    if command.is_some_and(|command| command.argument == "FILE") || line.starts_with("import \"") {
        return FilenameCompleter::new().complete_path(before, before.len());
    }
    Ok(match highlighting::tokens(before).last() {
        // Pasted without brackets, a tab is indentation.
        _ if line.is_empty() => (before.len(), vec![plain("  ")]),
        Some((Token::Text | Token::Comment, _)) => (start, Vec::new()),
        _ if before[..start].ends_with('\\') => (start - 1, symbols(typed)),
        _ if typed.is_empty() => (start, Vec::new()),
        _ => (start, names(typed, interpreter)),
    })
}
