//! Who wins one large part plus a canonical game. Whatever else a move leaves is valued and added to that game.

use super::{Kernel, Term, WINS, Worker};
use crate::platform::budget::Computed;
use crate::search::checkpoints::{Asked, decided};
use crate::theory::short::{Dyadic, Game, Player};

/// A part of up to three words, and a game.
pub const KEY_WORDS: usize = 4;
const LARGEST_ASKED_ALONE: u64 = 3;

/// A question with its signs taken out: does `player` win `part + rest`, moving first?
#[derive(Clone, Copy)]
struct Question<const N: usize> {
    part: [u64; N],
    rest: Game,
    player: Player,
}

impl<K: Kernel<N>, const N: usize> Worker<'_, K, N> {
    pub(super) fn wins_sum(&mut self, index: usize, rest: Game, player: Player) -> Computed<bool> {
        match self.reduce(index, rest, player)? {
            Ok(answer) => Ok(answer),
            Err(question) => self.wins(question),
        }
    }

    /// The answer for a sum plus `rest`, or the question about its largest part that remains.
    fn reduce(&mut self, index: usize, rest: Game, player: Player) -> Computed<Result<bool, Question<N>>> {
        let (terms, whole) = self.sums.sum(index);
        let size = |term: &usize| self.kernel.size(&self.sums.terms[*term].part);
        let largest = terms.clone().max_by_key(size).filter(|term| size(term) > K::SMALL);
        let mut rest = self.plus_whole(rest, whole)?;
        for term in terms.filter(|&term| Some(term) != largest) {
            let value = self.value_of_term(self.sums.terms[term])?;
            rest = self.engine.add(rest, value)?;
        }
        let Some(largest) = largest.map(|term| self.sums.terms[term]) else {
            return self.engine.wins_moving_first(rest, player).map(Ok);
        };
        Ok(Err(match (K::IMPARTIAL && self.engine.as_small_nimber(rest).is_some(), largest.negated) {
            (true, _) => Question { part: largest.part, rest, player: Player::Left },
            (_, true) => Question { part: largest.part, rest: self.engine.negative(rest)?, player: player.opponent() },
            _ => Question { part: largest.part, rest, player },
        }))
    }

    fn key(question: &Question<N>) -> [u64; KEY_WORDS] {
        const { assert!(N < KEY_WORDS) };
        let mut key = [0; KEY_WORDS];
        key[..N].copy_from_slice(&question.part);
        key[KEY_WORDS - 1] = question.rest.to_bits();
        key
    }

    fn mark(question: &Question<N>) -> u64 {
        crate::platform::support::hashing::hash_words(&Self::key(question)) ^ question.player as u64
    }

    /// The answer, if it needs no search.
    fn recall(&self, question: &Question<N>) -> Computed<Option<bool>> {
        if let Some(known) = self.verdicts[question.player as usize].get(&Self::key(question)) {
            return Ok(Some(known != 0));
        }
        let Some(value) = self.values.get(&question.part) else { return Ok(None) };
        // The mover wins unless the part is at least as good for the opponent as minus the rest.
        self.engine
            .prefers(question.player.opponent(), Game::from_bits(value), self.engine.negative(question.rest)?)
            .map(|holds| Some(!holds))
    }

    fn wins(&mut self, question: Question<N>) -> Computed<bool> {
        if let Some(known) = self.recall(&question)? {
            return Ok(known);
        }
        if K::IMPARTIAL && self.engine.as_small_nimber(question.rest).is_none() {
            let value = self.value_of_term(Term { part: question.part, negated: false })?;
            return self.engine.wins_moving_first(self.engine.add(value, question.rest)?, question.player);
        }
        if K::IMPARTIAL
            && self.kernel.size(&question.part) <= super::nimbers::LARGEST
            && let Some(heap) = self.engine.as_small_nimber(question.rest)
        {
            // To rule out a large value takes nearly as much as to find each smaller one, and the value is mostly small.
            let is_open = heap < 64 && self.possible(&question.part) >> heap & 1 == 1;
            for value in (if heap > LARGEST_ASKED_ALONE { 0 } else { heap }..=heap).take_while(|_| is_open) {
                if self.grundy_in(&question.part, 1 << value)?.is_some() {
                    return Ok(value != heap);
                }
            }
            return Ok(true);
        }
        self.turn.proceed(self.engine)?;
        let _busy = self.turn.occupy(Self::mark(&question));
        let asked = Asked { question: WINS + question.player as u64, position: &question.part, rest: question.rest };
        let engine = self.engine;
        let wins = decided(self.checkpoints, engine, asked, || engine.budget.deeper(|| self.search_moves(question)))?;
        self.verdicts[question.player as usize].insert(&self.engine.budget, &Self::key(&question), wins.into())?;
        Ok(wins)
    }

    fn search_moves(&mut self, question: Question<N>) -> Computed<bool> {
        let Question { part, rest, player } = question;
        // A lead of more moves than the part has decides the game.
        let lead = Dyadic::integer(self.kernel.size(&part).min(0x7000) as i16 + 1);
        if self.engine.below(lead, self.engine.right_stop(rest))
            || self.engine.below(self.engine.plus(lead, rest.left_stop()), Dyadic::ZERO)
        {
            return self.engine.wins_moving_first(rest, player);
        }
        let stop = if player == Player::Left { rest.left_stop() } else { self.engine.right_stop(rest) };
        if K::ALL_SMALL && stop != Dyadic::ZERO {
            return self.engine.wins_moving_first(rest, player);
        }
        let first = self.sums.ends.len();
        let wins = self.try_moves(question, first);
        self.sums.truncate(first);
        wins
    }

    fn try_moves(&mut self, question @ Question { part, rest, player }: Question<N>, first: usize) -> Computed<bool> {
        self.list_moves(&part, if K::IMPARTIAL { Player::Left } else { player }, true);
        let mut replies = smallvec::SmallVec::<[Question<N>; 32]>::new();
        for index in first..self.sums.ends.len() {
            match self.reduce(index, rest, player.opponent())? {
                Ok(true) => {}
                Ok(false) => return Ok(true),
                Err(reply) => replies.push(reply),
            }
        }
        let next = if K::IMPARTIAL && self.engine.as_small_nimber(rest).is_some() { player } else { player.opponent() };
        replies.extend(self.engine.options(rest, player)?.into_iter().map(|rest| Question {
            part,
            rest,
            player: next,
        }));
        replies.iter().for_each(|reply| self.verdicts[reply.player as usize].prefetch(&Self::key(reply)));
        // A move that is already known to win saves searching any other.
        for reply in &replies {
            if self.recall(reply)? == Some(false) {
                return Ok(true);
            }
        }
        let mut order = self.turn.sharing(replies.len());
        while let Some(index) = order.next(|index| Self::mark(&replies[index])) {
            if !self.wins(replies[index])? {
                return Ok(true);
            }
            if self.turn.has_company()
                && let Some(known) = self.recall(&question)?
            {
                return Ok(known);
            }
        }
        Ok(false)
    }
}
