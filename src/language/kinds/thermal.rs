//! The thermograph of a value: a short game, a scoring game, or a game with kos.

use super::loopy::is_loopy;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::search::loopy::Obstacle;
use crate::search::{Position, Provenance};
use crate::theory::short::Player;
use crate::theory::short::thermograph::Thermograph;

const CYCLE_SHOWN: usize = 8;

/// The position, if the value is loopy.
pub fn loopy_position(it: &mut Interpreter, value: &Value, road: Provenance) -> Run<Option<Position>> {
    let is_loopy = is_loopy(value) || matches!(value, Value::Position(position) if position.is_loopy());
    is_loopy.then(|| it.position_from(value, road)).transpose()
}

pub fn thermograph_of(
    it: &mut Interpreter,
    value: &Value,
    road: Provenance,
    komaster: Option<Player>,
) -> Run<Thermograph> {
    if let Some(position) = value.as_scoring() {
        return it.search(|search| search.scoring_thermograph(position));
    }
    let obstacle = match loopy_position(it, value, road)? {
        Some(position) => match it.search(|search| search.ko_thermograph(&position, komaster))? {
            Ok(graph) => return Ok(graph),
            Err(obstacle) => Some(obstacle),
        },
        None => None,
    };
    // Whoever wins with a short value never needs to repeat a position, so no cycle matters then.
    match (it.game(value), obstacle) {
        (Err(failure), Some(Obstacle::Reduced(provenance))) if failure.is(Severity::Error) => Err(it.refusal_saying(
            provenance,
            "a game with kos is read as it was written, but this has been reduced as in normal play",
            "write `form(...)` around it where it is made, as in `K = form(a{1 | {a | 0}})` or `G = form({5 | K})`, and save it as `written(K)`; a game with any other cycle has no temperature",
        )),
        (Err(failure), Some(Obstacle::Cycle(cycle))) if failure.is(Severity::Error) => {
            let shown = |position: &Position| display::shortened(it, &it.written(position.clone()), 60);
            let onward = cycle.iter().zip(cycle.iter().cycle().skip(1)).take(CYCLE_SHOWN);
            let mut steps = Vec::from_iter(onward.map(|((_, mover), (to, _))| format!("{} moves to {}", mover.name(), shown(to))));
            steps.extend((cycle.len() > CYCLE_SHOWN).then(|| format!("and so on, for {} moves in all", cycle.len())));
            let error = Diagnostic::new(format!("this game has a cycle that is no ko: from {}, {}", shown(&cycle[0].0), steps.join(", ")));
            let help = "a temperature is defined only where each cycle has two moves, one by each player; for two separate kos, \
                        ask about each alone, and add their means";
            Err(error.help(help).into())
        }
        (game, _) => Ok(it.engine.thermograph(game?)?),
    }
}
