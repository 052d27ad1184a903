//! Operators on light values. Each gives `None` where the interpreter must be asked, as it must for every error.

use super::light::{Cells, Heap, LONGEST, Light, Pair, Slice};
use crate::eval::Value;
use crate::eval::operators::on_words;
use crate::support::sort::{sort_few_by_key, try_sort};
use crate::syntax::tree::{Comparison, Operator, Prefix};
use std::cmp::Ordering;

/// Nothing here looks at the limits, so a comparison may take only so many steps, and a search or a sort so many items.
const MOST_STEPS: usize = 2048;
/// What a step into a list counts as, which keeps the recursion shallow.
const STEPS_PER_LEVEL: usize = 32;

impl Heap {
    pub fn operate(&mut self, operator: Operator, a: Light, b: Light) -> Option<Light> {
        use Light::{Character, Integer, List, Nimber, Options, Set, Text};
        let is_sequence = |value| matches!(value, List(_) | Light::Pair(_) | Light::Cells(_) | Light::Range(_));
        Some(match (operator, a, b) {
            (_, Integer(a), Integer(b)) => Integer(on_words(operator, a, b)?),
            (Operator::Add, List(a), List(b)) => List(self.joined(a, b)?),
            _ if a.is_position() || b.is_position() => self.operate_on_positions(operator, a, b)?,
            (Operator::Add, ..) if is_sequence(a) && is_sequence(b) => {
                let (a, b) = (self.members(a)?, self.members(b)?);
                List(self.joined(a, b)?)
            }
            (Operator::Add, Text(_) | Character(_), Text(_) | Character(_)) => self.joined_texts(a, b)?,
            (Operator::Add, Set(a), Set(b)) => self.union(a, b)?,
            (Operator::Add, Set(a) | Options(a), Set(b) | Options(b)) => Options(self.joined(a, b)?),
            (Operator::Subtract, Set(a), Set(b)) => Set(self.difference(a, b)?),
            (Operator::Add | Operator::Subtract | Operator::NimSum, Nimber(a), Nimber(b)) => Light::nimber(a ^ b),
            (Operator::Add, Nimber(star), Integer(0)) | (Operator::Add, Integer(0), Nimber(star)) => Nimber(star),
            (Operator::Multiply, Integer(count), other) | (Operator::Multiply, other, Integer(count)) => {
                self.repeated(other, usize::try_from(count).unwrap_or(0))?
            }
            _ => return None,
        })
    }

    fn repeated(&mut self, value: Light, count: usize) -> Option<Light> {
        let fits = |length: usize| count <= LONGEST / length.max(1);
        if let Some(text) = self.text(value) {
            let start = Some(self.bytes.len()).filter(|_| fits(text.len()))?;
            (0..count).try_for_each(|_| self.push_text(value))?;
            return self.text_since(start);
        }
        let items = self.listed(value).filter(|items| fits(items.len()))?;
        let start = self.items.len();
        (0..count).for_each(|_| self.items.extend_from_within(items.places()));
        self.since(start).map(Light::List)
    }

    fn operate_on_positions(&mut self, operator: Operator, a: Light, b: Light) -> Option<Light> {
        let is_impartial = |summand: &Light| match summand {
            Light::Position(term) => term.is_impartial(),
            other => matches!(other, Light::Nimber(_) | Light::Integer(0)),
        };
        let are_impartial = |value| match value {
            Light::Sum(summands) => self.get(summands).iter().all(is_impartial),
            other => is_impartial(&other),
        };
        match (operator, a, b) {
            (Operator::Add, ..) => self.sum_of(&[a, b]),
            (Operator::NimSum, ..) if are_impartial(a) && are_impartial(b) => self.sum_of(&[a, b]),
            (Operator::Subtract, ..) => self.prefix(Prefix::Minus, b).and_then(|b| self.sum_of(&[a, b])),
            (Operator::Multiply, Light::Integer(count), game) | (Operator::Multiply, game, Light::Integer(count)) => {
                let count = usize::try_from(count).ok().filter(|count| (1..MOST_STEPS).contains(count))?;
                self.sum_of(&vec![game; count])
            }
            _ => None,
        }
    }

