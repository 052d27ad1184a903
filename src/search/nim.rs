//! Nim: take any number of counters from one heap.

use crate::platform::budget::Computed;
use crate::search::{Counters, Moves, Position, Ruleset, Searched, Shape, Shortcuts, Solver, Written};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, UpStar};

#[derive(PartialEq, Eq, Hash)]
pub struct Nim(pub UBig);

impl Nim {
    fn words(&self, left: &UBig) -> String {
        format!("take {} from the heap of {}", &self.0 - left, self.0)
    }

    fn add_cut(&self, left: UBig, moves: &mut Moves) -> Computed<()> {
        moves.add_for_both(Position::new(Nim(left.clone())), || self.words(&left))
    }
}

impl Counters for Nim {
    fn count(&self) -> &UBig {
        &self.0
    }

    fn cut_to(&self, left: UBig) -> (Position, String) {
        let words = self.words(&left);
        (Position::new(Nim(left)), words)
    }
}

impl Ruleset for Nim {
    fn written(&self) -> Written {
        Written::heap("nim", &self.0)
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let Some(target) = moves.only_to.clone() {
            if target < self.0 {
                self.add_cut(target, moves)?;
            }
            return Ok(());
        }
        moves.expect(&self.0)?;
        Ok((0..usize::try_from(&self.0).unwrap_or(usize::MAX))
            .rev()
            .try_for_each(|left| self.add_cut(left.into(), moves))?)
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn is_empty(&self) -> bool {
        self.0.is_zero()
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Nim {
    fn as_counters(&self) -> Option<&dyn Counters> {
        Some(self)
    }

    fn closed_form(&self, engine: &Engine, _: &Solver) -> Computed<Option<Game>> {
        u64::try_from(&self.0)
            .map_or_else(|_| engine.up_star(UpStar::new(0, self.0.clone())), |heap| engine.nimber(heap))
            .map(Some)
    }
}

/// The position with each nimber above `largest` as a heap of Nim, which has the same moves and need not list them.
pub fn with_heaps_above(engine: &Engine, position: &Position, largest: usize) -> Position {
    let heap = |summand: &Position| match summand.shape() {
        Shape::Plain(game) => engine.as_nimber(*game).filter(|size| *size > largest.into()),
        _ => None,
    };
    if position.summands().is_empty() {
        return position.clone();
    }
    let replaced = |summand| heap(summand).map_or_else(|| summand.clone(), |size| Position::new(Nim(size)));
    Position::sum(position.summands().iter().map(replaced))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms_agree_with_plain_search() {
        let mut bench = crate::search::testing::Bench::default();
        for heaps in itertools::iproduct!(0..6u8, 0..4u8, 0..3u8) {
            bench.assert_agrees(&Position::sum(<[u8; 3]>::from(heaps).map(|heap| Position::new(Nim(heap.into())))));
        }
    }
}
