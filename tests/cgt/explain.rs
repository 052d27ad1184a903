//! The statement `explain`.

use crate::support::{cgt, in_project, read};

fn explained(code: &str) -> String {
    cgt(&["-e", code]).clean()
}

#[test]
fn the_transcripts_in_the_manual_are_what_is_printed() {
    for page in ["README.md", "docs/explain.md"].map(|name| read(&in_project(name))) {
        let transcripts: Vec<_> = page.split("```text\n> explain ").skip(1).collect();
        assert!(!transcripts.is_empty());
        for transcript in transcripts {
            let (subject, output) = transcript.split_once("```").unwrap().0.split_once('\n').unwrap();
            assert_eq!(explained(&format!("explain {subject}")), output);
        }
    }
}

#[test]
fn the_working_follows_the_function_and_not_its_name() {
    assert!(explained("def bin(n); n; end; explain bin(5)").starts_with("There is no working"));
    assert_eq!(explained("digits = bin; explain digits(n = 5)"), explained("explain bin(5)"));
}

#[test]
fn parts_are_evaluated_once_and_the_answer_is_kept() {
    let output = explained("def f(); print(\"called\"); 3; end; explain f() ^ 5; ans + 1");
    assert_eq!((output.matches("called").count(), output.lines().last()), (1, Some("7")));
}

#[test]
fn long_working_is_left_out() {
    for subject in ["bin(2 ** 500)", "*1000000 + ^ > 0", "{[*k for k in 0..99] | 0}", "*(2 ** 70) * *3"] {
        let output = explained(&format!("explain {subject}"));
        assert!(output.contains("run to pages") && output.lines().count() < 8, "{output}");
    }
}

#[test]
fn json_has_the_steps_and_the_answer() {
    let output = cgt(&["--format", "json", "-e", "explain {0, * | *2}"]).clean();
    let value = &serde_json::from_str::<serde_json::Value>(&output).unwrap()["value"];
    assert!(value["steps"][1]["rule"] == "reversible" && value["answer"]["text"] == "^*3", "{value}");
}
