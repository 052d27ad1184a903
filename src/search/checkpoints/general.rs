//! The checkpoints of the general search: of records in the transposition table, and of whole questions.

use super::{Checkpoints, is_hard};
use crate::platform::support::hashing::{Fingerprint, fingerprint_of_bytes, hash_words};
use crate::search::accumulator::{Question, known_verdict};
use crate::search::scoring::Score;
use crate::search::table::{Id, Meaning, Star, Verdict};
use crate::search::{Position, Search, Searched, Shape, Theory, Word};
use crate::theory::short::Game;
use std::sync::Arc;

/// A whole question is kept if it took so many steps. All games share one topic for those.
pub const STEPS_PER_QUESTION: u64 = 1 << 15;

/// One traversal's checkpoints.
pub struct Checkpointer {
    pub checkpoints: Arc<Checkpoints>,
    /// For each position on the line of play, the count of steps when it was reached.
    began: Vec<u64>,
}

/// What a record is called in the cache.
#[derive(Clone, Copy)]
struct Name {
    hint: u64,
    key: Fingerprint,
}

/// A hash of a position that is quick to find, and seldom depends on the run.
pub fn hint_of(position: &Position) -> u64 {
    let of_summand = |summand: &Position| match summand.shape() {
        Shape::Rules(rules) => rules.hint(),
        Shape::Negative(inner) => !hint_of(inner),
        Shape::Plain(game) => game.left_stop().fixed().unwrap_or_default() as u64,
        _ => 0,
    };
    position.summands().iter().fold(0, |total: u64, summand| total.wrapping_add(hash_words(&[of_summand(summand)])))
}

