//! Calling functions, and remembering the results of recursive ones.

use super::code::Target;
use super::interpreter::Jump;
use super::memo::{self, Key, Memo};
use super::retired::{self, Surroundings};
use super::scripted::terms::Purpose;
use super::variables::Global;
use super::{Code, Failure, Interpreter, Run, Value, advice, builtin, fail, pure, scripted};
use crate::budget::{Halt, dispose};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::position::Provenance;
use crate::syntax::tree::Definition;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub const MAX_CALL_DEPTH: usize = 1_000_000;

pub struct Parameter {
    /// Empty for a pattern.
    pub name: String,
    pub default: Option<Code>,
    /// Where the argument goes from its slot, unless it simply stays there.
    pub(super) target: Option<Target>,
}

pub struct Function {
    pub name: Option<String>,
    pub span: Span,
    /// Held so that the text is there for as long as an error can point into it.
    pub source: Arc<Source>,
    pub parameters: Vec<Parameter>,
    pub(super) body: Code,
    /// The top-level names that it mentions.
    pub(super) globals: FxHashMap<String, Global>,
    pub(super) definition: Arc<Definition>,
    /// Whether its own text has a statement or a built-in name with an effect, once that has been asked.
    pub(super) acts: OnceLock<bool>,
    /// Set for a ruleset.
    pub(super) bindings: Option<scripted::Bindings>,
    pub(super) slots: usize,
    pub(super) shared_slots: Vec<usize>,
    /// Slots of the enclosing frame, and the slots here that get the same variables.
    pub(super) captures: Vec<(usize, usize)>,
    pub(super) captured_names: Vec<(String, usize)>,
}

pub struct Closure {
    pub function: Arc<Function>,
    pub(super) captured: Vec<Value>,
    calls_in_progress: AtomicUsize,
    /// Made when the function is first seen to call itself.
    pub(super) memo: OnceLock<Arc<Memo>>,
    /// Set when a ruleset's name is given to something else.
    pub(super) retired: OnceLock<Surroundings>,
    /// For a ruleset, what spares a search of its positions.
    pub theorem: OnceLock<scripted::Theorem>,
    _counted: Arc<()>,
}

impl Closure {
    /// The function with the variables that it uses of the frame in hand.
    pub(super) fn new(it: &Interpreter, function: Arc<Function>) -> Closure {
        let captured =
            function.captures.iter().map(|(outer, _)| it.frames.stack[it.frames.base + outer].clone()).collect();
        let (calls_in_progress, memo, retired, theorem) = Default::default();
        Closure { function, captured, calls_in_progress, memo, retired, theorem, _counted: it.watch.closures.clone() }
    }

    pub fn is_ruleset(&self) -> bool {
        self.function.bindings.is_some()
    }

    pub fn is_loopy(&self) -> bool {
        self.function.definition.is_loopy
    }

    /// The values that it holds, other than remembered ones.
    pub fn surroundings(&self) -> impl Iterator<Item = &Value> {
        let retired = self.retired.get().into_iter().flatten();
        self.captured.iter().chain(retired.filter_map(|(_, value)| value.as_ref()))
    }

    /// The count decides only when remembering starts, so it is not worth a locked instruction.
    #[inline]
    fn count_call(&self, change: isize) {
        self.calls_in_progress.store(self.calls_in_progress.load(Relaxed).wrapping_add_signed(change), Relaxed);
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        dispose((std::mem::take(&mut self.captured), self.memo.take(), self.retired.take()));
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
}

impl Interpreter {
    /// Calls a function, as built-ins do with those that they are given.
    pub fn call(&mut self, callee: &Value, arguments: impl IntoIterator<Item = Value>) -> Run<Value> {
        self.call_with_names(callee, &mut arguments.into_iter(), &[], Provenance::UNKNOWN)
    }

