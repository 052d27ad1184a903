//! The one traversal: a memoised depth-first search on one thread, with its line of play on the heap.
//!
//! Among other threads it puts off the options that one of them is at. A position is concluded only when all that a lone
//! thread would have searched has been, so what the table has never depends on who found it.

use super::accumulator::{Accumulator, Parts, Progress, Question};
use super::checkpoints::Checkpointer;
use super::normal::dovetailing::Turns;
use super::scoring::Score;
use super::sources::{Listed, Source, SumMoves};
use super::table::{IS_BUSY, IS_CLAIMED, Id, Meaning, Term, Verdict};
use super::{
    Convention, Generator, MAX_GAME_LENGTH, Nature, Position, Search, Searched, Side, Theory, Trouble, Word, scheduler,
};
use crate::platform::budget::Halt;
use crate::theory::short::{Game, Player};
use std::sync::Arc;

const MOST_PUT_OFF: usize = 32;
/// A traversal with room for more frames is not kept for the next question.
const MOST_KEPT: usize = 1 << 12;
/// A position of fewer steps is not worth handing to another thread.
const STEPS_WORTH_SHARING: u64 = 256;
/// How often a thread in a relay looks at the position that it waits for, before it counts the wait as waste.
const LOOKS: usize = 1 << 14;
/// After this many positions, a thread looks whether another has finished one of those on its line.
const POSITIONS_BETWEEN_GLANCES: usize = 64;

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

pub struct Traversal {
    frames: Vec<Frame>,
    pub generator: Box<dyn Generator>,
    /// The options that have been put off, or that wait.
    kept: Vec<(Side, Parts)>,
    pub accumulator: Accumulator,
    pub turns: Turns,
    pub checkpointer: Option<Checkpointer>,
    positions: usize,
    /// The thread's count of steps, lately and at its last claim.
    steps: [u64; 2],
    /// Among other threads: the positions that it has concluded, and the times that it need not have been there.
    shared: [usize; 2],
    manner: Manner,
    /// The count of effects when it began to yield. One that has been refused since must not be lost in a result.
    effects: u64,
}

impl Search<'_> {
    /// The value of a position in a theory. With a `mover`, the players take turns, and only the mover's options count.
    pub fn evaluate(&mut self, theory: impl Theory, position: &Position, mover: Option<Player>) -> Searched<Word> {
        Ok(self.solve(position, Question::Of(0, mover), Some(Arc::new(theory)))?.0)
    }

    /// The value or the verdict. The position is settled as an option would be, by searching whatever that needs.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        question: Question,
        theory: Option<Arc<dyn Theory>>,
    ) -> Searched<(Word, Verdict)> {
        self.with_table(true, |search| {
            let question = match (question, &theory) {
                (Question::Of(_, mover), Some(theory)) => Question::Of(search.table().theory_number(theory), mover),
                _ => question,
            };
            search.checkpointed(position, (question, theory.as_deref()), |search| {
                search.with_traversal(|search, traversal| {
                    traversal.accumulator.theory.clone_from(&theory);
                    search.settle_whole(traversal, position, question)
                })
            })
        })
    }

    fn settle_whole(
        &mut self,
        traversal: &mut Traversal,
        position: &Position,
        question: Question,
    ) -> Searched<(Word, Verdict)> {
        let mut whole = Parts::from(position.clone());
        traversal.accumulator.begin(question, Game::ZERO, false);
        loop {
            traversal.accumulator.makes_couples = true;
            let Some((id, question)) = traversal.accumulator.settle(self, Side::Same, &mut whole)? else { break };
            scheduler::search(self, traversal, position, id, question)?;
        }
        let value = if let Question::Wins(..) = question { 0 } else { traversal.accumulator.value(self.engine())? };
        Ok((value, traversal.accumulator.progress.verdict))
    }

    /// Lends a traversal that is at no position.
    pub(super) fn with_traversal<T>(&mut self, work: impl FnOnce(&mut Self, &mut Traversal) -> T) -> T {
        let mut traversal = self.table().spares.pop().unwrap_or_else(|| {
            let (frames, kept, accumulator, turns, positions, steps, shared, manner, effects) = Default::default();
            let generator = self.context.generator();
            Box::new(Traversal {
                frames,
                generator,
                kept,
                accumulator,
                turns,
                checkpointer: None,
                positions,
                steps,
                shared,
                manner,
                effects,
            })
        });
        let done = work(self, &mut traversal);
        traversal.clear(self);
        traversal.accumulator.reset();
        traversal.checkpointer = None;
        let table = self.table();
        if traversal.frames.capacity().max(traversal.kept.capacity()) <= MOST_KEPT {
            table.spares.push(traversal);
        } else {
            table.path.shrink_to(MOST_KEPT);
        }
        done
    }
}

