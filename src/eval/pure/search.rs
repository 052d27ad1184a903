//! Searching a user's ruleset. Its rules pause at an option that is not known yet, and go on when it is.
//!
//! Every thread searches the whole question over one table, and puts off the options that another is at. A position is
//! concluded only when all that one thread would have searched has been, so an error that one would meet is met by many.

use super::asking::ask;
use super::couples::Turns;
use super::light::{Light, Mark, Term};
use super::machine::{Cursor, Machine, Ran, Stop, make_room};
use super::program::{Program, Side};
use super::run::Pause;
use super::table::Id;
use super::tally::{Need, Progress, Question, Tally, Verdict};
use crate::budget::Halt;
use crate::eval::{Interpreter, Run, Value};
use crate::position::{MAX_GAME_LENGTH, Position};
use crate::theory::short::Game;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A search is tried on one thread for this many positions, so that small ones never pay for more.
const POSITIONS_ALONE: usize = 1000;
/// Each thread would hold its own copy of a longer line of play.
const DEEPEST_IN_COMPANY: usize = 5000;
const MOST_PUT_OFF: usize = 32;
/// After this many positions, a thread looks whether another has finished one of those on its line.
const POSITIONS_BETWEEN_GLANCES: usize = 64;

struct Frame {
    id: Id,
    /// The same, unless that is a couple.
    position: Id,
    question: Question,
    /// Where its rules go on from, until they have finished.
    rules: Option<Cursor>,
    /// The option that waits for the frame above.
    waiting: Option<(Side, Light)>,
    has_had_option: bool,
    /// The verdict on a winning move, which counts only after those before it, that were put off.
    later_win: Option<Verdict>,
    /// The next free register, the heap and the list of options put off, as they were before it.
    end: u32,
    mark: Mark,
    first_put_off: u32,
    /// That of the frame below.
    outer: Progress,
}

/// The line of play that one thread has reached.
#[derive(Default)]
pub struct Line {
    frames: Vec<Frame>,
    on_line: FxHashSet<Id>,
    put_off: Vec<(Side, Light)>,
    tally: Tally,
    positions: usize,
    turns: Turns,
}

#[derive(Clone, Copy, PartialEq)]
enum Company {
    /// Alone, until the search proves large.
    NotYet,
    Together,
    Alone,
}

struct Searcher<'a> {
    it: &'a mut Interpreter,
    program: &'a Program,
    machine: &'a mut Machine,
    line: &'a mut Line,
    company: Company,
}

impl Line {
    /// After a stop: how long the line was, and where it ended.
    pub fn deepest(&self) -> Option<(usize, Id)> {
        Some((self.frames.len(), self.frames.last()?.position))
    }

    /// Finds the answer, which is then in the position's record.
    pub fn search(
        &mut self,
        it: &mut Interpreter,
        program: &Program,
        machine: &mut Machine,
        root: Id,
        question: Question,
    ) -> Ran<()> {
        let (limits, floor) = (it.limits().clone(), machine.heap.mark());
        let mut attempt = |it: &mut Interpreter, machine: &mut Machine, company| {
            machine.heap.release(floor);
            Searcher { it, program, machine, line: self, company }.search(root, question)
        };
        match attempt(it, machine, Company::NotYet) {
            Err(Stop::Halt(Halt::Superseded)) => machine.heap.release(floor),
            answer => return answer,
        }
        let threads = limits.affordable_threads(it.solver.threads.unwrap_or_else(|| limits.host.cores()));
        if threads > 1 {
            let is_over = Arc::new(AtomicBool::new(false));
            machine.is_over = Some(is_over.clone());
            // Each engine is dropped on its own thread, whose account its caches were charged to.
            let helpers =
                Mutex::new((1..threads).map(|_| (it.engine.sibling(), machine.sibling())).collect::<Vec<_>>());
            let (language, options) = (it.language, it.options.clone());
            let help = |_| {
                let helper = helpers.lock().pop();
                limits.metered(|| {
                    let Some((engine, mut machine)) = helper else { return };
                    let (it, machine, line) =
                        (&mut Interpreter::over(language, engine), &mut machine, &mut Line::default());
                    (it.options, it.output.is_previewing, it.solver.threads) = (options.clone(), true, Some(1));
                    Searcher { it, program, machine, line, company: Company::Together }.search(root, question).ok();
                    is_over.store(true, Relaxed);
                });
            };
            limits.host.together(threads - 1, &help, &mut || {
                attempt(it, machine, Company::Together).ok();
                is_over.store(true, Relaxed);
            });
            machine.is_over = None;
        }
        // If any thread failed, this finds out whether one alone does, at the price of a line of play.
        attempt(it, machine, Company::Alone)
    }
}

