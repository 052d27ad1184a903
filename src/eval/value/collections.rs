//! Strings, lists, sets and maps.

use super::likeness::{Digest, Note};
use crate::budget::{Budget, Computed, dispose};
use crate::eval::failure::{Run, fail, fail_with_help};
use crate::eval::{Interpreter, Value};
use crate::number::{RBig, UBig};
use crate::support::sort::try_sort;
use crate::theory::short::Engine;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Arc;
use std::sync::{LazyLock, OnceLock};

pub type Members = IndexSet<Value, FxBuildHasher>;
pub type Entries = IndexMap<Value, Value, FxBuildHasher>;

#[derive(Clone)]
pub struct Text {
    text: String,
    characters: usize,
    pub(super) digest: Digest,
    /// Its number of columns, once it has been found to be a tidy board, and else zero.
    pub columns: Note,
}

impl Text {
    pub fn new(text: String) -> Text {
        Text { characters: text.chars().count(), text, digest: Digest::default(), columns: Note::default() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn characters(&self) -> usize {
        self.characters
    }

    pub fn append(&mut self, more: &Text, budget: &Budget) -> Computed<()> {
        budget.reserve_growth(self.text.len(), self.text.capacity(), more.text.len(), 1)?;
        self.text.push_str(&more.text);
        self.characters += more.characters;
        (self.digest, self.columns) = Default::default();
        Ok(())
    }

    /// Replaces one ASCII character by another.
    pub fn replace_byte(&mut self, at: usize, byte: u8) {
        self.text.replace_range(at..=at, char::from(byte).encode_utf8(&mut [0; 4]));
        (self.digest, self.columns) = Default::default();
    }

    /// The characters in `range`, counted from 0.
    pub fn part(&self, range: std::ops::Range<usize>) -> Value {
        if self.characters == self.text.len() {
            if range.len() == 1 {
                char::from(self.text.as_bytes()[range.start]).into()
            } else {
                self.text[range].into()
            }
        } else {
            self.text.chars().skip(range.start).take(range.len()).collect::<String>().into()
        }
    }
}

impl From<char> for Value {
    /// Rules take strings apart all the time, so each ASCII character has one string that all share.
    #[inline]
    fn from(character: char) -> Value {
        static ASCII: LazyLock<[Arc<Text>; 128]> =
            LazyLock::new(|| std::array::from_fn(|byte| Text::new(char::from(byte as u8).into()).into()));
        ASCII.get(character as usize).map_or_else(|| String::from(character).into(), |text| Value::Text(text.clone()))
    }
}

#[derive(Clone, Default)]
pub struct List {
    items: Vec<Value>,
    /// So many places at the front are vacant, which lets a queue lose its head without moving the rest.
    start: usize,
    pub(super) digest: Digest,
}

impl List {
    pub fn new(items: Vec<Value>) -> List {
        List { items, start: 0, digest: Digest::default() }
    }

    pub fn as_mut_slice(&mut self) -> &mut [Value] {
        self.digest = Digest::default();
        &mut self.items[self.start..]
    }

    pub fn append(&mut self, more: &[Value], budget: &Budget) -> Computed<()> {
        budget.reserve_growth(self.items.len(), self.items.capacity(), more.len(), size_of::<Value>())?;
        self.digest = Digest::default();
        self.items.extend_from_slice(more);
        Ok(())
    }

    /// Drops the items outside `range`, counted from 0, in amortised time proportional to their number.
    pub fn keep(&mut self, range: std::ops::Range<usize>) {
        self.items.truncate(self.start + range.end);
        self.as_mut_slice()[..range.start].fill(Value::Nothing);
        self.start += range.start;
        if self.start > range.len() {
            self.items.drain(..std::mem::take(&mut self.start));
        }
        if self.items.capacity() > 4 * self.items.len() {
            self.items.shrink_to(2 * self.items.len());
        }
    }

    pub(super) fn is_short_and_flat(&self) -> bool {
        self.len() <= 64 && self.iter().all(|item| matches!(item, Value::Integer(_) | Value::Text(_)))
    }
}

impl std::ops::Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items[self.start..]
    }
}

impl Drop for List {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.items));
    }
}

#[derive(Clone)]
pub struct Set {
    pub members: Members,
    listed: OnceLock<Arc<List>>,
    pub(super) digest: Digest,
}

impl Set {
    pub fn value(members: Members) -> Value {
        Value::Set(Set { members, listed: OnceLock::new(), digest: Digest::default() }.into())
    }

    fn members_mut(&mut self) -> &mut Members {
        (self.listed, self.digest) = Default::default();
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
    pub fn listed(&self, engine: &Engine) -> Computed<Arc<List>> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed.clone());
        }
        let mut items: Vec<Value> = self.members.iter().cloned().collect();
        try_sort(&mut items, &mut |a, b| crate::eval::operators::listing_order(engine, a, b))?;
        Ok(self.listed.get_or_init(|| List::new(items).into()).clone())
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
    Integers { next: i64, step: i64, left: u64 },
    Numbers { next: RBig, step: RBig, left: u64 },
    Listed { list: Arc<List>, index: usize },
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
            Items::Listed { list, index } => {
                *index += 1;
                list.get(*index - 1).cloned()
            }
        }
    }
}

/// How many items a string or collection has.
pub fn length(value: &Value) -> Option<UBig> {
    Some(match value {
        Value::Text(text) => text.characters.into(),
        Value::List(list) => list.len().into(),
        Value::Range(range) => range.count.clone(),
        Value::Set(set) => set.members.len().into(),
        Value::Map(map) => map.entries.len().into(),
        Value::Object(object) => object.members()?.len().into(),
        _ => return None,
    })
}

impl Interpreter {
    pub fn iterate(&self, value: &Value) -> Run<Items> {
        match value {
            Value::Range(range) => Ok(range.iterate()),
            other => Ok(Items::Listed { list: self.items(other)?, index: 0 }),
        }
    }

    /// The items of a collection or the characters of a string, as a list.
    pub fn items(&self, value: &Value) -> Run<Arc<List>> {
        let items = match value {
            Value::List(list) => return Ok(list.clone()),
            Value::Set(set) => return Ok(set.listed(&self.engine)?),
            Value::Map(map) => map.entries.keys().cloned().collect(),
            Value::Object(object) if let Some(members) = object.members() => members.to_vec(),
            Value::Text(text) => {
                self.reserve_values(text.characters)?;
                // Equal characters share one string, so a long text takes no more than its list.
                let (mut items, mut strings) =
                    (Vec::with_capacity(text.characters), FxHashMap::<char, Value>::default());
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
        Ok(List::new(items).into())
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
            members.insert(if let Value::Position(position, _) = item { self.written(position) } else { item });
        }
        Ok(Set::value(members))
    }
}
