//! The moves of a heap. Where only some are wanted, a period spares a look at the rest.

use super::code::Code;
use super::periods::Cycle;
use super::rules::clamped;
use super::sequence::Sequence;
use super::table::NimSequence;
use super::{Heap, HeapGame};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use crate::search::ruleset::Found;
use crate::search::{Move, Moves, Position, Search, Searched};
use crate::theory::misere::Parts;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use itertools::Itertools;

/// Picks out moves by the heaps that they leave.
pub struct Sieve<'a> {
    pub is_wanted: &'a dyn Fn(&[UBig]) -> bool,
    /// Heaps that are a whole period apart are all the same to it.
    pub cycle: Option<Cycle>,
}

fn count(first: &UBig, last: &UBig, step: usize) -> UBig {
    if first > last { UBig::ZERO } else { (last - first) / step + 1u8 }
}

/// `first`, `first + step` and so on, up to `last`, unless they are too many to list as moves.
fn listed(first: UBig, last: &UBig, step: usize, moves: &Moves) -> Computed<impl Iterator<Item = UBig> + use<>> {
    let count = count(&first, last, step);
    moves.expect(&count)?;
    Ok((0..clamped(&count)).map(move |index| &first + UBig::from(index) * step))
}

impl HeapGame {
    /// The options of a small heap, each as the sizes that it leaves.
    pub fn options(&self, size: usize, budget: &Budget) -> Computed<Vec<Parts>> {
        let (rules, mut options) = (&self.rules, Vec::new());
        for amount in 0..=size.min(rules.reach()) {
            let has = |runs: &super::rules::Amounts| runs.iter().any(|run| run.contains(&amount.into()));
            let [none, one, two] =
                [has(&rules.leaving_none), has(&rules.leaving_one), rules.leaving_two.contains(&amount)];
            let digit = rules
                .code
                .as_ref()
                .map_or(u8::from(none) | u8::from(one) << 1 | u8::from(two) << 2, |code| code.digit(amount));
            let left = (size - amount) as u32;
            options.extend((digit & if left == 0 { 1 } else { 2 } != 0).then(|| Parts::from_elem(left, 1)));
            for least in (0..=left / 3).filter(|&least| digit & if least == 0 { 4 } else { 8 } != 0) {
                budget.reserve_growth(options.len(), options.capacity(), size, size_of::<Parts>())?;
                budget.spend(size)?;
                let middles = least.max(1)..=(left - least).saturating_sub(rules.unequal.into()) / 2;
                options.extend(middles.map(|middle| Parts::from_slice(&[least, middle, left - least - middle])));
            }
        }
        Ok(options)
    }
}

impl Search<'_> {
    /// The wanted moves of a position, if it is one heap of such a game.
    pub(crate) fn sifted_moves(
        &mut self,
        position: &Position,
        sieve: &Sieve,
        in_words: bool,
    ) -> Searched<Option<Vec<Move>>> {
        let Some(heap) = position.rules::<Heap>() else { return Ok(None) };
        let found = Found { unlisted: self.unlisted.as_ref().map(|_| UBig::ZERO), ..Found::default() };
        let mut moves = Moves { context: self.context, only_to: None, found, in_words };
        Lister { heap, moves: &mut moves, sieve: Some(sieve), table: None }.list()?;
        let mut found = moves.found;
        self.add_unlisted(&found);
        let (mut words, options) = (found.words_for(Player::Left), found.options_for(Player::Left));
        Ok(Some(options.into_iter().map(|to| Move::new(0, to, words.next().unwrap_or_default())).collect()))
    }
}

impl Heap {
    pub(super) fn list_for(&self, moves: &mut Moves) -> Computed<()> {
        let Some(target) = moves.only_to.clone() else {
            return Lister { heap: self, moves, sieve: None, table: None }.list();
        };
        let table = NimSequence::of(&self.game.rules, moves.solver());
        Lister { heap: self, moves, sieve: None, table: Some((&table, &target)) }.list()
    }
}

struct Lister<'a, 'm> {
    heap: &'a Heap,
    moves: &'a mut Moves<'m>,
    sieve: Option<&'a Sieve<'a>>,
    /// The Grundy values, if only moves to one of them are wanted.
    table: Option<(&'a NimSequence, &'a UBig)>,
}

impl Lister<'_, '_> {
    fn list(&mut self) -> Computed<()> {
        let (rules, size) = (&self.heap.game.rules, &self.heap.size);
        if let Some(code) = &rules.code {
            return self.list_by_code(code);
        }
        for run in rules.leaving_one.iter().take_while(|run| run.start() < size) {
            let smallest = if run.end() < size { size - run.end() } else { UBig::ONE };
            self.add_cuts(smallest, size - run.start())?;
        }
        if rules.takes_whole(size) {
            self.offer(&[])?;
        }
        let mut amounts = rules.leaving_two.iter().take_while(|&&amount| amount + 2 <= clamped(size));
        amounts.try_for_each(|&amount| self.add_splits(size - amount, None))
    }

