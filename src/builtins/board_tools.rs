//! What users' rulesets do with boards and graphs. These run in inner loops, so a tidy board is read in place.

use super::graphs::fault;
use super::small_boards::{self, Shape, plain_character};
use super::{Call, Topic, function};
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::language::eval::vm::InPlace;

use crate::language::eval::value::text::Text;
use crate::language::eval::{Interpreter, Value};
use crate::search::boards::grid::{BLOCKED, Grid};
use itertools::Itertools;
use smallvec::SmallVec;

pub static TOPIC: Topic = Topic {
    title: "Writing rulesets",
    functions: &[
        function("board", &[("m", Type::Natural), ("n", Type::Natural)], Type::Text)
            .says("The empty board with m rows and n columns.")
            .runs(|call| Ok(Grid::empty(&call.it.engine.budget, call.count(0)?, call.count(1)?)?.to_string().into()))
            .examples(&[("board(2, 3)", "...|...")]),
        function("cells", &[("b", Type::Board), ("chars?", Type::Collection)], Type::List(&Type::List(&Type::Integer)))
            .says("The cells that hold one of the characters, or else all cells, in reading order.")
            .runs(cells)
            .words("squares find")
            .on_small(small_boards::cells)
            .packed()
            .examples(&[("cells(\"X.|ox\", \"x\")", "[[1, 1], [2, 2]]"), ("cells(\"é_\", \".\")", "[[1, 2]]")]),
        function("at", &[("b", Type::Board), ("cell", Type::Collection)], Type::Text)
            .says("The character in a cell, with `x` and `o` in lower case; `#` anywhere off the board.")
            .runs(|call| {
                let board = Board::read(call)?;
                let cell = board.shape.index_of(coordinates(&call.arguments[1], None)?);
                Ok(cell.map_or(BLOCKED, |cell| board.at(cell)).into())
            })
            .packed()
            .on_small(small_boards::at)
            .examples(&[("at(\"..|O.\", [2, 1])", "o"), ("at(\"..|o.\", [0, 1])", "#"), ("at(\"T F\", [1, 2])", "F")]),
        function("put", &[("b", Type::Board), ("cells", Type::Collection), ("char", Type::Text)], Type::Text)
            .says("A copy of a board with a character in each of the listed cells.")
            .runs(put)
            .words("place")
            .on_small(small_boards::put)
            .tagged(&InPlace(put_in_place))
            .packed()
            .examples(&[("put(\"..|..\", [[1, 2], [2, 1]], \"x\")", ".x|x."), ("put(\"..\", [[1, 1]], \"♞\")", "♞.")]),
        function(
            "neighbors",
            &[("x", Type::Either(&[Type::Board, Type::Edges])), ("u", Type::Anything)],
            Type::List(&Type::Anything),
        )
        .says("The vertices of a graph that are adjacent to u, or the cells of a board that share a side with it.")
        .runs(neighbors)
        .also(&["neighbours"])
        .on_small(|it, graph, name, _| {
            graph.with_vertex(name).and_then(|(graph, vertex)| graph.names(graph.neighbors(vertex), &it.engine.budget))
        })
        .packed()
        .examples(&[("neighbors(cycle(4), 1)", "[2, 4]"), ("neighbors(\"..|..\", [1, 2])", "[[1, 1], [2, 2]]")]),
        function(
            "components", &[("x", Type::Either(&[Type::Board, Type::Edges])), ("us?", Type::Collection)],
            Type::List(&Type::List(&Type::Anything)),
        )
        .says("The listed cells or vertices, divided into connected lists. For a graph they are by default all its vertices.")
        .runs(components)
        .words("regions groups")
        .on_small(|it, whole, some, _| match whole.with_vertices(some) {
            Some((graph, chosen)) => graph.component_list(chosen, &it.engine.budget),
            None => small_boards::components(whole, some),
        })
        .packed()
        .examples(&[
            ("components(path(4), [1, 2, 4])", "[[1, 2], [4]]"),
            ("components(\"...\", [[1, 1], [1, 3]])", "[[[1, 1]], [[1, 3]]]"),
        ]),
        function(
            "restrict",
            &[("x", Type::Either(&[Type::Board, Type::Edges])), ("us", Type::Collection)],
            Type::Either(&[Type::Text, Type::Graph]),
        )
        .says(
            "The subgraph on the listed vertices, or the board cropped to the listed cells with all others \
                 blocked.",
        )
        .runs(restrict)
        .words("induced crop")
        .on_small(|it, whole, some, _| match whole.with_vertices(some) {
            Some((graph, kept)) => Some(graph.induced(kept)),
            None if it.options.keeps_whole_boards => None,
            None => small_boards::restrict(whole, some),
        })
        .packed()
        .examples(&[
            ("restrict(path(4), [2, 3])", "graph([2, 3], [[2, 3]])"),
            ("restrict(\".x.|..o\", [[1, 2], [2, 3]])", "x#|#o"),
        ]),
    ],
};

enum Contents<'a> {
    /// ASCII, spelled just as it would be printed.
    Tidy(&'a Text),
    Parsed(Vec<char>),
}

