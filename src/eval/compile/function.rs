//! Compiling the definitions of functions and rulesets.

use super::Compiler;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::eval::code::Target;
use crate::eval::function::{Closure, Function, Parameter};
use crate::eval::scripted::BINDINGS;
use crate::eval::variables::Place;
use crate::eval::{Code, Run, Value};
use crate::syntax::tree::{Definition, Expr, Kind, Pattern, Style};
use std::sync::Arc;

/// The names that a function's body assigns, which are its own.
pub fn assigned_names(body: &Expr) -> Vec<&str> {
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

impl Compiler<'_> {
    pub(super) fn function(&mut self, definition: &Arc<Definition>, span: Span) -> Run<Code> {
        if let (Style::Equation, Some(name)) = (definition.style, &definition.name) {
            self.warn_of_redefinition(name, definition, span);
        }
        let defaults = definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let mut scope = Scope::around(defaults.chain([&definition.body]));
        // Each level of nested functions looks through all those inside it.
        self.it.engine.budget.spend((span.end - span.start) as usize / 16)?;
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
            let default = parameter.default.as_ref().map(|default| self.compile(default)).transpose()?;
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
        let Scope { slots, captures, captured_names, globals, .. } = self.scopes.pop().unwrap_or_default();
        self.scope().globals.extend(globals.clone());
        let function = Arc::new(Function {
            name: definition.name.clone(),
            span,
            source: self.it.output.source(span).clone(),
            globals,
            captured_names,
            definition: definition.clone(),
            acts: Default::default(),
            parameters,
            body,
            bindings,
            slots,
            shared_slots,
            captures: captures.into_iter().collect(),
        });
        self.note_terms(definition, &function);
        Ok(Code::new(move |it| Ok(Value::Function(Closure::new(it, function.clone()).into()))))
    }

    /// Whether `f(x) = ...` reads as a claim: the right side ignores the parameters, or they are all games already.
    fn is_like_a_check(&self, definition: &Definition) -> bool {
        let mut names = Vec::new();
        definition
            .parameters
            .iter()
            .for_each(|parameter| parameter.pattern.for_each_name(&mut |name| names.push(name)));
        let is_used =
            definition.body.contains(|kind| matches!(kind, Kind::Name(name) if names.contains(&name.as_str())));
        let is_game =
            |name: &&str| self.it.globals.get(&self.names, name).is_some_and(|it| it.is_playable() && !it.is_number());
        !names.is_empty() && (!is_used || names.iter().all(is_game))
    }

    fn warn_of_redefinition(&mut self, name: &str, definition: &Definition, span: Span) {
        if self.warnings.is_empty()
            && matches!((self.it.language.builtin)(name), Some(Value::Builtin(_)))
            && self.it.globals.get(&self.names, name).is_none()
            && self.is_like_a_check(definition)
        {
            let warning = Diagnostic::new(format!("this redefines the built-in function `{name}`"))
                .severity(Severity::Warning)
                .at(span);
            self.warnings.push(warning.help("to test it, start the line with `check`; to redefine it, with `def`"));
        }
    }
}
