//! Where names keep their values.

use super::bytecode::Register;
use super::function::{Closure, Handle};
use super::memo::RULESETS;
use super::provenance::Traced;
use super::value::collections::{Map, Set};
use super::value::subgraph::Subgraph;
use super::value::text::Text;
use super::{Failure, Interpreter, Run, Value, retired};
use crate::language::diagnostic::{Diagnostic, Severity, Span};
use crate::search::Provenance;
use indexmap::IndexMap;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// An unknown name is compared with so many others, so that an error costs the same in a script of any size.
pub(super) const NAMES_COMPARED: usize = 500;

/// So many parts of a variable that rules read are copied for each thread.
const VALUES_COPIED: usize = 1 << 13;

/// A copy that shares no small part with the value. Threads that counted references to one would hold each other up.
fn unshared(value: &Value, room: &mut usize, depth: usize) -> Value {
    let size = value.parts().take(*room + 1).count().max(1);
    let Some(left) = room.checked_sub(size).filter(|_| depth < 4) else { return value.clone() };
    *room = left;
    let mut copy = |part| unshared(part, room, depth + 1);
    match value {
        Value::List(list) => list.iter().map(copy).collect(),
        Value::Set(set) => Set::value(set.members.iter().map(copy).collect()),
        Value::Map(map) => Map::value(map.entries().iter().map(|(key, item)| (copy(key), copy(item))).collect()),
        Value::Text(text @ Text::Medium { .. }) => Value::Text(text.filled(std::iter::empty(), 0)),
        Value::Graph(graph) => Subgraph::value(graph.graph().clone()),
        other => other.clone(),
    }
}

pub struct Variable {
    pub value: Value,
    /// The remembering functions whose results depend on this.
    pub(super) watchers: u64,
    pub(super) provenance: Provenance,
    pub(super) usage: Usage,
    /// A hold on the function that it has, once that has been called.
    handle: Option<Handle>,
}

impl Variable {
    #[inline]
    pub(super) fn replace(&mut self, value: Value) -> Value {
        self.handle = None;
        std::mem::replace(&mut self.value, value)
    }

    /// For a variable that has a function.
    #[inline(always)]
    pub(super) fn handle(&mut self) -> &Handle {
        self.handle.get_or_insert_with(|| Handle::private(self.value.as_closure().expect("it has a function").clone()))
    }
}

/// What has been done with a variable since a trace began.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The last statement that gave it a value, from 1.
    pub bound_in: u32,
    /// Whether the value that it had before was read, or its lack of one.
    pub is_input: bool,
}

impl From<Value> for Variable {
    fn from(value: Value) -> Variable {
        Variable { value, watchers: 0, provenance: Provenance::UNKNOWN, usage: Usage::default(), handle: None }
    }
}

/// A local that closures share.
pub struct Captured {
    pub(super) variable: Mutex<Variable>,
    /// How many remembered calls were in progress when it was made. It is no input to those.
    born: usize,
}

/// A top-level variable. It lasts for as long as some code or some [`Names`] has this handle.
#[derive(Clone, PartialEq)]
pub struct Global {
    pub index: usize,
    _lease: Arc<()>,
}

/// The top-level names of a session, or of a file that has its own.
#[derive(Clone, Default)]
pub struct Names(Arc<Mutex<IndexMap<String, Global, FxBuildHasher>>>);

/// The top-level variables of a session and of all its files.
#[derive(Default)]
pub struct Globals {
    /// The user's own.
    pub names: Names,
    variables: Vec<Variable>,
    leases: Vec<Arc<()>>,
    vacant: Vec<usize>,
    /// Whether a trace is being made, which must not lose a name that was looked for in vain.
    pub is_traced: bool,
}

