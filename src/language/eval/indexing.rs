//! Reading and replacing parts of collections. Indices count from 1, or from -1 at the end.

use super::failure::{Run, fail, fail_with_help};
use super::value::collections::{length, small_length};
use super::value::inline::Inline;
use super::value::range::{Range, range};
use super::{Interpreter, Value, display};
use crate::platform::budget::Budget;
use crate::theory::number::{IBig, RBig, UBig, rational};
use dashu_base::BitTest;
use std::sync::Arc;

const FROM_ONE: &str = "indices count from 1: the first item is `xs[1]`, and the last `xs[-1]`";

/// The offset from 0 that an index stands for.
fn offset(index: &Value, length: &UBig) -> Run<UBig> {
    let Some(index) = index.as_integer() else {
        return fail(format!("an index must be an integer or a range, not {}", index.described()));
    };
    if index.is_zero() {
        return fail_with_help("there is no item 0", FROM_ONE);
    }
    let offset = if index < IBig::ZERO { &index + length } else { &index - 1 };
    match UBig::try_from(offset) {
        Ok(offset) if offset < *length => Ok(offset),
        _ if index.bit_len().max(length.bit_len()) > 256 => fail_with_help("there is no such item", FROM_ONE),
        _ => fail_with_help(format!("there is no item {index}, since the length is {length}"), FROM_ONE),
    }
}

#[inline]
pub(super) fn small_offset(index: &Value, length: usize) -> Run<usize> {
    match index {
        Value::Integer(index) if (1..=length as i64).contains(index) => Ok(*index as usize - 1),
        Value::Integer(index) if (-(length as i64)..0).contains(index) => Ok((length as i64 + index) as usize),
        _ => Ok(usize::try_from(offset(index, &length.into())?).unwrap_or_default()),
    }
}

/// The indices that a slice picks, with what lies past the end left out, as in Python.
fn picked(budget: &Budget, slice: &Range, length: &UBig) -> Run<Range> {
    let mut picked = slice.clone();
    if !(slice.first.is_int() && slice.last.is_int() && slice.step.is_int()) {
        return fail("a slice needs integers");
    }
    if slice.count.is_zero() {
        return Ok(picked);
    }
    let length = RBig::from(length.clone());
    let (low, high) = if slice.step > RBig::ZERO {
        (&mut picked.first, &mut picked.last)
    } else {
        (&mut picked.last, &mut picked.first)
    };
    if *high < RBig::ZERO {
        (*low, *high) = ((&*low + &length + RBig::ONE).max(RBig::ONE), &*high + &length + RBig::ONE);
    } else if *low <= RBig::ZERO {
        return fail_with_help("there is no item 0", FROM_ONE);
    }
    *high = high.clone().min(length);
    Ok(Range::new(budget, picked.first, picked.last, picked.step)?)
}

/// The offset of the first of the picked indices, and how many they are.
fn start_and_count(picked: &Range) -> (usize, usize) {
    let count = usize::try_from(&picked.count).unwrap_or_default();
    (if count == 0 { 0 } else { usize::try_from(picked.first.numerator()).unwrap_or(1) - 1 }, count)
}

/// The offsets that a slice picks, if it is empty or simply counts up from a positive index.
#[inline(always)]
pub(super) fn plain_slice(slice: &Value, length: usize) -> Option<std::ops::Range<usize>> {
    match *slice {
        Value::Interval(first, last) if last < first => Some(0..0),
        Value::Interval(first @ 1.., last) => Some(length.min(first as usize - 1)..length.min(last as usize)),
        _ => None,
    }
}

fn not_indexable<T>(value: &Value) -> Run<T> {
    match value {
        Value::Set(_) => fail_with_help("a set has no order, so it has no index", "make it a list first: `list(s)[1]`"),
        Value::Function(_) | Value::Builtin(_) => {
            fail_with_help("a function has no index", "call it with parentheses: `f(x)`")
        }
        other => fail(format!("{} has no index", other.described())),
    }
}

impl Interpreter {
    pub fn index(&self, collection: &Value, index: &Value) -> Run<Value> {
        match (collection, index) {
            (Value::Map(map), key) => {
                map.entries().get(&*self.as_key(key)).cloned().map_or_else(|| self.no_key(key), Ok)
            }
            (Value::List(_) | Value::Text(_) | Value::Range(_), Value::Range(slice)) => self.slice(collection, slice),
            (Value::List(list), _) => Ok(list[small_offset(index, list.len())?].clone()),
            (Value::Text(text), _) => {
                if text.characters() != text.as_str().len() {
                    self.handle(collection)?;
                }
                let at = small_offset(index, text.characters())?;
                Ok(text.part(at..at + 1))
            }
            (Value::Range(range), _) => Ok(range.member(&self.engine.budget, offset(index, &range.count)?)?.into()),
            (other, _) => not_indexable(other),
        }
    }

    fn no_key<T>(&self, key: &Value) -> Run<T> {
        fail_with_help(
            format!("the map has no key {}", display::brief(self, key)),
            "test with `key in map`, or use `get(map, key, default)`",
        )
    }

