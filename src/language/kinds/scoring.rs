//! Scoring games, which are positions; the atoms in their brackets; and Nimstring's `loony`.

use crate::language::diagnostic::{Diagnostic, Subject};
use crate::language::eval::kind::{Kind, Record, Stored, stored_as_printed};
use crate::language::eval::scoring::{Atom, Loony};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::event::Field;
use crate::language::render::{Notation, Writer, superscript};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::search::scoring::{Brackets, Stake};
use crate::search::{Position, Shape, Shown};
use crate::theory::number::{IBig, RBig};
use crate::theory::scoring::Side;
use crate::theory::short::Engine;
use dashu_base::UnsignedAbs;
use std::cmp::Ordering;

/// An operator of which some operand is a scoring game.
pub(super) fn operate(it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
    let road = it.operands();
    let parts = match operator {
        Operator::Add => vec![it.points(a, road)?, it.points(b, road)?],
        Operator::Subtract => vec![it.points(a, road)?, it.points(b, road)?.negative(&it.engine)?],
        Operator::Multiply
            if let Some((count, game)) = a.as_integer().zip(b.as_scoring()).or(b.as_integer().zip(a.as_scoring())) =>
        {
            let copies = usize::try_from((&count).unsigned_abs()).unwrap_or(usize::MAX);
            it.reserve_values(copies.saturating_mul(4 * game.summands().len()))?;
            let game = if count < IBig::ZERO { game.negative(&it.engine)? } else { game.clone() };
            std::iter::repeat_n(game, copies).chain([Stake::points(RBig::ZERO)]).collect()
        }
        _ => {
            let help = "scoring games are added, subtracted, negated, and multiplied by integers";
            return fail_with_help(
                format!("`{}` does not apply to {} and {}", operator.symbol(), a.described(), b.described()),
                help,
            );
        }
    };
    it.reserve_values(2 * parts.iter().map(|part| part.summands().len()).sum::<usize>())?;
    Ok(Some(Position::long_sum(parts, &it.engine.budget)?.into()))
}

/// Whether `a <= b`, where one is a scoring game.
pub(super) fn at_most(it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
    if let Some(other) = [a, b].into_iter().find(|side| side.as_scoring().is_none() && !side.is_number()) {
        let message =
            format!("a scoring game compares only with a number or another scoring game, not {}", other.described());
        return Err(Diagnostic::new(message)
            .help("write brackets as `scoring({1 | -1})`")
            .about(Subject::UnlikeKinds)
            .into());
    }
    let (a, b) = (it.points(a, it.operands())?, it.points(b, it.operands())?);
    it.search(|search| search.scores_at_most(&a, &b)).map(Some)
}

/// The reduced form.
pub fn reduced(it: &mut Interpreter, position: &Position) -> Run<Position> {
    it.search(|search| {
        let reduced = search.reduced_form(position)?;
        Ok(reduced.with_store(|store| search.position_of_form(store, &reduced.form))?)
    })
}

/// Writes a scoring game. `is_inside` says whether `scoring(` is open.
pub(super) fn write(writer: &mut Writer, position: &Position, is_inside: bool) -> Computed<()> {
    let stake = position.stake().cloned().unwrap_or_default();
    let (inner, games) = (is_inside && !stake.is_for_mover(), position.games());
    let open = |writer: &mut Writer, name: &str, is_wanted: bool| {
        if is_wanted { writer.word(name).and_then(|()| writer.push("(")) } else { Ok(()) }
    };
    open(writer, "again", stake.is_again)?;
    open(writer, "scores", !stake.movers.is_zero())?;
    writer.separated(games, " + ", |writer, part| {
        let (unsigned, sign) = if let Shape::Negative(unsigned) = part.shape() { (unsigned, "-") } else { (part, "") };
        let Some(Brackets(sides)) = unsigned.rules() else { return super::position::summand(writer, part) };
        writer.push(sign)?;
        open(writer, "scoring", !inner)?;
        let members =
            sides.each_ref().map(|side| side.atom().map(Err).into_iter().chain(side.options().iter().map(Ok)));
        writer.braces(members, |writer, member| match member {
            Ok(option) => writer.engine.budget.deeper(|| write(writer, option, true)),
            Err(score) => Atom(score.clone()).write(writer),
        })?;
        writer.push(if inner { "" } else { ")" })
    })?;
    if games.is_empty() {
        open(writer, "scoring", !inner)?;
        writer.number(&stake.points)?;
        writer.push(if inner { "" } else { ")" })?;
    } else if !stake.points.is_zero() {
        let (sign, size) =
            if stake.points < RBig::ZERO { (" - ", -&stake.points) } else { (" + ", stake.points.clone()) };
        writer.push(sign).and_then(|()| writer.number(&size))?;
    }
    if !stake.movers.is_zero() {
        writer.push(", ").and_then(|()| writer.number(&stake.movers)).and_then(|()| writer.push(")"))?;
    }
    writer.push(if stake.is_again { ")" } else { "" })
}

