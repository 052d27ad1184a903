use super::{Call, Gives, Topic, function};
use crate::language::eval::Interpreter;
use crate::language::eval::Value;
use crate::language::eval::builtin::Needs;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::iteration::{Finish, Use};
use crate::language::eval::types::Type;
use crate::language::eval::value::collections::{Entries, Map, length, small_length};
use crate::language::eval::value::list::{List, Values};
use crate::language::eval::value::packed::{as_byte, of_byte};
use crate::language::eval::value::plain::Plain;
use crate::language::eval::value::range;
use crate::language::eval::value::text::Text;
use crate::language::eval::vm::{InPlace, collect};
use crate::language::syntax::tree::{Collection, Operator};
use crate::platform::support::sort::try_sort;
use crate::theory::short::Relation;
use itertools::Itertools;
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::sync::Arc;

pub static TOPIC: Topic = Topic {
    title: "Lists, sets and maps",
    functions: &[
        function("len", &[("items", Type::Collection)], Type::Natural)
            .says("How many items or characters there are.")
            .runs(|call| Ok(call.read(0, "a list, set, range, map or string", length)?.into()))
            .on_small(|_, items, _, _| small_length(items).map(Value::from))
            .also(&["length"])
            .words("size")
            .packed()
            .examples(&[("len({1, 2, 2})", "2")]),
        function("list", &[("items?", Type::Collection)], Type::List(&Type::Anything))
            .says("The items as a list.")
            .runs(|call| {
                Ok(if call.is_given(0) {
                    call.walkable(0)?.to_list(&call.it.engine.budget)?
                } else {
                    Value::EMPTY_LIST
                })
            })
            .gives(Gives::Members)
            .packed()
            .on_small(|_, text, _, _| match text {
                Value::Text(text @ (Text::Short(_) | Text::Medium { .. })) => {
                    Some(Value::List(List::of_characters(text.as_bytes())))
                }
                _ => None,
            })
            .examples(&[("list(1..3)", "[1, 2, 3]")]),
        function("set", &[("items?", Type::Collection)], Type::Set(&Type::Anything))
            .says("The items as a set.")
            .runs(|call| {
                let items = if call.is_given(0) { call.walkable(0)?.into_owned() } else { Value::EMPTY_LIST };
                collect(call.it, Collection::Set, items)
            })
            .words("unique distinct")
            .on_small(|_, items, _, _| items.list_length().and_then(|_| items.to_packed_set()))
            .needs(Needs::Distinct)
            .gives(Gives::Members)
            .packed()
            .examples(&[("set([2, 1, 2])", "{1, 2}")]),
        function("dict", &[("pairs?", Type::Collection)], Type::Map)
            .says("A map, from pairs of key and value. Read it with `d[key]`, and add to it with `d[key] = value`.")
            .runs(dict)
            .words("dictionary")
            .gives(Gives::Members)
            .examples(&[("d = dict([[1, *]]); d[2] = ^; d", "dict([[1, *], [2, ^]])")]),
        function("keys", &[("map", Type::Map)], Type::List(&Type::Anything))
            .says("A map's keys, in the order in which they were added.")
            .runs(|call| Ok(map(call)?.entries().keys().cloned().collect()))
            .gives(Gives::Members)
            .examples(&[("keys(dict([[1, *]]))", "[1]")]),
        function("values", &[("map", Type::Map)], Type::List(&Type::Anything))
            .says("A map's values.")
            .runs(|call| Ok(map(call)?.entries().values().cloned().collect()))
            .gives(Gives::Members)
            .examples(&[("values(dict([[1, *]]))", "[*]")]),
        function("items", &[("map", Type::Map)], Type::List(&Type::List(&Type::Anything)))
            .says("A map's pairs of key and value.")
            .runs(|call| Ok(map(call)?.pairs()))
            .gives(Gives::Members)
            .examples(&[("items(dict([[1, *]]))", "[[1, *]]")]),
        function("get", &[("map", Type::Map), ("key", Type::Anything), ("default", Type::Anything)], Type::Anything)
            .says("The value at `key`, or `default` if there is none.")
            .runs(|call| {
                Ok(map(call)?.entries().get(&*call.it.as_key(&call.arguments[1])).unwrap_or(&call.arguments[2]).clone())
            })
            .gives(Gives::Members)
            .on_small(
                |_, map, key, default| {
                    if let Value::Map(map) = map { Some(map.find(key)?.unwrap_or(default).copy()) } else { None }
                },
            )
            .examples(&[("get(dict(), 1, 0)", "0")]),
        function("union", &[("sets...", Type::Collection)], Type::Set(&Type::Anything))
            .says("The set of what is in any of the collections.")
            .runs(|call| {
                let are_simple = call.rest.len() > 1 && call.rest.iter().all(|set| set.is_walkable());
                are_simple
                    .then(|| Value::packed_set(call.rest.iter().flat_map(|set| set.walk())))
                    .flatten()
                    .map_or_else(|| call.unpacked(union), Ok)
            })
            .tagged(&InPlace(union_in_place))
            .on_small(|_, a, b, more| a.combine_bits(b, |a, b| a | b).filter(|_| matches!(more, Value::Unset)))
            .gives(Gives::Members)
            .packed()
            .examples(&[("union({1, 2}, [2, 3])", "{1, 2, 3}")]),
        function("intersection", &[("sets...", Type::Collection)], Type::Set(&Type::Anything))
            .says("The set of what is in all of the collections.")
            .runs(|call| {
                let mut sets = sets(call)?.into_iter();
                let Some(first) = sets.next() else { return fail("`intersection` needs at least one set") };
                sets.try_fold(call.it.set_of(first.iter().cloned())?, |common, next| {
                    let next = call.it.set_of(next.iter().cloned())?;
                    let missing = call.it.operate(Operator::Subtract, common.clone(), &next)?;
                    call.it.operate(Operator::Subtract, common, &missing)
                })
            })
            .gives(Gives::Members)
            .on_small(|_, a, b, more| a.combine_bits(b, |a, b| a & b).filter(|_| matches!(more, Value::Unset)))
            .examples(&[("intersection({1, 2}, {2, 3})", "{2}")]),
        function("any", &[("truths", Type::Collection)], Type::Truth)
            .says("Whether at least one is true.")
            .runs(|call| Ok(has_truth(call, true)?.into()))
            .words("exists")
            .needs(Needs::FirstOtherThan(false))
            .packed()
            .examples(&[("any([k > 2 for k in 1..3])", "true")]),
        function("all", &[("truths", Type::Collection)], Type::Truth)
            .says("Whether every one is true.")
            .runs(|call| Ok((!has_truth(call, false)?).into()))
            .needs(Needs::FirstOtherThan(true))
            .packed()
            .examples(&[("all([k > 2 for k in 1..3])", "false")]),
        function(
            "sort",
            &[("items", Type::Collection), ("key?", Type::Function), ("reverse?", Type::Truth)],
            Type::List(&Type::Anything),
        )
        .says("The items as a list, least first, or by the function `key`.")
        .runs(sort)
        .also(&["sorted"])
        .words("order")
        .gives(Gives::Members)
        .packed()
        .on_small(
            |_, items, key, _| {
                if let (Value::Row(row), Value::Unset) = (items, key) { Some(row.sorted(false)) } else { None }
            },
        )
        .examples(&[
            ("sort([1, ^, -1/2])", "[-1/2, ^, 1]"),
            ("sort([1, -3, 2], key = abs, reverse = true)", "[-3, 2, 1]"),
        ]),
        function("reverse", &[("items", Type::Collection)], Type::Either(&[Type::List(&Type::Anything), Type::Text]))
            .says("A list or string, backwards.")
            .runs(|call| match &call.arguments[0] {
                Value::Text(_) => Ok(call.str(0)?.chars().rev().collect::<String>().into()),
                _ => Ok(Value::packed_list(
                    call.walkable(0)?.walk().collect::<Values>().into_iter().rev(),
                    &call.it.engine.budget,
                )?),
            })
            .also(&["reversed"])
            .on_small(|_, items, _, _| match items {
                Value::Row(row) => Some(Plain::row(row.reversed(), row.len()).value()),
                Value::Text(text) => text.reversed().map(Value::Text),
                _ => None,
            })
            .gives(Gives::Members)
            .packed()
            .examples(&[("reverse(1..3)", "[3, 2, 1]")]),
        function("range", &[("start", Type::Integer), ("stop?", Type::Integer), ("step?", Type::Integer)], Type::Range)
            .says("Python's range, which starts at 0 and leaves out `stop`; `a..b` includes both ends.")
            .runs(range)
            .examples(&[("list(range(3))", "[0, 1, 2]")]),
        function(
            "enumerate",
            &[("items", Type::Collection), ("start?", Type::Integer)],
            Type::List(&Type::List(&Type::Anything)),
        )
        .says("Pairs of index and item, counting from 1 or from `start`.")
        .runs(|call| {
            let items = call.walkable(0)?;
            let start = call.optional(1, Call::integer)?;
            let number =
                |index: usize| start.as_ref().map_or(Value::Integer(index as i64 + 1), |start| (start + index).into());
            pairs(call, items.walk().enumerate().map(|(index, item)| (number(index), item)))
        })
        .gives(Gives::Members)
        .packed()
        .examples(&[("enumerate([*, ^])", "[[1, *], [2, ^]]")]),
        function("zip", &[("lists...", Type::Collection)], Type::List(&Type::List(&Type::Anything)))
            .says("The first items together, then the second, until one list ends.")
            .runs(|call| {
                if let [a, b] = call.rest
                    && a.is_walkable()
                    && b.is_walkable()
                {
                    return pairs(call, a.walk().zip(b.walk()));
                }
                let mut lists =
                    call.rest.iter().map(|list| call.it.iterate(list)).collect::<Run<SmallVec<[_; 2]>>>()?;
                gather(
                    call,
                    std::iter::from_fn(|| {
                        lists.iter_mut().map(Iterator::next).collect::<Option<Values>>().filter(|row| !row.is_empty())
                    }),
                )
            })
            .gives(Gives::Members)
            .packed()
            .examples(&[("zip(1..2, [*, ^])", "[[1, *], [2, ^]]")]),
        function(
            "map",
            &[
                ("f", Type::Either(&[Type::Function, Type::Collection])),
                ("items", Type::Either(&[Type::Collection, Type::Function])),
            ],
            Type::List(&Type::Anything),
        )
        .says("The list of `f(x)` for each item. The arguments may come in either order.")
        .runs(|call| for_each_item(call, Use::Map))
        .gives(Gives::Members)
        .packed()
        .examples(&[("map(birthday, [0, ^])", "[0, 2]")]),
        function(
            "filter",
            &[
                ("f", Type::Either(&[Type::Function, Type::Collection])),
                ("items", Type::Either(&[Type::Collection, Type::Function])),
            ],
            Type::List(&Type::Anything),
        )
        .says("The list of the items for which `f` is true. The arguments may come in either order.")
        .runs(|call| for_each_item(call, Use::Filter))
        .gives(Gives::Members)
        .packed()
        .examples(&[("born_by(1).filter(is_number)", "[0, -1, 1]")]),
        function(
            "reduce",
            &[
                ("f", Type::Either(&[Type::Function, Type::Collection])),
                ("items", Type::Either(&[Type::Collection, Type::Function])),
                ("start?", Type::Anything),
            ],
            Type::Anything,
        )
        .says("The items combined from the left by a function of two arguments.")
        .runs(|call| for_each_item(call, Use::Reduce))
        .words("fold")
        .gives(Gives::Members)
        .packed()
        .examples(&[("reduce((a, b) -> a:b, [1, -1, 1])", "3/4")]),
        function("count", &[("items", Type::Collection), ("x", Type::Anything)], Type::Natural)
            .says("How many items equal `x`, or how often a string holds `x`.")
            .runs(|call| Ok(occurrences(call)?.len().into()))
            .packed()
            .on_small(|_, items, wanted, _| {
                bytes_and_byte(items, wanted)
                    .map(|(bytes, byte)| bytes.iter().map(|&own| usize::from(own == byte)).sum::<usize>().into())
            })
            .examples(&[("count([0, *, 0], 0)", "2")]),
        function("index", &[("items", Type::Collection), ("x", Type::Anything)], Type::Natural)
            .says("Where `x` first is in a list or string, counting from 1.")
            .runs(|call| {
                occurrences(call)?.first().map_or_else(
                    || fail_with_help("this is not among the items", "test with `x in items` first"),
                    |at| Ok((at + 1).into()),
                )
            })
            .words("find position")
            .packed()
            .on_small(|_, items, wanted, _| {
                let (bytes, byte) = bytes_and_byte(items, wanted)?;
                Some((1 + bytes.iter().position(|&own| own == byte)?).into())
            })
            .examples(&[("index([0, *, ^], ^)", "3")]),
        function("flatten", &[("lists", Type::Collection)], Type::List(&Type::Anything))
            .says("The lists joined into one.")
            .runs(|call| {
                let mut all = Value::EMPTY_LIST;
                call.walkable(0)?
                    .walk()
                    .try_for_each(|list| Ok(all.append(&*call.it.walkable(&list)?, &call.it.engine.budget)?))
                    .map(|()| all)
            })
            .words("concatenate")
            .gives(Gives::Members)
            .packed()
            .examples(&[("flatten([[1], [2, 3]])", "[1, 2, 3]")]),
        function(
            "combinations",
            &[("items", Type::Collection), ("k", Type::Natural)],
            Type::List(&Type::List(&Type::Anything)),
        )
        .says("Every way to choose `k` of the items, in order.")
        .runs(|call| {
            let (items, k) = (call.items(0)?, call.count(1)?);
            match k {
                2 => {
                    call.it.reserve_values(items.len().saturating_mul(items.len()))?;
                    let mut pairs = Vec::with_capacity(items.len() * items.len() / 2);
                    for (place, a) in items.iter().enumerate() {
                        call.it.engine.budget.spend(items.len())?;
                        pairs.extend(items[place + 1..].iter().map(|b| match (a, b) {
                            (&Value::Integer(a), &Value::Integer(b)) => Value::pair(a, b),
                            _ => [a.copy(), b.copy()].into_iter().collect(),
                        }));
                    }
                    Ok(pairs.into())
                }
                _ => gather(call, items.iter().cloned().combinations(k.min(items.len() + 1))),
            }
        })
        .words("subsets choose")
        .gives(Gives::Members)
        .packed()
        .examples(&[("combinations(1..3, 2)", "[[1, 2], [1, 3], [2, 3]]")]),
        function(
            "permutations",
            &[("items", Type::Collection), ("k?", Type::Natural)],
            Type::List(&Type::List(&Type::Anything)),
        )
        .says("Every arrangement of the items, or of `k` of them.")
        .runs(|call| {
            let items = call.items(0)?;
            gather(
                call,
                items
                    .iter()
                    .cloned()
                    .permutations(call.optional(1, Call::count)?.map_or(items.len(), |k| k.min(items.len() + 1))),
            )
        })
        .gives(Gives::Members)
        .examples(&[("permutations([1, 2])", "[[1, 2], [2, 1]]")]),
    ],
};

