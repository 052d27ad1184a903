//! A depth-first search on one thread, with its line of play on the heap.
//!
//! Among other threads it puts off the options that one of them is at. A position is concluded only when all that a lone
//! thread would have searched has been, so what the table has never depends on who found it.

use super::couples::Turns;
use super::misere::SumMoves;
use super::positions::Meaning;
use super::table::Id;
use super::tally::{IS_BUSY, IS_CLAIMED, Parts, Progress, Question, Tally, Verdict};
use crate::budget::Halt;
use crate::diagnostic::Severity;
use crate::eval::bytecode::Side;
use crate::eval::machine::{Fiber, Pause};
use crate::eval::{Failure, Interpreter, Run, Value, retired, scripted};
use crate::position::MAX_GAME_LENGTH;
use crate::theory::short::Game;

const MOST_PUT_OFF: usize = 32;
/// A position of fewer steps is not worth handing to another thread.
const STEPS_WORTH_SHARING: u64 = 256;
/// How often a thread in a relay looks at the position that it waits for, before it counts the wait as waste.
const LOOKS: usize = 1 << 14;
/// After this many positions, a thread looks whether another has finished one of those on its line.
const POSITIONS_BETWEEN_GLANCES: usize = 64;

/// Where a position's options come from.
enum Source {
    /// The top frame of the fiber, which runs the ruleset at this place.
    Rules(usize),
    Sum(Box<SumMoves>),
    Spent,
}

struct Frame {
    id: Id,
    /// The same, unless that is a couple.
    position: Id,
    question: Question,
    source: Source,
    /// Whether the last of the options that are kept is this position's, and waits for the frame above.
    is_waiting: bool,
    has_had_option: bool,
    has_claim: bool,
    /// The verdict on a winning move, which counts only after those before it, that were put off.
    later_win: Option<Verdict>,
    first_kept: u32,
    /// That of the frame below.
    outer: Progress,
}

/// How a thread treats the others.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Manner {
    #[default]
    Alone,
    /// It shows where it is, but keeps to the order of a lone thread.
    Leading,
    /// It puts off the positions that are on another's line.
    Yielding,
    /// It keeps to the same line as the others, and takes the last position that none is at. This suits positions that each
    /// wait for the one before, as a heap's do.
    Relay,
}

#[derive(Default)]
pub struct Line {
    frames: Vec<Frame>,
    fiber: Fiber,
    /// The options that have been put off, or that wait.
    kept: Vec<(Side, Parts)>,
    pub tally: Tally,
    pub turns: Turns,
    positions: usize,
    /// The thread's count of steps, lately and at its last claim.
    steps: [u64; 2],
    /// Among other threads: the positions that it has concluded, and the times that it need not have been there.
    shared: [usize; 2],
    manner: Manner,
    /// The count of effects when it began to yield. One that has been refused since must not be lost in a result.
    effects: u64,
}

impl Interpreter {
    /// Starts the rules of a position on top of the fiber.
    #[inline]
    pub(super) fn start_rules(
        &mut self,
        fiber: &mut Fiber,
        rules: usize,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Run<()> {
        let handle = fiber.hold(&self.positions().rules[rules].handle);
        self.count_position(&handle.closure().function);
        self.engine.budget.spend(16)?;
        Ok(fiber.start(self, handle, arguments)?)
    }

    /// Runs them until they offer an option that the tally cannot settle.
    #[inline]
    pub(super) fn resume_rules(&mut self, fiber: &mut Fiber, rules: usize, tally: &mut Tally) -> Run<Pause> {
        let rules = &self.positions().rules[rules];
        match scripted::era_of(rules.handle.closure(), rules.era.as_ref()).cloned() {
            None if self.frames.era.is_none() => fiber.run(self, Some(tally)),
            era => retired::in_era(self, era.as_ref(), |it| fiber.run(it, Some(tally))),
        }
    }

    /// An error in the rules of this record, with its place in the trace.
    #[cold]
    pub(super) fn in_rules(&mut self, id: Id, failure: Failure) -> Failure {
        let position = self.position_of(id).ok();
        match position.as_ref().and_then(|position| position.rules::<scripted::Scripted>()) {
            Some(scripted) => scripted.blamed(self, failure),
            None => failure,
        }
    }
}

impl Line {
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn deepest(&self) -> Option<Id> {
        Some(self.frames.last()?.position)
    }

