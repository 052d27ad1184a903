//! Who wins a sum, without the value of its largest summand.
//!
//! That summand and the value of all the others make a *couple*, which has a record as a position does. Searching
//! couples may be far quicker than finding values, or far slower, so a search takes [`Turns`] at the two ways.

use super::light::{Heap, Light, Term};
use super::machine::Ran;
use super::memory::{COUPLES, Memory};
use super::table::Id;
use crate::budget::Budget;
use crate::theory::short::Game;
use std::time::Duration;

/// Values are wanted again later, and couples that help mostly help by far, so values get so many times the time.
const SHARE_OF_VALUES: u32 = 3;
/// How far one way may get ahead of its share.
const LEAD: Duration = Duration::from_millis(3);
/// A change of way loses the line of play, so a turn opens at least this many times the positions on it.
const POSITIONS_PER_FRAME: usize = 8;

impl Memory {
    /// The record of a position plus a game.
    pub fn couple(&mut self, budget: &Budget, heap: &Heap, position: Id, rest: Game) -> Ran<Id> {
        if rest == Game::ZERO {
            return Ok(position);
        }
        self.record_of(budget, heap, COUPLES, &[Light::Position(Term::new(position, false)), Light::Game(rest)])
    }

    /// The position and the game that a record stands for.
    #[inline]
    pub fn uncouple(&mut self, heap: &mut Heap, id: Id) -> (Id, Game) {
        if self.key.open(&mut self.table, id) == COUPLES
            && let Some(Light::Position(term)) = self.key.read(heap, &self.table)
            && let Some(Light::Game(rest)) = self.key.read(heap, &self.table)
        {
            return (term.id(), rest);
        }
        (id, Game::ZERO)
    }

    /// Where among the summands is the position that looks hardest.
    pub fn bulkiest(&mut self, summands: &[Light]) -> Option<(usize, Term)> {
        let positions = summands.iter().enumerate().filter_map(|(place, summand)| match summand {
            Light::Position(term) => Some((place, *term)),
            _ => None,
        });
        positions.max_by_key(|(_, term)| self.key.bulk(&mut self.table, term.id()))
    }
}

/// Shares a thread's time between finding values and searching couples.
#[derive(Default)]
pub struct Turns {
    pub at_couples: bool,
    /// Whether one way has failed, or may not be used.
    pub is_final: bool,
    spent: [Duration; 2],
    since: Duration,
    positions: usize,
}

impl Turns {
    pub fn new(now: Duration, is_final: bool) -> Turns {
        Turns { is_final, since: now, ..Turns::default() }
    }

    /// Counts a position, at the end of a line of this length, and says whether the other way is due.
    #[inline]
    pub fn is_up(&mut self, length: usize, now: impl FnOnce() -> Duration) -> bool {
        self.positions += 1;
        if self.is_final || self.positions < POSITIONS_PER_FRAME * length || !self.positions.is_multiple_of(16) {
            return false;
        }
        let (now, way) = (now(), usize::from(self.at_couples));
        self.spent[way] += now.saturating_sub(std::mem::replace(&mut self.since, now)) * [1, SHARE_OF_VALUES][way];
        self.spent[way] > self.spent[1 - way] + LEAD
    }

    pub fn change(&mut self) {
        (self.at_couples, self.positions) = (!self.at_couples, 0);
    }
}
