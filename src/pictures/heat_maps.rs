//! Sorting the cells of a table into the shades of a heat map.

use super::drawing::heat_map::{HeatMap, STEPS, Shade};
use super::drawing::raster::BLANK;
use super::drawing::{AxisLabels, Label};
use super::{CELL_WIDTH, Data, Drawing, label};
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::{Interpreter, Value};
use crate::language::kinds::table::Table;
use crate::theory::number::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

const LONGEST_SIDE: usize = 5000;
/// The cells with a value written in them that pdfLaTeX has the memory for.
const MOST_WRITTEN: usize = 2500;
/// Values that lie on no scale have a letter each.
const MOST_LETTERED: usize = 26;

pub struct Options {
    pub axes: AxisLabels,
    pub omits_key: bool,
    /// Whether cells have their values written in them, if the user has said.
    pub has_values: Option<bool>,
}

/// In place of a blank cell's number among the distinct values.
const NO_VALUE: u32 = u32::MAX;

type Distinct = IndexSet<Value, FxBuildHasher>;

struct Key {
    lines: Vec<(Shade, Label)>,
    /// The line of each distinct value.
    line_of: Vec<u8>,
    is_lettered: bool,
}

pub fn check_side(length: usize) -> Run<()> {
    if length <= LONGEST_SIDE {
        return Ok(());
    }
    fail_with_help(
        format!("a heat map has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns, not {length}"),
        "draw a part of the table, or save all of it as CSV",
    )
}

/// Where each value is on a scale, if all are numbers or all are nimbers.
fn heights(values: &Distinct) -> Option<Vec<RBig>> {
    let numbers: Option<_> = values.iter().map(Value::as_number).collect();
    numbers.or_else(|| values.iter().map(|value| value.as_nimber().map(RBig::from)).collect())
}

/// A step for each height; or, if those are too many, for each of some equal ranges that holds any.
fn steps(it: &Interpreter, heights: &[RBig]) -> Run<Vec<usize>> {
    if heights.len() <= STEPS {
        return Ok(heights.iter().map(|height| heights.iter().filter(|&other| other < height).count()).collect());
    }
    // The zeros of a table of Grundy values are its P-positions, so they keep a step to themselves.
    let apart = usize::from(heights.iter().min() == Some(&RBig::ZERO));
    let (low, high) = heights
        .iter()
        .filter(|&height| apart == 0 || *height != RBig::ZERO)
        .minmax()
        .into_option()
        .expect("there are many");
    let width = (high - low) / RBig::from(STEPS - apart);
    let bounds = (0..STEPS - apart).map(|step| low + &width * RBig::from(step)).collect_vec();
    let step = |height: &RBig| {
        it.engine.budget.spend(8)?;
        Ok(bounds.partition_point(|bound| bound <= height) + apart - 1)
    };
    heights.iter().map(step).collect()
}

fn scale(it: &Interpreter, values: &Distinct, heights: &[RBig]) -> Run<Key> {
    let steps = steps(it, heights)?;
    let (mut lines, mut line_of) = (Vec::new(), vec![0; values.len()]);
    for step in 0..STEPS {
        it.engine.budget.poll()?;
        let members = || steps.iter().positions(|&its| its == step);
        let Some((least, most)) = members().minmax_by_key(|&index| &heights[index]).into_option() else { continue };
        members().for_each(|index| line_of[index] = lines.len() as u8);
        let mut meaning = label(it, &values[least], CELL_WIDTH)?;
        if least != most {
            meaning = meaning + " to " + label(it, &values[most], CELL_WIDTH)?;
        }
        lines.push((Shade::step(step, values.len().min(STEPS)), meaning));
    }
    Ok(Key { lines, line_of, is_lettered: false })
}

