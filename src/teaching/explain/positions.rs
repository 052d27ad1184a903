//! The working for a position: asks the solver for what `working::positions` sets out.

use super::{Method, labelling, ordinals, spelled};
use crate::language::diagnostic::Severity;
use crate::language::eval::Interpreter;
use crate::language::eval::failure::Run;
use crate::language::kinds::position::move_in_words;
use crate::rulesets::clobber::Clobber;
use crate::rulesets::dominoes::Dominoes;
use crate::rulesets::hackenbush::Hackenbush;
use crate::search::nim::with_heaps_above;
use crate::search::{Convention, Move, Nature, Position};
use crate::teaching::explain::working::positions::{Line, Listing, MOST_MOVES};
use crate::teaching::explain::working::{Phrase, Working, phrase};
use crate::theory::short::{Game, Player};
use itertools::Itertools;

/// The moves of no more parts than this are shown.
const MOST_PARTS: usize = 6;
/// The options of a part that has more are not evaluated.
const MOST_OPTIONS: usize = 200;

pub(super) struct Survey<'a> {
    pub it: &'a mut Interpreter,
    pub working: Working,
}

/// One move to each position, or one for each name that a move there has.
pub(super) fn distinct(position: &Position, moves: Vec<Move>) -> Vec<Move> {
    moves.into_iter().unique_by(|one| (one.change_in(position), one.words.clone(), one.is_again)).collect()
}

pub fn explain_position(it: &mut Interpreter, position: &Position, method: Method) -> Run<Working> {
    match position.nature() {
        Nature::Scoring => return super::scoring::scores(it, position, &Player::BOTH),
        Nature::Complimenting => return super::scoring::nimstring(it, position),
        Nature::Transfinite => return ordinals::nim(it, position, Convention::Normal),
        nature if nature == Nature::Loopy || method == Method::Remoteness => {
            return labelling::explain(it, position, method);
        }
        _ => {}
    }
    let position = with_heaps_above(&it.engine, position, MOST_MOVES);
    let mut survey = Survey { it, working: Working::default() };
    // A theorem may say who wins where no value is in reach.
    if let ([only], Method::Outcome | Method::Moves) = (position.summands(), method)
        && survey.lesson_for(only)?
    {
        let wins = survey.it.search(|search| search.wins(only, Player::Left, Convention::Normal))?;
        survey.working.say("outcome", phrase!("So the {} player wins.", if wins { "first" } else { "second" }));
        survey.unless_too_many("the winning moves", |survey| survey.winning_moves(only).map(drop))?;
        return Ok(survey.working);
    }
    if method == Method::Outcome && position.summands().iter().any(is_beyond_values) {
        return survey.without_value(&position).map(|()| survey.working);
    }
    let (parts, total) = (position.summands(), survey.value(&position)?);
    let heaps: Option<Vec<_>> = parts.iter().map(|part| part.as_counters().map(|heap| heap.count().clone())).collect();
    survey.unless_too_many("the table of heaps", |survey| survey.heap_tables(parts))?;
    match (heaps, parts) {
        (_, []) => survey.working.say("moves", phrase!("Neither player has a move.")),
        (Some(heaps), [_, _, ..]) => survey.working.balance(&heaps),
        (_, [only]) => survey.part(only)?,
        _ => survey.sum(parts, total)?,
    }
    survey.working.who_wins(&survey.it.engine, total)?;
    survey.unless_too_many("the winning moves", |survey| survey.winning(&position))?;
    Ok(survey.working)
}

/// Whether it is a board of which who wins can be found, and the value mostly cannot.
fn is_beyond_values(summand: &Position) -> bool {
    let board = summand.unsigned(Player::Left).0;
    let size = board.shortcuts().map_or(0, |it| it.size());
    board.rules::<Clobber>().is_some() && size > 24
        || board.rules::<Dominoes>().is_some() && size > if board.is_impartial() { 60 } else { 48 }
}

