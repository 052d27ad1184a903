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
    /// Any other character, or `$$`.
    Sign,
    /// A LaTeX command, with its backslash.
    Command,
    /// `\frac` with these two numerals.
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

impl<'a> Token<'a> {
    /// The token that starts at `start`, unless the text ends there.
    pub fn at(text: &'a str, start: usize) -> Option<Token<'a>> {
        let pair = Grammar::parse(Rule::token, &text[start..]).ok()?.next()?;
        let part = |index| pair.clone().into_inner().nth(index).map_or("", |part| part.as_str());
        let kind = match pair.as_rule() {
            Rule::remark => Kind::Comment,
            Rule::string => Kind::String,
            Rule::line_break => Kind::LineBreak,
            Rule::spaces => Kind::Blank,
            Rule::figure => Kind::Number,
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