fn categories(it: &mut Interpreter, values: &Distinct) -> Run<Key> {
    if values.len() > MOST_LETTERED {
        return fail_with_help(
            format!(
                "a heat map can tell {MOST_LETTERED} values apart, not {}, unless all are numbers or all are nimbers",
                values.len()
            ),
            "draw the `outcome`, the `mean` or the `temperature` of each game",
        );
    }
    let listed = it.items(&it.set_of(values.iter().cloned())?)?;
    let is_lettered = !listed.iter().all(|value| matches!(value, Value::Outcome(_)))
        && !listed.iter().all(|value| matches!(value, Value::Truth(_)));
    let (mut lines, mut line_of) = (Vec::new(), vec![0; values.len()]);
    for (line, value) in listed.iter().enumerate() {
        let shade = match *value {
            Value::Outcome(outcome) if !is_lettered => Shade::outcome(outcome),
            Value::Truth(truth) if !is_lettered => Shade::step(truth.into(), 2),
            _ => Shade::lettered(line, listed.len()),
        };
        lines.push((shade, label(it, value, CELL_WIDTH)?));
        line_of[values.get_index_of(value).expect("the set was made of these")] = line as u8;
    }
    Ok(Key { lines, line_of, is_lettered })
}

fn headers(it: &Interpreter, given: Option<&Value>, count: usize) -> Run<Vec<Label>> {
    let given = given.map_or(&[][..], Value::as_slice);
    let header = |index: usize| {
        given.get(index).map_or_else(|| Ok((index + 1).to_string().into()), |header| label(it, header, CELL_WIDTH))
    };
    (0..count).map(header).collect()
}

pub fn heat_map(it: &mut Interpreter, table: Table, options: Options) -> Run<Drawing> {
    let (rows, columns) = (table.cells.as_slice().len(), table.width());
    check_side(rows.max(columns))?;
    it.engine.budget.reserve(8 * rows * columns)?;
    let (mut distinct, mut places) = (Distinct::default(), vec![vec![NO_VALUE; columns]; rows]);
    for (row, places) in table.cells.as_slice().iter().zip(&mut places) {
        for (cell, place) in row.as_slice().iter().zip(places) {
            it.engine.budget.spend(1 + cell.bulk() / 64)?;
            if !matches!(cell, Value::Text(text) if text.as_str().is_empty()) {
                *place = distinct.insert_full(it.evaluated(cell)?).0 as u32;
            }
        }
    }
    if distinct.is_empty() {
        return fail_with_help("`heatmap` needs at least one cell", "write it like `heatmap([[0, 1], [1, 0]])`");
    }
    it.engine.budget.reserve(distinct.iter().map(|value| size_of::<RBig>() + value.bulk()).sum())?;
    let key = match heights(&distinct) {
        Some(heights) => scale(it, &distinct, &heights)?,
        None => categories(it, &distinct)?,
    };

    let has_room = rows * columns <= MOST_WRITTEN;
    let values = match options.has_values.unwrap_or(key.is_lettered && has_room) {
        false => None,
        true if has_room => {
            let labels = distinct.iter().map(|value| label(it, value, CELL_WIDTH)).collect::<Run<Vec<_>>>()?;
            let written = |&place: &u32| labels.get(place as usize).cloned().unwrap_or_default();
            Some(places.iter().map(|row| row.iter().map(written).collect()).collect())
        }
        true => {
            return fail_with_help(
                format!("a heat map has room for the values of {MOST_WRITTEN} cells, not {}", rows * columns),
                "leave out `values = true`, or draw a part of the table",
            );
        }
    };
    let map = HeatMap {
        cells: places
            .iter()
            .flatten()
            .map(|&place| key.line_of.get(place as usize).copied().unwrap_or(BLANK))
            .collect(),
        values,
        key: key.lines,
        omits_key: options.omits_key,
        row_headers: headers(it, table.row_headers.as_ref(), rows)?,
        column_headers: headers(it, table.column_headers.as_ref(), columns)?,
        axes: options.axes,
    };
    Ok(Drawing::chart(map.panel(), Data::Cells(table)))
}
