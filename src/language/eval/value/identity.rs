//! Two strengths of equality. Sets and maps go by *sameness*. Whatever remembers results goes by *identity*, since a
//! script can tell some same values apart: `nim(1, 2)` from `nim(2, 1)`, or two maps by the order of their keys.
//!
//! Collections may nest to any depth and share parts, so nothing here recurses on them or visits a part twice.

use super::Value;
use super::inline::Inline;
use super::packed::of_byte;
use super::text::Text;
use crate::platform::budget::with_stack;
use crate::platform::support::hashing::{Identity, hash_words};
use crate::search::Position;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    Identical,
}

/// A number that any thread may work out, and that each would find the same or equally good.
#[derive(Default)]
pub struct Note(AtomicU64);

impl Note {
    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline]
    pub fn set(&self, number: u64) {
        self.0.store(number, Relaxed);
    }
}

impl Clone for Note {
    fn clone(&self) -> Note {
        Note(self.get().into())
    }
}

/// What is known of the contents of a string or a collection.
#[derive(Clone, Default)]
pub struct Digest {
    /// Zero until it is worked out.
    hash: Note,
    /// For each [`Likeness`], a number shared by those that have been found alike, or zero.
    classes: [Note; 2],
}

/// Bits of a hash: it has been worked out; and something the same might not be identical.
const KNOWN: u64 = 1;
const HAS_VARIANTS: u64 = 2;
/// A shorter string is compared again sooner than looked up.
const LONG_TEXT: usize = 1024;
/// How many parts [`variant`] looks at.
const PARTS_SAMPLED: usize = 64;

impl Digest {
    /// Whether two strings are the same, by `compare` unless that is known.
    pub(super) fn are_same(&self, other: &Digest, length: usize, compare: impl Fn() -> bool) -> bool {
        if length <= LONG_TEXT {
            return compare();
        }
        self.verdict(other, Likeness::Same)
            .unwrap_or_else(|| compare().then(|| self.join(other, Likeness::Same)).is_some())
    }

    fn verdict(&self, other: &Digest, likeness: Likeness) -> Option<bool> {
        let (mine, theirs) = (self.hash.get(), other.hash.get());
        if mine != theirs && mine != 0 && theirs != 0 {
            return Some(false);
        }
        let class = self.classes[likeness as usize].get();
        (class != 0 && class == other.classes[likeness as usize].get()).then_some(true)
    }

    /// Always keeping the lesser of two numbers makes a whole class settle on one.
    fn join(&self, other: &Digest, likeness: Likeness) {
        static NEXT_CLASS: AtomicU64 = AtomicU64::new(1);
        let cells = [self, other].map(|digest| &digest.classes[likeness as usize]);
        let known = cells.iter().map(|cell| cell.get()).filter(|&class| class != 0).min();
        let class = known.unwrap_or_else(|| NEXT_CLASS.fetch_add(1, Relaxed));
        cells.iter().for_each(|cell| cell.set(class));
    }
}

fn in_order<T: Hash>(items: impl ExactSizeIterator<Item = T>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write_usize(items.len());
    items.for_each(|item| item.hash(&mut hasher));
    hasher.finish()
}

/// Finds a row among the general lists in a set or a map.
pub struct AsList<'a>(pub &'a Inline);

impl Hash for AsList<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (in_order(self.0.bytes().iter().map(|&byte| of_byte(byte))) & !HAS_VARIANTS | KNOWN).hash(state);
    }
}

impl indexmap::Equivalent<Value> for AsList<'_> {
    fn equivalent(&self, key: &Value) -> bool {
        let is_it = |(item, &byte): (&Value, &u8)| matches!(*item, Value::Integer(n) if n == of_byte(byte));
        matches!(key, Value::List(list) if list.len() == self.0.len() && list.iter().zip(self.0.bytes()).all(is_it))
    }
}

/// A hash that does not depend on the order of the items.
fn unordered<T: Hash>(items: impl Iterator<Item = T>) -> u64 {
    items.map(|item| hash_words(&[FxBuildHasher.hash_one(item)])).fold(0, u64::wrapping_add)
}

impl Value {
    #[inline]
    fn contents(&self) -> Option<&Digest> {
        match self {
            Value::Text(Text::Long(long)) => Some(&long.digest),
            Value::List(list) => Some(list.digest()),
            Value::Set(set) => Some(&set.digest),
            Value::Map(map) => Some(&map.digest),
            _ => None,
        }
    }

