//! Functions and rulesets as values.

use super::bytecode::{Chunk, Register};
use super::memo::Memo;
use super::provenance::Traced;
use super::retired::Surroundings;
use super::variables::Global;
use super::{Interpreter, Run, Value, fail, scripted};
use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::platform::budget::dispose;
use crate::search::{Nature, Provenance};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

const LAMBDAS_KEPT: usize = 4;

pub struct Parameter {
    /// Empty for a pattern.
    pub name: String,
    /// Its default if that is a constant, or else `Unset` if the function's code works one out.
    pub default: Option<Value>,
}

/// A top-level statement is compiled as a function too.
#[derive(Default)]
pub struct Function {
    pub name: Option<String>,
    pub span: Span,
    /// Held so that the text is there for as long as an error can point into it.
    pub source: Arc<Source>,
    pub parameters: Vec<Parameter>,
    pub(super) chunk: Chunk,
    /// The top-level names that it mentions.
    pub(super) globals: FxHashMap<String, Global>,
    /// Whether its own text has a statement or a built-in name with an effect; an `as`; and a `draw`.
    pub acts: bool,
    pub(super) names_moves: bool,
    pub(super) draws: bool,
    /// For a ruleset, which of [`scripted::BINDINGS`] it assigns.
    pub(super) bindings: Option<[bool; 3]>,
    pub(super) nature: Nature,
    /// Its variables that inner functions share.
    pub(super) shared_slots: Vec<Register>,
    /// Registers of the enclosing frame, and those here that get the same variables.
    pub(super) captures: Vec<(Register, Register)>,
    /// Their names, by the registers here. Of two with one name, the innermost is first.
    pub(super) captured_names: Vec<(String, Register)>,
    /// Whether its body is in another language.
    pub is_foreign: bool,
    /// If it has captures: whether each register has one, or the value that was read from one.
    pub(super) is_captured: Vec<bool>,
}

pub struct Closure {
    pub function: Arc<Function>,
    pub(super) captured: Vec<Value>,
    /// Those of the session's own thread, and of its helpers.
    calls_in_progress: [AtomicUsize; 2],
    /// The count of [rebindings](super::memo::Dependencies::rebindings) at which it was last found to have no effects.
    pub(super) quiet_at: super::value::identity::Note,
    /// Made when the function is first seen to call itself.
    pub(super) memo: OnceLock<Arc<Memo>>,
    /// Set when a ruleset's name is given to something else.
    pub retired: OnceLock<Surroundings>,
    /// For a ruleset, what spares a search of its positions.
    pub theorem: OnceLock<&'static dyn scripted::Theorem>,
    _counted: Arc<()>,
}

impl Closure {
    /// The function with the variables that it uses of the frame in hand.
    pub(super) fn new(it: &Interpreter, registers: &[Traced], function: Arc<Function>) -> Closure {
        let captured = function.captures.iter().map(|&(outer, _)| registers[outer as usize].0.clone()).collect();
        let (calls_in_progress, quiet_at, memo, retired, theorem) = Default::default();
        Closure {
            function,
            captured,
            calls_in_progress,
            quiet_at,
            memo,
            retired,
            theorem,
            _counted: it.dependencies.closures.clone(),
        }
    }

    /// The same. A lambda with no variables serves again once nothing else holds it, since making one counts references
    /// that all threads share.
    #[inline(never)]
    pub(super) fn reused(it: &mut Interpreter, registers: &[Traced], function: &Arc<Function>) -> Arc<Closure> {
        let is_free = |known: &&Arc<Closure>| {
            Arc::ptr_eq(&known.function, function) && Arc::strong_count(known) == 1 && known.memo.get().is_none()
        };
        if let Some(known) = it.frames.lambdas.iter().find(is_free) {
            return known.clone();
        }
        let closure = Arc::new(Closure::new(it, registers, function.clone()));
        if function.captures.is_empty() && function.name.is_none() && it.frames.depth > 0 {
            it.frames.lambdas.truncate(LAMBDAS_KEPT - 1);
            it.frames.lambdas.insert(0, closure.clone());
        }
        closure
    }

    /// How many there are that a script could reach.
    pub(super) fn count(it: &Interpreter) -> usize {
        Arc::strong_count(&it.dependencies.closures)
            - it.frames.lambdas.iter().filter(|known| Arc::strong_count(known) == 1).count()
    }

    #[inline]
    pub fn is_ruleset(&self) -> bool {
        self.function.bindings.is_some()
    }

    pub fn is_loopy(&self) -> bool {
        self.function.nature == Nature::Loopy
    }

    pub fn is_scoring(&self) -> bool {
        self.function.nature == Nature::Scoring
    }

    /// Whether it is a ruleset that binds only `moves`.
    pub fn is_symmetric(&self) -> bool {
        self.function.bindings == Some([false, false, true])
    }

    /// The values that it holds, other than remembered ones.
    pub fn surroundings(&self) -> impl Iterator<Item = &Value> {
        let retired = self.retired.get().into_iter().flatten();
        self.captured.iter().chain(retired.filter_map(|(_, value)| value.as_ref()))
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        dispose((std::mem::take(&mut self.captured), self.memo.take(), self.retired.take()));
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.chunk));
    }
}

