//! The verdict on a `check`.

use super::Place;
use crate::language::diagnostic::Question;
use crate::language::render::escape::printable;
use crate::language::render::{Style, report};
use serde::{Deserialize, Serialize};

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The claim is true.
    Passed,
    /// It is false.
    Failed,
    /// It has a `?` in it.
    Unanswered,
}

/// A check that has been made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// How it came out.
    #[serde(rename = "status")]
    pub verdict: Verdict,
    /// What the script calls it.
    pub label: Option<String>,
    /// The left side of the comparison that failed, unless answers are hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<String>,
    /// Its right side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<String>,
    /// How it is wrong.
    pub reasons: Vec<String>,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The start of the statement, unless that could give the answer away.
    #[serde(skip)]
    pub quoted: Option<String>,
    /// What is in the blanks of a failed equation, and what belongs there, if that can be told.
    #[serde(skip)]
    pub(crate) correction: Option<[String; 2]>,
    #[serde(skip)]
    pub(crate) question: Question,
}

impl Check {
    /// The check as people read it, ending in a newline.
    #[must_use]
    pub fn report(&self, style: Style) -> String {
        let (word, colour) = [("passed", "32"), ("FAILED", "1;31"), ("unanswered", "33")][self.verdict as usize];
        let label = self.label.as_ref().map_or(String::new(), |label| format!("  {}", report::excerpt(label, 200)));
        let mut lines = vec![format!("{} {}{label}", style.paint(colour, word), self.place)];
        lines.extend(self.quoted.clone().filter(|_| self.verdict == Verdict::Failed || self.label.is_none()));
        if let (Some(left), Some(right)) = (&self.left, &self.right) {
            let (titles, sides) = match &self.correction {
                Some(correction) => (["your answer:", "expected:   "], correction.each_ref()),
                None => (["left: ", "right:"], [left, right]),
            };
            lines.extend([0, 1].map(|line| format!("{} {}", titles[line], printable(sides[line]))));
        }
        lines.extend(self.reasons.iter().map(|reason| printable(reason)));
        lines.join("\n    ") + "\n"
    }
}