struct Board<'a> {
    shape: Shape,
    contents: Contents<'a>,
}

fn folded(content: char) -> char {
    if matches!(content, 'X' | 'O') { content.to_ascii_lowercase() } else { content }
}

impl<'a> Board<'a> {
    /// The first argument.
    #[inline(always)]
    fn read(call: &mut Call<'a>) -> Run<Board<'a>> {
        match small_boards::tidy(call.arguments.get(0)) {
            Some((text, shape)) => Ok(Board { shape, contents: Contents::Tidy(text) }),
            None => Board::parse(call),
        }
    }

    #[inline(never)]
    fn parse(call: &mut Call) -> Run<Board<'a>> {
        let general = call.it.unpacked(call.arguments.get(0))?;
        call.it.handle(&general)?;
        let Grid { rows, columns, cells } = call.with(&[&general], &[], |call| call.board(0, None))?;
        Ok(Board {
            shape: Shape::new(rows, columns),
            contents: Contents::Parsed(cells.into_iter().map(folded).collect()),
        })
    }

    #[inline(always)]
    fn at(&self, cell @ [row, column]: [usize; 2]) -> char {
        match &self.contents {
            Contents::Tidy(text) => text.as_bytes()[self.shape.offset(cell)].into(),
            Contents::Parsed(cells) => cells[row * self.shape.columns + column],
        }
    }

    fn cells(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.shape.rows()).cartesian_product(0..self.shape.columns).map(Into::into)
    }

    fn grid(&self) -> Grid {
        Grid {
            rows: self.shape.rows(),
            columns: self.shape.columns,
            cells: self.cells().map(|cell| self.at(cell)).collect(),
        }
    }

    /// The cells in the second argument.
    #[inline(never)]
    fn listed(&self, call: &Call) -> Run<SmallVec<[[usize; 2]; 8]>> {
        let mut listed = SmallVec::new();
        call.it.handle(&call.arguments[0])?;
        for (member, cell) in call.walkable(1)?.walk().enumerate() {
            let [row, column] = coordinates(&cell, Some(member))?;
            listed.push(self.shape.index_of([row, column]).ok_or_else(|| {
                let help =
                    format!("rows go from 1 to {}, and columns from 1 to {}", self.shape.rows(), self.shape.columns);
                fault(format!("the cell [{row}, {column}] is off the board"), &help, 1, Some(member))
            })?);
        }
        Ok(listed)
    }

    /// The same, as a [`Grid`] numbers them.
    fn numbered(&self, call: &Call) -> Run<Vec<usize>> {
        Ok(self.listed(call)?.iter().map(|[row, column]| row * self.shape.columns + column).collect())
    }
}

/// A cell that is the second argument, or a member of it.
#[inline(always)]
fn coordinates(cell: &Value, member: Option<usize>) -> Run<[i64; 2]> {
    cell.as_pair().map_or_else(|| distant_coordinates(cell, member), Ok)
}

#[cold]
fn distant_coordinates(cell: &Value, member: Option<usize>) -> Run<[i64; 2]> {
    // One too large for a word is off every board.
    let coordinate = |value: &Value| value.as_integer().map(|n| i64::try_from(n).unwrap_or(i64::MAX));
    if let [row, column] = cell.as_slice()
        && let (Some(row), Some(column)) = (coordinate(row), coordinate(column))
    {
        return Ok([row, column]);
    }
    let help = if member.is_some() { "a list of one cell is written `[[1, 2]]`" } else { "write it like `[1, 2]`" };
    Err(fault("a cell is a row and a column, both integers", help, 1, member))
}

fn list_of_cells(call: &Call, cells: impl Iterator<Item = [usize; 2]>) -> Run<Value> {
    Ok(Value::packed_list(
        cells.map(|[row, column]| Value::pair(row as i64 + 1, column as i64 + 1)),
        &call.it.engine.budget,
    )?)
}

/// The characters in an argument, as a board would hold them.
fn characters(call: &Call, index: usize) -> Run<SmallVec<[char; 8]>> {
    let of_text = |value: &Value| match value {
        Value::Text(text) if text.columns() == Some(text.as_bytes().len()) => {
            Ok(text.as_str().chars().collect::<SmallVec<[char; 8]>>())
        }
        Value::Text(text) => {
            let rows = text.as_str().split(['|', '\n', '\r']).filter_map(|row| Grid::parse(row, None).ok());
            Ok(rows.flat_map(|row| row.cells).map(folded).collect())
        }
        other => Err(call.needs("characters in quotes", other, index)),
    };
    match &call.arguments[index] {
        some if some.list_length().is_some() || some.is_packed_set() || matches!(some, Value::Set(_)) => {
            let texts = call.items(index)?;
            call.it.engine.budget.reserve(texts.iter().map(|text| 8 * text.bulk()).sum())?;
            Ok(texts.iter().map(of_text).collect::<Run<Vec<_>>>()?.into_iter().flatten().collect())
        }
        other => of_text(other),
    }
}

