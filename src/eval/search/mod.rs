//! Searching users' rulesets. A position is a record in a transposition table, and its rules are a generator of options,
//! which pauses at one that is not known yet and goes on when it is.
//!
//! | File | Job |
//! |---|---|
//! | `table`, `positions`, `terms` | The records, one thread's way to them, and the values that stand for them |
//! | `line`, `tally` | The depth-first search, and what it has found of a position's options |
//! | `couples`, `misere` | Who wins a sum, in normal and in misère play |
//! | `company` | More threads |
//! | `chart` | The graph of a loopy ruleset |

mod chart;
pub(super) mod company;
mod couples;
mod line;
mod misere;
pub mod positions;
mod table;
pub(super) mod tally;
pub mod terms;

use super::memo::RULESETS;
use super::scripted::Scripted;
use super::scripted::terms::Purpose;
use super::{Failure, Interpreter, Run};
use crate::budget::{Cache, Halt};
use crate::diagnostic::Subject;
use crate::position::{Convention, Nature, Position, Searched, Trouble};
use crate::theory::short::{Game, Player};
use parking_lot::Mutex;
use positions::Positions;
use std::sync::Arc;
use table::Id;
use tally::Question;

pub(super) use chart::chart;

/// The table between searches, when it may be dropped.
#[derive(Default)]
pub struct Idle(Mutex<Option<Box<Positions>>>);

impl Cache for Idle {
    fn shed(&self) -> usize {
        drop(self.0.try_lock().map(|mut positions| positions.take()));
        0
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Trouble {
        Trouble::Rule(Box::new(failure))
    }
}

impl Interpreter {
    #[inline(always)]
    fn positions(&mut self) -> &mut Positions {
        self.positions.as_mut().expect("terms exist only during a search")
    }

    /// Does some work with the table of the rules as they stand. A question that rules ask shares their table.
    fn with_positions<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> Searched<T>) -> Searched<T> {
        let (epoch, mut outer) = (self.watch.epoch(RULESETS), None);
        if self.positions.as_ref().is_none_or(|positions| positions.epoch != epoch) {
            self.work_alone()?;
            let known = self.idle.0.lock().take().filter(|known| known.epoch == epoch);
            outer = Some(self.positions.replace(known.unwrap_or_else(|| Positions::new(epoch).into())));
        }
        let (channel, purpose) =
            (self.watch.enter(RULESETS), std::mem::replace(&mut self.frames.purpose, Purpose::Search));
        self.frames.depth += 1;
        let done = self.deeper(|it| Ok(work(it)));
        self.frames.depth -= 1;
        self.frames.purpose = purpose;
        self.watch.leave(channel);
        if let Some(outer) = outer {
            *self.idle.0.lock() = std::mem::replace(&mut self.positions, outer);
        }
        done?
    }

    /// The same, with a second try if memory runs out while the table has what earlier questions left in it.
    fn with_room<T>(&mut self, mut work: impl FnMut(&mut Interpreter) -> Searched<T>) -> Searched<T> {
        let (is_outermost, effects, mut was_used) = (self.positions.is_none(), self.output.effects, false);
        let done = self.with_positions(|it| {
            was_used = !it.positions().rules.is_empty();
            work(it)
        });
        let is_crowded = |failure: &Failure| failure.is_about(Subject::Halt(Halt::Memory));
        match done {
            Err(Trouble::Rule(failure))
                if is_outermost
                    && was_used
                    && effects == self.output.effects
                    && failure.downcast_ref().is_some_and(is_crowded) =>
            {
                self.idle.shed();
                self.with_positions(work)
            }
            done => done,
        }
    }

    pub(super) fn new_idle(limits: &crate::budget::Limits) -> Arc<Idle> {
        let idle = Arc::<Idle>::default();
        limits.register(Arc::<Idle>::downgrade(&idle));
        idle
    }

    /// The value of a position, if it is a user's.
    pub(super) fn scripted_value(&mut self, position: &Position) -> Searched<Option<Game>> {
        let Some(scripted) = position.rules::<Scripted>() else { return Ok(None) };
        self.with_room(|it| {
            let root = it.record_of(scripted)?;
            company::search(it, position, root, Question::Value)?;
            Ok(it.positions().table.record(root).worth().map(|worth| worth.game(&it.engine)).transpose()?)
        })
    }

    /// Whether the player wins a user's position plus `rest`, moving first. In misère play it may be a sum.
    pub(super) fn scripted_win(
        &mut self,
        position: &Position,
        rest: Game,
        player: Player,
        convention: Convention,
    ) -> Searched<Option<bool>> {
        let is_scripted = |summand: &Position| summand.unsigned(player).0.rules::<Scripted>().is_some();
        let is_ours = match convention {
            Convention::Normal => position.rules::<Scripted>().is_some(),
            Convention::Misere => position.nature() == Nature::Short && position.summands().iter().any(is_scripted),
        };
        if !is_ours {
            return Ok(None);
        }
        self.with_room(|it| {
            let term = match position.rules::<Scripted>() {
                Some(scripted) => it.record_of(scripted).and_then(|own| it.couple(own, rest))?.into(),
                None => it.misere_terms(position).and_then(|terms| it.misere_sum(&terms))?,
            };
            let player = if terms::Term::is_negated(term) { player.opponent() } else { player };
            company::search(it, position, term.id(), Question::Wins(player, convention))?;
            let (engine, record) = it.engine_and_record(term.id());
            Ok(record.verdict(engine, player, convention)?.map(|verdict| verdict.wins))
        })
    }

    #[inline(always)]
    fn engine_and_record(&mut self, id: Id) -> (&crate::theory::short::Engine, table::Record<'_>) {
        (&self.engine, self.positions.as_mut().expect("terms exist only during a search").table.record(id))
    }

    /// The error for play that goes round these records.
    #[cold]
    fn cycle<T>(&mut self, records: &[Id]) -> Run<T> {
        let cycle = records.iter().map(|&id| self.position_of(id)).collect::<Run<Vec<_>>>()?;
        Err(self.failure(Trouble::Cycle(itertools::Itertools::unique(cycle.into_iter()).collect())))
    }
}
