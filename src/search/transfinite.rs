//! Nim with heaps that are ordinals. A move makes one heap any smaller ordinal, and Bouton's theorem holds as it stands.

use super::nim::Nim;
use super::{Argument, Convention, Move, Moves, Nature, Position, Ruleset, Search, Searched, Trouble, Written};
use crate::theory::number::UBig;
use crate::theory::ordinal::Polynomial;
use crate::theory::short::Player;
use itertools::Itertools;

pub const NOT_SHORT: Trouble = Trouble::Inapplicable(
    "expected a short game, not one with a transfinite heap",
    "such a position has an `outcome`, a `grundy` value and `winning_moves`",
);

const MIXED: Trouble = Trouble::Inapplicable(
    "a transfinite heap adds only to nimbers, and in misère play only to Nim heaps",
    "beside any other short game, a large finite heap plays in the same way",
);

/// A heap of at least ω.
#[derive(PartialEq, Eq, Hash)]
pub struct Heap(pub Polynomial);

/// A heap of Nim, finite or not.
pub fn heap(size: Polynomial) -> Position {
    size.as_natural().map_or_else(|| Position::new(Heap(size)), |size| Position::new(Nim(size)))
}

impl Ruleset for Heap {
    fn written(&self) -> Written {
        Written { ruleset: "nim".into(), arguments: vec![Argument::Ordinal(self.0.clone())], is_heap: true }
    }

    fn nature(&self) -> Nature {
        Nature::Transfinite
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn moves(&self, _: &mut Moves) -> Searched<()> {
        Err(Trouble::Inapplicable(
            "a transfinite heap has infinitely many moves, so they cannot be listed",
            "`winning_moves` finds the few that win",
        ))
    }
}

impl Search<'_> {
    /// The infinite terms of the nim sum of the transfinite heaps; and the other summands, with a heap for the rest.
    pub fn transfinite_parts(&mut self, position: &Position) -> Searched<(Polynomial, Position)> {
        let (mut total, mut others, budget) = (Polynomial::ZERO, Vec::new(), &self.engine().budget);
        for summand in position.summands() {
            match summand.rules() {
                Some(Heap(size)) => total = total.nim_sum(budget, size)?,
                None => others.push(summand.clone()),
            }
        }
        let finite = Polynomial::from(total.coefficient(&Polynomial::ZERO));
        Ok((total.minus(budget, &finite)?, Position::sum(others.into_iter().chain([heap(finite)]))))
    }

    /// The size of the one heap that the position equals.
    pub fn transfinite_grundy(&mut self, position: &Position) -> Searched<Polynomial> {
        let (infinite, rest) = self.transfinite_parts(position)?;
        let rest = self.value(&rest)?;
        let finite = self.engine().as_nimber(rest).ok_or(MIXED)?;
        Ok(infinite.plus(&self.engine().budget, &finite.into())?)
    }

    /// In misère play too the nim sum decides, since some heap is above 1.
    fn nim_sum_of(&mut self, position: &Position, convention: Convention) -> Searched<Polynomial> {
        let is_heap = |part: &Position| part.rules::<Heap>().is_some() || part.as_nimber(self.engine()).is_some();
        if convention == Convention::Misere && !position.summands().iter().all(is_heap) {
            return Err(MIXED);
        }
        self.transfinite_grundy(position)
    }

    pub fn wins_transfinite(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<bool> {
        match self.transfinite_parts(position)? {
            (infinite, rest) if infinite.is_zero() && convention == Convention::Normal => {
                self.wins(&rest, player, convention)
            }
            _ => Ok(!self.nim_sum_of(position, convention)?.is_zero()),
        }
    }

    /// Whether one move leads from the position to `to`.
    pub fn is_transfinite_move(&mut self, position: &Position, player: Player, to: &Position) -> Searched<bool> {
        let size_of = |part: &Position| match part.rules() {
            Some(Heap(size)) => Some(size.clone()),
            None => part.as_counters().map(|heap| heap.count().clone().into()),
        };
        let sizes = to.summands().iter().filter_map(size_of).chain([Polynomial::ZERO]).collect_vec();
        for (index, part) in position.summands().iter().enumerate() {
            let options = match size_of(part) {
                Some(size) => sizes.iter().filter(|&left| *left < size).cloned().map(heap).collect(),
                None => self.options(part, player)?,
            };
            if options.into_iter().any(|option| position.with_summand(index, option) == *to) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn winning_transfinite_moves(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
        in_words: bool,
    ) -> Searched<Vec<Move>> {
        let (mut total, mut winning) = (self.nim_sum_of(position, convention)?, Vec::new());
        let is_large = |part: &&Position| part.as_nimber(self.engine()).is_none_or(|size| size > UBig::ONE);
        // Misère play differs only in the move that leaves no heap above 1, which must leave an odd number of heaps.
        if convention == Convention::Misere && position.summands().iter().filter(is_large).count() == 1 {
            total = total.nim_sum(&self.engine().budget, &Polynomial::one())?;
        }
        for (summand, part) in position.summands().iter().enumerate() {
            let size = self.transfinite_grundy(part)?;
            let left = size.nim_sum(&self.engine().budget, &total)?;
            if part.rules::<Heap>().is_some() {
                winning.extend((left < size).then(|| Move::new(summand, heap(left), Default::default())));
            } else if let Some(left) = left.as_natural() {
                let candidates = self.moves_in(position, summand, player, Some(left.clone()), in_words)?;
                for candidate in candidates.into_iter().unique_by(Move::identity) {
                    if self.transfinite_grundy(&candidate.to)?.as_natural().as_ref() == Some(&left) {
                        winning.push(candidate);
                    }
                }
            }
        }
        Ok(winning)
    }
}
