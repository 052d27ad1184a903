//! Pictures with axes: thermographs and plots. Only places are rounded; every number shown is exact.

use super::{Anchor, Ink, Label, Mark, Panel, Point};
use crate::budget::Computed;
use crate::number::RBig;
use crate::theory::short::thermograph::{Thermograph, Wall};
use crate::theory::short::{Engine, Player};
use itertools::Itertools;

const ROWS: f64 = 12.0;
const COLUMNS: f64 = 60.0;
/// How far a mast rises above the highest temperature.
const MAST: f64 = 3.0;
const INKS: [Ink; 6] = [Ink::Blue, Ink::Red, Ink::Green, Ink::Orange, Ink::Purple, Ink::Black];
const BREAKPOINTS_LISTED: usize = 24;
/// More points than this are merged on a grid of so many columns and rows, which bounds the size of a file.
const POINTS_APART: usize = 2000;
const GRID: [usize; 2] = [240, 96];

/// Spreads the numbers from `low` to `high` over `length`.
struct Scale {
    low: RBig,
    high: RBig,
    length: f64,
}

/// Numbers too large or too small for a float may still have a ratio that is not.
fn ratio(a: RBig, b: RBig) -> f64 {
    (a.relax() / b.relax()).to_f64_fast()
}

impl Scale {
    fn over<'a>(numbers: impl Iterator<Item = &'a RBig>, length: f64) -> Scale {
        let (low, high) =
            numbers.minmax().into_option().map(|(low, high)| (low.clone(), high.clone())).unwrap_or_default();
        Scale { low, high, length }
    }

    fn span(&self) -> RBig {
        &self.high - &self.low
    }

    fn place(&self, x: &RBig) -> f64 {
        if self.low == self.high { 0.0 } else { ratio(x - &self.low, self.span()) * self.length }
    }

    /// Both ends, and up to about `count` round numbers between them.
    fn ticks(&self, count: u8) -> Vec<RBig> {
        let mut ticks = vec![self.low.clone(), self.high.clone()];
        let least = self.span() / RBig::from(count);
        let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(10));
        let whole = powers.flat_map(|power| [1u8, 2, 5].map(|digit| RBig::from(power) * RBig::from(digit)));
        let halves =
            (1..32).rev().map(crate::number::rational::unit).filter(|_| !self.low.is_int() || !self.high.is_int());
        if let Some(step) = halves.chain(whole).find(|step| *step >= least) {
            let first = RBig::from((&self.low / &step).ceil()) * &step;
            ticks.extend(
                std::iter::successors(Some(first), |tick| Some(tick + &step)).take_while(|tick| *tick < self.high),
            );
        }
        ticks
    }
}

impl Panel {
    /// Axes that meet at `[left, 0]`, and numbers along each; those that come first are kept if there is no room.
    fn axes(&mut self, engine: &Engine, [left, right, top]: [f64; 3], ticks: [Vec<(f64, &RBig)>; 2]) -> Computed<()> {
        self.marks.push(Mark::Line(vec![[left, top], [left, 0.0], [right, 0.0]], Ink::Grey));
        let [across, up] = ticks;
        for (x, number) in across.into_iter().unique_by(|(x, _)| *x as i64) {
            self.marks.push(Mark::Guide([[x, 0.0], [x, 0.25]]));
            self.marks.push(Mark::Tick([x, 1.0], Anchor::Middle, Label::number(engine, number)?));
        }
        self.marks.push(Mark::Letter([left, 0.0], Label::symbol("+", "└")));
        let gap = if self.cell[0] < self.cell[1] { 1.0 } else { 0.51 };
        for (y, number) in up.into_iter().unique_by(|(y, _)| (y * 4.0) as i64) {
            self.marks.push(Mark::Guide([[left, y], [right, y]]));
            self.marks.push(Mark::Tick([left - gap, y], Anchor::End, Label::number(engine, number)?));
        }
        Ok(())
    }
}

fn breakpoints(engine: &Engine, wall: &Wall) -> Computed<Vec<Label>> {
    let listed = wall
        .0
        .iter()
        .take(BREAKPOINTS_LISTED)
        .map(|from| Ok(Label::number(engine, &from.x)? + " at t = " + Label::number(engine, &from.t)?));
    listed.chain((wall.0.len() > BREAKPOINTS_LISTED).then(|| Ok("...".into()))).collect()
}

