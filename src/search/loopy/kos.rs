//! Finding the kos of a position as it is written, for its thermograph.
//!
//! The search is depth first. If the only cycles are kos, a move can lead back only to where play has just been, and the positions
//! that kos connect are a tree, which is solved when the search leaves its root.

use super::has_sided_part;
use crate::search::{ByTree, Nature, Position, Provenance, Search, Searched, Shape, Trouble};
use crate::theory::kos::{self, Stage, Walls};
use crate::theory::number::RBig;
use crate::theory::short::thermograph::Thermograph;
use crate::theory::short::{Game, Player};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

const UNSETTLED: Trouble = Trouble::Inapplicable(
    "play in these kos never settles when nothing is at stake elsewhere, so the game has no mean",
    "ask about its kos one at a time, or without a komaster",
);

/// Why a position has no thermograph.
pub enum Obstacle {
    /// A cycle that is no ko: each position, and who moves on from it.
    Cycle(Vec<(Position, Player)>),
    /// Its kos, or the threats beside them, may have been reduced away.
    Reduced(Provenance),
    Trouble(Trouble),
}

impl<T: Into<Trouble>> From<T> for Obstacle {
    fn from(trouble: T) -> Obstacle {
        Obstacle::Trouble(trouble.into())
    }
}

/// The move by which the search came to a position.
#[derive(Clone)]
struct Arrival {
    from: usize,
    mover: Player,
    points: RBig,
}

struct Node {
    position: Position,
    arrival: Option<Arrival>,
    /// Until it is solved: its place among the stages.
    stage: usize,
    walls: Option<Walls>,
}

struct Finder {
    komaster: Option<Player>,
    nodes: IndexMap<Vec<ByTree>, Node, FxBuildHasher>,
    /// Those that are not solved yet, each with its node. Their kos lead to places in this list.
    stages: Vec<(usize, Stage)>,
    short: FxHashMap<Game, Walls>,
}

/// The parts keep their order, since two kos that look alike are still two.
fn key(position: &Position) -> Vec<ByTree> {
    position.summands().iter().cloned().map(ByTree).collect()
}

impl Finder {
    /// The cycle that a move closes, which leads to a position that is not solved yet.
    fn cycle(&self, from: usize, mover: Player, to: usize) -> Obstacle {
        let arrivals = |node: usize| {
            std::iter::successors(Some(node), |&node| self.nodes[node].arrival.as_ref().map(|it| it.from))
                .collect::<Vec<_>>()
        };
        let (mut up, mut down) = (arrivals(to), arrivals(from));
        while up.last().is_some_and(|last| down.last() == Some(last)) {
            _ = (up.pop(), down.pop());
        }
        let position = |node: usize| self.nodes[node].position.clone();
        let back =
            up.iter().filter_map(|&node| Some((position(node), self.nodes[node].arrival.as_ref()?.mover.opponent())));
        let on = down
            .iter()
            .rev()
            .filter_map(|&node| self.nodes[node].arrival.as_ref())
            .map(|it| (position(it.from), it.mover));
        Obstacle::Cycle(back.chain(on).chain([(position(from), mover)]).collect())
    }

    /// A position without its integers, which are only points; and with each part as what its rules say that it is.
    fn split(search: &mut Search, position: &Position) -> Result<(Position, RBig), Obstacle> {
        let (mut parts, mut points) = (Vec::new(), RBig::ZERO);
        for part in position.summands() {
            let (unsigned, favoured) = part.unsigned(Player::Left);
            if let Some(integer) =
                if let Shape::Plain(game) = part.shape() { search.engine().as_integer(*game) } else { None }
            {
                points += RBig::from(integer);
            } else if let Some(other) = if part.is_loopy() && !has_sided_part(part) {
                search.expand(unsigned, None, false)?.same_as
            } else {
                None
            } {
                let other = if favoured == Player::Left { other } else { other.negative(search.engine())? };
                search.enter(unsigned)?;
                let (more, its_points) = search.deeper(|search| Ok(Finder::split(search, &other)))??;
                search.leave();
                points += its_points;
                parts.push(more);
            } else {
                parts.push(part.clone());
            }
        }
        let (rest, provenance) = (Position::sum(parts), position.provenance());
        // A short part is a store of threats, and so matters as it was written.
        let has_threats = !provenance.is_written() && rest.summands().iter().any(|part| !part.is_loopy());
        if has_sided_part(&rest) || rest.is_loopy() && (has_threats || provenance.is_reduced()) {
            return Err(Obstacle::Reduced(provenance));
        }
        Ok((rest, points))
    }

