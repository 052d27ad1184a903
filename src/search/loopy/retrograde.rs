//! Retrograde analysis: who wins, and how soon, from the ends of play backwards. Each move is looked at a few times.

use super::graph::Sources;
use super::{MoveGraph, Node, grow};
use crate::platform::budget::{Budget, Computed};
use crate::theory::loopy::Fate;
use crate::theory::short::Player;
use std::collections::VecDeque;

/// How many moves are left if the winner hurries and the loser delays. The mover wins just if that is odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remoteness(u32);

impl Remoteness {
    pub const ENDLESS: Remoteness = Remoteness(u32::MAX);

    pub fn of(moves: u32) -> Remoteness {
        Remoteness(moves)
    }

    /// The least that has this fate.
    pub fn least(fate: Fate) -> Remoteness {
        match fate {
            Fate::Loss => Remoteness(0),
            Fate::Win => Remoteness(1),
            Fate::Draw => Remoteness::ENDLESS,
        }
    }

    pub fn moves(self) -> Option<u32> {
        (self != Remoteness::ENDLESS).then_some(self.0)
    }

    pub fn fate(self) -> Fate {
        match self.moves() {
            None => Fate::Draw,
            Some(moves) if moves % 2 == 1 => Fate::Win,
            Some(_) => Fate::Loss,
        }
    }

    /// How much a player likes to leave this to the opponent: a quick win most, and a quick loss least.
    pub fn appeal(self) -> i64 {
        match self.fate() {
            Fate::Loss => i64::MAX - i64::from(self.0),
            Fate::Draw => 0,
            Fate::Win => i64::MIN + i64::from(self.0),
        }
    }
}

/// While a turn is open, its label is this plus the number of its moves that are not yet known to lose.
const OPEN: u32 = 1 << 31;

/// The remoteness of each node of a graph, for each player to move.
#[derive(Default)]
pub struct Labels(Vec<[Remoteness; 2]>);

impl Labels {
    pub fn of(&self, node: Node) -> [Remoteness; 2] {
        self.0[node as usize]
    }

    /// Labels the nodes that the graph has gained, given the labels of its leaves.
    pub fn extend(&mut self, budget: &Budget, graph: &MoveGraph, leaves: &[[Remoteness; 2]]) -> Computed<()> {
        let (labels, mut settled, mut news) = (&mut self.0, VecDeque::new(), Vec::new());
        let (first, end) = (labels.len() as Node, graph.order() as Node);
        grow(budget, labels, (end - first) as usize)?;
        labels.extend((first..end).map(|node| graph.leaf(node).map_or([Remoteness(OPEN); 2], |leaf| leaves[leaf])));
        // A turn is a new node with a player to move.
        let parts = |turn: u32| (first + turn / 2, Player::BOTH[turn as usize % 2]);
        let is_new = |node: Node| node >= first && graph.leaf(node).is_none();
        let turns = 2 * (end - first);
        for turn in (0..turns).filter(|&turn| is_new(parts(turn).0)) {
            let (node, player) = parts(turn);
            let options = graph.options(node, player);
            budget.spend(1 + options.len())?;
            let known = options.iter().filter(|&&option| !is_new(option));
            let best = known.map(|&option| labels[option as usize][player.opponent() as usize]);
            // Of the options that are labelled already, only the best can matter.
            let best = best.max_by_key(|label| label.appeal());
            let open = options.iter().filter(|&&option| is_new(option)).count() as u32 + u32::from(best.is_some());
            labels[node as usize][player as usize] = Remoteness(if open == 0 { 0 } else { OPEN + open });
            settled.extend((open == 0).then_some(turn));
            news.extend(best.and_then(Remoteness::moves).map(|moves| (moves, turn)));
        }
        let sources = Sources::new(budget, turns as usize, |turn| {
            let (node, player) = parts(turn);
            let options = graph.options(node, player).iter().filter(|&&option| is_new(option));
            options.map(move |option| 2 * (option - first) + player.opponent() as u32)
        })?;
        news.sort_unstable_by(|a, b| b.cmp(a));
        // Turns hear of their options in order of remoteness: the first win is the quickest, the last loss the slowest.
        loop {
            let next = settled.front().map(|&turn| (labels[parts(turn).0 as usize][turn as usize % 2].0, turn));
            let told;
            let (moves, hearers) = match (next, news.last()) {
                (Some((moves, turn)), old) if old.is_none_or(|old| moves <= old.0) => {
                    settled.pop_front();
                    (moves, sources.of(turn))
                }
                (_, Some(&(moves, turn))) => {
                    news.pop();
                    told = [turn];
                    (moves, &told[..])
                }
                _ => break,
            };
            budget.spend(1 + hearers.len())?;
            for &turn in hearers {
                let Remoteness(label) = &mut labels[parts(turn).0 as usize][turn as usize % 2];
                if *label > OPEN + 1 && moves % 2 == 1 {
                    *label -= 1;
                } else if *label > OPEN {
                    *label = moves + 1;
                    settled.push_back(turn);
                }
            }
        }
        let open = labels[first as usize..].iter_mut().flatten().filter(|label| label.0 > OPEN);
        open.for_each(|label| *label = Remoteness::ENDLESS);
        Ok(())
    }
}
