//! Compiling a ruleset's body, so that its options go to the search one at a time.
//!
//! A variable *streams* if whatever is put in it is sure to end up as an option: it is only ever added to, nothing
//! reads it, and no `return` follows. Its options are offered as they are made, and it holds just an empty list or set.

use super::super::light::{Light, Slice};
use super::super::program::{Instruction, Register, Side};
use super::statements::statements_of;
use super::{Compiler, Exit};
use crate::eval::compile::assigned_names;
use crate::eval::scripted::BINDINGS;
use crate::syntax::rulesets::{OWN_MOVES, as_loop_over_players};
use crate::syntax::tree::{Collection, Expr, Kind, Link, Operator, Pattern};

const SIDES: [Side; 3] = [Side::Left, Side::Right, Side::Both];

/// An assignment to a whole variable.
struct Filling<'a> {
    name: &'a str,
    /// Whether the terms are added to what is there.
    adds: bool,
    terms: Vec<&'a Expr>,
}

fn terms_of(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Chain(first, links) if links.iter().all(|link| link.operator == Operator::Add) => {
            [&**first].into_iter().chain(links.iter().map(|Link { operand, .. }| operand)).collect()
        }
        _ => vec![expr],
    }
}

fn is_name(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, Kind::Name(own) if own == name)
}

fn filling(statement: &Expr) -> Option<Filling<'_>> {
    match &statement.kind {
        Kind::Assign(Pattern::Name(name), value) => {
            let mut terms = terms_of(value);
            let adds = terms.len() > 1 && is_name(terms[0], name);
            terms.drain(..usize::from(adds));
            Some(Filling { name, adds, terms })
        }
        Kind::Update(update) if update.indices.is_empty() && matches!(update.operator, Some((Operator::Add, _))) => {
            Some(Filling { name: &update.name, adds: true, terms: terms_of(&update.value) })
        }
        _ => None,
    }
}

fn are_empty(terms: &[&Expr]) -> bool {
    terms.iter().all(|term| matches!(&term.kind, Kind::Collection(_, items) if items.is_empty()))
}

fn mentions(expr: &Expr, name: &str) -> bool {
    expr.contains(|kind| matches!(kind, Kind::Name(own) if own == name)) || changes(expr, name)
}

fn changes(expr: &Expr, name: &str) -> bool {
    expr.contains(|kind| match kind {
        Kind::Update(update) => update.name == name,
        Kind::Assign(pattern, _) | Kind::For(pattern, ..) => has_name(pattern, name),
        _ => false,
    })
}

fn has_name(pattern: &Pattern, name: &str) -> bool {
    let mut found = false;
    pattern.for_each_name(&mut |own| found |= own == name);
    found
}

/// Whether a variable may have had options put in it.
type IsFilled = bool;

/// Follows a variable through a statement. `None` if it cannot stream.
fn follow(statement: &Expr, name: &str, is_filled: IsFilled, depth: usize) -> Option<IsFilled> {
    let inner = |statement, is_filled| follow(statement, name, is_filled, depth.checked_sub(1)?);
    if let Kind::Draw(..) = statement.kind {
        return Some(is_filled);
    }
    // While it has no options, the variable holds what it seems to.
    let passes = |expr: &Expr, is_filled: bool| {
        let is_read = mentions(expr, name) && (is_filled || expr.contains(|kind| matches!(kind, Kind::Function(_))));
        let returns = is_filled && expr.contains(|kind| matches!(kind, Kind::Return(_)));
        (!is_read && !returns && !changes(expr, name)).then_some(is_filled)
    };
    let repeated =
        |body| inner(body, is_filled).and_then(|once| if once == is_filled { Some(once) } else { inner(body, once) });
    match &statement.kind {
        _ if let Some(Filling { adds, terms, .. }) = filling(statement).filter(|filling| filling.name == name) => {
            let has_no_return = |term: &&Expr| !term.contains(|kind| matches!(kind, Kind::Return(_)));
            let is_plain = terms.iter().all(|term| passes(term, is_filled).is_some() && has_no_return(term));
            (is_plain && (adds || !is_filled)).then(|| adds || !are_empty(&terms))
        }
        Kind::Block(statements) => statements.iter().try_fold(is_filled, |is_filled, next| inner(next, is_filled)),
        Kind::If(branches, otherwise) => {
            branches.iter().try_for_each(|(test, _)| passes(test, is_filled).map(drop))?;
            let mut bodies = branches.iter().map(|(_, body)| body).chain(otherwise.as_deref());
            bodies.try_fold(is_filled, |so_far, body| Some(so_far | inner(body, is_filled)?))
        }
        Kind::While(test, body) => passes(test, repeated(body)?),
        Kind::For(pattern, items, body) if !has_name(pattern, name) => passes(items, is_filled).and(repeated(body)),
        _ => passes(statement, is_filled),
    }
}

