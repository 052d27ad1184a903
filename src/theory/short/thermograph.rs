//! Exact thermographs, from temperature zero up.

use super::{Engine, Game, Player};
use crate::platform::budget::Computed;
use crate::theory::number::{RBig, rational};
use std::sync::Arc;

/// From temperature `t` up, a wall starts at the value `x` and changes by `slope` for each degree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Segment {
    pub t: RBig,
    pub x: RBig,
    pub slope: i64,
}

/// A value for each temperature. Neighbouring segments differ in slope, and the last has no end. In a thermograph the first
/// starts at zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wall(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thermograph {
    /// Left's wall and Right's. Each ends in the mast.
    pub walls: [Wall; 2],
    pub mean: RBig,
    pub temperature: RBig,
}

impl Segment {
    pub fn at(&self, t: &RBig) -> RBig {
        match self.slope {
            0 => self.x.clone(),
            slope => &self.x + (t - &self.t) * RBig::from(slope),
        }
    }

    fn from(&self, t: &RBig) -> Segment {
        Segment { t: t.clone(), x: self.at(t), slope: self.slope }
    }

    /// Where two lines that start together in temperature meet, if that is later, and before `end`.
    fn meets(&self, other: &Segment, end: Option<&RBig>) -> Option<RBig> {
        let closing = self.slope - other.slope;
        (closing != 0)
            .then(|| &self.t + (&other.x - &self.x) / RBig::from(closing))
            .filter(|t| *t > self.t && end.is_none_or(|end| t < end))
    }
}

impl Wall {
    fn mast(x: RBig) -> Wall {
        Wall(vec![Segment { t: RBig::ZERO, x, slope: 0 }])
    }

    pub fn segment_at(&self, t: &RBig) -> &Segment {
        &self.0[self.0.partition_point(|segment| segment.t <= *t).max(1) - 1]
    }

    pub fn segment_below(&self, t: &RBig) -> &Segment {
        &self.0[self.0.partition_point(|segment| segment.t < *t).max(1) - 1]
    }

    pub fn at(&self, t: &RBig) -> RBig {
        self.segment_at(t).at(t)
    }

    pub fn push(&mut self, segment: Segment) {
        if self.0.last().is_none_or(|last| last.slope != segment.slope) {
            self.0.push(segment);
        }
    }

    /// The wall moved sideways by `shift`, and by `tilt` more for each degree.
    pub fn moved(&self, shift: &RBig, tilt: i64) -> Wall {
        Wall(
            self.0
                .iter()
                .map(|Segment { t, x, slope }| Segment {
                    t: t.clone(),
                    x: x + shift + t * RBig::from(tilt),
                    slope: slope + tilt,
                })
                .collect(),
        )
    }

    /// The stretches on which both walls are straight: the two lines, and where the stretch ends.
    fn stretches(&self, other: &Wall) -> Vec<(Segment, Segment, Option<RBig>)> {
        let starts: Vec<&RBig> = itertools::Itertools::dedup(itertools::merge(
            self.0.iter().map(|segment| &segment.t),
            other.0.iter().map(|segment| &segment.t),
        ))
        .collect();
        starts
            .iter()
            .enumerate()
            .map(|(index, t)| {
                (self.segment_at(t).from(t), other.segment_at(t).from(t), starts.get(index + 1).copied().cloned())
            })
            .collect()
    }

    /// At each temperature, whichever wall `player` prefers.
    pub fn best(&self, other: &Wall, player: Player) -> Wall {
        let mut best = Wall(Vec::new());
        for (a, b, end) in self.stretches(other) {
            let (ahead, behind) =
                if ((&a.x, a.slope) > (&b.x, b.slope)) == (player == Player::Left) { (a, b) } else { (b, a) };
            let overtaken = ahead.meets(&behind, end.as_ref());
            best.push(ahead);
            overtaken.into_iter().for_each(|t| best.push(behind.from(&t)));
        }
        best
    }
}

impl Thermograph {
    fn mast(mean: RBig, temperature: RBig) -> Thermograph {
        Thermograph { walls: [Wall::mast(mean.clone()), Wall::mast(mean.clone())], mean, temperature }
    }

