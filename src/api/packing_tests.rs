//! Packed values behave as their general forms do. A top-level variable always has the general form.

use super::Session;
use itertools::Itertools;

/// Written as code, so that each is made in the way that rules would make it.
const SAMPLES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-3",
    "64",
    "2 ** 31",
    "2 ** 63 - 1",
    "-2 ** 63",
    "2 ** 64",
    "1/2",
    "*",
    "*3",
    "^",
    "true",
    "false",
    "left",
    "P",
    "\"\"",
    "\"x\"",
    "\".\"",
    "\"X\"",
    "\"|\"",
    "\"_\"",
    "\"xo\"",
    "\"..x.\"",
    "\"é.\"",
    "\"x.o|..x|o..\"",
    "\"x.\" + \"|.X\"",
    "\". |x.\"",
    "\"..|.\"",
    "put(\"...\" * 3, [[1, 4]], \"x\")",
    "join([\"x.o.....\"] * 8, \"|\")",
    "join([\"..x\"] * 9, \"|\")",
    "[]",
    "[1]",
    "[1, 2]",
    "[2] + [1]",
    "[3, 1, 3, 0]",
    "[1, \"x\"]",
    "[\"x\", \".\"]",
    "[\"xo\", \"\", \"x\"]",
    "[true, false]",
    "[false, 1]",
    "[*, *2, 0]",
    "[[1, 1]]",
    "[[2, 3], [1, 1], [1, 2]]",
    "[[1], [], [0, 2]]",
    "[[1, 1], [9, 3]]",
    "cells(\"..x|x.x|.x.\", \".\")",
    "cells(\"x\", \".\")",
    "cells(\".\", \".\")",
    "cells(wide, \".\")",
    "1..3",
    "2..2",
    "3..1",
    "-2..-1",
    "-9..2",
    "0..70",
    "1..5 by 2",
    "set()",
    "{2}",
    "{3, 1}",
    "{[1, 2], [1]}",
    "{\"x\", \"o\"}",
    "{1, \"x\"}",
    "{1: 2}",
    "ring",
    "delete_vertex(ring, 2)",
    "restrict(ring, [])",
    "named",
    "long",
    "list(0..20)",
    "vertices(ring)",
    "edges(ring)",
    "{[1, 1], [2, 2]}",
    "[[1, 2], 3]",
    "delete_edge(ring, [1, 2])",
    "[200, 1]",
    "{0, 63}",
    "{64, 2}",
    "{-1}",
    "set(1..100)",
    "{[8, 8], [1, 2]}",
    "{[9, 1], [1, 1]}",
    "{\"\", \"xo\", \"x\" * 20}",
    "{[1, 1]: [2, 2], 2: {1}, \"x\": 0}",
    "[{1, 2}, {3}]",
    "[k % 3 for k in 1..20]",
    "\"xo\" * 9",
];
const SETTING: &str = "ring = cycle(5); long = path(128); wide = join([\"x......o\", \".x....o.\"] * 4, \"|\")
    named = graph([[1, 1], [1, 2], [2, 3]], [[[1, 1], [2, 3]]])";
const OPERATORS: [&str; 17] =
    ["+", "-", "*", "/", "//", "%", "^", "==", "!=", "<", "<=", ">", ">=", "<|", "in", "not in", ".."];
const NOTATION: [&str; 24] = [
    "-a",
    "not a",
    "*(a)",
    "[a]",
    "{a}",
    "{a, b}",
    "[a, b]",
    "a[b]",
    "a[b..]",
    "{a | b}",
    "[x for x in a]",
    "{x for x in a}",
    "[[y, x] for [x, y] in a]",
    "if a then b end",
    "[x, y, z] = a; z",
    "a[b] = 7; a",
    "a[b] -= 1; a",
    "a[1][b] = 7; a",
    "a[b][1] += 1; a",
    "a += [b]; a",
    "[any(x == b for x in a), all(x != b for x in a)]",
    "max(x for x in a)",
    "sum(x for x in a)",
    "[[x for x in y] for y in a]",
];