/// A frame's hold on its closure.
#[derive(Clone)]
pub enum Handle {
    Direct(Arc<Closure>),
    /// By way of a reference that one thread has to itself, with its count of the calls in progress. Threads that wrote to
    /// the closure at every call would hold each other up.
    Private(triomphe::Arc<(Arc<Closure>, AtomicUsize)>),
}

impl Handle {
    pub fn private(closure: Arc<Closure>) -> Handle {
        Handle::Private(triomphe::Arc::new((closure, 0.into())))
    }

    #[inline(always)]
    pub fn closure(&self) -> &Arc<Closure> {
        match self {
            Handle::Direct(closure) => closure,
            Handle::Private(private) => &private.0,
        }
    }

    #[inline(always)]
    pub fn is_same(&self, other: &Handle) -> bool {
        matches!((self, other), (Handle::Private(a), Handle::Private(b)) if triomphe::Arc::ptr_eq(a, b))
    }

    #[inline(always)]
    fn calls(&self, it: &Interpreter) -> &AtomicUsize {
        match self {
            Handle::Direct(closure) => &closure.calls_in_progress[usize::from(it.dependencies.is_helper())],
            Handle::Private(private) => &private.1,
        }
    }

    /// Whether the function has been seen to call itself, or is about to.
    #[inline(always)]
    pub fn is_recursive(&self, it: &Interpreter) -> bool {
        self.calls(it).load(Relaxed) != 0 || self.closure().memo.get().is_some()
    }

    /// The count decides only when remembering starts, so it is not worth a locked instruction.
    #[inline(always)]
    pub fn count_call(&self, it: &Interpreter, change: isize) {
        self.calls(it).store(self.calls(it).load(Relaxed).saturating_add_signed(change), Relaxed);
    }
}

impl Function {
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or("function")
    }

    pub fn signature(&self) -> String {
        let names = self.parameters.iter().map(|parameter| {
            let name = if parameter.name.is_empty() { "[...]" } else { &parameter.name };
            format!("{name}{}", if parameter.default.is_some() { "?" } else { "" })
        });
        format!("{}({})", self.title(), names.collect::<Vec<_>>().join(", "))
    }

    /// One argument for each parameter, with `Unset` where the code is to work out a default.
    pub(super) fn arrange(&self, mut given: SmallVec<[Traced; 4]>, names: &[String]) -> Run<SmallVec<[Traced; 4]>> {
        if !names.is_empty() || given.len() != self.parameters.len() {
            let parameters: SmallVec<[&str; 4]> = self.parameters.iter().map(|parameter| &*parameter.name).collect();
            given = arrange(&parameters, given, names, (Value::Unset, Provenance::WRITTEN), &|| self.signature())?;
        }
        for ((value, provenance), parameter) in given.iter_mut().zip(&self.parameters) {
            if let Value::Unset = value {
                let Some(default) = &parameter.default else {
                    return missing_argument(&self.signature(), &parameter.name);
                };
                (*value, *provenance) = (default.clone(), Provenance::WRITTEN);
            }
        }
        Ok(given)
    }
}

/// One argument for each parameter, where the last of those that are `given` have `names`.
pub(super) fn arrange<T: Clone>(
    parameters: &[&str],
    mut given: SmallVec<[T; 4]>,
    names: &[String],
    unset: T,
    signature: &dyn Fn() -> String,
) -> Run<SmallVec<[T; 4]>> {
    let named: SmallVec<[T; 4]> = given.drain(given.len() - names.len()..).collect();
    let (placed, count) = (given.len(), parameters.len());
    if placed > count {
        let message =
            format!("`{}` takes {count} argument{}, not {placed}", signature(), if count == 1 { "" } else { "s" });
        let help = (count == 1).then(|| "to give several values as one, put them in a list: `[a, b]`".into());
        return Err(Diagnostic { help, ..Diagnostic::new(message).blaming(count, None) }.into());
    }
    given.resize(count, unset);
    for (index, (name, value)) in names.iter().zip(named).enumerate() {
        match parameters.iter().position(|parameter| parameter == name) {
            Some(place) if place >= placed && !names[..index].contains(name) => given[place] = value,
            Some(_) => return fail(format!("`{name}` is given twice")),
            None => return fail(format!("`{}` has no parameter `{name}`", signature())),
        }
    }
    Ok(given)
}

#[cold]
pub(super) fn missing_argument<T>(signature: &str, name: &str) -> Run<T> {
    let wanted = if name.is_empty() { "another argument".into() } else { format!("a value for `{name}`") };
    fail(format!("`{signature}` needs {wanted}"))
}

/// An inner recursive function and its variable hold each other. If nothing else holds either, free them.
pub(super) fn release_self_reference(slot: &Value) {
    let Value::Shared(captured) = slot else { return };
    let holds_only_itself = |closure: &Arc<Closure>| {
        Arc::strong_count(closure) == 1
            && closure.captured.iter().any(|its| matches!(its, Value::Shared(its) if Arc::ptr_eq(its, captured)))
    };
    if Arc::strong_count(captured) == 2 {
        let value = &mut captured.variable.lock().value;
        if value.as_closure().is_some_and(holds_only_itself) {
            *value = Value::Unset;
        }
    }
}