    /// The sum of short games, of which one at least is a position.
    #[inline]
    pub fn sum_of(&mut self, games: &[Light]) -> Option<Light> {
        let (start, rest) = match games {
            [Light::Sum(first), rest @ ..] if first.places().end == self.items.len() => (first.places().start, rest),
            _ => (self.items.len(), games),
        };
        for &game in rest {
            match game {
                Light::Position(_) => self.items.push(game),
                Light::Integer(0) if self.keeps_zeros => return None,
                Light::Integer(0) => {}
                Light::Integer(_) | Light::Nimber(_) | Light::Game(_) => self.items.push(game),
                Light::Heavy(place) if self.heavy(place).is_short_game() => self.items.push(game),
                Light::Sum(summands) if self.items.len() - start < LONGEST => drop(self.copy_of(summands)),
                _ => return None,
            }
        }
        if self.items.len() == start + 1 { self.items.pop() } else { self.since(start).map(Light::Sum) }
    }

    pub fn prefix(&mut self, prefix: Prefix, operand: Light) -> Option<Light> {
        Some(match (prefix, operand) {
            (Prefix::Not, _) => (!operand.as_truth()?).into(),
            (Prefix::Minus, Light::Integer(n)) => Light::Integer(n.checked_neg()?),
            (Prefix::Minus, Light::Nimber(_)) => operand,
            (Prefix::Minus, Light::Position(term)) => Light::Position(term.negative()),
            (Prefix::Minus, Light::Sum(summands)) => {
                let negatives = self.copy_of(summands);
                for place in negatives.places() {
                    self.items[place] = self.prefix(prefix, self.items[place])?;
                }
                Light::Sum(negatives)
            }
            _ => return None,
        })
    }

    pub fn compare(&self, comparison: Comparison, a: Light, b: Light) -> Option<bool> {
        Some(match comparison {
            Comparison::Equal => self.equal(a, b)?,
            Comparison::Unequal => !self.equal(a, b)?,
            Comparison::In => self.contains(b, a)?,
            Comparison::NotIn => !self.contains(b, a)?,
            Comparison::Less => self.order(a, b)?.is_lt(),
            Comparison::AtMost => self.order(a, b)?.is_le(),
            Comparison::Greater => self.order(a, b)?.is_gt(),
            Comparison::AtLeast => self.order(a, b)?.is_ge(),
            _ => return None,
        })
    }

    #[inline]
    pub fn equal(&self, a: Light, b: Light) -> Option<bool> {
        use Light::{Character, False, Game, Integer, Nimber, Outcome, Player, Set, True};
        Some(match (a, b) {
            (Integer(a), Integer(b)) => a == b,
            (Character(a), Character(b)) | (Player(a), Player(b)) | (Outcome(a), Outcome(b)) => a == b,
            (Light::Pair(a), Light::Pair(b)) => a == b,
            (Integer(_) | Nimber(_) | Game(_), Integer(_) | Nimber(_) | Game(_)) | (True | False, True | False) => {
                a == b
            }
            (Set(a), Set(b)) => self.order(Light::List(a), Light::List(b))?.is_eq(),
            _ => self.order(a, b)?.is_eq(),
        })
    }

    /// For integers, strings and lists of such, on which `<` and the order of a set's listing agree.
    #[inline]
    pub fn order(&self, a: Light, b: Light) -> Option<Ordering> {
        match (a, b) {
            (Light::Integer(a), Light::Integer(b)) => Some(a.cmp(&b)),
            _ => {
                let mut steps = MOST_STEPS;
                let order = self.order_within(a, b, &mut steps);
                self.note_toil((MOST_STEPS - steps) * size_of::<Light>());
                order
            }
        }
    }