    pub fn set_manner(&mut self, it: &mut Interpreter, manner: Manner) {
        (self.manner, self.effects, self.shared) = (manner, it.output.effects, [0, 0]);
        self.steps[0] = it.engine.budget.steps();
        self.frames
            .iter()
            .for_each(|frame| _ = it.positions().table.record(frame.id).set(IS_BUSY, manner != Manner::Alone));
    }

    /// A measure of the work so far, in cheap positions.
    pub fn effort(&self) -> u64 {
        self.positions as u64 + self.steps[0] / 128
    }

    /// Whether the threads mostly do the same work, or wait for each other.
    pub fn is_wasteful(&self) -> bool {
        self.shared[1] > 12 + self.shared[0] / 4
    }

    pub fn clear(&mut self, it: &mut Interpreter) {
        while !self.frames.is_empty() {
            self.close(it);
        }
    }

    /// Goes on until the root's record has the answer, and says true, or until `is_due` says to take a break.
    pub fn run(
        &mut self,
        it: &mut Interpreter,
        root: Id,
        question: Question,
        is_due: &dyn Fn(&Line) -> bool,
    ) -> Run<bool> {
        loop {
            let (engine, record) = it.engine_and_record(root);
            if self.frames.is_empty() && record.answers(engine, question)? {
                return Ok(true);
            }
            self.tally.makes_couples = self.turns.at_couples;
            let mut done = if self.frames.is_empty() { self.open(it, root, question) } else { Ok(()) };
            while done.is_ok() && !self.frames.is_empty() {
                let (positions, depth, wasted) = (self.positions, self.frames.len(), self.shared[1]);
                done = self.step(it);
                if (positions, depth, wasted) == (self.positions, self.frames.len(), self.shared[1]) || done.is_err() {
                    continue;
                }
                self.steps[0] = it.engine.budget.steps();
                if !self.frames.is_empty() && is_due(self) {
                    return Ok(false);
                } else if positions != self.positions
                    && self.tally.has_met_sum
                    && self.turns.is_up(self.frames.len(), || it.limits().host.now())
                {
                    self.clear(it);
                }
            }
            if let Err(failure) = done {
                if !self.tally.has_met_sum || !self.turns.give_way(&failure) {
                    return Err(failure);
                }
                self.clear(it);
            }
        }
    }

    /// Goes on with the last position, until it is concluded or one of its options cannot be settled.
    #[inline]
    fn step(&mut self, it: &mut Interpreter) -> Run<()> {
        if self.manner == Manner::Relay && !self.claim(it) {
            return Ok(());
        }
        let Line { frames, kept, tally, fiber, .. } = self;
        let Some(frame) = frames.last_mut() else { return Ok(()) };
        if std::mem::take(&mut frame.is_waiting)
            && let Some((side, option)) = kept.last()
        {
            if let Some((id, question)) = tally.settle(it, *side, option)? {
                frame.is_waiting = true;
                return self.open(it, id, question);
            }
            kept.pop();
        }
        let has_put_off = kept.len() > frame.first_kept as usize;
        while !matches!(frame.source, Source::Spent) {
            let Some((side, option)) = frame.next_option(it, fiber, tally)? else {
                if let Source::Rules(rules) = std::mem::replace(&mut frame.source, Source::Spent) {
                    fiber.pop();
                    if tally.progress.integers.are_suspect() {
                        scripted::warn_of_numbers(it.positions().rules[rules].handle.closure().clone(), it);
                    }
                }
                frame.later_win = if has_put_off { tally.withhold_win() } else { None };
                break;
            };
            let Some((id, question)) = tally.settle(it, side, &option)? else { continue };
            // The first move often wins, so all threads search it together.
            let may_wait = std::mem::replace(&mut frame.has_had_option, true) || frame.question == Question::Value;
            let may_wait = may_wait && kept.len() < frame.first_kept as usize + MOST_PUT_OFF;
            let taken = match self.manner {
                Manner::Yielding => IS_BUSY,
                Manner::Relay => IS_CLAIMED,
                _ => 0,
            };
            it.engine.budget.reserve_growth(kept.len(), kept.capacity(), 1, size_of::<Parts>())?;
            kept.push((side, option));
            frame.is_waiting = !(may_wait && it.positions().table.record(id).has(taken));
            return if frame.is_waiting { self.open(it, id, question) } else { Ok(()) };
        }
        if has_put_off && !tally.progress.is_decided {
            kept[frame.first_kept as usize..].rotate_left(1);
            frame.is_waiting = true;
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
            for option in it.engine.options(rest, player)? {
                kept.push((Side::Both, Parts::of(it.couple(frame.position, option)?.into())));
            }
            return Ok(());
        }
        if it.is_speculating && it.output.effects != self.effects {
            it.work_alone()?;
        }
        let (engine, record) = it.engine_and_record(frame.id);
        if self.manner != Manner::Alone {
            let is_slight = frame.has_claim && engine.budget.steps() < self.steps[1] + STEPS_WORTH_SHARING;
            self.shared[usize::from(is_slight || record.answers(engine, frame.question)?)] += 1;
        }
        tally.conclude(engine, record)?;
        self.close(it);
        Ok(())
    }

