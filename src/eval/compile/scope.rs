//! Working out before a run where each name lives.

use super::Compiler;
use crate::diagnostic::Span;
use crate::eval::variables::{Global, Lookup, NAMES_COMPARED, Place};
use crate::support::spelling::closest;
use crate::syntax::tree::{Expr, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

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
    /// The name of each of those slots here, innermost first.
    pub captured_names: Vec<(String, usize)>,
    /// The uses of names, while they are being collected.
    pub mentions: Option<Vec<Arc<Lookup>>>,
    pub loops: usize,
    /// The top-level names that are mentioned here, or in inner functions.
    pub globals: FxHashMap<String, Global>,
    /// The mentions of `L`, `R`, `N` and `P`.
    pub outcome_names: Vec<Arc<Lookup>>,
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
    fn capture(&mut self, name: &str, outer: usize) -> usize {
        if let Some(&own) = self.captures.get(&outer) {
            return own;
        }
        let own = self.new_slot();
        self.captures.insert(outer, own);
        self.captured_names.push((name.into(), own));
        own
    }
}

impl Compiler<'_> {
    pub(super) fn resolve(&mut self, name: &str, span: Span) -> Lookup {
        let Compiler { scopes, names, it, .. } = self;
        let (places, site) = (Vec::new(), it.site(span));
        let mut lookup = Lookup { places, builtin: None, name: name.into(), span, site, similar: None };
        for level in (0..scopes.len()).rev() {
            let (outer, inner) = scopes.split_at_mut(level + 1);
            for binding in outer[level].bindings.get(name).into_iter().flatten().rev() {
                lookup.places.push(match binding.place {
                    Place::SharedSlot(slot) => {
                        Place::SharedSlot(inner.iter_mut().fold(slot, |slot, scope| scope.capture(name, slot)))
                    }
                    ref own => own.clone(),
                });
                if binding.always_set {
                    return lookup;
                }
            }
        }
        let global = it.globals.named(names, name);
        lookup.builtin = (it.language.builtin)(name).or_else(|| (it.language.named_game)(it, name));
        if let [_, .., function] = &mut scopes[..] {
            function.globals.insert(name.into(), global.clone());
        }
        if lookup.places.is_empty() && lookup.builtin.is_none() && it.globals.get(names, name).is_none() {
            lookup.similar = scopes
                .last()
                .and_then(|scope| closest(name, scope.bindings.keys().take(NAMES_COMPARED).map(String::as_str)))
                .map(String::from);
        }
        lookup.places.push(Place::Global(global));
        lookup
    }
}
