//! What to say about a name that is not defined.

use crate::builtins;
use crate::language::syntax::tokens::{Kind, tokens};
use crate::language::syntax::{PASTED_PROMPT, in_lower_case};
use crate::platform::support::spelling::closest;

/// What to write for names that people bring from other languages and from books.
fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "append" | "extend" | "insert" | "add" => {
            "values never change, so rebind the name: `xs += [x]`, or `s = union(s, {x})`"
        }
        "pop" | "remove" | "discard" => {
            "values never change, so rebind the name: `xs = xs[1..len(xs) - 1]`, or `s -= {x}`"
        }
        "draw" => "in a ruleset, write `draw b`, with no brackets; elsewhere, `show(p)` draws a position",
        "True" | "False" => "write `true` and `false`",
        "ans" => "`ans` is the last result, and there has been none yet",
        "up" | "down" | "star" => "up, down and star are written `^`, `v` and `*`",
        "sqrt" => "results are exact: see `isqrt` and `nim_sqrt`",
        "pass" => "`pass` is a move only as a whole option of a game, as in `{0 | pass}` or `{1, pass | 0}`",
        "help" | "quit" | "exit" => "at the prompt, commands start with a colon: `:help`, `:quit`",
        "infinity" => {
            "the first infinite ordinal is `omega`, the greatest game `on`, and the remoteness of a draw `inf`"
        }
        "simplify" | "reduce" => "a game is simplified as soon as it is written; `explain` before it shows how",
        "compare" => "compare games with `<`, `==`, `>` and `||`, or write `explain G > H`",
        "cgt" => PASTED_PROMPT,
        "o" => "the outcome is `outcome(G)`",
        _ if name.len() > 1 && name.chars().all(|colour| "BRG".contains(colour)) => {
            "a stalk goes in quotes, as in `hackenbush(\"BRR\")`"
        }
        _ => return None,
    })
}

/// What to write for CGSuite's methods and rulesets, where the name alone does not carry over.
fn advice_after_cgsuite(name: &str) -> Option<&'static str> {
    Some(match &*builtins::folded(name) {
        "options" => "write `left_options(G)` or `right_options(G)`; for a position as it stands, `moves(p, left)`",
        "sensibleoptions" | "sensiblelines" => {
            "`left_options(G)` has the canonical options, and `winning_moves(p, left)` the moves that win"
        }
        "stop" => "write `left_stop(G)` or `right_stop(G)`",
        "incentives" => "write `left_incentives(G)` or `right_incentives(G)`",
        "gamevalue" => "write `value(G)`",
        "size" => "write `len(xs)`",
        "ordinalsum" => "the ordinal sum is `G : H`",
        "takeandbreak" => "write `octal(\"0.77\")`",
        "nimvaluesequence" | "nimvalues" => "write `[grundy(kayles(n)) for n in 0..20]`",
        _ => return None,
    })
}

/// What to write where the name is a part of a path to one of CGSuite's rulesets, as in `game.heap.Kayles(9)`.
fn advice_on_package(name: &str, after: &str) -> Option<String> {
    const PACKAGES: [&str; 6] = ["game", "heap", "grid", "strip", "graph", "misere"];
    const LONGEST_CALL: usize = 60;
    let after = &after[..after.floor_char_boundary(LONGEST_CALL)];
    let (path, rest) =
        after.split_at(after.find(|next: char| next != '.' && !next.is_alphanumeric()).unwrap_or(after.len()));
    let mut parts = path.strip_prefix('.').filter(|_| PACKAGES.contains(&name))?.split('.');
    let ruleset = parts.find(|part| !PACKAGES.contains(part)).filter(|part| part.starts_with(char::is_uppercase))?;
    let function = builtins::find(ruleset)?.name;
    // Arguments with brackets of their own are not worth quoting.
    let arguments = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(inside, _)| inside);
    let arguments = arguments.filter(|inside| parts.next().is_none() && !inside.contains(['(', '\n'])).unwrap_or("...");
    Some(format!("write `{function}({arguments})`: cgt's rulesets have no prefix"))
}

/// What to write for `tiny3` or `star_2`.
fn advice_on_size(name: &str) -> Option<String> {
    let (word, size) = name.split_at(name.trim_end_matches(|last: char| last.is_ascii_digit()).len());
    let written = match &*builtins::folded(word) {
        _ if size.is_empty() => return None,
        word @ ("tiny" | "miny") => format!("{word}({size})"),
        "star" => format!("*{size}"),
        _ => return None,
    };
    Some(format!("write `{written}`"))
}

/// What to write where an equation starts with the name, and may have been meant to define it.
fn advice_on_equation(name: &str, after: &str) -> Option<String> {
    const LONGEST_HEADING: usize = 80;
    let sign = tokens(&after[..after.floor_char_boundary(LONGEST_HEADING)])
        .take_while(|token| !token.is_separator())
        .find(|token| token.kind == Kind::Sign && token.text.ends_with('='))
        .filter(|sign| sign.text == "=")?;
    match after[..sign.start].trim_end_matches([' ', '&']) {
        "" => Some(format!("this equation compares; to assign, write `{name} = ...` with one `=`")),
        call if call.starts_with('(') && call.ends_with(')') => Some(format!(
            "this equation compares; to define cases, use `if`: `{name}(n) = if n == 0 then 1 else ... end`"
        )),
        _ => None,
    }
}

/// The likeliest fix, given the text after the name and the user's names that are `known`.
pub fn help(name: &str, after: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    if let Some(advice) = advice(name) {
        return advice.into();
    }
    if let Some(advice) = advice_on_package(name, after).or_else(|| in_lower_case(name)) {
        return advice;
    }
    // A lone `n` is far more often a forgotten variable than the outcome `N`.
    let fixed = builtins::names().chain(crate::language::syntax::KEYWORDS).map(|name| -> &str { name });
    let known = known.chain(fixed).filter(|known| name != "n" || *known != "N");
    let longer = || builtins::names().find(|full| full.strip_prefix(name).is_some_and(|rest| rest.starts_with('_')));
    match longer().filter(|_| name.len() > 4).map(|full| -> &str { full }).or_else(|| closest(name, known)) {
        similar if let Some(advice) = advice_on_equation(name, after) => {
            similar.map(|similar| format!("did you mean `{similar}`? If not, {advice}")).unwrap_or(advice)
        }
        // A slip for a name of the user's own is likelier than any of the habits below.
        Some(own) if builtins::lookup(own).is_none() => format!("did you mean `{own}`?"),
        _ if let Some(advice) = advice_after_cgsuite(name) => advice.into(),
        _ if let Some(advice) = advice_on_size(name) => advice,
        Some(similar) => format!("did you mean `{similar}`?"),
        None => format!("give it a value first, as in `{name} = 1`; `:help WORD` at the prompt finds functions"),
    }
}
