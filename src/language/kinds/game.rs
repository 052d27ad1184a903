//! Short games in canonical form, and their notation. Numbers and nimbers are promoted to these.

use super::{loopy, misere_form, ordinal_nimber, surreal};
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, fail, fail_with_help};
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix, Special};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{RBig, rational};
use crate::theory::short::{Engine, Game, Name, Options, Player, Small, UpStar};
use std::cmp::Ordering;
use std::ops::Bound;

/// A game with more names and brackets than this is stored by its options, so that shared ones are written once.
const SMALL_GAME: u64 = 8;

impl Kind for Game {
    fn name(&self) -> &'static str {
        "game"
    }

    fn abilities(&self) -> Abilities {
        Abilities::SHORT_GAME
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.game(*self)
    }

    /// The options, or for a number plus a nimber with too many to list, those two parts.
    fn record(&self, record: &mut Record) -> Computed<()> {
        let engine = record.engine;
        for (player, side) in Player::BOTH.into_iter().zip(["left", "right"]) {
            let options = match engine.sorted_options(*self, player) {
                Err(Halt::TooManyOptions) if let Some((number, star)) = engine.as_number_and_star(*self) => {
                    record.omit();
                    record.add_text("number", |writer| writer.number(&engine.rational(number)))?;
                    return record.add_text("heap", |writer| writer.natural(&star));
                }
                options => options?,
            };
            let options = record.list(options, |record, option| record.text(|writer| writer.game(option)))?;
            record.add(side, options);
        }
        Ok(())
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        let is_made_of_options =
            matches!(engine.name(*self)?, Name::Near(_, Small::Tiny(..)) | Name::Switch(_) | Name::Braces(_));
        if !is_made_of_options || engine.printed_size(*self)? <= SMALL_GAME {
            return Ok(Stored::AsPrinted);
        }
        let mut parts = Vec::new();
        // A game that is no number has options on both sides.
        for (player, first) in Player::BOTH.into_iter().zip(["{", "|"]) {
            let options =
                engine.sorted_options(*self, player)?.into_iter().map(|option| Value::of_game(engine, option));
            parts.extend(std::iter::once(first).chain(std::iter::repeat(",")).zip(options));
        }
        Ok(Stored::Around(parts, "}"))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        keep(&Value::Game(*self));
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        operate(it, operator, a, b)
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok(Some(if prefix == Prefix::Minus {
            it.value(it.engine.negative(*self)?)
        } else {
            switch(it, &[Value::Game(*self)])?
        }))
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        at_most(it, a, b)
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        if let Value::Game(other) = other { engine.listing_order(*self, *other) } else { Ok(Ordering::Equal) }
    }

    fn short_game(&self, _: &mut Interpreter) -> Run<Option<Game>> {
        Ok(Some(*self))
    }
}

/// An operator on two values that can be promoted to canonical forms.
pub fn operate(it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
    let game = match operator {
        _ if !a.is_canonical() || !b.is_canonical() => return Ok(None),
        Operator::Add | Operator::Subtract | Operator::Switch | Operator::OrdinalSum => {
            let (g, h) = (it.game(a)?, it.game(b)?);
            match operator {
                Operator::Add => it.engine.add(g, h)?,
                Operator::Subtract => it.engine.subtract(g, h)?,
                Operator::Switch => it.engine.add(g, switch_of(&it.engine, &[h])?)?,
                _ => it.engine.ordinal_sum(g, h)?,
            }
        }
        Operator::Multiply
            if let Some((count, game)) = a.as_integer().map(|n| (n, b)).or(b.as_integer().map(|n| (n, a))) =>
        {
            let game = it.game(game)?;
            it.engine.multiple(&count, game)?
        }
        _ => return Ok(None),
    };
    Ok(Some(it.value(game)))
}

pub fn at_most(it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
    if ![a, b].iter().all(|side| side.is_canonical() && side.is_short_game()) {
        return Ok(None);
    }
    let (g, h) = (it.game(a)?, it.game(b)?);
    Ok(Some(it.engine.le(g, h)?))
}

fn switch_of(engine: &Engine, options: &[Game]) -> Computed<Game> {
    let negated = |&option: &Game| engine.budget.tick().and_then(|()| engine.negative(option));
    engine.game_of(options, &options.iter().map(negated).collect::<Computed<Options>>()?)
}

