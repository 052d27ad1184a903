//! The wording of errors and warnings. After a change, read and accept the new reports with `cargo insta review`.

use crate::support::{Folder, eval};

/// The reports on some inputs, each of which must end with `status` and point at its source.
fn reports(status: i32, inputs: &[&str]) -> String {
    let report = |code: &&str| {
        let run = eval(code);
        assert!(run.status == status && run.stderr.contains("<-e>:"), "{code}: {run:?}");
        format!("=== {code:?}\n{}{}\n", run.stdout, run.stderr)
    };
    inputs.iter().map(report).collect()
}

#[test]
fn two_readings_that_are_errors() {
    insta::assert_snapshot!(reports(
        2,
        &[
            "011",
            "01011 ^ 3",
            "{1*2|0}",
            "{-1/2^3|0}",
            "2*-1",
            "2* -1",
            "2* 3",
            "2* *2",
            "*3**5",
            "^ *2",
            "- 1^",
            "+-1^",
            "1/2.birthday",
        ]
    ));
}

#[test]
fn two_readings_that_are_warnings() {
    insta::assert_snapshot!(reports(
        0,
        &["2^10", "3^2+4^2", "2^2^3", "1*2", "1/2*2", "*3*5", "*3 *5", "3+-1", "outcome(G) = P"]
    ));
}

#[test]
fn habits_from_other_languages() {
    insta::assert_snapshot!(reports(
        2,
        &[
            "2|1",
            "G = 1; G*",
            "true && false",
            "true || false",
            "[1][0]",
            "[1][1:3]",
            "{1: 2}",
            "[1].append(1)",
            "// note",
            "v1 = 3",
            "def f(x):\n  return x",
            "if 1 = 1 then 2 end",
            "lambda x: x",
        ]
    ));
}

#[test]
fn malformed_brackets_and_blocks() {
    insta::assert_snapshot!(reports(
        2,
        &["{0 | {1 | 2}", "(1 + 2]", "1)", "{1|2|3}", "\"text", "for n in 1..3 do\n  n", "1 +"]
    ));
}

#[test]
fn help_fits_the_slip() {
    let slips = [
        ("{0,,1|2}", "remove this comma"),
        ("f(,)", "remove this comma"),
        ("{0;1|2}", "with commas"),
        ("if true: 1", "no colon"),
        ("for i in range(3): print(i)", "no colon"),
        ("if true 1 end", "if test then"),
        ("while true { 1 }", "while test do"),
        ("for i = 1..3 do 1 end", "for x in"),
        ("[x for x 1..3]", "for x in"),
        ("def f 1 end", "def f(x)"),
        ("def (x) end", "def f(x)"),
        ("function f(x) 1 end", "def f(x)"),
        ("import foo", "other.cgt"),
        ("x => x", "`->`"),
        ("1 =< 2", "`<=`"),
        ("1 << 2", "2 ** k"),
        ("x++", "+= 1"),
        ("0x", "digits"),
        ("1__0", "underscore"),
        ("'abc", "same line"),
        ("5!", "factorial"),
        ("3 mod 2", "`%`"),
        ("1 xor 2", "`^`"),
        ("end = 3", "reserved"),
        ("1..", "both ends"),
        ("help nim", ":help WORD"),
        ("cgt course", "shell"),
        ("3.^", "2 * ^"),
        ("{0, 1, 2, ...|}", "finite"),
        ("$\\{0 \\mid 1\\}.$", "full stop"),
        ("1 1/2", "mixed number"),
        ("1 +_{2}", "tiny(2)"),
        ("check 1 == , \"a\"", "`?` for a blank"),
        ("check 1 == 1 *, \"a\"", "`1*`"),
        ("check 1 == 1?", "delete it"),
        ("check outcome(^) == Left", "`L`"),
        ("canonical(1)", "`canonical_form`"),
        ("toads(\"T.F\")", "`toads_and_frogs`"),
        ("hackenbush(BRR)", "in quotes"),
        ("G = {1|0}; G^L", "left_options"),
        ("subtraction(2, 5)", "in a list"),
        ("check 1 == 1 \"a\"", "label"),
    ];
    for (code, advice) in slips {
        let run = eval(code);
        let help = run.stderr.split_once("help:").map_or("", |(_, help)| help);
        assert!(run.status == 2 && help.contains(advice), "{code}: {}", run.stderr);
    }
}

#[test]
fn likely_slips_that_still_have_a_value_get_one_warning() {
    for (code, output, advice) in [
        ("11⁄2", "11/2\n", "`1 + 1/2`"),
        ("ruleset a(n); moves = [n - 1]; end; [a(n) for n in 2..3]", "[1*, 2*]\n", "`a(n - 1)`"),
    ] {
        let run = eval(code);
        assert_eq!((run.status_and_output(), run.stderr.matches(advice).count()), ((0, output), 1), "{run:?}");
    }
    assert_eq!(eval("13⁄2; 11⁄16; ruleset a(n); moves = [0]; end; a(1)").clean(), "13/2\n11/16\n*\n");
    let both = eval("ruleset a(n); moves = [1]; end; [value(a(1)), period([1, 1, 1, 1])]");
    assert!(both.stderr.contains("are numbers") && both.stderr.contains("not proved"), "{both:?}");
}

#[test]
fn failures_while_running() {
    insta::assert_snapshot!(reports(
        2,
        &[
            "birthdya(1)",
            "f(x) = 1 / x\ng(x) = f(x - 1)\ng(1)",
            "^ * ^",
            "{0, 1} + *",
            "outcome(*) == 0",
            "max(*, 0)",
            "bin()",
        ]
    ));
}

#[test]
fn checks_that_do_not_pass() {
    insta::assert_snapshot!(reports(1, &["check ^ + * > 0, \"up star\"", "check {0|1} == 1/4"]));
}

#[test]
fn extreme_input_never_crashes() {
    let deep = |open: &str, close: &str| format!("{}0{}", open.repeat(100_000), close.repeat(100_000));
    for code in [deep("(", ")"), deep("{", "|}"), deep("[", ""), deep("- ", ""), deep("1 + ", ""), deep(" ", "\x1b")] {
        let run = Folder::with(&[("deep.cgt", &code)]).run(&["deep.cgt"]);
        assert!(run.status == 0 || matches!(run.status, 2 | 3) && run.stderr.contains("deep.cgt:"), "{}", run.stderr);
    }
}
