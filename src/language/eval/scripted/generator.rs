//! A ruleset's body as a generator of options for the search. It pauses at one that is not known yet, and goes on when it is.

use super::{Scripted, check_option, era_of, warn_of_numbers};
use crate::language::eval::provenance::Traced;
use crate::language::eval::vm::{Fiber, Pause};
use crate::language::eval::{Failure, Interpreter, Run, Value, retired};
use crate::search::accumulator::{Accumulator, Parts};
use crate::search::scoring::{HAS_NO_SCORE, RULES_HAVE_SCORE, Score};
use crate::search::table::Id;
use crate::search::{Context, Generator, Provenance, RuleError, Searched, Side};

/// Whether the options in `moves` are all integers so far. Such rules have most likely forgotten to make positions.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Integers {
    #[default]
    Zeros,
    Some,
    NotAll,
}

impl Integers {
    #[inline]
    pub fn note(&mut self, side: Side, option: &Value) {
        match (side, option) {
            (Side::Both, Value::Integer(0)) => {}
            (Side::Both, Value::Integer(_)) if self.are_all() => *self = Integers::Some,
            _ => *self = Integers::NotAll,
        }
    }

    pub fn are_all(self) -> bool {
        self != Integers::NotAll
    }

    pub fn are_suspect(self) -> bool {
        self == Integers::Some
    }
}

#[derive(Default)]
pub struct RunningRules {
    fiber: Fiber,
    /// For each frame of that: its record, its ruleset's place, and what its options have been.
    frames: Vec<(Id, u32, Integers)>,
}

impl Generator for RunningRules {
    fn start(&mut self, context: &mut dyn Context, id: Id, is_scoring: bool) -> Searched<bool> {
        let it = super::interpreter(context);
        let (rules, arguments) = it.call_of(id)?;
        let handle = self.fiber.hold(&it.positions().rules[rules].handle);
        if handle.closure().is_scoring() != is_scoring {
            return Err(if is_scoring { HAS_NO_SCORE } else { RULES_HAVE_SCORE });
        }
        let is_symmetric = handle.closure().is_symmetric();
        it.count_position(&handle.closure().function);
        it.engine.budget.spend(16)?;
        self.fiber.start(it, handle, arguments)?;
        self.frames.push((id, rules as u32, Integers::default()));
        Ok(is_symmetric)
    }

    fn next(&mut self, context: &mut dyn Context, accumulator: &mut Accumulator) -> Searched<Option<(Side, Parts)>> {
        let it = super::interpreter(context);
        it.frames.depth += 1;
        let next = self.resume(it, accumulator);
        it.frames.depth -= 1;
        Ok(next?)
    }

    fn finish(&mut self) {
        self.frames.pop();
        self.fiber.pop();
    }
}

impl RunningRules {
    #[inline(always)]
    fn resume(&mut self, it: &mut Interpreter, accumulator: &mut Accumulator) -> Run<Option<(Side, Parts)>> {
        let Some(&mut (id, rules, ref mut integers)) = self.frames.last_mut() else { return Ok(None) };
        let are_integers =
            |integers: &Integers, accumulator: &Accumulator| integers.are_all() && !accumulator.progress.has_met_term;
        // After a win, options that are all integers are still looked through, for the sake of a warning.
        while let is_decided = accumulator.progress.is_decided
            && (!is_decided || are_integers(integers, accumulator))
        {
            let own = &it.positions().rules[rules as usize];
            let paused = match era_of(own.handle.closure(), own.era.as_ref()).cloned() {
                None if it.frames.era.is_none() => self.fiber.run(it, Some(accumulator)),
                era => retired::in_era(it, era.as_ref(), |it| self.fiber.run(it, Some(accumulator))),
            };
            let offered = paused.and_then(|pause| {
                let Pause::Offered(side, option) = pause else { return Ok(None) };
                integers.note(side, &option.0);
                check_option(side, &option.0).map(|()| Some((side, option)))
            });
            match offered {
                Ok(Some(_)) if is_decided => {}
                Ok(Some((side, option))) => {
                    return parts_of(it, &option, accumulator)
                        .map(|parts| Some((side, parts)))
                        .map_err(|failure| in_rules(it, id, failure));
                }
                Ok(None) => break,
                Err(failure) if is_decided && failure.is_fault() => return Ok(None),
                Err(failure) => return Err(in_rules(it, id, failure)),
            }
        }
        if let Some([left, right]) = it.frames.finals.take() {
            accumulator.progress.finals = [score_of(it, &left)?, score_of(it, &right)?];
        }
        if are_integers(integers, accumulator) && integers.are_suspect() {
            warn_of_numbers(it.positions().rules[rules as usize].handle.closure().clone(), it);
        }
        Ok(None)
    }
}

