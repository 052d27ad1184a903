//! Values on their way between a program and its session.

use crate::language::eval::kind::Abilities;
use crate::language::eval::provenance::{self, Traced};
use crate::language::eval::scripted::records::Bookmark;
use crate::language::eval::value::collections::Map;
use crate::language::eval::value::range::range;
use crate::language::eval::{Interpreter, Run, State, Value, fail};
use crate::search::{Position, Provenance};
use crate::theory::number::{IBig, RBig, UBig};
use parking_lot::Mutex;
use std::sync::Arc;

/// Collections that lie deeper than this stay held, so that a program can walk a datum on its own stack.
const DEEPEST: usize = 100;
/// About what a small collection or a ticket takes, with its spare capacity.
const BYTES_PER_ALLOCATION: usize = 256;

/// A value that a [`Calculator`](crate::Calculator) takes or gives: plain data, or else a hold on it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Datum {
    /// What a statement gives.
    #[default]
    Nothing,
    /// `true` or `false`.
    Truth(bool),
    /// A small integer.
    Integer(i64),
    /// Any other rational number. The least significant bytes come first.
    Fraction {
        /// In two's complement.
        numerator: Vec<u8>,
        /// Without a sign.
        denominator: Vec<u8>,
    },
    /// A string.
    Text(String),
    /// The integers from a first to at most a last, by a step.
    Range([i64; 3]),
    /// A list.
    List(Vec<Datum>),
    /// A set, in the order in which it prints.
    Set(Vec<Datum>),
    /// Keys and their values.
    Map(Vec<(Datum, Datum)>),
    /// A game, a position, a function, or anything else that stays in its session.
    Held(Held),
    /// A number or a game that is what is left of a sum or of brackets, so that misère play must refuse it. A calculator takes this but
    /// never gives it: see [`Calculator::has_reduced`](crate::Calculator::has_reduced).
    Reduced(Box<Datum>),
    /// The sum of some positions. A calculator takes this but never gives it.
    Sum(Vec<Held>),
}

/// Keeps a value in its session, until the last clone is dropped or the session is reset.
#[derive(Clone)]
pub struct Held(Arc<Ticket>);

/// The places whose tickets have been dropped. It also tells one session's tickets from another's.
type Released = Arc<Mutex<Vec<usize>>>;

struct Ticket {
    content: Content,
    kind: &'static str,
    abilities: Abilities,
    is_written: bool,
}

enum Content {
    Kept {
        place: usize,
        released: Released,
    },
    /// A position that is made whenever it is used.
    Call {
        ruleset: Held,
        arguments: Vec<Datum>,
        bookmark: Bookmark,
    },
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Content::Kept { place, released } = &self.content {
            released.lock().push(*place);
        }
    }
}

impl Held {
    /// A word such as `nimber`, `game`, `position`, `outcome`, `table` or `function`.
    #[must_use]
    pub fn kind(&self) -> &'static str {
        self.0.kind
    }

    /// Whether it has a place in the order of games, or can be played.
    #[must_use]
    pub fn is_game(&self) -> bool {
        self.0.abilities.compares_with_games || self.0.abilities.keeps_its_moves
    }

    /// Whether misère play would take it, as being the game that was written. If not, give a copy of it to another session as
    /// [`Datum::Reduced`].
    #[must_use]
    pub fn is_as_written(&self) -> bool {
        self.0.is_written
    }

    /// For a ruleset, its position with these arguments. This needs no session, so it is the quick way for
    /// [rules](crate::Calculator::ruleset) to make their options. Any error comes when the position is used.
    #[must_use]
    pub fn position(&self, arguments: Vec<Datum>) -> Held {
        let content = Content::Call { ruleset: self.clone(), arguments, bookmark: Bookmark::default() };
        Held(Ticket { content, kind: "position", abilities: Abilities::SHORT_GAME, is_written: true }.into())
    }

    /// Whether it can be [called](crate::Calculator::call).
    #[must_use]
    pub fn is_callable(&self) -> bool {
        self.0.abilities.is_callable
    }
}