#[inline]
fn gather(call: &Call, rows: impl Iterator<Item = impl IntoIterator<Item = Value>>) -> Run<Value> {
    let (mut gathered, budget) = (Value::EMPTY_LIST, &call.it.engine.budget);
    for items in rows {
        let row = Value::packed_list(items, budget)?;
        budget.spend(1 + row.list_length().unwrap_or(0)).and_then(|()| gathered.push(row, budget))?;
    }
    Ok(gathered)
}

fn pairs(call: &Call, mut pairs: impl Iterator<Item = (Value, Value)>) -> Run<Value> {
    let (mut list, budget) = (Value::EMPTY_LIST, &call.it.engine.budget);
    pairs.try_for_each(|(a, b)| budget.tick().and_then(|()| list.push(Value::two(&a, &b), budget)))?;
    Ok(list)
}

fn map(call: &Call) -> Run<Arc<Map>> {
    call.typed(0, |value| if let Value::Map(map) = value { Some(map.clone()) } else { None })
}

fn dict(call: &mut Call) -> Run<Value> {
    if let Value::Map(_) = call.arguments[0] {
        return Ok(call.arguments[0].clone());
    }
    let pairs = call.optional(0, Call::items)?.unwrap_or_default();
    call.it.reserve_values(4 * pairs.len())?;
    let entries = pairs.iter().map(|pair| match pair {
        Value::List(pair) if pair.len() == 2 => Ok((call.it.as_key(&pair[0]).into_owned(), pair[1].clone())),
        other => Err(call.needs("pairs `[key, value]`", other, 0)),
    });
    Ok(Map::value(entries.collect::<Run<Entries>>()?))
}

