//! Taking and breaking: subtraction games, octal games such as Kayles, hexadecimal games, and Grundy's game.

mod arithmetic;
mod code;
mod moves;
pub mod periods;
mod rules;
mod sequence;
mod sparse;
mod stretches;
mod table;
#[cfg(test)]
mod tests;
mod window;

use crate::platform::budget::{Budget, Computed};
use crate::search::nim::Nim;
use crate::search::{Move, Moves, Position, Ruleset, Search, Searched, Shortcuts, Solver, Written};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game};
use periods::Cycle;
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};
use table::NimSequence;

pub use moves::Sieve;
pub use rules::{BadCode, Rules};

pub static KAYLES: LazyLock<HeapGame> = LazyLock::new(|| HeapGame::new("kayles", Rules::of_digits(&[0, 7, 7])));
pub static DAWSONS_KAYLES: LazyLock<HeapGame> =
    LazyLock::new(|| HeapGame::new("dawsons_kayles", Rules::of_digits(&[0, 0, 7])));
pub static DAWSONS_CHESS: LazyLock<HeapGame> =
    LazyLock::new(|| HeapGame::new("dawsons_chess", Rules::of_digits(&[0, 1, 3, 7])));
pub static GRUNDYS_GAME: LazyLock<HeapGame> = LazyLock::new(|| HeapGame::new("grundys_game", Rules::grundys_game()));

/// Two games with the same moves are the same, whatever their names.
#[derive(Clone)]
pub struct HeapGame {
    /// The expression that makes it.
    pub name: Arc<str>,
    rules: Arc<Rules>,
}

impl PartialEq for HeapGame {
    fn eq(&self, other: &HeapGame) -> bool {
        self.rules == other.rules
    }
}

impl Eq for HeapGame {}

impl Hash for HeapGame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rules.hash(state);
    }
}

impl HeapGame {
    pub fn new(name: &str, rules: Rules) -> HeapGame {
        HeapGame { name: name.into(), rules: rules.into() }
    }

    pub fn heaps(&self, sizes: impl IntoIterator<Item = UBig>, budget: &Budget) -> Computed<Position> {
        let mut heaps = sizes.into_iter().map(|size| self.heap(size)).peekable();
        let first = heaps.next().unwrap_or_else(|| self.heap(UBig::ZERO));
        if heaps.peek().is_none() { Ok(first) } else { Position::long_sum([first].into_iter().chain(heaps), budget) }
    }

    pub fn heap(&self, size: UBig) -> Position {
        Position::new(Heap { game: self.clone(), size })
    }

    /// The least period, proved; or else the last heap that was looked at.
    pub fn cycle(&self, limit: Option<UBig>, solver: &Solver, budget: &Budget) -> Computed<Result<Cycle<UBig>, UBig>> {
        NimSequence::of(&self.rules, solver).cycle(limit, budget)
    }

    /// After that has failed for a game that is more than octal, the period that is seen.
    pub fn seen_cycle(&self, last: &UBig, solver: &Solver, budget: &Budget) -> Computed<Option<Cycle>> {
        let seen = |sequence: &sequence::Sequence| sequence.seen(rules::clamped(last), budget).transpose();
        self.rules.code.as_ref().and_then(|_| NimSequence::of(&self.rules, solver).ask(seen)).transpose()
    }

    /// The period that these values of its heaps prove, whether they are Grundy values or a quotient's elements.
    pub fn proved_cycle(&self, values: &[u32], budget: &Budget) -> Computed<Option<Cycle>> {
        periods::proved(&self.rules, values, budget)
    }

    pub fn splits(&self) -> bool {
        self.rules.most_heaps() > 1
    }

    /// Why a period that has been proved holds.
    pub fn proof(&self, cycle: &Cycle<UBig>) -> Proof {
        match (self.rules.subtraction_set().map(Vec::as_slice), self.rules.reach()) {
            (Some([run]), _) => Proof::Interval(run.start().clone(), run.end().clone()),
            (_, usize::MAX) if self.rules.code.is_some() && !self.splits() => Proof::AllBut,
            (_, reach) if self.rules.code.is_some() && (reach == usize::MAX || !cycle.saltus.is_zero()) => {
                Proof::Automaton
            }
            (runs, reach) => Proof::GuyAndSmith {
                copies: if self.rules.unequal { 4 } else { self.rules.most_heaps() },
                reach: runs.and_then(<[_]>::last).map_or(reach.into(), |run| run.end().clone()),
            },
        }
    }
}

pub enum Proof {
    /// A move takes any amount from one of these to the other.
    Interval(UBig, UBig),
    /// The period must be seen up to so many times its end, and the most that a move takes.
    GuyAndSmith {
        copies: usize,
        reach: UBig,
    },
    AllBut,
    Automaton,
}

#[derive(PartialEq, Eq, Hash)]
struct Heap {
    game: HeapGame,
    size: UBig,
}

/// The game and the size of a position that is one heap of such a game.
pub fn as_heap(position: &Position) -> Option<(&HeapGame, &UBig)> {
    position.rules().map(|Heap { game, size }| (game, size))
}

impl Ruleset for Heap {
    fn written(&self) -> Written {
        Written::heap(&self.game.name, &self.size)
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other: &Heap| self == other && self.game.name == other.game.name)
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        Ok(self.list_for(moves)?)
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn is_empty(&self) -> bool {
        self.size.is_zero()
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Heap {
    fn wins_misere(&self, search: &mut Search, sum: &Position) -> Searched<Option<bool>> {
        let found = search.worthwhile_quotient(sum)?;
        Ok(found.map(|(quotient, elements)| !quotient.monoid.is_p(quotient.monoid.product(elements))))
    }

    fn winning_misere_moves(&self, search: &mut Search, sum: &Position, in_words: bool) -> Searched<Option<Vec<Move>>> {
        search.winning_moves_by_quotient(sum, in_words)
    }

    fn largest_option(&self, engine: &Engine, solver: &Solver) -> Computed<Option<u64>> {
        let table = NimSequence::of(&self.game.rules, solver);
        table.value(&self.size, solver, &engine.budget).map(|_| table.largest_sum(&self.size))
    }

    fn splits(&self) -> Option<bool> {
        Some(self.game.splits())
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        Nim(NimSequence::of(&self.game.rules, solver).value(&self.size, solver, &engine.budget)?)
            .closed_form(engine, solver)
    }
}
