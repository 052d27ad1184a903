//! Packed values: the forms in which running code holds the small lists and sets that rules make by the million.
//!
//! A packed value lives in a register, or in a list that is then packed too. Whatever is not ready for one gets it from
//! [`Interpreter::unpacked`], so that kinds, variables, sets and most built-in functions know only the general forms.

use super::collections::small_length;
use super::inline::Inline;
use super::list::{List, Values};
use super::plain::Plain;
use super::range::Range;
use super::small_sets::LARGEST_SET;
use super::text::Text;
use crate::language::eval::{Interpreter, Run, Value};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::bits::ones;
use crate::theory::number::RBig;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::mem::ManuallyDrop;

/// The least item of a [`Value::Row`]. Keys use the bytes of lower numbers as tags.
pub const LEAST_IN_ROW: i8 = -96;

/// Cells within eight rows and columns are bits, a byte to a row.
pub const SIDE: usize = 8;

#[inline(always)]
pub fn as_byte(n: i64) -> Option<u8> {
    (i64::from(LEAST_IN_ROW)..=i64::from(i8::MAX)).contains(&n).then_some(n as u8)
}

#[inline(always)]
pub fn of_byte(byte: u8) -> i64 {
    byte.cast_signed().into()
}

#[inline(always)]
pub fn plain_cell(place: usize) -> Plain {
    Plain::row((place / SIDE + 1 + ((place % SIDE + 1) << 8)) as u128, 2)
}

#[inline(always)]
pub fn bit_of_cell(cell: &Value) -> Option<u64> {
    let Value::Row(cell) = cell else { return None };
    let [row, column] = (cell.bits() as u16).to_le_bytes().map(|from_one| from_one.wrapping_sub(1));
    (cell.len() == 2 && row | column < SIDE as u8).then(|| 1 << (SIDE as u8 * row + column))
}

#[inline(always)]
pub fn bit_of_natural(n: i64) -> Option<u64> {
    (0..64).contains(&n).then(|| 1 << n)
}

