//! Changing a variable's value in place.
//!
//! The operands have been evaluated. For the last step alone the variable lets go of its value, which is then changed
//! unless something else holds it. That step is all or nothing, so an error can put the value back.

use super::registers::Registers;
use crate::language::eval::bytecode::{Change, Update};
use crate::language::eval::indexing::small_offset;
use crate::language::eval::provenance::{self, Traced};
use crate::language::eval::value::packed::{as_byte, of_byte};
use crate::language::eval::value::plain::Plain;
use crate::language::eval::variables::Place;
use crate::language::eval::{Interpreter, Locate, Run, Value};
use crate::language::syntax::tree::Operator;
use crate::search::Provenance;
use smallvec::SmallVec;

/// The tag of a built-in function that can turn its first argument into its result, given the other arguments.
/// Unless it returns true it must leave the value as it was. After false, the function is called as usual.
pub struct InPlace(pub fn(&mut Interpreter, &mut Value, &[Value]) -> Run<bool>);

#[inline(never)]
pub fn run(it: &mut Interpreter, mut r: Registers, update: &Update) -> Run<()> {
    let place = &update.lookup.places[0];
    if let (&Place::Slot(own), &[index]) = (place, &update.indices[..])
        && let ((Value::Row(row), joint), &Value::Integer(at)) = (&r[own], &r[index].0)
        && let Some(&old) = row.bytes().get(usize::try_from(at.wrapping_sub(1)).unwrap_or(usize::MAX))
        && let Some((n, road)) = changed_word(&r, update, Some((of_byte(old), *joint)))
        && let (Some(byte), (Value::Row(row), joint)) = (as_byte(n), &mut r[own])
    {
        let (row, joint) = (row.with(at as usize - 1, byte), joint.and(road));
        r.set_plain(own, row, joint);
        return Ok(());
    }
    if let (&Place::Slot(own), &[index]) = (place, &update.indices[..])
        && let Value::Integer(n) = r[index].0
        && let Some(at) = usize::try_from(n.wrapping_sub(1)).ok().filter(|&at| Some(at) < r[own].0.list_length())
        && let Some(item) = match update.change {
            Change::Assign(item) => Some(r.take(item)),
            _ => {
                let old = if let Some(Value::Integer(n)) = r[own].0.item_at(at) { Some((n, r[own].1)) } else { None };
                changed_word(&r, update, old).map(|(n, road)| (Value::Integer(n), road))
            }
        }
    {
        return set_item(it, &mut r[own], at, item);
    }
    if let (&Place::Slot(own), &[outer, inner]) = (place, &update.indices[..])
        && let (Value::List(rows), joint) = &r[own]
        && let Ok(at) = small_offset(&r[outer].0, rows.len())
        && let Some(Value::Row(row)) = rows[at].packed_plainly().map(Plain::value)
        && let Ok(column) = small_offset(&r[inner].0, row.len())
        && let Some((n, road)) = changed_word(&r, update, Some((of_byte(row.bytes()[column]), *joint)))
        && let Some(byte) = as_byte(n)
    {
        return set_item(it, &mut r[own], at, (row.with(column, byte).value(), road));
    }
    run_in_general(it, r, update, place)
}

#[inline(never)]
fn run_in_general(it: &mut Interpreter, mut r: Registers, update: &Update, place: &Place) -> Run<()> {
    let indices = update.indices.iter().map(|&index| it.unpacked(&r.take(index).0).map(|index| index.into_owned()));
    let indices = indices.collect::<Run<SmallVec<[Value; 2]>>>()?;
    let mut whole = it.read(r.slots(), &update.lookup)?;
    // Until a function has assigned the name, the value is that of an outer variable.
    let is_alone =
        matches!(&update.change, Change::Operate(links) if links.iter().all(|link| Place::Slot(link.1) != *place));
    let mut operands: SmallVec<[Traced; 2]> = match &update.change {
        Change::Assign(a) | Change::Slice(a) => [r.take(*a)].into_iter().collect(),
        Change::Operate(links) => links.iter().map(|&(_, operand)| r.take(operand)).collect(),
        Change::Sum(terms, _) => terms.iter().map(|&term| r.take(term)).collect(),
        Change::Call { others, .. } => others.iter().map(|&other| r[other].clone()).collect(),
    };
    update.copy.into_iter().for_each(|copy| r[copy].0.release());
    let is_local = matches!(place, Place::Slot(_));
    if !(is_local && indices.is_empty() && (is_alone || matches!(update.change, Change::Slice(_)))) {
        // Of a local list, only the items on the way to the change are unpacked.
        let whole = (!is_local || indices.is_empty()).then_some(&mut whole);
        operands.iter_mut().chain(whole).try_for_each(|(value, _)| it.unpack(value))?;
    }
    let was_set = !whole.0.is_plain() && !matches!(it.store(r.slots(), place, (Value::Unset, whole.1)), Value::Unset);
    let changed = match &update.change {
        Change::Call { builtin, guard, done, .. } => {
            let others: SmallVec<[Value; 2]> = operands.into_iter().map(|(other, _)| other).collect();
            let change = builtin.tag().filter(|_| matches!(r[*guard].0, Value::Truth(true)));
            let changed = change.map_or(Ok(false), |InPlace(change)| change(it, &mut whole.0, &others));
            r[*done].0.set(matches!(changed, Ok(true)).into());
            changed
        }
        _ => change(it, &mut whole, &indices, update, operands).map(|()| true),
    };
    if was_set || matches!(changed, Ok(true)) {
        if let (Change::Call { others, .. }, Ok(true)) = (&update.change, &changed) {
            whole = provenance::settled((whole.0, others.iter().fold(whole.1, |joint, &other| joint.and(r[other].1))));
        }
        if !is_local {
            it.unpack(&mut whole.0)?;
        }
        it.store(r.slots(), place, whole);
    }
    changed.map(drop)
}

