//! Smith's generalised Grundy values of impartial loopy games.
//!
//! A position has the value n if its options' finite values have the mex n, and every option that has no finite value
//! yet can be answered by a move to the value n. Those that never get one are infinite.

use super::graph::Sources;
use super::{MoveGraph, Node, grow};
use crate::platform::budget::{Budget, Computed};
use crate::theory::loopy::Fate;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Smith {
    Finite(UBig),
    /// With the finite values of its options.
    Infinite(BTreeSet<UBig>),
}

impl Smith {
    /// Those of an infinite value, in order.
    pub fn exits(&self) -> impl Iterator<Item = &UBig> {
        if let Smith::Infinite(exits) = self { Some(exits) } else { None }.into_iter().flatten()
    }

    pub fn plus(&self, other: &Smith) -> Smith {
        match (self, other) {
            (Smith::Finite(a), Smith::Finite(b)) => Smith::Finite(a ^ b),
            (Smith::Finite(n), Smith::Infinite(exits)) | (Smith::Infinite(exits), Smith::Finite(n)) => {
                Smith::Infinite(exits.iter().map(|exit| exit ^ n).collect())
            }
            _ => Smith::Infinite(BTreeSet::new()),
        }
    }

    /// That of whoever starts.
    pub fn fate(&self) -> Fate {
        match self {
            Smith::Finite(n) if n.is_zero() => Fate::Loss,
            Smith::Infinite(exits) if !exits.contains(&UBig::ZERO) => Fate::Draw,
            _ => Fate::Win,
        }
    }
}

const UNKNOWN: u32 = u32::MAX;
const INFINITE: u32 = u32::MAX - 1;
const PARTIZAN: u32 = u32::MAX - 2;
/// A leaf's heap that is larger than any mex.
const LARGE: u32 = u32::MAX - 3;

/// What has been found of the nodes of a graph.
#[derive(Default)]
pub struct Values(Vec<u32>);

impl Values {
    /// The root's value, given the heap that each leaf equals; or `None` if it leads to a partizan position.
    pub fn of(
        &mut self,
        budget: &Budget,
        graph: &MoveGraph,
        heaps: &[Option<UBig>],
        root: Node,
    ) -> Computed<Option<Smith>> {
        let (first, values) = (self.0.len(), &mut self.0);
        grow(budget, values, graph.order() - first)?;
        values.extend((first..graph.order()).map(|node| match graph.leaf(node as Node).map(|leaf| &heaps[leaf]) {
            Some(Some(heap)) => u32::try_from(heap).map_or(LARGE, |heap| heap.min(LARGE)),
            Some(None) => PARTIZAN,
            None => UNKNOWN,
        }));
        if values[root as usize] == UNKNOWN && !(graph.has_same_moves(root) && solve(budget, graph, values, root)?) {
            values[root as usize] = PARTIZAN;
        }
        let finite = |node: Node| match graph.leaf(node) {
            Some(leaf) => heaps[leaf].clone(),
            None => Some(values[node as usize]).filter(|&value| value < LARGE).map(UBig::from),
        };
        Ok(match values[root as usize] {
            INFINITE => {
                Some(Smith::Infinite(graph.options(root, Player::Left).iter().copied().filter_map(finite).collect()))
            }
            _ => finite(root).map(Smith::Finite),
        })
    }
}

/// Hands out the value 0, then 1, and so on, each as in retrograde analysis. False if some follower is partizan.
fn solve(budget: &Budget, graph: &MoveGraph, values: &mut [u32], root: Node) -> Computed<bool> {
    let reach = graph.reach(budget, root, |node| values[node as usize] <= LARGE)?;
    let nodes = &reach.nodes;
    for &node in nodes {
        budget.tick()?;
        if values[node as usize] == PARTIZAN || !graph.has_same_moves(node) {
            return Ok(false);
        }
    }
    let options = |place: u32| graph.options(nodes[place as usize], Player::Left);
    let sources = Sources::new(budget, nodes.len(), |place| options(place).iter().filter_map(|&to| reach.place(to)))?;
    budget.reserve(24 * nodes.len())?;
    // The moves to nodes whose values were known beforehand, with the least value last.
    let mut exits = Vec::new();
    for place in 0..nodes.len() as u32 {
        grow(budget, &mut exits, options(place).len())?;
        let known = options(place).iter().map(|&option| values[option as usize]).filter(|&value| value < LARGE);
        exits.extend(known.map(|value| (value, place)));
        budget.tick()?;
    }
    exits.sort_unstable_by(|a, b| b.cmp(a));
    let is_open = |values: &[u32], place: u32| values[nodes[place as usize] as usize] == UNKNOWN;
    let mut open: Vec<u32> = (0..nodes.len() as u32).filter(|&place| is_open(values, place)).collect();
    // For each node: how many options have no finite value; how many of those have no answer yet in this round; and
    // the last value that it has been found to have a move to.
    let count = |place| options(place).iter().filter(|&&option| reach.place(option).is_some()).count() as u32;
    let mut unvalued: Vec<u32> = (0..nodes.len() as u32).map(count).collect();
    let (mut unanswered, mut reaches) = (vec![0; nodes.len()], vec![UNKNOWN; nodes.len()]);
    let (mut ready, mut answered) = (Vec::new(), Vec::new());
    for value in 0.. {
        if open.is_empty() {
            break;
        }
        budget.spend(open.len())?;
        open.iter().for_each(|&place| unanswered[place as usize] = unvalued[place as usize]);
        ready.extend(open.iter().filter(|&&place| unvalued[place as usize] == 0));
        while let Some((_, place)) = exits.pop_if(|exit| exit.0 == value) {
            answered.push(place);
        }
        loop {
            if let Some(place) = answered.pop() {
                let is_valued = values[nodes[place as usize] as usize] < LARGE;
                if std::mem::replace(&mut reaches[place as usize], value) != value && !is_valued {
                    budget.spend(1 + sources.of(place).len())?;
                    for &source in sources.of(place).iter().filter(|&&source| is_open(values, source)) {
                        unanswered[source as usize] -= 1;
                        ready.extend((unanswered[source as usize] == 0).then_some(source));
                    }
                }
            } else if let Some(place) = ready.pop() {
                if reaches[place as usize] != value {
                    values[nodes[place as usize] as usize] = value;
                    budget.spend(1 + sources.of(place).len())?;
                    sources.of(place).iter().for_each(|&source| unvalued[source as usize] -= 1);
                    answered.extend_from_slice(sources.of(place));
                }
            } else {
                break;
            }
        }
        // A node with no move to this value has it as its mex, and so can never have a larger one.
        open.retain(|&place| {
            if is_open(values, place) && reaches[place as usize] != value {
                values[nodes[place as usize] as usize] = INFINITE;
            }
            is_open(values, place)
        });
    }
    Ok(true)
}
