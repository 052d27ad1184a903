//! What to say where no kind takes an operation, with guesses at what was meant.

use super::{Run, Value, fail, fail_with_help};
use crate::language::diagnostic::{Diagnostic, Subject};
use crate::language::syntax::tree::Operator;

#[cold]
pub fn mismatch<T>(operator: Operator, a: &Value, b: &Value) -> Run<T> {
    let message = format!("`{}` does not apply to {} and {}", operator.symbol(), a.described(), b.described());
    let is = |test: fn(&Value) -> bool| test(a) || test(b);
    let builtin_name = |value: &Value| if let Value::Builtin(builtin) = value { Some(builtin.name) } else { None };
    let help = match operator {
        _ if is(|value| matches!(value, Value::Set(_))) && is(Value::compares_with_games) => return set_is_no_game(),
        Operator::Subtract if let Some(name) = builtin_name(a) => {
            return fail_with_help(message, format!("call the function with parentheses: `{name}(3)`, not `{name}-3`"));
        }
        _ if let Some(name) = builtin_name(a).or(builtin_name(b)) => {
            return fail_with_help(message, format!("call the function with parentheses, as in `{name}(3)`"));
        }
        _ if is(|value| matches!(value, Value::Function(_))) => "call the function with parentheses: `f(x)`",
        Operator::Add if is(Value::is_text) => "make both strings with `str(x)`, or write `print(a, b)`",
        Operator::Add if is(|value| matches!(value, Value::List(_))) => "to add an item to a list, write `xs + [x]`",
        Operator::Add if is(|value| matches!(value, Value::Set(_))) => "write `union(a, b)`",
        Operator::NimSum | Operator::Power if matches!(b, Value::Outcome(_)) => {
            "the options are `left_options(G)` and `right_options(G)`"
        }
        Operator::NimSum => "the nim sum takes two naturals or two nimbers; a power is `**`",
        Operator::NimProduct => "the nim product takes two naturals or two nimbers",
        Operator::Divide if a.as_nimber().is_some() && b.is_number() => {
            "a nimber divides by a nimber, as in `*6 / *2`; a half plus star is `1/2*`"
        }
        Operator::Multiply | Operator::Divide if a.compares_with_games() && b.compares_with_games() => {
            "games multiply only by integers, and nimbers by nimbers; see `conway_product` and `norton_product`"
        }
        Operator::Power => "a number or a nimber can be raised to an integer power",
        _ => return fail(message),
    };
    fail_with_help(message, help)
}

/// Books write `ω^2` for a power, and the nim sum has a value too, so a warning would not be enough.
pub fn doubt_caret(a: &Value, b: &Value) -> Run<()> {
    if ![a, b].iter().any(|side| matches!(side, Value::Object(_)) && side.compares_with_games()) {
        return Ok(());
    }
    fail_with_help(
        "this `^` could be a power or a nim sum",
        "write `omega ** 2` for a power, or `omega ^ 2` with spaces for the nim sum",
    )
}

#[cold]
pub fn no_prefix<T>(operand: &Value) -> Run<T> {
    fail(format!("this sign does not apply to {}", operand.described()))
}

#[cold]
pub fn no_order<T>(a: &Value, b: &Value) -> Run<T> {
    if a.kind().name() != b.kind().name() {
        return unlike(a, b);
    }
    fail_with_help(format!("{}s have no order", a.kind().name()), "compare them with `==` or `!=`")
}

#[cold]
pub fn unlike<T>(a: &Value, b: &Value) -> Run<T> {
    let is = |test: fn(&Value) -> bool| test(a) || test(b);
    let (has_outcome, has_set) = (is(|it| matches!(it, Value::Outcome(_))), is(|it| matches!(it, Value::Set(_))));
    let help = match () {
        () if has_outcome && is(Value::compares_with_games) => {
            Some("compare outcomes, as in `outcome(G) == P`, or games, as in `G == 0`")
        }
        () if has_outcome && is(|it| matches!(it, Value::Player(_))) => Some("the outcomes are `L`, `R`, `N` and `P`"),
        () if has_set && is(Value::compares_with_games) => {
            Some("braces without a bar make a set; a game is `{a | b}`, `*mex(...)` or `nim(...)`")
        }
        () if has_set && is(Value::is_sequence) => Some("convert one with `set(...)` or `list(...)`"),
        () if is(Value::is_text) => {
            Some("a string is equal only to another, which is written in quotes, as in \"0b101\"")
        }
        () => None,
    };
    let error = Diagnostic::new(format!("{} cannot be compared with {}", a.described(), b.described()));
    Err(Diagnostic { help: help.map(Into::into), ..error.about(Subject::UnlikeKinds) }.into())
}

fn set_is_no_game<T>() -> Run<T> {
    fail_with_help(
        "a set is not a game: braces without a bar make a set",
        "write `{a | b}` for a game, `*mex(...)` for the impartial game with these options, or `nim(...)` for heaps",
    )
}

#[cold]
pub fn not_a_game<T>(value: &Value) -> Run<T> {
    let wanted = if value.compares_with_games() { "a short game" } else { "a game" };
    let message = format!("expected {wanted}, not {}", value.described());
    match value {
        Value::Set(_) => set_is_no_game(),
        _ if value.as_object::<super::scoring::Atom>().is_some() => {
            fail_with_help(message, "an atom belongs in a scoring game, as in `scoring({atom(2) | 5})`")
        }
        Value::Builtin(_) => fail_with_help(message, CALL_IT),
        Value::Function(closure) if !closure.is_ruleset() => fail_with_help(message, CALL_IT),
        _ if value.kind().abilities().is_callable => fail_with_help(
            message,
            "a ruleset makes a position when it is called, as in `subtraction([1, 3, 4])(10)` or `kayles(10)`",
        ),
        _ => fail(message),
    }
}

const CALL_IT: &str = "call it with its arguments in parentheses, as in `kayles(10)`";

#[cold]
pub fn not_callable<T>(value: &Value) -> Run<T> {
    let message = format!("{} cannot be called", value.described());
    match () {
        // `G.right` is the call `right(G)`.
        () if matches!(value, Value::Player(_)) => fail_with_help(
            "`left` and `right` are the players, not functions or parts of a game",
            "write `left_options(G)` for `G.left`, and `right_options(G)` for `G.right`; a position's moves are \
             `moves(p, left)`",
        ),
        () if matches!(value, Value::Outcome(_)) => fail_with_help(
            "`L`, `R`, `N` and `P` are the outcomes, not functions or parts of a game",
            "write `left_options(G)` for `G.L`, and `right_options(G)` for `G.R`; to test an outcome, write \
             `outcome(G) == P`",
        ),
        () if value.compares_with_games() => fail_with_help(
            message,
            "to multiply, write `*`; if this name was a function's, it has since been given a value",
        ),
        () if value.is_collection() => fail_with_help(message, "an index goes in square brackets: `xs[1]`"),
        () => fail(message),
    }
}
