//! What users' rulesets do with boards and graphs. These run in inner loops, so a tidy board is read in place.

use super::graphs::fault;
use super::{Call, Topic, function};
use crate::eval::compile::in_place::InPlace;
use crate::eval::failure::Run;
use crate::eval::value::collections::Text;
use crate::eval::{Interpreter, Value};
use crate::position::grid::{BLOCKED, Grid, is_plain, tidy_width};
use smallvec::SmallVec;
use std::sync::Arc;

pub static TOPIC: Topic = Topic {
    title: "Writing rulesets",
    functions: &[
        function("board", &["m", "n"], "The empty board with m rows and n columns.", |call| {
            Ok(Grid::empty(&call.it.engine.budget, call.count(0)?, call.count(1)?)?.to_string().into())
        })
        .examples(&[("board(2, 3)", "...|...")]),
        function(
            "cells",
            &["b", "chars?"],
            "The cells that hold one of the characters, or else all cells, in reading order.",
            cells,
        )
        .words("squares find")
        .examples(&[("cells(\"X.|ox\", \"x\")", "[[1, 1], [2, 2]]"), ("cells(\"é_\", \".\")", "[[1, 2]]")]),
        function(
            "at",
            &["b", "cell"],
            "The character in a cell, with `x` and `o` in lower case; `#` anywhere off the board.",
            |call| {
                let board = Board::read(call)?;
                let cell = board.index_of(coordinates(&call.arguments[1], None)?);
                Ok(cell.map_or(BLOCKED, |cell| board.at(cell)).into())
            },
        )
        .examples(&[
            ("at(\"..|O.\", [2, 1])", "o"),
            ("at(\"..|o.\", [0, 1])", "#"),
            ("at(\"T F\", [1, 2])", "F"),
        ]),
        function(
            "put",
            &["b", "cells", "char"],
            "A copy of a board with a character in each of the listed cells.",
            put,
        )
        .words("place")
        .tagged(&InPlace(put_in_place))
        .examples(&[("put(\"..|..\", [[1, 2], [2, 1]], \"x\")", ".x|x."), ("put(\"..\", [[1, 1]], \"♞\")", "♞.")]),
        function(
            "neighbors",
            &["x", "u"],
            "The vertices of a graph that are adjacent to u, or the cells of a board that share a side with it.",
            neighbors,
        )
        .also(&["neighbours"])
        .examples(&[("neighbors(cycle(4), 1)", "[2, 4]"), ("neighbors(\"..|..\", [1, 2])", "[[1, 1], [2, 2]]")]),
        function("components", &["x", "us"], "The listed cells or vertices, divided into connected lists.", components)
            .words("regions groups")
            .examples(&[
                ("components(path(4), [1, 2, 4])", "[[1, 2], [4]]"),
                ("components(\"...\", [[1, 1], [1, 3]])", "[[[1, 1]], [[1, 3]]]"),
            ]),
        function(
            "restrict",
            &["x", "us"],
            "The subgraph on the listed vertices, or the board cropped to the listed cells with all others blocked.",
            restrict,
        )
        .words("induced crop")
        .examples(&[
            ("restrict(path(4), [2, 3])", "graph([2, 3], [[2, 3]])"),
            ("restrict(\".x.|..o\", [[1, 2], [2, 3]])", "x#|#o"),
        ]),
    ],
};

enum Contents {
    /// ASCII, spelled just as it would be printed.
    Tidy(Arc<Text>),
    Parsed(Vec<char>),
}

struct Board {
    rows: usize,
    columns: usize,
    contents: Contents,
}

fn folded(content: char) -> char {
    if matches!(content, 'X' | 'O') { content.to_ascii_lowercase() } else { content }
}

/// [`tidy_width`], which looks at a board only once.
fn noted_width(text: &Text) -> Option<usize> {
    if text.columns.get() == 0 {
        text.columns.set(tidy_width(text.as_str().as_bytes())? as u64);
    }
    Some(text.columns.get() as usize)
}

impl Board {
    /// The first argument.
    fn read(call: &mut Call) -> Run<Board> {
        if let Value::Text(text) = &call.arguments[0]
            && let Some(columns) = noted_width(text)
        {
            let rows = (text.as_str().len() + 1) / (columns + 1);
            return Ok(Board { rows, columns, contents: Contents::Tidy(text.clone()) });
        }
        let Grid { rows, columns, cells } = call.board(0, None)?;
        Ok(Board { rows, columns, contents: Contents::Parsed(cells.into_iter().map(folded).collect()) })
    }

