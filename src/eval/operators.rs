//! Arithmetic on every kind of value.

use super::failure::{Run, fail, fail_with_help};
use super::value::not_a_game;
use super::{Interpreter, Value};
use crate::game::Options;
use crate::number::{IBig, RBig, UBig, nimber, rational};
use crate::syntax::tree::{Operator, Prefix};
use std::rc::Rc;

/// The result where both operands and the answer are machine integers.
#[inline(always)]
pub(super) fn on_words(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
        Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
        Operator::NimSum if a | b >= 0 => Some(a ^ b),
        Operator::Power => a.checked_pow(b.try_into().ok()?),
        _ => None,
    }
}

fn mismatch<T>(operator: Operator, a: &Value, b: &Value) -> Run<T> {
    let message = format!("`{}` does not apply to {} and {}", operator.symbol(), a.described(), b.described());
    let is = |test: fn(&Value) -> bool| test(a) || test(b);
    let help = match operator {
        _ if is(|value| matches!(value, Value::Set(_))) && is(Value::is_game) => {
            return not_a_game(if a.is_game() { b } else { a });
        }
        _ if is(|value| matches!(value, Value::Builtin(builtin) if ["tiny", "miny"].contains(&builtin.name))) => {
            "tiny-three is written `tiny(3)`, and miny-three `miny(3)`"
        }
        _ if is(|value| matches!(value, Value::Function(_) | Value::Builtin(_))) => {
            "call the function with parentheses: `f(x)`"
        }
        Operator::Add if is(|value| matches!(value, Value::Text(_))) => {
            "make both strings with `str(x)`, or write `print(a, b)`"
        }
        Operator::Add if is(|value| matches!(value, Value::List(_))) => "to add an item to a list, write `xs + [x]`",
        Operator::Add if is(|value| matches!(value, Value::Set(_))) => "write `union(a, b)`",
        Operator::NimSum | Operator::Power if matches!(b, Value::Outcome(_)) => {
            "the options are `left_options(G)` and `right_options(G)`"
        }
        Operator::NimSum => "the nim sum takes two naturals or two nimbers; a power is `**`",
        Operator::NimProduct => "the nim product takes two naturals or two nimbers",
        Operator::Divide if a.as_nimber().is_some() && b.is_number() => {
            "a nimber divides by a nimber, as in `*6 / *2`; a half plus star is `1/2*`"
        }
        Operator::Multiply | Operator::Divide if a.is_game() && b.is_game() => {
            "games multiply only by integers, and nimbers by nimbers; see `conway_product` and `norton_product`"
        }
        Operator::Power => "a number or a nimber can be raised to an integer power",
        _ => return fail(message),
    };
    fail_with_help(message, help)
}

fn by_zero<T>() -> Run<T> {
    fail("division by zero")
}

impl Interpreter {
    pub fn operate(&mut self, operator: Operator, mut a: Value, b: &Value) -> Run<Value> {
        match (operator, &a, b) {
            (_, &Value::Integer(a), &Value::Integer(b)) if let Some(result) = on_words(operator, a, b) => {
                return Ok(Value::Integer(result));
            }
            (Operator::Multiply | Operator::NimProduct, &Value::Nimber(a), &Value::Nimber(b)) => {
                return Ok(Value::Nimber(nimber::word_product(a, b)));
            }
            (Operator::Add | Operator::Subtract | Operator::NimSum, &Value::Nimber(a), &Value::Nimber(b)) => {
                return Ok(Value::small_nimber(a ^ b));
            }
            (_, Value::Position(..), _) | (_, _, Value::Position(..)) if a.is_game() && b.is_game() => {
                return self.on_positions(operator, a, b);
            }
            (Operator::Add, &Value::Game(a), &Value::Game(b)) => return Ok(self.value(self.engine.add(a, b)?)),
            _ => {}
        }
        if operator == Operator::Add && self.append(&mut a, b)? {
            return Ok(a);
        }
        self.handle(&a).and_then(|()| self.handle(b))?;
        let result = if let (Some(x), Some(y)) = (a.as_number(), b.as_number()) {
            self.on_numbers(operator, &x, &y)?
        } else if let (Some(x), Some(y)) = (a.as_nimber(), b.as_nimber()) {
            self.on_nimbers(operator, x, y)?
        } else {
            None
        };
        match result {
            Some(result) => Ok(result),
            None if a.is_game() && b.is_game() => self.on_games(operator, &a, b),
            None => self.on_collections(operator, &a, b),
        }
    }

