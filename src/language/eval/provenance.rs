//! Following the [`Provenance`] of values through a program.
//!
//! Each register has one beside its value, and a built-in function leaves that of its result in `Frames::made`. A collection has one for
//! all that it holds, and a position carries its own. Only what is known to keep a game whole passes a provenance on.
//! Everything else gives [`Provenance::UNKNOWN`], so a road that is forgotten leads to a refusal and never to a wrong answer.

use super::{Failure, Interpreter, Run, Value};
use crate::language::diagnostic::{Diagnostic, Span};
use crate::language::syntax::tree::{Comparison, Operator, Prefix};
use crate::search::Provenance;
use crate::theory::short::Game;
use itertools::Itertools;

/// A value with its provenance.
pub type Traced = (Value, Provenance);

/// The provenance of a value that came by a road with this one.
#[inline(always)]
pub fn of(value: &Value, road: Provenance) -> Provenance {
    match value.is_plain() {
        true if value.has_games() => road,
        true => Provenance::WRITTEN,
        false => of_counted(value, road),
    }
}

#[inline(never)]
fn of_counted(value: &Value, road: Provenance) -> Provenance {
    match value {
        Value::List(list) if !list.is_empty() => road,
        Value::Number(_) | Value::BigNimber(_) | Value::Set(_) | Value::Map(_) | Value::Sorted(_) => road,
        Value::Position(position) => position.provenance(),
        Value::Sum(sum) => sum.provenance,
        Value::Object(_) if !value.keeps_its_moves() => road,
        _ => Provenance::WRITTEN,
    }
}

/// The value, with [`of`] in place of its road.
#[inline(always)]
pub fn settled((value, road): Traced) -> Traced {
    let provenance = of(&value, road);
    (value, provenance)
}

/// Whether the operator has a meaning for games, so that its result on numbers is a reduction too.
#[inline]
fn joins_games(operator: Operator) -> bool {
    matches!(
        operator,
        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Switch | Operator::OrdinalSum
    )
}

/// That of a number which `operator` has made from numbers, at `site`.
#[inline]
fn of_arithmetic(operator: Operator, operands: Provenance, site: Provenance) -> Provenance {
    match joins_games(operator) {
        true if operands.is_of_games() => operands.and(Provenance::REDUCED.or_at(site)),
        true => site,
        false if operands.is_reduced() => operands,
        false => Provenance::WRITTEN,
    }
}

/// [`Interpreter::combine`], where both operands and the answer are machine integers.
#[inline(always)]
pub fn combine_words(
    operator: Operator,
    [(a, of_a), (b, of_b)]: [(i64, Provenance); 2],
    site: Provenance,
) -> Option<(i64, Provenance)> {
    let (result, operands) = (super::operators::on_words(operator, a, b)?, of_a.and(of_b));
    let adds_zero = operator == Operator::Add && (a == 0 || b == 0);
    Some((result, if adds_zero { operands } else { of_arithmetic(operator, operands, site) }))
}

impl Interpreter {
    /// That of a value which is computed at this place.
    pub fn site(&self, span: Span) -> Provenance {
        Provenance::computed_at(span, self.output.generation(span))
    }

    /// That of the result of the code, the statement or the call that has just finished.
    #[inline]
    pub fn made(&self, result: &Value) -> Provenance {
        of(result, self.frames.made)
    }

    /// Makes it the result of the code in hand.
    #[inline]
    pub fn give(&mut self, (value, provenance): Traced) -> Value {
        self.frames.made = provenance;
        value
    }

    /// That of the operands in hand, or of the arguments of an object that is being called.
    pub fn operands(&self) -> Provenance {
        self.frames.operands
    }

    /// Does some work in which the values that are made positions have this provenance.
    #[inline]
    pub fn with_operands<T>(&mut self, operands: Provenance, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let outer = std::mem::replace(&mut self.frames.operands, operands);
        let done = work(self);
        self.frames.operands = outer;
        done
    }

    /// `a` and `b` with an operator between them, which `operate` carries out.
    pub fn combine_by(
        &mut self,
        operator: Operator,
        [(a, of_a), (b, of_b)]: [Traced; 2],
        site: Provenance,
        operate: impl FnOnce(&mut Interpreter, Value, &Value) -> Run<Value>,
    ) -> Run<Traced> {
        let is_zero = |value: &Value| matches!(value, Value::Integer(0));
        let (are_numbers, adds_zero) =
            (a.is_number() && b.is_number(), operator == Operator::Add && (is_zero(&a) || is_zero(&b)));
        // A count of copies is no part of a game.
        let operands = match operator {
            Operator::Multiply if !are_numbers && a.is_number() => of_b,
            Operator::Multiply if !are_numbers && b.is_number() => of_a,
            _ => of_a.and(of_b),
        };
        let result = self.with_operands(operands, |it| operate(it, a, &b))?;
        let road = match () {
            () if adds_zero || matches!(result, Value::List(_) | Value::Set(_)) => operands,
            () if are_numbers => of_arithmetic(operator, operands, site),
            () => operands.and(Provenance::REDUCED.or_at(site)),
        };
        Ok(settled((result, road)))
    }

