//! Numerals, strings and run-together values.

use super::tokens::{self, tokens};
use super::tree::{Expr, Kind, Numeral, Special};
use super::{Builder, Built, Grammar, Pair, Rule, fault};
use crate::language::diagnostic::{Diagnostic, Severity, Span};
use crate::theory::number::{RBig, UBig};
use crate::theory::short::Player;
use itertools::Itertools;
use pest::Parser;
use std::ops::Range;

/// Reading a numeral cannot be interrupted, so its length is bounded.
const MAX_DIGITS: usize = 10_000_000;
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const PRINTED_FRACTIONS: &str =
    "¼1/4 ½1/2 ¾3/4 ⅐1/7 ⅑1/9 ⅒1/10 ⅓1/3 ⅔2/3 ⅕1/5 ⅖2/5 ⅗3/5 ⅘4/5 ⅙1/6 ⅚5/6 ⅛1/8 ⅜3/8 ⅝5/8 ⅞7/8";

/// Raised or lowered digits as ordinary ones.
fn ordinary_digits(text: &str, styled: &str) -> String {
    text.chars()
        .filter_map(|digit| styled.chars().position(|known| known == digit))
        .map(|digit| digit.to_string())
        .collect()
}

fn natural(digits: &str, base: u32, span: Span) -> Built<RBig> {
    match UBig::from_str_radix(digits, base) {
        Ok(value) => Ok(value.into()),
        Err(_) => fault(
            format!("this is not a numeral in base {base}"),
            span,
            format!("its digits run from 0 to {}", base - 1),
        ),
    }
}

fn quotient(numerator: RBig, denominator: RBig, span: Span) -> Built<RBig> {
    if denominator.is_zero() {
        Err(Diagnostic::new("division by zero").at(span).into())
    } else {
        Ok(numerator / denominator)
    }
}

fn numeral(text: &str, span: Span) -> Built<RBig> {
    if let Some((digits, base)) = text.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
        let base = base.strip_prefix('_').map_or_else(|| ordinary_digits(base, SUBSCRIPTS), String::from);
        return in_base(&digits.replace(|digit: char| !digit.is_ascii_digit() && digit != '.', ""), &base, span);
    }
    let text = text.replace('_', "").to_lowercase();
    for (prefix, base) in [("0b", 2), ("0o", 8), ("0x", 16)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return natural(digits, base, span);
        }
    }
    if let Some(at) = text.find(|digit| SUBSCRIPTS.contains(digit)) {
        return in_base(&text[..at], &ordinary_digits(&text[at..], SUBSCRIPTS), span);
    }
    let whole = text.split('.').next().unwrap_or_default();
    if whole.len() > 1 && whole.starts_with('0') {
        let digits = match whole.trim_start_matches('0') {
            "" => "0",
            digits => digits,
        };
        let binary = if whole.bytes().all(|digit| digit <= b'1') {
            format!("`0b{whole}` for binary, or ")
        } else {
            String::new()
        };
        return fault(
            "a leading zero leaves the base in doubt",
            span,
            format!("write {binary}`{digits}` for decimal: drop the zero"),
        );
    }
    with_point(&text, 10, span)
}

fn in_base(digits: &str, base: &str, span: Span) -> Built<RBig> {
    match base.parse() {
        Ok(base @ 2..=36) => with_point(digits, base, span),
        _ => fault("a base must be from 2 to 36", span, "a binary numeral is written `110101₂` or `0b110101`"),
    }
}

/// Digits that may have a point among them.
fn with_point(digits: &str, base: u32, span: Span) -> Built<RBig> {
    let Some((whole, places)) = digits.split_once('.') else { return natural(digits, base, span) };
    Ok(natural(&format!("{whole}{places}"), base, span)? / RBig::from(UBig::from(base).pow(places.len())))
}

fn printed_fraction(text: &str, span: Span) -> Built<RBig> {
    if let Some((whole, fraction)) = text.split_once('\u{2064}') {
        return Ok(natural(whole, 10, span)? + printed_fraction(fraction, span)?);
    }
    let at = text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(0);
    let (whole, sign) = text.split_at(at);
    let whole = if whole.is_empty() { RBig::ZERO } else { natural(whole, 10, span)? };
    match sign.strip_prefix('⁄') {
        Some(denominator) => quotient(whole, natural(denominator, 10, span)?, span),
        None => Ok(whole
            + PRINTED_FRACTIONS
                .split(' ')
                .find_map(|entry| entry.strip_prefix(sign)?.parse::<RBig>().ok())
                .unwrap_or_default()),
    }
}

