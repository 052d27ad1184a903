//! Sums in misère play, where a part has no value that could stand for it. The whole sum is a record, and the options of
//! each part are listed once.

use super::positions::Meaning;
use super::table::Id;
use super::tally::{Question, Tally};
use super::terms::{Term, Terms};
use crate::eval::bytecode::Side;
use crate::eval::machine::Pause;
use crate::eval::provenance::Traced;
use crate::eval::scripted::{self, Scripted};
use crate::eval::{Interpreter, Run, Value};
use crate::position::{Nature, Position};
use crate::theory::short::{Game, Player};
use smallvec::SmallVec;
use triomphe::Arc;

type Summands = SmallVec<[Term; 3]>;

#[derive(Default)]
pub struct Listing {
    /// By [`Side`].
    options: [Vec<Summands>; 4],
    bulk: [u64; 2],
}

/// The moves of a sum that are still to be tried.
pub struct SumMoves {
    terms: Terms,
    /// The distinct summands, with the next last, and how many of its options have been tried.
    waiting: SmallVec<[(Term, Arc<Listing>); 8]>,
    tried: usize,
    pub is_symmetric: bool,
}

impl SumMoves {
    /// `None` if no summand is a user's position, since there are better ways with such sums.
    pub fn new(it: &mut Interpreter, terms: &[Term]) -> Run<Option<Box<SumMoves>>> {
        if terms.iter().all(|term| it.positions().rules_of(term.id()).is_none()) {
            return Ok(None);
        }
        it.engine.budget.count_position();
        let mut waiting = SmallVec::<[_; 8]>::new();
        for equal in terms.chunk_by(|a, b| a == b) {
            waiting.push((equal[0], it.listing(equal[0].id())?));
        }
        // The order of records depends on what was asked before, so the moves must not go by that.
        waiting.sort_by_key(|(term, listing)| (std::cmp::Reverse(listing.bulk), term.is_negated()));
        let is_symmetric = waiting.iter().all(|(_, listing)| listing.options[..2].iter().all(Vec::is_empty));
        Ok(Some(Box::new(SumMoves { terms: terms.into(), waiting, tried: 0, is_symmetric })))
    }

    #[inline]
    pub fn next(&mut self, it: &mut Interpreter, player: Player) -> Run<Option<Term>> {
        while let Some((term, listing)) = self.waiting.last() {
            let mover = if term.is_negated() { player.opponent() } else { player };
            let (both, own) = (&listing.options[Side::Both as usize], &listing.options[mover as usize]);
            let Some(option) = both.get(self.tried).or_else(|| own.get(self.tried - both.len())) else {
                self.waiting.pop();
                self.tried = 0;
                continue;
            };
            self.tried += 1;
            it.engine.budget.spend(self.terms.len())?;
            let (mut sum, place) = (Terms::from_slice(&self.terms), self.terms.partition_point(|other| other < term));
            sum.remove(place);
            for &part in option {
                it.add_resolved(&mut sum, if term.is_negated() { -part } else { part }, &mut Vec::new())?;
            }
            return it.term_of_sum(&sum).map(Some);
        }
        Ok(None)
    }
}

impl Interpreter {
    /// The summands of a position, which must be as it was written.
    pub(super) fn misere_terms(&mut self, position: &Position) -> Run<Summands> {
        if !position.provenance().is_written() {
            return Err(self.refusal(position.provenance()));
        }
        let term = |summand: &Position| match summand.unsigned(Player::Left) {
            (inner, player) if let (Some(scripted), Nature::Short) = (inner.rules::<Scripted>(), inner.nature()) => {
                self.record_of(scripted).map(|id| if player == Player::Left { Term(id) } else { -Term(id) })
            }
            _ => self.record_of_foreign(summand).map(Term),
        };
        position.summands().iter().map(term).collect()
    }

