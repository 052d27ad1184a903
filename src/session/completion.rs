//! Completing names and symbols.

use super::Session;
use super::highlighting::{self, Lexeme, is_name_part};
use crate::builtins;
use crate::eval::Interpreter;
use crate::syntax::KEYWORDS;

/// The ways to finish what is being typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completions {
    /// The byte from which the text is to be replaced.
    pub start: usize,
    /// What could replace it.
    pub candidates: Vec<Completion>,
}

/// One way to finish what is being typed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// What is put in.
    pub text: String,
    /// What a list of candidates shows.
    pub label: String,
}

#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("up", "↑"), ("uparrow", "↑"), ("down", "↓"), ("downarrow", "↓"), ("Up", "⇑"), ("Uparrow", "⇑"), ("Down", "⇓"),
    ("Downarrow", "⇓"), ("ast", "∗"), ("star", "∗"), ("oplus", "⊕"), ("nimsum", "⊕"), ("otimes", "⊗"), ("pm", "±"),
    ("times", "×"), ("cdot", "·"), ("le", "≤"), ("leq", "≤"), ("ge", "≥"), ("geq", "≥"), ("ne", "≠"), ("neq", "≠"),
    ("parallel", "‖"), ("fuzzy", "‖"), ("lfuzzy", "⧏"), ("gfuzzy", "⧐"), ("langle", "⟨"), ("rangle", "⟩"),
    ("tiny", "⧾"), ("miny", "⧿"), ("emptyset", "∅"), ("in", "∈"), ("notin", "∉"),
];

fn plain(text: impl Into<String>) -> Completion {
    let text = text.into();
    Completion { label: text.clone(), text }
}

fn symbols(typed: &str) -> Vec<Completion> {
    let mut found: Vec<_> = SYMBOLS.iter().filter(|(name, _)| name.starts_with(typed)).collect();
    if let Some(&exact) = found.iter().find(|(name, _)| *name == typed) {
        found = vec![exact];
    }
    found.dedup_by_key(|(_, symbol)| *symbol);
    match found[..] {
        [(_, symbol)] => vec![plain(*symbol)],
        _ => found
            .iter()
            .map(|(name, symbol)| Completion { label: format!("\\{name} {symbol}"), text: format!("\\{name}") })
            .collect(),
    }
}

fn names(typed: &str, interpreter: &Interpreter) -> Vec<Completion> {
    let own = interpreter.globals.assigned(&interpreter.globals.names).into_iter().map(|(name, _)| name);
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

impl Session {
    /// What could finish the name or the `\command` that `before`, the text before the cursor, ends with.
    ///
    /// ```
    /// let completions = cgt_lang::Session::new().complete("1 + birth");
    /// assert_eq!((completions.start, &*completions.candidates[0].text), (4, "birthday"));
    /// ```
    #[must_use]
    pub fn complete(&self, before: &str) -> Completions {
        let start = before.trim_end_matches(is_name_part).len();
        let typed = &before[start..];
        let (start, candidates) = match highlighting::tokens(before).last() {
            Some((Lexeme::Text | Lexeme::Comment, _)) => (start, Vec::new()),
            _ if before[..start].ends_with('\\') => (start - 1, symbols(typed)),
            _ if typed.is_empty() => (start, Vec::new()),
            _ => (start, names(typed, &self.interpreter)),
        };
        Completions { start, candidates }
    }
}
