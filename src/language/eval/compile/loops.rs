//! Compiling loops and comprehensions.

use super::Compiler;
use super::scope::{for_each_mention, may_assign};
use crate::language::diagnostic::{Diagnostic, Severity, Span};
use crate::language::eval::builtin::Needs;
use crate::language::eval::bytecode::{Catch, Instruction, Label, Register};
use crate::language::eval::variables::Place;
use crate::language::eval::{Code, Run, Value};
use crate::language::syntax::tree::{Clause, Collection, Expr, Kind, Pattern};
use std::sync::Arc;

const MAX_CLAUSES: usize = 200;

/// Compiles one pass of a loop, given a register and where the next pass is.
pub type Pass<'p, 'a> = &'p mut dyn FnMut(&mut Compiler<'a>, Register, Label) -> Run<()>;

/// Whether it does nothing but call functions and give a value.
pub fn only_calls(expr: &Expr) -> bool {
    !super::scope::has_own(expr, |kind| {
        may_assign(kind)
            || matches!(kind, Kind::Check(..) | Kind::Explain(..) | Kind::Return(_) | Kind::Break | Kind::Continue)
    })
}

impl<'a> Compiler<'a> {
    /// A loop over a collection. Each item goes to `home`, if there is one, and else to a temporary.
    pub(super) fn each(
        &mut self,
        from: Register,
        home: Option<Register>,
        span: Span,
        pass: Pass<'_, 'a>,
    ) -> Run<Register> {
        let ([source, _], [target, next]) =
            ([(); 2].map(|()| self.draft().register(false)), [(); 2].map(|()| self.label()));
        let counts = matches!(self.draft().chunk.code.last(), Some(&Instruction::Range { to, .. }) if to == from);
        self.emit(Instruction::Start { source, from, target: next }, span);
        self.place(target);
        self.perhaps(|this| {
            let item = home.unwrap_or_else(|| this.temporary());
            pass(this, item, next)?;
            this.place(next);
            this.emit(
                if counts {
                    Instruction::Count { source, item, target }
                } else {
                    Instruction::Next { source, item, target }
                },
                span,
            );
            Ok(())
        })?;
        Ok(source)
    }

    /// What an earlier pass assigns may be unanswered in a later one.
    fn doubt_assigned(&mut self, repeated: &Expr) -> Run<()> {
        self.it.engine.budget.spend((repeated.span.end - repeated.span.start) as usize / 16)?;
        let (is_ruleset, scope) = (self.scope().rules.is_some(), self.scope());
        let mut doubt = |name: &str, is_certain: bool| match scope.place(name) {
            Some(Place::Slot(_)) if is_certain => {}
            Some(place) => {
                let register = scope.home(&place);
                scope.draft.set_resolved(register, false);
            }
            None => {}
        };
        repeated.walk(&mut |part| {
            match &part.kind {
                Kind::Assign(pattern, _) => pattern.for_each_name(&mut |name| doubt(name, false)),
                Kind::For(pattern, ..) => pattern.for_each_name(&mut |name| doubt(name, true)),
                Kind::Update(update) => doubt(&update.name, !is_ruleset),
                _ => {}
            }
            !matches!(part.kind, Kind::Function(_))
        });
        Ok(())
    }

    pub(super) fn repeat(&mut self, body: &Expr, exits: [Label; 2]) -> Run<()> {
        let outer = (self.scope().exits.repetition.replace(exits), self.scope().sections_in_loop);
        self.scope().sections_in_loop = self.scope().sections;
        if self.may_tidy {
            self.emit(Instruction::Tidy, body.span);
        }
        self.perhaps(|this| this.run(body))?;
        (self.scope().exits.repetition, self.scope().sections_in_loop) = outer;
        Ok(())
    }

    pub(super) fn while_loop(&mut self, whole: &Expr, test: &Expr, body: &Expr) -> Run<()> {
        let [next, end] = [(); 2].map(|()| self.label());
        self.doubt_assigned(whole)?;
        self.place(next);
        self.test(test, false, end, test.span)?;
        self.repeat(body, [next, end])?;
        self.jump(next, whole.span);
        self.place(end);
        Ok(())
    }

    pub(super) fn for_loop(&mut self, whole: &Expr, pattern: &Pattern, items: &Expr, body: &Expr) -> Run<()> {
        let (from, end) = (self.operand(items)?, self.label());
        self.doubt_assigned(whole)?;
        let home = self.own_register(pattern);
        let register = self.each(from, home, items.span, &mut |this, item, next| {
            this.bind(pattern, item, true, whole.span, &mut Self::assigned_place)?;
            this.repeat(body, [next, end])
        })?;
        // A limit that is reached between two passes is the whole loop's.
        self.draft().chunk.spans.last_mut().into_iter().for_each(|span| *span = whole.span);
        self.place(end);
        self.emit(Instruction::Clear { register }, whole.span);
        Ok(())
    }

    /// The register of the variable, if the pattern is the name of a local that is not shared.
    pub(super) fn own_register(&mut self, pattern: &Pattern) -> Option<Register> {
        let Pattern::Name(name) = pattern else { return None };
        if let Place::Slot(register) = self.scope().place(name)? { Some(register) } else { None }
    }

