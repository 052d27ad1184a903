//! What a study of a new game needs: symmetries, reachable positions, data from files, and text for a paper.

use super::graphs::fault;
use super::{Call, Gives, Topic, function};
use crate::language::eval::arguments::blame;
use crate::language::eval::failure::Run;
use crate::language::eval::value::collections::Map;
use crate::language::eval::{Interpreter, Value, display};
use crate::language::files;
use crate::language::render::Notation;
use crate::language::script::{import, spelled};
use crate::search::boards::grid::Grid;
use crate::theory::short::Player;
use rustc_hash::FxBuildHasher;

pub static TOPIC: Topic = Topic {
    title: "Studying a game",
    functions: &[
        function("transpose", &["b"], "A board with its rows as columns.", |call| {
            Ok(call.board(0, None)?.transposed().to_string().into())
        })
        .words("symmetry diagonal")
        .examples(&[("transpose(\"xo.|..#\")", "x.|o.|.#")]),
        function("rotate", &["b"], "A board after a quarter turn clockwise.", |call| {
            Ok(call.board(0, None)?.transposed().reflected().to_string().into())
        })
        .words("symmetry")
        .examples(&[("rotate(\"xo.|..#\")", ".x|.o|#.")]),
        function("reflect", &["b"], "A board mirrored from left to right.", |call| {
            Ok(call.board(0, None)?.reflected().to_string().into())
        })
        .words("symmetry flip")
        .examples(&[("reflect(\"xo.|..#\")", ".ox|#..")]),
        function("symmetries", &["b"], "The set of a board's eight images under turns and reflections.", |call| {
            let mut grid: Grid = call.board(0, None)?;
            call.it.engine.budget.reserve(grid.cells.len().saturating_mul(48))?;
            let images = (0..8).map(|step| {
                grid = if step % 2 == 0 { grid.transposed() } else { grid.clone().reflected() };
                Value::from(grid.to_string())
            });
            call.it.set_of(images)
        })
        .words("symmetry dihedral")
        .examples(&[("len(symmetries(\"xo\"))", "4")]),
        function(
            "positions",
            &["p"],
            "The set of positions that can be reached from p, which is one of them.",
            positions,
        )
        .words("reachable subpositions")
        .gives(Gives::Members)
        .examples(&[("len(positions(nim(3)))", "4")]),
        function(
            "written",
            &["p"],
            "A position, or those in a list or map, printing as its call and not its value.",
            |call| written(call.it, &call.arguments[0]),
        )
        .words("show display print name position instead")
        .gives(Gives::Members)
        .examples(&[("written([nim(1, 1), nim(2, 2)])", "[nim(1, 1), nim(2, 2)]")]),
        function("latex", &["x"], "A value as LaTeX, in a string.", |call| {
            Ok(display::text(call.it, &call.arguments[0], Notation::Latex)?.into())
        })
        .words("tex paper typeset")
        .examples(&[("latex(3)", "3")]),
        function("format", &["parts..."], "The first string, with the next value in place of each `{}`.", format)
            .words("formatted interpolate template printf")
            .examples(&[("format(\"G({}) = {}\", 3, *2)", "G(3) = *2")]),
        function(
            "read",
            &["path"],
            "The text of a file, which is found as `import` finds it. Blank lines at its end are left out.",
            |call| {
                let name = call.text(0)?;
                Ok(blame(0, import::text(call.it, &name))?.into())
            },
        )
        .words("open load data")
        .impure()
        .examples(&[("graphs(file) = map(graph6, lines(read(file)))", "")]),
        function("lines", &["text"], "The lines of a text, without their endings.", |call| {
            let text = call.text(0)?;
            call.it.reserve_values(4 * files::lines(&text).count())?;
            Ok(files::lines(&text).collect())
        })
        .words("file")
        .examples(&[("lines(\"a\" + chr(10) + \"b\")", "[\"a\", \"b\"]")]),
        function("parse", &["text"], "The number or game that a string spells. No code is run.", |call| {
            let text = call.text(0)?;
            let value = blame(0, spelled::value(call.it, text))?;
            // The place inside the string could not be shown.
            call.made = call.it.made(&value).unplaced();
            Ok(value)
        })
        .words("convert")
        .examples(&[("parse(\"{0|*}\") + ^", "^^")]),
    ],
};

fn positions(call: &mut Call) -> Run<Value> {
    let mut found = indexmap::IndexSet::<_, FxBuildHasher>::from_iter([call.position(0)?]);
    let mut next = 0;
    while let Some(position) = found.get_index(next).cloned() {
        for player in Player::BOTH {
            let options = call.it.search(|search| search.options(&position, player))?;
            call.it.engine.budget.spend(1 + options.len())?;
            call.it.engine.budget.reserve_growth(found.len(), found.capacity(), options.len(), 64)?;
            found.extend(options);
        }
        next += 1;
    }
    call.it.reserve_values(2 * found.len())?;
    let found: Vec<_> = found.into_iter().map(|position| call.written(position)).collect();
    call.it.set_of(found)
}

fn written(it: &mut Interpreter, value: &Value) -> Run<Value> {
    it.engine.budget.tick()?;
    it.deeper(|it| match value {
        Value::Position(position) => Ok(it.written(position.clone())),
        Value::List(items) => {
            it.reserve_values(items.len())?;
            items.iter().map(|item| written(it, item)).collect()
        }
        Value::Map(map) => {
            it.reserve_values(3 * map.entries().len())?;
            let entries = map.entries().iter().map(|(key, item)| Ok((key.clone(), written(it, item)?)));
            Ok(Map::value(entries.collect::<Run<_>>()?))
        }
        _ => Ok(value.clone()),
    })
}

fn format(call: &mut Call) -> Run<Value> {
    let help = "write it like `format(\"{} and {}\", a, b)`";
    let [Value::Text(template), values @ ..] = call.rest else {
        return Err(fault("`format` needs a string first", help, 0, None));
    };
    let (gaps, given) = (template.as_str().matches("{}").count(), values.len());
    if gaps != given {
        return Err(fault(format!("the number of `{{}}` is {gaps}, but that of values is {given}"), help, 0, None));
    }
    let (mut text, mut values) = (String::new(), values.iter());
    for piece in template.as_str().split("{}") {
        let value =
            values.next().map(|value| display::text(call.it, value, Notation::Text)).transpose()?.unwrap_or_default();
        call.it.engine.budget.reserve_growth(text.len(), text.capacity(), piece.len() + value.len(), 1)?;
        text.extend([piece, &value]);
    }
    Ok(text.into())
}
