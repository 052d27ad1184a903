//! The partial order of games.

use super::stops::Stops;
use super::up_star::MAX_EXPANDED_STAR;
use super::{Engine, Game, Player};
use crate::platform::budget::Computed;
use crate::platform::support::hashing::hash_words;
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    Equal,
    Greater,
    Confused,
}

impl Relation {
    /// From whether a <= b and whether a >= b.
    pub fn new(at_most: bool, at_least: bool) -> Relation {
        match (at_most, at_least) {
            (true, true) => Relation::Equal,
            (true, false) => Relation::Less,
            (false, true) => Relation::Greater,
            (false, false) => Relation::Confused,
        }
    }
}

impl From<std::cmp::Ordering> for Relation {
    fn from(order: std::cmp::Ordering) -> Relation {
        Relation::new(order.is_le(), order.is_ge())
    }
}

/// What is known of "core a <= core b + gap". That is monotone in the gap, so one entry serves all translates.
#[derive(Clone, Copy, Default)]
struct Entry {
    cores: u64,
    false_up_to: i32,
    true_from: i32,
}

const FIRST_ENTRIES: usize = 1 << 10;
const MAX_ENTRIES: usize = 1 << 22;

/// A thread's lossy cache of comparisons.
#[derive(Default)]
pub(super) struct Comparisons {
    entries: RefCell<Vec<Entry>>,
    writes: Cell<usize>,
}

impl Comparisons {
    #[inline]
    fn index(cores: u64, length: usize) -> usize {
        // A core is compared most just after it is made, so its entries are kept near each other.
        ((cores >> 32).max(cores & 0xffff_ffff) + (hash_words(&[cores]) >> 52)) as usize & length.wrapping_sub(1)
    }

    #[inline]
    fn key(a: Game, b: Game) -> u64 {
        u64::from(a.core()) << 32 | u64::from(b.core())
    }

    #[inline]
    pub fn prefetch(&self, a: Game, b: Game) {
        let entries = self.entries.borrow();
        entries
            .get(Self::index(Self::key(a, b), entries.len()))
            .into_iter()
            .for_each(crate::platform::support::cpu::prefetch);
    }

    #[inline]
    fn get(&self, cores: u64, gap: i32) -> Option<bool> {
        let entries = self.entries.borrow();
        let entry = entries.get(Self::index(cores, entries.len())).filter(|entry| entry.cores == cores)?;
        if gap >= entry.true_from { Some(true) } else { (gap <= entry.false_up_to).then_some(false) }
    }
}

impl Engine {
    /// Whether `a <= b`.
    #[inline]
    pub fn le(&self, a: Game, b: Game) -> Computed<bool> {
        if self.below(b.left_stop(), a.left_stop()) {
            return Ok(false);
        }

        self.le_given(a, self.stops(a), b, self.stops(b))
    }

    /// Whether `a <= b`, for those who have the stops at hand.
    #[inline(always)]
    pub(super) fn le_given(&self, a: Game, a_stops: Stops, b: Game, b_stops: Stops) -> Computed<bool> {
        match self.le_by_stops(a_stops, b_stops) {
            Some(answer) => Ok(answer),
            None if a.core() == b.core() => Ok(true),
            None => self.le_cached(a, b),
        }
    }

    /// Whether `a <= b`, where the stops do not decide it.
    #[inline(never)]
    fn le_cached(&self, a: Game, b: Game) -> Computed<bool> {
        let cores = Comparisons::key(a, b);
        let gap = self.minus(b.left_stop(), a.left_stop());
        let Some(gap) = gap.fixed() else {
            let answer = self.derive("le", [a.centred(), b.centred(), Game::number(gap)], || {
                Ok(Game(self.le_by_play(a, b)?.into()))
            })?;
            return Ok(answer != Game::ZERO);
        };
        if let Some(known) = self.comparisons.get(cores, gap) {
            return Ok(known);
        }
        let answer = self.budget.deeper(|| self.le_by_play(a, b))?;
        self.record(cores, gap, answer);
        Ok(answer)
    }

