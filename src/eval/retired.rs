//! Rulesets that have been redefined. Their rules reach themselves by name, often through other functions, so a
//! position that was made earlier would lead to positions of the new rules. Instead it keeps the old ones whole:
//! while its moves are listed, every name that they use means what it did at the redefinition.

use super::function::Closure;
use super::scope::Variable;
use super::{Interpreter, Value};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Variables and their values. `None` is the ruleset itself, which must not hold itself.
pub type Surroundings = Vec<(Rc<Variable>, Option<Value>)>;

/// A retired ruleset whose surroundings are in place, and the values that they displaced.
pub struct Era {
    ruleset: Rc<Closure>,
    displaced: Vec<Value>,
}

/// Called before `home` stops holding `ruleset`.
#[cold]
pub fn retire(ruleset: &Rc<Closure>, home: &Rc<Variable>) {
    if ruleset.retired.get().is_some() || Rc::strong_count(ruleset) == 1 {
        return;
    }
    let (mut found, mut seen, mut pending) = (Surroundings::new(), FxHashSet::default(), vec![ruleset.clone()]);
    while let Some(closure) = pending.pop() {
        let captured = closure.captured.iter().filter_map(Value::as_shared);
        for variable in closure.function.globals.iter().chain(captured) {
            if !seen.insert(Rc::as_ptr(variable)) {
                continue;
            }
            match &*variable.value.borrow() {
                Value::Unset => {}
                Value::Function(held) if Rc::ptr_eq(held, ruleset) => found.push((variable.clone(), None)),
                value => {
                    let inner = value.parts().chain([value]);
                    pending.extend(inner.filter_map(|part| part.as_closure().cloned()));
                    found.push((variable.clone(), Some(value.clone())));
                }
            }
        }
    }
    if seen.contains(&Rc::as_ptr(home)) {
        ruleset.retired.get_or_init(|| found);
    }
}

impl Value {
    fn as_shared(&self) -> Option<&Rc<Variable>> {
        if let Value::Shared(variable) = self { Some(variable) } else { None }
    }

    fn as_closure(&self) -> Option<&Rc<Closure>> {
        if let Value::Function(closure) = self { Some(closure) } else { None }
    }
}

impl Interpreter {
    /// The retired ruleset whose rules are running.
    #[inline]
    pub(super) fn era(&self) -> Option<&Rc<Closure>> {
        self.era.as_ref().map(|era| &era.ruleset)
    }

    /// Does the work in the surroundings of a retired ruleset, or else in the present ones.
    #[inline]
    pub(super) fn in_era<T>(&mut self, era: Option<&Rc<Closure>>, work: impl FnOnce(&mut Self) -> T) -> T {
        if era.map(Rc::as_ptr) == self.era().map(Rc::as_ptr) {
            return work(self);
        }
        let outer = self.switch_era(era.cloned());
        let result = work(self);
        self.switch_era(outer);
        result
    }

    /// Nothing is forgotten for this, since the era is part of whatever is remembered.
    #[cold]
    fn switch_era(&mut self, next: Option<Rc<Closure>>) -> Option<Rc<Closure>> {
        let left = self.era.take().map(|Era { ruleset, displaced }| {
            let variables = ruleset.retired.get().into_iter().flatten();
            variables.zip(displaced).for_each(|((variable, _), value)| drop(variable.value.replace(value)));
            ruleset
        });
        self.era = next.map(|ruleset| {
            let place = |(variable, value): &(Rc<Variable>, Option<Value>)| {
                variable.value.replace(value.clone().unwrap_or_else(|| Value::Function(ruleset.clone())))
            };
            Era { displaced: ruleset.retired.get().into_iter().flatten().map(place).collect(), ruleset }
        });
        left
    }
}
