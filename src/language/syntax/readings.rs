//! Forms that have two common readings. Each gets an error or a warning that names both.

use super::literals::ends_as_genus;
use super::operators::plain;
use super::{Builder, Built, Pair, Rule, fault};
use crate::language::diagnostic::{Diagnostic, Severity, Span};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    Power,
    PlusStar,
    NimProduct,
    Switch,
    MixedNumber,
    Base,
    Exponent,
}

const POWER_OF_PART: &str = "this power could be of the whole value or of its last part";
const POWER_OF_WHICH: &str = "add parentheses: `(*3)^{2}` is the square of a nimber, and `*(3^{2})` is `*9`";

fn touch(first: &Pair, second: &Pair) -> bool {
    first.as_span().end() == second.as_span().start()
}

fn primary<'a>(token: &Pair<'a>) -> Option<Pair<'a>> {
    token.clone().into_inner().next().filter(|_| token.as_rule() == Rule::operand)
}

/// The primary of an operand that has no call, index or method.
fn bare<'a>(token: &Pair<'a>) -> Option<Pair<'a>> {
    primary(token).filter(|primary| primary.as_span() == token.as_span())
}

fn is_numeral(token: &Pair) -> bool {
    bare(token).is_some_and(|primary| primary.as_rule() == Rule::numeral)
}

/// The rules of a run-together value's parts.
fn parts(value: Option<Pair>) -> Vec<Rule> {
    value
        .filter(|value| value.as_rule() == Rule::run_together)
        .map_or(Vec::new(), |value| value.into_inner().map(|part| part.as_rule()).collect())
}

fn starts_with_amount(parts: &[Rule]) -> bool {
    matches!(parts.first(), Some(Rule::numeral | Rule::fraction | Rule::printed_fraction))
}

/// Whether a minus sign belongs to the numeral at the start of a run-together value.
pub(super) fn takes_sign(sign: &Pair, value: &Pair) -> bool {
    touch(sign, value) && starts_with_amount(&parts(bare(value)))
}

/// What could be the base or the exponent of a power, in another language.
fn looks_like_power_operand(token: &Pair) -> bool {
    primary(token).is_some_and(|primary| match primary.as_rule() {
        Rule::numeral => primary.as_str().bytes().all(|digit| digit.is_ascii_digit() || b"._".contains(&digit)),
        rule => matches!(rule, Rule::name | Rule::parentheses),
    })
}

/// Whether the tokens are two numerals and a slash, run together. The second may have a method.
fn is_fraction(tokens: &[Pair]) -> bool {
    matches!(tokens, [top, slash, bottom] if is_numeral(top) && slash.as_str() == "/" && touch(top, slash) && touch(slash, bottom)
        && primary(bottom).is_some_and(|primary| primary.as_rule() == Rule::numeral))
}

/// A token as quoted in a message.
fn short<'a>(token: &Pair<'a>, stand_in: &'a str) -> &'a str {
    if token.as_str().len() <= 24 { token.as_str() } else { stand_in }
}

impl<'a> Builder<'a> {
    fn warn(&mut self, doubt: Doubt, message: String, span: Span, help: String) {
        if !self.warned.contains(&doubt) {
            self.warned.push(doubt);
            self.warnings.push(Diagnostic::new(message).severity(Severity::Warning).at(span).help(help));
        }
    }

    /// Copying from a PDF can turn `1½` into `11⁄2`.
    pub(super) fn check_printed_fraction(&mut self, text: &str, span: Span) {
        let Some((top, bottom)) = text.split_once('⁄').filter(|_| !text.contains('\u{2064}') && text.len() < 24)
        else {
            return;
        };
        let (whole, last) = top.split_at(top.len() - 1);
        // LaTeX's `\frac` is rewritten with the same sign, and has only one reading.
        if self.typed(span) == text && !whole.is_empty() && bottom.len() == 1 && last != "0" && last < bottom {
            let help =
                format!("write `{whole} + {last}/{bottom}` for the mixed number, or `{top}/{bottom}` to silence this");
            self.warn(Doubt::MixedNumber, format!("this is {top} divided by {bottom}"), span, help);
        }
    }