/// Several collections, or one list of sets.
fn sets(call: &Call) -> Run<Vec<List>> {
    match call.rest {
        [Value::List(sets)] if sets.iter().all(|set| matches!(set, Value::Set(_))) => {
            sets.iter().map(|set| call.it.items(set)).collect()
        }
        several => several.iter().map(|set| call.it.items(set)).collect(),
    }
}

fn union(call: &mut Call) -> Run<Value> {
    let lists = sets(call)?;
    call.it.set_of(lists.iter().flat_map(|list| list.iter().cloned()))
}

fn union_in_place(it: &mut Interpreter, first: &mut Value, others: &[Value]) -> Run<bool> {
    let Value::Set(set) = first else { return Ok(false) };
    let lists = others.iter().map(|other| it.items(other)).collect::<Run<Vec<_>>>()?;
    let Value::Set(more) = &it.set_of(lists.iter().flat_map(|list| list.iter().cloned()))? else { return Ok(false) };
    it.add_members(set, more)?;
    Ok(true)
}

fn has_truth(call: &Call, wanted: bool) -> Run<bool> {
    for item in call.walkable(0)?.walk() {
        if super::arguments::blame(0, item.truth())? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn sort(call: &mut Call) -> Run<Value> {
    let items = call.walkable(0)?;
    let finish: Finish = if call.flag(2)? {
        |it, items, keys| sorted(it, items, &keys, true)
    } else {
        |it, items, keys| sorted(it, items, &keys, false)
    };
    match (&*items, call.arguments.get(1)) {
        (items, Value::Unset)
            if (items.is_packed_set() || matches!(items, Value::Naturals(_) | Value::Cells(_))) && !call.flag(2)? =>
        {
            Ok(items.to_list(&call.it.engine.budget)?)
        }
        (Value::Row(row), Value::Unset) => Ok(row.sorted(call.flag(2)?)),
        (_, Value::Unset) if let Some(mut sorted) = Value::simply_sorted(items.walk()) => {
            if call.flag(2)? {
                sorted.reverse();
            }
            Ok(Value::packed_list(sorted, &call.it.engine.budget)?)
        }
        (_, Value::Unset) => finish(call.it, &items, items.copy()),
        (_, key) => call.iterate(Use::Keys(finish), key, items.into_owned(), &Value::Unset),
    }
}

/// Whether one value in any form is less than another, and so on.
#[inline]
pub(super) fn relation(it: &mut Interpreter, a: &Value, b: &Value) -> Run<Relation> {
    it.engine.budget.tick()?;
    if let Some(order) = a.simple_order(b) {
        return Ok(order.into());
    }
    let (a, b) = (it.unpacked(a)?, it.unpacked(b)?);
    it.relation(&a, &b)
}

fn sorted(it: &mut Interpreter, items: &Value, keys: &Value, is_reversed: bool) -> Run<Value> {
    if let (Value::Row(items), Value::Row(keys), false) = (items, keys, is_reversed) {
        let mut pairs: SmallVec<[_; 16]> = keys.bytes().iter().copied().zip(items.bytes().iter().copied()).collect();
        pairs.sort_by_key(|&(key, _)| of_byte(key));
        let bits = pairs.iter().rev().fold(0, |bits, &(_, item)| bits << 8 | u128::from(item));
        return Ok(Plain::row(bits, pairs.len()).value());
    }
    it.reserve_values(3 * small_length(items).unwrap_or(0))?;
    let (items, keys): (Values, Values) = (items.walk().collect(), keys.walk().collect());
    let mut order: Vec<usize> = (0..items.len()).collect();
    try_sort(&mut order, &mut |&a, &b| match if is_reversed {
        relation(it, &keys[b], &keys[a])?
    } else {
        relation(it, &keys[a], &keys[b])?
    } {
        Relation::Less => Ok(Ordering::Less),
        Relation::Equal => Ok(Ordering::Equal),
        Relation::Greater => Ok(Ordering::Greater),
        Relation::Confused => fail_with_help(
            "these cannot be sorted, because some are confused with each other",
            "sort by a number instead, such as `key = birthday`",
        ),
    })?;
    Ok(Value::packed_list(order.into_iter().map(|index| items[index].copy()), &it.engine.budget)?)
}

fn range(call: &mut Call) -> Run<Value> {
    let ends = if call.is_given(1) { call.word(0).zip(call.word(1)) } else { Some(0).zip(call.word(0)) };
    if let Some((Ok(first), Ok(last))) =
        ends.filter(|_| !call.is_given(2)).map(|(start, stop)| (start.try_into(), stop.saturating_sub(1).try_into()))
    {
        return Ok(Value::Interval(first, last));
    }
    let (start, stop) = match call.optional(1, Call::integer)? {
        Some(stop) => (call.integer(0)?, stop),
        None => (0.into(), call.integer(0)?),
    };
    let step = call.optional(2, Call::integer)?.unwrap_or(1.into());
    range::range(&call.it.engine.budget, &[start.into(), (stop - step.signum()).into(), step.into()])
}

fn for_each_item(call: &mut Call, purpose: Use) -> Run<Value> {
    let place = usize::from(small_length(&call.arguments[0]).is_none() && length(&call.arguments[0]).is_none());
    let items = call.walkable(place)?.into_owned();
    if matches!(purpose, Use::Reduce) && !call.is_given(2) && small_length(&items) == Some(0) {
        return fail("`reduce` needs an item, or a `start`");
    }
    call.iterate(purpose, call.arguments.get(1 - place), items, call.arguments.get(2))
}

/// A row and a small integer, or a string that is not long and a character.
#[inline(always)]
fn bytes_and_byte<'a>(items: &'a Value, wanted: &Value) -> Option<(&'a [u8], u8)> {
    match (items, wanted) {
        (Value::Row(row), &Value::Integer(n)) => Some((row.bytes(), as_byte(n)?)),
        (Value::Text(text @ (Text::Short(_) | Text::Medium { .. })), Value::Text(Text::Short(wanted)))
            if let &[byte] = wanted.bytes() =>
        {
            Some((text.as_bytes(), byte))
        }
        _ => None,
    }
}

/// The offsets at which the second argument is found in the first.
fn occurrences(call: &mut Call) -> Run<SmallVec<[usize; 8]>> {
    if let Value::Text(text) = &call.arguments[0] {
        let (text, wanted, mut counted) = (text.as_str(), call.str(1)?, (0, 0));
        call.it.engine.budget.reserve(text.len() / wanted.len().max(1) * size_of::<usize>())?;
        let offset = |(at, _)| {
            counted = (at, counted.1 + text[counted.0..at].chars().count());
            counted.1
        };
        return Ok(text.match_indices(wanted).map(offset).collect());
    }
    let (mut offsets, wanted) = (SmallVec::new(), call.arguments.get(1));
    for (at, item) in call.walkable(0)?.walk().enumerate() {
        let in_general = || {
            let (item, wanted) = (call.it.unpacked(&item)?, call.it.unpacked(wanted)?);
            call.it.matches(&item, &wanted)
        };
        offsets.extend(item.is_plainly_equal(wanted).map_or_else(in_general, Ok)?.then_some(at));
    }
    Ok(offsets)
}
