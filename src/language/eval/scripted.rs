//! Rulesets that users write with `ruleset ... end`.

pub mod context;
mod generator;
pub mod move_names;
pub mod records;
pub mod terms;

use super::bytecode::Side;
use super::failure::{Failure, Run, fail, fail_with_help};
use super::function::{Closure, Handle};
use super::memo::RULESETS;
use super::scripted::move_names::Purpose;
use super::value::identity::{are_identical, variant};
use super::vm::{Fiber, Pause};
use super::{Interpreter, Value, display, retired};
use crate::language::diagnostic::Diagnostic;
use crate::platform::budget::{Budget, Computed};
use crate::search::accumulator::Accumulator;
use crate::search::{
    Context, Moves, Nature, Position, Provenance, Ruleset, Search, Searched, Shortcuts, Solver, Written,
};
use crate::theory::number::{RBig, UBig};
use crate::theory::short::{Engine, Game, Player};
use generator::Integers;
use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

/// The names through which a ruleset's body gives its options.
pub const BINDINGS: [&str; 3] = ["left", "right", "moves"];

/// A position's arguments.
pub type Key = smallvec::SmallVec<[Value; 2]>;

/// What is known of a library game's position, from its arguments, without running its rules. These are its
/// [`Shortcuts`], and `None` leaves the question to the rules.
pub trait Theorem: Any + Sync {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>>;

    fn wins(&self, _: &Engine, _: &Solver, _given: &[Value], _rest: Game, _: Player) -> Computed<Option<bool>> {
        Ok(None)
    }

    fn wins_sum(&self, _: &mut Search, _sum: &Position, _: Player) -> Searched<Option<bool>> {
        Ok(None)
    }

    fn size(&self, _given: &[Value]) -> usize {
        0
    }

    fn is_impartial(&self) -> bool {
        false
    }

    fn reach(&self, _given: &[Value]) -> Option<[usize; 2]> {
        None
    }

    fn shared_value(&self, _: &Engine, _: &Solver, _given: &[Value]) -> Computed<Option<Game>> {
        Ok(None)
    }

    /// For `explain`.
    fn lesson(&self, _: &Budget, _given: &[Value]) -> Computed<Option<Lesson>> {
        Ok(None)
    }

    /// The options that have this Grundy value.
    fn moves_to(&self, _: &Budget, _given: &[Value], _target: &UBig) -> Computed<Option<Vec<NamedCall>>> {
        Ok(None)
    }

    /// For a coin game: how a lone head is valued, as a sentence, and each head's place with the arguments for it alone.
    fn heads(&self, _given: &[Value]) -> Option<(&'static str, Vec<(Value, Key)>)> {
        None
    }
}

/// A theorem in words, a table that applies it, and the heaps of Nim that the position then is.
pub struct Lesson {
    pub rule: &'static str,
    pub rows: Vec<Vec<String>>,
    pub heaps: Vec<UBig>,
}

/// The arguments of an option, and the name of the move to it.
pub type NamedCall = (Key, String);

/// A ruleset's compiled body and its arguments, which any interpreter of the session can run.
pub struct Scripted {
    pub(super) closure: Arc<Closure>,
    pub arguments: Key,
    /// Another ruleset, since redefined, whose rules made this position.
    pub(super) era: Option<Arc<Closure>>,
}

enum Said {
    SameAs(Position),
    /// With any final scores.
    Options([Vec<Position>; 3], Option<Box<[RBig; 2]>>),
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

    pub fn era(&self) -> Option<&Arc<Closure>> {
        self.era.as_ref()
    }

    pub fn ruleset(&self) -> &Closure {
        &self.closure
    }

    pub(super) fn position(closure: Arc<Closure>, arguments: Key) -> Position {
        Position::new(Scripted { closure, arguments, era: None })
    }

    pub fn has_theorem<T: Theorem>(&self) -> bool {
        self.closure.theorem.get().is_some_and(|&theorem| (theorem as &dyn Any).is::<T>())
    }

