//! The instructions on values in general. Each tries the packed forms, and otherwise leaves the work to the kinds.

use super::registers::Registers;
use crate::language::eval::builtin::Needs;
use crate::language::eval::bytecode::{Operation, Register, Side};
use crate::language::eval::indexing::plain_slice;
use crate::language::eval::provenance::{self, Traced};
use crate::language::eval::scripted::BINDINGS;
use crate::language::eval::value::collections::{Map, length, small_length};
use crate::language::eval::value::plain::Plain;
use crate::language::eval::value::range::{self, Range};
use crate::language::eval::variables::{Lookup, Place};
use crate::language::eval::{Interpreter, Run, Value, advice, fail, fail_with_help};
use crate::language::syntax::tree::{Collection, Comparison, Operator};
use crate::search::Provenance;
use std::sync::Arc;

/// A list that is gathered for `sum` or for a set is kept whole until it is this long.
pub const GATHERED_WHOLE: usize = 1 << 16;

impl Interpreter {
    /// A copy of what a collection or a top-level variable holds. For a function it is packed, if that is cheap.
    #[inline(always)]
    pub(in crate::language::eval) fn for_register(&self, value: &Value) -> Value {
        if self.frames.depth > 0
            && let Some(plain) = value.packed_plainly()
        {
            plain.value()
        } else {
            value.copy()
        }
    }

    /// Makes `a` the result of the operator, if packed forms can. Otherwise it is as it was.
    #[inline]
    pub(super) fn operate_packed(&mut self, operator: Operator, a: &mut Traced, b: &Traced) -> Run<bool> {
        let is_sequence = |value: &Value| value.list_length().is_some() || matches!(value, Value::Interval(..));
        match (operator, &mut a.0, &b.0) {
            (_, Value::Terms(_) | Value::Sum(_), _) | (_, _, Value::Terms(_) | Value::Sum(_)) => {
                return self.operate_on_terms(operator, a, b);
            }
            (Operator::Add, Value::Text(text), Value::Text(more)) => text.append(more, &self.engine.budget)?,
            (Operator::Add, list, more) if list.list_length().is_some() && is_sequence(more) => {
                self.reserve_values(small_length(more).unwrap_or(usize::MAX))?;
                list.append(more, &self.engine.budget)?;
            }
            (Operator::Add, set, more)
                if set.is_packed_set()
                    && more.is_packed_set()
                    && let Some(union) = set.packed_union(more) =>
            {
                set.set(union)
            }
            (Operator::Subtract, set, unwanted)
                if set.is_packed_set()
                    && unwanted.is_packed_set()
                    && let Some(rest) = set.packed_difference(unwanted) =>
            {
                set.set(rest)
            }
            _ => return Ok(false),
        }
        *a = provenance::settled((std::mem::take(&mut a.0), a.1.and(b.1)));
        Ok(true)
    }

    /// [`Interpreter::extend`], for operands in any form.
    pub(super) fn extend_any(&mut self, operator: Operator, a: &mut Traced, b: &Traced) -> Run<bool> {
        if self.operate_packed(operator, a, b)? {
            return Ok(true);
        }
        let more = self.unpack(&mut a.0).and_then(|()| self.unpacked(&b.0))?;
        let is_done = self.with_operands(b.1, |it| it.extend(operator, &mut a.0, &more))?;
        a.1 = if is_done { provenance::of(&a.0, a.1.and(b.1)) } else { a.1 };
        Ok(is_done)
    }

    /// [`Interpreter::combine`], for operands in any form.
    pub fn combine_any(&mut self, operator: Operator, mut a: Traced, b: &Traced, site: Provenance) -> Run<Traced> {
        if self.operate_packed(operator, &mut a, b)? {
            return Ok(a);
        }
        self.unpack(&mut a.0)?;
        let b = (self.unpacked(&b.0)?.into_owned(), b.1);
        self.combine(operator, [a, b], site)
    }
}