    fn at(&self, [row, column]: [usize; 2]) -> char {
        match &self.contents {
            Contents::Tidy(text) => text.as_str().as_bytes()[row * (self.columns + 1) + column].into(),
            Contents::Parsed(cells) => cells[row * self.columns + column],
        }
    }

    /// The row and column from 0, if the cell is on the board.
    fn index_of(&self, cell: [i64; 2]) -> Option<[usize; 2]> {
        within([self.rows, self.columns], cell)
    }

    fn cells(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| [row, column]))
    }

    fn grid(&self) -> Grid {
        Grid { rows: self.rows, columns: self.columns, cells: self.cells().map(|cell| self.at(cell)).collect() }
    }

    /// The cells in the second argument, as a [`Grid`] numbers them.
    fn listed(&self, call: &Call) -> Run<SmallVec<[usize; 16]>> {
        let number = |(member, cell): (usize, &Value)| {
            let [row, column] = coordinates(cell, Some(member))?;
            let [row, column] = self.index_of([row, column]).ok_or_else(|| {
                let help = format!("rows go from 1 to {}, and columns from 1 to {}", self.rows, self.columns);
                fault(format!("the cell [{row}, {column}] is off the board"), &help, 1, Some(member))
            })?;
            Ok(row * self.columns + column)
        };
        call.items(1)?.iter().enumerate().map(number).collect()
    }
}

fn within([rows, columns]: [usize; 2], [row, column]: [i64; 2]) -> Option<[usize; 2]> {
    let from_zero = |from_one: i64, count| usize::try_from(from_one).ok()?.checked_sub(1).filter(|&at| at < count);
    Some([from_zero(row, rows)?, from_zero(column, columns)?])
}

/// A cell that is the second argument, or a member of it.
fn coordinates(cell: &Value, member: Option<usize>) -> Run<[i64; 2]> {
    let coordinate = |value: &Value| match value {
        Value::Integer(n) => Some(*n),
        // One too large for a word is off every board.
        other => other.as_integer().map(|_| i64::MAX),
    };
    if let Value::List(pair) = cell
        && let [row, column] = &pair[..]
        && let (Some(row), Some(column)) = (coordinate(row), coordinate(column))
    {
        return Ok([row, column]);
    }
    let help = if member.is_some() { "a list of one cell is written `[[1, 2]]`" } else { "write it like `[1, 2]`" };
    Err(fault("a cell is a row and a column, both integers", help, 1, member))
}

fn cell_value(cell: [usize; 2]) -> Value {
    crate::kinds::graph::cell(cell.map(|from_zero| from_zero as i64 + 1))
}

/// The characters in an argument, as a board would hold them.
fn characters(call: &Call, index: usize) -> Run<SmallVec<[char; 8]>> {
    let of_text = |value: &Value| match value {
        Value::Text(text) if noted_width(text) == Some(text.as_str().len()) => {
            Ok(text.as_str().chars().collect::<SmallVec<[char; 8]>>())
        }
        Value::Text(text) => {
            let rows = text.as_str().split(['|', '\n', '\r']).filter_map(|row| Grid::parse(row, None).ok());
            Ok(rows.flat_map(|row| row.cells).map(folded).collect())
        }
        other => Err(call.needs("characters in quotes", other, index)),
    };
    match &call.arguments[index] {
        Value::List(_) | Value::Set(_) => {
            let texts = call.items(index)?;
            call.it.engine.budget.reserve(texts.iter().map(|text| 8 * text.bulk()).sum())?;
            Ok(texts.iter().map(of_text).collect::<Run<Vec<_>>>()?.into_iter().flatten().collect())
        }
        other => of_text(other),
    }
}

fn cells(call: &mut Call) -> Run<Value> {
    let (board, mut wanted) = (Board::read(call)?, call.optional(1, characters)?);
    wanted.iter_mut().for_each(|wanted| wanted.sort_unstable());
    call.it.reserve_values((board.rows * board.columns).saturating_mul(8))?;
    let is_wanted =
        |cell: &[usize; 2]| wanted.as_ref().is_none_or(|wanted| wanted.binary_search(&board.at(*cell)).is_ok());
    Ok(board.cells().filter(is_wanted).map(cell_value).collect())
}