/// How the number was written as this text.
fn spelling(text: &str, value: &RBig) -> Numeral {
    if let Some((top, bottom)) = text.split_once(['/', '⁄']) {
        let [top, bottom] = [top.rsplit(['\u{2064}', ' ']).next().unwrap_or(top), bottom].map(str::parse::<UBig>);
        let is_mixed = text.contains(['\u{2064}', ' ']);
        let is_lowest = top.ok().zip(bottom.ok()).is_some_and(|(top, bottom)| {
            !value.is_int() && *value.denominator() == bottom && (top < bottom || !is_mixed)
        });
        return if is_lowest { Numeral::Plain } else { Numeral::Unreduced };
    }
    match () {
        () if text.bytes().all(|digit| digit.is_ascii_digit() || digit == b'_') => Numeral::Plain,
        () if is_binary_numeral(text) => Numeral::Binary,
        () if text.contains(|sign: char| sign.is_ascii_alphabetic() || sign == '(') => Numeral::InOtherBase,
        () if text.ends_with(|sign| SUBSCRIPTS.contains(sign)) && text.starts_with(|it: char| it.is_ascii_digit()) => {
            Numeral::InOtherBase
        }
        () if text.contains('.') => Numeral::WithPoint,
        () => Numeral::Plain,
    }
}

/// A genus as books print it, such as `3³¹`, `3^{31}` or `3^31`, in the last of those ways.
pub fn genus_spelling(typed: &str) -> Option<String> {
    let typed = typed.replace(|sign: char| "${}".contains(sign) || sign.is_whitespace(), "");
    let (base, raised) = typed.split_at(typed.find(|digit: char| !digit.is_ascii_digit()).filter(|&at| at > 0)?);
    let digits = match raised.strip_prefix('^') {
        Some(digits) if digits.chars().all(|sign| sign.is_ascii_digit() || "(,)".contains(sign)) => digits.into(),
        None if raised.chars().all(|digit| SUPERSCRIPTS.contains(digit)) => ordinary_digits(raised, SUPERSCRIPTS),
        _ => return None,
    };
    Some(format!("{base}^{digits}"))
}

/// Whether these could be the raised digits of a genus, which end in two that alternate.
pub(super) fn ends_as_genus(digits: &str) -> bool {
    matches!(digits.as_bytes(), [.., a, b] if a ^ b == 2)
}

impl<'a> Builder<'a> {
    /// A number, with how it was written.
    pub(super) fn literal(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, text, value) = (self.span(&pair), pair.as_str(), self.number(pair)?);
        Ok(Expr { numeral: spelling(text, &value), kind: Kind::Number(value), span, in_parentheses: false })
    }

    pub(super) fn mixed_number(&self, pair: &Pair<'a>) -> Built<Expr> {
        let (span, text) = (self.span(pair), pair.as_str());
        if !text.contains('/') {
            let digits = text.trim_start_matches(['-', '−', '–']).replace(char::is_whitespace, "");
            let size = printed_fraction(&digits, span)?;
            return Ok(Expr::new(Kind::Number(if text.starts_with(&digits[..1]) { size } else { -size }), span));
        }
        let numerals = text.split(|digit: char| !digit.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let [whole, top, bottom] = numerals.collect_array().unwrap_or_default();
        let size = numeral(whole, span)? + quotient(numeral(top, span)?, numeral(bottom, span)?, span)?;
        let numeral = spelling(&format!("{whole} {top}/{bottom}"), &size);
        let value = if text.starts_with(whole) { size } else { -size };
        Ok(Expr { kind: Kind::Number(value), span, in_parentheses: false, numeral })
    }

    /// It is held as the string that a genus is equal to.
    pub(super) fn genus(&self, pair: &Pair<'a>) -> Built<Expr> {
        let (span, text) = (self.span(pair), pair.as_str().replace(char::is_whitespace, ""));
        let text = text.strip_suffix(')').filter(|_| text.contains("**(")).unwrap_or(&text).replace("**(", "^");
        if let Some((_, digits)) = text.split_once('^').filter(|(_, it)| !it.starts_with('(') && !ends_as_genus(it)) {
            numeral(digits, span)?;
        }
        Ok(Expr::new(Kind::Text(text), span))
    }

    pub(super) fn number(&mut self, pair: Pair<'a>) -> Built<RBig> {
        let (span, text) = (self.span(&pair), pair.as_str());
        if text.len() > MAX_DIGITS {
            return Err(Diagnostic::new(format!("a numeral may have {MAX_DIGITS} digits at most"))
                .severity(Severity::Limit)
                .at(span)
                .into());
        }
        match pair.as_rule() {
            Rule::fraction => {
                let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
                quotient(numeral(numerator, span)?, numeral(denominator, span)?, span)
            }
            Rule::printed_fraction => {
                self.check_printed_fraction(text, span);
                printed_fraction(text, span)
            }
            Rule::superscript => natural(&ordinary_digits(text, SUPERSCRIPTS), 10, span),
            Rule::subscript => natural(&ordinary_digits(text, SUBSCRIPTS), 10, span),
            _ => {
                self.check_underscore(text, span);
                numeral(text, span)
            }
        }
    }

    /// Raised digits, with their sign.
    pub(super) fn exponent(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, is_negative) = (self.span(&pair), pair.as_str().starts_with('⁻'));
        let digits = self.expect(&mut pair.into_inner(), "a digit")?;
        let size = self.number(digits)?;
        Ok(Expr::new(Kind::Number(if is_negative { -size } else { size }), span))
    }

    pub(super) fn run_together(&mut self, pair: Pair<'a>, negated: bool) -> Built<Expr> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner().map(|part| self.value_part(part)).collect::<Built<Vec<Expr>>>()?;
        if let (true, Kind::Number(numeral)) = (negated, &mut parts[0].kind) {
            *numeral = -&*numeral;
        }
        Ok(if parts.len() == 1 { parts.swap_remove(0) } else { Expr::new(Kind::RunTogether(parts), span) })
    }

    fn value_part(&mut self, pair: Pair<'a>) -> Built<Expr> {
        let (span, text) = (self.span(&pair), pair.as_str());
        let favoured = if text.starts_with(['v', '↓', '⇓', '⤋', '⧿', '-', '−', '–', 'm', 'M']) {
            Player::Right
        } else {
            Player::Left
        };
        let (special, implied) = match pair.as_rule() {
            Rule::star => self.check_compact(&pair).map(|()| (Special::Star, 1))?,
            Rule::up_run => {
                let count = |sign| 1 + usize::from("⇑⇓".contains(sign)) + 2 * usize::from("⤊⤋".contains(sign));
                (Special::Ups(favoured), text.chars().map(count).sum())
            }
            Rule::up_count => (Special::Ups(favoured), 1),
            Rule::up_power => (Special::UpPower(favoured), 1),
            Rule::up_sum => (Special::UpSum(favoured), 1),
            Rule::tiny_word | Rule::tiny_sign => (Special::Tiny(favoured), 1),
            Rule::over_word => return Ok(super::loopy::over_or_under(text, span)),
            _ => return self.primary(pair),
        };
        let mut parts = pair.into_inner();
        let argument = match parts.peek() {
            None => Expr::new(Kind::Number(implied.into()), span),
            Some(inner) if inner.as_rule() == Rule::run_together => {
                self.nested(span, |builder| builder.primary(inner))?
            }
            Some(_) => {
                let argument = self.expect(&mut parts, "a value")?;
                self.primary(argument)?
            }
        };
        Ok(Expr::new(Kind::Special(special, argument.into()), span))
    }

    pub(super) fn string(&mut self, pair: Pair<'a>) -> Built<String> {
        let content = self.expect(&mut pair.into_inner(), "a string")?;
        let start = content.as_span().start();
        if content.as_rule() == Rule::open_string {
            self.unfinished = true;
            return fault(
                "this string is never closed",
                self.span_of(start, self.text.ceil_char_boundary(start + 1)),
                "end it with `\"`",
            );
        }
        Ok(unescaped(content.as_str()).map(|(_, character)| character).collect())
    }
}

