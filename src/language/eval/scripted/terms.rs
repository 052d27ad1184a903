//! Positions as the rules hold them during a search: by their records, so that making and adding them allocates nothing.

use crate::language::eval::provenance::Traced;
use crate::language::eval::value::plain::Plain;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::syntax::tree::Operator;
use crate::search::scoring::{Gain, Score, Stake};
use crate::search::table::{Star, Term};
use crate::search::{Position, Provenance, Search};
use smallvec::SmallVec;

/// One term, or a sum of two or three. Most options are settled by their [`Star`], with no look at the table.
#[derive(Clone, Copy)]
pub struct Few([u8; 15]);

impl Few {
    pub const NONE: Few = Few([0; 15]);

    #[inline(always)]
    pub fn of(term: Term, star: Star) -> Plain {
        Plain::terms(star.0, [term.0, 0, 0])
    }

    #[inline(always)]
    pub fn star(&self) -> Star {
        Star(u16::from_le_bytes([self.0[1], self.0[2]]))
    }

    /// Those that are missing are zero.
    #[inline(always)]
    fn all(&self) -> [u32; 3] {
        let terms = self.0[3..].as_chunks().0;
        [u32::from_le_bytes(terms[0]), u32::from_le_bytes(terms[1]), u32::from_le_bytes(terms[2])]
    }

    #[inline(always)]
    pub fn only(&self) -> Option<Term> {
        if let [term, 0, _] = self.all() { Some(Term(term)) } else { None }
    }

    #[inline(always)]
    pub fn terms(&self) -> SmallVec<[Term; 4]> {
        let [a, b, c] = self.all();
        SmallVec::from_buf_and_len([a, b, c, 0].map(Term), 1 + usize::from(b != 0) + usize::from(c != 0))
    }

    #[inline(always)]
    pub fn joined(&self, more: &Few) -> Option<Plain> {
        let (own, other) = (self.star().0, more.star().0);
        let star = own ^ other | own & Star::NONE.0;
        match (self.all(), more.all()) {
            ([a, 0, _], [b, c, 0]) | ([a, b, 0], [c, 0, _]) => Some(Plain::terms(star, [a, b, c])),
            _ => None,
        }
    }

    /// For a [scored](Value::Scored) option.
    #[inline(always)]
    fn points(&self) -> i16 {
        self.star().0.cast_signed()
    }

    #[inline(always)]
    pub fn gain(&self) -> Gain {
        Gain {
            points: Score::ZERO,
            movers: Score::small(self.points().into()).unwrap_or_default(),
            is_again: self.0[0] != 0,
        }
    }

    pub fn negative(&self) -> Value {
        Plain::terms(self.star().0, self.all().map(|term| (-Term(term)).0)).value()
    }
}

impl Value {
    #[inline]
    pub fn is_packed_position(&self) -> bool {
        matches!(self, Value::Scored(_) | Value::Terms(_) | Value::Sum(_))
    }

    /// A packed position as an option by which the mover gains so many more points, and perhaps goes again.
    #[inline(always)]
    pub fn with_gain(&self, points: i64, is_again: bool) -> Option<Value> {
        let (few, before, was_again) = match self {
            Value::Terms(few) => (few, 0, false),
            Value::Scored(few) => (few, few.points(), few.gain().is_again),
            _ => return None,
        };
        Some(Plain::scored(is_again || was_again, before.checked_add(points.try_into().ok()?)?, few.all()).value())
    }
}

impl From<Term> for Value {
    fn from(term: Term) -> Value {
        Few::of(term, Star::UNKNOWN).value()
    }
}

/// A sum that has some terms. Its other summands are short games and positions in general form.
#[derive(Clone)]
pub struct Sum {
    pub summands: SmallVec<[Value; 4]>,
    pub provenance: Provenance,
}

impl Sum {
    /// Whether a value can be a summand.
    pub fn takes(value: &Value) -> bool {
        matches!(value, Value::Terms(_) | Value::Sum(_) | Value::Position(_))
            || value.is_canonical() && value.is_short_game()
    }

