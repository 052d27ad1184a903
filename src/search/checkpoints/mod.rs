//! Checkpoints: the answers that a search keeps in the [cache on disk](crate::platform::disk_cache), and finds there again.
//!
//! A search for who wins seldom comes back to a small subtree, so only its hard answers are kept. A search for a value needs every
//! follower again and again, so as many of those are kept as there is [time](crate::platform::disk_cache::Writer) and room for.

mod general;

pub(super) use general::Checkpointer;
pub use general::{STEPS_PER_QUESTION, hint_of};

use super::Solver;
use crate::platform::budget::{Budget, Computed};
use crate::platform::disk_cache::Ledger;
use crate::platform::support::hashing::{Fingerprint, fingerprint_of_bytes, hash_words};
use crate::theory::short::encoding::{Bytes, Cores};
use crate::theory::short::{Engine, Game};
use parking_lot::Mutex;
use std::hash::Hash;
use std::sync::Arc;

/// An answer is hard if it took so many [steps](Budget::steps), and so large a part of all that its thread has taken. The second
/// makes the entries of a long run few.
const HARD_STEPS: u64 = 128;
const HARD_PARTS: u64 = 1 << 21;
/// Writing a core takes about as long as so many more entries.
const ENTRIES_PER_CORE: usize = 3;

/// One game's part of the cache.
pub struct Checkpoints {
    pub ledger: Arc<Ledger>,
    cores: Mutex<Cores>,
}

/// What a specialist solver asks about a position.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    /// Tells apart the solver's questions.
    pub question: u64,
    pub position: &'a [u64],
    /// A game that is added to the position.
    pub rest: Game,
}

impl<'a> Asked<'a> {
    #[inline]
    pub fn new(question: u64, position: &'a [u64]) -> Asked<'a> {
        Asked { question, position, rest: Game::ZERO }
    }

    #[inline]
    fn hint(self) -> u64 {
        hash_words(self.position) ^ self.question
    }
}

#[inline]
fn is_hard(budget: &Budget, began: u64) -> bool {
    budget.steps() - began >= HARD_STEPS.max(began / HARD_PARTS)
}

impl Checkpoints {
    /// Nothing, unless the session has a cache. See [`fingerprint`](crate::platform::support::hashing::fingerprint) for `rules`.
    #[inline]
    pub fn of<R>(rules: &R, engine: &Engine, solver: &Solver) -> Computed<Option<Arc<Checkpoints>>>
    where
        R: Hash + Eq + Clone + Send + 'static,
    {
        if !engine.budget.limits().has_disk_cache() {
            return Ok(None);
        }
        let place = solver.workspace(rules, std::sync::OnceLock::new);
        if place.get().is_none()
            && let Some(cache) = engine.budget.limits().disk_cache()
        {
            let ledger = cache.ledger(&(std::any::type_name::<R>(), rules), &engine.budget)?;
            drop(place.set(Arc::new(Checkpoints { ledger, cores: Mutex::default() })));
        }
        Ok(place.get().cloned())
    }

    /// Whether to keep an answer, whose search began at that count of steps.
    #[inline]
    pub fn is_due(&self, budget: &Budget, began: u64) -> bool {
        is_hard(budget, began) && budget.writer.may_write(budget, true)
    }

    /// The same for a value.
    #[inline]
    pub fn is_value_due(&self, budget: &Budget, began: u64) -> bool {
        self.is_due(budget, began) || self.ledger.has_room() && budget.writer.may_write(budget, false)
    }

    fn write_game(&self, engine: &Engine, game: Game, bytes: &mut Bytes) -> Computed<()> {
        if game.is_number() || engine.as_small_nimber(game.centred()).is_some() {
            return Cores::default().write(engine, &self.ledger, game, bytes);
        }
        let mut cores = self.cores.lock();
        let before = cores.count();
        cores.write(engine, &self.ledger, game, bytes)?;
        engine.budget.writer.count(ENTRIES_PER_CORE * (cores.count() - before));
        Ok(())
    }