    fn list_by_code(&mut self, code: &Code) -> Computed<()> {
        let size = &self.heap.size;
        if let Some((table, target)) = self.table.filter(|_| code.most_heaps() < 2) {
            table.value(size, self.moves.solver(), self.moves.budget())?;
            if let Some(heaps) = table.ask(|sequence| sequence.heaps_worth(target)) {
                let mut lefts = sorted(heaps).into_iter().rev().filter(|left| left < size);
                return lefts.try_for_each(|left| self.leave(left.clone(), code.digit_of(&(size - left))));
            }
        }
        let most = size.clone().min(self.heap.game.rules.reach().into());
        self.moves.expect(&most)?;
        (0..=clamped(&most)).try_for_each(|amount| self.leave(size - amount, code.digit(amount)))
    }

    /// Adds the moves that leave so many counters, in as many heaps as the digit allows.
    fn leave(&mut self, total: UBig, digit: u8) -> Computed<()> {
        self.moves.budget().tick()?;
        if digit & if total.is_zero() { 1 } else { 2 } != 0 {
            self.offer(if total.is_zero() { &[] } else { std::slice::from_ref(&total) })?;
        }
        if digit & 4 != 0 && total > UBig::ONE {
            self.add_splits(total.clone(), None)?;
        }
        if digit & 8 != 0 {
            for least in listed(UBig::ONE, &(&total / 3u8), 1, self.moves)? {
                self.add_splits(&total - &least, Some(least))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, left: &[UBig]) -> Computed<()> {
        let Heap { game, size } = self.heap;
        self.moves.add_for_both(game.heaps(left.iter().cloned(), self.moves.budget())?, || {
            let taken = size - left.iter().sum::<UBig>();
            match left.split_last().filter(|(_, others)| !others.is_empty()) {
                Some((last, others)) => {
                    let heaps = format!("{} and {last}", others.iter().join(", "));
                    match taken.is_zero() {
                        true => format!("split the heap of {size} into {heaps}"),
                        false => format!("take {taken} from the heap of {size}, leaving {heaps}"),
                    }
                }
                None => format!("take {taken} from the heap of {size}"),
            }
        })
    }

    /// Adds a run of moves that are all wanted, or only counts them.
    fn add_all(&mut self, first: UBig, last: &UBig, step: usize, left: impl Fn(UBig) -> Vec<UBig>) -> Computed<()> {
        if let Some(unlisted) = &mut self.moves.found.unlisted {
            *unlisted += count(&first, last, step);
            return Ok(());
        }
        listed(first, last, step, self.moves)?.try_for_each(|size| self.add(&left(size)))
    }

    /// Adds the move that leaves these heaps, if it is among those asked for, and says whether it is.
    fn offer(&mut self, left: &[UBig]) -> Computed<bool> {
        let (solver, budget) = (self.moves.solver(), self.moves.budget());
        budget.tick()?;
        let is_wanted = match (self.sieve, self.table) {
            (Some(sieve), _) => (sieve.is_wanted)(left),
            (_, Some((table, target))) => {
                let mut values = left.iter().map(|heap| table.value(heap, solver, budget));
                values.try_fold(UBig::ZERO, |sum, value| value.map(|value| sum ^ value))? == *target
            }
            _ => true,
        };
        if is_wanted { self.add(left).map(|()| true) } else { Ok(false) }
    }

    /// Adds the moves that leave one heap, of a size from `smallest` to `largest`.
    fn add_cuts(&mut self, smallest: UBig, largest: UBig) -> Computed<()> {
        // Each period has one stretch of heaps with the wanted value, and the moves span less than a period.
        if let Some((NimSequence::Interval { least, period }, target)) = self.table {
            let first = &smallest / period * period;
            for block in [&first + period, first] {
                let start = &block + target * least;
                let last = ((&start + least).min(block + period) - 1u8).min(largest.clone());
                self.add_all(start.max(smallest.clone()), &last, 1, |left| vec![left])?;
            }
            return Ok(());
        }
        let count = &largest + 1u8 - smallest;
        if self.table.is_none() {
            self.moves.expect(&count)?;
        }
        (0..clamped(&count)).try_for_each(|less| self.offer(&[&largest - less]).map(drop))
    }

    /// Adds the moves that leave `total` counters in two heaps, beside any third that is no larger than either.
    fn add_splits(&mut self, total: UBig, third: Option<UBig>) -> Computed<()> {
        let most = (&total - u8::from(self.heap.game.rules.unequal)) / 2u8;
        let split = |smaller: UBig| third.iter().cloned().chain([smaller.clone(), &total - smaller]).collect_vec();
        // Once both heaps are in the periodic part, a split stands for all those a whole number of periods on.
        let cycle = match (self.sieve, self.table) {
            (Some(sieve), _) => sieve.cycle,
            (_, Some((table, _))) => {
                table.value(&total, self.moves.solver(), self.moves.budget())?;
                table.ask(Sequence::known_cycle)
            }
            _ => self.moves.expect(&most).map(|()| None)?,
        };
        let cycle = match cycle {
            Some(Cycle { saltus: 1.., .. }) => self.moves.expect(&most).map(|()| None)?,
            cycle => cycle,
        };
        let least = third.as_ref().map_or(1, clamped);
        let tried = cycle.map_or(usize::MAX, |cycle| cycle.preperiod.max(least) + cycle.period - 1);
        for smaller in least..=clamped(&most).min(tried) {
            if self.offer(&split(smaller.into()))?
                && let Some(Cycle { period, .. }) = cycle.filter(|cycle| smaller >= cycle.preperiod)
            {
                self.add_all((smaller + period).into(), &most, period, split)?;
            }
        }
        Ok(())
    }
}
