//! Turning the interpreter's values into light ones, and back.

use super::light::{Heap, Light, Pair, Slice};
use crate::eval::Value;
use crate::eval::scripted::Scripted;
use crate::eval::value::collections::Set;
use crate::eval::value::range::Range;
use crate::number::RBig;
use crate::position::graph::Graph;
use crate::theory::short::{Outcome, Player};
use rustc_hash::FxHashSet;
use std::sync::Arc;

const OUTCOMES: [Outcome; 4] = [Outcome::Left, Outcome::Right, Outcome::Next, Outcome::Previous];
/// Lists that nest deeper stay with the interpreter, so that nothing here needs much stack.
const DEEPEST: usize = 32;
/// Light lists share their parts freely, and the interpreter's copy of one may take only so many items.
const MOST_EXPORTED: usize = 1 << 20;
/// Passing an item across takes as long as copying this many bytes.
const TOIL_PER_ITEM: usize = 128;

/// Whether the value holds a user's function or position. Only the session's own interpreter could use it.
pub(super) fn holds_code(value: &Value) -> bool {
    holds(value, |part| match part {
        Value::Position(position, _) => position.rules::<Scripted>().is_some(),
        Value::Object(object) => object.calls_out(),
        _ => matches!(part, Value::Function(_) | Value::Builtin(_)),
    })
}

/// Whether it is or holds a function or a position that passes the test.
pub(super) fn holds(value: &Value, test: fn(&Value) -> bool) -> bool {
    if !value.may_hold_functions() {
        return test(value);
    }
    let (mut pending, mut seen) = (vec![value.clone()], FxHashSet::default());
    while let Some(value) = pending.pop() {
        match &value {
            _ if test(&value) => return true,
            _ if value.may_hold_functions() && value.address().is_none_or(|address| seen.insert(address)) => {
                let is_worth_a_look = |part: &Value| part.may_hold_functions() || test(part);
                value.kind().trace(&mut |part| pending.extend(is_worth_a_look(part).then(|| part.clone())));
            }
            _ => {}
        }
    }
    false
}

/// How much of a value is made light.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The items and characters in all. A value with more stays heavy, which costs nothing.
    pub items: usize,
    /// A graph is adopted for good, so only those that come from outside a search are.
    pub adopts_graphs: bool,
}

impl Heap {
    /// For a value that holds no code.
    #[inline]
    pub(super) fn import(&mut self, value: &Value, mut allowance: Allowance) -> Light {
        if let Value::Integer(n) = value {
            return Light::Integer(*n);
        }
        let mark = self.mark();
        self.lightened(value, &mut allowance, 0).unwrap_or_else(|| {
            self.release(mark);
            self.weigh_down(value.clone())
        })
    }

    fn lightened(&mut self, value: &Value, allowance: &mut Allowance, depth: usize) -> Option<Light> {
        self.note_toil(TOIL_PER_ITEM);
        let mut take = |count: usize| allowance.items.checked_sub(count).map(|left| allowance.items = left);
        let light = match value {
            Value::Nothing => Some(Light::Nothing),
            Value::Truth(truth) => Some((*truth).into()),
            Value::Integer(n) => Some(Light::Integer(*n)),
            Value::Nimber(star) => Some(Light::Nimber(*star)),
            Value::Game(game) => Some(Light::Game(*game)),
            Value::Player(player) => Some(Light::Player(*player as u64)),
            Value::Outcome(outcome) => Some(Light::Outcome(*outcome as u64)),
            Value::Text(text) if text.characters() == text.as_str().len() => {
                take(text.characters() / 4)?;
                self.new_text(text.as_str().as_bytes())
            }
            Value::Range(range) if range.step.is_one() => {
                let end = |end: &RBig| i64::try_from(end.numerator()).ok().filter(|_| end.is_int());
                end(&range.first).zip(end(&range.last)).and_then(|(a, b)| Pair::new(a, b)).map(Light::Range)
            }
            Value::List(_) | Value::Set(_) if depth < DEEPEST => {
                take(if let Value::Set(set) = value { set.members.len() } else { value.as_slice().len() })?;
                let items = value.parts().map(|item| self.lightened(item, allowance, depth + 1));
                let items = items.collect::<Option<smallvec::SmallVec<[Light; 16]>>>()?;
                match value {
                    Value::List(_) => self.list(&items),
                    _ => self.slice_of(items).and_then(|items| self.set_of(items)),
                }
            }
            _ => value.as_object().filter(|_| allowance.adopts_graphs).and_then(|graph| self.adopt_graph(graph)),
        };
        Some(light.unwrap_or_else(|| self.weigh_down(value.clone())))
    }

    /// `None` for what holds a user's function or position, or is too large.
    #[inline]
    pub(super) fn export(&self, value: Light) -> Option<Value> {
        let mut allowance = MOST_EXPORTED;
        let exported = self.exported(value, &mut allowance, 0);
        self.note_toil((MOST_EXPORTED - allowance) * TOIL_PER_ITEM);
        exported
    }

    fn exported(&self, value: Light, allowance: &mut usize, depth: usize) -> Option<Value> {
        let mut all = |items: Slice| {
            *allowance = allowance.checked_sub(items.len()).filter(|_| depth < 2 * DEEPEST)?;
            self.get(items).iter().map(|&item| self.exported(item, allowance, depth + 1)).collect::<Option<Vec<_>>>()
        };
        Some(match value {
            Light::Nothing => Value::Nothing,
            Light::False | Light::True => Value::Truth(value == Light::True),
            Light::Integer(n) => Value::Integer(n),
            Light::Nimber(star) => Value::Nimber(star),
            Light::Game(game) => Value::Game(game),
            Light::Player(player) => Value::Player(Player::BOTH[player as usize]),
            Light::Outcome(outcome) => Value::Outcome(OUTCOMES[outcome as usize]),
            Light::Character(byte) => char::from(byte as u8).into(),
            Light::Text(text) => {
                *allowance = allowance.checked_sub(text.len() / 16)?;
                str::from_utf8(self.text(value)?).ok()?.into()
            }
            Light::Pair(pair) => pair.get().map(Value::Integer).into_iter().collect(),
            Light::Cells(cells) => cells.map(|cell| Value::from_iter(cell.get().map(Value::Integer))).collect(),
            Light::Range(range) => {
                let ([first, last], count) = (range.get().map(RBig::from), self.length(value)?.into());
                Value::Range(Range { first, last, step: RBig::ONE, count }.into())
            }
            Light::List(items) => all(items)?.into(),
            Light::Set(members) => Set::value(all(members)?.into_iter().collect()),
            Light::Graph(_) => {
                let graph = self.as_graph(value)?;
                *allowance = allowance.checked_sub(4 * graph.vertices.count_ones() as usize)?;
                Value::object(Arc::<Graph>::new(self.whole(graph).induced(graph.vertices)))
            }
            Light::Heavy(place) => self.heavy(place).clone(),
            Light::Unset | Light::Options(_) | Light::Position(_) | Light::Sum(_) | Light::Function(_) => return None,
        })
    }
}
