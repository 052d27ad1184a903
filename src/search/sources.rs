//! Where a position's options come from, and how they become terms.

use super::accumulator::{Accumulator, Parts, Question};
use super::ruleset::{Found, Window};
use super::scoring::{Gain, HAS_NO_SCORE, Score};
use super::table::{Id, Meaning, Term, Terms, WAS_LISTED};
use super::{Nature, Position, Provenance, Search, Searched, Side, Trouble};
use crate::theory::number::RBig;
use crate::theory::short::{Game, Player};
use itertools::Itertools;
use smallvec::SmallVec;
use triomphe::Arc;

/// On a longer line of play, a position with more options than this lets go of them while it first waits.
const MANY: usize = 64;

type Summands = SmallVec<[Term; 3]>;

pub(super) enum Source {
    /// The top of the traversal's [`Generator`](super::Generator).
    Generator,
    Moves(Box<Listed>),
    Sum(Box<SumMoves>),
    Spent,
}

/// The options that a [`Ruleset`](super::Ruleset) has listed.
pub(super) struct Listed {
    position: Position,
    /// The next is last.
    options: Vec<(Side, Parts)>,
    /// How many have been given, whether there are more than those and these, and how many new ones to list next time.
    given: usize,
    has_more: bool,
    new: usize,
    may_drop: bool,
}

impl Listed {
    /// Nothing is listed yet, since another thread may take the position.
    pub fn new(position: Position) -> Listed {
        Listed { position, options: Vec::new(), given: 0, has_more: true, new: 1, may_drop: true }
    }

    fn list(&mut self, search: &mut Search, accumulator: &mut Accumulator) -> Searched<()> {
        let (mover, options) = (accumulator.progress.question.mover(), std::mem::take(&mut self.options));
        let window = Some(Window { mover, skipped: self.given, new: self.new, options, ..Window::default() });
        let found = search.expand_into(Found { window, ..Found::default() }, &self.position, None, false)?;
        accumulator.progress.finals = search.finals(found.finals)?;
        let Window { options, has_more, is_partizan, .. } = found.window.unwrap_or_default();
        accumulator.progress.verdict.is_for_both &= !is_partizan;
        (self.options, self.has_more, self.new) = (options, has_more, 4 * self.new);
        self.options.extend(found.same_as.map(|other| (Side::Same, other.into())));
        self.options.reverse();
        Ok(())
    }

    #[inline]
    pub fn next(&mut self, search: &mut Search, accumulator: &mut Accumulator) -> Searched<Option<(Side, Parts)>> {
        while !accumulator.progress.is_decided && (self.has_more || !self.options.is_empty()) {
            if self.options.is_empty() {
                self.list(search, accumulator)?;
            }
            let (engine, table) = search.context.table();
            while !accumulator.progress.is_decided
                && let Some((side, option)) = self.options.pop()
            {
                self.given += 1;
                if option.others.is_some() || !accumulator.settle_terms(engine, table, side, &option.terms)? {
                    return Ok(Some((side, option)));
                }
            }
        }
        Ok(None)
    }

    /// Without this, a game of heaps would hold the square of their size.
    pub fn wait(&mut self, depth: usize) {
        if depth.min(self.options.len()) > MANY && std::mem::take(&mut self.may_drop) {
            (self.options, self.has_more) = (Vec::new(), true);
        }
    }
}

/// All the options of a part of a sum, so that its rules need not run for each sum.
pub(super) struct Listing {
    /// By [`Side`].
    options: [Vec<Summands>; 4],
    provenance: Provenance,
    bulk: [u64; 2],
    scoring: Option<Box<Stakes>>,
}

/// What a scoring game has besides: a gain for each option, and its final scores.
#[derive(Default)]
struct Stakes {
    gains: [Vec<Gain>; 4],
    finals: [Score; 2],
}

impl Listing {
    #[inline]
    fn gain(&self, side: Side, place: usize) -> Gain {
        self.scoring.as_ref().map_or_else(Gain::default, |stakes| stakes.gains[side as usize][place])
    }

    fn is_symmetric(&self) -> bool {
        self.options[..2].iter().all(Vec::is_empty)
    }

    fn alias(&self) -> Option<&Summands> {
        self.options[Side::Same as usize].first()
    }

    /// Makes the players' options those of both, if they are the same.
    fn share_alike(&mut self) {
        let [left, right, both, _] = &mut self.options;
        let as_set = |own: &[Summands]| {
            let sorted = own.iter().chain(&*both).map(|option| option.iter().copied().sorted().collect::<Summands>());
            sorted.sorted().dedup().collect_vec()
        };
        if !left.is_empty() && !right.is_empty() && as_set(left) == as_set(right) {
            both.append(left);
            right.clear();
        }
    }
}

