//! Colours for an entry. Half-typed text has no syntax tree, so this goes by tokens alone.

use crate::builtins;
use crate::language::syntax::tokens::{self, Kind, tokens};
use crate::language::syntax::{KEYWORDS, symbols};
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
    /// A reserved word, or `as`, `draw`, `loopy`, `scoring` or `pass` where it is no name.
    Keyword,
    /// The name of a built-in function, an outcome or a player.
    Builtin,
    /// Any other name.
    Name,
    /// Anything else: operators, brackets and space.
    Sign,
}

/// Where each pair of brackets opens and closes. `<` and `>` are a pair only around a bar, or in `^<2>`.
fn pairs(text: &str, tokens: &[tokens::Token]) -> Vec<[Range<usize>; 2]> {
    struct Open {
        place: Range<usize>,
        closer: &'static str,
        may_close: bool,
    }
    let (mut pairs, mut open) = (Vec::new(), Vec::<Open>::new());
    for token in tokens.iter().filter(|token| matches!(token.kind, Kind::Sign | Kind::Command)) {
        let sign = symbols::find(token.text).map_or(token.text.trim_start_matches('\\'), |symbol| symbol.unicode);
        let place = token.place();
        if let Some(closer) = symbols::closing_bracket(sign).or((token.text == "<").then_some(">")) {
            let may_close = sign != "<" || text[..place.start].ends_with(['^', 'v', '↑', '↓']);
            open.push(Open { place, closer, may_close });
        } else if symbols::bars(sign) > 0 {
            open.last_mut().into_iter().for_each(|innermost| innermost.may_close = true);
        } else if symbols::is_closing_bracket(sign) || token.text == ">" {
            // Any `<` still open inside another bracket was a comparison.
            while open.pop_if(|innermost| sign != ">" && innermost.closer == ">").is_some() {}
            let closed = open.pop_if(|innermost| innermost.closer == sign && innermost.may_close);
            pairs.extend(closed.map(|opener| [opener.place, place]));
        }
    }
    pairs
}

/// Whether a bar stands in the same brackets as the token at `index`, and near enough to be worth looking for.
fn is_among_options(tokens: &[tokens::Token], index: usize) -> bool {
    const REACH: usize = 200;
    let finds_bar = |tokens: &mut dyn Iterator<Item = &tokens::Token>, inwards: i32| {
        let depths = tokens.take(REACH).scan(0, |depth, token| {
            let opens = i32::from(symbols::closing_bracket(token.text).is_some());
            *depth += inwards * (opens - i32::from(symbols::is_closing_bracket(token.text)));
            (*depth >= 0).then_some(*depth == 0 && symbols::bars(token.text) > 0)
        });
        depths.into_iter().any(|is_bar| is_bar)
    };
    finds_bar(&mut tokens[index..].iter(), 1) || finds_bar(&mut tokens[..index].iter().rev(), -1)
}

