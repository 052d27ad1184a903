//! Rulesets that users write with `ruleset ... end`.

pub mod terms;

use super::failure::{Failure, Locate, Run, fail, fail_with_help};
use super::function::{Closure, Function, in_frame, returned};
pub use super::memo::Key;
use super::memo::RULESETS;
use super::value::likeness::{are_identical, variant};
use super::variables::Place;
use super::{Interpreter, Value, display, pure, retired};
use crate::budget::{Budget, Computed};
use crate::diagnostic::Diagnostic;
use crate::number::UBig;
use crate::position::loopy::{Atlas, Node};
use crate::position::{
    Context, Convention, Moves, Nature, Position, Provenance, Ruleset, Searched, Solver, Trouble, Written,
};
use crate::theory::short::{Engine, Game, Player};
use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use terms::Purpose;

/// The names through which a ruleset's body gives its options.
pub const BINDINGS: [&str; 3] = ["left", "right", "moves"];

/// Where a ruleset's body keeps each of [`BINDINGS`], if it assigns it.
pub type Bindings = [Option<Place>; 3];

/// What is known of a library game's position, from its arguments, without running its rules. These are the shortcuts
/// of [`Ruleset`], and `None` leaves the question to the rules.
pub trait Shortcuts: Sync {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>>;

    fn wins(&self, _: &Engine, _: &Solver, _given: &[Value], _rest: Game, _: Player) -> Computed<Option<bool>> {
        Ok(None)
    }

    fn size(&self, _given: &[Value]) -> usize {
        0
    }

    fn is_impartial(&self) -> bool {
        false
    }

    /// The options that are 0.
    fn moves_to_zero(&self, _: &Budget, _given: &[Value]) -> Computed<Option<Vec<NamedCall>>> {
        Ok(None)
    }

    /// For a coin game: how a lone head is valued, as a sentence, and each head's place with the arguments for it alone.
    fn heads(&self, _given: &[Value]) -> Option<(&'static str, Vec<(Value, Key)>)> {
        None
    }
}

/// The arguments of an option, and the name of the move to it.
pub type NamedCall = (Key, String);

pub type Theorem = &'static dyn Shortcuts;

/// A ruleset's compiled body and its arguments, which any interpreter of the session can run.
pub struct Scripted {
    closure: Arc<Closure>,
    pub arguments: Key,
    /// Another ruleset, since redefined, whose rules made this position.
    era: Option<Arc<Closure>>,
}

enum Said {
    SameAs(Position),
    Options([Vec<Position>; 3]),
}

impl PartialEq for Scripted {
    fn eq(&self, other: &Scripted) -> bool {
        Arc::ptr_eq(&self.closure, &other.closure) && self.arguments == other.arguments
    }
}

impl Eq for Scripted {}

impl Hash for Scripted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.closure), &self.arguments[..]).hash(state);
    }
}

#[inline]
fn variant_of(arguments: &[Value], era: Option<&Arc<Closure>>) -> u64 {
    era.map_or(0, |era| Arc::as_ptr(era).addr() as u64) ^ variant(arguments)
}

impl Scripted {
    /// Whether its rules are the library's.
    pub fn is_built_in(&self) -> bool {
        self.closure.function.source.is_built_in
    }

    pub(super) fn position(closure: Arc<Closure>, arguments: Key) -> Position {
        Position::new(Scripted { closure, arguments, era: None })
    }

    #[inline]
    fn is(&self, closure: &Arc<Closure>, arguments: &[Value], era: Option<&Arc<Closure>>) -> bool {
        Arc::ptr_eq(&self.closure, closure)
            && self.era.as_ref().map(Arc::as_ptr) == era.map(Arc::as_ptr)
            && are_identical(&self.arguments, arguments)
    }

    /// See [`Shortcuts::heads`].
    pub fn heads(&self) -> Option<(&'static str, Vec<(Value, Position)>)> {
        let (rule, heads) = self.closure.theorem.get()?.heads(&self.arguments)?;
        let alone = |(place, arguments)| (place, Scripted::position(self.closure.clone(), arguments));
        Some((rule, heads.into_iter().map(alone).collect()))
    }

