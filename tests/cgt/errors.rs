//! The wording of errors and warnings. After a change, read and accept the new reports with `cargo insta review`.

use crate::support::{Folder, eval, in_project, read};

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
fn two_readings_of_latex() {
    let warnings = reports(0, &["$2^10$", "$\\ast 2^{3}$", "110101_2"]);
    let errors =
        ["$2 3$", "$2^3^2$", "$2^-1$", "$*3^2$", "$17_16$", "$1{,}5$", "$2 \\times {3 + 4}$", "\\[ 1 \\\\ -1 \\]"];
    insta::assert_snapshot!(warnings + &reports(2, &errors));
}

/// What a script prints, and the places of its errors. It must be the same in a file, after `-e` and on a pipe.
#[track_caller]
fn however_it_is_given(script: &str) -> (String, Vec<String>) {
    let folder = Folder::with(&[("page.cgt", script)]);
    let [file, argument, pipe] = [
        (folder.run(&["--keep-going", "page.cgt"]), "page.cgt:"),
        (folder.run(&["--keep-going", "-e", script]), "<-e>:"),
        (folder.pipe(&["--keep-going"], script), "<stdin>:"),
    ]
    .map(|(run, name)| {
        let places = run.stderr.split(name).skip(1).map(|rest| rest.split(']').next().unwrap().to_owned());
        (run.stdout.clone(), places.collect::<Vec<_>>())
    });
    assert!(file == argument && file == pipe, "{script}\n{file:?}\n{argument:?}\n{pipe:?}");
    file
}

#[test]
fn an_unclosed_formula_costs_only_its_own_statement() {
    for opener in ["$", "$$", "\\(", "\\[", "\\begin{align}", "{\\displaystyle", "$(", "$len(\"a;b\") +"] {
        let script = format!("{opener} 1\n5 ^ 3\n$2^3$\n$$2^4$$\n");
        assert_eq!(however_it_is_given(&script), ("error\n6\n8\n16\n".into(), vec!["1:1".into()]), "{opener}");
    }
    assert_eq!(however_it_is_given("$1; 5 ^ 3; $2^3$"), ("error\n6\n8\n".into(), vec!["1:1".into()]));
    assert_eq!(however_it_is_given("1\n\\[ 2\n3"), ("1\nerror\n3\n".into(), vec!["2:1".into()]));
}

#[test]
fn statements_go_on_over_lines_without_an_error() {
    for script in [
        "$1 +\n2$",
        "$1 \\oplus\n2$",
        "\\[\r\n1\r\n+ 2 %\r\n\\]",
        "\\frac{6}\n{2}",
        "\\left\\{\n{2|}\n\\right\\}",
        "1 + # and\n2",
        "4 −\n1",
        "sum(a + b for [a,\nb] in [[1, $2$]])",
        "def f(x)\n  y = $x^2$\n  y - 1\nend\nf(2)",
    ] {
        assert_eq!(however_it_is_given(&format!("{script}\n$4$\n")), ("3\n4\n".into(), vec![]), "{script}");
    }
}

#[test]
fn a_page_of_lecture_notes_has_no_error() {
    let page = read(&in_project("tests/cases/lecture-notes.txt"));
    let results = page.lines().filter_map(|line| Some(line.split_once("# => ")?.1)).flat_map(|said| said.split("; "));
    assert_eq!(however_it_is_given(&page), (results.map(|result| format!("{result}\n")).collect(), vec![]));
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
        ("1 << 2", "shift(n, k)"),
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
        ("{0 | 1}.", "full stop"),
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
        ("cgt> 1 + 1", "prompt"),
        ("cgt> x = 1", "prompt"),
        ("cgt> G := {1|0}", "prompt"),
        ("cgt> check 1 == 1", "prompt"),
        ("cgt> :help", "prompt"),
        ("> explain 1", "prompt"),
        (">>> 1", "prompt"),
        ("$ cgt course", "shell"),
        ("Check 1 == 1", "`check`, in lower case"),
        ("Check(1 == 1)", "`check`, in lower case"),
        ("Check ^ > 0", "`check`, in lower case"),
        ("Explain {0|1}", "`explain`, in lower case"),
        ("Explain *2 + *3", "`explain`, in lower case"),
        ("For n in 1..2 do n end", "`for`, in lower case"),
        ("def f(x)\n  Return x\nend", "`return`, in lower case"),
        ("if true Then 1 end", "`then`, in lower case"),
        ("if true then 1\nEnd", "`end`, in lower case"),
        ("true AND true", "`and`, in lower case"),
        ("game.heap.Kayles(7)", "`kayles(7)`"),
        ("game.grid.Domineering(2, 2)", "no prefix"),
        ("game.strip.ToadsAndFrogs(\"T.F\")", "no prefix"),
        ("heaps = [1]; heap", "`heaps`"),
        ("{1|0}.Options(Left)", "`left_options(G)`"),
        ("{1|0}.Stop(Left)", "`left_stop(G)`"),
        ("[1].Size", "`len(xs)`"),
        ("tiny 3", "`tiny(3)`"),
        ("tiny-3", "`tiny(3)`"),
        ("1 + miny-1/2", "`miny(3)`"),
        ("G = {1|0}; G.left", "`left_options(G)`"),
        ("G = {1|0}; G.Right", "`right_options(G)`"),
        ("G = {1|0}; G.L", "`left_options(G)`"),
        ("G = {1|0}; $G^R$", "`right_options(G)`"),
        ("f(0) = 1", "to define cases"),
        ("fib(n + 1) = n", "to define cases"),
        ("$G = \\{0|1\\} = 1/2$", "with one `=`"),
        ("miny_2", "`miny(2)`"),
        ("star2", "`*2`"),
        ("tiny{2|1}", "`tiny({2|1})`"),
        ("a = b = 0", "a statement of its own"),
        ("v[1] = 3", "downs"),
        ("if true then f(0) = 1 end", "to define cases"),
        ("2ⁿ", "`x ** n`"),
        ("53 &= 50 + 3", "`\\begin`"),
        ("$1 + \\cdots + 9$", "every term"),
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
