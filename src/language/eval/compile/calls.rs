//! Compiling calls.

use super::Compiler;
use super::as_written::sum_as_written;
use super::expressions::is_kept;
use crate::language::diagnostic::Span;
use crate::language::eval::builtin::{MISERE, Needs, Reading};
use crate::language::eval::bytecode::{CallSite, Callee, Instruction, Register, Written};
use crate::language::eval::variables::Place;
use crate::language::eval::{Builtin, Code, Interpreter, Run, Value};
use crate::language::syntax::tree::{Argument, Collection, Expr, Kind, Operator, Prefix};
use crate::search::Provenance;

/// An argument, and its name if it has one.
pub type Given<'a> = (Option<&'a str>, &'a Expr);

pub fn given(arguments: &[Argument]) -> Vec<Given<'_>> {
    arguments.iter().map(|Argument { name, value }| (name.as_ref().map(|(name, _)| name.as_str()), value)).collect()
}

/// When a call reads its arguments as they are written, provided that its name still means the built-in function.
#[derive(Clone, Copy)]
pub struct Keeping {
    pub builtin: &'static Builtin,
    /// The argument that says whether play is misère, unless they are always read so.
    flag: Option<usize>,
}

impl Keeping {
    pub fn of(builtin: &'static Builtin, arguments: &[Given]) -> Option<Keeping> {
        if matches!(builtin.reading, Reading::AsWritten | Reading::Misere) {
            return Some(Keeping { builtin, flag: None });
        }
        if builtin.reading == Reading::Scores {
            // Rules call these by the million, and then have no brackets to read.
            let is_game = |kind: &Kind| match kind {
                Kind::Chain(_, links) => links.iter().any(|link| link.operator == Operator::Switch),
                kind => matches!(kind, Kind::Game(_) | Kind::Prefix(Prefix::Switch, _)),
            };
            return arguments
                .iter()
                .any(|(_, value)| value.contains(is_game))
                .then_some(Keeping { builtin, flag: None });
        }
        if builtin.reading == Reading::Kos {
            let has = |test: fn(&Kind) -> bool| arguments.iter().any(|(_, value)| value.contains(test));
            let may_loop = has(|kind| matches!(kind, Kind::Game(_))) && has(|kind| matches!(kind, Kind::Name(_)));
            return (may_loop || has(is_labelled)).then_some(Keeping { builtin, flag: None });
        }
        let parameter = builtin.parameter_names().position(|name| name == MISERE)?;
        let is_flag = |(index, (name, _)): (usize, &Given)| name.map_or(index == parameter, |name| name == MISERE);
        Some(Keeping { builtin, flag: Some(arguments.iter().enumerate().position(is_flag)?) })
    }
}

fn is_labelled(kind: &Kind) -> bool {
    matches!(kind, Kind::Labelled(..))
}

fn builtin_named(it: &Interpreter, callee: &Expr) -> Option<&'static Builtin> {
    let Kind::Name(name) = &callee.kind else { return None };
    if let Value::Builtin(builtin) = (it.language.builtin)(name)? { Some(builtin) } else { None }
}

pub(super) fn takes_summands(it: &Interpreter, callee: &Expr) -> bool {
    builtin_named(it, callee).is_some_and(|builtin| builtin.reading == Reading::Summands)
}