/// The values of some options, if one of them is loopy.
fn with_loopy(it: &mut Interpreter, options: &[Value]) -> Run<Option<Vec<Value>>> {
    if options.iter().all(Value::is_canonical) {
        return Ok(None);
    }
    let values = options.iter().map(|option| it.evaluated(option)).collect::<Run<Vec<_>>>()?;
    Ok(values.iter().any(loopy::is_loopy).then_some(values))
}

/// The game in which Left has these options, and Right their negatives.
pub fn switch(it: &mut Interpreter, options: &[Value]) -> Run<Value> {
    if let Some(options) = with_loopy(it, options)? {
        return loopy::switch(it, &options);
    }
    let options = options.iter().map(|option| it.game(option)).collect::<Run<Options>>()?;
    Ok(it.value(switch_of(&it.engine, &options)?))
}

/// A star, ups, a tiny or the like, from its argument.
pub fn special(it: &mut Interpreter, special: Special, argument: &Value) -> Run<Value> {
    it.handle(argument)?;
    let argument = &if let Special::Tiny(_) = special { it.evaluated(argument)? } else { argument.clone() };
    if let Some(argument) = argument.as_object() {
        return loopy::special(it, special, argument);
    }
    let depth = || match argument.as_natural().filter(|n| !n.is_zero()) {
        Some(n) => Ok(usize::try_from(n).unwrap_or(usize::MAX)),
        None => fail("`^<n>` and `^[n]` need an integer n from 1"),
    };
    let (favoured, game) = match special {
        Special::Star => {
            return match (argument, argument.as_natural()) {
                (_, Some(star)) => Ok(Value::nimber(star)),
                (Value::List(_), _) => misere_form::literal(it, argument),
                _ if let Some(heap) = surreal::as_ordinal(argument) => Ok(ordinal_nimber::value_of(heap)),
                _ if ordinal_nimber::as_nimber(argument).is_some() => {
                    fail_with_help("this is a nimber already", "drop the star")
                }
                (Value::Object(_), _) if surreal::as_surreal(argument).is_some() => {
                    fail_with_help("a star needs an ordinal", "in an ordinal nothing is subtracted or divided")
                }
                _ => fail(format!("a star needs a natural number, not {}", argument.described())),
            };
        }
        Special::Ups(favoured) => match argument.as_integer() {
            Some(count) => (favoured, it.engine.up_star(UpStar::new(count, 0u8))?),
            None => {
                return fail(format!("a count of ups or downs must be an integer, not {}", argument.described()));
            }
        },
        Special::UpPower(favoured) => (favoured, it.engine.up_power(depth()?)?),
        Special::UpSum(favoured) => (favoured, it.engine.up_sum(depth()?)?),
        Special::Tiny(favoured) => {
            let size = it.game(argument)?;
            (favoured, it.engine.tiny(size)?)
        }
    };
    Ok(it.value(it.engine.signed(game, favoured)?))
}

/// The value with these options.
pub fn brackets(it: &mut Interpreter, sides: &[Vec<Value>; 2]) -> Run<Value> {
    let [left, right] = [with_loopy(it, &sides[0])?, with_loopy(it, &sides[1])?];
    if left.is_some() || right.is_some() {
        return loopy::brackets(it, [left.as_ref().unwrap_or(&sides[0]), right.as_ref().unwrap_or(&sides[1])], &[]);
    }
    let all = || sides.iter().flatten();
    if all().all(Value::is_number) && all().any(|option| !matches!(option, Value::Integer(-0x8000..0x8000))) {
        let (low, high) =
            (sides[0].iter().filter_map(Value::as_number).max(), sides[1].iter().filter_map(Value::as_number).min());
        if let (Some(low), Some(high)) = (&low, &high) {
            let between = |low: &RBig, high: &RBig| {
                (low < high).then(|| rational::simplest_between(Bound::Excluded(low), Bound::Excluded(high)))
            };
            if let Some(simplest) = rational::apply(&it.engine.budget, low, high, between)? {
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
            options[player as usize].push(it.game(option)?);
        }
    }
    Ok(it.value(it.engine.game(&mut options)?))
}