impl Traversal {
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn deepest(&self) -> Option<Id> {
        Some(self.frames.last()?.position)
    }

    pub fn set_manner(&mut self, search: &mut Search, manner: Manner) {
        (self.manner, self.effects, self.shared) = (manner, search.context.effects(), [0, 0]);
        self.steps[0] = search.engine().budget.steps();
        self.frames.iter().for_each(|frame| _ = search.table().record(frame.id).set(IS_BUSY, manner != Manner::Alone));
    }

    /// A measure of the work so far, in cheap positions.
    pub fn effort(&self) -> u64 {
        self.positions as u64 + self.steps[0] / 128
    }

    /// Whether the threads mostly do the same work, or wait for each other.
    pub fn is_wasteful(&self) -> bool {
        self.shared[1] > 12 + self.shared[0] / 4
    }

    pub fn clear(&mut self, search: &mut Search) {
        while !self.frames.is_empty() {
            self.close(search);
        }
    }

    /// Goes on until the root's record has the answer, and says true, or until `is_due` says to take a break.
    pub fn run(
        &mut self,
        search: &mut Search,
        root: Id,
        question: Question,
        is_due: &dyn Fn(&Traversal) -> bool,
    ) -> Searched<bool> {
        loop {
            if self.frames.is_empty() && search.is_answered(root, question)? {
                return Ok(true);
            }
            self.accumulator.makes_couples = self.turns.at_couples;
            let mut done = if self.frames.is_empty() { self.open(search, root, question) } else { Ok(()) };
            while done.is_ok() && !self.frames.is_empty() {
                let (positions, depth, wasted) = (self.positions, self.frames.len(), self.shared[1]);
                done = self.step(search);
                if (positions, depth, wasted) == (self.positions, self.frames.len(), self.shared[1]) || done.is_err() {
                    continue;
                }
                self.steps[0] = search.engine().budget.steps();
                if !self.frames.is_empty() && is_due(self) {
                    return Ok(false);
                } else if positions != self.positions
                    && self.accumulator.has_met_sum
                    && self.turns.is_up(self.frames.len(), || search.engine().budget.limits().host.now())
                {
                    self.clear(search);
                }
            }
            if let Err(trouble) = done {
                if !self.accumulator.has_met_sum || !self.turns.give_way(&trouble) {
                    return Err(trouble);
                }
                self.clear(search);
            }
        }
    }

