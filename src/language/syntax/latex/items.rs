//! Tokens with what is known of their surroundings, and ways to move among them.

use super::commands::{self, Meaning};
use crate::language::syntax::operators::{arithmetic_level, is_relation};
use crate::language::syntax::symbols;
use crate::language::syntax::tokens::{Kind, Token};

/// The signs that can be part of a run-together value, and are never operators.
pub const VALUE_PARTS: [char; 7] = ['∗', '↑', '↓', '⇑', '⇓', '⧾', '⧿'];

/// Whether the symbol needs a value on its other side. `*` and `^` may belong to a value.
pub fn is_operator(symbol: &str) -> bool {
    !["*", "^"].contains(&symbol)
        && (arithmetic_level(symbol).is_some() || is_relation(symbol) || ["and", "or", "\\not"].contains(&symbol))
}

/// What a token has been found to do, by looking at others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Opens,
    Closes,
    /// A formula's delimiter that has no partner.
    Stray,
    /// A brace that only groups.
    Group,
    /// Is written as this, perhaps as nothing.
    Becomes(&'static str),
    /// Is an argument without braces, written between `(` and this.
    Wrapped(&'static str),
    /// Ends one equation of several.
    EndsRow,
    Unseen,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub token: Token<'a>,
    pub meaning: Option<Meaning>,
    /// The other end of a bracket or a formula.
    pub partner: Option<usize>,
    pub role: Option<Role>,
    pub in_formula: bool,
    /// Whether there is LaTeX between the separators on either side of it.
    pub near_latex: bool,
}

impl<'a> Item<'a> {
    pub fn new(token: Token<'a>) -> Self {
        let meaning = commands::meaning(token.text);
        Item { token, meaning, partner: None, role: None, in_formula: false, near_latex: false }
    }

    /// What it looks like in print.
    pub fn symbol(&self) -> &'a str {
        if let Some(Meaning::Symbol(symbol)) = self.meaning { symbol } else { self.token.text }
    }

    pub fn is_latex(&self) -> bool {
        self.token.text.starts_with(['\\', '$'])
    }

    /// Whether it is a `{` without a backslash, and is closed.
    pub fn opens_braces(&self) -> bool {
        self.token.text == "{" && self.partner.is_some()
    }

    pub fn is_space(&self) -> bool {
        match self.token.kind {
            Kind::Blank | Kind::Comment => true,
            Kind::LineBreak => self.in_formula,
            _ => {
                matches!(self.meaning, Some(Meaning::Space | Meaning::WideSpace))
                    || self.token.text == "~" && self.near_latex
            }
        }
    }

    /// Whether it is neither space nor a matter of looks alone.
    pub fn counts(&self) -> bool {
        !self.is_space()
            && self.role != Some(Role::Unseen)
            && !matches!(self.meaning, Some(Meaning::Size | Meaning::MathStyle))
    }

    /// Whether it is a number or a name.
    pub fn is_atom(&self) -> bool {
        matches!(self.token.kind, Kind::Number | Kind::Name | Kind::Fraction(..))
    }

    pub fn starts_value(&self) -> bool {
        self.is_atom() || self.symbol() == "*" || self.symbol().starts_with(VALUE_PARTS)
    }

    /// How many of a game's bars it is.
    pub fn bars(&self) -> usize {
        symbols::bars(self.symbol())
    }
}

pub trait Items<'a> {
    /// The first item after `index` that counts.
    fn after(&self, index: usize) -> Option<usize>;

    fn before(&self, index: usize) -> Option<usize>;

    /// The symbol at an index, if there is one.
    fn symbol(&self, index: Option<usize>) -> &'a str;

    /// The items directly inside what opens at `open`, spaces included. Of an inner bracket, only its opener.
    fn inside(&self, open: usize) -> impl Iterator<Item = usize>;

    /// Those of them that count.
    fn members(&self, open: usize) -> impl Iterator<Item = usize>;

    /// The one member of the braces at `index`, or `index` itself if no braces open there.
    fn lone(&self, index: usize) -> Option<usize>;

    /// Gives roles to a bracket and its partner.
    fn set_roles(&mut self, open: usize, opener: Role, closer: Role);
}

impl<'a> Items<'a> for [Item<'a>] {
    fn after(&self, index: usize) -> Option<usize> {
        (index + 1..self.len()).find(|&next| self[next].counts())
    }

    fn before(&self, index: usize) -> Option<usize> {
        self[..index].iter().rposition(Item::counts)
    }

    fn symbol(&self, index: Option<usize>) -> &'a str {
        index.map_or("", |index| self[index].symbol())
    }

    fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        let close = self[open].partner.unwrap_or(open);
        let within = move |index: usize| (index < close).then_some(index);
        std::iter::successors(within(open + 1), move |&index| within(self[index].partner.unwrap_or(0).max(index) + 1))
    }

    fn members(&self, open: usize) -> impl Iterator<Item = usize> {
        self.inside(open).filter(|&index| self[index].counts())
    }

    fn lone(&self, index: usize) -> Option<usize> {
        if !self[index].opens_braces() {
            return Some(index);
        }
        let mut members = self.members(index);
        members.next().filter(|_| members.next().is_none())
    }

    fn set_roles(&mut self, open: usize, opener: Role, closer: Role) {
        self[open].role = Some(opener);
        if let Some(close) = self[open].partner {
            self[close].role = Some(closer);
        }
    }
}
