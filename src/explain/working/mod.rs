//! Working, as steps that are data. Each file follows the rules of one topic, and `print` sets the steps out.

mod binary;
mod canonical;
mod nimbers;
mod phrase;
mod play;
pub mod positions;
mod print;
mod sums;
#[cfg(test)]
mod tests;
mod theory;

pub(crate) use phrase::phrase;
pub use phrase::{Claim, Phrase, Piece};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Working {
    pub steps: Vec<Step>,
}

/// A sentence or two, and perhaps the figures that they introduce.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The rule applied, as a word for programs.
    pub rule: &'static str,
    pub words: Phrase,
    pub figures: Option<Figures>,
    /// A picture or a table, already in the notation of the output. Its lines stay as they are.
    pub exhibit: Option<String>,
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
    pub fn exhibit(&mut self, rule: &'static str, words: Phrase, exhibit: String) {
        self.steps.push(Step { rule, words, figures: None, exhibit: Some(exhibit) });
    }

    /// Says that the working for `what` is left out for its length.
    pub fn too_long(&mut self, what: &str) {
        self.say("omitted", phrase!("The working for {} would run to pages, so it is left out.", what));
    }
}
