//! A sheet as a form to fill in, and its marks.

use super::{Error, Verdict};
use serde::{Deserialize, Serialize};

/// Some prose, a definition or a question.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Passage {
    /// As [`Answer::html`](super::Answer::html) is written.
    pub html: String,
    /// Its place among [`Marked::questions`], if it is a question.
    pub question: Option<usize>,
    /// The blanks that are best filled in here.
    pub blanks: Vec<Blank>,
}

/// A `?` of a sheet.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Blank {
    /// Its place among the answers.
    pub index: usize,
    /// The variable that it gives a value, if any.
    pub name: Option<String>,
    /// Whether it takes one of `<`, `==`, `>` and `||`.
    pub is_relation: bool,
}

/// What became of a question, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// It is right.
    Passed,
    /// It still has a blank.
    Unanswered,
    /// It was not reached, or is not as the sheet has it.
    Missing,
    /// It could not be run.
    Error,
    /// It is wrong.
    Failed,
}

impl From<Verdict> for Standing {
    fn from(verdict: Verdict) -> Standing {
        [Standing::Passed, Standing::Failed, Standing::Unanswered][verdict as usize]
    }
}

/// The marking of one question.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Grade {
    /// What became of it.
    pub standing: Standing,
    /// What is wrong, a sentence each.
    pub reasons: Vec<String>,
    /// The right answer to a question that failed, unless [answers are hidden](crate::Settings::hide_answers).
    pub expected: Option<String>,
    /// Whether a limit kept it from being marked.
    pub is_cut_short: bool,
}

/// A sheet with its blanks filled in.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Marked {
    /// The script that has these marks.
    pub script: String,
    /// For each answer, why the script leaves it out, if it does.
    pub refusals: Vec<Option<Error>>,
    /// Each question of the sheet.
    pub questions: Vec<Grade>,
    /// The marks that it earns, in decimal.
    pub earned: String,
    /// The sheet's total.
    pub out_of: String,
}

/// What a submission has in a sheet's blanks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Filled {
    /// The name in `seed(?)`.
    pub student: Option<String>,
    /// For each other [blank](Blank). It is empty if the blank is not filled, or its statement cannot be read.
    pub answers: Vec<String>,
    /// Whether it differs from the sheet in more than its blanks.
    pub is_altered: bool,
}
