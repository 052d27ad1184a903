//! Listing the graph of a built-in game whose positions fit in a word.

use super::{MoveGraph, Node};
use crate::budget::{Budget, Computed};
use crate::support::hashing::Identity;
use crate::theory::short::Player;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;

/// All that the positions of one board have in common.
pub trait PackedRules: Identity + Send + Sync {
    /// Adds the player's options. Positions that are the same game may share a word.
    fn options(&self, word: u128, player: Player, options: &mut Vec<u128>);
}

pub struct Packed {
    pub rules: Box<dyn PackedRules>,
    pub word: u128,
}

/// The nodes of the words that have been listed, board by board.
#[derive(Default)]
pub(super) struct Words(Vec<(Box<dyn PackedRules>, Nodes)>);

/// As two halves, a word needs no padding.
type Nodes = FxHashMap<[u64; 2], Node>;

impl Words {
    /// The position's node, with all that it leads to listed.
    pub fn list(&mut self, budget: &Budget, graph: &mut MoveGraph, Packed { rules, word }: Packed) -> Computed<Node> {
        budget.spend(self.0.len())?;
        let board = self.0.iter().rposition(|(known, _)| Identity::same(&**known, &*rules as &dyn Any));
        let board = board.unwrap_or_else(|| {
            self.0.push((rules, FxHashMap::default()));
            self.0.len() - 1
        });
        let (rules, nodes) = &mut self.0[board];
        let mut number = |word: u128, graph: &mut MoveGraph, waiting: &mut VecDeque<(u128, Node)>| -> Computed<Node> {
            if nodes.len() == nodes.capacity() {
                budget.reserve(2 * nodes.len() * size_of::<(u128, Node)>())?;
            }
            Ok(match nodes.entry([word as u64, (word >> 64) as u64]) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => waiting.push_back_mut((word, *place.insert(graph.add_node(budget)?))).1,
            })
        };
        let (mut waiting, mut words, mut sides) = (VecDeque::new(), Vec::new(), <[Vec<Node>; 3]>::default());
        let root = number(word, graph, &mut waiting)?;
        while let Some((word, node)) = waiting.pop_front() {
            for (player, side) in Player::BOTH.into_iter().zip(&mut sides) {
                side.clear();
                rules.options(word, player, &mut words);
                for option in words.drain(..) {
                    side.push(number(option, graph, &mut waiting)?);
                }
            }
            graph.set_options(budget, node, &sides)?;
        }
        Ok(root)
    }
}
