//! Large, deep and endless input gives the answer, or a short refusal after which the session goes on.

use crate::support::{Folder, Run};

fn script(options: &[&str], code: &str) -> Run {
    Folder::with(&[("a.cgt", code)]).run(&[options, &["a.cgt"]].concat())
}

#[track_caller]
fn assert_gives(code: &str, output: &str) {
    assert_eq!(script(&[], code).clean().trim_end(), output);
}

/// The last statement of `code` must reach a limit, and leave the variables and the engine in order.
#[track_caller]
fn assert_refused(options: &[&str], code: &str, cause: &str) {
    let run =
        script(&[options, &["--keep-going"]].concat(), &format!("kept = ^\n{code}\nkept + domineering(2, 2) - +-1"));
    assert_eq!(run.status_and_output(), (3, "error\n^\n"), "{}", run.stderr);
    assert!(run.stderr.contains(cause) && run.stderr.contains("a.cgt:") && run.stderr.len() < 2000, "{}", run.stderr);
}

/// Builds `x` and `y` apart, each by putting itself for the `@` of `step`.
fn twins(start: &str, step: &str, levels: usize) -> String {
    let (x, y) = (step.replace('@', "x"), step.replace('@', "y"));
    format!("x = {start}; y = {start}\nfor i in 1..{levels} do x = {x}; y = {y} end\n")
}

#[test]
fn long_and_deep_programs_run() {
    assert_gives(&format!("{}1{}", "(".repeat(1000), ")".repeat(1000)), "1");
    assert_gives(&format!("{}|{}", "{".repeat(1000), "}|".repeat(999) + "}"), "999");
    assert_gives(&["1"; 200_000].join(" + "), "200000");
    assert_gives(&format!("grundy({})", vec!["nim(3)"; 100_001].join(" + ")), "3");
    assert_gives(&format!("x = 0\n{}x", "x += 1\n".repeat(20_000)), "20000");
    assert_gives("f(n) = if n == 0 then 0 else 1 + f(n - 1) end\nf(200000)", "200000");
    assert_gives("G = *\nfor i in 1..100000 do G = {0|G} end\noutcome(-G); birthday(-G)", "R\n100001");
    assert_gives("ruleset r(n)\n moves = [r(n - 1) for k in [1] if n > 0]\nend\ngrundy(r(100001))", "1");
}

#[test]
fn a_sum_that_grows_in_place_leaves_its_copies_alone() {
    assert_gives(
        "p = nim(1, 2); q = p; grundy(p); p += nim(4); grundy(p); p += nim(8); grundy(p); grundy(q)",
        "3\n7\n15\n3",
    );
    assert_gives("len({nim(1) + nim(2) + nim(3) + nim(0), nim(3, 2, 1)})", "1");
}

#[test]
fn shared_parts_are_compared_once() {
    for step in ["[@, @]", "{[@, 1], [@, 2]}", "dict([[1, @], [2, @]])"] {
        assert_gives(&(twins("1", step, 100) + "x == y; len({x, y}); [x, 1] == [y, 2]"), "true\n1\nfalse");
    }
}

#[test]
fn a_shared_string_is_hashed_once_and_can_still_change() {
    let strings = "x = \"a\" * 10 ** 6; y = \"a\" * 10 ** 6\n";
    assert_gives(&format!("{strings}len({{[x] * 10 ** 6, [y] * 10 ** 6}}); y += \"b\"; len({{x, y}})"), "1\n2");
}

#[test]
fn lists_found_to_be_the_same_can_still_change() {
    assert_gives("x = [[[1]], 2]; y = [[[1]], 2]; len({x, y}); y[1][1][1] = 5; len({x, y}); x == y", "1\n2\nfalse");
}

#[test]
fn deep_values_are_compared_and_dropped() {
    for step in ["[@]", "{@}", "dict([[1, @]])"] {
        assert_gives(&(twins("1", step, 50_000) + "x == y; x = 0; y = 0"), "true");
    }
    assert_gives(&format!("wrap(f) = n -> f(n)\n{}x(-1); x = 0", twins("abs", "wrap(@)", 50_000)), "1");
}

#[test]
fn factorials_are_multiplied_by_halves() {
    assert_gives(
        "all([factorial(n) == product(1..n) for n in 0..40]); binomial(40, 17); binomial(5, 0)",
        "true\n88732378800\n1",
    );
}

#[test]
fn what_is_too_large_is_refused() {
    assert_refused(&[], &("[".repeat(100_000) + &"]".repeat(100_000)), "nested more than");
    assert_refused(&[], "9 ** 9 ** 9 ** 9", "number is too large");
    assert_refused(&[], "*1000000 + +-1", "too many options");
    assert_refused(&[], "born_by(4)", "too many games");
    assert_refused(&[], "f(n) = f(n + 1)\nf(0)", "too deep");
    assert_refused(&[], "heat(*40, 1)", "too long to print");
    // Under this limit they could not be written out, to find that they are too long.
    for form in [
        "misere_form(kayles(45))",
        "G = misere_form({0 | *}, \"all\"); for i in 1..40 do G = misere_form({G, 1 | G, *}, \"all\") end; G",
    ] {
        assert_refused(&["--max-memory", "100M"], form, "too long to print");
    }
}