    /// See [`Theorem::heads`].
    pub fn heads(&self) -> Option<(&'static str, Vec<(Value, Position)>)> {
        let (rule, heads) = self.closure.theorem.get()?.heads(&self.arguments)?;
        let alone = |(place, arguments)| (place, Scripted::position(self.closure.clone(), arguments));
        Some((rule, heads.into_iter().map(alone).collect()))
    }

    pub fn lesson(&self, budget: &Budget) -> Computed<Option<Lesson>> {
        self.closure.theorem.get().map_or(Ok(None), |theorem| theorem.lesson(budget, &self.arguments))
    }

    pub fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.era.iter().chain([&self.closure]).for_each(|closure| keep(&Value::Function(closure.clone())));
        self.arguments.iter().for_each(keep);
    }

    /// Whether no script can tell the two apart.
    #[inline]
    fn is(&self, other: &Scripted) -> bool {
        Arc::ptr_eq(&self.closure, &other.closure)
            && self.era.as_ref().map(Arc::as_ptr) == other.era.as_ref().map(Arc::as_ptr)
            && are_identical(&self.arguments, &other.arguments)
    }

    /// Does some work with a fiber that is about to run the ruleset's body.
    fn run_for<T>(
        &self,
        it: &mut Interpreter,
        purpose: Purpose,
        work: impl FnOnce(&mut Interpreter, &mut Fiber) -> Run<T>,
    ) -> Run<T> {
        let (outer, outer_purpose) =
            (it.dependencies.enter(RULESETS), std::mem::replace(&mut it.frames.purpose, purpose));
        it.frames.depth += 1;
        it.count_position(&self.closure.function);
        let said = retired::in_era(it, era_of(&self.closure, self.era.as_ref()), |it| {
            it.with_fiber(|it, fiber| {
                fiber.start(it, Handle::Direct(self.closure.clone()), self.arguments.iter().cloned())?;
                work(it, fiber)
            })
        });
        let said = said.map_err(|failure| self.blamed(it, failure));
        it.frames.depth -= 1;
        it.frames.purpose = outer_purpose;
        it.dependencies.leave(outer);
        said
    }

    /// Gives an error in its rules a place, and a line in the trace.
    pub(super) fn blamed(&self, it: &mut Interpreter, failure: Failure) -> Failure {
        let (function, is_outermost) = (&self.closure.function, it.frames.depth == 1);
        if function.source.is_built_in {
            return failure.unplaced();
        }
        let mut failure = failure.or_at(function.span);
        if let Some(error) = &mut failure.0 {
            let position =
                || format!("the rules for {}", display::brief_call(it, function.title(), self.arguments.iter()));
            error.add_call(position, function.span, is_outermost);
        }
        failure
    }

    /// Runs the rules to their end.
    fn list(&self, it: &mut Interpreter, fiber: &mut Fiber) -> Run<Said> {
        let (mut sides, mut integers) = (<[Vec<Position>; 3]>::default(), Integers::default());
        let are_sets = loop {
            let (side, (option, road)) = match fiber.run(it, None)? {
                Pause::Offered(side, option) => (side, option),
                Pause::Finished(are_sets) => break are_sets,
                Pause::Returned(_) => break [false; 3],
            };
            check_option(side, &option)?;
            integers.note(side, &option);
            let position = it.unpacked(&option).and_then(|option| self.option(it, &option, road))?;
            let Some(options) = sides.get_mut(side as usize) else { return Ok(Said::SameAs(position)) };
            it.engine.budget.reserve_growth(options.len(), options.capacity(), 1, 256)?;
            options.push(position);
        };
        let finals = it.frames.finals.take().map(|finals| finals.map(|score| score.as_number().unwrap_or_default()));
        if integers.are_suspect() {
            warn_of_numbers(self.closure.clone(), it);
        }
        for (options, _) in sides.iter_mut().zip(are_sets).filter(|(_, is_set)| *is_set) {
            // A set may drop a position with a reduced part, as being the same as one without.
            let road = Position::joint_provenance(&*options);
            let set = it.set_of(options.drain(..).map(Value::from))?;
            let listed = it.items(&set)?;
            *options = listed
                .iter()
                .map(|option| it.position_from(option, road).map(|position| position.made_from(road)))
                .collect::<Run<_>>()?;
        }
        Ok(Said::Options(sides, finals.map(Box::new)))
    }

    fn option(&self, it: &mut Interpreter, option: &Value, road: Provenance) -> Run<Position> {
        if self.closure.is_scoring() {
            return it.scoring(option, road);
        }
        let position = it.position_from(option, road)?;
        position.insist_on_turns().map(|()| position).map_err(|trouble| it.failure(trouble))
    }
}

