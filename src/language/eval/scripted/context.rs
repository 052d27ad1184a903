//! The interpreter as the context of a search.

use super::Scripted;
use super::generator::RunningRules;
use super::move_names::Purpose;
use super::records::Positions;
use crate::language::diagnostic::{Diagnostic, Severity, Subject};
use crate::language::eval::memo::RULESETS;
use crate::language::eval::{Failure, Interpreter, Run};
use crate::platform::budget::{Cache, Halt, Limits};
use crate::platform::support::hashing::Fingerprint;
use crate::search::table::{Id, TranspositionTable};
use crate::search::{Context, Generator, Nature, Position, RuleError, Ruleset, Searched, Solver, Trouble};
use crate::theory::Caches;
use crate::theory::short::Engine;
use parking_lot::Mutex;
use std::sync::Arc;

/// The table between searches, when it may be dropped.
#[derive(Default)]
pub struct Idle(Mutex<Option<Box<Positions>>>);

impl Idle {
    pub fn new(limits: &Limits) -> Arc<Idle> {
        let idle = Arc::<Idle>::default();
        limits.register(Arc::<Idle>::downgrade(&idle));
        idle
    }
}

impl Cache for Idle {
    fn shed(&self) -> usize {
        drop(self.0.try_lock().map(|mut positions| positions.take()));
        0
    }
}

impl RuleError for Failure {
    fn halt(&self) -> Option<Halt> {
        if let Subject::Halt(halt) = self.0.as_ref()?.subject? { Some(halt) } else { None }
    }

    fn is_fault(&self) -> bool {
        self.is(Severity::Error) && !self.is_about(Subject::Effect)
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Trouble {
        Trouble::Rule(Box::new(failure))
    }
}

impl Interpreter {
    /// To be called before anything that only the session's own thread may do, and only while no other is at work.
    #[inline]
    pub fn work_alone(&mut self) -> Run<()> {
        if self.solver.is_speculating {
            self.output.effects += 1;
            return Err(Diagnostic::new("this is left to a lone search").about(Subject::Effect).into());
        }
        self.solver.team.borrow().iter().for_each(|team| team.break_up());
        Ok(())
    }
}

impl Context for Interpreter {
    fn engine(&self) -> &Engine {
        &self.engine
    }

    fn solver(&self) -> &Solver {
        &self.solver
    }

    fn theories(&mut self) -> (&mut Caches, &Engine) {
        (&mut self.theories, &self.engine)
    }

    fn epoch(&self) -> u64 {
        self.dependencies.epoch(RULESETS)
    }

    fn with_table(&mut self, may_retry: bool, work: &mut dyn FnMut(&mut dyn Context) -> Searched<()>) -> Searched<()> {
        let (epoch, effects, mut outer, mut is_crowded) = (self.epoch(), self.output.effects, None, false);
        if self.positions.as_ref().is_none_or(|positions| positions.epoch != epoch) {
            Interpreter::work_alone(self)?;
            let known = self.idle.0.lock().take().filter(|known| known.epoch == epoch);
            is_crowded = self.positions.is_none() && known.as_ref().is_some_and(|known| known.table.is_large());
            outer = Some(self.positions.replace(known.unwrap_or_else(|| Positions::new(epoch).into())));
        }
        let (channel, purpose) =
            (self.dependencies.enter(RULESETS), std::mem::replace(&mut self.frames.purpose, Purpose::Search));
        let done = self.deeper(|it| Ok(work(it)));
        self.frames.purpose = purpose;
        self.dependencies.leave(channel);
        if let Some(outer) = outer {
            *self.idle.0.lock() = std::mem::replace(&mut self.positions, outer);
        }
        match done? {
            Err(trouble)
                if may_retry
                    && is_crowded
                    && effects == self.output.effects
                    && trouble.halt() == Some(Halt::Memory) =>
            {
                self.idle.shed();
                self.with_table(false, work)
            }
            done => done,
        }
    }

    fn table(&mut self) -> (&Engine, &mut TranspositionTable) {
        let (engine, positions) = self.engine_and_positions();
        (engine, &mut positions.table)
    }

    fn record_of(&mut self, position: &Position, nature: Nature) -> Searched<Option<Id>> {
        let scripted = position.rules().filter(|scripted: &&Scripted| scripted.nature() == nature);
        Ok(scripted.map(|scripted| self.scripted_record(scripted)).transpose()?)
    }

    fn position_of(&mut self, id: Id) -> Searched<Position> {
        Ok(self.scripted_position(id)?)
    }

    fn nature_of(&mut self, id: Id) -> Nature {
        self.positions().rules_of(id).map_or(Nature::Short, |rules| rules.handle.closure().function.nature)
    }

    fn bulk(&mut self, id: Id) -> [u64; 2] {
        self.positions().bulk(id)
    }

    fn fingerprint(&mut self, position: &Position) -> Searched<Option<Fingerprint>> {
        Ok(self.fingerprint_of(&position.clone().into())?)
    }

    fn fingerprint_of_record(&mut self, id: Id) -> Searched<Option<Fingerprint>> {
        Ok(self.fingerprint_of_key(id, true)?)
    }

    fn fingerprint_of_rules(&mut self, id: Id) -> Searched<Option<Fingerprint>> {
        Ok(self.fingerprint_of_key(id, false)?)
    }

    fn generator(&self) -> Box<dyn Generator> {
        Box::<RunningRules>::default()
    }

    fn may_act(&self, position: &Position) -> bool {
        self.value_may_act(&position.clone().into())
    }

    fn effects(&self) -> u64 {
        self.output.effects
    }

    fn work_alone(&mut self) -> Searched<()> {
        Ok(Interpreter::work_alone(self)?)
    }

    fn may_have_helpers(&self) -> bool {
        self.solver.team.borrow().is_none()
            && !self.solver.is_speculating
            && self.profiler.is_none()
            && self.frames.era.is_none()
    }

    fn helper(&mut self) -> Box<dyn Context> {
        let mut helper = self.sibling();
        helper.positions = Some(self.positions().sibling().into());
        Box::new(helper)
    }

    fn speculate(&mut self, work: &mut dyn FnMut(&mut dyn Context)) {
        let effects = self.output.effects;
        self.solver.is_speculating = true;
        self.without_effects(|it| work(it));
        (self.solver.is_speculating, self.output.effects) = (false, effects);
    }

    fn readings(&self) -> Vec<usize> {
        self.globals.readings().collect()
    }

    fn note_readings(&mut self, readings: Vec<usize>) {
        Interpreter::note_readings(self, readings);
    }
}
