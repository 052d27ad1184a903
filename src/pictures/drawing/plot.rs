//! Plots of one series or several.

use super::chart::{COLUMNS, ROWS, Scale};
use super::marker::{Marker, SHARED};
use super::{Anchor, AxisLabels, FEW_DOTS, Ink, Label, Mark, Panel, Point, terminal};
use crate::platform::budget::Computed;
use crate::theory::number::RBig;
use crate::theory::short::Engine;
use itertools::Itertools;
use std::collections::BTreeMap;

pub use super::marker::MOST_SERIES;

/// More points than this are merged on a grid of so many columns and rows, which bounds the size of a file.
const POINTS_APART: usize = 2000;
const GRID: [usize; 2] = [240, 96];
/// Markers need more room than dots to keep their shapes.
const MARKER_GRID: Point = [60.0, 24.0];

#[derive(PartialEq, Eq, Hash)]
pub struct Series {
    pub name: Option<Label>,
    pub points: Vec<[RBig; 2]>,
}

#[derive(Default)]
pub struct Options {
    pub axes: AxisLabels,
    pub has_lines: bool,
    pub omits_legend: bool,
}

/// Points on a grid, with those that touch in a column joined into runs.
fn merged(places: &[Point], size: Point) -> Vec<[Point; 2]> {
    let mut is_hit = vec![[false; GRID[1] + 1]; GRID[0] + 1];
    for place in places {
        let [column, row] =
            [0, 1].map(|axis| ((place[axis] / size[axis] * GRID[axis] as f64).round() as usize).min(GRID[axis]));
        is_hit[column][row] = true;
    }
    let place = |cell: [usize; 2]| [0, 1].map(|axis| cell[axis] as f64 / GRID[axis] as f64 * size[axis]);
    let mut runs = Vec::new();
    for (column, rows) in is_hit.iter().enumerate() {
        let rows = rows.iter().positions(|&hit| hit).collect_vec();
        runs.extend(
            rows.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]].map(|row| place([column, row]))),
        );
    }
    runs
}

/// The first of the points in each cell of a grid.
fn thinned(places: &[Point], size: Point) -> Vec<Point> {
    let cell = |place: &Point| [0, 1].map(|axis| (place[axis] / size[axis] * MARKER_GRID[axis]).round() as usize);
    places.iter().copied().unique_by(cell).collect()
}

/// The points from left to right. Of many, the lowest and the highest in each narrow column make the same line.
fn traced(places: &[Point], size: Point) -> Vec<Point> {
    let mut kept = if places.len() <= 2 * GRID[0] {
        places.to_vec()
    } else {
        let mut columns = vec![None::<[Point; 2]>; GRID[0] + 1];
        for &place in places {
            let column = ((place[0] / size[0] * GRID[0] as f64).round() as usize).min(GRID[0]);
            let [low, high] = columns[column].get_or_insert([place; 2]);
            *low = if place[1] < low[1] { place } else { *low };
            *high = if place[1] > high[1] { place } else { *high };
        }
        columns.into_iter().flatten().flatten().collect()
    };
    kept.sort_by(|a, b| a[0].total_cmp(&b[0]));
    kept
}

fn scale(series: &[Series], axis: usize, most: f64) -> Scale {
    let numbers = || series.iter().flat_map(|series| &series.points).map(|point| &point[axis]);
    let mut scale = Scale::over(numbers(), most);
    // Whole numbers look evenly spaced at a terminal only if each takes a whole number of cells.
    if scale.span() <= RBig::from(most as u8) && scale.span().is_int() && numbers().all(RBig::is_int) {
        let span = scale.span().to_f64_fast();
        scale.length = (span * (most / span.max(1.0)).floor().min(most / 6.0)).max(1.0);
    }
    scale
}

/// Whether two series have a point in the same character of a terminal.
fn overlap(marks: &[Mark]) -> bool {
    let mut first = BTreeMap::new();
    marks.iter().any(|mark| {
        matches!(mark, Mark::Markers(places, marker)
            if places.iter().any(|&at| *first.entry(terminal::cell(at)).or_insert(marker.series) != marker.series))
    })
}

impl Panel {
    /// Each name after its marker, in lines from `row` down.
    fn legend(&mut self, series: &[Series], mut row: f64) {
        let (has_overlap, mut column) = (overlap(&self.marks), 0.0);
        for (index, name) in series.iter().enumerate().filter_map(|(index, series)| Some((index, series.name.clone()?)))
        {
            let width = name.width() as f64 + 2.0;
            if column > 0.0 && column + width > COLUMNS {
                (column, row) = (0.0, row + 1.0);
            }
            self.marks.push(Mark::Markers(vec![[column, row]], Marker { series: index, is_small: false }));
            self.marks.push(Mark::Text([column + 2.0, row], Anchor::Start, name, Ink::Black));
            column += width + 3.0;
        }
        if has_overlap {
            let note = Label::from(format!("{SHARED} more than one"));
            self.marks.push(Mark::Letter([((note.width() - 1) / 2) as f64, row + 1.0], note));
        }
    }
}

/// There are at most [`MOST_SERIES`].
pub fn plot(engine: &Engine, series: &[Series], options: Options) -> Computed<Panel> {
    let scales = [scale(series, 0, COLUMNS), scale(series, 1, ROWS)];
    let size = [scales[0].length, scales[1].length];
    let count: usize = series.iter().map(|series| series.points.len()).sum();
    // The lowest points stand a row above the axis.
    let raised = |[x, y]: Point| [x, -1.0 - y];
    let [_, top] = raised(size);

    let mut panel = Panel::new([9.0, 20.0]);
    let ticks = [scales[0].ticks(8), scales[1].ticks(6)];
    let across = ticks[0].iter().map(|x| (scales[0].place(x), x)).collect();
    let up = ticks[1].iter().map(|y| (raised([0.0, scales[1].place(y)])[1], y)).collect();
    panel.axes(engine, [-2.0, size[0] + 1.0, top], [across, up])?;
    let mut points = Vec::new();
    for (index, one) in series.iter().enumerate() {
        let mut places = Vec::with_capacity(one.points.len());
        for point in &one.points {
            engine.budget.spend(8)?;
            places.push([0, 1].map(|axis| scales[axis].place(&point[axis])));
        }
        let marker = Marker { series: index, is_small: count > FEW_DOTS * series.len() / 2 };
        if options.has_lines && places.len() > 1 {
            panel.marks.push(Mark::Trace(traced(&places, size).into_iter().map(raised).collect(), marker.ink()));
        }
        points.push(match (series.len(), count > POINTS_APART) {
            (1, true) => Mark::Dots(merged(&places, size).into_iter().map(|run| run.map(raised)).collect()),
            (1, false) => Mark::Dots(places.into_iter().map(|place| [raised(place); 2]).collect()),
            (_, true) => Mark::Markers(thinned(&places, size).into_iter().map(raised).collect(), marker),
            (_, false) => Mark::Markers(places.into_iter().map(raised).collect(), marker),
        });
    }
    panel.marks.append(&mut points);
    let AxisLabels { x, y } = options.axes;
    if !options.omits_legend {
        panel.legend(series, if x.is_some() { 3.3 } else { 2.2 });
    }
    panel.marks.extend(x.map(|x| Mark::Text([size[0] / 2.0, 2.1], Anchor::Middle, x, Ink::Black)));
    panel.marks.extend(y.map(|y| Mark::Text([-3.0, top - 1.0], Anchor::Start, y, Ink::Black)));
    Ok(panel)
}
