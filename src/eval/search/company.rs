//! Searching on all cores. Every thread searches the whole question over one table, as in Weill's ABDADA.
//!
//! A helper *speculates*: an effect is an error to it, and so it writes only results that came with none. Where rules may
//! have effects, the session's own thread keeps the order of a lone search, and so makes them in that order. Elsewhere it
//! speculates too. If any thread fails the company breaks up, and the session's thread goes on alone for a while, with
//! all that has been found. So only an error that a lone search meets is ever reported.
//!
//! Threads that find themselves doing the same work try a [relay](Manner::Relay), and if that is no better, part for a while.

use super::couples::Turns;
use super::line::{Line, Manner};
use super::table::Id;
use super::tally::Question;
use crate::diagnostic::{Diagnostic, Subject};
use crate::eval::{Interpreter, Run};
use crate::position::{Position, RUNAWAY_DEPTH, Searched, Trouble};
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search is tried on one thread for this much [effort](Line::effort), so that small ones never pay for more.
const EFFORT_ALONE: u64 = 1000;
/// Each thread would hold its own copy of a longer line of play.
const DEEPEST_IN_COMPANY: usize = 5000;

#[derive(Default)]
pub struct Company {
    is_over: Arc<AtomicBool>,
    was_wasteful: AtomicBool,
    /// Each helper reads it for as long as it works.
    presence: RwLock<()>,
}

impl Interpreter {
    /// To be called before anything that only the session's own thread may do, and only while no other is at work.
    #[inline]
    pub fn work_alone(&mut self) -> Run<()> {
        if self.is_speculating {
            self.output.effects += 1;
            return Err(Diagnostic::new("this is left to a lone search").about(Subject::Effect).into());
        }
        if let Some(company) = &self.company {
            company.is_over.store(true, Relaxed);
            drop(company.presence.write());
        }
        Ok(())
    }

    /// Does some work in which effects are refused, and which is interrupted when the company breaks up.
    fn speculate<T>(&mut self, company: &Company, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let effects = self.output.effects;
        self.is_speculating = true;
        self.engine.budget.stop_on(Some(company.is_over.clone()));
        let done = self.without_effects(work);
        self.engine.budget.stop_on(None);
        (self.is_speculating, self.output.effects) = (false, effects);
        done
    }
}

/// Finds the answer, which is then in the root's record.
pub(super) fn search(it: &mut Interpreter, position: &Position, root: Id, question: Question) -> Searched<()> {
    let (engine, record) = it.engine_and_record(root);
    if record.answers(engine, question)? {
        return Ok(());
    }
    let mut line = it.positions().spare.take().unwrap_or_default();
    (line.tally.has_met_sum, line.turns) = (false, Turns::default());
    line.set_manner(it, Manner::Alone);
    let done = lead(it, &mut line, position, root, question);
    let (depth, deepest) = (line.depth(), line.deepest());
    line.clear(it);
    it.positions().spare = Some(line).filter(|line| line.is_modest());
    if it.positions().spare.is_none() {
        it.positions().path.shrink_to(1 << 12);
    }
    done.map_err(|failure| match (failure.0.as_ref().and_then(|error| error.subject), depth, deepest) {
        (Some(Subject::Halt(halt)), RUNAWAY_DEPTH.., Some(id)) if let Ok(position) = it.position_of(id) => {
            Trouble::Runaway(halt, depth, position)
        }
        _ => failure.into(),
    })
}