fn outcome(session: &mut Session, code: &str) -> Result<Vec<String>, String> {
    session.evaluate(code).map_err(|error| error.message().into())
}

/// Tries code that uses `a`, and perhaps `b`, on the samples. Gives how often there was no error.
fn answers_to(code: &str, arity: usize) -> usize {
    agreements([code, code], arity)
}

/// The same with other code for the general forms.
fn agreements([code, general]: [&str; 2], arity: usize) -> usize {
    let mut session = Session::new();
    let cases =
        SAMPLES.iter().enumerate().map(|(k, sample)| format!("def s{k}() = {sample}; g{k} = {sample}\n")).join("");
    let parameters = ["a", "b"][..arity].join(", ");
    session
        .evaluate(&format!("{SETTING}\n{cases}def fs({parameters}); {code}; end; def fg({parameters}); {general}; end"))
        .unwrap();
    let is_huge = |k: &usize| {
        SAMPLES[*k].contains("**")
            || code.starts_with("combinations") && ["64", "0..70", "list(0..20)"].contains(&SAMPLES[*k])
    };
    let is_tried = |picks: &Vec<usize>| {
        !(picks.iter().any(is_huge) && ["*", "[x", "{x", "{a |", "combinations"].iter().any(|it| code.contains(it)))
    };
    let agrees = |picks: &Vec<usize>| {
        let [packed, general] = [["s", "()"], ["g", ""]].map(|[name, call]| {
            outcome(&mut session, &format!("f{name}({})", picks.iter().map(|k| format!("{name}{k}{call}")).join(", ")))
        });
        assert_eq!(packed, general, "{code} of {:?}", picks.iter().map(|&k| SAMPLES[k]).collect_vec());
        packed.is_ok()
    };
    (0..arity).map(|_| 0..SAMPLES.len()).multi_cartesian_product().filter(is_tried).filter(agrees).count()
}

#[test]
fn operators_agree() {
    for operator in OPERATORS {
        assert!(answers_to(&format!("a {operator} b"), 2) > 20, "{operator}");
    }
    for code in NOTATION {
        assert!(answers_to(code, if code.contains('b') { 2 } else { 1 }) > 1, "{code}");
    }
}

#[test]
fn built_in_functions_agree() {
    for name in "len list set any all sort reverse enumerate flatten min max sum mex nim_sum vertices edges cells join"
        .split(' ')
    {
        assert!(answers_to(&format!("{name}(a)"), 1) > 1, "{name}");
    }
    for name in "union intersection join zip count index combinations at cells neighbors components restrict degree delete_vertex delete_vertices delete_edge".split(' ') {
assert!(answers_to(&format!("{name}(a, b)"), 2) > 1, "{name}");
}
    for code in [
        "put(a, b, \"x\")",
        "reduce(max, a, b)",
        "sort(a, key = x -> x == b)",
        "filter(x -> x != b, a)",
        "get(a, b, 0)",
        "sort(a, reverse = b)",
        "map(x -> [x, b], a)",
        "reduce((x, y) -> x + y, a, b)",
    ] {
        assert!(answers_to(code, 2) > 1, "{code}");
    }
}

/// An argument with a name takes the general way.
#[test]
fn the_cases_for_small_values_agree_with_the_general_ones() {
    let with_case = crate::builtins::all().filter(|builtin| builtin.has_small_case() && !builtin.is_variadic());
    for builtin in with_case {
        let names = builtin.parameter_names().take(3).collect_vec();
        let call = |count: usize, is_named: bool| {
            let argument = |(name, value)| if is_named { format!("{name} = {value}") } else { String::from(value) };
            format!("{}({})", builtin.name, names.iter().zip(["a", "b", "\"x\""]).take(count).map(argument).join(", "))
        };
        let answers = |count: usize| agreements([&call(count, false), &call(count, true)], count.min(2));
        assert!((1..=names.len()).map(answers).sum::<usize>() > 1, "{}", builtin.name);
    }
}

