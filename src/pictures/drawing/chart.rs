//! Axes, and thermographs on them. Only places are rounded; every number shown is exact.

use super::{Anchor, Ink, Label, Mark, Panel, Point};
use crate::platform::budget::Computed;
use crate::theory::number::RBig;
use crate::theory::short::thermograph::{Thermograph, Wall};
use crate::theory::short::{Engine, Player};
use itertools::Itertools;

pub(super) const ROWS: f64 = 12.0;
pub(super) const COLUMNS: f64 = 60.0;
/// How far a mast rises above the highest temperature.
const MAST: f64 = 3.0;
pub(super) const INKS: [Ink; 6] = [Ink::Blue, Ink::Red, Ink::Green, Ink::Orange, Ink::Purple, Ink::Black];
const BREAKPOINTS_LISTED: usize = 24;

/// Spreads the numbers from `low` to `high` over `length`.
pub(super) struct Scale {
    low: RBig,
    high: RBig,
    pub length: f64,
}

/// Numbers too large or too small for a float may still have a ratio that is not.
fn ratio(a: RBig, b: RBig) -> f64 {
    (a.relax() / b.relax()).to_f64_fast()
}

impl Scale {
    pub(super) fn over<'a>(numbers: impl Iterator<Item = &'a RBig>, length: f64) -> Scale {
        let (low, high) =
            numbers.minmax().into_option().map(|(low, high)| (low.clone(), high.clone())).unwrap_or_default();
        Scale { low, high, length }
    }

    pub(super) fn span(&self) -> RBig {
        &self.high - &self.low
    }

    pub(super) fn place(&self, x: &RBig) -> f64 {
        if self.low == self.high { 0.0 } else { ratio(x - &self.low, self.span()) * self.length }
    }

    /// Both ends, and up to about `count` round numbers between them.
    pub(super) fn ticks(&self, count: u8) -> Vec<RBig> {
        let mut ticks = vec![self.low.clone(), self.high.clone()];
        let least = self.span() / RBig::from(count);
        let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(10));
        let whole = powers.flat_map(|power| [1u8, 2, 5].map(|digit| RBig::from(power) * RBig::from(digit)));
        let halves = (1..32)
            .rev()
            .map(crate::theory::number::rational::unit)
            .filter(|_| !self.low.is_int() || !self.high.is_int());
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
    pub(super) fn axes(
        &mut self,
        engine: &Engine,
        [left, right, top]: [f64; 3],
        ticks: [Vec<(f64, &RBig)>; 2],
    ) -> Computed<()> {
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

/// The thermographs of named games on the same axes, with larger values to the left. `legend` has what to write
/// over each mast, in place of a letter.
pub fn thermographs(engine: &Engine, games: &[(Label, Thermograph)], legend: Option<&[Label]>) -> Computed<Panel> {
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
    let letters = || ('A'..).take(games.len()).map(|letter| letter.to_string().into()).collect();
    let tags = legend.map_or_else(letters, <[Label]>::to_vec);
    for ((name, graph), (tag, ink)) in games.iter().zip(tags.into_iter().zip(INKS.into_iter().cycle())) {
        let is_alone = games.len() == 1;
        let [mast, _] = place(&graph.mean, &RBig::ZERO);
        let (summit, caves) = (graph.temperature.clone().max(RBig::ZERO), graph.caves());
        let foot = place(&graph.mean, &summit);
        for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
            let points = wall.0.iter().map(|corner| place(&corner.x, &corner.t)).chain([foot]).dedup().collect_vec();
            panel.marks.push(Mark::Line(points, if is_alone { Ink::of(player) } else { ink }));
        }
        let ink = if is_alone { Ink::Black } else { ink };
        panel.marks.extend(
            caves.iter().map(|ends| Mark::Line(ends.iter().map(|t| place(&graph.walls[0].at(t), t)).collect(), ink)),
        );
        panel.marks.push(Mark::Line(vec![foot, [mast, top]], ink));
        let mut caption = name.clone();
        if (!is_alone || legend.is_some()) && tag.width() > 0 {
            let reach = |other: &Label| match other.width() + tag.width() {
                ..=2 => 1.0,
                both => both as f64 / 2.0 + 1.0,
            };
            let is_taken = |at: &Point| {
                panel.marks.iter().any(
                    |mark| matches!(mark, Mark::Text(other, _, text, _) if other[1] == at[1] && (other[0] - at[0]).abs() < reach(text)),
                )
            };
            let at = (1..).map(|row| [mast, top - f64::from(row)]).find(|at| !is_taken(at)).unwrap_or(foot);
            panel.marks.push(Mark::Text(at, Anchor::Middle, tag.clone(), ink));
            caption = tag + " = " + caption;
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
