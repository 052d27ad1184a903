//! The multiplicative order of an ordinal nimber.

use super::factors::{pieces, split};
use super::field::Element;
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::counting::is_prime;
use crate::theory::number::{UBig, nimber};

/// Orders are sought in fields of up to 2^this members.
pub const MAX_ORDER_DEGREE: usize = 4096;

/// Why an order was not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    FieldTooLarge,
    /// It depends on factors of 2^this - 1 that were not found.
    Unfactored(usize),
}

impl Element {
    /// The least power of a nonzero element that is one.
    pub fn order(&self, budget: &Budget) -> Computed<Result<UBig, Unknown>> {
        match self {
            Element::Finite(n) => return Ok(nimber::order(budget, n)?.ok_or(Unknown::FieldTooLarge)),
            // The pth power of a single term is in the storey below, and the term is not, so the order is p times that.
            Element::Over(level, coefficients) if coefficients.iter().filter(|part| !part.is_zero()).count() == 1 => {
                let lower = self.power(budget, &level.prime().into())?;
                return Ok(budget.deeper(|| lower.order(budget))?.map(|order| order * level.prime()));
            }
            Element::Over(..) => {}
        }
        let Some(degree) = self.degree().filter(|&degree| degree <= MAX_ORDER_DEGREE) else {
            return Ok(Err(Unknown::FieldTooLarge));
        };
        // A piece of the group's order is factored only if the element needs some of it. The largest go first, since
        // they are the likeliest to end the search.
        let (mut order, mut pending) = ((UBig::ONE << degree) - 1u8, pieces(budget, degree)?);
        while let Some(piece) = pending.pop() {
            let without = &order / &piece;
            if self.power(budget, &without.clone().into())?.is_one() {
                order = without;
            } else if is_prime(budget, &piece)? == Some(false) {
                let Some(factor) = split(budget, &piece)? else { return Ok(Err(Unknown::Unfactored(degree))) };
                pending.extend([piece / &factor, factor]);
            }
        }
        Ok(Ok(order))
    }
}
