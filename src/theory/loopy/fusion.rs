//! Interning graphs, with the nodes that have the same game tree fused into one.

use super::components::{Components, by_parts, has_alternating_cycle};
use super::{DRAFTED, Known, Moves, Sketch, Store, Target, changed};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::{sort_by_key, sorted};
use crate::theory::short::Engine;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Puts each player's options in a fixed order, without repeats.
pub(super) fn tidied(mut moves: Moves) -> Moves {
    for options in moves.iter_mut().filter(|options| options.len() > 1) {
        sort_by_key(options, |option| option.bits());
        options.dedup();
    }
    moves
}

pub(super) fn is_knot(part: &[Moves]) -> bool {
    part[0].iter().flatten().any(|to| to.place().is_some())
}

impl Store {
    /// The known node for each node of a sketch. One whose options are all short becomes its value.
    pub(super) fn intern(&mut self, engine: &Engine, sketch: &[Moves]) -> Computed<Vec<Target>> {
        by_parts(sketch, &Components::of(&engine.budget, sketch)?, |mut part| match is_knot(&part) {
            true => self.intern_knot(&engine.budget, part),
            false => Ok(vec![self.intern_node(engine, std::mem::take(&mut part[0]))?]),
        })
    }

    pub(super) fn intern_node(&mut self, engine: &Engine, moves: Moves) -> Computed<Target> {
        let short = |side: usize| moves[side].iter().map(|option| option.short()).collect::<Option<_>>();
        if let (Some(left), Some(right)) = (short(0), short(1)) {
            return engine.game(&mut [left, right]).map(Target::Short);
        }
        let moves = tidied(moves);
        if let Some(&node) = self.by_moves.get(&moves) {
            return Ok(Target::Node(node));
        }
        let (digest, is_stopper) = (self.digest_of(&moves), moves.iter().flatten().all(|&to| self.is_stopper(to)));
        let node = self.make_room(&engine.budget, 1)?;
        self.add(Known { moves, knot: 0..0, digest, is_stopper });
        Ok(Target::Node(node))
    }

    /// The number of the next node.
    fn make_room(&mut self, budget: &Budget, more: usize) -> Computed<u32> {
        budget.reserve_growth(self.known.len(), self.known.capacity(), more, 3 * size_of::<Known>())?;
        Some(self.known.len() as u32).filter(|&next| next as usize + more < DRAFTED as usize).ok_or(Halt::StoreFull)
    }

    fn add(&mut self, known: Known) {
        self.by_moves.insert(known.moves.clone(), self.known.len() as u32);
        self.known.push(known);
    }

    /// What orders options in the same way whichever nodes have been made before.
    pub(super) fn rank(&self, target: Target) -> (u8, u64) {
        match (target.known(), target.place()) {
            (Some(node), _) => (1, self.known[node].digest),
            (_, Some(place)) => (2, place as u64),
            _ => (0, target.bits()),
        }
    }

    fn digest_of(&self, moves: &Moves) -> u64 {
        let of_side = |side: usize| {
            let each = moves[side].iter().map(|&to| self.rank(to)).map(|(kind, word)| hash_words(&[kind.into(), word]));
            each.fold(0, u64::wrapping_add)
        };
        hash_words(&[of_side(0), of_side(1)])
    }

    /// Numbers the nodes so that two agree just when their game trees do. The numbers depend only on the trees.
    fn classes(&self, budget: &Budget, sketch: &[Moves]) -> Computed<Vec<usize>> {
        let (mut classes, mut count) = (vec![0; sketch.len()], 1);
        while count < sketch.len() {
            budget.spend(8 * sketch.len())?;
            let rank = |&to: &Target| self.rank(to.place().map_or(to, |place| Target::drafted(classes[place])));
            let mark = |(node, moves): (usize, &Moves)| {
                (
                    classes[node],
                    moves.each_ref().map(|options| sorted(options.iter().map(rank)).into_iter().dedup().collect_vec()),
                )
            };
            let marks = sketch.iter().enumerate().map(mark).collect_vec();
            let distinct = sorted(&marks).into_iter().dedup().collect_vec();
            classes = marks.iter().map(|mark| distinct.partition_point(|&other| other < mark)).collect();
            if std::mem::replace(&mut count, distinct.len()) == distinct.len() {
                break;
            }
        }
        Ok(classes)
    }

