//! The rewritten pieces, and the spaces between them. LaTeX ignores spaces, but cgt does not: `1*` is not `1 *`.

use super::items::VALUE_PARTS;
use crate::language::syntax::passage::Passage;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Space,
    /// Something was left out here.
    Nothing,
    Number,
    Fraction,
    Name,
    Separator,
    Other,
}

pub struct Piece<'a> {
    pub text: Cow<'a, str>,
    pub origin: Range<usize>,
    pub shape: Shape,
    /// Whether it is written differently from its origin.
    pub is_rewritten: bool,
    pub is_command: bool,
    pub in_formula: bool,
}

impl Piece<'_> {
    fn shows(&self) -> bool {
        !matches!(self.shape, Shape::Space | Shape::Nothing)
    }

    fn is_number(&self) -> bool {
        matches!(self.shape, Shape::Number | Shape::Fraction)
    }
}

#[derive(Default)]
pub struct Page<'a> {
    pieces: Vec<Piece<'a>>,
    /// How many pieces there are up to the last one that shows.
    shown: usize,
}

impl<'a> Page<'a> {
    pub fn push(&mut self, piece: Piece<'a>) {
        self.shown = if piece.shows() { self.pieces.len() + 1 } else { self.shown };
        self.pieces.push(piece);
    }

    fn last_shown(&self) -> Option<&Piece<'a>> {
        self.pieces[..self.shown].last()
    }

    /// The last thing that shows.
    pub fn last(&self) -> &str {
        self.last_shown().map_or("", |last| &last.text)
    }

    pub fn ends_in_name(&self) -> bool {
        self.last_shown().is_some_and(|last| last.shape == Shape::Name)
    }

    /// Whether the last thing is this sign, written as a command.
    pub fn ends_in_command(&self, sign: &str) -> bool {
        self.last_shown().is_some_and(|last| last.is_command && last.text == sign)
    }

    pub fn is_between_statements(&self) -> bool {
        self.last_shown().is_none_or(|last| last.shape == Shape::Separator)
    }

    /// Removes the spaces at the end.
    pub fn close_up(&mut self) {
        self.pieces.truncate(self.shown);
    }

    /// Removes a `;` that only ends the sentence around a formula.
    pub fn drop_inner_separators(&mut self) {
        while self.last_shown().is_some_and(|last| last.shape == Shape::Separator && last.in_formula) {
            self.pieces.truncate(self.shown - 1);
            self.shown = self.pieces.iter().rposition(Piece::shows).map_or(0, |last| last + 1);
        }
    }

    /// Writes the pieces, and returns the places where two numerals meet.
    pub fn write(&self, source: &str, passage: &mut Passage) -> Vec<Range<usize>> {
        let (mut collisions, mut gap_start) = (Vec::new(), 0);
        for (index, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.shows()) {
            let (last, gap) = (self.pieces[..gap_start].last(), &self.pieces[gap_start..index]);
            gap_start = index + 1;
            let here = piece.origin.start..piece.origin.start;
            let space = gap.iter().find(|piece| piece.shape == Shape::Space);
            let follows_latex = last.into_iter().chain(gap).any(|piece| piece.is_rewritten);
            let between = match last {
                Some(last) if follows_latex || piece.is_rewritten || piece.in_formula => {
                    let following = || self.pieces[index + 1..].iter().find(|piece| piece.shows());
                    let before_last = || self.pieces[..index].iter().rev().filter(|piece| piece.shows()).nth(1);
                    let is_exponent = || before_last().is_some_and(|piece| piece.text.trim() == "**");
                    if last.shape == Shape::Number && piece.shape == Shape::Fraction && !is_exponent() {
                        // The invisible plus marks a mixed number.
                        Some(("\u{2064}", here))
                    } else if last.is_number() && piece.is_number() {
                        collisions.push(last.origin.start..piece.origin.end);
                        Some((" ", here))
                    } else if let Some(space) = space {
                        (!closes_up(last, follows_latex, piece, following)).then(|| (" ", space.origin.clone()))
                    } else {
                        ((follows_latex || piece.is_rewritten) && would_fuse(last, piece)).then_some((" ", here))
                    }
                }
                _ => space.map(|space| (&*space.text, space.origin.clone())),
            };
            if let Some((text, origin)) = between {
                passage.push(text, source, origin);
            }
            if piece.shape == Shape::Separator && piece.in_formula {
                passage.row_ends.push(passage.text.len());
            }
            passage.push(&piece.text, source, piece.origin.clone());
        }
        collisions
    }
}

/// Whether two pieces that LaTeX kept apart would be read as one.
fn would_fuse(last: &Piece, next: &Piece) -> bool {
    let ends_in_word =
        last.shape == Shape::Name && !last.text.ends_with('_') || last.text.ends_with(char::is_alphabetic);
    ends_in_word && next.text.starts_with(char::is_alphabetic)
        || last.text.ends_with(char::is_alphanumeric) && next.text.starts_with(|first: char| first.is_ascii_digit())
        || [("+", "-"), ("*", "*")].contains(&(&last.text, &next.text))
}

/// Whether the space between two pieces goes, as it must in a run-together value, a run of bars and a call.
fn closes_up<'a>(
    last: &Piece,
    follows_latex: bool,
    next: &Piece,
    following: impl Fn() -> Option<&'a Piece<'a>>,
) -> bool {
    const ARROWS: [char; 4] = ['↑', '↓', '⇑', '⇓'];
    let ends_in = |endings: &[char]| last.text.ends_with(endings);
    let ends_in_digit = last.text.ends_with(|last: char| last.is_ascii_digit());
    if last.shape == Shape::Name && next.text.starts_with(['(', '{']) {
        true
    } else if ["over", "under"].contains(&&*next.text) {
        last.is_number()
    } else if next.is_command && (next.text.starts_with(VALUE_PARTS) || next.shape == Shape::Fraction) {
        ends_in_digit || ends_in(&ARROWS) || follows_latex && ends_in(&['∗', '⧾', '⧿', '>', ']'])
    } else if ends_in(&['|', '‖']) {
        next.text.starts_with(['|', '‖']) && (follows_latex || next.is_rewritten)
    } else if follows_latex && ends_in(&VALUE_PARTS) {
        next.shape == Shape::Name
            || next.text.starts_with(|first: char| first.is_numeric() || "(_".contains(first))
            || !ends_in(&['∗']) && next.text.starts_with(['*', '^', '{'])
    } else {
        let is_operand = |piece: &Piece| {
            piece.text.starts_with(|first: char| first.is_alphanumeric() || "({*^".contains(first))
                || piece.text.starts_with(VALUE_PARTS)
        };
        follows_latex
            && (ends_in_digit || ends_in(&['>', ']']))
            && next.text == "*"
            && !following().is_some_and(is_operand)
    }
}