    fn order_within(&self, a: Light, b: Light, steps: &mut usize) -> Option<Ordering> {
        *steps = steps.checked_sub(if let Light::Text(text) = a { 1 + text.len() / 64 } else { 1 })?;
        let mut of_lists = |a: &[Light], b: &[Light]| {
            *steps = steps.checked_sub(STEPS_PER_LEVEL)?;
            let mut orders = a.iter().zip(b).map(|(&x, &y)| self.order_within(x, y, steps));
            orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
        };
        match (a, b) {
            (Light::Integer(a), Light::Integer(b)) => Some(a.cmp(&b)),
            (Light::Pair(a), Light::Pair(b)) => Some(a.get().cmp(&b.get())),
            (Light::Cells(cells), _) => self.order_within_list(cells, b, steps),
            (_, Light::Cells(cells)) => self.order_within_list(cells, a, steps).map(Ordering::reverse),
            (Light::List(a), Light::List(b)) => of_lists(self.get(a), self.get(b)),
            (Light::List(a), Light::Pair(b)) => of_lists(self.get(a), &b.items()),
            (Light::Pair(a), Light::List(b)) => of_lists(&a.items(), self.get(b)),
            _ => Some(self.text(a)?.cmp(self.text(b)?)),
        }
    }

    fn order_within_list(&self, cells: Cells, other: Light, steps: &mut usize) -> Option<Ordering> {
        let items = match other {
            Light::Cells(others) => return Some(cells.map(Pair::get).cmp(others.map(Pair::get))),
            Light::List(items) => self.get(items),
            _ => return None,
        };
        let mut orders = cells.zip(items).map(|(cell, &item)| self.order_within(Light::Pair(cell), item, steps));
        orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(cells.len().cmp(&items.len())))
    }

    #[inline]
    pub fn contains(&self, collection: Light, wanted: Light) -> Option<bool> {
        match (collection, wanted) {
            (Light::List(items), _) if items.len() <= MOST_STEPS || wanted.stands_alone() => {
                for &item in self.get(items) {
                    if self.equal(item, wanted)? {
                        return Some(true);
                    }
                }
                Some(false)
            }
            (Light::Set(members), _) => self.place_in_set(members, wanted).map(|place| place.is_ok()),
            (Light::Cells(cells), _) => self.as_pair(wanted).map(|cell| cells.has(cell)),
            (Light::Pair(pair), Light::Integer(n)) => Some(pair.get().contains(&n)),
            (Light::Range(range), Light::Integer(n)) => Some((range.get()[0]..=range.get()[1]).contains(&n)),
            _ => Some(match (self.text(collection)?, self.text(wanted)?) {
                (text, [byte]) => text.contains(byte),
                (text, part) => str::from_utf8(text).ok()?.contains(str::from_utf8(part).ok()?),
            }),
        }
    }

    /// Where a value is among a set's members, or else where it would go.
    fn place_in_set(&self, members: Slice, wanted: Light) -> Option<Result<usize, usize>> {
        let (members, mut low, mut high) = (self.get(members), 0, members.len());
        while low < high {
            let middle = (low + high) / 2;
            match self.order(members[middle], wanted)? {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(Ok(middle)),
                Ordering::Greater => high = middle,
            }
        }
        Some(Err(low))
    }

    /// A copy of the items, least first.
    pub fn sorted(&mut self, items: Slice) -> Option<Slice> {
        let copy = (items.len() <= MOST_STEPS).then(|| self.copy_of(items))?;
        if copy.len() <= 32 && self.get(copy).iter().all(|item| matches!(item, Light::Integer(_))) {
            sort_few_by_key(&mut self.items[copy.places()], |item| item.as_integer());
        } else {
            let mut items = self.get(copy).to_vec();
            try_sort(&mut items, &mut |&a, &b| self.order(a, b).ok_or(())).ok()?;
            self.items[copy.places()].copy_from_slice(&items);
        }
        Some(copy)
    }

    pub fn set_of(&mut self, items: Slice) -> Option<Light> {
        if self.get(items).iter().any(|item| item.is_position()) {
            return Some(Light::Options(items));
        }
        let sorted = self.sorted(items)?;
        let (start, mut end) = (sorted.places().start, sorted.places().start);
        for place in sorted.places() {
            let item = self.items[place];
            // A first member that has no order would have none with the next.
            if self.order(self.items[end.max(start + 1) - 1], item)?.is_ne() || end == start {
                self.items[end] = item;
                end += 1;
            }
        }
        self.items.truncate(end);
        self.since(start).map(Light::Set)
    }

    fn union(&mut self, a: Slice, b: Slice) -> Option<Light> {
        let &[new] = self.get(b) else { return self.joined(a, b).and_then(|both| self.set_of(both)) };
        let Err(place) = self.place_in_set(a, new)? else { return Some(Light::Set(a)) };
        let start = self.copy_of(a).places().start;
        self.items.insert(start + place, new);
        self.since(start).map(Light::Set)
    }

    fn difference(&mut self, a: Slice, b: Slice) -> Option<Slice> {
        let start = Some(self.items.len()).filter(|_| a.len() <= MOST_STEPS)?;
        for place in a.places() {
            if self.place_in_set(b, self.items[place])?.is_err() {
                self.items.push(self.items[place]);
            }
        }
        self.since(start)
    }

    #[inline]
    pub fn length(&self, value: Light) -> Option<usize> {
        match value {
            Light::List(items) | Light::Set(items) | Light::Text(items) => Some(items.len()),
            Light::Pair(_) => Some(2),
            Light::Cells(cells) => Some(cells.len()),
            Light::Character(_) => Some(1),
            Light::Range(range) => usize::try_from((range.get()[1] - range.get()[0] + 1).max(0)).ok(),
            Light::Heavy(place) if let Value::List(list) = self.heavy(place) => Some(list.len()),
            _ => None,
        }
    }

    pub fn index(&mut self, collection: Light, index: Light) -> Option<Light> {
        let length = self.length(collection)?;
        let Light::Range(slice) = index else {
            let at = offset(index, length)?;
            return Some(match collection {
                Light::List(items) => self.get(items)[at],
                Light::Pair(pair) => Light::Integer(pair.get()[at]),
                Light::Cells(mut cells) => Light::Pair(cells.nth(at)?),
                Light::Range(range) => Light::Integer(range.get()[0] + at as i64),
                Light::Heavy(place) if let Value::Integer(n) = self.heavy(place).as_slice()[at] => Light::Integer(n),
                _ => Light::character(self.text(collection)?[at]),
            });
        };
        let (start, count) = picked(slice, length as i64)?;
        Some(match collection {
            Light::Text(text) => self.text_at(text.part(start, count)),
            Light::Character(_) if count == 1 => collection,
            Light::Character(_) => Light::Text(Slice::EMPTY),
            _ => Light::List(self.listed(collection)?.part(start, count)),
        })
    }
}

/// The offset from 0 that an index stands for.
#[inline]
pub(super) fn offset(index: Light, length: usize) -> Option<usize> {
    let index = index.as_integer()?;
    usize::try_from(if index < 0 { index + length as i64 } else { index - 1 }).ok().filter(|&at| at < length)
}

/// The offset of the first item that a slice picks, and how many it picks.
#[inline]
fn picked(slice: Pair, length: i64) -> Option<(usize, usize)> {
    let (low, high) = match slice.get() {
        [first, last] if last < first => return Some((0, 0)),
        [first, last @ ..0] => ((first + length + 1).max(1), last + length + 1),
        [..=0, _] => return None,
        [first, last] => (first, last.min(length)),
    };
    Some(if high < low { (0, 0) } else { (low as usize - 1, (high - low) as usize + 1) })
}
