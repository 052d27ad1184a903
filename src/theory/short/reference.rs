//! Games as plain trees, straight from the definitions, for tests to compare the engine with.

use super::{Engine, Game, Player};
use proptest::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Tree(pub Vec<Tree>, pub Vec<Tree>);

impl Tree {
    pub fn le(&self, other: &Tree) -> bool {
        !self.0.iter().any(|option| other.le(option)) && !other.1.iter().any(|option| option.le(self))
    }

    pub fn plus(&self, other: &Tree) -> Tree {
        let side = |mine: &[Tree], theirs: &[Tree]| {
            mine.iter().map(|option| option.plus(other)).chain(theirs.iter().map(|option| self.plus(option))).collect()
        };
        Tree(side(&self.0, &other.0), side(&self.1, &other.1))
    }

    pub fn ordinal(&self, top: &Tree) -> Tree {
        let side = |mine: &[Tree], theirs: &[Tree]| {
            mine.iter().cloned().chain(theirs.iter().map(|option| self.ordinal(option))).collect()
        };
        Tree(side(&self.0, &top.0), side(&self.1, &top.1))
    }

    pub fn height(&self) -> usize {
        self.0.iter().chain(&self.1).map(|option| option.height() + 1).max().unwrap_or(0)
    }

    pub fn is_canonical(&self) -> bool {
        let antichain =
            |side: &[Tree]| (0..side.len()).all(|i| (0..side.len()).all(|j| i == j || !side[i].le(&side[j])));
        antichain(&self.0)
            && antichain(&self.1)
            && !self.0.iter().flat_map(|option| &option.1).any(|reply| reply.le(self))
            && !self.1.iter().flat_map(|option| &option.0).any(|reply| self.le(reply))
            && self.0.iter().chain(&self.1).all(Tree::is_canonical)
    }

    pub fn value(&self, engine: &Engine) -> Game {
        let side = |side: &[Tree]| side.iter().map(|option| option.value(engine)).collect::<Vec<_>>();
        engine.game_of(&side(&self.0), &side(&self.1)).unwrap()
    }

    pub fn of(engine: &Engine, game: Game) -> Tree {
        let side =
            |player| engine.options(game, player).unwrap().into_iter().map(|option| Tree::of(engine, option)).collect();
        Tree(side(Player::Left), side(Player::Right))
    }
}

/// Trees of at most this height, with at least `fewest` options a side in every node but zero.
pub fn trees(height: u32, fewest: usize) -> BoxedStrategy<Tree> {
    let zero = Just(Tree(vec![], vec![]));
    if height == 0 {
        return zero.boxed();
    }
    let side = prop::collection::vec(trees(height - 1, fewest), fewest..3);
    prop_oneof![1 => zero, 4 => (side.clone(), side).prop_map(|(left, right)| Tree(left, right))].boxed()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(1976),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