impl Search<'_> {
    pub fn fingerprint(&mut self, position: &Position) -> Searched<Option<Fingerprint>> {
        self.with_table(false, |search| search.context.fingerprint(position))
    }

    /// A number for the question, unless its answers mean nothing in another run.
    fn number_of(&self, question: Question, theory: Option<&dyn Theory>) -> Option<u64> {
        let (kind, detail) = match question {
            Question::Value => (0, 0),
            Question::Wins(_, convention) => (1, convention as u64),
            Question::Score(_) => (2, 0),
            Question::Of(..) => (3, theory?.method().number_in_cache?.into()),
            Question::Options(_) => return None,
        };
        let mover =
            question.mover().filter(|_| !matches!(question, Question::Wins(..))).map_or(2, |mover| mover as u64);
        Some(kind | mover << 2 | u64::from(self.solver().reads_forms.get()) << 4 | detail << 8)
    }

    /// The topic for a search from this record: its ruleset, or that of its first summand.
    pub(in crate::search) fn topic(&mut self, id: Id) -> Searched<Option<Arc<Checkpoints>>> {
        if !self.engine().budget.limits().has_disk_cache() {
            return Ok(None);
        }
        let ruleset = match self.table().meaning(id) {
            Meaning::Couple(position, _) => return self.topic(position),
            Meaning::Sum(terms) => {
                // The order of the terms is that in which they were met, so it must not matter.
                let topics = terms.iter().map(|term| self.topic(term.id())).collect::<Searched<Option<Vec<_>>>>()?;
                return Ok(topics.into_iter().flatten().min_by_key(|topic| topic.ledger.topic()));
            }
            Meaning::Position(position) => match position.shape() {
                Shape::Rules(rules) => Some(fingerprint_of_bytes(rules.written().ruleset.as_bytes())),
                _ => Some(0),
            },
            Meaning::Rules => self.context.fingerprint_of_rules(id)?,
            Meaning::Packed(..) => None,
        };
        Ok(ruleset.map(|ruleset| Checkpoints::of(&ruleset, self.engine(), self.solver())).transpose()?.flatten())
    }

    fn hint_of_record(&mut self, id: Id) -> Searched<Option<u64>> {
        Ok(match self.table().meaning(id) {
            Meaning::Couple(position, _) => self.hint_of_record(position)?,
            Meaning::Sum(terms) => {
                let hints = terms.iter().map(|term| self.hint_of_record(term.id()));
                hints.collect::<Searched<Option<Vec<_>>>>()?.map(|all| all.into_iter().fold(1, u64::wrapping_add))
            }
            Meaning::Position(position) => Some(hint_of(&position)),
            _ => self.fingerprint_of_record(id)?.map(|fingerprint| fingerprint as u64),
        })
    }

    /// That of a couple leaves out its game.
    fn fingerprint_of_record(&mut self, id: Id) -> Searched<Option<Fingerprint>> {
        match self.table().meaning(id) {
            Meaning::Couple(position, _) => self.fingerprint_of_record(position),
            Meaning::Sum(terms) => {
                let mut parts = Vec::new();
                for term in terms {
                    let Some(part) = self.fingerprint_of_record(term.id())? else { return Ok(None) };
                    parts.push([part, term.is_negated().into()]);
                }
                parts.sort_unstable();
                Ok(Some(fingerprint_of_bytes(bytemuck::cast_slice(&parts))))
            }
            Meaning::Position(position) => self.context.fingerprint(&position),
            Meaning::Rules => self.context.fingerprint_of_record(id),
            Meaning::Packed(..) => Ok(None),
        }
    }

    /// Answers a whole question from the cache, or else by `search`. This serves where a solver has no checkpoints of its own.
    #[inline]
    pub(in crate::search) fn checkpointed(
        &mut self,
        position: &Position,
        (question, theory): (Question, Option<&dyn Theory>),
        search: impl FnOnce(&mut Self) -> Searched<(Word, Verdict)>,
    ) -> Searched<(Word, Verdict)> {
        let topic = Checkpoints::of(&"questions", self.engine(), self.solver())?;
        let number = self.number_of(question, theory).filter(|_| !matches!(question, Question::Score(_)));
        let Some((checkpoints, number)) = topic.zip(number) else { return search(self) };
        let (hint, began) = (hint_of(position) ^ number, self.engine().budget.steps());
        let key_of = |search: &mut Self| -> Searched<Option<Fingerprint>> {
            let found = search.context.fingerprint(position)?.map(u128::to_le_bytes);
            Ok(found.map(|bytes| checkpoints.key(search.engine(), number, &bytes, Game::ZERO)).transpose()?)
        };
        let no_verdict = Verdict { wins: false, is_for_both: false };
        if checkpoints.may_have(hint)
            && let Some(key) = key_of(self)?
            && let Some(known) = match question {
                Question::Value => checkpoints.game(self.engine(), hint, key)?.map(|game| (game.to_bits(), no_verdict)),
                Question::Wins(mover, _) => {
                    checkpoints.words(hint, key).find_map(|it| Some((0, Verdict::from_bits(it, mover)?)))
                }
                _ => checkpoints.words(hint, key).next().map(|word| (word, no_verdict)),
            }
        {
            return Ok(known);
        }
        let (word, verdict) = search(self)?;
        if self.engine().budget.steps() >= began + STEPS_PER_QUESTION
            && let Some(key) = key_of(self)?
        {
            let (engine, plain) = (
                self.engine(),
                if let Question::Wins(mover, _) = question { Verdict::bits(verdict, mover) } else { word },
            );
            match question {
                Question::Value => checkpoints.put_game(engine, hint, key, Game::from_bits(word))?,
                _ => checkpoints.put(&engine.budget, hint, key, &plain.to_le_bytes()),
            }
        }
        Ok((word, verdict))
    }
}

impl Checkpointer {
    pub fn new(checkpoints: Arc<Checkpoints>) -> Checkpointer {
        Checkpointer { checkpoints, began: Vec::new() }
    }