    pub fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.era.iter().chain([&self.closure]).for_each(|closure| keep(&Value::Function(closure.clone())));
        self.arguments.iter().for_each(keep);
    }

    fn consult(&self, it: &mut Interpreter) -> Run<Said> {
        self.run_for(it, Purpose::Search, run_rules)
    }

    /// Does some work in the frame of the ruleset's body.
    fn run_for<T>(
        &self,
        it: &mut Interpreter,
        purpose: Purpose,
        work: impl FnOnce(&mut Interpreter, &Function) -> Run<T>,
    ) -> Run<T> {
        let (start, function) = (it.frames.stack.len(), &self.closure.function);
        it.frames.stack.extend(self.arguments.iter().cloned());
        let outer = it.watch.enter(RULESETS);
        let era = self.era.as_ref().or(self.closure.retired.get().map(|_| &self.closure));
        let outer_purpose = std::mem::replace(&mut it.frames.purpose, purpose);
        // The arguments are values: the position is the same one, however they were written.
        let run = |it: &mut Interpreter| in_frame(it, &self.closure, start, Provenance::UNKNOWN, work);
        let said = retired::in_era(it, era, run).at(function.span);
        it.frames.purpose = outer_purpose;
        it.watch.leave(outer);
        it.frames.stack.truncate(start);
        if function.source.is_built_in {
            return said.map_err(Failure::unplaced);
        }
        said.map_err(|mut failure| {
            let position =
                || format!("the rules for {}", display::brief_call(it, function.title(), self.arguments.iter()));
            failure.0.iter_mut().for_each(|error| error.add_call(position, function.span, it.frames.depth == 0));
            failure
        })
    }
}

fn interpreter(context: &mut dyn Context) -> &mut Interpreter {
    (context as &mut dyn Any).downcast_mut().expect("only an interpreter makes or searches a user's position")
}

/// Whether a summand's ruleset, built in or a user's, gives both players the same moves.
pub fn has_impartial_rules(summand: &Position) -> bool {
    match summand.rules::<Scripted>() {
        Some(scripted) => matches!(scripted.closure.function.bindings, Some([None, None, Some(_)])),
        None => summand.is_impartial(),
    }
}

impl Ruleset for Scripted {
    /// The arguments are values of the language, so those who print them read them from the position itself.
    fn written(&self) -> Written {
        Written::call(self.closure.function.title(), Vec::new())
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        other
            .downcast_ref()
            .is_some_and(|other: &Scripted| self.is(&other.closure, &other.arguments, other.era.as_ref()))
    }

    fn variant(&self) -> u64 {
        variant_of(&self.arguments, self.era.as_ref())
    }

    fn nature(&self) -> Nature {
        if self.closure.is_loopy() { Nature::Loopy } else { Nature::Short }
    }

    fn chart(&self, context: &mut dyn Context, atlas: &mut Atlas) -> Searched<Option<Node>> {
        match self.era {
            Some(_) => Ok(None),
            None => pure::chart(interpreter(context), &self.closure, &self.arguments, atlas),
        }
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        self.closure.theorem.get().map_or(Ok(None), |theorem| theorem.value(engine, solver, &self.arguments))
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        self.closure
            .theorem
            .get()
            .map_or(Ok(None), |theorem| theorem.wins(engine, solver, &self.arguments, rest, player))
    }

    fn is_impartial(&self) -> bool {
        self.closure.theorem.get().is_some_and(|theorem| theorem.is_impartial())
    }

    fn size(&self) -> usize {
        self.closure.theorem.get().map_or(0, |theorem| theorem.size(&self.arguments))
    }

    fn bulk(&self) -> usize {
        let one = |argument: &Value| match argument {
            Value::Integer(n) => n.unsigned_abs().try_into().unwrap_or(usize::MAX),
            Value::Text(text) => text.as_str().len(),
            _ => argument.as_graph().map_or(1, |graph| graph.order()),
        };
        let items = self.arguments.iter().flat_map(|argument| argument.as_slice().iter().chain([argument]));
        if self.closure.theorem.get().is_some() { 0 } else { items.map(one).fold(1, usize::saturating_add) }
    }

    fn searched_value(&self, context: &mut dyn Context) -> Searched<Option<Game>> {
        if self.era.is_some() { Ok(None) } else { pure::value(interpreter(context), &self.closure, &self.arguments) }
    }

    fn searched_win(
        &self,
        context: &mut dyn Context,
        rest: Game,
        player: Player,
        convention: Convention,
    ) -> Searched<Option<bool>> {
        match self.era {
            Some(_) => Ok(None),
            None => pure::wins(interpreter(context), &self.closure, &self.arguments, rest, player, convention),
        }
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let Some(theorem) = self.closure.theorem.get().filter(|_| moves.only_to == Some(UBig::ZERO))
            && let Some(found) = theorem.moves_to_zero(moves.budget(), &self.arguments)?
        {
            let add =
                |(arguments, words)| moves.add_for_both(Scripted::position(self.closure.clone(), arguments), || words);
            return Ok(found.into_iter().try_for_each(add)?);
        }
        let (in_words, it) = (moves.in_words(), interpreter(moves.context));
        match self.consult(it).map_err(|failure| Trouble::Rule(Box::new(failure)))? {
            Said::SameAs(position) => moves.same_as(position),
            Said::Options(sides) if in_words => {
                let named = self.with_names(it, sides).map_err(|failure| Trouble::Rule(Box::new(failure)))?;
                terms::add_all(moves, named)?
            }
            Said::Options([left, right, both]) => {
                for (player, options) in Player::BOTH.into_iter().zip([left, right]) {
                    options.into_iter().try_for_each(|option| moves.add(player, option, String::new))?;
                }
                both.into_iter().try_for_each(|option| moves.add_for_both(option, String::new))?;
            }
        }
        Ok(())
    }
}