pub fn interpreter(context: &mut dyn Context) -> &mut Interpreter {
    (context as &mut dyn Any).downcast_mut().expect("only an interpreter makes or searches a user's position")
}

/// Whether a summand's ruleset, built in or a user's, gives both players the same moves.
pub fn has_impartial_rules(summand: &Position) -> bool {
    match summand.rules::<Scripted>() {
        Some(scripted) => scripted.closure.is_symmetric() && !scripted.closure.is_scoring(),
        None => summand.is_impartial(),
    }
}

impl Ruleset for Scripted {
    /// The arguments are values of the language, so those who print them read them from the position itself.
    fn written(&self) -> Written {
        Written::call(self.closure.function.title(), Vec::new())
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other: &Scripted| self.is(other))
    }

    fn variant(&self) -> u64 {
        variant_of(&self.arguments, self.era.as_ref())
    }

    fn hint(&self) -> u64 {
        let plain = self.arguments.iter().filter(|argument| !argument.may_hold_functions()).collect::<Vec<_>>();
        rustc_hash::FxBuildHasher.hash_one((self.closure.function.title(), plain))
    }

    fn nature(&self) -> Nature {
        self.closure.function.nature
    }

    fn is_impartial(&self) -> bool {
        self.closure.theorem.get().is_some_and(|theorem| theorem.is_impartial())
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let Some((theorem, target)) = self.closure.theorem.get().zip(moves.only_to.as_ref())
            && let Some(found) = theorem.moves_to(moves.budget(), &self.arguments, target)?
        {
            let add =
                |(arguments, words)| moves.add_for_both(Scripted::position(self.closure.clone(), arguments), || words);
            return Ok(found.into_iter().try_for_each(add)?);
        }
        let (in_words, it) = (moves.in_words(), interpreter(moves.context));
        match self.run_for(it, Purpose::Search, |it, fiber| self.list(it, fiber))? {
            Said::SameAs(position) => moves.same_as(position),
            Said::Options(sides, finals) if in_words => {
                let named = self.with_names(it, sides)?;
                moves.found.finals = finals;
                move_names::add_all(moves, named)?
            }
            Said::Options([left, right, both], finals) => {
                moves.found.finals = finals;
                for (player, options) in Player::BOTH.into_iter().zip([left, right]) {
                    options.into_iter().try_for_each(|option| moves.add(player, option, String::new))?;
                }
                both.into_iter().try_for_each(|option| moves.add_for_both(option, String::new))?;
            }
        }
        Ok(())
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        self.closure.theorem.get().map(|_| self as _)
    }
}

