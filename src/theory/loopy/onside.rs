//! The onside of a graph in which alternating play need not end: a *tangle*.
//!
//! Two kinds of stopper are at least as great as the onside. *Sidling* starts every node at `on`, and works out the
//! nodes from their options again and again. *Unravelling* keeps the graph, but gives Left `on` once the players have
//! moved in turn for too long. Where the onside is also at least as great as such a stopper, that is its value.

use super::components::{Components, by_parts, has_alternating_cycle};
use super::fusion::is_knot;
use super::{Moves, Sketch, Store, Target, changed};
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Player};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The lengths of alternating play at which a tangle is cut, for as long as that gives no more than so many nodes.
const RUNS: [usize; 5] = [2, 3, 5, 9, 17];
const MOST_UNRAVELLED: usize = 6000;
/// A larger stopper is sidled first, since comparing its nodes takes the square of their number.
const LARGEST_UNSIDLED: usize = 100;

impl Store {
    /// The onside of one node. If that is `on`, the others' are not needed.
    pub(super) fn onside(&mut self, engine: &Engine, sketch: &[Moves], node: usize) -> Computed<Target> {
        let on = self.extreme(engine, Player::Left)?;
        self.verdicts.forget_sketch();
        let parts = Components::of(&engine.budget, sketch)?;
        if parts.has_shared_part(sketch) && self.le(engine, sketch, on, Target::drafted(node))? {
            self.has_met_tangle = true;
            return Ok(on);
        }
        Ok(self.onsides_by_parts(engine, sketch, &parts)?[node])
    }

    /// The onside of each node.
    pub(super) fn onsides(&mut self, engine: &Engine, sketch: &[Moves]) -> Computed<Vec<Target>> {
        self.extreme(engine, Player::Left)?;
        self.onsides_by_parts(engine, sketch, &Components::of(&engine.budget, sketch)?)
    }

    fn onsides_by_parts(&mut self, engine: &Engine, sketch: &[Moves], parts: &Components) -> Computed<Vec<Target>> {
        by_parts(sketch, parts, |part| engine.budget.deeper(|| self.onsides_of_part(engine, part)))
    }

    fn onsides_of_part(&mut self, engine: &Engine, mut part: Sketch) -> Computed<Vec<Target>> {
        let leads_to_stoppers = part.iter().flatten().flatten().all(|&to| self.is_stopper(to));
        if leads_to_stoppers && !is_knot(&part) {
            return Ok(vec![self.game(engine, std::mem::take(&mut part[0]))?]);
        }
        let is_tangle = !leads_to_stoppers || has_alternating_cycle(&engine.budget, &part)?;
        self.has_met_tangle |= is_tangle;
        if !is_tangle && part.len() <= LARGEST_UNSIDLED {
            return self.stoppers(engine, part);
        }
        self.drop_dominated_outside(engine, &mut part)?;
        // In a large tangle, Left can often keep moving whatever Right does.
        let on = self.extreme(engine, Player::Left)?;
        if let Some(values) = self.with_bounds(engine, &part, vec![Some(on); part.len()])? {
            return Ok(values);
        }
        if leads_to_stoppers {
            let (bounds, is_fixed) = self.sidled(engine, &part)?;
            // The onside is the greatest fixed point of sidling (the sidling theorem).
            if is_fixed {
                return Ok(bounds.into_iter().flatten().collect());
            }
            if let Some(values) = self.with_bounds(engine, &part, bounds)? {
                return Ok(values);
            }
        }
        if !is_tangle {
            return self.stoppers(engine, part);
        }
        let whole = self.with_tangles_below(&part);
        for run in RUNS.into_iter().take_while(|run| 2 * run * whole.len() <= MOST_UNRAVELLED) {
            let unravelled = self.unravelled(engine, &whole, run)?;
            let bounds = self.onsides(engine, &unravelled)?.into_iter().take(part.len()).map(Some).collect();
            if let Some(values) = self.with_bounds(engine, &part, bounds)? {
                return Ok(values);
            }
        }
        self.intern(engine, &part)
    }

