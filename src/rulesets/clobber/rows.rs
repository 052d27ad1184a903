//! Who wins a sum of rows of Clobber, by a search that atomic weights cut short.
//!
//! A move leaves stretches of the row with at most their end stones changed, so a row of n stones has only about 2n² *groups*. All
//! the work is in their sums. Atomic weights add, a sum of weight 2 is positive, and one that is at least zero has a weight that is
//! too. So each group is weighed once, and then only the sums that are nearly balanced are searched.
//!
//! Where the atomic weight calculus needs to know how a group compares with a remote star, the same search finds out, since it
//! answers for a set of Nim heaps beside the sum. The weight of a group that is too long for that has a lower and an upper bound.

use crate::platform::budget::Computed;
use crate::platform::support::hashing::fingerprint_of_bytes;
use crate::platform::support::sort::{sort_by_key, sort_few_by_key};
use crate::search::checkpoints::{Asked, Checkpoints};
use crate::theory::short::{Dyadic, Engine, Game, Player};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

pub const LONGEST: usize = 127;
/// Groups of up to so many stones have their values, by which equal ones are merged and dominated moves dropped.
const LONGEST_VALUED: u32 = 12;
/// A set has the heaps below 64, of which the last is remote for a group of up to so many stones.
const LONGEST_EXACT: u32 = 62;
/// The numbers of the questions in [`Checkpoints`].
const WON: u64 = 0;
const LOST: u64 = 1;

/// Left's stones as bits, above which a bit marks the length.
pub type Row = u128;

/// A group's number. That of its negative differs in the last bit, and zero is no group.
type Id = u32;
type Sum = SmallVec<[Id; 16]>;

/// A lower and an upper bound on an atomic weight.
type Weight = [Game; 2];

#[derive(Clone, Copy)]
struct Move {
    parts: [Id; 2],
    /// What it adds to the weight and to the code of a sum.
    gain: Weight,
    change: Code,
    rank: i32,
}

/// A sum is known by the sum of random numbers, one for each group. Those of groups that are their own negatives cancel in pairs.
#[derive(Clone, Copy, Default)]
struct Code {
    signed: u128,
    paired: u128,
}

#[derive(Clone, Default)]
struct Group {
    /// Left's.
    moves: Arc<[Move]>,
    negative: Id,
    length: u32,
    weight: Weight,
    code: Code,
    /// Only a short group has its value.
    value: Option<Game>,
}

/// It holds games, so it is dropped when the store is collected.
pub struct Rows {
    groups: Vec<Group>,
    by_row: FxHashMap<Row, Id>,
    by_value: FxHashMap<Game, Id>,
    /// The heaps beside which Left is known to win a sum moving first, and to lose it.
    verdicts: FxHashMap<[u64; 2], [u64; 2]>,
    pub checkpoints: Option<Arc<Checkpoints>>,
    /// The longest groups that have values, and exact weights.
    longest: [u32; 2],
}

impl Code {
    #[inline]
    fn plus(self, other: Code) -> Code {
        Code { signed: self.signed.wrapping_add(other.signed), paired: self.paired ^ other.paired }
    }

    #[inline]
    fn negative(self) -> Code {
        Code { signed: self.signed.wrapping_neg(), ..self }
    }

    #[inline]
    fn key(self) -> [u64; 2] {
        bytemuck::cast(self.signed.wrapping_add(self.paired))
    }
}

fn length(row: Row) -> u32 {
    row.ilog2()
}

fn stretch(stones: u128, start: u32, end: u32) -> Row {
    (stones >> start) & ((1 << (end - start)) - 1) | 1 << (end - start)
}

fn reversed(row: Row) -> Row {
    stretch(row.reverse_bits().unbounded_shr(128 - length(row)), 0, length(row))
}

fn integer(n: i16) -> Game {
    Game::number(Dyadic::integer(n))
}

