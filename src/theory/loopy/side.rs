//! Loopy values as plain data, which outlasts the [`Theory`] that made it.

use super::{Moves, Target, Theory, changed};
use crate::budget::Computed;
use crate::theory::short::{Engine, Game, Player};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(PartialEq, Eq)]
struct Nodes {
    digest: u64,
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
        self.nodes.as_ref().map_or(self.root.bits(), |nodes| nodes.digest).hash(state);
    }
}

impl Side {
    pub fn root(&self) -> Target {
        self.root
    }

    fn moves(&self) -> &[Moves] {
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
    /// If a side is no stopper, the [`Theory::models`] of the two.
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
        let side = Side { root: Target::Short(game), nodes: None, is_stopper: true };
        Loopy { onside: side.clone(), offside: side, models: None }
    }
}

impl Loopy {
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

impl Theory {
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
        let sketch = self.unfolded(&engine.budget, root, |_| true)?.0;
        let moves =
            sketch.iter().map(|moves| changed(moves, |to| to.place().map_or(to, |place| Target::Node(place as u32))));
        let nodes = Some(Arc::new(Nodes { digest: known.digest, moves: moves.collect() }));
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