    /// Gives the new position's node. It is solved, unless it is in a ko with the one before.
    fn visit(&mut self, search: &mut Search, position: Position, arrival: Option<Arrival>) -> Result<usize, Obstacle> {
        let (node, stage, budget) = (self.nodes.len(), self.stages.len(), &search.engine().budget);
        budget.count_position();
        budget.reserve_growth(node, self.nodes.capacity(), 1, 512)?;
        if position.nature() != Nature::Loopy {
            let value = search.value(&position)?;
            let walls = kos::short_walls(search.engine(), value, &mut self.short)?;
            return Ok(self.nodes.insert_full(key(&position), Node { position, arrival, stage, walls: Some(walls) }).0);
        }
        self.nodes
            .insert(key(&position), Node { position: position.clone(), arrival: arrival.clone(), stage, walls: None });
        self.stages.push((node, Stage::default()));
        let mut is_in_ko = false;
        for mover in Player::BOTH {
            for option in search.options(&position, mover)? {
                let (option, points) = Finder::split(search, &option)?;
                let here = Arrival { from: node, mover, points: points.clone() };
                let to = match self.nodes.get_index_of(&key(&option)) {
                    Some(known) => known,
                    None => search.deeper(|search| Ok(self.visit(search, option, Some(here))))??,
                };
                if let Some(walls) = &self.nodes[to].walls {
                    self.stages[stage].1.add_exit(mover, walls, &points);
                    continue;
                }
                let takes = self.nodes[to]
                    .arrival
                    .as_ref()
                    .is_some_and(|it| (it.from, it.mover, &it.points) == (node, mover, &points));
                let retakes = arrival
                    .as_ref()
                    .is_some_and(|it| (it.from, it.mover, &it.points) == (to, mover.opponent(), &-&points));
                if !takes && !retakes {
                    return Err(self.cycle(node, mover, to));
                }
                is_in_ko |= retakes;
                self.stages[stage].1.kos[mover as usize].push((self.nodes[to].stage, points));
            }
        }
        if !is_in_ko {
            let (nodes, mut stages): (Vec<_>, Vec<_>) = self.stages.drain(stage..).unzip();
            stages.iter_mut().flat_map(|it| it.kos.iter_mut().flatten()).for_each(|(to, _)| *to -= stage);
            for (node, walls) in
                nodes.into_iter().zip(kos::walls(&search.engine().budget, &stages, self.komaster)?.ok_or(UNSETTLED)?)
            {
                self.nodes[node].walls = Some(walls);
            }
        }
        Ok(node)
    }
}

impl Search<'_> {
    /// The thermograph of a position whose only cycles are kos.
    pub fn ko_thermograph(
        &mut self,
        position: &Position,
        komaster: Option<Player>,
    ) -> Searched<Result<Thermograph, Obstacle>> {
        let (nodes, stages, short) = Default::default();
        let mut finder = Finder { komaster, nodes, stages, short };
        let found = Finder::split(self, position).and_then(|(position, points)| {
            let root = finder.visit(self, position, None)?;
            let walls = finder.nodes[root].walls.take().ok_or(UNSETTLED)?;
            Ok(Thermograph::of_walls(walls.map(|wall| wall.moved(&points, 0))))
        });
        if let Err(Obstacle::Trouble(trouble)) = found { Err(trouble) } else { Ok(found) }
    }
}