    /// Goes on with the last position, until it is concluded or one of its options cannot be settled.
    #[inline]
    fn step(&mut self, search: &mut Search) -> Searched<()> {
        if self.manner == Manner::Relay && !self.claim(search) {
            return Ok(());
        }
        let depth = self.frames.len();
        let Traversal { frames, kept, accumulator, generator, .. } = self;
        let Some(frame) = frames.last_mut() else { return Ok(()) };
        if std::mem::take(&mut frame.is_waiting)
            && let Some((side, option)) = kept.last_mut()
        {
            if let Some((id, question)) = accumulator.settle(search, *side, option)? {
                frame.is_waiting = true;
                return self.open(search, id, question);
            }
            kept.pop();
        }
        let has_put_off = kept.len() > frame.first_kept as usize;
        while !matches!(frame.source, Source::Spent) {
            let next = match &mut frame.source {
                Source::Generator => generator.next(search.context, accumulator)?,
                _ if accumulator.progress.is_decided => None,
                Source::Moves(moves) => moves.next(search, accumulator)?,
                Source::Sum(moves) => {
                    moves.next(search, accumulator.theory.as_ref().is_some_and(|theory| theory.method().adds))?
                }
                Source::Spent => None,
            };
            let Some((side, mut option)) = next else {
                if let Source::Generator = std::mem::replace(&mut frame.source, Source::Spent) {
                    generator.finish();
                }
                frame.later_win = if has_put_off { accumulator.withhold_win() } else { None };
                break;
            };
            let Some((id, question)) = accumulator.settle(search, side, &mut option)? else { continue };
            // The first move often wins, so all threads search it together. A theory's cut-off must come in its order.
            let may_wait = std::mem::replace(&mut frame.has_had_option, true);
            let may_wait = match frame.question {
                Question::Wins(..) => may_wait,
                question => question.mover().is_none(),
            };
            let may_wait = may_wait && kept.len() < frame.first_kept as usize + MOST_PUT_OFF;
            let taken = match self.manner {
                Manner::Yielding => IS_BUSY,
                Manner::Relay => IS_CLAIMED,
                _ => 0,
            };
            search.engine().budget.reserve_growth(kept.len(), kept.capacity(), 1, size_of::<Parts>())?;
            kept.push((side, option));
            frame.is_waiting = !(may_wait && taken != 0 && search.table().record(id).has(taken));
            if let Source::Moves(moves) = &mut frame.source {
                moves.wait(depth);
            }
            return if frame.is_waiting { self.open(search, id, question) } else { Ok(()) };
        }
        if has_put_off && !accumulator.progress.is_decided {
            kept[frame.first_kept as usize..].rotate_left(1);
            frame.is_waiting = true;
            return Ok(());
        }
        if let Question::Score(_) = frame.question
            && let (engine, table) = search.context.table()
            && let Some((id, question)) =
                accumulator.next_scored(&engine.budget, table, self.manner == Manner::Yielding)?
        {
            return self.open(search, id, question);
        }
        if let Some(loss) = frame.later_win.filter(|_| !accumulator.progress.is_decided) {
            accumulator.hear(Side::Both, loss);
        }
        if search.solver().is_speculating && search.context.effects() != self.effects {
            search.context.work_alone()?;
        }
        // The moves in a couple's game come last. They lead to other couples, to which nothing more is added.
        if let (Question::Wins(player, _), false) = (frame.question, accumulator.progress.is_decided)
            && let rest = std::mem::replace(&mut accumulator.progress.rest, Game::ZERO)
            && rest != Game::ZERO
        {
            let (engine, table) = search.context.table();
            for option in engine.options(rest, player)? {
                kept.push((Side::Both, Parts::of(&[Term(table.couple(&engine.budget, frame.position, option)?)])));
            }
            return Ok(());
        }
        if self.manner != Manner::Alone {
            let is_slight = frame.has_claim && search.engine().budget.steps() < self.steps[1] + STEPS_WORTH_SHARING;
            self.shared[usize::from(is_slight || self.is_settled(search, depth - 1)?)] += 1;
        }
        let (engine, table) = search.context.table();
        let Frame { id, question, .. } = self.frames[depth - 1];
        self.accumulator.conclude(engine, table, id)?;
        if let Some(checkpointer) = self.checkpointer.as_mut().filter(|_| cfg!(feature = "native")) {
            checkpointer.conclude(search, depth - 1, (id, question), self.accumulator.theory.as_deref())?;
        }
        self.close(search);
        Ok(())
    }

