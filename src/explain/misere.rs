//! The working for a position in misère play. Values do not add up there, so it goes by the moves of the whole.

use super::positions::{Survey, distinct};
use super::spelled;
use crate::eval::failure::Run;
use crate::eval::{Interpreter, Value};
use crate::explain::working::positions::MOST_MOVES;
use crate::explain::working::{Phrase, Working, phrase};
use crate::kinds::position::winning_moves_by_name;
use crate::number::UBig;
use crate::position::rulesets::nim::with_heaps_above;
use crate::position::{Convention, Move, Nature, Position};
use crate::theory::short::Player;

/// Who wins and how, or else the Grundy value.
pub fn explain(it: &mut Interpreter, position: &Position, wants_grundy: bool) -> Run<Working> {
    if position.nature() == Nature::Transfinite {
        return super::ordinals::nim(it, position, Convention::Misere);
    }
    let position = with_heaps_above(&it.engine, position, MOST_MOVES);
    let heaps: Option<Vec<UBig>> = position.summands().iter().map(|summand| summand.as_nimber(&it.engine)).collect();
    let mut survey = Survey { it, working: Working::default() };
    survey.working.say("misere", phrase!("In misère play the last move loses, so whoever has no move wins."));
    match heaps.filter(|heaps| !heaps.is_empty()) {
        Some(heaps) => nim(&mut survey.working, &heaps, wants_grundy),
        None if wants_grundy => survey.unless_too_many("so many moves", |survey| grundy(survey, &position))?,
        None => survey.unless_too_many("so many moves", |survey| outcomes(survey, &position))?,
    }
    if !wants_grundy {
        survey.unless_too_many("the winning moves", |survey| winning(survey, &position))?;
    }
    Ok(survey.working)
}

/// Bouton's rule.
fn nim(working: &mut Working, heaps: &[UBig], wants_grundy: bool) {
    if heaps.iter().all(|heap| *heap == UBig::ONE) {
        let (parity, winner, value) = [("even", "first", 1usize), ("odd", "second", 0)][heaps.len() % 2];
        let words =
            "Every heap has one counter, so each move takes a heap. Their number, {}, is {}, so the {} player wins.";
        working.say("parity", phrase!(words, heaps.len(), parity, winner));
        if wants_grundy {
            working.say("parity", phrase!("The Grundy value is {}, since that heap makes their number odd.", value));
        }
        return;
    }
    let words = "Some heap has more than one counter. Then the winner plays as in ordinary Nim, until a move would \
                 leave only heaps of one, and leaves an odd number of those instead. So the nim sum decides.";
    working.say("bouton", phrase!(words));
    let total = if let [only] = heaps { only.clone() } else { working.nim_sum_in_columns(heaps) };
    let verdict = match (wants_grundy, total.is_zero()) {
        (true, _) => "that is the Grundy value",
        (_, true) => "the second player wins",
        (_, false) => "the first player wins",
    };
    working.say("outcome", phrase!("It is {}, so {}.", total, verdict));
}

/// A table of the first few moves, each with what `verdict` says of where it leads.
fn table(
    survey: &mut Survey,
    (rule, words): (&'static str, Phrase),
    position: &Position,
    moves: &[Move],
    mut verdict: impl FnMut(&mut Interpreter, &Position) -> Run<Phrase>,
) -> Run<()> {
    let mut rows = Vec::new();
    for one in moves.iter().take(MOST_MOVES) {
        let after = one.made_in(position);
        rows.push(vec![
            survey.words(position, one)?,
            phrase!("`→`"),
            survey.name(&after)?,
            verdict(survey.it, &after)?,
        ]);
    }
    survey.working.show(rule, words, "llll", rows);
    if moves.len() > MOST_MOVES {
        survey.working.say("omitted", phrase!("That leaves out {} more.", moves.len() - MOST_MOVES));
    }
    Ok(())
}

fn outcome(it: &mut Interpreter, position: &Position) -> Run<Phrase> {
    let outcome = it.search(|search| search.outcome(position, Convention::Misere))?;
    spelled(it, &Value::Outcome(outcome))
}

fn outcomes(survey: &mut Survey, position: &Position) -> Run<()> {
    for mover in survey.movers(position)? {
        let moves =
            distinct(position, survey.it.search(|search| search.moves(position, mover.unwrap_or(Player::Left), true))?);
        let name = mover.map_or("The first player", Player::name);
        if moves.is_empty() {
            survey.working.say("moves", phrase!("{} has no move, and so wins going first.", name));
        } else {
            table(survey, ("moves", phrase!("{} can move to these outcomes:", name)), position, &moves, outcome)?;
        }
    }
    Ok(())
}

fn winning(survey: &mut Survey, position: &Position) -> Run<()> {
    for mover in survey.movers(position)? {
        let (player, name) = (mover.unwrap_or(Player::Left), mover.map_or("The first player", Player::name));
        let moves = winning_moves_by_name(survey.it, position, player, Convention::Misere)?;
        if !moves.is_empty() {
            let words = phrase!("{} wins by moving to where the opponent loses going first:", name);
            table(survey, ("winning", words), position, &distinct(position, moves), outcome)?;
        } else if !survey.it.search(|search| search.wins(position, player, Convention::Misere))? {
            survey.working.say("winning", phrase!("{} has no winning move.", name));
        }
    }
    Ok(())
}

fn grundy(survey: &mut Survey, position: &Position) -> Run<()> {
    let moves = distinct(position, survey.it.search(|search| search.moves(position, Player::Left, true))?);
    if moves.is_empty() {
        survey.working.say("mex", phrase!("There is no move, so the Grundy value is 1."));
        return Ok(());
    }
    let value = |it: &mut Interpreter, after: &Position| {
        Ok(it.search(|search| search.misere_grundy(after))?.unwrap_or_default().into())
    };
    table(survey, ("moves", phrase!("The moves lead to these misère Grundy values:")), position, &moves, value)?;
    survey.working.say("mex", phrase!("The Grundy value is the least that no move reaches."));
    Ok(())
}