/// The moves of a sum that are still to be tried.
pub(super) struct SumMoves {
    terms: Terms,
    /// The distinct summands, each with a player whose moves are wanted there. The next is last.
    waiting: SmallVec<[(Term, Player, Arc<Listing>); 8]>,
    tried: usize,
    pub is_symmetric: bool,
    pub finals: [Score; 2],
}

impl SumMoves {
    pub fn new(
        search: &mut Search,
        terms: &[Term],
        mover: Option<Player>,
        is_scoring: bool,
    ) -> Searched<Box<SumMoves>> {
        search.engine().budget.count_position();
        let (mut waiting, mut finals) = (SmallVec::<[_; 8]>::new(), [Score::ZERO; 2]);
        for equal in terms.chunk_by(|a, b| a == b) {
            let listing = search.listing(equal[0].id(), is_scoring)?;
            if let Some(&Stakes { finals: [left, right], .. }) =
                listing.scoring.as_deref().filter(|it| it.finals != [Score::ZERO; 2])
            {
                let (own, scores) =
                    (if equal[0].is_negated() { [-right, -left] } else { [left, right] }, &search.table().scores);
                for _ in equal {
                    finals = [scores.add(finals[0], own[0])?, scores.add(finals[1], own[1])?];
                }
            }
            waiting.push((equal[0], mover.unwrap_or(Player::Left), listing));
        }
        // The order of records depends on what was asked before, so the moves must not go by that.
        waiting.sort_by_key(|(term, _, listing)| (std::cmp::Reverse(listing.bulk), term.is_negated()));
        let is_symmetric = waiting.iter().all(|(.., listing)| listing.is_symmetric());
        if mover.is_none() && !is_symmetric {
            let rights = waiting.iter().map(|(term, _, listing)| (*term, Player::Right, listing.clone())).collect_vec();
            waiting.insert_many(0, rights);
        }
        Ok(Box::new(SumMoves { terms: terms.into(), waiting, tried: 0, is_symmetric, finals }))
    }

    /// An option is one term, unless the parts of a sum are to be kept apart.
    #[inline]
    pub fn next(&mut self, search: &mut Search, keeps_parts: bool) -> Searched<Option<(Side, Parts)>> {
        while let Some(&(term, player, ref listing)) = self.waiting.last() {
            let mover = if term.is_negated() { player.opponent() } else { player };
            let [both, same, own] = [Side::Both, Side::Same, mover.into()].map(|side| &listing.options[side as usize]);
            let Some((whose, place)) = [(Side::Both, both, 0), (mover.into(), own, both.len()), (Side::Same, same, 0)]
                .into_iter()
                .find_map(|(whose, options, before)| {
                    (self.tried - before < options.len()).then_some((whose, self.tried - before))
                })
            else {
                self.waiting.pop();
                self.tried = 0;
                continue;
            };
            let (option, mut gain) = (&listing.options[whose as usize][place], listing.gain(whose, place));
            gain.points = if term.is_negated() { -gain.points } else { gain.points };
            self.tried += 1;
            search.engine().budget.spend(self.terms.len())?;
            let side = if !same.is_empty() {
                Side::Same
            } else if self.is_symmetric {
                Side::Both
            } else {
                player.into()
            };
            if keeps_parts {
                return Ok(Some((side, Parts::of(option))));
            }
            let mut sum = Terms::from_slice(&self.terms);
            sum.remove(self.terms.partition_point(|other| *other < term));
            for &part in option {
                let gain = listing.scoring.is_some().then_some(&mut gain);
                search.add_resolved(&mut sum, if term.is_negated() { -part } else { part }, gain, &mut Vec::new())?;
            }
            return Ok(Some((side, Parts { gain, ..Parts::of(&[search.term_of_sum(&mut sum)?]) })));
        }
        Ok(None)
    }
}