    #[inline]
    fn le_by_play(&self, a: Game, b: Game) -> Computed<bool> {
        if (self.header(a).is_symbolic() || self.header(b).is_symbolic())
            && let Some(answer) = self.le_symbolic(a, b)?
        {
            return Ok(answer);
        }
        // Any option that the stops show to be a winning move ends the search before it begins.
        let mut open = smallvec::SmallVec::<[(Game, Game); 16]>::new();
        let (a_stops, b_stops) = (self.stops(a), self.stops(b));
        for option in self.node(a)?.side(Player::Left).filter(|option| !self.below(option.left_stop(), b.left_stop())) {
            match self.le_by_stops(b_stops, self.stops(option)) {
                Some(true) => return Ok(false),
                Some(false) => {}
                None => open.push((b, option)),
            }
        }
        for option in self.node(b)?.side(Player::Right).filter(|option| !self.below(a.left_stop(), option.left_stop()))
        {
            match self.le_by_stops(self.stops(option), a_stops) {
                Some(true) => return Ok(false),
                Some(false) => {}
                None => open.push((option, a)),
            }
        }
        open.iter().for_each(|&(low, high)| self.comparisons.prefetch(low, high));
        for (low, high) in open {
            if low.core() == high.core() || self.le_cached(low, high)? {
                return Ok(false);
            }
        }

        Ok(true)
    }

    /// Decides comparisons that would otherwise list the options of a large symbolic game.
    fn le_symbolic(&self, a: Game, b: Game) -> Computed<Option<bool>> {
        let is_symbolic = |game: Game| game.is_number() || self.header(game).is_symbolic();
        if is_symbolic(a) && is_symbolic(b) {
            let parts = self.up_star_part(a).zip(self.up_star_part(b));
            return Ok(parts.map(|(a, b)| b.plus(a.negative()).is_at_least_zero()));
        }
        let is_wide = |game: Game| self.star_part(game).is_some_and(|star| star > MAX_EXPANDED_STAR);
        for (star, other) in [(a, b), (b, a)] {
            if is_wide(star) && !is_wide(self.remote_star(other)?) {
                let remote = self.translate(self.remote_star(other)?, star.left_stop());
                return if star == a { self.le(remote, b) } else { self.le(a, remote) }.map(Some);
            }
        }
        Ok(None)
    }

    #[inline]
    fn record(&self, cores: u64, gap: i32, answer: bool) {
        let cache = &self.comparisons;
        let mut entries = cache.entries.borrow_mut();
        cache.writes.set(cache.writes.get() + 1);
        if cache.writes.get() > entries.len() {
            cache.writes.set(0);
            self.grow_comparisons(&mut entries);
        }
        let index = Comparisons::index(cores, entries.len());
        let entry = &mut entries[index];
        if entry.cores != cores {
            // Gaps are even and not negative, so these bounds say nothing.
            *entry = Entry { cores, false_up_to: -1, true_from: i32::MAX };
        }
        *(if answer { &mut entry.true_from } else { &mut entry.false_up_to }) = gap;
    }

    /// The cache keeps in step with the store, and within a small share of the memory limit.
    #[cold]
    fn grow_comparisons(&self, entries: &mut Vec<Entry>) {
        let length = (entries.len() * 4).max(FIRST_ENTRIES);
        let affordable = || length * size_of::<Entry>() <= self.budget.limits().max_memory() / 32;
        if length > 1 << 16
            && (length > MAX_ENTRIES || length > self.store.arena.words_used().max(1 << 18) || !affordable())
        {
            return;
        }
        let mut grown = vec![Entry::default(); length];
        for entry in entries.iter().filter(|entry| entry.cores != 0) {
            grown[Comparisons::index(entry.cores, length)] = *entry;
        }
        *entries = grown;
    }

    /// Whether `player` likes `a` at least as much as `b`.
    #[inline]
    pub fn prefers(&self, player: Player, a: Game, b: Game) -> Computed<bool> {
        if player == Player::Left { self.le(b, a) } else { self.le(a, b) }
    }

    pub fn relation(&self, a: Game, b: Game) -> Computed<Relation> {
        Ok(Relation::new(self.le(a, b)?, self.le(b, a)?))
    }

    pub fn wins_moving_first(&self, game: Game, player: Player) -> Computed<bool> {
        Ok(!self.prefers(player, Game::ZERO, game)?)
    }
}
