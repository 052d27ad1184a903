//! A side's graph in an order that depends on the game alone, and not on where anything is stored.

use super::components::Components;
use super::{Moves, Side, Target, changed};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::sort_by_key;
use crate::theory::short::{Engine, Game, Player};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Nodes are numbered as they are met. Short options come first, then the others by height, and a pass last.
pub struct Listing {
    pub root: Target,
    moves: Vec<Moves>,
    /// The number that each node has in its side.
    origins: Vec<u32>,
}

impl Listing {
    pub fn order(&self) -> usize {
        self.moves.len()
    }

    pub fn options(&self, node: u32, player: Player) -> &[Target] {
        &self.moves[node as usize][player as usize]
    }

    pub(super) fn origin(&self, node: u32) -> u32 {
        self.origins[node as usize]
    }
}

/// A height, and a hash of the game tree. For a short game, zero and its place among the side's.
type Rank = (u64, u64);

impl Side {
    pub fn listing(&self, engine: &Engine) -> Computed<Listing> {
        let mut leaves = self.leaves().unique().collect_vec();
        engine.sort(&mut leaves)?;
        let leaves: FxHashMap<Game, u64> = leaves.into_iter().zip(0..).collect();
        let rank = |ranks: &[Rank], to: Target| match to {
            Target::Short(game) => (0, leaves[&game]),
            Target::Node(node) => ranks[node as usize],
        };
        let ranks = self.ranks(engine, rank)?;
        let mut met = IndexSet::<u32, FxBuildHasher>::from_iter((self.len() > 0).then_some(0));
        let mut moves = Vec::new();
        while let Some(&node) = met.get_index(moves.len()) {
            engine.budget.spend(8)?;
            let mut own = self.moves()[node as usize].clone();
            own.iter_mut().for_each(|side| sort_by_key(side, |&to| (to == Target::Node(node), rank(&ranks, to))));
            moves.push(changed(&own, |to| match to {
                Target::Node(node) => Target::Node(met.insert_full(node).0 as u32),
                short => short,
            }));
        }
        Ok(Listing { root: self.root(), moves, origins: met.into_iter().collect() })
    }

    /// Within a cycle, the hashes are worked out again for as long as that tells more nodes apart.
    fn ranks(&self, engine: &Engine, rank: impl Fn(&[Rank], Target) -> Rank) -> Computed<Vec<Rank>> {
        let (moves, mut ranks) = (self.moves(), vec![(0, 0); self.len()]);
        let successor = |node: usize, index| moves[node].iter().flatten().nth(index).map(|to| to.known());
        for part in Components::find(&engine.budget, moves.len(), successor)?.iter() {
            let options = part.iter().flat_map(|&node| moves[node as usize].iter().flatten());
            let (height, mut distinct) = (1 + options.map(|&to| rank(&ranks, to).0).max().unwrap_or(0), 0);
            while distinct < part.len() {
                engine.budget.spend(8 * part.len())?;
                let hash = |&node: &u32| {
                    let [left, right] = moves[node as usize].each_ref().map(|options| {
                        let each = options.iter().map(|&to| hash_words(&<[u64; 2]>::from(rank(&ranks, to))));
                        each.fold(1, u64::wrapping_add)
                    });
                    hash_words(&[ranks[node as usize].1, left, right])
                };
                let hashes = part.iter().map(hash).collect_vec();
                part.iter().zip(&hashes).for_each(|(&node, &hash)| ranks[node as usize] = (height, hash));
                let count = hashes.iter().unique().count();
                if std::mem::replace(&mut distinct, count) >= count {
                    break;
                }
            }
        }
        Ok(ranks)
    }
}
