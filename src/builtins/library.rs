//! The ways in to the games of `library/`: reading their arguments.

use super::arguments::blame;
use super::library_theorems::{
    corners_value, lasker_value, lowest_bit, northcott_value, odious, over_heads, row_and_column,
};
use super::{Call, Topic, function};
use crate::eval::Value;
use crate::eval::failure::{Run, fail, fail_with_help};
use crate::eval::scripted::Theorem;
use crate::number::UBig;
use crate::position::Position;
use crate::position::grid::{EMPTY, Grid};
use itertools::Itertools;

pub static TOPIC: Topic = Topic {
    title: "Games from the library",
    guarded: false,
    functions: &[
        function(
            "wythoff",
            &["a", "b"],
            "Wythoff's game: take any number of counters from one heap, or the same number from both.",
            on_naturals,
        )
        .also(&["wythoffs_game", "wythoff_nim"])
        .words("queen")
        .examples(&[
            ("outcome(wythoff(3, 5))", "P"),
            ("winning_moves(wythoff(2, 3))", "{wythoff(2, 1), wythoff(1, 2)}"),
        ]),
        function(
            "cutcake",
            &["rows", "columns"],
            "Cutcake: Left cuts a cake in two between columns, and Right between rows.",
            on_naturals,
        )
        .examples(&[("cutcake(2, 8)", "3")]),
        function(
            "maundy_cake",
            &["rows", "columns"],
            "Maundy Cake: Left cuts a cake into equal pieces between columns, and Right between rows.",
            on_naturals,
        )
        .examples(&[("maundy_cake(1, 4)", "3")]),
        function(
            "chomp",
            &["rows", "columns?"],
            "Chomp: eat a square, with all those below it and to its right, but not the poisoned one at the top left. \
             The bar is a rectangle, or a list of its rows' lengths.",
            chomp,
        )
        .words("chocolate")
        .examples(&[("winning_moves(chomp(3, 3))", "{chomp([3, 1, 1])}"), ("outcome(chomp([3, 2]))", "P")]),
        function(
            "fibonacci_nim",
            &["n", "limit?"],
            "Fibonacci Nim: take at most twice what was last taken. \
             The first move takes at most `limit`, by default all but one counter.",
            on_naturals,
        )
        .examples(&[("winning_moves(fibonacci_nim(20))", "{fibonacci_nim(18, 4)}")]),
        function(
            "laskers_nim",
            &["heaps..."],
            "Lasker's Nim: take any number of counters from a heap, or split it in two.",
            laskers_nim,
        )
        .also(&["lasker_nim"])
        .examples(&[("laskers_nim(3)", "*4")]),
        function(
            "northcott",
            &["board"],
            "Northcott's game: slide your piece along its row towards the other. \
             Each row has one `x`, Left's, and one `o`. Retreats, which never help, are left out.",
            |call| on_board(call, ".xo", Some(northcott_value)),
        )
        .also(&["northcotts_game"])
        .examples(&[("northcott(\"x..o|.x.o\")", "*3")]),
        function(
            "toppling_dominoes",
            &["row"],
            "Toppling Dominoes: push a domino over, with all those on one side of it. \
             Left pushes `x` (or `L`, `B`), Right `o` (or `R`), and either player `e` (or `G`).",
            |call| on_board(call, "xoelbrg", None),
        )
        .examples(&[("toppling_dominoes(\"xox\")", "1/2")]),
        function(
            "konane",
            &["board"],
            "Konane: capture by jumping along a row or column, once or more in one direction. Left has `x`, and \
             Right `o`.",
            |call| on_board(call, ".#xo", None),
        )
        .examples(&[("konane(\"xo.o.\")", "1")]),
        function(
            "fission",
            &["board"],
            "Fission: a stone `x` splits into the two empty cells beside it, for Left vertically and for Right \
             horizontally.",
            |call| on_board(call, ".#x", None),
        )
        .examples(&[("fission(\".|x|.\")", "1")]),
        function(
            "nogo",
            &["board", "columns?"],
            "NoGo: place a stone so that every group still touches an empty cell. \
             Left has `x`, and Right `o`. Two numbers give an empty board.",
            |call| match call.optional(1, Call::count)? {
                Some(columns) => {
                    let board = Grid::empty(&call.it.engine.budget, call.count(0)?, columns)?;
                    position(call, None, vec![board.to_string().as_str().into()])
                }
                None => on_board(call, ".#xo", None),
            },
        )
        .examples(&[("nogo(1, 3)", "+-1"), ("nogo(\"xx.|o..\")", "+-1")]),
        function(
            "node_kayles",
            &["graph"],
            "Node Kayles, on a graph or a list of edges: choose a vertex, and delete it and its neighbours.",
            |call| {
                let pieces = blame(0, position(call, None, vec![call.arguments[0].clone()]))?;
                Ok(call.it.position(&pieces)?.into())
            },
        )
        .examples(&[("node_kayles(path(5))", "*3")]),
        function(
            "partizan_subtraction",
            &["left", "right", "n"],
            "A heap of `n` counters, from which each player may take the amounts in their own list.",
            |call| position(call, None, vec![naturals(call, 0)?.into(), naturals(call, 1)?.into(), natural(call, 2)?]),
        )
        .also(&["partisan_subtraction"])
        .examples(&[("partizan_subtraction([1, 3], [2, 3], 2)", "{1|0}")]),
        function(
            "turning_turtles",
            &["heads..."],
            "Turning Turtles: turn a head to tails, and perhaps one coin to its left. \
             Give a row such as `\"THH\"`, or the places of the heads, from 1.",
            |call| on_coins(call, 1, |_, heads| Ok(over_heads(heads, UBig::clone))),
        )
        .words("coins")
        .examples(&[("turning_turtles(\"THTTH\")", "*7")]),
        function(
            "mock_turtles",
            &["heads..."],
            "Mock Turtles: turn a head to tails, and up to two coins to its left. \
             Give a row such as `\"THH\"`, or the places of the heads, from 0.",
            |call| on_coins(call, 0, |_, heads| Ok(over_heads(heads, odious))),
        )
        .words("coins")
        .examples(&[("[grundy(mock_turtles(n)) for n in 0..5]", "[1, 2, 4, 7, 8, 11]")]),
        function(
            "ruler",
            &["heads..."],
            "Ruler: turn a run of coins, the last of them from heads to tails. \
             Give a row such as `\"THH\"`, or the places of the heads, from 1.",
            |call| on_coins(call, 1, |_, heads| Ok(over_heads(heads, lowest_bit))),
        )
        .words("coins")
        .examples(&[("[grundy(ruler(n)) for n in 1..8]", "[1, 2, 1, 4, 1, 2, 1, 8]")]),
        function(
            "turning_corners",
            &["heads", "column?"],
            "Turning Corners: turn the corners of a rectangle, the bottom right one from heads to tails. \
             Give a board of `H` and `T`, a list of heads as `[row, column]` from 0, or one head's row and column.",
            turning_corners,
        )
        .words("coins")
        .examples(&[("turning_corners(4, 4)", "*6"), ("turning_corners(\"TT|TH\")", "*")]),
    ],
};

