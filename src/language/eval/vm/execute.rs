//! The inner loop, which has only the commonest case of each instruction in line.

use super::registers::{Cursor, Registers};
use super::{calls, operations, updates};
use crate::language::eval::builtin::Needs;
use crate::language::eval::bytecode::{Instruction, Register, Side};
use crate::language::eval::function::Closure;
use crate::language::eval::operators::compare_words;
use crate::language::eval::provenance::{self, combine_words};
use crate::language::eval::scripted::move_names::Purpose;
use crate::language::eval::scripted::terms::Few;
use crate::language::eval::value::packed::{as_byte, bit_of_cell, of_byte, plain_cell};
use crate::language::eval::value::plain::{CELLS, INTEGER, NATURALS, Plain, ROW, SHORT_TEXT};
use crate::language::eval::{Failure, Interpreter, Run, Value, scripted};
use crate::language::syntax::tree::{Comparison, Operator};
use crate::platform::support::bits::take_lowest;
use crate::search::Provenance;
use crate::search::accumulator::Accumulator;
use crate::search::table::Star;
use std::sync::Arc;

pub enum Called {
    /// The function in the top-level variable of this number.
    Global(u32),
    Closure(Arc<Closure>),
}

/// What needs more than the frame in hand.
pub enum Exit {
    Call(Called),
    Iterate,
    Return(Register),
    Leave(Register),
    Offer(Side, Register, Provenance),
    Finish([bool; 3]),
    Feature(Register),
    Tidy,
}

