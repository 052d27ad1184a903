//! One question about positions: what it needs from whoever asks, and the line of play that it has reached.

use super::accumulator::{Accumulator, Parts};
use super::ruleset::Found;
use super::table::{Id, TranspositionTable};
use super::{ByTree, Moves, Nature, Position, Provenance, Shape, Side, Solver};
use crate::platform::budget::Halt;
use crate::platform::support::hashing::Fingerprint;
use crate::theory::Caches;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use std::any::Any;

/// A line of play this long comes from rules that never end.
pub const MAX_GAME_LENGTH: usize = 4_000_000;
/// A search that is stopped this many moves deep may well have rules that never end.
pub const RUNAWAY_DEPTH: usize = 20_000;
/// About what a search holds for each move of its line of play.
const BYTES_PER_STEP: usize = 256;

/// Whoever asks for a search. That is the interpreter, which runs users' rulesets and knows of their effects.
pub trait Context: Any + Send {
    fn engine(&self) -> &Engine;
    fn solver(&self) -> &Solver;
    fn theories(&mut self) -> (&mut Caches, &Engine);
    /// Changes whenever the rules of a user's game may have changed.
    fn epoch(&self) -> u64;

    /// Does some work with the table of the rules as they stand, and `may_retry` it if memory runs out while that has
    /// what earlier questions left. A question that rules ask shares their table. The methods below need one.
    fn with_table(&mut self, may_retry: bool, work: &mut dyn FnMut(&mut dyn Context) -> Searched<()>) -> Searched<()>;
    fn table(&mut self) -> (&Engine, &mut TranspositionTable);

    /// For rules that it runs itself, and whose keys it writes: the record of a position of this nature, and back again.
    fn record_of(&mut self, position: &Position, nature: Nature) -> Searched<Option<Id>>;
    fn position_of(&mut self, id: Id) -> Searched<Position>;
    fn nature_of(&mut self, id: Id) -> Nature;
    /// See [`Search::bulk`].
    fn bulk(&mut self, id: Id) -> [u64; 2];
    fn generator(&self) -> Box<dyn Generator>;

    /// For [checkpoints](super::checkpoints): what tells a position from all others in any run, if it has no effects and that
    /// can be told. The same for a record of the context's own, and for that record's ruleset.
    fn fingerprint(&mut self, position: &Position) -> Searched<Option<Fingerprint>>;
    fn fingerprint_of_record(&mut self, id: Id) -> Searched<Option<Fingerprint>>;
    fn fingerprint_of_rules(&mut self, id: Id) -> Searched<Option<Fingerprint>>;

    /// For the [scheduler](super::scheduler): whether searching the position could have an effect, and how many there have been.
    fn may_act(&self, position: &Position) -> bool;
    fn effects(&self) -> u64;
    /// Breaks up any team, and fails if this thread is speculating.
    fn work_alone(&mut self) -> Searched<()>;
    fn may_have_helpers(&self) -> bool;
    /// A context for another thread, over the same table.
    fn helper(&mut self) -> Box<dyn Context>;
    /// Does some work in which an effect is an error.
    fn speculate(&mut self, work: &mut dyn FnMut(&mut dyn Context));
    /// The variables that a helper's results depend on.
    fn readings(&self) -> Vec<usize>;
    fn note_readings(&mut self, readings: Vec<usize>);
}

/// A stack of rules that are being run, each paused at an option.
pub trait Generator: Send {
    /// Starts on a record of the context's own, and says whether both players have each of its moves.
    fn start(&mut self, context: &mut dyn Context, id: Id, is_scoring: bool) -> Searched<bool>;
    /// The top rules' next option that the accumulator could not settle at once, while one could still matter.
    fn next(&mut self, context: &mut dyn Context, accumulator: &mut Accumulator) -> Searched<Option<(Side, Parts)>>;
    /// Drops the top rules.
    fn finish(&mut self);
}

/// An error of the context's own, from a user's rules.
pub trait RuleError: Any + Send {
    fn halt(&self) -> Option<Halt>;
    /// Whether the rules are to blame, and no limit.
    fn is_fault(&self) -> bool;
}