    /// Claims the last position, or else leaves it to the thread that has, and says false.
    fn claim(&mut self, search: &mut Search) -> bool {
        let [.., outer, frame] = &mut self.frames[..] else { return true };
        if frame.has_claim || (outer.question, frame.question) != (Question::Value, Question::Value) {
            return true;
        }
        self.steps[1] = search.engine().budget.steps();
        let record = search.table().record(frame.id);
        frame.has_claim = record.value().is_none() && record.set(IS_CLAIMED, true);
        if frame.has_claim {
            return true;
        }
        outer.is_waiting = record.value().is_some();
        self.close(search);
        false
    }

    fn open(&mut self, search: &mut Search, id: Id, question: Question) -> Searched<()> {
        if let (Manner::Relay, Some(frame)) = (self.manner, self.frames.last_mut()) {
            let record = search.table().record(id);
            if record.has(IS_CLAIMED) {
                self.shared[1] +=
                    usize::from((0..LOOKS).inspect(|_| std::hint::spin_loop()).all(|_| record.has(IS_CLAIMED)));
                return Ok(search.engine().budget.tick()?);
            } else if std::mem::take(&mut frame.has_claim) {
                search.table().record(frame.id).set(IS_CLAIMED, false);
            }
        }
        self.positions += 1;
        if self.manner == Manner::Yielding
            && self.positions.is_multiple_of(POSITIONS_BETWEEN_GLANCES)
            && self.skip_ahead(search)?
        {
            return Ok(());
        }
        if let Some(checkpointer) = self.checkpointer.as_mut().filter(|_| cfg!(feature = "native"))
            && checkpointer.recall(search, self.frames.len(), (id, question), self.accumulator.theory.as_deref())?
        {
            return Ok(());
        }
        let path = &search.table().path;
        if let Some(start) = path.get_index_of(&(id, question)) {
            let records: Vec<Id> = path[start..].iter().map(|step| step.0).collect();
            return Err(search.cycle(&records));
        } else if path.len() >= MAX_GAME_LENGTH {
            return Err(Halt::GameTooLong.into());
        }
        search.engine().budget.reserve_growth(self.frames.len(), self.frames.capacity(), 1, size_of::<Frame>() + 32)?;
        let (position, rest, meaning) = match search.table().meaning(id) {
            Meaning::Couple(position, rest) => (position, rest, search.table().meaning(position)),
            meaning => (id, Game::ZERO, meaning),
        };
        let (first_kept, leaf) = (self.kept.len() as u32, self.leaf(search, &meaning, question)?);
        let method = self.accumulator.theory.as_ref().map(|theory| theory.method()).unwrap_or_default();
        let (is_scoring, mut finals) = (self.accumulator.is_scoring(question), [Score::ZERO; 2]);
        let (source, is_symmetric) = match meaning {
            _ if leaf.is_some() => (Source::Spent, true),
            _ if rest != Game::ZERO && !self.accumulator.makes_couples => {
                self.kept.push((Side::Same, Parts::of(&[Term(position)])));
                (Source::Spent, false)
            }
            Meaning::Sum(_) | Meaning::Position(_) | Meaning::Rules
                if method.needs_impartial || matches!(meaning, Meaning::Sum(_)) =>
            {
                let terms = if let Meaning::Sum(terms) = &meaning { &terms[..] } else { &[Term(id)] };
                let moves = SumMoves::new(search, terms, question.mover(), is_scoring)?;
                let is_symmetric = moves.is_symmetric;
                finals = moves.finals;
                if method.needs_impartial && !is_symmetric {
                    return Err(Trouble::Partizan);
                }
                (Source::Sum(moves), is_symmetric)
            }
            Meaning::Position(position) => {
                search.engine().budget.count_position();
                (Source::Moves(Listed::new(position).into()), true)
            }
            _ => (Source::Generator, self.generator.start(search.context, position, is_scoring)?),
        };
        let mut is_symmetric = is_symmetric && (rest == Game::ZERO || search.engine().as_small_nimber(rest).is_some());
        if let (Question::Score(mover), (engine, table)) = (question, search.context.table()) {
            // The window may rest on what was known.
            is_symmetric &= self.accumulator.alpha_beta.begin(&engine.budget, table, id, mover).inspect_err(|_| {
                if let Source::Generator = source {
                    self.generator.finish()
                }
            })?;
        }
        search.table().path.insert((id, question));
        if self.manner != Manner::Alone {
            search.table().record(id).set(IS_BUSY, true);
        }
        let (outer, (is_waiting, has_had_option, has_claim, later_win)) =
            (self.accumulator.begin(question, rest, is_symmetric), Default::default());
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
        self.accumulator.progress.finals = finals;
        match (leaf, question) {
            (Some((score, _)), Question::Score(_)) => {
                let score = search.table().scores.of(&(score as i64).into())?;
                self.accumulator.progress.finals = [score, -score];
            }
            (Some((wins, is_for_both)), Question::Wins(..)) => {
                self.accumulator.hear(Side::Same, Verdict { wins: wins != 0, is_for_both })
            }
            (Some((value, _)), _) => self.accumulator.add_value(search.engine(), Side::Same, value)?,
            (None, _) => {}
        }
        Ok(())
    }