    #[inline]
    pub fn combine(&mut self, operator: Operator, operands: [Traced; 2], site: Provenance) -> Run<Traced> {
        if let [(Value::Integer(a), of_a), (Value::Integer(b), of_b)] = operands
            && let Some((n, provenance)) = combine_words(operator, [(a, of_a), (b, of_b)], site)
        {
            return Ok((Value::Integer(n), provenance));
        }
        self.combine_by(operator, operands, site, |it, a, b| it.operate(operator, a, b))
    }

    /// A comparison, in which a value may be set against a misère form.
    pub fn compare_traced(&mut self, comparison: Comparison, (a, of_a): &Traced, (b, of_b): &Traced) -> Run<bool> {
        self.with_operands(of_a.and(*of_b), |it| it.compare(comparison, a, b))
    }

    pub fn prefix_traced(&mut self, prefix: Prefix, (operand, provenance): Traced, site: Provenance) -> Run<Traced> {
        let result = self.with_operands(provenance, |it| it.prefix(prefix, &operand))?;
        if prefix != Prefix::Switch {
            return Ok((result, provenance));
        }
        let sides = self.switch_sides(&operand)?;
        let provenance = self.of_brackets(&sides, provenance, &result, site);
        Ok((result, provenance))
    }

    /// Each player's options in `+-operand`.
    pub(super) fn switch_sides(&mut self, operand: &Value) -> Run<[Vec<Value>; 2]> {
        let left = if operand.is_collection() { self.items(operand)?.to_vec() } else { vec![operand.clone()] };
        let right = left.iter().map(|option| self.prefix(Prefix::Minus, option)).collect::<Run<_>>()?;
        Ok([left, right])
    }

    /// That of the value of some brackets. Nothing has been lost if they were its canonical form already.
    pub fn of_brackets(
        &mut self,
        sides: &[Vec<Value>; 2],
        options: Provenance,
        value: &Value,
        site: Provenance,
    ) -> Provenance {
        let mut are_canonical = || -> Run<bool> {
            let mut games =
                |side: &[Value]| side.iter().unique().map(|option| self.game(option)).collect::<Run<Vec<Game>>>();
            let ([left, right], game) = ([games(&sides[0])?, games(&sides[1])?], self.game(value)?);
            self.search(|search| search.has_options(game, [&left, &right]))
        };
        // Options that cannot be listed, as those of a huge nimber cannot, are not the ones that were written out.
        let is_whole = !options.is_reduced()
            && sides.iter().flatten().chain([value]).all(|game| game.is_canonical() && game.is_short_game())
            && are_canonical().unwrap_or(false);
        match is_whole {
            true if value.is_number() => options.and(Provenance::BRACKETED.or_at(site)),
            true => options,
            false => options.and(Provenance::REDUCED.or_at(site)),
        }
    }

    /// The error for a question of misère play that has met such a value.
    pub(super) fn refusal(&self, provenance: Provenance) -> Failure {
        let message = match provenance.is_reduced() {
            true => "misère play needs this game as it was written, but it has been reduced as in normal play",
            false => "misère play needs a game as it was written, and this is only a value that was worked out",
        };
        let help = "to keep its moves, write `form(...)` around it where it is made, as in `G = form(*2 + *2)`; if its \
                    canonical form is meant, write `value(...)`";
        self.refusal_saying(provenance, message, help)
    }

    /// An error that points to where a value of this provenance was made.
    pub fn refusal_saying(&self, provenance: Provenance, message: &str, help: &str) -> Failure {
        let error = Diagnostic::new(message).help(help);
        let place = provenance.place(|span| self.output.generation(span)).and_then(|span| {
            let source =
                self.output.sources.get(span.source as usize).filter(|it| span.source != 0 && !it.is_built_in)?;
            let end = source.text.floor_char_boundary(span.end as usize) as u32;
            Some(Span { end, ..span }).filter(|span| !source.slice(*span).is_empty())
        });
        place.into_iter().fold(error, Diagnostic::at).into()
    }
}
