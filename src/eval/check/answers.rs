//! Telling the answer in a check from the question. A wrong guess changes only the wording of a report.

use crate::budget::with_stack;
use crate::eval::compile::Compiler;
use crate::eval::{Interpreter, Value, builtins};
use crate::game::Player;
use crate::position::Position;
use crate::syntax::tree::{Expr, Kind, Operator, Pattern};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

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

impl Compiler {
    pub fn work_in(&self, expr: &Expr) -> Work {
        let most = |parts: &mut dyn Iterator<Item = &Expr>| {
            parts.map(|part| with_stack(|| self.work_in(part))).fold(Work::Plain, Work::max)
        };
        match &expr.kind {
            Kind::Name(name) if builtins::CONSTANTS.contains(&name.as_str()) => Work::Plain,
            Kind::Name(name) => self.globals.variable(name).work.get(),
            Kind::Number(_) | Kind::Text(_) | Kind::Truth(_) | Kind::Unanswered | Kind::RunTogether(_) => Work::Plain,
            Kind::Special(_, inner) | Kind::Prefix(_, inner) => most(&mut [&**inner].into_iter()),
            Kind::Collection(_, members) | Kind::Range(members) => most(&mut members.iter()).min(Work::Listed),
            Kind::Game(sides) => most(&mut sides.iter().flatten()).max(Work::Brackets),
            Kind::Index(collection, _) => with_stack(|| self.work_in(collection)),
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
    pub fn note_work(&self, pattern: &Pattern, value: &Expr) {
        if self.scopes.len() == 1 {
            let work = Some(self.work_in(value)).filter(|work| *work > Work::Plain).unwrap_or(Work::FilledIn);
            pattern.for_each_name(&mut |name| self.globals.variable(name).work.set(work));
        }
    }
}

/// What a set of moves was the answer to.
#[derive(Clone)]
pub struct MovesAsked {
    pub position: Position,
    pub player: Player,
    pub only_winning: bool,
}

/// The latest sets of moves, known by address, so that a check recognises one that reaches it through variables.
#[derive(Default)]
pub struct MoveSets(VecDeque<(Weak<crate::eval::value::collections::Set>, MovesAsked)>);

const MOVE_SETS_KEPT: usize = 64;

impl MoveSets {
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.0.iter().map(|(_, asked)| asked.position.clone())
    }

    pub fn question_of(&self, value: &Value) -> Option<MovesAsked> {
        let Value::Set(set) = value else { return None };
        self.0.iter().find(|(known, _)| known.as_ptr() == Rc::as_ptr(set)).map(|(_, asked)| asked.clone())
    }
}

impl Interpreter {
    /// The set of the positions that some moves lead to.
    pub fn set_of_moves(&mut self, options: Vec<Position>, asked: MovesAsked) -> crate::eval::Run<Value> {
        let moves = self.set_of(options.into_iter().map(Value::from))?;
        if let Value::Set(set) = &moves {
            let known = &mut self.move_sets.0;
            known.retain(|(set, _)| set.strong_count() > 0);
            known.truncate(MOVE_SETS_KEPT - 1);
            known.push_front((Rc::downgrade(set), asked));
        }
        Ok(moves)
    }
}
