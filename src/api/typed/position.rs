//! Positions.

use super::common::{self, Rooted};
use super::ruleset::Own;
use super::{Game, Nimber, Ruleset};
use crate::language::eval::{self, Interpreter, Run};
use crate::language::event::{Cause, Error};
use crate::search::{self, Convention, Provenance, Search, Searched};
use crate::theory::short::{self, Outcome, Player};
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// A game that keeps its moves as they are: a position of a ruleset, a [`Game`], or a sum of such. It is searched only when
/// something is asked of it. `parse` keeps sums and brackets as they are written, as cgt's `form` does.
///
/// As in cgt, `==` and the order compare values, and so may search; [`Position::is_same`] does not. Memory is limited to 60% of
/// the machine's. For other limits, or to interrupt a search, give the position to a [`Session`](crate::Session).
///
/// ```
/// use cgt_lang::{Outcome, Player, Position};
///
/// let sum = "domineering(2, 3)".parse::<Position>()? + "nim(2)".parse::<Position>()?;
/// assert_eq!((sum.outcome()?, sum.value()?.to_string()), (Outcome::Next, "{2+*2|-1/2+*2}".into()));
/// assert_eq!(sum.winning_moves(Player::Left)?.len(), 1);
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[derive(Clone)]
pub struct Position(pub(in crate::api) Rooted);

/// Each fails if a limit is reached, if rules that are not loopy loop, or if the question has no answer for such a game.
#[allow(clippy::missing_errors_doc)]
impl Position {
    /// The canonical form. For the value of a loopy game, ask a session.
    pub fn value(&self) -> Result<Game, Error> {
        self.searched(|it| Game::of(it, self.0.value.clone())).map(Game)
    }

    /// The Grundy value of an impartial game.
    pub fn grundy(&self) -> Result<Nimber, Error> {
        self.searched(|it| Nimber::of(it, self.0.value.clone())).map(Nimber)
    }

    /// Who wins, which takes far less search than the value. A draw is an error.
    pub fn outcome(&self) -> Result<Outcome, Error> {
        let drawn =
            || Error::new(Cause::Input, "best play goes on for ever", Some("`wins` answers for games with draws"));
        Ok(Outcome::from_wins([
            self.wins(Player::Left)?.ok_or_else(drawn)?,
            self.wins(Player::Right)?.ok_or_else(drawn)?,
        ]))
    }

    /// Who wins if whoever cannot move does.
    pub fn misere_outcome(&self) -> Result<Outcome, Error> {
        self.ask(|search, position| search.outcome(position, Convention::Misere))
    }

    /// Whether the player wins moving first, or `None` if play goes on for ever.
    pub fn wins(&self, player: Player) -> Result<Option<bool>, Error> {
        use crate::theory::loopy::Fate;
        let fate = self.ask(|search, position| search.fate(position, player, Convention::Normal))?;
        Ok((fate != Fate::Draw).then_some(fate == Fate::Win))
    }

    /// The final score of a scoring game under best play, if the player starts.
    pub fn score(&self, player: Player) -> Result<crate::Value, Error> {
        self.ask(|search, position| search.score(position, player))
            .map(|score| crate::api::crossing::typed(Rooted::free(score.into())))
    }

    /// The position after each of the player's moves.
    pub fn options(&self, player: Player) -> Result<Vec<Position>, Error> {
        self.ask(|search, position| search.options(position, player).map(rooted))
    }

    /// The player's moves in words, each with the position after it. A move that has no name has an empty one.
    pub fn named_moves(&self, player: Player) -> Result<Vec<(String, Position)>, Error> {
        self.ask(|search, position| {
            let moves = search.moves(position, player, true)?;
            let after = rooted(search.made_in(position, &moves)?);
            Ok(moves.into_iter().map(|one| one.words.unwrap_or_default()).zip(after).collect())
        })
    }

    /// The position after each move that wins for the player.
    pub fn winning_moves(&self, player: Player) -> Result<Vec<Position>, Error> {
        self.winning(player, Convention::Normal)
    }

