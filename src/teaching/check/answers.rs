//! Telling the answer in a check from the question. A wrong guess changes only the wording of a report.

use crate::language::eval::builtin::Call;
use crate::language::eval::compile::Compiler;
use crate::language::eval::{Interpreter, State, Value};
use crate::language::syntax::tree::{Expr, Kind, Operator, Pattern, Prefix};
use crate::platform::budget::with_stack;
use crate::search::Position;
use crate::theory::short::Player;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// How much an expression looks like a question rather than an answer, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// A variable that was given a plain value, which is what a blank becomes.
    FilledIn,
    Plain,
    /// A list or set written out, whatever its members.
    Listed,
    Brackets,
    #[default]
    Unknown,
    Arithmetic,
    Computed,
}

/// The names that are part of the notation for values, unless they have been assigned.
pub(super) const NOTATION: [&str; 7] = ["pass", "on", "off", "over", "under", "dud", "upon"];

/// The kind of expression that each top-level name was last assigned.
#[derive(Default)]
struct Assigned(FxHashMap<String, Work>);

impl State for Assigned {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

pub fn work_in(compiler: &mut Compiler, expr: &Expr) -> Work {
    let builtin = compiler.it.language.builtin;
    let mut most = |parts: &mut dyn Iterator<Item = &Expr>| {
        parts.map(|part| with_stack(|| work_in(compiler, part))).fold(Work::Plain, Work::max)
    };
    match &expr.kind {
        Kind::Name(name) if matches!(builtin(name), Some(Value::Outcome(_) | Value::Player(_))) => Work::Plain,
        Kind::Name(name) => match compiler.it.state::<Assigned>().0.get(name) {
            None if NOTATION.contains(&&**name) || matches!(builtin(name), Some(Value::Object(_))) => Work::Plain,
            assigned => assigned.copied().unwrap_or_default(),
        },
        Kind::Number(_) | Kind::Text(_) | Kind::Truth(_) | Kind::Unanswered | Kind::RunTogether(_) => Work::Plain,
        // These have negatives with signs or names of their own.
        Kind::Prefix(Prefix::Minus, inner)
            if matches!(&inner.kind, Kind::Name(name) if NOTATION.contains(&&**name))
                || matches!(inner.kind, Kind::Special(..)) =>
        {
            Work::Arithmetic
        }
        Kind::Special(_, inner) | Kind::Prefix(_, inner) => most(&mut [&**inner].into_iter()),
        Kind::Collection(_, members) | Kind::Range(members) => most(&mut members.iter()).min(Work::Listed),
        Kind::Game(sides) => most(&mut sides.iter().flatten()).max(Work::Brackets),
        Kind::Label(_) => Work::Plain,
        Kind::Labelled(_, game) => most(&mut [&**game].into_iter()),
        Kind::Sides(onside, offside) => most(&mut [&**onside, &**offside].into_iter()),
        Kind::Index(collection, _) if matches!(collection.kind, Kind::Name(_) | Kind::Index(..)) => {
            with_stack(|| work_in(compiler, collection))
        }
        Kind::Chain(first, links) => match (&first.kind, &links[..]) {
            (Kind::Number(_) | Kind::Prefix(..), [link])
                if link.operator == Operator::Divide && matches!(link.operand.kind, Kind::Number(_)) =>
            {
                Work::Plain
            }
            _ => most(&mut links.iter().map(|link| &link.operand).chain([&**first])).max(Work::Arithmetic),
        },
        _ => Work::Computed,
    }
}

/// Lets top-level names stand, in later checks, for the kind of expression that they were given.
pub fn note_work(compiler: &mut Compiler, pattern: &Pattern, value: &Expr) {
    if !compiler.it.output.source(value.span).is_built_in && !compiler.it.output.is_previewing {
        let work = Some(work_in(compiler, value)).filter(|work| *work > Work::Plain).unwrap_or(Work::FilledIn);
        pattern.for_each_name(&mut |name| _ = compiler.it.state::<Assigned>().0.insert(name.into(), work));
    }
}

/// What a set of moves was the answer to.
#[derive(Clone)]
pub struct MovesAsked {
    pub position: Position,
    pub player: Player,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Legal,
    Winning,
    Best,
}

/// The latest sets of moves, known by address, so that a check recognises one that reaches it through variables.
#[derive(Default)]
struct MoveSets(VecDeque<(Weak<crate::language::eval::value::collections::Set>, MovesAsked)>);

const MOVE_SETS_KEPT: usize = 64;

impl State for MoveSets {
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value)) {
        self.0.iter().for_each(|(_, asked)| keep(&asked.position.clone().into()));
    }
}

pub fn question_of(it: &mut Interpreter, value: &Value) -> Option<MovesAsked> {
    let Value::Set(set) = value else { return None };
    let mut known = it.state::<MoveSets>().0.iter();
    known.find(|(known, _)| known.as_ptr() == Arc::as_ptr(set)).map(|(_, asked)| asked.clone())
}

/// The set of the positions that some moves lead to.
pub fn set_of_moves(call: &mut Call, options: Vec<Position>, asked: MovesAsked) -> crate::language::eval::Run<Value> {
    let options: Vec<Value> = options.into_iter().map(|option| call.written(option)).collect();
    let (moves, it) = (call.it.set_of(options)?, &mut *call.it);
    if let Value::Set(set) = &moves {
        let known = &mut it.state::<MoveSets>().0;
        known.retain(|(set, _)| set.strong_count() > 0);
        known.truncate(MOVE_SETS_KEPT - 1);
        known.push_front((Arc::downgrade(set), asked));
    }
    Ok(moves)
}
