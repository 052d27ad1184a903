//! Whether code could have a side effect, by following the values that its names have.

use super::provenance::Traced;
use super::variables::{Lookup, Place};
use super::{Interpreter, Value};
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
    pub(super) fn may_act(&self, registers: &[Traced], names: &[Arc<Lookup>]) -> bool {
        let held = |place: &Place| match place {
            Place::Global(global) => &self.globals[global].value,
            Place::Slot(slot) | Place::SharedSlot(slot) => &registers[*slot as usize].0,
        };
        names
            .iter()
            .flat_map(|lookup| lookup.places.iter().map(held).chain(&lookup.builtin))
            .any(|value| self.value_may_act(value))
    }

    /// Whether calling or searching a value, or something in it, could have an effect.
    #[inline]
    pub(super) fn value_may_act(&self, value: &Value) -> bool {
        match value {
            Value::Builtin(builtin) => !builtin.is_pure,
            _ if value.is_packed_position() => true,
            Value::Function(closure) if closure.quiet_at.get() == self.dependencies.rebindings => false,
            _ => (matches!(value, Value::Shared(_)) || value.may_hold_functions()) && self.leads_to_effect(value),
        }
    }

    fn leads_to_effect(&self, value: &Value) -> bool {
        let (mut pending, mut seen, mut looked_at, mut closures) =
            (vec![value.clone()], FxHashSet::default(), 0, Some(Vec::new()));
        while let Some(value) = pending.pop() {
            match &value {
                _ if looked_at > MOST_VALUES => return true,
                Value::Builtin(_) | Value::Scored(_) | Value::Terms(_) | Value::Sum(_)
                    if self.value_may_act(&value) =>
                {
                    return true;
                }
                Value::Object(object) if object.calls_out() => return true,
                Value::Function(closure) if closure.quiet_at.get() == self.dependencies.rebindings => {}
                // A local may change at any time, so what depends on one is not noted.
                Value::Shared(captured) => {
                    pending.push(captured.variable.lock().value.clone());
                    closures = None;
                }
                _ if !value.may_hold_functions() || !value.address().is_some_and(|address| seen.insert(address)) => {}
                _ if value.bulk() > MOST_VALUES * size_of::<Value>() => return true,
                _ => {
                    let before = pending.len();
                    if let Value::Function(closure) = &value {
                        if closure.function.acts {
                            return true;
                        }
                        closures.iter_mut().for_each(|closures| closures.push(closure.clone()));
                        pending
                            .extend(closure.function.globals.values().map(|global| self.globals[global].value.clone()));
                    }
                    value.kind().trace(&mut |part| pending.push(part.clone()));
                    looked_at += pending.len() - before;
                }
            }
        }
        closures.iter().flatten().for_each(|closure| closure.quiet_at.set(self.dependencies.rebindings));
        false
    }
}
