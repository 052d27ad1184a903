//! Sprouts: join two spots, or one to itself, by a line that crosses none, and put a new spot on it. A spot has at most three ends.

mod lands;
mod lines;
pub mod notation;
#[cfg(test)]
mod tests;

use super::kernel::{self, Kernel, Sums, spelled};
use crate::platform::budget::{Budget, Computed};
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use lands::{Surveyor, map_of};
use lines::{BOUNDARY, Line, Map, REGION, split};
use std::convert::Infallible;

#[derive(PartialEq, Eq, Hash)]
pub enum Sprouts {
    /// All that is on the paper, as [`Map::corners`]. Spots have their numbers, from 1.
    Drawing(Vec<u8>),
    /// The spelling of one [land](lands).
    Land(Vec<u8>),
}

fn lands_of(map: &Map) -> Position {
    surveyed(map, &mut Surveyor::default()).0
}

/// The lands, with the difficulty of the hardest.
fn surveyed(map: &Map, surveyor: &mut Surveyor) -> (Position, u32) {
    let (mut lands, mut hardest) = (Vec::new(), 0);
    surveyor.each_land(map, |land| {
        lands.push(Position::new(Sprouts::Land(land.spelling.into())));
        hardest = hardest.max(land.difficulty);
    });
    (Position::sum(lands), hardest)
}

/// Gives `visit` what each move leaves of a land, but only one of those that are plainly alike.
#[inline(always)]
fn each_option<E>(spelling: &[u8], mut visit: impl FnMut(&Map) -> Result<(), E>) -> Result<(), E> {
    let map = map_of(spelling);
    let letters = spelling.iter().filter(|&&it| it < BOUNDARY).max().copied().unwrap_or(0);
    let symbol = |&spot: &u8| (spot > letters).then(|| map.lives[usize::from(spot)]);
    let are_alike =
        |a: &[u8], b: &[u8]| a.iter().all(|it| symbol(it).is_some()) && a.iter().map(symbol).eq(b.iter().map(symbol));
    map.each_line(are_alike, |after, _| visit(after))
}

impl Sprouts {
    pub fn start(spots: usize) -> Result<Position, String> {
        let corners = (1..=spots as u8).flat_map(|spot| [spot, BOUNDARY]).chain([REGION]);
        (spots <= notation::MOST_SPOTS)
            .then(|| Position::new(Sprouts::Drawing(corners.collect())))
            .ok_or_else(notation::too_large)
    }

    pub fn drawn(text: &str) -> Result<Position, String> {
        Ok(Position::new(Sprouts::Drawing(notation::read_numbered(text)?.corners)))
    }

    pub fn coded(text: &str) -> Result<Position, String> {
        Ok(lands_of(&notation::read_code(text)?))
    }

    fn map(&self) -> Map {
        match self {
            Sprouts::Drawing(corners) => notation::numbered(corners.clone()),
            Sprouts::Land(spelling) => map_of(spelling),
        }
    }

    fn root(&self) -> Sums<3> {
        Sums::of(|sums| {
            Surveyor::default().each_land(&self.map(), |it| sums.spelled(it.spelling, it.lives, it.difficulty))
        })
    }
}

/// Only what it takes to tell the move from the others.
fn said(map: &Map, Line { region, ends, enclosed }: Line) -> Said {
    let (corners, regions) = (&map.corners, map.regions().collect_vec());
    let boundaries = split(corners, regions[region].clone(), BOUNDARY).collect_vec();
    let name = |end: usize| {
        let own = boundaries.iter().find(|it| it.contains(&end)).cloned().unwrap_or_default();
        let after = corners[if end + 1 == own.end { own.start } else { end + 1 }];
        let is_met_twice = corners[own].iter().filter(|&&spot| spot == corners[end]).count() > 1;
        format!("{}{}", corners[end], if is_met_twice { format!(" (before {after})") } else { String::new() })
    };
    let [a, b] = ends.map(|end| corners[end]);
    let mut words = match ends {
        _ if a == b => format!("join {a} to itself"),
        [first, second] if a < b => format!("join {} and {}", name(first), name(second)),
        [first, second] => format!("join {} and {}", name(second), name(first)),
    };
    if regions.iter().filter(|&places| [a, b].iter().all(|spot| corners[places.clone()].contains(spot))).count() > 1 {
        words += &format!(" in region {}", region + 1);
    }
    let inside = enclosed.into_iter().flatten().filter_map(|boundary| corners[boundary.clone()].iter().min());
    if let Some(inside) = Some(inside.sorted().join(", ")).filter(|inside| !inside.is_empty()) {
        words += &format!(", around {inside}");
    }
    words.into()
}

