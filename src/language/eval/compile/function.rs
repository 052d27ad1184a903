//! Compiling the definitions of functions and rulesets.

use super::Compiler;
use super::scope::{Scope, has_own};
use crate::language::diagnostic::{Diagnostic, Severity, Span};
use crate::language::eval::bytecode::{Instruction, Register};
use crate::language::eval::function::{Function, Parameter};
use crate::language::eval::scripted::BINDINGS;
use crate::language::eval::variables::Place;
use crate::language::eval::{Run, Value};
use crate::language::syntax::tree::{Definition, Expr, Kind, Pattern, Style};
use crate::search::Nature;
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
    pub(super) fn function(&mut self, definition: &Definition, to: Register, span: Span) -> Run<()> {
        if let (Style::Equation, Some(name)) = (definition.style, &definition.name) {
            self.warn_of_redefinition(name, definition, span);
        }
        let defaults = definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let parts: Vec<&Expr> = defaults.chain([&definition.body]).collect();
        // Each level of nested functions looks through all those inside it.
        self.it.engine.budget.spend((span.end - span.start) as usize / 16)?;
        self.scopes.push(Scope::around(parts.iter().copied()));
        self.scope().span = span;
        let (mut shared_slots, mut names) = (Vec::new(), Vec::new());
        self.scope().is_starting = true;
        let parameters = self.parameters(definition, &mut shared_slots, span)?;
        self.scope().is_starting = false;
        let assigned = assigned_names(&definition.body);
        self.declare_own(&assigned, &mut shared_slots);
        if definition.style == Style::Ruleset {
            definition
                .parameters
                .iter()
                .for_each(|parameter| parameter.pattern.for_each_name(&mut |name| names.push(name)));
            self.ruleset(&definition.body, &names, definition.nature == Nature::Scoring, span)?;
        } else {
            self.tail(&definition.body)?;
        }
        let is_captured = self.scope().captured_registers();
        let Scope { draft, captures, captured_names, globals, .. } = self.scopes.pop().unwrap_or_default();
        self.scope().globals.extend(globals.clone());
        let acts = |name: &String| matches!((self.it.language.builtin)(name), Some(Value::Builtin(builtin)) if !builtin.is_pure);
        let has = |test: fn(&Kind) -> bool| parts.iter().any(|part| part.contains(test));
        let function = Arc::new(Function {
            name: definition.name.clone(),
            span,
            source: self.it.output.source(span).clone(),
            parameters,
            chunk: draft.finish(),
            acts: globals.keys().any(acts) || has(|kind| matches!(kind, Kind::Check(..) | Kind::Explain(..))),
            globals,
            names_moves: has(|kind| matches!(kind, Kind::Named(..))),
            draws: has_own(&definition.body, |kind| matches!(kind, Kind::Draw(..))),
            bindings: (definition.style == Style::Ruleset).then(|| BINDINGS.map(|name| assigned.contains(&name))),
            nature: definition.nature,
            shared_slots,
            captures: captures.into_iter().collect(),
            captured_names,
            is_captured,
            is_foreign: false,
        });
        self.emit(Instruction::Closure { to, function }, span);
        Ok(())
    }

    fn declare(
        &mut self,
        register: Option<Register>,
        name: &str,
        always_set: bool,
        shared: &mut Vec<Register>,
    ) -> Place {
        let place = self.scope().declare_at(register, name, always_set);
        if let Place::SharedSlot(slot) = place {
            shared.push(slot);
        }
        place
    }

    fn declare_own(&mut self, assigned: &[&str], shared: &mut Vec<Register>) {
        for name in assigned {
            if self.scope().place(name).is_none() {
                self.declare(None, name, false, shared);
            }
        }
    }

    /// Compiles the start of a function, which works out defaults and takes patterns apart.
    fn parameters(&mut self, definition: &Definition, shared: &mut Vec<Register>, span: Span) -> Run<Vec<Parameter>> {
        let registers: Vec<Register> = definition.parameters.iter().map(|_| self.draft().register(false)).collect();
        let (mut parameters, mut has_code) = (Vec::new(), false);
        for (parameter, register) in definition.parameters.iter().zip(registers) {
            let mut default = parameter.default.as_ref().and_then(|default| self.literal(default, 0));
            if let (Some(code), None) = (&parameter.default, &default) {
                let target = self.label();
                self.declare_own(&assigned_names(code), shared);
                self.emit(Instruction::IsSet { register, when: true, target }, span);
                self.scope().exits.default = Some((register, target));
                self.perhaps(|this| this.compute(code, register))?;
                self.place(target);
                (self.scope().exits.default, default, has_code) = (None, Some(Value::Unset), true);
            }
            let name = if let Pattern::Name(name) = &parameter.pattern { name.clone() } else { String::new() };
            let own = Some(register).filter(|_| !name.is_empty());
            self.bind(&parameter.pattern, register, true, span, &mut |this, name| {
                this.declare(own, name, true, shared)
            })?;
            parameters.push(Parameter { name, default });
        }
        if has_code && definition.style == Style::Ruleset {
            self.emit(Instruction::Arguments, span);
        }
        Ok(parameters)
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
