//! Listing the graph of all the loopy positions that have been asked about, breadth first over the transposition table.
//!
//! The graph only grows, and no move leads from an older part to a newer one, so what has been found of the old parts stays true.

use super::{MoveGraph, Node, grow};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::hashing::Identity;
use crate::search::accumulator::Parts;
use crate::search::table::{Id, Meaning, SHORTEST_RECORD};
use crate::search::{Nature, Position, Search, Searched, Shape, Side, Trouble};
use crate::theory::short::{Engine, Player};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// A sum in a graph that has more parts comes from rules that add parts without end.
const MOST_SUMMANDS: usize = 200;
const UNNUMBERED: Node = Node::MAX;

/// For a built-in game whose positions fit in a word: all that those of one board have in common.
pub trait PackedRules: Identity + Send + Sync {
    /// Adds the player's options. Positions that are the same game may share a word.
    fn options(&self, word: u128, player: Player, options: &mut Vec<u128>);
}

pub struct Packed {
    pub rules: Arc<dyn PackedRules>,
    pub word: u128,
}

/// After an error it is incomplete, and must be dropped.
#[derive(Default)]
pub struct PositionGraph {
    pub graph: MoveGraph,
    /// The short positions, and those that have no moves of their own.
    pub leaves: Vec<Position>,
    /// Nodes that are just other nodes, until the listing is over.
    aliases: IndexMap<Node, Node, FxBuildHasher>,
    edition: Arc<()>,
}

/// The node of each record of a table, in one graph.
#[derive(Default)]
pub struct Numbering {
    edition: Weak<()>,
    nodes: Vec<Node>,
}