    /// Claims the last position, or else leaves it to the thread that has, and says false.
    fn claim(&mut self, it: &mut Interpreter) -> bool {
        let [.., outer, frame] = &mut self.frames[..] else { return true };
        if frame.has_claim || (outer.question, frame.question) != (Question::Value, Question::Value) {
            return true;
        }
        self.steps[1] = it.engine.budget.steps();
        let record = it.positions().table.record(frame.id);
        frame.has_claim = record.worth().is_none() && record.set(IS_CLAIMED, true);
        if frame.has_claim {
            return true;
        }
        outer.is_waiting = record.worth().is_some();
        self.close(it);
        false
    }

    fn open(&mut self, it: &mut Interpreter, id: Id, question: Question) -> Run<()> {
        if let (Manner::Relay, Some(frame)) = (self.manner, self.frames.last_mut()) {
            let record = it.positions().table.record(id);
            if record.has(IS_CLAIMED) {
                self.shared[1] +=
                    usize::from((0..LOOKS).inspect(|_| std::hint::spin_loop()).all(|_| record.has(IS_CLAIMED)));
                return Ok(it.engine.budget.tick()?);
            } else if std::mem::take(&mut frame.has_claim) {
                it.positions().table.record(frame.id).set(IS_CLAIMED, false);
            }
        }
        self.positions += 1;
        if self.manner == Manner::Yielding
            && self.positions.is_multiple_of(POSITIONS_BETWEEN_GLANCES)
            && self.skip_ahead(it)?
        {
            return Ok(());
        }
        let path = &it.positions().path;
        if let Some(start) = path.get_index_of(&(id, question)) {
            let records: Vec<Id> = path[start..].iter().map(|step| step.0).collect();
            return it.cycle(&records);
        } else if path.len() >= MAX_GAME_LENGTH {
            return Err(Halt::GameTooLong.into());
        }
        it.engine.budget.reserve_growth(self.frames.len(), self.frames.capacity(), 1, size_of::<Frame>() + 32)?;
        let (position, rest, meaning) = match it.meaning(id)? {
            Meaning::Couple(position, rest) => (position, rest, it.meaning(position)?),
            meaning => (id, Game::ZERO, meaning),
        };
        let (first_kept, mut verdict) = (self.kept.len() as u32, None);
        let (source, is_symmetric) = match meaning {
            Meaning::Rules(..) if rest != Game::ZERO && !self.tally.makes_couples => {
                self.kept.push((Side::Same, Parts::of(position.into())));
                (Source::Spent, false)
            }
            Meaning::Rules(rules, arguments) => {
                it.start_rules(&mut self.fiber, rules, arguments)?;
                let is_even = rest == Game::ZERO || it.engine.as_small_nimber(rest).is_some();
                (Source::Rules(rules), is_even && it.positions().rules[rules].handle.closure().is_symmetric())
            }
            Meaning::Sum(terms) if let Some(moves) = SumMoves::new(it, &terms)? => {
                let is_symmetric = moves.is_symmetric;
                (Source::Sum(moves), is_symmetric)
            }
            _ => {
                verdict = Some(it.position_of(id).and_then(|position| Verdict::on(it, &position, question))?);
                (Source::Spent, true)
            }
        };
        it.positions().path.insert((id, question));
        if self.manner != Manner::Alone {
            it.positions().table.record(id).set(IS_BUSY, true);
        }
        let (outer, (is_waiting, has_had_option, has_claim, later_win)) =
            (self.tally.begin(question, rest, is_symmetric), Default::default());
        verdict.into_iter().for_each(|verdict| self.tally.hear(Side::Same, verdict));
        self.frames.push(Frame {
            id,
            position,
            question,
            source,
            is_waiting,
            has_had_option,
            has_claim,
            later_win,
            first_kept,
            outer,
        });
        Ok(())
    }

