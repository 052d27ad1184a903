//! Users' functions: compiling them, running them, and remembering the results of recursive ones.

use super::assignment::Target;
use super::compile::{Code, Compiler};
use super::control::Jump;
use super::failure::{Failure, Run, fail};
use super::memo::{self, Key, Memo};
use super::retired::Surroundings;
use super::scope::{Place, Scope, Variable};
use super::scripted::{BINDINGS, Bindings};
use super::{Interpreter, Value, builtins};
use crate::budget::{Halt, dispose};
use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::syntax::tree::{Definition, Expr, Kind, Pattern, Style};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

pub const MAX_CALL_DEPTH: usize = 1_000_000;

pub struct Parameter {
    /// Empty for a pattern.
    pub name: String,
    pub default: Option<Code>,
    /// Where the argument goes from its slot, unless it simply stays there.
    target: Option<Target>,
}

pub struct Function {
    pub name: Option<String>,
    pub span: Span,
    /// Held so that the text is there for as long as an error can point into it.
    pub source: Arc<Source>,
    /// The top-level names that it mentions.
    pub globals: Vec<Rc<Variable>>,
    pub parameters: Vec<Parameter>,
    pub body: Code,
    /// Set for a ruleset.
    pub bindings: Option<Bindings>,
    slots: usize,
    shared_slots: Vec<usize>,
    captures: Vec<(usize, usize)>,
}

pub struct Closure {
    pub function: Rc<Function>,
    pub captured: Vec<Value>,
    calls_in_progress: Cell<usize>,
    /// Made when the function is first seen to call itself.
    pub memo: OnceCell<Rc<Memo>>,
    /// Set when a ruleset's name is given to something else.
    pub retired: OnceCell<Surroundings>,
    /// Counts the closures that exist.
    _counted: Rc<()>,
    /// Set for some of the library's rulesets.
    pub theorem: Cell<Option<super::library::Theorem>>,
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
            format!(
                "{}{}",
                if parameter.name.is_empty() { "[...]" } else { &parameter.name },
                if parameter.default.is_some() { "?" } else { "" }
            )
        });
        format!("{}({})", self.title(), names.collect::<Vec<_>>().join(", "))
    }
}

/// The names that a function's body assigns, which are its own.
fn assigned_names(body: &Expr) -> Vec<&str> {
    let mut names = Vec::new();
    body.walk(&mut |expr| {
        match &expr.kind {
            Kind::Assign(pattern, _) | Kind::For(pattern, ..) => pattern.for_each_name(&mut |name| names.push(name)),
            Kind::Update(update) => names.push(&update.name),
            _ => {}
        }
        !matches!(expr.kind, Kind::Function(_))
    });
    names
}

impl Compiler {
    pub(super) fn function(&mut self, definition: &Definition, span: Span) -> Run<Code> {
        if let (Style::Equation, Some(name)) = (definition.style, &definition.name) {
            self.warn_of_redefinition(name, span);
        }
        let defaults = definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let mut scope = Scope::around(defaults.chain([&definition.body]));
        // Each level of nested functions looks through all those inside it.
        self.budget.spend((span.end - span.start) as usize / 16)?;
        scope.slots = definition.parameters.len();
        self.scopes.push(scope);
        let mut shared_slots = Vec::new();
        let mut declare = |compiler: &mut Compiler, name: &str, always_set: bool| {
            let place = compiler.scope().declare(name, always_set);
            if let Place::SharedSlot(slot) = place {
                shared_slots.push(slot);
            }
            place
        };
        let mut parameters = Vec::new();
        for (slot, parameter) in definition.parameters.iter().enumerate() {
            for name in parameter.default.iter().flat_map(assigned_names) {
                if self.scope().place(name).is_none() {
                    declare(self, name, false);
                }
            }
            let default = parameter.default.as_ref().map(|default| self.default(default)).transpose()?;
            let name = if let Pattern::Name(name) = &parameter.pattern { name.clone() } else { String::new() };
            let stays = !name.is_empty() && self.scope().declare_plain(slot, &name);
            let target = (!stays).then(|| {
                self.target(&parameter.pattern, &mut |compiler, name| Target::Place(declare(compiler, name, true)))
            });
            parameters.push(Parameter { name, default, target });
        }
        for name in assigned_names(&definition.body) {
            if self.scope().place(name).is_none() {
                declare(self, name, false);
            }
        }
        let body = self.compile(&definition.body)?;
        let body = self.minding_hidden_outcomes(body);
        let mut bound =
            |name: &str| self.scope().place(name).filter(|_| assigned_names(&definition.body).contains(&name));
        let bindings = (definition.style == Style::Ruleset).then(|| BINDINGS.map(&mut bound));
        let Scope { slots, captures, globals, .. } = self.scopes.pop().unwrap_or_default();
        self.scope().globals.extend(globals.clone());
        let function = Rc::new(Function {
            name: definition.name.clone(),
            span,
            source: self.source.clone(),
            globals: globals.into_values().collect(),
            parameters,
            body,
            bindings,
            slots,
            shared_slots,
            captures: captures.into_iter().collect(),
        });
        Ok(Code::new(move |it| {
            let captured = function.captures.iter().map(|(outer, _)| it.stack[it.base + outer].clone()).collect();
            Ok(Value::Function(
                Closure {
                    function: function.clone(),
                    captured,
                    calls_in_progress: Cell::new(0),
                    memo: OnceCell::new(),
                    retired: OnceCell::new(),
                    _counted: it.closures.clone(),
                    theorem: Cell::new(None),
                }
                .into(),
            ))
        }))
    }

