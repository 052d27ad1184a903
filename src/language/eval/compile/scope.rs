//! Working out before a run where each name lives.
//!
//! An outer variable cannot change while a function runs, so the function looks it up once, and keeps it in a register.

use super::Compiler;
use super::emit::Draft;
use super::outcome_names::OUTCOMES;
use super::rules::Rules;
use crate::language::diagnostic::Span;
use crate::language::eval::Run;
use crate::language::eval::bytecode::{Instruction, Label, Register};
use crate::language::eval::scripted::BINDINGS;
use crate::language::eval::variables::{Global, Lookup, NAMES_COMPARED, Place};
use crate::language::syntax::tree::{Expr, Kind};
use crate::platform::support::spelling::closest;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Binding {
    pub place: Place,
    always_set: bool,
}

/// Where a jump goes.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    /// Those of `continue` and `break`.
    pub repetition: Option<[Label; 2]>,
    /// In a parameter's default: where `return` leaves its value, and goes on from.
    pub default: Option<(Register, Label)>,
}

/// The frame of one function, or of one top-level statement.
#[derive(Default)]
pub struct Scope {
    pub draft: Draft,
    pub bindings: FxHashMap<String, Vec<Binding>>,
    /// Names that inner functions mention, which therefore live in shared variables.
    pub mentioned_inside: FxHashSet<String>,
    /// Registers of the enclosing frame, and those here that get the same variables.
    pub captures: FxHashMap<Register, Register>,
    /// The names of those, by the registers here. Of two with one name, the innermost is first.
    pub captured_names: Vec<(String, Register)>,
    /// The top-level names that are mentioned here, or in inner functions.
    pub globals: FxHashMap<String, Global>,
    /// The register that keeps the value of each shared or top-level variable.
    copies: FxHashMap<(bool, usize), Register>,
    /// In a top-level comprehension, the same for the top-level names that it mentions.
    held: Option<FxHashMap<String, Register>>,
    /// Whether an operand may assign a variable, which an earlier operand then cannot wait in.
    pub assigns_in_operands: bool,
    pub span: Span,
    /// Whether the parameters are being compiled, whose names are not yet declared.
    pub is_starting: bool,
    pub exits: Exits,
    /// How many sections the code in hand is inside, and how many the innermost loop is.
    pub sections: usize,
    pub sections_in_loop: usize,
    /// The jumps out of the sections of the feature in hand. Each leads to code after the statement, which makes the jump.
    pub escapes: Option<Vec<(Label, Escape, Span)>>,
    pub rules: Option<Rules>,
}

#[derive(Clone, Copy)]
pub enum Escape {
    To(Label),
    Return(Register),
}

pub fn may_assign(kind: &Kind) -> bool {
    matches!(kind, Kind::Assign(..) | Kind::Update(_) | Kind::For(..) | Kind::Import(_))
}

/// Whether it has such a part, outside the functions that it defines.
pub fn has_own(expr: &Expr, test: impl Fn(&Kind) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |part| {
        found |= test(&part.kind);
        !found && !matches!(part.kind, Kind::Function(_))
    });
    found
}

pub fn for_each_mention<'a>(expr: &'a Expr, mut visit: impl FnMut(&'a str)) {
    expr.walk(&mut |inner| {
        match &inner.kind {
            Kind::Name(name) => visit(name),
            Kind::Update(update) => visit(&update.name),
            _ => {}
        }
        true
    });
}

impl Scope {
    pub fn around<'a>(bodies: impl IntoIterator<Item = &'a Expr>) -> Scope {
        let (mut mentioned, mut assigns_in_operands) = (FxHashSet::default(), false);
        for body in bodies {
            body.walk(&mut |expr| {
                let is_function = matches!(expr.kind, Kind::Function(_));
                if is_function {
                    for_each_mention(expr, |name| _ = mentioned.insert(name));
                }
                !is_function
            });
            body.walk(&mut |expr| {
                let is_statement = matches!(expr.kind, Kind::Block(_) | Kind::If(..) | Kind::While(..) | Kind::For(..));
                assigns_in_operands |= match &expr.kind {
                    Kind::Function(_) => false,
                    _ => !is_statement && expr.parts().into_iter().any(|part| has_own(part, may_assign)),
                };
                is_statement
            });
        }
        Scope {
            mentioned_inside: mentioned.into_iter().map(String::from).collect(),
            assigns_in_operands,
            ..Scope::default()
        }
    }

    /// Gives a name to a register, or to a new one if inner functions mention it and it needs a shared variable.
    pub fn declare_at(&mut self, register: Option<Register>, name: &str, always_set: bool) -> Place {
        let place = match self.mentioned_inside.contains(name) {
            true => Place::SharedSlot(self.draft.register(false)),
            false if always_set => Place::Slot(register.unwrap_or_else(|| self.draft.register(false))),
            false => Place::Slot(self.draft.variable()),
        };
        self.bindings.entry(name.into()).or_default().push(Binding { place: place.clone(), always_set });
        place
    }

    /// Whether a ruleset has bound `left` is told by its register, which must therefore not get the player.
    pub fn is_binding(&self, name: &str) -> bool {
        self.rules.is_some() && BINDINGS.contains(&name) && self.place(name).is_some()
    }

    pub fn returns_at_once(&self) -> bool {
        self.rules.is_none() && self.exits.default.is_none() && self.sections == 0
    }

    pub fn undeclare(&mut self, name: &str) {
        self.bindings.get_mut(name).map(Vec::pop);
    }

    pub fn place(&self, name: &str) -> Option<Place> {
        Some(self.bindings.get(name)?.last()?.place.clone())
    }

    /// The register here for the variable in the enclosing frame's register `outer`.
    fn capture(&mut self, name: &str, outer: Register) -> Register {
        *self.captures.entry(outer).or_insert_with(|| {
            let own = self.draft.register(false);
            self.captured_names.push((name.into(), own));
            own
        })
    }

    /// See [`Function::is_captured`](crate::language::eval::function::Function).
    pub fn captured_registers(&self) -> Vec<bool> {
        let mut is_captured =
            vec![false; if self.captures.is_empty() { 0 } else { self.draft.chunk.is_temporary.len() }];
        for &own in self.captures.values() {
            let copy = self.copies.get(&(false, own as usize)).copied();
            copy.into_iter().chain([own]).for_each(|register| is_captured[register as usize] = true);
        }
        is_captured
    }

    /// The register from which a variable is read.
    pub fn home(&mut self, place: &Place) -> Register {
        let key = match place {
            Place::Slot(register) => return *register,
            Place::SharedSlot(register) => (false, *register as usize),
            Place::Global(global) => (true, global.index),
        };
        *self.copies.entry(key).or_insert_with(|| self.draft.variable())
    }
}

