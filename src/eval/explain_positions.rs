//! The working for a position.

use super::Interpreter;
use super::failure::Run;
use crate::explain::{Working, phrase};
use crate::position::Position;

pub fn explain_position(it: &mut Interpreter, position: &Position) -> Run<Working> {
    let mut working = Working::default();
    let (written, value) = (it.spelled(&it.written(position.clone()))?, it.game(&position.clone().into())?);
    working.say("value", phrase!("The value of {} is {}.", written, value));
    Ok(working)
}
