//! What searches remember between questions, and what they need from their surroundings.

use super::ruleset::Found;
use super::{ByTree, Moves, Position, Shape};
use crate::budget::{Halt, LocalCache};
use crate::game::{Engine, Game, Player};
use crate::number::UBig;
use crate::support::hashing::{Identity, hash_words};
use hashbrown::HashTable;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Whoever asks for a search. Users' rulesets call back into it.
pub trait Host: Any {
    fn engine(&self) -> &Engine;
    fn solver(&self) -> &Solver;
    /// Changes whenever the rules of a user's game may have changed. Never zero.
    fn epoch(&self) -> u64;
}

pub enum Trouble {
    Halt(Halt),
    /// Play can go round these positions for ever.
    Cycle(Vec<Position>),
    /// An error of the host's own, from a user's rules.
    Rule(Box<dyn Any>),
}

pub type Searched<T> = Result<T, Trouble>;

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Trouble {
        Trouble::Halt(halt)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    epoch: u64,
    pub value: Option<Game>,
    /// By convention and player: whether moving first wins.
    pub wins: [[Option<bool>; 2]; 2],
    pub misere_grundy: Option<u32>,
    on_path: bool,
}

struct Workspace {
    hash: u64,
    key: Box<dyn Any>,
    storage: Rc<dyn Any>,
    /// Whether it holds no games, and so may outlast a collection of the store.
    is_lasting: bool,
    /// Whether it has been asked for since the last tidying.
    is_used: Cell<bool>,
}

impl Position {
    /// The value that a search has noted on this copy of the position, whether or not it still holds.
    pub fn noted_value(&self) -> Option<Game> {
        self.0.known.get().value
    }
}

#[derive(Default)]
pub struct Solver {
    /// Threads for native searches; `None` for one a core.
    pub threads: Option<usize>,
    positions: RefCell<HashTable<Position>>,
    /// The positions being searched, outermost first.
    path: RefCell<Vec<Position>>,
    workspaces: RefCell<HashTable<Workspace>>,
}

fn place(position: &Position) -> u64 {
    hash_words(&[position.digest() ^ position.variant()])
}

impl Solver {
    pub fn with_threads(threads: Option<usize>) -> Solver {
        Solver { threads, ..Solver::default() }
    }

    /// A cache of type `T`, one for each `key`: a ruleset's tables, say. It may be dropped while nothing holds it.
    pub fn workspace<K: Identity + Clone, T: Any>(&self, key: &K, create: impl FnOnce() -> T) -> Rc<T> {
        self.storage(key, false, create)
    }

    /// The same for a cache that holds no games. It is kept for as long as it is in use.
    pub fn lasting_workspace<K: Identity + Clone, T: Any>(&self, key: &K, create: impl FnOnce() -> T) -> Rc<T> {
        self.storage(key, true, create)
    }

    fn storage<K: Identity + Clone, T: Any>(&self, key: &K, is_lasting: bool, create: impl FnOnce() -> T) -> Rc<T> {
        let hash = hash_words(&[key.digest()]);
        let is_wanted = |found: &Workspace| key.same(&*found.key) && (*found.storage).is::<T>();
        if let Some(found) = self.workspaces.borrow().find(hash, is_wanted)
            && let Ok(storage) = found.storage.clone().downcast()
        {
            found.is_used.set(true);
            return storage;
        }
        let created = Rc::new(create());
        let (key, storage) = (Box::new(key.clone()), created.clone());
        let workspace = Workspace { hash, key, storage, is_lasting, is_used: true.into() };
        self.workspaces.borrow_mut().insert_unique(hash, workspace, |known| known.hash);
        created
    }

    /// The solver's copy of the position with this digest and variant, made only if there is none yet.
    #[inline]
    pub fn intern_with(
        &self,
        [digest, variant]: [u64; 2],
        is_it: impl Fn(&Position) -> bool,
        make: impl FnOnce() -> Position,
    ) -> Position {
        let hash = hash_words(&[digest ^ variant]);
        if let Some(known) = self.positions.borrow().find(hash, |known| known.digest() == digest && is_it(known)) {
            return known.clone();
        }
        let made = make();
        made.0.interned.set(true);
        self.positions.borrow_mut().insert_unique(hash, made.clone(), place);
        made
    }

    pub(super) fn intern(&self, position: &Position) -> Position {
        if position.0.interned.get() {
            return position.clone();
        }
        let key = [position.digest(), position.variant()];
        self.intern_with(key, |known| known.plays_like(position), || position.clone())
    }

    /// Drops the positions that nothing else holds.
    fn drop_loose_positions(&self) {
        let mut positions = self.positions.take();
        // Those inside others come loose in their turn. Stopping once few do keeps the work linear.
        loop {
            let before = positions.len();
            positions.retain(|position| Rc::strong_count(&position.0) > 1);
            if positions.len() >= before - before / 16 {
                break;
            }
        }
        positions.shrink_to_fit(place);
        self.positions.replace(positions);
    }