    /// An answer that needs no search, and whether it is the same for both players. Normal play has looked for one already.
    #[inline]
    fn leaf(&self, search: &mut Search, meaning: &Meaning, question: Question) -> Searched<Option<(Word, bool)>> {
        let position = match (meaning, question) {
            (_, Question::Value | Question::Wins(_, Convention::Normal)) => return Ok(None),
            (Meaning::Position(position), Question::Score(_)) => {
                return Ok(search.score_by_solver(std::slice::from_ref(position))?.map(|score| (score as Word, true)));
            }
            (_, Question::Score(_)) => return Ok(None),
            (Meaning::Position(position), _) => position.clone(),
            (Meaning::Sum(terms), _) if !terms.iter().any(|term| search.table().is_of_rules(term.id())) => {
                search.position_of_terms(terms)?
            }
            _ => return Ok(None),
        };
        Ok(match question {
            Question::Wins(player, convention) if position.nature() != Nature::Short => {
                Some((search.wins(&position, player, convention)?.into(), false))
            }
            Question::Wins(..) => search.misere_shortcut(&position)?.map(|wins| (wins.into(), true)),
            _ => self.accumulator.theory().leaf(search, &position)?.map(|value| (value, false)),
        })
    }

    #[inline]
    fn close(&mut self, search: &mut Search) {
        let Some(frame) = self.frames.pop() else { return };
        if let Source::Generator = frame.source {
            self.generator.finish();
        }
        if self.manner != Manner::Alone {
            search.table().record(frame.id).set(if frame.has_claim { IS_BUSY | IS_CLAIMED } else { IS_BUSY }, false);
        }
        search.table().path.pop();
        self.accumulator.resume(frame.outer);
        self.kept.truncate(frame.first_kept as usize);
    }

    /// Whether the table has what is wanted of the position at this depth.
    fn is_settled(&self, search: &mut Search, depth: usize) -> Searched<bool> {
        let (Frame { id, question, .. }, (engine, table)) = (&self.frames[depth], search.context.table());
        Ok(match question {
            Question::Score(_) => self.accumulator.alpha_beta.is_settled(&engine.budget, table, depth, *id)?,
            _ => search.is_answered(*id, *question)?,
        })
    }

    /// Leaves the first position on the line that another thread has finished, if there is one.
    fn skip_ahead(&mut self, search: &mut Search) -> Searched<bool> {
        for depth in 0..self.frames.len().min(4 * POSITIONS_BETWEEN_GLANCES) {
            if self.is_settled(search, depth)? {
                self.shared[1] +=
                    self.frames[depth..].iter().filter(|frame| matches!(frame.source, Source::Moves(_))).count();
                (depth..self.frames.len()).for_each(|_| self.close(search));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
