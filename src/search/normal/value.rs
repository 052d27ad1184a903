//! The canonical form of a position.

use crate::platform::budget::Computed;
use crate::search::accumulator::{Need, Parts, Question, total};
use crate::search::loopy::NOT_SHORT;
use crate::search::table::Term;
use crate::search::{
    ByTree, Method, Nature, Position, Search, Searched, Shape, Side, Theory, Word, complimenting, transfinite,
};
use crate::theory::number::nimber;
use crate::theory::short::{Engine, Game, Options, Player};

/// A word is a [`Game`].
#[derive(PartialEq, Eq, Hash)]
pub struct Normal;

impl Theory for Normal {
    fn method(&self) -> Method {
        Method { adds: true, ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        let value = match position.shape() {
            &Shape::Plain(value) => Some(value),
            _ if position.nature() != Nature::Short => Some(search.value_if_short(position)?),
            _ => position.shortcuts().map_or(Ok(None), |it| it.closed_form(search.engine(), search.solver()))?,
        };
        Ok(value.map(Game::to_bits))
    }

    /// Sprague and Grundy's mex rule, or else the simplification of the options.
    fn combine(&self, engine: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        let heap = |&(side, value): &(Side, Word)| {
            (side == Side::Both).then(|| engine.as_small_nimber(Game::from_bits(value)))?
        };
        if let Some(heaps) = options.iter().map(heap).collect::<Option<Vec<_>>>() {
            return Ok(engine.nimber(nimber::mex(heaps.into_iter()))?.to_bits());
        }
        let mut sides = [Options::new(), Options::new()];
        for &(side, value) in options {
            side.players().iter().for_each(|&player| sides[player as usize].push(Game::from_bits(value)));
        }
        Ok(engine.game(&mut sides)?.to_bits())
    }

    fn sum(&self, engine: &Engine, parts: &[Word]) -> Computed<Word> {
        parts.iter().try_fold(Game::ZERO, |sum, &part| engine.add(sum, Game::from_bits(part))).map(Game::to_bits)
    }

    fn negative(&self, engine: &Engine, value: Word) -> Computed<Word> {
        engine.negative(Game::from_bits(value)).map(Game::to_bits)
    }
}

impl Search<'_> {
    pub fn value(&mut self, position: &Position) -> Searched<Game> {
        match position.shape() {
            &Shape::Plain(value) => Ok(value),
            _ if position.nature() == Nature::Complimenting => {
                let heap = self.grundy_unless_loony(position)?.ok_or(complimenting::LOONY)?;
                Ok(self.engine().up_star(crate::theory::short::UpStar::new(0, heap))?)
            }
            _ if position.nature() != Nature::Short => self.value_if_short(position),
            _ if let Some(rest) = self.cancelled(position)? => self.value(&rest),
            _ => Ok(Game::from_bits(self.solve(position, Question::Value, None)?.0)),
        }
    }

    /// The value of a position that need not be short, where only a short one will do.
    fn value_if_short(&mut self, position: &Position) -> Searched<Game> {
        position.insist_on_turns()?;
        if position.is_loopy() {
            return self.loopy_value(position)?.as_short().ok_or(NOT_SHORT);
        }
        match self.transfinite_parts(position)? {
            (infinite, rest) if infinite.is_zero() => self.value(&rest),
            _ => Err(transfinite::NOT_SHORT),
        }
    }

    /// Makes an option's other positions into values where a shortcut gives those, and otherwise into terms.
    #[inline]
    pub(in crate::search) fn resolve_values(&mut self, option: &mut Parts) -> Searched<()> {
        option.others.take().map_or(Ok(()), |others| self.add_valued(option, &others, Player::Left))
    }

    fn add_valued(&mut self, option: &mut Parts, position: &Position, favoured: Player) -> Searched<()> {
        for summand in position.summands() {
            self.engine().budget.tick()?;
            let (inner, favoured) = summand.unsigned(favoured);
            if let Some(id) = self.valued_record(inner) {
                option.terms.push(Term::signed(id, favoured));
            } else if let Some(value) = Normal.leaf(self, inner)? {
                option.value =
                    self.engine().add(option.value, self.engine().signed(Game::from_bits(value), favoured)?)?;
            } else if let Some(parts) = self.parts(inner)? {
                self.deeper(|search| search.add_valued(option, &parts, favoured))?;
            } else {
                option.terms.push(Term::signed(self.record_of(inner)?, favoured));
            }
        }
        Ok(())
    }

    /// The record of a position with shortcuts, if a search has found its value. Trying those again could be slow.
    pub(super) fn valued_record(&mut self, position: &Position) -> Option<crate::search::table::Id> {
        let table = position.shortcuts().map(|_| self.table())?;
        table.find_position(position).filter(|&id| table.record(id).value().is_some())
    }

    /// An option's value plus those of its first terms, or else the term that is needed next.
    #[inline]
    pub(in crate::search) fn value_of_parts(
        &mut self,
        option: &mut Parts,
        count: usize,
    ) -> Searched<Result<Game, Need>> {
        let (engine, table) = self.context.table();
        while let Some(term) = option.terms[..count].get(option.valued as usize) {
            if table.record(term.id()).value().is_none() {
                return Ok(Err((term.id(), Question::Value)));
            }
            option.valued += 1;
        }
        Ok(Ok(total(engine, table, option.value, &option.terms[..count])?.unwrap_or_default()))
    }

    /// Whether no follower has a dominated or a reversible option.
    pub fn is_canonical(&mut self, position: &Position) -> Searched<bool> {
        position.insist_on_turns()?;
        let mut seen = indexmap::IndexSet::<ByTree, rustc_hash::FxBuildHasher>::from_iter([ByTree(position.clone())]);
        let mut next = 0;
        while let Some(ByTree(follower)) = seen.get_index(next).cloned() {
            next += 1;
            if let Shape::Plain(_) = follower.shape() {
                continue;
            }
            let mut sides = [Vec::new(), Vec::new()];
            for player in Player::BOTH {
                for option in self.distinct_options(&follower, player)? {
                    sides[player as usize].push(self.value(&option)?);
                    seen.insert(ByTree(option));
                }
            }
            let value = self.value(&follower)?;
            if !self.has_options(value, [&sides[0], &sides[1]])? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
