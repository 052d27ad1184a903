//! A check as people read it.

use super::{Check, Verdict};
use crate::diagnostic::Source;
use crate::render::escape::printable;
use crate::render::report;
use crate::render::terminal::Style;
use std::sync::Arc;

impl Check {
    pub fn report(&self, sources: &[Arc<Source>], style: Style) -> String {
        let (word, colour) = [("passed", "32"), ("FAILED", "1;31"), ("unanswered", "33")][self.verdict as usize];
        let label = self.label.as_ref().map_or(String::new(), |label| format!("  {}", report::excerpt(label, 200)));
        let mut lines = vec![format!("{} {}{label}", style.paint(colour, word), report::place(sources, self.span))];
        if self.shows_source && (self.verdict == Verdict::Failed || self.label.is_none()) {
            lines.push(report::excerpt(sources[self.span.source as usize].slice(self.span), 160));
        }
        if let Some([left, right]) = &self.sides {
            lines.extend([format!("left:  {}", printable(left)), format!("right: {}", printable(right))]);
        }
        lines.extend(self.reasons.iter().map(|reason| printable(reason)));
        lines.join("\n    ") + "\n"
    }
}
