//! How a wrong misère form or genus is wrong.

use crate::language::eval::{Interpreter, Run, Value};
use crate::language::kinds::genus::as_genus;
use crate::language::kinds::misere_form::form_of;
use crate::search::Provenance;
use crate::theory::misere::Genus;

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

/// The rest of a sentence about the answer, if misère theory has something to say of it.
pub(super) fn difference(it: &mut Interpreter, answer: &Value, truth: &Value) -> Run<Option<String>> {
    let pair = [answer, truth];
    if pair.iter().any(|side| side.as_object::<Genus>().is_some()) {
        return Ok(as_genus(answer)?.zip(as_genus(truth)?).and_then(|(given, right)| fault(&given, &right)));
    }
    if !pair.iter().any(|side| side.keeps_its_moves()) {
        return Ok(None);
    }
    let mut genus = |side| -> Run<Genus> {
        // A reduced value has been refused already, when the two were compared.
        let form = it.with_operands(Provenance::WRITTEN, |it| form_of(it, side))?;
        Ok(form.store().genus(&it.engine.budget, form.id)?)
    };
    let same_genus = "has the expected genus, but some other game tells it from the expected one";
    Ok(Some(fault(&genus(answer)?, &genus(truth)?).unwrap_or(same_genus.into())))
}
