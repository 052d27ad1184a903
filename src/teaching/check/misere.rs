//! How a wrong misère form or genus is wrong.

use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::kinds::genus::as_genus;
use crate::language::kinds::misere_form::form_of;
use crate::language::kinds::partizan_form::{form_in, universe_of};
use crate::search::Provenance;
use crate::theory::maintenance::Maintenance;
use crate::theory::misere::Genus;
use crate::theory::misere::partizan::Form;
use crate::theory::short::Player;

const WITNESS_BYTES: usize = 200;

/// The first place in which two genera differ, as the rest of a sentence.
fn fault(given: &Genus, right: &Genus) -> Option<String> {
    if given.base != right.base {
        return Some("has the wrong Grundy value in normal play".into());
    }
    Some(
        match (0..given.digits.len().max(right.digits.len())).find(|&twos| given.digit(twos) != right.digit(twos))? {
            0 => "has the expected Grundy value in normal play, but not in misère play".into(),
            1 => "has the expected Grundy values, but the wrong misère value beside a heap of two".into(),
            twos => format!("has the expected Grundy values, but the wrong misère value beside {twos} heaps of two"),
        },
    )
}

fn partizan_fault(it: &Interpreter, given: &Form, right: &Form) -> Run<String> {
    let (budget, mut store) = (&it.engine.budget, given.store());
    if let Some(mover) =
        Player::BOTH.into_iter().find(|&mover| store.wins_first(given.id, mover) != store.wins_first(right.id, mover))
    {
        return Ok(format!("has the wrong winner when {} starts", mover.name()));
    }
    let order = match [
        store.prefers(budget, Player::Left, &given.id, &right.id)?,
        store.prefers(budget, Player::Right, &given.id, &right.id)?,
    ] {
        [true, _] => "is too good for Left",
        [_, true] => "is too good for Right",
        _ => "is confused with the expected form",
    };
    let witness = store.distinguisher(budget, given.id, right.id)?.filter(|_| !it.options.hide_answers);
    drop(store);
    let witness = witness.map(|witness| display::shortened(it, &Value::object(given.with(witness)), WITNESS_BYTES));
    Ok(format!(
        "has the expected outcome, but {order}{}",
        witness.map(|game| format!("; adding {game} tells them apart")).unwrap_or_default()
    ))
}

/// The rest of a sentence about the answer, if misère theory has something to say of it.
pub(super) fn difference(it: &mut Interpreter, answer: &Value, truth: &Value) -> Run<Option<String>> {
    let pair = [answer, truth];
    if pair.iter().any(|side| side.as_object::<Genus>().is_some()) {
        return Ok(as_genus(answer)?.zip(as_genus(truth)?).and_then(|(given, right)| fault(&given, &right)));
    }
    if !pair.iter().any(|side| side.keeps_its_moves()) {
        return Ok(None);
    }
    if let Some(universe) = universe_of(pair) {
        let mut form = |side| it.with_operands(Provenance::WRITTEN, |it| form_in(it, side, universe));
        let (given, right) = (form(answer)?, form(truth)?);
        return partizan_fault(it, &given, &right).map(Some);
    }
    let mut genus = |side| -> Run<Genus> {
        // A reduced value has been refused already, when the two were compared.
        let form = it.with_operands(Provenance::WRITTEN, |it| form_of(it, side))?;
        Ok(form.store().genus(&it.engine.budget, form.id)?)
    };
    let same_genus = "has the expected genus, but some other game tells it from the expected one";
    Ok(Some(fault(&genus(answer)?, &genus(truth)?).unwrap_or(same_genus.into())))
}
