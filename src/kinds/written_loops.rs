//! The values of brackets that are written with `pass` or labels.

use super::loopy::Draft;
use crate::eval::compile::loopy::{Move, Written};
use crate::eval::{Interpreter, Run, Value};
use crate::theory::loopy::Target;
use crate::theory::short::Player;

pub fn value(it: &mut Interpreter, written: &Written) -> Run<Value> {
    value_at(it, written, 0)
}

/// The value of one pair of the brackets.
pub fn value_at(it: &mut Interpreter, written: &Written, start: usize) -> Run<Value> {
    let mut draft = Draft::default();
    let nodes: Vec<u32> = written.iter().map(|_| draft.add_node()).collect();
    for (&from, sides) in nodes.iter().zip(written) {
        for player in Player::BOTH {
            for option in &sides[player as usize] {
                it.engine.budget.tick()?;
                match option {
                    Move::Node(to) => draft.add_move(from, player, Target::Node(nodes[*to as usize])),
                    Move::Value(value) => draft.add_value(it, from, player, value)?,
                }
            }
        }
    }
    draft.value(it, nodes[start])
}