    /// Joins lists, strings or positions, in place if nothing else holds the first. False for other kinds.
    pub(super) fn append(&self, a: &mut Value, b: &Value) -> Run<bool> {
        match (&mut *a, b) {
            (Value::Text(text), Value::Text(more)) => {
                let copied = if Rc::strong_count(text) > 1 { text.as_str().len() } else { 0 };
                self.engine.budget.reserve(copied)?;
                Rc::make_mut(text).append(more, &self.engine.budget)?;
            }
            (Value::List(list), Value::List(_) | Value::Range(_)) => {
                let more = self.items(b)?;
                self.reserve_values(if Rc::strong_count(list) > 1 { list.len() } else { 0 })?;
                let items = Rc::make_mut(list).items_mut();
                self.engine.budget.reserve_growth(items.len(), items.capacity(), more.len(), size_of::<Value>())?;
                items.extend_from_slice(&more);
            }
            (Value::Position(sum, manner), Value::Position(more, _)) => {
                sum.add(more, &self.engine.budget)?;
                manner.shown = super::positions::Shown::AsValue;
            }
            (Value::Range(_), Value::List(_) | Value::Range(_)) => {
                *a = Value::List(self.items(a)?);
                return self.append(a, b);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn on_numbers(&self, operator: Operator, x: &RBig, y: &RBig) -> Run<Option<Value>> {
        let budget = &self.engine.budget;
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

    fn on_nimbers(&self, operator: Operator, x: UBig, y: UBig) -> Run<Option<Value>> {
        let budget = &self.engine.budget;
        Ok(Some(Value::nimber(match operator {
            Operator::Add | Operator::Subtract | Operator::NimSum => x ^ y,
            Operator::Multiply | Operator::NimProduct => nimber::product(budget, &x, &y)?,
            Operator::Divide if y.is_zero() => return by_zero(),
            Operator::Divide => nimber::product(budget, &x, &nimber::inverse(budget, &y)?)?,
            _ => return Ok(None),
        })))
    }

    fn on_games(&mut self, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
        let game = match operator {
            Operator::Add | Operator::Subtract | Operator::Switch | Operator::OrdinalSum => {
                let (g, h) = (self.game(a)?, self.game(b)?);
                match operator {
                    Operator::Add => self.engine.add(g, h)?,
                    Operator::Subtract => self.engine.subtract(g, h)?,
                    Operator::Switch => self.engine.add(g, self.switch(&[h])?)?,
                    _ => self.engine.ordinal_sum(g, h)?,
                }
            }
            Operator::Multiply
                if let Some((count, game)) = a.as_integer().map(|n| (n, b)).or(b.as_integer().map(|n| (n, a))) =>
            {
                let game = self.game(game)?;
                self.engine.multiple(&count, game)?
            }
            Operator::Power if let (Some(star), Some(exponent)) = (a.as_nimber(), b.as_integer()) => {
                return Ok(Value::nimber(nimber::power(&self.engine.budget, &star, &exponent)?));
            }
            _ => return mismatch(operator, a, b),
        };
        Ok(self.value(game))
    }

    fn on_collections(&mut self, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
        match (operator, a, b) {
            (Operator::Subtract, Value::Set(a), Value::Set(b)) => {
                self.set_of(a.members.difference(&b.members).cloned())
            }
            (Operator::Switch, _, Value::List(_) | Value::Set(_)) if a.is_game() => {
                let switch = self.prefix(Prefix::Switch, b)?;
                self.operate(Operator::Add, a.clone(), &switch)
            }
            (Operator::Multiply, repeated @ (Value::List(_) | Value::Text(_)), count)
            | (Operator::Multiply, count, repeated @ (Value::List(_) | Value::Text(_)))
                if let Some(count) = count.as_integer() =>
            {
                let count = usize::try_from(count.max(IBig::ZERO)).unwrap_or(usize::MAX);
                if let Value::Text(text) = repeated {
                    self.engine.budget.reserve(text.as_str().len().saturating_mul(count))?;
                    return Ok(text.as_str().repeat(count).into());
                }
                let items = self.items(repeated)?;
                let total = items.len().saturating_mul(count);
                self.reserve_values(total)?;
                Ok(items.iter().cycle().take(total).cloned().collect())
            }
            _ => mismatch(operator, a, b),
        }
    }

    pub fn prefix(&mut self, prefix: Prefix, operand: &Value) -> Run<Value> {
        self.handle(operand)?;
        match prefix {
            Prefix::Not => Ok((!operand.truth()?).into()),
            Prefix::Plus if operand.is_game() => Ok(operand.clone()),
            Prefix::Minus
                if let Value::Integer(n) = operand
                    && let Some(negative) = n.checked_neg() =>
            {
                Ok(Value::Integer(negative))
            }
            Prefix::Minus if let Some(x) = operand.as_number() => Ok((-x).into()),
            Prefix::Minus if let Value::Position(position, _) = operand => Ok(position.negative(&self.engine)?.into()),
            Prefix::Switch => {
                let options =
                    if operand.is_collection() { self.items(operand)?.to_vec() } else { vec![operand.clone()] };
                let options = options.iter().map(|option| self.game(option)).collect::<Run<Options>>()?;
                Ok(self.value(self.switch(&options)?))
            }
            Prefix::Minus | Prefix::Plus => {
                let game = self.game(operand)?;
                Ok(self.value(self.engine.negative(game)?))
            }
        }
    }
}
