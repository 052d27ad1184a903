//! What statements mean, through the library.

use cgt_lang::Session;

#[track_caller]
fn assert_prints(code: &str, expected: &[&str]) {
    assert_eq!(Session::new().evaluate(code).unwrap_or_else(|error| panic!("{error}")), expected);
}

#[test]
fn closures_keep_their_own_surroundings() {
    assert_prints("adder(n) = x -> x + n; a = adder(1); b = adder(*); a(1); b(1)", &["2", "1*"]);
    assert_prints("def outer(n)\n inner(k) = n + k\n inner\nend\nouter(2)(3)", &["5"]);
}

#[test]
fn a_function_reads_outer_names_but_assigns_its_own() {
    assert_prints("x = 1\ndef f()\n x += 1\n x\nend\nf(); f(); x", &["2", "2", "1"]);
    assert_prints("f() = later; later = 7; f()", &["7"]);
    assert_prints("k = 9; [k for k in 1..2]; k", &["[1, 2]", "9"]);
}

#[test]
fn arguments_may_be_named_or_left_out() {
    assert_prints("f(a, b = a + 1) = [a, b]; f(1); f(b = 5, a = 2); 3.f(4)", &["[1, 2]", "[2, 5]", "[3, 4]"]);
}

#[test]
fn recursion_remembers_and_goes_deep() {
    assert_prints("f(n) = if n < 2 then n else f(n - 1) + f(n - 2) end; f(100)", &["354224848179261915075"]);
    assert_prints("g(n) = mex({g(n - k) for k in [1, 2] if k <= n}); g(100000)", &["1"]);
}

#[test]
fn rebinding_what_a_function_depends_on_makes_it_forget() {
    assert_prints("step = 1; f(n) = if n == 0 then 0 else f(n - 1) + step end; f(5); step = 2; f(5)", &["5", "10"]);
    let through_a_helper = "h(n) = base; f(n) = if n == 0 then h(n) else f(n - 1) end; base = [1]";
    assert_prints(&format!("{through_a_helper}; f(3); base[1] = 2; f(3); h(n) = 9; f(3)"), &["[1]", "[2]", "9"]);
}

#[test]
fn side_effects_happen_on_every_call() {
    assert_prints(
        "def f(n)\n print(n)\n if n > 0 then f(n - 1) else 7 end\nend\na = f(1); b = f(1)",
        &["1", "0", "1", "0"],
    );
}

#[test]
fn values_are_immutable() {
    assert_prints("xs = [1, [2]]; ys = xs; xs[2][1] = 5; xs; ys", &["[1, [5]]", "[1, [2]]"]);
}

#[test]
fn sets_and_maps_go_by_value() {
    assert_prints("len({1/2, {0|1}, 0.5}); {1, 2} == {2, 1}; {1, 2, 3} - {2}", &["1", "true", "{1, 3}"]);
    assert_prints("d = dict(); d[{0|0}] = 1; d[*] += 1; d[*]; len(d); get(d, ^, 0)", &["2", "1", "0"]);
}

#[test]
fn slices_count_from_one_and_include_both_ends() {
    assert_prints("xs = [5, 6, 7, 8]; xs[1]; xs[2..3]; xs[3..2]; \"nimber\"[1..3]", &["5", "[6, 7]", "[]", "nim"]);
}

#[test]
fn loops_break_continue_and_take_patterns() {
    assert_prints("for n in 1..9 do if n == 2 then continue elif n == 4 then break end; print(n) end", &["1", "3"]);
    assert_prints("for [a, b] in zip(1..2, [*, ^]) do print(a + b) end", &["1*", "2^"]);
    assert_prints("n = 0; while n < 5 do n += 2 end; n; ans + 1", &["6", "7"]);
}

#[test]
fn a_session_outlives_an_error() {
    let mut session = Session::new();
    assert_eq!(session.evaluate("x = 3\nx / 0").unwrap_err().line_and_column().map(|(line, _)| line), Some(2));
    assert_eq!(session.evaluate("x").unwrap(), ["3"]);
}

#[test]
fn a_change_in_place_that_fails_leaves_the_variable_as_it_was() {
    for (value, change, printed) in [
        ("list(1..2)", "x + 1", "[1, 2]"),
        ("list(1..2)", "x + [3] + 1", "[1, 2]"),
        ("list(1..2)", "x[0..1]", "[1, 2]"),
        ("set(1..2)", "union(x, 3)", "{1, 2}"),
        ("board(1, 2)", "put(x, [[1, 1], [9, 9]], \"x\")", ".."),
    ] {
        let script = format!("x = {value}\nx = {change}\nx");
        let run = crate::support::cgt(&["--keep-going", "-e", &script]);
        assert_eq!(run.status_and_output(), (2, &*format!("error\n{printed}\n")), "{script}");
    }
}

#[test]
fn read_gives_what_a_file_holds_now_and_only_where_import_may_look() {
    let script = "f(n) = if n == 0 then lines(read(\"t.csv\")) else f(n - 1) end\nf(2)\nsave(7, \"t.csv\")\nf(2)";
    let folder = crate::support::Folder::with(&[("t.csv", "a\r\nb\r\n"), ("class/a.cgt", "read(\"../t.csv\")")]);
    assert_eq!(folder.run(&["-e", script]).clean(), "[\"a\", \"b\"]\n[\"7\"]\n");
    let marked = folder.command(&["check", "a.cgt"]).current_dir(folder.path("class")).output().unwrap();
    assert_eq!(marked.status.code(), Some(2));
}
