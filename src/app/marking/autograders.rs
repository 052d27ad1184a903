//! The marks in the forms that autograders read.

use super::marks::Row;
use crate::language::event::exercise::Standing;
use crate::language::render::escape::{json, xml};
use crate::sheets::scores::Score;
use itertools::Itertools;
use serde_json::json;

/// The file that answers the most questions of the sheet, and of those the first that earns the most.
pub fn best(rows: &[Row]) -> Option<&Row> {
    rows.iter().rev().max_by_key(|row| {
        let count =
            |left_out: &[Standing]| row.marks.questions.iter().filter(|it| !left_out.contains(&it.standing)).count();
        (count(&[Standing::Missing, Standing::Unanswered]), row.marks.earned, count(&[Standing::Missing]))
    })
}

/// Gradescope's `results.json`, which is for one submission. With none, it gives no marks and says why.
pub fn gradescope(rows: &[Row]) -> String {
    let Some(row) = best(rows) else {
        return json(&json!({"score": 0, "output": "No .cgt file was handed in.", "tests": []})) + "\n";
    };
    let test = |score: &Score| {
        json!({
            "name": score.name, "score": score.earned.unwrap_or_default().json(), "max_score": score.worth.json(),
            "status": if score.standing == Standing::Passed { "passed" } else { "failed" },
            "output": score.feedback, "output_format": "text",
        })
    };
    let notes =
        Some(row.notes()).filter(|notes| !notes.is_empty()).map_or(String::new(), |notes| format!(" ({notes})"));
    let others = rows.iter().filter(|other| !std::ptr::eq(*other, row)).map(|other| &other.file).join(", ");
    let others = if others.is_empty() {
        others
    } else {
        format!("\nThat file matches the sheet best. These were left out: {others}")
    };
    let results = json!({
        "score": row.marks.earned.json(),
        "output": format!("{}: {} of {}{notes}{others}", row.file, row.marks.earned, row.marks.out_of.in_words()),
        "output_format": "text",
        "tests": row.marks.questions.iter().map(test).collect_vec(),
    });
    json(&results) + "\n"
}

fn attribute(text: &str) -> String {
    xml(text).replace('"', "&quot;")
}

/// JUnit XML. A question with no answer fails, since a reader would count one that is skipped as no fault.
pub fn junit(rows: &[Row]) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for row in rows {
        let (file, questions, notes) = (attribute(&row.file), &row.marks.questions, row.notes());
        let element = |score: &Score| match score.standing {
            Standing::Passed => None,
            Standing::Error => Some(("error", "error")),
            Standing::Unanswered => Some(("failure", "unanswered")),
            Standing::Missing => Some(("failure", "missing")),
            Standing::Failed => Some(("failure", "failed")),
        };
        let mut cases =
            questions.iter().map(|score| (score.name.as_str(), element(score), score.feedback.as_str())).collect_vec();
        // A fault of the whole file must not look like a clean pass.
        if !notes.is_empty() && cases.iter().all(|case| case.1.is_none()) {
            cases.push(("the whole file", Some(("error", &notes)), ""));
        }
        let count = |wanted| cases.iter().filter(|case| case.1.is_some_and(|(element, _)| element == wanted)).count();
        let (tests, failures, errors) = (cases.len(), count("failure"), count("error"));
        text += &format!(
            "  <testsuite name=\"{file}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n    <properties>\n"
        );
        for (name, value) in [
            ("marks", row.marks.earned.to_string()),
            ("out_of", row.marks.out_of.to_string()),
            ("notes", notes.clone()),
        ] {
            text += &format!("      <property name=\"{name}\" value=\"{value}\"/>\n");
        }
        text += "    </properties>\n";
        for (name, fault, feedback) in cases {
            let fault = fault.map_or(String::new(), |(element, message)| {
                format!("<{element} message=\"{message}\">{}</{element}>", feedback.lines().map(xml).join("\n"))
            });
            text += &format!("    <testcase classname=\"{file}\" name=\"{}\">{fault}</testcase>\n", attribute(name));
        }
        text += "  </testsuite>\n";
    }
    text + "</testsuites>\n"
}
