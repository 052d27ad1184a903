//! Compiling a ruleset's body as a generator of options.
//!
//! The body runs to its end before any option is tried. An error in a list that it fills leaves the list
//! [broken](Value::Broken), and is raised only when something gets that far. So it cannot be told whether a list was made
//! where it is written or only when the search wanted it, and the second is done wherever that is sure to be possible:
//! such a variable is *lazy*, and is kept as the parts that were put in it.

use super::Compiler;
use super::assignment::only_item;
use super::function::assigned_names;
use super::loops::only_calls;
use super::scope::{for_each_mention, has_own};
use crate::language::diagnostic::Span;
use crate::language::eval::bytecode::{Catch, Instruction, Label, Operation, Register, Side, Work};
use crate::language::eval::scripted::move_names::{self, Purpose};
use crate::language::eval::scripted::{self, BINDINGS};
use crate::language::eval::variables::{Lookup, Place};
use crate::language::eval::{Run, Value};
use crate::language::syntax::rulesets::{EARLIER_MOVES, OWN_MOVES, as_loop_over_players};
use crate::language::syntax::tree::{Collection, Expr, Kind, Operator, Pattern, Style};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const FINAL: &str = "final";
const SIDES: [Side; 3] = [Side::Left, Side::Right, Side::Both];

/// An assignment of options, or of any list that is written out.
struct Filling<'e> {
    name: &'e str,
    /// Whether the terms are added to what is there.
    adds: bool,
    terms: Vec<&'e Expr>,
}

/// Some of a lazy variable's options. Its register has no value unless it is among them.
#[derive(Clone)]
enum Part {
    Made(Register),
    /// Code that offers them: where it starts, and where it goes on.
    Deferred(Register, [Label; 2]),
    /// All that another lazy variable had.
    Taken(Register, Vec<Part>),
}

struct Lazy {
    side: Side,
    /// It has a value once the variable has been bound.
    bound: Register,
    parts: Vec<Part>,
}

pub struct Rules {
    lazy: FxHashMap<String, Lazy>,
    /// Where each variable is last assigned, as an offset in the source.
    last_assigned: FxHashMap<String, u32>,
    /// In Left's pass of a loop over both players, where the loop starts.
    first_pass: Option<u32>,
    loops: usize,
    /// Three registers, for the kind of each side's options.
    kinds: Register,
    /// The code that offers the options.
    ending: Label,
}

fn terms_of(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Chain(_, links) if links.iter().all(|link| link.operator == Operator::Add) => expr.parts(),
        Kind::Block(statements) if let [only] = &statements[..] => {
            crate::platform::budget::with_stack(|| terms_of(only))
        }
        _ => vec![expr],
    }
}

fn name_of(expr: &Expr) -> Option<&str> {
    if let Kind::Name(name) = &expr.kind { Some(name) } else { None }
}

fn is_listed(term: &Expr) -> bool {
    matches!(term.kind, Kind::Collection(kind, _) | Kind::Comprehension(kind, ..) if kind != Collection::Map)
}

fn holds_options(name: &str) -> bool {
    BINDINGS.contains(&name) || [OWN_MOVES, EARLIER_MOVES].contains(&name)
}

fn filling(statement: &Expr) -> Option<Filling<'_>> {
    let (name, mut terms, mut adds) = match &statement.kind {
        Kind::Assign(Pattern::Name(name), value) => (name, terms_of(value), false),
        Kind::Update(update) if update.indices.is_empty() && matches!(update.operator, Some((Operator::Add, _))) => {
            (&update.name, terms_of(&update.value), true)
        }
        _ => return None,
    };
    if !adds && terms.len() > 1 && name_of(terms[0]) == Some(name) {
        adds = true;
        terms.remove(0);
    }
    (holds_options(name) || terms.iter().any(|term| is_listed(term))).then_some(Filling { name, adds, terms })
}

