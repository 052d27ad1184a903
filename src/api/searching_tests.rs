//! Searches of users' rulesets agree with the definitions, whatever was asked before and on any number of threads.

use super::Session;
use crate::language::event::{Answer, Event, Format};

/// The bodies of rulesets `r(n)` that have no fault.
const SOUND: &[&str] = &[
    "moves = [r(n - k) for k in 1..min(n, 3)]",
    "moves = {r(a) + r(n - a - 1) for a in 0..n - 1} + {0}",
    "moves = [r(a) ^ r(n - a - 2) ^ *2 for a in 0..n - 2] + [*(n % 3)]",
    "moves = if n < 2 then [] else [r(n - 2)] + [r(n // 2)] end",
    "moves = []; if n > 0 then moves = [r(n - 1)] end; if n > 3 then moves += [r(n - 4)] end",
    "moves = [r(n + 1)]; moves = [r(k) for k in 0..n - 2]",
    "moves = [r(n + 1)]; if n >= 0 then return *(n % 4) end",
    "found = [r(n - 1)]; if n == 0 then return 0 end; moves = found",
    "found = [r(n + 1)]; found = []; for k in 1..n do found = found + [r(n - k)] end; moves = found[1..2]",
    "found = []; for k in [1, 4] do if k <= n then found += [r(n - k)] end end; moves = found + found",
    "found = [r(k) for k in 0..n - 2]; left = found; right = found + [n]",
    "moves = [r(k) for k in n - 2..n - 1 if k >= 0]; if len(moves) == 2 then moves = moves[1..1] end",
    "moves = []; for k in 1..n do moves = [r(n - k)] end",
    "if n % 5 == 4 then return -r(n - 1) end; left = [r(k) for k in 0..n - 2]; right = [r(k) + 1/2 for k in 0..n - 3]",
    "left = steps(n, left); right = steps(n, right)",
    "left = [r(n - 1) for p in [left] if n > 0]; right = [2 * r(n // 3) - r(n // 2) for p in [right] if n > 0]",
    "if n == 0 then left = []; right = [^] else moves = [r(n - 1), {1 | -1}] end",
    "def less(k) = r(n - k); moves = map(less, filter(k -> k <= n, [1, 3, 4]))",
    "moves = [r(n - k) + kayles(k) for k in 1..min(n, 2)] + [nim(n % 3)]",
    "moves = choices(n)",
    "left = {}; right = if type(left) == \"set\" then [r(k) for k in 0..n - 1] else [] end",
    "outer += []; outer = []; moves = outer",
    "moves = [r(n // 3) + domineering(2, k) + 1/2 for k in 1..min(n, 3)]",
    "draw n; moves = [r(n - k) as str(k) for k in 1..min(n, 2)]",
    "for step in 1 | 2 do if step > n then continue end; moves += [r(n - step)]; moves += [r(n // 2)] end",
    "m = n // 2; for player in left | right do less = if player == left then m else n end; moves = {r(k) for k in 0..less - 2} end",
    "k = 0; for step in 1 | 2 do k += step; moves = [r(n - j) for j in k..min(k, n)] end",
    "for step in 1 | 3 do moves = [r(k) for k in 0..n - step]; moves = moves[1..2] end",
    "for step in 1 | 3 do moves = [r(n + 1)]; if step == 3 then return n % 2 end end",
    "moves = [other([n - 1, \"x\"]) for k in 1..min(n, 1)]",
    "moves = []; if n < 3 then return end; moves += [r(n - 3)]",
];

/// Those that have errors, warnings or effects.
const TROUBLED: &[&str] = &[
    "moves = [r(n - k) for k in 1..min(n, 2)]; if n == 5 then print(\"five\") end",
    "moves = [r(k) for k in 0..n - 1] + [shown(n) for k in 1..1 if n == 4]",
    "moves = [n - k for k in 1..n]",
    "moves = [r((n + 1) % 9)]",
    "moves = [r(k) for k in 0..n - 1 if 1 / (n - 3) != 0]",
    "left = [r(n)]; right = []",
    "moves = [k for k in 0..n - 1]",
    "moves = [] + {r(k) for k in 0..n - 1}",
    "left = [r(k) for k in 0..n - 1]",
    "moves = [\"x\"]",
    "moves = n",
    "for step in 1 | 2 do if step == 1 then steps = 3 end; moves = [r(k) for k in 0..n - steps] end",
    "if n > 2 then moves = [r(n - 1)] end",
    "moves = [p for p in [r(k) for k in 0..n - 1] if grundy(p) < 2]",
    "return \"x\"",
];