    /// A `return` in a default gives the default's value.
    fn default(&mut self, default: &Expr) -> Run<Code> {
        let code = self.compile(default)?;
        Ok(Code::new(move |it| match code.run(it) {
            Err(Failure(None)) => Ok(it.returned()),
            result => result,
        }))
    }

    fn warn_of_redefinition(&mut self, name: &str, span: Span) {
        if self.warnings.is_empty()
            && builtins::is_guarded(name)
            && matches!(*self.globals.variable(name).value.borrow(), Value::Unset)
        {
            let warning = Diagnostic::new(format!("this redefines the built-in function `{name}`"))
                .severity(Severity::Warning)
                .at(span);
            self.warnings.push(warning.help("to test it, start the line with `check`; to redefine it, with `def`"));
        }
    }
}

impl Interpreter {
    /// Calls a closure on the arguments that lie on the stack from `start`, one for each parameter.
    pub(super) fn call_closure(&mut self, closure: &Closure, start: usize) -> Run<Value> {
        if closure.memo.get().is_none() && closure.calls_in_progress.get() == 0 || !self.settings.remembers() {
            return self.in_frame(closure, start, Self::run_body);
        }
        let memo = closure.memo.get_or_init(|| self.watch.new_memo());
        self.watch.uses(memo.channel);
        // Under rules that have been replaced, the same arguments may give another result.
        let end = self.stack.len();
        self.stack.extend(self.era().cloned().map(Value::Function));
        let hash = memo::hash_of(&self.stack[start..]);
        if let Some(known) = memo.get(&self.watch, hash, &self.stack[start..]) {
            return Ok(known);
        }
        let key = Key::from(&self.stack[start..]);
        self.stack.truncate(end);
        self.begin_question();
        let (before, closures) = ((self.effects, self.watch.epoch(memo.channel)), Rc::strong_count(&self.closures));
        let outer = self.watch.enter(memo.channel);
        let result = self.in_frame(closure, start, Self::run_body);
        self.watch.leave(outer);
        let value = result?;
        // A function is the same only as itself, so a call that hands out a new one must do so each time.
        self.stack.truncate(end);
        let may_be_new = Rc::strong_count(&self.closures) > closures && value.may_hold_functions();
        if before == (self.effects, self.watch.epoch(memo.channel)) && !may_be_new {
            memo.insert(&self.engine.budget, hash, key, value.clone())?;
        }
        Ok(value)
    }

    /// The value of the `return` that is on its way out.
    pub(super) fn returned(&mut self) -> Value {
        if let Jump::Return(value) = &mut self.jump { std::mem::take(value) } else { Value::Nothing }
    }

    fn run_body(&mut self, function: &Function) -> Run<Value> {
        match function.body.run(self) {
            Err(Failure(None)) => Ok(self.returned()),
            result => result,
        }
    }

    /// Runs `work` in a new frame for the closure. The caller takes the frame off the stack.
    #[inline]
    pub(super) fn in_frame<T>(
        &mut self,
        closure: &Closure,
        start: usize,
        work: impl FnOnce(&mut Self, &Function) -> Run<T>,
    ) -> Run<T> {
        if self.depth >= MAX_CALL_DEPTH {
            return Err(Halt::TooDeep.into());
        }
        let function = &*closure.function;
        if 2 * (start + function.slots) > self.stack.capacity() {
            self.reserve_values(3 * (start + function.slots))?;
            self.stack.reserve(3 * (start + function.slots));
        }
        self.stack.resize_with(start + function.slots, || Value::Unset);
        for ((_, own), variable) in function.captures.iter().zip(&closure.captured) {
            self.stack[start + own] = variable.clone();
        }
        for slot in &function.shared_slots {
            self.stack[start + slot] = Value::Shared(Variable::new(Value::Unset, self.watch.depth));
        }
        let outer = std::mem::replace(&mut self.base, start);
        self.depth += 1;
        closure.calls_in_progress.update(|calls| calls + 1);
        let result = self.deeper(|it| it.bind_parameters(function).and_then(|()| work(it, function)));
        closure.calls_in_progress.update(|calls| calls - 1);
        self.depth -= 1;
        self.base = outer;
        function.shared_slots.iter().for_each(|slot| release_self_reference(&self.stack[start + slot]));
        result
    }

    #[inline]
    fn bind_parameters(&mut self, function: &Function) -> Run<()> {
        for (slot, parameter) in function.parameters.iter().enumerate() {
            if let Value::Unset = self.stack[self.base + slot] {
                let Some(default) = &parameter.default else {
                    return missing_argument(&function.signature(), &parameter.name);
                };
                let value = default.run(self)?;
                self.stack[self.base + slot] = value;
            }
            if let Some(target) = &parameter.target {
                self.bind(target, self.stack[self.base + slot].clone())?;
            }
        }
        Ok(())
    }
}

#[cold]
pub fn missing_argument<T>(signature: &str, name: &str) -> Run<T> {
    fail(format!(
        "`{signature}` needs {}",
        if name.is_empty() { "another argument".into() } else { format!("a value for `{name}`") }
    ))
}

/// An inner recursive function and its variable hold each other. If nothing else holds either, free them.
fn release_self_reference(slot: &Value) {
    let Value::Shared(variable) = slot else { return };
    let holds_itself = |closure: &Rc<Closure>| {
        closure.captured.iter().any(|captured| matches!(captured, Value::Shared(its) if Rc::ptr_eq(its, variable)))
    };
    if Rc::strong_count(variable) == 2
        && matches!(&*variable.value.borrow(), Value::Function(closure) if Rc::strong_count(closure) == 1 && holds_itself(closure))
    {
        variable.value.take();
    }
}