impl Compiler<'_> {
    pub(super) fn resolve(&mut self, name: &str, span: Span) -> Lookup {
        let Compiler { scopes, names, it, .. } = self;
        let (places, site) = (Vec::new(), it.site(span));
        let mut lookup =
            Lookup { places, builtin: None, name: name.into(), span, site, similar: None, takes_broken: false };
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

    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Arc<Lookup> {
        let lookup = Arc::new(self.resolve(name, span));
        if OUTCOMES.contains(&name) {
            self.draft().chunk.outcome_names.push(lookup.clone());
        }
        lookup
    }

    /// A register with the value of a name.
    pub(super) fn name(&mut self, name: &str, span: Span) -> Register {
        let (lookup, is_in_function) = (self.lookup(name, span), self.is_in_function());
        let scope = self.scope();
        let held = scope
            .held
            .as_ref()
            .and_then(|held| held.get(name).copied())
            .filter(|_| matches!(lookup.places[..], [Place::Global(_)]));
        let is_kept = !scope.is_binding(name)
            && !scope.assigns_in_operands
            && (is_in_function || matches!(lookup.places[0], Place::Slot(_)));
        if !is_kept && held.is_none() {
            let to = self.temporary();
            self.emit(Instruction::Load { to, lookup }, span);
            return to;
        }
        let register = held.unwrap_or_else(|| scope.home(&lookup.places[0]));
        if !scope.draft.is_resolved(register) {
            scope.draft.set_resolved(register, true);
            self.emit(Instruction::Resolve { register, lookup }, span);
        }
        register
    }

    /// Compiles an expression. If it is a comprehension at the top level, or a call of one, it reads each name only once.
    pub(super) fn holding_globals(&mut self, expr: &Expr, compile: impl FnOnce(&mut Self) -> Run<()>) -> Run<()> {
        let inner = if let Kind::Call(_, arguments) = &expr.kind
            && let [only] = &arguments[..]
        {
            &only.value
        } else {
            expr
        };
        if !matches!(inner.kind, Kind::Comprehension(..))
            || self.is_in_function()
            || self.scope().held.is_some()
            || !super::loops::only_calls(expr)
        {
            return compile(self);
        }
        let (mut held, draft) = (FxHashMap::default(), self.draft());
        for_each_mention(expr, |name| _ = held.entry(name.into()).or_insert_with(|| draft.register(false)));
        // A copy that stayed would keep a list from being changed in place.
        let registers: Vec<Register> = held.values().copied().collect();
        let clear = |this: &mut Self| {
            registers.iter().for_each(|&register| this.emit(Instruction::Clear { register }, expr.span))
        };
        clear(self);
        self.scope().held = Some(held);
        compile(self)?;
        self.scope().held = None;
        clear(self);
        Ok(())
    }

    /// Where an assignment to `name` goes.
    pub(super) fn assigned_place(&mut self, name: &str) -> Place {
        self.scope().place(name).unwrap_or_else(|| {
            self.assigns_globals = true;
            Place::Global(self.global(name))
        })
    }

    /// Gives a variable a value, which `is_proper` if it is neither unanswered nor broken.
    pub(super) fn store(&mut self, place: &Place, from: Register, is_proper: bool, span: Span) {
        if let &Place::Slot(register) = place {
            self.copy(register, from, span);
            return self.draft().set_resolved(register, is_proper);
        }
        self.emit(Instruction::Store { from, place: Box::new(place.clone()) }, span);
        if let Some(register) = self.copy_of(place) {
            self.emit(Instruction::Clear { register }, span);
        }
    }

    /// For a variable that changes: the register that has kept its value, if it is shared, which must then be cleared.
    pub(super) fn copy_of(&mut self, place: &Place) -> Option<Register> {
        let register =
            (matches!(place, Place::SharedSlot(_)) && self.is_in_function()).then(|| self.scope().home(place))?;
        self.draft().set_resolved(register, false);
        Some(register)
    }
}
