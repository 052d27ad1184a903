//! Input that is likely to mean something other than it does.

use crate::support::{cgt, eval};

#[track_caller]
fn assert_says(code: &str, words: &str) {
    let run = eval(code);
    assert!(run.stderr.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{code}\n{}", run.stderr);
}

#[test]
fn spaces_that_may_be_meant_as_empty_cells_get_one_warning() {
    for code in [
        "toads_and_frogs(\"tt ff\")",
        "toads_and_frogs(\"t f\")",
        "toads_and_frogs(\" t.f\")",
        "domineering(\"... ...\")",
        "clobber(\"x o  x\")",
        "clobber(\"xo | xo|ox\")",
        "konane([\"xo x\", \"ox o\"])",
        "[cells(\"xx oo\") for k in 1..3]",
    ] {
        let run = eval(code);
        assert!(run.status == 0 && run.stderr.matches("are not empty cells").count() == 1, "{code}\n{run:?}");
    }
}

#[test]
fn spaces_that_only_lay_a_board_out_get_none() {
    for board in ["x o x o", "xo | ox", "xo| ox", " xo | ox ", "x o | o x", "\n  xo\n  ox\n", "x  o|o  x"] {
        assert!(!eval(&format!("clobber(\"{board}\")")).clean().is_empty());
    }
}

#[test]
fn a_dash_is_an_empty_cell_except_in_the_users_own_rules() {
    assert_eq!(eval("{amazons(\"x-|-o\"), nogo(\"x--\")}").clean(), "{amazons(\"x.|.o\"), nogo(\"x..\")}\n");
    assert_eq!(eval("cells(\"-.\", \"-\")").clean(), "[[1, 1]]\n");
    assert_says("turning_turtles(\"H-\")", "does not belong");
}

#[test]
fn a_name_that_hides_an_outcome_is_pointed_out() {
    for code in [
        "N = 5; outcome(*) == N",
        "P = N; check outcome(0) == P",
        "[outcome(nim(N)) == N for N in 1..3]",
        "f(L) = outcome(1) == L; f(1)",
        "g(a, b) = a == b; R = 1; g(outcome(-1), R)",
    ] {
        assert_says(code, "hides the outcome");
    }
    assert!(cgt(&["-e", "N = 5; check outcome(*) == N"]).stderr.contains("`N`"));
    for code in ["outcome(*) == N + 1", "N = 5; [N, 1 / 0]", "P = P; check outcome(*) == P"] {
        let run = eval(code);
        assert!(run.status != 0 && !run.stderr.contains("hides"), "{run:?}");
    }
}

#[test]
fn a_failed_check_says_that_a_number_before_an_up_is_no_count() {
    assert_says("check ^ + ^ == 2↑", "2 ups are written `^2`");
    assert_says("answer = 3↓*; check 3 * v + * == answer", "3 downs are written `v3`");
    assert_says("check 2↑ + ↓ == ↑", "`2^` is the number 2 plus up");
    assert!(!eval("check 2 + * == 2↑").stderr.contains("ups are written"));
}

#[test]
fn habits_from_cgsuite_are_told_what_to_write() {
    assert_says("game.heap.Kayles(9)", "help: write `kayles(9)`");
    assert_says("heaps = 1; game.heap.Nim(max(1, 2))", "help: write `nim(...)`");
    assert_says("game.strip.ToadsAndFrogs(\"T.F\")", "help: write `toads_and_frogs(\"T.F\")`");
    assert_says("grid.len", "`grid = 1`");
    assert_says("G = {1|0}; G.right", "`right_options(G)` for `G.right`");
    assert_says("G = {1|0}; G.L", "`left_options(G)` for `G.L`");
}

#[test]
fn a_ruleset_is_no_game_until_it_is_called() {
    assert_says("grundy(subtraction([1, 3, 4]))", "subtraction([1, 3, 4])(10)");
    assert_says("outcome(kayles)", "call it");
}

#[test]
fn slips_in_typing_an_answer_are_named() {
    assert_says("3,5", "a decimal has a point");
    assert_says("1, 2", "as in `[1, 2]`");
    assert_says("check 1 == ?45", "so delete it");
    assert_says("1 + １０", "the ordinary `1`");
    assert_says("[1， 2]", "the ordinary `,`");
    assert_says("2 ＞ 1", "the ordinary `>`");
}