    /// Nothing if the record cannot be kept, or if `is_wanted` turns down its hint.
    fn name(
        &self,
        search: &mut Search,
        id: Id,
        number: Option<u64>,
        is_wanted: impl FnOnce(u64) -> bool,
    ) -> Searched<Option<Name>> {
        // The hint of a user's position is a part of its fingerprint.
        let known = if search.table().is_of_rules(id) { search.context.fingerprint_of_record(id)? } else { None };
        let hint = known.map_or_else(|| search.hint_of_record(id), |known| Ok(Some(known as u64)))?;
        let hint = number.zip(hint).map(|(number, hint)| hint ^ number);
        let Some((number, hint)) = number.zip(hint.filter(|&hint| is_wanted(hint))) else { return Ok(None) };
        let Some(position) = known.map_or_else(|| search.fingerprint_of_record(id), |known| Ok(Some(known)))? else {
            return Ok(None);
        };
        let rest = if let Meaning::Couple(_, rest) = search.table().meaning(id) { rest } else { Game::ZERO };
        Ok(Some(Name { hint, key: self.checkpoints.key(search.engine(), number, &position.to_le_bytes(), rest)? }))
    }

    /// Before a record is searched at this depth: copies what the cache has of it to the table, and says whether that was news.
    pub fn recall(
        &mut self,
        search: &mut Search,
        depth: usize,
        (id, question): (Id, Question),
        theory: Option<&dyn Theory>,
    ) -> Searched<bool> {
        self.began.truncate(depth);
        self.began.push(search.engine().budget.steps());
        let checkpoints = &self.checkpoints;
        if checkpoints.ledger.is_empty() {
            return Ok(false);
        }
        let number = search.number_of(question, theory);
        let Some(Name { hint, key }) = self.name(search, id, number, |hint| checkpoints.may_have(hint))? else {
            return Ok(false);
        };
        let ((engine, table), mut is_news) = (search.context.table(), false);
        if question == Question::Value
            && let Some(game) = checkpoints.game(engine, hint, key)?
        {
            table.record(id).set_value(game.to_bits(), Star::of(engine.as_small_nimber(game)));
            return Ok(true);
        }
        for word in checkpoints.words(hint, key).filter(|_| question != Question::Value) {
            match question {
                Question::Wins(player, convention) => {
                    let Some(verdict) = Verdict::from_bits(word, player) else { continue };
                    table.record(id).set_verdict(player, convention, verdict)
                }
                Question::Score(mover) => {
                    let (known, bounds) = (table.entry(&engine.budget, id, mover)?.1.bounds(), Score::bounds_in(word));
                    if table.scores.meet(known, bounds) == known {
                        continue;
                    }
                    table.narrow(&engine.budget, id, mover, bounds, false)?;
                }
                _ => table.answer(&engine.budget, id, question)?.set_value(word, Star::NONE),
            }
            is_news = true;
        }
        Ok(is_news)
    }

    /// Once the table has the answer for the record at this depth.
    #[inline]
    pub fn conclude(
        &mut self,
        search: &mut Search,
        depth: usize,
        asked: (Id, Question),
        theory: Option<&dyn Theory>,
    ) -> Searched<()> {
        let (budget, began) = (&search.engine().budget, self.began[depth]);
        let is_due = match asked.1 {
            _ if depth == 0 => is_hard(budget, began),
            Question::Value | Question::Of(_, None) => self.checkpoints.is_value_due(budget, began),
            _ => self.checkpoints.is_due(budget, began),
        };
        if is_due { self.keep(search, asked, theory) } else { Ok(()) }
    }

    #[inline(never)]
    fn keep(&self, search: &mut Search, (id, question): (Id, Question), theory: Option<&dyn Theory>) -> Searched<()> {
        let Some(Name { hint, key }) = self.name(search, id, search.number_of(question, theory), |_| true)? else {
            return Ok(());
        };
        let (engine, table) = search.context.table();
        let word = match question {
            Question::Wins(player, convention) => {
                known_verdict(engine, table.record(id), player, convention)?.map(|verdict| verdict.bits(player))
            }
            Question::Score(mover) => Score::word_of(table.entry(&engine.budget, id, mover)?.1.bounds()),
            _ => table.answer(&engine.budget, id, question)?.value(),
        };
        match (word, question) {
            (Some(game), Question::Value) => self.checkpoints.put_game(engine, hint, key, Game::from_bits(game))?,
            (Some(word), _) => self.checkpoints.put(&engine.budget, hint, key, &word.to_le_bytes()),
            (None, _) => {}
        }
        Ok(())
    }
}
