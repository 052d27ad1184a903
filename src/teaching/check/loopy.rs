//! How a wrong loopy game, or a wrong outcome with a draw, is wrong.

use crate::language::eval::{Interpreter, Run, Value};
use crate::language::kinds::draws::{Drawn, as_smith, fates_of};
use crate::language::kinds::loopy::{is_loopy, operand, with_theory};
use crate::search::loopy::smith::Smith;
use crate::theory::short::{Player, Relation};

pub(super) fn fault(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "is too small",
        Relation::Greater => "is too large",
        _ => "is confused with the expected one: neither is greater",
    }
}

/// There are none unless play with draws has something particular to say.
pub(super) fn differences(it: &mut Interpreter, subject: &str, answer: &Value, truth: &Value) -> Run<Vec<String>> {
    let pair = [answer, truth];
    if pair.iter().any(|side| is_loopy(side)) && pair.iter().all(|side| is_loopy(side) || side.is_short_game()) {
        return by_sides(it, subject, answer, truth);
    }
    if pair.iter().any(|side| side.as_object::<Drawn>().is_some())
        && let Some((given, right)) = fates_of(answer).zip(fates_of(truth))
    {
        let wrong = Player::BOTH.into_iter().filter(|&player| given[player as usize] != right[player as usize]);
        return Ok(wrong
            .map(|player| format!("{subject} is wrong about how play ends if {} starts", player.name()))
            .collect());
    }
    Ok(Vec::from_iter(match as_smith(answer).zip(as_smith(truth)) {
        Some((Smith::Finite(_), Smith::Infinite(_))) => Some(format!("{subject} is finite, and should not be")),
        Some((Smith::Infinite(_), Smith::Finite(_))) => Some(format!("{subject} is infinite, and should not be")),
        Some((Smith::Infinite(_), _)) => Some(format!("{subject} is rightly infinite, but lists the wrong values")),
        _ => None,
    }))
}

fn by_sides(it: &mut Interpreter, subject: &str, answer: &Value, truth: &Value) -> Run<Vec<String>> {
    let (answer, truth, mut reasons) = (operand(it, answer)?, operand(it, truth)?, Vec::new());
    if answer.is_stopper() && truth.is_stopper() {
        return Ok(reasons);
    }
    for (player, side) in Player::BOTH.into_iter().zip(["onside", "offside"]) {
        reasons.push(match with_theory(it, |theory, engine| theory.side_relation(engine, &answer, &truth, player))? {
            Relation::Equal => format!("the {side} of {subject} is as expected"),
            relation => format!("the {side} of {subject} {}", fault(relation)),
        });
    }
    Ok(reasons)
}
