//! Misère play in a universe, and taking misère forms apart.

use super::arguments::blame;
use super::misere::form;
use super::{Call, Gives, Reading, Topic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::types::{Parameter, Type};
use crate::language::eval::{Run, Value, fail_with_help};
use crate::language::kinds::partizan_form::{form_in, universe_of};
use crate::platform::budget::Computed;
use crate::teaching::explain::Method;
use crate::theory::misere::partizan::{Form, Universe};
use crate::theory::misere::{Analyst, Id, Store};

const GAME: &[Parameter] = &[("G", Type::Game)];

pub static TOPIC: Topic = Topic {
    title: "Misère universes and primes",
    functions: &[
        function("is_in_universe", &[("G", Type::Game), ("universe", Type::Text)], Type::Truth)
            .says("Whether a game, as written, is in the universe `\"all\"`, `\"dicot\"` or `\"dead_ending\"`.")
            .runs(|call| {
                let (position, universe) = (call.position(0)?, universe(call, 1)?);
                Ok(blame(0, call.it.search(|search| search.is_in_universe(&position, universe)))?.into())
            })
            .reading(Reading::Misere)
            .words("dicot dead end")
            .examples(&[("[is_in_universe({|1}, u) for u in [\"all\", \"dead_ending\"]]", "[true, false]")]),
        function("is_impartial", GAME, Type::Truth)
            .says("Whether both players have the same moves throughout a game, as it is written.")
            .runs(|call| {
                let position = call.position(0)?;
                Ok(blame(0, call.it.search(|search| search.is_impartial(&position)))?.into())
            })
            .reading(Reading::Misere)
            .examples(&[("[is_impartial(*2 + *2), is_impartial(1 - 1)]", "[true, false]")]),
        function("is_invertible", GAME, Type::Truth)
            .says("Whether a misère form has an inverse in its universe. If so, that is its negative.")
            .runs(|call| {
                let Some(form) = call.arguments[0].as_object::<Form>() else { return Ok((form(call)?.id <= Store::STAR).into()) };
                let (budget, mut store) = (&call.it.engine.budget, form.store());
                let negative = store.negative(budget, form.id)?;
                Ok((store.sum(budget, form.id, negative)? == 0).into())
            })
            .reading(Reading::Misere)
            .examples(&[("[is_invertible(misere_form(*, u)) for u in [\"dicot\", \"all\"]]", "[true, false]")]),
        function("distinguisher", &[("G", Type::Game), ("H", Type::Game)], Type::Game)
            .says("A small X for which `G + X` and `H + X` have different misère outcomes. It is in the universe of the two forms, or else impartial.")
            .runs(distinguisher)
            .reading(Reading::Misere)
            .tagged(&Method::Distinguisher)
            .words("witness discriminator")
            .examples(&[("distinguisher(*2 + *2, 0)", "*[0]"), ("distinguisher(misere_form(*, \"dicot\"), 0)", "misere_form(0, \"dicot\")")]),
        function("misere_difference", &[("G", Type::Game), ("H", Type::Game)], Type::Game)
            .says("The impartial misère form X with `G == H + X`. There is at most one.")
            .runs(|call| {
                let [whole, part] = [form(call)?, super::misere::form_at(call, 1)?];
                match Analyst::new(&mut whole.store(), &call.it.engine.budget).difference(whole.id, part.id)? {
                    Some(rest) => Ok(Value::object(whole.with(rest))),
                    None => fail_with_help("no game added to the second makes the first, in misère play", "`parts(G)` lists what can be taken from G"),
                }
            })
            .reading(Reading::Misere)
            .words("subtract")
            .examples(&[("misere_difference(*[2] + *[2], *[2])", "*[2]")]),
        function("parts", GAME, Type::List(&Type::Game))
            .says("The impartial misère forms, other than 0 and `*`, that make `G` when something is added to them.")
            .runs(|call| analysed(call, |analyst, whole, list| analyst.parts(whole).map(list)))
            .reading(Reading::Misere)
            .gives(Gives::CanonicalForms)
            .examples(&[("parts(*[2])", "[*[2], *[3]]")]),
    ],
};

pub(super) fn universe(call: &Call, index: usize) -> Run<Universe> {
    let name = call.str(index)?.to_lowercase().replace(['-', ' '], "_");
    let unknown = || fail_with_help("there is no such universe", "it is \"all\", \"dicot\" or \"dead_ending\"");
    blame(index, Universe::ALL.into_iter().find(|universe| universe.name() == name).map_or_else(unknown, Ok))
}

pub(super) fn born_by(call: &mut Call) -> Run<Value> {
    let (day, universe) = (call.count(0)?, universe(call, 1)?);
    if day > universe.last_day() {
        let error = Diagnostic::new("too many forms are born by that day to list").severity(Severity::Limit);
        return Err(error
            .help(format!("in this universe the last day that can be listed is {}", universe.last_day()))
            .into());
    }
    let zero = call.it.theories.universes[universe as usize].zero(universe);
    let forms = zero.store().born_by(&call.it.engine.budget, day)?;
    Ok(forms.into_iter().map(|form| Value::object(zero.with(form))).collect())
}

/// The work is given a way to make a list of forms.
fn analysed(
    call: &mut Call,
    work: impl FnOnce(&mut Analyst, Id, &dyn Fn(Vec<Id>) -> Value) -> Computed<Value>,
) -> Run<Value> {
    let whole = form(call)?;
    let list = |forms: Vec<Id>| forms.into_iter().map(|form| Value::object(whole.with(form))).collect();
    Ok(work(&mut Analyst::new(&mut whole.store(), &call.it.engine.budget), whole.id, &list)?)
}

fn distinguisher(call: &mut Call) -> Run<Value> {
    let witness = if let Some(universe) = universe_of([&call.arguments[0], &call.arguments[1]]) {
        let mut operand = |index: usize| {
            let game = if call.arguments[index].keeps_its_moves() {
                call.arguments[index].clone()
            } else {
                call.position(index)?.into()
            };
            blame(index, form_in(call.it, &game, universe))
        };
        let [a, b] = [operand(0)?, operand(1)?];
        let witness = a.store().distinguisher(&call.it.engine.budget, a.id, b.id)?;
        witness.map(|witness| Value::object(a.with(witness)))
    } else {
        let [a, b] = [form(call)?, super::misere::form_at(call, 1)?];
        let witness = Analyst::new(&mut a.store(), &call.it.engine.budget).distinguisher(a.id, b.id)?;
        witness.map(|witness| Value::object(a.with(witness)))
    };
    let help = "compare them with `==` first; a larger universe may tell them apart";
    witness.map_or_else(|| fail_with_help("these two are equal in misère play, so no game tells them apart", help), Ok)
}

/// Whether the argument of a function that takes integers too is meant as a game. A sum of stars may have come to 0.
pub(super) fn is_game(call: &Call) -> bool {
    call.arguments[0].is_playable()
        && (!call.arguments[0].is_number() || call.provenance.is_reduced() && call.word(0) == Some(0))
}

pub(super) fn partitions(call: &mut Call) -> Run<Value> {
    analysed(call, |analyst, whole, list| Ok(analyst.partitions(whole)?.into_iter().map(list).collect()))
}

pub(super) fn is_prime(call: &mut Call) -> Run<Value> {
    analysed(call, |analyst, whole, _| analyst.is_prime(whole).map(Value::from))
}