/// Whether a numeral, as it was typed, is in binary.
pub fn is_binary_numeral(typed: &str) -> bool {
    let typed = typed.trim_matches(|around: char| "()$".contains(around) || around.is_whitespace());
    let digits = ["0b", "0B"].iter().find_map(|prefix| typed.strip_prefix(prefix));
    let digits = digits.or_else(|| ["₂", "_2", "_{2}"].iter().find_map(|base| typed.strip_suffix(base)));
    digits.is_some_and(|digits| digits.chars().all(|digit| "01_.) ".contains(digit)))
}

/// The characters that the inside of a string stands for, each with the byte at which it is written.
fn unescaped(inside: &str) -> impl Iterator<Item = (usize, char)> {
    let mut characters = inside.char_indices().peekable();
    std::iter::from_fn(move || {
        let (at, written) = characters.next()?;
        let mut next_of = |wanted: &str| characters.next_if(|(_, next)| wanted.contains(*next)).map(|(_, next)| next);
        let meant = match written {
            '\r' => next_of("\n").unwrap_or('\n'),
            // As in Python, an unknown escape keeps its backslash, so that "\uparrow" is what it seems.
            '\\' => match next_of("ntr\\\"'") {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                escaped => escaped.unwrap_or('\\'),
            },
            other => other,
        };
        Some((at, meant))
    })
}

/// Where `code`, which holds a string, has the character that starts at byte `wanted` of the string's value.
pub fn place_in_string(code: &str, wanted: usize) -> Option<Range<usize>> {
    let string = tokens(code).find(|token| token.kind == tokens::Kind::String)?;
    let quotes = Grammar::parse(Rule::string, string.text).ok()?.next()?.into_inner().next()?.as_span().start();
    let mut offset = 0;
    let (at, _) = unescaped(&string.text[quotes..]).find(|(_, character)| {
        offset += character.len_utf8();
        offset - character.len_utf8() >= wanted
    })?;
    let start = string.start + quotes + at;
    Some(start..code.ceil_char_boundary(start + 1))
}
