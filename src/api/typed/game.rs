//! Canonical forms and nimbers.

use super::common::{self, Rooted};
use super::{operate, within_limits};
use crate::builtins;
use crate::language::eval::{Interpreter, Run, Value, fail};
use crate::language::event::Error;
use crate::language::syntax::tree::Operator;
use crate::theory::short::{Outcome, Player};
use std::hash::{Hash, Hasher};

/// A short game in canonical form, which may be a number or a nimber. The order is partial.
///
/// Equal games are stored once, for as long as any is held, and cloning one is cheap. Like those of integers, the operators
/// panic if a result is past a limit; [`Game::try_add`] and [`Game::try_cmp`] do not.
///
/// ```
/// use cgt_lang::{Game, Nimber, Outcome};
///
/// let star = Game::from(Nimber::from(1));
/// let up = Game::new([Game::from(0)], [star.clone()]);
/// assert!(up > Game::from(0) && (&up + &star).partial_cmp(&Game::from(0)).is_none());
/// assert_eq!((&up + &up + star).to_string(), "^^*");
///
/// let hot: Game = "{5 | 1}".parse()?;
/// assert_eq!((hot.mean()?, hot.temperature()?, hot.outcome()), (3.into(), 2.into(), Outcome::Left));
/// assert_eq!(serde_json::to_string(&hot).unwrap(), r#""{5|1}""#);
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(pub(in crate::api) Rooted);

/// The value of a heap of Nim. Nimbers are a field, whose division panics at zero.
///
/// ```
/// use cgt_lang::Nimber;
///
/// assert_eq!(Nimber::from(3) * Nimber::from(5), "*15".parse()?);
/// assert_eq!((Nimber::from(3) + Nimber::from(5)).to_u64(), Some(6));
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[derive(Clone)]
pub struct Nimber(pub(in crate::api) Rooted);

/// Each fails only if a limit is reached, unless it says otherwise.
#[allow(clippy::missing_errors_doc)]
impl Game {
    /// The canonical form of `{left | right}`. It panics where [`Game::try_new`] fails.
    pub fn new(left: impl IntoIterator<Item: Into<Game>>, right: impl IntoIterator<Item: Into<Game>>) -> Game {
        within_limits(Game::try_new(left, right))
    }

    /// The canonical form of `{left | right}`.
    pub fn try_new(
        left: impl IntoIterator<Item: Into<Game>>,
        right: impl IntoIterator<Item: Into<Game>>,
    ) -> Result<Game, Error> {
        let sides: [Vec<Game>; 2] =
            [left.into_iter().map(Into::into).collect(), right.into_iter().map(Into::into).collect()];
        let values = sides.each_ref().map(|side| side.iter().map(|option| option.0.value.clone()).collect());
        common::lend(|it| (it.language.brackets)(it, &values).map(Rooted::new)).map(Game)
    }

    /// A number, whose denominator must be a power of two.
    pub fn fraction(numerator: i64, denominator: i64) -> Result<Game, Error> {
        common::lend(|it| {
            it.operate(Operator::Divide, Value::Integer(numerator), &Value::Integer(denominator))
                .and_then(|x| Game::of(it, x))
        })
        .map(Game)
    }

    /// The player's options in the canonical form, in the order in which they print.
    pub fn options(&self, player: Player) -> Result<Vec<Game>, Error> {
        common::lend(|it| {
            let game = it.game(&self.0.value)?;
            Ok(it
                .engine
                .sorted_options(game, player)?
                .into_iter()
                .map(|option| Game(Rooted::new(it.value(option))))
                .collect())
        })
    }

    /// Who wins in normal play. It panics where comparing with zero would.
    #[must_use]
    pub fn outcome(&self) -> Outcome {
        let order = self.partial_cmp(&Game::from(0));
        Outcome::from_wins([order.is_none_or(|order| order.is_gt()), order.is_none_or(|order| order.is_lt())])
    }

