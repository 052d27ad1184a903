//! Rulesets that users write with `ruleset ... end`.

use super::doubts::Doubt;
use super::failure::{Failure, Locate, Run, fail, fail_with_help};
use super::function::{Closure, Function};
use super::memo::{Key, RULESETS};
use super::scope::Place;
use super::value::likeness::{are_identical, variant};
use super::{Interpreter, Value, library};
use crate::budget::Computed;
use crate::diagnostic::Diagnostic;
use crate::game::{Engine, Game, Player, UpStar};
use crate::position::{Moves, Position, Ruleset, Searched, Solver, Trouble, Written};
use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

/// The names through which a ruleset's body gives its options.
pub const BINDINGS: [&str; 3] = ["left", "right", "moves"];

/// Where a ruleset's body keeps each of [`BINDINGS`], if it assigns it.
pub type Bindings = [Option<Place>; 3];

pub struct Scripted {
    pub closure: Rc<Closure>,
    pub arguments: Key,
    /// Another ruleset, since redefined, whose rules made this position.
    pub era: Option<Rc<Closure>>,
}

enum Said {
    SameAs(Position),
    Options([Vec<Position>; 3]),
}

impl PartialEq for Scripted {
    fn eq(&self, other: &Scripted) -> bool {
        Rc::ptr_eq(&self.closure, &other.closure) && self.arguments == other.arguments
    }
}

impl Eq for Scripted {}

impl Hash for Scripted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Rc::as_ptr(&self.closure), &self.arguments[..]).hash(state);
    }
}

#[inline]
fn variant_of(arguments: &[Value], era: Option<&Rc<Closure>>) -> u64 {
    era.map_or(0, |era| Rc::as_ptr(era).addr() as u64) ^ variant(arguments)
}

impl Scripted {
    #[inline]
    fn is(&self, closure: &Rc<Closure>, arguments: &[Value], era: Option<&Rc<Closure>>) -> bool {
        Rc::ptr_eq(&self.closure, closure)
            && self.era.as_ref().map(Rc::as_ptr) == era.map(Rc::as_ptr)
            && are_identical(&self.arguments, arguments)
    }

    fn consult(&self, it: &mut Interpreter) -> Run<Said> {
        let (start, function) = (it.stack.len(), &self.closure.function);
        it.stack.extend(self.arguments.iter().cloned());
        let outer = it.watch.enter(RULESETS);
        let era = self.era.as_ref().or(self.closure.retired.get().map(|_| &self.closure));
        let said = it.in_era(era, |it| it.in_frame(&self.closure, start, Interpreter::run_rules)).at(function.span);
        it.watch.leave(outer);
        it.stack.truncate(start);
        if function.source.is_built_in {
            return said.map_err(library::unplaced);
        }
        said.map_err(|mut failure| {
            let position = || format!("the rules for {}", it.describe_call(function.title(), self.arguments.iter()));
            failure.0.iter_mut().for_each(|error| error.add_call(position, function.span, it.depth == 0));
            failure
        })
    }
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

    fn closed_form(&self, engine: &Engine, _: &Solver) -> Computed<Option<Game>> {
        let by = |theorem: library::Theorem| engine.up_star(UpStar::new(0, theorem(&engine.budget, &self.arguments)?));
        self.closure.theorem.get().map(by).transpose()
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let it = (&mut *moves.host as &mut dyn Any)
            .downcast_mut()
            .expect("only an interpreter makes or searches a user's position");
        match self.consult(it).map_err(|failure| Trouble::Rule(Box::new(failure)))? {
            Said::SameAs(position) => moves.same_as(position),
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

impl Interpreter {
    /// The position whose arguments lie on the stack from `start`.
    pub(super) fn scripted_position(&mut self, closure: &Rc<Closure>, start: usize) -> Run<Value> {
        if self.stack[start..].iter().any(|argument| matches!(argument, Value::Unset)) {
            let count = closure.function.parameters.len();
            self.in_frame(closure, start, |_, _| Ok(()))?;
            self.stack.truncate(start + count);
        }
        let arguments = &self.stack[start..];
        let era = self.era().filter(|era| !Rc::ptr_eq(era, closure));
        let make =
            || Position::new(Scripted { closure: closure.clone(), arguments: arguments.into(), era: era.cloned() });
        let position = self.solver.intern_with(
            [FxBuildHasher.hash_one((Rc::as_ptr(closure), arguments)), variant_of(arguments, era)],
            |known| known.rules::<Scripted>().is_some_and(|known| known.is(closure, arguments, era)),
            make,
        );
        Ok(position.into())
    }

    /// Impartial rules whose options are all integers have most likely forgotten to make positions of them.
    fn warn_of_numbers(&mut self, function: &Function, options: &[Value]) {
        if options.iter().all(|option| matches!(option, Value::Integer(_)))
            && options.iter().any(|option| *option != Value::Integer(0))
            && !function.parameters.is_empty()
        {
            let warning = Diagnostic::new("the options in `moves` are numbers, so this game is not impartial");
            let help = format!("a move leads to a position, as in `{}(n - 1)`", function.title());
            self.warn(Doubt::NumbersAsOptions, warning.help(help).at(function.span));
        }
    }

    fn run_rules(&mut self, function: &Function) -> Run<Said> {
        match function.body.run(self) {
            Err(Failure(None)) => match self.returned() {
                Value::Nothing => {}
                other if other.is_game() => return Ok(Said::SameAs(self.position(&other)?)),
                other => {
                    return fail_with_help(
                        format!("a ruleset returns a position or a game, not {}", other.described()),
                        "to give the options, write `moves = [...]`",
                    );
                }
            },
            finished => drop(finished?),
        }
        let bound = function
            .bindings
            .iter()
            .flatten()
            .map(|place| place.as_ref().map_or(Value::Unset, |place| self.swap(place, Value::Unset)));
        let bound: Vec<Value> = bound.collect();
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
        for ((side, options), name) in sides.iter_mut().zip(&bound).zip(BINDINGS) {
            match options {
                Value::Unset => {}
                Value::Unanswered => return Err(super::scope::unanswered()),
                _ if !options.is_collection() => {
                    return fail_with_help(
                        format!("`{name}` must be a list or set of options, not {}", options.described()),
                        "put a single option in brackets",
                    );
                }
                _ => {
                    let options = self.items(options)?;
                    if let Some(other) = options.iter().find(|option| !option.is_game()) {
                        return fail(format!(
                            "an option in `{name}` must be a position or a game, not {}",
                            other.described()
                        ));
                    }
                    if name == "moves" {
                        self.warn_of_numbers(function, &options);
                    }
                    *side = options.iter().map(|option| self.position(option)).collect::<Run<_>>()?;
                }
            }
        }
        Ok(Said::Options(sides))
    }
}
