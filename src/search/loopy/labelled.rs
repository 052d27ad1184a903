//! Loopy brackets with the moves that they are written with.

use crate::platform::budget::{Budget, Computed};
use crate::platform::support::hashing::hash_words;
use crate::search::{Moves, Nature, Position, Ruleset, Searched, Written};
use crate::theory::short::Player;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

#[derive(PartialEq, Eq, Hash)]
pub enum Link {
    /// The brackets of this number.
    Node(u32),
    Leaf(Position),
}

/// Left's moves and Right's from each pair of brackets.
type Nodes = [[Vec<Link>; 2]];

#[derive(Clone, PartialEq, Eq)]
pub struct Labelled {
    digest: u64,
    pub node: u32,
    pub nodes: Arc<Nodes>,
}

impl Labelled {
    /// The game is the first of the nodes.
    pub fn position(nodes: Arc<Nodes>) -> Position {
        Position::new(Labelled { digest: rustc_hash::FxBuildHasher.hash_one(&nodes), node: 0, nodes })
    }

    /// Whether play can come back to the node, without passing one that is barred.
    pub fn returns_to(&self, budget: &Budget, node: u32, is_barred: impl Fn(u32) -> bool) -> Computed<bool> {
        let (mut pending, mut seen) = (vec![node], rustc_hash::FxHashSet::default());
        while let Some(from) = pending.pop().filter(|_| !seen.contains(&node)) {
            budget.spend(8)?;
            let onward = self.nodes[from as usize]
                .iter()
                .flatten()
                .filter_map(|link| if let Link::Node(to) = link { Some(*to) } else { None });
            pending.extend(onward.filter(|&to| !is_barred(to) && seen.insert(to)));
        }
        Ok(seen.contains(&node))
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Position> {
        self.nodes
            .iter()
            .flatten()
            .flatten()
            .filter_map(|link| if let Link::Leaf(leaf) = link { Some(leaf) } else { None })
    }
}

impl Hash for Labelled {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_words(&[self.digest, self.node.into()]).hash(state);
    }
}

impl Ruleset for Labelled {
    /// It is printed as its brackets.
    fn written(&self) -> Written {
        Written::call("form", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        for (player, links) in Player::BOTH.into_iter().zip(&self.nodes[self.node as usize]) {
            for link in links {
                let option = match *link {
                    Link::Node(node) => Position::new(Labelled { node, ..self.clone() }),
                    Link::Leaf(ref leaf) => leaf.clone(),
                };
                moves.add(player, option, String::new)?;
            }
        }
        Ok(())
    }
}
