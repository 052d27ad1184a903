//! Inverses and square roots of nimbers.

use super::nimbers::number;
use super::{Phrase, Working, phrase};
use crate::theory::number::nimber::word_product;

/// The nimbers of a field this small are simply tried in turn.
const SMALL_FIELD: u64 = 16;

/// The greatest Fermat power that is at most `n`, which is at least 2.
fn fermat_below(n: u64) -> u64 {
    1 << (1 << n.ilog2().ilog2())
}

impl Working {
    /// Shows a function on the least field that holds `n`, and gives the argument at which it is `wanted`.
    fn tried(&mut self, words: Phrase, heading: Phrase, n: u64, wanted: u64, function: impl Fn(u64) -> u64) -> u64 {
        let field = 1..fermat_below(n.max(2)).pow(2);
        let row = |heading: Phrase, cell: &dyn Fn(u64) -> u64| {
            [heading].into_iter().chain(field.clone().map(cell).map(number)).collect()
        };
        let rows = vec![row(phrase!("`n`"), &|n| n), Vec::new(), row(heading, &function)];
        self.show("search", words, &format!("r{}", "d".repeat(field.clone().count())), rows);
        field.clone().find(|&n| function(n) == wanted).unwrap_or(0)
    }

    /// Returns the inverse that the steps reach, of a nimber that is not 0.
    pub fn nim_inverse(&mut self, b: u64) -> u64 {
        let inverse = if b < SMALL_FIELD {
            let words = "The inverse of {} is the nimber whose nim product `⊗` with it is 1. Those below {} are a field, so it \
                         is among them:";
            let words = phrase!(words, number(b), number(fermat_below(b.max(2)).pow(2)));
            self.tried(words, phrase!("`{} ⊗ n`", number(b)), b, 1, |n| word_product(b, n))
        } else {
            let fermat = fermat_below(b);
            let (high, conjugate) = (b / fermat, b ^ (b / fermat));
            let norm = word_product(b, conjugate);
            let words = "The Fermat power {} goes {} times into {}. The nim sum `{} ⊕ {} = {}` is its conjugate, and their \
                         nim product `{} ⊗ {} = {}` is below {}. So invert that, and multiply by the conjugate.";
            let [fermat, high, own, other, product] = [fermat, high, b, conjugate, norm].map(|n| move || number(n));
            self.say(
                "conjugate",
                phrase!(words, fermat(), high(), own(), own(), high(), other(), own(), other(), product(), fermat()),
            );
            let smaller = self.nim_inverse(norm);
            let inverse = word_product(conjugate, smaller);
            self.say("inverse", phrase!("Then `{} ⊗ {} = {}`.", other(), number(smaller), number(inverse)));
            inverse
        };
        self.say("inverse", phrase!("So the inverse of {} is {}.", number(b), number(inverse)));
        inverse
    }

    pub fn nim_quotient(&mut self, a: u64, b: u64) -> Option<u64> {
        self.say("division", phrase!("To divide by a nimber, multiply by its inverse."));
        let inverse = self.nim_inverse(b);
        self.nim_product(&[a.into(), inverse.into()])
    }

    pub fn nim_square_root(&mut self, square: u64, root: u64) {
        if (1..SMALL_FIELD).contains(&square) {
            let words =
                phrase!("Each nimber has just one square root, in its own field. With `⊗` for the nim product:");
            self.tried(words, phrase!("`n ⊗ n`"), square, square, |n| word_product(n, n));
        } else {
            self.say(
                "root",
                phrase!("Each nimber has just one square root, so it is enough to square {}.", number(root)),
            );
            self.nim_product(&[root.into(), root.into()]);
        }
    }
}