    /// The same in misère play.
    pub fn misere_winning_moves(&self, player: Player) -> Result<Vec<Position>, Error> {
        self.winning(player, Convention::Misere)
    }

    /// The parts of a sum, or else the position itself. Zero has none.
    #[must_use]
    pub fn summands(&self) -> Vec<Position> {
        rooted(self.inner().summands().into())
    }

    /// The position as one of your ruleset, if it is.
    #[must_use]
    pub fn as_ruleset<R: Ruleset>(&self) -> Option<&R> {
        self.inner().rules().map(|Own(rules)| rules)
    }

    /// Whether the two are equal positions of one ruleset, or have the same summands in any order.
    #[must_use]
    pub fn is_same(&self, other: &Position) -> bool {
        self.inner() == other.inner()
    }

    fn winning(&self, player: Player, convention: Convention) -> Result<Vec<Position>, Error> {
        self.ask(|search, position| {
            let moves = search.winning_moves(position, player, convention, false)?;
            search.made_in(position, &moves).map(rooted)
        })
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Search, &search::Position) -> Searched<T>) -> Result<T, Error> {
        self.searched(|it| it.search(|search| question(search, self.inner())))
    }

    /// Each question that rules ask has an interpreter of its own, which could not tell that it has come round.
    fn searched<T>(&self, work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Result<T, Error> {
        thread_local!(static ASKED: RefCell<FxHashSet<search::Position>> = RefCell::default());
        struct Asking<'a>(&'a search::Position);
        impl Drop for Asking<'_> {
            fn drop(&mut self) {
                ASKED.with_borrow_mut(|asked| asked.remove(self.0));
            }
        }
        if !ASKED.with_borrow_mut(|asked| asked.insert(self.inner().clone())) {
            return Err(Error::new(Cause::Input, &format!("these rules loop: the moves of {self} ask about it"), None));
        }
        let _asking = Asking(self.inner());
        common::search(work)
    }

    #[inline]
    fn inner(&self) -> &search::Position {
        if let eval::Value::Position(position) = &self.0.value {
            position
        } else {
            unreachable!("it was made from one")
        }
    }

    pub(in crate::api) fn import(&self, it: &mut Interpreter) -> Run<search::Position> {
        common::import(it, &self.0).and_then(|value| it.position(&value))
    }

    pub(super) fn of(it: &mut Interpreter, value: eval::Value) -> Run<Rooted> {
        it.position_from(&value, Provenance::WRITTEN).map(|position| Rooted::new(position.into()))
    }

    /// Rules add by the million, and their own positions need no store.
    #[inline]
    pub(super) fn sum_of(a: &Position, b: &Position) -> Result<Rooted, Error> {
        if a.0.is_free() && b.0.is_free() {
            return Ok(Rooted::free(search::Position::sum([a, b].map(|it| it.inner().clone())).into()));
        }
        common::lend(|_| Ok(Rooted::new(search::Position::sum([a, b].map(|it| it.inner().clone())).into())))
    }
}

/// To be called while whatever they are parts of is a root, or the interpreter that made them is borrowed.
fn rooted(positions: Vec<search::Position>) -> Vec<Position> {
    positions.into_iter().map(|position| Position(Rooted::new(position.into()))).collect()
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.partial_cmp(other).is_some_and(std::cmp::Ordering::is_eq)
    }
}

impl<R: Ruleset> From<R> for Position {
    #[inline]
    fn from(rules: R) -> Position {
        Position(Rooted::free(search::Position::new(Own(rules)).into()))
    }
}

/// With the moves of its canonical form.
impl From<Game> for Position {
    fn from(game: Game) -> Position {
        match game.0.value {
            eval::Value::Integer(n) if let Ok(small) = n.try_into() => Position(Rooted::free(
                search::Position::plain(short::Game::number(short::Dyadic::integer(small))).into(),
            )),
            _ => Position(super::within_limits(common::lend(|it| Position::of(it, game.0.value.clone())))),
        }
    }
}

impl From<Nimber> for Position {
    fn from(nimber: Nimber) -> Position {
        Game::from(nimber).into()
    }
}
