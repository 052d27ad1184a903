//! Text as tokens, cut by the grammar's own rules, so that strings and comments end where the parser ends them.

use super::{Grammar, Rule};
use pest::Parser;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Comment,
    String,
    LineBreak,
    Blank,
    Number,
    Name,
    Keyword,
    /// Any other character, or a pair such as `->` or `$$`.
    Sign,
    /// A LaTeX command, with its backslash.
    Command,
    /// `\frac` with these two numerals. This and the kinds below are only cut by [`Token::in_latex`].
    Fraction(&'a str, &'a str),
    /// `\begin` and `\end`, with the name of their environment.
    Begin(&'a str),
    End(&'a str),
    /// `\\`
    RowEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a str,
    pub start: usize,
}

/// The tokens of any text, however unfinished. Together they cover it.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let at = move |start| Token::cut(Rule::token, text, start);
    std::iter::successors(at(0), move |last| at(last.place().end))
}

/// Whether `text` is one name, and nothing else.
pub fn is_name(text: &str) -> bool {
    tokens(text).next().is_some_and(|token| token.kind == Kind::Name && token.text == text)
}

impl<'a> Token<'a> {
    /// The token that LaTeX sees at `start`, unless the text ends there.
    pub(super) fn in_latex(text: &'a str, start: usize) -> Option<Token<'a>> {
        Token::cut(Rule::latex_token, text, start)
    }

    fn cut(rule: Rule, text: &'a str, start: usize) -> Option<Token<'a>> {
        let pair = Grammar::parse(rule, &text[start..]).ok()?.next()?;
        let part = |index| pair.clone().into_inner().nth(index).map_or("", |part| part.as_str());
        let kind = match pair.as_rule() {
            Rule::remark => Kind::Comment,
            Rule::string | Rule::open_quote | Rule::latex_string => Kind::String,
            Rule::line_break => Kind::LineBreak,
            Rule::spaces => Kind::Blank,
            Rule::figure | Rule::numeral | Rule::printed_fraction | Rule::superscript | Rule::subscript => Kind::Number,
            Rule::name => Kind::Name,
            Rule::reserved => Kind::Keyword,
            Rule::command => Kind::Command,
            Rule::numeric_fraction => Kind::Fraction(part(0), part(1)),
            Rule::environment_start => Kind::Begin(part(0)),
            Rule::environment_end => Kind::End(part(0)),
            Rule::row_end => Kind::RowEnd,
            _ => Kind::Sign,
        };
        Some(Token { kind, text: pair.as_str(), start })
    }

    pub fn place(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it can end a statement.
    pub fn is_separator(&self) -> bool {
        self.kind == Kind::LineBreak || self.text == ";"
    }
}
