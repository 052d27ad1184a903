//! Nim: take any number of counters from one heap. Bouton's theorem solves it under both conventions.

use crate::budget::Computed;
use crate::game::{Engine, Game, UpStar};
use crate::number::UBig;
use crate::position::{Moves, Position, Ruleset, Searched, Shape, Solver, Written};

#[derive(PartialEq, Eq, Hash)]
pub struct Nim(pub UBig);

impl Nim {
    fn cut_to(&self, left: UBig, moves: &mut Moves) -> Computed<()> {
        moves.add_for_both(Position::new(Nim(left.clone())), || Nim::words(&self.0, &left))
    }

    /// The move that cuts a heap of `size` down to `left`.
    pub fn words(size: &UBig, left: &UBig) -> String {
        format!("take {} from the heap of {size}", size - left)
    }
}

impl Ruleset for Nim {
    fn written(&self) -> Written {
        Written::heap("nim", &self.0)
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let Some(target) = moves.only_to.clone() {
            if target < self.0 {
                self.cut_to(target, moves)?;
            }
            return Ok(());
        }
        moves.expect(&self.0)?;
        Ok((0..usize::try_from(&self.0).unwrap_or(usize::MAX))
            .rev()
            .try_for_each(|left| self.cut_to(left.into(), moves))?)
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn is_empty(&self) -> bool {
        self.0.is_zero()
    }

    fn closed_form(&self, engine: &Engine, _: &Solver) -> Computed<Option<Game>> {
        u64::try_from(&self.0)
            .map_or_else(|_| engine.up_star(UpStar::new(0, self.0.clone())), |heap| engine.nimber(heap))
            .map(Some)
    }
}

/// The Grundy value in misère play, if the position is all Nim heaps. By Bouton's theorem it is the usual one, except
/// that 0 and 1 change places where no heap is larger than 1.
pub fn misere_grundy(engine: &Engine, position: &Position) -> Option<UBig> {
    let (mut sum, mut has_large_heap) = (UBig::ZERO, false);
    for summand in position.summands() {
        let heap = match summand.shape() {
            Shape::Plain(game) => engine.as_nimber(*game)?,
            _ => summand.nim_heap()?.clone(),
        };
        has_large_heap |= heap > UBig::ONE;
        sum ^= heap;
    }
    Some(if has_large_heap { sum } else { sum ^ UBig::ONE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closed_forms_agree_with_plain_search() {
        let mut bench = crate::position::testing::Bench::default();
        for heaps in itertools::iproduct!(0..6u8, 0..4u8, 0..3u8) {
            bench.assert_agrees(&Position::sum(<[u8; 3]>::from(heaps).map(|heap| Position::new(Nim(heap.into())))));
        }
    }
}