#[inline(never)]
pub fn operate(
    it: &mut Interpreter,
    mut r: Registers,
    operator: Operator,
    [to, a, b]: [Register; 3],
    site: Provenance,
) -> Run<()> {
    if let (Operator::Add, (Value::Row(x), of_x), (Value::Row(y), of_y)) = (operator, &r[a], &r[b])
        && let Some(both) = x.joined(y)
    {
        r.set_plain(to, Plain::row(both.bits(), both.len()), of_x.and(*of_y));
        return Ok(());
    }
    let bits = match operator {
        Operator::Add => r[a].0.combine_bits(&r[b].0, |a, b| a | b),
        Operator::Subtract => r[a].0.combine_bits(&r[b].0, |a, b| a & !b),
        _ => None,
    };
    if let Some(set) = bits {
        r.set(to, (set, r[a].1.and(r[b].1)));
        return Ok(());
    }
    if to == a && a != b && !r[a].0.is_plain() {
        let (mut whole, more) = (std::mem::take(&mut r[a]), &r[b]);
        let changed = it.extend_any(operator, &mut whole, more);
        r[a] = whole;
        if changed? {
            r.spend(b);
            return Ok(());
        }
    }
    let first = r.take(a);
    let result = it.combine_any(operator, first, &r[b], site)?;
    r.spend(b);
    r.set(to, result);
    Ok(())
}

#[inline(never)]
pub fn join(it: &mut Interpreter, mut r: Registers, to: Register, more: Register, site: Provenance) -> Run<()> {
    let (mut more, mut error) = (r.take(more), None);
    if let Value::Broken(broken) = &more.0 {
        (error, more.0) = (Some(broken.1.clone()), broken.0.clone());
    }
    let mut options = match std::mem::take(&mut r[to]) {
        broken @ (Value::Broken(_), _) => {
            r[to] = broken;
            return Ok(());
        }
        (Value::Unset, _) => more,
        options if error.is_some() && small_length(&more.0).unwrap_or(0) == 0 => options,
        // Options that were made before an error come in their order, which a set would not keep.
        (options, road) if error.is_some() && options.is_collection() => {
            it.combine_any(Operator::Add, (in_order_of_arrival(it, options)?, road), &more, site)?
        }
        options => it.combine_any(Operator::Add, options, &more, site)?,
    };
    if let Some(error) = error {
        options.0 = Value::Broken(Arc::new((options.0, error)));
    }
    r[to] = options;
    Ok(())
}

fn in_order_of_arrival(it: &Interpreter, options: Value) -> Run<Value> {
    Ok(match &options {
        Value::Set(set) => set.members.iter().cloned().collect(),
        _ if options.list_length().is_some() => options,
        _ => Value::List(it.items(&options)?),
    })
}

#[inline]
pub fn note_kind(it: &Interpreter, kind: &mut Value, is_set: bool) -> Run<()> {
    if matches!(*kind, Value::Truth(was_set) if was_set != is_set) {
        let kinds = [Vec::new().into(), it.set_of([])?];
        return advice::mismatch(Operator::Add, &kinds[usize::from(!is_set)], &kinds[usize::from(is_set)]);
    }
    kind.set(is_set.into());
    Ok(())
}

#[inline(never)]
pub fn options(it: &mut Interpreter, mut r: Registers, side: Side, [to, from, kind]: [Register; 3]) -> Run<()> {
    let (options, road) = match &r[from] {
        (Value::Broken(broken), road) if broken.0.is_collection() => (broken.0.clone(), *road),
        (Value::Broken(_), road) => (Value::EMPTY_LIST, *road),
        (Value::Unanswered, _) => return Err(crate::language::eval::variables::unanswered()),
        (options, _) if !options.is_collection() => {
            let name = BINDINGS[side as usize];
            let message = format!("`{name}` must be a list or set of options, not {}", options.described());
            return fail_with_help(message, "put a single option in brackets");
        }
        (options, road) => {
            let (is_set, options) =
                (matches!(options, Value::Set(_)) || options.is_packed_set(), (options.copy(), *road));
            note_kind(it, &mut r[kind].0, is_set)?;
            options
        }
    };
    // A set may have dropped a position with a reduced part, as being the same as one without.
    let doubted = |option: &Value| match option {
        Value::Position(position) => Value::Position(position.clone().made_from(road)),
        other => other.clone(),
    };
    let listed = match &options {
        Value::Set(set) if road.is_reduced() => set.members.iter().map(doubted).collect(),
        _ => in_order_of_arrival(it, options)?,
    };
    r.set(to, (listed, road));
    Ok(())
}