    /// From walls that start below zero, and end in the same upright line.
    pub fn of_walls(walls: [Wall; 2]) -> Thermograph {
        let temperature =
            walls.iter().filter_map(|wall| wall.0.last()).map(|top| top.t.clone()).max().unwrap_or_default();
        let from_zero = |wall: &Wall| {
            let above = wall.0.iter().filter(|segment| segment.t > RBig::ZERO).cloned();
            Wall([wall.segment_at(&RBig::ZERO).from(&RBig::ZERO)].into_iter().chain(above).collect())
        };
        Thermograph { mean: walls[0].at(&temperature), walls: walls.each_ref().map(from_zero), temperature }
    }

    /// The stretches of temperature below its own in which the two walls are one, as a bent mast is.
    pub fn caves(&self) -> Vec<[RBig; 2]> {
        let stretches = self.walls[0].stretches(&self.walls[1]).into_iter();
        stretches.filter_map(|(left, right, end)| end.filter(|_| left == right).map(|end| [left.t, end])).collect()
    }

    /// With all values and temperatures divided by `scale`.
    pub fn shrunk(mut self, scale: &RBig) -> Thermograph {
        let corners =
            self.walls.iter_mut().flat_map(|wall| &mut wall.0).flat_map(|corner| [&mut corner.t, &mut corner.x]);
        corners.chain([&mut self.mean, &mut self.temperature]).for_each(|x| *x /= scale);
        self
    }

    /// The walls follow the scaffolds until these meet.
    fn between(scaffolds: [Wall; 2]) -> Thermograph {
        let meeting = |(left, right, end): (Segment, Segment, Option<RBig>)| {
            if left.x <= right.x { Some(left.t) } else { left.meets(&right, end.as_ref()) }
        };
        let temperature = scaffolds[0].stretches(&scaffolds[1]).into_iter().find_map(meeting).unwrap_or_default();
        let mean = scaffolds[0].at(&temperature);
        let walls = scaffolds.map(|mut wall| {
            wall.0.retain(|segment| segment.t < temperature);
            wall.push(Segment { t: temperature.clone(), x: mean.clone(), slope: 0 });
            wall
        });
        Thermograph { walls, mean, temperature }
    }
}

impl Engine {
    /// A number is a bare mast, whose temperature is -1/2^n.
    pub fn thermograph(&self, game: Game) -> Computed<Thermograph> {
        let shift = self.rational(game.left_stop());
        if game.is_number() {
            let temperature = -rational::unit(rational::exponent(&shift));
            return Ok(Thermograph::mast(shift, temperature));
        }
        let core = self.core_thermograph(game)?;
        Ok(Thermograph {
            walls: core.walls.each_ref().map(|wall| wall.moved(&shift, 0)),
            mean: &core.mean + shift,
            temperature: core.temperature.clone(),
        })
    }

    pub(super) fn core_thermograph(&self, game: Game) -> Computed<Arc<Thermograph>> {
        let core = if self.is_numberish(game) { Game::ZERO } else { game.centred() };
        self.remember(&self.thermographs, core, || {
            Ok(Arc::new(if core == Game::ZERO {
                Thermograph::mast(RBig::ZERO, RBig::ZERO)
            } else {
                Thermograph::between(self.scaffolds(core)?)
            }))
        })
    }

    /// For a game that is no number: the best that each player gets by moving first and paying the tax.
    pub fn scaffolds(&self, game: Game) -> Computed<[Wall; 2]> {
        let scaffold = |player: Player, tax: i64| -> Computed<Wall> {
            let mut best: Option<Wall> = None;
            for option in self.node(game)?.side(player) {
                let wall = self.core_thermograph(option)?.walls[player.opponent() as usize]
                    .moved(&self.rational(option.left_stop()), tax);
                self.budget.spend(16 * wall.0.len())?;
                best = Some(best.map(|best| best.best(&wall, player)).unwrap_or(wall));
            }
            Ok(best.unwrap_or_else(|| Wall::mast(self.rational(game.left_stop()))))
        };
        Ok([scaffold(Player::Left, -1)?, scaffold(Player::Right, 1)?])
    }
}
