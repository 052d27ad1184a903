//! Lists of any values. One is shared until it is changed, and changed in place if nothing else holds it.

use super::Value;
use super::identity::Digest;
use super::plain::Plain;
use super::spares::Spares;
use crate::platform::budget::{Budget, Computed, dispose};
use smallvec::SmallVec;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;
use triomphe::{Arc, UniqueArc};

pub type Values = SmallVec<[Value; 4]>;

/// What may be among a list's items, as bits: with counted references; packed; and with functions.
const COUNTED: u8 = 2;
const PACKED: u8 = 4;
const NESTED: u8 = 8;

#[derive(Clone, Default)]
pub struct List(Arc<Contents>);

#[derive(Default)]
struct Contents {
    items: Values,
    /// So many places at the front are vacant, which lets a queue lose its head without moving the rest.
    start: usize,
    holds: u8,
    digest: Digest,
    /// Once it has been needed: the same list with no packed item, or if it has none, with as many as can be.
    twin: OnceLock<List>,
}

const LARGEST_SPARE: usize = 64;

thread_local! {
    /// Their items are plain, and they have no twins.
    static SPARES: Spares<Contents> = const { Spares::new() };
}

#[inline(always)]
fn traits(item: &Value) -> u8 {
    match item.is_plain() {
        true => {
            if item.is_plain_and_packed() {
                PACKED
            } else {
                0
            }
        }
        false if item.is_text() => COUNTED,
        false => COUNTED | NESTED | if item.is_packed() { PACKED } else { 0 },
    }
}

/// Copies of two runs of items, among which are only such things.
#[inline(always)]
fn copies(first: &[Value], second: &[Value], holds: u8) -> Values {
    let count = first.len() + second.len();
    if holds & COUNTED != 0 || count <= 4 {
        let mut all = Values::with_capacity(count);
        [first, second].into_iter().for_each(|items| all.extend(items.iter().map(Value::copy)));
        return all;
    }
    let (mut all, copy) =
        (Vec::with_capacity(count), |item: &Value| item.as_plain().unwrap_or(Plain::integer(0)).value());
    [first, second].into_iter().for_each(|items| all.extend(items.iter().map(copy)));
    Values::from_vec(all)
}

impl Contents {
    #[inline(always)]
    fn with_room(room: usize) -> UniqueArc<Contents> {
        let mut empty = Spares::take(&SPARES).unwrap_or_else(|| UniqueArc::new(Contents::default()));
        let Contents { items, start, holds, digest, .. } = &mut *empty;
        std::mem::forget(items.drain(..));
        (*start, *holds, *digest) = Default::default();
        // A list may be kept for long, so it gets no great surplus.
        if room > items.capacity() || items.spilled() && items.capacity() > 2 * room {
            *items = Values::with_capacity(room);
        }
        empty
    }

    /// It goes straight to its place, since moving it soon after it was written would stall the processor.
    #[inline(always)]
    fn push_plain(&mut self, item: Plain) {
        self.holds |= if ManuallyDrop::new(item.value()).is_plain_and_packed() { PACKED } else { 0 };
        self.items.push(Value::Unset);
        self.items.last_mut().into_iter().for_each(|place| place.overwrite(item));
    }

    #[inline]
    fn new(items: Values, holds: u8) -> Contents {
        Contents { items, start: 0, holds, digest: Digest::default(), twin: OnceLock::new() }
    }
}

impl Clone for Contents {
    fn clone(&self) -> Contents {
        Contents::new(copies(&self.items[self.start..], &[], self.holds), self.holds)
    }
}

impl Drop for Contents {
    #[inline]
    fn drop(&mut self) {
        if self.holds & COUNTED == 0 {
            std::mem::forget(self.items.drain(..));
        } else if self.holds & NESTED != 0 {
            dispose((std::mem::take(&mut self.items), self.twin.take()));
        }
    }
}

impl List {
    #[inline]
    pub fn new(items: impl Into<Values>) -> List {
        let items = items.into();
        let holds = items.iter().fold(0, |holds, item| holds | traits(item));
        List(Arc::new(Contents::new(items, holds)))
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        !self.0.is_unique()
    }

    #[inline(always)]
    pub(super) fn release(self) {
        if self.0.holds & COUNTED == 0 && self.0.items.capacity() <= LARGEST_SPARE && self.0.twin.get().is_none() {
            Spares::keep(&SPARES, self.0)
        } else {
            drop(Arc::try_unwrap(self.0))
        }
    }

    /// A copy of some of its items.
    #[inline]
    pub fn part(&self, range: std::ops::Range<usize>) -> List {
        List(Arc::new(Contents::new(copies(&self[range], &[], self.0.holds), self.0.holds)))
    }

    /// The list of some plain values.
    #[inline(always)]
    pub fn of_plain(items: impl Iterator<Item = Plain>) -> List {
        List::with_room(items.size_hint().0, items)
    }

