//! Drawing pictures.

use super::arguments::blame;
use super::{Call, Topic, function};
use crate::eval::Value;
use crate::eval::failure::{Run, fail};
use crate::explain::Method;
use crate::number::RBig;
use crate::pictures::positions::{self, Labels};
use crate::pictures::{plot, thermographs};

pub static TOPIC: Topic = Topic {
    title: "Pictures",
    guarded: false,
    functions: &[
        function(
            "thermograph",
            &["games..."],
            "A picture of the walls and mast of a game, or of several on the same axes, with larger values to the \
             left.",
            |call| {
                let (values, last) = (call.spread()?, call.rest.len().saturating_sub(1));
                if values.is_empty() || values.len() > MOST_GAMES {
                    return fail(format!("`thermograph` draws from 1 to {MOST_GAMES} games, not {}", values.len()));
                }
                let games = values.iter().enumerate().map(|(index, value)| blame(index.min(last), call.it.game(value)));
                let games = games.collect::<Run<Vec<_>>>()?;
                thermographs(&call.it.engine, &games)
            },
        )
        .words("draw temperature wall mast")
        .tagged(&Method::Temperature)
        .examples(&[("thermograph({4 | {2 | 0}})", ""), ("thermograph(+-1, {3 | 0})", "")]),
        function("show", &["p"], "A picture of a position, a board or a graph, which says who plays what.", |call| {
            Ok(blame(0, positions::shown(call.it, &call.arguments[0]))?.into())
        })
        .words("draw display diagram")
        .examples(&[("show(domineering(\"..#|...\"))", ""), ("show(nim(3, 4, 5) + hackenbush(\"BR\"))", "")]),
        function(
            "tree",
            &["G", "depth?", "labels?"],
            "A picture of the game tree, with Left's moves leaning left. Without a depth it has as many levels as \
             are easy to read. `labels` is \"value\", \"outcome\" or \"position\".",
            tree,
        )
        .words("draw game")
        .examples(&[("tree(^*)", ""), ("tree(nim(1, 2), 2, labels = \"outcome\")", "")]),
        function(
            "plot",
            &["list", "start?"],
            "A picture of numbers or nimbers against their places, counted from `start` or 1; or of `[x, y]` pairs, \
             or a dict.",
            |call: &mut Call| {
                let start = call.optional(1, Call::number)?.unwrap_or(RBig::ONE);
                blame(0, plot(call.it, &call.arguments[0], start))
            },
        )
        .words("draw chart sequence scatter")
        .examples(&[("plot([kayles(n) for n in 0..60], start = 0)", "")]),
    ],
};

/// Each has a letter.
const MOST_GAMES: usize = 26;

fn tree(call: &mut Call) -> Run<Value> {
    let (root, depth) = (call.position(0)?, call.optional(1, Call::count)?);
    let labels = match call.optional(2, Call::text)?.as_deref() {
        None | Some("value") => Labels::Value,
        Some("outcome") => Labels::Outcome,
        Some("position") => Labels::Position,
        Some(_) => return blame(2, fail("`labels` is \"value\", \"outcome\" or \"position\"")),
    };
    Ok(positions::tree(call.it, root, depth, labels)?.into())
}
