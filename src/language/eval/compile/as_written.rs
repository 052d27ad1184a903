//! Arguments whose brackets and sums are kept as they are written: those of `form` and of misère questions.

use crate::language::eval::{Interpreter, Run, Value};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::search::{Position, Shape};

/// Whether it is a sum of integers that was kept, as the `n - 1` in `(n - 1) * G` is.
fn is_count(it: &Interpreter, value: &Value) -> bool {
    let is_integer =
        |part: &Position| matches!(part.shape(), Shape::Plain(game) if it.engine.as_integer(*game).is_some());
    matches!(value, Value::Position(sum) if sum.summands().len() > 1 && sum.summands().iter().all(is_integer))
}

/// An operator that keeps sums of values too.
pub(super) fn operate_as_written(it: &mut Interpreter, operator: Operator, a: Value, b: &Value) -> Run<Value> {
    if operator == Operator::Multiply && [&a, b].into_iter().any(|side| is_count(it, side)) {
        let mut count = |side: &Value| if is_count(it, side) { it.evaluated(side) } else { Ok(side.clone()) };
        let (a, b) = (count(&a)?, count(b)?);
        return operate_as_written(it, operator, a, &b);
    }
    let is_multiple = || a.is_number() != b.is_number() && a.as_integer().or(b.as_integer()).is_some();
    let are_nimbers = || a.as_nimber().is_some() && b.as_nimber().is_some() && (a.is_star() || b.is_star());
    // With a position among the operands, the result is one.
    let (operator, a, b) = match operator {
        _ if !a.is_playable() || !b.is_playable() => (operator, a, b.clone()),
        Operator::Switch => (Operator::Add, a, prefix_as_written(it, Prefix::Switch, b)?),
        Operator::Multiply if is_multiple() && a.is_number() => (operator, a, it.position(b)?.into()),
        Operator::Multiply if is_multiple() => (operator, it.position(&a)?.into(), b.clone()),
        Operator::Add | Operator::Subtract => (operator, a, it.position(b)?.into()),
        Operator::NimSum if are_nimbers() => (operator, a, it.position(b)?.into()),
        _ => (operator, a, b.clone()),
    };
    it.operate(operator, a, &b)
}

pub(super) fn prefix_as_written(it: &mut Interpreter, prefix: Prefix, operand: &Value) -> Run<Value> {
    if prefix != Prefix::Switch {
        return it.prefix(prefix, operand);
    }
    let sides = it.switch_sides(operand)?;
    form_of(it, &sides)
}

pub(super) fn form_of(it: &mut Interpreter, [left, right]: &[Vec<Value>; 2]) -> Run<Value> {
    let mut side = |options: &[Value]| options.iter().map(|option| it.position(option)).collect::<Run<Vec<_>>>();
    let sides = [side(left)?, side(right)?];
    Ok(it.search(|search| search.form(sides))?.into())
}

/// `sum`, if all that it is given can be played.
pub(super) fn sum_as_written(it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
    let terms = match arguments {
        [only] if only.is_collection() => it.items(only)?.to_vec(),
        several => several.to_vec(),
    };
    if !terms.iter().all(|term| term.is_short_game() || term.keeps_its_moves()) {
        return Ok(None);
    }
    let summands = terms.iter().map(|term| it.position(term)).collect::<Run<Vec<_>>>()?;
    it.reserve_values(summands.iter().map(|summand| summand.summands().len()).sum())?;
    Ok(Some(Position::long_sum(summands, &it.engine.budget)?.into()))
}