impl Value {
    pub const EMPTY_LIST: Value = Value::Row(Inline::EMPTY);

    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        if self.is_plain() {
            return self.is_plain_and_packed();
        }
        matches!(self, Value::Sorted(_) | Value::Sum(_)) || matches!(self, Value::List(list) if list.is_packed())
    }

    /// The list `[a, b]`.
    #[inline(always)]
    pub fn pair(a: i64, b: i64) -> Value {
        match (as_byte(a), as_byte(b)) {
            (Some(a), Some(b)) => Plain::row(u128::from(a) | u128::from(b) << 8, 2).value(),
            _ => Value::distant_pair(a, b),
        }
    }

    /// The same for any two.
    #[inline(always)]
    pub fn two(a: &Value, b: &Value) -> Value {
        match (a, b, bit_of_cell(a), bit_of_cell(b)) {
            (&Value::Integer(a), &Value::Integer(b), ..) => Value::pair(a, b),
            (.., Some(a), Some(b)) if a < b => Plain::cells(a | b).value(),
            _ if let (Some(a), Some(b)) = (a.as_plain(), b.as_plain()) => {
                Value::List(List::of_plain([a, b].into_iter()))
            }
            _ => [a.clone(), b.clone()].into_iter().collect(),
        }
    }

    #[inline(never)]
    fn distant_pair(a: i64, b: i64) -> Value {
        Value::List(List::of_plain([a, b].into_iter().map(Plain::integer)))
    }

    /// The list of integers that are written as in a row, of any length.
    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Value {
        if bytes.len() <= Inline::CAPACITY {
            return Plain::row(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)), bytes.len())
                .value();
        }
        let mut bits = 0;
        match bytes.iter().all(|&byte| add_highest(&mut bits, bit_of_natural(of_byte(byte)))) {
            true => Value::Naturals(bits),
            false => Value::List(List::of_plain(bytes.iter().map(|&byte| Plain::integer(of_byte(byte))))),
        }
    }

    #[inline(always)]
    pub fn of_cells(bits: u64) -> Value {
        if bits == 0 { Value::EMPTY_LIST } else { Value::Cells(bits) }
    }

    #[inline(always)]
    pub fn as_pair(&self) -> Option<[i64; 2]> {
        match self {
            Value::Row(row) if let &[a, b] = row.bytes() => Some([of_byte(a), of_byte(b)]),
            Value::List(list) if let [Value::Integer(a), Value::Integer(b)] = list[..] => Some([a, b]),
            Value::Naturals(bits) if bits.count_ones() == 2 => {
                Some([bits.trailing_zeros(), bits.ilog2()].map(i64::from))
            }
            _ => None,
        }
    }

    /// The length of a list in any form.
    #[inline(always)]
    pub fn list_length(&self) -> Option<usize> {
        Some(match self {
            Value::Row(row) => row.len(),
            Value::List(list) => list.len(),
            Value::Cells(bits) | Value::Naturals(bits) => bits.count_ones() as usize,
            _ => return None,
        })
    }

    /// Whether [`Value::next_item`] can go through it.
    #[inline]
    pub fn is_walkable(&self) -> bool {
        match self {
            Value::Text(text) => text.as_ascii().is_some(),
            Value::Interval(..) => true,
            _ => self.list_length().is_some() || self.is_packed_set(),
        }
    }

    /// The next item, for a cursor that starts at 0.
    #[inline(always)]
    pub fn next_item(&self, cursor: &mut usize) -> Option<Value> {
        let at = *cursor;
        let mut next_one = |bits: u64| {
            let place = at + ones(bits.checked_shr(at as u32)?).next()?;
            *cursor = place + 1;
            Some(place)
        };
        let item = match self {
            Value::Row(row) => Value::Integer(of_byte(*row.bytes().get(at)?)),
            Value::List(list) | Value::Sorted(list) => list.get(at)?.copy(),
            Value::Cells(bits) | Value::CellSet(bits) => return next_one(*bits).map(|place| plain_cell(place).value()),
            Value::Naturals(bits) | Value::NaturalSet(bits) => {
                return next_one(*bits).map(|n| Value::Integer(n as i64));
            }
            Value::Text(text) => Value::Text(Text::character(*text.as_bytes().get(at)?)),
            &Value::Interval(first, last) => {
                Value::Integer(Some(i64::from(first) + at as i64).filter(|&n| n <= last.into())?)
            }
            _ => return None,
        };
        *cursor += 1;
        Some(item)
    }

    /// The items of what [is walkable](Value::is_walkable).
    #[inline(always)]
    pub fn walk(&self) -> Walk<'_> {
        Walk(self, 0)
    }

    /// The item at an offset from 0, in a list, a packed set or ASCII.
    #[inline(always)]
    pub fn item_at(&self, mut at: usize) -> Option<Value> {
        match self {
            Value::Row(_) | Value::List(_) | Value::Sorted(_) => self.next_item(&mut at),
            Value::Text(text) => Some(Value::Text(Text::character(*text.as_ascii()?.get(at)?))),
            Value::Cells(bits) | Value::Naturals(bits) | Value::CellSet(bits) | Value::NaturalSet(bits) => {
                self.next_item(&mut ones(*bits).nth(at)?)
            }
            _ => None,
        }
    }

    /// The list of the items, packed if they allow.
    #[inline]
    pub fn packed_list(items: impl IntoIterator<Item = Value>, budget: &Budget) -> Computed<Value> {
        let (mut items, mut bits, mut length) = (items.into_iter(), 0, 0);
        let odd = loop {
            match items.next().map(ManuallyDrop::new) {
                None => return Ok(Plain::row(bits, length).value()),
                Some(item)
                    if let (Value::Integer(n), ..Inline::CAPACITY) = (&*item, length)
                        && let Some(byte) = as_byte(*n) =>
                {
                    (bits, length) = (bits | u128::from(byte) << (8 * length), length + 1);
                }
                Some(item) => break ManuallyDrop::into_inner(item),
            }
        };
        let mut list = Plain::row(bits, length).value();
        list.outgrow(odd, items.size_hint().0.min(1 << 10));
        items.try_for_each(|item| list.push(item, budget)).map(|()| list)
    }

    /// A short list of collections with its items packed. That is kept, so it pays for a list that is read again and again.
    pub fn with_packed_items(&self, budget: &Budget) -> Option<Value> {
        fn packed(value: &Value, depth: usize, budget: &Budget) -> Value {
            match value {
                _ if let Some(plain) = value.packed_plainly() => plain.value(),
                Value::List(list) if depth > 0 && list.len() <= Inline::CAPACITY => {
                    Value::packed_list(list.iter().map(|item| packed(item, depth - 1, budget)), budget)
                        .unwrap_or_else(|_| value.clone())
                }
                _ => value.clone(),
            }
        }
        let Value::List(list) = self else { return None };
        let twin = || list.iter().map(|item| packed(item, 2, budget)).collect();
        (!list.is_flat() && !list.is_packed() && list.len() <= 1 << 9)
            .then(|| Value::List(list.twin().get_or_init(twin).clone()))
    }

    /// What is walkable, as a list.
    #[inline]
    pub fn to_list(&self, budget: &Budget) -> Computed<Value> {
        match self {
            Value::Sorted(members)
                if members.len() > Inline::CAPACITY
                    || matches!(members.last(), Some(&Value::Integer(n)) if as_byte(n).is_none()) =>
            {
                Ok(Value::List(members.clone()))
            }
            Value::CellSet(bits) => Ok(Value::Cells(*bits)),
            Value::NaturalSet(bits) if bits.count_ones() as usize > Inline::CAPACITY => Ok(Value::Naturals(*bits)),
            Value::Text(text) => Ok(Value::List(List::of_characters(text.as_bytes()))),
            _ if self.list_length().is_some() => Ok(self.copy()),
            _ => Value::packed_list(self.walk(), budget),
        }
    }

    /// Adds an item to a list in any form.
    #[inline(always)]
    pub fn push(&mut self, item: Value, budget: &Budget) -> Computed<()> {
        let is_done = match (&mut *self, &item) {
            (Value::List(list), _) if let Some(plain) = item.as_plain() => {
                std::mem::forget(item);
                return list.extend_plainly(1, [plain].into_iter(), budget);
            }
            (Value::List(list), _) => return list.push(item, budget),
            (Value::Row(row), &Value::Integer(n)) => as_byte(n).is_some_and(|byte| row.push(byte)),
            (Value::Naturals(bits), &Value::Integer(n)) => add_highest(bits, bit_of_natural(n)),
            (Value::Cells(bits), Value::Row(_)) => add_highest(bits, bit_of_cell(&item)),

            _ => false,
        };
        if is_done {
            std::mem::forget(item)
        } else {
            self.outgrow(item, 0)
        }
        Ok(())
    }

    /// Adds an item that the list's form cannot take, with room for more.
    #[inline(never)]
    fn outgrow(&mut self, item: Value, more: usize) {
        let length = self.list_length().unwrap_or(0);
        if let (Value::Row(row), Value::Integer(n), Inline::CAPACITY) = (&*self, &item, length) {
            let (mut bits, mut items) = (0, row.bytes().iter().map(|&byte| of_byte(byte)).chain([*n]));
            if items.all(|n| add_highest(&mut bits, bit_of_natural(n))) {
                return self.set(Value::Naturals(bits));
            }
        }
        if let (0, Some(bit)) = (length, bit_of_cell(&item)) {
            return self.set_plain(Plain::cells(bit));
        }
        let room = length + 1 + more.max(if length < 4 { 0 } else { length });
        let mut list = match &*self {
            Value::Row(row) => List::with_room(room, row.integers()),
            _ => List::with_room(room, self.walk().filter_map(|item| item.as_plain())),
        };
        list.push_within_room(item);
        self.set(Value::List(list));
    }

    /// Adds the items of what is walkable to a list in any form.
    #[inline]
    pub fn append(&mut self, more: &Value, budget: &Budget) -> Computed<()> {
        match (&mut *self, more) {
            (Value::Row(row), Value::Row(more)) if let Some(both) = row.joined(more) => *row = both,
            (Value::Row(row), _) if row.len() == 0 && more.list_length().is_some() => self.set(more.clone()),
            (Value::List(list), Value::List(more)) => list.append(more, budget)?,
            (Value::List(list), Value::Row(more)) => list.extend_plainly(more.len(), more.integers(), budget)?,
            (Value::Row(row), Value::List(more)) if more.len() > 2 => {
                let mut list = List::of_plain(row.integers());
                list.append(more, budget).map(|()| self.set(Value::List(list)))?;
            }
            (Value::Row(row), &Value::Naturals(bits)) if row.len() + bits.count_ones() as usize <= Inline::CAPACITY => {
                ones(bits).for_each(|n| _ = row.push(n as u8))
            }
            _ => more.walk().try_for_each(|item| budget.tick().and_then(|()| self.push(item, budget)))?,
        }
        Ok(())
    }

    /// The order of two integers, two rows, or two strings that are not long. As a set's members they are listed so.
    #[inline]
    pub fn simple_order(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
            (Value::Row(a), Value::Row(b)) => {
                Some(bytemuck::cast_slice::<u8, i8>(a.bytes()).cmp(bytemuck::cast_slice(b.bytes())))
            }
            (Value::Text(Text::Short(a)), Value::Text(Text::Short(b))) => {
                Some((a.bits().swap_bytes(), a.len()).cmp(&(b.bits().swap_bytes(), b.len())))
            }
            (Value::Text(Text::Long(_)), _) | (_, Value::Text(Text::Long(_))) => None,
            (Value::Text(a), Value::Text(b)) => Some(a.as_bytes().cmp(b.as_bytes())),
            _ => None,
        }
    }

    /// `self == other`, where that is plain to see.
    #[inline(always)]
    pub fn is_plainly_equal(&self, other: &Value) -> Option<bool> {
        if let (Value::Integer(a), Value::Integer(b)) = (self, other) {
            return Some(a == b);
        }
        self.is_inline_equal(other).or_else(|| self.is_equal_at_a_glance(other))
    }

    fn is_equal_at_a_glance(&self, other: &Value) -> Option<bool> {
        let by_items =
            || self.walk().zip(other.walk()).try_fold(true, |is, (a, b)| Some(is && a.simple_order(&b)?.is_eq()));
        match (self, other) {
            (Value::Truth(_), Value::Truth(_)) | (Value::Player(_), Value::Player(_)) => Some(self == other),
            (Value::Outcome(_), Value::Outcome(_))
            | (Value::Text(Text::Medium { .. } | Text::Short(_)), Value::Text(_)) => Some(self == other),
            (Value::NaturalSet(a), Value::NaturalSet(b)) | (Value::CellSet(a), Value::CellSet(b)) => Some(a == b),
            _ if self.is_packed_set() && other.is_packed_set() => {
                if small_length(self) == small_length(other) {
                    by_items()
                } else {
                    Some(false)
                }
            }
            _ if self.list_length()? != other.list_length()? => Some(false),
            (Value::List(list), Value::Row(row)) | (Value::Row(row), Value::List(list)) => {
                let alike = |is: bool, (item, &byte): (&Value, &u8)| {
                    if let Value::Integer(n) = *item { Some(is && n == of_byte(byte)) } else { None }
                };
                list.iter().zip(row.bytes()).try_fold(true, alike)
            }
            _ => (self.list_length()? <= LARGEST_SET).then(by_items)?,
        }
    }

    /// `item in self`, where that is plain to see.
    #[inline(always)]
    pub fn plainly_contains(&self, item: &Value) -> Option<bool> {
        Some(match (self, item) {
            (Value::Row(row), &Value::Integer(n)) => as_byte(n).is_some_and(|byte| row.contains(byte)),
            (Value::Naturals(bits) | Value::NaturalSet(bits), &Value::Integer(n)) => {
                bit_of_natural(n).is_some_and(|bit| bits & bit != 0)
            }
            (&Value::Interval(first, last), Value::Integer(n)) => (first.into()..=last.into()).contains(n),
            (Value::Map(map), _) => map.find(item)?.is_some(),
            (Value::Set(set), _) => set.plainly_contains(item)?,
            (Value::NaturalSet(0), Value::Row(_) | Value::Text(_)) => false,
            (Value::Cells(bits) | Value::CellSet(bits), Value::Row(_)) => {
                bit_of_cell(item).is_some_and(|bit| bits & bit != 0)
            }
            (Value::Text(Text::Short(text)), Value::Text(wanted)) if let [byte] = wanted.as_bytes() => {
                text.contains(*byte)
            }
            (Value::Sorted(members), _) => {
                members.first()?.simple_order(item)?;
                members.binary_search_by(|member| member.simple_order(item).unwrap_or(Ordering::Less)).is_ok()
            }
            (Value::List(list), _) if list.len() <= LARGEST_SET => {
                let mut verdicts = list.iter().map(|member| member.is_plainly_equal(item));
                verdicts.find(|verdict| *verdict != Some(false)).unwrap_or(Some(false))?
            }
            _ => return None,
        })
    }
}