    /// Before a collection of the store: keeps only the positions that are held, and recent tables with no games.
    pub fn tidy(&self, is_held: impl Fn(&Position) -> bool) {
        let mut positions = self.positions.take();
        positions.retain(|position| is_held(position));
        positions.shrink_to_fit(place);
        self.positions.replace(positions);
        let mut workspaces = self.workspaces.borrow_mut();
        workspaces.retain(|workspace| workspace.is_lasting && workspace.is_used.take());
        workspaces.shrink_to_fit(|known| known.hash);
    }
}

impl LocalCache for Solver {
    fn shed(&self) {
        self.drop_loose_positions();
        self.workspaces.borrow_mut().retain(|workspace| Rc::strong_count(&workspace.storage) > 1);
    }
}

/// One question to the solver.
pub struct Search<'a> {
    pub(super) host: &'a mut dyn Host,
    epoch: u64,
    path_start: usize,
}

impl<'a> Search<'a> {
    pub fn new(host: &'a mut dyn Host) -> Search<'a> {
        let path_start = host.solver().path.borrow().len();
        Search { epoch: host.epoch(), path_start, host }
    }

    pub fn engine(&self) -> &Engine {
        self.host.engine()
    }

    #[inline]
    pub(super) fn known(&self, position: &Position) -> Known {
        Some(position.0.known.get())
            .filter(|known| known.epoch == self.epoch)
            .unwrap_or(Known { epoch: self.epoch, ..Known::default() })
    }

    pub(super) fn learn(&self, position: &Position, change: impl FnOnce(&mut Known)) {
        let mut known = self.known(position);
        change(&mut known);
        position.0.known.set(known);
    }

    /// Steps into an interned position, unless play has come round to it.
    pub(super) fn enter(&self, position: &Position) -> Searched<()> {
        let mut path = self.host.solver().path.borrow_mut();
        if self.known(position).on_path {
            let start = path.iter().rposition(|step| step == position).unwrap_or(0);
            return Err(Trouble::Cycle(path[start..].to_vec()));
        }
        if path.len() == path.capacity() {
            self.engine().budget.reserve(path.len() * 256)?;
        }
        if path.len() >= MAX_GAME_LENGTH {
            return Err(Halt::GameTooLong.into());
        }
        self.learn(position, |known| known.on_path = true);
        path.push(position.clone());
        self.engine().budget.count_position();
        Ok(())
    }

    /// After a halt: how many moves deep the search was, and in which position.
    pub fn deepest(&self) -> Option<(usize, Position)> {
        let path = &self.host.solver().path.borrow()[self.path_start..];
        Some((path.len(), path.last()?.clone()))
    }

    pub(super) fn leave(&self) {
        if let Some(position) = self.host.solver().path.borrow_mut().pop() {
            self.learn(&position, |known| known.on_path = false);
        }
    }

    /// The moves of a position that is no sum or negative.
    pub(super) fn expand(&mut self, position: &Position, only_to: Option<UBig>, in_words: bool) -> Searched<Found> {
        let mut moves = Moves { host: self.host, only_to, found: Found::default(), in_words };
        match position.shape() {
            Shape::Rules(rules) => rules.moves(&mut moves)?,
            Shape::Form(sides) => moves.found.options[..2].clone_from_slice(sides),
            Shape::Plain(game) => {
                for player in Player::BOTH {
                    let options = moves.host.engine().sorted_options(*game, player)?;
                    moves.found.options[player as usize] = options.into_iter().map(Position::plain).collect();
                }
            }
            Shape::Sum(_) | Shape::Negative(_) => {}
        }
        Ok(moves.found)
    }

    /// The position with exactly these options. If they are a canonical form's, that is the plain value.
    pub fn form(&self, sides: [Vec<Position>; 2]) -> Searched<Position> {
        use itertools::Itertools;
        let sides = sides.map(|side| side.into_iter().unique_by(|option| ByTree(option.clone())).collect_vec());
        let plain = |side: &Vec<Position>| {
            side.iter()
                .map(|option| if let Shape::Plain(game) = option.shape() { Some(*game) } else { None })
                .collect::<Option<Vec<_>>>()
        };
        if let (Some(left), Some(right)) = (plain(&sides[0]), plain(&sides[1])) {
            let game = self.engine().game_of(&left, &right)?;
            if self.has_options(game, [&left, &right])? {
                return Ok(Position::plain(game));
            }
        }
        // Sharing keeps the comparison of deep forms short.
        let form = Position::from_shape(Shape::Form(sides));
        let key = [form.digest(), form.variant()];
        Ok(self.host.solver().intern_with(key, |known| known.is_identical(&form), || form.clone()))
    }

    /// Whether these, which may not repeat, are the canonical options of `game`.
    pub(super) fn has_options(&self, game: Game, sides: [&[Game]; 2]) -> Searched<bool> {
        for (player, side) in Player::BOTH.into_iter().zip(sides) {
            let canonical = self.engine().options(game, player)?;
            if canonical.len() != side.len() || !canonical.iter().all(|option| side.contains(option)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A line of play this long comes from rules that never end.
const MAX_GAME_LENGTH: usize = 4_000_000;

impl Drop for Search<'_> {
    /// A search that failed leaves positions on the path.
    fn drop(&mut self) {
        while self.host.solver().path.borrow().len() > self.path_start {
            self.leave();
        }
    }
}
