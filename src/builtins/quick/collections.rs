use super::Forms;
use crate::eval::pure::light::Light::{self, Integer, List};
use crate::eval::pure::light::{Heap, LONGEST, Pair, Slice};
use crate::syntax::tree::Operator;

pub const FORMS: Forms = &[
    ("len", |heap, given| heap.length(only(given)?).map(Light::count)),
    ("list", |heap, given| items(heap, given).map(List)),
    ("set", |heap, given| items(heap, given).and_then(|items| heap.set_of(items))),
    ("union", |heap, given| {
        let &[a, b] = given else { return None };
        let mut as_set = |x| {
            if let Light::Set(_) | Light::Options(_) = x {
                Some(x)
            } else {
                heap.members(x).and_then(|x| heap.set_of(x))
            }
        };
        let (a, b) = (as_set(a)?, as_set(b)?);
        heap.operate(Operator::Add, a, b)
    }),
    ("any", |heap, given| has_truth(heap, given, true).map(Light::from)),
    ("all", |heap, given| has_truth(heap, given, false).map(|found| Light::from(!found))),
    ("sort", |heap, given| items(heap, given).and_then(|items| heap.sorted(items)).map(List)),
    ("reverse", reverse),
    ("range", |_, given| match *given {
        [Integer(stop)] => Pair::new(0, stop.checked_sub(1)?).map(Light::Range),
        [Integer(start), Integer(stop)] => Pair::new(start, stop.checked_sub(1)?).map(Light::Range),
        _ => None,
    }),
    ("enumerate", |heap, given| {
        let items = heap.items_of(only(given)?)?;
        rows(heap, items.len(), |heap, at| [Light::count(at + 1), heap.get(items)[at]])
    }),
    ("zip", |heap, given| {
        let &[a, b] = given else { return None };
        let (a, b) = (heap.items_of(a)?, heap.items_of(b)?);
        rows(heap, a.len().min(b.len()), |heap, at| [heap.get(a)[at], heap.get(b)[at]])
    }),
    ("count", |heap, given| occurrences(heap, given).map(|(count, _)| Light::count(count))),
    ("index", |heap, given| occurrences(heap, given)?.1.map(|first| Light::count(first + 1))),
    ("flatten", |heap, given| {
        let join = |heap: &mut Heap, all, list| heap.items_of(list).and_then(|more| heap.joined(all, more));
        let mut lists = items(heap, given)?.places();
        lists.try_fold(Slice::EMPTY, |all, place| join(heap, all, heap.items[place])).map(List)
    }),
    ("combinations", pairs),
];

#[inline]
pub fn only(given: &[Light]) -> Option<Light> {
    if let [only] = *given { Some(only) } else { None }
}

/// The items of an only argument.
#[inline]
fn items(heap: &mut Heap, given: &[Light]) -> Option<Slice> {
    heap.items_of(only(given)?)
}

/// A list of so many lists of two.
fn rows(heap: &mut Heap, count: usize, row: impl Fn(&Heap, usize) -> [Light; 2]) -> Option<Light> {
    let places = heap.slice_of(std::iter::repeat_n(Light::Nothing, count))?;
    for (at, place) in places.places().enumerate() {
        heap.items[place] = heap.list(&row(heap, at))?;
    }
    Some(List(places))
}

fn has_truth(heap: &mut Heap, given: &[Light], wanted: bool) -> Option<bool> {
    let truths = items(heap, given)?;
    let first_other = heap.get(truths).iter().find(|item| item.as_truth() != Some(!wanted));
    first_other.map_or(Some(false), |item| item.as_truth().map(|_| true))
}

fn reverse(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let start = heap.bytes.len();
    if heap.push_text(only(given)?).is_some() {
        heap.bytes[start..].reverse();
        return heap.text_since(start);
    }
    let copy = items(heap, given).map(|items| heap.copy_of(items))?;
    heap.items[copy.places()].reverse();
    Some(List(copy))
}

/// How often the second argument is in the first, and the offset at which it first is.
fn occurrences(heap: &mut Heap, given: &[Light]) -> Option<(usize, Option<usize>)> {
    let &[collection, wanted] = given else { return None };
    if let Some(text) = heap.text(collection) {
        let mut found = str::from_utf8(text).ok()?.match_indices(str::from_utf8(heap.text(wanted)?).ok()?);
        return Some(found.next().map_or((0, None), |(first, _)| (1 + found.count(), Some(first))));
    }
    let items = heap.members(collection).filter(|items| items.len() <= 1024 || wanted.as_integer().is_some())?;
    heap.get(items).iter().enumerate().try_fold((0, None), |(count, first), (at, &item)| {
        Some(if heap.equal(item, wanted)? { (count + 1, first.or(Some(at))) } else { (count, first) })
    })
}

/// The combinations of two.
fn pairs(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let &[collection, Integer(2)] = given else { return None };
    heap.length(collection).filter(|&length| length <= (2 * LONGEST).isqrt())?;
    if let Light::Range(range) = collection {
        let ([first, last], start) = (range.get(), heap.items.len());
        for a in first..last {
            heap.items.extend((a + 1..last + 1).map(|b| Light::Pair(Pair::of_small(a as i32, b as i32))));
        }
        return heap.since(start).map(List);
    }
    let items = heap.items_of(collection)?.places();
    let places: Vec<[usize; 2]> = items.clone().flat_map(|a| (a + 1..items.end).map(move |b| [a, b])).collect();
    rows(heap, places.len(), |heap, at| places[at].map(|place| heap.items[place]))
}
