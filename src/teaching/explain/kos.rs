//! The count and the temperature of a game with kos, worked as a Go player would.

use super::positions::Survey;
use super::working::positions::MOST_MOVES;
use super::working::theory::pieces;
use super::working::{Phrase, Working, phrase};
use crate::language::eval::{Interpreter, Run};
use crate::language::kinds::thermal::thermograph_of;
use crate::search::{Position, Provenance};
use crate::theory::number::RBig;
use crate::theory::short::Player;

fn moves(count: i64) -> Phrase {
    phrase!("{} more {}", RBig::from(count.abs()), if count.abs() == 1 { "move" } else { "moves" })
}

pub fn explain(it: &mut Interpreter, position: &Position, komaster: Option<Player>) -> Run<Working> {
    let graph_of = |it: &mut Interpreter, position: &Position| {
        thermograph_of(it, &position.clone().into(), Provenance::WRITTEN, komaster)
    };
    let (graph, mut survey) = (graph_of(it, position)?, Survey { it, working: Working::default() });
    survey.working.say(
        "ko",
        match komaster {
            None => {
                phrase!("Nobody has a ko threat, so a ko that is taken can be retaken only after a turn elsewhere.")
            }
            Some(master) => {
                phrase!("{} is komaster, and so may retake a ko at once, but must then play there again.", master)
            }
        },
    );
    let mut rows = vec![["player", "moves to", "count", "temperature"].map(Phrase::from).into(), Vec::new()];
    for player in Player::BOTH {
        for option in survey.it.search(|search| search.distinct_options(position, player))?.iter().take(MOST_MOVES) {
            let own = graph_of(survey.it, option)?;
            rows.push(vec![player.into(), survey.name(option)?, own.mean.into(), own.temperature.into()]);
        }
    }
    survey.working.show("options", phrase!("The count of a position is its mean. The moves lead to:"), "llrr", rows);
    let working = &mut survey.working;
    if graph.temperature <= RBig::ZERO {
        working.say("cold", phrase!("Nobody gains by playing here, so the count is {}.", graph.mean));
        return Ok(survey.working);
    }
    let rows = Player::BOTH.map(|player| vec![phrase!("{} starts:", player), pieces(&graph.walls[player as usize])]);
    working.show("walls", phrase!("If a move elsewhere is worth `t`, best play here comes to:"), "ll", rows.into());
    let [left, right] = graph.walls.each_ref().map(|wall| wall.segment_below(&graph.temperature));
    if left.slope == right.slope {
        let words = "Just below `t = {}` it does not matter who starts, but the count still depends on `t`: the mast is bent. One player \
                     can settle the ko, and may wait to do so. Above that temperature the count is {}.";
        working.say("mast", phrase!(words, graph.temperature, graph.mean));
        return Ok(survey.working);
    }
    let results = [left, right].map(|line| line.at(&RBig::ZERO));
    for ((player, line), result) in Player::BOTH.into_iter().zip([left, right]).zip(&results) {
        let spent = match line.slope {
            0 => phrase!("both have played as often, which is sente"),
            more => phrase!(
                "{} has played {} here than the other",
                if more < 0 { Player::Left } else { Player::Right },
                moves(more)
            ),
        };
        working.say(
            "result",
            phrase!(
                "Played at its own temperature with {} first, it ends with {}, and {}.",
                player,
                result.clone(),
                spent
            ),
        );
    }
    let (swing, tally) = (&results[0] - &results[1], RBig::from(right.slope - left.slope));
    let words = "The swing between these is {}, and they are {} moves apart. So each move is worth the swing divided by that, {}: the \
                 temperature. The count is the first result less Left's extra moves at that price, which is {}.";
    working.say("swing", phrase!(words, swing, tally, graph.temperature, graph.mean));
    Ok(survey.working)
}
