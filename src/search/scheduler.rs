//! Searching on all cores. Every thread searches the whole question over one table, as in Weill's ABDADA.
//!
//! A helper *speculates*: an effect is an error to it, and so it writes only results that came with none. Where rules may
//! have effects, the session's own thread keeps the order of a lone search, and so makes them in that order. Elsewhere it
//! speculates too. If any thread fails the team breaks up, and the session's thread goes on alone for a while, with
//! all that has been found. So only an error that a lone search meets is ever reported.
//!
//! Threads that find themselves doing the same work try a [relay](Manner::Relay), and if that is no better, part for a while.

use super::accumulator::Question;
use super::checkpoints::Checkpointer;
use super::normal::dovetailing::Turns;
use super::table::Id;
use super::traversal::{Manner, Traversal};
use super::{Context, Convention, Position, RUNAWAY_DEPTH, Search, Searched, Trouble};
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search is tried on one thread for this much [effort](Traversal::effort), so that small ones never pay for more.
const EFFORT_ALONE: u64 = 1000;
/// Each thread would hold its own copy of a longer line of play.
const DEEPEST_IN_TEAM: usize = 5000;

#[derive(Default)]
pub struct Team {
    is_over: Arc<AtomicBool>,
    was_wasteful: AtomicBool,
    /// Each helper reads it for as long as it works.
    presence: RwLock<()>,
}

impl Team {
    /// Stops the helpers, and waits until they have.
    pub fn break_up(&self) {
        self.is_over.store(true, Relaxed);
        drop(self.presence.write());
    }
}

/// Does some work in which effects are refused, and which is interrupted when the team breaks up.
fn speculate(context: &mut dyn Context, team: &Team, mut work: impl FnMut(&mut Search)) {
    context.engine().budget.stop_on(Some(team.is_over.clone()));
    context.speculate(&mut |context| work(&mut Search::new(context)));
    context.engine().budget.stop_on(None);
}

/// Finds the answer, which is then in the table. The root is a part of `position`.
pub(super) fn search(
    search: &mut Search,
    traversal: &mut Traversal,
    position: &Position,
    root: Id,
    question: Question,
) -> Searched<()> {
    (traversal.accumulator.has_met_sum, traversal.turns) = (false, Turns::default());
    traversal.set_manner(search, Manner::Alone);
    traversal.checkpointer = search.topic(root)?.map(Checkpointer::new);
    lead(search, traversal, position, root, question).map_err(|trouble| {
        match (trouble.halt(), traversal.depth(), traversal.deepest()) {
            (Some(halt), depth @ RUNAWAY_DEPTH.., Some(id)) if let Ok(position) = search.position_of(id) => {
                Trouble::Runaway(halt, depth, position)
            }
            _ => trouble,
        }
    })
}