/// Runs from `at`, and leaves there where to go on from.
#[inline(always)]
pub fn execute<const MAY_PROFILE: bool>(
    it: &mut Interpreter,
    mut r: Registers,
    at: &mut Cursor,
    mut accumulator: Option<&mut Accumulator>,
) -> Run<Exit> {
    // The limits are looked at in the jumps that may go back.
    macro_rules! jump {
        ($target:expr) => {{
            it.engine.budget.tick()?;
            at.jump($target);
        }};
    }
    macro_rules! arithmetic {
        ($operator:expr, $to:expr, $a:expr, $b:expr, $site:expr) => {
            if let (&(Value::Integer(x), of_x), &(Value::Integer(y), of_y)) = (&r[$a], &r[$b])
                && let Some((n, provenance)) = combine_words($operator, [(x, of_x), (y, of_y)], $site)
            {
                r.set_integer($to, n, provenance)
            } else {
                operations::operate(it, r.lend(), $operator, [$to, $a, $b], $site)?
            }
        };
    }
    macro_rules! compare {
        ($comparison:expr, $a:expr, $b:expr, $when:expr, $target:expr) => {{
            let (x, y) = (&r[$a].0, &r[$b].0);
            let holds = if let (&Value::Integer(x), &Value::Integer(y)) = (x, y)
                && let Some(holds) = compare_words($comparison, x, y)
            {
                holds
            } else if $comparison == Comparison::Equal
                && let Some(is_equal) = x.is_inline_equal(y)
            {
                is_equal
            } else if let (Comparison::In | Comparison::NotIn, &Value::Integer(n), Value::Row(row)) =
                ($comparison, x, y)
            {
                as_byte(n).is_some_and(|byte| row.contains(byte)) == ($comparison == Comparison::In)
            } else {
                operations::compare(it, r.lend(), $comparison, $a, $b)?
            };
            if holds == $when {
                at.jump($target)
            }
        }};
    }
    macro_rules! pass {
        ($source:expr, $item:expr, $target:expr, $found:expr, $provenance:expr) => {{
            let found = $found;
            if let Value::Integer(cursor) = &mut r[$source + 1].0 {
                *cursor += 1;
            }
            r.set_plain($item, found, $provenance);
            jump!($target);
            continue;
        }};
    }
    macro_rules! call_global {
        ($count:expr, $is_offered:expr, $to:expr, $arguments:expr, $global:expr, $site:expr) => {{
            if let Value::Function(closure) = it.dependencies.look_at(it.globals.by_number($global), 0) {
                if let (Some(positions), Some(accumulator), None) = (&it.positions, &mut accumulator, &it.frames.era)
                    && positions.has_at_hand(closure, $count)
                {
                    match positions.term_at_hand($count, |place| &r[$arguments[place]].0) {
                        Some((_, star)) if $is_offered && accumulator.settle_star(star) => {
                            at.fetch();
                            continue;
                        }
                        Some((term, star)) if star != Star::UNKNOWN || !accumulator.wants_values() => {
                            r.set_plain($to, Few::of(term, star), Provenance::WRITTEN);
                            continue;
                        }
                        _ if calls::call_at_hand(it, r.lend(), $to, &$arguments[..$count.into()])? => continue,
                        _ => {}
                    }
                } else if !closure.is_ruleset() {
                    return Ok(Exit::Call(Called::Global($global)));
                }
            }
            if let Some(exit) = calls::call(it, r.lend(), $to, $site, accumulator.as_deref())? {
                return Ok(exit);
            }
        }};
    }
    loop {
        if MAY_PROFILE && it.profiler.is_some() {
            it.profile_at(at.chunk.spans[at.label() as usize]);
        }
        match *at.fetch() {
            Instruction::Move { to, from } => r.transfer(to, from),
            Instruction::Constant { to, ref value } => match value.as_plain() {
                Some(plain) => r.set_plain(to, plain, Provenance::WRITTEN),
                // Threads that counted references to one list would hold each other up.
                None if let Value::List(list) = value => {
                    r.set(to, (Value::List(list.part(0..list.len())), Provenance::WRITTEN))
                }
                None => r.set(to, (value.clone(), Provenance::WRITTEN)),
            },
            Instruction::Clear { register } => r[register].0.set(Value::Unset),
            Instruction::Resolve { register, ref lookup } => {
                if !r[register].0.is_proper() {
                    operations::load(it, r.lend(), register, lookup)?;
                }
            }
            Instruction::Load { to, ref lookup } => operations::load(it, r.lend(), to, lookup)?,
            Instruction::Store { from, ref place } => {
                let mut value = r.take(from);
                it.unpack(&mut value.0)?;
                it.store(r.slots(), place, value).set(Value::Unset);
            }
            Instruction::Share { to } => r[to].0.set(it.capture(Value::Unset, Provenance::UNKNOWN)),
            Instruction::Closure { to, ref function } => {
                let closure = Closure::reused(it, r.slots(), function);
                r.set(to, (Value::Function(closure), Provenance::WRITTEN));
            }
            Instruction::Add { to, a, b, site } => {
                if let (Value::Terms(x), Value::Terms(y)) = (&r[a].0, &r[b].0)
                    && let Some(sum) = x.joined(y)
                {
                    r.set_plain(to, sum, Provenance::WRITTEN);
                } else {
                    arithmetic!(Operator::Add, to, a, b, site)
                }
            }
            Instruction::Subtract { to, a, b, site } => arithmetic!(Operator::Subtract, to, a, b, site),
            Instruction::Operate { operator, to, a, b, site } => arithmetic!(operator, to, a, b, site),
            Instruction::Negate { to, from, target } => {
                if let (Value::Integer(n), road) = r[from]
                    && let Some(n) = n.checked_neg()
                {
                    r.set_integer(to, n, road);
                    at.jump(target);
                }
            }
            Instruction::Join { to, more, site } => operations::join(it, r.lend(), to, more, site)?,
            Instruction::Update(ref update) => updates::run(it, r.lend(), update)?,
            Instruction::Range { to, a, b } => match (&r[a].0, &r[b].0) {
                (&Value::Integer(a), &Value::Integer(b)) if let (Ok(a), Ok(b)) = (a.try_into(), b.try_into()) => {
                    r.set(to, (Value::Interval(a, b), Provenance::WRITTEN));
                }
                _ => operations::range(it, r.lend(), [to, a, b])?,
            },
            Instruction::Pair { to, a, b } => {
                let ((x, of_x), (y, of_y)) = (&r[a], &r[b]);
                if let (&Value::Integer(x), &Value::Integer(y)) = (x, y)
                    && let (Some(x), Some(y)) = (as_byte(x), as_byte(y))
                {
                    r.set_plain(to, Plain::row(u128::from(x) | u128::from(y) << 8, 2), of_x.and(*of_y));
                } else if let (Some(x), Some(y)) = (bit_of_cell(x), bit_of_cell(y))
                    && x < y
                {
                    r.set_plain(to, Plain::cells(x | y), of_x.and(*of_y));
                } else {
                    operations::pair(r.lend(), to, a, b);
                }
            }
            Instruction::Push { list, item } => {
                r[list].1 = r[list].1.and(r[item].1);
                if let Value::Integer(n) = r[item].0
                    && let Value::Row(row) = &mut r[list].0
                    && as_byte(n).is_some_and(|byte| row.push(byte))
                {
                    continue;
                }
                operations::push(it, r.lend(), list, item)?;
            }
            Instruction::Gather { needs, list, item, guard, target } => {
                if let Value::Truth(true) = r[guard].0 {
                    if let (Value::Truth(truth), Needs::FirstOtherThan(usual)) = (&r[item].0, needs)
                        && *truth == usual
                    {
                        at.jump(target);
                        continue;
                    }
                    // What would be a list of one is gathered as that one: a few positions' sum, the best integer, or a truth.
                    match (needs, &r[list].0, &r[item].0) {
                        (Needs::Sum, Value::Row(row), Value::Terms(_))
                        | (Needs::FirstOtherThan(_), Value::Row(row), Value::Truth(_))
                        | (Needs::Least | Needs::Greatest, Value::Row(row), Value::Integer(_))
                            if row.len() == 0 =>
                        {
                            r.transfer(list, item);
                            continue;
                        }
                        (Needs::Sum, Value::Terms(sum), Value::Terms(more)) if let Some(both) = sum.joined(more) => {
                            r[list].0.overwrite(both);
                            continue;
                        }
                        (_, &Value::Integer(best), &Value::Integer(n)) => {
                            let best = if needs == Needs::Least { best.min(n) } else { best.max(n) };
                            r.set_integer(list, best, r[list].1.and(r[item].1));
                            continue;
                        }
                        _ => {}
                    }
                }
                if matches!(needs, Needs::Distinct | Needs::Sum)
                    && matches!(r[list].0.list_length(), Some(..operations::GATHERED_WHOLE))
                {
                    r[list].1 = r[list].1.and(r[item].1);
                    operations::push(it, r.lend(), list, item)?;
                } else if operations::gather(it, r.lend(), needs, [list, item, guard])? {
                    at.jump(target);
                }
            }
            Instruction::Append { list, item, target } => {
                if r[list].0.list_length().is_some() {
                    r[list].1 = r[list].1.and(r[item].1);
                    operations::push(it, r.lend(), list, item)?;
                    at.jump(target);
                }
            }
            Instruction::Collect { collection, to, list } => {
                operations::collect_in(it, r.lend(), collection, to, list)?
            }
            Instruction::Conclude { needs, to, list, site, target } => {
                match (needs, &r[list]) {
                    (_, &(Value::Integer(n), road)) => r.set_integer(to, n, road.or_at(site)),
                    (_, (Value::Terms(_) | Value::Truth(_), _)) => r.transfer(to, list),
                    (Needs::FirstOtherThan(usual), (Value::Row(row), _))
                        if row.len() == 0 && matches!(r[list + 1].0, Value::Truth(true)) =>
                    {
                        r.set(to, (usual.into(), Provenance::WRITTEN));
                    }
                    _ => continue,
                }
                at.jump(target);
            }
            Instruction::Index { to, collection, index } => {
                let (whole, road) = &r[collection];
                let place = if let Value::Integer(n) = r[index].0 {
                    usize::try_from(n.wrapping_sub(1)).unwrap_or(usize::MAX)
                } else {
                    usize::MAX
                };
                if whole.tag() == ROW
                    && let Value::Row(row) = whole
                    && let Some(&byte) = row.bytes().get(place)
                {
                    r.set_integer(to, of_byte(byte), *road);
                } else if whole.tag() == SHORT_TEXT
                    && let Value::Text(text) = whole
                    && let Some(&byte) = text.as_bytes().get(place)
                {
                    r.set_plain(to, Plain::text(byte.into(), 1, 0), Provenance::WRITTEN);
                } else if let Value::List(list) = whole
                    && let Some(item) = list.get(place)
                    && let Some(plain) = item.as_plain()
                {
                    let provenance = provenance::of(item, *road);
                    r.spend(collection);
                    r.set_plain(to, plain, provenance);
                } else {
                    operations::index(it, r.lend(), to, collection, index)?;
                }
            }
            Instruction::Tail { to, collection, first } => {
                let first = r.take(first).0;
                let slice = it.to_the_end(&r[collection].0, first)?;
                r.set(to, (slice, Provenance::WRITTEN));
            }
            Instruction::Unpack { to, from, count } => operations::unpack(it, r.lend(), to, from, count as usize)?,
            Instruction::UnpackPair { from, a, b } => match r[from] {
                (Value::Row(ref row), provenance) if let &[x, y] = row.bytes() => {
                    r.set_integer(a, of_byte(x), provenance);
                    r.set_integer(b, of_byte(y), provenance);
                }
                _ => operations::unpack_pair(it, r.lend(), [from, a, b])?,
            },
            Instruction::Jump { target } => jump!(target),
            Instruction::Branch { when, truth, target } => {
                if r[truth].0.truth()? == when {
                    at.jump(target)
                }
            }
            Instruction::Equal { when, a, b, target } => compare!(Comparison::Equal, a, b, when, target),
            Instruction::Less { when, a, b, target } => compare!(Comparison::Less, a, b, when, target),
            Instruction::Compare { comparison, when, a, b, target } => compare!(comparison, a, b, when, target),
            Instruction::IsSet { when, register, target } => {
                if matches!(r[register].0, Value::Unset) != when {
                    at.jump(target);
                }
            }
            Instruction::IsNothing { register, target } => {
                if matches!(r[register].0, Value::Nothing) {
                    at.jump(target);
                }
            }
            Instruction::IsBroken { register, target } => {
                if matches!(r[register].0, Value::Broken(_)) {
                    at.jump(target);
                }
            }
            Instruction::IsQuiet { target, ref names } => {
                if !it.may_act(r.slots(), names) {
                    at.jump(target);
                }
            }
            Instruction::Unless { purpose, target } => {
                if it.frames.purpose != purpose {
                    at.jump(target);
                }
            }
            Instruction::Start { source, from, target } => {
                if let Value::Interval(first, last) = r[from].0 {
                    r.set_integer(source, last.into(), Provenance::WRITTEN);
                    r.set_integer(source + 1, first.into(), Provenance::WRITTEN);
                } else if matches!(r[from].0.tag(), ROW | CELLS | NATURALS) || matches!(r[from].0, Value::List(_)) {
                    r.transfer(source, from);
                    r.set_integer(source + 1, 0, Provenance::WRITTEN);
                } else {
                    operations::start(it, r.lend(), source, from)?;
                }
                at.jump(target);
            }
            Instruction::Count { source, item, target } => {
                if let (&Value::Integer(last), &Value::Integer(cursor)) = (&r[source].0, &r[source + 1].0) {
                    if cursor <= last {
                        pass!(source, item, target, Plain::integer(cursor), Provenance::WRITTEN)
                    }
                } else if operations::next(it, r.lend(), source, item)? {
                    jump!(target)
                }
            }
            Instruction::Next { source, item, target } => {
                let (&Value::Integer(cursor), road) = (&r[source + 1].0, r[source].1) else { continue };
                let items = &mut r[source].0;
                if let Value::List(list) = items {
                    let Some(next) = list.get(cursor as usize) else {
                        items.release();
                        continue;
                    };
                    if let Some(plain) = next.as_plain() {
                        let provenance = if next.has_games() { road } else { Provenance::WRITTEN };
                        pass!(source, item, target, plain, provenance)
                    }
                }
                match items.tag() {
                    INTEGER => {
                        if let Value::Integer(last) = *items
                            && cursor <= last
                        {
                            pass!(source, item, target, Plain::integer(cursor), road)
                        }
                    }
                    ROW => {
                        if let Value::Row(row) = items
                            && let Some(&byte) = row.bytes().get(cursor as usize)
                        {
                            pass!(source, item, target, Plain::integer(of_byte(byte)), road)
                        }
                    }
                    // The loop has its own copy of a set of bits, and uses it up.
                    CELLS => {
                        if let Value::Cells(bits @ 1..) = items {
                            let cell = plain_cell(take_lowest(bits));
                            r.set_plain(item, cell, road);
                            jump!(target)
                        }
                    }
                    NATURALS => {
                        if let Value::Naturals(bits @ 1..) = items {
                            let n = take_lowest(bits) as i64;
                            r.set_integer(item, n, road);
                            jump!(target)
                        }
                    }
                    _ => {
                        if operations::next(it, r.lend(), source, item)? {
                            jump!(target)
                        }
                    }
                }
            }
            Instruction::IsBuiltin { to, ref callee } => {
                let is_it = calls::is_builtin(it, &r, &callee.0, callee.1);
                r.set(to, (is_it.into(), Provenance::WRITTEN));
            }

            Instruction::CallBuiltin { count, to, ref arguments, global, builtin, ref site }
                if matches!(it.dependencies.look_at(it.globals.by_number(global), 0), Value::Unset) =>
            {
                if let (Value::Integer(first), of_first) = r[arguments[0]]
                    && builtin.on_words.0 == count
                    && let (Value::Integer(last), of_last) = r[arguments[usize::from(count) >> 1 & 1]]
                    && let Some(n) = (builtin.on_words.1)(first, last)
                {
                    r.set_integer(to, n, builtin.made(of_first.and(of_last)).or_at(site.place));
                    continue;
                }
                macro_rules! call_with {
                    ($count:literal) => {
                        builtin.on_small.is_some()
                            && calls::call_small::<$count>(it, r.lend(), to, arguments, builtin, site)
                            || calls::call_in_general::<$count>(it, r.lend(), to, arguments, builtin, site)?
                    };
                }
                let is_done = match count {
                    2 => call_with!(2),
                    1 => call_with!(1),
                    _ => call_with!(3),
                };
                if !is_done {
                    return Ok(Exit::Iterate);
                }
            }
            Instruction::CallGlobal { count, is_offered, to, ref arguments, global, ref site } => {
                call_global!(count, is_offered, to, arguments, global, site)
            }
            Instruction::CallBuiltin { count, to, ref arguments, global, ref site, .. } => {
                call_global!(count, false, to, arguments, global, site)
            }
            Instruction::Call { to, ref site } => {
                if let Some(exit) = calls::call(it, r.lend(), to, site, accumulator.as_deref())? {
                    return Ok(exit);
                }
            }
            Instruction::Return { from } => return Ok(Exit::Return(from)),
            Instruction::Leave { from } => return Ok(Exit::Leave(from)),
            Instruction::Arguments => {
                if it.frames.purpose == Purpose::Arguments {
                    return Ok(Exit::Finish([false; 3]));
                }
            }
            Instruction::Bound { bindings } => {
                scripted::check_bindings(bindings.map(|bound| !matches!(r[bound].0, Value::Unset)))?
            }
            Instruction::Kind { kind, is_set } => operations::note_kind(it, &mut r[kind].0, is_set)?,
            Instruction::Options { side, to, from, kind } => operations::options(it, r.lend(), side, [to, from, kind])?,
            Instruction::Raise { register } => {
                if let Value::Broken(broken) = &r[register].0 {
                    return Err(broken.1.clone().into());
                }
            }
            Instruction::Offer { side, option, site } => {
                let (Some(accumulator), Value::Terms(terms)) = (&mut accumulator, &r[option].0) else {
                    if let (Some(accumulator), Value::Scored(scored)) = (&mut accumulator, &r[option].0)
                        && calls::settle_scored(it, accumulator, side, scored)?
                    {
                        if accumulator.progress.is_decided {
                            return Ok(Exit::Finish([false; 3]));
                        }
                        continue;
                    }
                    return Ok(Exit::Offer(side, option, site));
                };
                if side == Side::Both && accumulator.settle_star(terms.star()) {
                } else if !calls::settle_terms(it, accumulator, side, terms)? {
                    return Ok(Exit::Offer(side, option, site));
                } else if accumulator.progress.is_decided {
                    return Ok(Exit::Finish([false; 3]));
                }
            }
            Instruction::Unwanted { side, target } => {
                if accumulator.as_ref().is_some_and(|accumulator| !accumulator.wants(side)) {
                    at.jump(target);
                }
            }
            Instruction::Finish { kinds } => {
                let are_sets = [0, 1, 2].map(|side| matches!(r[kinds + side].0, Value::Truth(true)));
                return Ok(Exit::Finish(are_sets));
            }
            Instruction::Native { to, ref operation } => operations::native(it, r.lend(), to, operation)?,
            Instruction::Feature { to, .. } => return Ok(Exit::Feature(to)),
            Instruction::Escape { target } => {
                it.frames.escape = target;
                return Err(Failure::JUMP);
            }
            Instruction::End => unreachable!("code ends by returning"),
            Instruction::Tidy => {
                if it.is_tidying_due() {
                    return Ok(Exit::Tidy);
                }
            }
        }
    }
}
