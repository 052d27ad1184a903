//! Numbers. With a nimber or a game, a dyadic one is promoted to a short game.

use super::game;
use crate::language::eval::kind::{Abilities, Kind, Record, stored_as_printed};
use crate::language::eval::{Interpreter, Run, Value, fail, fail_with_help};
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Budget;
use crate::platform::budget::Computed;
use crate::theory::number::{RBig, UBig, nimber, rational};
use crate::theory::short::{Engine, Game, Player};
use std::borrow::Cow;
use std::cmp::Ordering;

/// The two ways in which a number is held.
pub trait Rational: Send + Sync + 'static {
    fn exact(&self) -> Cow<'_, RBig>;
}

impl Rational for i64 {
    fn exact(&self) -> Cow<'_, RBig> {
        Cow::Owned((*self).into())
    }
}

impl Rational for RBig {
    fn exact(&self) -> Cow<'_, RBig> {
        Cow::Borrowed(self)
    }
}

impl<T: Rational> Kind for T {
    fn name(&self) -> &'static str {
        "number"
    }

    stored_as_printed!();

    fn abilities(&self) -> Abilities {
        Abilities { is_short_game: rational::is_dyadic(&self.exact()), ..Abilities::SHORT_GAME }
    }

    fn described(&self) -> String {
        match self.exact() {
            x if !x.is_int() => "a fraction".into(),
            x if *x < RBig::ZERO => "a negative number".into(),
            _ => "a number".into(),
        }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.number(&self.exact())
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("numerator", |writer| writer.number(&self.exact().numerator().clone().into()))?;
        record.add_text("denominator", |writer| writer.natural(self.exact().denominator()))
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        if let (Some(x), Some(y)) = (a.as_number(), b.as_number())
            && let Some(result) = arithmetic(&it.engine.budget, operator, &x, &y)?
        {
            return Ok(Some(result));
        }
        // Zero is a nimber too, and the nimber's own arithmetic comes first.
        if a.is_star() || b.is_star() { Ok(None) } else { game::operate(it, operator, a, b) }
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        let x = self.exact().into_owned();
        if prefix == Prefix::Minus { Ok(Some((-x).into())) } else { game::switch(it, &[x.into()]).map(Some) }
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        // A number that is no short game equals no stop, so the stops decide.
        Ok(Some(match (a, b) {
            (Value::Number(x), Value::Number(y)) if !x.is_int() || !y.is_int() => {
                rational::apply(&it.engine.budget, x, y, |x, y| x <= y)?
            }
            _ if a.is_number() && b.is_number() => a.as_number() <= b.as_number(),
            (Value::Number(x), _) if !a.is_short_game() && b.is_short_game() => stop_is_worse(it, b, x, Player::Right)?,
            (_, Value::Number(y)) if !b.is_short_game() && a.is_short_game() => stop_is_worse(it, a, y, Player::Left)?,
            _ => return game::at_most(it, a, b),
        }))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(&*self.exact()).cmp(&other.as_number().as_ref()))
    }

    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        if rational::is_dyadic(&self.exact()) {
            return Ok(Some(it.engine.number(&self.exact())));
        }
        fail_with_help(
            "this fraction is not a short game, because its denominator is not a power of two",
            "it can be compared with games, and be an option where all are numbers and a number fits between, as in \
             `{1/3|2/3}`",
        )
    }
}

/// Whether the player's stop is worse for them than a number that is not dyadic.
fn stop_is_worse(it: &mut Interpreter, game: &Value, x: &RBig, player: Player) -> Run<bool> {
    if let Value::Position(position) = game
        && let Some(is_worse) = it.search(|search| search.stop_is_worse(position, x, player))?
    {
        return Ok(is_worse);
    }
    let game = it.game(game)?;
    Ok(match player {
        Player::Left => it.engine.rational(game.left_stop()) < *x,
        Player::Right => it.engine.rational(it.engine.right_stop(game)) > *x,
    })
}

pub fn by_zero<T>() -> Run<T> {
    fail("division by zero")
}

fn arithmetic(budget: &Budget, operator: Operator, x: &RBig, y: &RBig) -> Run<Option<Value>> {
    let naturals = || {
        UBig::try_from(x.numerator().clone())
            .ok()
            .zip(UBig::try_from(y.numerator().clone()).ok())
            .filter(|_| x.is_int() && y.is_int())
    };
    let operation: fn(&RBig, &RBig) -> RBig = match operator {
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if y.is_zero() => return by_zero(),
        Operator::Add => |x, y| x + y,
        Operator::Subtract => |x, y| x - y,
        Operator::Multiply => |x, y| x * y,
        Operator::Divide => |x, y| x / y,
        Operator::FloorDivide => |x, y| rational::floor_quotient(x, y).into(),
        Operator::Remainder => |x, y| x - y * RBig::from(rational::floor_quotient(x, y)),
        Operator::Power if !y.is_int() => {
            return fail_with_help(
                "a power must be an integer, since results are exact",
                "for a square root, see `isqrt` and `nim_sqrt`",
            );
        }
        Operator::Power if x.is_zero() && *y < RBig::ZERO => return by_zero(),
        Operator::Power => return Ok(Some(rational::power(budget, x, y.numerator())?.into())),
        Operator::NimSum => return Ok(naturals().map(|(a, b)| (a ^ b).into())),
        Operator::NimProduct => {
            return Ok(naturals().map(|(a, b)| nimber::product(budget, &a, &b)).transpose()?.map(Value::from));
        }
        Operator::Switch | Operator::OrdinalSum => return Ok(None),
    };
    Ok(Some(rational::apply(budget, x, y, operation)?.into()))
}