#[test]
fn the_memory_limit_reaches_copies_of_large_values() {
    for code in [
        "x = 2 ** 2 ** 24; [-x for i in 1..2000]",
        "x = 2 ** 2 ** 24; list(x..x + 2000)",
        "x = 2 ** 2 ** 24; mex([x] * 2000)",
        "x = list(1..10 ** 5); [reverse(x) for i in 1..2000]",
        "left_options(*(2 ** 60))",
    ] {
        assert_refused(&["--max-memory", "100M"], code, "error:");
    }
}

#[test]
fn a_statement_too_long_for_the_memory_limit_is_refused() {
    let long = "a".repeat(1_100_000);
    assert_eq!(script(&["--max-memory", "100M"], &format!("1\n# {long}\n2")).clean(), "1\n2\n");
    for statement in [format!("\"\n{long}\""), format!("[2\n# {long}\n]"), long] {
        let run = script(&["--max-memory", "100M"], &format!("1\n{statement}"));
        assert!(run.status_and_output() == (3, "1\n") && run.stderr.contains("too long to read"), "{run:?}");
    }
}

#[test]
fn the_time_limit_reaches_loops_searches_and_arithmetic() {
    for code in ["while true do end", "domineering(9, 9)", "3 ** 10 ** 8", "grundys_game(10 ** 9)"] {
        assert_refused(&["--timeout", "0.5"], code, "time limit");
    }
}

#[test]
fn the_time_limit_reaches_huge_numbers_inside_games_and_ranges() {
    let huge = "n = int(\"9e3779b97f4a7c15\" * 2 ** 12, 16); for i in 1..3 do n = n * n + 1 end\n";
    for code in ["heat(^(n), 2)", "{n | -n} : n", "[len(1..n ** 2 by n + i) for i in 1..10 ** 6]"] {
        assert_refused(&["--timeout", "0.5", "--max-memory", "500M"], &format!("{huge}{code}"), "error:");
    }
}

#[test]
fn rules_that_never_end_are_told_how_far_play_went() {
    assert_refused(&["--max-memory", "200M"], "ruleset a(n); moves = [a(n - 1)]; end; a(3)", "moves, to `a(-");
}

#[test]
fn shared_parts_count_as_often_as_they_would_be_copied() {
    for code in ["sum([10 ** 6 * nim(3)] * 10 ** 5)", "domineering([\".\" * 10 ** 6] * 10 ** 5)"] {
        assert_refused(&["--max-memory", "100M"], code, "memory");
    }
}

#[test]
fn more_threads_than_memory_holds_are_not_started() {
    let run = script(&["--threads", "1000", "--max-memory", "100M"], "outcome(value(domineering(4, 6)))");
    assert_eq!(run.clean(), "N\n");
}

#[test]
fn a_step_that_cannot_be_stopped_ends_the_run_at_its_time_limit() {
    // Adding two fractions inside a game is one long call into the arithmetic library.
    let code = "x = int(\"9e3779b97f4a7c15\" * 2 ** 17, 16) + 1 / 2 ** 2 ** 23\nprint(1)\n{x | 0} + {x | 0}";
    let run = script(&["--timeout", "1"], code);
    assert!(run.status == 3 && run.stderr.contains("time limit") && run.stderr.contains("a.cgt:"), "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn what_the_system_refuses_is_reported() {
    for (limit, code, status, cause) in [
        ("-d 300000", "while true do x = [x, \"a\" * 10 ** 6] end", 3, "memory"),
        ("-f 1", "save(list(1..10000), \"x.csv\")", 2, "too large"),
    ] {
        let folder = Folder::with(&[("a.cgt", &format!("1\nx = [1]\n{code}"))]);
        let line = format!("ulimit {limit}; exec \"$0\" --max-memory 100G a.cgt");
        let mut command = std::process::Command::new("sh");
        let output =
            command.args(["-c", &line, env!("CARGO_BIN_EXE_cgt")]).current_dir(folder.path("")).output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &b"1\n"[..]), "{report}");
        assert!(report.contains(cause) && report.contains("a.cgt:3:"), "{report}");
    }
}

#[test]
fn a_slow_reader_gets_the_whole_of_a_result_that_was_found_in_time() {
    let folder = Folder::with(&[]);
    let child = folder.command(&["--timeout", "1", "-e", "\"a\" * 500000"]).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(2500));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(0), 500_001));
}

#[test]
fn json_escapes_every_control_character() {
    let output = script(&["--format", "json"], "\"\u{9b}2J\u{7f}\"").clean();
    assert!(output.contains("\\u009b2J\\u007f") && !output.trim_end().contains(char::is_control), "{output}");
}

#[test]
fn odd_files_get_short_clean_reports() {
    let folder = Folder::with(&[
        ("a.cgt", "import \"b.cgt\"\na = 1\na + b"),
        ("b.cgt", "import \"a.cgt\"\nb = 2"),
        ("binary.cgt", "\x7fELF\x02\x01\0\0"),
        ("escape.cgt", "x = \x1b[2J"),
        ("wide.cgt", &("1 + ".repeat(17_500) + "oops")),
    ]);
    assert_eq!(folder.run(&["a.cgt"]).clean(), "3\n");
    for (file, expected) in [("binary.cgt", "not text"), ("escape.cgt", ":1:5"), ("wide.cgt", ":1:70001")] {
        let run = folder.run(&[file]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{run:?}");
        assert!(run.stderr.len() < 1000 && !run.stderr.contains('\x1b'), "{run:?}");
    }
}
