//! What to say about a name that is not defined.

use super::builtins;
use super::scope::closest;

/// What to write for names that people bring from other languages and from books.
fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "append" | "push" | "extend" | "insert" | "add" => {
            "values never change, so rebind the name: `xs += [x]`, or `s = union(s, {x})`"
        }
        "pop" | "remove" | "discard" => {
            "values never change, so rebind the name: `xs = xs[1..len(xs) - 1]`, or `s -= {x}`"
        }
        "True" | "False" => "write `true` and `false`",
        "ans" => "`ans` is the last result, and there has been none yet",
        "up" | "down" | "star" => "up, down and star are written `^`, `v` and `*`",
        "sqrt" => "results are exact: see `isqrt` and `nim_sqrt`",
        "on" | "off" | "over" | "under" | "dud" | "pass" => "cgt has only short games, not loopy ones",
        "help" | "quit" | "exit" => "at the prompt, commands start with a colon: `:help`, `:quit`",
        "ω" | "omega" | "infinity" | "inf" => "cgt has only short games, and no transfinite values",
        "simplify" | "reduce" => "a game is simplified as soon as it is written; `explain` before it shows how",
        "compare" => "compare games with `<`, `==`, `>` and `||`, or write `explain G > H`",
        "o" => "the outcome is `outcome(G)`",
        "𝒫" | "𝒩" | "ℒ" | "ℛ" => "the outcomes are written `P`, `N`, `L` and `R`",
        _ if name.len() > 1 && name.chars().all(|colour| "BRG".contains(colour)) => {
            "a stalk goes in quotes, as in `hackenbush(\"BRR\")`"
        }
        _ => return None,
    })
}

/// The likeliest fix, given the names that are `known`.
pub fn help<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    if let Some(advice) = advice(name) {
        return advice.into();
    }
    // A lone `n` is far more often a forgotten variable than the outcome `N`.
    let known = known.filter(|known| name != "n" || *known != "N");
    let longer = || builtins::names().find(|full| full.strip_prefix(name).is_some_and(|rest| rest.starts_with('_')));
    match longer().filter(|_| name.len() > 4).map(|full| -> &str { full }).or_else(|| closest(name, known)) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => format!("give it a value first, as in `{name} = 1`; `:help WORD` at the prompt finds functions"),
    }
}
