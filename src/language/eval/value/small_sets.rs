//! [Packed](super::packed) sets: bits, if the members are small naturals or cells; or else a sorted list of integers, rows or strings.

use super::Value;
use super::list::{List, Values};
use super::packed::{bit_of_cell, bit_of_natural, of_byte};
use super::plain::Plain;
use super::text::Text;
use crate::platform::support::bits::ones;
use smallvec::SmallVec;
use std::cmp::Ordering;

/// Adding to a larger packed set would cost more than adding to one with a hash table.
pub(super) const LARGEST_SET: usize = 128;
/// More items than this hardly ever come to so few members.
const MOST_ITEMS: usize = 1 << 12;

fn of_integers(mut members: SmallVec<[i64; 64]>) -> Option<Value> {
    if members.len() > LARGEST_SET / 4 && members.iter().all(|n| (0..1024).contains(n)) {
        let mut bits = [0u64; 16];
        members.drain(..).for_each(|n| bits[n as usize / 64] |= 1 << (n % 64));
        for (word, bits) in bits.into_iter().enumerate() {
            members.extend(ones(bits).map(|place| (64 * word + place) as i64));
        }
    } else {
        members.sort_unstable();
        members.dedup();
    }
    (members.len() <= LARGEST_SET).then(|| Value::Sorted(List::of_plain(members.iter().map(|&n| Plain::integer(n)))))
}

impl Value {
    #[inline(always)]
    pub fn is_packed_set(&self) -> bool {
        matches!(self, Value::NaturalSet(_) | Value::CellSet(_) | Value::Sorted(_))
    }

    /// A packed set's members as a list.
    #[inline(always)]
    pub fn members_listed(&self) -> Option<Value> {
        Some(match *self {
            Value::NaturalSet(bits) => Plain::naturals(bits).value(),
            Value::CellSet(bits) => Plain::cells(bits).value(),
            Value::Sorted(ref members) => Value::List(members.clone()),
            _ => return None,
        })
    }

    #[inline(always)]
    fn of_cell_set(bits: u64) -> Value {
        if bits == 0 { Value::NaturalSet(0) } else { Value::CellSet(bits) }
    }

    /// The set of the items of what is walkable, if it can be packed.
    #[inline]
    pub fn to_packed_set(&self) -> Option<Value> {
        match *self {
            Value::Naturals(bits) => Some(Value::NaturalSet(bits)),
            Value::Cells(bits) => Some(Value::CellSet(bits)),
            Value::Row(ref row)
                if let Some(bits) =
                    row.bytes().iter().try_fold(0, |bits, &byte| Some(bits | bit_of_natural(of_byte(byte))?)) =>
            {
                Some(Value::NaturalSet(bits))
            }
            Value::List(ref list) => Value::packed_set(
                list.iter().map(|item| item.packed_plainly().map_or_else(|| item.clone(), Plain::value)),
            ),
            _ if self.is_packed_set() => Some(self.copy()),
            _ => Value::packed_set(self.walk()),
        }
    }

    /// The set of the items, if it can be packed.
    #[inline]
    pub fn packed_set(items: impl Iterator<Item = Value>) -> Option<Value> {
        let mut items = items.peekable();
        if let Some(Value::Row(_) | Value::Text(_)) = items.peek() {
            let mut members = Value::simply_sorted(items)?;
            if let Some(bits) = members.iter().try_fold(0, |bits, cell| Some(bits | bit_of_cell(cell)?)) {
                return Some(Value::CellSet(bits));
            }
            members.dedup_by(|a, b| a.simple_order(b) == Some(Ordering::Equal));
            return Some(Value::Sorted(List::new(members)));
        }
        let (mut small, mut members) = (0, SmallVec::new());
        for (count, item) in items.enumerate() {
            let (Value::Integer(n), ..MOST_ITEMS) = (item, count) else { return None };
            match bit_of_natural(n) {
                Some(bit) => small |= bit,
                None => members.push(n),
            }
        }
        if members.is_empty() {
            return Some(Value::NaturalSet(small));
        }
        members.extend(ones(small).map(|n| n as i64));
        of_integers(members)
    }

    /// Two sets of bits of one kind, combined bit by bit.
    #[inline(always)]
    pub fn combine_bits(&self, other: &Value, combine: fn(u64, u64) -> u64) -> Option<Value> {
        match (self, other) {
            (&Value::NaturalSet(a), &Value::NaturalSet(b)) => Some(Value::NaturalSet(combine(a, b))),
            (&Value::CellSet(a), &Value::CellSet(b) | &Value::NaturalSet(b @ 0))
            | (&Value::NaturalSet(a @ 0), &Value::CellSet(b)) => Some(Value::of_cell_set(combine(a, b))),
            _ => None,
        }
    }

    /// The union of two packed sets, if it can be packed.
    #[inline]
    pub fn packed_union(&self, other: &Value) -> Option<Value> {
        self.combine_bits(other, |a, b| a | b).or_else(|| Value::packed_set(self.walk().chain(other.walk())))
    }

    /// A packed set without the members of another, if they are of one kind.
    #[inline]
    pub fn packed_difference(&self, other: &Value) -> Option<Value> {
        self.combine_bits(other, |a, b| a & !b).or_else(|| {
            other.plainly_contains(&self.item_at(0)?)?;
            Value::packed_set(self.walk().filter(|member| other.plainly_contains(member) == Some(false)))
        })
    }

    /// The items in order, if they are few and have a [simple order](Value::simple_order).
    #[inline]
    pub fn simply_sorted(items: impl Iterator<Item = Value>) -> Option<Values> {
        let mut sorted = Values::with_capacity(items.size_hint().0.min(LARGEST_SET));
        for item in items {
            let is_alike = matches!(
                (sorted.first().unwrap_or(&item), &item),
                (Value::Integer(_), Value::Integer(_))
                    | (Value::Row(_), Value::Row(_))
                    | (Value::Text(_), Value::Text(Text::Short(_) | Text::Medium { .. }))
            );
            (is_alike && sorted.len() < LARGEST_SET).then(|| sorted.push(item))?;
        }
        if let Some(Value::Integer(_)) = sorted.first() {
            sorted.sort_unstable_by_key(|item| if let Value::Integer(n) = item { *n } else { 0 });
        } else {
            sorted.sort_unstable_by(|a, b| a.simple_order(b).unwrap_or(Ordering::Equal));
        }
        Some(sorted)
    }
}
