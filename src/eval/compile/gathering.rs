//! Taking a comprehension's items one at a time, and keeping only those that its consumer needs.

use crate::eval::provenance;
use crate::eval::variables::Lookup;
use crate::eval::{Interpreter, Run, Value};
use crate::position::Provenance;
use crate::syntax::tree::{Expr, Kind};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What a function needs of a list. It is given a shorter one with the same answer, and judges any odd item itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Everything,
    /// The first item that is not this truth.
    FirstOtherThan(bool),
    Sum,
    Least,
    Greatest,
    Distinct,
    Length,
}

/// Whether running it certainly does nothing but give a value. Any call might print.
pub fn has_no_effect(expr: &Expr) -> bool {
    only_calls(expr) && !expr.contains(|kind| matches!(kind, Kind::Call(..)))
}

/// Whether it does nothing but call functions and give a value.
pub(super) fn only_calls(expr: &Expr) -> bool {
    !expr.contains(|kind| {
        super::in_place::may_assign(kind)
            || matches!(kind, Kind::Check(..) | Kind::Explain(..) | Kind::Return(_))
            || matches!(kind, Kind::Break | Kind::Continue)
    })
}

/// Whether the items that remain, once the answer is known, may be left out.
pub(super) enum Stopping {
    Never,
    Always,
    /// Unless these names lead to code with an effect.
    IfQuiet(Vec<Arc<Lookup>>),
}

pub(super) struct Gathering<'a> {
    needs: Needs,
    stopping: &'a Stopping,
    pub(super) found: Vec<Value>,
    /// That of all the items together.
    pub(super) provenance: Provenance,
    seen: FxHashSet<Value>,
    /// A sum of positions keeps each term as it was written, so its integers must not be added up after all.
    pub(super) must_restart: bool,
}

impl<'a> Gathering<'a> {
    pub(super) fn new(needs: Needs, stopping: &'a Stopping) -> Self {
        // A total may have to be undone by starting again, which only a comprehension with no effect can do.
        let needs =
            if needs == Needs::Sum && !matches!(stopping, Stopping::Always) { Needs::Everything } else { needs };
        let (found, seen, must_restart) = Default::default();
        Gathering { needs, stopping, found, provenance: Provenance::WRITTEN, seen, must_restart }
    }

    /// Says whether to go on.
    #[inline]
    pub(super) fn take(&mut self, it: &mut Interpreter, item: Value, road: Provenance) -> Run<bool> {
        self.provenance = self.provenance.and(provenance::of(&item, road));
        match (self.needs, &mut self.found[..], &item) {
            (Needs::FirstOtherThan(usual), [], Value::Truth(truth)) if *truth == usual => {}
            (Needs::FirstOtherThan(_), [], _) => {
                self.found.push(item);
                return Ok(match self.stopping {
                    Stopping::IfQuiet(names) => it.may_act(names),
                    other => matches!(other, Stopping::Never),
                });
            }
            (Needs::FirstOtherThan(_), ..) => {}
            (Needs::Sum, [Value::Integer(total)], Value::Integer(n)) if total.checked_add(*n).is_some() => {
                *total += n;
                self.provenance = self.provenance.and(Provenance::UNKNOWN);
            }
            (Needs::Sum, _, Value::Position(..)) => {
                self.must_restart = true;
                return Ok(false);
            }
            (Needs::Least, [Value::Integer(least)], Value::Integer(n)) => *least = *n.min(least),
            (Needs::Greatest, [Value::Integer(greatest)], Value::Integer(n)) => *greatest = *n.max(greatest),
            // A short list costs less than looking for repeats.
            (Needs::Distinct, found, _) if found.len() >= 256 && item.is_canonical() => {
                if self.seen.len() == self.seen.capacity() {
                    it.reserve_values(4 * self.seen.len())?;
                }
                if self.seen.insert(item.clone()) {
                    it.push(&mut self.found, item)?;
                }
            }
            _ => it.push(&mut self.found, item)?,
        }
        Ok(true)
    }
}
