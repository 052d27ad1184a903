//! Which names a function, or a statement, may read from outside it.
//!
//! Until a function has assigned a name, the name is the outer one. This is an analysis of definite assignment, which leaves out
//! the names that are always assigned first, so that rules with a `k` of their own do not seem to depend on the session's.

use crate::language::diagnostic::Span;
use crate::language::syntax::tree::{Clause, Definition, Expr, Kind, Pattern};
use std::collections::BTreeSet;

#[derive(Default)]
struct Flow<'a> {
    assigned: Vec<&'a str>,
    /// At the top level an assignment is to the session's own name, which other statements may change.
    is_in_function: bool,
    uses: Vec<(&'a str, Span)>,
}

/// In order. There may be some that it never reads.
pub fn inputs(definition: &Definition) -> BTreeSet<&str> {
    let mut flow = Flow::default();
    flow.function(definition);
    flow.uses.into_iter().map(|(name, _)| name).collect()
}

/// Each place where top-level code names a variable that none of its own loops and functions has bound.
pub fn free_uses(expr: &Expr) -> Vec<(&str, Span)> {
    let mut flow = Flow::default();
    flow.follow(expr);
    flow.uses
}

impl<'a> Flow<'a> {
    fn bind(&mut self, pattern: &'a Pattern) {
        pattern.for_each_name(&mut |name| self.assigned.push(name));
    }

    fn read(&mut self, name: &'a str, span: Span) {
        if !self.assigned.contains(&name) {
            self.uses.push((name, span));
        }
    }

    /// Follows code that may not run, and gives the names that it assigns.
    fn perhaps(&mut self, follow: impl FnOnce(&mut Self)) -> Vec<&'a str> {
        let before = self.assigned.len();
        follow(self);
        self.assigned.split_off(before)
    }

    fn function(&mut self, definition: &'a Definition) {
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        for parameter in &definition.parameters {
            self.perhaps(|flow| parameter.default.iter().for_each(|default| flow.follow(default)));
            self.bind(&parameter.pattern);
        }
        self.follow(&definition.body);
        self.is_in_function = was_in_function;
    }

    fn follow(&mut self, expr: &'a Expr) {
        crate::platform::budget::with_stack(|| match &expr.kind {
            Kind::Name(name) => self.read(name, expr.span),
            Kind::Block(statements) => statements.iter().for_each(|statement| self.follow(statement)),
            Kind::Assign(pattern, value) if self.is_in_function => {
                // A function is not called before it has its name.
                if let Kind::Function(_) = value.kind {
                    self.bind(pattern);
                }
                self.follow(value);
                self.bind(pattern);
            }
            Kind::For(pattern, items, body) => {
                self.follow(items);
                self.perhaps(|flow| {
                    flow.bind(pattern);
                    flow.follow(body);
                });
            }
            Kind::Comprehension(_, item, clauses) => drop(self.perhaps(|flow| {
                for clause @ (Clause::For(_, inner) | Clause::If(inner)) in clauses {
                    flow.perhaps(|flow| flow.follow(inner));
                    if let Clause::For(pattern, _) = clause {
                        flow.bind(pattern);
                    }
                }
                flow.follow(item);
            })),
            Kind::If(branches, Some(otherwise)) => {
                let mut always = self.perhaps(|flow| flow.follow(otherwise));
                for (condition, branch) in branches {
                    self.perhaps(|flow| flow.follow(condition));
                    let assigned = self.perhaps(|flow| flow.follow(branch));
                    always.retain(|name| assigned.contains(name));
                }
                self.assigned.extend(always);
            }
            Kind::Function(definition) => drop(self.perhaps(|flow| flow.function(definition))),
            kind => {
                if let Kind::Update(update) = kind {
                    self.read(&update.name, update.span);
                }
                expr.parts().into_iter().for_each(|part| drop(self.perhaps(|flow| flow.follow(part))));
            }
        })
    }
}
