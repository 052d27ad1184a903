//! Working, as steps that are data. Each file follows the rules of one topic, and `print` sets the steps out.

mod binary;
mod canonical;
mod division;
pub mod forms;
mod hackenbush;
mod html;
mod multiples;
mod nimbers;
mod phrase;
mod play;
pub mod positions;
mod print;
mod sums;
#[cfg(test)]
mod tests;
pub mod theory;

use crate::language::eval::Value;

pub(crate) use phrase::phrase;
pub use phrase::{Claim, Phrase, Piece};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Working {
    pub steps: Vec<Step>,
}

/// A sentence or two, and perhaps the figures that they introduce.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step {
    /// The rule applied, as a word for programs.
    pub rule: &'static str,
    pub words: Phrase,
    pub figures: Option<Figures>,
    /// A picture, a table or a text, whose lines stay as they are.
    pub exhibit: Option<Value>,
}

/// Aligned rows, set in from the margin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figures {
    /// A letter for each column: `l` or `r` for its alignment, or `d` for a digit, set close to the digit before it.
    pub columns: String,
    /// A row may be short of cells. One with none is a rule across the figures.
    pub rows: Vec<Vec<Phrase>>,
}

impl Working {
    pub fn say(&mut self, rule: &'static str, words: Phrase) {
        self.steps.push(Step { rule, words, figures: None, exhibit: None });
    }

    /// Words, and then rows under the `columns` of [`Figures`].
    pub fn show(&mut self, rule: &'static str, words: Phrase, columns: &str, rows: Vec<Vec<Phrase>>) {
        self.steps.push(Step { rule, words, figures: Some(Figures { columns: columns.into(), rows }), exhibit: None });
    }

    /// Words, and then the [`Step::exhibit`].
    pub fn exhibit(&mut self, rule: &'static str, words: Phrase, exhibit: Value) {
        self.steps.push(Step { rule, words, figures: None, exhibit: Some(exhibit) });
    }

    /// Shows `keep` each value that it mentions.
    pub fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        for step in &self.steps {
            let cells = step.figures.iter().flat_map(|figures| figures.rows.iter().flatten());
            for piece in cells.chain([&step.words]).flat_map(|phrase| &phrase.0) {
                let games = match piece {
                    Piece::Game(game) => vec![*game],
                    Piece::Form(sides) => sides.concat(),
                    Piece::Claim(claim) => claim.games.into(),
                    _ => Vec::new(),
                };
                games.into_iter().for_each(|game| keep(&Value::Game(game)));
            }
            step.exhibit.iter().for_each(&mut *keep);
        }
    }

    /// Says that the working for `what` is left out for its length.
    pub fn too_long(&mut self, what: &str) {
        self.say("omitted", phrase!("The working for {} would run to pages, so it is left out.", what));
    }
}
