//! Colours for an entry. Half-typed text has no syntax tree, so this goes by tokens alone.

use crate::builtins;
use crate::syntax::KEYWORDS;
use std::ops::Range;

/// A piece of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub highlight: Highlight,
    /// Its bytes.
    pub range: Range<usize>,
    /// For a bracket, those of the one that it pairs with.
    pub partner: Option<Range<usize>>,
}

/// The kinds of token that are worth telling apart by colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Highlight {
    /// From `#` to the end of the line.
    Comment,
    /// A string.
    Text,
    /// A numeral.
    Number,
    /// A reserved word.
    Keyword,
    /// The name of a built-in function, an outcome or a player.
    Builtin,
    /// Any other name.
    Name,
    /// Anything else: operators, brackets and space.
    Sign,
}

const BRACKETS: [(&str, &str); 5] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), ("⟨", "⟩")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    Comment,
    Text,
    Number,
    Name,
    Sign,
}

type Tokens = Vec<(Lexeme, Range<usize>)>;

pub fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the string that `text` starts with, or of the line if the string is open.
fn string_length(text: &str) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '"' | '”' | '\n' => return at + character.len_utf8(),
            _ => {}
        }
    }
    text.len()
}

pub fn tokens(text: &str) -> Tokens {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let word = || rest.len() - rest.trim_start_matches(is_name_part).len();
        let (token, length) = match first {
            '#' => (Lexeme::Comment, rest.find('\n').unwrap_or(rest.len())),
            '"' | '“' => (Lexeme::Text, string_length(rest)),
            _ if first.is_numeric() => (Lexeme::Number, word()),
            _ if is_name_part(first) => (Lexeme::Name, word()),
            _ if ["->", "<=", ">="].iter().any(|sign| rest.starts_with(sign)) => (Lexeme::Sign, 2),
            _ => (Lexeme::Sign, first.len_utf8()),
        };
        tokens.push((token, start..start + length));
        start += length;
    }
    tokens
}

/// Where each pair of brackets opens and closes. `<` and `>` are a pair only around a bar, or in `^<2>`.
fn pairs(text: &str, tokens: &Tokens) -> Vec<[Range<usize>; 2]> {
    struct Open {
        place: Range<usize>,
        closer: &'static str,
        may_close: bool,
    }
    let (mut pairs, mut open) = (Vec::new(), Vec::<Open>::new());
    for (_, place) in tokens.iter().filter(|(token, _)| *token == Lexeme::Sign) {
        let sign = &text[place.clone()];
        if let Some((_, closer)) = BRACKETS.iter().find(|(opener, _)| *opener == sign) {
            let may_close = sign != "<" || text[..place.start].ends_with(['^', 'v', '↑', '↓']);
            open.push(Open { place: place.clone(), closer, may_close });
        } else if sign == "|" {
            open.last_mut().into_iter().for_each(|innermost| innermost.may_close = true);
        } else if BRACKETS.iter().any(|(_, closer)| *closer == sign) {
            // Any `<` still open inside another bracket was a comparison.
            while open.pop_if(|innermost| sign != ">" && innermost.closer == ">").is_some() {}
            let closed = open.pop_if(|innermost| innermost.closer == sign && innermost.may_close);
            pairs.extend(closed.map(|opener| [opener.place, place.clone()]));
        }
    }
    pairs
}

/// The tokens of `text`, which need not be a whole statement. Together they cover it.
///
/// ```
/// use cgt_lang::{Highlight, highlight};
///
/// let tokens = highlight("mex(1)");
/// assert_eq!((tokens[0].highlight, tokens[0].range.clone()), (Highlight::Builtin, 0..3));
/// assert_eq!(tokens[1].partner, Some(5..6));
/// ```
#[must_use]
pub fn highlight(text: &str) -> Vec<Token> {
    let lexemes = tokens(text);
    let pairs =
        pairs(text, &lexemes).into_iter().flat_map(|[open, close]| [(open.start, close.clone()), (close.start, open)]);
    let partners: rustc_hash::FxHashMap<usize, Range<usize>> = pairs.collect();
    let token = |(lexeme, range): (Lexeme, Range<usize>)| {
        let highlight = match (lexeme, &text[range.clone()]) {
            (Lexeme::Comment, _) => Highlight::Comment,
            (Lexeme::Text, _) => Highlight::Text,
            (Lexeme::Number, _) => Highlight::Number,
            (Lexeme::Name, word) if KEYWORDS.contains(&word) => Highlight::Keyword,
            (Lexeme::Name, word) if builtins::lookup(word).is_some() => Highlight::Builtin,
            (Lexeme::Name, _) => Highlight::Name,
            (Lexeme::Sign, _) => Highlight::Sign,
        };
        Token { highlight, partner: partners.get(&range.start).cloned(), range }
    };
    lexemes.into_iter().map(token).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str) -> Vec<[usize; 2]> {
        pairs(text, &tokens(text)).into_iter().map(|pair| pair.map(|bracket| bracket.start)).collect()
    }

    #[test]
    fn brackets_pair_outside_strings_comments_and_comparisons() {
        assert_eq!(starts("(\")\") # ("), [[0, 4]]);
        assert_eq!(starts("(1 < 2) > 0"), [[0, 6]]);
        assert_eq!(starts("<0|<|>>"), [[3, 5], [0, 6]]);
        assert_eq!(starts("{^<2>|]"), [[2, 4]]);
    }
}