    /// The approximations that have stopped changing, and whether all have.
    fn sidled(&mut self, engine: &Engine, part: &[Moves]) -> Computed<(Vec<Option<Target>>, bool)> {
        let mut values = vec![self.extreme(engine, Player::Left)?; part.len()];
        // Rounds count from 2, so that every node is worked out in the first.
        let (mut changed_in, rounds) = (vec![1; part.len()], 2..8 + 2 * part.len().ilog2());
        for round in rounds.clone() {
            let mut is_fixed = true;
            for (node, moves) in part.iter().enumerate() {
                engine.budget.tick()?;
                if moves.iter().flatten().filter_map(|to| to.place()).any(|to| changed_in[to] + 1 >= round) {
                    let value = self.game(engine, changed(moves, |to| to.place().map_or(to, |place| values[place])))?;
                    if std::mem::replace(&mut values[node], value) != value {
                        (changed_in[node], is_fixed) = (round, false);
                    }
                }
            }
            if is_fixed {
                return Ok((values.into_iter().map(Some).collect(), true));
            }
        }
        let steady = values.into_iter().zip(changed_in).map(|(value, round)| (round + 2 < rounds.end).then_some(value));
        Ok((steady.collect(), false))
    }

    /// The onsides, if some node's is its upper bound. The rest of the part is then solved without those nodes.
    fn with_bounds(
        &mut self,
        engine: &Engine,
        part: &[Moves],
        mut bounds: Vec<Option<Target>>,
    ) -> Computed<Option<Vec<Target>>> {
        self.verdicts.forget_sketch();
        for (node, bound) in bounds.iter_mut().enumerate() {
            if let Some(value) = *bound
                && !self.le(engine, part, value, Target::drafted(node))?
            {
                *bound = None;
            }
        }
        if bounds.iter().all(Option::is_none) {
            return Ok(None);
        }
        let open = bounds.iter().positions(Option::is_none).collect_vec();
        let now = |place: usize| {
            bounds[place].unwrap_or_else(|| Target::drafted(open.partition_point(|&other| other < place)))
        };
        let rest = open.iter().map(|&node| changed(&part[node], |to| to.place().map_or(to, now))).collect_vec();
        let values = self.onsides(engine, &rest)?;
        Ok(Some((0..part.len()).map(now).map(|node| node.place().map_or(node, |place| values[place])).collect()))
    }

    /// The part, followed by the known nodes below it that are no stoppers. It is cut short if it is too large to unravel.
    fn with_tangles_below(&self, part: &[Moves]) -> Sketch {
        let (mut whole, mut places, mut next) = (part.to_vec(), FxHashMap::default(), 0);
        while next < whole.len().min(MOST_UNRAVELLED) {
            whole[next] = changed(&whole[next].clone(), |to| match to.known().filter(|_| !self.is_stopper(to)) {
                Some(node) => *places.entry(node).or_insert_with(|| {
                    whole.push(self.known[node].moves.clone());
                    Target::drafted(whole.len() - 1)
                }),
                None => to,
            });
            next += 1;
        }
        whole
    }

    /// A stopper whose first nodes are those of the sketch, but in which the last of `run` moves in turn leads to `on`.
    fn unravelled(&mut self, engine: &Engine, sketch: &[Moves], run: usize) -> Computed<Sketch> {
        let on = self.extreme(engine, Player::Left)?;
        // A node, with the last player to move and how many moves have alternated up to there.
        let starts = (0..sketch.len()).map(|node| (node, 0, 0));
        let (mut states, mut unravelled) =
            (indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter(starts), Sketch::new());
        while let Some(&(node, last, so_far)) = states.get_index(unravelled.len()) {
            engine.budget.spend(8)?;
            unravelled.push(std::array::from_fn(|mover| {
                let length = if mover == last { 1 } else { so_far + 1 };
                let after = |&to: &Target| match to.place() {
                    Some(_) if length == run => on,
                    Some(place) => Target::drafted(states.insert_full((place, mover, length)).0),
                    None => to,
                };
                sketch[node][mover].iter().map(after).collect()
            }));
        }
        Ok(unravelled)
    }
}