    /// Copying from a web page can leave `110101_2` without its dollars.
    pub(super) fn check_underscore(&mut self, text: &str, span: Span) {
        let Some((digits, written)) = text.split_once('_') else { return };
        let Some(base @ (2..=10 | 16)) = written.parse().ok().filter(|_| !written.starts_with('0')) else { return };
        if digits.chars().all(|digit| digit == '.' || digit.is_ascii_digit() && digit.is_digit(base)) {
            let digits = if digits.len() <= 24 { digits } else { "101" };
            let help = format!("write `{digits}_{{{base}}}` for base {base}, or `{digits}{base}` to silence this");
            self.warn(Doubt::Base, "this underscore only parts the digits, and gives no base".into(), span, help);
        }
    }

    /// `compact` spells misère forms as `*2#` and `*2_2`, which would be `*2` with a comment, and `*22`.
    pub(super) fn check_compact(&self, star: &Pair) -> Built<()> {
        let start = star.as_span().start();
        let rest = self.text[start..].trim_start_matches(['*', '∗', '⋆']);
        let (mut depth, mut length) = (0, 0);
        for sign in rest.bytes().take_while(|sign| b"0123456789()[]_#".contains(sign)) {
            depth += i32::from(b"([".contains(&sign)) - i32::from(b")]".contains(&sign));
            if depth < 0 {
                break;
            }
            length += 1;
        }
        let (spelling, after) = rest.split_at(length);
        let is_subscript = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count() < 2;
        let is_marked = spelling.contains('#') && !after.trim_start_matches(' ').starts_with(char::is_alphabetic)
            || spelling.split('_').skip(1).any(is_subscript);
        if !is_marked || !spelling.starts_with(|first: char| first.is_ascii_digit() || first == '(') {
            return Ok(());
        }
        let shown = if length <= 24 { spelling } else { "..." };
        fault(
            "this looks like a misère form as `compact` spells it, which is read only from a string",
            self.span_of(start, self.text.len() - after.len()),
            format!("write `misere_form(\"*{shown}\")`; for a nimber, drop any `_`, and put a space before a comment"),
        )
    }

