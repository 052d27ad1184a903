//! Pictures as values, and the charts among them.

pub mod drawing;
pub mod heat_maps;
pub mod loopy;
pub mod plots;
pub mod positions;
pub mod sketches;

use crate::language::eval::display;
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::kind::{Abilities, FileForm, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Value};
use crate::language::event::Field;
use crate::language::kinds::table::Table;
use crate::language::kinds::tex::Tex;
use crate::language::kinds::thermal::thermograph_of;
use crate::language::render::csv::{self, Cells};
use crate::language::render::{Notation, Writer};
use crate::pictures::drawing::plot::Series;
use crate::pictures::drawing::{Label, Panel, Picture, Title, Wording, chart};
use crate::platform::budget::Computed;
use crate::search::Provenance;
use crate::theory::number::{RBig, rational};
use crate::theory::short::thermograph::Thermograph;
use crate::theory::short::{Engine, Player};
use itertools::Itertools;
use positions::shown;

/// The characters of a game that a caption shows.
pub const CAPTION_WIDTH: usize = 60;
/// And of a title, of a series' or an axis' name, and of a header or a cell.
pub const TITLE_WIDTH: usize = 200;
pub const NAME_WIDTH: usize = 60;
const CELL_WIDTH: usize = 24;
/// The rows of a CSV file that are written between two looks at the limits.
const ROWS_AT_ONCE: usize = 64;

#[derive(PartialEq, Eq, Hash)]
pub struct Drawing {
    picture: Picture,
    /// The title that the user gave it.
    title: Option<Label>,
    data: Data,
}

/// The exact numbers behind a picture.
#[derive(PartialEq, Eq, Hash)]
enum Data {
    None,
    Thermographs(Vec<Thermograph>),
    /// Either one series with no name, or any number with names.
    Series(Vec<Series>),
    Cells(Table),
}

impl Drawing {
    fn chart(panel: Panel, data: Data) -> Drawing {
        Drawing { picture: Picture(vec![panel]), title: None, data }
    }

    #[cfg(feature = "native")]
    pub fn png(&self, engine: &Engine) -> Run<Vec<u8>> {
        self.picture.png(&engine.budget)
    }

    #[cfg(not(feature = "native"))]
    pub fn png(&self, _: &Engine) -> Run<Vec<u8>> {
        fail_with_help("PNG files cannot be saved here", "show the picture and choose Download PNG, or save it as .svg")
    }

    pub fn worded(self, wording: Wording) -> Value {
        let picture = self.picture.worded(&wording);
        let title = if let Title::Given(title) = wording.title { Some(title) } else { None };
        Value::object(Drawing { picture, title, data: self.data })
    }
}

impl From<Picture> for Drawing {
    fn from(picture: Picture) -> Drawing {
        Drawing { picture, title: None, data: Data::None }
    }
}

impl From<Picture> for Value {
    fn from(picture: Picture) -> Value {
        Value::object(Drawing::from(picture))
    }
}

fn plain(label: &Label) -> String {
    label.spelled(Notation::Text).into()
}

fn points(series: &Series) -> impl Iterator<Item = [&RBig; 2]> {
    series.points.iter().map(<[RBig; 2]>::each_ref)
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
            writer.push(&csv::records(batch.collect::<Computed<Vec<_>>>()?, cells))?;
        }
        Ok(())
    })
}

impl Kind for Drawing {
    fn name(&self) -> &'static str {
        "picture"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push(&self.picture.text(writer.notation)?)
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
        let named = |record: &mut Record, series: &Series| {
            let name = series.name.as_ref().map_or(Field::Null, |name| Field::Text(plain(name)));
            Ok(Field::Record(vec![("name", name), ("points", pairs(record, points(series))?)]))
        };
        if let Some(title) = &self.title {
            record.add("title", Field::Text(plain(title)));
        }
        let (name, field) = match &self.data {
            Data::None => return Ok(()),
            Data::Cells(table) => return table.record(record),
            Data::Series(series) if series[0].name.is_none() => ("points", pairs(record, points(&series[0]))?),
            Data::Series(series) => ("series", record.list(series, named)?),
            Data::Thermographs(graphs) => ("thermographs", record.list(graphs, thermograph)?),
        };
        record.add(name, field);
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        if let Data::Cells(table) = &self.data {
            table.trace(keep);
        }
    }

    fn abilities(&self) -> Abilities {
        Abilities { is_picture: true, ..Abilities::FIGURE }
    }

    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        Ok(Some(match (form, &self.data) {
            (FileForm::Svg | FileForm::Html, _) => self.picture.svg(),
            (FileForm::Tex, _) => self.picture.tikz()?,
            (FileForm::Csv(_), Data::None) => return Ok(None),
            (FileForm::Csv(_), Data::Cells(table)) => return table.export(form, engine),
            (FileForm::Csv(cells), Data::Series(series)) => {
                let header = &["series", "x", "y"][usize::from(series[0].name.is_none())..];
                let rows = series
                    .iter()
                    .flat_map(|one| points(one).map(|point| (one.name.iter().map(plain).collect(), point)));
                csv(engine, cells, header, rows)?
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

pub fn named_thermograph(
    it: &mut Interpreter,
    value: &Value,
    road: Provenance,
    komaster: Option<Player>,
) -> Run<(Label, Thermograph)> {
    let graph = thermograph_of(it, value, road, komaster)?;
    let shown = match value {
        Value::Position(position) if position.is_loopy() => it.written(position.clone()),
        _ => it.evaluated(value)?,
    };
    Ok((Label::written(&it.engine, CAPTION_WIDTH, |writer| display::write(writer, &shown))?, graph))
}

/// `legend` has a name for each game.
pub fn thermographs(engine: &Engine, named: Vec<(Label, Thermograph)>, legend: Option<&[Label]>) -> Run<Drawing> {
    let panel = chart::thermographs(engine, &named, legend)?;
    Ok(Drawing::chart(panel, Data::Thermographs(named.into_iter().map(|(_, graph)| graph).collect())))
}

/// A value as a title, a name or a header, cut to about `limit` characters. Only `tex` is taken for LaTeX.
pub fn label(it: &Interpreter, value: &Value, limit: usize) -> Run<Label> {
    Ok(match value {
        Value::Text(text) => Label::cut(text.as_str(), limit),
        _ if let Some(tex) = value.as_object::<Tex>() => Label::tex(tex.source(), tex.plain(), limit),
        _ if value.kind().abilities().is_figure => {
            return fail_with_help(format!("{} cannot be written in a picture", value.described()), "give a string");
        }
        _ => Label::written(&it.engine, limit, |writer| display::write(writer, value))?,
    })
}

/// The picture that stands for a value in a file: a position or graph shown, a game's thermograph, or a list's plot.
pub fn picture_of(it: &mut Interpreter, value: &Value) -> Run<Option<Value>> {
    Ok(Some(match value {
        _ if value.as_object::<Drawing>().is_some() => value.clone(),
        _ if matches!(value, Value::Position(_)) || value.as_graph().is_some() || value.as_digraph().is_some() => {
            shown(it, value)?.into()
        }
        _ if value.compares_with_games() => {
            let named = named_thermograph(it, value, Provenance::UNKNOWN, None)?;
            Value::object(thermographs(&it.engine, vec![named], None)?)
        }
        Value::List(_) | Value::Range(_) => {
            Value::object(plots::plot(it, value, &RBig::ONE, None, Default::default())?)
        }
        _ => return Ok(None),
    }))
}