    #[inline]
    fn close(&mut self, it: &mut Interpreter) {
        let Some(frame) = self.frames.pop() else { return };
        if let Source::Rules(_) = frame.source {
            self.fiber.pop();
        }
        if self.manner != Manner::Alone {
            it.positions()
                .table
                .record(frame.id)
                .set(if frame.has_claim { IS_BUSY | IS_CLAIMED } else { IS_BUSY }, false);
        }
        it.positions().path.pop();
        self.tally.resume(frame.outer);
        self.kept.truncate(frame.first_kept as usize);
    }

    /// Leaves the first position on the line that another thread has finished, if there is one.
    fn skip_ahead(&mut self, it: &mut Interpreter) -> Run<bool> {
        for depth in 0..self.frames.len().min(4 * POSITIONS_BETWEEN_GLANCES) {
            let (engine, record) = it.engine_and_record(self.frames[depth].id);
            if record.answers(engine, self.frames[depth].question)? {
                (depth..self.frames.len()).for_each(|_| self.close(it));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it is small enough to keep for the next question.
    pub fn is_modest(&self) -> bool {
        self.frames.capacity().max(self.kept.capacity()) <= 1 << 12
    }
}

impl Frame {
    /// The next option that the rules could not settle for themselves, while one could still matter.
    #[inline]
    fn next_option(
        &mut self,
        it: &mut Interpreter,
        fiber: &mut Fiber,
        tally: &mut Tally,
    ) -> Run<Option<(Side, Parts)>> {
        let is_decided = tally.progress.is_decided;
        match (&mut self.source, self.question) {
            // After a win, options that are all integers are still looked through, for the sake of a warning.
            (&mut Source::Rules(rules), _) if !is_decided || tally.progress.integers.are_all() => {
                let offered = it.resume_rules(fiber, rules, tally).and_then(|pause| match pause {
                    Pause::Offered(side, option) => {
                        tally.progress.integers.note(side, &option.0);
                        scripted::check_option(side, &option.0).map(|()| Some((side, option)))
                    }
                    _ => Ok(None),
                });
                match offered {
                    Ok(Some((side, _))) if is_decided => Ok(Some((side, Parts::default()))),
                    Ok(offered) => {
                        offered.map(|(side, option)| Ok((side, Parts::new(it, option, self.question)?))).transpose()
                    }
                    Err(failure)
                        if is_decided
                            && failure.is(Severity::Error)
                            && !failure.is_about(crate::diagnostic::Subject::Effect) =>
                    {
                        tally.progress.integers.note(Side::Both, &Value::Nothing);
                        Ok(None)
                    }
                    Err(failure) => Err(it.in_rules(self.position, failure)),
                }
            }
            (Source::Sum(moves), Question::Wins(player, _)) if !is_decided => {
                Ok(moves.next(it, player)?.map(|option| (Side::Both, Parts::of(option))))
            }
            _ => Ok(None),
        }
    }
}
