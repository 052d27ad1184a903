//! Completing names and symbols.

use super::Session;
use crate::builtins;
use crate::language::eval::Interpreter;
use crate::language::syntax::symbols::SYMBOLS;
use crate::language::syntax::tokens::{Kind, Token, tokens};
use crate::language::syntax::{KEYWORDS, UNRESERVED_KEYWORDS};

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

fn plain(text: impl Into<String>) -> Completion {
    let text = text.into();
    Completion { label: text.clone(), text }
}

fn symbols(typed: &str) -> Vec<Completion> {
    let offered = SYMBOLS.iter().flat_map(|symbol| symbol.offered().map(|name| (name, symbol.unicode)));
    let mut found: Vec<_> = offered.filter(|(name, _)| name.starts_with(typed)).collect();
    if let Some(&exact) = found.iter().find(|(name, _)| *name == typed) {
        found = vec![exact];
    }
    found.dedup_by_key(|(_, symbol)| *symbol);
    match found[..] {
        [(_, symbol)] => vec![plain(symbol)],
        _ => found
            .iter()
            .map(|(name, symbol)| Completion { label: format!("\\{name} {symbol}"), text: format!("\\{name}") })
            .collect(),
    }
}

fn names(typed: &str, interpreter: &Interpreter) -> Vec<Completion> {
    let own = interpreter.globals.assigned(&interpreter.globals.names).into_iter().map(|(name, _)| name);
    let fixed = builtins::names().chain(KEYWORDS).chain(UNRESERVED_KEYWORDS).map(String::from);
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
    /// What could finish the name, the `\command` or the `:command` that `before`, the text before the cursor, ends with.
    ///
    /// ```
    /// let completions = cgt_lang::Session::new().complete("1 + birth");
    /// assert_eq!((completions.start, &*completions.candidates[0].text), (4, "birthday"));
    /// ```
    #[must_use]
    pub fn complete(&self, before: &str) -> Completions {
        let typed = before.trim_start();
        let (start, candidates) = match tokens(before).collect::<Vec<_>>()[..] {
            _ if typed.starts_with(':') && !typed.contains(char::is_whitespace) => {
                let commands = super::commands::NAMES.into_iter().filter(|name| name.starts_with(typed));
                (before.len() - typed.len(), commands.map(plain).collect())
            }
            [.., Token { kind: Kind::Number, .. }, Token { kind: Kind::Name, text, start }]
                if let Some(word) =
                    ["over", "under"].into_iter().find(|word| word.starts_with(text) && text != "o") =>
            {
                (start, vec![plain(word)])
            }
            // Letters that touch a numeral are part of it, as in `0b101`.
            [.., Token { kind: Kind::Number, .. }, Token { kind: Kind::Name | Kind::Keyword, .. }] => {
                (before.len(), Vec::new())
            }
            [.., Token { kind: Kind::Name | Kind::Keyword, text, start }] => (start, names(text, &self.interpreter)),
            [.., Token { text, start, .. }] if let Some(typed) = text.strip_prefix('\\') => (start, symbols(typed)),
            _ => (before.len(), Vec::new()),
        };
        Completions { start, candidates }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offers(before: &str) -> Vec<String> {
        Session::new().complete(before).candidates.into_iter().map(|candidate| candidate.text).collect()
    }

    #[test]
    fn a_command_that_is_offered_means_what_it_completes_to() {
        let uses = ["@", "2 @ 3", "* @ 0", "@(2)", "2 @ [2]", "@ 0 | 1>", "<0 | 1 @"];
        let value = |place: &str, sign: &str| Session::new().evaluate(&place.replace('@', sign)).ok();
        let commands = offers("\\").into_iter().chain(["\\fuzzy".into(), "\\uparrow".into()]);
        for command in commands {
            let [sign] = &offers(&command)[..] else { panic!("{command} is not completed") };
            let place = uses.iter().find(|place| value(place, sign).is_some()).expect(sign);
            assert_eq!(value(place, &command), value(place, sign), "{command}");
        }
    }

    #[test]
    fn a_few_letters_are_enough() {
        for (typed, text) in
            [("\\d", "↓"), ("1 \\nim", "⊕"), ("\\f", "‖"), ("len('#') + birthd", "birthday"), ("dra", "draw")]
        {
            assert_eq!(offers(typed), [text]);
        }
    }

    #[test]
    fn nothing_is_completed_in_a_string_a_comment_or_a_numeral() {
        for typed in ["\"birthd", "'birthd", "“\\up", "\"\"\"a\"birthd", "1 # birthd", "0b", "1 ", ""] {
            assert_eq!(offers(typed), [""; 0], "{typed}");
        }
    }
}
