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

#[test]
fn pictures_and_tables_are_shown_as_they_print_alone() {
    let thermographs = "thermograph({4 | {2 | 0}}, +-1, {9 | 0})";
    for subject in ["thermograph({2 | 0})", thermographs, "table([[1, 22], [333, 4]])", "show(nim(2, 3))", "tree(^)"] {
        for (format, before, after) in
            [("text", "Answer:\n", ""), ("unicode", "Answer:\n", ""), ("latex", "\\smallskip ", "\\par}")]
        {
            let [alone, output] =
                [subject, &format!("explain {subject}")].map(|code| cgt(&["--format", format, "-e", code]).clean());
            assert!(output.ends_with(&format!("{before}{}{after}\n", alone.trim_end())), "{output}");
        }
        let output = cgt(&["--format", "json", "-e", &format!("explain {subject}")]).clean();
        let value = &serde_json::from_str::<serde_json::Value>(&output).unwrap()["value"];
        let answer = format!("Answer:\n{}", value["answer"]["text"].as_str().unwrap());
        assert_eq!(value["steps"].as_array().unwrap().last().unwrap()["text"], answer);
        assert!(value["text"].as_str().unwrap().ends_with(&answer), "{value}");
    }
    assert!(explained("explain \"x .\\n. o\"").ends_with("Answer:\nx .\n. o\n"));
    assert!(explained("explain thermograph({2 | 0})").contains("scaffolds first meet at t = 1"));
}

#[test]
fn pasted_binary_gets_the_working_in_columns() {
    assert_eq!(explained("explain $101_2 + (11)_{2}$"), explained("explain 0b101 + 0b11"));
}

#[test]
fn each_method_of_the_course_is_shown_on_the_game_as_it_was_typed() {
    for (code, wanted) in [
        ("explain outcome({-1|1})", "moves {-1 | 1} to -1"),
        ("G = {-1|1}; explain outcome(G)", "moves {-1 | 1} to -1"),
        ("G = {-1|1}; G += *; explain outcome(G)", "moves * to 0"),
        ("explain -{0, 1 | 2}", "-{0, 1 | 2} = {-2 | 0, -1}"),
        ("explain {0|1} == 1/2", "G - H = {0 | 1} + (-1/2)"),
        ("explain left_stop({3, {5|1} || 2|1})", "{5 | 1} has right stop 1"),
        ("explain grundy(subtraction([1, 3, 4])(100))", "5 4, 2, 1 2, 0, 1 3"),
        ("explain grundy(subtraction([1, 3, 4])(100))", "heap 100 is like heap 2"),
        ("explain mock_turtles(1, 2)", "sum of its heads"),
        ("explain coin_turning(\"THH\", 1..2)", "head at alone"),
        ("explain hackenbush(\"BBRB\")", "red 2-3 -1/2"),
        ("explain hackenbush([[0, 1, \"G\"], [1, 2, \"G\"], [2, 0, \"G\"]])", "becomes a loop"),
        ("explain 5 * {2|0}", "4 copies"),
        ("explain heat(^, 1)", "with bonus"),
        ("explain 1 : -1", "G : 0 = 1"),
        ("explain *6 / *3", "the inverse of 3 is 2"),
        ("explain subtraction([1, 3, 4])(2, 1)", "raises that part's Grundy value from 0 to 1"),
        ("explain wythoff(1, 3)", "take 1 from the second heap"),
    ] {
        let output = explained(code).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(output.contains(wanted), "{code}\n{output}");
    }
}

#[test]
fn a_working_is_a_value_that_can_be_saved() {
    let folder = crate::support::Folder::with(&[]);
    folder.run(&["-e", "w = working({0, * | *2}); save(w, \"w.txt\"); save(w, \"w.tex\")"]).clean();
    assert_eq!(folder.read("w.txt"), explained("explain {0, * | *2}"));
    assert_eq!(folder.read("w.tex"), cgt(&["--format", "latex", "-e", "explain {0, * | *2}"]).clean());
    assert_eq!(explained("f(x) = working(x); working(x) = x + 1; f(1)"), "2\n");
}

#[test]
fn brackets_with_a_misere_form_are_not_taken_for_numbers() {
    assert!(explained("explain {1, misere_form(*) | 0}").ends_with("Answer: {1|0}\n"));
    assert!(!explained("explain {misere_form(*2) |}").contains("Neither player can move"));
}

#[test]
fn the_scale_of_a_scoring_game_is_its_own() {
    let question = "explain temperature(scoring({1/3 | -1/3}))";
    assert_eq!(explained(&format!("x = left_score(scoring({{1/7 | 0}})); {question}")), explained(question));
}