#[test]
fn the_cases_for_machine_integers_agree_with_the_general_ones() {
    let words = [i64::MIN, -65, -64, -63, -7, -1, 0, 1, 2, 12, 62, 63, 64, 1 << 40, i64::MAX];
    let mut session = Session::new();
    let mut agree = |a: String, b: String| assert_eq!(outcome(&mut session, &a), outcome(&mut session, &b), "{a}");
    // An argument with a name takes the general way.
    for a in words {
        for (name, parameter) in [("abs", "x"), ("isqrt", "n"), ("bit_count", "n"), ("bit_length", "n")] {
            agree(format!("{name}({a})"), format!("{name}({parameter} = {a})"));
        }
        for b in words {
            for name in ["bit_and", "bit_or"] {
                agree(format!("{name}({a}, {b})"), format!("{name}({a}, b = {b})"));
            }
            if (-65..=65).contains(&b) {
                agree(format!("shift({a}, {b})"), format!("({a}) * 2 ** ({b}) // 1"));
            }
            agree(format!("[min({a}, {b}), max({a}, {b})]"), format!("sort([{a}, {b}])"));
        }
    }
}

#[test]
fn small_boards_and_graphs_agree_with_large_ones() {
    let code = "def on_board(b, first)
        parts = components(b, [c for c in cells(b, \".\") if c[1] <= first]) + components(b, cells(b, \"xo\"))
        return [parts, [restrict(b, part) for part in parts], [cells(put(b, part, \"o\"), \"o\") for part in parts]]
    end
    def on_graph(g, kept)
        h = delete_edge(delete_vertex(g, 3), [1, 2])
        return [edges(h), [restrict(h, part) for part in components(h, kept)], [neighbors(h, u) for u in kept]]
    end";
    let (mut session, mut random) = (Session::new(), fastrand::Rng::with_seed(1));
    session.evaluate(code).unwrap();
    for (rows, columns, _) in itertools::iproduct!(1..10, 1..10, 0..4) {
        let mut row =
            |_| (0..columns).map(|_| random.choice(['.', '.', '.', 'x', 'o', '#']).unwrap()).collect::<String>();
        let board = (0..rows).map(&mut row).join("|");
        let padded = board.clone() + &format!("|{}", "#".repeat(columns)).repeat(9);
        let [small, large] =
            [&board, &padded].map(|board| session.evaluate(&format!("on_board(\"{board}\", {rows})")).unwrap());
        assert_eq!(small, large, "{board}");
    }
    for order in (4..20).chain([63, 64, 65, 127, 128]) {
        let edges = (0..order)
            .map(|_| [random.usize(1..=order), random.usize(1..=order)])
            .filter(|[a, b]| a != b)
            .chain([[1, 2]])
            .collect_vec();
        let kept = (1..=order).filter(|&vertex| vertex != 3 && random.u8(..4) > 0).collect_vec();
        let [small, large] = [order, 200]
            .map(|order| session.evaluate(&format!("on_graph(graph(1..{order}, {edges:?}), {kept:?})")).unwrap());
        assert_eq!(small, large, "{edges:?}");
    }
}

/// In these, `N` is an integer, `L` a list, `T` a test and `S` some statements.
const INTEGERS: &[&str] = &[
    "n",
    "m",
    "2",
    "k",
    "N + N",
    "N * N % 5",
    "len(L)",
    "-N",
    "max([x for x in L])",
    "min(N for x in L)",
    "reduce((x, y) -> x - y, L)",
    "len(set(L) - {N} + {N, 1})",
    "count(L, N)",
    "sum(L)",
    "xs[1]",
    "ys[-1]",
    "rows[1][2]",
    "near(N)",
    "twice(N)",
    "twice(N, factor = N)",
    "if T then N else N end",
    "mex({x % 3 for x in L})",
    "if n > 0 then f(n - 1)[1] else 0 end",
    "max(N, N, N, N)",
];
const LISTS: &[&str] = &[
    "xs",
    "ys",
    "xs",
    "ys",
    "rows[1]",
    "[N, N]",
    "[N, 1, N]",
    "L + L",
    "L + [N]",
    "xs[1..2]",
    "ys[1..]",
    "xs[whole]",
    "sort(L)",
    "reverse(L)",
    "list({x for x in L}) + [70, 1]",
    "[x + y for [x, y] in zip(L, L)]",
    "[N for m in L] + [0]",
    "[x for x in L if T] + [1, 2]",
    "map(x -> x + N, L)",
    "[3] + L.filter(x -> T)",
    "kept(L)",
    "[0] * 20",
];
const TESTS: &[&str] = &[
    "N < N",
    "N == N",
    "N in L",
    "not T",
    "T and T",
    "T or T",
    "N <= N < N",
    "L != L",
    "any([x > N for x in L])",
    "all([T for x in L])",
];
const STATEMENTS: &[&str] = &[
    "m = N",
    "k = N",
    "m += N",
    "xs = L",
    "ys = L",
    "xs += [N]",
    "xs = xs + L + L",
    "ys += L",
    "ys += [N]; rows += [L]",
    "xs[1] = N",
    "ys[-1] = N",
    "xs[1] += N",
    "rows[1] = L",
    "rows[1][2] = N",
    "rows[2][1] += N",
    "[xs, ys] = [L, L]",
    "[m, k] = [N, N]",
    "if T then S end",
    "if T then S else S end",
    "for m in L do S; if len(xs + ys + rows[1]) > 60 then break end end",
    "for i in 1..3 do S; if T then continue end; S; if T then break end end",
    "j = 0; while j < 2 and T do j += 1; xs += [j] end",
    "S; S",
    "m = if T then S; N else N end",
];

fn filled(template: &str, random: &mut fastrand::Rng, depth: usize) -> String {
    let part = |character| {
        let (choices, simple) = match character {
            'N' => (INTEGERS, 4),
            'L' => (LISTS, 5),
            'T' => (TESTS, 2),
            'S' => (STATEMENTS, 12),
            other => return other.to_string(),
        };
        let choice = random.choice(if depth == 0 { &choices[..simple] } else { choices }).unwrap();
        let code = filled(choice, random, depth.saturating_sub(1));
        if character == 'S' { code } else { format!("({code})") }
    };
    template.chars().map(part).collect()
}

/// The same statements run on registers, on variables that a closure shares, and on top-level ones.
#[test]
fn variables_of_every_kind_agree() {
    let mut answers = 0;
    for seed in 0..400 {
        let body = filled("S; S; S; S; S", &mut fastrand::Rng::with_seed(seed), 3);
        let setting = "whole = 1..2; def twice(x, factor = 2) = x * factor % 7; def kept(zs); zs[1] = 9; zs; end
            f(n) = [n]; near(x) = x - 1";
        let (start, result) =
            ("n = 2; k = 4; m = 1; xs = [n, 2, 3]; ys = xs; rows = [xs, [4, 5]]", "[m, k, xs, ys, rows]");
        let scripts = [
            format!("{start}; {body}; {result}"),
            format!("def g(); {start}; {body}; {result}; end; g()"),
            format!("def g(); h = () -> {result}; {start}; {body}; h(); end; g()"),
        ];
        let [top, own, shared] = scripts.map(|script| outcome(&mut Session::new(), &format!("{setting}\n{script}")));
        assert!(top == own && own == shared, "{body}\n{top:?}\n{own:?}\n{shared:?}");
        answers += usize::from(top.is_ok());
    }
    assert!(answers > 250, "{answers}");
}