#[inline(never)]
pub fn compare(it: &mut Interpreter, mut r: Registers, comparison: Comparison, a: Register, b: Register) -> Run<bool> {
    let ((x, of_x), (y, of_y)) = (&r[a], &r[b]);
    let plain = match comparison {
        Comparison::Equal => x.is_plainly_equal(y),
        Comparison::In => y.plainly_contains(x),
        Comparison::NotIn => y.plainly_contains(x).map(|is_in| !is_in),
        _ => x
            .simple_order(y)
            .and_then(|order| crate::language::eval::operators::compare_words(comparison, order as i64, 0)),
    };
    let holds = match plain {
        Some(holds) => holds,
        None => {
            let (x, y) = (it.unpacked(x)?, it.unpacked(y)?);
            it.with_operands(of_x.and(*of_y), |it| it.compare(comparison, &x, &y))?
        }
    };
    r.spend(a);
    r.spend(b);
    Ok(holds)
}

#[inline(never)]
pub fn range(it: &mut Interpreter, mut r: Registers, [to, a, b]: [Register; 3]) -> Run<()> {
    let range = range::range(&it.engine.budget, &[r.take(a).0, r.take(b).0, Value::Integer(1)])?;
    r.set(to, (range, Provenance::WRITTEN));
    Ok(())
}

#[inline(never)]
pub fn pair(mut r: Registers, to: Register, a: Register, b: Register) {
    let pair = (Value::two(&r[a].0, &r[b].0), r[a].1.and(r[b].1));
    r.spend(a);
    r.spend(b);
    r.set(to, pair);
}

/// Says whether the answer is still open.
#[inline(never)]
pub fn gather(it: &mut Interpreter, mut r: Registers, needs: Needs, [list, item, guard]: [Register; 3]) -> Run<bool> {
    let needs = if matches!(r[guard].0, Value::Truth(true)) { needs } else { Needs::Everything };
    let ((item, road), (found, joint)) = (r.take(item), &mut r[list]);
    if let Value::Terms(_) | Value::Integer(_) | Value::Truth(_) = found {
        *found = [found.copy()].into_iter().collect();
    }
    let count = found.list_length().unwrap_or(0);
    *joint = joint.and(road);
    let last = || if let Some(Value::Integer(n)) = found.item_at(count.wrapping_sub(1)) { Some(n) } else { None };
    let merged = match (needs, &item) {
        (Needs::FirstOtherThan(usual), _) => {
            if count == 0 && !matches!(item, Value::Truth(truth) if truth == usual) {
                return found.push(item, &it.engine.budget).map(|()| false).map_err(Into::into);
            }
            return Ok(true);
        }

        (Needs::Sum, &Value::Integer(n)) if count >= GATHERED_WHOLE => last().and_then(|total| total.checked_add(n)),
        _ => None,
    };
    match (merged, &mut *found) {
        (Some(n), Value::List(list)) => {
            list.set(count - 1, Value::Integer(n));
            *joint = joint.and(Provenance::UNKNOWN);
        }

        _ => found.push(item, &it.engine.budget)?,
    }

    if needs == Needs::Distinct && count >= GATHERED_WHOLE && count.is_power_of_two() {
        it.reserve_values(4 * count)?;
        let mut seen = rustc_hash::FxHashSet::default();
        let distinct: Value = found.walk().filter(|item| !item.is_canonical() || seen.insert(item.clone())).collect();
        // After a small saving, the list would soon be this long again, and be sifted over and over.
        if 2 * distinct.as_slice().len() <= count {
            *found = distinct;
        }
    }
    Ok(true)
}

