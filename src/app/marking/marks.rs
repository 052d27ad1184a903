//! The marks of a class, a row a file: as text, as JSON and as CSV.

use crate::app::{BAD_INPUT, LIMIT_REACHED};
use crate::language::eval::output::Tally;
use crate::language::render::csv::{self, Cells};
use crate::language::render::escape::{json, printable};
use crate::sheets::scores::{Marks, Score};
use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

pub struct Row {
    pub file: String,
    pub tally: Tally,
    pub marks: Marks,
    /// Known only if the sheet was given.
    pub is_altered: Option<bool>,
    /// The name that gave it its numbers, and whether another file has it too.
    pub student: Option<String>,
    pub shares_name: bool,
    /// Whether that is not the name of the student who handed it in.
    pub has_wrong_name: bool,
}

impl Row {
    pub fn exit_status(&self) -> u8 {
        self.tally.exit_status().max(u8::from(self.is_altered == Some(true) || self.has_wrong_name))
    }

    /// Why the counts may not tell the whole story.
    pub fn notes(&self) -> String {
        let trouble = match self.tally.exit_status() {
            BAD_INPUT => Some("error"),
            LIMIT_REACHED => Some("limit reached"),
            _ => None,
        };
        let doubts = [
            self.has_wrong_name.then_some("wrong name"),
            self.shares_name.then_some("same name"),
            (self.is_altered == Some(true)).then_some("altered"),
        ];
        trouble.into_iter().chain(doubts.into_iter().flatten()).collect::<Vec<_>>().join(", ")
    }
}

fn total(rows: &[Row]) -> [usize; 3] {
    std::array::from_fn(|verdict| rows.iter().map(|row| row.tally.checks[verdict]).sum())
}

fn counts([passed, failed, unanswered]: [usize; 3]) -> String {
    format!("{passed} passed, {failed} failed")
        + &if unanswered > 0 { format!(", {unanswered} unanswered") } else { String::new() }
}

/// One file that has no notes gets no row, unless marks `are_asked_for`.
pub fn write_text(rows: &[Row], are_asked_for: bool) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let name =
        |row: &Row| printable(&row.student.iter().fold(row.file.clone(), |file, name| format!("{file} ({name})")));
    let width = rows.iter().map(|row| name(row).width()).max().unwrap_or(0);
    let digits = rows.iter().map(|row| row.marks.earned.to_string().len()).max().unwrap_or(0);
    for row in rows {
        let (name, notes) = (name(row), row.notes());
        let notes = if notes.is_empty() { notes } else { format!(" ({notes})") };
        let Marks { earned, out_of, are_shown, .. } = row.marks;
        let marks = if are_shown {
            format!("{:>digits$} of {}: ", earned.to_string(), out_of.in_words())
        } else {
            String::new()
        };
        if rows.len() > 1 || !notes.is_empty() || are_shown && are_asked_for {
            writeln!(output, "{name}{}  {marks}{}{notes}", " ".repeat(width - name.width()), counts(row.tally.checks))?;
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
        if let Some(student) = &row.student {
            (object["student"], object["same_name"]) = (json!(student), json!(row.shares_name));
            object["wrong_name"] = json!(row.has_wrong_name);
        }
        if row.marks.are_shown {
            let question = |score: &Score| {
                let marks = score.earned.unwrap_or_default().json();
                json!({"label": score.name, "status": score.standing, "marks": marks, "out_of": score.worth.json()})
            };
            (object["marks"], object["out_of"]) = (row.marks.earned.json(), row.marks.out_of.json());
            object["questions"] = row.marks.questions.iter().map(question).collect();
        }
        writeln!(output, "{}", json(&object))?;
    }
    let [passed, failed, unanswered] = total(rows);
    writeln!(output, "{}", json!({"type": "summary", "passed": passed, "failed": failed, "unanswered": unanswered}))
}

/// A question with no label has a column only if marks `are_asked_for`.
pub fn csv(rows: &[Row], are_asked_for: bool) -> String {
    let by_name = |row: &Row| {
        let mut scores = IndexMap::<String, Score>::new();
        for score in row.marks.questions.iter().filter(|score| score.has_label || are_asked_for && row.marks.are_shown)
        {
            scores
                .entry(score.name.clone())
                .and_modify(|known| known.add(score.clone()))
                .or_insert_with(|| score.clone());
        }
        scores
    };
    let scores: Vec<_> = rows.iter().map(by_name).collect();
    let labels: IndexSet<&str> = scores.iter().flat_map(|scores| scores.keys().map(String::as_str)).collect();
    let totals = if rows.iter().any(|row| row.student.is_some()) {
        3
    } else {
        2 * usize::from(rows.iter().any(|row| row.marks.are_shown))
    };
    let header = ["file", "passed", "failed", "unanswered", "notes"]
        .iter()
        .chain(&labels)
        .chain(&["marks", "out of", "student"][..totals]);
    let record = |(row, scores): (&Row, &IndexMap<String, Score>)| -> Vec<String> {
        let score =
            |label: &&str| scores.get(*label).and_then(|score| score.earned).map_or(String::new(), |it| it.to_string());
        let counts = row.tally.checks.map(|count| count.to_string());
        let last = [
            row.marks.earned.to_string(),
            row.marks.out_of.to_string(),
            csv::protected(&printable(row.student.as_deref().unwrap_or_default())),
        ];
        let first =
            [csv::protected(&printable(&row.file))].into_iter().chain(counts).chain([csv::protected(&row.notes())]);
        first.chain(labels.iter().map(score)).chain(last.into_iter().take(totals)).collect()
    };
    let header: Vec<String> = header.map(|title| csv::protected(title)).collect();
    csv::marked(csv::records([header].into_iter().chain(rows.iter().zip(&scores).map(record)), Cells::Exact))
}