fn plus(engine: &Engine, a: Weight, b: Weight) -> Computed<Weight> {
    let low = engine.add(a[0], b[0])?;
    Ok([low, if a[0] == a[1] && b[0] == b[1] { low } else { engine.add(a[1], b[1])? }])
}

fn negative(engine: &Engine, [low, high]: Weight) -> Computed<Weight> {
    let negative = engine.negative(low)?;
    Ok([if low == high { negative } else { engine.negative(high)? }, negative])
}

/// For Left, the least integer that none of her options is as great as. For Right, the mirror image.
fn end(engine: &Engine, options: &[Game], player: Player) -> Computed<i16> {
    let step = if player == Player::Left { 1 } else { -1 };
    let is_reached = |n| options.iter().try_fold(false, |any, &it| Ok(any || engine.prefers(player, it, integer(n))?));
    let mut end = 0;
    while is_reached(end)? {
        end += step;
    }
    while !is_reached(end - step)? {
        end -= step;
    }
    Ok(end)
}

impl Default for Rows {
    fn default() -> Rows {
        let (by_row, verdicts, checkpoints) = Default::default();
        let nothing = Group { value: Some(Game::ZERO), ..Group::default() };
        Rows {
            groups: vec![nothing; 2],
            by_row,
            by_value: [(Game::ZERO, 0)].into_iter().collect(),
            verdicts,
            checkpoints,
            longest: [LONGEST_VALUED, LONGEST_EXACT],
        }
    }
}

impl Rows {
    /// Whether Left wins the rows plus a heap of less than 64, moving first.
    pub fn wins(&mut self, engine: &Engine, rows: &[Row], heap: u32) -> Computed<bool> {
        let (mut sum, mut weight, mut code) = (Sum::new(), Weight::default(), Code::default());
        for &row in rows {
            let id = self.group(engine, row)?;
            self.add(&mut sum, id);
            let group = &self.groups[id as usize];
            (weight, code) = (plus(engine, weight, group.weight)?, code.plus(group.code));
        }
        Ok(self.losses(engine, &sum, weight, code, 1 << heap)? == 0)
    }

    #[inline]
    fn add(&self, sum: &mut Sum, id: Id) {
        match sum.iter().position(|&other| other == self.groups[id as usize].negative) {
            Some(place) => _ = sum.swap_remove(place),
            None => sum.extend((id != 0).then_some(id)),
        }
    }

    /// The row's group, or that of an equal row.
    fn group(&mut self, engine: &Engine, row: Row) -> Computed<Id> {
        let (row, size) = (row.min(reversed(row)), length(row));
        let opposite = stretch(!row, 0, size).min(reversed(stretch(!row, 0, size)));
        if row.is_power_of_two() || opposite.is_power_of_two() {
            return Ok(0);
        } else if let Some(&known) = self.by_row.get(&row) {
            return Ok(known);
        }
        let mut sides = [Vec::new(), Vec::new()];
        for place in (1..size).filter(|place| (row >> place ^ row >> (place - 1)) & 1 == 1) {
            engine.budget.spend(16)?;
            // A stone moves onto the other, which changes colour, and the row parts where it was.
            for (from, to) in [(place - 1, place), (place, place - 1)] {
                let after = row ^ 1 << to;
                let mut part = |start, end| engine.budget.deeper(|| self.group(engine, stretch(after, start, end)));
                let parts = [part(0, from)?, part(from + 1, size)?];
                sides[usize::from(row >> from & 1 == 0)].push([parts[0].min(parts[1]), parts[0].max(parts[1])]);
            }
        }
        for side in &mut sides {
            side.sort_unstable();
            side.dedup();
        }
        let value = (size <= self.longest[0]).then(|| self.value(engine, &mut sides)).transpose()?;
        let id = match value.and_then(|value| self.by_value.get(&value)) {
            Some(&equal) => equal,
            None => self.new_group(engine, [row, opposite], sides, value, size <= self.longest[1])?,
        };
        self.by_row.extend([(opposite, self.groups[id as usize].negative), (row, id)]);
        Ok(id)
    }