fn position(call: &mut Call, theorem: Option<Theorem>, arguments: Vec<Value>) -> Run<Value> {
    super::library_files::library_position(call.it, call.builtin.name, theorem, arguments)
}

fn natural(call: &Call, index: usize) -> Run<Value> {
    call.natural(index).map(Value::from)
}

fn naturals(call: &Call, index: usize) -> Run<Vec<Value>> {
    const WANTED: &str = "a list of natural numbers";
    call.read(index, WANTED, |list| list.is_collection().then_some(()))?;
    let items = call.items(index)?;
    match items.iter().find(|item| item.as_natural().is_none()) {
        Some(other) => Err(call.needs("natural numbers in its list", other, index)),
        None => Ok(items.to_vec()),
    }
}

fn on_naturals(call: &mut Call) -> Run<Value> {
    let given = (0..call.arguments.len()).filter_map(|index| call.optional(index, natural).transpose());
    let arguments = given.collect::<Run<_>>()?;
    position(call, None, arguments)
}

fn on_board(call: &mut Call, allowed: &str, theorem: Option<Theorem>) -> Run<Value> {
    let board = if allowed.contains(EMPTY) { call.roomy_board(allowed) } else { call.board(0, Some(allowed)) };
    let board = board?.to_string();
    blame(0, position(call, theorem, vec![board.as_str().into()]))
}

