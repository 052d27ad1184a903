//! A ruleset's own terms: the names of its moves, and its drawing. Each takes a further run of the rules.
//!
//! The options always come from a run that skips the names, so no name can change a game.

use super::{Said, Scripted};
use crate::language::diagnostic::Span;
use crate::language::eval::function::Closure;
use crate::language::eval::provenance::Traced;
use crate::language::eval::variables::Outer;
use crate::language::eval::{Failure, Interpreter, Locate, Run, State, Value, fail_with_help};
use crate::language::render::escape::printable;
use crate::platform::budget::{Cache, Computed};
use crate::search::{Moves, Nature, Position, Ruleset, Searched, Shape, Written};
use crate::theory::short::{Engine, Player};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

/// Why rules are being run.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Search,
    Names,
    Picture,
    /// Only the defaults of the parameters.
    Arguments,
}

/// What a `draw` statement gave.
pub struct Sketch {
    pub figure: Value,
    /// Where the figure is written, unless that is in the library.
    pub span: Option<Span>,
    /// What either player does, or what Left and Right do, each as the rest of a sentence. There may be none.
    pub roles: Vec<String>,
}

/// Set only while a `draw` statement is leaving its ruleset.
#[derive(Default)]
struct Drawn(Option<Sketch>);

impl State for Drawn {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

fn text(value: &Value, what: &str, help: &str) -> Run<String> {
    match value {
        Value::Text(text) => Ok(text.as_str().into()),
        other => fail_with_help(format!("{what} must be a string, not {}", other.described()), help),
    }
}

/// A `draw` statement, with its figure and then its roles.
pub fn draw(it: &mut Interpreter, given: &[Traced], spans: &[Span]) -> Run<Traced> {
    let help = "it goes on from the player's name, as in `draw [a, b], \"takes from one heap\"`";
    let roles =
        given.iter().zip(spans).skip(1).map(|((role, _), span)| text(role, "what a player does", help).at(*span));
    it.state::<Drawn>().0 =
        Some(Sketch { figure: given[0].0.clone(), span: Some(spans[0]), roles: roles.collect::<Run<_>>()? });
    Ok(Traced::default())
}

/// An option on its way from `as` to the list of moves. As a position, it passes through collections, calls and sums.
#[derive(PartialEq, Eq, Hash)]
pub struct Named {
    pub option: Position,
    name: String,
}

impl Named {
    pub fn with_option(&self, option: Position) -> Position {
        Position::new(Named { option, name: self.name.clone() })
    }
}

impl Ruleset for Named {
    fn written(&self) -> Written {
        Written::call("named", Vec::new())
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.same_as(self.option.clone());
        Ok(())
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other: &Named| self == other && self.option.is_identical(&other.option))
    }

    fn nature(&self) -> Nature {
        if self.option.nature() == Nature::Transfinite { Nature::Loopy } else { self.option.nature() }
    }

    fn variant(&self) -> u64 {
        self.option.variant()
    }
}

impl Interpreter {
    /// Whether the rules that are running are to name their moves.
    pub fn wants_names(&self) -> bool {
        self.frames.purpose == Purpose::Names
    }
}

/// `option as name`, in place of any name that it had.
pub fn named(it: &mut Interpreter, given: &[Traced], spans: Option<[Span; 2]>) -> Run<Traced> {
    let (option, road) = &given[0];
    let place =
        |at: usize| move |failure: Failure| spans.iter().fold(failure, |failure, spans| failure.or_at(spans[at]));
    if !option.compares_with_games() {
        let message = format!("`as` names a move to a position or a game, not to {}", option.described());
        return fail_with_help(message, "name each option, as in `[halving(n - 1) as \"take 1\"]`").map_err(place(0));
    }
    let name = text(&given[1].0, "the name of a move", "make one with `format(\"take {}\", k)`").map_err(place(1))?;
    // Only a score can be a fraction that is no game.
    let option = if option.is_number() && !option.is_short_game() {
        it.points(option, *road)?
    } else {
        it.position_from(option, *road)?
    };
    let option = without_names(&it.engine, option)?.0;
    it.engine.budget.reserve(4 * name.len())?;
    Ok((Position::new(Named { option, name: printable(&name).trim().into() }).into(), *road))
}

/// The position itself, and the names of its summands as one. That is empty if they have none.
pub fn without_names(engine: &Engine, position: Position) -> Computed<(Position, String)> {
    fn name_of(summand: &Position) -> Option<(&Named, bool)> {
        match summand.shape() {
            Shape::Negative(inner) => Some((inner.rules()?, true)),
            _ => Some((summand.rules()?, false)),
        }
    }
    let names = position.summands().iter().filter_map(name_of).map(|(named, _)| &named.name).collect_vec();
    if names.is_empty() {
        return Ok((position, String::new()));
    }
    let bare = position.summands().iter().map(|summand| match name_of(summand) {
        Some((named, true)) => named.option.negative(engine),
        Some((named, false)) => Ok(named.option.clone()),
        None => Ok(summand.clone()),
    });
    Ok((Position::sum(bare.collect::<Computed<Vec<_>>>()?), names.into_iter().dedup().join(" and ")))
}