impl Compiler<'_> {
    /// The built-in function that an expression names, unless the user has given the name a value.
    pub fn builtin_named(&self, callee: &Expr) -> Option<&'static Builtin> {
        builtin_named(self.it, callee)
    }

    pub(super) fn callee(&mut self, callee: &Expr) -> Run<Callee> {
        if let Kind::Name(name) = &callee.kind
            && let lookup = self.lookup(name, callee.span)
            && let [Place::Global(global)] = &lookup.places[..]
            // A statement that calls an unknown name says so before it works out the arguments.
            && (self.is_in_function() || lookup.builtin.is_some() || self.it.globals.get(&self.names, name).is_some())
            && !self.scope().assigns_in_operands
        {
            return Ok(Callee::Global(global.clone(), lookup));
        }
        let keeps_form = self.keeps_form.take();
        let register = self.operand(callee)?;
        self.keeps_form = keeps_form;
        Ok(Callee::Register(register))
    }

    fn is_builtin(&mut self, to: Register, callee: &Callee, builtin: &'static Builtin, span: Span) -> Register {
        self.emit(Instruction::IsBuiltin { to, callee: Box::new((callee.clone(), builtin)) }, span);
        to
    }

    pub(super) fn emit_call(
        &mut self,
        to: Register,
        callee: Callee,
        arguments: Vec<Register>,
        given: &[Given],
        span: Span,
    ) {
        let written = |&(_, value): &Given| Written {
            span: value.span,
            is_string: matches!(value.kind, Kind::Text(_)),
            members: match &value.kind {
                Kind::Collection(Collection::List, members) => members.iter().map(|member| member.span).collect(),
                _ => Vec::new(),
            },
        };
        let (names, written) = (
            given.iter().filter_map(|(name, _)| name.map(String::from)).collect(),
            given.iter().map(written).collect(),
        );
        let site = Box::new(CallSite { callee, arguments, names, written, span, place: self.it.site(span) });
        let (count, mut arguments) = (site.arguments.len(), [0; 3]);
        arguments.iter_mut().zip(&site.arguments).for_each(|(place, argument)| *place = *argument);
        let instruction = match &site.callee {
            Callee::Global(global, lookup) if (1..=3).contains(&count) && site.names.is_empty() => {
                match (count as u8, global.index as u32, &lookup.builtin) {
                    (count, global, &Some(Value::Builtin(builtin)))
                        if builtin.takes_plainly(count.into())
                            && matches!(self.it.globals.by_number(global).value, Value::Unset) =>
                    {
                        Instruction::CallBuiltin { count, to, arguments, global, builtin, site }
                    }
                    (count, global, _) => {
                        Instruction::CallGlobal { count, is_offered: false, to, arguments, global, site }
                    }
                }
            }
            _ => Instruction::Call { to, site },
        };
        self.emit(instruction, span);
    }

    pub(super) fn call(&mut self, call: &Expr, callee: &Expr, arguments: &[Argument], to: Register) -> Run<()> {
        let (builtin, called, given) = (self.builtin_named(callee), self.callee(callee)?, given(arguments));
        let (span, end) = (call.span, self.label());
        let registers = match (builtin, &given[..], self.keeps_form) {
            (Some(builtin), ..) if builtin.reading == Reading::Explained => {
                let (truth, target) = (self.temporary(), self.label());
                self.is_builtin(truth, &called, builtin, span);
                self.emit(Instruction::Branch { truth, when: false, target }, span);
                self.feature(to, span, |this| (this.extensions.statement)(this, call))?;
                self.jump(end, span);
                self.place(target);
                self.perhaps(|this| {
                    let registers = this.operands(given.iter().map(|(_, value)| *value))?;
                    this.emit_call(to, called, registers, &given, span);
                    Ok(())
                })?;
                self.place(end);
                return Ok(());
            }
            (Some(builtin), _, Some(outer)) => return self.kept_sum(builtin, called, &given, [to, outer], span),
            (Some(builtin), &[(None, items)], None)
                if builtin.needs != Needs::Everything
                    && matches!(items.kind, Kind::Comprehension(Collection::List, ..)) =>
            {
                let [list, guard] = [true, false].map(|is_temporary| self.draft().register(is_temporary));
                self.is_builtin(guard, &called, builtin, span);
                self.gather(items, builtin.needs, list)?;
                let site = self.it.site(span);
                self.emit(Instruction::Conclude { needs: builtin.needs, to, list, site, target: end }, span);
                vec![list]
            }
            _ => self.arguments(builtin, &called, &given, span)?,
        };
        self.emit_call(to, called, registers, &given, span);
        self.place(end);
        Ok(())
    }

    /// A call of `sum` inside an argument that may be read as it is written.
    fn kept_sum(
        &mut self,
        sum: &'static Builtin,
        callee: Callee,
        given: &[Given],
        [to, outer]: [Register; 2],
        span: Span,
    ) -> Run<()> {
        let guard = self.draft().register(false);
        self.is_builtin(guard, &callee, sum, span);
        self.only_if(guard, outer, span);
        self.keeps_form = Some(guard);
        let mut terms = Vec::new();
        for (_, value) in given {
            terms.push(self.draft().register(false));
            self.compute(value, terms[terms.len() - 1])?;
        }
        let (has_names, [otherwise, end]) =
            (given.iter().any(|(name, _)| name.is_some()), [(); 2].map(|()| self.label()));
        let (kept, keeps_sums) = (self.temporary(), !matches!(self.reading, Reading::Scores | Reading::Kos));
        self.native((kept, span), (terms.iter().copied().chain([guard]).collect(), false), move |it, given| {
            let (terms, roads): (Vec<_>, Vec<_>) = given[..given.len() - 1].iter().cloned().unzip();
            let joint = roads.into_iter().fold(Provenance::WRITTEN, Provenance::and);
            let sum = (is_kept(given) && !has_names && keeps_sums)
                .then(|| it.with_operands(joint, |it| sum_as_written(it, &terms)));
            Ok((sum.transpose()?.flatten().unwrap_or_default(), joint))
        });
        self.emit(Instruction::IsNothing { register: kept, target: otherwise }, span);
        self.copy(to, kept, span);
        self.jump(end, span);
        self.place(otherwise);
        self.emit_call(to, callee, terms, given, span);
        self.place(end);
        Ok(())
    }

    /// Makes `guard` false unless `other` is true.
    fn only_if(&mut self, guard: Register, other: Register, span: Span) {
        self.native((guard, span), (vec![guard, other], true), |_, both| {
            Ok(((is_kept(&both[..1]) && is_kept(both)).into(), Provenance::WRITTEN))
        });
    }

    fn arguments(
        &mut self,
        builtin: Option<&'static Builtin>,
        callee: &Callee,
        given: &[Given],
        span: Span,
    ) -> Run<Vec<Register>> {
        let Some(Keeping { builtin, flag }) = builtin.and_then(|builtin| Keeping::of(builtin, given)) else {
            return self.operands(given.iter().map(|(_, value)| *value));
        };
        let [guard, said] = [(); 2].map(|()| self.draft().register(false));
        self.is_builtin(guard, callee, builtin, span);
        // The flag is evaluated first, since the other arguments depend on it.
        if let Some(flag) = flag {
            self.compute(given[flag].1, said)?;
            self.only_if(guard, said, span);
        }
        // Whatever is written beside a ko may be a threat, so then all is kept.
        let has_ko = builtin.reading == Reading::Kos && given.iter().any(|(_, value)| value.contains(is_labelled));
        let reading = if has_ko { Reading::AsWritten } else { builtin.reading };
        let outer = (self.keeps_form.replace(guard), std::mem::replace(&mut self.reading, reading));
        let mut argument = |(index, &(_, value)): (usize, &Given)| match &value.kind {
            _ if flag == Some(index) => Ok(said),
            // A refusal points at the name, if it is not known where the value was made.
            Kind::Name(name) => {
                let (to, lookup) = (self.temporary(), self.lookup(name, value.span));
                self.emit(Instruction::Load { to, lookup }, value.span);
                Ok(to)
            }
            _ => self.operand(value),
        };
        let registers = given.iter().enumerate().map(&mut argument).collect();
        (self.keeps_form, self.reading) = outer;
        registers
    }

    /// For a feature: the list of the function and the arguments of a call that may be for misère play. With no `callee`,
    /// the function is the built-in one.
    pub fn call_parts(
        &mut self,
        callee: Option<&Expr>,
        builtin: &'static Builtin,
        given: &[Given],
        span: Span,
    ) -> Run<Code> {
        self.section(span, |this, list| {
            let function = match callee {
                Some(callee) => this.operand(callee)?,
                None => this.constant(Value::Builtin(builtin), span),
            };
            let arguments = this.arguments(Some(builtin), &Callee::Register(function), given, span)?;
            this.load(list, Value::EMPTY_LIST, span);
            [function].into_iter().chain(arguments).for_each(|item| this.emit(Instruction::Push { list, item }, span));
            Ok(())
        })
    }
}
