//! Positions, and the rulesets that users write.

use crate::support::{cgt, eval};

const HALVING: &str = "ruleset halving(n); moves = [halving(n - k) for k in 1..n // 2]; end\n";
const CAKE: &str = "ruleset cake(m, n)
  if m > n then return -cake(n, m) end
  left  = [cake(m, k) + cake(m, n - k) for k in 1..n - 1]
  right = [cake(k, n) + cake(m - k, n) for k in 1..m - 1]
end\n";

/// Runs each piece of code after the definitions, and compares what it prints.
#[track_caller]
fn prints(definitions: &str, rows: &[(&str, &str)]) {
    for (code, expected) in rows {
        assert_eq!(eval(&format!("{definitions}{code}")).clean().trim_end(), *expected, "{code}");
    }
}

#[track_caller]
fn fails(code: &str, parts: &[&str]) {
    let run = eval(code);
    assert!(run.status == 2 && parts.iter().all(|part| run.stderr.contains(part)), "{code}: {run:?}");
}

#[test]
fn a_position_stands_wherever_a_game_can() {
    prints(
        HALVING,
        &[
            ("halving(6)", "*3"),
            ("[halving(6), nim(3)] == [*3, *3]", "true"),
            ("halving(6) + nim(1) + ^", "^*2"),
            ("{halving(2) | 0}", "v"),
            ("type(3 * halving(2) - nim(1))", "position"),
        ],
    );
}

#[test]
fn nothing_is_searched_until_it_is_asked_for() {
    let rules = "ruleset deep(n); moves = if n > 0 then [deep(n - 1)] else error(\"searched\") end; end\n";
    prints(rules, &[("p = deep(5) + deep(3); args(summands(p)[2])", "[3]"), ("moves(deep(5))", "{deep(4)}")]);
}

#[test]
fn sets_go_by_sameness_and_equality_by_value() {
    prints(
        HALVING,
        &[
            ("halving(1) == halving(3)", "true"),
            ("len({halving(1), halving(3), halving(1)})", "2"),
            ("len({halving(2) + nim(3), nim(3) + halving(2)})", "1"),
            ("len({nim(1, 2), nim(2, 0, 1), nim(1) + nim(2)})", "1"),
            ("[len(winning_moves(nim(7, 7, 7))), count_winning_moves(nim(7, 7, 7))]", "[1, 3]"),
        ],
    );
}

#[test]
fn a_position_in_a_set_prints_as_written() {
    prints(
        HALVING,
        &[
            ("winning_moves(nim(5, 3, 4))", "{nim(5, 1, 4)}"),
            ("winning_moves(halving(5) + ^, left)", "{halving(4) + ^, halving(3) + ^}"),
            ("for m in winning_moves(halving(5)) do print(m, value(m)) end", "halving(3) 0"),
        ],
    );
}

#[test]
fn form_keeps_brackets_and_sums() {
    prints(
        "",
        &[
            ("len(moves({0, 1 | 2}, left))", "1"),
            ("len(moves(form({0, 1 | 2}), left))", "2"),
            ("winning_moves(form({1|0} + {3|-1}), left) == {form({1|0} + 3)}", "true"),
            ("is_canonical(form({0, 1 | 2}))", "false"),
            ("misere_outcome(form(* + *))", "N"),
        ],
    );
    fails("G = *2 + *3; misere_outcome(G)", &["form("]);
    fails("is_canonical({0 | 1})", &["form("]);
}

#[test]
fn rules_may_return_another_position() {
    prints(
        CAKE,
        &[
            ("[cake(2, 8), cake(8, 2)]", "[3, -3]"),
            ("len(moves(cake(3, 1), right))", "1"),
            ("outcome(cake(4, 2) + cake(2, 4))", "P"),
        ],
    );
}

#[test]
fn a_loop_is_shown_as_a_cycle() {
    let rules = "ruleset ring(n); moves = [ring(n % 3 + 1)]; end\n";
    for question in ["value", "outcome", "misere_outcome", "winning_moves"] {
        fails(&format!("{rules}{question}(ring(0))"), &["ring(1) -> ring(2) -> ring(3) -> ring(1)"]);
    }
    fails("ruleset same(n); return same(n); end; same(1)", &["same(1) -> same(1)"]);
}

#[test]
fn an_error_inside_a_rule_names_the_position() {
    fails("ruleset bad(n); moves = [bad(n - 1 + 0 / (n - 2))]; end; bad(5)", &["zero", "bad(2)"]);
    fails("ruleset bad(n); left = []; end; bad(1)", &["only one of", "bad(1)"]);
    fails("ruleset bad(n); moves = [\"a\"]; end; bad(1)", &["not a string", "bad(1)"]);
}

#[test]
fn a_failed_search_leaves_nothing_wrong_behind() {
    let code = "ruleset r(n); moves = if n > 0 then [r(n - 1)] else last end; end; r(3); last = []; r(3)";
    assert_eq!(cgt(&["--keep-going", "-e", code]).status_and_output(), (2, "error\n*\n"));
}

#[test]
fn rebinding_a_name_changes_the_rules_that_use_it() {
    prints(
        "most = 2; def amounts(n) = 1..min(n, most)
         ruleset take(n); moves = [take(n - k) for k in amounts(n)]; end
         p = take(7); before = [grundy(p), outcome(p)]\n",
        &[
            ("most = 6; [before, [grundy(p), outcome(p)]]", "[[1, N], [0, P]]"),
            ("def amounts(n) = 1..n; grundy(p)", "7"),
            ("ruleset take(n); moves = []; end; take(7)", "0"),
        ],
    );
}

#[test]
fn a_game_may_be_a_million_moves_long() {
    prints(
        "ruleset walk(n); moves = if n > 0 then [walk(n - 1)] else [] end; end\n",
        &[("walk(1_000_001)", "*"), ("misere_outcome(walk(1_000_000))", "N")],
    );
}

#[test]
fn no_progress_is_shown_off_a_terminal() {
    let run = cgt(&["--timeout", "2", "-e", "fibonacci_nim(30000)"]);
    assert!(run.status == 3 && !run.stderr.contains("searching") && run.stderr.contains("<-e>:1:"), "{run:?}");
}