    /// `position` is any bytes that tell it from all others of the topic.
    fn key(&self, engine: &Engine, question: u64, position: &[u8], rest: Game) -> Computed<Fingerprint> {
        let mut bytes = Bytes::from_slice(&question.to_le_bytes());
        bytes.push((rest != Game::ZERO).into());
        if rest != Game::ZERO {
            self.write_game(engine, rest, &mut bytes)?;
        }
        bytes.extend_from_slice(position);
        Ok(fingerprint_of_bytes(&bytes))
    }

    #[inline]
    fn may_have(&self, hint: u64) -> bool {
        !self.ledger.is_empty() && self.ledger.may_have(hint)
    }

    fn words(&self, hint: u64, key: Fingerprint) -> impl Iterator<Item = u64> {
        self.ledger.answers(hint, key).filter_map(|answer| answer.try_into().ok()).map(u64::from_le_bytes)
    }

    fn game(&self, engine: &Engine, hint: u64, key: Fingerprint) -> Computed<Option<Game>> {
        let Checkpoints { ledger, cores } = self;
        ledger.answers(hint, key).next().map_or(Ok(None), |mut bytes| cores.lock().read(engine, ledger, &mut bytes))
    }

    fn put(&self, budget: &Budget, hint: u64, key: Fingerprint, answer: &[u8]) {
        budget.writer.put(&self.ledger, hint, key, answer);
    }

    fn put_game(&self, engine: &Engine, hint: u64, key: Fingerprint, game: Game) -> Computed<()> {
        let mut bytes = Bytes::new();
        self.write_game(engine, game, &mut bytes).map(|()| self.put(&engine.budget, hint, key, &bytes))
    }

    fn key_of(&self, engine: &Engine, asked: Asked) -> Computed<Fingerprint> {
        self.key(engine, asked.question, bytemuck::cast_slice(asked.position), asked.rest)
    }

    /// The bits of all the words that have been kept.
    #[inline]
    pub fn recall(&self, engine: &Engine, asked: Asked) -> Computed<Option<u64>> {
        if !self.may_have(asked.hint()) {
            return Ok(None);
        }
        Ok(self.words(asked.hint(), self.key_of(engine, asked)?).reduce(|all, word| all | word))
    }

    #[inline(never)]
    pub fn keep(&self, engine: &Engine, asked: Asked, word: u64) -> Computed<()> {
        self.key_of(engine, asked).map(|key| self.put(&engine.budget, asked.hint(), key, &word.to_le_bytes()))
    }

    #[inline]
    pub fn recall_game(&self, engine: &Engine, asked: Asked) -> Computed<Option<Game>> {
        if self.may_have(asked.hint()) {
            self.game(engine, asked.hint(), self.key_of(engine, asked)?)
        } else {
            Ok(None)
        }
    }

    #[inline(never)]
    pub fn keep_game(&self, engine: &Engine, asked: Asked, game: Game) -> Computed<()> {
        self.put_game(engine, asked.hint(), self.key_of(engine, asked)?, game)
    }
}

/// A specialist's answer to a question of yes or no: from its checkpoints if it has any, or else by `search`.
#[inline(always)]
pub fn decided(
    checkpoints: Option<&Checkpoints>,
    engine: &Engine,
    asked: Asked,
    search: impl FnOnce() -> Computed<bool>,
) -> Computed<bool> {
    let began = engine.budget.steps();
    if let Some(known) = checkpoints.map_or(Ok(None), |checkpoints| checkpoints.recall(engine, asked))? {
        return Ok(known != 0);
    }
    let answer = search()?;
    if let Some(checkpoints) = checkpoints.filter(|checkpoints| checkpoints.is_due(&engine.budget, began)) {
        checkpoints.keep(engine, asked, answer.into())?;
    }
    Ok(answer)
}