/// The thermographs of named games on the same axes, with larger values to the left.
pub fn thermographs(engine: &Engine, games: &[(Label, Thermograph)]) -> Computed<Panel> {
    // Means and temperatures come first, to be sure of their numbers on the axes.
    let masts = games.iter().filter_map(|(_, graph)| graph.walls[0].0.last());
    let corners = masts.chain(games.iter().flat_map(|(_, graph)| &graph.walls).flat_map(|wall| &wall.0)).collect_vec();
    let heat = Scale::over(corners.iter().map(|corner| &corner.t), ROWS);
    let mut values = Scale::over(corners.iter().map(|corner| &corner.x), COLUMNS);
    let is_cold = heat.high == RBig::ZERO;
    // A degree is as long as a unit of value, unless the picture would be too wide or too thin.
    values.length = match () {
        _ if values.low == values.high => 0.0,
        _ if is_cold => COLUMNS / 2.0,
        _ => (ratio(values.span(), heat.span()) * ROWS).clamp(ROWS, COLUMNS),
    };
    let top = -MAST - if is_cold { 0.0 } else { ROWS };
    let place = |x: &RBig, t: &RBig| [values.length - values.place(x), -heat.place(t)];

    let mut panel = Panel::new([18.0; 2]);
    let across = corners.iter().map(|corner| (place(&corner.x, &corner.t)[0], &corner.x)).collect();
    let up = corners.iter().map(|corner| (-heat.place(&corner.t), &corner.t)).collect();
    panel.axes(engine, [-3.0, values.length + 3.0, top], [across, up])?;
    panel.marks.push(Mark::Text([-3.0, top - 1.0], Anchor::Middle, "t".into(), Ink::Black));
    for ((name, graph), (letter, ink)) in games.iter().zip(('A'..).zip(INKS.into_iter().cycle())) {
        let is_alone = games.len() == 1;
        let [mast, _] = place(&graph.mean, &RBig::ZERO);
        let mut foot = [mast, 0.0];
        for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
            let points = wall.0.iter().map(|corner| place(&corner.x, &corner.t)).collect_vec();
            foot = points.last().copied().unwrap_or(foot);
            panel.marks.push(Mark::Line(points, if is_alone { Ink::of(player) } else { ink }));
        }
        let ink = if is_alone { Ink::Black } else { ink };
        panel.marks.push(Mark::Line(vec![foot, [mast, top]], ink));
        let mut caption = name.clone();
        if !is_alone {
            let is_taken = |at: &Point| {
                panel.marks.iter().any(
                    |mark| matches!(mark, Mark::Text(other, ..) if other[1] == at[1] && (other[0] - at[0]).abs() < 1.0),
                )
            };
            let at = (1..).map(|row| [mast, top - f64::from(row)]).find(|at| !is_taken(at)).unwrap_or(foot);
            panel.marks.push(Mark::Text(at, Anchor::Middle, letter.to_string().into(), ink));
            caption = Label::from(format!("{letter} = ")) + caption;
        }
        caption = caption
            + ": mean "
            + Label::number(engine, &graph.mean)?
            + ", temperature "
            + Label::number(engine, &graph.temperature)?;
        panel.captions.push((caption, ink));
        if graph.temperature > RBig::ZERO {
            for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
                panel.list(&format!("  {}'s wall:", player.name()), breakpoints(engine, wall)?);
            }
        }
    }
    Ok(panel)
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

pub fn plot(engine: &Engine, points: &[[RBig; 2]]) -> Computed<Panel> {
    let scales = [(0, COLUMNS), (1, ROWS)].map(|(axis, most)| {
        let mut scale = Scale::over(points.iter().map(|point| &point[axis]), most);
        // Whole numbers look evenly spaced at a terminal only if each takes a whole number of cells.
        if scale.span().is_int() && scale.span() <= RBig::from(most as u8) {
            let span = scale.span().to_f64_fast();
            scale.length = (span * (most / span.max(1.0)).floor().min(most / 6.0)).max(1.0);
            if !points.iter().all(|point| point[axis].is_int()) {
                scale.length = most;
            }
        }
        scale
    });
    let mut places = Vec::with_capacity(points.len());
    for point in points {
        engine.budget.spend(8)?;
        places.push([0, 1].map(|axis| scales[axis].place(&point[axis])));
    }
    let size = [scales[0].length, scales[1].length];
    let runs = if places.len() > POINTS_APART {
        merged(&places, size)
    } else {
        places.iter().map(|&place| [place; 2]).collect()
    };
    // The lowest points stand a row above the axis.
    let raised = |y: f64| -1.0 - y;

    let mut panel = Panel::new([9.0, 20.0]);
    let ticks = [scales[0].ticks(8), scales[1].ticks(6)];
    let across = ticks[0].iter().map(|x| (scales[0].place(x), x)).collect();
    let up = ticks[1].iter().map(|y| (raised(scales[1].place(y)), y)).collect();
    panel.axes(engine, [-2.0, size[0] + 1.0, raised(size[1])], [across, up])?;
    panel.marks.push(Mark::Dots(runs.into_iter().map(|run| run.map(|[x, y]| [x, raised(y)])).collect()));
    Ok(panel)
}
