use super::{Call, Gives, Topic, function};
use crate::eval::Interpreter;
use crate::eval::Value;
use crate::eval::compile::gathering::Needs;
use crate::eval::compile::in_place::InPlace;
use crate::eval::failure::{Run, fail, fail_with_help};
use crate::eval::value::collections::{Entries, List, Map, length};
use crate::eval::value::range;
use crate::support::sort::try_sort;
use crate::syntax::tree::Operator;
use crate::theory::short::Relation;
use itertools::Itertools;
use std::cmp::Ordering;
use std::sync::Arc;

pub static TOPIC: Topic = Topic {
    title: "Lists, sets and maps",
    functions: &[
        function("len", &["items"], "How many items or characters there are.", |call| {
            Ok(call.read(0, "a list, set, range, map or string", length)?.into())
        })
        .also(&["length"])
        .words("size")
        .needs(Needs::Length)
        .examples(&[("len({1, 2, 2})", "2")]),
        function("list", &["items?"], "The items as a list.", |call| {
            Ok(Value::List(call.optional(0, Call::items)?.unwrap_or_default()))
        })
        .gives(Gives::Members)
        .examples(&[("list(1..3)", "[1, 2, 3]")]),
        function("set", &["items?"], "The items as a set.", |call| {
            call.it.set_of(call.optional(0, Call::items)?.unwrap_or_default().iter().cloned())
        })
        .words("unique distinct")
        .needs(Needs::Distinct)
        .gives(Gives::Members)
        .examples(&[("set([2, 1, 2])", "{1, 2}")]),
        function(
            "dict",
            &["pairs?"],
            "A map, from pairs of key and value. Read it with `d[key]`, and add to it with `d[key] = value`.",
            dict,
        )
        .words("dictionary")
        .gives(Gives::Members)
        .examples(&[("d = dict([[1, *]]); d[2] = ^; d", "dict([[1, *], [2, ^]])")]),
        function("keys", &["map"], "A map's keys, in the order in which they were added.", |call| {
            Ok(map(call)?.entries().keys().cloned().collect())
        })
        .gives(Gives::Members)
        .examples(&[("keys(dict([[1, *]]))", "[1]")]),
        function("values", &["map"], "A map's values.", |call| Ok(map(call)?.entries().values().cloned().collect()))
            .gives(Gives::Members)
            .examples(&[("values(dict([[1, *]]))", "[*]")]),
        function("items", &["map"], "A map's pairs of key and value.", |call| Ok(map(call)?.pairs()))
            .gives(Gives::Members)
            .examples(&[("items(dict([[1, *]]))", "[[1, *]]")]),
        function("get", &["map", "key", "default"], "The value at `key`, or `default` if there is none.", |call| {
            Ok(map(call)?.entries().get(&call.arguments[1]).unwrap_or(&call.arguments[2]).clone())
        })
        .gives(Gives::Members)
        .examples(&[("get(dict(), 1, 0)", "0")]),
        function("union", &["sets..."], "The set of what is in any of the collections.", |call| {
            let lists = sets(call)?;
            call.it.set_of(lists.iter().flat_map(|list| list.iter().cloned()))
        })
        .tagged(&InPlace(union_in_place))
        .gives(Gives::Members)
        .examples(&[("union({1, 2}, [2, 3])", "{1, 2, 3}")]),
        function("intersection", &["sets..."], "The set of what is in all of the collections.", |call| {
            let mut sets = sets(call)?.into_iter();
            let Some(first) = sets.next() else { return fail("`intersection` needs at least one set") };
            sets.try_fold(call.it.set_of(first.iter().cloned())?, |common, next| {
                let next = call.it.set_of(next.iter().cloned())?;
                let missing = call.it.operate(Operator::Subtract, common.clone(), &next)?;
                call.it.operate(Operator::Subtract, common, &missing)
            })
        })
        .gives(Gives::Members)
        .examples(&[("intersection({1, 2}, {2, 3})", "{2}")]),
        function("any", &["truths"], "Whether at least one is true.", |call| Ok(has_truth(call, true)?.into()))
            .words("exists")
            .needs(Needs::FirstOtherThan(false))
            .examples(&[("any([k > 2 for k in 1..3])", "true")]),
        function("all", &["truths"], "Whether every one is true.", |call| Ok((!has_truth(call, false)?).into()))
            .needs(Needs::FirstOtherThan(true))
            .examples(&[("all([k > 2 for k in 1..3])", "false")]),
        function(
            "sort",
            &["items", "key?", "reverse?"],
            "The items as a list, least first, or by the function `key`.",
            sort,
        )
        .also(&["sorted"])
        .words("order")
        .gives(Gives::Members)
        .examples(&[
            ("sort([1, ^, -1/2])", "[-1/2, ^, 1]"),
            ("sort([1, -3, 2], key = abs, reverse = true)", "[-3, 2, 1]"),
        ]),
        function("reverse", &["items"], "A list or string, backwards.", |call| match &call.arguments[0] {
            Value::Text(text) => Ok(text.as_str().chars().rev().collect::<String>().into()),
            _ => Ok(call.items(0)?.iter().rev().cloned().collect()),
        })
        .also(&["reversed"])
        .gives(Gives::Members)
        .examples(&[("reverse(1..3)", "[3, 2, 1]")]),
        function(
            "range",
            &["start", "stop?", "step?"],
            "Python's range, which starts at 0 and leaves out `stop`; `a..b` includes both ends.",
            range,
        )
        .examples(&[("list(range(3))", "[0, 1, 2]")]),
        function(
            "enumerate",
            &["items", "start?"],
            "Pairs of index and item, counting from 1 or from `start`.",
            |call| {
                let (items, start) = (call.items(0)?, call.optional(1, Call::integer)?.unwrap_or(1.into()));
                gather(call, items.iter().enumerate().map(|(index, item)| vec![(&start + index).into(), item.clone()]))
            },
        )
        .gives(Gives::Members)
        .examples(&[("enumerate([*, ^])", "[[1, *], [2, ^]]")]),
        function("zip", &["lists..."], "The first items together, then the second, until one list ends.", |call| {
            let mut lists = call.rest.iter().map(|list| call.it.iterate(list)).collect::<Run<Vec<_>>>()?;
            gather(
                call,
                std::iter::from_fn(|| {
                    lists.iter_mut().map(Iterator::next).collect::<Option<Vec<Value>>>().filter(|row| !row.is_empty())
                }),
            )
        })
        .gives(Gives::Members)
        .examples(&[("zip(1..2, [*, ^])", "[[1, *], [2, ^]]")]),
        function(
            "map",
            &["f", "items"],
            "The list of `f(x)` for each item. The arguments may come in either order.",
            |call| {
                let (f, items) = function_and_items(call)?;
                items.iter().map(|item| call.apply(&f, [item.clone()])).collect()
            },
        )
        .gives(Gives::Members)
        .examples(&[("map(birthday, [0, ^])", "[0, 2]")]),
        function(
            "filter",
            &["f", "items"],
            "The list of the items for which `f` is true. The arguments may come in either order.",
            |call| {
                let (f, items) = function_and_items(call)?;
                items
                    .iter()
                    .filter_map(|item| {
                        call.it
                            .call(&f, [item.clone()])
                            .and_then(|keep| keep.truth())
                            .map(|keep| keep.then(|| item.clone()))
                            .transpose()
                    })
                    .collect()
            },
        )
        .gives(Gives::Members)
        .examples(&[("born_by(1).filter(is_number)", "[0, -1, 1]")]),
        function(
            "reduce",
            &["f", "items", "start?"],
            "The items combined from the left by a function of two arguments.",
            |call| {
                let (f, items) = function_and_items(call)?;
                let mut items = call.given(2).into_iter().chain(items.iter().cloned());
                let Some(first) = items.next() else { return fail("`reduce` needs an item, or a `start`") };
                items.try_fold(first, |total, item| call.apply(&f, [total, item]))
            },
        )
        .words("fold")
        .gives(Gives::Members)
        .examples(&[("reduce((a, b) -> a:b, [1, -1, 1])", "3/4")]),
        function("count", &["items", "x"], "How many items equal `x`, or how often a string holds `x`.", |call| {
            Ok(occurrences(call)?.len().into())
        })
        .examples(&[("count([0, *, 0], 0)", "2")]),
        function("index", &["items", "x"], "Where `x` first is in a list or string, counting from 1.", |call| {
            occurrences(call)?.first().map_or_else(
                || fail_with_help("this is not among the items", "test with `x in items` first"),
                |at| Ok((at + 1).into()),
            )
        })
        .words("find position")
        .examples(&[("index([0, *, ^], ^)", "3")]),
        function("flatten", &["lists"], "The lists joined into one.", |call| {
            call.items(0)?.iter().try_fold(Vec::new().into(), |all, list| {
                call.it.operate(Operator::Add, all, &Value::List(call.it.items(list)?))
            })
        })
        .words("concatenate")
        .gives(Gives::Members)
        .examples(&[("flatten([[1], [2, 3]])", "[1, 2, 3]")]),
        function("combinations", &["items", "k"], "Every way to choose `k` of the items, in order.", |call| {
            let (items, k) = (call.items(0)?, call.count(1)?);
            gather(call, items.iter().cloned().combinations(k.min(items.len() + 1)))
        })
        .words("subsets choose")
        .gives(Gives::Members)
        .examples(&[("combinations(1..3, 2)", "[[1, 2], [1, 3], [2, 3]]")]),
        function("permutations", &["items", "k?"], "Every arrangement of the items, or of `k` of them.", |call| {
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

/// A list of lists, whose size is not known beforehand.
fn gather(call: &Call, rows: impl Iterator<Item = Vec<Value>>) -> Run<Value> {
    let mut gathered = Vec::new();
    for row in rows {
        call.it.engine.budget.tick()?;
        row.iter().try_for_each(|item| call.it.handle(item))?;
        call.it.push(&mut gathered, row.into())?;
    }
    Ok(gathered.into())
}

fn map(call: &Call) -> Run<Arc<Map>> {
    call.read(0, "a map", |value| if let Value::Map(map) = value { Some(map.clone()) } else { None })
}

fn dict(call: &mut Call) -> Run<Value> {
    if let Value::Map(_) = call.arguments[0] {
        return Ok(call.arguments[0].clone());
    }
    let pairs = call.optional(0, Call::items)?.unwrap_or_default();
    call.it.reserve_values(4 * pairs.len())?;
    let entries = pairs.iter().map(|pair| match pair {
        Value::List(pair) if pair.len() == 2 => Ok((pair[0].clone(), pair[1].clone())),
        other => Err(call.needs("pairs `[key, value]`", other, 0)),
    });
    Ok(Map::value(entries.collect::<Run<Entries>>()?))
}

/// Several collections, or one list of sets.
fn sets(call: &Call) -> Run<Vec<Arc<List>>> {
    match &call.rest[..] {
        [Value::List(sets)] if sets.iter().all(|set| matches!(set, Value::Set(_))) => {
            sets.iter().map(|set| call.it.items(set)).collect()
        }
        several => several.iter().map(|set| call.it.items(set)).collect(),
    }
}

fn union_in_place(it: &mut Interpreter, first: &mut Value, others: &[Value]) -> Run<bool> {
    let Value::Set(set) = first else { return Ok(false) };
    let lists = others.iter().map(|other| it.items(other)).collect::<Run<Vec<_>>>()?;
    let Value::Set(more) = &it.set_of(lists.iter().flat_map(|list| list.iter().cloned()))? else { return Ok(false) };
    it.add_members(set, more)?;
    Ok(true)
}

fn has_truth(call: &Call, wanted: bool) -> Run<bool> {
    for item in call.items(0)?.iter() {
        if super::arguments::blame(0, item.truth())? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What the items are compared by: themselves, or the results of the function at `key`.
pub(super) fn keys(call: &mut Call, items: &[Value], key: usize) -> Run<Vec<Value>> {
    call.it.reserve_values(3 * items.len())?;
    let Some(key) = call.given(key) else { return Ok(items.to_vec()) };
    items.iter().map(|item| call.it.call(&key, [item.clone()])).collect()
}

fn sort(call: &mut Call) -> Run<Value> {
    let (items, reverse) = (call.items(0)?, call.flag(2)?);
    let keys = keys(call, &items, 1)?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    try_sort(&mut order, &mut |&a, &b| {
        call.it.engine.budget.tick()?;
        match if reverse { call.it.relation(&keys[b], &keys[a])? } else { call.it.relation(&keys[a], &keys[b])? } {
            Relation::Less => Ok(Ordering::Less),
            Relation::Equal => Ok(Ordering::Equal),
            Relation::Greater => Ok(Ordering::Greater),
            Relation::Confused => fail_with_help(
                "these cannot be sorted, because some are confused with each other",
                "sort by a number instead, such as `key = birthday`",
            ),
        }
    })?;
    Ok(order.into_iter().map(|index| items[index].clone()).collect())
}

fn range(call: &mut Call) -> Run<Value> {
    let (start, stop) = match call.optional(1, Call::integer)? {
        Some(stop) => (call.integer(0)?, stop),
        None => (0.into(), call.integer(0)?),
    };
    let step = call.optional(2, Call::integer)?.unwrap_or(1.into());
    range::range(&call.it.engine.budget, &[start.into(), (stop - step.signum()).into(), step.into()])
}

fn function_and_items(call: &Call) -> Run<(Value, Arc<List>)> {
    let items = usize::from(length(&call.arguments[0]).is_none());
    Ok((call.arguments[1 - items].clone(), call.items(items)?))
}

/// The offsets at which the second argument is found in the first.
fn occurrences(call: &mut Call) -> Run<Vec<usize>> {
    if let Value::Text(text) = &call.arguments[0] {
        call.it.engine.budget.reserve(text.as_str().matches(&call.text(1)?).count() * 2 * size_of::<usize>())?;
        let (text, mut counted) = (text.as_str(), (0, 0));
        let offsets = text.match_indices(&call.text(1)?).map(|(at, _)| at).collect::<Vec<_>>().into_iter().map(|at| {
            counted = (at, counted.1 + text[counted.0..at].chars().count());
            counted.1
        });
        return Ok(offsets.collect());
    }
    let items = call.items(0)?;
    items
        .iter()
        .enumerate()
        .filter_map(|(at, item)| call.it.matches(item, &call.arguments[1]).map(|found| found.then_some(at)).transpose())
        .collect()
}