/// The new item, where only machine integers go into it.
#[inline(always)]
fn changed_word(r: &Registers, update: &Update, old: Option<(i64, Provenance)>) -> Option<(i64, Provenance)> {
    let word = |register| if let (Value::Integer(n), road) = r[register] { Some((n, road)) } else { None };
    match update.change {
        Change::Assign(item) => word(item),
        Change::Operate(ref links) if let [(operator, b)] = links[..] => {
            provenance::combine_words(operator, [old?, word(b)?], update.site)
        }
        Change::Sum([a, b], _) => provenance::combine_words(Operator::Add, [word(a)?, word(b)?], update.site),
        _ => None,
    }
}

#[inline]
fn set_item(it: &Interpreter, (list, joint): &mut Traced, at: usize, (item, road): Traced) -> Run<()> {
    *joint = joint.and(road);
    match (&mut *list, item) {
        (Value::Row(row), Value::Integer(n)) if let Some(byte) = as_byte(n) => row.set(at, byte),
        (Value::List(list), item) => {
            it.reserve_values(if list.is_shared() { list.len() } else { 0 })?;
            list.set(at, item);
        }
        (_, item) => {
            let mut items = it.items(list)?;
            items.set(at, item);
            *list = Value::List(items);
        }
    }
    Ok(())
}

/// Whether `a + b` only joins them.
fn are_joinable(a: &Value, b: &Value) -> bool {
    a.list_length().and(b.list_length()).is_some()
        || matches!((a, b), (Value::Text(_), Value::Text(_)) | (Value::Set(_), Value::Set(_)))
}

/// Whether the part of `whole` that `indices` lead to is the very collection `part`, and no mere copy.
fn holds(whole: &Value, indices: &[Value], part: &Value) -> bool {
    let found = indices.iter().try_fold(whole, |outer, index| match outer {
        Value::Map(map) => map.entries().get(index),
        Value::List(list) => list.get(small_offset(index, list.len()).ok()?),
        _ => None,
    });
    match (found, part) {
        (Some(Value::Text(a)), Value::Text(b)) => std::ptr::eq(a.as_bytes(), b.as_bytes()),
        (found, _) => found.is_some_and(|found| found.address() == part.address()) && part.address().is_some(),
    }
}

/// After an error, `whole` is as it was.
fn change(
    it: &mut Interpreter,
    whole: &mut Traced,
    indices: &[Value],
    update: &Update,
    mut operands: SmallVec<[Traced; 2]>,
) -> Run<()> {
    let (site, mut operand) = (update.site, operands.remove(0));
    let operator = match &update.change {
        Change::Slice(_) => {
            if !it.trim(&mut whole.0, &operand.0)? {
                let slice = it.index_packed(&whole.0, &operand.0)?;
                let general = |it: &mut Interpreter| {
                    let (whole, slice) = (it.unpacked(&whole.0)?, it.unpacked(&operand.0)?);
                    it.index(&whole, &slice)
                };
                *whole = provenance::settled((slice.map_or_else(|| general(it), Ok)?, whole.1));
            }
            return Ok(());
        }
        // `xs + a + b` is `xs + (a + b)`, which leaves `xs` alone until the last step.
        Change::Operate(links) if !operands.is_empty() => {
            let terms = || links.iter().zip([&operand].into_iter().chain(&operands));
            if !terms().all(|(&(operator, _), term)| operator == Operator::Add && are_joinable(&whole.0, &term.0)) {
                *whole =
                    terms().try_fold(whole.clone(), |total, (link, term)| it.combine_any(link.0, total, term, site))?;
                return Ok(());
            }
            operand =
                operands.iter().try_fold(operand, |total, term| it.combine_any(Operator::Add, total, term, site))?;
            Some(Operator::Add)
        }
        Change::Operate(links) => Some(links[0].0),
        Change::Sum(..) if are_joinable(&operand.0, &operands[0].0) && holds(&whole.0, indices, &operand.0) => {
            operand = operands.remove(0);
            Some(Operator::Add)
        }
        Change::Sum(_, span) => {
            operand = it.combine(Operator::Add, [operand, operands.remove(0)], site).at(*span)?;
            None
        }
        _ => None,
    };
    if let (Some(operator), []) = (operator, indices) {
        if it.operate_packed(operator, whole, &operand)? {
            return Ok(());
        }
        it.unpack(&mut whole.0).and_then(|()| it.unpack(&mut operand.0))?;
    }
    let mut part = &mut whole.0;
    for (position, index) in indices.iter().enumerate() {
        if !matches!(part, Value::List(_)) {
            it.unpack(part)?;
        }
        part = it.item_mut(part, index, operator.is_none() && position + 1 == indices.len())?;
    }
    if operator.is_some() {
        it.unpack(part)?;
    }
    let (of_part, of_operand) = (provenance::of(part, whole.1), operand.1);
    let made = match operator {
        Some(operator) if it.with_operands(of_operand, |it| it.extend(operator, part, &operand.0))? => {
            of_part.and(of_operand)
        }
        _ => {
            let made;
            (*part, made) = match operator {
                Some(operator) => it.combine(operator, [(part.clone(), of_part), operand], site)?,
                None => operand,
            };
            made
        }
    };
    whole.1 = provenance::of(&whole.0, if indices.is_empty() { made } else { whole.1.and(made) });
    Ok(())
}
