//! A game in its own terms: moves by name, and the figures that a ruleset's `draw` can take.

use super::graphs::fault;
use super::play::{position_and_player, winning};
use super::{Call, Gives, Topic, function};
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::language::eval::value::collections::Map;
use crate::language::eval::{Value, display};
use crate::language::kinds::position::move_in_words;
use crate::language::render::Notation;
use crate::pictures::drawing::{Panel, Picture, figure, pieces};
use crate::rulesets::colouring::Mark;
use crate::search::boards::diagram::Figure;
use crate::search::boards::grid::Grid;
use crate::search::{Move, Position};
use crate::teaching::explain::Method;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use rustc_hash::{FxHashMap, FxHashSet};

pub static TOPIC: Topic = Topic {
    title: "Naming moves and drawing positions",
    functions: &[
        function("named_moves", &[("p", Type::Game), ("player?", Type::Player)], Type::Map)
            .says(
                "A map from the name of each move to the position that it leads to. A ruleset names its moves with \
                 `as`.",
            )
            .runs(|call| {
                let (position, player) = position_and_player(call)?;
                let moves = call.it.search(|search| search.moves(&position, player, true))?;
                by_name(call, &position, &moves)
            })
            .words("words options legal label")
            .gives(Gives::Members)
            .examples(&[
                ("keys(named_moves(chomp(2, 2)))", "[\"bite b1\", \"bite a2\", \"bite b2\"]"),
                ("named_moves(chomp(2, 2))[\"bite b2\"]", "chomp([2, 1])"),
            ]),
        function(
            "named_winning_moves",
            &[("p", Type::Game), ("player?", Type::Player), ("misere?", Type::Truth)],
            Type::Map,
        )
        .says(
            "A map from the name of each winning move to the position that it leads to. With `misere = true`, \
                 the last move loses.",
        )
        .runs(|call| {
            let (position, _, moves) = winning(call, true)?;
            by_name(call, &position, &moves)
        })
        .words("words best strategy label")
        .tagged(&Method::Moves)
        .gives(Gives::Members)
        .examples(&[
            ("keys(named_winning_moves(chomp(3, 3)))", "[\"bite b2\"]"),
            ("\"take 2 from the heap of 3\" in named_winning_moves(nim(3, 4, 5))", "true"),
        ]),
        function("cell_name", &[("cell", Type::Collection)], Type::Text)
            .says("A cell's column letter and row number, as a picture has them.")
            .runs(cell_name)
            .words("square coordinates label")
            .examples(&[("cell_name([3, 2])", "b3")]),
        function(
            "tiles",
            &[
                ("rows", Type::Either(&[Type::Natural, Type::Collection])),
                ("columns?", Type::Natural),
                ("poisoned?", Type::Collection),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of a rectangle of tiles, or of rows with the listed lengths. The cells in `poisoned` are \
                 marked.",
        )
        .runs(tiles)
        .words("draw cake chocolate bar partition ferrers young")
        .examples(&[("tiles(2, 5)", ""), ("tiles([4, 2, 1], poisoned = [[1, 1]])", "")]),
        function(
            "coins",
            &[("heads", Type::Collection), ("first?", Type::Natural), ("tails?", Type::Truth)],
            Type::Named("picture"),
        )
        .says(
            "A picture of coins, with heads at the listed places, which are numbers or `[row, column]` pairs. \
                 They are counted from `first`, by default 1. With `tails = false` the other places are empty.",
        )
        .runs(coins)
        .words("draw turning tails")
        .examples(&[("coins([2, 5])", ""), ("coins([[0, 1], [2, 2]], first = 0)", "")]),
        function("upright", &[("row", Type::Text)], Type::Named("picture"))
            .says(
                "A picture of a row of upright pieces, numbered from 1. Left's are `x`, Right's are `o`, and `.` is \
                 a gap.",
            )
            .runs(|call| match call.board(0, None)? {
                Grid { rows: 0 | 1, cells, .. } => Ok(picture(pieces::upright(&cells))),
                _ => Err(fault("upright pieces stand in one row", "`show` draws a board", 0, None)),
            })
            .words("draw dominoes strip")
            .examples(&[("upright(\"xoe.x\")", "")]),
        function(
            "coloured",
            &[("g", Type::Edges), ("blue?", Type::Collection), ("red?", Type::Collection)],
            Type::Named("picture"),
        )
        .says("A picture of a graph, with the listed vertices in Left's blue and in Right's red.")
        .runs(coloured)
        .also(&["colored"])
        .words("draw marked")
        .examples(&[("coloured(cycle(5), [1], [3, 4])", "")]),
    ],
};

fn picture(panel: Panel) -> Value {
    Picture(vec![panel]).into()
}

/// Where one name leads to several positions, the later ones are numbered.
pub(super) fn by_name(call: &mut Call, position: &Position, moves: &[Move]) -> Run<Value> {
    let options = call.it.search(|search| search.made_in(position, moves))?;
    call.it.reserve_values(moves.len().saturating_mul(24))?;
    let (mut entries, mut seen, mut uses) = (Vec::new(), FxHashSet::default(), FxHashMap::<String, usize>::default());
    for (one, option) in moves.iter().zip(options) {
        let name = move_in_words(call.it, position, one)?;
        call.it.engine.budget.spend(1 + name.len() / 64)?;
        if seen.insert((name.clone(), option.clone())) {
            let mut key = name.clone();
            while uses.contains_key(&key) {
                let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_default();
                key = format!("{name} ({count})");
            }
            uses.insert(key.clone(), 1);
            entries.push((Value::from(key), call.written(option)));
        }
    }
    Ok(Map::value(entries.into_iter().collect()))
}

/// A row and a column, neither of them less than `first`.
fn cell(value: &Value, first: &UBig) -> Option<[UBig; 2]> {
    super::library_arguments::row_and_column(value).filter(|cell| cell.iter().all(|place| place >= first))
}

fn cell_name(call: &mut Call) -> Run<Value> {
    let refusal = |message: &str| fault(message, "`[1, 2]` is b1", 0, None);
    let [row, column] =
        cell(&call.arguments[0], &UBig::ONE).ok_or_else(|| refusal("a cell is a row and a column, counted from 1"))?;
    let column = usize::try_from(column).map_err(|_| refusal("this column is too far out to have letters"))?;
    let row = display::text(call.it, &row.into(), Notation::Text)?;
    Ok((Grid::column_name(column - 1) + &row).into())
}

/// Each item of a collection, converted.
fn each<T>(call: &Call, index: usize, wanted: &str, convert: impl Fn(&Value) -> Option<T>) -> Run<Vec<T>> {
    call.read(index, wanted, |items| items.is_collection().then_some(()))?;
    let items = call.items(index)?;
    call.it.engine.budget.reserve(items.len().saturating_mul(size_of::<T>()))?;
    let converted = |(member, item): (usize, &Value)| {
        call.it.handle(item)?;
        let message = || format!("`{}` needs {wanted}", call.builtin.name);
        convert(item).ok_or_else(|| fault(message(), &format!("see item {}", member + 1), index, Some(member)))
    };
    items.iter().enumerate().map(converted).collect()
}

fn tiles(call: &mut Call) -> Run<Value> {
    let (lengths, rows) = match call.optional(1, Call::natural)? {
        Some(columns) => (vec![columns; call.count(0)?.min(pieces::SIDE)], call.natural(0)?),
        None => {
            let lengths = each(call, 0, "the lengths of rows, or numbers of rows and columns", Value::as_natural)?;
            let rows = lengths.len().into();
            (lengths, rows)
        }
    };
    let is_tile = |[row, column]: &[UBig; 2]| {
        let length = usize::try_from(row).ok().and_then(|row| lengths.get(row - 1)).or(lengths.last());
        *row <= rows && length.is_some_and(|length| column <= length)
    };
    let poisoned = match call.given(2) {
        Some(_) => each(call, 2, "a list of cells that have tiles", |item| cell(item, &UBig::ONE).filter(is_tile))?,
        None => Vec::new(),
    };
    Ok(picture(pieces::tiles(&call.it.engine, &lengths, &rows, &poisoned)?))
}

fn coins(call: &mut Call) -> Run<Value> {
    let first = call.optional(1, Call::natural)?.unwrap_or(UBig::ONE);
    let wanted = format!("the places of the heads, from {first}, as numbers or else as pairs");
    let is_grid = call.arguments[0].part(0).is_some_and(|head| matches!(head, Value::List(_)));
    let place = |head: &Value| match is_grid {
        true => cell(head, &first),
        false => Some([first.clone(), head.as_natural().filter(|place| *place >= first)?]),
    };
    let heads = each(call, 0, &wanted, place)?;
    Ok(picture(pieces::coins(
        &call.it.engine,
        &heads,
        &first,
        [is_grid, call.optional(2, Call::flag)? != Some(false)],
    )?))
}

fn coloured(call: &mut Call) -> Run<Value> {
    let graph = call.graph(0)?;
    let mut marks = vec![Mark::Blank; graph.order()];
    for (index, player) in (1..).zip(Player::BOTH).filter(|&(index, _)| call.given(index).is_some()) {
        for vertex in call.vertices(&graph, index)? {
            if std::mem::replace(&mut marks[vertex], Mark::Coloured(player)) != Mark::Blank {
                return Err(fault("a vertex is both blue and red", "list it once", index, None));
            }
        }
    }
    Ok(picture(figure::figure(&Figure::Graph(&graph, &marks))))
}
