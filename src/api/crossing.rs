//! Giving a session's values to the program, and taking the program's.

use super::Value;
use super::typed::common::{self, Rooted};
use crate::language::eval::kind::Abilities;
use crate::language::eval::provenance::{self, Traced};
use crate::language::eval::scripted::records::Bookmark;
use crate::language::eval::value::collections::Map;
use crate::language::eval::value::range::range;
use crate::language::eval::{self, Interpreter, Run, State, fail};
use crate::search::{Position, Provenance};
use crate::theory::number::{IBig, RBig, UBig};
use itertools::Itertools;
use parking_lot::Mutex;
use std::sync::Arc;

/// Collections that lie deeper than this stay held, so that a program can walk a datum on its own stack.
const DEEPEST: usize = 100;
/// About what a small collection or a ticket takes, with its spare capacity.
const BYTES_PER_ALLOCATION: usize = 256;

/// Keeps a value in its session, until the last clone is dropped or the session is reset. One that
/// [`Session::value`](crate::Session::value) gives is a copy, which any session takes, unless it could not be saved.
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
    /// It is in the store that typed games share.
    Common(Rooted),
    Kept {
        place: usize,
        released: Released,
    },
    /// A position that is made whenever it is used.
    Call {
        ruleset: Held,
        arguments: Vec<Value>,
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
    /// [`Value::Reduced`].
    #[must_use]
    pub fn is_as_written(&self) -> bool {
        self.0.is_written
    }

    /// For a ruleset, its position with these arguments. This needs no session, so it is the quick way for
    /// [rules](crate::Calculator::ruleset) to make their options. Any error comes when the position is used.
    #[must_use]
    pub fn position(&self, arguments: Vec<Value>) -> Held {
        let content = Content::Call { ruleset: self.clone(), arguments, bookmark: Bookmark::default() };
        Held(Ticket { content, kind: "position", abilities: Abilities::SHORT_GAME, is_written: true }.into())
    }

    pub(super) fn is_in_session(&self) -> bool {
        !matches!(self.0.content, Content::Common(_))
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
    fn tidy(&mut self, keep: &mut dyn FnMut(&eval::Value)) {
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

pub fn hold(it: &mut Interpreter, value: &eval::Value, provenance: Provenance) -> Held {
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
pub fn given(it: &mut Interpreter, value: &eval::Value, road: Provenance) -> Run<Value> {
    let limits = it.limits().clone();
    let mut room = limits.max_memory() / 2;
    limits.unmetered(|| datum(it, value, road, 0, &mut room))
}

fn datum(it: &mut Interpreter, value: &eval::Value, road: Provenance, depth: usize, room: &mut usize) -> Run<Value> {
    it.engine.budget.tick()?;
    // Lists may share their parts, and so be far larger than the memory that they take.
    let overhead = if value.address().is_some() { BYTES_PER_ALLOCATION } else { 0 };
    *room =
        room.checked_sub(size_of::<Value>() + value.bulk() + overhead).ok_or(crate::platform::budget::Halt::Memory)?;
    let mut inner = |it: &mut Interpreter, item: &eval::Value| datum(it, item, road, depth + 1, room);
    let small = |x: &RBig| i64::try_from(x.numerator()).ok().filter(|_| x.is_int());
    Ok(match value {
        eval::Value::Nothing => Value::Nothing,
        eval::Value::Truth(truth) => Value::Truth(*truth),
        eval::Value::Integer(n) => Value::Integer(*n),
        eval::Value::Number(x) => fraction(x),
        eval::Value::Text(text) => Value::Text(text.as_str().into()),
        eval::Value::Range(it)
            if let [Some(first), Some(last), Some(step)] = [&it.first, &it.last, &it.step].map(small) =>
        {
            Value::Range([first, last, step])
        }
        eval::Value::List(items) if depth < DEEPEST => {
            Value::List(items.iter().map(|item| inner(it, item)).collect::<Run<_>>()?)
        }
        eval::Value::Set(set) if depth < DEEPEST => {
            let members = it.limits().metered(|| set.listed(&it.engine))?;
            Value::Set(members.iter().map(|member| inner(it, member)).collect::<Run<_>>()?)
        }
        eval::Value::Map(map) if depth < DEEPEST => {
            let entries = map.entries().iter().map(|(key, item)| Ok((inner(it, key)?, inner(it, item)?)));
            Value::Map(entries.collect::<Run<_>>()?)
        }
        _ => Value::Held(hold(it, value, provenance::of(value, road))),
    })
}

/// Takes a value from the program. A number of the program's own stands for its canonical form.
pub fn taken(it: &mut Interpreter, datum: &Value) -> Run<Traced> {
    let mut provenance = Provenance::WRITTEN;
    Ok((value(it, datum, &mut provenance)?, provenance))
}

fn value(it: &mut Interpreter, datum: &Value, joint: &mut Provenance) -> Run<eval::Value> {
    let mut all = |it: &mut Interpreter, items: &[Value]| {
        it.reserve_values(items.len())?;
        it.deeper(|it| items.iter().map(|item| value(it, item, joint)).collect::<Run<Vec<_>>>())
    };
    Ok(match datum {
        Value::Nothing => eval::Value::Nothing,
        Value::Truth(truth) => eval::Value::Truth(*truth),
        Value::Integer(n) => eval::Value::Integer(*n),
        Value::Fraction { numerator, denominator } => {
            it.engine.budget.reserve(numerator.len() + denominator.len())?;
            let parts = [IBig::from_le_bytes(numerator).into(), UBig::from_le_bytes(denominator).into()];
            let [numerator, denominator]: [eval::Value; 2] = parts;
            it.operate(crate::language::syntax::tree::Operator::Divide, numerator, &denominator)?
        }
        Value::Text(text) => text.as_str().into(),
        Value::Range(parts) => range(&it.engine.budget, &parts.map(eval::Value::Integer))?,
        Value::List(items) => all(it, items)?.into(),
        Value::Set(members) => {
            let members = all(it, members)?;
            it.set_of(members)?
        }
        Value::Map(entries) => {
            let entry =
                |(key, item): &(Value, Value)| it.deeper(|it| Ok((value(it, key, joint)?, value(it, item, joint)?)));
            Map::value(entries.iter().map(entry).collect::<Run<_>>()?)
        }
        Value::Nimber(nimber) => nimber.0.value.clone(),
        Value::Game(game) => common::import(it, &game.0)?,
        Value::Position(position) => position.import(it)?.into(),
        Value::Held(held) => held_value(it, held, joint)?,
        Value::Sum(summands) => {
            let summands = summands
                .iter()
                .map(|held| held_value(it, held, joint).and_then(|value| it.position_from(&value, *joint)));
            Position::sum(summands.collect::<Run<smallvec::SmallVec<[_; 4]>>>()?).into()
        }
        Value::Reduced(game) => {
            *joint = joint.and(Provenance::REDUCED);
            match it.deeper(|it| value(it, game, joint))? {
                eval::Value::Position(position) => eval::Value::Position(position.made_from(Provenance::REDUCED)),
                other => other,
            }
        }
    })
}

fn held_value(it: &mut Interpreter, held: &Held, joint: &mut Provenance) -> Run<eval::Value> {
    let (value, provenance) = match &held.0.content {
        Content::Kept { place, released } if Arc::ptr_eq(released, &it.state::<Holdings>().released) => {
            it.state::<Holdings>().values[*place].clone()
        }
        Content::Common(rooted) => (common::import(it, rooted)?, Provenance::WRITTEN),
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
pub fn packed(it: &mut Interpreter, datum: &Value, takes_loopy: bool) -> Run<Traced> {
    if let Value::Held(held) = datum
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

/// The same value with all that is held in this session copied out of it, as far as it can be.
pub fn detached(it: &mut Interpreter, value: Value) -> Run<Value> {
    let mut all = |items: Vec<Value>| items.into_iter().map(|item| detached(it, item)).collect::<Run<Vec<_>>>();
    Ok(match value {
        Value::List(items) => Value::List(all(items)?),
        Value::Set(members) => Value::Set(all(members)?),
        Value::Map(entries) => {
            Value::Map(all(entries.into_iter().flat_map(<[Value; 2]>::from).collect())?.into_iter().tuples().collect())
        }
        Value::Held(held) => {
            match taken(it, &Value::Held(held.clone())).and_then(|(value, _)| common::export(it, &value))? {
                Some(rooted) => typed(rooted),
                None => Value::Held(held),
            }
        }
        plain => plain,
    })
}

pub fn typed(rooted: Rooted) -> Value {
    match &rooted.value {
        &eval::Value::Integer(n) => Value::Integer(n),
        eval::Value::Number(x) => fraction(x),
        eval::Value::Nimber(_) | eval::Value::BigNimber(_) => Value::Nimber(super::Nimber(rooted)),
        eval::Value::Game(_) => Value::Game(super::Game(rooted)),
        eval::Value::Position(_) => Value::Position(super::Position(rooted)),
        other => {
            let (kind, abilities) = (other.kind().name(), other.kind().abilities());
            Value::Held(Held(Ticket { content: Content::Common(rooted), kind, abilities, is_written: true }.into()))
        }
    }
}

fn fraction(x: &RBig) -> Value {
    Value::Fraction { numerator: x.numerator().to_le_bytes().into(), denominator: x.denominator().to_le_bytes().into() }
}
