//! The figure of a position of a user's ruleset: what its `draw` gives, or else one of its arguments.

use super::Drawing;
use super::drawing::{Label, Panel, figure};
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::scripted::move_names::Sketch;
use crate::language::eval::{Interpreter, Value};
use crate::search::boards::diagram::Figure;
use crate::search::boards::grid::{Grid, PIECES};
use crate::theory::number::UBig;
use itertools::Itertools;

fn board(grid: &Grid) -> Panel {
    figure::figure(&Figure::Board(grid, PIECES))
}

/// A string, or a list of strings as the rows of one.
fn board_text(value: &Value) -> Option<String> {
    let row = |row: &Value| if let Value::Text(row) = row { Some(row.as_str().to_owned()) } else { None };
    match value {
        Value::List(rows) if !rows.is_empty() => Some(rows.iter().map(row).collect::<Option<Vec<_>>>()?.join("|")),
        other => row(other),
    }
}

fn reserve_board(it: &Interpreter, value: &Value) -> Run<()> {
    let bytes = value.as_slice().iter().chain([value]).map(Value::bulk).fold(0, usize::saturating_add);
    Ok(it.engine.budget.reserve(bytes.saturating_mul(8))?)
}

pub fn heaps(it: &Interpreter, sizes: &[UBig]) -> Run<Panel> {
    it.engine.budget.reserve(sizes.len().saturating_mul(256))?;
    let labelled = |size: &UBig| {
        it.engine.budget.tick()?;
        Ok((Label::number(&it.engine, &size.clone().into())?, size.clone()))
    };
    let mut panel = figure::heaps(&sizes.iter().map(labelled).collect::<Run<Vec<_>>>()?);
    if sizes.is_empty() {
        panel.caption("There are no heaps.");
    }
    Ok(panel)
}

/// There is at least one panel.
pub fn panels(it: &Interpreter, sketch: &Sketch) -> Run<Vec<Panel>> {
    of_figure(it, &sketch.figure).map_err(|failure| match sketch.span {
        Some(span) => failure.or_at(span),
        None => failure,
    })
}

fn of_figure(it: &Interpreter, value: &Value) -> Run<Vec<Panel>> {
    reserve_board(it, value)?;
    let help = "draw a board, a graph, a heap, a list of heaps, or a picture such as `tiles(2, 3)`";
    Ok(vec![match value {
        _ if let Some(drawing) = value.as_object::<Drawing>() => return Ok(drawing.picture.0.clone()),
        _ if let Some(graph) = value.as_graph() => figure::figure(&Figure::Graph(graph, &[])),
        _ if let Some(graph) = value.as_digraph() => figure::figure(&Figure::Digraph(graph, Vec::new())),
        _ if let Some(size) = value.as_natural() => heaps(it, &[size])?,
        _ if let Some(text) = board_text(value) => match Grid::parse(&text, None) {
            Ok(grid) => board(&grid),
            Err(misprint) => return fail_with_help(misprint.message, misprint.help),
        },
        Value::List(_) | Value::Range(_) | Value::Set(_) => {
            let items = it.items(value)?;
            match items.iter().map(|item| item.as_natural().ok_or(item)).collect::<Result<Vec<_>, _>>() {
                Ok(sizes) => heaps(it, &sizes)?,
                Err(_) => return fail_with_help("`draw` needs each of these heaps to be a natural number", help),
            }
        }
        _ if value.is_number() => return fail_with_help("`draw` needs a heap to be a natural number", help),
        other => return fail_with_help(format!("`draw` cannot draw {}", other.described()), help),
    }])
}

/// The first argument that is a graph or a board. A single character is more likely to say whose turn it is.
pub fn of_arguments(it: &Interpreter, arguments: &[Value]) -> Run<Option<Panel>> {
    arguments.iter().try_for_each(|argument| reserve_board(it, argument))?;
    let drawn = |argument: &Value| match argument.as_graph() {
        Some(graph) => Some((figure::figure(&Figure::Graph(graph, &[])), true)),
        None if let Some(graph) = argument.as_digraph() => {
            Some((figure::figure(&Figure::Digraph(graph, Vec::new())), true))
        }
        None => Grid::parse(&board_text(argument)?, None).ok().map(|grid| (board(&grid), grid.cells.len() > 1)),
    };
    Ok(arguments.iter().filter_map(drawn).find_or_first(|(_, is_likely)| *is_likely).map(|(panel, _)| panel))
}