impl Globals {
    /// A name gets its variable when first mentioned, so that a function can use one defined further down.
    pub fn named(&mut self, names: &Names, name: &str) -> Global {
        let mut names = names.0.lock();
        if let Some(known) = names.get(name) {
            return known.clone();
        }
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.variables.push(Value::Unset.into());
            self.leases.push(Arc::default());
            self.leases.len() - 1
        });
        names.entry(name.into()).or_insert(Global { index, _lease: self.leases[index].clone() }).clone()
    }

    #[inline(always)]
    pub(super) fn by_number(&mut self, number: u32) -> &mut Variable {
        &mut self.variables[number as usize]
    }

    pub fn get(&self, names: &Names, name: &str) -> Option<&Value> {
        Some(&self[names.0.lock().get(name)?].value).filter(|value| !matches!(value, Value::Unset))
    }

    /// That of the value of a name.
    pub fn provenance(&self, names: &Names, name: &str) -> Provenance {
        names.0.lock().get(name).map(|global| self[global].provenance).unwrap_or_default()
    }

    /// The names that have values, in the order in which they were first mentioned.
    pub fn assigned(&self, names: &Names) -> Vec<(String, Value)> {
        let names = names.0.lock();
        let values = names.iter().map(|(name, global)| (name.clone(), self[global].value.clone()));
        values.filter(|(_, value)| !matches!(value, Value::Unset)).collect()
    }

    pub fn begin_trace(&mut self) {
        self.is_traced = true;
        self.variables.iter_mut().for_each(|variable| variable.usage = Usage::default());
    }

    /// The user's names, with their variables' numbers.
    pub fn usages(&self) -> Vec<(String, usize, Usage)> {
        self.names.0.lock().iter().map(|(name, global)| (name.clone(), global.index, self[global].usage)).collect()
    }

    /// The values of all variables, by their numbers.
    pub fn values(&self) -> Vec<Value> {
        self.variables.iter().map(|variable| variable.value.clone()).collect()
    }

    /// A copy for another thread. Threads that counted references to one small list or graph would hold each other up.
    pub(super) fn for_helper(&self) -> Globals {
        let own = |variable: &Variable| Variable {
            provenance: variable.provenance,
            ..Variable::from(unshared(&variable.value, &mut if variable.watchers == 0 { 0 } else { VALUES_COPIED }, 0))
        };
        Globals { names: self.names.clone(), variables: self.variables.iter().map(own).collect(), ..Globals::default() }
    }

    /// The numbers of the variables that such a thread has read.
    pub(super) fn readings(&self) -> impl Iterator<Item = usize> {
        (0..self.variables.len()).filter(|&index| self.variables[index].watchers != 0)
    }

    /// Frees the variables that nothing can name any more, and gives the values of the rest.
    pub(super) fn tidy(&mut self) -> impl Iterator<Item = &Value> {
        // Besides the table here, the name itself has a lease.
        let is_set = |global: &Global| !matches!(self[global].value, Value::Unset);
        self.names
            .0
            .lock()
            .retain(|_, global| Arc::strong_count(&self.leases[global.index]) > 2 || is_set(global) || self.is_traced);
        self.vacant = (0..self.leases.len()).filter(|&index| Arc::strong_count(&self.leases[index]) == 1).collect();
        self.vacant.iter().for_each(|&index| self.variables[index] = Value::Unset.into());
        self.variables.iter().map(|variable| &variable.value)
    }
}

impl std::ops::Index<&Global> for Globals {
    type Output = Variable;

    #[inline]
    fn index(&self, global: &Global) -> &Variable {
        &self.variables[global.index]
    }
}

impl std::ops::IndexMut<&Global> for Globals {
    #[inline]
    fn index_mut(&mut self, global: &Global) -> &mut Variable {
        &mut self.variables[global.index]
    }
}

#[derive(Clone, PartialEq)]
pub enum Place {
    Slot(Register),
    /// A register that holds a [`Value::Shared`].
    SharedSlot(Register),
    Global(Global),
}

/// A variable that outlasts a frame.
#[derive(Clone)]
pub enum Outer {
    Global(Global),
    Captured(Arc<Captured>),
}

impl Outer {
    /// Tells it from all others.
    pub(super) fn key(&self) -> (bool, usize) {
        match self {
            Outer::Global(global) => (true, global.index),
            Outer::Captured(captured) => (false, Arc::as_ptr(captured).addr()),
        }
    }

    pub(super) fn with<T>(&self, globals: &mut Globals, work: impl FnOnce(&mut Variable) -> T) -> T {
        match self {
            Outer::Global(global) => work(&mut globals[global]),
            Outer::Captured(captured) => work(&mut captured.variable.lock()),
        }
    }
}

/// A use of a name.
pub struct Lookup {
    /// Innermost first: until a function has assigned a name, the name is the outer one.
    pub places: Vec<Place>,
    pub builtin: Option<Value>,
    pub name: String,
    pub span: Span,
    /// The place that a provenance gets if it has none.
    pub site: Provenance,
    /// A local name that is spelt nearly the same.
    pub similar: Option<String>,
    /// Whether options that an error has cut short are taken as they are. Otherwise that error is raised.
    pub takes_broken: bool,
}

pub fn unanswered() -> Failure {
    let error = Diagnostic::new("this `?` has not been filled in").severity(Severity::Unanswered);
    error.help("replace it with your answer").into()
}

impl Interpreter {
    /// A new local for closures to share.
    pub(super) fn capture(&self, value: Value, provenance: Provenance) -> Value {
        let variable = Mutex::new(Variable { provenance, ..value.into() });
        Value::Shared(Captured { variable, born: self.dependencies.depth }.into())
    }

