//! Taking and breaking: subtraction games, octal games such as Kayles, and Grundy's game.

pub mod periods;
mod rules;
mod sequence;
mod sparse;
mod table;
#[cfg(test)]
mod tests;
mod window;

use crate::budget::{Budget, Computed};
use crate::number::UBig;
use crate::position::rulesets::nim::Nim;
use crate::position::{Moves, Position, Ruleset, Searched, Solver, Written};
use crate::theory::short::{Engine, Game};
use periods::Cycle;
use rules::clamped;
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};
use table::Table;

pub use rules::{BadCode, Rules};

pub static KAYLES: LazyLock<HeapGame> = LazyLock::new(|| HeapGame::new("kayles", Rules::of_digits(&[0, 7, 7])));
pub static DAWSONS_KAYLES: LazyLock<HeapGame> =
    LazyLock::new(|| HeapGame::new("dawsons_kayles", Rules::of_digits(&[0, 0, 7])));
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

    fn heap(&self, size: UBig) -> Position {
        Position::new(Heap { game: self.clone(), size })
    }

    /// The least period, proved; or else the last heap that was looked at.
    pub fn cycle(&self, limit: Option<UBig>, solver: &Solver, budget: &Budget) -> Computed<Result<Cycle<UBig>, UBig>> {
        Table::of(&self.rules, solver).cycle(limit, budget)
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Heap {
    game: HeapGame,
    size: UBig,
}

/// `first`, `first + step` and so on, up to `last`, unless they are too many to list as moves.
fn listed(first: UBig, last: &UBig, step: usize, moves: &Moves) -> Computed<impl Iterator<Item = UBig> + use<>> {
    let count = if first > *last { UBig::ZERO } else { (last - &first) / step + 1u8 };
    moves.expect(&count)?;
    Ok((0..clamped(&count)).map(move |index| &first + UBig::from(index) * step))
}

impl Heap {
    fn add_move(&self, left: &[UBig], moves: &mut Moves) -> Computed<()> {
        moves.add_for_both(self.game.heaps(left.iter().cloned(), moves.budget())?, || {
            let (size, taken) = (&self.size, &self.size - left.iter().sum::<UBig>());
            match left {
                [a, b] if taken.is_zero() => format!("split the heap of {size} into {a} and {b}"),
                [a, b] => format!("take {taken} from the heap of {size}, leaving {a} and {b}"),
                _ => format!("take {taken} from the heap of {size}"),
            }
        })
    }

    /// Whether a move that leaves these heaps is among those asked for.
    fn is_wanted(table: &Table, left: &[UBig], moves: &Moves) -> Computed<bool> {
        let Some(target) = &moves.only_to else { return Ok(true) };
        moves.budget().tick()?;
        let mut sum = UBig::ZERO;
        for heap in left {
            sum ^= table.value(heap, moves.solver(), moves.budget())?;
        }
        Ok(sum == *target)
    }

    /// Adds the moves that leave one heap, of a size from `smallest` to `largest`.
    fn add_cuts(&self, table: &Table, smallest: UBig, largest: UBig, moves: &mut Moves) -> Computed<()> {
        match (table, moves.only_to.clone()) {
            // Each period has one stretch of heaps with the wanted value, and the moves span less than a period.
            (Table::Interval { least, period }, Some(target)) => {
                let first = &smallest / period * period;
                for block in [&first + period, first] {
                    let start = &block + &target * least;
                    let last = ((&start + least).min(block + period) - 1u8).min(largest.clone());
                    for left in listed(start.max(smallest.clone()), &last, 1, moves)? {
                        self.add_move(&[left], moves)?;
                    }
                }
            }
            (_, target) => {
                let count = &largest + 1u8 - smallest;
                if target.is_none() {
                    moves.expect(&count)?;
                }
                for less in 0..clamped(&count) {
                    let left = [&largest - less];
                    if Heap::is_wanted(table, &left, moves)? {
                        self.add_move(&left, moves)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the moves that leave `total` counters in two heaps.
    fn add_splits(&self, table: &Table, total: UBig, moves: &mut Moves) -> Computed<()> {
        let most = (&total - u8::from(self.game.rules.unequal)) / 2u8;
        let split = |smaller: UBig| [smaller.clone(), &total - smaller];
        // Once both heaps are in the periodic part, a split stands for all those a whole number of periods on.
        let cycle = match moves.only_to {
            Some(_) => table.value(&total, moves.solver(), moves.budget()).map(|_| table.known_cycle())?,
            None => moves.expect(&most).map(|()| None)?,
        };
        let tried = cycle.map_or(usize::MAX, |cycle| cycle.preperiod.max(1) + cycle.period - 1);
        for smaller in 1..=clamped(&most).min(tried) {
            let left = split(smaller.into());
            if !Heap::is_wanted(table, &left, moves)? {
                continue;
            }
            self.add_move(&left, moves)?;
            if let Some(Cycle { period, .. }) = cycle.filter(|cycle| smaller >= cycle.preperiod) {
                for later in listed((smaller + period).into(), &most, period, moves)? {
                    self.add_move(&split(later), moves)?;
                }
            }
        }
        Ok(())
    }
}

impl Ruleset for Heap {
    fn written(&self) -> Written {
        Written::heap(&self.game.name, &self.size)
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        other.downcast_ref().is_some_and(|other: &Heap| self == other && self.game.name == other.game.name)
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let (rules, size) = (&self.game.rules, &self.size);
        let table = Table::of(rules, moves.solver());
        for run in rules.leaving_one.iter().take_while(|run| run.start() < size) {
            let smallest = if run.end() < size { size - run.end() } else { UBig::ONE };
            self.add_cuts(&table, smallest, size - run.start(), moves)?;
        }
        if rules.takes_whole(size) && Heap::is_wanted(&table, &[], moves)? {
            self.add_move(&[], moves)?;
        }
        for &amount in rules.leaving_two.iter().take_while(|&&amount| amount + 2 <= clamped(size)) {
            self.add_splits(&table, size - amount, moves)?;
        }
        Ok(())
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn is_empty(&self) -> bool {
        self.size.is_zero()
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        Nim(Table::of(&self.game.rules, solver).value(&self.size, solver, &engine.budget)?).closed_form(engine, solver)
    }
}
