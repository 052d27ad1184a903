//! Whether code could have a side effect, by following the values that its names have.

use super::function::Function;
use super::pure::Purity;
use super::variables::Lookup;
use super::{Interpreter, Value};
use crate::syntax::tree::Kind;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Code that can reach more functions and positions than this is taken to have effects, since looking costs too.
const MOST_VALUES: usize = 2000;

impl Interpreter {
    /// Does some work in which a side effect is an error, and no warning is given.
    pub fn without_effects<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let was_previewing = std::mem::replace(&mut self.output.is_previewing, true);
        let result = work(self);
        self.output.is_previewing = was_previewing;
        result
    }

    fn is_acting_builtin(&self, value: &Value) -> bool {
        matches!(value, Value::Builtin(builtin) if matches!((self.language.purity)(builtin), Purity::Acts))
    }

    fn has_effect_in_text(&self, function: &Function) -> bool {
        let is_acting_name =
            |name: &String| (self.language.builtin)(name).is_some_and(|it| self.is_acting_builtin(&it));
        let defaults = function.definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let is_acting = |kind: &Kind| matches!(kind, Kind::Check(..) | Kind::Explain(..) | Kind::Import(_));
        function.globals.keys().any(is_acting_name)
            || defaults.chain([&function.definition.body]).any(|part| part.contains(is_acting))
    }

    /// The numbers of these variables, and of those that their functions may read, given the `values` of all. A call whose
    /// result is remembered reads nothing, and yet depends on them.
    pub fn variables_behind(&self, read: impl Iterator<Item = usize>, values: &[Value]) -> FxHashSet<usize> {
        let (mut found, mut seen) = (read.collect::<FxHashSet<_>>(), FxHashSet::default());
        let mut pending: Vec<Value> = found.iter().filter_map(|&index| values.get(index).cloned()).collect();
        while let Some(value) = pending.pop() {
            match &value {
                Value::Shared(captured) if seen.insert(Arc::as_ptr(captured).cast()) => {
                    pending.push(captured.variable.lock().value.clone())
                }
                Value::Shared(_) => {}
                _ if !value.may_hold_functions() || !value.address().is_some_and(|address| seen.insert(address)) => {}
                _ => {
                    let globals = value.as_closure().into_iter().flat_map(|closure| closure.function.globals.values());
                    let new = globals.filter(|global| found.insert(global.index));
                    pending.extend(new.filter_map(|global| values.get(global.index).cloned()));
                    value.kind().trace(&mut |part| pending.push(part.clone()));
                }
            }
        }
        found
    }

    /// Whether calls that use only these names of the frame in hand could have an effect.
    pub(super) fn may_act(&mut self, names: &[Arc<Lookup>]) -> bool {
        let (mut pending, mut seen, mut looked_at) = (Vec::new(), FxHashSet::default(), 0);
        for lookup in names {
            pending.extend(lookup.places.iter().map(|place| self.peek(place)).chain(lookup.builtin.clone()));
        }
        while let Some(value) = pending.pop() {
            match &value {
                _ if self.is_acting_builtin(&value) || looked_at > MOST_VALUES => return true,
                Value::Shared(captured) => pending.push(captured.variable.lock().value.clone()),
                _ if !value.may_hold_functions() || !value.address().is_some_and(|address| seen.insert(address)) => {}
                _ if value.bulk() > MOST_VALUES * size_of::<Value>() => return true,
                _ => {
                    let before = pending.len();
                    if let Value::Function(closure) = &value {
                        let function = &closure.function;
                        if *function.acts.get_or_init(|| self.has_effect_in_text(function)) {
                            return true;
                        }
                        pending.extend(function.globals.values().map(|global| self.globals[global].value.clone()));
                    }
                    value.kind().trace(&mut |part| pending.push(part.clone()));
                    looked_at += pending.len() - before;
                }
            }
        }
        false
    }
}
