//! From data to a conjecture.

use super::{Call, Topic, function};
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::types::Type;
use crate::language::eval::{Run, Value, display, fail_with_help};
use crate::language::kinds::conjecture::{Conjecture, Meaning};
use crate::language::render::{Notation, Writer};
use crate::search::Provenance;
use crate::theory::laws::{FEWEST_TERMS, Terms};
use crate::theory::number::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

const USUAL_TERMS: usize = 1024;
const LATEST_START: usize = 1 << 30;

pub static TOPIC: Topic = Topic {
    title: "Conjectures",
    functions: &[function(
        "guess",
        &[("f", Type::Either(&[Type::Function, Type::Collection])), ("start?", Type::Natural), ("terms?", Type::Natural)],
        Type::Named("conjecture"),
    )
    .says(
        "The simplest law that is found for a function of a natural number, a heap ruleset's Grundy values, or a list whose first \
         member counts as `start`. A function is asked for 1,024 `terms`, unless told otherwise. The law is a conjecture, and can be called.",
    )
    .runs(guess)
    .words("conjecture formula pattern sequence recurrence oeis fit")
    .examples(&[("guess([0, 1, 4, 13, 40, 121, 364, 1093, 3280, 9841])(20)", "1743392200"), ("guess(laskers_nim)(10 ** 9)", "999999999")])],
};

/// The values, and whether they are those of positions.
fn values(call: &mut Call, start: usize) -> Run<(Vec<Value>, bool)> {
    let (subject, count) = (call.arguments[0].clone(), call.optional(2, Call::count)?);
    let given = match subject.kind().abilities().is_callable {
        false if subject.is_sequence() => {
            call.items(0)?.iter().take(count.unwrap_or(usize::MAX)).cloned().collect_vec()
        }
        false => return Err(call.needs("a function, a heap ruleset or a list", &subject, 0)),
        true => {
            let count = count.unwrap_or(USUAL_TERMS);
            call.it.reserve_values(count)?;
            let term =
                |n: usize| call.it.call_with_names(&subject, &mut [n.into()].into_iter(), &[], Provenance::WRITTEN);
            (start..start + count).map(term).try_collect()?
        }
    };
    let are_positions = given.iter().any(|term| matches!(term, Value::Position(_)));
    Ok((given.iter().map(|term| call.it.evaluated(term)).try_collect()?, are_positions))
}

fn guess(call: &mut Call) -> Run<Value> {
    let start = call.optional(1, Call::count)?.unwrap_or(0);
    if start > LATEST_START {
        return fail_with_help("`start` is too large", "shift the function instead, as in `n -> f(n + 10 ** 12)`");
    }
    let (values, are_positions) = values(call, start)?;
    if values.len() < FEWEST_TERMS {
        return fail_with_help(
            format!("a guess needs at least {FEWEST_TERMS} terms, not {}", values.len()),
            "half of them must be left to test it",
        );
    }
    let (numbers, meaning): (Vec<RBig>, _) = match values.iter().map(Value::as_number).collect() {
        Some(numbers) => (numbers, Meaning::Numbers),
        None if let Some(heaps) = values.iter().map(|term| term.as_nimber().map(RBig::from)).collect() => {
            (heaps, if are_positions { Meaning::Numbers } else { Meaning::Nimbers })
        }
        None => {
            let mut members = IndexSet::<_, FxBuildHasher>::default();
            (
                values.into_iter().map(|term| members.insert_full(term).0.into()).collect(),
                Meaning::Members(members.into_iter().collect()),
            )
        }
    };
    let terms = Terms { start, values: &numbers, are_numbers: !matches!(meaning, Meaning::Members(_)) };
    let Some(law) = terms.guess(&call.it.engine.budget)? else {
        let error = Diagnostic::new(format!(
            "no law that fits the first half of these {} terms predicts the rest",
            numbers.len()
        ));
        let tried = match terms.are_numbers {
            true => {
                "periods, with a saltus or a polynomial in each residue; linear recurrences; the floor of a n + b for a quadratic irrational a; and"
            }
            false => "periods, and",
        };
        let help = format!(
            "these were tried: {tried} recurrences on digits, in small bases and in Fibonacci numbers. More `terms` or a later `start` may help"
        );
        return Err(error.help(help).into());
    };
    let spellings: Vec<String> = match &meaning {
        Meaning::Members(members) => {
            let text = |member| Writer::text_of(&call.it.engine, Notation::Text, |it| display::write(it, member));
            members.iter().map(text).try_collect()?
        }
        _ => Vec::new(),
    };
    let spell = |term: &RBig| {
        usize::try_from(term.numerator())
            .ok()
            .and_then(|place| spellings.get(place).cloned())
            .unwrap_or_else(|| term.to_string())
    };
    let (mut words, mut code) =
        (law.words(&spell).join("\n"), format!("def a(n)\n  {}\nend", law.code(&spell).join("\n  ")));
    if matches!(meaning, Meaning::Nimbers) {
        words = format!("the term is *a(n), where {words}");
        code += "\ndef term(n) = *(a(n))";
    }
    Ok(Value::object(Conjecture {
        law,
        terms: numbers.iter().filter_map(|term| meaning.of(term.clone())).collect(),
        meaning,
        start,
        evidence: [terms.fitted(), numbers.len() - terms.fitted()],
        words,
        code,
    }))
}