impl Search<'_> {
    /// The record of a position that is no negative. It is the context's own if it has a generator for its rules.
    #[inline]
    pub(super) fn record_of(&mut self, position: &Position) -> Searched<Id> {
        if let Some(id) =
            self.context.record_of(position, if position.is_scoring() { Nature::Scoring } else { Nature::Short })?
        {
            return Ok(id);
        }
        let (engine, table) = self.context.table();
        Ok(table.intern_position(&engine.budget, position)?)
    }

    /// The position that a record stands for, without the game of a couple.
    pub fn position_of(&mut self, id: Id) -> Searched<Position> {
        match self.table().meaning(id) {
            Meaning::Position(position) => Ok(position),
            Meaning::Couple(position, _) => self.position_of(position),
            Meaning::Sum(terms) => self.position_of_terms(&terms),
            Meaning::Rules | Meaning::Packed(..) => self.context.position_of(id),
        }
    }

    pub fn position_of_terms(&mut self, terms: &[Term]) -> Searched<Position> {
        let mut signed = |term: &Term| {
            let position = self.position_of(term.id())?;
            Ok(if term.is_negated() { position.negative(self.engine())? } else { position })
        };
        if let [only] = terms {
            signed(only)
        } else {
            terms.iter().map(signed).collect::<Searched<Vec<_>>>().map(Position::sum)
        }
    }

    /// A rough measure of how hard a position is, and then a number that breaks ties in the same way on every run.
    pub(super) fn bulk(&mut self, id: Id) -> [u64; 2] {
        match self.table().position(id) {
            Some(position) => [position.shortcuts().map_or(0, |it| it.size() as u64), position.digest()],
            None => self.context.bulk(id),
        }
    }

    /// Makes an option's other positions into terms, a part each.
    #[inline]
    pub(super) fn resolve_terms(&mut self, option: &mut Parts, is_scoring: bool) -> Searched<()> {
        let Some(others) = option.others.take() else { return Ok(()) };
        self.refuse_if_reduced(others.provenance())?;
        for summand in others.summands() {
            let (inner, outer) = summand.unsigned(Player::Left);
            for part in self.split(inner)?.summands() {
                self.engine().budget.tick()?;
                let (inner, favoured) = part.unsigned(outer);
                if !is_scoring {
                    part.insist_on_turns()?;
                } else if !part.is_scoring() {
                    return Err(HAS_NO_SCORE);
                } else if let Some(stake) = part.stake() {
                    let scores = &self.table().scores;
                    let more = Gain {
                        points: scores.of(&stake.points)?,
                        movers: scores.of(&stake.movers)?,
                        is_again: stake.is_again,
                    };
                    scores.join(&mut option.gain, more, favoured == Player::Right)?;
                    continue;
                }
                option.terms.push(Term::signed(self.record_of(inner)?, favoured));
            }
        }
        Ok(())
    }

    /// Makes an option one term.
    #[inline]
    pub(super) fn resolve_whole(&mut self, option: &mut Parts, is_scoring: bool) -> Searched<Term> {
        self.resolve_terms(option, is_scoring)?;
        if option.terms.len() != 1 {
            let (mut sum, mut gain) = (Terms::new(), option.gain);
            for &term in &option.terms {
                self.add_resolved(&mut sum, term, is_scoring.then_some(&mut gain), &mut Vec::new())?;
            }
            *option = Parts { gain, ..Parts::of(&[self.term_of_sum(&mut sum)?]) };
        }
        Ok(option.terms[0])
    }

    /// A lone position of the context's rules stays a sum, since those have been run for its listing already.
    #[inline]
    pub(super) fn term_of_sum(&mut self, terms: &mut [Term]) -> Searched<Term> {
        let (engine, table) = self.context.table();
        terms.sort_unstable();
        match *terms {
            [only] if !table.is_of_rules(only.id()) => Ok(only),
            _ => Ok(Term(table.sum(&engine.budget, terms)?)),
        }
    }

    /// Adds a term, or what its rules say that it is. A scoring game has a `gain` to add its points to. `chain` has the terms that led to it so.
    #[inline]
    fn add_resolved(
        &mut self,
        sum: &mut Terms,
        term: Term,
        mut gain: Option<&mut Gain>,
        chain: &mut Vec<Id>,
    ) -> Searched<()> {
        let table = self.table();
        let listing = match table.listings.get(&term.id()).map(|known| known.alias().map(|alias| alias.is_empty())) {
            Some(None) => None,
            Some(Some(true))
                if gain.is_none()
                    && self.table().listings[&term.id()].scoring.is_none()
                    && self.table().listings[&term.id()].provenance.is_written() =>
            {
                return Ok(());
            }
            _ => self.table().is_of_rules(term.id()).then(|| self.listing(term.id(), gain.is_some())).transpose()?,
        };
        let Some(alias) = listing.as_ref().and_then(|listing| listing.alias()) else {
            sum.push(term);
            return Ok(());
        };
        self.engine().budget.spend(chain.len() / 16)?;
        if let Some(start) = chain.iter().position(|&id| id == term.id()) {
            return Err(self.cycle(&chain[start..]));
        }
        if let Some((gain, listing)) = gain.as_deref_mut().zip(listing.as_ref()) {
            self.table().scores.join(gain, listing.gain(Side::Same, 0), term.is_negated())?;
        }
        chain.push(term.id());
        for &part in alias {
            self.deeper(|search| {
                search.add_resolved(sum, if term.is_negated() { -part } else { part }, gain.as_deref_mut(), chain)
            })?;
        }
        chain.pop();
        Ok(())
    }

    /// The error for play that goes round these records.
    #[cold]
    pub(super) fn cycle(&mut self, records: &[Id]) -> Trouble {
        let cycle = records.iter().map(|&id| self.position_of(id)).collect::<Searched<Vec<_>>>();
        cycle.map_or_else(|trouble| trouble, |cycle| Trouble::Cycle(cycle.into_iter().unique().collect()))
    }

    /// Runs the context's rules for a record to their end, and gives any final scores.
    pub(super) fn generated(
        &mut self,
        id: Id,
        nature: Nature,
        options: &mut Vec<(Side, Parts)>,
    ) -> Searched<[Score; 2]> {
        self.with_traversal(|search, traversal| {
            let (generator, accumulator) = (&mut traversal.generator, &mut traversal.accumulator);
            accumulator.begin(Question::Options(nature == Nature::Scoring), Game::ZERO, false);
            accumulator.takes_loopy = nature == Nature::Loopy;
            generator.start(search.context, id, nature == Nature::Scoring)?;
            let mut list = || loop {
                let Some(option) = generator.next(search.context, accumulator)? else {
                    return Ok(accumulator.progress.finals);
                };
                search.engine().budget.reserve_growth(options.len(), options.capacity(), 1, size_of::<Parts>())?;
                options.push(option);
            };
            let listed = list();
            generator.finish();
            listed
        })
    }

    fn finals(&mut self, finals: Option<Box<[RBig; 2]>>) -> Searched<[Score; 2]> {
        let Some(finals) = finals else { return Ok([Score::ZERO; 2]) };
        Ok([self.table().scores.of(&finals[0])?, self.table().scores.of(&finals[1])?])
    }

    fn listing(&mut self, id: Id, is_scoring: bool) -> Searched<Arc<Listing>> {
        if let Some(known) =
            self.table().listings.get(&id).filter(|known| known.scoring.is_some() == is_scoring).cloned()
        {
            return self.refuse_if_reduced(known.provenance).map(|()| known);
        }
        let (mut options, mut finals) = (Vec::new(), [Score::ZERO; 2]);
        match self.table().position(id).cloned() {
            None => {
                finals = self.generated(id, if is_scoring { Nature::Scoring } else { Nature::Short }, &mut options)?;
                // A part that is played out is only its points.
                if is_scoring && options.is_empty() && finals[0] == finals[1] {
                    options.push((
                        Side::Same,
                        Parts { gain: Gain { points: finals[0], ..Gain::default() }, ..Parts::default() },
                    ));
                }
            }
            Some(position) if is_scoring => {
                let found = self.expand(&position, None, false)?;
                finals = self.finals(found.finals)?;
                for (side, own) in [Side::Left, Side::Right, Side::Both].into_iter().zip(found.options) {
                    options.extend(own.into_iter().map(|option| (side, option.into())));
                }
            }
            Some(position) => {
                let is_symmetric = position.is_impartial() || position.as_nimber(self.engine()).is_some();
                for &player in &Player::BOTH[..2 - usize::from(is_symmetric)] {
                    let side = if is_symmetric { Side::Both } else { player.into() };
                    options.extend(self.options(&position, player)?.into_iter().map(|option| (side, option.into())));
                }
            }
        }
        let provenance = Position::joint_provenance(options.iter().filter_map(|(_, option)| option.others.as_ref()));
        let scoring = is_scoring.then(|| Stakes { finals, ..Stakes::default() }.into());
        let mut listing = Listing { options: Default::default(), provenance, bulk: self.bulk(id), scoring };
        for (side, mut option) in options {
            self.resolve_terms(&mut option, is_scoring)?;
            listing.options[side as usize].push(option.terms[..].into());
            listing.scoring.iter_mut().for_each(|stakes| stakes.gains[side as usize].push(option.gain));
        }
        if !is_scoring {
            listing.share_alike();
        }
        let (listing, table) = (Arc::new(listing), self.table());
        // Most large boards are met only once. A user's rules must not run twice.
        if table.is_of_rules(id) || !table.record(id).set(WAS_LISTED, true) {
            table.listings.insert(id, listing.clone());
        }
        Ok(listing)
    }
}
