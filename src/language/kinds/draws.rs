//! The answers that only play with draws has: five more outcomes, and Smith's infinite values.

use super::infinity::INFINITY;
use crate::language::eval::kind::{Kind, Record, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::render::Writer;
use crate::language::syntax::symbols::{CLOSE_BRACE, OPEN_BRACE};
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::search::loopy::smith::Smith;
use crate::theory::loopy::Fate;
use crate::theory::short::{Engine, Outcome};
use std::cmp::Ordering;

/// An outcome in which somebody who starts can only draw: what becomes of Left, and of Right.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Drawn(pub [Fate; 2]);

/// Their names, and their symbols in Unicode and LaTeX.
pub const DRAWN: [(Drawn, [&str; 3]); 5] = [
    (Drawn([Fate::Draw, Fate::Draw]), ["D", "D", "\\mathcal{D}"]),
    (Drawn([Fate::Draw, Fate::Loss]), ["PHat", "P\u{302}", "\\hat{\\mathcal{P}}"]),
    (Drawn([Fate::Win, Fate::Draw]), ["NHat", "N\u{302}", "\\hat{\\mathcal{N}}"]),
    (Drawn([Fate::Loss, Fate::Draw]), ["PCheck", "P\u{30c}", "\\check{\\mathcal{P}}"]),
    (Drawn([Fate::Draw, Fate::Win]), ["NCheck", "N\u{30c}", "\\check{\\mathcal{N}}"]),
];

/// One of the nine outcomes, from what becomes of Left and of Right when each starts.
pub fn outcome(fates: [Fate; 2]) -> Value {
    match fates.contains(&Fate::Draw) {
        true => Value::object(Drawn(fates)),
        false => Value::Outcome(Outcome::from_wins(fates.map(|fate| fate == Fate::Win))),
    }
}

/// What an outcome says of Left and of Right.
pub fn fates_of(outcome: &Value) -> Option<[Fate; 2]> {
    let mut all = itertools::iproduct!(Fate::ALL, Fate::ALL).map(<[Fate; 2]>::from);
    all.find(|&fates| self::outcome(fates) == *outcome)
}

impl Drawn {
    fn place(self) -> usize {
        DRAWN.iter().position(|&(own, _)| own == self).unwrap_or_default()
    }
}

impl Kind for Drawn {
    fn name(&self) -> &'static str {
        "outcome"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.symbol(DRAWN[self.place()].1)
    }

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    /// These come after the four without a draw.
    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(self.place()).cmp(&other.as_object().map(|other: &Drawn| other.place())))
    }
}

impl From<Smith> for Value {
    fn from(value: Smith) -> Value {
        if let Smith::Finite(heap) = value { heap.into() } else { Value::object(value) }
    }
}

/// A Grundy value, finite or not.
pub fn as_smith(value: &Value) -> Option<Smith> {
    value.as_object().cloned().or_else(|| value.as_heap().map(Smith::Finite))
}

/// Only an infinite one is ever an object.
impl Kind for Smith {
    fn name(&self) -> &'static str {
        "infinite Grundy value"
    }

    fn json_name(&self) -> &'static str {
        "smith"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(INFINITY)?;
        writer.sign(&OPEN_BRACE)?;
        writer.separated(self.exits(), ", ", Writer::natural)?;
        writer.sign(&CLOSE_BRACE)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let exits = record.list(self.exits(), |record, exit| record.text(|writer| writer.natural(exit)))?;
        record.add("exits", exits);
        Ok(())
    }

    stored_as_printed!();

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, _: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let is_natural = |term: &Value| term.is_number() && term.as_nimber().is_none();
        match (operator, as_smith(a).zip(as_smith(b))) {
            (Operator::Add, Some(_)) if is_natural(a) || is_natural(b) => {
                fail_with_help("Grundy values add by the nim sum", "write `^`, or add a nimber, as in `inf{0} + *2`")
            }
            (Operator::Add | Operator::NimSum, Some((a, b))) => Ok(Some(a.plus(&b).into())),
            _ => Ok(None),
        }
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(as_smith(a).zip(as_smith(b)).map(|(a, b)| a == b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(other.as_object().map_or(Ordering::Equal, |other: &Smith| self.exits().cmp(other.exits())))
    }
}
