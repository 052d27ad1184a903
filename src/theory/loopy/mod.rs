//! Loopy games: any finite game graph, in which play that never ends is a draw.
//!
//! A game is known by its two *sides*: what it is worth if all draws go to Left, and if they go to Right. Nearly always
//! each is a *stopper*, a game in which alternating play must end, and has a canonical form as a short game has.
//! Offsides are found as the negatives of onsides, so most of this module knows only onsides.

mod components;
mod fusion;
mod listing;
mod measures;
mod onside;
mod order;
mod side;
mod simplest;
mod sums;
mod survival;
#[cfg(test)]
mod tests;

use super::short::{Engine, Game, Player};
use crate::platform::budget::Computed;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

pub use listing::Listing;
pub use measures::Stop;
pub use side::{Loopy, Side};

/// Where a move leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Short(Game),
    Node(u32),
}

/// How a game ends for the player who starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fate {
    Loss,
    Draw,
    Win,
}

impl Fate {
    pub const ALL: [Fate; 3] = [Fate::Loss, Fate::Draw, Fate::Win];
}

/// A game graph as it was given. A node is known by the order in which it was added.
#[derive(Clone, Default)]
pub struct Graph {
    nodes: Sketch,
    /// Moves to values that are not short.
    beyond: Vec<(u32, Player, Loopy)>,
}

impl Graph {
    pub fn add_node(&mut self) -> u32 {
        self.nodes.push(Default::default());
        self.nodes.len() as u32 - 1
    }

    pub fn add_move(&mut self, from: u32, player: Player, to: Target) {
        let to = if let Target::Node(node) = to { Target::drafted(node as usize) } else { to };
        self.nodes[from as usize][player as usize].push(to);
    }

    pub fn add_move_to_value(&mut self, from: u32, player: Player, to: Loopy) {
        match to.as_short() {
            Some(game) => self.add_move(from, player, Target::Short(game)),
            None => self.beyond.push((from, player, to)),
        }
    }
}

type Targets = SmallVec<[Target; 2]>;
/// Left's options and Right's.
type Moves = [Targets; 2];
/// Nodes that are being worked on. Their moves lead to each other, to short games, and to nodes that are known.
type Sketch = Vec<Moves>;

/// Marks the number of a node of the sketch in hand. Any other is that of a known node.
const DRAFTED: u32 = 1 << 31;

impl Target {
    fn drafted(place: usize) -> Target {
        Target::Node(DRAFTED | place as u32)
    }

    /// Its place in the sketch, if it is there.
    #[inline]
    fn place(self) -> Option<usize> {
        if let Target::Node(node @ DRAFTED..) = self { Some((node ^ DRAFTED) as usize) } else { None }
    }

    #[inline]
    fn known(self) -> Option<usize> {
        if let Target::Node(node @ ..DRAFTED) = self { Some(node as usize) } else { None }
    }

    fn short(self) -> Option<Game> {
        if let Target::Short(game) = self { Some(game) } else { None }
    }

    /// No short game has the highest core.
    #[inline]
    fn bits(self) -> u64 {
        match self {
            Target::Short(game) => game.to_bits(),
            Target::Node(node) => u64::MAX << 32 | u64::from(node),
        }
    }
}

fn changed(moves: &Moves, mut change: impl FnMut(Target) -> Target) -> Moves {
    [moves[0].iter().map(|&to| change(to)).collect(), moves[1].iter().map(|&to| change(to)).collect()]
}

/// An interned node. No two have the same game tree, so two stoppers in canonical form are equal only if they are one.
struct Known {
    moves: Moves,
    /// Its strongly connected part, which is empty unless it can be returned to.
    knot: std::ops::Range<u32>,
    /// A hash of its game tree, which does not depend on the numbers of nodes.
    digest: u64,
    is_stopper: bool,
}

/// What has been found out about loopy games. No value depends on it, so it can be dropped between operations.
#[derive(Default)]
pub struct Store {
    known: Vec<Known>,
    by_moves: FxHashMap<Moves, u32>,
    /// The first node of each knot.
    knots: FxHashMap<Sketch, u32>,
    by_side: FxHashMap<Side, Target>,
    /// The values of small parts that are stoppers.
    parts: FxHashMap<Sketch, Vec<Target>>,
    verdicts: survival::Verdicts,
    negatives: FxHashMap<Target, Target>,
    upsums: FxHashMap<[Target; 2], Target>,
    /// The nodes of `on` and `off`, once they have been needed.
    extremes: Option<[Target; 2]>,
    /// Whether alternating play could go on for ever in the graph that was solved last.
    has_met_tangle: bool,
    /// Sides that are no stoppers have no canonical form, so the first of each value stands for the rest in sets.
    pub models: Vec<(Player, Side)>,
}