    /// Compiles `pass` for each item of a collection that is written out, or of a comprehension.
    pub(super) fn items(
        &mut self,
        collection: &Expr,
        pass: &mut dyn FnMut(&mut Self, &Expr, Label) -> Run<()>,
    ) -> Run<()> {
        let (Kind::Comprehension(_, item, clauses), end) = (&collection.kind, self.label()) else {
            return collection.parts().into_iter().try_for_each(|item| self.scoped(|this| pass(this, item, 0)));
        };
        if clauses.len() > MAX_CLAUSES {
            let error = Diagnostic::new(format!("a comprehension may have {MAX_CLAUSES} clauses at most"));
            return Err(error.severity(Severity::Limit).at(collection.span).into());
        }
        if self.scope().assigns_in_operands {
            self.doubt_assigned(collection)?;
        }
        let keeps_form = self.keeps_form.take();
        self.perhaps(|this| {
            this.clauses(clauses, end, collection.span, &mut |this, _, next| {
                this.keeps_form = keeps_form;
                pass(this, item, next)
            })
        })?;
        self.place(end);
        Ok(())
    }

    fn clauses(&mut self, clauses: &[Clause], next: Label, span: Span, pass: Pass<'_, 'a>) -> Run<()> {
        self.scoped(|this| match clauses {
            [] => pass(this, 0, next),
            [Clause::If(test), rest @ ..] => {
                this.test(test, false, next, test.span).and_then(|()| this.clauses(rest, next, span, pass))
            }
            [Clause::For(pattern, items), rest @ ..] => {
                let (from, mut shared, mut own) = (this.operand(items)?, Vec::new(), Vec::new());
                pattern.for_each_name(&mut |name| match this.scope().declare_at(None, name, true) {
                    Place::SharedSlot(register) => shared.push(register),
                    place => own.push(this.scope().home(&place)),
                });
                let home = this.own_register(pattern);
                this.each(from, home, items.span, &mut |this, item, next| {
                    // Each pass has variables of its own for closures to share.
                    shared.iter().for_each(|&to| this.emit(Instruction::Share { to }, span));
                    this.bind(pattern, item, true, span, &mut Self::assigned_place)?;
                    this.clauses(rest, next, span, pass)
                })?;
                this.draft().chunk.spans.last_mut().into_iter().for_each(|own| *own = span);
                if rest.is_empty() || !this.is_in_function() || this.scope().exits.repetition.is_some() {
                    // The last item could be a list that the next statement means to change in place.
                    own.iter().for_each(|&register| this.emit(Instruction::Clear { register }, span));
                }
                pattern.for_each_name(&mut |name| this.scope().undeclare(name));
                Ok(())
            }
        })
    }

    /// Puts the items of a collection or a comprehension in a list, as they are made.
    pub(super) fn list_of(&mut self, collection: &Expr, list: Register) -> Run<()> {
        self.load(list, Value::EMPTY_LIST, collection.span);
        let guard = matches!(collection.kind, Kind::Comprehension(Collection::Set, ..))
            .then(|| self.constant(true.into(), collection.span));
        self.items(collection, &mut |this, item, target| {
            let item = this.operand(item)?;
            let gather = |guard| Instruction::Gather { needs: Needs::Distinct, list, item, guard, target };
            this.emit(guard.map_or(Instruction::Push { list, item }, gather), collection.span);
            Ok(())
        })
    }

    /// The list of some expression for each pass of a comprehension, for a feature.
    pub fn gathered(&mut self, comprehension: &Expr, each: &Expr) -> Run<Code> {
        self.section(comprehension.span, |this, list| {
            this.load(list, Value::EMPTY_LIST, comprehension.span);
            this.items(comprehension, &mut |this, _, _| {
                this.operand(each).map(|item| this.emit(Instruction::Push { list, item }, comprehension.span))
            })
        })
    }

    /// Gathers only what a function needs of a comprehension. The register after the list says whether it is that function.
    pub(super) fn gather(&mut self, comprehension: &Expr, needs: Needs, list: Register) -> Run<()> {
        let (span, end) = (comprehension.span, self.label());
        let may_stop = matches!(needs, Needs::FirstOtherThan(_)) && only_calls(comprehension);
        let mut names = Vec::new();
        if may_stop && comprehension.contains(|kind| matches!(kind, Kind::Call(..))) {
            for_each_mention(comprehension, |name| names.push(name));
            if let Kind::Comprehension(_, _, clauses) = &comprehension.kind {
                let patterns = clauses
                    .iter()
                    .filter_map(|clause| if let Clause::For(pattern, _) = clause { Some(pattern) } else { None });
                // The first sequence may mean an outer variable by such a name.
                let outer = clauses.first().map(|(Clause::For(_, first) | Clause::If(first))| first);
                patterns.for_each(|pattern| pattern.for_each_name(&mut |own| names.retain(|name| *name != own)));
                outer.into_iter().for_each(|first| for_each_mention(first, |name| names.push(name)));
            }
        }
        let has_statement = comprehension.contains(|kind| matches!(kind, Kind::Check(..) | Kind::Explain(..)));
        let names: Box<[_]> =
            itertools::Itertools::unique(names.into_iter()).map(|name| Arc::new(self.resolve(name, span))).collect();
        self.load(list, Value::EMPTY_LIST, span);
        let gather = |this: &mut Self| {
            this.items(comprehension, &mut |this, item, target| {
                let item = this.operand(item)?;
                this.emit(Instruction::Gather { needs, list, item, guard: list + 1, target }, span);
                if may_stop && !has_statement {
                    this.emit(Instruction::IsQuiet { names: names.clone(), target: end }, span);
                }
                Ok(())
            })
        };
        if matches!(needs, Needs::FirstOtherThan(_)) {
            self.catching(Catch::Settled, list, gather)
        } else {
            gather(self)
        }?;
        self.place(end);
        Ok(())
    }
}