const HELPERS: &str = "
    def steps(n, player) = [r(n - k) for k in (if player == left then [1, 3] else [2, 3] end) if k <= n]
    def choices(n) = union({r(k) for k in 0..n - 3}, {r(k) for k in 1..n - 2})
    outer = [0]
    def shown(n); print(n); r(0); end
    ruleset other([n, mark], most = 2); moves = [r(k) for k in max(0, n - most)..n if mark == \"x\"]; end";

const QUESTIONS: [&str; 5] = [
    "[outcome(r(n)) for n in 0..9]",
    "[r(n) for n in 0..9]",
    "[misere_outcome(r(n)) for n in 0..6]",
    "[winning_moves(r(7), left), winning_moves(r(6) + r(2), right)]",
    "r(8) >= r(5)",
];

/// What a script prints.
fn output(script: &str, threads: usize) -> Vec<String> {
    let mut session = Session::new();
    (session.settings.keep_going, session.settings.format, session.settings.threads) =
        (true, Some(Format::Text), Some(threads));
    let line = |event| match event {
        Event::Result(Answer { text, .. }) | Event::Print { text } => Some(text),
        Event::Error(error) => Some(format!("error: {}", error.message())),
        _ => None,
    };
    session.events(script).into_iter().filter_map(line).collect()
}

#[test]
fn searches_agree_with_the_definitions_on_listed_moves() {
    let plain = "def worth(p) = {[worth(q) for q in moves(p, left)] | [worth(q) for q in moves(p, right)]}
        def wins(p, mover, other) = len(moves(p, mover)) == 0 or any(not wins(q, other, mover) for q in moves(p, mover))
        def misere(p) = [[P, R], [L, N]][1 + int(wins(p, left, right))][1 + int(wins(p, right, left))]";
    let mut compared = 0;
    for body in SOUND {
        let ask = |question| output(&format!("{HELPERS}\n{plain}\nruleset r(n); {body}; end\n{question}"), 1);
        let values = ask("[[outcome(worth(r(n))) for n in 0..6], [worth(r(n)) for n in 0..6]]");
        assert_eq!(ask("[[outcome(r(n)) for n in 0..6], [r(n) for n in 0..6]]"), values, "{body}");
        assert!(!values[0].starts_with("error"), "{body}: {values:?}");
        let searched = ask("[misere_outcome(p) for p in [r(4), r(2) + r(3), r(3) - r(2) + nim(2)]]");
        if !searched[0].contains("misère play needs") {
            assert_eq!(ask("[misere(p) for p in [r(4), r(2) + r(3), r(3) - r(2) + nim(2)]]"), searched, "{body}");
            compared += 1;
        }
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn neither_a_line_that_never_runs_nor_an_earlier_question_changes_an_answer_or_an_error() {
    let faulty = [
        "moves = [r(k) for k in 0..n - 1 if 1 / (k - 3) != 0]",
        "moves = [r(n - k) + r(n // (k - 2)) for k in 1..min(n, 2)]",
    ];
    let bodies =
        SOUND.iter().chain(TROUBLED).chain(&faulty).filter(|body| !body.contains("print") && !body.contains("shown"));
    for (body, question) in itertools::iproduct!(bodies, QUESTIONS) {
        let last = |line: &str, before: &str| {
            output(&format!("{HELPERS}\nruleset r(n); {line}{body}; end\n{before}\n{question}"), 1).pop()
        };
        let usual = last("", "");
        assert_eq!(
            last("if n == 99 then print(sort([n], key = x -> -x), moves, n) end; ", ""),
            usual,
            "{body}\n{question}"
        );
        assert_eq!(
            last("", &QUESTIONS.iter().rev().copied().collect::<Vec<_>>().join("\n")),
            usual,
            "{body}\n{question}"
        );
    }
    let script = format!("ruleset r(n); {}; end\noutcome(r(6))\ngrundy(r(6))", faulty[0]);
    assert_eq!(output(&script, 1), ["N", "error: division by zero"]);
}

#[test]
fn effects_come_in_the_order_of_one_thread() {
    let rules = "ruleset r(a, b, c)
        if (a + 3 * b + 7 * c) % rarity == 0 then print(a, b, c, random(100)) end
        moves = [r(k, b, c) for k in 0..a - 1] + [r(a, k, c) for k in 0..b - 1] + [r(a, b, k) + wythoff(1, 1) for k in 0..c - 1]
    end";
    for (rarity, question) in itertools::iproduct!([3, 131], ["grundy(r(16, 17, 18))", "outcome(r(20, 23, 3))"]) {
        let script = format!("seed(1); rarity = {rarity}\n{rules}\n{question}");
        let alone = output(&script, 1);
        assert!(alone.len() > 1 && itertools::Itertools::all_unique(&mut alone.iter()), "{script}");
        assert!(output(&script, 2) == alone && output(&script, 5) == alone, "{script}");
    }
}

#[test]
fn a_name_that_only_another_thread_has_read_still_counts() {
    let script = "k = 0; ruleset r(a, b, c); if [a, b, c] == [20, 19, 0] then return *k end
        moves = [r(j, b, c) for j in 0..a - 1] + [r(a, j, c) for j in 0..b - 1] + [r(a, b, j) for j in 0..c - 1]; end
        r(20, 20, 20); k = 9; r(20, 19, 0)";
    assert_eq!(output(script, 4)[1], "*9");
}

#[test]
fn a_function_whose_results_are_seldom_reused_notices_when_they_are() {
    let script = "f(n, tag) = if n < 2 then n else f(n - 1, tag) + f(n - 2, tag) end
        sum([f(2, tag) for tag in 1..50000]); f(90, 0)";
    assert_eq!(output(script, 1), ["50000", "2880067194370816120"]);
}

#[test]
fn threads_change_no_output() {
    let rules = "ruleset r(a, b, c)
      if [a, b, c] == fault then return 1 / 0 end
      left = [r(a - k, b, c) for k in 1..min(a, 2)] + [r(a, b - 1, c - 1) for k in 1..min(b, c, 1)]
      right = [r(a, b - k, c) for k in 1..min(b, 3)] + [r(a, b, c - 2) for k in 2..min(c, 2)]
    end
    ruleset s(a, b, c)
      if [a, b, c] == fault then return 1 / 0 end
      moves = [s(k, b, c) for k in 0..a - 1] + [s(a, k, c) for k in 0..b - 1] + [s(a, b, k) for k in 0..c - 1]
    end";
    for fault in ["[]", "[3, 9, 4]", "[12, 2, 13]", "[14, 15, 1]", "[7, 7, 8]"] {
        let questions = "outcome(r(30, 30, 30))\noutcome(s(15, 15, 15))\nmisere_outcome(s(15, 14, 15))\nr(12, 12, 13)\ns(14, 15, 13)";
        let script = format!("fault = {fault}\n{rules}\n{questions}");
        let alone = output(&script, 1);
        for threads in [2, 5] {
            assert_eq!(output(&script, threads), alone, "{threads} threads\n{script}");
        }
    }
}

#[test]
fn sums_that_are_searched_as_couples_have_the_winners_of_their_values() {
    let rules = "ruleset strip(s)
      for mine in \"x\" | \"o\" do
        moves = [strip(s[1..i - 1] + mine) - strip(swapped(s[i + 2..len(s)])) for i in 1..len(s) - 1 if s[i] == mine and s[i + 1] != mine] +
          [strip(s[1..i - 1]) + strip(mine + s[i + 2..len(s)]) for i in 1..len(s) - 1 if s[i + 1] == mine and s[i] != mine]
      end
    end
    swapped(s) = join([if c == \"x\" then \"o\" else \"x\" end for c in s])
    ruleset cake(a, b, c)
      if a > b then return cake(b, a, c) end
      moves = [cake(a - 1, b, c) + cake(k, 1, 0) for k in 0..min(a - 1, 2)] + [cake(a, b - k, c) for k in 1..min(b, 2)] + [cake(a, b, c - 1) + *2 for k in 1..min(c, 1)]
    end";
    let small = SOUND.iter().map(|body| (format!("{HELPERS}\nruleset r(n); {body}; end"), "r(7)"));
    let large = ["strip(\"xo\" * 9 + \"oxxo\")", "cake(15, 20, 9)"].map(|position| (rules.to_owned(), position));
    for (index, (rules, position)) in small.chain(large).enumerate() {
        let mut session = Session::new();
        (session.settings.threads, session.interpreter.solver.only_couples) = (Some(1 + index % 2), true);
        let winners = |p| format!("[[outcome({p} + G), outcome(G - {p})] for G in [0, *, *3, 1/2, -1, ^, +-1]]");
        let script = format!("{rules}\np = {position}; {}; {}", winners("p"), winners("value(p)"));
        let printed = session.evaluate(&script).unwrap();
        assert_eq!(printed[0], printed[1], "{script}");
    }
}

#[test]
fn who_wins_a_sum_needs_no_value_of_its_largest_part() {
    let script = "ruleset r(n); moves = [r(k) for k in 0..n - 1]; end; outcome(r(10 ** 9) + r(5))";
    assert_eq!(Session::new().evaluate(script).unwrap(), ["N"]);
}

#[test]
fn results_follow_names_that_are_given_new_values() {
    let script = "k = 2; def f(n) = if n == 0 then 0 else f(n - 1) + k end
        ruleset r(n); moves = [r(n - j) for j in 1..min(n, k)]; end
        def make(step); def g(n) = if n <= 0 then 0 else g(n - step) + 1 end; first = g(200); step = 2; [first, g(200)]; end
        [f(100), r(5)]; k = 3; [f(100), r(5)]; min = (a, b) -> 0; r(5); make(1)";
    let mut session = Session::new();
    assert_eq!(session.evaluate(script).unwrap(), ["[200, *2]", "[300, *]", "0", "[200, 100]"]);
}

#[test]
fn a_search_for_the_winner_makes_no_move_after_one_that_wins() {
    let script = "ruleset r(n); moves = [r(k) for k in 0..n - 1]; end; outcome(r(10 ** 9))";
    assert_eq!(Session::new().evaluate(script).unwrap(), ["N"]);
}

#[test]
fn any_and_all_go_on_where_an_item_can_reach_an_effect() {
    for script in [
        "def loud(k); print(k); true; end; quiet(k) = loud(k); any(quiet(k) for k in 1..2)",
        "ruleset r(n); print(n); moves = []; end; ps = [r(1), r(2)]; any(outcome(p) == P for p in ps)",
        "all(f(1) != f(1) for f in [abs, print])",
    ] {
        assert_eq!(Session::new().evaluate(script).unwrap().len(), 3, "{script}");
    }
}

#[test]
fn heaps_that_threads_take_in_turn_have_the_values_of_one_thread() {
    let moves = "[r(n - k) for k in 1..min(n, 2)] + [r(a) + r(n - 3 - a) for a in 0..n - 3]";
    for more in ["", " + [r(0) for k in 1..1 if 1 / (n - 900) == 0]", " + [r(n + 1) for k in 1..1 if n == 900]"] {
        let script = format!("ruleset r(n); moves = {moves}{more}; end\ngrundy(r(1100))\n[r(n) for n in 800..899]");
        let alone = output(&script, 1);
        assert_eq!(alone[0].starts_with("error"), !more.is_empty(), "{alone:?}");
        assert!([2, 3, 7].into_iter().all(|threads| output(&script, threads) == alone), "{more}");
    }
}