impl Searcher<'_> {
    /// Takes turns at the two ways with sums. What stops one of them need not stop the other.
    fn search(&mut self, root: Id, question: Question) -> Ran<()> {
        let is_final = self.company == Company::NotYet || !self.machine.is_hasty;
        self.line.turns = Turns::new(self.it.limits().host.now(), is_final);
        #[cfg(test)]
        if self.it.options.only_couples {
            (self.line.turns.at_couples, self.line.turns.is_final) = (true, true);
        }
        self.line.tally.has_met_sum = false;
        loop {
            self.line.tally.makes_couples = self.line.turns.at_couples;
            let result = self.take_turn(root, question);
            let Line { turns, tally, .. } = &mut *self.line;
            match result {
                Err(Stop::TurnIsUp) => {}
                Err(Stop::GaveUp | Stop::Halt(Halt::TooManyOptions)) if tally.has_met_sum && !turns.is_final => {
                    turns.is_final = true;
                }
                _ => return result,
            }
            turns.change();
            while !self.line.frames.is_empty() {
                self.close();
            }
        }
    }

    fn take_turn(&mut self, root: Id, question: Question) -> Ran<()> {
        self.line.frames.drain(..).for_each(|frame| _ = self.line.on_line.remove(&frame.id));
        self.line.put_off.clear();
        self.line.tally.clear();
        self.line.positions = 0;
        self.machine.abandon_calls();
        if self.machine.memory.table.record(root).answers(&self.it.engine, question)? {
            return Ok(());
        }
        let mut result = self.open(root, question);
        while result.is_ok() && !self.line.frames.is_empty() {
            result = self.step();
        }
        if self.company == Company::Together {
            self.line.frames.iter().for_each(|frame| self.machine.memory.table.record(frame.id).set_busy(false));
        }
        result
    }

    /// Goes on with the last position, until it is concluded or one of its options cannot be settled.
    fn step(&mut self) -> Ran<()> {
        let Line { frames, put_off, tally, .. } = &mut *self.line;
        let (Some(frame), machine) = (frames.last_mut(), &mut *self.machine) else { return Ok(()) };
        let settle = |tally: &mut Tally, machine: &mut Machine, (side, option)| {
            tally.settle(&self.it.engine, &machine.heap, &mut machine.memory, side, option)
        };
        if let Some(option) = frame.waiting.take()
            && !settle(tally, machine, option)?
        {
            return self.attend_to(option, false);
        }
        let has_put_off = put_off.len() > frame.first_put_off as usize;
        if let Some(rules) = &mut frame.rules {
            if !(tally.progress.is_decided && machine.is_hasty)
                && let Pause::Offered(side, option) = machine.run(self.it, self.program, rules, tally)?
            {
                return self.attend_to((side, option), true);
            }
            frame.rules = None;
            if has_put_off {
                frame.later_win = tally.withhold_win();
            }
        }
        if has_put_off {
            frame.waiting = Some(put_off.remove(frame.first_put_off as usize));
            return Ok(());
        }
        if let Some(loss) = frame.later_win.filter(|_| !tally.progress.is_decided) {
            tally.hear(Side::Both, loss);
        }
        // The moves in a couple's game come last. They lead to other couples, to which nothing more is added.
        if let (Question::Wins(player, _), false) = (frame.question, tally.progress.is_decided)
            && let rest = std::mem::replace(&mut tally.progress.rest, Game::ZERO)
            && rest != Game::ZERO
        {
            for option in self.it.engine.options(rest, player)? {
                let couple = machine.memory.couple(&self.it.engine.budget, &machine.heap, frame.position, option)?;
                put_off.push((Side::Both, Light::Position(Term::new(couple, false))));
            }
            return Ok(());
        }
        tally.conclude(&self.it.engine, machine.memory.table.record(frame.id))?;
        self.close();
        Ok(())
    }

    /// Deals with what an option needs.
    fn attend_to(&mut self, (side, option): (Side, Light), is_new: bool) -> Ran<()> {
        let Line { frames, put_off, tally, .. } = &mut *self.line;
        let (Some(frame), Some(need)) = (frames.last_mut(), tally.need) else { return Err(Stop::GaveUp) };
        // The first move often wins, so all threads search it together.
        let may_wait =
            is_new && (std::mem::replace(&mut frame.has_had_option, true) || frame.question == Question::Value);
        match need {
            Need::Search(term, _)
                if self.company == Company::Together
                    && may_wait
                    && put_off.len() < frame.first_put_off as usize + MOST_PUT_OFF
                    && self.machine.memory.table.record(term.id()).is_busy() =>
            {
                tally.progress.floor = self.machine.heap.mark();
                put_off.push((side, option));
                Ok(())
            }
            Need::Search(term, question) => {
                frame.waiting = Some((side, option));
                self.open(term.id(), question)
            }
            Need::Winner(rest, player, convention) => {
                let heap = &self.machine.heap;
                let summands = if let Light::Sum(summands) = option { heap.get(summands) } else { &[option] };
                let heavy = summands.iter().filter(|&&summand| summand == option || matches!(summand, Light::Heavy(_)));
                let heavy = heavy.map(|&summand| heap.export(summand).filter(Value::is_short_game));
                let heavy = heavy.collect::<Option<Vec<_>>>().ok_or(Stop::GaveUp)?;
                let heavy =
                    ask(self.it, |it| heavy.iter().map(|summand| it.position(summand)).collect::<Run<Vec<_>>>())?;
                let position = Position::sum(heavy.into_iter().chain([Position::plain(rest)]));
                let wins = ask(self.it, |it| it.search(|search| search.wins(&position, player, convention)))?;
                tally.hear(side, Verdict { wins, is_even: position.is_impartial() });
                Ok(())
            }
            Need::Value(summand) => {
                let heap = &mut self.machine.heap;
                let value = heap.export(summand).filter(Value::is_short_game).ok_or(Stop::GaveUp)?;
                // The option is tried again with that summand's value in its place.
                let game = ask(self.it, |it| it.game(&value))?;
                let known = self.it.engine.as_small_nimber(game).map_or(Light::Game(game), Light::nimber);
                let replaced = |part: Light| if part == summand { known } else { part };
                let Light::Sum(summands) = option else {
                    frame.waiting = Some((side, known));
                    return Ok(());
                };
                let summands = heap.copy_of(summands);
                heap.items[summands.places()].iter_mut().for_each(|part| *part = replaced(*part));
                frame.waiting = Some((side, Light::Sum(summands)));
                Ok(())
            }
        }
    }

    fn open(&mut self, id: Id, question: Question) -> Ran<()> {
        let Line { turns, tally, frames, .. } = &mut *self.line;
        if tally.has_met_sum && turns.is_up(frames.len(), || self.it.limits().host.now()) {
            return Err(Stop::TurnIsUp);
        }
        self.line.positions += 1;
        match self.company {
            Company::NotYet if self.line.positions > POSITIONS_ALONE => return Err(Halt::Superseded.into()),
            Company::Together if self.line.frames.len() > DEEPEST_IN_COMPANY => return Err(Stop::GaveUp),
            Company::Together => {
                if self.line.positions.is_multiple_of(POSITIONS_BETWEEN_GLANCES) && self.skip_ahead()? {
                    return Ok(());
                }
                self.machine.memory.table.record(id).set_busy(true);
            }
            _ => {}
        }
        let (Line { frames, put_off, tally, on_line, .. }, machine) = (&mut *self.line, &mut *self.machine);
        let budget = &self.it.engine.budget;
        if frames.len() >= MAX_GAME_LENGTH || on_line.contains(&id) {
            return Err(Halt::GameTooLong.into());
        }
        if on_line.len() == on_line.capacity() {
            budget.reserve(4 * size_of::<Id>() * on_line.len())?;
        }
        budget.count_position();
        budget.spend(16)?;
        make_room(budget, frames, 1)?;
        let base = frames.last().map_or(0, |frame| frame.end as usize);
        let (mark, (position, rest)) = (machine.heap.mark(), machine.memory.uncouple(&mut machine.heap, id));
        let (rules, waiting, end, is_symmetric) = if rest == Game::ZERO || tally.makes_couples {
            let rules = machine.start_rules(budget, self.program, position, base)?;
            let routine = &self.program.routines[usize::from(rules.routine)];
            let is_even = rest == Game::ZERO || self.it.engine.as_small_nimber(rest).is_some();
            (Some(rules), None, base + routine.registers, routine.is_symmetric && is_even)
        } else {
            (None, Some((Side::Same, Light::Position(Term::new(position, false)))), base, false)
        };
        on_line.insert(id);
        frames.push(Frame {
            id,
            position,
            question,
            rules,
            waiting,
            has_had_option: false,
            later_win: None,
            end: end as u32,
            mark,
            first_put_off: put_off.len() as u32,
            outer: tally.begin(question, rest, is_symmetric),
        });
        Ok(())
    }

    fn close(&mut self) {
        let Some(frame) = self.line.frames.pop() else { return };
        if self.company == Company::Together {
            self.machine.memory.table.record(frame.id).set_busy(false);
        }
        self.line.on_line.remove(&frame.id);
        self.line.tally.resume(frame.outer);
        self.line.put_off.truncate(frame.first_put_off as usize);
        self.machine.heap.release(frame.mark);
    }

    /// Leaves the first position on the line that another thread has finished, if there is one.
    fn skip_ahead(&mut self) -> Ran<bool> {
        for depth in 0..self.line.frames.len().min(4 * POSITIONS_BETWEEN_GLANCES) {
            let Frame { id, question, .. } = self.line.frames[depth];
            if self.machine.memory.table.record(id).answers(&self.it.engine, question)? {
                (depth..self.line.frames.len()).for_each(|_| self.close());
                return Ok(true);
            }
        }
        Ok(false)
    }
}
