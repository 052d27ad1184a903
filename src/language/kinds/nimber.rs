//! Nimbers, which are a field. With any other game, one is promoted to a short game.

use super::game;
use super::number::by_zero;
use crate::language::eval::kind::{Abilities, Kind, Record, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::theory::number::{UBig, nimber};
use crate::theory::short::{Engine, Game, UpStar};
use std::cmp::Ordering;

/// A nimber is held as a word if it fits.
macro_rules! nimber_kind {
    ($held:ty) => {
        impl Kind for $held {
            fn name(&self) -> &'static str {
                "nimber"
            }

            stored_as_printed!();

            fn abilities(&self) -> Abilities {
                Abilities::SHORT_GAME
            }

            fn write(&self, writer: &mut Writer) -> Computed<()> {
                writer.star(&self.to_owned().into())
            }

            fn record(&self, record: &mut Record) -> Computed<()> {
                record.add_text("heap", |writer| writer.natural(&self.to_owned().into()))
            }

            fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
                operate(it, operator, a, b)
            }

            fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
                let star = Value::nimber(self.to_owned().into());
                if prefix == Prefix::Minus { Ok(Some(star)) } else { game::switch(it, &[star]).map(Some) }
            }

            fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
                game::at_most(it, a, b)
            }

            fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
                Ok(Some(self.to_owned().into()).cmp(&other.as_nimber()))
            }

            fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
                Ok(Some(it.engine.up_star(UpStar::new(0, self.to_owned()))?))
            }
        }
    };
}

nimber_kind!(u64);
nimber_kind!(UBig);

fn operate(it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
    let budget = &it.engine.budget;
    Ok(Some(Value::nimber(match (operator, a.as_nimber(), b.as_nimber()) {
        (Operator::Add | Operator::Subtract | Operator::NimSum, Some(x), Some(y)) => x ^ y,
        (Operator::Multiply | Operator::NimProduct, Some(x), Some(y)) => nimber::product(budget, &x, &y)?,
        (Operator::Divide, Some(_), Some(y)) if y.is_zero() => return by_zero(),
        (Operator::Divide, Some(x), Some(y)) => nimber::product(budget, &x, &nimber::inverse(budget, &y)?)?,
        (Operator::Power, Some(x), _) if let Some(exponent) = b.as_integer() => nimber::power(budget, &x, &exponent)?,
        _ => return game::operate(it, operator, a, b),
    })))
}