fn members(side: &Side<Position>) -> impl Iterator<Item = Value> {
    let options = side.options().iter().map(|option| match option.stake() {
        Some(stake) if option.games().is_empty() && !stake.is_for_mover() => stake.points.clone().into(),
        _ => Value::Position(option.clone().shown_as(Shown::AsWritten)),
    });
    side.atom().cloned().map(|score| Value::object(Atom(score))).into_iter().chain(options)
}

/// Brackets by their options, so that shared ones are written once.
pub(super) fn stored(Brackets([left, right]): &Brackets) -> Stored {
    let after = |first| std::iter::once(first).chain(std::iter::repeat(","));
    Stored::Around(after("scoring({").zip(members(left)).chain(after("|").zip(members(right))).collect(), "})")
}

/// Each side of some brackets: an atom's score, or else the text of each option.
pub(super) fn sides(record: &mut Record, Brackets(sides): &Brackets) -> Computed<Vec<(&'static str, Field)>> {
    let side = |(side, [options, atom]): (&Side<Position>, [&'static str; 2])| match side.atom() {
        Some(score) => Ok((atom, record.text(|writer| writer.number(score))?)),
        None => Ok((
            options,
            record.list(side.options(), |record, option| record.text(|writer| write(writer, option, false)))?,
        )),
    };
    sides.iter().zip([["left", "left_atom"], ["right", "right_atom"]]).map(side).collect()
}

impl Kind for Atom {
    fn name(&self) -> &'static str {
        "atom"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        let small = usize::try_from(self.0.numerator().unsigned_abs()).ok().filter(|_| self.0.is_int());
        let [open, close] = match (writer.notation, small) {
            (Notation::Unicode, Some(size)) => {
                return writer.push(&format!("∅{}{}", if self.0 < RBig::ZERO { "⁻" } else { "" }, superscript(size)));
            }
            (Notation::Latex, _) => ["\\emptyset^{", "}"],
            _ => ["atom(", ")"],
        };
        writer.push(open).and_then(|()| writer.number(&self.0)).and_then(|()| writer.push(close))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("score", |writer| writer.number(&self.0))
    }

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn prefix(&self, _: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok((prefix == Prefix::Minus).then(|| Value::object(Atom(-&self.0))))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(&self.0).cmp(&other.as_object().map(|Atom(score)| score)))
    }
}

pub const LOONY: &str = "loony";

impl Kind for Loony {
    fn name(&self) -> &'static str {
        "loony value"
    }

    fn json_name(&self) -> &'static str {
        LOONY
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(LOONY)
    }

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, _: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let is_heap = |side: &Value| match operator {
            Operator::NimSum => side.as_heap().is_some(),
            _ => side.as_nimber().is_some(),
        };
        let adds = matches!(operator, Operator::Add | Operator::NimSum);
        Ok((adds && [a, b].into_iter().all(|side| is_heap(side) || side.as_object::<Loony>().is_some()))
            .then(|| Value::object(Loony)))
    }

    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let (a, b) = (it.evaluated(a)?, it.evaluated(b)?);
        Ok((a == b || a.is_canonical() || b.is_canonical()).then(|| a == b))
    }
}
