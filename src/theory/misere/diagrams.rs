//! The P-positions among all sums of some generators, found exactly.
//!
//! A set of sums is a *diagram*: for each count of the last generator, the set of sums of the earlier ones that go with
//! it. That sequence is kept as a lasso, a start and then a block that repeats. The P-positions with n + 1 copies of a
//! generator follow from those with n, so when they come round the lasso is closed, and that proves it for every n.
//! Diagrams are interned, so two are one just if their sets are.

use super::Parts;
use super::forms::spread;
use crate::platform::budget::{Budget, Halt};
use dashu_base::Gcd;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

pub type Diagram = u32;
type Slices = SmallVec<[Diagram; 16]>;

const NOTHING: Diagram = 0;
const EVERYTHING: Diagram = 1;
/// In an infinite quotient, some generator's powers never come round.
const LONGEST_LASSO: usize = 200;

/// Why a quotient was not found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsolved {
    Halt(Halt),
    OutOfReach,
}

impl From<Halt> for Unsolved {
    fn from(halt: Halt) -> Unsolved {
        Unsolved::Halt(halt)
    }
}

pub type Solved<T> = Result<T, Unsolved>;

#[derive(Clone, Copy, PartialEq, Hash)]
struct Shape {
    /// The last generator that matters to it, counted from 1.
    level: u16,
    length: u8,
    /// Where the block starts.
    start: u8,
}

impl Shape {
    #[inline]
    fn after(self, place: usize) -> usize {
        if place + 1 == usize::from(self.length) { self.start.into() } else { place + 1 }
    }
}

#[derive(Default)]
struct Level {
    /// The generator's options, as sums of earlier generators, which are numbered from 0.
    options: Vec<Parts>,
    losses: FxHashMap<Diagram, Diagram>,
    threats: FxHashMap<Diagram, Diagram>,
}

pub struct Diagrams {
    /// Each one's shape, and where its slices start.
    nodes: Vec<(Shape, u32)>,
    slices: Vec<Diagram>,
    index: HashTable<(u32, Diagram)>,
    unions: FxHashMap<[Diagram; 2], Diagram>,
    shifts: FxHashMap<[u32; 2], Diagram>,
    levels: Vec<Level>,
    /// How many more steps may be taken.
    allowance: usize,
}

impl Diagrams {
    pub fn new(allowance: usize) -> Diagrams {
        let (slices, index, unions, shifts, levels) = Default::default();
        let nodes = vec![(Shape { level: 0, length: 0, start: 0 }, 0); 2];
        Diagrams { nodes, slices, index, unions, shifts, levels, allowance }
    }

    /// Gives each generator its options. What was found of the first few stays, if theirs are as they were.
    pub fn set_generators(&mut self, generators: Vec<Vec<Parts>>) -> Solved<()> {
        let kept =
            self.levels.iter().zip(&generators).take_while(|(level, options)| level.options == **options).count();
        self.levels.truncate(kept);
        self.levels.extend(generators.into_iter().skip(kept).map(|options| Level { options, ..Level::default() }));
        u16::try_from(self.levels.len()).map(drop).or(Err(Unsolved::OutOfReach))
    }

    /// The set of the sums that whoever starts loses.
    pub fn p_positions(&mut self, budget: &Budget) -> Solved<Diagram> {
        let mut only_zero = EVERYTHING;
        for level in 1..=self.levels.len() as u16 {
            only_zero = self.lasso(budget, level, [only_zero, NOTHING][..].into(), 1)?;
        }
        self.losses(budget, self.levels.len() as u16, only_zero)
    }

    pub fn has_zero(&self, mut set: Diagram) -> bool {
        while set > EVERYTHING {
            set = self.slices[self.nodes[set as usize].1 as usize];
        }
        set == EVERYTHING
    }

    /// A set's shape at a level that is not below its own.
    #[inline]
    fn shape(&self, set: Diagram, level: u16) -> Shape {
        Some(self.nodes[set as usize].0).filter(|own| own.level == level).unwrap_or(Shape {
            level,
            length: 1,
            start: 0,
        })
    }

    #[inline]
    fn slice(&self, set: Diagram, level: u16, place: usize) -> Diagram {
        let (shape, first) = self.nodes[set as usize];
        if shape.level == level { self.slices[first as usize + place] } else { set }
    }