/// Left's options, Right's and those of both, each with its name.
type NamedSides = [Vec<(Position, String)>; 3];

pub(super) fn add_all(moves: &mut Moves, [left, right, both]: NamedSides) -> Computed<()> {
    for (player, options) in Player::BOTH.into_iter().zip([left, right]) {
        options.into_iter().try_for_each(|(option, name)| moves.add(player, option, || name))?;
    }
    both.into_iter().try_for_each(|(option, name)| moves.add_for_both(option, || name))
}

/// Gives each option the next name of a move to it. Where a set made one option of several, each name gets its own.
fn paired(engine: &Engine, options: Vec<Position>, named: Vec<Position>) -> Computed<Vec<(Position, String)>> {
    engine.budget.reserve((options.len() + named.len()).saturating_mul(256))?;
    // For each position, how often it is still to come, and its names.
    let mut waiting = FxHashMap::<Position, (usize, VecDeque<String>)>::default();
    options.iter().for_each(|option| waiting.entry(option.clone()).or_default().0 += 1);
    for option in named {
        engine.budget.tick()?;
        let (option, name) = without_names(engine, option)?;
        waiting.entry(option).and_modify(|(_, names)| names.push_back(name));
    }
    let mut pairs = Vec::with_capacity(options.len());
    for option in options {
        let (to_come, names) = waiting.entry(option.clone()).or_default();
        *to_come -= 1;
        pairs.push((option.clone(), names.pop_front().unwrap_or_default()));
        if *to_come == 0 {
            pairs.extend(names.drain(..).filter(|name| !name.is_empty()).map(|name| (option.clone(), name)));
        }
    }
    Ok(pairs)
}

impl Scripted {
    /// The ruleset, and the functions that its body could call.
    fn functions_in_reach(&self, it: &mut Interpreter) -> Computed<Vec<Arc<Closure>>> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = self.arguments.iter().cloned().chain([Value::Function(self.closure.clone())]).collect_vec();
        while let Some(value) = pending.pop() {
            it.engine.budget.tick()?;
            match &value {
                _ if !value.may_hold_functions() || !value.address().is_some_and(|address| seen.insert(address)) => {}
                Value::Function(closure) if closure.is_ruleset() && !Arc::ptr_eq(closure, &self.closure) => {}
                Value::Function(closure) => {
                    let globals = closure.function.globals.values().cloned().map(Outer::Global);
                    let variables = globals.chain(closure.captured.iter().filter_map(Value::as_outer));
                    pending.extend(variables.map(|outer| outer.with(&mut it.globals, |held| held.value.clone())));
                    found.push(closure.clone());
                }
                _ => pending.extend(value.parts().filter(|part| part.may_hold_functions()).cloned()),
            }
        }
        Ok(found)
    }

    /// The options that the rules have just given, with their names.
    pub(super) fn with_names(&self, it: &mut Interpreter, sides: [Vec<Position>; 3]) -> Run<NamedSides> {
        let said = self.run_for(it, Purpose::Names, |it, fiber| {
            let functions = self.functions_in_reach(it)?;
            if !functions.iter().any(|closure| closure.function.names_moves) {
                return Ok(None);
            }
            // What a recursive helper remembers from a search has no names, and what it finds here has.
            let forget = || functions.iter().filter_map(|closure| closure.memo.get()).for_each(|memo| _ = memo.shed());
            forget();
            let said = self.list(it, fiber);
            forget();
            said.map(Some)
        })?;
        let named = if let Some(Said::Options(named, _)) = said { named } else { Default::default() };
        let mut pairs = NamedSides::default();
        for (pairs, (options, named)) in pairs.iter_mut().zip(sides.into_iter().zip(named)) {
            *pairs = paired(&it.engine, options, named)?;
        }
        Ok(pairs)
    }

    /// What the first `draw` statement that the rules reach gives.
    pub fn sketch(&self, it: &mut Interpreter) -> Run<Option<Sketch>> {
        let function = &self.closure.function;
        if !function.draws {
            return Ok(None);
        }
        self.run_for(it, Purpose::Picture, |it, fiber| fiber.run(it, None))?;
        let placed = |sketch: Sketch| Sketch { span: sketch.span.filter(|_| !function.source.is_built_in), ..sketch };
        Ok(it.state::<Drawn>().0.take().map(placed))
    }

    pub fn has_rules_of(&self, other: &Scripted) -> bool {
        Arc::ptr_eq(&self.closure, &other.closure)
    }
}