#[inline(never)]
pub fn index(it: &mut Interpreter, mut r: Registers, to: Register, collection: Register, index: Register) -> Run<()> {
    let ((whole, road), (key, _)) = (&r[collection], &r[index]);
    if let Value::Row(row) = whole
        && let Some(part) = plain_slice(key, row.len())
    {
        let road = if part.is_empty() { Provenance::WRITTEN } else { *road };
        r.set_plain(to, Plain::row(row.part(part.start, part.len()).bits(), part.len()), road);
        return Ok(());
    }
    if let Value::Text(text) = whole
        && let Some(part) = text.short_part(key)
    {
        r.spend(collection);
        r.set_plain(to, part, Provenance::WRITTEN);
        return Ok(());
    }
    let held = match (whole, key) {
        (Value::List(list), &Value::Integer(n)) => usize::try_from(n.wrapping_sub(1)).ok().and_then(|at| list.get(at)),
        (Value::Map(map), _) => map.find(key).flatten(),
        _ => None,
    };
    if let Some(item) = held {
        let item = provenance::settled((it.for_register(item), *road));
        r.spend(collection);
        r.spend(index);
        r.set(to, item);
        return Ok(());
    }
    let item = match it.index_packed(whole, key)? {
        Some(item) => item,
        None => {
            let (whole, key) = (it.unpacked(whole)?, it.unpacked(key)?);
            it.index(&whole, &key)?
        }
    };
    let item = provenance::settled((item, *road));
    r.spend(collection);
    r.spend(index);
    r.set(to, item);
    Ok(())
}

fn parts(it: &Interpreter, whole: Value, count: usize) -> Run<Value> {
    match length(&whole) {
        _ if whole.list_length() == Some(count) => Ok(whole),
        _ if matches!(whole, Value::Unanswered) => Ok(vec![whole; count].into()),
        Some(length) if length == count.into() => it.items(&whole).map(Value::List),
        Some(length) => {
            let described = whole.described();
            let kind = described.split_once(' ').map_or("", |(_, kind)| kind);
            let kind = if whole.is_packed() { kind } else { whole.kind().name() };
            fail(format!("this pattern has {count} parts, but the {kind} has {length}"))
        }
        None => fail(format!("this pattern needs a list of {count}, not {}", whole.described())),
    }
}

#[inline(never)]
pub fn unpack(it: &mut Interpreter, mut r: Registers, to: Register, from: Register, count: usize) -> Run<()> {
    let (whole, road) = r.take(from);
    r.set(to, (parts(it, whole, count)?, road));
    Ok(())
}

#[inline(never)]
pub fn unpack_pair(it: &mut Interpreter, mut r: Registers, [from, a, b]: [Register; 3]) -> Run<()> {
    let (whole, road) = r.take(from);
    let parts = parts(it, whole, 2)?;
    [a, b].into_iter().zip(parts.walk()).for_each(|(to, part)| r.set(to, provenance::settled((part, road))));
    Ok(())
}

/// A loop that counts has its last number as its source.
#[inline(never)]
pub fn start(it: &mut Interpreter, mut r: Registers, source: Register, from: Register) -> Run<()> {
    let (items, road) = r.take(from);
    let (items, cursor) = match &items {
        _ if let Some(members) = items.members_listed() => (members, 0),
        Value::Range(range) if let Some([first, last, 1]) = range.words() => (Value::Integer(last), first),
        _ if items.is_walkable() || matches!(items, Value::Range(_)) => (items, 0),
        _ => (Value::List(it.items(&items)?), 0),
    };
    r.set(source, (items, road));
    r.set_integer(source + 1, cursor, Provenance::WRITTEN);
    Ok(())
}

