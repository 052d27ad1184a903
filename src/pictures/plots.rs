//! Finding the series in what `plot` is given.

use super::drawing::Label;
use super::drawing::plot::{self, MOST_SERIES, Options, Series};
use super::{Data, Drawing, NAME_WIDTH, label};
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::{Interpreter, Value, display};
use crate::language::kinds::table::Table;
use crate::theory::number::RBig;

/// A collection of points, and its name if it has one.
type Source = (Option<Value>, Value);

/// A nimber counts as its heap, so that a list of impartial positions is their Grundy sequence.
fn coordinate(it: &mut Interpreter, value: &Value) -> Run<RBig> {
    let value = it.evaluated(value)?;
    // A list can hold one huge number many times over, and each point has its own copy.
    it.engine.budget.reserve(value.bulk())?;
    match value.as_number().or_else(|| value.as_nimber().map(RBig::from)) {
        Some(x) => Ok(x),
        None if value.compares_with_games() => fail_with_help(
            format!("`plot` needs numbers or nimbers, not {}", display::brief(it, &value)),
            "plot the `mean` or the `temperature` of each game",
        ),
        None => fail(format!("`plot` needs numbers, nimbers or pairs of them, not {}", value.described())),
    }
}

fn points(it: &mut Interpreter, list: &Value, mut place: RBig) -> Run<Vec<[RBig; 2]>> {
    let items = if let Value::Map(map) = list { it.items(&map.pairs())? } else { it.items(list)? };
    it.engine.budget.reserve(items.len().saturating_mul(size_of::<[RBig; 3]>()))?;
    let (mut points, has_pairs) = (Vec::with_capacity(items.len()), matches!(items.first(), Some(Value::List(_))));
    for item in items.iter() {
        it.engine.budget.tick()?;
        points.push(match item {
            Value::List(pair) if has_pairs && pair.len() == 2 => [coordinate(it, &pair[0])?, coordinate(it, &pair[1])?],
            _ if has_pairs => {
                return fail_with_help(
                    format!("`plot` needs each point to be a pair `[x, y]`, not {}", display::brief(it, item)),
                    "if these lists are series, name them, as in `legend = [\"a\", \"b\"]`",
                );
            }
            _ => [place.clone(), coordinate(it, item)?],
        });
        place += RBig::ONE;
    }
    Ok(points)
}

/// A series for each column, against the row headers or else the first column. A lone row is one series.
fn columns(it: &mut Interpreter, table: &Table) -> Run<Vec<Source>> {
    let (rows, names) = (table.cells.as_slice(), table.column_headers.as_ref().map(Value::as_slice));
    let pair = |x: &Value, y: &Value| {
        (!matches!(y, Value::Text(text) if text.as_str().is_empty())).then(|| Value::from(vec![x.clone(), y.clone()]))
    };
    it.reserve_values(rows.len().saturating_mul(table.width()).saturating_mul(8))?;
    match (rows, &table.row_headers, names) {
        ([row], None, Some(xs)) if xs.iter().all(Value::is_number) => {
            return Ok(vec![(None, xs.iter().zip(row.as_slice()).filter_map(|(x, y)| pair(x, y)).collect())]);
        }
        (_, None, _) if table.width() == 1 => {
            return Ok(vec![(None, rows.iter().flat_map(Value::as_slice).cloned().collect())]);
        }
        _ => {}
    }
    let point = |index: usize, column: usize| {
        let row = rows[index].as_slice();
        pair(table.row_headers.as_ref().map_or(row.first(), |xs| xs.as_slice().get(index))?, row.get(column)?)
    };
    let series = |column: usize| {
        it.engine.budget.spend(rows.len())?;
        let name = names.and_then(|names| names.get(column)).cloned();
        Ok((name, (0..rows.len()).filter_map(|index| point(index, column)).collect()))
    };
    (usize::from(table.row_headers.is_none())..table.width()).map(series).collect()
}

/// A list of pairs is the points of one series, unless the legend has several names.
fn sources(it: &mut Interpreter, value: &Value, has_several_names: bool) -> Run<Vec<Source>> {
    let is_point = |item: &Value| matches!(item.as_slice(), [x, y] if !x.is_collection() && !y.is_collection());
    Ok(match value {
        _ if let Some(table) = value.as_object::<Table>() => columns(it, table)?,
        Value::Map(map) if map.entries().values().next().is_some_and(Value::is_collection) => {
            map.entries().iter().map(|(name, series)| (Some(name.clone()), series.clone())).collect()
        }
        Value::List(list)
            if list.first().is_some_and(|first| first.is_collection() && (has_several_names || !is_point(first))) =>
        {
            list.iter().map(|series| (None, series.clone())).collect()
        }
        _ => vec![(None, value.clone())],
    })
}

/// `legend` has names in place of those that the series come with.
pub fn plot(
    it: &mut Interpreter,
    value: &Value,
    start: &RBig,
    legend: Option<&[Label]>,
    options: Options,
) -> Run<Drawing> {
    let sources = sources(it, value, legend.is_some_and(|names| names.len() > 1))?;
    let count = sources.len();
    if count > MOST_SERIES {
        return fail_with_help(
            format!("`plot` can tell {MOST_SERIES} series apart, not {count}"),
            "draw more with `heatmap`; or if these are points, make each a pair `[x, y]`",
        );
    }
    if let Some(names) = legend.filter(|names| names.len() != count) {
        let message = format!("the series and the names in `legend` differ in number: {count} and {}", names.len());
        return fail_with_help(
            message,
            "give a list of series and a name for each, as in `plot([xs, ys], legend = [\"x\", \"y\"])`",
        );
    }
    let mut series = Vec::new();
    for (index, (name, list)) in sources.iter().enumerate() {
        if count > 1 && !list.is_collection() {
            let message = format!("`plot` needs each series to be a list, not {}", list.described());
            return fail_with_help(message, "write it like `plot([[1, 2, 3], [1, 4, 9]])`");
        }
        let name = match (legend, name) {
            (Some(names), _) => Some(names[index].clone()),
            (None, Some(name)) => Some(label(it, name, NAME_WIDTH)?),
            (None, None) => (count > 1).then(|| (index + 1).to_string().into()),
        };
        series.push(Series { name, points: points(it, list, start.clone())? });
    }
    if series.iter().all(|series| series.points.is_empty()) {
        return fail("`plot` needs at least one point");
    }
    Ok(Drawing::chart(plot::plot(&it.engine, &series, options)?, Data::Series(series)))
}
