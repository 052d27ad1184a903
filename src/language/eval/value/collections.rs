//! Sets and maps, and going through any collection.

use super::identity::{AsList, Digest};
use super::list::List;
use super::plain::Plain;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::{Interpreter, Value};
use crate::platform::budget::{Computed, dispose};
use crate::platform::support::sort::try_sort;
use crate::theory::number::{RBig, UBig};
use crate::theory::short::Engine;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::sync::Arc;
use std::sync::OnceLock;

pub type Members = IndexSet<Value, FxBuildHasher>;
pub type Entries = IndexMap<Value, Value, FxBuildHasher>;

#[derive(Clone)]
pub struct Set {
    pub members: Members,
    listed: OnceLock<List>,
    packed: OnceLock<Option<Plain>>,
    pub(super) digest: Digest,
}

impl Set {
    pub fn value(members: Members) -> Value {
        Value::Set(Set { members, listed: OnceLock::new(), packed: OnceLock::new(), digest: Digest::default() }.into())
    }

    /// The set of distinct items that are in their listing order.
    pub fn of_listed(items: List) -> Value {
        Value::Set(
            Set {
                members: items.iter().cloned().collect(),
                listed: items.into(),
                packed: OnceLock::new(),
                digest: Digest::default(),
            }
            .into(),
        )
    }

    /// The same as bits, if it can be.
    pub fn packed(&self) -> Option<Plain> {
        let members = self.members.iter().map(|member| match member {
            Value::Set(_) => Value::Nothing,
            _ => member.packed_plainly().map_or(Value::Nothing, Plain::value),
        });
        *self.packed.get_or_init(|| (members.len() <= 64).then(|| Value::packed_set(members)?.as_plain())?)
    }

    /// `item in self`, for an integer, a string or a row where the first member is of its kind.
    pub fn plainly_contains(&self, item: &Value) -> Option<bool> {
        match (self.members.first()?, item) {
            (Value::Integer(_), Value::Integer(_)) | (Value::Text(_), Value::Text(_)) => {
                Some(self.members.contains(item))
            }
            (Value::List(_), Value::Row(row)) => Some(self.members.contains(&AsList(row))),
            _ => None,
        }
    }

    fn members_mut(&mut self) -> &mut Members {
        (self.listed, self.packed, self.digest) = Default::default();
        &mut self.members
    }

    pub fn remove(&mut self, unwanted: &Set) {
        // Members that tie are listed in the order of arrival, so only one that ties with none may fill a gap.
        let may_move = |member: &Value| match member {
            Value::List(list) => list.is_short_and_flat(),
            other => other.is_number() || matches!(other, Value::Text(_) | Value::Nimber(_)),
        };
        let members = self.members_mut();
        for member in &unwanted.members {
            let Some(index) = members.get_index_of(member) else { continue };
            if index + 1 < members.len() && !members.last().is_some_and(may_move) {
                return members.retain(|member| !unwanted.members.contains(member));
            }
            members.swap_remove_index(index);
        }
    }

    /// The members in the order in which they print and are visited.
    pub fn listed(&self, engine: &Engine) -> Computed<List> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed.clone());
        }
        let mut items: Vec<Value> = self.members.iter().cloned().collect();
        try_sort(&mut items, &mut |a, b| crate::language::eval::operators::listing_order(engine, a, b))?;
        Ok(self.listed.get_or_init(|| List::new(items)).clone())
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.members));
    }
}

#[derive(Clone)]
pub struct Map {
    entries: Entries,
    pub(super) digest: Digest,
}

impl Map {
    pub fn value(entries: Entries) -> Value {
        Value::Map(Map { entries, digest: Digest::default() }.into())
    }

    pub fn entries(&self) -> &Entries {
        &self.entries
    }

    /// What it has at an integer, a string or a row.
    #[inline]
    pub fn find(&self, key: &Value) -> Option<Option<&Value>> {
        match key {
            Value::Integer(_) | Value::Text(_) => Some(self.entries.get(key)),
            Value::Row(row) => Some(self.entries.get(&AsList(row))),
            _ => None,
        }
    }

    pub fn entries_mut(&mut self) -> &mut Entries {
        self.digest = Digest::default();
        &mut self.entries
    }

    pub fn pairs(&self) -> Value {
        self.entries.iter().map(|(key, value)| vec![key.clone(), value.clone()]).collect()
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.entries));
    }
}

/// A pass over a collection.
pub enum Items {
    Integers {
        next: i64,
        step: i64,
        left: u64,
    },
    Numbers {
        next: RBig,
        step: RBig,
        left: u64,
    },
    /// What is [walkable](Value::is_walkable), and its cursor.
    Listed(Value, usize),
}