fn chomp(call: &mut Call) -> Run<Value> {
    let rows = match call.optional(1, natural)? {
        Some(width) => {
            call.it.reserve_values(call.count(0)?)?;
            vec![width; call.count(0)?]
        }
        None => naturals(call, 0)?,
    };
    position(call, None, vec![rows.into()])
}

fn laskers_nim(call: &mut Call) -> Run<Value> {
    let mut heaps = Vec::new();
    for size in call.spread_as("heap sizes that are natural numbers", Value::as_natural)? {
        if !size.is_zero() {
            let heap = position(call, Some(lasker_value), vec![size.into()])?;
            heaps.push(call.it.position(&heap)?);
        }
    }
    Ok(Position::sum(heaps).into())
}

/// The rows and columns, from 0, of the heads on a board of coins, and how many rows it has.
fn heads_on_board(call: &mut Call) -> Run<(Vec<[usize; 2]>, usize)> {
    let board = call.board(0, Some("ht"))?;
    let heads = board.cells.iter().positions(|&coin| coin == 'h');
    Ok((heads.map(|cell| [cell / board.columns, cell % board.columns]).collect(), board.rows))
}

/// The heads in order. A place given twice is more likely a slip than two coins that cancel.
fn in_order<T: Ord>(mut heads: Vec<T>) -> Run<impl Iterator<Item = T>> {
    heads.sort();
    if heads.windows(2).any(|pair| pair[0] == pair[1]) {
        return fail("the same coin is listed twice");
    }
    Ok(heads.into_iter())
}

/// A row of coins whose places are numbered from `first`.
fn on_coins(call: &mut Call, first: usize, theorem: Theorem) -> Run<Value> {
    let places = if let [row @ Value::Text(_)] = &call.rest[..] {
        call.arguments[0] = row.clone();
        let (heads, rows) = heads_on_board(call)?;
        if rows > 1 {
            return fail_with_help("this game has one row of coins", "for several, add the positions with `+`");
        }
        heads.into_iter().map(|[_, column]| UBig::from(column + first)).collect()
    } else {
        let wanted = format!("a row such as \"THH\", or the places of the heads, from {first}");
        let places = call.spread_as(&wanted, Value::as_natural)?;
        if places.iter().any(|place| *place < UBig::from(first)) {
            return fail(format!("`{}` numbers its coins from {first}", call.builtin.name));
        }
        places
    };
    position(call, Some(theorem), vec![in_order(places)?.map(Value::from).collect()])
}

fn turning_corners(call: &mut Call) -> Run<Value> {
    let heads = match (&call.arguments[0], call.optional(1, Call::natural)?) {
        (_, Some(column)) => vec![[call.natural(0)?, column]],
        (Value::Text(_), _) => heads_on_board(call)?.0.into_iter().map(|head| head.map(UBig::from)).collect(),
        _ => call.read(0, "a board such as \"TT|TH\", or a list of heads such as [[1, 2], [3, 3]]", |heads| {
            call.it.items(heads).ok()?.iter().map(row_and_column).collect()
        })?,
    };
    let heads = in_order(heads)?.map(|head| head.into_iter().map(Value::from).collect::<Value>());
    position(call, Some(corners_value), vec![heads.collect()])
}