/// The position with each summand that has a stand-in replaced by that.
fn with_stand_ins(engine: &Engine, position: Position) -> Computed<Position> {
    let stand_in = |summand: &Position| match summand.unsigned(Player::Left) {
        (inner, player) if let Some(shortcuts) = inner.shortcuts() => shortcuts.stand_in().map(|other| (other, player)),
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

impl PositionGraph {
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

struct Lister<'a> {
    listed: &'a mut PositionGraph,
    nodes: Vec<Node>,
    waiting: VecDeque<(Id, Node)>,
    /// Those of the position in hand: Left's, Right's, both players', and what it is the same as.
    options: [Vec<Node>; 4],
    generated: Vec<(Side, Parts)>,
    words: Vec<u128>,
    board: Option<(usize, Arc<dyn PackedRules>)>,
}

impl Search<'_> {
    /// The position's node, with all that it leads to listed.
    pub(super) fn list_graph(&mut self, listed: &mut PositionGraph, position: &Position) -> Searched<Node> {
        let root = self.with_table(false, |search| {
            let (known, edition) = (std::mem::take(&mut search.table().numbering), Arc::downgrade(&listed.edition));
            let nodes = if known.edition.ptr_eq(&edition) { known.nodes } else { Vec::new() };
            let (waiting, options, generated, words, board) = Default::default();
            let mut lister = Lister { listed, nodes, waiting, options, generated, words, board };
            let root = lister.node_of_position(search, position.clone())?;
            while let Some((id, node)) = lister.waiting.pop_front() {
                lister.list(search, id, node)?;
            }
            search.table().numbering = Numbering { edition, nodes: lister.nodes };
            Ok(root)
        })?;
        let help = "a `return` says that a position is another one, and is no move; put that position in `moves`";
        let error = Trouble::Inapplicable("these rules return from one position to the next for ever", help);
        listed.resolve_aliases(&self.engine().budget)?.then_some(root).ok_or(error)
    }
}

impl Lister<'_> {
    /// A new record waits to be listed.
    #[inline]
    fn node_of(&mut self, budget: &Budget, id: Id) -> Computed<Node> {
        let place = id as usize / SHORTEST_RECORD;
        if let Some(more) = (place + 1).checked_sub(self.nodes.len()).filter(|&more| more > 0) {
            grow(budget, &mut self.nodes, more)?;
            self.nodes.resize(place + 1, UNNUMBERED);
        }
        if self.nodes[place] == UNNUMBERED {
            budget.reserve_growth(self.waiting.len(), self.waiting.capacity(), 1, size_of::<(Id, Node)>())?;
            self.nodes[place] = self.waiting.push_back_mut((id, self.listed.graph.add_node(budget)?)).1;
        }
        Ok(self.nodes[place])
    }

    fn node_of_position(&mut self, search: &mut Search, position: Position) -> Searched<Node> {
        let position = with_stand_ins(search.engine(), position)?;
        let own = search.context.record_of(&position, Nature::Loopy)?;
        let (engine, table) = search.context.table();
        let id = match (own, position.shortcuts().and_then(|it| it.packed())) {
            (Some(id), _) => id,
            (_, Some(Packed { rules, word })) => table.packed(&engine.budget, table.board_number(&rules), word)?,
            _ => table.intern_position(&engine.budget, &position)?,
        };
        Ok(self.node_of(&engine.budget, id)?)
    }

    #[inline]
    fn add(&mut self, budget: &Budget, side: Side, option: Node) -> Computed<()> {
        grow(budget, &mut self.options[side as usize], 1).map(|()| self.options[side as usize].push(option))
    }

    fn list(&mut self, search: &mut Search, id: Id, node: Node) -> Searched<()> {
        self.options.iter_mut().for_each(Vec::clear);
        match search.table().meaning(id) {
            Meaning::Packed(board, word) => self.add_packed(search, board, word)?,
            Meaning::Rules if search.context.nature_of(id) == Nature::Loopy => self.add_generated(search, id)?,
            Meaning::Position(position) if position.is_loopy() && !super::has_sided_part(&position) => {
                self.add_moves(search, &position)?
            }
            _ => {
                self.listed.graph.set_leaf(node, self.listed.leaves.len());
                self.listed.leaves.push(search.position_of(id)?);
                return Ok(search.engine().budget.tick()?);
            }
        }
        let [sides @ .., same] = &self.options;
        match same.first() {
            Some(&model) => _ = self.listed.aliases.insert(node, model),
            None => self.listed.graph.set_options(&search.engine().budget, node, sides)?,
        }
        Ok(())
    }

    fn add_packed(&mut self, search: &mut Search, board: usize, word: u128) -> Computed<()> {
        let (engine, table) = search.context.table();
        let (_, rules) =
            self.board.take().filter(|known| known.0 == board).unwrap_or_else(|| (board, table.board(board)));
        for player in Player::BOTH {
            self.words.clear();
            rules.options(word, player, &mut self.words);
            for place in 0..self.words.len() {
                let option = self.node_of(&engine.budget, table.packed(&engine.budget, board, self.words[place])?)?;
                self.options[player as usize].push(option);
            }
        }
        self.board = Some((board, rules));
        Ok(())
    }

    fn add_generated(&mut self, search: &mut Search, id: Id) -> Searched<()> {
        let mut generated = std::mem::take(&mut self.generated);
        search.generated(id, Nature::Loopy, &mut generated)?;
        for (side, option) in generated.drain(..) {
            let option = match option.others {
                Some(position) => search
                    .refuse_if_reduced(position.provenance())
                    .and_then(|()| self.node_of_position(search, position))?,
                None => self.node_of(&search.engine().budget, option.terms[0].id())?,
            };
            self.add(&search.engine().budget, side, option)?;
        }
        self.generated = generated;
        Ok(())
    }

    fn add_moves(&mut self, search: &mut Search, position: &Position) -> Searched<()> {
        if position.summands().len() > MOST_SUMMANDS {
            return Err(Halt::SumTooLong.into());
        }
        let mut options = Vec::new();
        for (index, summand) in position.summands().iter().enumerate() {
            let (inner, favoured) = summand.unsigned(Player::Left);
            let (found, engine) = (search.expand(inner, None, false)?, search.engine());
            let whole = |part: Position| -> Computed<Position> {
                engine.budget.spend(position.summands().len())?;
                Ok(position.with_summand(index, if favoured == Player::Left { part } else { part.negative(engine)? }))
            };
            // A sum is just another sum if a part of it is just another position, which may have no moves of its own.
            if let Some(other) = found.same_as {
                options = vec![(Side::Same, whole(other)?)];
                break;
            }
            for (side, parts) in
                [favoured.into(), favoured.opponent().into(), Side::Both].into_iter().zip(found.options)
            {
                parts.into_iter().try_for_each(|part| whole(part).map(|option| options.push((side, option))))?;
            }
        }
        for (side, option) in options {
            let option = self.node_of_position(search, option)?;
            self.add(&search.engine().budget, side, option)?;
        }
        // Only a lone position can say that its moves are for both players.
        if !matches!(position.shape(), Shape::Rules(_)) {
            let [left, right, both, _] = &mut self.options;
            left.extend_from_slice(both);
            right.append(both);
        }
        Ok(())
    }
}
