//! A second, faster way to run users' rulesets and recursive functions, for code that only computes.
//!
//! It never reports anything. At an error, an effect or a construct that it lacks, it gives up, and the interpreter
//! starts again on the question; as nothing has been done that could be noticed, the result is the interpreter's own.
//! What it has no quick way to do on [`Light`] values it asks of an interpreter in which effects are errors.

mod asking;
mod chart;
mod compile;
mod couples;
mod exchange;
pub mod graphs;
mod keys;
pub mod light;
mod machine;
mod memory;
mod operators;
mod program;
mod run;
mod search;
mod table;
mod tally;

use super::function::{Closure, MAX_CALL_DEPTH};
use super::memo::RULESETS;
use super::{Interpreter, Value, retired};
use crate::budget::{Cache, Halt};
use crate::position::{Convention, Position, RUNAWAY_DEPTH, Searched, Trouble};
use crate::theory::short::{Game, Player};
use exchange::{Allowance, holds, holds_code};
use light::{Light, Mark};
use machine::{Cursor, Machine, Ran, Stop};
use memory::Memory;
use parking_lot::Mutex;
use program::Program;
use run::Pause;
use rustc_hash::FxHashMap;
use search::Line;
use std::sync::Arc;
use table::Id;
use tally::{Question, Tally};

pub(super) use chart::chart;
pub use program::{Purity, Quick};

/// A longer argument stays heavy, so that the keys which mention it are short.
const ARGUMENT: Allowance = Allowance { items: 100, adopts_graphs: true };
/// A routine that has given up so often is not tried again until the next statement.
const TRIES: u8 = 3;
const MOST_DEBT: usize = 200_000;
const STEPS_TO_COMPILE: usize = 5000;
/// What a call that is left to the interpreter pays off.
const STEPS_TO_INTERPRET: usize = 50;
/// Closures that are made in a loop would otherwise pile up.
const MOST_ROUTINES: usize = 2000;
/// Larger buffers are given back after a question.
const KEPT_BETWEEN_QUESTIONS: usize = 1 << 14;

/// The code and the results of the closures that share a channel of [`super::memo`].
#[derive(Default)]
struct Workshop {
    epoch: u64,
    program: Program,
    machine: Machine,
    line: Line,
    numbering: chart::Numbering,
    /// The end of the constants.
    floor: Mark,
    /// Whether it has been used since the last tidying.
    is_recent: bool,
}

/// The workshops that are not at work, by channel and by whether they are for misère play.
#[derive(Default)]
struct Idle(Mutex<FxHashMap<(usize, bool), Box<Workshop>>>);

impl Cache for Idle {
    fn shed(&self) -> usize {
        drop(self.0.try_lock().map(|mut workshops| std::mem::take(&mut *workshops)));
        0
    }
}

/// How a function has fared in the statement in hand.
#[derive(Default)]
struct Standing {
    failures: u8,
    /// What compiling it has cost, in steps, less the steps that it has run. Names that keep changing run this up.
    debt: usize,
}

#[derive(Default)]
pub struct Workshops {
    idle: Option<Arc<Idle>>,
    /// By the address of the function.
    standings: FxHashMap<usize, Standing>,
    #[cfg(test)]
    pub answers: usize,
}

impl Workshops {
    pub fn begin_statement(&mut self) {
        self.standings.clear();
    }

    /// Positions' values are games. Functions' results stay while they are in use, as they do in the interpreter.
    pub fn tidy(&mut self) {
        let may_stay = |channel: usize, Workshop { machine, program, is_recent, .. }: &mut Workshop| {
            let constants = program.routines.iter().flat_map(|routine| &routine.template).chain(&machine.heap.items);
            let holds_games = machine.memory.key.has_held_games || { constants }.any(|it| matches!(it, Light::Game(_)));
            let holds_values = machine.heap.has_heavies() || machine.memory.table.has_heavies();
            std::mem::take(is_recent) && channel != RULESETS && !holds_games && !holds_values
        };
        self.idle.iter().for_each(|idle| idle.0.lock().retain(|&(channel, _), workshop| may_stay(channel, workshop)));
    }
}