    /// The value of a group with these options, of which it drops those that are dominated.
    fn value(&self, engine: &Engine, sides: &mut [Vec<[Id; 2]>; 2]) -> Computed<Game> {
        let mut values = <[_; 2]>::default();
        for (player, side) in Player::BOTH.into_iter().zip(sides) {
            sort_by_key(side, |parts| parts.map(|id| self.groups[id as usize].length).iter().sum::<u32>());
            let of = |parts: &[Id; 2]| {
                let [a, b] = parts.map(|id| self.groups[id as usize].value.unwrap_or_default());
                engine.add(a, b)
            };
            let all = side.iter().map(of).collect::<Computed<Vec<_>>>()?;
            let best = &mut values[player as usize];
            *best = crate::theory::short::Options::from(&all[..]);
            engine.drop_dominated(best, player)?;
            *side = best.iter().filter_map(|value| Some(side[all.iter().position(|it| it == value)?])).collect();
        }
        engine.game(&mut values)
    }

    fn new_group(
        &mut self,
        engine: &Engine,
        rows: [Row; 2],
        sides: [Vec<[Id; 2]>; 2],
        value: Option<Game>,
        is_exact: bool,
    ) -> Computed<Id> {
        let opposite = value.map(|value| engine.negative(value)).transpose()?;
        let (id, is_symmetric) = (self.groups.len() as Id, rows[0] == rows[1] || value.is_some() && value == opposite);
        let random = fingerprint_of_bytes(&rows[0].min(rows[1]).to_le_bytes());
        let code = match is_symmetric {
            true => Code { signed: 0, paired: random },
            false => Code { signed: if rows[0] < rows[1] { random } else { random.wrapping_neg() }, paired: 0 },
        };
        engine.budget.reserve_growth(self.groups.len(), self.groups.capacity(), 2, size_of::<Group>())?;
        let group =
            Group { negative: id + Id::from(!is_symmetric), length: length(rows[0]), code, value, ..Group::default() };
        self.groups.extend([group.clone(), Group { negative: id, code: code.negative(), value: opposite, ..group }]);
        let weight = self.bounds(engine, &sides)?;
        self.set_weight(engine, id, &sides, weight)?;
        if is_exact && weight[0] != weight[1] {
            // By the atomic weight calculus, it is the greatest if the group exceeds a remote star, the least if that exceeds it,
            // and otherwise zero. It exceeds one just if Left wins it beside every heap, moving first.
            let ([least, most], mut found) = (weight.map(|it| it.left_stop().small_integer().unwrap_or(0) as i16), 0);
            for (side, end) in [(id, most), (self.groups[id as usize].negative, -least)] {
                let Group { weight, code, .. } = self.groups[side as usize];
                let mut exceeds = end > 0 && found == 0;
                for heaps in [1, 2, !3] {
                    exceeds = exceeds && self.losses(engine, &[side], weight, code, heaps)? == 0;
                }
                if exceeds {
                    found = if side == id { end } else { -end };
                }
            }
            self.set_weight(engine, id, &sides, [integer(found); 2])?;
        }
        self.by_value.extend(
            opposite.map(|it| (it, self.groups[id as usize].negative)).into_iter().chain(value.map(|it| (it, id))),
        );
        Ok(id)
    }

    /// Bounds on the weight of a group with these options, by the calculus alone. They are exact if the options' are, unless
    /// they are the least and the greatest of the integers that a remote star chooses from.
    fn bounds(&self, engine: &Engine, sides: &[Vec<[Id; 2]>; 2]) -> Computed<Weight> {
        let mut weight = Weight::default();
        for bound in 0..2 {
            let mut options = [Vec::new(), Vec::new()];
            for ((options, side), shift) in options.iter_mut().zip(sides).zip([-2, 2]) {
                for parts in side {
                    let [a, b] = parts.map(|id| self.groups[id as usize].weight[bound]);
                    options.push(engine.translate(engine.add(a, b)?, Dyadic::integer(shift)));
                }
            }
            weight[bound] = engine.game_of(&options[0], &options[1])?;
            if engine.as_integer(weight[bound]).is_some() {
                let ends = [end(engine, &options[0], Player::Left)?, end(engine, &options[1], Player::Right)?];
                // Where zero is not among them, one player wins beside any heap, and so gets the best.
                weight[bound] = integer(
                    ends[if ends[0] > 0 {
                        1
                    } else if ends[1] < 0 {
                        0
                    } else {
                        bound
                    }],
                );
            }
        }
        Ok(weight)
    }

