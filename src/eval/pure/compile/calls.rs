//! Compiling calls. An inner function, or one given to `map` or `filter`, is compiled in place.

use super::super::light::Light;
use super::super::program::{Instruction, Purity, Register, Slow};
use super::expressions::NEVER;
use super::{Compiler, Context, Exit, Meaning};
use crate::eval::builtin::Reading;
use crate::eval::compile::calls::{Keeping, given};
use crate::eval::compile::gathering::{Needs, has_no_effect};
use crate::eval::{Builtin, Value};
use crate::syntax::tree::{Argument, Collection, Definition, Expr, Kind, Pattern};

#[derive(Clone, Copy)]
enum Callee<'a> {
    Routine(u16),
    Builtin(&'static Builtin),
    /// With how many of the variables it can see.
    Inner(&'a Definition, usize),
    Computed(&'a Expr),
}

#[derive(Clone, Copy)]
enum Given<'a> {
    Written(&'a Expr),
    Held(Register),
}

type Arguments<'a> = [(Option<&'a str>, Given<'a>)];

impl<'a> Compiler<'a, '_> {
    fn callee(&mut self, expr: &'a Expr) -> Callee<'a> {
        match &expr.kind {
            Kind::Function(definition) if definition.name.is_none() => Callee::Inner(definition, self.variables.len()),
            Kind::Name(name) if let Some(variable) = self.variable(name) => {
                let function = variable.function.filter(|_| self.assigned[usize::from(variable.register)]);
                function.map_or(Callee::Computed(expr), |(definition, visible)| Callee::Inner(definition, visible))
            }
            Kind::Name(name) => match self.outer(name) {
                Meaning::Constant(Light::Function(number)) => Callee::Routine(number as u16),
                Meaning::Builtin(builtin) => Callee::Builtin(builtin),
                _ => Callee::Computed(expr),
            },
            _ => Callee::Computed(expr),
        }
    }

    pub(super) fn call(&mut self, callee: &'a Expr, arguments: &'a [Argument], to: Register) {
        let (callee, arguments) = (self.callee(callee), given(arguments));
        if matches!(callee, Callee::Builtin(builtin) if Keeping::of(builtin, &arguments).is_some()) {
            return self.give_up();
        }
        let arguments: Vec<_> = arguments.into_iter().map(|(name, value)| (name, Given::Written(value))).collect();
        self.invoke(callee, &arguments, to);
    }

    fn invoke(&mut self, callee: Callee<'a>, arguments: &Arguments<'a>, to: Register) {
        self.scoped(|this| match callee {
            Callee::Routine(number) => this.call_routine(number, arguments, to).unwrap_or_else(|| this.give_up()),
            Callee::Builtin(builtin) => this.call_builtin(builtin, arguments, to),
            Callee::Inner(definition, visible) => {
                this.inline(definition, visible, arguments, to).unwrap_or_else(|| this.give_up())
            }
            Callee::Computed(_) if arguments.iter().any(|(name, _)| name.is_some()) => this.give_up(),
            Callee::Computed(callee) => {
                let (callee, first) = (this.operand(callee), this.next as Register);
                arguments.iter().for_each(|&(_, argument)| this.push_argument(argument));
                this.emit(Instruction::CallValue { to, first, callee, count: arguments.len() as u8 });
            }
        });
    }

    fn push_argument(&mut self, argument: Given<'a>) {
        let to = self.temporary();
        match argument {
            Given::Written(expr) => self.operand_into(expr, to),
            Given::Held(from) => self.copy(to, from),
        }
    }

    fn held(&mut self, argument: Given<'a>) -> Register {
        match argument {
            Given::Written(expr) => self.operand(expr),
            Given::Held(register) => register,
        }
    }

    /// An argument for each parameter. A position holds its defaults, so those of a ruleset must be known here.
    fn arranged(&mut self, callee: &Definition, arguments: &Arguments<'a>, is_ruleset: bool) -> Option<Vec<Given<'a>>> {
        let mut places = vec![None; callee.parameters.len()];
        for (place, &(name, argument)) in arguments.iter().enumerate() {
            let is_named = |pattern: &Pattern| matches!(pattern, Pattern::Name(own) if Some(own.as_str()) == name);
            let named = || callee.parameters.iter().position(|parameter| is_named(&parameter.pattern));
            if places.get_mut(if name.is_some() { named()? } else { place })?.replace(argument).is_some() {
                return None;
            }
        }
        let mut default = |default: &Expr| {
            let value = if is_ruleset { self.literal(default, 0)? } else { Light::Unset };
            Some(Given::Held(self.constant(value)))
        };
        let filled = places.into_iter().zip(&callee.parameters);
        filled.map(|(given, parameter)| given.or_else(|| default(parameter.default.as_ref()?))).collect()
    }

    fn call_routine(&mut self, routine: u16, arguments: &Arguments<'a>, to: Register) -> Option<()> {
        let closure = self.program.routines[usize::from(routine)].closure.upgrade()?;
        let arguments = self.arranged(&closure.function.definition, arguments, closure.is_ruleset())?;
        let mut first = self.next as Register;
        match arguments[..] {
            [only] if closure.is_ruleset() => first = self.held(only),
            _ => arguments.into_iter().for_each(|argument| self.push_argument(argument)),
        }
        // Even a call without arguments starts its frame within this one.
        self.temporary();
        self.emit(match closure.is_ruleset() {
            true => Instruction::Position { to, first, routine },
            false => Instruction::Call { to, first, routine },
        });
        Some(())
    }

    fn inline(
        &mut self,
        callee: &'a Definition,
        visible: usize,
        arguments: &Arguments<'a>,
        to: Register,
    ) -> Option<()> {
        if self.inlining.iter().any(|&outer| std::ptr::eq(outer, callee)) {
            return None;
        }
        let (arguments, first) = (self.arranged(callee, arguments, false)?, self.next as Register);
        arguments.into_iter().for_each(|argument| self.push_argument(argument));
        let (hidden, result, end) = (self.variables.split_off(visible), self.temporary(), self.label());
        self.inlining.push(callee);
        self.perhaps(|this| {
            this.context = Context { exit: Exit::Inlined(result, end), repetition: None, is_operand: false };
            this.enter(callee, first, false);
            this.compute(&callee.body, result);
        });
        self.inlining.pop();
        self.variables.truncate(visible);
        self.variables.extend(hidden);
        self.place(end);
        self.copy(to, result);
        Some(())
    }

    fn call_builtin(&mut self, builtin: &'static Builtin, arguments: &Arguments<'a>, to: Register) {
        let names: Vec<String> = arguments.iter().filter_map(|(name, _)| name.map(String::from)).collect();
        let quick = match ((self.it.language.purity)(builtin), arguments) {
            _ if !matches!(builtin.reading, Reading::Values | Reading::Summands) => return self.give_up(),
            (Purity::Pure(quick), _) => quick.filter(|_| names.is_empty()),
            (purity @ (Purity::Map | Purity::Filter), &[(None, Given::Written(a)), (None, Given::Written(b))]) => {
                return self.map_or_filter([a, b], matches!(purity, Purity::Map), to);
            }
            _ => return self.give_up(),
        };
        let written = |(_, argument): &(_, Given<'a>)| if let Given::Written(it) = *argument { Some(it) } else { None };
        // In a deep recursion, every call would hold on to the list.
        let is_comprehension = |expr: &Expr| matches!(expr.kind, Kind::Comprehension(..));
        let is_gathered =
            matches!(builtin.needs, Needs::Sum | Needs::Least | Needs::Greatest | Needs::Distinct | Needs::Length)
                && arguments.iter().filter_map(written).any(is_comprehension);
        let mark = is_gathered.then(|| self.temporary()).inspect(|&to| self.emit(Instruction::Mark { to }));
        let registers = match (builtin.needs, arguments.iter().map(written).collect::<Option<Vec<_>>>()) {
            (needs, Some(ref all)) if let (&[only], []) = (&all[..], &names[..]) => match (needs, &only.kind) {
                (Needs::FirstOtherThan(usual), Kind::Comprehension(Collection::List, ..)) => {
                    return self.first_other_than(usual, only, to);
                }
                (Needs::Distinct, Kind::Comprehension(Collection::Set, item, clauses)) => {
                    let list = self.temporary();
                    self.list_of(item, clauses, list);
                    vec![list]
                }
                (Needs::Length, _) => vec![self.glimpse(only).0],
                _ => vec![self.operand(only)],
            },
            (_, Some(operands)) => self.operands(operands),
            (_, None) => arguments.iter().map(|&(_, argument)| self.held(argument)).collect(),
        };
        let slow: Slow = Box::new(move |it, arguments| {
            it.call_with_names(&Value::Builtin(builtin), &mut arguments.iter().cloned(), &names, Default::default())
        });
        self.apply_to(&registers, to, quick.unwrap_or(NEVER), slow);
        mark.inspect(|&mark| self.emit(Instruction::Tidy { mark, result: to }));
    }

    /// `any` or `all` of a comprehension.
    fn first_other_than(&mut self, usual: bool, comprehension: &'a Expr, to: Register) {
        let Kind::Comprehension(_, item, clauses) = &comprehension.kind else { return self.give_up() };
        let ([as_usual, otherwise], answer, end) =
            ([usual, !usual].map(|truth| self.constant(truth.into())), self.temporary(), self.label());
        self.copy(answer, as_usual);
        self.clauses(clauses, None, &mut |this, next| {
            this.test(item, usual, next);
            this.copy(answer, otherwise);
            this.emit(match has_no_effect(comprehension) {
                true => Instruction::Jump { target: end },
                false => Instruction::Hurry { target: end },
            });
        });
        self.place(end);
        self.copy(to, answer);
    }

    fn map_or_filter(&mut self, given: [&'a Expr; 2], is_map: bool, to: Register) {
        let (callee, items) = match given.map(|argument| self.callee(argument)) {
            [Callee::Computed(_), Callee::Computed(_)] => return self.give_up(),
            [Callee::Computed(items), callee] | [callee, Callee::Computed(items)] => (callee, items),
            _ => return self.give_up(),
        };
        let (collection, mark) = (self.operand(items), self.temporary());
        self.emit(Instruction::Begin { mark });
        self.each(None, collection, None, &mut |this, item, next| {
            let result = this.temporary();
            this.invoke(callee, &[(None, Given::Held(item))], result);
            if !is_map {
                this.emit(Instruction::Branch { truth: result, when: false, target: next });
            }
            this.emit(Instruction::Push { item: if is_map { result } else { item } });
        });
        self.emit(Instruction::End { to, mark });
    }
}
