//! Loopy values as plain data, which outlasts the [`Store`] that made it.

use super::{Moves, Store, Target, changed};
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Game, Player};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(PartialEq, Eq)]
struct Nodes {
    digests: Box<[u64]>,
    moves: Box<[Moves]>,
}

/// An onside or an offside: a short game, or a graph whose first node is the game. Equal stoppers have the same graph.
#[derive(Clone)]
pub struct Side {
    root: Target,
    nodes: Option<Arc<Nodes>>,
    is_stopper: bool,
}

impl PartialEq for Side {
    fn eq(&self, other: &Side) -> bool {
        (self.root, &self.nodes) == (other.root, &other.nodes)
    }
}

impl Eq for Side {}

impl Hash for Side {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nodes.as_ref().map_or(self.root.bits(), |nodes| nodes.digests[0]).hash(state);
    }
}

impl Side {
    pub fn root(&self) -> Target {
        self.root
    }

    pub(super) fn moves(&self) -> &[Moves] {
        self.nodes.as_ref().map_or(&[], |nodes| &nodes.moves)
    }

    /// How many nodes it has that are not short games.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.moves().len()
    }

    /// Their order depends on addresses.
    pub fn options(&self, node: u32, player: Player) -> &[Target] {
        &self.moves()[node as usize][player as usize]
    }

    pub fn is_stopper(&self) -> bool {
        self.is_stopper
    }

    /// One of a stopper's positions, as a value of its own. Its nodes are numbered just as an export would have them.
    fn follower(&self, engine: &Engine, start: Target) -> Computed<Loopy> {
        let (first, whole) = match (start, &self.nodes) {
            (Target::Node(node), Some(whole)) => (node, whole),
            _ => return Ok(Loopy::of_stopper(Side { root: start, nodes: None, is_stopper: true })),
        };
        let (mut met, mut moves) = (IndexSet::<u32, FxBuildHasher>::from_iter([first]), Vec::new());
        while let Some(&node) = met.get_index(moves.len()) {
            engine.budget.spend(8)?;
            moves.push(changed(&whole.moves[node as usize], |to| match to {
                Target::Node(node) => Target::Node(met.insert_full(node).0 as u32),
                short => short,
            }));
        }
        let digests = met.into_iter().map(|node| whole.digests[node as usize]).collect();
        let nodes = Some(Arc::new(Nodes { digests, moves: moves.into() }));
        Ok(Loopy::of_stopper(Side { root: Target::Node(0), nodes, is_stopper: true }))
    }

    /// Left's options and Right's in a stopper's canonical form, in the order in which they are printed.
    pub fn canonical_options(&self, engine: &Engine) -> Computed<[Vec<Loopy>; 2]> {
        let listing = self.listing(engine)?;
        let of = |player| match self.root {
            Target::Short(game) => Ok(engine.sorted_options(game, player)?.into_iter().map(Loopy::from).collect()),
            Target::Node(root) => (listing.options(root, player).iter())
                .map(|&to| if let Target::Node(node) = to { Target::Node(listing.origin(node)) } else { to })
                .map(|to| self.follower(engine, to))
                .collect::<Computed<_>>(),
        };
        Ok([of(Player::Left)?, of(Player::Right)?])
    }

    /// The followers of a stopper that are not short, itself first.
    pub fn loopy_followers(&self, engine: &Engine) -> Computed<Vec<Loopy>> {
        engine.budget.reserve(self.len().saturating_mul(size_of_val(self.moves())) / 2)?;
        (0..self.len() as u32).map(|node| self.follower(engine, Target::Node(node))).collect()
    }

    /// Whether it can be returned to by anything but a pass.
    pub fn is_on_long_cycle(&self) -> bool {
        self.moves().iter().skip(1).flatten().flatten().any(|&to| to == self.root)
    }

    /// The short games that its moves lead to, or that it is.
    pub fn leaves(&self) -> impl Iterator<Item = Game> {
        self.moves().iter().flatten().flatten().chain([&self.root]).filter_map(|to| to.short())
    }
}

/// The value of a game. `==` is equality of games.
#[derive(Clone)]
pub struct Loopy {
    pub onside: Side,
    pub offside: Side,
    /// If a side is no stopper, the [`Store::models`] of the two.
    models: Option<Box<[Side; 2]>>,
}

