//! Misère forms, the genus, and quotients.

use super::arguments::blame;
use super::{Call, Reading, Topic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::types::Type;
use crate::language::eval::{Failure, Run, Value, display, fail_with_help};
use crate::language::kinds::genus;
use crate::language::kinds::heap_game::heap_game;
use crate::language::kinds::misere_form::{form_of, spelling};
use crate::language::kinds::quotient::Presented;
use crate::language::kinds::tex::Tex;
use crate::language::render::{self, Notation, Writer};
use crate::language::script::finished::kept;
use crate::platform::budget::{Budget, Computed, Halt};
use crate::rulesets::quotients::Shortfall;
use crate::search::Provenance;
use crate::teaching::explain::Method;
use crate::theory::misere::{Effort, Form, Id, Store};

pub static TOPIC: Topic = Topic {
    title: "Misère play",
    functions: &[
        function("misere_form", &[("p", Type::Either(&[Type::Game, Type::Text])), ("universe?", Type::Text)], Type::Game)
            .says(
                "The simplest game that equals an impartial one in misère play. It also reads a string that \
                 `compact` has spelled. Any short game has a simplest form in the universe `\"all\"`, `\"dicot\"` or `\"dead_ending\"`, if it is in that.",
            )
            .runs(misere_form)
.words("partizan dicot dead ending")
            .also(&["misere_canonical_form"])
            .reading(Reading::Misere)
            .tagged(&Method::MisereForm)
            .examples(&[
                ("misere_form(kayles(4))", "*[1]"),
                ("misere_form(*2 + *2)", "*[[2, 3]]"),
                ("misere_form(\"*2#\")", "*[[2]]"),
("misere_form(* + *, \"dicot\")", "misere_form(0, \"dicot\")"),
            ]),
        function("compact", &[("G", Type::Game)], Type::Named("LaTeX text"))
            .says("Conway's short spelling of a misère form, as text or as LaTeX.")
            .runs(|call| {
                let form = form(call)?;
                let spelled = |notation| {
                    Writer::text_of(&call.it.engine, notation, |writer| render::misere::compact(writer, &form))
                };
                Ok(Value::object(Tex::formula(&spelled(Notation::Latex)?, spelled(Notation::Text)?)))
            })
            .reading(Reading::Misere)
            .examples(&[("compact(kayles(5))", "*(2_2)321"), ("compact(*[[2]])", "*2#")]),
        function("genus", &[("p", Type::Game)], Type::Named("genus"))
            .says(
                "The Grundy value, with the misère Grundy values of the game plus 0, 1, 2 and more heaps of two \
                 raised after it, as far as the first two that then alternate. It also reads a genus from a string.",
            )
            .runs(|call| {
                if let Value::Text(text) = &call.arguments[0] {
                    return blame(0, genus::parse(text.as_str())).map(Value::object);
                }
                let position = call.position(0)?;
                blame(0, kept(call.it, "genus", &position, &mut |it| it.search(|it| it.genus(&position)).map(Value::object)))
            })
            .reading(Reading::Misere)
            .tagged(&Method::Genus)
            .examples(&[("genus(kayles(5))", "4^146"), ("genus(nim(0)) == \"0^120\"", "true")]),
        function("misere_grundy", &[("p", Type::Game)], Type::Natural)
            .says("The one Nim heap beside which whoever starts loses in misère play.")
            .runs(|call| {
                let position = call.position(0)?;
                super::play::misere_grundy(call, &position)
            })
            .also(&["misere_nim_value"])
            .reading(Reading::Misere)
            .tagged(&Method::Grundy)
            .examples(&[("misere_grundy(kayles(5))", "1")]),
        function("mate", &[("G", Type::Game)], Type::Game)
            .says("The misère form with one more move at each end of play. Whoever starts loses its sum with `G`.")
            .runs(|call| {
                let (form, budget) = (form(call)?, &call.it.engine.budget);
                Ok(Value::object(form.derive(|store, id| store.mate(budget, id, &mut Default::default()))?))
            })
            .reading(Reading::Misere)
            .examples(&[("mate(*[0])", "*[1]")]),
        function("is_nim_heap", &[("G", Type::Game)], Type::Truth)
            .says("Whether the misère form is a heap of Nim.")
            .runs(|call| test(call, |heaps| heaps <= 1, |store, _, form| Ok(store.as_heap(form).is_some())))
            .reading(Reading::Misere)
            .examples(&[("[is_nim_heap(kayles(4)), is_nim_heap(*2 + *2)]", "[true, false]")]),
        function("is_tame", &[("G", Type::Game)], Type::Truth)
            .says("Whether the misère form and all its followers have the genus of a Nim position.")
            .runs(|call| test(call, |_| true, |store, budget, form| store.are_tame(budget, vec![form])))
            .reading(Reading::Misere)
            .words("wild")
            .examples(&[("[is_tame(kayles(4)), is_tame(kayles(5))]", "[true, false]")]),
        function("is_restive", &[("G", Type::Game)], Type::Truth)
            .says("Whether the misère form is wild with tame options, and has the Grundy value 0 or 1.")
            .runs(|call| {
                test(
                    call,
                    |_| false,
                    |store, budget, form| Ok(wildness(store, budget, form)?.is_some_and(|grundy| grundy < 2)),
                )
            })
            .reading(Reading::Misere)
            .examples(&[("is_restive(*[[2], 0])", "true")]),
        function("is_restless", &[("G", Type::Game)], Type::Truth)
            .says("Whether the misère form is wild with tame options, and has a Grundy value above 1.")
            .runs(|call| {
                test(
                    call,
                    |_| false,
                    |store, budget, form| Ok(wildness(store, budget, form)?.is_some_and(|grundy| grundy > 1)),
                )
            })
            .reading(Reading::Misere)
            .examples(&[("is_restless(kayles(5))", "true")]),
        function(
            "misere_quotient",
            &[("ruleset", Type::Either(&[Type::Function, Type::Game, Type::Collection])), ("heaps?", Type::Natural)],
            Type::Named("misère quotient"),
        )
        .says(
            "The misère quotient of a heap game, up to so many heaps or else proved for all; or of the followers \
                 of a position. `len(Q)` is its order, and `Q(n)` the element of a heap. Elements multiply.",
        )
        .runs(quotient)
        .reading(Reading::Misere)
        .words("monoid pretending plambeck")
        .examples(&[("len(misere_quotient(kayles))", "40"), ("misere_quotient(kayles)(2, 5)", "bc")]),
        function("p_portion", &[("Q", Type::Named("misère quotient"))], Type::Set(&Type::Anything))
            .says("The set of a misère quotient's elements whose positions the second player wins.")
            .runs(|call| {
                let portion: Vec<_> = call.typed(0, |it| Some(it.as_object::<Presented>()?.p_portion().collect()))?;
                call.it.set_of(portion)
            })
            .examples(&[("p_portion(misere_quotient(nim(2)))", "{a, b^2}")]),
    ],
};

pub(super) fn form(call: &mut Call) -> Run<Form> {
    form_at(call, 0)
}

pub(super) fn form_at(call: &mut Call, index: usize) -> Run<Form> {
    let game = if spelling(&call.arguments[index]).is_some() {
        call.arguments[index].clone()
    } else {
        call.position(index)?.into()
    };
    blame(index, form_of(call.it, &game))
}

/// A position of Nim may be too large for a form, and is judged by how many of its heaps are above 1.
fn test(
    call: &mut Call,
    for_nim: fn(usize) -> bool,
    holds: fn(&mut Store, &Budget, Id) -> Computed<bool>,
) -> Run<Value> {
    let position = call.position(0)?;
    blame(0, call.it.search(|search| search.insist_on_form(&position)))?;
    let heaps: Option<Vec<_>> = position.summands().iter().map(|part| part.as_nimber(&call.it.engine)).collect();
    if let Some(heaps) = heaps {
        return Ok(for_nim(heaps.iter().filter(|&heap| *heap > 1u8.into()).count()).into());
    }
    let form = blame(0, form_of(call.it, &position.into()))?;
    Ok(holds(&mut form.store(), &call.it.engine.budget, form.id)?.into())
}

/// The Grundy value of a form that is wild, but whose options are all tame.
fn wildness(store: &mut Store, budget: &Budget, form: Id) -> Computed<Option<u64>> {
    let is_first_wild = store.are_tame(budget, store.options(form).to_vec())? && !store.are_tame(budget, vec![form])?;
    Ok(Some(store.small_genus(budget, form)?.base).filter(|_| is_first_wild))
}

fn unfinished(Shortfall { halt, order, last }: Shortfall, has_heaps: bool) -> Failure {
    let error = match halt {
        Some(halt @ Halt::Interrupted) => return halt.into(),
        Some(halt) => Diagnostic::from(halt),
        None => {
            Diagnostic::new("this misère quotient is infinite, or out of reach, or has no period that can be proved")
                .severity(Severity::Limit)
        }
    };
    match has_heaps {
        true => error.help(format!(
            "it is known up to heap {last}, where its order is {order}; ask for that with `heaps = {last}`"
        )),
        false if halt.is_none() => error.help("try a smaller position; `misere_outcome` and `genus` need no quotient"),
        false => error,
    }
    .into()
}

fn quotient(call: &mut Call) -> Run<Value> {
    let subject = call.arguments[0].clone();
    // In a misère question, a sum of numbers has been kept as a position.
    let last = call.it.evaluated(&call.arguments[1])?;
    let last = call.with(&[&subject, &last], &[], |call| call.optional(1, Call::count))?;
    let (found, written) = match (heap_game(&subject), last) {
        (Some(game), _) => {
            let (quotient, shortfall) = call.it.search(|search| search.heap_quotient(game, last, Effort::Full))?;
            (shortfall.map_or(Ok(quotient), Err), game.name.to_string())
        }
        (None, Some(last)) if subject.kind().abilities().is_callable => {
            call.it.reserve_values(last)?;
            let heap = |size: usize| {
                let heap =
                    call.it.call_with_names(&subject, &mut [size.into()].into_iter(), &[], Provenance::WRITTEN)?;
                call.it.position_from(&heap, call.it.made(&heap))
            };
            let heaps = (0..=last).map(heap).collect::<Run<_>>()?;
            let name = match &subject {
                Value::Builtin(builtin) => builtin.name,
                _ => subject.as_closure().map_or("", |closure| closure.function.title()),
            };
            (call.it.search(|search| search.quotient_of(heaps))?, name.into())
        }
        (None, None) if subject.is_playable() => {
            let position = call.position(0)?;
            let written = display::text(call.it, &call.it.written(position.clone()), Notation::Text)?;
            (blame(0, call.it.search(|search| search.quotient_of(vec![position])))?, written)
        }
        (None, None) if subject.kind().abilities().is_callable => {
            let help = "say how far to go, as in `misere_quotient(ruleset, 20)`";
            return fail_with_help(
                "only `subtraction` and `octal` games have a quotient that is proved for all heaps",
                help,
            );
        }
        _ => return Err(call.needs("a heap ruleset, or else a position alone", &subject, 0)),
    };
    let quotient = found.map_err(|shortfall| unfinished(shortfall, !subject.is_playable()))?;
    let code = format!("misere_quotient({written}{})", last.map(|last| format!(", {last}")).unwrap_or_default());
    Presented::new(call.it, quotient, code, !subject.is_playable()).map(Value::object)
}

fn misere_form(call: &mut Call) -> Run<Value> {
    let universe = call.is_given(1).then(|| super::universes::universe(call, 1)).transpose()?;
    if universe.is_none() && !matches!(call.arguments[0], Value::Position(_)) {
        return form(call).map(Value::object);
    }
    let position = call.position(0)?;
    let mut work = |it: &mut crate::language::eval::Interpreter| match universe {
        Some(universe) => it.search(|search| search.misere_form_in(&position, universe)).map(Value::object),
        None => form_of(it, &position.clone().into()).map(Value::object),
    };
    let question =
        ["impartial form", "form", "dicot form", "dead-ending form"][universe.map_or(0, |it| it as usize + 1)];
    blame(0, kept(call.it, question, &position, &mut work))
}
