//! Birthdays, as the lengths of sign expansions, by Gonshor's rules for a number in normal form.
//!
//! Lengths are joined end to end, so the sums here are Cantor's, in which 1 + ω is ω.

use super::polynomial::{Polynomial, Term};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::IBig;
use dashu_base::Abs;

/// A sign expansion as runs of alternating signs: whether each is of pluses, and its length.
#[derive(Default)]
struct Signs(Vec<(bool, Polynomial)>);

impl Signs {
    fn push(&mut self, budget: &Budget, is_plus: bool, length: Polynomial) -> Computed<()> {
        match self.0.last_mut() {
            _ if length.is_zero() => {}
            Some((last, so_far)) if *last == is_plus => *so_far = joined(budget, so_far, &length)?,
            _ => self.0.push((is_plus, length)),
        }
        Ok(())
    }

    /// Itself without the minuses in the start that it shares with another.
    fn reduced(&self, budget: &Budget, other: &Signs) -> Computed<Signs> {
        let shared = self.0.iter().zip(&other.0).take_while(|(mine, theirs)| mine == theirs).count();
        let mut reduced = Signs::default();
        for (index, (is_plus, length)) in self.0.iter().enumerate() {
            let length = match other.0.get(index) {
                Some((false, theirs)) if !is_plus && index <= shared => remainder(theirs, length)?,
                _ => length.clone(),
            };
            reduced.push(budget, *is_plus, length)?;
        }
        Ok(reduced)
    }
}

/// Cantor's sum: the second ordinal swallows the lower terms of the first.
fn joined(budget: &Budget, first: &Polynomial, second: &Polynomial) -> Computed<Polynomial> {
    let survives = |term: &&Term| second.terms().first().is_none_or(|next| term.exponent >= next.exponent);
    Polynomial::new(first.terms().iter().take_while(survives).cloned())?.plus(budget, second)
}

/// What is left of `whole` after its first `start`, or zero if that is all of it.
fn remainder(start: &Polynomial, whole: &Polynomial) -> Computed<Polynomial> {
    if start >= whole {
        return Ok(Polynomial::ZERO);
    }
    let shared = start.terms().iter().zip(whole.terms()).take_while(|(a, b)| a == b).count();
    let mut rest = whole.terms()[shared..].to_vec();
    let taken = start.coefficient(&rest[0].exponent);
    rest[0].coefficient -= taken;
    Polynomial::new(rest)
}

fn signs(budget: &Budget, x: &Polynomial) -> Computed<Signs> {
    let (mut result, mut previous) = (Signs::default(), Signs::default());
    for Term { exponent, coefficient } in x.terms() {
        let (of_exponent, is_positive) = (budget.deeper(|| signs(budget, exponent))?, *coefficient > IBig::ZERO);
        // ω^e is a plus, and then each sign of e as many times as ω^(p + 1), where p pluses of e came before.
        let mut pluses = Polynomial::ZERO;
        result.push(budget, is_positive, Polynomial::one())?;
        for (is_plus, length) in of_exponent.reduced(budget, &previous)?.0 {
            let length = if is_plus {
                pluses = joined(budget, &pluses, &length)?;
                Polynomial::monomial(pluses.clone(), IBig::ONE)?
            } else {
                let each = pluses.plus(budget, &Polynomial::one())?;
                let scaled =
                    |term: &Term| Ok(Term { exponent: joined(budget, &each, &term.exponent)?, ..term.clone() });
                Polynomial::new(length.terms().iter().map(scaled).collect::<Computed<Vec<_>>>()?)?
            };
            result.push(budget, is_plus == is_positive, length)?;
        }
        result.push(budget, is_positive, Polynomial::monomial(pluses, coefficient.clone().abs() - 1)?)?;
        previous = of_exponent;
    }
    Ok(result)
}

pub fn birthday(budget: &Budget, x: &Polynomial) -> Computed<Polynomial> {
    signs(budget, x)?.0.iter().try_fold(Polynomial::ZERO, |total, (_, length)| joined(budget, &total, length))
}
