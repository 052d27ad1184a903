//! What an editor asks of a text, with places in JavaScript's units.

use crate::protocol::Token;
use cgt_lang::{Highlight, highlight, is_unfinished};

/// Each token that has a colour or a partner.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut units = vec![0; text.len() + 1];
    for (at, character) in text.char_indices() {
        units[at + character.len_utf8()] = units[at] + character.len_utf16();
    }
    let wanted = highlight(text).into_iter().filter(|it| it.highlight != Highlight::Sign || it.partner.is_some());
    let described = wanted.map(|token| {
        let partner = token.partner.map(|partner| [units[partner.start], units[partner.end]]);
        (units[token.range.start], units[token.range.end], format!("{:?}", token.highlight).to_lowercase(), partner)
    });
    described.collect()
}

/// A script cut at the blank lines that are outside any statement.
pub fn entries(script: &str) -> Vec<String> {
    /// Each blank line costs a parse of the entry so far, so a longer one is not cut.
    const LONGEST: usize = 20_000;
    let (mut entries, mut entry) = (Vec::new(), String::new());
    for line in script.replace("\r\n", "\n").split(['\n', '\r']) {
        if line.trim().is_empty() && entry.len() < LONGEST && !is_unfinished(&entry) {
            entries.push(std::mem::take(&mut entry));
        } else {
            entry.extend([line, "\n"]);
        }
    }
    entries
        .iter()
        .chain([&entry])
        .map(|entry| entry.trim_end().into())
        .filter(|entry: &String| !entry.is_empty())
        .collect()
}