impl std::fmt::Debug for Held {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Held").field(&self.0.kind).finish()
    }
}

#[derive(Default)]
pub struct Holdings {
    values: Vec<Traced>,
    vacant: Vec<usize>,
    released: Released,
}

impl State for Holdings {
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value)) {
        self.values.iter().for_each(|(value, _)| keep(value));
    }
}

impl Holdings {
    /// Values are dropped here and not with their tickets, so that the session's account gets the memory back.
    pub fn free_released(&mut self) {
        let first = self.vacant.len();
        self.vacant.append(&mut self.released.lock());
        self.vacant[first..].iter().for_each(|&place| self.values[place] = Traced::default());
    }
}

pub fn hold(it: &mut Interpreter, value: &Value, provenance: Provenance) -> Held {
    let (holdings, kind) = (it.state::<Holdings>(), value.kind());
    let place = holdings.vacant.pop().unwrap_or(holdings.values.len());
    holdings.values.resize_with(holdings.values.len().max(place + 1), Traced::default);
    holdings.values[place] = (value.clone(), provenance);
    let ticket = Ticket {
        content: Content::Kept { place, released: holdings.released.clone() },
        kind: kind.name(),
        abilities: kind.abilities(),
        is_written: provenance.is_written(),
    };
    Held(ticket.into())
}

/// Gives a value to the program. What that allocates is the program's, which will make a copy of its own, so it may take
/// only half of the session's limit.
pub fn given(it: &mut Interpreter, value: &Value, road: Provenance) -> Run<Datum> {
    let limits = it.limits().clone();
    let mut room = limits.max_memory() / 2;
    limits.unmetered(|| datum(it, value, road, 0, &mut room))
}

fn datum(it: &mut Interpreter, value: &Value, road: Provenance, depth: usize, room: &mut usize) -> Run<Datum> {
    it.engine.budget.tick()?;
    // Lists may share their parts, and so be far larger than the memory that they take.
    let overhead = if value.address().is_some() { BYTES_PER_ALLOCATION } else { 0 };
    *room =
        room.checked_sub(size_of::<Datum>() + value.bulk() + overhead).ok_or(crate::platform::budget::Halt::Memory)?;
    let mut inner = |it: &mut Interpreter, item: &Value| datum(it, item, road, depth + 1, room);
    let small = |x: &RBig| i64::try_from(x.numerator()).ok().filter(|_| x.is_int());
    Ok(match value {
        Value::Nothing => Datum::Nothing,
        Value::Truth(truth) => Datum::Truth(*truth),
        Value::Integer(n) => Datum::Integer(*n),
        Value::Number(x) => Datum::Fraction {
            numerator: x.numerator().to_le_bytes().into(),
            denominator: x.denominator().to_le_bytes().into(),
        },
        Value::Text(text) => Datum::Text(text.as_str().into()),
        Value::Range(it) if let [Some(first), Some(last), Some(step)] = [&it.first, &it.last, &it.step].map(small) => {
            Datum::Range([first, last, step])
        }
        Value::List(items) if depth < DEEPEST => {
            Datum::List(items.iter().map(|item| inner(it, item)).collect::<Run<_>>()?)
        }
        Value::Set(set) if depth < DEEPEST => {
            let members = it.limits().metered(|| set.listed(&it.engine))?;
            Datum::Set(members.iter().map(|member| inner(it, member)).collect::<Run<_>>()?)
        }
        Value::Map(map) if depth < DEEPEST => {
            let entries = map.entries().iter().map(|(key, item)| Ok((inner(it, key)?, inner(it, item)?)));
            Datum::Map(entries.collect::<Run<_>>()?)
        }
        _ => Datum::Held(hold(it, value, provenance::of(value, road))),
    })
}