/// How a ruleset's body uses one variable, in the order of the text.
#[derive(Default)]
struct Usage<'e> {
    is_filled: bool,
    /// The variable that has taken its options.
    taker: Option<&'e str>,
    /// Whether anything else could see its options.
    is_seen: bool,
}

fn survey<'e>(whole: &'e Expr, is_repeated: bool, usages: &mut FxHashMap<&'e str, Usage<'e>>) {
    let inner =
        |part, is_repeated, usages: &mut _| crate::platform::budget::with_stack(|| survey(part, is_repeated, usages));
    if let Some((pattern, values, body)) =
        as_loop_over_players(whole).filter(|(_, _, body)| can_unroll(body) && !is_repeated)
    {
        values.iter().for_each(|value| inner(value, false, usages));
        pattern.for_each_name(&mut |name| usages.entry(name).or_default().is_seen = true);
        // Only the player's own moves start afresh in the second pass.
        assigned_names(body).into_iter().for_each(|name| usages.entry(name).or_default().is_seen |= name != OWN_MOVES);
        usages.entry(OWN_MOVES).or_default().is_filled = true;
        inner(body, false, usages);
        for name in &BINDINGS[..2] {
            let usage = usages.entry(name).or_default();
            usage.is_seen |= std::mem::replace(&mut usage.is_filled, true);
        }
        return;
    }
    match (&whole.kind, filling(whole)) {
        (_, Some(Filling { name, terms, .. })) => {
            for term in terms {
                match name_of(term).filter(|&giver| !is_repeated && BINDINGS.contains(&name) && !holds_options(giver)) {
                    Some(giver) => {
                        let usage = usages.entry(giver).or_default();
                        usage.is_seen |= usage.taker.replace(name).is_some();
                    }
                    None => inner(term, is_repeated, usages),
                }
            }
            let usage = usages.entry(name).or_default();
            (usage.is_filled, usage.is_seen) = (true, usage.is_seen || usage.taker.is_some());
        }
        (Kind::Name(name), _) => {
            // Until it is filled, `left` is the player.
            let usage = usages.entry(name).or_default();
            usage.is_seen |= usage.is_filled || is_repeated || !BINDINGS.contains(&name.as_str());
        }
        (Kind::Function(_), _) => {}
        (kind, _) => {
            match kind {
                Kind::Assign(pattern, _) | Kind::For(pattern, ..) => {
                    pattern.for_each_name(&mut |name| usages.entry(name).or_default().is_seen = true);
                }
                Kind::Update(update) => usages.entry(&update.name).or_default().is_seen = true,
                _ => {}
            }
            let is_loop = matches!(kind, Kind::For(..) | Kind::While(..))
                || matches!(kind, Kind::Comprehension(..)) && !only_calls(whole);
            whole.parts().into_iter().for_each(|part| inner(part, is_repeated || is_loop, usages));
        }
    }
}

/// The body of a loop over both players is compiled twice, which must not multiply.
fn can_unroll(body: &Expr) -> bool {
    !body.contains(|kind| matches!(kind, Kind::Function(definition) if definition.style == Style::Ruleset))
}