impl PartialEq for Loopy {
    fn eq(&self, other: &Loopy) -> bool {
        self.models() == other.models()
    }
}

impl Eq for Loopy {}

impl Hash for Loopy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.models().hash(state);
    }
}

impl From<Game> for Loopy {
    fn from(game: Game) -> Loopy {
        Loopy::of_stopper(Side { root: Target::Short(game), nodes: None, is_stopper: true })
    }
}

impl Loopy {
    pub fn of_stopper(side: Side) -> Loopy {
        Loopy { onside: side.clone(), offside: side, models: None }
    }

    fn models(&self) -> [&Side; 2] {
        self.models.as_ref().map_or([&self.onside, &self.offside], |models| models.each_ref())
    }

    /// The onside for Left, and the offside for Right.
    pub fn side(&self, player: Player) -> &Side {
        if player == Player::Left { &self.onside } else { &self.offside }
    }

    pub fn as_short(&self) -> Option<Game> {
        self.onside.root.short().filter(|_| self.onside == self.offside)
    }

    pub fn is_stopper(&self) -> bool {
        self.onside.is_stopper && self.onside == self.offside
    }

    pub fn is_stopper_sided(&self) -> bool {
        self.models.is_none()
    }

    /// Every short game that it holds.
    pub fn leaves(&self) -> impl Iterator<Item = Game> {
        [&self.onside, &self.offside]
            .into_iter()
            .chain(self.models.iter().flat_map(|models| &**models))
            .flat_map(Side::leaves)
    }
}

impl Store {
    pub(super) fn import(&mut self, engine: &Engine, side: &Side) -> Computed<Target> {
        self.extreme(engine, Player::Left)?;
        if let Some(known) = side.root.short().map(Target::Short).or_else(|| self.by_side.get(side).copied()) {
            return Ok(known);
        }
        let drafted =
            |moves| changed(moves, |to| if let Target::Node(node) = to { Target::drafted(node as usize) } else { to });
        let root = self.intern(engine, &side.moves().iter().map(drafted).collect::<Vec<_>>())?[0];
        self.by_side.insert(side.clone(), root);
        Ok(root)
    }

    pub(super) fn sides(&mut self, engine: &Engine, value: &Loopy) -> Computed<[Target; 2]> {
        Ok([self.import(engine, &value.onside)?, self.import(engine, &value.offside)?])
    }

    fn export(&self, engine: &Engine, root: Target) -> Computed<Side> {
        let Some(known) = root.known().map(|node| &self.known[node]) else {
            return Ok(Side { root, nodes: None, is_stopper: true });
        };
        let (sketch, nodes) = self.unfolded(&engine.budget, root, |_| true)?;
        let digests = nodes.into_iter().map(|node| self.rank(node).1).collect();
        let moves =
            sketch.iter().map(|moves| changed(moves, |to| to.place().map_or(to, |place| Target::Node(place as u32))));
        let nodes = Some(Arc::new(Nodes { digests, moves: moves.collect() }));
        Ok(Side { root: Target::Node(0), nodes, is_stopper: known.is_stopper })
    }

    /// The value with this onside and offside.
    pub(super) fn loopy(&mut self, engine: &Engine, sides: [Target; 2]) -> Computed<Loopy> {
        let onside = self.export(engine, sides[0])?;
        let offside = if sides[0] == sides[1] { onside.clone() } else { self.export(engine, sides[1])? };
        let models = match onside.is_stopper && offside.is_stopper {
            true => None,
            false => Some(Box::new([
                self.model(engine, &onside, Player::Left)?,
                self.model(engine, &offside, Player::Right)?,
            ])),
        };
        Ok(Loopy { onside, offside, models })
    }

    fn model(&mut self, engine: &Engine, side: &Side, player: Player) -> Computed<Side> {
        if side.is_stopper {
            return Ok(side.clone());
        }
        let own = self.import(engine, side)?;
        for (_, model) in self.models.clone().into_iter().filter(|&(other, _)| other == player) {
            let other = self.import(engine, &model)?;
            if self.side_at_most(engine, own, other, player)? && self.side_at_most(engine, other, own, player)? {
                return Ok(model);
            }
        }
        self.models.push((player, side.clone()));
        Ok(side.clone())
    }
}