/// Takes a value from the program. A number of the program's own stands for its canonical form.
pub fn taken(it: &mut Interpreter, datum: &Datum) -> Run<Traced> {
    let mut provenance = Provenance::WRITTEN;
    Ok((value(it, datum, &mut provenance)?, provenance))
}

fn value(it: &mut Interpreter, datum: &Datum, joint: &mut Provenance) -> Run<Value> {
    let mut all = |it: &mut Interpreter, items: &[Datum]| {
        it.reserve_values(items.len())?;
        it.deeper(|it| items.iter().map(|item| value(it, item, joint)).collect::<Run<Vec<_>>>())
    };
    Ok(match datum {
        Datum::Nothing => Value::Nothing,
        Datum::Truth(truth) => Value::Truth(*truth),
        Datum::Integer(n) => Value::Integer(*n),
        Datum::Fraction { numerator, denominator } => {
            it.engine.budget.reserve(numerator.len() + denominator.len())?;
            let parts = [IBig::from_le_bytes(numerator).into(), UBig::from_le_bytes(denominator).into()];
            let [numerator, denominator]: [Value; 2] = parts;
            it.operate(crate::language::syntax::tree::Operator::Divide, numerator, &denominator)?
        }
        Datum::Text(text) => text.as_str().into(),
        Datum::Range(parts) => range(&it.engine.budget, &parts.map(Value::Integer))?,
        Datum::List(items) => all(it, items)?.into(),
        Datum::Set(members) => {
            let members = all(it, members)?;
            it.set_of(members)?
        }
        Datum::Map(entries) => {
            let entry =
                |(key, item): &(Datum, Datum)| it.deeper(|it| Ok((value(it, key, joint)?, value(it, item, joint)?)));
            Map::value(entries.iter().map(entry).collect::<Run<_>>()?)
        }
        Datum::Held(held) => held_value(it, held, joint)?,
        Datum::Sum(summands) => {
            let summands = summands
                .iter()
                .map(|held| held_value(it, held, joint).and_then(|value| it.position_from(&value, *joint)));
            Position::sum(summands.collect::<Run<smallvec::SmallVec<[_; 4]>>>()?).into()
        }
        Datum::Reduced(game) => {
            *joint = joint.and(Provenance::REDUCED);
            match it.deeper(|it| value(it, game, joint))? {
                Value::Position(position) => Value::Position(position.made_from(Provenance::REDUCED)),
                other => other,
            }
        }
    })
}

fn held_value(it: &mut Interpreter, held: &Held, joint: &mut Provenance) -> Run<Value> {
    let (value, provenance) = match &held.0.content {
        Content::Kept { place, released } if Arc::ptr_eq(released, &it.state::<Holdings>().released) => {
            it.state::<Holdings>().values[*place].clone()
        }
        Content::Kept { .. } => {
            return fail(format!("this {} belongs to another session, or to one that was reset", held.kind()));
        }
        Content::Call { ruleset, arguments, .. } => {
            let ruleset = held_value(it, ruleset, joint)?;
            (it.deeper(|it| super::calculator::call(it, &ruleset, arguments, &[]))?, Provenance::WRITTEN)
        }
    };
    *joint = joint.and(provenance);
    Ok(value)
}

/// [`taken`] for a summand of an option, which a search gets in its packed form if it can.
#[inline]
pub fn packed(it: &mut Interpreter, datum: &Datum, takes_loopy: bool) -> Run<Traced> {
    if let Datum::Held(held) = datum
        && let Content::Call { ruleset, arguments, bookmark } = &held.0.content
        && let Some(term) = it.bookmarked(bookmark, takes_loopy, |it| {
            let ruleset = held_value(it, ruleset, &mut Provenance::default())?;
            Ok((ruleset, arguments.iter().map(|argument| Ok(taken(it, argument)?.0)).collect::<Run<_>>()?))
        })?
    {
        return Ok((term, Provenance::WRITTEN));
    }
    taken(it, datum)
}
