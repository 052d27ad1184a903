//! Values of Hackenbush pictures, block by block from the top down.
//!
//! By the colon principle, only the value matters of what hangs from a single vertex, so that becomes the vertex's
//! *load*. The block under a load keeps its form, and is searched unless a theorem gives its value.

use super::{Colour, Edge, renumbered};
use crate::platform::budget::Computed;
use crate::search::Solver;
use crate::theory::number::rational;
use crate::theory::short::{Dyadic, Engine, Game, Options, Player};
use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// Edges on the vertices from 0, the ground, up; and each vertex's load.
type Loaded = (Vec<Edge>, Vec<Game>);

struct Valuer<'a> {
    engine: &'a Engine,
    blocks: &'a Mutex<FxHashMap<Loaded, Game>>,
}

/// A game on top of a stalk, listed downwards. The stalk is kept apart so that a long one is valued all at once.
struct Load {
    top: Game,
    stalk: Vec<Colour>,
}

impl Load {
    fn of(top: Game) -> Load {
        Load { top, stalk: Vec::new() }
    }
}

pub fn value(engine: &Engine, solver: &Solver, edges: &[Edge]) -> Computed<Game> {
    engine.budget.reserve(edges.len().saturating_mul(256))?;
    let (edges, names) = renumbered(edges, 0);
    let blocks = solver.workspace(&"hackenbush", Mutex::default);
    Valuer { engine, blocks: &blocks }.picture(&edges, &vec![Game::ZERO; names.len()])
}

/// The most edges in a block that has several colours. Its value takes about two to that power of steps.
pub fn largest_mixed_block(edges: &[Edge]) -> Computed<usize> {
    let ((edges, names), mut largest) = (renumbered(edges, 0), 0);
    for_each_block(&edges, names.len(), |block, _| {
        if !block.iter().map(|edge| edge.colour).all_equal() {
            largest = largest.max(block.len());
        }
        Ok(())
    })?;
    Ok(largest)
}

/// Visits the blocks joined to the ground, each with its vertex nearest the ground and after all that hang from it.
/// This is Hopcroft and Tarjan's search. Loops belong to no block.
fn for_each_block(edges: &[Edge], order: usize, mut visit: impl FnMut(&[Edge], usize) -> Computed<()>) -> Computed<()> {
    const NONE: usize = usize::MAX;
    // Each vertex has a linked list of arcs; arc 2e + i leaves end i of edge e.
    let (mut first, mut next) = (vec![NONE; order], vec![NONE; 2 * edges.len()]);
    for (arc, &end) in edges.iter().flat_map(|edge| &edge.ends).enumerate() {
        next[arc] = std::mem::replace(&mut first[end], arc);
    }
    struct Step {
        vertex: usize,
        /// The edge that led here, and its place among the open edges.
        entry: (usize, usize),
        /// The least depth that an edge from here or above reaches.
        low: usize,
    }
    let (mut depths, mut open) = (vec![NONE; order], Vec::new());
    let mut path = vec![Step { vertex: 0, entry: (NONE, 0), low: 0 }];
    depths[0] = 0;
    while let Some(step) = path.last_mut() {
        let (arc, depth) = (first[step.vertex], depths[step.vertex]);
        if arc != NONE {
            first[step.vertex] = next[arc];
            let (edge, far) = (arc / 2, edges[arc / 2].ends[1 - arc % 2]);
            if depths[far] == NONE {
                depths[far] = depth + 1;
                path.push(Step { vertex: far, entry: (edge, open.len()), low: depth + 1 });
                open.push(edges[edge]);
            } else if depths[far] < depth && edge != step.entry.0 {
                step.low = step.low.min(depths[far]);
                open.push(edges[edge]);
            }
        } else if let (Some(done), Some(below)) = (path.pop(), path.last_mut()) {
            below.low = below.low.min(done.low);
            if done.low + 1 >= depth {
                visit(&open[done.entry.1..], below.vertex)?;
                open.truncate(done.entry.1);
            }
        }
    }
    Ok(())
}

