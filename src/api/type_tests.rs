//! The types in the rows are true: whatever a function takes and gives, among many samples, is of its type.

use super::{Session, crossing};
use crate::builtins;
use crate::language::eval::Value;
use itertools::Itertools;
use std::collections::BTreeSet;

const SAMPLES: &str = r#"[2, 0, -3, 1/2, 1/3, *2, {1|0}, ^, over, dud, omega, 1/omega, *omega, inf, nim(1, 2), domineering(2, 2), misere_form(kayles(4)),
    true, left, N, "x", "x.|.o", "0.77", [1, 2], [[1, 2], [2, 3]], ["x.", ".o"], [true], {1, 2}, 1..2, {1: 2}, path(3), x -> x, (a, b) -> a, kayles,
    table([[1]]), scoring({1|0}), guess(1..8), misere_form({1|0}, "all"), "dicot", form(a{1|{a|0}}), atom(1), loony, nimstring([[0, 1], [1, 2]]), digraph(1..2, [[1, 2]]), misere_quotient(nim(2))]"#;

#[test]
fn what_functions_take_and_give_is_of_their_types() {
    let (mut session, mut faults) = (Session::with_host(crate::Sandbox), BTreeSet::new());
    session.settings().timeout = Some(std::time::Duration::from_millis(200));
    let samples: Vec<Value> = session.calculate(|calculator| {
        let samples = calculator.evaluate(SAMPLES).unwrap();
        crossing::taken(calculator.it, &samples).ok().unwrap().0.as_slice().into()
    });
    session.call(|it| it.assign(&it.globals.names.clone(), "samples", samples.clone().into(), Default::default()));
    for builtin in builtins::all().filter(|builtin| builtin.is_pure && !builtin.parameters.is_empty()) {
        let (names, mut taken) = (builtin.parameter_names().collect_vec(), Vec::new());
        let mut attempt = |arguments: &[Value]| {
            let named = names[..arguments.len()].iter().skip(if builtin.is_variadic() { 1 } else { arguments.len() });
            let named = named.map(|name| name.to_string()).collect_vec();
            let result = session.call(|it| {
                let result = it.call_with_names(
                    &Value::Builtin(builtin),
                    &mut arguments.iter().cloned(),
                    &named,
                    crate::search::Provenance::WRITTEN,
                );
                result.ok().map(|result| {
                    (result, arguments.iter().map(|one| it.evaluated(one).unwrap_or_default()).collect_vec())
                })
            });
            let Some((result, values)) = result else { return false };
            // A position may stand for its value. With one item, `reduce` never looks at its function.
            let given = arguments.iter().zip(&values).zip(builtin.parameters).filter(|_| builtin.name != "reduce");
            for ((given, _), (name, _)) in
                given.filter(|((given, value), (_, takes))| !takes.admits(given) && !takes.admits(value))
            {
                faults.insert((builtin.name, *name, given.kind().name()));
            }
            faults.extend((!builtin.result.admits(&result)).then(|| (builtin.name, "result", result.kind().name())));
            true
        };
        let required = builtin.parameters.iter().filter(|(name, _)| !name.ends_with('?')).count().clamp(1, 2);
        taken.extend(
            std::iter::repeat_n(&samples, required)
                .multi_cartesian_product()
                .map(|it| it.into_iter().cloned().collect_vec())
                .filter(|it| attempt(it)),
        );
        // Each later parameter is tried after a few of the starts that have worked.
        for _ in required..names.len() {
            let starts = if taken.is_empty() {
                vec![vec![samples[0].clone(); required]]
            } else {
                taken.iter().step_by(1 + taken.len() / 3).cloned().collect()
            };
            taken = starts
                .into_iter()
                .cartesian_product(&samples)
                .map(|(start, last)| [start, vec![last.clone()]].concat())
                .filter(|it| attempt(it))
                .collect();
        }
    }
    let by_place = faults.into_iter().chunk_by(|&(function, place, _)| (function, place));
    let faults = by_place
        .into_iter()
        .map(|(place, kinds)| format!("{} {}: {}", place.0, place.1, kinds.map(|it| it.2).join(", ")))
        .join("\n");
    assert!(faults.is_empty(), "{faults}");
}