    pub(super) fn check_readings(&mut self, tokens: &[Pair<'a>]) -> Built<()> {
        for (index, token) in tokens.iter().enumerate() {
            match token.as_rule() {
                Rule::prefix => self.check_sign(token, &tokens[index + 1])?,
                Rule::infix if tokens[index + 1].as_rule() != Rule::missing => self.check_infix(tokens, index)?,
                Rule::operand => self.check_postfix(token)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn check_sign(&self, sign: &Pair, value: &Pair) -> Built<()> {
        let value_parts = parts(primary(value));
        // A star is its own negative, so without ups both readings agree.
        let doubtful = starts_with_amount(&value_parts) && value_parts[1..] != [Rule::star];
        let (symbol, text) = (plain(sign.as_str()), short(value, "1^"));
        let span = self.span(sign).to(self.span(value));
        match &*symbol {
            "-" if doubtful && !takes_sign(sign, value) => fault(
                "this minus could belong to the numeral or to the whole value",
                span,
                format!("write `-{text}` for the numeral alone, or `-({text})` for the whole"),
            ),
            "+-" | "±" if doubtful => fault(
                "this switch could be of the numeral or of the whole value",
                span,
                format!("write `+-({text})` for the whole, or a sum such as `+-1 + ^`"),
            ),
            _ => Ok(()),
        }
    }

    fn check_postfix(&self, token: &Pair) -> Built<()> {
        let mut rules = token.clone().into_inner().map(|part| part.as_rule());
        match (rules.next(), rules.next()) {
            (Some(Rule::run_together), Some(Rule::exponent)) => fault(POWER_OF_PART, self.span(token), POWER_OF_WHICH),
            (Some(Rule::run_together), Some(Rule::method)) => self.check_star_method(token),
            _ => Ok(()),
        }
    }

    /// Checks the power at `index`, which was a `^` in LaTeX.
    fn check_raised(&mut self, tokens: &[Pair<'a>], index: usize) -> Built<()> {
        let (base, exponent) = (&tokens[index - 1], &tokens[index + 1]);
        let span = self.span(base).to(self.span(exponent));
        let is_grouped = |exponent: &Pair| self.typed(self.span(exponent)).starts_with(['{', '\\']);
        let has_argument = bare(base)
            .filter(|_| !parts(bare(base)).is_empty())
            .is_some_and(|value| value.into_inner().next_back().is_some_and(|last| last.into_inner().next().is_some()));
        if has_argument && !is_grouped(exponent) {
            return fault(POWER_OF_PART, span, POWER_OF_WHICH);
        }
        if let Some([next, second]) = tokens.get(index + 2..index + 4)
            && self.is_raised(next)
            && !(is_grouped(exponent) && is_grouped(second))
        {
            let help = "write `2^{3^4}` or `(2^3)^4`; the nim sum is `\\oplus`";
            return fault("either of these powers could come first", span, help);
        }
        let is_long =
            |atom: Pair| matches!(atom.as_rule(), Rule::numeral | Rule::name) && atom.as_str().chars().nth(1).is_some();
        if has_argument {
            self.warn(Doubt::Exponent, "this is a power of the whole value".into(), span, POWER_OF_WHICH.into());
        } else if !is_grouped(exponent) && primary(exponent).is_some_and(is_long) {
            let (a, b) = (short(base, "a"), short(exponent, "10"));
            let (first, rest) = b.split_at(b.ceil_char_boundary(1));
            let help =
                format!("write `{a}^{{{b}}}` to silence this, or `{a}^{{{first}}} \\times {rest}` for a product");
            self.warn(
                Doubt::Exponent,
                format!("the exponent is {b}, though LaTeX raises only the {first}"),
                span,
                help,
            );
        }
        Ok(())
    }

    fn is_raised(&self, operator: &Pair) -> bool {
        operator.as_str() == "**" && self.typed(self.span(operator)) == "^"
    }

    fn check_star_method(&self, token: &Pair) -> Built<()> {
        let star_of_name = primary(token)
            .and_then(|value| value.into_inner().next()?.into_inner().next())
            .is_some_and(|inner| inner.as_rule() == Rule::star_call);
        if star_of_name {
            return fault(
                "the star could come before or after the `.`",
                self.span(token),
                "add parentheses: `(*n).f` or `*(n.f)`",
            );
        }
        Ok(())
    }

    fn check_infix(&mut self, tokens: &[Pair<'a>], index: usize) -> Built<()> {
        let (left, operator, right) = (&tokens[index - 1], &tokens[index], &tokens[index + 1]);
        if operator.as_str() == "&" {
            return self.check_sides(tokens, index);
        }
        if self.is_raised(operator) {
            return self.check_raised(tokens, index);
        }
        let (touches_left, touches_right) = (touch(left, operator), touch(operator, right));
        let symbol = plain(operator.as_str());
        if !touches_left && !touches_right || !["*", "**", "^", "-", "+-", "/"].contains(&&*symbol) {
            return Ok(());
        }
        let span = self.span(left).to(self.span(right));
        let (a, b) = (short(left, "a"), short(right, "b"));
        let left_parts = parts(bare(left));
        let is_nimber = left_parts == [Rule::star];
        let stem =
            |sign: char| a.strip_suffix(sign).filter(|_| starts_with_amount(&left_parts) && left_parts.len() == 2);
        match &*symbol {
            "-" if touches_right && let Some(numeral) = stem('*') => fault(
                "this could be a product or a difference",
                span,
                format!(
                    "move the spaces: `{numeral} * -{b}` multiplies, `{a} - {b}` subtracts from {numeral} plus star"
                ),
            ),
            "-" if touches_left
                && touches_right
                && is_numeral(right)
                && let Some(numeral) = stem('^') =>
            {
                let help = format!("a power is `{numeral} ** -{b}`; write `{a} - {b}` with spaces to silence this");
                self.warn(
                    Doubt::Power,
                    format!("`{a}` is {numeral} plus up, and {b} is subtracted from it"),
                    span,
                    help,
                );
                Ok(())
            }
            "*" | "^" if touches_left && (!touches_right || right.as_rule() == Rule::prefix) => {
                let what = if symbol == "*" { "a star" } else { "an up" };
                fault(
                    format!("this `{symbol}` could be {what} or an operator"),
                    self.span(operator),
                    format!("move the spaces: `{a} + {symbol}` adds {what}, and `{a} {symbol} ...` is the operator"),
                )
            }
            "**" if is_nimber => fault(
                "this could be a power or a nim product",
                span,
                format!("move the spaces: `{a} ** {b}` is a power, and `{a} * *{b}` a product"),
            ),
            "*" if touches_right && !is_nimber && !left_parts.is_empty() && !touches_left => fault(
                "this `*` could be a product or a star",
                span,
                format!("move the spaces: `{a} * {b}` multiplies, and `{a} + *{b}` adds a star"),
            ),
            "*" if touches_right && is_nimber && parts(primary(right)).is_empty() => {
                let help = format!("the nim product is `{a} * *{b}`; write `{a} * {b}` with spaces to silence this");
                self.warn(Doubt::NimProduct, format!("this is {b} copies of {a}"), span, help);
                Ok(())
            }
            "*" if touches_left && is_numeral(right) && is_numeral(left) => {
                let fraction = index.checked_sub(3).filter(|&start| is_fraction(&tokens[start..index]));
                if a == "1" || fraction.is_some() {
                    let a = fraction.map_or(a.into(), |start| format!("{}/{a}", short(&tokens[start], "a")));
                    let help =
                        format!("{a} plus star-{b} is `{a}+*{b}`; write `{a} * {b}` with spaces to silence this");
                    self.warn(Doubt::PlusStar, format!("`{a}*{b}` is a product"), span, help);
                }
                Ok(())
            }
            // A script that speaks of the genus may well spell one.
            "^" if is_numeral(left) && ends_as_genus(b) && self.statements.typed.contains("genus") => Ok(()),
            "^" if looks_like_power(tokens, index) => {
                let help = format!("a power is `{a} ** {b}`; write `{a} ^ {b}` with spaces to silence this");
                self.warn(Doubt::Power, "`^` is the nim sum, not a power".into(), span, help);
                Ok(())
            }
            "+-" if touches_right => {
                let help =
                    format!("to add a negative, write `{a} + -{b}`; write `{a} +- {b}` with spaces to silence this");
                self.warn(Doubt::Switch, "`+-` makes a switch".into(), span, help);
                Ok(())
            }
            "/" if is_fraction(&tokens[index - 1..=index + 1])
                && right.clone().into_inner().nth(1).is_some_and(|postfix| postfix.as_rule() == Rule::method) =>
            {
                fault(
                    "the `.` could apply to the fraction or to its denominator",
                    span,
                    "add parentheses, as in `(1/2).birthday`",
                )
            }
            _ => Ok(()),
        }
    }

    /// Books print `1*2` for one plus star-two among options, where a product is hardly ever meant.
    pub(super) fn check_option(&self, option: &Pair<'a>) -> Built<()> {
        let mut tokens: Vec<Pair> = option.clone().into_inner().take(6).collect();
        if tokens[0].as_rule() == Rule::prefix && matches!(&*plain(tokens[0].as_str()), "-" | "+") {
            tokens.remove(0);
        }
        let length = if tokens.get(..3).is_some_and(is_fraction) { 3 } else { 1 };
        let Some([last, operator, right]) = tokens.get(length - 1..length + 2) else { return Ok(()) };
        let symbol = operator.as_str();
        let is_amount =
            bare(last).is_some_and(|amount| matches!(amount.as_rule(), Rule::numeral | Rule::printed_fraction));
        // In `^3*`, the numeral and the star have been read as a value of their own.
        let starts_with_numeral = right.as_str().starts_with(|digit: char| digit.is_ascii_digit());
        if !(is_amount
            && matches!(symbol, "*" | "^")
            && starts_with_numeral
            && touch(last, operator)
            && touch(operator, right))
        {
            return Ok(());
        }
        let start = option.as_span().start();
        let (a, b) = (&self.text[start..last.as_span().end()], short(right, "2"));
        let a = if a.len() <= 24 { a } else { "1" };
        let (sum, operation) = if symbol == "*" { ("a star", "product") } else { ("ups", "nim sum") };
        let help = format!("write `{a}+{symbol}{b}` to add {sum}, or `{a} {symbol} {b}` for the {operation}");
        fault(
            format!("this option could be a number plus {sum}, or a {operation}"),
            self.span_of(start, right.as_span().end()),
            help,
        )
    }
}

/// Whether the `^` at `index` starts a run that reads as a power: two operands, or a tower of twos.
fn looks_like_power(tokens: &[Pair], index: usize) -> bool {
    let tight = |index: usize| {
        matches!(tokens.get(index - 1..=index + 1), Some([left, caret, right])
            if caret.as_str() == "^" && touch(left, caret) && touch(caret, right) && looks_like_power_operand(left) && looks_like_power_operand(right))
    };
    let continues = index >= 3 && tight(index - 2);
    tight(index)
        && !continues
        && (!tight(index + 2) || tokens[index - 1].as_str() == "2" && tokens[index + 1].as_str() == "2")
}
