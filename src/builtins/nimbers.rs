use super::ordinals::{self, is_transfinite};
use super::{Call, Topic, arithmetic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::Value;
use crate::language::eval::builtin::Needs;
use crate::language::eval::failure::{Run, fail};
use crate::language::eval::types::Type;
use crate::language::kinds::draws::as_smith;
use crate::language::kinds::ordinal_nimber::{self, as_nimber};
use crate::platform::budget::{Budget, Computed};
use crate::search::loopy::smith::Smith;
use crate::teaching::explain::Method;
use crate::theory::number::{UBig, nimber};
use crate::theory::ordinal::field::Element;

pub static TOPIC: Topic = Topic {
    title: "Nimbers",
    functions: &arithmetic([
        function("mex", &[("values...", Type::Either(&[Type::Game, Type::Collection]))], Type::Game)
            .says("The least natural number that is missing from some naturals or nimbers.")
            .runs(mex)
            .words("minimum excluded")
            .tagged(&Method::Mex)
            .needs(Needs::Distinct)
            .packed()
            .examples(&[("mex(0, 1, 3)", "2"), ("mex([0, *, *2])", "3")]),
        function("nim_sum", &[("values...", Type::Either(&[Type::Game, Type::Collection]))], Type::Game)
            .says("The sum in binary without carries, which is also written `a ^ b`.")
            .runs(nim_sum)
            .words("xor add")
            .tagged(&Method::NimSum)
            .packed()
            .examples(&[("nim_sum(27, 9, 7, 24)", "13")]),
        function("nim_product", &[("values...", Type::Either(&[Type::Game, Type::Collection]))], Type::Game)
            .says("The product in the field of nimbers, which is also written `*a * *b` or `a ⊗ b`.")
            .runs(|call| fold(call, UBig::ONE, nimber::product, ordinal_nimber::product))
            .words("multiply multiplication times")
            .tagged(&Method::NimProduct)
            .examples(&[("nim_product(24, 17)", "128"), ("nim_product(*3, *5)", "*15")]),
        function("nim_inverse", &[("a", Type::Game)], Type::Game)
            .says("The nimber whose product with `a` is one.")
            .runs(|call| {
                if is_transfinite(&call.arguments[0]) {
                    return ordinals::in_field(call, Element::inverse);
                }
                let inverse = nimber::inverse(&call.it.engine.budget, &nonzero(call, "inverse")?)?;
                Ok(like([&call.arguments[0]], inverse))
            })
            .words("divide division reciprocal")
            .tagged(&Method::NimInverse)
            .examples(&[("nim_inverse(7)", "11")]),
        function("nim_sqrt", &[("a", Type::Game)], Type::Game)
            .says("The one nimber whose square is `a`.")
            .runs(|call| {
                if is_transfinite(&call.arguments[0]) {
                    return ordinals::in_field(call, Element::square_root);
                }
                Ok(like(
                    [&call.arguments[0]],
                    nimber::square_root(&call.it.engine.budget, &call.read(0, WANTED, Value::as_heap)?)?,
                ))
            })
            .words("root")
            .tagged(&Method::NimRoot)
            .examples(&[("nim_sqrt(*6)", "*4")]),
        function("nim_order", &[("a", Type::Game)], Type::Natural)
            .says(
                "The least power of `a` that is one in the field of nimbers, for `a` in a field of up to 2^4096 \
                 members.",
            )
            .runs(|call| {
                if is_transfinite(&call.arguments[0]) {
                    return ordinals::order(call);
                }
                let order = nimber::order(&call.it.engine.budget, &nonzero(call, "order")?)?;
                let unknown = || {
                    Diagnostic::new(
                        "orders from 2^4096 on need the factors of the twelfth Fermat number, which are not all known",
                    )
                };
                Ok(order.ok_or_else(|| unknown().severity(Severity::Limit))?.into())
            })
            .words("generator")
            .examples(&[("nim_order(*4)", "15")]),
    ]),
};

const WANTED: &str = "natural numbers or nimbers";

/// A nimber if nimbers were given, and else a natural.
fn like<'a>(given: impl IntoIterator<Item = &'a Value>, result: UBig) -> Value {
    if given.into_iter().any(Value::is_star) { Value::nimber(result) } else { result.into() }
}

fn nonzero(call: &Call, lacks: &str) -> Run<UBig> {
    Some(call.read(0, WANTED, Value::as_heap)?)
        .filter(|a| !a.is_zero())
        .map_or_else(|| fail(format!("zero has no {lacks}")), Ok)
}

fn nim_sum(call: &mut Call) -> Run<Value> {
    let of_words = call.fold_words(0, |total, n| (n >= 0).then_some(total ^ n));
    of_words.map_or_else(|| call.unpacked(nim_sum_in_general), |total| Ok(Value::Integer(total)))
}

fn nim_sum_in_general(call: &mut Call) -> Run<Value> {
    if call.spread()?.iter().any(|value| value.as_object::<Smith>().is_some()) {
        let values = call.spread_as("Grundy values", as_smith)?;
        return Ok(values.iter().fold(Smith::Finite(UBig::ZERO), |total, next| total.plus(next)).into());
    }
    fold(call, UBig::ZERO, |_, a, b| Ok(a ^ b), |budget, a, b| Ok(a.nim_sum(budget, b)?))
}

fn fold(
    call: &mut Call,
    start: UBig,
    combine: fn(&Budget, &UBig, &UBig) -> Computed<UBig>,
    combine_ordinals: ordinals::Combine,
) -> Run<Value> {
    let given = call.spread()?.iter().map(|value| call.it.evaluated(value)).collect::<Run<Vec<_>>>()?;
    let is_star = |value: &Value| value.is_star() || is_transfinite(value) && as_nimber(value).is_some();
    if given.iter().any(is_star)
        && given.iter().any(|value| super::games::is_number(value) && *value != Value::Integer(0))
    {
        return fail(format!("`{}` takes all naturals or all nimbers, not some of each", call.builtin.name));
    }
    if given.iter().any(is_transfinite) {
        return ordinals::fold(call, &given, start.into(), combine_ordinals);
    }
    let heaps = call.spread_as(WANTED, Value::as_heap)?;
    let budget = &call.it.engine.budget;
    let step = |total: UBig, next: &UBig| budget.tick().and_then(|()| combine(budget, &total, next));
    Ok(like(given.iter(), heaps.iter().try_fold(start, step)?))
}

fn mex(call: &mut Call) -> Run<Value> {
    match call.fold_words(0u128, |seen, n| (n >= 0).then(|| if n < 128 { seen | 1 << n } else { seen })) {
        Some(seen) if seen != u128::MAX => Ok(Value::Integer(seen.trailing_ones().into())),
        // The order of a set does not matter here, so it is not worked out.
        _ if let [Value::Set(set)] = call.rest => {
            call.with(&[], &[&set.members.iter().cloned().collect()], mex_in_general)
        }
        _ => call.unpacked(mex_in_general),
    }
}

fn mex_in_general(call: &mut Call) -> Run<Value> {
    let heaps = call.spread_as(WANTED, |value| match value {
        Value::Integer(n) => u64::try_from(*n).ok(),
        other if is_transfinite(other) => Some(u64::MAX),
        other => other.as_heap().map(|heap| u64::try_from(heap).unwrap_or(u64::MAX)),
    })?;
    Ok(nimber::mex(heaps.into_iter()).into())
}
