//! Checkpoints: the answers that a search keeps in the [cache on disk](crate::platform::disk_cache), and finds there again.
//!
//! Most positions are solved sooner than they could be written and read, so only those that took some work are kept. A search
//! that starts again finds all the large subtrees that had been finished, and repeats only small ones.

mod general;

pub(super) use general::Checkpointer;

use super::Solver;
use crate::platform::budget::{Budget, Computed};
use crate::platform::disk_cache::{Fingerprint, Ledger, fingerprint_of_bytes};
use crate::platform::support::hashing::hash_words;
use crate::theory::short::encoding::{Bytes, Cores};
use crate::theory::short::{Engine, Game};
use parking_lot::Mutex;
use std::cell::Cell;
use std::hash::Hash;
use std::sync::Arc;

/// An answer is kept if it took so many [steps](Budget::steps), and on average no more often than that.
const STEPS_PER_ENTRY: u64 = 512;
/// So many may be kept in a row, as when a line of play is finished.
const BURST: u64 = 256;
/// The work that an answer needs doubles each time that a topic gains so many entries, so a long run takes little room.
const ENTRIES_PER_DOUBLING: usize = 1 << 19;

/// One game's part of the cache, as all threads have it.
pub struct Topic {
    ledger: Arc<Ledger>,
    cores: Mutex<Cores>,
}

/// One thread's way to a topic.
pub struct Checkpoints {
    topic: Arc<Topic>,
    /// The count of steps by which all that it has kept is paid for.
    paid: Cell<u64>,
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

impl Topic {
    /// Nothing, unless the session has a cache. See [`fingerprint`](crate::platform::disk_cache::fingerprint) for `rules`.
    #[inline]
    pub fn of<R: Hash>(rules: &R, engine: &Engine, solver: &Solver) -> Computed<Option<Arc<Topic>>> {
        let Some(cache) = engine.budget.limits().disk_cache() else { return Ok(None) };
        let name = crate::platform::disk_cache::fingerprint(&(std::any::type_name::<R>(), rules));
        let place = solver.workspace(&name, std::sync::OnceLock::new);
        if place.get().is_none() {
            drop(place.set(Arc::new(Topic { ledger: cache.ledger(&name, &engine.budget)?, cores: Mutex::default() })));
        }
        Ok(place.get().cloned())
    }
}

impl Checkpoints {
    pub fn new(topic: &Arc<Topic>) -> Checkpoints {
        Checkpoints { topic: topic.clone(), paid: 0.into() }
    }

    /// Whether an answer took enough work, since the count of steps was `began`.
    #[inline]
    fn was_hard(&self, budget: &Budget, began: u64) -> bool {
        let effort = budget.steps() - began;
        effort >= STEPS_PER_ENTRY
            && effort >= STEPS_PER_ENTRY << (self.topic.ledger.count() / ENTRIES_PER_DOUBLING).min(20)
    }

    /// The same, if it is also its turn.
    #[inline]
    pub fn is_due(&self, budget: &Budget, began: u64) -> bool {
        self.was_hard(budget, began) && self.paid.get() <= budget.steps() + BURST * STEPS_PER_ENTRY
    }

    fn pay(&self, budget: &Budget, entries: usize) {
        self.paid.set(self.paid.get().max(budget.steps()) + entries as u64 * STEPS_PER_ENTRY);
    }

    fn write_game(&self, engine: &Engine, game: Game, bytes: &mut Bytes) -> Computed<()> {
        let mut cores = self.topic.cores.lock();
        let before = cores.count();
        cores.write(engine, &self.topic.ledger, game, bytes)?;
        self.pay(&engine.budget, cores.count() - before);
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
        !self.topic.ledger.is_empty() && self.topic.ledger.may_have(hint)
    }

    fn words(&self, hint: u64, key: Fingerprint) -> impl Iterator<Item = u64> {
        self.topic.ledger.answers(hint, key).filter_map(|answer| answer.try_into().ok()).map(u64::from_le_bytes)
    }

    fn game(&self, engine: &Engine, hint: u64, key: Fingerprint) -> Computed<Option<Game>> {
        let Topic { ledger, cores } = &*self.topic;
        ledger.answers(hint, key).next().map_or(Ok(None), |mut bytes| cores.lock().read(engine, ledger, &mut bytes))
    }

    fn put(&self, budget: &Budget, hint: u64, key: Fingerprint, answer: &[u8]) {
        self.pay(budget, 1);
        self.topic.ledger.put(hint, key, answer);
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
