//! One question about positions: what it needs from whoever asks, and the line of play that it has reached.

use super::notes::Notes;
use super::ruleset::Found;
use super::{ByTree, Moves, Nature, Position, Provenance, Shape, Solver};
use crate::budget::Halt;
use crate::number::UBig;
use crate::theory::loopy::Theory;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use std::any::Any;
use std::sync::Arc;

/// A line of play this long comes from rules that never end.
pub const MAX_GAME_LENGTH: usize = 4_000_000;
/// A search that is stopped this many moves deep may well have rules that never end.
pub const RUNAWAY_DEPTH: usize = 20_000;
/// About what a search holds for each move of its line of play.
const BYTES_PER_STEP: usize = 256;

/// Whoever asks for a search. Users' rulesets call back into it.
pub trait Context: Any {
    fn engine(&self) -> &Engine;
    fn solver(&self) -> &Solver;
    fn loopy_theory(&mut self) -> (&mut Theory, &Engine);
    /// Changes whenever the rules of a user's game may have changed.
    fn epoch(&self) -> u64;

    /// The value of a position that the context has a search of its own for.
    fn searched_value(&mut self, _position: &Position) -> Searched<Option<Game>> {
        Ok(None)
    }

    /// The same for whether the player wins it plus `rest`, moving first. In misère play that is 0.
    fn searched_win(&mut self, _: &Position, _rest: Game, _: Player, _: super::Convention) -> Searched<Option<bool>> {
        Ok(None)
    }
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
    /// An error of the context's own, from a user's rules.
    Rule(Box<dyn Any + Send>),
}

pub type Searched<T> = Result<T, Trouble>;

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Trouble {
        Trouble::Halt(halt)
    }
}

fn refuse_doubt(provenance: Provenance) -> Searched<()> {
    if provenance.is_written() { Ok(()) } else { Err(Trouble::Reduced(provenance)) }
}

pub struct Search<'a> {
    pub(super) context: &'a mut dyn Context,
    pub(super) epoch: u32,
    path_start: usize,
    /// If it has failed while listing a loopy graph, how many positions that had.
    pub listed: usize,
}

/// A search's hold on the notes of one way of playing.
pub(super) struct Notebook<T> {
    notes: Arc<Notes<T>>,
    epoch: u32,
}

impl<T: Copy + Send + 'static> Notebook<T> {
    #[inline]
    pub fn get(&self, position: &Position) -> Option<T> {
        self.notes.get(position, self.epoch)
    }

    pub fn insert(&self, search: &Search, position: &Position, found: T) -> Searched<()> {
        Ok(self.notes.insert(&search.engine().budget, position, self.epoch, found)?)
    }
}

impl<'a> Search<'a> {
    pub fn new(context: &'a mut dyn Context) -> Search<'a> {
        let (path_start, epoch) = (context.solver().path.borrow().len(), context.solver().stamp(context.epoch()));
        Search { epoch, path_start, context, listed: 0 }
    }

    pub fn engine(&self) -> &Engine {
        self.context.engine()
    }

    pub(super) fn solver(&self) -> &Solver {
        self.context.solver()
    }

    /// The notes that are kept under this title.
    pub(super) fn notebook<T: Copy + Send + 'static>(&self, title: &'static str) -> Notebook<T> {
        let notes = self.solver().workspace(&title, || Notes::new(self.engine().budget.limits()));
        Notebook { notes: Arc::clone(&notes), epoch: self.epoch }
    }

    /// Begins a question that depends on the position's form. From here on, no option may be a reduced value either.
    pub fn insist_on_form(&self, position: &Position) -> Searched<()> {
        self.solver().reads_forms.set(true);
        refuse_doubt(position.provenance())
    }

    /// Steps into a position, unless play has come round to it.
    pub(super) fn enter(&self, position: &Position) -> Searched<()> {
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

    pub(super) fn leave(&self) {
        self.solver().path.borrow_mut().pop();
    }

    /// Leaves a position, with all that a failed search has entered since.
    pub(super) fn return_from(&self, position: &Position) {
        let mut path = self.solver().path.borrow_mut();
        let depth = path.get_index_of(&ByTree(position.clone())).unwrap_or(path.len());
        path.truncate(depth);
    }

    pub(super) fn parts(&self, position: &Position) -> Searched<Option<Position>> {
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
    pub(super) fn expand(&mut self, position: &Position, only_to: Option<UBig>, in_words: bool) -> Searched<Found> {
        let mut moves = Moves { context: self.context, only_to, found: Found::default(), in_words };
        match position.shape() {
            Shape::Rules(rules) => rules.moves(&mut moves)?,
            Shape::Form(sides) => moves.found.options[..2].clone_from_slice(sides),
            Shape::Plain(game) => {
                for player in Player::BOTH {
                    let options = moves.context.engine().sorted_options(*game, player)?;
                    moves.found.options[player as usize] = options.into_iter().map(Position::plain).collect();
                }
            }
            Shape::Sum(_) | Shape::Negative(_) => {}
        }
        let found = moves.found;
        if self.solver().reads_forms.get() {
            refuse_doubt(Position::joint_provenance(found.options.iter().flatten().chain(&found.same_as)))?;
        }
        Ok(found)
    }

    /// The position with exactly these options. If they are a canonical form's, that is the plain value.
    pub fn form(&self, sides: [Vec<Position>; 2]) -> Searched<Position> {
        if sides.iter().flatten().any(|option| option.nature() != Nature::Short) {
            let help = "write the game as a `loopy ruleset`, or leave out `form` for its value";
            return Err(Trouble::Inapplicable("brackets are kept as written only if their options are short", help));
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
                return Ok(Position::plain(game).made_from(provenance));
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
