//! Writing numbers and nimbers in ω.

use super::{Notation, Writer, superscript};
use crate::language::syntax::symbols::{OMEGA, STAR};
use crate::platform::budget::Computed;
use crate::theory::number::IBig;
use crate::theory::ordinal::{Polynomial, Surreal, Term};
use dashu_base::UnsignedAbs;

pub fn polynomial(writer: &mut Writer, x: &Polynomial) -> Computed<()> {
    if x.is_zero() {
        return writer.push("0");
    }
    for (index, Term { exponent, coefficient }) in x.terms().iter().enumerate() {
        writer.push([["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(*coefficient < IBig::ZERO)])?;
        let size = coefficient.unsigned_abs();
        if !exponent.is_zero() {
            writer.engine.budget.deeper(|| power(writer, exponent))?;
            if size.is_one() {
                continue;
            }
            writer.symbol([" * ", "·", " \\cdot "])?;
        }
        writer.natural(&size)?;
    }
    Ok(())
}

fn power(writer: &mut Writer, exponent: &Polynomial) -> Computed<()> {
    writer.sign(&OMEGA)?;
    match (writer.notation, exponent.as_natural().and_then(|n| usize::try_from(n).ok())) {
        (_, Some(1)) => Ok(()),
        (Notation::Unicode, Some(n)) => writer.push(&superscript(n)),
        (Notation::Latex, _) => enclosed(writer, ["^{", "}"], exponent),
        _ => writer.push(" ** ").and_then(|()| factor(writer, exponent)),
    }
}

fn enclosed(writer: &mut Writer, [open, close]: [&str; 2], x: &Polynomial) -> Computed<()> {
    writer.push(open)?;
    polynomial(writer, x)?;
    writer.push(close)
}

/// In parentheses, unless it is a natural number or a power of ω.
fn factor(writer: &mut Writer, x: &Polynomial) -> Computed<()> {
    let is_plain = x.as_natural().is_some() || matches!(x.terms(), [only] if only.coefficient.is_one());
    enclosed(writer, if is_plain { ["", ""] } else { ["(", ")"] }, x)
}

pub fn number(writer: &mut Writer, x: &Surreal) -> Computed<()> {
    let [top, bottom] = x.parts(&writer.engine.budget)?;
    if bottom.is_one() {
        return polynomial(writer, &top);
    }
    if writer.notation == Notation::Latex {
        return enclosed(writer, ["\\frac{", "}"], &top).and_then(|()| enclosed(writer, ["{", "}"], &bottom));
    }
    enclosed(writer, if top.terms().len() == 1 { ["", ""] } else { ["(", ")"] }, &top)?;
    writer.push(" / ")?;
    factor(writer, &bottom)
}

pub fn nimber(writer: &mut Writer, heap: &Polynomial) -> Computed<()> {
    writer.sign(&STAR)?;
    enclosed(writer, if *heap == Polynomial::omega() { ["", ""] } else { ["(", ")"] }, heap)
}