    /// The diagram with these slices, which repeat from `start`.
    fn lasso(&mut self, budget: &Budget, level: u16, mut slices: Slices, mut start: usize) -> Solved<Diagram> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Unsolved::OutOfReach)?;
        budget.spend(8)?;
        let block = &slices[start..];
        let repeats = |&period: &usize| {
            block.len().is_multiple_of(period) && block[period..].iter().eq(&block[..block.len() - period])
        };
        slices.truncate(start + (1..block.len()).find(repeats).unwrap_or(block.len()));
        while start > 0 && slices[start - 1] == slices[slices.len() - 1] {
            start -= 1;
            slices.pop();
        }
        if let [only] = slices[..] {
            return Ok(only);
        }
        let shape = Shape { level, length: slices.len() as u8, start: start as u8 };
        let hash = FxBuildHasher.hash_one((shape, &slices[..])) as u32;
        let is_it = |&(own, known): &(u32, Diagram)| {
            own == hash && {
                let (own, first) = self.nodes[known as usize];
                own == shape && self.slices[first as usize..][..slices.len()] == slices[..]
            }
        };
        if let Some(&(_, known)) = self.index.find(spread(hash), is_it) {
            return Ok(known);
        }
        budget.reserve_growth(self.nodes.len(), self.nodes.capacity(), 1, 64)?;
        let set = self.nodes.len() as Diagram;
        self.nodes.push((shape, u32::try_from(self.slices.len()).or(Err(Unsolved::OutOfReach))?));
        self.slices.extend_from_slice(&slices);
        self.index.insert_unique(spread(hash), (hash, set), |known| spread(known.0));
        Ok(set)
    }

    fn union(&mut self, budget: &Budget, a: Diagram, b: Diagram) -> Solved<Diagram> {
        let pair @ [a, b] = [a.min(b), a.max(b)];
        if a <= EVERYTHING || a == b {
            return Ok(if a == EVERYTHING { a } else { b });
        }
        if let Some(&known) = self.unions.get(&pair) {
            return Ok(known);
        }
        let level = self.nodes[a as usize].0.level.max(self.nodes[b as usize].0.level);
        let shapes = [self.shape(a, level), self.shape(b, level)];
        let [one, other] = shapes.map(|shape| usize::from(shape.length - shape.start));
        let (start, period) = (usize::from(shapes[0].start.max(shapes[1].start)), one * other / one.gcd(other));
        if start + period > LONGEST_LASSO {
            return Err(Unsolved::OutOfReach);
        }
        let (mut slices, mut places) = (Slices::new(), [0; 2]);
        for _ in 0..start + period {
            let (a, b) = (self.slice(a, level, places[0]), self.slice(b, level, places[1]));
            slices.push(budget.deeper(|| Ok::<_, Halt>(self.union(budget, a, b)))??);
            places = [shapes[0].after(places[0]), shapes[1].after(places[1])];
        }
        let union = self.lasso(budget, level, slices, start)?;
        budget.reserve_growth(self.unions.len(), self.unions.capacity(), 1, 16)?;
        self.unions.insert(pair, union);
        Ok(union)
    }

    /// The sums that one more copy of a generator takes into the set.
    pub fn shifted(&mut self, budget: &Budget, set: Diagram, generator: u32) -> Solved<Diagram> {
        let shape @ Shape { level, length, start } = self.nodes[set as usize].0;
        if u32::from(level) <= generator {
            return Ok(set);
        }
        if let Some(&known) = self.shifts.get(&[set, generator]) {
            return Ok(known);
        }
        let mut slices = Slices::new();
        for place in 0..length.into() {
            slices.push(match u32::from(level) == generator + 1 {
                true => self.slice(set, level, shape.after(place)),
                false => budget
                    .deeper(|| Ok::<_, Halt>(self.shifted(budget, self.slice(set, level, place), generator)))??,
            });
        }
        let shifted = self.lasso(budget, level, slices, start.into())?;
        self.shifts.insert([set, generator], shifted);
        Ok(shifted)
    }

    /// The sums beside which a move in the level's generator leads into the set.
    fn threats(&mut self, budget: &Budget, level: usize, set: Diagram) -> Solved<Diagram> {
        if let Some(&known) = self.levels[level].threats.get(&set) {
            return Ok(known);
        }
        let mut threats = NOTHING;
        for index in 0..self.levels[level].options.len() {
            let option = self.levels[level].options[index].clone();
            let before = option.into_iter().try_fold(set, |set, part| self.shifted(budget, set, part))?;
            threats = self.union(budget, threats, before)?;
        }
        self.levels[level].threats.insert(set, threats);
        Ok(threats)
    }

    /// The P-positions among the sums of the first few generators, if those in `won` are wins by some other means.
    fn losses(&mut self, budget: &Budget, level: u16, won: Diagram) -> Solved<Diagram> {
        let Some(own) = usize::from(level).checked_sub(1).filter(|_| won != EVERYTHING) else {
            return Ok(if won == NOTHING { EVERYTHING } else { NOTHING });
        };
        if let Some(&known) = self.levels[own].losses.get(&won) {
            return Ok(known);
        }
        let (shape, mut slices) = (self.shape(won, level), Slices::new());
        let (mut places, mut place, mut threats) = (SmallVec::<[usize; 16]>::new(), 0, NOTHING);
        let start = loop {
            let all = self.union(budget, self.slice(won, level, place), threats)?;
            let lost = budget.deeper(|| Ok::<_, Halt>(self.losses(budget, level - 1, all)))??;
            if let Some(start) = slices.iter().zip(&places).position(|earlier| earlier == (&lost, &place)) {
                break start;
            }
            if slices.len() == LONGEST_LASSO {
                return Err(Unsolved::OutOfReach);
            }
            slices.push(lost);
            places.push(place);
            (place, threats) = (shape.after(place), self.threats(budget, own, lost)?);
        };
        let losses = self.lasso(budget, level, slices, start)?;
        self.levels[own].losses.insert(won, losses);
        Ok(losses)
    }
}
