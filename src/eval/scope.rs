//! Variables, and working out before a run where each name lives.

use super::failure::{Failure, Run};
use super::{Interpreter, Value, builtins};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::syntax::tree::{Expr, Kind};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// An unknown name is compared with so many others, so that an error costs the same in a script of any size.
const NAMES_COMPARED: usize = 500;

/// A global, or a local that closures share.
pub struct Variable {
    pub value: RefCell<Value>,
    /// The remembering functions whose results depend on this.
    pub watchers: Cell<u64>,
    /// How many remembered calls were in progress when it was made. It is no input to those.
    pub born: usize,
    /// For a global, the kind of expression that it was last assigned.
    pub work: Cell<super::check::answers::Work>,
    /// Whether its value was written out, so that nothing was reduced to make it.
    pub is_literal: Cell<bool>,
}

impl Variable {
    pub fn new(value: Value, born: usize) -> Rc<Variable> {
        Rc::new(Variable {
            value: value.into(),
            watchers: Cell::new(0),
            born,
            work: Cell::default(),
            is_literal: Cell::new(false),
        })
    }
}

/// The top-level names of a session, or of a file of the ruleset library.
#[derive(Clone, Default)]
pub struct Globals(Rc<RefCell<IndexMap<String, Rc<Variable>, FxBuildHasher>>>);

impl Globals {
    /// A name gets its variable when first mentioned, so that a function can use one defined further down.
    pub fn variable(&self, name: &str) -> Rc<Variable> {
        let known = self.0.borrow().get(name).cloned();
        known
            .unwrap_or_else(|| self.0.borrow_mut().entry(name.into()).or_insert(Variable::new(Value::Unset, 0)).clone())
    }

    pub fn assigned(&self) -> Vec<(String, Value)> {
        let all = self.0.borrow();
        let values = all.iter().map(|(name, variable)| (name.clone(), variable.value.borrow().clone()));
        values.filter(|(_, value)| !matches!(value, Value::Unset)).collect()
    }

    /// Drops the names that were only mentioned, by code that is gone.
    pub fn drop_unused(&self) {
        let is_set = |variable: &Variable| !matches!(*variable.value.borrow(), Value::Unset);
        self.0.borrow_mut().retain(|_, variable| Rc::strong_count(variable) > 1 || is_set(variable));
    }

    /// Functions hold the variables that hold them, so a session's values are freed only by this.
    pub fn clear(&self) {
        self.0.take().values().for_each(|variable| drop(variable.value.take()));
    }
}

#[derive(Clone)]
pub enum Place {
    Slot(usize),
    /// A slot that holds a [`Value::Shared`].
    SharedSlot(usize),
    Global(Rc<Variable>),
}

/// A use of a name.
pub struct Lookup {
    /// Innermost first: until a function has assigned a name, the name is the outer one.
    pub places: Vec<Place>,
    builtin: Option<Value>,
    pub name: String,
    pub span: Span,
    /// A local name that is spelt nearly the same.
    similar: Option<String>,
}

struct Binding {
    place: Place,
    always_set: bool,
}

/// The frame of one function, or of one top-level statement.
#[derive(Default)]
pub struct Scope {
    bindings: FxHashMap<String, Vec<Binding>>,
    /// Names that inner functions mention, which therefore live in shared variables.
    mentioned_inside: FxHashSet<String>,
    pub slots: usize,
    /// Slots of the enclosing frame, and the slots here that get the same variables.
    pub captures: FxHashMap<usize, usize>,
    pub loops: usize,
    /// The top-level names that are mentioned here, or in inner functions.
    pub globals: FxHashMap<*const Variable, Rc<Variable>>,
    /// The mentions of `L`, `R`, `N` and `P`.
    pub outcome_names: Vec<Rc<Lookup>>,
    /// The local names that were last assigned a value written out.
    pub literals: FxHashSet<String>,
}

impl Scope {
    pub fn around<'a>(bodies: impl IntoIterator<Item = &'a Expr>) -> Scope {
        let mut mentioned = FxHashSet::default();
        let mut note = |inner: &'a Expr| {
            match &inner.kind {
                Kind::Name(name) => drop(mentioned.insert(name)),
                Kind::Update(update) => drop(mentioned.insert(&update.name)),
                _ => {}
            }
            true
        };
        for body in bodies {
            body.walk(&mut |expr| {
                let is_function = matches!(expr.kind, Kind::Function(_));
                if is_function {
                    expr.walk(&mut note);
                }
                !is_function
            });
        }
        Scope { mentioned_inside: mentioned.into_iter().cloned().collect(), ..Scope::default() }
    }

    fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    /// Names an existing slot, unless inner functions mention the name and it needs a shared variable.
    pub fn declare_plain(&mut self, slot: usize, name: &str) -> bool {
        let plain = !self.mentioned_inside.contains(name);
        if plain {
            self.bindings.entry(name.into()).or_default().push(Binding { place: Place::Slot(slot), always_set: true });
        }
        plain
    }

    pub fn declare(&mut self, name: &str, always_set: bool) -> Place {
        let slot = self.new_slot();
        let place = if self.mentioned_inside.contains(name) { Place::SharedSlot(slot) } else { Place::Slot(slot) };
        self.bindings.entry(name.into()).or_default().push(Binding { place: place.clone(), always_set });
        place
    }

    pub fn undeclare(&mut self, name: &str) {
        self.bindings.get_mut(name).map(Vec::pop);
    }

    pub fn place(&self, name: &str) -> Option<Place> {
        Some(self.bindings.get(name)?.last()?.place.clone())
    }

    /// The slot here for the variable in the enclosing frame's slot `outer`.
    fn capture(&mut self, outer: usize) -> usize {
        if let Some(&own) = self.captures.get(&outer) {
            return own;
        }
        let own = self.new_slot();
        self.captures.insert(outer, own);
        own
    }
}

