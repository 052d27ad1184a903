//! What the functions of numbers and nimbers do beyond the finite.

use super::{Call, Topic, arithmetic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::types::Type;
use crate::language::eval::{Run, Value, fail_with_help};
use crate::language::kinds::ordinal_nimber::{self, as_heap, as_nimber, as_transfinite, element};
use crate::language::kinds::surreal::{self, as_ordinal};
use crate::platform::budget::{Budget, Computed};
use crate::theory::ordinal::field::Element;
use crate::theory::ordinal::{self, MAX_ORDER_DEGREE, Polynomial, Surreal, Unknown};

pub static TOPIC: Topic = Topic {
    title: "Beyond the finite",
    functions: &arithmetic([function("is_ordinal", &[("x", Type::Game)], Type::Truth)
        .says("Whether the value is a natural number or a transfinite ordinal.")
        .runs(|call| {
            call.read(0, "a number or a game", |x| x.compares_with_games().then_some(()))?;
            Ok(as_ordinal(&call.arguments[0]).is_some().into())
        })
        .words("omega infinite surreal")
        .examples(&[("[is_ordinal(omega + 1), is_ordinal(omega - 1)]", "[true, false]")])]),
};

/// Whether it is a heap that is not finite.
pub(super) fn is_transfinite(value: &Value) -> bool {
    matches!(value, Value::Object(_)) && as_heap(value).is_some()
}

/// A nimber if nimbers were given, and else an ordinal.
fn like(given: &[Value], heap: Polynomial) -> Value {
    match given.iter().any(|value| as_nimber(value).is_some_and(|heap| !heap.is_zero())) {
        true => ordinal_nimber::value_of(heap),
        false => surreal::value_of(heap.into()),
    }
}

pub(super) type Combine = fn(&Budget, &Polynomial, &Polynomial) -> Run<Polynomial>;

pub(super) fn fold(call: &mut Call, given: &[Value], start: Polynomial, combine: Combine) -> Run<Value> {
    let heaps = call.spread_as("ordinals or nimbers", as_heap)?;
    let total = heaps.iter().try_fold(start, |total, next| combine(&call.it.engine.budget, &total, next))?;
    Ok(like(given, total))
}

fn argument(call: &Call) -> Run<Element> {
    element(&call.it.engine.budget, &call.read(0, "an ordinal or a nimber", as_heap)?)
}

pub(super) fn in_field(call: &Call, operation: fn(&Element, &Budget) -> Computed<Element>) -> Run<Value> {
    let budget = &call.it.engine.budget;
    Ok(like(std::slice::from_ref(&call.arguments[0]), operation(&argument(call)?, budget)?.ordinal(budget)?))
}

pub(super) fn order(call: &Call) -> Run<Value> {
    let message = match argument(call)?.order(&call.it.engine.budget)? {
        Ok(order) => return Ok(order.into()),
        Err(Unknown::FieldTooLarge) => format!("this nimber is in no field of up to 2^{MAX_ORDER_DEGREE} members"),
        Err(Unknown::Unfactored(degree)) => format!("this order needs factors of 2^{degree} - 1 that were not found"),
    };
    Err(Diagnostic::new(message).severity(Severity::Limit).help("to test an order n, see whether `a ** n == *`").into())
}

/// The birthday of what is no short game, but has one.
pub(super) fn birthday(call: &Call) -> Run<Option<Value>> {
    let day = match &call.arguments[0] {
        fraction @ Value::Number(_) if !fraction.is_short_game() => Polynomial::omega(),
        nimber if let Some(heap) = as_transfinite(nimber) => heap.clone(),
        number => match number.as_object().map(Surreal::as_polynomial) {
            Some(Some(x)) => ordinal::birthday(&call.it.engine.budget, x)?,
            Some(None) => {
                let help = "it is known for rationals, and for sums of integer multiples of powers of omega";
                return fail_with_help("the birthday of such a quotient is not known here", help);
            }
            None => return Ok(None),
        },
    };
    Ok(Some(surreal::value_of(day.into())))
}

/// The numerator for 0, and the denominator for 1.
pub(super) fn part(call: &Call, x: &Surreal, which: usize) -> Run<Value> {
    Ok(surreal::value_of(x.parts(&call.it.engine.budget)?[which].clone().into()))
}