/// Whether the name at `index` is `as` between two values, `draw` before one, `loopy` or `scoring` before `ruleset`, or `pass` as a whole option.
fn is_unreserved_keyword(tokens: &[tokens::Token], index: usize) -> bool {
    let is_solid = |token: &&tokens::Token| token.kind != Kind::Blank;
    let (before, after) = (tokens[..index].iter().rev().find(is_solid), tokens[index + 1..].iter().find(is_solid));
    let is_value = |token: &tokens::Token| matches!(token.kind, Kind::Name | Kind::Number | Kind::String);
    let is_spaced = tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Blank);
    let starts_value =
        |token: &tokens::Token| is_value(token) || is_spaced && ["(", "[", "{", "if"].contains(&token.text);
    match tokens[index].text {
        "as" => {
            before.is_some_and(|last| is_value(last) || [")", "]", "}", "end"].contains(&last.text))
                || after.is_some_and(is_value)
        }
        "pass" => {
            let borders = |token: Option<&tokens::Token>, signs: [&str; 4]| {
                token.is_some_and(|token| symbols::bars(token.text) > 0 || signs.contains(&token.text))
            };
            borders(before, ["{", "<", "⟨", ","])
                && borders(after, ["}", ">", "⟩", ","])
                && is_among_options(tokens, index)
        }
        "loopy" | "scoring" => after.is_some_and(|next| next.text == "ruleset"),
        "draw" => after.is_some_and(|next| starts_value(next) && next.text != "as"),
        _ => false,
    }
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
    let tokens: Vec<_> = tokens(text).collect();
    let pairs =
        pairs(text, &tokens).into_iter().flat_map(|[open, close]| [(open.start, close.clone()), (close.start, open)]);
    let partners: rustc_hash::FxHashMap<usize, Range<usize>> = pairs.collect();
    let coloured = |(index, token): (usize, &tokens::Token)| {
        let highlight = match token.kind {
            Kind::Comment => Highlight::Comment,
            Kind::String => Highlight::Text,
            Kind::Number => Highlight::Number,
            Kind::Keyword if KEYWORDS.contains(&token.text) => Highlight::Keyword,
            Kind::Name if is_unreserved_keyword(&tokens, index) => Highlight::Keyword,
            Kind::Name if builtins::is_name(token.text) => Highlight::Builtin,
            // The other reserved words are downs.
            Kind::Name | Kind::Keyword => Highlight::Name,
            _ => Highlight::Sign,
        };
        Token { highlight, partner: partners.get(&token.start).cloned(), range: token.place() }
    };
    tokens.iter().enumerate().map(coloured).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str) -> Vec<[usize; 2]> {
        pairs(text, &tokens(text).collect::<Vec<_>>())
            .into_iter()
            .map(|pair| pair.map(|bracket| bracket.start))
            .collect()
    }

    #[test]
    fn brackets_pair_outside_strings_comments_and_comparisons() {
        assert_eq!(starts("(\")\") # ("), [[0, 4]]);
        assert_eq!(starts("(1 < 2) > 0"), [[0, 6]]);
        assert_eq!(starts("<0|<|>>"), [[3, 5], [0, 6]]);
        assert_eq!(starts("{^<2>|]"), [[2, 4]]);
        assert_eq!(starts("<0|x->1>==2"), [[0, 7]]);
        assert_eq!(starts("\\(\\{\\frac{1}2\\}\\)"), [[9, 11], [2, 13], [0, 15]]);
    }

    #[test]
    fn as_and_draw_are_keywords_only_where_they_are_no_names() {
        let keywords = |text: &str| highlight(text).iter().filter(|it| it.highlight == Highlight::Keyword).count();
        for text in ["draw b", "draw [a, b]", "f(1) as \"a\"", "* as name", "0 as", "draw as name"] {
            assert_eq!(keywords(text), 1, "{text}");
        }
        for text in ["draw = 1", "draw(b)", "draw[1]", "draw - 1", "as = 2", "f(as, draw)", "1 + as"] {
            assert_eq!(keywords(text), 0, "{text}");
        }
    }

    #[test]
    fn pass_is_a_keyword_only_as_a_whole_option() {
        let keywords = |text: &str| highlight(text).iter().filter(|it| it.highlight == Highlight::Keyword).count();
        for text in ["{0|pass}", "{pass, {1|0} | 2}", "<0 | 1, pass>", "{0|{1|2},pass,3}"] {
            assert_eq!(keywords(text), 1, "{text}");
        }
        for text in ["pass = 2", "{pass + 1|0}", "{1, pass}", "{f(1, pass, 2)|0}", "{{0|1}, pass}"] {
            assert_eq!(keywords(text), 0, "{text}");
        }
    }

    #[test]
    fn colours_end_where_the_parser_ends_things() {
        let strings =
            ["'.#|..'", "‘#’", "“\"#”", "\"”#\"", "\"\\\"#\"", "\"a\n#\"", "\"\"\"a\"\n#\"\"\"", "'.#", "\"#"];
        let numerals = ["0xff", "1_000", "0.101₂", "1½"];
        for (kind, texts) in [
            (Highlight::Text, &strings[..]),
            (Highlight::Number, &numerals),
            (Highlight::Name, &["_x1", "vv", "endless"]),
            (Highlight::Comment, &["# it's \""]),
        ] {
            for text in texts {
                let second = &highlight(&format!("({text}\n)"))[1];
                assert_eq!((second.highlight, second.range.len()), (kind, text.len()), "{text}");
            }
        }
    }
}