/// An error in the rules of this record, with its place in the trace.
#[cold]
fn in_rules(it: &mut Interpreter, id: Id, failure: Failure) -> Failure {
    let position = it.scripted_position(id).ok();
    match position.as_ref().and_then(|position| position.rules::<Scripted>()) {
        Some(scripted) => scripted.blamed(it, failure),
        None => failure,
    }
}

#[inline]
fn parts_of(it: &mut Interpreter, (option, road): &Traced, accumulator: &Accumulator) -> Run<Parts> {
    let mut parts = Parts::default();
    match option {
        Value::Terms(few) if !accumulator.takes_loopy || few.only().is_some_and(|term| !term.is_negated()) => {
            parts.terms = few.terms()
        }
        _ if accumulator.is_scoring(accumulator.progress.question) => add_scored(it, &mut parts, option, *road)?,
        Value::Scored(_) => return Err(it.failure(RULES_HAVE_SCORE)),
        _ if accumulator.takes_values() => add_summand(it, &mut parts, option)?,
        Value::Integer(0) if road.is_written() && !accumulator.takes_loopy => {}
        _ => parts.others = Some(it.unpacked(option).and_then(|option| it.position_from(&option, *road))?),
    }
    Ok(parts)
}

fn add_summand(it: &mut Interpreter, parts: &mut Parts, summand: &Value) -> Run<()> {
    match summand {
        Value::Terms(few) => parts.terms.extend_from_slice(&few.terms()),
        Value::Sum(sum) => sum.summands.iter().try_for_each(|summand| add_summand(it, parts, summand))?,
        _ if summand.is_canonical() => {
            let game = it.game(summand)?;
            parts.value = it.engine.add(parts.value, game)?;
        }
        _ => {
            let position = it.position(summand)?;
            match &mut parts.others {
                Some(others) => others.add(&position, &it.engine.budget)?,
                None => parts.others = Some(position),
            }
        }
    }
    Ok(())
}

#[inline]
fn score_of(it: &mut Interpreter, number: &Value) -> Run<Score> {
    match number {
        Value::Integer(n) if let Some(small) = Score::small(*n) => Ok(small),
        _ => Ok(it.positions().table.scores.of(&number.as_number().unwrap_or_default())?),
    }
}

fn add_scored(it: &mut Interpreter, parts: &mut Parts, option: &Value, road: Provenance) -> Run<()> {
    let is_plain = |summand: &Value| matches!(summand, Value::Terms(_)) || summand.is_number();
    match option {
        Value::Terms(few) => parts.terms.extend_from_slice(&few.terms()),
        Value::Scored(few) => (parts.terms, parts.gain) = (few.terms(), few.gain()),
        Value::Sum(sum) if sum.summands.iter().all(is_plain) => {
            sum.summands.iter().try_for_each(|summand| add_scored(it, parts, summand, sum.provenance))?
        }
        _ if option.is_number() && !road.is_of_games() => {
            let points = score_of(it, option)?;
            parts.gain.points = it.positions().table.scores.add(parts.gain.points, points)?;
        }
        _ => parts.others = Some(it.unpacked(option).and_then(|option| it.scoring(&option, road))?),
    }
    Ok(())
}