impl Survey<'_> {
    fn without_value(&mut self, position: &Position) -> Run<()> {
        let left = self.it.search(|search| search.cancelled(position))?;
        if let Some(left) = &left {
            let words =
                "A position and its negative add up to zero, since the second player copies each move. That leaves {}.";
            let name = self.name(left)?;
            self.working.say("parts", phrase!(words, name));
        }
        let position = left.as_ref().unwrap_or(position);
        for player in Player::BOTH {
            let (is_plain, wins) = self.it.search(|search| {
                let is_plain = search.outweighed(position.summands(), Game::ZERO, player)?.is_some();
                Ok((is_plain, search.wins(position, player, Convention::Normal)?))
            })?;
            let why = match position.summands() {
                [] => "there is no other move",
                _ if is_plain => "the stop of the rest outweighs all that the boards could be worth",
                _ => "a search of the moves shows it, which is too long to be set out",
            };
            let fate = if wins { "wins" } else { "loses" };
            self.working.say("outcome", format!("{} {fate} moving first: {why}.", player.name()).into());
        }
        Ok(())
    }

    pub fn value(&mut self, position: &Position) -> Run<Game> {
        self.it.search(|search| search.value(position))
    }

    pub fn name(&mut self, position: &Position) -> Run<Phrase> {
        spelled(self.it, &self.it.written(position.clone()))
    }

    /// A value can be known by a theorem where the moves are too many to list.
    pub fn unless_too_many(&mut self, what: &str, work: impl FnOnce(&mut Self) -> Run<()>) -> Run<()> {
        match work(self) {
            Err(failure) if failure.is(Severity::Limit) => {
                self.it.engine.budget.poll()?;
                self.working.too_long(what);
                Ok(())
            }
            done => done,
        }
    }

    /// Both players, or `None` for either if their moves are the same.
    pub fn movers(&mut self, position: &Position) -> Run<Vec<Option<Player>>> {
        let are_alike = self.it.search(|search| search.has_same_moves(position))?;
        Ok(if are_alike { vec![None] } else { Player::BOTH.map(Some).to_vec() })
    }

    pub fn words(&self, position: &Position, one: &Move) -> Run<Phrase> {
        Ok(match one.words {
            None if position.summands().len() == 1 => "move".into(),
            _ => move_in_words(self.it, position, one)?.into(),
        })
    }

    fn listing(&mut self, position: &Position, player: Option<Player>, moves: &[Move]) -> Run<Listing> {
        let mut lines = Vec::new();
        for one in moves.iter().take(MOST_MOVES) {
            let after = one.made_in(position);
            lines.push(Line { words: self.words(position, one)?, to: self.name(&after)?, value: self.value(&after)? });
        }
        Ok(Listing { player, lines, count: moves.len() })
    }

    fn sum(&mut self, parts: &[Position], total: Game) -> Run<()> {
        let values = parts.iter().map(|part| self.value(part)).collect::<Run<Vec<_>>>()?;
        let mut rows = Vec::new();
        for (index, (part, &value)) in parts.iter().zip(&values).enumerate().take(MOST_MOVES) {
            rows.push(vec![phrase!("part {}", index + 1), self.name(part)?, phrase!("`=`"), value.into()]);
        }
        let words = phrase!("This is a sum of {} parts, and a move is made in one of them:", parts.len());
        self.working.show("parts", words, "llll", rows);
        let distinct = parts.iter().unique().collect_vec();
        distinct.iter().take(MOST_PARTS).try_for_each(|part| self.part(part))?;
        if distinct.len() > MOST_PARTS {
            self.working.too_long("the other parts");
        }
        self.working.sum_of_parts(&self.it.engine, &values, total);
        Ok(())
    }

    fn part(&mut self, part: &Position) -> Run<()> {
        let (name, value) = (self.name(part)?, self.value(part)?);
        if part.as_counters().is_some() {
            self.working.say("mex", phrase!("A heap can be cut to any smaller size, so `{} = {}`.", name, value));
            return Ok(());
        }
        if self.lesson_for(part)? {
            self.working.say("value", phrase!("So `{} = {}`.", name, value));
            return Ok(());
        }
        if self.rule_for(part)? {
            // The moves of a picture that is written as its edges are too long to be read.
            if part.rules::<Hackenbush>().is_some_and(|picture| !picture.is_stalk()) {
                self.working.say("value", phrase!("So this picture is worth {}.", value));
                return Ok(());
            }
            self.working.say("value", phrase!("So `{} = {}`.", name.clone(), value));
            self.working.say("definition", phrase!("Its moves lead to the same value."));
        }
        self.unless_too_many("so many moves", |survey| {
            let mut options = [Vec::new(), Vec::new()];
            for mover in survey.movers(part)? {
                let moves = survey.it.search(|search| search.moves(part, mover.unwrap_or(Player::Left), true))?;
                let moves = distinct(part, moves);
                if moves.iter().map(|one| &one.to).unique().count() > MOST_OPTIONS {
                    survey.working.too_long("so many moves");
                    return Ok(());
                }
                let values = moves.iter().map(|one| survey.value(&one.to)).collect::<Run<Vec<_>>>()?;
                for player in Player::BOTH.into_iter().filter(|&player| mover.is_none_or(|mover| mover == player)) {
                    options[player as usize].clone_from(&values);
                }
                let listing = survey.listing(part, mover, &moves)?;
                survey.working.moves_of_part(&name, listing);
            }
            survey.working.value_of_part(&survey.it.engine, name, options, value);
            Ok(())
        })
    }

    /// Lists them, and gives those that are both players'.
    fn winning_moves(&mut self, position: &Position) -> Run<Vec<Move>> {
        for mover in self.movers(position)? {
            let player = mover.unwrap_or(Player::Left);
            let moves = distinct(
                position,
                self.it.search(|search| search.winning_moves(position, player, Convention::Normal, true))?,
            );
            let listing = self.listing(position, mover, &moves)?;
            self.working.winning_moves(listing);
            if mover.is_none() {
                return Ok(moves);
            }
        }
        Ok(Vec::new())
    }

    fn winning(&mut self, position: &Position) -> Run<()> {
        for one in self.winning_moves(position)?.iter().take(MOST_MOVES) {
            let (from, to) = (self.value(&position.summands()[one.summand])?, self.value(&one.to)?);
            let heaps = self.it.engine.as_nimber(from).zip(self.it.engine.as_nimber(to));
            if let Some((from, to)) = heaps.filter(|(from, to)| to > from) {
                let name = self.name(&one.to)?;
                self.working.rising_move(name, &from, &to);
                break;
            }
        }
        Ok(())
    }
}
