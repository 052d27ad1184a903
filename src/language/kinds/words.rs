//! The kinds that are a few fixed words: truth values, outcomes, players, and nothing.

use crate::language::eval::kind::{Kind, Record, Stored, stored_as_printed};
use crate::language::eval::value::Absence;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::event::Field;
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Outcome, Player};
use std::cmp::Ordering;

impl Kind for bool {
    fn name(&self) -> &'static str {
        "truth value"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(&self.to_string())
    }

    fn json_name(&self) -> &'static str {
        "boolean"
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add("truth", Field::Truth(*self));
        Ok(())
    }

    fn at_most(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(Some(a.truth()? <= b.truth()?))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(if let Value::Truth(other) = other { self.cmp(other) } else { Ordering::Equal })
    }
}

impl Kind for Outcome {
    fn name(&self) -> &'static str {
        "outcome"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.symbol([self.letter(), self.letter(), &format!("\\mathcal{{{}}}", self.letter())])
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(if let Value::Outcome(other) = other { self.cmp(other) } else { Ordering::Less })
    }
}

impl Kind for Player {
    fn name(&self) -> &'static str {
        "player"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(&Player::name(*self).to_lowercase())
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(if let Value::Player(other) = other { self.cmp(other) } else { Ordering::Equal })
    }
}

impl Kind for Absence {
    fn name(&self) -> &'static str {
        "nothing"
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn described(&self) -> String {
        self.name().into()
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        if let Absence::Blank = self { writer.push("?") } else { writer.word(self.name()) }
    }
}
