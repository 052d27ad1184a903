//! Text in a picture.

use crate::language::render::{Notation, Writer, escape, latex};
use crate::platform::budget::Computed;
use crate::theory::number::RBig;
use crate::theory::short::Engine;
use std::ops::Add;
use unicode_width::UnicodeWidthStr;

/// One line of text in each notation. The LaTeX is for text mode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label([String; 3]);

/// A longer number is cut, or the axis would be wider than the chart.
const NUMBER_WIDTH: usize = 24;

impl Label {
    /// What `write` writes, cut to about `limit` characters.
    pub fn written(engine: &Engine, limit: usize, write: impl Fn(&mut Writer) -> Computed<()>) -> Computed<Label> {
        let (text, is_cut) = Writer::shortened(engine, Notation::Text, limit, &write)?;
        // Half a formula would not compile, and a user's own characters need `From`'s care.
        if is_cut || !text.is_ascii() {
            return Ok(text.as_str().into());
        }
        let [unicode, latex] =
            [Notation::Unicode, Notation::Latex].map(|notation| Writer::text_of(engine, notation, &write));
        Ok(Label([escape::printable(&text), escape::printable(&unicode?), format!("${}$", latex?)]))
    }

    pub fn number(engine: &Engine, x: &RBig) -> Computed<Label> {
        Label::written(engine, NUMBER_WIDTH, |writer| writer.number(x))
    }

    /// A user's name for something, cut to `limit` characters.
    pub fn cut(text: &str, limit: usize) -> Label {
        text.char_indices().nth(limit).map_or_else(|| text.into(), |(end, _)| Label::from(&text[..end]) + "...")
    }

    /// LaTeX that the user has asked for, and what stands for it elsewhere.
    pub fn tex(source: &str, plain: &str, limit: usize) -> Label {
        let Label([text, unicode, _]) = Label::cut(plain, limit);
        Label([text, unicode, source.into()])
    }

    /// A node of a tree that says nothing.
    pub fn node() -> Label {
        Label(["o", "●", "$\\bullet$"].map(String::from))
    }

    /// A vertex without its name.
    pub(super) fn vertex() -> Label {
        Label::symbol("o", "○")
    }

    /// A symbol that has a finer spelling in Unicode.
    pub(super) fn symbol(ascii: &str, unicode: &str) -> Label {
        Label([ascii.into(), unicode.into(), escape::latex(ascii)])
    }

    pub fn spelled(&self, notation: Notation) -> &str {
        &self.0[notation as usize]
    }

    /// The columns that it takes at most.
    pub fn width(&self) -> usize {
        self.0[0].width().max(self.0[1].width())
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Label {
        let text = escape::printable(text);
        let known: String = latex::composed(&text).chars().map(latex::known_or_numbered).collect();
        Label([text.clone(), text, escape::latex(&known)])
    }
}

impl From<String> for Label {
    fn from(text: String) -> Label {
        text.as_str().into()
    }
}

impl<T: Into<Label>> Add<T> for Label {
    type Output = Label;

    fn add(mut self, other: T) -> Label {
        self.0.iter_mut().zip(other.into().0).for_each(|(mine, theirs)| mine.push_str(&theirs));
        self
    }
}