impl Ruleset for Sprouts {
    fn written(&self) -> Written {
        let argument = match self {
            Sprouts::Land(spelling) => Argument::Named("code", Argument::Text(notation::code(spelling)).into()),
            Sprouts::Drawing(corners) if Sprouts::start(corners.len() / 2).is_ok_and(|it| it.rules() == Some(self)) => {
                Argument::Integer((corners.len() / 2).into())
            }
            Sprouts::Drawing(_) => Argument::Text(notation::regions(&self.map()).join(" | ")),
        };
        Written::call("sprouts", vec![argument])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let (Sprouts::Drawing(_), map) = (self, self.map()) else { return None };
        let mut lines =
            notation::regions(&map).zip(1..).map(|(it, number)| format!("Region {number}: {it}")).collect_vec();
        for (lives, ends) in [(3, "three ends"), (2, "two ends"), (1, "one end")] {
            let spots = (1..map.next).filter(|&spot| map.lives[usize::from(spot)] == lives).join(", ");
            lines.extend((!spots.is_empty()).then(|| format!("Room for {ends}: {spots}")));
        }
        Some(Diagram {
            figure: Figure::Words(lines),
            roles: ["joins two spots in a region, and puts a new spot on the line"; 2],
        })
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let (Sprouts::Land(spelling), surveyor) = (self, &mut Surveyor::default()) {
            let mut options = Vec::new();
            each_option(spelling, |after| {
                moves.budget().spend(spelling.len()).map(|()| options.push(surveyed(after, surveyor)))
            })?;
            // A misère search ends at the first move that wins, so the easiest come first.
            options.sort_by_key(|option| option.1);
            return Ok(options
                .into_iter()
                .map(|option| option.0)
                .unique()
                .try_for_each(|option| moves.add_for_both(option, String::new))?);
        }
        let map = self.map();
        let most = map.regions().map(|region| split(&map.corners, region, BOUNDARY).count()).max().unwrap_or(0);
        moves.expect(&(UBig::from(most) << most.saturating_sub(2)))?;
        Ok(map.each_line(
            |_, _| false,
            |after, line| {
                moves.add_for_both(Position::new(Sprouts::Drawing(after.corners.clone())), || said(&map, line))
            },
        )?)
    }

    fn parts(&self, _: &Budget) -> Computed<Option<Position>> {
        Ok(matches!(self, Sprouts::Drawing(_)).then(|| lands_of(&self.map())))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Sprouts {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        kernel::value(&Lands, engine, solver, &self.root()).map(Some)
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        kernel::wins(&Lands, engine, solver, &self.root(), rest, player).map(Some)
    }

    fn size(&self) -> usize {
        let (Sprouts::Drawing(corners) | Sprouts::Land(corners)) = self;
        corners.len()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Lands;

impl Kernel<3> for Lands {
    const IMPARTIAL: bool = true;
    const USES_PROOF_NUMBERS: bool = true;
    const SMALL: u32 = 6;

    fn moves(&self, part: &[u64; 3], _: Player, _: bool, options: &mut Sums<3>) {
        let (spelling, mut surveyor, first) = (options.spelling(part).to_vec(), Surveyor::default(), options.count());
        let Ok(()) = each_option(&spelling, |after| {
            surveyor.each_land(after, |land| options.spelled(land.spelling, land.lives, land.difficulty));
            options.end_unless_repeated(first);
            Ok::<(), Infallible>(())
        });
    }

    fn size(&self, part: &[u64; 3]) -> u32 {
        spelled::size(part)
    }

    fn difficulty(&self, part: &[u64; 3]) -> u32 {
        spelled::difficulty(part)
    }
}
