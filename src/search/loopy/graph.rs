//! A graph of moves in two arrays: sixteen bytes a position, and four a move.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::theory::short::Player;

pub type Node = u32;

/// Both players' turns in every position must have numbers, with a bit to spare.
const MOST_NODES: usize = 1 << 30;

/// A stretch of the array of moves.
#[derive(Clone, Copy, Default, PartialEq)]
struct Span {
    start: u32,
    length: u32,
}

/// In place of a length. The start is then the number of the leaf.
const LEAF: u32 = u32::MAX;

/// A leaf is a position whose moves are not listed, since there is a better way to answer for it.
#[derive(Default)]
pub struct MoveGraph {
    spans: Vec<[Span; 2]>,
    targets: Vec<Node>,
}

/// Makes room for `more` items. A large array grows by a quarter, so that little of it lies idle.
#[inline]
pub fn grow<T>(budget: &Budget, items: &mut Vec<T>, more: usize) -> Computed<()> {
    if items.capacity() - items.len() < more {
        let more = more.max(items.len() / 4).max(items.len().min(1 << 16)).max(16);
        budget.reserve(more.saturating_mul(size_of::<T>()))?;
        items.reserve_exact(more);
    }
    Ok(())
}

impl MoveGraph {
    pub fn order(&self) -> usize {
        self.spans.len()
    }

    /// A position with no moves yet.
    #[inline]
    pub fn add_node(&mut self, budget: &Budget) -> Computed<Node> {
        if self.spans.len() >= MOST_NODES {
            return Err(Halt::GraphTooLarge);
        }
        grow(budget, &mut self.spans, 1)?;
        self.spans.push(Default::default());
        budget.count_position();
        Ok(self.spans.len() as Node - 1)
    }

    /// Gives a node Left's options, Right's, and those of both. If the players' are alike, they are kept once.
    pub fn set_options(&mut self, budget: &Budget, node: Node, [left, right, both]: &[Vec<Node>; 3]) -> Computed<()> {
        let mut store = |own: &[Node]| {
            let (start, length) = (self.targets.len(), own.len() + both.len());
            if start + length >= 2 * MOST_NODES {
                return Err(Halt::GraphTooLarge);
            }
            grow(budget, &mut self.targets, length)?;
            self.targets.extend(both.iter().chain(own));
            budget.spend(1 + length).map(|()| Span { start: start as u32, length: length as u32 })
        };
        let lefts = store(left)?;
        self.spans[node as usize] = [lefts, if left.iter().eq(right) { lefts } else { store(right)? }];
        Ok(())
    }

    pub fn set_leaf(&mut self, node: Node, leaf: usize) {
        self.spans[node as usize] = [Span { start: leaf as u32, length: LEAF }; 2];
    }

    /// Makes `node` the same game as `model`.
    pub fn copy(&mut self, node: Node, model: Node) {
        self.spans[node as usize] = self.spans[model as usize];
    }

    #[inline]
    pub fn leaf(&self, node: Node) -> Option<usize> {
        let Span { start, length } = self.spans[node as usize][0];
        (length == LEAF).then_some(start as usize)
    }

    #[inline]
    pub fn options(&self, node: Node, player: Player) -> &[Node] {
        match self.spans[node as usize][player as usize] {
            Span { length: LEAF, .. } => &[],
            Span { start, length } => &self.targets[start as usize..][..length as usize],
        }
    }

    pub fn has_same_moves(&self, node: Node) -> bool {
        let [left, right] = self.spans[node as usize];
        let as_set = |player| self.options(node, player).iter().collect::<rustc_hash::FxHashSet<_>>();
        left == right || as_set(Player::Left) == as_set(Player::Right)
    }

    /// The root and what can be reached from it, without any node that `is_known`, or what lies only beyond those.
    pub fn reach(&self, budget: &Budget, root: Node, is_known: impl Fn(Node) -> bool) -> Computed<Reach> {
        budget.reserve(size_of::<u32>() * self.order())?;
        // Pages of zeros cost nothing until they are written, so a small part of a large graph is cheap.
        let mut reach = Reach { nodes: vec![root], places: vec![0; self.order()] };
        reach.places[root as usize] = 1;
        let mut next = 0;
        while let Some(&node) = reach.nodes.get(next) {
            next += 1;
            for options in Player::BOTH.map(|player| self.options(node, player)) {
                budget.spend(1 + options.len())?;
                grow(budget, &mut reach.nodes, options.len())?;
                for &option in options {
                    if reach.places[option as usize] == 0 && !is_known(option) {
                        reach.nodes.push(option);
                        reach.places[option as usize] = reach.nodes.len() as u32;
                    }
                }
            }
        }
        Ok(reach)
    }
}

/// A part of a graph, with the root first.
pub struct Reach {
    pub nodes: Vec<Node>,
    /// From 1, with 0 for a node that is left out.
    places: Vec<u32>,
}

impl Reach {
    #[inline]
    pub fn place(&self, node: Node) -> Option<u32> {
        self.places[node as usize].checked_sub(1)
    }
}

/// For each of some numbered things, those that have a move to it.
pub struct Sources {
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Sources {
    /// `targets` gives what each of the `count` things has moves to. It is asked twice.
    pub fn new<T: Iterator<Item = u32>>(budget: &Budget, count: usize, targets: impl Fn(u32) -> T) -> Computed<Self> {
        budget.reserve(size_of::<u32>() * count)?;
        let mut starts = vec![0u32; count + 1];
        for source in 0..count as u32 {
            budget.spend(1 + targets(source).map(|target| starts[target as usize] += 1).count())?;
        }
        let mut total = 0u32;
        for start in &mut starts {
            total = total.checked_add(*start).ok_or(Halt::GraphTooLarge)?;
            *start = total;
        }
        budget.reserve(size_of::<u32>() * total as usize)?;
        let mut sources = vec![0; total as usize];
        for source in 0..count as u32 {
            for target in targets(source) {
                starts[target as usize] -= 1;
                sources[starts[target as usize] as usize] = source;
                budget.tick()?;
            }
        }
        Ok(Sources { starts, sources })
    }

    #[inline]
    pub fn of(&self, target: u32) -> &[u32] {
        &self.sources[self.starts[target as usize] as usize..self.starts[target as usize + 1] as usize]
    }
}