/// The items of a value from a cursor on.
pub struct Walk<'a>(&'a Value, usize);

impl Iterator for Walk<'_> {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        self.0.next_item(&mut self.1)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (if self.1 == 0 { small_length(self.0).unwrap_or(0) } else { 0 }, None)
    }
}

/// Adds a bit if it is above all the others.
#[inline(always)]
fn add_highest(bits: &mut u64, bit: Option<u64>) -> bool {
    bit.filter(|bit| bit > bits).map(|bit| *bits |= bit).is_some()
}

impl Interpreter {
    /// The value in its general form.
    #[inline]
    pub fn unpacked<'a>(&mut self, value: &'a Value) -> Run<Cow<'a, Value>> {
        if value.is_packed() { self.general_form(value).map(Cow::Owned) } else { Ok(Cow::Borrowed(value)) }
    }

    #[inline]
    pub fn unpack(&mut self, value: &mut Value) -> Run<()> {
        if value.is_packed() {
            *value = self.general_form(value)?;
        }
        Ok(())
    }

    fn general_form(&mut self, value: &Value) -> Run<Value> {
        let mut items = || {
            self.reserve_values(value.list_length().unwrap_or(0))?;
            let mut items: Values = value.walk().collect();
            self.deeper(|it| items.iter_mut().try_for_each(|item| it.unpack(item))).map(|()| List::new(items))
        };
        Ok(match value {
            Value::Row(row) => row.bytes().iter().map(|&byte| Value::Integer(of_byte(byte))).collect(),
            &Value::Interval(first, last) => {
                let count = u64::try_from(i64::from(last) - i64::from(first) + 1).unwrap_or(0).into();
                Value::Range(Range { first: first.into(), last: last.into(), step: RBig::ONE, count }.into())
            }
            _ if value.is_packed_position() => self.numbered_position(value)?.into(),
            Value::List(list) if let Some(known) = list.twin().get() => Value::List(known.clone()),
            Value::List(list) => items().map(|items| Value::List(list.twin().get_or_init(|| items).clone()))?,
            _ if value.is_packed_set() => super::collections::Set::of_listed(items()?),
            _ => Value::List(items()?),
        })
    }
}