impl Shortcuts for Scripted {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        self.closure.theorem.get().map_or(Ok(None), |theorem| theorem.value(engine, solver, &self.arguments))
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        self.closure
            .theorem
            .get()
            .map_or(Ok(None), |theorem| theorem.wins(engine, solver, &self.arguments, rest, player))
    }

    fn wins_sum(&self, search: &mut Search, sum: &Position, player: Player) -> Searched<Option<bool>> {
        self.closure.theorem.get().map_or(Ok(None), |theorem| theorem.wins_sum(search, sum, player))
    }

    fn size(&self) -> usize {
        self.closure.theorem.get().map_or(0, |theorem| theorem.size(&self.arguments))
    }

    fn reach(&self) -> Option<[usize; 2]> {
        let theorem = self.closure.theorem.get()?;
        // The library's rules with only `moves` lead to no partizan position.
        if self.closure.is_symmetric() { Some([0; 2]) } else { theorem.reach(&self.arguments) }
    }

    fn shared_value(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        let Some(theorem) = self.closure.theorem.get() else { return Ok(None) };
        let value = if self.closure.is_symmetric() { Theorem::value } else { Theorem::shared_value };
        value(*theorem, engine, solver, &self.arguments)
    }
}

/// The retired ruleset in whose surroundings a position's rules run.
#[inline]
pub(super) fn era_of<'a>(closure: &'a Arc<Closure>, era: Option<&'a Arc<Closure>>) -> Option<&'a Arc<Closure>> {
    era.or(closure.retired.get().map(|_| closure))
}

/// The result of a ruleset's call.
pub(super) fn position(
    it: &mut Interpreter,
    closure: &Arc<Closure>,
    arguments: Key,
    accumulator: Option<&Accumulator>,
) -> Run<Value> {
    let era = retired::era(it).filter(|era| !Arc::ptr_eq(era, closure)).cloned();
    match accumulator {
        Some(accumulator) if accumulator.takes_loopy || !closure.is_loopy() => {
            it.term_of(closure, era.as_ref(), &arguments).map(Value::from)
        }
        _ => general_position(it, closure.clone(), era, arguments).map(Value::from),
    }
}

pub(super) fn general_position(
    it: &mut Interpreter,
    closure: Arc<Closure>,
    era: Option<Arc<Closure>>,
    mut arguments: Key,
) -> Run<Position> {
    arguments.iter_mut().try_for_each(|argument| it.unpack(argument))?;
    let position = Position::new(Scripted { closure, arguments, era });
    // Sharing keeps the comparison of nested positions short.
    Ok(match position.variant() {
        0 => position,
        variant => it.solver.intern_with(
            [position.digest(), variant],
            |known| known.is_identical(&position),
            || position.clone(),
        ),
    })
}

pub(super) fn check_bindings(are_bound: [bool; 3]) -> Run<()> {
    match are_bound {
        [true, true, false] | [false, false, true] => Ok(()),
        [false, false, false] => fail_with_help(
            "these rules gave no moves",
            "bind `moves`, or both `left` and `right`; write `moves = []` where there are none",
        ),
        [_, _, true] => fail("a ruleset binds either `moves`, or `left` and `right`"),
        _ => {
            fail_with_help("these rules bind only one of `left` and `right`", "write `[]` for a player who has no move")
        }
    }
}

#[inline]
pub(super) fn check_option(side: Side, option: &Value) -> Run<()> {
    match BINDINGS.get(side as usize) {
        _ if option.is_packed_position() || option.is_playable() => Ok(()),
        Some(name) => fail(format!("an option in `{name}` must be a position or a game, not {}", option.described())),
        None => fail_with_help(
            format!("a ruleset returns a position or a game, not {}", option.described()),
            "to give the options, write `moves = [...]`",
        ),
    }
}

/// See [`Integers`].
pub(super) fn warn_of_numbers(ruleset: Arc<Closure>, it: &mut Interpreter) {
    let function = &ruleset.function;
    if !function.parameters.is_empty() && !ruleset.is_scoring() {
        let warning = Diagnostic::new("the options in `moves` are numbers, so this game is not impartial");
        let help = format!("a move leads to a position, as in `{}(n - 1)`", function.title());
        it.output.warn("numbers as options", warning.help(help).at(function.span));
    }
}
