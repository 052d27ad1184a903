//! Scoring games in `explain`, `play` and `check`, and in each format.

use crate::support::{Folder, assert_says, cgt, eval};

const ENDING: &str = r#"dots_and_boxes(["+-+-+-+", "|      ", "+-+-+-+", "       ", "+-+-+-+"])"#;

#[test]
fn explain_points_out_the_double_dealing_move() {
    let working = eval(&format!("explain left_score({ENDING})")).clean();
    assert_says(&working, &["1 chain of 3", "Double-dealing is better", "Left keeps control", "Answer: 2"]);
}

#[test]
fn play_keeps_the_score_and_the_turn() {
    let game =
        Folder::with(&[]).pipe(&[], "play(dots_and_boxes([\"+-+-+\", \"|    \", \"+-+-+\"]))\nb1-b2\nc1-c2\n").clean();
    assert_says(&game, &["You draw b1-b2. The score is now 1. You move again.", "The score is now 2."]);
}

#[test]
fn check_says_how_a_score_or_a_form_is_wrong() {
    for (claim, reason) in [
        ("left_score(dots_and_boxes(2, 2)) == -2", "the sign is wrong"),
        ("value(scoring({6|{2|0}})) == scoring({6|1})", "the wrong score when Right starts"),
    ] {
        let report = eval(&format!("check {claim}")).stderr;
        assert!(report.contains(reason), "{report}");
    }
}

#[test]
fn each_format_reads_back() {
    for game in ["scoring({atom(-2) | {1/3 | atom(5)}}) + 1", "scoring({again(scores(0, 2)) | 1})", ENDING] {
        for format in ["text", "unicode", "latex"] {
            let printed = cgt(&["--format", format, "-e", game]).clean();
            assert_eq!(eval(printed.trim()).clean(), eval(game).clean(), "{printed}");
        }
    }
}