impl Valuer<'_> {
    fn picture(&self, edges: &[Edge], loads: &[Game]) -> Computed<Game> {
        let mut loads = loads.iter().copied().map(Load::of).collect_vec();
        let take = |load: &mut Load| std::mem::replace(load, Load::of(Game::ZERO));
        for edge in edges.iter().filter(|edge| edge.ends[0] == edge.ends[1]) {
            self.hang(&mut loads[edge.ends[0]], Load { top: Game::ZERO, stalk: vec![edge.colour] })?;
        }
        for_each_block(edges, loads.len(), |block, root| {
            self.engine.budget.spend(block.len())?;
            let hanging = if let [Edge { ends: [a, b], colour }] = *block {
                let mut load = take(&mut loads[if a == root { b } else { a }]);
                load.stalk.push(colour);
                load
            } else {
                let (mut block, names) = renumbered(block, root);
                block.iter_mut().for_each(|edge| edge.ends.sort_unstable());
                block.sort_unstable();
                let above = names[1..].iter().map(|&vertex| self.settled(&loads[vertex]));
                Load::of(self.block((block, [Ok(Game::ZERO)].into_iter().chain(above).try_collect()?))?)
            };
            self.hang(&mut loads[root], hanging)
        })?;
        self.settled(&loads[0])
    }

    fn hang(&self, load: &mut Load, more: Load) -> Computed<()> {
        *load = if load.top == Game::ZERO && load.stalk.is_empty() {
            more
        } else {
            Load::of(self.engine.add(self.settled(load)?, self.settled(&more)?)?)
        };
        Ok(())
    }

    /// A run of green edges is a canonical nimber, and a run of others differs from its canonical number only by
    /// dominated options. So either may be replaced by its value as the base of an ordinal sum.
    fn settled(&self, load: &Load) -> Computed<Game> {
        load.stalk.chunk_by(|a, b| a.owner().is_some() == b.owner().is_some()).try_fold(load.top, |top, run| {
            self.engine.budget.spend(run.len())?;
            let base = if run[0] == Colour::Green {
                self.engine.nimber(run.len() as u64)?
            } else {
                let signs = run.iter().rev().map(|&colour| colour == Colour::Blue).collect_vec();
                self.engine.number(&rational::from_signs(&self.engine.budget, &signs)?)
            };
            if top == Game::ZERO { Ok(base) } else { self.engine.ordinal_sum(base, top) }
        })
    }

    /// The value of a block in which every edge is on a cycle, if it and its loads are of one colour.
    fn one_coloured(&self, (edges, loads): &Loaded) -> Computed<Option<Game>> {
        let (engine, colour) = (self.engine, edges[0].colour);
        if edges.iter().any(|edge| edge.colour != colour) {
            return Ok(None);
        }
        let is_stalk = |load: &Game| match colour.owner() {
            None => engine.as_small_nimber(*load).is_some(),
            Some(owner) => {
                let height = load.left_stop().small_integer().filter(|_| load.is_number());
                height.is_some_and(|height| height == 0 || (height > 0) == (owner == Player::Left))
            }
        };
        if !loads.iter().all(is_stalk) {
            return Ok(None);
        }
        // Green edges fuse into loops at the ground, by the fusion principle. A player's own are one move each.
        let each = match colour.owner() {
            None => engine.nimber(1)?,
            Some(owner) => engine.signed(Game::number(Dyadic::integer(1)), owner)?,
        };
        let own = engine.multiple(&edges.len().into(), each)?;
        loads.iter().try_fold(own, |sum, &load| engine.add(sum, load)).map(Some)
    }

    fn block(&self, block: Loaded) -> Computed<Game> {
        if let Some(&known) = self.blocks.lock().get(&block) {
            return Ok(known);
        }
        if let Some(value) = self.one_coloured(&block)? {
            return Ok(value);
        }
        let (budget, (edges, loads)) = (&self.engine.budget, &block);
        budget.count_position();
        let mut sides = [Options::new(), Options::new()];
        for (cut, edge) in edges.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            let rest = [&edges[..cut], &edges[cut + 1..]].concat();
            let option = budget.deeper(|| self.picture(&rest, loads))?;
            for player in Player::BOTH.into_iter().filter(|player| edge.colour.owner() != Some(player.opponent())) {
                sides[player as usize].push(option);
            }
        }
        for (vertex, player) in (0..loads.len()).cartesian_product(Player::BOTH) {
            for option in self.engine.options(loads[vertex], player)? {
                let mut after = block.clone();
                after.1[vertex] = option;
                sides[player as usize].push(budget.deeper(|| self.block(after))?);
            }
        }
        let value = self.engine.game(&mut sides)?;
        let mut blocks = self.blocks.lock();
        if blocks.len() == blocks.capacity() {
            budget.reserve(blocks.len() * 3 * size_of::<(Loaded, Game)>())?;
        }
        blocks.insert(block, value);
        Ok(value)
    }
}