impl Workshop {
    /// Links the closure, and puts its arguments in the first registers. Gives its number.
    fn prepare(&mut self, it: &mut Interpreter, closure: &Arc<Closure>, arguments: &[Value]) -> Ran<u16> {
        let Workshop { program, machine, .. } = self;
        let mut number = |closure| program.number(closure).ok_or(Stop::GaveUp);
        let root = number(closure)?;
        let functions = arguments.iter().filter_map(Value::as_closure).map(number).collect::<Ran<Vec<_>>>()?;
        machine.heap.release(self.floor);
        if program.compiled < program.routines.len() {
            compile::link(it, program, &mut machine.heap)?;
            machine.memory.habits.resize_with(program.routines.len(), Default::default);
            self.floor = machine.heap.mark();
        }
        machine.is_hasty =
            !functions.iter().chain([&root]).any(|&number| program.routines[usize::from(number)].may_act);
        machine.most_callers = MAX_CALL_DEPTH.saturating_sub(it.frames.depth);
        machine.widen(&it.engine.budget, arguments.len())?;
        for (place, (argument, parameter)) in arguments.iter().zip(&closure.function.parameters).enumerate() {
            machine.registers[place] = match argument {
                Value::Unset if parameter.default.is_some() => Light::Unset,
                Value::Function(closure) => Light::Function(program.number(closure).ok_or(Stop::GaveUp)?.into()),
                Value::Unset | Value::Unanswered | Value::Builtin(_) => return Err(Stop::GaveUp),
                _ if argument.may_hold_functions()
                    && machine.memory.table.known_heavy(argument).is_none()
                    && holds_code(argument) =>
                {
                    return Err(Stop::GaveUp);
                }
                _ => machine.heap.import(argument, ARGUMENT),
            };
        }
        Ok(root)
    }

    /// The position that a record stands for.
    fn position(&mut self, id: Id) -> Option<Position> {
        let Machine { memory: Memory { key, table, .. }, heap, .. } = &mut self.machine;
        let routine = &self.program.routines[key.open(table, id)];
        let arguments = (0..routine.parameters).map(|_| key.read(heap, table).and_then(|it| heap.export(it)));
        Some(super::scripted::Scripted::position(routine.closure.upgrade()?, arguments.collect::<Option<_>>()?))
    }

    fn clear_up(&mut self) {
        let machine = &mut self.machine;
        machine.heap.release(self.floor);
        if machine.registers.len().max(machine.heap.items.capacity()) > KEPT_BETWEEN_QUESTIONS {
            (machine.registers, machine.callers, machine.gathered, self.line) = Default::default();
            machine.heap.items.shrink_to(KEPT_BETWEEN_QUESTIONS);
            machine.heap.bytes.shrink_to(KEPT_BETWEEN_QUESTIONS);
        }
    }
}

/// Does some work on a call of the closure. `None` if the interpreter must do it.
fn attempt<T>(
    it: &mut Interpreter,
    channel: usize,
    closure: &Arc<Closure>,
    arguments: &[Value],
    work: impl FnOnce(&mut Interpreter, &mut Workshop, u16) -> Ran<T>,
) -> Result<Option<T>, Halt> {
    let address = Arc::as_ptr(&closure.function).addr();
    let standing = it.workshops.standings.entry(address).or_default();
    standing.debt = standing.debt.saturating_sub(STEPS_TO_INTERPRET);
    if standing.failures >= TRIES
        || standing.debt > MOST_DEBT
        || retired::era(it).or(closure.retired.get().map(|_| closure)).is_some()
        || !it.options.compiles()
    {
        return Ok(None);
    }
    let idle = it.workshops.idle.get_or_insert_with(|| {
        let idle = Arc::<Idle>::default();
        it.engine.budget.limits().register(Arc::<Idle>::downgrade(&idle));
        idle
    });
    let reads_forms = channel == RULESETS && it.solver.reads_forms.get();
    let (known, epoch) = (idle.0.lock().remove(&(channel, reads_forms)), it.watch.epoch(channel));
    let known = known.filter(|known| known.epoch == epoch && known.program.routines.len() < MOST_ROUTINES);
    let mut workshop = known.unwrap_or_else(|| Workshop { epoch, ..Workshop::default() }.into());
    workshop.machine.heap.keeps_zeros = reads_forms;
    let (was_previewing, effects) = (std::mem::replace(&mut it.output.is_previewing, true), it.output.effects);
    let outer = it.watch.enter(channel);
    let (routines, toil, steps) = (workshop.program.compiled, workshop.machine.heap.toil(), workshop.machine.steps());
    let number = workshop.prepare(it, closure, arguments);
    let cost = match workshop.program.compiled - routines {
        0 => 0,
        routines => routines * STEPS_TO_COMPILE + workshop.machine.heap.toil().wrapping_sub(toil) / size_of::<Light>(),
    };
    workshop.machine.forgive_toil();
    let is_sound = !matches!(number, Err(Stop::Halt(_)));
    let result = number.and_then(|number| work(it, &mut workshop, number));
    it.watch.leave(outer);
    (it.output.is_previewing, it.output.effects) = (was_previewing, effects);
    let standing = it.workshops.standings.entry(address).or_default();
    standing.debt = standing.debt.saturating_add(cost).saturating_sub(workshop.machine.steps().wrapping_sub(steps));
    // The interpreter can shed a part of what it knows, and tells why play does not end.
    let is_too_large = matches!(result, Err(Stop::Halt(Halt::Memory | Halt::GameTooLong)));
    standing.failures = if is_too_large { TRIES } else { standing.failures + u8::from(result.is_err()) };
    if is_sound && !is_too_large {
        workshop.is_recent = true;
        workshop.clear_up();
        it.workshops.idle.as_ref().map(|idle| idle.0.lock().insert((channel, reads_forms), workshop));
    }
    #[cfg(test)]
    (it.workshops.answers += usize::from(result.is_ok()));
    match result {
        Err(Stop::Halt(halt)) if !is_too_large => Err(halt),
        _ => Ok(result.ok()),
    }
}

