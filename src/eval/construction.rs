//! Games from their notation: stars, ups and tinies, switches, and options in brackets.

use super::failure::{Run, fail, fail_with_help};
use super::value::not_a_game;
use super::{Interpreter, Value};
use crate::game::{Game, Options, Player, UpStar};
use crate::number::{RBig, rational};
use crate::syntax::tree::Special;
use std::ops::Bound;

impl Interpreter {
    pub(super) fn switch(&self, options: &[Game]) -> Run<Game> {
        let negated = |&option: &Game| self.engine.budget.tick().and_then(|()| self.engine.negative(option));
        let negatives = options.iter().map(negated).collect::<Result<Options, _>>()?;
        Ok(self.engine.game_of(options, &negatives)?)
    }

    /// A star, ups, a tiny or the like, from its argument.
    pub fn special(&mut self, special: Special, argument: &Value) -> Run<Value> {
        self.handle(argument)?;
        let depth = || match argument.as_natural().filter(|n| !n.is_zero()) {
            Some(n) => Ok(usize::try_from(n).unwrap_or(usize::MAX)),
            None => fail("`^<n>` and `^[n]` need an integer n from 1"),
        };
        let (favoured, game) = match special {
            Special::Star => {
                return match (argument, argument.as_natural()) {
                    (_, Some(star)) => Ok(Value::nimber(star)),
                    (Value::Nimber(_) | Value::BigNimber(_), _) => {
                        fail_with_help("this is a nimber already", "drop the star")
                    }
                    _ => fail(format!("a star needs a natural number, not {}", argument.described())),
                };
            }
            Special::Ups(favoured) => match argument.as_integer() {
                Some(count) => (favoured, self.engine.up_star(UpStar::new(count, 0u8))?),
                None => {
                    return fail(format!("a count of ups or downs must be an integer, not {}", argument.described()));
                }
            },
            Special::UpPower(favoured) => (favoured, self.engine.up_power(depth()?)?),
            Special::UpSum(favoured) => (favoured, self.engine.up_sum(depth()?)?),
            Special::Tiny(favoured) => {
                let size = self.game(argument)?;
                (favoured, self.engine.tiny(size)?)
            }
        };
        Ok(self.value(self.engine.signed(game, favoured)?))
    }

    /// Adds an option to a side. A list or a range stands for its members.
    pub(super) fn add_option(&self, side: &mut Vec<Value>, option: Value) -> Run<()> {
        match option {
            Value::List(_) | Value::Range(_) => {
                let members = self.items(&option)?;
                self.engine
                    .budget
                    .deeper(|| members.iter().try_for_each(|member| self.add_option(side, member.clone())))
            }
            _ if option.is_game() => Ok(self.push(side, option)?),
            _ => not_a_game(&option),
        }
    }

    /// The value with these options.
    pub(super) fn game_of(&mut self, sides: &[Vec<Value>; 2]) -> Run<Value> {
        let all = || sides.iter().flatten();
        if all().all(Value::is_number) && all().any(|option| !matches!(option, Value::Integer(-0x8000..0x8000))) {
            let (low, high) = (
                sides[0].iter().filter_map(Value::as_number).max(),
                sides[1].iter().filter_map(Value::as_number).min(),
            );
            if let (Some(low), Some(high)) = (&low, &high) {
                let between = |low: &RBig, high: &RBig| {
                    (low < high).then(|| rational::simplest_between(Bound::Excluded(low), Bound::Excluded(high)))
                };
                if let Some(simplest) = rational::apply(&self.engine.budget, low, high, between)? {
                    return Ok(simplest.into());
                }
            } else {
                let [low, high] = [&low, &high].map(|end| end.as_ref().map_or(Bound::Unbounded, Bound::Excluded));
                return Ok(rational::simplest_between(low, high).into());
            }
        }
        let mut options = [Options::new(), Options::new()];
        for player in Player::BOTH {
            for option in &sides[player as usize] {
                options[player as usize].push(self.game(option)?);
            }
        }
        Ok(self.value(self.engine.game(&mut options)?))
    }
}
