//! Rulesets that have been redefined. Their rules reach themselves by name, often through other functions, so a
//! position that was made earlier would lead to positions of the new rules. Instead it keeps the old ones whole:
//! while its moves are listed, every name that they use means what it did at the redefinition.

use super::function::Closure;
use super::variables::{Globals, Outer};
use super::{Interpreter, Run, Value};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Variables and their values. `None` is the ruleset itself, which must not hold itself.
pub type Surroundings = Vec<(Outer, Option<Value>)>;

/// A retired ruleset whose surroundings are in place, and the values that they displaced.
pub struct Era {
    ruleset: Arc<Closure>,
    displaced: Vec<Value>,
}

/// Called when `home`, which held `old`, has been assigned.
#[cold]
pub fn retire(globals: &mut Globals, old: &Arc<Closure>, home: &Outer) {
    let is_old = |value: &Value| value.as_closure().is_some_and(|held| Arc::ptr_eq(held, old));
    let is_out_of_use = old.retired.get().is_some() || Arc::strong_count(old) == 1;
    if !old.is_ruleset() || is_out_of_use || home.with(globals, |variable| is_old(&variable.value)) {
        return;
    }
    let (mut found, mut seen, mut pending) = (Surroundings::new(), FxHashSet::default(), vec![old.clone()]);
    while let Some(closure) = pending.pop() {
        let captured = closure.captured.iter().filter_map(Value::as_outer);
        for outer in closure.function.globals.values().cloned().map(Outer::Global).chain(captured) {
            let value = outer.with(globals, |variable| variable.value.clone());
            match () {
                () if !seen.insert(outer.key()) || matches!(value, Value::Unset) => {}
                () if outer.key() == home.key() || is_old(&value) => found.push((outer, None)),
                () => {
                    pending.extend(value.parts().chain([&value]).filter_map(Value::as_closure).cloned());
                    found.push((outer, Some(value)));
                }
            }
        }
    }
    if seen.contains(&home.key()) {
        old.retired.get_or_init(|| found);
    }
}

/// The retired ruleset whose rules are running.
#[inline]
pub fn era(it: &Interpreter) -> Option<&Arc<Closure>> {
    it.frames.era.as_ref().map(|era| &era.ruleset)
}

/// Does the work in the surroundings of a retired ruleset, or else in the present ones.
#[inline]
pub fn in_era<T>(
    it: &mut Interpreter,
    wanted: Option<&Arc<Closure>>,
    work: impl FnOnce(&mut Interpreter) -> Run<T>,
) -> Run<T> {
    if wanted.map(Arc::as_ptr) == era(it).map(Arc::as_ptr) {
        return work(it);
    }
    it.work_alone()?;
    let outer = switch(it, wanted.cloned());
    let result = work(it);
    switch(it, outer);
    result
}

/// Nothing is forgotten for this, since the era is part of whatever is remembered.
#[cold]
fn switch(it: &mut Interpreter, next: Option<Arc<Closure>>) -> Option<Arc<Closure>> {
    it.dependencies.rebindings += 1;
    let mut put = |outer: &Outer, value| outer.with(&mut it.globals, |held| held.replace(value));
    let left = it.frames.era.take().map(|Era { ruleset, displaced }| {
        let variables = ruleset.retired.get().into_iter().flatten();
        variables.zip(displaced).for_each(|((outer, _), value)| drop(put(outer, value)));
        ruleset
    });
    it.frames.era = next.map(|ruleset| {
        let variables = ruleset.retired.get().into_iter().flatten();
        let itself = || Value::Function(ruleset.clone());
        let displaced = variables.map(|(outer, value)| put(outer, value.clone().unwrap_or_else(itself))).collect();
        Era { ruleset, displaced }
    });
    left
}
