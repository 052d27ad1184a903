//! The working for a loopy position: its wins, losses and draws, or Smith's values, position by position.

use super::loopy::verdict;
use super::positions::{Survey, distinct};
use super::working::positions::MOST_MOVES;
use super::working::{Phrase, Working, phrase};
use super::{Method, spelled};
use crate::language::eval::{Interpreter, Run};
use crate::platform::support::sort::sort_by_key;
use crate::search::loopy::has_sided_part;
use crate::search::loopy::retrograde::Remoteness;
use crate::search::{Convention, Position};
use crate::theory::loopy::Fate;
use crate::theory::short::Player;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A larger graph is not listed.
const MOST_POSITIONS: usize = 30;

pub fn explain(it: &mut Interpreter, position: &Position, method: Method) -> Run<Working> {
    let mut survey = Survey { it, working: Working::default() };
    if method == Method::Grundy {
        smith(&mut survey, position)?;
        return Ok(survey.working);
    }
    let words = "Work back from the ends of play. A player with no move loses. A player wins if some move leaves the \
                 opponent a loss, and loses if every move leaves the opponent a win. What never gets a label is a draw.";
    survey.working.say("retrograde", phrase!(words));
    match followers(&mut survey, position)? {
        Some(all) => label_all(&mut survey, &all)?,
        None => survey.working.too_long("every position"),
    }
    let counts = method == Method::Remoteness;
    if !has_sided_part(position) {
        for mover in survey.movers(position)? {
            label_moves(&mut survey, position, mover, counts)?;
        }
    }
    let fates = survey.it.search(|search| search.fates(position, Convention::Normal))?;
    survey.working.say("outcome", verdict(fates));
    if method == Method::Value {
        let value = spelled(survey.it, &position.clone().into())?;
        survey.working.say("value", phrase!("The same graph, by sidling, has the value {}.", value));
    }
    Ok(survey.working)
}

/// The position and all that it leads to, unless they are too many.
fn followers(survey: &mut Survey, root: &Position) -> Run<Option<Vec<Position>>> {
    let (mut found, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter([root.clone()]), 0);
    while let Some(position) = found.get_index(next).cloned() {
        let is_huge =
            |part: &Position| part.as_nimber(&survey.it.engine).is_some_and(|heap| heap > MOST_POSITIONS.into());
        if found.len() > MOST_POSITIONS || has_sided_part(&position) || position.summands().iter().any(is_huge) {
            return Ok(None);
        }
        for player in Player::BOTH {
            found.extend(survey.it.search(|search| search.options(&position, player))?);
        }
        next += 1;
    }
    Ok(Some(found.into_iter().collect()))
}

fn label(remoteness: Remoteness) -> Phrase {
    match remoteness.moves() {
        Some(moves) => phrase!("{} in {}", ["loses", "wins"][moves as usize % 2], moves as usize),
        None => "draws".into(),
    }
}

fn label_all(survey: &mut Survey, all: &[Position]) -> Run<()> {
    let mut labelled = Vec::new();
    for position in all {
        let mut of = |player| survey.it.search(|search| search.remoteness(position, player));
        labelled.push(([of(Player::Left)?, of(Player::Right)?], position));
    }
    sort_by_key(&mut labelled, |&([left, right], _)| (left.min(right), left.max(right)));
    let movers: &[&str] = match labelled.iter().all(|([left, right], _)| left == right) {
        true => &["whoever starts"],
        false => &["Left, starting", "Right, starting"],
    };
    let mut rows = vec![["position"].iter().chain(movers).map(|&heading| heading.into()).collect(), Vec::new()];
    for (labels, position) in labelled {
        rows.push([survey.name(position)?].into_iter().chain(labels.map(label)).take(1 + movers.len()).collect());
    }
    let words = "These are the labels in the order in which they are found, each with how many moves are left:";
    survey.working.show("labels", phrase!(words), "lll", rows);
    Ok(())
}

fn label_moves(survey: &mut Survey, position: &Position, mover: Option<Player>, counts: bool) -> Run<()> {
    let (player, name) = (mover.unwrap_or(Player::Left), mover.map_or("The first player", Player::name));
    let (choices, mut rows) = (survey.it.search(|search| search.choices(position, player))?, Vec::new());
    let best = survey.it.search(|search| search.winning_moves(position, player, Convention::Normal, true))?;
    let moves = best.into_iter().chain(choices.first_of_each(MOST_MOVES).map(|(_, one)| one)).collect();
    for one in distinct(position, moves).iter().take(MOST_MOVES) {
        let after = one.made_in(position);
        let left = match survey.it.search(|search| search.fate(&after, player.opponent(), Convention::Normal))? {
            Fate::Loss | Fate::Win if counts => {
                label(survey.it.search(|search| search.remoteness(&after, player.opponent()))?)
            }
            fate => ["loses", "draws", "wins"][fate as usize].into(),
        };
        rows.push(vec![
            survey.words(position, one)?,
            phrase!("`→`"),
            survey.name(&after)?,
            phrase!("the opponent {}", left),
        ]);
    }
    match rows.len() {
        0 => survey.working.say("moves", phrase!("{} has no move.", name)),
        MOST_MOVES => {
            survey.working.show("moves", phrase!("{} has these moves, and perhaps more:", name), "llll", rows)
        }
        _ => survey.working.show("moves", phrase!("{} has these moves:", name), "llll", rows),
    }
    Ok(())
}

fn smith_value(survey: &mut Survey, position: &Position) -> Run<Phrase> {
    match survey.it.search(|search| search.smith(position))? {
        Some(value) => spelled(survey.it, &value.into()),
        None => Ok("none".into()),
    }
}

fn smith(survey: &mut Survey, position: &Position) -> Run<()> {
    let mut rows = Vec::new();
    if let parts @ [_, _, ..] = position.summands() {
        for part in parts.iter().take(MOST_MOVES) {
            rows.push(vec![survey.name(part)?, smith_value(survey, part)?]);
        }
        let words = "Finite values add by the nim sum. Adding one to an infinite value adds it to each value listed \
                     there, and two infinite values add up to one that lists nothing. The parts have these values:";
        survey.working.show("smith", phrase!(words), "ll", rows);
        return Ok(());
    }
    let words = "By Smith's rule, a position has the value `n` if that is the mex of its options' finite values, and \
                 every option with no finite value has a move back to the value `n`. Any other position is infinite, \
                 and lists the finite values of its options.";
    survey.working.say("smith", phrase!(words));
    for position in followers(survey, position)?.unwrap_or_else(|| vec![position.clone()]) {
        let options = survey.it.search(|search| search.distinct_options(&position, Player::Left))?;
        let values = options.iter().take(MOST_MOVES).map(|option| smith_value(survey, option));
        let values = values.chain((options.len() > MOST_MOVES).then(|| Ok(phrase!("`…`")))).collect::<Run<Vec<_>>>()?;
        rows.push(vec![survey.name(&position)?, smith_value(survey, &position)?, Phrase::joined(values, ", ")]);
    }
    rows.splice(..0, [["position", "value", "its options"].map(Phrase::from).into(), Vec::new()]);
    survey.working.show("smith", phrase!("That gives:"), "lll", rows);
    Ok(())
}
