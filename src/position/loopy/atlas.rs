//! The graph of all the loopy positions that have been asked about. It only grows, and no move leads from an older
//! part to a newer one, so what has been found of the old parts stays true.

use super::packed::Words;
use super::{MoveGraph, Node};
use crate::budget::{Budget, Computed, Halt};
use crate::position::{ByTree, Position, Search, Searched, Shape, Trouble};
use crate::theory::short::{Engine, Player};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// A sum in a graph that has more parts comes from rules that add parts without end.
const MOST_SUMMANDS: usize = 200;

/// After an error it is incomplete, and must be dropped.
#[derive(Default)]
pub struct Atlas {
    pub graph: MoveGraph,
    /// The short positions, and those that have no moves of their own.
    pub leaves: Vec<Position>,
    /// The positions that have no quicker way to their nodes. Those from `listed` on are yet to be looked at.
    nodes: IndexMap<ByTree, Node, FxBuildHasher>,
    listed: usize,
    words: Words,
    /// Nodes that are just other nodes, until the listing is over.
    aliases: IndexMap<Node, Node, FxBuildHasher>,
    edition: Arc<()>,
}

/// The position with each summand that has a stand-in replaced by that.
fn with_stand_ins(engine: &Engine, position: Position) -> Computed<Position> {
    let stand_in = |summand: &Position| match summand.unsigned(Player::Left) {
        (inner, player) if let Shape::Rules(rules) = inner.shape() => rules.stand_in().map(|other| (other, player)),
        _ => None,
    };
    if position.summands().iter().all(|summand| stand_in(summand).is_none()) {
        return Ok(position);
    }
    let summands = position.summands().iter().map(|summand| match stand_in(summand) {
        Some((other, Player::Left)) => Ok(other),
        Some((other, Player::Right)) => other.negative(engine),
        None => Ok(summand.clone()),
    });
    Ok(Position::sum(summands.collect::<Computed<Vec<_>>>()?))
}

impl Atlas {
    /// Whoever keeps a numbering of its own may rely on it for as long as this is the same allocation.
    pub fn edition(&self) -> &Arc<()> {
        &self.edition
    }

    /// The position's node. If it is new, its moves are listed later.
    pub fn number(&mut self, engine: &Engine, position: Position) -> Computed<Node> {
        let key = ByTree(with_stand_ins(engine, position)?);
        if let Some(&node) = self.nodes.get(&key) {
            return Ok(node);
        }
        if self.nodes.len() == self.nodes.capacity() {
            engine.budget.reserve(64 * self.nodes.len())?;
        }
        let node = self.graph.add_node(&engine.budget)?;
        self.nodes.insert(key, node);
        Ok(node)
    }

    pub fn set_alias(&mut self, node: Node, model: Node) {
        self.aliases.insert(node, model);
    }

    /// Gives each alias its model's moves. False if some aliases only lead to each other.
    fn resolve_aliases(&mut self, budget: &Budget) -> Computed<bool> {
        let mut chain = IndexSet::<Node, FxBuildHasher>::default();
        while let Some((&first, _)) = self.aliases.last() {
            let mut end = first;
            while let Some(model) = self.aliases.swap_remove(&end) {
                budget.tick()?;
                chain.insert(std::mem::replace(&mut end, model));
            }
            if chain.contains(&end) {
                return Ok(false);
            }
            while let Some(alias) = chain.pop() {
                self.graph.copy(alias, end);
            }
        }
        Ok(true)
    }
}

impl Search<'_> {
    /// The position's node, with all that it leads to listed.
    pub(super) fn chart(&mut self, atlas: &mut Atlas, position: &Position) -> Searched<Node> {
        let root = match atlas.nodes.get(&ByTree(position.clone())).copied() {
            Some(node) => node,
            None if let Some(node) = self.chart_quickly(atlas, position)? => node,
            None => atlas.number(self.engine(), position.clone())?,
        };
        while let Some((ByTree(next), &node)) = atlas.nodes.get_index(atlas.listed) {
            let next = next.clone();
            atlas.listed += 1;
            self.chart_one(atlas, &next, node)?;
        }
        let help = "a `return` says that a position is another one, and is no move; put that position in `moves`";
        let error = Trouble::Inapplicable("these rules return from one position to the next for ever", help);
        atlas.resolve_aliases(&self.engine().budget)?.then_some(root).ok_or(error)
    }

    fn chart_quickly(&mut self, atlas: &mut Atlas, position: &Position) -> Searched<Option<Node>> {
        match position.shape() {
            Shape::Rules(rules) if let Some(packed) = rules.packed() => {
                Ok(Some(atlas.words.list(&self.engine().budget, &mut atlas.graph, packed)?))
            }
            Shape::Rules(rules) if position.is_loopy() => rules.chart(self.context, atlas),
            _ => Ok(None),
        }
    }

    fn chart_one(&mut self, atlas: &mut Atlas, position: &Position, node: Node) -> Searched<()> {
        self.engine().budget.tick()?;
        if !position.is_loopy() || super::valued::has_sided_part(position) {
            atlas.graph.set_leaf(node, atlas.leaves.len());
            atlas.leaves.push(position.clone());
            return Ok(());
        }
        if let Some(model) = self.chart_quickly(atlas, position)? {
            atlas.set_alias(node, model);
            return Ok(());
        }
        if position.summands().len() > MOST_SUMMANDS {
            return Err(Halt::SumTooLong.into());
        }
        let mut options = <[Vec<Position>; 3]>::default();
        for (index, summand) in position.summands().iter().enumerate() {
            let (inner, favoured) = summand.unsigned(Player::Left);
            let found = self.expand(inner, None, false)?;
            let engine = self.engine();
            let whole = |part: Position| -> Computed<Position> {
                engine.budget.spend(position.summands().len())?;
                Ok(position.with_summand(index, if favoured == Player::Left { part } else { part.negative(engine)? }))
            };
            // A sum is just another sum if a part of it is just another position, which may have no moves of its own.
            if let Some(other) = found.same_as {
                let model = atlas.number(engine, whole(other)?)?;
                atlas.set_alias(node, model);
                return Ok(());
            }
            for (side, parts) in [favoured as usize, favoured.opponent() as usize, 2].into_iter().zip(found.options) {
                options[side].extend(parts.into_iter().map(whole).collect::<Computed<Vec<_>>>()?);
            }
        }
        // Only a lone position can say that its moves are for both players.
        if !matches!(position.shape(), Shape::Rules(_)) {
            let both = std::mem::take(&mut options[2]);
            options[..2].iter_mut().for_each(|side| side.extend_from_slice(&both));
        }
        let mut sides = <[Vec<Node>; 3]>::default();
        for (side, options) in sides.iter_mut().zip(options) {
            *side = options.into_iter().map(|option| atlas.number(self.engine(), option)).collect::<Computed<_>>()?;
        }
        Ok(atlas.graph.set_options(&self.engine().budget, node, &sides)?)
    }
}
