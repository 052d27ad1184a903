//! Errors and warnings under `--hide-answers`. Any file may be a key, so none is quoted.

use crate::language::diagnostic::{Diagnostic, Subject};

const HIDDEN: &str = "...";

/// The diagnostic with its places, but with no source text and no value.
pub fn without_answers(diagnostic: &Diagnostic) -> Diagnostic {
    let names_a_file = diagnostic.subject == Some(Subject::File);
    Diagnostic {
        message: if names_a_file { diagnostic.message.clone() } else { masked(&diagnostic.message) },
        // Advice with holes in it would be no use.
        help: diagnostic.help.clone().filter(|help| masked(help) == *help),
        labels: diagnostic.labels.iter().map(|(span, _)| (*span, String::new())).collect(),
        hides_source: true,
        ..diagnostic.clone()
    }
}

/// Masks the figures in a message, and any quoted code but names and punctuation.
fn masked(message: &str) -> String {
    let pieces = message.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.split(' ').map(|word| if has_figure(word) { HIDDEN } else { word }).collect::<Vec<_>>().join(" "),
        _ if is_harmless(piece) => piece.into(),
        _ => HIDDEN.into(),
    });
    pieces.collect::<Vec<String>>().join("`")
}

fn has_figure(word: &str) -> bool {
    word.contains(|character: char| character.is_numeric() || "\"*^".contains(character))
}

fn is_harmless(code: &str) -> bool {
    let is_name = code.starts_with(char::is_alphabetic)
        && code.chars().all(|character| character.is_alphanumeric() || "_ ".contains(character));
    let is_downs = code.trim_end_matches(char::is_numeric).chars().all(|character| character == 'v');
    is_name && !is_downs || code.len() <= 2 && code.chars().all(|character| "()[]{}<>|=,;?".contains(character))
}