fn cells(call: &mut Call) -> Run<Value> {
    let board = Board::read(call)?;

    let mut wanted = call.optional(1, characters)?;
    wanted.iter_mut().for_each(|wanted| wanted.sort_unstable());
    call.it.reserve_values((board.shape.rows() * board.shape.columns).saturating_mul(8))?;
    let is_wanted =
        |cell: &[usize; 2]| wanted.as_ref().is_none_or(|wanted| wanted.binary_search(&board.at(*cell)).is_ok());
    list_of_cells(call, board.cells().filter(is_wanted))
}

fn put(call: &mut Call) -> Run<Value> {
    let board = Board::read(call)?;
    if let (&Contents::Tidy(text), Some(byte)) = (&board.contents, plain_character(&call.arguments[2])) {
        return Ok(Value::Text(
            text.filled(board.listed(call)?.into_iter().map(|cell| board.shape.offset(cell)), byte),
        ));
    }
    let listed = board.listed(call)?;
    let [content] = characters(call, 2)?[..] else {
        return Err(fault(
            "a cell holds one character, other than a space or `|`",
            "an empty cell is `\".\"`",
            2,
            None,
        ));
    };
    let mut grid = board.grid();
    listed.iter().for_each(|[row, column]| grid.cells[row * board.shape.columns + column] = content);
    Ok(grid.to_string().into())
}

/// `b = put(b, ...)` with a plain character on a tidy board, which then costs nothing for the cells that stay.
fn put_in_place(_: &mut Interpreter, board: &mut Value, rest: &[Value]) -> Run<bool> {
    let (Value::Text(text), [cells, content]) = (board, rest) else { return Ok(false) };
    let (Some(shape), Some(byte), Some(_), 0) =
        (Shape::of(text), plain_character(content), cells.list_length(), text.shared_bytes())
    else {
        return Ok(false);
    };
    let offsets: Option<SmallVec<[usize; 16]>> =
        cells.walk().map(|cell| Some(shape.offset(shape.index_of(cell.as_pair()?)?))).collect();
    Ok(offsets.map(|offsets| text.fill(offsets.into_iter(), byte)).is_some())
}

/// Whether the first argument is a graph, and no board.
#[inline(always)]
fn is_graph(call: &Call) -> Run<bool> {
    match &call.arguments[0] {
        Value::Text(_) => Ok(false),
        Value::List(rows) if matches!(rows.first(), Some(Value::Text(_))) => Ok(false),
        Value::Graph(_) | Value::Set(_) | Value::Object(_) => Ok(true),
        set if set.is_packed_set() => Ok(true),
        other => other.list_length().map(|_| true).ok_or_else(|| call.needs("a board or a graph", other, 0)),
    }
}

fn neighbors(call: &mut Call) -> Run<Value> {
    if is_graph(call)? {
        return call.unpacked(|call| {
            let graph = call.graph(0)?;
            let vertex = call.vertex(&graph, &call.arguments[1], 1, None)?;
            Ok(graph.neighbors(vertex).iter().map(|&near| &graph.names()[near]).collect())
        });
    }
    let (board, [row, column]) = (Board::read(call)?, coordinates(&call.arguments[1], None)?);
    let sides = Grid::SIDES.map(|(down, right)| [row.saturating_add(down as i64), column.saturating_add(right as i64)]);
    list_of_cells(call, sides.into_iter().filter_map(|near| board.shape.index_of(near)))
}

fn components(call: &mut Call) -> Run<Value> {
    if is_graph(call)? {
        return call.unpacked(|call| {
            let graph = call.graph(0)?;
            let chosen = if call.is_given(1) { call.vertices(&graph, 1)? } else { (0..graph.order()).collect() };
            let groups = graph.components(&chosen, |_, _| true);
            Ok(groups.iter().map(|group| group.iter().map(|&u| &graph.names()[u]).collect::<Value>()).collect())
        });
    }
    if !call.is_given(1) {
        return Err(super::graphs::fault(
            "`components` of a board needs the cells to divide",
            "write `components(b, cells(b, \".\"))`",
            0,
            None,
        ));
    }
    let board = Board::read(call)?;
    let (grid, mut chosen) = (board.grid(), vec![false; board.shape.rows() * board.shape.columns]);
    board.numbered(call)?.iter().for_each(|&cell| chosen[cell] = true);
    let groups = grid.components(|cell| chosen[cell], &Grid::SIDES);
    groups
        .iter()
        .map(|group| list_of_cells(call, group.iter().map(|cell| [cell / grid.columns, cell % grid.columns])))
        .collect()
}

fn restrict(call: &mut Call) -> Run<Value> {
    if is_graph(call)? {
        return call
            .unpacked(|call| call.graph(0).and_then(|graph| Ok(graph.restricted(&call.vertices(&graph, 1)?).into())));
    }
    let board = Board::read(call)?;

    let (grid, cells) = (board.grid(), board.numbered(call)?);
    if call.it.options.keeps_whole_boards {
        let others = (0..grid.cells.len()).filter(|cell| !cells.contains(cell)).map(|cell| (cell, BLOCKED));
        return Ok(grid.with(&others.collect::<Vec<_>>()).to_string().into());
    }
    Ok(grid.restricted(&cells, BLOCKED).to_string().into())
}