    fn intern_knot(&mut self, budget: &Budget, part: Sketch) -> Computed<Vec<Target>> {
        // It may be an unrolling of a knot that it leads into, so those are compared too.
        let knots =
            part.iter().flatten().flatten().filter_map(|to| to.known()).map(|node| self.known[node].knot.clone());
        let neighbours = knots.unique().flatten().collect_vec();
        let places: FxHashMap<Target, usize> =
            neighbours.iter().map(|&node| Target::Node(node)).zip(part.len()..).collect();
        let all = part.iter().chain(neighbours.iter().map(|&node| &self.known[node as usize].moves));
        let all = all.map(|moves| changed(moves, |to| places.get(&to).map_or(to, |&place| Target::drafted(place))));
        let classes = self.classes(budget, &all.collect_vec())?;
        let (own, others) = classes.split_at(part.len());
        let known: FxHashMap<usize, u32> = others.iter().copied().zip(neighbours).collect();
        if let Some(nodes) = own.iter().map(|class| known.get(class).map(|&node| Target::Node(node))).collect() {
            return Ok(nodes);
        }
        let distinct = sorted(own.iter().copied()).into_iter().dedup().collect_vec();
        let fused = own.iter().map(|&class| distinct.partition_point(|&other| other < class)).collect_vec();
        let mut knot = vec![Moves::default(); distinct.len()];
        for (moves, &place) in part.iter().zip(&fused) {
            knot[place] = tidied(changed(moves, |to| to.place().map_or(to, |place| Target::drafted(fused[place]))));
        }
        let first = match self.knots.get(&knot) {
            Some(&first) => first,
            None => self.add_knot(budget, knot)?,
        };
        Ok(fused.into_iter().map(|place| Target::Node(first + place as u32)).collect())
    }

    fn add_knot(&mut self, budget: &Budget, knot: Sketch) -> Computed<u32> {
        let digest = hash_words(&knot.iter().map(|moves| self.digest_of(moves)).collect_vec());
        let is_stopper =
            !has_alternating_cycle(budget, &knot)? && knot.iter().flatten().flatten().all(|&to| self.is_stopper(to));
        let first = self.make_room(budget, knot.len())?;
        for (place, moves) in knot.iter().enumerate() {
            let moves = tidied(changed(moves, |to| to.place().map_or(to, |place| Target::Node(first + place as u32))));
            let (knot, digest) = (first..first + knot.len() as u32, hash_words(&[digest, place as u64]));
            self.add(Known { moves, knot, digest, is_stopper });
        }
        self.knots.insert(knot, first);
        Ok(first)
    }

    /// The known nodes that can be reached from `root` and that `is_wanted`, as a sketch that starts with it; and which
    /// they are. Their options are in the order of [`Store::rank`].
    pub(super) fn unfolded(
        &self,
        budget: &Budget,
        root: Target,
        is_wanted: impl Fn(Target) -> bool,
    ) -> Computed<(Sketch, Vec<Target>)> {
        let (mut sketch, mut nodes) =
            (Sketch::new(), indexmap::IndexSet::<Target, rustc_hash::FxBuildHasher>::from_iter([root]));
        while let Some(node) = nodes.get_index(sketch.len()).and_then(|node| node.known()) {
            budget.spend(8)?;
            let mut moves = self.known[node].moves.clone();
            moves.iter_mut().for_each(|options| sort_by_key(options, |&to| self.rank(to)));
            let is_inside = |to: Target| to.known().is_some() && is_wanted(to);
            sketch
                .push(changed(&moves, |to| if is_inside(to) { Target::drafted(nodes.insert_full(to).0) } else { to }));
        }
        Ok((sketch, nodes.into_iter().collect()))
    }
}