/// Gives the next item of a loop that neither counts nor has it at hand, if there is one.
#[inline(never)]
pub fn next(it: &Interpreter, mut r: Registers, source: Register, item: Register) -> Run<bool> {
    let ((items, road), &Value::Integer(cursor)) = (&r[source], &r[source + 1].0) else { return Ok(false) };
    let mut cursor = cursor as usize;
    if let Value::Text(text) = items
        && let Some(&byte) = text.as_bytes().get(cursor)
    {
        r.set_plain(item, Plain::text(byte.into(), 1, 0), Provenance::WRITTEN);
        r.set_integer(source + 1, cursor as i64 + 1, Provenance::WRITTEN);
        return Ok(true);
    }
    let found = match items {
        Value::List(list) => list.get(cursor).map(|item| it.for_register(item)).inspect(|_| cursor += 1),
        Value::Range(range) => member(it, range, &mut cursor)?,
        _ => items.next_item(&mut cursor),
    };
    let Some(found) = found else {
        r[source].0.set(Value::Unset);
        return Ok(false);
    };
    r.set(item, provenance::settled((found, *road)));
    r.set_integer(source + 1, cursor as i64, Provenance::WRITTEN);
    Ok(true)
}

#[inline(never)]
pub fn load(it: &mut Interpreter, mut r: Registers, to: Register, lookup: &Lookup) -> Run<()> {
    if let [Place::Global(global)] = &lookup.places[..] {
        let variable = &mut it.globals[global];
        let (road, value) = (variable.provenance.or_at(lookup.site), it.dependencies.look_at(variable, 0));
        if let Value::Integer(n) = *value {
            r.set_integer(to, n, road);
            return Ok(());
        } else if it.frames.depth > 0
            && value.is_proper()
            && let Some(plain) = value.packed_plainly()
        {
            r.set_plain(to, plain, provenance::of(value, road));
            return Ok(());
        } else if it.dependencies.depth > 0
            && let Some(list) = value.with_packed_items(&it.engine.budget)
        {
            r.set(to, (list, road));
            return Ok(());
        }
    }
    it.read(r.slots(), lookup).map(|value| r.set(to, value))
}

#[inline(never)]
pub fn push(it: &Interpreter, mut r: Registers, list: Register, item: Register) -> Run<()> {
    if let Some(plain) = r[item].0.as_plain()
        && let Value::List(list) = &mut r[list].0
    {
        return Ok(list.extend_plainly(1, [plain].into_iter(), &it.engine.budget)?);
    }
    let item = r.take(item).0;
    Ok(r[list].0.push(item, &it.engine.budget)?)
}

fn member(it: &Interpreter, range: &Range, cursor: &mut usize) -> Run<Option<Value>> {
    let index = std::mem::replace(cursor, *cursor + 1);
    Ok(match range.words() {
        _ if range.count <= index.into() => None,
        Some([first, _, step]) => Some(Value::Integer(first + step * index as i64)),
        None => Some(range.member(&it.engine.budget, index)?.into()),
    })
}

#[inline(never)]
pub fn native(it: &mut Interpreter, mut r: Registers, to: Register, operation: &Operation) -> Run<()> {
    let mut operands: smallvec::SmallVec<[Traced; 3]> = operation.operands.iter().map(|&from| r.take(from)).collect();
    if !operation.takes_packed {
        operands.iter_mut().try_for_each(|(operand, _)| it.unpack(operand))?;
    }
    r.set(to, provenance::settled((operation.work)(it, &mut operands)?));
    Ok(())
}

#[inline(never)]
pub fn collect_in(
    it: &mut Interpreter,
    mut r: Registers,
    collection: Collection,
    to: Register,
    list: Register,
) -> Run<()> {
    let (items, road) = r.take(list);
    r.set(to, provenance::settled((collect(it, collection, items)?, road)));
    Ok(())
}

/// A list, in any form, as a collection of this kind. A map's items are pairs.
pub fn collect(it: &mut Interpreter, collection: Collection, items: Value) -> Run<Value> {
    match collection {
        Collection::List => Ok(items),
        Collection::Set if let Some(set) = items.to_packed_set() => Ok(set),
        Collection::Set => it.unpacked(&items).and_then(|items| it.set_of(items.walk())),
        Collection::Map => {
            let pairs = it.unpacked(&items)?;
            it.reserve_values(4 * pairs.as_slice().len())?;
            let entries = pairs.as_slice().iter().map(Value::as_slice).map(|pair| {
                it.handle(&pair[0])?;
                Ok((it.as_key(&pair[0]).into_owned(), pair[1].clone()))
            });
            entries.collect::<Run<_>>().map(Map::value)
        }
    }
}