impl Store {
    /// The same theory with only what values depend on.
    pub fn tidy(&mut self) {
        *self = Store { models: std::mem::take(&mut self.models), ..Store::default() };
    }

    /// Gives `visit` each of a player's options.
    #[inline]
    fn each_option(
        &self,
        engine: &Engine,
        sketch: &[Moves],
        of: Target,
        player: Player,
        visit: impl FnMut(Target),
    ) -> Computed<()> {
        match of {
            Target::Short(game) => engine.options(game, player)?.into_iter().map(Target::Short).for_each(visit),
            Target::Node(node) => {
                let moves = of.place().map_or_else(|| &self.known[node as usize].moves, |place| &sketch[place]);
                moves[player as usize].iter().copied().for_each(visit);
            }
        }
        Ok(())
    }

    fn options(
        &self,
        engine: &Engine,
        sketch: &[Moves],
        of: Target,
        player: Player,
    ) -> Computed<SmallVec<[Target; 8]>> {
        let mut options = SmallVec::new();
        self.each_option(engine, sketch, of, player, |option| options.push(option))?;
        Ok(options)
    }

    /// For what is not in a sketch.
    fn is_stopper(&self, target: Target) -> bool {
        target.known().is_none_or(|node| self.known[node].is_stopper)
    }

    /// `on` for Left, and `off` for Right.
    fn extreme(&mut self, engine: &Engine, player: Player) -> Computed<Target> {
        if self.extremes.is_none() {
            let pass = || Targets::from_elem(Target::drafted(0), 1);
            let on = self.intern(engine, &[[pass(), Targets::new()]])?[0];
            self.extremes = Some([on, self.intern(engine, &[[Targets::new(), pass()]])?[0]]);
        }
        Ok(self.extremes.map_or(Target::Short(Game::ZERO), |extremes| extremes[player as usize]))
    }

    /// The graph as a sketch whose onside is one of its sides, or for Right the negative of that.
    fn facing<'a>(&mut self, engine: &Engine, graph: &'a Graph, player: Player) -> Computed<Cow<'a, [Moves]>> {
        if player == Player::Left && graph.beyond.is_empty() {
            return Ok(Cow::Borrowed(&graph.nodes));
        }
        engine.budget.reserve(2 * size_of_val(&graph.nodes[..]))?;
        let mut sketch = graph.nodes.clone();
        for (from, mover, to) in &graph.beyond {
            sketch[*from as usize][*mover as usize].push(self.import(engine, to.side(player))?);
        }
        for moves in sketch.iter_mut().filter(|_| player == Player::Right) {
            moves.reverse();
            for option in moves.iter_mut().flatten().filter(|option| option.place().is_none()) {
                *option = self.negative_of(engine, *option)?;
            }
        }
        Ok(sketch.into())
    }

    /// The value of a node.
    pub fn value(&mut self, engine: &Engine, graph: &Graph, root: u32) -> Computed<Loopy> {
        self.has_met_tangle = graph.beyond.iter().any(|(.., value)| !value.is_stopper());
        let sketch = self.facing(engine, graph, Player::Left)?;
        let onside = self.onside(engine, &sketch, root as usize)?;
        if !self.has_met_tangle {
            return self.loopy(engine, [onside; 2]);
        }
        let sketch = self.facing(engine, graph, Player::Right)?;
        let offside = self.onside(engine, &sketch, root as usize)?;
        let offside = self.negative_of(engine, offside)?;
        self.loopy(engine, [onside, offside])
    }

    /// Each node's approximations to a side, round by round. For Left they start from `on`, and for Right from `off`.
    /// They end early when a round changes nothing, and there are none if a move leads to a side that is no stopper.
    pub fn sidling(
        &mut self,
        engine: &Engine,
        graph: &Graph,
        player: Player,
        rounds: usize,
    ) -> Computed<Vec<Vec<Loopy>>> {
        let sketch = self.facing(engine, graph, player)?;
        let (mut values, mut all) = (vec![self.extreme(engine, Player::Left)?; sketch.len()], Vec::new());
        let has_stoppers = sketch.iter().flatten().flatten().all(|&option| self.is_stopper(option));
        while has_stoppers && all.len() < rounds {
            let step = |moves| self.game(engine, changed(moves, |to| to.place().map_or(to, |place| values[place])));
            let next = sketch.iter().map(step).collect::<Computed<Vec<_>>>()?;
            let shown = |&value: &Target| {
                let value = if player == Player::Left { value } else { self.negative_of(engine, value)? };
                self.loopy(engine, [value; 2])
            };
            all.push(next.iter().map(shown).collect::<Computed<_>>()?);
            if next == std::mem::replace(&mut values, next.clone()) {
                break;
            }
        }
        Ok(all)
    }
}