    /// Adds `b` to `a`, where it takes both and one has terms.
    #[inline]
    pub fn add(a: &mut Traced, b: &Traced) {
        let provenance = a.1.and(b.1);
        match (&mut a.0, &b.0) {
            (Value::Terms(x), Value::Terms(y)) if let Some(both) = x.joined(y) => a.0.overwrite(both),
            (Value::Terms(_), Value::Integer(0)) if provenance.is_written() => {}
            (Value::Integer(0), Value::Terms(_)) if provenance.is_written() => a.0 = b.0.copy(),
            (Value::Sum(sum), more) => {
                let sum = triomphe::Arc::make_mut(sum);
                sum.provenance = provenance;
                if let Value::Sum(more) = more {
                    sum.summands.extend(more.summands.iter().cloned())
                } else {
                    sum.summands.push(more.copy())
                }
            }
            (first, _) => {
                *first = Value::Sum(Sum { summands: [std::mem::take(first)].into_iter().collect(), provenance }.into());
                return Sum::add(a, b);
            }
        }
        a.1 = provenance;
    }
}

impl Interpreter {
    /// Makes `a` the result of the operator, if that is a sum. Otherwise it is as it was.
    pub(in crate::language::eval) fn operate_on_terms(
        &mut self,
        operator: Operator,
        a: &mut Traced,
        b: &Traced,
    ) -> Run<bool> {
        let negative = match (operator, &b.0) {
            _ if !Sum::takes(&a.0) || !Sum::takes(&b.0) => return Ok(false),
            (Operator::Add, _) => None,
            (Operator::Subtract, Value::Terms(terms)) => Some(terms.negative()),
            (Operator::Subtract, &Value::Integer(n)) => Some(Value::from(-crate::theory::number::IBig::from(n))),
            (Operator::NimSum, _) if self.is_plainly_impartial(&a.0) && self.is_plainly_impartial(&b.0) => None,
            _ => return Ok(false),
        };
        if let Value::Sum(more) = &b.0 {
            self.reserve_values(2 * more.summands.len())?;
        }
        Sum::add(a, negative.map(|negative| (negative, b.1)).as_ref().unwrap_or(b));
        Ok(true)
    }

    fn is_plainly_impartial(&mut self, value: &Value) -> bool {
        match value {
            Value::Terms(terms) => {
                terms.terms().iter().all(|term| !term.is_negated() && self.positions().is_symmetric(term.id()))
            }
            Value::Sum(sum) => sum.summands.iter().all(|summand| self.is_plainly_impartial(summand)),
            other => other.is_star(),
        }
    }

    /// The general form of a packed position.
    pub(in crate::language::eval) fn numbered_position(&mut self, value: &Value) -> Run<Position> {
        match value {
            Value::Terms(terms) => {
                let position = Search::new(self).position_of_terms(&terms.terms());
                position.map_err(|trouble| self.failure(trouble))
            }
            Value::Scored(few) => {
                let stake = Stake { movers: few.points().into(), is_again: few.gain().is_again, ..Stake::default() };
                let option = self.numbered_position(&Value::Terms(*few))?;
                Ok(Position::sum([self.scoring(&option.into(), Provenance::WRITTEN)?, Position::new(stake)]))
            }
            Value::Sum(sum) => {
                let mut summands =
                    sum.summands.iter().map(|summand| self.numbered_position(summand)).collect::<Run<Vec<_>>>()?;
                if summands.iter().any(Position::is_scoring) {
                    for (summand, given) in
                        summands.iter_mut().zip(&sum.summands).filter(|(summand, _)| !summand.is_scoring())
                    {
                        *summand = self.unpacked(given).and_then(|given| self.points(&given, sum.provenance))?;
                    }
                }
                Ok(Position::sum(summands).made_from(sum.provenance))
            }
            other => self.position_from(other, Provenance::WRITTEN),
        }
    }
}
