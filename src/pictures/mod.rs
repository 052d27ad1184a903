//! Pictures as values, and the charts among them.

pub mod drawing;
pub mod positions;
mod sketches;

use crate::budget::Computed;
use crate::eval::display;
use crate::eval::failure::{Run, fail, fail_with_help};
use crate::eval::kind::{Abilities, FileForm, Kind, Record, Stored};
use crate::eval::{Interpreter, Value};
use crate::event::Field;
use crate::number::{RBig, rational};
use crate::pictures::drawing::{Label, Picture, chart};
use crate::render::table::{self, Cells};
use crate::render::{Notation, Writer};
use crate::theory::short::thermograph::Thermograph;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use positions::shown;

/// The characters of a game that a caption shows.
pub const CAPTION_WIDTH: usize = 60;
/// The rows of a CSV file that are written between two looks at the limits.
const ROWS_AT_ONCE: usize = 64;

#[derive(PartialEq, Eq, Hash)]
pub struct Drawing {
    picture: Picture,
    data: Data,
}

/// The exact numbers behind a picture.
#[derive(PartialEq, Eq, Hash)]
enum Data {
    None,
    Thermographs(Vec<Thermograph>),
    Points(Vec<[RBig; 2]>),
}

impl From<Picture> for Value {
    fn from(picture: Picture) -> Value {
        Value::object(Drawing { picture, data: Data::None })
    }
}

fn number(record: &mut Record, x: &RBig) -> Computed<Field> {
    record.text(|writer| writer.number(x))
}

fn pairs<'a>(record: &mut Record, pairs: impl Iterator<Item = [&'a RBig; 2]>) -> Computed<Field> {
    record.list(pairs, |record, pair| record.list(pair, number))
}

fn breakpoints(graph: &Thermograph, player: Player) -> impl Iterator<Item = [&RBig; 2]> {
    graph.walls[player as usize].0.iter().map(|corner| [&corner.t, &corner.x])
}

/// The header, and a row for each pair of numbers, after the cells that go with it.
fn csv<'a>(
    engine: &Engine,
    cells: Cells,
    header: &[&str],
    rows: impl Iterator<Item = (Vec<String>, [&'a RBig; 2])>,
) -> Computed<String> {
    let row = |(mut row, numbers): (Vec<String>, [&RBig; 2])| {
        for x in numbers {
            row.push(rational::to_decimal(&engine.budget, x)?);
        }
        Ok(row)
    };
    let rows = std::iter::once(Ok(header.iter().map(|&title| title.into()).collect())).chain(rows.map(row));
    Writer::text_of(engine, Notation::Text, |writer| {
        for batch in &rows.chunks(ROWS_AT_ONCE) {
            writer.push(&table::csv(batch.collect::<Computed<Vec<_>>>()?, cells))?;
        }
        Ok(())
    })
}

impl Kind for Drawing {
    fn name(&self) -> &'static str {
        "picture"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push(&self.picture.text(writer.notation))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let thermograph = |record: &mut Record, graph: &Thermograph| {
            Ok(Field::Record(vec![
                ("mean", number(record, &graph.mean)?),
                ("temperature", number(record, &graph.temperature)?),
                ("left", pairs(record, breakpoints(graph, Player::Left))?),
                ("right", pairs(record, breakpoints(graph, Player::Right))?),
            ]))
        };
        let (name, field) = match &self.data {
            Data::None => return Ok(()),
            Data::Points(points) => ("points", pairs(record, points.iter().map(<[RBig; 2]>::each_ref))?),
            Data::Thermographs(graphs) => ("thermographs", record.list(graphs, thermograph)?),
        };
        record.add(name, field);
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn abilities(&self) -> Abilities {
        Abilities::FIGURE
    }

    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        Ok(Some(match (form, &self.data) {
            (FileForm::Svg, _) => self.picture.svg(),
            (FileForm::Tex, _) => self.picture.tikz(),
            (FileForm::Csv(_), Data::None) => return Ok(None),
            (FileForm::Csv(cells), Data::Points(points)) => {
                csv(engine, cells, &["x", "y"], points.iter().map(|point| (Vec::new(), point.each_ref())))?
            }
            (FileForm::Csv(cells), Data::Thermographs(graphs)) => {
                let walls = itertools::iproduct!(graphs.iter().zip(1..), Player::BOTH);
                let rows = walls.flat_map(|((graph, number), player)| {
                    let wall = vec![usize::to_string(&number), player.name().to_lowercase()];
                    breakpoints(graph, player).map(move |corner| (wall.clone(), corner))
                });
                csv(engine, cells, &["game", "wall", "temperature", "value"], rows)?
            }
        }))
    }
}

pub fn thermographs(engine: &Engine, games: &[Game]) -> Run<Value> {
    let named = |&game: &Game| {
        Ok((Label::written(engine, CAPTION_WIDTH, |writer| writer.game(game))?, engine.thermograph(game)?))
    };
    let named = games.iter().map(named).collect::<Computed<Vec<_>>>()?;
    let picture = Picture(vec![chart::thermographs(engine, &named)?]);
    Ok(Value::object(Drawing {
        picture,
        data: Data::Thermographs(named.into_iter().map(|(_, graph)| graph).collect()),
    }))
}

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

pub fn plot(it: &mut Interpreter, list: &Value, mut place: RBig) -> Run<Value> {
    let items = if let Value::Map(map) = list { it.items(&map.pairs())? } else { it.items(list)? };
    if items.is_empty() {
        return fail("`plot` needs at least one point");
    }
    it.engine.budget.reserve(items.len().saturating_mul(size_of::<[RBig; 3]>()))?;
    let (mut points, has_pairs) = (Vec::with_capacity(items.len()), matches!(items[0], Value::List(_)));
    for item in items.iter() {
        it.engine.budget.tick()?;
        points.push(match item {
            Value::List(pair) if has_pairs && pair.len() == 2 => [coordinate(it, &pair[0])?, coordinate(it, &pair[1])?],
            _ if has_pairs => {
                return fail(format!(
                    "`plot` needs each point to be a pair `[x, y]`, not {}",
                    display::brief(it, item)
                ));
            }
            _ => [place.clone(), coordinate(it, item)?],
        });
        place += RBig::ONE;
    }
    Ok(Value::object(Drawing { picture: Picture(vec![chart::plot(&it.engine, &points)?]), data: Data::Points(points) }))
}

/// The picture that stands for a value in a file: a position or graph shown, a game's thermograph, or a list's plot.
pub fn picture_of(it: &mut Interpreter, value: &Value) -> Run<Option<Value>> {
    Ok(Some(match value {
        _ if value.as_object::<Drawing>().is_some() => value.clone(),
        _ if matches!(value, Value::Position(..)) || value.as_graph().is_some() => shown(it, value)?.into(),
        _ if value.compares_with_games() => {
            let game = it.game(value)?;
            thermographs(&it.engine, &[game])?
        }
        Value::List(_) | Value::Range(_) => plot(it, value, RBig::ONE)?,
        _ => return Ok(None),
    }))
}