    /// A collection's items in their order of arrival, with each key of a map before its value.
    #[inline]
    pub fn part(&self, index: usize) -> Option<&Value> {
        match self {
            Value::List(list) => list.get(index),
            Value::Set(set) => set.members.get_index(index),
            Value::Map(map) => map.entries().get_index(index / 2).map(|(key, item)| [key, item][index % 2]),
            _ => None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        (0..).map_while(|index| self.part(index))
    }

    /// The hash of a string or a collection.
    #[inline]
    fn settled(&self, digest: &Digest) -> u64 {
        if digest.hash.get() == 0 {
            self.settle();
        }
        digest.hash.get()
    }

    fn settle(&self) {
        let mut pending: SmallVec<[(&Value, usize); 8]> = smallvec![(self, 0)];
        while let Some((value, next)) = pending.last_mut() {
            let value = *value;
            if let Some(part) = value.part(*next).filter(|_| !matches!(value, Value::List(list) if list.is_flat())) {
                *next += 1;
                if part.contents().is_some_and(|digest| digest.hash.get() == 0) {
                    pending.push((part, 0));
                }
                continue;
            }
            let (hash, has_variants) = match value {
                Value::Text(text) => (FxBuildHasher.hash_one(text.as_str()), false),
                Value::Set(set) => (unordered(set.members.iter()), set.members.iter().any(Value::has_variants)),
                Value::Map(map) => (unordered(map.entries().iter()), true),
                _ => (in_order(value.as_slice().iter()), value.as_slice().iter().any(Value::has_variants)),
            };
            let flags = if has_variants { KNOWN | HAS_VARIANTS } else { KNOWN };
            value.contents().inspect(|digest| digest.hash.set(hash & !HAS_VARIANTS | flags));
            pending.pop();
        }
    }

    /// False if all that is the same is identical. A set lists values with no order, such as ranges, as they came.
    #[inline]
    pub fn has_variants(&self) -> bool {
        match self {
            Value::List(list) => self.settled(list.digest()) & HAS_VARIANTS != 0,
            Value::Set(set) => self.settled(&set.digest) & HAS_VARIANTS != 0,
            Value::Map(_) | Value::Position(_) | Value::Object(_) => true,
            Value::Range(_) | Value::Function(_) | Value::Builtin(_) => true,
            _ => false,
        }
    }

    /// Whether no script can tell the two apart.
    #[inline]
    pub fn is_identical(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Integer(a), Value::Integer(b)) => a == b,
            (Value::Graph(a), Value::Graph(b)) => a == b,
            _ => alike(self, other, Likeness::Identical),
        }
    }
}

#[inline]
pub fn are_identical(mine: &[Value], theirs: &[Value]) -> bool {
    mine.len() == theirs.len() && mine.iter().zip(theirs).all(|(a, b)| a.is_identical(b))
}

/// A hash that mostly differs between same values that are not identical. It is zero only if there can be none such.
#[inline]
pub fn variant(values: &[Value]) -> u64 {
    let is_settled = |value: &Value| !value.has_variants() || value.kind().spelling() == Some("");
    if values.iter().all(is_settled) { 0 } else { sampled(values) | 1 }
}

fn sampled(values: &[Value]) -> u64 {
    let mut seen: SmallVec<[&Value; PARTS_SAMPLED]> = values.iter().take(PARTS_SAMPLED).collect();
    let (mut hash, mut next) = (0, 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        hash = hash_words(&[hash, FxBuildHasher.hash_one(value)]);
        if let Value::Position(position) = value {
            let summands = position.summands().iter().take(PARTS_SAMPLED);
            hash =
                summands.fold(hash, |hash, summand| hash_words(&[hash, Position::digest(summand), summand.variant()]));
        } else if value.has_variants() {
            seen.extend(value.parts().take(PARTS_SAMPLED - seen.len()));
        }
    }
    hash
}

fn alike(a: &Value, b: &Value, likeness: Likeness) -> bool {
    let mut open: SmallVec<[(&Value, &Value, Likeness, usize); 4]> = SmallVec::new();
    let mut pair = Some((a, b, likeness));
    loop {
        if let Some((a, b, likeness)) = pair.take() {
            let likeness = if likeness == Likeness::Identical && a.has_variants() { likeness } else { Likeness::Same };
            match at_a_glance(a, b, likeness) {
                Some(false) => return false,
                Some(true) => {}
                None => open.push((a, b, likeness, 0)),
            }
        }
        let Some((a, b, likeness, next)) = open.last_mut() else { return true };
        if let Some(mine) = a.part(*next) {
            let place = if *likeness == Likeness::Same { counterpart(a, b, *next) } else { Some(*next) };
            let Some(theirs) = place.and_then(|place| b.part(place)) else { return false };
            pair = Some((mine, theirs, *likeness));
            *next += 1;
        } else {
            a.contents().zip(b.contents()).inspect(|(mine, theirs)| mine.join(theirs, *likeness));
            open.pop();
        }
    }
}

