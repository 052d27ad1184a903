//! Random scripts give the same output whatever is remembered, forgotten or collected.

use super::Session;
use crate::language::eval::Keeping;
use crate::language::event::{Event, Format};

const DEFINITIONS: &[&str] = &[
    "k = #",
    "G = @",
    "H = [G, @]",
    "T = table([[@, @]])",
    "f(x, n = 2) = if n == 0 then [x, k] else f(x, n - 1) end",
    "f(x, n = 2) = if n == 0 then str({x}) else f(x, n - 1) + g(k) end",
    "f(x, n = 2) = if n == 0 then (y -> [x, y, G]) else f(x, n - 1) end",
    "g(n) = if n <= 0 then str(G) else g(n - 1) + str(k) end",
    "g(n) = if n <= 0 then \"\" else g(n - 1) + str({n * 70000 | -k}) end",
    "c = f(@)",
    "ruleset r(n); moves = [r(n - j) for j in 1..min(n, k)]; end",
    "ruleset r(n); left = [r(n - j) for j in 1..min(n, #)]; right = [s(nim(n, 1))]; end",
    "ruleset s(p); return summands(p)[1] + {k * 50000 | 0}; end",
    "ruleset s(p); moves = summands(p); end",
    "p = r(#)",
    "for x in [@, @, @] do H = [H, x + @]; G = x end",
];

const QUESTIONS: &[&str] = &[
    "f(@)",
    "f(dict([[#, 0], [#, 1], [#, 0]]))",
    "f({@, @})",
    "f(#) == f(#)",
    "g(#)",
    "c(@)",
    "[G, H, p]",
    "T",
    "s(nim(#, #))",
    "s(nim(#, #)) == s(nim(#, #))",
    "winning_moves(p + r(#), left)",
    "misere_outcome(s(nim(#, #)) + @)",
    "G + @ + p",
    "{form({@, @ | G})}",
];

const VALUES: &[&str] =
    &["nim(#, #)", "nim(#) + kayles(#)", "octal(\"0.77\")(#)", "{#|-#}", "{# * 100001|^}", "^(#) + *(#)", "r(#)", "G"];

fn filled(template: &str, random: &mut fastrand::Rng) -> String {
    let part = |character| match character {
        '#' => random.u8(1..4).to_string(),
        '@' => format!("({})", filled(random.choice(VALUES).unwrap(), random)),
        other => other.to_string(),
    };
    template.chars().map(part).collect()
}

fn script(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let start = [0, 10, 12, 1, 2, 3, 7, 4, 9, 14].map(|index| DEFINITIONS[index]);
    let mut lines: Vec<&str> = ["G = *"].into_iter().chain(start).collect();
    lines.extend((0..40).map(|line| random.choice(if line % 4 == 0 { DEFINITIONS } else { QUESTIONS }).unwrap()));
    lines.iter().map(|line| filled(line, &mut random) + "\n").collect()
}

fn output(script: &str, keeping: Keeping) -> Vec<String> {
    let mut session = Session::new();
    (session.settings.keep_going, session.settings.format) = (true, Some(Format::Text));
    session.interpreter.options.keeping = keeping;
    let line = |event| match event {
        Event::Result(answer) => Some(answer.text),
        Event::Skipped => Some("error".into()),
        _ => None,
    };
    session.events(script).into_iter().filter_map(line).collect()
}

#[test]
fn what_is_kept_changes_no_result() {
    for seed in 0..20 {
        let script = script(seed);
        let usual = output(&script, Keeping::AsUsual);
        assert!(usual.iter().filter(|line| *line != "error").count() >= 15, "{script}{usual:?}");
        for keeping in [Keeping::Nothing, Keeping::Little] {
            assert_eq!(output(&script, keeping), usual, "{keeping:?}\n{script}");
        }
    }
}