fn follow_all(statements: &[Expr], name: &str) -> Option<IsFilled> {
    const DEEPEST: usize = 8;
    statements.iter().try_fold(false, |is_filled, statement| follow(statement, name, is_filled, DEEPEST))
}

/// The other variables whose options pass, whole and only once, into the streaming variable `name`.
fn feeders<'a>(statements: &'a [Expr], name: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for (place, statement) in statements.iter().enumerate() {
        let Some(Filling { terms, .. }) = filling(statement).filter(|filling| filling.name == name) else { continue };
        for term in &terms {
            if let Kind::Name(feeder) = &term.kind
                && !BINDINGS.contains(&feeder.as_str())
                && terms.iter().filter(|term| mentions(term, feeder)).count() == 1
                && !statements[place + 1..].iter().any(|later| mentions(later, feeder))
                && follow_all(&statements[..place], feeder).is_some()
            {
                found.push(feeder.as_str());
            }
        }
    }
    found
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn rules(&mut self, body: &'a Expr) {
        let (statements, unset, end) = (statements_of(body), self.constant(Light::Unset), self.label());
        let is_bound = self.closure.function.bindings.as_ref().map(|places| places.each_ref().map(Option::is_some));
        let is_bound = is_bound.unwrap_or_default();
        let bindings = std::array::from_fn(|side| if is_bound[side] { self.home(BINDINGS[side]) } else { unset });
        // A parameter starts with a value, of which nothing has been offered.
        let parameters = &self.closure.function.definition.parameters;
        let is_parameter = |name: &str| parameters.iter().any(|parameter| has_name(&parameter.pattern, name));
        for side in
            (0..3).filter(|&side| is_bound[side] && matches!(is_bound, [true, true, false] | [false, false, true]))
        {
            if !is_parameter(BINDINGS[side]) && follow_all(statements, BINDINGS[side]).is_some() {
                let names = feeders(statements, BINDINGS[side]).into_iter().chain([BINDINGS[side]]);
                let variables = names.filter(|name| !is_parameter(name)).filter_map(|name| self.variable(name));
                self.streams.extend(variables.map(|variable| (variable.register, SIDES[side])).collect::<Vec<_>>());
            }
        }
        self.context.exit = Exit::Ruleset(end);
        self.perhaps(|this| {
            if this.each_player(body, &is_parameter).is_none() {
                this.run(body);
            }
        });
        self.place(end);
        self.emit(Instruction::Bound { bindings });
        for (side, variable) in SIDES.into_iter().zip(bindings).filter(|&(_, variable)| variable != unset) {
            let (kind, [bound, done]) = (self.temporary(), [(); 2].map(|()| self.label()));
            self.emit(Instruction::IfSet { variable, target: bound });
            self.emit(Instruction::Jump { target: done });
            self.place(bound);
            self.copy(kind, unset);
            self.offer_all(side, variable, kind);
            self.place(done);
        }
        self.emit(Instruction::Finish);
    }

    /// Compiles rules that end in a loop over both players, with a pass for each that streams and may be skipped.
    fn each_player(&mut self, rules: &'a Expr, is_parameter: &dyn Fn(&str) -> bool) -> Option<()> {
        let (last, earlier) =
            if as_loop_over_players(rules).is_some() { (rules, &[][..]) } else { statements_of(rules).split_last()? };
        let (pattern, values, body) = as_loop_over_players(last)?;
        let (carried, is_set_before) = (assigned_names(body), |name: &str| {
            is_parameter(name) || earlier.iter().any(|statement| changes(statement, name))
        });
        if body.contains(|kind| matches!(kind, Kind::Return(_)))
            || carried.iter().chain(&BINDINGS).any(|name| is_set_before(name))
        {
            return None;
        }
        earlier.iter().for_each(|statement| self.run(statement));
        let (own, unset, empty) =
            (self.home(OWN_MOVES), self.constant(Light::Unset), self.constant(Light::List(Slice::EMPTY)));
        let values: Vec<Register> = values.iter().map(|value| self.operand_apart(value)).collect();
        self.carried = carried;
        for (side, value) in SIDES.into_iter().zip(values) {
            let ([listing, end], kind) = ([(); 2].map(|()| self.label()), self.temporary());
            self.streams = Vec::from_iter(follow_all(std::slice::from_ref(body), OWN_MOVES).map(|_| (own, side)));
            self.emit(Instruction::Unwanted { side, target: end });
            self.perhaps(|this| {
                this.bind(pattern, value);
                this.copy(own, empty);
                this.assigned[usize::from(own)] = true;
                this.repeat(body, [listing, end]);
            });
            self.place(listing);
            self.copy(kind, unset);
            self.offer_all(side, own, kind);
            self.place(end);
        }
        for name in &BINDINGS[..2] {
            let home = self.home(name);
            self.copy(home, empty);
        }
        Some(())
    }

    /// Compiles an assignment if its variable streams.
    pub(super) fn stream(&mut self, statement: &'a Expr) -> bool {
        let Some(Filling { name, adds, terms }) = filling(statement) else { return false };
        let home = self.home(name);
        let Some(&(_, side)) = self.streams.iter().find(|&&(register, _)| register == home) else { return false };
        let (kind, [unwanted, end]) = (self.temporary(), [(); 2].map(|()| self.label()));
        let (unset, empty) = (self.constant(Light::Unset), self.constant(Light::List(Slice::EMPTY)));
        self.copy(kind, unset);
        if !are_empty(&terms) {
            self.emit(Instruction::Unwanted { side, target: unwanted });
        }
        if adds && self.assigned[usize::from(home)] {
            self.copy(kind, home);
        } else if adds {
            let options = self.name(name).0;
            self.offer_all(side, options, kind);
        }
        terms.into_iter().for_each(|term| self.offer(side, term, kind));
        self.copy(home, kind);
        self.emit(Instruction::Jump { target: end });
        self.place(unwanted);
        self.copy(home, empty);
        self.place(end);
        self.assigned[usize::from(home)] = true;
        true
    }

    fn offer(&mut self, side: Side, options: &'a Expr, kind: Register) {
        let note_kind = |this: &mut Self, collection| {
            let empty = if collection == Collection::Set { Light::Set } else { Light::List }(Slice::EMPTY);
            let options = this.constant(empty);
            this.emit(Instruction::Kindred { empty: kind, options });
        };
        self.scoped(|this| match &options.kind {
            &Kind::Collection(collection @ (Collection::List | Collection::Set), ref items) => {
                note_kind(this, collection);
                items.iter().for_each(|item| this.offer_one(side, item));
            }
            &Kind::Comprehension(collection @ (Collection::List | Collection::Set), ref item, ref clauses) => {
                note_kind(this, collection);
                let mark = this.temporary();
                this.emit(Instruction::Mark { to: mark });
                this.clauses(clauses, Some(mark), &mut |this, _| {
                    this.offer_one(side, item);
                    this.emit(Instruction::Release { mark });
                });
            }
            Kind::If(branches, Some(otherwise)) => {
                this.context.is_operand = true;
                this.branch(branches, Some(otherwise), &mut |this, body| match statements_of(body) {
                    [only] => terms_of(only).into_iter().for_each(|term| this.offer(side, term, kind)),
                    _ => this.offer(side, body, kind),
                });
            }
            _ => {
                let options = this.operand(options);
                this.offer_all(side, options, kind);
            }
        });
    }

    fn offer_one(&mut self, side: Side, option: &'a Expr) {
        self.scoped(|this| {
            let option = this.operand(option);
            this.emit(Instruction::Offer { side, option });
        });
    }

    fn offer_all(&mut self, side: Side, options: Register, kind: Register) {
        self.scoped(|this| {
            let listed = this.temporary();
            this.emit(Instruction::Kindred { empty: kind, options });
            let as_list = |_: &mut _, given: &[Light]| {
                Some(if let Light::Options(options) = given[0] { Light::List(options) } else { given[0] })
            };
            this.apply_to(&[options], listed, as_list, Box::new(|_, given| Ok(given[0].clone())));
            this.each(None, listed, None, &mut |this, option, _| this.emit(Instruction::Offer { side, option }));
        });
    }
}