    fn set_weight(&mut self, engine: &Engine, id: Id, sides: &[Vec<[Id; 2]>; 2], weight: Weight) -> Computed<()> {
        for (own, (side, weight)) in (id..).zip(sides.iter().zip([weight, negative(engine, weight)?])) {
            let (mut moves, without) = (Vec::new(), [engine.negative(weight[0])?, engine.negative(weight[1])?]);
            let Group { code, length, .. } = self.groups[own as usize];
            for parts in side {
                let parts = if own == id { *parts } else { parts.map(|part| self.groups[part as usize].negative) };
                let [a, b] = parts.map(|part| &self.groups[part as usize]);
                let gain = plus(engine, plus(engine, a.weight, b.weight)?, without)?;
                let stops = gain.iter().flat_map(|&it| [it.left_stop(), engine.right_stop(it)]);
                let promise: i32 = stops.map(|stop| stop.fixed().unwrap_or(0) >> 14).sum();
                let replies = |group: &Group| self.groups[group.negative as usize].moves.len() as i32;
                // The greatest weight first, and then what leaves the least to search.
                let rank = -4 * promise
                    + 2 * ((a.length + b.length) as i32 - length as i32)
                    + (replies(a) + replies(b) - sides[usize::from(own == id)].len() as i32)
                    + ((a.length.pow(2) + b.length.pow(2)) as i32 - length.pow(2) as i32) / 32;
                moves.push(Move { parts, gain, change: a.code.plus(b.code).plus(code.negative()), rank });
            }
            (self.groups[own as usize].moves, self.groups[own as usize].weight) = (moves.into(), weight);
        }
        Ok(())
    }

    /// Of the `wanted` heaps, those beside which Left loses the sum, moving first.
    fn losses(&mut self, engine: &Engine, sum: &[Id], weight: Weight, code: Code, wanted: u64) -> Computed<u64> {
        if !engine.le(weight[0], Game::ZERO)? {
            return Ok(0);
        } else if engine.le(weight[1], integer(-2))? {
            return Ok(wanted);
        }
        let (key, began) = (code.key(), engine.budget.steps());
        let [mut won, mut lost] = self.verdicts.get(&key).copied().unwrap_or_default();
        if let Some(checkpoints) = self.checkpoints.as_ref().filter(|_| wanted & !won & !lost != 0) {
            won |= checkpoints.recall(engine, Asked::new(WON, &key))?.unwrap_or_default();
            lost |= checkpoints.recall(engine, Asked::new(LOST, &key))?.unwrap_or_default();
        }
        let open = wanted & !won & !lost;
        if open == 0 {
            return Ok(wanted & lost);
        }
        engine.budget.count_position();
        let found = engine.budget.deeper(|| self.search(engine, sum, weight, code, open))?;
        engine.budget.reserve_growth(self.verdicts.len(), self.verdicts.capacity(), 1, 48)?;
        let known = self.verdicts.entry(key).or_default();
        *known = [known[0] | open & !found, known[1] | found];
        if let Some(checkpoints) = self.checkpoints.as_ref().filter(|it| it.is_due(&engine.budget, began)) {
            for (question, heaps) in [(WON, open & !found), (LOST, found)].into_iter().filter(|it| it.1 != 0) {
                checkpoints.keep(engine, Asked::new(question, &key), heaps)?;
            }
        }
        Ok(wanted & (lost | found))
    }