pub enum Trouble {
    Halt(Halt),
    /// A halt so many moves deep, at this position.
    Runaway(Halt, usize, Position),
    /// Play can go round these positions for ever.
    Cycle(Vec<Position>),
    /// The question has no answer for this position: why not, and what to do.
    Inapplicable(&'static str, &'static str),
    /// The question depends on forms, and has met a game that is not as it was written.
    Reduced(Provenance),
    /// The question is for impartial games, and has met a partizan one.
    Partizan,
    /// A score must be multiplied by this odd number to be a game. The search that scales scores catches this.
    NotDyadic(UBig),
    Rule(Box<dyn RuleError>),
}

impl Trouble {
    pub fn halt(&self) -> Option<Halt> {
        match self {
            Trouble::Halt(halt) | Trouble::Runaway(halt, ..) => Some(*halt),
            Trouble::Rule(error) => error.halt(),
            _ => None,
        }
    }

    pub fn is_fault(&self) -> bool {
        if let Trouble::Rule(error) = self { error.is_fault() } else { self.halt().is_none() }
    }
}

pub type Searched<T> = Result<T, Trouble>;

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Trouble {
        Trouble::Halt(halt)
    }
}

pub struct Search<'a> {
    pub context: &'a mut dyn Context,
    path_start: usize,
    /// If it has failed while listing a loopy graph, how many positions that had.
    pub listed: usize,
    /// While winning moves are being counted, how many have been left out of the list.
    pub unlisted: Option<UBig>,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a mut dyn Context) -> Search<'a> {
        let path_start = context.solver().path.borrow().len();
        Search { path_start, context, listed: 0, unlisted: None }
    }

    pub fn engine(&self) -> &Engine {
        self.context.engine()
    }

    pub fn solver(&self) -> &Solver {
        self.context.solver()
    }

    #[inline]
    pub(super) fn table(&mut self) -> &mut TranspositionTable {
        self.context.table().1
    }

    /// See [`Context::with_table`].
    pub(super) fn with_table<T>(
        &mut self,
        may_retry: bool,
        mut work: impl FnMut(&mut Search) -> Searched<T>,
    ) -> Searched<T> {
        let mut done = None;
        self.context.with_table(may_retry, &mut |context| work(&mut Search::new(context)).map(|it| done = Some(it)))?;
        Ok(done.expect("the work was done"))
    }

    pub(super) fn refuse_if_reduced(&self, provenance: Provenance) -> Searched<()> {
        if provenance.is_written() || !self.solver().reads_forms.get() {
            Ok(())
        } else {
            Err(Trouble::Reduced(provenance))
        }
    }

    /// Begins a question that depends on the position's form. From here on, no option may be a reduced value either.
    pub fn insist_on_form(&self, position: &Position) -> Searched<()> {
        position.insist_on_turns()?;
        self.solver().reads_forms.set(true);
        self.refuse_if_reduced(position.provenance())
    }

    /// Steps into a position, unless play has come round to it. This is for work outside the traversal, which has its own path.
    pub fn enter(&self, position: &Position) -> Searched<()> {
        let mut path = self.solver().path.borrow_mut();
        if let Some(start) = path.get_index_of(&ByTree(position.clone())) {
            return Err(Trouble::Cycle(path[start..].iter().map(|step| step.0.clone()).collect()));
        }
        if path.len() == path.capacity() {
            self.engine().budget.reserve(path.len() * BYTES_PER_STEP)?;
        }
        if path.len() >= MAX_GAME_LENGTH {
            return Err(Halt::GameTooLong.into());
        }
        path.insert(ByTree(position.clone()));
        self.engine().budget.count_position();
        Ok(())
    }

    /// After a halt: how many moves deep the search was, and in which position.
    pub fn deepest(&self) -> Option<(usize, Position)> {
        let path = &self.solver().path.borrow()[self.path_start..];
        Some((path.len(), path.last()?.0.clone()))
    }

    pub fn leave(&self) {
        self.solver().path.borrow_mut().pop();
    }

    /// Leaves a position, with all that a failed search has entered since.
    pub fn return_from(&self, position: &Position) {
        let mut path = self.solver().path.borrow_mut();
        let depth = path.get_index_of(&ByTree(position.clone())).unwrap_or(path.len());
        path.truncate(depth);
    }

    pub fn parts(&self, position: &Position) -> Searched<Option<Position>> {
        let Shape::Rules(rules) = position.shape() else { return Ok(None) };
        Ok(rules.parts(&self.engine().budget)?.filter(|parts| parts != position))
    }

    /// The position with each summand in its parts.
    pub fn split(&self, position: &Position) -> Searched<Position> {
        let Shape::Sum(summands) = position.shape() else {
            return Ok(self.parts(position)?.unwrap_or_else(|| position.clone()));
        };
        Ok(Position::sum(summands.iter().map(|summand| self.split(summand)).collect::<Searched<Vec<_>>>()?))
    }

    /// The moves of a position that is no sum or negative.
    pub fn expand(&mut self, position: &Position, only_to: Option<UBig>, in_words: bool) -> Searched<Found> {
        self.expand_into(Found::default(), position, only_to, in_words)
    }

    pub(super) fn expand_into(
        &mut self,
        found: Found,
        position: &Position,
        only_to: Option<UBig>,
        in_words: bool,
    ) -> Searched<Found> {
        let mut moves = Moves { context: self.context, only_to, found, in_words };
        match position.shape() {
            Shape::Rules(rules) => rules.moves(&mut moves)?,
            Shape::Form(sides) => {
                for (player, options) in Player::BOTH.into_iter().zip(sides) {
                    options.iter().try_for_each(|option| moves.add(player, option.clone(), String::new))?;
                }
            }
            Shape::Plain(game) => {
                for player in Player::BOTH {
                    let options = moves.context.engine().sorted_options(*game, player)?;
                    options
                        .into_iter()
                        .try_for_each(|option| moves.add(player, Position::plain(option), String::new))?;
                }
            }
            Shape::Sum(_) | Shape::Negative(_) => {}
        }
        let found = moves.found;

        if self.solver().reads_forms.get() {
            let parts =
                found.window.iter().flat_map(|window| &window.options).filter_map(|(_, option)| option.others.as_ref());
            self.refuse_if_reduced(Position::joint_provenance(
                found.options.iter().flatten().chain(parts).chain(&found.same_as),
            ))?;
        }
        Ok(found)
    }

    /// The position with exactly these options. If they are a canonical form's, that is the plain value.
    pub fn form(&self, sides: [Vec<Position>; 2]) -> Searched<Position> {
        sides.iter().flatten().try_for_each(Position::insist_on_turns)?;
        match sides.iter().flatten().map(Position::nature).max().unwrap_or_default() {
            Nature::Short => {}
            Nature::Loopy => {
                return Ok(super::loopy::Labelled::position(
                    [sides.map(|side| side.into_iter().map(super::loopy::Link::Leaf).collect())].into(),
                ));
            }
            _ => {
                let help = "leave out `form` for the value";
                return Err(Trouble::Inapplicable(
                    "brackets are kept as written only if their options have finitely many moves",
                    help,
                ));
            }
        }
        let provenance = Position::joint_provenance(sides.iter().flatten());
        let sides = sides.map(|side| side.into_iter().unique_by(|option| ByTree(option.clone())).collect_vec());
        let plain = |side: &Vec<Position>| {
            side.iter()
                .map(|option| if let Shape::Plain(game) = option.shape() { Some(*game) } else { None })
                .collect::<Option<Vec<_>>>()
        };
        if let (Some(left), Some(right)) = (plain(&sides[0]), plain(&sides[1])) {
            let game = self.engine().game_of(&left, &right)?;
            if self.has_options(game, [&left, &right])? {
                let own = if game.is_number() { Provenance::BRACKETED } else { Provenance::WRITTEN };
                return Ok(Position::plain(game).made_from(provenance.and(own)));
            }
        }
        // Sharing keeps the comparison of deep forms short.
        let form = Position::from_shape(Shape::Form(sides)).made_from(provenance);
        let key = [form.digest(), form.variant()];
        Ok(self.solver().intern_with(key, |known| known.is_identical(&form), || form.clone()))
    }

    /// Whether these, which may not repeat, are the canonical options of `game`.
    pub fn has_options(&self, game: Game, sides: [&[Game]; 2]) -> Searched<bool> {
        for (player, side) in Player::BOTH.into_iter().zip(sides) {
            let canonical = self.engine().options(game, player)?;
            if canonical.len() != side.len() || !canonical.iter().all(|option| side.contains(option)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Drop for Search<'_> {
    /// A search that failed leaves positions on the path.
    fn drop(&mut self) {
        let mut path = self.solver().path.borrow_mut();
        path.truncate(self.path_start);
        if path.is_empty() {
            path.shrink_to(1024);
        }
    }
}