fn lead(
    search: &mut Search,
    traversal: &mut Traversal,
    position: &Position,
    root: Id,
    question: Question,
) -> Searched<()> {
    // Taking turns would run rules again, so it is only for those without effects. Finding that out has a price.
    let (mut may_act, mut manner, start) = (None, Manner::Yielding, traversal.effort());
    let (mut wait, mut pause) = (EFFORT_ALONE, EFFORT_ALONE);
    #[cfg(test)]
    if search.solver().only_couples {
        (traversal.turns.at_couples, may_act) = (true, Some(true));
    }
    loop {
        let (due, is_unsure) = (traversal.effort().saturating_add(wait), may_act.is_none());
        let is_due = |traversal: &Traversal| {
            traversal.effort() > due && traversal.depth() < DEEPEST_IN_TEAM / 2
                || is_unsure && traversal.accumulator.has_met_sum
        };
        if traversal.run(search, root, question, &is_due)? {
            return Ok(());
        }
        let may_act = *may_act.get_or_insert_with(|| search.context.may_act(position));
        if is_unsure && !may_act {
            traversal.turns = Turns::new(search.engine().budget.limits().host.now());
        }
        if traversal.effort() <= due {
            continue;
        }
        let limits = search.engine().budget.limits().clone();
        let threads = limits.affordable_threads(search.solver().threads.unwrap_or_else(|| limits.host.cores()));
        // A built-in game's parts go to its own solver, which has all the threads.
        let is_solved = matches!(question, Question::Value | Question::Wins(_, Convention::Normal))
            && search.table().position(root).is_some_and(|root| root.shortcuts().is_some());
        if threads == 1
            || is_solved
            // What alpha-beta visits depends on the bounds that others have found.
            || may_act && matches!(question, Question::Score(_))
            || traversal.accumulator.theory().method().is_serial
            || !search.context.may_have_helpers()
        {
            wait = u64::MAX;
            continue;
        }
        let before = traversal.effort();
        let was_wasteful =
            together(search, traversal, threads - 1, if may_act { Manner::Leading } else { manner }, root, question)?;
        // A ruleset in Rust lists all its moves at once, so finding the line of play again is too dear to do often.
        if was_wasteful && search.table().position(root).is_some() {
            wait = 2 * (traversal.effort() - start);
            continue;
        }
        if was_wasteful && !may_act && question == Question::Value {
            manner = if manner == Manner::Yielding { Manner::Relay } else { Manner::Yielding };
        }
        pause = if traversal.effort() - before < pause { 2 * pause } else { EFFORT_ALONE };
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
    search: &mut Search,
    traversal: &mut Traversal,
    count: usize,
    manner: Manner,
    root: Id,
    question: Question,
) -> Searched<bool> {
    let (team, limits, turns) =
        (Arc::<Team>::default(), search.engine().budget.limits().clone(), traversal.turns.clone());
    let is_due = |traversal: &Traversal| {
        if traversal.is_wasteful() {
            team.was_wasteful.store(true, Relaxed);
        }
        traversal.is_wasteful() || team.is_over.load(Relaxed) || traversal.depth() > DEEPEST_IN_TEAM
    };
    let (theory, reads_forms) = (traversal.accumulator.theory.clone(), search.solver().reads_forms.get());
    let helpers = Mutex::new((0..count).map(|_| search.context.helper()).collect::<Vec<_>>());
    let (readings, topic) = (Mutex::new(Vec::new()), traversal.checkpointer.as_ref().map(|it| it.checkpoints.clone()));
    let help = |_| {
        let (helper, _presence) = (helpers.lock().pop(), team.presence.read());
        // Each is dropped on its own thread, whose account its caches were charged to.
        limits.metered(|| {
            let Some(mut helper) = helper.filter(|_| !team.is_over.load(Relaxed)) else { return };
            helper.solver().reads_forms.set(reads_forms);
            speculate(&mut *helper, &team, |search| {
                search.with_traversal(|search, traversal| {
                    (traversal.turns, traversal.accumulator.theory) = (turns.clone(), theory.clone());
                    traversal.checkpointer = topic.clone().map(Checkpointer::new);
                    traversal.set_manner(search, if manner == Manner::Leading { Manner::Yielding } else { manner });
                    drop(traversal.run(search, root, question, &is_due));
                    team.is_over.store(true, Relaxed);
                });
            });
            readings.lock().extend(helper.readings());
        });
    };
    let mut done = Ok(());
    search.solver().team.replace(Some(team.clone()));
    traversal.set_manner(search, manner);
    limits.host.together(count, &help, &mut || {
        if manner == Manner::Leading {
            done = traversal.run(search, root, question, &is_due).map(drop);
        } else {
            speculate(search.context, &team, |search| drop(traversal.run(search, root, question, &is_due)));
            traversal.clear(search);
        }
        team.is_over.store(true, Relaxed);
    });
    traversal.set_manner(search, Manner::Alone);
    search.solver().team.take();
    search.context.note_readings(readings.into_inner());
    done.map(|()| team.was_wasteful.load(Relaxed))
}