fn lead(it: &mut Interpreter, line: &mut Line, position: &Position, root: Id, question: Question) -> Run<()> {
    // Taking turns would run rules again, so it is only for those without effects. Finding that out has a price.
    let (mut may_act, mut manner, start) = (None, Manner::Yielding, line.effort());
    let (mut wait, mut pause) = (EFFORT_ALONE, EFFORT_ALONE);
    #[cfg(test)]
    if it.options.only_couples {
        (line.turns.at_couples, may_act) = (true, Some(true));
    }
    loop {
        let (due, is_unsure) = (line.effort().saturating_add(wait), may_act.is_none());
        let is_due = |line: &Line| {
            line.effort() > due && line.depth() < DEEPEST_IN_COMPANY / 2 || is_unsure && line.tally.has_met_sum
        };
        if line.run(it, root, question, &is_due)? {
            return Ok(());
        }
        let may_act = *may_act.get_or_insert_with(|| it.value_may_act(&position.clone().into()));
        if is_unsure && !may_act {
            line.turns = Turns::new(it.limits().host.now());
        }
        if line.effort() <= due {
            continue;
        }
        let limits = it.limits().clone();
        let threads = limits.affordable_threads(it.solver.threads.unwrap_or_else(|| limits.host.cores()));
        if threads == 1 || it.company.is_some() || it.is_speculating || it.profiler.is_some() || it.frames.era.is_some()
        {
            wait = u64::MAX;
            continue;
        }
        let before = line.effort();
        let was_wasteful =
            together(it, line, threads - 1, if may_act { Manner::Leading } else { manner }, root, question)?;
        if was_wasteful && !may_act && question == Question::Value {
            manner = if manner == Manner::Yielding { Manner::Relay } else { Manner::Yielding };
        }
        pause = if line.effort() - before < pause { 2 * pause } else { EFFORT_ALONE };
        wait = match manner {
            Manner::Relay if was_wasteful => 0,
            _ if was_wasteful || may_act => pause,
            // An error that is not speculative is met by a lone search in the end, provided that it gets longer and longer.
            _ => 2 * pause.max(before - start),
        };
    }
}

/// Goes on with helpers, until the search is over or they are of no more use. Says whether they have been wasteful.
fn together(
    it: &mut Interpreter,
    line: &mut Line,
    count: usize,
    manner: Manner,
    root: Id,
    question: Question,
) -> Run<bool> {
    let (company, limits, turns) = (Arc::<Company>::default(), it.limits().clone(), line.turns.clone());
    let is_due = |line: &Line| {
        if line.is_wasteful() {
            company.was_wasteful.store(true, Relaxed);
        }
        line.is_wasteful() || company.is_over.load(Relaxed) || line.depth() > DEEPEST_IN_COMPANY
    };
    let helper = |_| {
        let mut helper = it.helper();
        helper.positions = Some(it.positions().sibling().into());
        helper
    };
    let (helpers, readings) = (Mutex::new((0..count).map(helper).collect::<Vec<_>>()), Mutex::new(Vec::new()));
    let help = |_| {
        let (helper, _presence) = (helpers.lock().pop(), company.presence.read());
        // Each is dropped on its own thread, whose account its caches were charged to.
        limits.metered(|| {
            let Some(mut it) = helper.filter(|_| !company.is_over.load(Relaxed)) else { return };
            let mut line = Line::default();
            line.turns = turns.clone();
            line.set_manner(&mut it, if manner == Manner::Leading { Manner::Yielding } else { manner });
            drop(it.speculate(&company, |it| line.run(it, root, question, &is_due)));
            company.is_over.store(true, Relaxed);
            line.clear(&mut it);
            readings.lock().extend(it.globals.readings());
        });
    };
    let mut done = Ok(());
    it.company = Some(company.clone());
    line.set_manner(it, manner);
    limits.host.together(count, &help, &mut || {
        if manner == Manner::Leading {
            done = line.run(it, root, question, &is_due).map(drop);
        } else {
            drop(it.speculate(&company, |it| line.run(it, root, question, &is_due)));
            line.clear(it);
        }
        company.is_over.store(true, Relaxed);
    });
    line.set_manner(it, Manner::Alone);
    it.company = None;
    it.note_readings(readings.into_inner());
    done.map(|()| company.was_wasteful.load(Relaxed))
}
