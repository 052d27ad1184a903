//! A player's moves as a numbered list, and the one that a perfect player takes.

use super::{Convention, Move, Nature, Position, Search, Searched};
use crate::theory::number::{IBig, UBig};
use crate::theory::short::Player;
use itertools::Itertools;
use std::cmp::Reverse;

/// How many moves of each summand a player who has lost thinks about.
const WEIGHED: usize = 24;
/// With more moves than this in all, the replies to them are not searched.
const FEW_MOVES: usize = 24;

/// The moves in one summand. Those of a heap of so many counters are made on demand.
enum Part {
    Listed(Vec<Move>),
    Heap(Position, UBig),
}

pub struct Choices(Vec<Part>);

fn cut(summand: usize, heap: &Position, left: UBig) -> Option<Move> {
    let (to, words) = heap.as_counters()?.cut_to(left);
    Some(Move::new(summand, to, words.into()))
}

impl Part {
    fn count(&self) -> UBig {
        match self {
            Part::Listed(moves) => moves.len().into(),
            Part::Heap(_, size) => size.clone(),
        }
    }

    fn get(&self, summand: usize, index: &UBig) -> Option<Move> {
        match self {
            Part::Listed(moves) => moves.get(usize::try_from(index).ok()?).cloned(),
            Part::Heap(heap, size) => (index < size).then(|| cut(summand, heap, size - index - 1u8))?,
        }
    }
}

impl Choices {
    pub fn count(&self) -> UBig {
        self.0.iter().map(Part::count).sum()
    }

    /// Each part with its index and the number of its first move, counting from 1.
    fn parts(&self) -> impl Iterator<Item = (usize, UBig, &Part)> {
        self.0.iter().enumerate().scan(UBig::ONE, |next, (summand, part)| {
            let first = next.clone();
            *next += part.count();
            Some((summand, first, part))
        })
    }

    pub fn numbered(&self, number: &UBig) -> Option<Move> {
        let (summand, first, part) = self.parts().take_while(|(_, first, _)| first <= number).last()?;
        part.get(summand, &(number - first))
    }

    /// The first few moves of each summand, with their numbers.
    pub fn first_of_each(&self, most: usize) -> impl Iterator<Item = (UBig, Move)> {
        self.parts().flat_map(move |(summand, first, part)| {
            (0..most).map_while(move |index| Some((&first + index, part.get(summand, &index.into())?)))
        })
    }

    /// At most so many numbered moves, with a share for each summand.
    pub fn shared_out(&self, most: usize) -> impl Iterator<Item = (UBig, Move)> {
        let each = if self.count() <= most.into() { most } else { (most / self.0.len()).max(1) };
        self.first_of_each(each).take(most)
    }

    /// The numbered moves, but of a heap of counters only those that take or leave one of these amounts, or take it all.
    pub fn involving(&self, amounts: &[UBig]) -> Vec<(UBig, Move)> {
        let of_part = |(summand, first, part): (usize, UBig, &Part)| match part {
            Part::Listed(moves) => moves.iter().enumerate().map(|(index, one)| (&first + index, one.clone())).collect(),
            Part::Heap(heap, size) => (amounts.iter().filter(|&amount| amount < size))
                .flat_map(|amount| [amount.clone(), size - amount])
                .chain([size.clone()])
                .filter(|taken| !taken.is_zero())
                .sorted()
                .dedup()
                .filter_map(|taken| Some((&first + &taken - 1u8, cut(summand, heap, size - taken)?)))
                .collect_vec(),
        };
        self.parts().flat_map(of_part).collect()
    }
}

impl Search<'_> {
    pub fn choices(&mut self, position: &Position, player: Player) -> Searched<Choices> {
        self.listed(position, player, true)
    }

    fn listed(&mut self, position: &Position, player: Player, in_words: bool) -> Searched<Choices> {
        let part = |(index, summand): (usize, &Position)| match summand.as_counters() {
            Some(heap) => Ok(Part::Heap(summand.clone(), heap.count().clone())),
            None => self.moves_in(position, index, player, None, in_words).map(Part::Listed),
        };
        position.summands().iter().enumerate().map(part).collect::<Searched<_>>().map(Choices)
    }

    /// A guess that takes no search: the move that leaves the mover most moves, and the opponent fewest.
    pub fn likely_move(
        &mut self,
        position: &Position,
        player: Player,
        convention: Convention,
    ) -> Searched<Option<Move>> {
        if position.nature() >= Nature::Complimenting {
            return self.greedy_move(position, player);
        }
        let mut weighed = Vec::new();
        for (_, candidate) in self.choices(position, player)?.first_of_each(WEIGHED * WEIGHED).take(WEIGHED * WEIGHED) {
            let after = candidate.made_in(position);
            let [own, replies] = [self.listed(&after, player, false)?, self.listed(&after, player.opponent(), false)?]
                .map(|choices| IBig::from(choices.count()));
            let merit = (i8::from(replies.is_zero()), own - replies);
            weighed.push((if convention == Convention::Misere { merit } else { (-merit.0, -merit.1) }, candidate));
        }
        Ok(weighed.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, best)| best))
    }

    /// A winning move. Failing that, the one that leaves the opponent most ways to go wrong, and the mover most to do.
    pub fn best_move(&mut self, position: &Position, player: Player, convention: Convention) -> Searched<Option<Move>> {
        if position.is_loopy() {
            return self.best_loopy_move(position, player, convention);
        } else if position.is_scoring() {
            return Ok(self.best_moves(position, player, true, 1)?.pop());
        }
        if self.wins(position, player, convention)? {
            return Ok(self.winning_moves(position, player, convention, true)?.into_iter().next());
        }
        let choices = self.choices(position, player)?;
        let is_small = choices.count() <= FEW_MOVES.into();
        let mut weighed = Vec::new();
        for (_, candidate) in choices.first_of_each(WEIGHED).take(WEIGHED * WEIGHED) {
            let after = candidate.made_in(position);
            let replies = self.listed(&after, player.opponent(), false)?.count();
            let winning_per_mille = if is_small && !replies.is_zero() {
                UBig::from(1000 * self.winning_moves(&after, player.opponent(), convention, false)?.len()) / replies
            } else {
                UBig::from(1000u16)
            };
            weighed.push(((winning_per_mille, Reverse(self.listed(&after, player, false)?.count())), candidate));
        }
        Ok(weighed.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, best)| best))
    }
}