    #[inline(always)]
    pub fn with_room(room: usize, items: impl Iterator<Item = Plain>) -> List {
        let mut list = Contents::with_room(room);
        for item in items {
            list.push_plain(item);
        }
        List(list.shareable())
    }

    /// For ASCII.
    pub fn of_characters(bytes: &[u8]) -> List {
        let mut list = Contents::with_room(bytes.len());
        list.items.extend(bytes.iter().map(|&byte| Plain::text(byte.into(), 1, 0).value()));
        List(list.shareable())
    }

    pub fn address(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }

    pub(super) fn digest(&self) -> &Digest {
        &self.0.digest
    }

    /// Whether it certainly holds no collection, function, position or object.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.0.holds & NESTED == 0
    }

    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.0.holds & PACKED != 0
    }

    pub(crate) fn twin(&self) -> &OnceLock<List> {
        &self.0.twin
    }

    /// Its items, for a change that may bring in such things.
    #[inline(always)]
    fn edit(&mut self, more: u8) -> &mut Contents {
        if self.is_shared() {
            self.unshare();
        }
        let contents = Arc::get_mut(&mut self.0).expect("nothing else holds it");
        if contents.holds & (PACKED | NESTED) != 0 {
            contents.twin.take();
        }
        (contents.digest, contents.holds) = (Digest::default(), contents.holds | more);
        contents
    }

    #[inline(never)]
    fn unshare(&mut self) {
        Arc::make_mut(&mut self.0);
    }

    /// The place of an item, for any value that is not packed.
    pub fn item_mut(&mut self, at: usize) -> &mut Value {
        let contents = self.edit(COUNTED | NESTED);
        &mut contents.items[contents.start + at]
    }

    #[inline]
    pub fn set(&mut self, at: usize, item: Value) {
        let contents = self.edit(traits(&item));
        contents.items[contents.start + at].set(item);
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value, budget: &Budget) -> Computed<()> {
        self.extend_plainly(1, std::iter::empty(), budget).map(|()| self.push_within_room(item))
    }

    #[inline(always)]
    pub(super) fn push_within_room(&mut self, item: Value) {
        self.edit(traits(&item)).items.push(item);
    }

    /// Adds plain items, of which there are so many.
    #[inline(always)]
    pub fn extend_plainly(&mut self, count: usize, more: impl Iterator<Item = Plain>, budget: &Budget) -> Computed<()> {
        budget.reserve(if self.is_shared() { size_of_val(&self[..]) } else { 0 })?;
        let contents = self.edit(0);
        if contents.items.len() + count > contents.items.capacity() {
            budget.reserve(size_of_val(&contents.items[..]))?;
            contents.items.reserve(count.max(contents.items.len()).max(12));
        }
        for item in more {
            contents.push_plain(item);
        }
        Ok(())
    }

    pub fn append(&mut self, more: &List, budget: &Budget) -> Computed<()> {
        let holds = self.0.holds | more.0.holds;
        if self.is_shared() || self.len() <= more.len() {
            budget.reserve(size_of_val(&self[..]) + size_of_val(&more[..]))?;
            *self = List(Arc::new(Contents::new(copies(self, more, holds), holds)));
            return Ok(());
        }
        budget.reserve_growth(self.0.items.len(), self.0.items.capacity(), more.len(), size_of::<Value>())?;
        self.edit(holds).items.extend(more.iter().map(Value::copy));
        Ok(())
    }

    /// Drops the items outside `range`, counted from 0, in amortised time proportional to their number.
    pub fn keep(&mut self, range: std::ops::Range<usize>) {
        let Contents { items, start, .. } = self.edit(0);
        items.truncate(*start + range.end);
        items[*start..][..range.start].fill(Value::Integer(0));
        *start += range.start;
        if *start > range.len() {
            items.drain(..std::mem::take(start));
        }
        if items.capacity() > 4 * items.len() {
            items.shrink_to_fit();
        }
    }

    pub(super) fn is_short_and_flat(&self) -> bool {
        self.len() <= 64 && self.iter().all(|item| matches!(item, Value::Integer(_) | Value::Text(_)))
    }
}

impl std::ops::Deref for List {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        &self.0.items[self.0.start..]
    }
}

impl FromIterator<Value> for List {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        let items = items.into_iter();
        let (mut values, mut holds) = (Values::with_capacity(items.size_hint().0), 0);
        for item in items {
            holds |= traits(&item);
            values.push(item);
        }
        List(Arc::new(Contents::new(values, holds)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_in_a_reused_block_has_nothing_of_the_last() {
        for (old, new) in itertools::iproduct!([2, 4, 9, 40, 200], [0, 1, 5, 30]) {
            let mut last = List::of_plain((1..=old).map(Plain::cells));
            last.keep(1..old as usize);
            last.release();
            let list = List::of_characters(&vec![b'x'; new]);
            assert!(list.len() == new && list.iter().all(|item| *item == "x".into()) && !list.is_packed());
            assert!(list.0.items.capacity() <= (2 * new).max(4));
            list.release();
        }
    }
}