    /// The same, where the last arguments have `names`, and all together have the provenance `given`.
    pub fn call_with_names(
        &mut self,
        callee: &Value,
        arguments: &mut dyn Iterator<Item = Value>,
        names: &[String],
        given: Provenance,
    ) -> Run<Value> {
        let start = self.frames.stack.len();
        self.frames.stack.extend(arguments);
        let result =
            self.deeper(|it| it.with_operands(Provenance::UNKNOWN, |it| apply(it, callee, start, names, given)));
        self.frames.stack.truncate(start);
        result.map_err(|mut failure| {
            failure.0.iter_mut().for_each(|error| error.blame = None);
            failure
        })
    }
}

/// Calls `callee` on the top of the stack, whose last values have `names`. The caller takes them off.
#[inline]
pub(super) fn apply(
    it: &mut Interpreter,
    callee: &Value,
    start: usize,
    names: &[String],
    given: Provenance,
) -> Run<Value> {
    match callee {
        Value::Function(closure) => {
            let function = &closure.function;
            if !names.is_empty() || it.frames.stack.len() - start != function.parameters.len() {
                let parameters: Vec<&str> = function.parameters.iter().map(|it| it.name.as_str()).collect();
                arrange(it, &parameters, start, names, &|| function.signature())?;
            }
            if closure.is_ruleset() {
                scripted::position(it, closure, start)
            } else {
                call_closure(it, closure, start, given)
            }
        }
        Value::Builtin(row) => builtin::call(it, row, start, names, given),
        other if other.kind().abilities().is_callable && names.is_empty() => {
            let arguments = it.frames.stack.split_off(start);
            // A kind that knows the provenance of its result says so.
            it.frames.made = Provenance::UNKNOWN;
            let result = it.with_operands(given, |it| other.kind().call(it, &arguments))?;
            result.map_or_else(|| advice::not_callable(other), Ok)
        }
        other => advice::not_callable(other),
    }
}

/// Leaves one value for each parameter on the stack, with `Unset` for those not given.
pub(super) fn arrange(
    it: &mut Interpreter,
    parameters: &[&str],
    start: usize,
    names: &[String],
    signature: &dyn Fn() -> String,
) -> Run<()> {
    let stack = &mut it.frames.stack;
    let named = stack.split_off(stack.len() - names.len());
    let (given, count) = (stack.len() - start, parameters.len());
    if given > count {
        let message =
            format!("`{}` takes {count} argument{}, not {given}", signature(), if count == 1 { "" } else { "s" });
        let help = (count == 1).then(|| "to give several values as one, put them in a list: `[a, b]`".into());
        return Err(Diagnostic { help, ..Diagnostic::new(message).blaming(count, None) }.into());
    }
    stack.resize_with(start + count, || Value::Unset);
    for (name, value) in names.iter().zip(named) {
        match parameters.iter().position(|parameter| parameter == name).map(|index| &mut stack[start + index]) {
            Some(slot @ Value::Unset) => *slot = value,
            Some(_) => return fail(format!("`{name}` is given twice")),
            None => return fail(format!("`{}` has no parameter `{name}`", signature())),
        }
    }
    Ok(())
}

/// Calls a closure on the arguments that lie on the stack from `start`, one for each parameter.
fn call_closure(it: &mut Interpreter, closure: &Arc<Closure>, start: usize, given: Provenance) -> Run<Value> {
    if closure.memo.get().is_none() && closure.calls_in_progress.load(Relaxed) == 0 || !it.options.remembers() {
        return in_frame(it, closure, start, given, run_body);
    }
    let memo = closure.memo.get_or_init(|| it.watch.new_memo());
    it.watch.uses(memo.channel);
    // Under rules that have been replaced, the same arguments may give another result.
    let (end, era) = (it.frames.stack.len(), retired::era(it).cloned());
    it.frames.stack.extend(era.map(Value::Function));
    let hash = memo::hash_of(&it.frames.stack[start..]);
    if let Some(known) = memo.get(&it.watch, hash, &it.frames.stack[start..]) {
        return Ok(it.give(known));
    }
    let key = Key::from(&it.frames.stack[start..]);
    it.frames.stack.truncate(end);
    if it.frames.purpose == Purpose::Search
        && memo.is_busy()
        && let Some(value) = pure::call(it, memo.channel, closure, &key)?
    {
        // It is remembered there, but a large one would be copied out for each call.
        if value.address().is_some() {
            memo.insert(&it.watch, &it.engine.budget, hash, key, (value.clone(), Provenance::UNKNOWN))?;
        }
        return Ok(it.give((value, Provenance::UNKNOWN)));
    }
    let (before, closures) = ((it.output.effects, it.watch.epoch(memo.channel)), Arc::strong_count(&it.watch.closures));
    let outer = it.watch.enter(memo.channel);
    // The result will serve for arguments of any provenance.
    let result = in_frame(it, closure, start, Provenance::UNKNOWN, run_body);
    it.watch.leave(outer);
    let value = result?;
    // A function is the same only as itself, so a call that hands out a new one must do so each time.
    it.frames.stack.truncate(end);
    let may_be_new = Arc::strong_count(&it.watch.closures) > closures && value.may_hold_functions();
    if before == (it.output.effects, it.watch.epoch(memo.channel)) && !may_be_new {
        memo.insert(&it.watch, &it.engine.budget, hash, key, (value.clone(), it.frames.made))?;
    }
    Ok(value)
}

/// The value of the `return` that is on its way out.
pub(super) fn returned(it: &mut Interpreter) -> Value {
    if let Jump::Return(value) = &mut it.frames.jump { std::mem::take(value) } else { Value::Nothing }
}

fn run_body(it: &mut Interpreter, function: &Function) -> Run<Value> {
    until_return(it, &function.body)
}

#[inline]
fn until_return(it: &mut Interpreter, code: &Code) -> Run<Value> {
    match code.last(it) {
        Err(Failure(None)) => Ok(returned(it)),
        result => result,
    }
}

/// Runs `work` in a new frame for the closure. The caller takes the frame off the stack.
#[inline]
pub(super) fn in_frame<T>(
    it: &mut Interpreter,
    closure: &Closure,
    start: usize,
    given: Provenance,
    work: impl FnOnce(&mut Interpreter, &Function) -> Run<T>,
) -> Run<T> {
    if it.frames.depth >= MAX_CALL_DEPTH {
        return Err(Halt::TooDeep.into());
    }
    let function = &*closure.function;
    if 2 * (start + function.slots) > it.frames.stack.capacity() {
        it.engine.budget.reserve(3 * (start + function.slots) * (size_of::<Value>() + size_of::<Provenance>()))?;
        it.frames.stack.reserve(3 * (start + function.slots));
    }
    it.frames.open(start, function.slots);
    for ((_, own), variable) in function.captures.iter().zip(&closure.captured) {
        it.frames.stack[start + own] = variable.clone();
    }
    for slot in &function.shared_slots {
        it.frames.stack[start + slot] = it.capture(Value::Unset, Provenance::UNKNOWN);
    }
    let outer = std::mem::replace(&mut it.frames.base, start);
    it.frames.depth += 1;
    closure.count_call(1);
    let result = it.deeper(|it| bind_parameters(it, function, given).and_then(|()| work(it, function)));
    closure.count_call(-1);
    it.frames.depth -= 1;
    it.frames.base = outer;
    function.shared_slots.iter().for_each(|slot| release_self_reference(&it.frames.stack[start + slot]));
    result
}

#[inline]
fn bind_parameters(it: &mut Interpreter, function: &Function, given: Provenance) -> Run<()> {
    for (slot, parameter) in (it.frames.base..).zip(&function.parameters) {
        it.frames.provenances[slot] = given;
        if let Value::Unset = it.frames.stack[slot] {
            let Some(default) = &parameter.default else {
                return missing_argument(&function.signature(), &parameter.name);
            };
            // A `return` in a default gives the default's value.
            it.frames.stack[slot] = until_return(it, default)?;
            it.frames.provenances[slot] = it.frames.made;
        }
        if let Some(target) = &parameter.target {
            target.bind(it, it.frames.stack[slot].clone(), it.frames.provenances[slot])?;
        }
    }
    Ok(())
}

#[cold]
pub(super) fn missing_argument<T>(signature: &str, name: &str) -> Run<T> {
    let wanted = if name.is_empty() { "another argument".into() } else { format!("a value for `{name}`") };
    fail(format!("`{signature}` needs {wanted}"))
}

/// An inner recursive function and its variable hold each other. If nothing else holds either, free them.
fn release_self_reference(slot: &Value) {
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
