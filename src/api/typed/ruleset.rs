//! The rulesets that Rust programs write.

use super::common::Rooted;
use super::{Game, Nimber, Position};
use crate::api::Value;
use crate::language::eval::{self, scripted};
use crate::language::render::escape::printable;
use crate::search::accumulator::Parts;
use crate::search::{self, Argument, Nature, Searched, Side, Written};
use std::hash::Hash;

/// A game's rules. A value of the type is one position, and equal ones are searched only once.
///
/// The search is cgt's own: it remembers positions, splits sums, and uses all cores. So `moves` must depend on the position
/// alone. It may ask about other positions, but a session's limits do not reach those questions.
/// `examples/own_ruleset.rs` has a longer example.
///
/// ```
/// use cgt_lang::{Moves, Outcome, Position, Ruleset, Session, Value};
///
/// #[derive(PartialEq, Eq, Hash)]
/// struct Pins(u32);
///
/// impl Ruleset for Pins {
///     const NAME: &'static str = "pins";
///
///     fn arguments(&self) -> Vec<Value> {
///         vec![self.0.into()]
///     }
///
///     fn moves(&self, moves: &mut Moves) {
///         for rest in (1..=2).filter_map(|hit| self.0.checked_sub(hit)) {
///             for left in 0..=rest / 2 {
///                 moves.both([Pins(left), Pins(rest - left)]);
///             }
///         }
///     }
/// }
///
/// assert_eq!(Position::from(Pins(11)).value()?.to_string(), "*6");
/// assert_eq!(Position::from(Pins(9)).misere_outcome()?, Outcome::Previous);
///
/// let mut session = Session::new();
/// session.define("pins", Pins)?;
/// assert_eq!(session.evaluate("pins(11) == kayles(11)")?, ["true"]);
/// # Ok::<(), cgt_lang::Error>(())
/// ```
pub trait Ruleset: Eq + Hash + Send + Sync + 'static {
    /// A position prints as a call of this, with its [arguments](Ruleset::arguments).
    const NAME: &'static str;

    /// Whether play may come back to a position. If not, that is an error. Loopy games have no misère play.
    const IS_LOOPY: bool = false;

    /// Integers, strings, and lists of them.
    fn arguments(&self) -> Vec<Value>;

    /// Lists the options of both players.
    fn moves(&self, moves: &mut Moves);
}

/// Collects a position's options.
pub struct Moves<'a> {
    inner: search::Moves<'a>,
    /// The option in hand, and whose the last was.
    sum: Parts,
    side: Side,
    status: Searched<()>,
}

/// An option: a position of any [`Ruleset`], a [`Position`], a [`Game`] or a [`Nimber`]; or an array, a `Vec` or a pair of
/// options, which stands for their sum. That is quicker than adding `Position`s, since one that has been met is not made again.
pub trait Summands {
    #[doc(hidden)]
    fn add_to(self, moves: &mut Moves);
}

impl<R: Ruleset> Summands for R {
    #[inline]
    fn add_to(self, moves: &mut Moves) {
        match if R::IS_LOOPY { Err(Own(self)) } else { moves.inner.known(Own(self)) } {
            Ok(term) => moves.sum.terms.push(term),
            Err(own) => moves.add_summand(Ok(search::Position::new(own))),
        }
    }
}

impl Summands for Position {
    fn add_to(self, moves: &mut Moves) {
        let position = match self.0 {
            Rooted { value: eval::Value::Position(free), root: None } => Ok(free),
            rooted => Position(rooted).import(scripted::interpreter(moves.inner.context)).map_err(Into::into),
        };
        moves.add_summand(position);
    }
}

impl Summands for Game {
    fn add_to(self, moves: &mut Moves) {
        Position::from(self).add_to(moves);
    }
}

impl Summands for Nimber {
    fn add_to(self, moves: &mut Moves) {
        Position::from(self).add_to(moves);
    }
}

impl<T: Summands, const N: usize> Summands for [T; N] {
    #[inline]
    fn add_to(self, moves: &mut Moves) {
        self.into_iter().for_each(|summand| summand.add_to(moves));
    }
}

impl<T: Summands> Summands for Vec<T> {
    fn add_to(self, moves: &mut Moves) {
        self.into_iter().for_each(|summand| summand.add_to(moves));
    }
}

impl<A: Summands, B: Summands> Summands for (A, B) {
    fn add_to(self, moves: &mut Moves) {
        self.0.add_to(moves);
        self.1.add_to(moves);
    }
}

impl Moves<'_> {
    /// A move for Left.
    pub fn left(&mut self, option: impl Summands) -> &mut Self {
        self.add(Side::Left, option)
    }

    /// A move for Right.
    pub fn right(&mut self, option: impl Summands) -> &mut Self {
        self.add(Side::Right, option)
    }

    /// A move for either player.
    pub fn both(&mut self, option: impl Summands) -> &mut Self {
        self.add(Side::Both, option)
    }

    /// Names the last move, for `play` and `explain`, as in "take 2". A search does not ask for the name.
    pub fn named(&mut self, name: impl FnOnce() -> String) {
        if let Some(last) = self.inner.found.words[self.side as usize].last_mut() {
            last.words = printable(&name());
        }
    }

    /// After a limit has been reached, the moves that are still to come are passed over.
    #[inline]
    fn add(&mut self, side: Side, option: impl Summands) -> &mut Self {
        if self.status.is_ok() && self.inner.takes(side) {
            option.add_to(self);
            self.side = side;
            if let Err(halt) = self.inner.add_parts(side, std::mem::take(&mut self.sum)) {
                self.status = Err(halt.into());
            }
        }
        self
    }

    fn add_summand(&mut self, summand: Searched<search::Position>) {
        let added = summand.and_then(|summand| match &mut self.sum.others {
            Some(sum) => Ok(sum.add(&summand, self.inner.budget())?),
            None => {
                self.sum.others = Some(summand);
                Ok(())
            }
        });
        if added.is_err() {
            self.status = added;
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Own<R>(pub R);

fn argument(value: Value) -> Argument {
    match value {
        _ if let Some(n) = value.as_integer() => Argument::Integer(n.into()),
        Value::List(items) => Argument::List(items.into_iter().map(argument).collect()),
        Value::Text(text) => Argument::Text(text),
        other => Argument::Text(other.to_string()),
    }
}

impl<R: Ruleset> search::Ruleset for Own<R> {
    fn written(&self) -> Written {
        Written::call(R::NAME, self.0.arguments().into_iter().map(argument).collect())
    }

    fn is_foreign(&self) -> bool {
        true
    }

    fn nature(&self) -> Nature {
        if R::IS_LOOPY { Nature::Loopy } else { Nature::Short }
    }

    fn moves(&self, outer: &mut search::Moves) -> Searched<()> {
        let (found, in_words) = (std::mem::take(&mut outer.found), outer.in_words);
        let inner = search::Moves { context: outer.context, only_to: None, found, in_words };
        let mut moves = Moves { inner, sum: Parts::default(), side: Side::Both, status: Ok(()) };
        self.0.moves(&mut moves);
        let Moves { inner: search::Moves { found, .. }, status, .. } = moves;
        outer.found = found;
        status
    }
}
