//! The working for a position in misère play. Values do not add up there, so it goes by the moves of the whole.

use super::positions::{Survey, distinct};
use super::{Method, spelled};
use crate::language::eval::failure::Run;
use crate::language::eval::{Interpreter, Value};
use crate::language::render::Notation;
use crate::language::render::misere::word;
use crate::platform::support::sort::sorted;
use crate::rulesets::quotients::Quotient;
use crate::search::nim::with_heaps_above;
use crate::search::{Convention, Move, Nature, Position};
use crate::teaching::explain::working::positions::MOST_MOVES;
use crate::teaching::explain::working::{Phrase, Piece, Working, phrase};
use crate::theory::misere::Element;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use itertools::Itertools;

/// An outcome that is read from a quotient lists so much of the P-portion.
const MOST_LISTED: usize = 12;

/// Who wins and how, or else what the method asks for.
pub fn explain(it: &mut Interpreter, position: &Position, method: Method) -> Run<Working> {
    if position.nature() == Nature::Transfinite {
        return super::ordinals::nim(it, position, Convention::Misere);
    }
    let wants_grundy = method == Method::Grundy;
    let position = with_heaps_above(&it.engine, position, MOST_MOVES);
    let heaps: Option<Vec<UBig>> = position.summands().iter().map(|summand| summand.as_nimber(&it.engine)).collect();
    let mut survey = Survey { it, working: Working::default() };
    survey.working.say("misere", phrase!("In misère play the last move loses, so whoever has no move wins."));
    if let Method::Genus | Method::MisereForm = method {
        let work = if method == Method::Genus { genus } else { form };
        return survey.unless_too_many("so many moves", |survey| work(survey, &position)).map(|()| survey.working);
    }
    // The moves of a few small heaps are easier to follow.
    let quotient = survey.it.search(|search| search.worthwhile_quotient(&position))?;
    match heaps.filter(|heaps| !heaps.is_empty()) {
        Some(heaps) => nim(&mut survey.working, &heaps, wants_grundy),
        None if wants_grundy => survey.unless_too_many("so many moves", |survey| grundy(survey, &position))?,
        None if let Some((quotient, elements)) = quotient => by_quotient(&mut survey, &position, &quotient, elements)?,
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
        let moves = survey.it.search(|search| search.winning_moves(position, player, Convention::Misere, true))?;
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
    let moves = moves_of(survey, position)?;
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

fn by_quotient(survey: &mut Survey, position: &Position, quotient: &Quotient, elements: Vec<Element>) -> Run<()> {
    let monoid = &quotient.monoid;
    let spell = |element: Element| {
        Piece::Spelled(
            [Notation::Text, Notation::Unicode, Notation::Latex].map(|notation| word(notation, monoid.word(element))),
        )
    };
    let mut rows = Vec::new();
    for (part, &element) in position.summands().iter().zip(&elements).take(MOST_MOVES) {
        rows.push(vec![survey.name(part)?, spell(element).into()]);
    }
    let words = "The misère quotient of this game, as far as it is needed, has {} elements. Each heap has one:";
    survey.working.show("quotient", phrase!(words, monoid.elements().len()), "ll", rows);
    let (product, portion) =
        (monoid.product(elements), Vec::from_iter(monoid.elements().filter(|&it| monoid.is_p(it))));
    if portion.len() <= MOST_LISTED {
        survey.working.say("quotient", phrase!("The P-portion is {}.", Phrase::listed(portion.into_iter().map(spell))));
    }
    let [is, winner] = if monoid.is_p(product) { ["is", "second"] } else { ["is not", "first"] };
    let words = "The product of the heaps' elements is {}, which {} in the P-portion. So the {} player wins.";
    survey.working.say("outcome", phrase!(words, spell(product), is, winner));
    Ok(())
}

fn moves_of(survey: &mut Survey, position: &Position) -> Run<Vec<Move>> {
    Ok(distinct(position, survey.it.search(|search| search.moves(position, Player::Left, true))?))
}

fn genus(survey: &mut Survey, position: &Position) -> Run<()> {
    let of = |it: &mut Interpreter, after: &Position| {
        let genus = it.search(|search| search.genus(after))?;
        spelled(it, &Value::object(genus))
    };
    let moves = moves_of(survey, position)?;
    if !moves.is_empty() {
        table(survey, ("moves", phrase!("Find the genus of each option:")), position, &moves, of)?;
    }
    let (own, mut options) = (survey.it.search(|search| search.genus(position))?, Vec::new());
    for one in &moves {
        options.push(survey.it.search(|search| search.genus(&one.made_in(position)))?);
    }
    let listed = |values: Vec<UBig>| Phrase::joined(sorted(values).into_iter().dedup().take(2 * MOST_MOVES), ", ");
    let bases = options.iter().map(|option| option.base.clone()).collect();
    let mut rows = vec![["", "reached", "mex"].map(Phrase::from).into(), Vec::new()];
    rows.push(vec!["base".into(), listed(bases), own.base.clone().into()]);
    for (twos, digit) in own.digits.iter().enumerate() {
        let earlier = own.digits[..twos].last().into_iter().flat_map(|last| [last.clone(), last ^ UBig::ONE]);
        let reached = options.iter().map(|option| option.digit(twos).clone()).chain(earlier);
        rows.push(vec![phrase!("digit {}", twos + 1), listed(reached.collect()), digit.into()]);
    }
    let words = "The base is the mex of the options' bases. The first digit is the mex of their first digits, or 1 if there \
                 is no option. Each later digit is for one more heap of two, in which a move reaches the digit before, \
                 or that with its last bit turned. So it is the mex of those two and of the options' digits:";
    survey.working.show("genus", phrase!(words), "llr", rows);
    survey.working.say("genus", phrase!("From there on, the last two digits alternate."));
    Ok(())
}

fn form(survey: &mut Survey, position: &Position) -> Run<()> {
    let (moves, mut options) = (moves_of(survey, position)?, Vec::new());
    let of = |it: &mut Interpreter, after: &Position| {
        let form = it.search(|search| search.misere_form(after))?;
        spelled(it, &Value::object(form))
    };
    if !moves.is_empty() {
        table(survey, ("moves", phrase!("Find the form of each option:")), position, &moves, of)?;
    }
    for one in &moves {
        options.push(survey.it.search(|search| search.misere_form(&one.made_in(position)))?);
    }
    let own = survey.it.search(|search| search.misere_form(position))?;
    let (kept, name) = (own.options(&survey.it.engine.budget)?, of(survey.it, position)?);
    let words = match options.iter().all(|option| kept.contains(option)) {
        true => {
            "No simpler game has some of these as all its options, and is an option of each of the rest. So the \
                 form is {}."
        }
        false if kept.is_empty() => {
            "Every option has a move to {}, so each is reversible. The proviso holds too, since the first player wins \
             this game, as that player wins the game with no move. So that is the form."
        }
        false => {
            "All the options of {} are among these, and each of the others has a move to it, and so is reversible. \
                  So that is the form."
        }
    };
    survey.working.say("reversible", phrase!(words, name));
    Ok(())
}