impl Compiler<'_> {
    fn rules(&mut self) -> &mut Rules {
        self.scope().rules.as_mut().expect("this is a ruleset's body")
    }

    pub(super) fn ruleset(&mut self, body: &Expr, parameters: &[&str], is_scoring: bool, span: Span) -> Run<()> {
        let (mut usages, mut last_assigned) = (FxHashMap::default(), FxHashMap::default());
        survey(body, false, &mut usages);
        body.walk(&mut |part| {
            let mut note = |name: &str| _ = last_assigned.insert(name.to_owned(), part.span.end);
            match &part.kind {
                Kind::Assign(pattern, _) | Kind::For(pattern, ..) => pattern.for_each_name(&mut note),
                Kind::Update(update) => note(&update.name),
                _ => {}
            }
            !matches!(part.kind, Kind::Function(_))
        });
        let scope = self.scope();
        let is_lazy = |name: &str| {
            usages.get(name).is_some_and(|usage| usage.is_filled && !usage.is_seen)
                && !scope.assigns_in_operands
                && !scope.mentioned_inside.contains(name)
                && !parameters.contains(&name)
        };
        let side_of = |name: &str| {
            BINDINGS.iter().position(|own| *own == name).map(|place| SIDES[place]).filter(|_| is_lazy(name))
        };
        let side = |name: &str, usage: &Usage| match name {
            OWN_MOVES => side_of("left").and(side_of("right")),
            _ => side_of(usage.taker.unwrap_or(name)),
        };
        let sides: Vec<_> = usages
            .iter()
            .filter(|(name, _)| is_lazy(name))
            .filter_map(|(name, usage)| Some((name.to_string(), side(name, usage)?)))
            .collect();
        let mut lazy =
            |side| Lazy { side, bound: scope.draft.variable(), parts: vec![Part::Made(scope.draft.variable())] };
        let lazy = sides.into_iter().map(|(name, side)| (name, lazy(side))).collect();
        let ([kinds, ..], ending) = ([(); 3].map(|()| self.draft().variable()), self.label());
        self.scope().rules = Some(Rules { lazy, last_assigned, first_pass: None, loops: 0, kinds, ending });
        self.perhaps(|this| this.run(body))?;
        self.place(ending);
        self.offer_options(is_scoring, span)
    }

    /// Compiles the body of a ruleset whose options come from outside: `list` gives a list of them for each side.
    pub(super) fn listed_rules(
        &mut self,
        arity: usize,
        sides: &[Side],
        list: Work,
        is_scoring: bool,
        span: Span,
    ) -> Run<()> {
        let operands = (0..arity).map(|_| self.draft().register(false)).collect();
        let ([kinds, ..], ending) = ([(); 3].map(|()| self.draft().variable()), self.label());
        let (lazy, last_assigned, first_pass, loops) = Default::default();
        self.scope().rules = Some(Rules { lazy, last_assigned, first_pass, loops, kinds, ending });
        let [collection, to] = [(); 2].map(|()| self.draft().register(false));
        let operation = Box::new(Operation { operands, takes_packed: false, work: list });
        self.emit(Instruction::Native { to: collection, operation }, span);
        for (place, &side) in sides.iter().enumerate() {
            let (index, target) = (self.constant((place + 1).into(), span), self.label());
            self.emit(Instruction::Unwanted { side, target }, span);
            self.emit(Instruction::Index { to, collection, index }, span);
            self.offer_all(side, to, span)?;
            self.place(target);
        }
        if is_scoring {
            let index = self.constant(Value::Integer(3), span);
            self.emit(Instruction::Index { to, collection, index }, span);
            self.finals(to, span);
        }
        self.emit(Instruction::Finish { kinds }, span);
        Ok(())
    }

    /// The end of the body.
    fn offer_options(&mut self, is_scoring: bool, span: Span) -> Run<()> {
        let (kinds, listing) = (self.rules().kinds, self.label());
        self.emit(Instruction::Unless { purpose: Purpose::Picture, target: listing }, span);
        self.emit(Instruction::Finish { kinds }, span);
        self.place(listing);
        let sides = BINDINGS.map(|name| match (self.rules().lazy.remove(name), self.scope().place(name)) {
            (Some(Lazy { bound, parts, .. }), _) => (bound, parts),
            (None, Some(place)) if self.rules().last_assigned.contains_key(name) => {
                let (to, lookup) = (
                    self.scope().home(&place),
                    Lookup {
                        places: vec![place],
                        takes_broken: true,
                        builtin: Some(Value::Unset),
                        ..self.resolve(name, span)
                    },
                );
                self.emit(Instruction::Resolve { register: to, lookup: Arc::new(lookup) }, span);
                (to, vec![Part::Made(to)])
            }
            _ => (self.constant(Value::Unset, span), Vec::new()),
        });
        self.emit(Instruction::Bound { bindings: sides.each_ref().map(|(bound, _)| *bound) }, span);
        for (side, (_, parts)) in SIDES.into_iter().zip(sides).filter(|(_, (_, parts))| !parts.is_empty()) {
            let target = self.label();
            self.emit(Instruction::Unwanted { side, target }, span);
            self.offer_parts(side, &parts, span)?;
            self.place(target);
        }
        if let Some(place) = self.scope().place(FINAL).filter(|_| is_scoring) {
            let (to, lookup) = (
                self.temporary(),
                Lookup { places: vec![place], builtin: Some(Value::Integer(0)), ..self.resolve(FINAL, span) },
            );
            self.emit(Instruction::Load { to, lookup: Arc::new(lookup) }, span);
            self.finals(to, span);
        }
        self.emit(Instruction::Finish { kinds }, span);
        Ok(())
    }

    /// Hands over a scoring game's `final`. That comes last, so that no other rules run before the search takes it.
    fn finals(&mut self, from: Register, span: Span) {
        let to = self.temporary();
        self.native((to, span), (vec![from], true), |it, given| it.note_finals(&given[0]).map(|()| Default::default()));
    }

    fn offer_parts(&mut self, side: Side, parts: &[Part], span: Span) -> Run<()> {
        parts.iter().try_for_each(|part| {
            let (Part::Made(register) | Part::Deferred(register, _) | Part::Taken(register, _), target) =
                (part, self.label());
            self.emit(Instruction::IsSet { register: *register, when: false, target }, span);
            match part {
                Part::Made(from) => self.offer_all(side, *from, span)?,
                Part::Deferred(_, [entry, rest]) => {
                    self.jump(*entry, span);
                    self.place(*rest);
                }
                Part::Taken(_, parts) => self.offer_parts(side, parts, span)?,
            }
            self.place(target);
            Ok(())
        })
    }

    fn offer_all(&mut self, side: Side, from: Register, span: Span) -> Run<()> {
        self.scoped(|this| {
            let (to, kind, site) = (this.temporary(), this.rules().kinds + side as Register, this.it.site(span));
            this.emit(Instruction::Options { side, to, from, kind }, span);
            this.each(to, None, span, &mut |this, option, _| {
                this.emit(Instruction::Offer { side, option, site }, span);
                Ok(())
            })?;
            this.emit(Instruction::Raise { register: from }, span);
            Ok(())
        })
    }

    /// Offers each of a term's options as it is made.
    fn offer(&mut self, side: Side, term: &Expr) -> Run<()> {
        self.perhaps(|this| match &term.kind {
            &Kind::Collection(collection, _) | &Kind::Comprehension(collection, ..) if is_listed(term) => {
                let kind = this.rules().kinds + side as Register;
                this.emit(Instruction::Kind { kind, is_set: collection == Collection::Set }, term.span);
                this.items(term, &mut |this, item, _| {
                    let (option, site) = (this.operand(item)?, this.it.site(item.span));
                    this.emit_offer(side, option, site, item.span);
                    Ok(())
                })
            }
            Kind::If(branches, Some(otherwise)) => this.branch(branches, &mut |this, body| {
                terms_of(body.unwrap_or(otherwise)).into_iter().try_for_each(|term| this.offer(side, term))
            }),
            _ => {
                let (from, whole) = (this.draft().register(false), this.scope().span);
                this.term(term, from).and_then(|()| this.offer_all(side, from, whole))
            }
        })
    }

    /// Makes a term's options at once, as far as the first error.
    fn term(&mut self, term: &Expr, to: Register) -> Run<()> {
        self.emit(Instruction::Clear { register: to }, term.span);
        self.catching(Catch::Options, to, |this| match &term.kind {
            Kind::Name(name) => {
                let lookup = Arc::new(Lookup { takes_broken: true, ..this.resolve(name, term.span) });
                this.emit(Instruction::Load { to, lookup }, term.span);
                Ok(())
            }
            Kind::If(branches, Some(otherwise)) => {
                this.branch(branches, &mut |this, body| this.terms(&terms_of(body.unwrap_or(otherwise)), to))
            }
            &Kind::Collection(collection, _) | &Kind::Comprehension(collection, ..)
                if is_listed(term) && this.literal(term, 0).is_none() =>
            {
                this.list_of(term, to).map(|()| this.collect(collection, to, to, term.span))
            }
            _ => this.compute(term, to),
        })
    }

    fn terms(&mut self, terms: &[&Expr], to: Register) -> Run<()> {
        self.term(terms[0], to)?;
        terms[1..].iter().try_for_each(|term| {
            self.scoped(|this| {
                let (more, target) = (this.temporary(), this.label());
                this.emit(Instruction::IsBroken { register: to, target }, term.span);
                this.term(term, more)?;
                this.join(to, more, terms[0].span.to(term.span));
                this.place(target);
                Ok(())
            })
        })
    }

    fn join(&mut self, to: Register, more: Register, span: Span) {
        let site = self.it.site(span);
        self.emit(Instruction::Join { to, more, site }, span);
    }

    /// Compiles a statement that has a meaning of its own in a ruleset. False for any other.
    pub(super) fn rules_statement(&mut self, statement: &Expr) -> Run<bool> {
        if self.scope().rules.is_none() {
            return Ok(false);
        }
        match &statement.kind {
            Kind::Draw(figure, roles) => self.draw(figure, roles)?,
            Kind::For(pattern, items, body) => self.repeated(|this| this.for_loop(statement, pattern, items, body))?,
            Kind::While(test, body) => self.repeated(|this| this.while_loop(statement, test, body))?,
            _ if let Some((pattern, values, body)) = as_loop_over_players(statement)
                && self.rules().lazy.contains_key(OWN_MOVES) =>
            {
                self.each_player(pattern, values, body, statement.span)?;
            }
            _ => match filling(statement) {
                Some(filling) if self.rules().lazy.contains_key(filling.name) => {
                    self.fill_lazily(&filling, statement.span)?
                }
                Some(filling) => self.fill(&filling, statement.span)?,
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    fn repeated(&mut self, compile: impl FnOnce(&mut Self) -> Run<()>) -> Run<()> {
        self.rules().loops += 1;
        compile(self).map(|()| self.rules().loops -= 1)
    }

    fn fill(&mut self, Filling { name, adds, terms }: &Filling, span: Span) -> Run<()> {
        let (place, mut options, end) = (self.assigned_place(name), self.temporary(), self.label());
        match (&place, &terms[..]) {
            (&Place::Slot(own), [term]) if *adds && only_item(term).is_some() => {
                self.catching(Catch::Options, options, |this| this.append(term, [own, options], end))?;
            }
            _ => self.terms(terms, options)?,
        }
        if *adds {
            let (register, lookup) =
                (self.scope().home(&place), Arc::new(Lookup { takes_broken: true, ..self.resolve(name, span) }));
            self.emit(Instruction::Resolve { register, lookup }, span);
            if let Place::SharedSlot(_) = place {
                let from = self.constant(Value::Unset, span);
                self.emit(Instruction::Store { from, place: Box::new(place.clone()) }, span);
            }
            self.join(register, std::mem::replace(&mut options, register), span);
        }
        self.store(&place, options, false, span);
        self.place(end);
        Ok(())
    }

    fn lazy(&mut self, name: &str) -> &mut Lazy {
        self.rules().lazy.get_mut(name).expect("it is lazy")
    }

    /// Until a variable is bound, its name is the outer one.
    fn bind_lazily(&mut self, name: &str, span: Span) {
        let (target, lookup, &mut Lazy { bound, ref parts, .. }) =
            (self.label(), self.lookup(name, span), self.lazy(name));
        let (Part::Made(to) | Part::Deferred(to, _) | Part::Taken(to, _)) = parts[0];
        self.emit(Instruction::IsSet { register: bound, when: true, target }, span);
        self.emit(Instruction::Load { to, lookup }, span);
        self.load(bound, true.into(), span);
        self.place(target);
    }

    fn empty(&mut self, name: &str, span: Span) {
        for Part::Made(register) | Part::Deferred(register, _) | Part::Taken(register, _) in
            self.lazy(name).parts.clone()
        {
            self.emit(Instruction::Clear { register }, span);
        }
        let bound = self.lazy(name).bound;
        self.load(bound, true.into(), span);
    }

    fn add_part(&mut self, name: &str, span: Span, part: impl FnOnce(Register) -> Part) {
        let register = self.draft().variable();
        self.load(register, true.into(), span);
        self.lazy(name).parts.push(part(register));
    }

    fn fill_lazily(&mut self, &Filling { name, adds, ref terms }: &Filling, span: Span) -> Run<()> {
        // The passes of a loop share one part, which is there before any of them could empty the variable.
        let made = |this: &mut Self| match this.lazy(name).parts.last() {
            Some(&Part::Made(register)) => register,
            _ => {
                let register = this.draft().variable();
                this.lazy(name).parts.push(Part::Made(register));
                register
            }
        };
        let (is_repeated, side) = (self.rules().loops > 0, self.lazy(name).side);
        is_repeated.then(|| made(self));
        if adds {
            self.bind_lazily(name, span)
        } else {
            self.empty(name, span)
        }
        for term in terms {
            if let Some(giver) =
                name_of(term).filter(|giver| !holds_options(giver) && self.rules().lazy.contains_key(*giver))
            {
                self.bind_lazily(giver, term.span);
                let parts = self.lazy(giver).parts.clone();
                self.add_part(name, span, |register| Part::Taken(register, parts));
            } else if !is_repeated
                && only_calls(term)
                && let Some(changing) = self.changing(term)
            {
                let labels = self.defer(side, term, &changing)?;
                self.add_part(name, span, |register| Part::Deferred(register, labels));
            } else {
                self.perhaps(|this| {
                    let (to, more, target) = (made(this), this.temporary(), this.label());
                    if only_calls(term) {
                        this.emit(Instruction::Unwanted { side, target }, span);
                    }
                    if only_item(term).is_some() {
                        this.catching(Catch::Options, more, |this| this.append(term, [to, more], target))?;
                    } else {
                        this.term(term, more)?;
                    }
                    this.join(to, more, span);
                    this.place(target);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// The variables of a term that are assigned after it. `None` if a function could see one change.
    fn changing(&mut self, term: &Expr) -> Option<Vec<String>> {
        let scope = self.scope();
        let rules = scope.rules.as_ref()?;
        let is_later = |name: &str| {
            rules.last_assigned.get(name).is_some_and(|&end| end > rules.first_pass.unwrap_or(term.span.start))
        };
        if scope.mentioned_inside.iter().any(|name| is_later(name))
            || has_own(term, |kind| matches!(kind, Kind::Labelled(..)))
        {
            return None;
        }
        let mut names = Vec::new();
        for_each_mention(term, |name| {
            names.extend((is_later(name) && !names.iter().any(|own| own == name)).then(|| name.to_owned()))
        });
        Some(names)
    }

    /// Compiles a term apart from the body, with copies of the variables that will have changed by the time that it runs.
    fn defer(&mut self, side: Side, term: &Expr, changing: &[String]) -> Run<[Label; 2]> {
        let swap = |this: &mut Self, name: &str, place: &mut Place| {
            if let Some(own) = this.scope().bindings.get_mut(name).and_then(|all| all.last_mut()) {
                std::mem::swap(&mut own.place, place);
            }
        };
        let mut places = Vec::new();
        for name in changing {
            let (to, place) = (self.draft().register(false), self.assigned_place(name));
            let from = self.scope().home(&place);
            self.copy(to, from, term.span);
            places.push(Place::Slot(to));
        }
        let [entry, rest, after] = [(); 3].map(|()| self.label());
        self.jump(after, term.span);
        self.place(entry);
        changing.iter().zip(&mut places).for_each(|(name, place)| swap(self, name, place));
        self.offer(side, term)?;
        changing.iter().zip(&mut places).for_each(|(name, place)| swap(self, name, place));
        self.jump(rest, term.span);
        self.place(after);
        Ok([entry, rest])
    }

    /// Compiles a loop over both players as two passes, each with moves of its own.
    fn each_player(&mut self, pattern: &Pattern, values: &[Expr], body: &Expr, span: Span) -> Run<()> {
        let held = [(); 2].map(|()| self.draft().register(false));
        values.iter().zip(held).try_for_each(|(value, to)| self.compute(value, to))?;
        for ((side, name), value) in SIDES.into_iter().zip(BINDINGS).zip(held) {
            let (bound, first, end) = (self.draft().variable(), self.draft().variable(), self.label());
            *self.lazy(OWN_MOVES) = Lazy { side, bound, parts: vec![Part::Made(first)] };
            self.rules().first_pass = (side == Side::Left).then_some(span.start);
            self.load(first, Value::EMPTY_LIST, span);
            self.load(bound, true.into(), span);
            self.bind(pattern, value, true, span, &mut Self::assigned_place)?;
            self.repeat(body, [end, end])?;
            self.place(end);
            let parts = self.lazy(OWN_MOVES).parts.clone();
            self.empty(name, span);
            self.add_part(name, span, |register| Part::Taken(register, parts));
        }
        Ok(())
    }

    /// `return`, whose value is the position itself unless it is nothing.
    pub(super) fn same_as(&mut self, option: Register, span: Span) {
        let (&mut Rules { kinds, ending, .. }, site) = (self.rules(), crate::search::Provenance::WRITTEN);
        self.emit(Instruction::IsNothing { register: option, target: ending }, span);
        self.emit(Instruction::Offer { side: Side::Same, option, site: site.or_at(self.it.site(span)) }, span);
        self.emit(Instruction::Finish { kinds }, span);
    }

    /// `option as name`. A search skips the name.
    pub(super) fn named(&mut self, option: &Expr, name: &Expr, to: Register) -> Run<()> {
        let (named, target, spans) = (self.temporary(), self.label(), [option.span, name.span]);
        self.compute(option, named)?;
        self.emit(Instruction::Unless { purpose: Purpose::Names, target }, option.span);
        self.perhaps(|this| {
            let name = this.operand(name)?;
            this.native((named, option.span), (vec![named, name], false), move |it, given| {
                move_names::named(it, given, Some(spans))
            });
            Ok(())
        })?;
        self.place(target);
        self.copy(to, named, option.span);
        Ok(())
    }

    /// Ends the run at a `draw` statement, if it is for a picture, so that a position is drawn without listing its moves.
    fn draw(&mut self, figure: &Expr, roles: &[Expr]) -> Run<()> {
        let (target, kinds, spans) =
            (self.label(), self.rules().kinds, Vec::from_iter([figure].into_iter().chain(roles).map(|part| part.span)));
        self.emit(Instruction::Unless { purpose: Purpose::Picture, target }, figure.span);
        self.perhaps(|this| {
            let (operands, to) = (this.operands([figure].into_iter().chain(roles))?, this.temporary());
            this.native((to, figure.span), (operands, false), move |it, given| {
                scripted::move_names::draw(it, given, &spans)
            });
            Ok(())
        })?;
        self.emit(Instruction::Finish { kinds }, figure.span);
        self.place(target);
        Ok(())
    }
}