/// The position whose arguments lie on the stack from `start`.
pub(super) fn position(it: &mut Interpreter, closure: &Arc<Closure>, start: usize) -> Run<Value> {
    if it.frames.stack[start..].iter().any(|argument| matches!(argument, Value::Unset)) {
        let count = closure.function.parameters.len();
        in_frame(it, closure, start, Provenance::UNKNOWN, |_, _| Ok(()))?;
        it.frames.stack.truncate(start + count);
    }
    let arguments = &it.frames.stack[start..];
    let era = retired::era(it).filter(|era| !Arc::ptr_eq(era, closure));
    let make = || Position::new(Scripted { closure: closure.clone(), arguments: arguments.into(), era: era.cloned() });
    let position = it.solver.intern_with(
        [FxBuildHasher.hash_one((Arc::as_ptr(closure), arguments)), variant_of(arguments, era)],
        |known| known.rules::<Scripted>().is_some_and(|known| known.is(closure, arguments, era)),
        make,
    );
    Ok(position.into())
}

/// Impartial rules whose options are all integers have most likely forgotten to make positions of them.
fn warn_of_numbers(it: &mut Interpreter, function: &Function, options: &[Value]) {
    if options.iter().all(|option| matches!(option, Value::Integer(_)))
        && options.iter().any(|option| *option != Value::Integer(0))
        && !function.parameters.is_empty()
    {
        let warning = Diagnostic::new("the options in `moves` are numbers, so this game is not impartial");
        let help = format!("a move leads to a position, as in `{}(n - 1)`", function.title());
        it.output.warn("numbers as options", warning.help(help).at(function.span));
    }
}

fn run_rules(it: &mut Interpreter, function: &Function) -> Run<Said> {
    match function.body.run(it) {
        Err(Failure(None)) => match returned(it) {
            Value::Nothing => {}
            other if other.is_playable() => return Ok(Said::SameAs(it.position_from(&other, it.frames.made)?)),
            other => {
                return fail_with_help(
                    format!("a ruleset returns a position or a game, not {}", other.described()),
                    "to give the options, write `moves = [...]`",
                );
            }
        },
        finished => drop(finished?),
    }
    let mut take = |place: &Place| {
        drop(it.peek(place));
        (it.frames.made, it.clear(place))
    };
    let unset = || (Provenance::UNKNOWN, Value::Unset);
    let (roads, bound): (Vec<_>, Vec<_>) =
        function.bindings.iter().flatten().map(|place| place.as_ref().map_or_else(unset, &mut take)).unzip();
    match bound.iter().map(|options| !matches!(options, Value::Unset)).collect::<Vec<_>>()[..] {
        [true, true, false] | [false, false, true] => {}
        [false, false, false] => {
            return fail_with_help(
                "these rules gave no moves",
                "bind `moves`, or both `left` and `right`; write `moves = []` where there are none",
            );
        }
        [_, _, true] => return fail("a ruleset binds either `moves`, or `left` and `right`"),
        _ => {
            return fail_with_help(
                "these rules bind only one of `left` and `right`",
                "write `[]` for a player who has no move",
            );
        }
    }
    let mut sides: [Vec<Position>; 3] = Default::default();
    for (side, options, road, name) in itertools::izip!(&mut sides, &bound, roads, BINDINGS) {
        match options {
            Value::Unset => {}
            Value::Unanswered => return Err(super::variables::unanswered()),
            _ if !options.is_collection() => {
                return fail_with_help(
                    format!("`{name}` must be a list or set of options, not {}", options.described()),
                    "put a single option in brackets",
                );
            }
            _ => {
                // A set may have dropped a position with a reduced part, as being the same as one without.
                let of_all =
                    if matches!(options, Value::Set(_)) && road.is_reduced() { road } else { Provenance::WRITTEN };
                let options = it.items(options)?;
                if let Some(other) = options.iter().find(|option| !option.is_playable()) {
                    return fail(format!(
                        "an option in `{name}` must be a position or a game, not {}",
                        other.described()
                    ));
                }
                if name == "moves" {
                    warn_of_numbers(it, function, &options);
                }
                let position = |option| Ok(it.position_from(option, road)?.made_from(of_all));
                *side = options.iter().map(position).collect::<Run<_>>()?;
            }
        }
    }
    Ok(Said::Options(sides))
}