/// The result of a function that remembers its results on `channel`.
pub fn call(
    it: &mut Interpreter,
    channel: usize,
    closure: &Arc<Closure>,
    arguments: &[Value],
) -> Result<Option<Value>, Halt> {
    attempt(it, channel, closure, arguments, |it, Workshop { program, machine, .. }, number| {
        machine.abandon_calls();
        machine.memory.habits[usize::from(number)].remembers = true;
        let mut at = Cursor { routine: Cursor::OUTSIDE, next: 0, base: 0, mark: Mark::default() };
        let result = match machine.call(it, program, &mut at, 0, number, 0)? {
            Some(remembered) => Pause::Returned(remembered),
            None => machine.run(it, program, &mut at, &mut Tally::default())?,
        };
        let Pause::Returned(result) = result else { return Err(Stop::GaveUp) };
        // A position carries the provenance of its parts, which is not followed here.
        let has_no_position = |result: &Value| !holds(result, |part| matches!(part, Value::Position(..)));
        machine.heap.export(result).filter(has_no_position).ok_or(Stop::GaveUp)
    })
}

fn search<T>(
    it: &mut Interpreter,
    closure: &Arc<Closure>,
    arguments: &[Value],
    rest: Game,
    question: Question,
    read: impl FnOnce(&Interpreter, table::Record) -> Result<Option<T>, Halt>,
) -> Searched<Option<T>> {
    let mut runaway = None;
    let answer = attempt(it, RULESETS, closure, arguments, |it, workshop, number| {
        let Workshop { program, machine, line, .. } = workshop;
        let root = machine.memory.record_of(
            &it.engine.budget,
            &machine.heap,
            number.into(),
            &machine.registers[..arguments.len()],
        )?;
        let root = machine.memory.couple(&it.engine.budget, &machine.heap, root, rest)?;
        let searched = line.search(it, program, machine, root, question);
        if let (Err(Stop::Halt(_)), Some((depth @ RUNAWAY_DEPTH.., id))) = (searched, line.deepest()) {
            runaway = workshop.position(id).map(|position| (depth, position));
        }
        searched?;
        read(it, workshop.machine.memory.table.record(root))?.ok_or(Stop::GaveUp)
    });
    answer.map_err(|halt| runaway.map_or(halt.into(), |(depth, position)| Trouble::Runaway(halt, depth, position)))
}

/// The value of a ruleset's position.
pub(super) fn value(it: &mut Interpreter, closure: &Arc<Closure>, arguments: &[Value]) -> Searched<Option<Game>> {
    search(it, closure, arguments, Game::ZERO, Question::Value, |it, record| {
        record.worth().map(|worth| worth.game(&it.engine)).transpose()
    })
}

/// Whether the player wins it plus `rest`, moving first.
pub(super) fn wins(
    it: &mut Interpreter,
    closure: &Arc<Closure>,
    arguments: &[Value],
    rest: Game,
    player: Player,
    convention: Convention,
) -> Searched<Option<bool>> {
    search(it, closure, arguments, rest, Question::Wins(player, convention), |it, record| {
        Ok(record.verdict(&it.engine, player, convention)?.map(|verdict| verdict.wins))
    })
}