    /// Notes that what is known of users' positions depends on these top-level variables.
    pub(super) fn note_readings(&mut self, readings: Vec<usize>) {
        for index in readings {
            self.dependencies.look_at(&mut self.globals.variables[index], 0);
            self.globals.variables[index].watchers |= 1 << RULESETS;
        }
    }

    #[inline]
    fn peek(&mut self, registers: &[Traced], place: &Place) -> Traced {
        let read =
            |variable: &mut Variable, born| (self.dependencies.look_at(variable, born).copy(), variable.provenance);
        match place {
            Place::Global(global) => read(&mut self.globals[global], 0),
            Place::Slot(slot) | Place::SharedSlot(slot) => match &registers[*slot as usize] {
                (Value::Shared(captured), _) => read(&mut captured.variable.lock(), captured.born),
                (value, provenance) => (value.copy(), *provenance),
            },
        }
    }

    /// What a name means to a function that has not assigned it, unless that is nothing or built in. This counts as reading it.
    pub fn input_of(&mut self, closure: &Closure, name: &str) -> Option<Traced> {
        let function = &closure.function;
        let mut places = Vec::new();
        for (_, own) in function.captured_names.iter().filter(|(known, _)| known == name) {
            places.extend(function.captures.iter().position(|it| it.1 == *own).map(|it| Place::Slot(it as Register)));
        }
        places.extend(function.globals.get(name).cloned().map(Place::Global));
        let captured: Vec<_> = closure.captured.iter().map(|value| (value.clone(), Provenance::UNKNOWN)).collect();
        let mut values = places.iter().map(|place| self.peek(&captured, place));
        values.find(|(value, _)| !matches!(value, Value::Unset)).map(super::provenance::settled)
    }

    pub fn read(&mut self, registers: &[Traced], lookup: &Lookup) -> Run<Traced> {
        for place in &lookup.places {
            match self.peek(registers, place) {
                (Value::Unset, _) => {}
                (Value::Unanswered, _) => return Err(unanswered().or_at(lookup.span)),
                (Value::Broken(broken), _) if !lookup.takes_broken => return Err(broken.1.clone().into()),
                (value, provenance) => return Ok(super::provenance::settled((value, provenance.or_at(lookup.site)))),
            }
        }
        match &lookup.builtin {
            Some(builtin) => Ok((builtin.clone(), Provenance::WRITTEN)),
            None => Err(self.unknown_name(lookup).at(lookup.span).into()),
        }
    }

    /// Puts `value` in a variable, and returns what was there.
    #[inline]
    pub fn store(&mut self, registers: &mut [Traced], place: &Place, (value, provenance): Traced) -> Value {
        let is_assigned = !matches!(value, Value::Unset);
        let old = match place {
            Place::Slot(slot) => return std::mem::replace(&mut registers[*slot as usize], (value, provenance)).0,
            Place::Global(global) => {
                self.dependencies.rebindings += 1;
                self.dependencies.write(&mut self.globals[global], value, provenance)
            }
            Place::SharedSlot(slot) => match &registers[*slot as usize].0 {
                Value::Shared(captured) => self.dependencies.write(&mut captured.variable.lock(), value, provenance),
                _ => Value::Unset,
            },
        };
        if let (Value::Function(closure), true) = (&old, is_assigned) {
            let home = match place {
                Place::Global(global) => Some(Outer::Global(global.clone())),
                Place::Slot(slot) | Place::SharedSlot(slot) => registers[*slot as usize].0.as_outer(),
            };
            home.iter().for_each(|home| retired::retire(&mut self.globals, closure, home));
        }
        old
    }

    /// Gives a top-level name a value.
    pub fn assign(&mut self, names: &Names, name: &str, value: Value, provenance: Provenance) {
        let global = self.globals.named(names, name);
        self.store(&mut [], &Place::Global(global), (value, provenance));
    }

    #[cold]
    fn unknown_name(&self, lookup: &Lookup) -> Diagnostic {
        let error = Diagnostic::new(format!("`{}` is not defined", lookup.name));
        if lookup.places.len() > 1 {
            return error.help("the function assigns it, but has not done so yet");
        }
        let names = self.globals.names.0.lock();
        let latest = names.iter().rev().take(NAMES_COMPARED);
        let assigned = latest.filter(|(_, global)| !matches!(self.globals[global].value, Value::Unset));
        let mut known = assigned.map(|(name, _)| name.as_str()).chain(lookup.similar.as_deref());
        let source = self.output.sources.get(lookup.span.source as usize);
        let after = source.and_then(|source| source.text.get(lookup.span.end as usize..));
        error.help((self.language.unknown)(&lookup.name, after.unwrap_or_default(), &mut known))
    }
}
