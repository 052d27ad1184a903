//! Misère theory and arithmetic periods in `check`, `explain` and `play`, and under the limits.

use crate::support::{Folder, assert_says, cgt, eval};

#[test]
fn a_quotient_prints_as_a_presentation() {
    let printed = eval("misere_quotient(dawsons_kayles, 10)").clean();
    let relations = "Q = <a, b, c | a^2 = 1, b^4 = b^2, b^2c = ab^3, c^2 = 1>";
    assert_says(&printed, &["order 12", relations, "P = {a, b^2, ac}", "Heaps 1 to 10: 1, a, a, b, 1, ab, a, a, 1, c"]);
    assert_says(&eval("misere_quotient(kayles)").clean(), &["From heap 71, with period 12"]);
}

#[test]
fn check_says_how_an_answer_is_wrong() {
    for (claim, reason) in [
        ("genus(kayles(5)) == \"3^146\"", "wrong Grundy value in normal play"),
        ("genus(kayles(5)) == \"4^46\"", "but not in misère play"),
        ("genus(kayles(5)) == \"4^13\"", "beside a heap of two"),
        ("misere_form(*2 + *2) == *[0]", "but not in misère play"),
        ("misere_form(*2 + *2) == *[[2]]", "some other game tells it"),
    ] {
        let run = eval(&format!("check {claim}"));
        assert!(run.status == 1 && format!("{}{}", run.stdout, run.stderr).contains(reason), "{claim}: {run:?}");
    }
}

#[test]
fn explain_shows_genera_quotients_and_proofs() {
    for (subject, parts) in [
        ("(nim(1, 1, 4), misere = true)", &["Answer: N"][..]),
        ("genus(kayles(5))", &["kayles(2, 2)  0^02", "digit 3  0, 1, 2, 3, 4, 5    6", "Answer: 4^146"]),
        ("misere_form(kayles(5))", &["kayles(2, 2)  *[[2, 3]]", "Answer: *[[1, 2, 3, [2, 3]]]"]),
        ("misere_outcome(kayles(50, 7))", &["quotient", "P-portion", "Answer: P"]),
        ("period(kayles)", &["Guy and Smith", "below 168", "Answer: 12"]),
        ("saltus(octal(\"0.3F\"))", &["G(n + 6) = G(n) + 3", "automaton", "Answer: 3"]),
        ("period(subtraction([2, 3, 7], allbut = true))", &["all-but games", "Answer: 4"]),
    ] {
        assert_says(&eval(&format!("explain {subject}")).clean(), parts);
    }
}

#[test]
fn play_takes_forms_and_large_heaps() {
    let played = |position: &str| {
        Folder::with(&[]).pipe(&["-e", &format!("play({position}, misere = true)")], "hint\nquit\n").clean()
    };
    assert_says(&played("kayles(200)"), &["from the heap of 200"]);
    assert_says(&played("*[2, [2]]"), &["*[[2]]"]);
}

#[test]
fn a_quotient_out_of_reach_says_how_far_it_is_known() {
    let run = cgt(&["--timeout", "1", "-e", "misere_quotient(dawsons_kayles)"]);
    assert!(run.status == 3 && run.stderr.contains("to heap"), "{run:?}");
}

#[test]
fn limits_reach_all_of_it() {
    for slow in ["misere_form(kayles(400))", "genus(grundys_game(500))", "grundy(octal(\"0.F7\")(10 ** 6))"] {
        let run = cgt(&["--timeout", "0.2", "--keep-going", "-e", slow, "-e", "genus(kayles(5))"]);
        assert!(run.status == 3 && run.stdout == "error\n4^146\n", "{slow}: {run:?}");
    }
    assert_says(&cgt(&["--max-memory", "40MB", "-e", "misere_form(kayles(400))"]).stderr, &["more memory"]);
}

#[test]
fn a_board_with_no_parts_is_impartial_and_in_every_universe() {
    let code = "all(is_impartial(p) and is_in_universe(p, \"dicot\") for p in [domineering(0, 0), domineering(1, 1), snort(path(0))])";
    assert_eq!(cgt(&["-e", code]).clean(), "true\n");
}
