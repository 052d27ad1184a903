//! Drawing pictures.

use super::arguments::blame;
use super::{Call, Topic, function, tables};
use crate::language::eval::Value;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::types::Type;
use crate::language::kinds::table::{Table, is_words};
use crate::pictures::drawing::{self, AxisLabels, Label, Title, Wording};
use crate::pictures::positions::{self, Labels};
use crate::pictures::{Drawing, NAME_WIDTH, TITLE_WIDTH, heat_maps, label, named_thermograph, plots, thermographs};
use crate::teaching::explain::Method;
use crate::theory::number::RBig;

pub static TOPIC: Topic = Topic {
    title: "Pictures",
    functions: &[
        function(
            "thermograph",
            &[
                ("games...", Type::Either(&[Type::Game, Type::Collection])),
                ("title?", Type::Anything),
                ("captions?", Type::Truth),
                ("coordinates?", Type::Truth),
                ("legend?", Type::Anything),
                ("komaster?", Type::Player),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of the walls and mast of a game, or of several on the same axes, with larger values to \
                 the left. `legend` has a name for each mast. `captions = false` leaves out the lines below, and \
                 `coordinates = false` the numbers on the axes. `komaster` may retake kos at once.",
        )
        .runs(thermograph)
        .reading(super::Reading::Kos)
        .words("draw temperature wall mast figure")
        .tagged(&Method::Temperature)
        .examples(&[
            ("thermograph({4 | {2 | 0}})", ""),
            ("thermograph(+-1, {3 | 0}, legend = [\"G\", \"H\"], captions = false)", ""),
        ]),
        function(
            "show",
            &[
                ("p", Type::Anything),
                ("title?", Type::Anything),
                ("captions?", Type::Truth),
                ("coordinates?", Type::Truth),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of a position, a board or a graph, which says who plays what. `title` takes the place of \
                 its name. Set `title`, `captions` or `coordinates` to `false` to leave that out.",
        )
        .runs(|call| {
            let wording = wording(call)?;
            Ok(Drawing::from(blame(0, positions::shown(call.it, &call.arguments[0]))?).worded(wording))
        })
        .words("draw display diagram figure")
        .examples(&[
            ("show(domineering(\"..#|...\"))", ""),
            ("show(nim(3, 4, 5) + hackenbush(\"BR\"))", ""),
            ("show(clobber(\"xo|ox\"), title = false, captions = false, coordinates = false)", "x o\no x"),
        ]),
        function(
            "tree",
            &[
                ("G", Type::Game),
                ("depth?", Type::Natural),
                ("labels?", Type::Text),
                ("title?", Type::Anything),
                ("captions?", Type::Truth),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of the game tree, with Left's moves leaning left. Without a depth it has as many levels \
                 as are easy to read. `labels` is \"value\", \"outcome\", \"position\" or \"none\".",
        )
        .runs(tree)
        .words("draw game figure")
        .examples(&[("tree(^*, title = \"Up star\")", ""), ("tree(nim(1, 2), 2, labels = \"outcome\")", "")]),
        function(
            "plot",
            &[
                ("list", Type::Either(&[Type::Collection, Type::Table])),
                ("start?", Type::Number),
                ("title?", Type::Anything),
                ("legend?", Type::Anything),
                ("x_label?", Type::Anything),
                ("y_label?", Type::Anything),
                ("lines?", Type::Truth),
                ("coordinates?", Type::Truth),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of numbers or nimbers against their places, counted from `start` or 1; or of `[x, y]` \
                 pairs, or a dict. Several series are a list of such lists, a dict of them by name, or the columns \
                 of a table. `legend` is their names, or `false`. `lines = true` joins the points.",
        )
        .runs(plot)
        .words("draw chart sequence scatter figure")
        .examples(&[
            ("plot([kayles(n) for n in 0..60], start = 0)", ""),
            ("plot([map(kayles, 1..20), map(nim, 1..20)], legend = [\"Kayles\", \"Nim\"], x_label = \"heap\")", ""),
        ]),
        function(
            "heatmap",
            &[
                ("cells", Type::Either(&[Type::Function, Type::Collection, Type::Table])),
                ("rows?", Type::Collection),
                ("columns?", Type::Collection),
                ("title?", Type::Anything),
                ("legend?", Type::Anything),
                ("x_label?", Type::Anything),
                ("y_label?", Type::Anything),
                ("values?", Type::Truth),
                ("coordinates?", Type::Truth),
            ],
            Type::Named("picture"),
        )
        .says(
            "A picture of a table, or of what `table` takes, with each cell shaded by its number, nimber, \
                 outcome or truth value. `values = true` writes them in the cells, and `legend = false` leaves out \
                 the key.",
        )
        .runs(heat_map)
        .words("draw chart grid matrix colour color figure")
        .examples(&[
            ("heatmap(nim_product, 0..15, 0..15)", ""),
            (
                "heatmap((a, b) -> outcome(wythoff(a, b)), 0..2, 0..2)",
                "   0 1 2\n0  P . .\n1  . . P\n2  . P .\nKey: [.] N, [P] P",
            ),
        ]),
    ],
};

/// Each has a letter.
const MOST_GAMES: usize = 26;

/// Reads the argument of that name, if the function has one and it was given.
fn option<T>(call: &Call, name: &str, read: impl FnOnce(&Value) -> Run<T>) -> Run<Option<T>> {
    let Some(index) = call.builtin.parameter_names().position(|parameter| parameter == name) else { return Ok(None) };
    let result = call.given(index).as_ref().map(read).transpose();
    // Among variadic arguments, that place is another's.
    if index < call.rest.len() { result } else { blame(index, result) }
}

fn switch(call: &Call, name: &str) -> Run<Option<bool>> {
    option(call, name, |value| match value {
        Value::Truth(truth) => Ok(*truth),
        _ => fail_with_help(
            format!("`{name}` is `true` or `false`, not {}", value.described()),
            format!("write `{name} = true` or `{name} = false`"),
        ),
    })
}

/// The words, unless they are `false` or empty.
fn words(call: &Call, value: &Value, limit: usize) -> Run<Option<Label>> {
    match value {
        Value::Truth(_) | Value::Nothing => Ok(None),
        Value::Text(text) if text.as_str().is_empty() => Ok(None),
        _ => label(call.it, value, limit).map(Some),
    }
}

fn wording(call: &Call) -> Run<Wording> {
    let title = option(call, "title", |value| match value {
        Value::Truth(true) => Ok(Title::Usual),
        _ => Ok(words(call, value, TITLE_WIDTH)?.map_or(Title::None, Title::Given)),
    })?;
    Ok(Wording {
        title: title.unwrap_or_default(),
        omits_captions: switch(call, "captions")? == Some(false),
        omits_coordinates: switch(call, "coordinates")? == Some(false),
    })
}

fn axis_labels(call: &Call) -> Run<AxisLabels> {
    let [x, y] = ["x_label", "y_label"].map(|name| option(call, name, |value| words(call, value, NAME_WIDTH)));
    Ok(AxisLabels { x: x?.flatten(), y: y?.flatten() })
}

/// The names in `legend`, of which there may be `most`. One name needs no list.
fn legend(call: &Call, most: usize) -> Run<Option<Vec<Label>>> {
    let names = option(call, "legend", |value| {
        let names = match value {
            Value::Truth(_) => return Ok(None),
            _ if value.is_sequence() => call.it.items(value)?.to_vec(),
            _ => vec![value.clone()],
        };
        if names.len() > most {
            let message = format!("`legend` has {} names, and there can be at most {most}", names.len());
            return fail_with_help(message, "give one name for each thing drawn");
        }
        names.iter().map(|name| label(call.it, name, NAME_WIDTH)).collect::<Run<_>>().map(Some)
    });
    Ok(names?.flatten())
}

fn omits_legend(call: &Call) -> Run<bool> {
    Ok(option(call, "legend", |value| Ok(*value == Value::Truth(false)))? == Some(true))
}

fn thermograph(call: &mut Call) -> Run<Value> {
    let (values, last) = (call.spread()?, call.rest.len().saturating_sub(1));
    if values.is_empty() || values.len() > MOST_GAMES {
        return fail(format!("`thermograph` draws from 1 to {MOST_GAMES} games, not {}", values.len()));
    }
    let (wording, mut names) = (wording(call)?, legend(call, MOST_GAMES)?);
    if let Some(names) = names.as_ref().filter(|names| names.len() != values.len()) {
        let message =
            format!("the games and the names in `legend` differ in number: {} and {}", values.len(), names.len());
        return fail_with_help(message, "give a name for each, as in `thermograph(G, H, legend = [\"G\", \"H\"])`");
    }
    if omits_legend(call)? {
        names = Some(vec![Label::default(); values.len()]);
    }
    let komaster = option(call, "komaster", |value| match value {
        Value::Player(player) => Ok(*player),
        other => fail(format!("`komaster` is `left` or `right`, not {}", other.described())),
    })?;
    let graphs = values
        .iter()
        .enumerate()
        .map(|(index, value)| blame(index.min(last), named_thermograph(call.it, value, call.provenance, komaster)));
    let graphs = graphs.collect::<Run<Vec<_>>>()?;
    Ok(thermographs(&call.it.engine, graphs, names.as_deref())?.worded(wording))
}

fn tree(call: &mut Call) -> Run<Value> {
    let (depth, wording) = (call.optional(1, Call::count)?, wording(call)?);
    let labels = match call.optional(2, Call::text)?.as_deref() {
        None | Some("value") => Labels::Value,
        Some("outcome") => Labels::Outcome,
        Some("position") => Labels::Position,
        Some("none") => Labels::None,
        Some(_) => return blame(2, fail("`labels` is \"value\", \"outcome\", \"position\" or \"none\"")),
    };
    if let Some(game) = call.arguments[0].clone().as_object::<crate::theory::loopy::Loopy>() {
        return Ok(Drawing::from(crate::pictures::loopy::tree(call.it, game, depth, labels)?).worded(wording));
    }
    let root = call.any_position(0)?;
    Ok(Drawing::from(positions::tree(call.it, root, depth, labels)?).worded(wording))
}

fn plot(call: &mut Call) -> Run<Value> {
    if call.arguments[1].is_collection() {
        let message = format!("`start` is a number, not {}", call.arguments[1].described());
        let help = "two series are `plot([xs, ys])`, and one against the other is `plot(zip(xs, ys))`";
        return blame(1, fail_with_help(message, help));
    }
    let start = call.optional(1, Call::number)?.unwrap_or(RBig::ONE);
    let (wording, names) = (wording(call)?, legend(call, drawing::plot::MOST_SERIES)?);
    let options = drawing::plot::Options {
        axes: axis_labels(call)?,
        has_lines: switch(call, "lines")? == Some(true),
        omits_legend: omits_legend(call)?,
    };
    Ok(blame(0, plots::plot(call.it, &call.arguments[0], &start, names.as_deref(), options))?.worded(wording))
}

fn heat_map(call: &mut Call) -> Run<Value> {
    let (source, wording) = (call.arguments[0].clone(), wording(call)?);
    let options = heat_maps::Options {
        axes: axis_labels(call)?,
        omits_key: switch(call, "legend")? == Some(false),
        has_values: switch(call, "values")?,
    };
    // Before the cells are worked out, which may take long.
    for index in [1, 2] {
        blame(index, heat_maps::check_side(call.optional(index, Call::items)?.map_or(0, |headers| headers.len())))?;
    }
    let table = match source.as_object::<Table>() {
        Some(_) if let Some(index) = [1, 2].into_iter().find(|&index| call.given(index).is_some()) => {
            return blame(index, fail_with_help("a table has its own headers", "give `rows` and `columns` to `table`"));
        }
        Some(table) => table.clone(),
        None if !source.is_collection() && !source.kind().abilities().is_callable => {
            return Err(call.needs("a table, a function or a list of rows", &source, 0));
        }
        None => {
            let mut table = tables::from_arguments(call, None)?;
            // Where other cells are strings too, the first row is one like the rest.
            let is_name = |cell: &Value| is_words(cell) && *cell != Value::from("");
            if !table.cells.as_slice().iter().skip(1).flat_map(Value::as_slice).any(is_name) {
                tables::take_header(&mut table, &source);
            }
            table
        }
    };
    Ok(blame(0, heat_maps::heat_map(call.it, table, options))?.worded(wording))
}
