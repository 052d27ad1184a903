//! Loopy games and ordinals in `play`, `check` and `explain`, and under the limits.

use crate::support::{Folder, assert_says, cgt, eval};

const WAIT: &str = "loopy ruleset wait(n); moves = [wait(n) as \"wait\", nim(n) as \"leave\"]; end";

fn played(position: &str, lines: &str) -> String {
    Folder::with(&[]).pipe(&["-e", WAIT, "-e", &format!("play({position})")], lines).clean()
}

#[test]
fn play_holds_a_draw_and_takes_a_win() {
    let drawn = played("wait(2)", "hint\nwait\nquit\n");
    assert_says(
        &drawn,
        &["never ends is a draw", "hold a draw: wait", "I wait.", "here before", "The game is a draw."],
    );
    assert_says(&played("wait(2)", "leave\n"), &["I take 2", "I win."]);
    assert_says(&played("wait(0), first = false", ""), &["I leave.", "I win."]);
    let retreats = played("northcott(\"..x.o|x.o..\", retreats = true)", "c1 a1\nquit\n");
    assert_says(&retreats, &["You slide c1 to a1", "I slide e1 to c1"]);
}

#[test]
fn check_says_how_an_answer_is_wrong() {
    for (claim, reason) in [
        ("over + under == over", "the offside of your answer is too large"),
        ("{0|pass} + 1 == 1", "is too small"),
        ("outcome(1 & 0) == D", "wrong about how play ends if Right starts"),
        ("grundy(wait(2)) == 2", "is finite, and should not be"),
        ("*omega + *3 == *omega", "has too small a heap"),
        ("nim_sum(omega, 1) == *(omega + 1)", "mind the star"),
        ("winning_moves(nim(omega, 5)) == {nim(4, 5)}", "nim(4, 5) is legal, but not winning"),
    ] {
        let run = cgt(&["-e", WAIT, "-e", &format!("check {claim}")]);
        assert!(run.status == 1 && format!("{}{}", run.stdout, run.stderr).contains(reason), "{claim}: {run:?}");
    }
}

#[test]
fn explain_shows_sidling_labels_and_generators() {
    for (subject, parts) in [
        ("a{0|{a|0}}", &["B  = {A | 0}", "1  1  {on|0}", "the onside is 1.", "Answer: 1 & {0|-1}"][..]),
        ("{0|pass}", &["1/16", "go on falling", "Answer: over"]),
        ("over - over", &["upsum", "sum     over    under"]),
        ("upon < over", &["only Right survives", "Answer: true"]),
        ("wait(1)", &["nim(0)    loses in 0", "wait(1)   draws", "leave  ->  nim(1)   the opponent wins"]),
        ("grundy(wait(1))", &["Smith's rule", "wait(1)   inf{1}"]),
        ("*(omega + 1) * *(omega ** 2)", &["omega  3 copies make  2", "Answer: *(omega ** 2 + 2)"]),
        ("nim(omega, 5)", &["power by power", "nim(5, 5)"]),
    ] {
        assert_says(&cgt(&["-e", WAIT, "-e", &format!("explain {subject}")]).clean(), parts);
    }
    assert_says(&eval("pass = 2; explain {0|pass}").clean(), &["Answer: 1"]);
}

/// A `print` that is reached leaves the rules to the interpreter.
#[test]
fn compiled_rules_list_the_same_graph_as_the_interpreter() {
    let answers = |effect: &str| {
        let rules = format!(
            "ruleset plain(n); moves = [plain(m) for m in 0..n - 1]; end
             loopy ruleset g(n); {effect}
               if n % 11 == 10 then return g(n - 3) end
               left = [g(n * k % 23) for k in [3, 5] if n % k > 0] + [plain(n % 3) + over for k in [1] if n % 7 == 0]
               right = [-g((n + 4) % 23) for k in [1] if n % 4 > 0] + [plain(n % 4) for k in [1] if n % 5 == 0]
             end
             [[g(n), outcome(g(n)), remoteness(g(n), left), remoteness(g(n), right)] for n in 0..22]"
        );
        eval(&rules).clean().lines().last().unwrap().to_owned()
    };
    assert_eq!(answers(""), answers("print(n)"));
}

#[test]
fn limits_reach_all_of_it() {
    let endless = "loopy ruleset up(n); moves = [up(n + 1)]; end; outcome(up(0))";
    assert_says(&cgt(&["--max-memory", "60MB", "-e", endless]).stderr, &["more memory"]);
    for slow in [
        endless,
        "100000 * upon",
        "fox_and_geese([[9, 1], [9, 3], [9, 5], [9, 7], [8, 8]], [1, 1])",
        "(omega ** omega + omega + 1) ** 100000",
        "nim_inverse(sum([omega ** omega ** k for k in 0..13]))",
    ] {
        let run = cgt(&["--timeout", "0.2", "--keep-going", "-e", slow, "-e", "on + off"]);
        assert!(
            run.status == 3 && run.stderr.contains("time limit") && run.stdout == "error\ndud\n",
            "{slow}: {run:?}"
        );
    }
}
