//! Canonical forms of parts.

use super::{Kernel, Term, VALUE, Worker};
use crate::platform::budget::Computed;
use crate::search::checkpoints::Asked;
use crate::theory::number::nimber;
use crate::theory::short::{Dyadic, Game, Options, Player};

impl<K: Kernel<N>, const N: usize> Worker<'_, K, N> {
    #[inline(never)]
    pub(super) fn list_moves(&mut self, part: &[u64; N], player: Player, ranked: bool) {
        crate::platform::support::cpu::accelerated(
            #[inline(always)]
            || self.kernel.moves(part, player, ranked, &mut self.sums),
        );
    }

    #[inline]
    pub(super) fn plus_whole(&self, game: Game, whole: i16) -> Computed<Game> {
        match K::IMPARTIAL {
            true => self.engine.add(game, self.engine.nimber(whole as u64)?),
            false => Ok(self.engine.translate(game, Dyadic::integer(whole))),
        }
    }

    #[inline]
    pub(super) fn value_of_sum(&mut self, index: usize) -> Computed<Game> {
        let (terms, whole) = self.sums.sum(index);
        let mut total = self.plus_whole(Game::ZERO, whole)?;
        for term in terms {
            let value = self.value_of_term(self.sums.terms[term])?;
            total = self.engine.add(total, value)?;
        }
        Ok(total)
    }

    #[inline]
    pub(super) fn value_of_term(&mut self, Term { part, negated }: Term<N>) -> Computed<Game> {
        let value = match self.values.get(&part) {
            Some(known) => Game::from_bits(known),
            None => self.engine.budget.deeper(|| self.find_value(&part))?,
        };
        if negated { self.engine.negative(value) } else { Ok(value) }
    }

    #[inline(never)]
    fn find_value(&mut self, part: &[u64; N]) -> Computed<Game> {
        self.turn.proceed(self.engine)?;
        let (engine, asked, began) = (self.engine, Asked::new(VALUE, part), self.engine.budget.steps());
        let value = if K::IMPARTIAL && self.kernel.size(part) <= super::nimbers::LARGEST {
            engine.nimber(self.grundy(part)?.into())?
        } else if let Some(known) = self.checkpoints.map_or(Ok(None), |it| it.recall_game(engine, asked))? {
            known
        } else {
            let value = self.value_by_options(part)?;
            if let Some(checkpoints) = self.checkpoints.filter(|it| it.is_value_due(&engine.budget, began)) {
                checkpoints.keep_game(engine, asked, value)?;
            }
            value
        };
        self.values.insert(&self.engine.budget, part, value.to_bits())?;
        Ok(value)
    }

    fn value_by_options(&mut self, part: &[u64; N]) -> Computed<Game> {
        let (first, first_term) = (self.sums.ends.len(), self.sums.terms.len());
        self.list_moves(part, Player::Left, false);
        let first_of_right = self.sums.ends.len();
        if !K::IMPARTIAL {
            self.list_moves(part, Player::Right, false);
        }
        self.sums.terms[first_term..].iter().for_each(|term| self.values.prefetch(&term.part));
        let mut sides = [Options::new(), Options::new()];
        for index in self.turn.order(self.sums.ends.len() - first, part[0]) {
            let option = self.value_of_sum(first + index)?;
            self.engine.prefetch(option);
            sides[usize::from(first + index >= first_of_right)].push(option);
        }
        self.sums.truncate(first);
        if K::IMPARTIAL {
            return self.engine.nimber(nimber::mex(
                sides[0].iter().map(|&option| self.engine.as_small_nimber(option).unwrap_or(u64::MAX)),
            ));
        }
        self.engine.game(&mut sides)
    }
}
