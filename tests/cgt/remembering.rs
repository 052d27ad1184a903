//! An answer never depends on what was asked before.

use crate::support::eval;

#[track_caller]
fn assert_gives(code: &str, output: &str) {
    assert_eq!(eval(code).clean().trim_end(), output, "{code}");
}

#[test]
fn arguments_that_are_the_same_but_can_be_told_apart_get_their_own_results() {
    let echo = "f(x, n = 1) = if n == 0 then str({x}) + str([x]) else f(x, n - 1) end\n";
    for pair in [
        ["nim(1, 2)", "nim(2, 1)"],
        ["nim(1)", "list({nim(1)})[1]"],
        ["kayles(3)", "octal(\"0.77\")(3)"],
        ["subtraction([1, 2])", "subtraction(1..2)"],
        ["form({0, 1 | 3})", "form({1, 0 | 3})"],
        ["dict([[1, 0], [2, 0]])", "dict([[2, 0], [1, 0]])"],
        ["[[{nim(1), nim(2)}]]", "[[{nim(2), nim(1)}]]"],
        ["{1..2, 3..4}", "{3..4, 1..2}"],
    ] {
        let alone = pair.map(|argument| eval(&format!("{echo}f({argument})")).clean());
        assert_ne!(alone[0], alone[1]);
        assert_eq!(eval(&format!("{echo}f({}); f({})", pair[0], pair[1])).clean(), alone.concat());
    }
}

#[test]
fn same_positions_with_different_moves_are_searched_apart() {
    let first = "ruleset first(p); return nim(args(p)[1]); end; a = first(nim(2, 1)); b = first(nim(1, 2))\n";
    assert_gives(&format!("{first}[a, b, a == b, len({{a, b}})]"), "[*2, *, false, 1]");
    assert_gives(&format!("{first}[misere_outcome(a + nim(2)), misere_outcome(b + nim(2))]"), "[P, N]");
    assert_gives(&format!("{first}form({{0, a, b | 0, a, b}})"), "*3");
}

#[test]
fn a_function_that_a_call_makes_is_new_each_time() {
    assert_gives("f(n) = if n == 0 then x -> x else f(n - 1) end; f(2); f(2) == f(2)", "<function (x)>\nfalse");
}

#[test]
fn a_default_assigns_and_returns_only_for_itself() {
    assert_gives("x = 1; f(a = if true then x = 2; 0 else 0 end) = [a, x]; f(); f(5); x", "[0, 2]\n[5, 1]\n1");
    assert_gives("x = [1]; f(a = if true then x[1] += 1; for k in [7] do end; 0 end) = x; f(); x", "[2]\n[1]");
    assert_gives("f(a = if true then return 3 end) = a + 1; g() = f() * 10; g()", "40");
}

#[test]
fn a_position_keeps_the_rules_that_made_it() {
    let taking = |most: u8| format!("ruleset r(n); moves = [r(n - k) for k in 1..min(n, {most})]; end\n");
    assert_gives(&format!("{}p = r(5)\n{}[p, r(5), moves(p) == moves(r(5))]", taking(2), taking(3)), "[*2, *, false]");
    assert_gives(&format!("{}p = r(5); old = r; r = 0; [p, old(7)]", taking(2)), "[*2, *]");
    // Through a function that remembers, and through another ruleset.
    let roundabout = |most: u8| {
        format!(
            "after(n, k) = if k == 0 then [] else after(n, k - 1) + [b(n - k)] end
             ruleset a(n); moves = after(n, min(n, {most})); end
             ruleset b(n); return a(n); end\n"
        )
    };
    let code = format!("{}ps = [a(n) for n in 0..6]\n{}", roundabout(2), roundabout(3));
    assert_gives(&format!("{code}[a(n) for n in 0..6]; ps"), "[0, *, *2, *3, 0, *, *2]\n[0, *, *2, 0, *, *2, 0]");
    assert_gives(&format!("{code}[ps[7] + a(6), ps[6]]"), "[*2, *2]");
    let local = format!("def f()\n{}p = r(5)\n{}[p, r(5)]\nend\nf()", taking(2), taking(3));
    assert_gives(&local, "[*2, *]");
}

#[test]
fn a_position_follows_other_names_as_they_change() {
    let rules = "most = 2; ruleset r(n); moves = [r(n - k) for k in 1..min(n, most)]; end; p = r(5)\n";
    assert_gives(&format!("{rules}p; most = 3; p"), "*2\n*");
}