fn put(call: &mut Call) -> Run<Value> {
    let board = Board::read(call)?;
    let listed = board.listed(call)?;
    let [content] = characters(call, 2)?[..] else {
        return Err(fault(
            "a cell holds one character, other than a space or `|`",
            "an empty cell is `\".\"`",
            2,
            None,
        ));
    };
    if let (Contents::Tidy(text), Ok(byte @ ..128)) = (&board.contents, u8::try_from(content)) {
        let mut changed = Text::clone(text);
        listed.iter().for_each(|cell| changed.replace_byte(cell + cell / board.columns, byte));
        if is_plain(&byte) {
            changed.columns.set(board.columns as u64);
        }
        return Ok(Value::Text(changed.into()));
    }
    let mut grid = board.grid();
    listed.iter().for_each(|&cell| grid.cells[cell] = content);
    Ok(grid.to_string().into())
}

/// `b = put(b, ...)` with a plain character on a tidy board, which then costs nothing for the cells that stay.
fn put_in_place(_: &mut Interpreter, board: &mut Value, rest: &[Value]) -> Run<bool> {
    let (Value::Text(text), [Value::List(cells), Value::Text(content)]) = (board, rest) else { return Ok(false) };
    let (Some(columns), &[byte]) = (noted_width(text), content.as_str().as_bytes()) else { return Ok(false) };
    let size = [(text.as_str().len() + 1) / (columns + 1), columns];
    let offset = |cell| within(size, coordinates(cell, None).ok()?).map(|[row, column]| row * (columns + 1) + column);
    let offsets: Option<SmallVec<[usize; 16]>> = cells.iter().map(offset).collect();
    let (Some(offsets), Some(text), true) = (offsets, Arc::get_mut(text), is_plain(&byte)) else { return Ok(false) };
    offsets.into_iter().for_each(|offset| text.replace_byte(offset, byte));
    text.columns.set(columns as u64);
    Ok(true)
}

/// The first argument, unless it is a board.
fn graph(call: &Call) -> Run<Option<Arc<crate::position::graph::Graph>>> {
    match &call.arguments[0] {
        Value::Text(_) => Ok(None),
        Value::List(rows) if matches!(rows.first(), Some(Value::Text(_))) => Ok(None),
        Value::List(_) | Value::Set(_) | Value::Object(_) => call.graph(0).map(Some),
        other => Err(call.needs("a board or a graph", other, 0)),
    }
}

fn neighbors(call: &mut Call) -> Run<Value> {
    if let Some(graph) = graph(call)? {
        let vertex = call.vertex(&graph, &call.arguments[1], 1, None)?;
        return Ok(graph.neighbors(vertex).iter().map(|&near| &graph.names()[near]).collect());
    }
    let (board, [row, column]) = (Board::read(call)?, coordinates(&call.arguments[1], None)?);
    let sides = Grid::SIDES.map(|(down, right)| [row.saturating_add(down as i64), column.saturating_add(right as i64)]);
    Ok(sides.into_iter().filter_map(|near| board.index_of(near)).map(cell_value).collect())
}

fn components(call: &mut Call) -> Run<Value> {
    if let Some(graph) = graph(call)? {
        let groups = graph.components(&call.vertices(&graph, 1)?, |_, _| true);
        return Ok(groups.iter().map(|group| group.iter().map(|&u| &graph.names()[u]).collect::<Value>()).collect());
    }
    let board = Board::read(call)?;
    let (grid, mut chosen) = (board.grid(), vec![false; board.rows * board.columns]);
    board.listed(call)?.iter().for_each(|&cell| chosen[cell] = true);
    let cell = |cell: &usize| cell_value([cell / grid.columns, cell % grid.columns]);
    let groups = grid.components(|cell| chosen[cell], &Grid::SIDES);
    Ok(groups.iter().map(|group| group.iter().map(cell).collect::<Value>()).collect())
}

fn restrict(call: &mut Call) -> Run<Value> {
    if let Some(graph) = graph(call)? {
        return Ok(graph.restricted(&call.vertices(&graph, 1)?).into());
    }
    let board = Board::read(call)?;
    let (grid, cells) = (board.grid(), board.listed(call)?);
    if call.it.options.keeps_whole_boards {
        let others = (0..grid.cells.len()).filter(|cell| !cells.contains(cell)).map(|cell| (cell, BLOCKED));
        return Ok(grid.with(&others.collect::<Vec<_>>()).to_string().into());
    }
    Ok(grid.restricted(&cells, BLOCKED).to_string().into())
}