    pub(super) fn misere_option(&mut self, (option, road): &Traced) -> Run<Summands> {
        let position = match option {
            Value::Terms(terms) => return Ok(terms.terms()[..].into()),
            Value::Integer(0) if road.is_written() => return Ok(Summands::new()),
            Value::Sum(_) => self.numbered_position(option)?,
            _ => self.position_from(option, *road)?,
        };
        self.misere_terms(&position)
    }

    /// One term for the sum of these.
    pub(super) fn misere_sum(&mut self, terms: &[Term]) -> Run<Term> {
        if let [only] = *terms {
            return Ok(only);
        }
        let mut sum = Terms::new();
        terms.iter().try_for_each(|&term| self.add_resolved(&mut sum, term, &mut Vec::new()))?;
        self.term_of_sum(&sum)
    }

    #[inline]
    fn term_of_sum(&mut self, terms: &[Term]) -> Run<Term> {
        self.record_of_sum(terms).map(Term)
    }

    /// Adds a term in its place, or what its rules say that it is. `chain` has those that led to it so.
    #[inline]
    fn add_resolved(&mut self, sum: &mut Terms, term: Term, chain: &mut Vec<Id>) -> Run<()> {
        let is_itself = |listing: &Arc<Listing>| listing.options[Side::Same as usize].is_empty();
        let alias = match self.positions().listings.get(&term.id()) {
            Some(known) if is_itself(known) => None,
            Some(known) if known.options[Side::Same as usize][0].is_empty() => return Ok(()),
            _ => self
                .positions()
                .rules_of(term.id())
                .is_some()
                .then(|| self.listing(term.id()))
                .transpose()?
                .filter(|listing| !is_itself(listing)),
        };
        let Some(alias) = alias else {
            sum.insert(sum.partition_point(|other| *other < term), term);
            return Ok(());
        };
        self.engine.budget.spend(chain.len() / 16)?;
        if let Some(start) = chain.iter().position(|&id| id == term.id()) {
            return self.cycle(&chain[start..]);
        }
        chain.push(term.id());
        for &part in &alias.options[Side::Same as usize][0] {
            self.deeper(|it| it.add_resolved(sum, if term.is_negated() { -part } else { part }, chain))?;
        }
        chain.pop();
        Ok(())
    }

    fn listing(&mut self, id: Id) -> Run<Arc<Listing>> {
        if let Some(known) = self.positions().listings.get(&id) {
            return Ok(known.clone());
        }
        let mut listing = Listing::default();
        if let Meaning::Rules(rules, arguments) = self.meaning(id)? {
            listing.bulk = self.positions().bulk(id);
            let mut tally = Tally::default();
            tally.begin(Question::Options, Game::ZERO, false);
            let mut options = Vec::new();
            let listed = self.with_fiber(|it, fiber| {
                it.start_rules(fiber, rules, arguments)?;
                while let Pause::Offered(side, option) = it.resume_rules(fiber, rules, &mut tally)? {
                    scripted::check_option(side, &option.0)?;
                    it.engine.budget.reserve_growth(options.len(), options.capacity(), 1, 64)?;
                    options.push((side, option));
                }
                Ok(())
            });
            listed.map_err(|failure| self.in_rules(id, failure))?;
            for (side, option) in options {
                listing.options[side as usize].push(self.misere_option(&option)?);
            }
        } else {
            let position = self.position_of(id)?;
            let is_symmetric = position.is_impartial() || position.as_nimber(&self.engine).is_some();
            for player in &Player::BOTH[..2 - usize::from(is_symmetric)] {
                let options = self.search(|search| {
                    search.insist_on_form(&position).and_then(|()| search.options(&position, *player))
                })?;
                let side = if is_symmetric { Side::Both as usize } else { *player as usize };
                listing.options[side] = options.iter().map(|option| self.misere_terms(option)).collect::<Run<_>>()?;
            }
        }
        Ok(self.positions().listings.entry(id).or_insert(Arc::new(listing)).clone())
    }
}
