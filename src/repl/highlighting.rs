//! Colours for an entry. Half-typed text has no syntax tree, so this goes by tokens alone.

use crate::eval::builtins;
use crate::render::terminal::Style;
use crate::syntax::KEYWORDS;
use std::ops::Range;

pub const COLOURED: Style = Style { colour: true, unicode: true };
const MATCHED: &str = "1;4;33";
const BRACKETS: [(&str, &str); 5] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), ("⟨", "⟩")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Comment,
    Text,
    Number,
    Name,
    Sign,
}

type Tokens = Vec<(Token, Range<usize>)>;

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
            '#' => (Token::Comment, rest.find('\n').unwrap_or(rest.len())),
            '"' | '“' => (Token::Text, string_length(rest)),
            _ if first.is_numeric() => (Token::Number, word()),
            _ if is_name_part(first) => (Token::Name, word()),
            _ if ["->", "<=", ">="].iter().any(|sign| rest.starts_with(sign)) => (Token::Sign, 2),
            _ => (Token::Sign, first.len_utf8()),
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
    for (_, place) in tokens.iter().filter(|(token, _)| *token == Token::Sign) {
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

/// `text` in colour, with the pair of brackets under or just before the cursor marked.
pub fn highlight(text: &str, cursor: Option<usize>) -> String {
    let tokens = tokens(text);
    let pairs = pairs(text, &tokens);
    let touching =
        |edge: fn(&Range<usize>) -> usize| pairs.iter().find(|pair| pair.iter().any(|end| Some(edge(end)) == cursor));
    let matched = touching(|bracket| bracket.start).or_else(|| touching(|bracket| bracket.end));
    let painted = tokens.iter().map(|(token, place)| {
        let piece = &text[place.clone()];
        let colour = match token {
            _ if matched.is_some_and(|pair| pair.contains(place)) => MATCHED,
            Token::Comment => "2",
            Token::Text => "32",
            Token::Number => "36",
            Token::Name if KEYWORDS.contains(&piece) => "35",
            Token::Name if text[..place.start].trim_start() == ":" => "35",
            Token::Name if builtins::lookup(piece).is_some() => "34",
            Token::Name | Token::Sign => return piece.into(),
        };
        COLOURED.paint(colour, piece)
    });
    painted.collect()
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

    #[test]
    fn only_the_pair_at_the_cursor_is_marked() {
        assert_eq!(
            highlight("[()]", Some(4)),
            format!("{}(){}", COLOURED.paint(MATCHED, "["), COLOURED.paint(MATCHED, "]"))
        );
        assert_eq!(highlight("[()]", None), "[()]");
    }
}
