//! Whatever compiled code gives, the interpreter gives too.

use crate::Session;
use crate::eval::{Interpreter, Value, pure};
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
];
const SETTING: &str = "ring = cycle(5); long = path(128); wide = join([\"x......o\", \".x....o.\"] * 4, \"|\")
    named = graph([[1, 1], [1, 2], [2, 3]], [[[1, 1], [2, 3]]])";

const OPERATORS: [&str; 17] =
    ["+", "-", "*", "/", "//", "%", "^", "==", "!=", "<", "<=", ">", ">=", "<|", "in", "not in", ".."];
const NOTATION: [&str; 16] = [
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
];

fn function(session: &mut Session, code: &str) -> Value {
    session.evaluate(code).unwrap_or_else(|error| panic!("{code}: {error}"));
    let globals = &session.interpreter.globals;
    globals.get(&globals.names, "f").unwrap().clone()
}

/// Says whether compiled code had an answer.
fn agrees(it: &mut Interpreter, f: &Value, arguments: &[Value], describe: &dyn Fn() -> String) -> bool {
    it.workshops.begin_statement();
    it.options.only_interprets = false;
    let Some(compiled) = pure::call(it, 1, f.as_closure().unwrap(), arguments).unwrap() else { return false };
    (it.options.only_interprets, it.output.is_previewing) = (true, true);
    let effects = it.output.effects;
    let interpreted = it.call(f, arguments.iter().cloned()).ok().filter(|_| it.output.effects == effects);
    it.output.is_previewing = false;
    // Sameness does not tell a list's items from equal ones of another kind, or notice a set's order.
    let mut text = |value: &Value| crate::eval::display::text(it, value, crate::render::Notation::Text).ok();
    assert!(
        interpreted.as_ref().is_some_and(|it| *it == compiled && text(it) == text(&compiled)),
        "{}: {:?}",
        describe(),
        text(&compiled)
    );
    true
}

/// Tries code that uses `a`, `b` and `c` on so many samples at a time.
fn answers_to(code: &str, arity: usize) -> usize {
    let mut session = Session::new();
    let cases = SAMPLES.iter().enumerate().map(|(k, sample)| format!("def s{k}() = {sample}\n")).join("");
    let taken = ["a", "b", "c"][..arity].iter().map(|name| format!("{name} = {name}()")).join("; ");
    let f = function(
        &mut session,
        &format!("{SETTING}\n{cases}def f({}); {taken}; {code}; end", ["a", "b", "c"][..arity].join(", ")),
    );
    let it = &mut session.interpreter;
    let makers =
        (0..SAMPLES.len()).map(|k| it.globals.get(&it.globals.names, &format!("s{k}")).unwrap().clone()).collect_vec();
    let is_huge = |k: &usize| {
        SAMPLES[*k].contains("**") || code.starts_with("combinations") && ["64", "0..70"].contains(&SAMPLES[*k])
    };
    // Of three arguments, the last is always a short string.
    let is_tried = |picks: &Vec<usize>| match picks[..] {
        [_, _, last] => SAMPLES[last].len() <= 4 && SAMPLES[last].starts_with('"'),
        _ => {
            !(picks.iter().any(is_huge)
                && ["*", "[x", "{x", "{a |", "shift", "combinations"].iter().any(|it| code.contains(it)))
        }
    };
    let choices = (0..arity).map(|_| 0..SAMPLES.len()).multi_cartesian_product().filter(is_tried);
    let tried = |picks: &Vec<usize>| {
        let arguments = picks.iter().map(|&k| makers[k].clone()).collect_vec();
        agrees(it, &f, &arguments, &|| format!("{code} of {:?}", picks.iter().map(|&k| SAMPLES[k]).collect_vec()))
    };
    choices.filter(tried).count()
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
fn quick_forms_agree() {
    for &(name, _) in super::FORMS.into_iter().flatten() {
        let arguments = if ["put", "replace"].contains(&name) { &["a, b, c"][..] } else { &["a", "a, b"] };
        let answers = arguments.iter().map(|given| answers_to(&format!("{name}({given})"), given.len().div_ceil(3)));
        assert!(answers.sum::<usize>() > 2, "{name}");
    }
}

#[test]
fn boards_of_every_small_size_agree() {
    let code = "def f(b)
      parts = components(b, cells(b, \".\")) + components(b, cells(b, \"xo\"))
      return [parts, [restrict(b, part) for part in parts], [put(b, part, \"o\") for part in parts], cells(b)]
    end";
    let (mut session, mut random) = (Session::new(), fastrand::Rng::with_seed(1));
    let f = function(&mut session, code);
    for (rows, columns, _) in itertools::iproduct!(1..12, 1..12, 0..4) {
        let mut row =
            |_| (0..columns).map(|_| random.choice(['.', '.', '.', 'x', 'o', '#']).unwrap()).collect::<String>();
        let board = (0..rows).map(&mut row).join("|");
        assert!(agrees(&mut session.interpreter, &f, &[board.as_str().into()], &|| board.clone()));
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
    "ys += L",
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
    "for m in L do S end",
    "for i in 1..3 do S; if T then continue end; S; if T then break end end",
    "if T then return [m] end",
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

#[test]
fn random_functions_agree() {
    let mut answers = 0;
    for seed in 0..600 {
        let body = filled("S; S; S; S; S", &mut fastrand::Rng::with_seed(seed), 3);
        let code = format!(
            "k = 4; whole = 1..2; def twice(x, factor = 2) = x * factor % 7; def kept(zs); zs[1] = 9; zs; end
            def f(n); m = 1; xs = [n, 2, 3]; ys = xs; rows = [xs, [4, 5]]
              def near(x); if x > m then return x - 1 end; t = x + len(xs); t; end
              {body}
              return [m % 9, k, xs, ys, rows]
            end"
        );
        let mut session = Session::new();
        let f = function(&mut session, &code);
        answers += usize::from(agrees(&mut session.interpreter, &f, &[Value::Integer(2)], &|| code.clone()));
    }
    assert!(answers > 400, "{answers}");
}