impl Lookup {
    pub fn resolve(scopes: &mut [Scope], globals: &Globals, name: &str, span: Span) -> Lookup {
        let mut lookup = Lookup { places: Vec::new(), builtin: None, name: name.into(), span, similar: None };
        for level in (0..scopes.len()).rev() {
            let (outer, inner) = scopes.split_at_mut(level + 1);
            for binding in outer[level].bindings.get(name).into_iter().flatten().rev() {
                lookup.places.push(match binding.place {
                    Place::SharedSlot(slot) => {
                        Place::SharedSlot(inner.iter_mut().fold(slot, |slot, scope| scope.capture(slot)))
                    }
                    ref own => own.clone(),
                });
                if binding.always_set {
                    return lookup;
                }
            }
        }
        let global = globals.variable(name);
        lookup.builtin = builtins::lookup(name);
        if let [_, .., function] = scopes {
            function.globals.insert(Rc::as_ptr(&global), global.clone());
        }
        if lookup.places.is_empty() && lookup.builtin.is_none() && matches!(*global.value.borrow(), Value::Unset) {
            lookup.similar = scopes
                .last()
                .and_then(|scope| closest(name, scope.bindings.keys().take(NAMES_COMPARED).map(String::as_str)))
                .map(String::from);
        }
        lookup.places.push(Place::Global(global));
        lookup
    }
}

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let distances = candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) < 4 && name.len() < 64);
    let (distance, best) =
        distances.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate)).min()?;
    (distance <= name.chars().count() / 3).then_some(best)
}

pub fn unanswered() -> Failure {
    Diagnostic::new("this `?` has not been filled in")
        .severity(Severity::Unanswered)
        .help("replace it with your answer")
        .into()
}

impl Interpreter {
    #[inline]
    fn shared<'a>(&'a self, place: &'a Place) -> Option<&'a Rc<Variable>> {
        match place {
            Place::Global(variable) => Some(variable),
            Place::SharedSlot(slot) if let Value::Shared(variable) = &self.stack[self.base + slot] => Some(variable),
            _ => None,
        }
    }

    #[inline]
    fn peek(&self, place: &Place) -> Value {
        match (place, self.shared(place)) {
            (_, Some(variable)) => {
                self.watch.read(variable);
                variable.value.borrow().clone()
            }
            (Place::Slot(slot), None) => self.stack[self.base + slot].clone(),
            _ => Value::Unset,
        }
    }

    pub(super) fn read(&mut self, lookup: &Lookup) -> Run<Value> {
        for place in &lookup.places {
            match self.peek(place) {
                Value::Unset => {}
                Value::Unanswered => return Err(unanswered().or_at(lookup.span)),
                value => return Ok(value),
            }
        }
        match &lookup.builtin {
            Some(builtin) => Ok(builtin.clone()),
            None => Err(self.unknown_name(lookup).at(lookup.span).into()),
        }
    }

    /// Puts `value` in a variable, and returns what was there.
    #[inline]
    pub(super) fn swap(&mut self, place: &Place, value: Value) -> Value {
        if let Place::Slot(slot) = place {
            return std::mem::replace(&mut self.stack[self.base + slot], value);
        }
        let Some(variable) = self.shared(place) else { return Value::Unset };
        self.watch.written(variable);
        variable.is_literal.set(false);
        if let Value::Function(old) = &*variable.value.borrow()
            && old.function.bindings.is_some()
            && !matches!(&value, Value::Unset)
            && !matches!(&value, Value::Function(new) if Rc::ptr_eq(old, new))
        {
            super::retired::retire(old, variable);
        }
        variable.value.replace(value)
    }

    #[cold]
    fn unknown_name(&self, lookup: &Lookup) -> Diagnostic {
        let name = lookup.name.as_str();
        let error = Diagnostic::new(format!("`{name}` is not defined"));
        if lookup.places.len() > 1 {
            return error.help("the function assigns it, but has not done so yet");
        }
        let globals = self.globals.0.borrow();
        let known = globals
            .iter()
            .rev()
            .take(NAMES_COMPARED)
            .filter(|(_, variable)| !matches!(*variable.value.borrow(), Value::Unset))
            .map(|(name, _)| name.as_str())
            .chain(lookup.similar.as_deref())
            .chain(builtins::names().map(|name| -> &str { name }))
            .chain(crate::syntax::KEYWORDS);
        let source = self.sources.get(lookup.span.source as usize);
        let after = source.and_then(|source| source.text.get(lookup.span.end as usize..));
        error.help(super::unknown::help(name, after.unwrap_or_default(), known))
    }

    /// The user's variables, in the order in which they were first mentioned.
    pub fn variables(&self) -> Vec<(String, Value)> {
        self.globals.assigned()
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        self.globals.clear();
    }
}