    /// Whether it is a number.
    #[must_use]
    pub fn is_number(&self) -> bool {
        self.0.value.is_number()
    }

    /// The numerator and the denominator, if it is a number and they fit.
    #[must_use]
    pub fn as_fraction(&self) -> Option<(i64, u64)> {
        let (numerator, denominator) = self.0.value.as_number()?.into_parts();
        numerator.try_into().ok().zip(denominator.try_into().ok())
    }

    /// The nimber that it is.
    #[must_use]
    pub fn as_nimber(&self) -> Option<Nimber> {
        self.0.value.as_nimber().map(|_| Nimber(self.0.clone()))
    }

    /// The height of the canonical form's tree.
    pub fn birthday(&self) -> Result<Game, Error> {
        self.apply("birthday", &[])
    }

    /// The number that play reaches if the player starts.
    pub fn stop(&self, player: Player) -> Result<Game, Error> {
        self.apply(["left_stop", "right_stop"][player as usize], &[])
    }

    /// The number that many copies are worth each.
    pub fn mean(&self) -> Result<Game, Error> {
        self.apply("mean", &[])
    }

    /// The tax on moves at which it becomes a number.
    pub fn temperature(&self) -> Result<Game, Error> {
        self.apply("temperature", &[])
    }

    /// The game with a tax on each move, which must be a number.
    pub fn cool(&self, tax: &Game) -> Result<Game, Error> {
        self.apply("cool", &[tax])
    }

    /// How many ups it is like. That fails for a game that has no such weight.
    pub fn atomic_weight(&self) -> Result<Game, Error> {
        self.apply("atomic_weight", &[])
    }

    fn apply(&self, function: &str, more: &[&Game]) -> Result<Game, Error> {
        let (function, arguments) = (builtins::lookup(function).unwrap_or_default(), [&self].into_iter().chain(more));
        common::lend(|it| {
            it.call(&function, arguments.map(|game| game.0.value.clone())).and_then(|result| Game::of(it, result))
        })
        .map(Game)
    }

    pub(super) fn of(it: &mut Interpreter, value: Value) -> Run<Rooted> {
        it.game(&value).map(|game| Rooted::new(it.value(game)))
    }

    pub(super) fn sum_of(a: &Game, b: &Game) -> Result<Rooted, Error> {
        operate(Operator::Add, &a.0, &b.0)
    }
}

impl Nimber {
    /// The size of its heap, if that fits.
    #[must_use]
    pub fn to_u64(&self) -> Option<u64> {
        self.0.value.as_nimber()?.try_into().ok()
    }

    pub(super) fn of(it: &mut Interpreter, value: Value) -> Run<Rooted> {
        let value = it.evaluated(&value)?;
        value.as_nimber().map_or_else(
            || fail(format!("expected a nimber, not {}", value.described())),
            |_| Ok(Rooted::free(value.clone())),
        )
    }

    pub(super) fn sum_of(a: &Nimber, b: &Nimber) -> Result<Rooted, Error> {
        let [a, b] = [a, b].map(|nimber| nimber.0.value.as_nimber().unwrap_or_default());
        Ok(Rooted::free(Value::nimber(a ^ b)))
    }
}

impl From<u64> for Nimber {
    fn from(heap: u64) -> Nimber {
        Nimber(Rooted::free(Value::small_nimber(heap)))
    }
}

impl From<i64> for Game {
    fn from(n: i64) -> Game {
        Game(Rooted::free(Value::Integer(n)))
    }
}

impl From<Nimber> for Game {
    fn from(nimber: Nimber) -> Game {
        Game(nimber.0)
    }
}

/// Each has one representation, so equality needs no search.
macro_rules! canonical {
    ($($kind:ident),*) => {$(
        impl PartialEq for $kind {
            fn eq(&self, other: &$kind) -> bool {
                self.0.value == other.0.value
            }
        }

        impl Eq for $kind {}

        impl Hash for $kind {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.value.hash(state);
            }
        }
    )*};
}
canonical!(Game, Nimber);
