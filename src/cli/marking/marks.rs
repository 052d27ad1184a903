//! The marks of a class, a row a file: as text, as JSON and as CSV.

use crate::cli::{BAD_INPUT, LIMIT_REACHED};
use crate::eval::output::Tally;
use crate::event::Verdict;
use crate::render::escape::{json, printable};
use crate::render::table::{self, Cells};
use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// A submission can make up labels without end, and a spreadsheet cannot hold them.
const MAX_LABELS: usize = 1000;
pub const LABEL_LENGTH: usize = 200;

/// For each label, how many of its checks passed; `None` while all are unanswered.
#[derive(Default)]
pub struct Scores(IndexMap<String, Option<usize>>);

impl Scores {
    pub fn count(&mut self, label: String, verdict: Verdict) {
        if self.0.len() < MAX_LABELS || self.0.contains_key(&label) {
            let score = self.0.entry(label).or_default();
            if verdict != Verdict::Unanswered {
                *score.get_or_insert(0) += usize::from(verdict == Verdict::Passed);
            }
        }
    }
}

pub struct Row {
    pub file: String,
    pub tally: Tally,
    pub scores: Scores,
    /// Known only if the sheet was given.
    pub is_altered: Option<bool>,
}

impl Row {
    pub fn exit_status(&self) -> u8 {
        self.tally.exit_status().max(u8::from(self.is_altered == Some(true)))
    }

    /// Why the counts may not tell the whole story.
    fn notes(&self) -> String {
        let trouble = match self.tally.exit_status() {
            BAD_INPUT => Some("error"),
            LIMIT_REACHED => Some("limit reached"),
            _ => None,
        };
        trouble.into_iter().chain((self.is_altered == Some(true)).then_some("altered")).collect::<Vec<_>>().join(", ")
    }
}

fn total(rows: &[Row]) -> [usize; 3] {
    std::array::from_fn(|verdict| rows.iter().map(|row| row.tally.checks[verdict]).sum())
}

fn counts([passed, failed, unanswered]: [usize; 3]) -> String {
    format!("{passed} passed, {failed} failed")
        + &if unanswered > 0 { format!(", {unanswered} unanswered") } else { String::new() }
}

pub fn write_text(rows: &[Row]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let width = rows.iter().map(|row| printable(&row.file).width()).max().unwrap_or(0);
    for row in rows {
        let (name, notes) = (printable(&row.file), row.notes());
        let notes = if notes.is_empty() { notes } else { format!(" ({notes})") };
        if rows.len() > 1 || !notes.is_empty() {
            writeln!(output, "{name}{}  {}{notes}", " ".repeat(width - name.width()), counts(row.tally.checks))?;
        }
    }
    writeln!(output, "{}", counts(total(rows)))
}

pub fn write_json(rows: &[Row]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    for row in rows {
        let [passed, failed, unanswered] = row.tally.checks;
        let mut object = json!({
            "type": "file", "file": row.file, "passed": passed, "failed": failed, "unanswered": unanswered,
            "exit_status": row.exit_status(),
        });
        if let Some(is_altered) = row.is_altered {
            object["altered"] = json!(is_altered);
        }
        writeln!(output, "{}", json(&object))?;
    }
    let [passed, failed, unanswered] = total(rows);
    writeln!(output, "{}", json!({"type": "summary", "passed": passed, "failed": failed, "unanswered": unanswered}))
}

pub fn csv(rows: &[Row]) -> String {
    let labels: IndexSet<&str> = rows.iter().flat_map(|row| row.scores.0.keys().map(String::as_str)).collect();
    let header = ["file", "passed", "failed", "unanswered", "notes"].iter().chain(&labels);
    let record = |row: &Row| -> Vec<String> {
        let score = |label: &&str| row.scores.0.get(*label).copied().flatten().map_or(String::new(), |n| n.to_string());
        let counts = row.tally.checks.map(|count| count.to_string());
        [printable(&row.file)].into_iter().chain(counts).chain([row.notes()]).chain(labels.iter().map(score)).collect()
    };
    let header: Vec<String> = header.map(|title| title.to_string()).collect();
    table::csv([header].into_iter().chain(rows.iter().map(record)), Cells::Plain)
}