    fn search(&mut self, engine: &Engine, sum: &[Id], weight: Weight, code: Code, mut open: u64) -> Computed<u64> {
        let mut moves = SmallVec::<[(i32, u8, [Id; 2], Weight, Code); 24]>::new();
        for (place, &id) in sum.iter().enumerate().filter(|&(place, id)| !sum[..place].contains(id)) {
            let own = &self.groups[id as usize].moves;
            engine.budget.spend(own.len())?;
            for &Move { parts, gain, change, rank } in own.iter() {
                let after = plus(engine, weight, gain)?;
                if engine.le(integer(2), after[0])? {
                    return Ok(0);
                } else if engine.le(Game::ZERO, after[1])? {
                    moves.push((rank, place as u8, parts, after, code.plus(change).negative()));
                }
            }
        }
        for (.., code) in &moves {
            open &= !self.verdicts.get(&code.key()).map_or(0, |known| known[1]);
        }
        sort_few_by_key(&mut moves, |it| it.0);
        let turned: Sum = sum.iter().map(|&id| self.groups[id as usize].negative).collect();
        for &(_, place, parts, after, code) in &moves {
            if open == 0 {
                return Ok(0);
            }
            let mut rest = turned.clone();
            rest.swap_remove(place.into());
            parts.into_iter().for_each(|part| self.add(&mut rest, self.groups[part as usize].negative));
            open &= !self.losses(engine, &rest, negative(engine, after)?, code, open)?;
        }
        if open > 1 {
            // Left wins beside any heap that is larger than one beside which Right loses.
            let smaller =
                self.losses(engine, &turned, negative(engine, weight)?, code.negative(), (1 << open.ilog2()) - 1)?;
            open &= smaller ^ smaller.wrapping_sub(1);
        }
        Ok(open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rulesets::clobber::Clobber;
    use crate::search::boards::grid::{Grid, PIECES};
    use crate::search::{Position, Search, testing::Bench};

    /// Every row of up to 11 stones, and some sums of longer ones, with each limit low enough to matter.
    #[test]
    fn weights_and_winners_are_those_of_the_canonical_forms() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(2001));
        let mut row = |most: u32| stretch(random.u128(..), 0, random.u32(2..=most));
        let sums: Vec<_> =
            (4..1 << 12).map(|row| vec![row]).chain((0..300).map(|_| vec![row(17), row(10), row(5)])).collect();
        let mut value = |&row: &Row| {
            let cells: Vec<_> = (0..length(row)).map(|place| PIECES[usize::from(row >> place & 1 == 0)]).collect();
            let board = Position::new(Clobber(Grid { rows: 1, columns: cells.len(), cells }));
            Search::new(&mut *bench).value(&board).ok().unwrap()
        };
        let values: Vec<Vec<_>> = sums.iter().map(|sum| sum.iter().map(&mut value).collect()).collect();
        for longest in [[0, LONGEST_EXACT], [5, 5], [7, 9], [LONGEST_VALUED, LONGEST_EXACT]] {
            let mut rows = Rows { longest, ..Rows::default() };
            for (sum, values) in sums.iter().zip(&values) {
                let engine = &bench.engine;
                let id = rows.group(engine, sum[0]).unwrap();
                let ([low, high], weight) =
                    (rows.groups[id as usize].weight, engine.atomic_weight(values[0]).unwrap().unwrap());
                assert!(engine.le(low, weight).unwrap() && engine.le(weight, high).unwrap());
                assert!(low == high || length(sum[0]) > longest[1]);
                let rest = values[1..].iter().fold(Game::ZERO, |rest, &value| engine.add(rest, value).unwrap());
                for heap in [0, 1, 2, 3, 63] {
                    let against =
                        engine.negative(engine.add(rest, engine.nimber(heap.into()).unwrap()).unwrap()).unwrap();
                    assert_eq!(rows.wins(engine, sum, heap).unwrap(), !engine.le(values[0], against).unwrap());
                }
            }
        }
    }
}
