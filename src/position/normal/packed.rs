//! The options of a game that splits are many sums of a few positions. A search holds the options of every position on
//! its line of play, so it keeps each summand once, and the sums as indices.

use crate::budget::Computed;
use crate::position::{Position, Shape};
use crate::theory::short::{Engine, Game};
use rustc_hash::FxHashMap;

/// Fewer sums than this are not worth packing.
const FEWEST_SUMS: usize = 32;
/// Marks the last summand of a sum.
const LAST: u32 = 1 << 31;

pub struct PackedSums(Box<[u32]>);

impl PackedSums {
    /// The distinct summands in the order of their first appearance, and the sums; or else the positions as they are.
    pub fn of(positions: Vec<Position>) -> (Vec<Position>, Option<PackedSums>) {
        let sums = positions.iter().filter(|position| matches!(position.shape(), Shape::Sum(_)));
        if sums.take(FEWEST_SUMS).count() < FEWEST_SUMS {
            return (positions, None);
        }
        let (mut distinct, mut indices, mut terms) = (Vec::new(), FxHashMap::default(), Vec::new());
        for position in &positions {
            let summands =
                if let Shape::Sum(inner) = position.shape() { inner } else { std::slice::from_ref(position) };
            for (place, summand) in summands.iter().enumerate() {
                let index = *indices.entry(summand.address()).or_insert_with(|| {
                    distinct.push(summand.clone());
                    distinct.len() - 1
                });
                let Ok(index @ ..LAST) = u32::try_from(index) else { return (positions, None) };
                terms.push(if place + 1 == summands.len() { index | LAST } else { index });
            }
        }
        (distinct, Some(PackedSums(terms.into())))
    }

    /// The value of each sum, from those of the summands.
    pub fn values(&self, engine: &Engine, summands: &[Game]) -> Computed<Vec<Game>> {
        let add =
            |sum, term: &u32| engine.budget.tick().and_then(|()| engine.add(sum, summands[(term & !LAST) as usize]));
        self.0.split_inclusive(|term| term & LAST != 0).map(|terms| terms.iter().try_fold(Game::ZERO, add)).collect()
    }
}