impl Items {
    /// For bounds and step below 2^62 in size.
    #[inline]
    pub fn integers(first: i64, last: i64, step: i64) -> Items {
        let empty = if step > 0 { last < first } else { last > first };
        Items::Integers {
            next: first,
            step,
            left: if empty { 0 } else { last.abs_diff(first) / step.unsigned_abs() + 1 },
        }
    }
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Items::Integers { next, step, left } => {
                *left = left.checked_sub(1)?;
                *next += *step;
                Some(Value::Integer(*next - *step))
            }
            Items::Numbers { next, step, left } => {
                *left = left.checked_sub(1)?;
                let after = &*next + &*step;
                Some(std::mem::replace(next, after).into())
            }
            Items::Listed(list, cursor) => list.next_item(cursor),
        }
    }
}

/// How many items a string or collection has.
pub fn length(value: &Value) -> Option<UBig> {
    if let Value::Range(range) = value { Some(range.count.clone()) } else { small_length(value).map(UBig::from) }
}

/// The same for all but a general range.
#[inline(always)]
pub fn small_length(value: &Value) -> Option<usize> {
    Some(match value {
        Value::Text(text) => text.characters(),
        Value::Sorted(members) => members.len(),
        Value::NaturalSet(bits) | Value::CellSet(bits) => bits.count_ones() as usize,
        &Value::Interval(first, last) => {
            if last < first {
                0
            } else {
                (last.abs_diff(first) as usize).checked_add(1)?
            }
        }
        Value::Set(set) => set.members.len(),
        Value::Map(map) => map.entries.len(),
        Value::Object(object) => object.members()?.len(),
        _ => value.list_length()?,
    })
}

impl Interpreter {
    pub fn iterate(&self, value: &Value) -> Run<Items> {
        match value {
            Value::Range(range) => Ok(range.iterate()),
            _ if value.is_walkable() => Ok(Items::Listed(value.copy(), 0)),
            other => Ok(Items::Listed(Value::List(self.items(other)?), 0)),
        }
    }

    /// A collection in a form that can be [walked](Value::walk), with room left for as many items again.
    #[inline]
    pub fn walkable<'a>(&self, value: &'a Value) -> Run<Cow<'a, Value>> {
        let items =
            if value.is_walkable() { Cow::Borrowed(value) } else { Cow::Owned(Value::List(self.items(value)?)) };
        self.reserve_values(small_length(&items).unwrap_or(usize::MAX))?;
        Ok(items)
    }

    /// The items of a collection or the characters of a string, as a list.
    pub fn items(&self, value: &Value) -> Run<List> {
        let items = match value {
            Value::List(list) | Value::Sorted(list) => return Ok(list.clone()),
            _ if value.is_walkable() => {
                let count = small_length(value).unwrap_or(usize::MAX);
                self.reserve_values(count)?;
                let mut items = super::list::Values::with_capacity(count);
                value.walk().try_for_each(|item| self.engine.budget.tick().map(|()| items.push(item)))?;
                return Ok(List::new(items));
            }
            Value::Set(set) => return Ok(set.listed(&self.engine)?),
            Value::Map(map) => map.entries.keys().cloned().collect(),
            Value::Object(object) if let Some(members) = object.members() => members.to_vec(),
            Value::Text(text) => {
                self.reserve_values(text.characters())?;
                // Equal characters share one string, so a long text takes no more than its list.
                let (mut items, mut strings) =
                    (Vec::with_capacity(text.characters()), FxHashMap::<char, Value>::default());
                for character in text.as_str().chars() {
                    self.engine.budget.tick()?;
                    items.push(match character.is_ascii() {
                        true => character.into(),
                        false => strings.entry(character).or_insert_with(|| character.into()).clone(),
                    });
                }
                items
            }
            Value::Range(range) => {
                let count = usize::try_from(&range.count).unwrap_or(usize::MAX);
                self.reserve_values(count)?;
                let mut items = Vec::with_capacity(count);
                for item in range.iterate() {
                    self.handle(&item)?;
                    items.push(item);
                }
                items
            }
            number if number.is_number() => {
                return fail_with_help(
                    "expected a list, set, range or string, not a number",
                    "the numbers up to n are `1..n`",
                );
            }
            other => return fail(format!("expected a list, set, range or string, not {}", other.described())),
        };
        Ok(List::new(items))
    }

    /// Makes `set` the union of the two. Whatever shares it keeps the old one, and so does `set` after an error.
    pub fn add_members(&self, set: &mut Arc<Set>, more: &Set) -> Computed<()> {
        more.members.iter().try_for_each(|member| self.handle(member))?;
        let total = set.members.len() + more.members.len();
        if Arc::strong_count(set) > 1 || total > set.members.capacity() {
            self.engine.budget.spend(total as _)?;
            self.reserve_values(4 * total)?;
        }
        Arc::make_mut(set).members_mut().extend(more.members.iter().cloned());
        Ok(())
    }

    pub fn set_of(&self, items: impl IntoIterator<Item = Value>) -> Run<Value> {
        let mut members = Members::default();
        for item in items {
            if members.len() == members.capacity() {
                self.reserve_values(4 * members.len())?;
            }
            self.handle(&item)?;
            members.insert(self.unevaluated(item));
        }
        Ok(Set::value(members))
    }
}