/// The answer, unless the two are collections of one size whose parts must be compared.
#[inline]
fn at_a_glance(a: &Value, b: &Value, likeness: Likeness) -> Option<bool> {
    let collections = |mine: &Digest, theirs: &Digest, sizes: [usize; 2]| match () {
        () if std::ptr::eq(mine, theirs) => Some(true),
        () if sizes[0] != sizes[1] => Some(false),
        () => mine.verdict(theirs, likeness),
    };
    let is_loose = likeness == Likeness::Same;
    Some(match (a, b) {
        (Value::List(a), Value::List(b)) if is_loose && a.is_short_and_flat() => a[..] == b[..],
        (Value::List(a), Value::List(b)) => collections(a.digest(), b.digest(), [a.len(), b.len()])?,
        (Value::Set(a), Value::Set(b)) => collections(&a.digest, &b.digest, [a.members.len(), b.members.len()])?,
        (Value::Map(a), Value::Map(b)) => collections(&a.digest, &b.digest, [a.entries().len(), b.entries().len()])?,
        (Value::Position(p), Value::Position(q)) if !is_loose => p.shown() == q.shown() && p.is_identical(q),
        (Value::Object(x), Value::Object(y)) if !is_loose => {
            Arc::ptr_eq(x, y) || x.spelling().is_some_and(|spelling| y.spelling() == Some(spelling)) && a == b
        }
        (Value::List(_) | Value::Set(_) | Value::Map(_), _) => false,
        _ => a == b,
    })
}

/// Stands for any member with the hash of `value`, other than `except`. Finding one compares no parts.
struct Lookalike<'a> {
    value: &'a Value,
    except: Option<&'a Value>,
}

impl Hash for Lookalike<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl indexmap::Equivalent<Value> for Lookalike<'_> {
    fn equivalent(&self, member: &Value) -> bool {
        FxBuildHasher.hash_one(member) == FxBuildHasher.hash_one(self.value)
            && self.except.is_none_or(|except| !std::ptr::eq(except, member))
    }
}

/// Which part of `b` is the only one that can be the same as that part of `a`.
fn counterpart(a: &Value, b: &Value, index: usize) -> Option<usize> {
    let stride = match b {
        Value::Set(_) => 1,
        Value::Map(_) => 2,
        _ => return Some(index),
    };
    let value = a.part(index - index % stride)?;
    let find = |except| match b {
        Value::Set(set) => set.members.get_index_of(&Lookalike { value, except }),
        Value::Map(map) => map.entries().get_index_of(&Lookalike { value, except }),
        _ => None,
    };
    let first = find(None)?;
    let found = match (find(b.part(first * stride)), b) {
        (Some(_), Value::Set(set)) => with_stack(|| set.members.get_index_of(value))?,
        (Some(_), Value::Map(map)) => with_stack(|| map.entries().get_index_of(value))?,
        _ => first,
    };
    Some(found * stride + index % stride)
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Integer(a), Value::Integer(b)) => a == b,
            (Value::Nothing, Value::Nothing) | (Value::Unset, Value::Unset) => true,
            (Value::Truth(a), Value::Truth(b)) => a == b,
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Nimber(a), Value::Nimber(b)) => a == b,
            (Value::BigNimber(a), Value::BigNimber(b)) => a == b,
            (Value::Game(a), Value::Game(b)) => a == b,
            (Value::Outcome(a), Value::Outcome(b)) => a == b,
            (Value::Player(a), Value::Player(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Graph(a), Value::Graph(b)) => a == b,
            (Value::List(_) | Value::Set(_) | Value::Map(_), _) => alike(self, other, Likeness::Same),
            (Value::Range(a), Value::Range(b)) => a == b,
            (Value::Function(a), Value::Function(b)) => Arc::ptr_eq(a, b),
            (Value::Builtin(a), Value::Builtin(b)) => a.name == b.name,
            (Value::Position(a), Value::Position(b)) => a == b,
            (Value::Object(a), Value::Object(b)) => with_stack(|| Identity::same(&***a, &***b as &dyn std::any::Any)),
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Integer(n) => n.hash(state),
            Value::Truth(truth) => truth.hash(state),
            Value::Number(x) => x.hash(state),
            Value::Nimber(star) => (!star).hash(state),
            Value::BigNimber(star) => star.hash(state),
            Value::Game(game) => game.hash(state),
            Value::Outcome(outcome) => outcome.hash(state),
            Value::Player(player) => player.hash(state),
            Value::Text(Text::Long(long)) => self.settled(&long.digest).hash(state),
            Value::Text(text) => text.as_bytes().hash(state),
            Value::Graph(graph) => graph.graph().hash(state),
            Value::List(list) => self.settled(list.digest()).hash(state),
            Value::Range(range) => range.hash(state),
            Value::Set(set) => self.settled(&set.digest).hash(state),
            Value::Map(map) => self.settled(&map.digest).hash(state),
            Value::Function(closure) => Arc::as_ptr(closure).hash(state),
            Value::Builtin(builtin) => builtin.name.hash(state),
            Value::Position(position) => position.hash(state),
            Value::Object(object) => with_stack(|| Identity::digest(&***object)).hash(state),
            _ => {}
        }
    }
}