    fn slice(&self, collection: &Value, slice: &Range) -> Run<Value> {
        if let (Value::List(list), Some(within)) = (collection, slice.offsets())
            && let Some(items) = list.get(within)
        {
            self.reserve_values(items.len())?;
            return Ok(items.to_vec().into());
        }
        let budget = &self.engine.budget;
        let picked = picked(budget, slice, &length(collection).unwrap_or_default())?;
        if let Value::Range(range) = collection {
            let member = |index: &RBig| range.member(budget, index - RBig::ONE);
            let step = rational::product(budget, &range.step, &picked.step)?;
            return Ok(Value::Range(Range::new(budget, member(&picked.first)?, member(&picked.last)?, step)?.into()));
        }
        let (start, count) = start_and_count(&picked);
        self.reserve_values(count)?;
        let step = isize::try_from(picked.step.numerator()).unwrap_or(0);
        let offsets = (0..count).map(|index| start.wrapping_add_signed(index as isize * step));
        Ok(match collection {
            Value::Text(text) if step == 1 => text.part(start..start + count),
            Value::Text(text) => {
                self.engine.budget.reserve(text.characters() * size_of::<char>())?;
                let characters: Vec<char> = text.as_str().chars().collect();
                offsets.map(|offset| characters[offset]).collect::<String>().into()
            }
            list => {
                let list = self.items(list)?;
                offsets.map(|offset| list[offset].clone()).collect()
            }
        })
    }

    /// The slice that `collection[first..]` takes.
    pub(super) fn to_the_end(&self, collection: &Value, first: Value) -> Run<Value> {
        let count = collection.list_length().or_else(|| small_length(collection).filter(|_| collection.is_text()));
        if let (Value::Integer(first @ 0..), Some(count)) = (&first, count)
            && let (Ok(first), Ok(last)) = ((*first).try_into(), count.try_into())
        {
            return Ok(Value::Interval(first, last));
        }
        if count.is_none() && !matches!(collection, Value::Range(_) | Value::Interval(..)) {
            return fail(format!("{} cannot be sliced", collection.described()));
        }
        let Some(start) = first.as_integer() else { return fail("a slice needs integers") };
        let last = if start < IBig::ZERO { IBig::NEG_ONE } else { length(collection).unwrap_or_default().into() };
        range(&self.engine.budget, &[first, last.into(), Value::Integer(1)])
    }

    /// Cuts a list that nothing else holds down to a slice of neighbours. False for anything else.
    pub(super) fn trim(&self, collection: &mut Value, slice: &Value) -> Run<bool> {
        let Value::List(list) = collection else { return Ok(false) };
        let kept = match slice {
            _ if list.is_shared() => return Ok(false),
            _ if let Some(kept) = plain_slice(slice, list.len()) => kept,
            Value::Range(slice) if slice.step == RBig::ONE => {
                let (start, count) = start_and_count(&picked(&self.engine.budget, slice, &list.len().into())?);
                start..start + count
            }
            _ => return Ok(false),
        };
        list.keep(kept);
        Ok(true)
    }

    /// An item or a slice, where packed forms give it at once.
    #[inline]
    pub(super) fn index_packed(&self, collection: &Value, index: &Value) -> Run<Option<Value>> {
        let count = if let Value::Text(text) = collection {
            text.as_ascii().map(<[u8]>::len)
        } else {
            collection.list_length()
        };
        let Some(count) = count else { return Ok(None) };
        if let Value::Integer(_) = index {
            return Ok(collection.item_at(small_offset(index, count)?));
        }
        let Some(part) = plain_slice(index, count) else { return Ok(None) };
        self.reserve_values(part.len())?;
        Ok(Some(match collection {
            Value::Text(text) => text.part(part),
            Value::List(list) if part.len() > Inline::CAPACITY => Value::List(list.part(part)),
            Value::List(list) => Value::packed_list(list[part].iter().map(Value::copy), &self.engine.budget)?,
            _ => Value::packed_list(collection.walk().skip(part.start).take(part.len()), &self.engine.budget)?,
        }))
    }

    /// The place of an item, for changing it. Whatever shares the collection keeps the old one.
    pub(super) fn item_mut<'a>(&self, collection: &'a mut Value, index: &Value, may_add: bool) -> Run<&'a mut Value> {
        if let Value::Range(_) = collection {
            *collection = Value::List(self.items(collection)?);
        }
        match collection {
            Value::List(list) => {
                let at = small_offset(index, list.len())?;
                self.reserve_values(if list.is_shared() { list.len() } else { 0 })?;
                Ok(list.item_mut(at))
            }
            Value::Map(map) => {
                let index = &*self.as_key(index);
                if !may_add && !map.entries().contains_key(index) {
                    return self.no_key(index);
                }
                let entries = map.entries();
                let is_copied = Arc::strong_count(map) > 1 || entries.len() == entries.capacity();
                self.reserve_values(if is_copied { 6 * entries.len() } else { 0 })?;
                Ok(Arc::make_mut(map).entries_mut().entry(index.clone()).or_default())
            }
            Value::Text(_) => fail_with_help(
                "a string's characters cannot be assigned",
                "build a new one from slices: `s[1..i - 1] + \"x\" + s[i + 1..len(s)]`",
            ),
            other => not_indexable(other),
        }
    }
}
