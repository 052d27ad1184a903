//! Advice that must not mislead.

use crate::support::{assert_says, cgt, eval};

#[test]
fn shifts_and_compact_spellings_are_sent_to_their_functions() {
    for (code, advice) in
        [("5 << 1", "`shift(n, k)`"), ("5 >> 1", "`shift(n, -k)`"), ("*(2_2)321", "misere_form(\"*(2_2)321\")")]
    {
        assert_says(&eval(code).stderr, &[advice]);
    }
}

#[test]
fn help_knows_the_commands() {
    assert_says(&cgt(&["help", "handout"]).clean(), &["Usage: cgt handout", "--solutions"]);
    assert_says(&cgt(&["help", "check"]).clean(), &["claim", "Usage: cgt check"]);
}

#[test]
fn a_period_that_is_seen_comes_with_its_evidence() {
    let run = eval("period(n -> if n < 10 then 7 else n % 3 end)");
    assert_says(&run.stderr, &["period 3, with preperiod 10, is seen 831 times in the first 2504 values"]);
    let run = eval("period(n -> {n | 0})");
    assert!(run.stderr.contains("outcome(") && !run.stderr.contains("look further"), "{run:?}");
}

#[test]
fn a_limit_does_not_blame_rules_that_end_or_promise_that_time_will_help() {
    let stopped =
        |code| cgt(&["--max-memory", "60MB", "-e", code]).stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    let long = stopped("ruleset r(n); moves = if n == 0 then [] else [r(n - 1)] end; end; grundy(r(3000000))");
    assert_says(&long, &["play had gone", "If it is meant to get there", "--max-memory"]);
    let endless = stopped("loopy ruleset g(n); moves = [g(n + 1)]; end; outcome(g(0))");
    assert!(endless.contains("finitely many") && !endless.contains("--max-memory"), "{endless}");
}

#[test]
fn sidling_does_not_go_on_once_it_has_arrived() {
    let working = eval("explain a{0|{0|{0|{0|{a,1|0}}}}}").clean();
    assert!(!working.contains("go on") && working.contains("No later round changes A"), "{working}");
}
