//! Saying a move.

use crate::eval::Interpreter;
use crate::eval::failure::Run;
use crate::eval::output::display;
use crate::position::{Move, Position, Shape};
use crate::render::{Notation, Writer};
use itertools::Itertools;

const NAME_BYTES: usize = 100;

/// Whether the position is heaps of one game, where a move's words name the heap.
fn is_heaps_of_one_game(position: &Position) -> bool {
    let game = |summand: &Position| match summand.shape() {
        Shape::Rules(rules) => Some(rules.written()).filter(|written| written.is_heap).map(|written| written.ruleset),
        _ => None,
    };
    matches!(position.summands().iter().map(game).all_equal_value(), Ok(Some(_)))
}

impl Interpreter {
    /// The move as a command: in the game's own terms if it has any, and with the summand if that is in doubt.
    pub(in crate::eval) fn move_in_words(&self, position: &Position, chosen: &Move, notation: Notation) -> Run<String> {
        let name = |position: &Position| {
            let value = self.written(position.clone());
            Writer::shortened(&self.engine, notation, NAME_BYTES, |writer| display::write(writer, &value))
                .map(|(text, _)| text)
        };
        let is_sum = position.summands().len() > 1;
        let words = match &chosen.words {
            Some(words) if !is_sum || is_heaps_of_one_game(position) => return Ok(words.clone()),
            Some(words) => words.clone(),
            None if is_sum => {
                format!("move from {} to {}", name(&position.summands()[chosen.summand])?, name(&chosen.to)?)
            }
            None => return Ok(format!("move to {}", name(&chosen.to)?)),
        };
        Ok(format!("{words} in part {}", chosen.summand + 1))
    }
}
