//! The built-in games that loop, and how long play lasts.

use super::graphs::fault;
use super::library_arguments::row_and_column;
use super::play::position_and_player;
use super::{Call, Topic, function};
use crate::language::eval::types::Type;
use crate::language::eval::{Run, Value};
use crate::language::kinds::infinity;
use crate::platform::support::sort::sorted;
use crate::rulesets::backsliding::Backsliding;
use crate::rulesets::fox_and_geese::{Cell, FoxAndGeese, USUAL_WIDTH};
use crate::search::Position;
use crate::teaching::explain::Method;

/// No row, width or reach of Fox and Geese is larger, so that a board can be drawn.
const LARGEST_BOARD: u32 = 1000;

pub static TOPIC: Topic = Topic {
    title: "Loopy rulesets",
    functions: &[
        function(
            "remoteness",
            &[("p", Type::Game), ("player?", Type::Player)],
            Type::Either(&[Type::Natural, Type::Game]),
        )
        .says(
            "How many moves are left if the winner hurries and the loser delays. It is odd if the player who \
                 starts wins, even if the other does, and `inf` for a draw.",
        )
        .runs(|call| {
            let (position, player) = position_and_player(call)?;
            let moves = call.it.search(|search| search.remoteness(&position, player))?.moves();
            Ok(moves.map_or_else(infinity::positive, |moves| Value::Integer(moves.into())))
        })
        .words("length draw retrograde steinhaus")
        .tagged(&Method::Remoteness)
        .examples(&[("remoteness(nim(2, 2))", "4"), ("remoteness(on + nim(1), right)", "2")]),
        function("backsliding_toads_and_frogs", &[("board", Type::Board)], Type::Position)
            .says("Toads and Frogs in which an animal may also step back into an empty cell.")
            .runs(|call| Ok(Position::new(Backsliding(call.roomy_board("tf.#")?)).into()))
            .examples(&[("backsliding_toads_and_frogs(\"TT..FF\")", "*")]),
        function(
            "fox_and_geese",
            &[
                ("geese", Type::Collection),
                ("fox", Type::Collection),
                ("width?", Type::Natural),
                ("reach?", Type::Natural),
            ],
            Type::Position,
        )
        .says(
            "Fox and Geese. A cell is `[row, column]` with an even sum; row 1 is at the bottom, and there is no \
                 top edge. Left moves a goose a step diagonally down, and Right moves the fox up to `reach` steps \
                 along any diagonal. The width is 8 and the reach 1, unless they are given.",
        )
        .runs(fox_and_geese)
        .examples(&[("fox_and_geese([[2, 4], [3, 3], [3, 5]], [2, 6], width = 6)", "2over")]),
    ],
};

fn fox_and_geese(call: &mut Call) -> Run<Value> {
    let measure = |index, usual| match call.given(index) {
        Some(_) => call.read(index, &format!("a number from 1 to {LARGEST_BOARD}"), |size| {
            u32::try_from(size.as_natural()?).ok().filter(|size| (1..=LARGEST_BOARD).contains(size))
        }),
        None => Ok(usual),
    };
    let (width, reach) = (measure(2, USUAL_WIDTH)?, measure(3, 1)?);
    let cell = |value: &Value, index, member| -> Run<Cell> {
        let refusal = |message: &str, help: &str| fault(message, help, index, member);
        let cell = row_and_column(value).ok_or_else(|| {
            refusal("a cell is a row and a column", "write it like `fox_and_geese([[3, 1], [3, 3]], [1, 1])`")
        })?;
        match cell.map(|place| u32::try_from(place).unwrap_or(u32::MAX)) {
            [row, column] if !(1..=LARGEST_BOARD).contains(&row) || !(1..=width).contains(&column) => {
                let help = format!("rows run from 1 to {LARGEST_BOARD}, and columns from 1 to the width, {width}");
                Err(refusal("this cell is off the board", &help))
            }
            [row, column] if (row + column) % 2 == 1 => {
                Err(refusal("the animals stand only on dark cells", "a row and its column must have an even sum"))
            }
            cell => Ok(cell),
        }
    };
    let geese = call.items(0)?;
    let geese = geese.iter().enumerate().map(|(member, goose)| cell(goose, 0, Some(member)));
    let (geese, fox) = (sorted(geese.collect::<Run<Vec<_>>>()?), cell(&call.arguments[1], 1, None)?);
    if geese.contains(&fox) || geese.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(fault("two animals stand on one cell", "give each its own", 0, None));
    }
    Ok(Position::new(FoxAndGeese { geese, fox, width, reach }).into())
}
