//! The mex, and nim products by Conway's rules for the Fermat powers 2, 4, 16, 256 and so on.

use super::{Phrase, Working, phrase};
use crate::platform::support::sort::sorted;
use crate::theory::number::{UBig, nimber};
use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

const MOST_LISTED: usize = 40;
const MOST_PRODUCTS: usize = 30;

pub(super) fn number(n: u64) -> Phrase {
    UBig::from(n).into()
}

/// The powers of two in `n`, highest first.
fn powers(n: u64) -> Vec<u64> {
    (0..64).rev().map(|place| 1 << place).filter(|power| n & power != 0).collect()
}

/// The distinct Fermat powers whose product is this power of two, highest first.
fn fermat_factors(power: u64) -> Vec<u64> {
    powers(power.ilog2().into()).into_iter().map(|exponent| 1 << exponent).collect()
}

fn is_fermat(n: u64) -> bool {
    n.is_power_of_two() && n.ilog2().is_power_of_two()
}

fn times(factors: impl IntoIterator<Item = u64>) -> Phrase {
    Phrase::joined(factors.into_iter().map(number), "` ⊗ `")
}

fn plus(terms: impl IntoIterator<Item = u64>) -> Phrase {
    Phrase::joined(terms.into_iter().map(number), "` ⊕ `")
}

fn split(n: u64) -> Phrase {
    if n.is_power_of_two() { number(n) } else { phrase!("`({})`", plus(powers(n))) }
}

/// The products worked so far, each after those that it needs: its value, the steps to it, and the rule.
#[derive(Default)]
struct Products(IndexMap<(u64, u64), (u64, Vec<Phrase>, &'static str)>);

impl Products {
    fn product(&mut self, a: u64, b: u64) -> u64 {
        let (a, b) = (a.max(b), a.min(b));
        if b <= 1 {
            return a * b;
        }
        if let Some(known) = self.0.get(&(a, b)) {
            return known.0;
        }
        // What is past the limit is never shown.
        if self.0.len() > MOST_PRODUCTS {
            return nimber::word_product(a, b);
        }
        let worked = match is_fermat(a) {
            true if a == b => (a / 2 * 3, Vec::new(), "rule 2"),
            true => (a * b, Vec::new(), "rule 1"),
            false if a.is_power_of_two() && b.is_power_of_two() => self.of_powers(a, b),
            false => {
                let terms = self.terms(a, b);
                let steps = vec![phrase!("`{} ⊗ {}`", split(a), split(b)), plus(terms.iter().copied())];
                (terms.iter().fold(0, |total, term| total ^ term), steps, "multiply out")
            }
        };
        self.0.entry((a, b)).or_insert(worked).0
    }

    fn terms(&mut self, a: u64, b: u64) -> Vec<u64> {
        iproduct!(powers(a), powers(b)).map(|(x, y)| self.product(x, y)).collect()
    }

    fn of_powers(&mut self, a: u64, b: u64) -> (u64, Vec<Phrase>, &'static str) {
        let (shared, single) = (fermat_factors(1 << (a.ilog2() & b.ilog2())), 1 << (a.ilog2() ^ b.ilog2()));
        if shared.is_empty() {
            return (single, vec![times(fermat_factors(single))], "rule 1");
        }
        let squares = shared.iter().map(|&power| phrase!("`({})`", times([power; 2])));
        let regrouped = Phrase::joined(squares.chain(fermat_factors(single).into_iter().map(number)), "` ⊗ `");
        let factors = shared.iter().map(|power| power / 2 * 3).chain((single > 1).then_some(single)).collect_vec();
        let value = factors.iter().rev().fold(1, |total, &factor| self.product(total, factor));
        (value, vec![regrouped, times(factors)], "rule 2")
    }

    fn rows(self) -> Vec<Vec<Phrase>> {
        let row = |((a, b), (value, steps, rule)): (_, (u64, Vec<Phrase>, &str))| {
            let steps = Phrase::joined(steps.into_iter().chain([number(value)]), "` = `");
            vec![times([a, b]), phrase!("`= {}`", steps), phrase!("({})", rule)]
        };
        self.0.into_iter().map(row).collect()
    }
}

impl Working {
    pub fn mex_of(&mut self, values: &[UBig]) {
        let values = sorted(values.iter()).into_iter().dedup().collect_vec();
        let mex = values.iter().enumerate().take_while(|&(n, value)| **value == n.into()).count();
        self.say("mex", phrase!("The mex is the least of 0, 1, 2, ... that is missing."));
        if (1..=MOST_LISTED).contains(&values.len()) {
            self.say("mex", phrase!("In order and without repeats, the values are {}.", Phrase::joined(values, ", ")));
        }
        let found = match mex {
            0 => phrase!("0 itself is missing."),
            1 => phrase!("0 is there, but 1 is not."),
            2..=4 => phrase!("{} are there, but {} is not.", Phrase::listed(0..mex), mex),
            _ => phrase!("All of 0 to {} are there, but {} is not.", mex - 1, mex),
        };
        self.say("mex", found);
    }

    /// Multiplies from the left, and returns the product that the steps reach, if they are not too long.
    pub fn nim_product(&mut self, factors: &[UBig]) -> Option<u64> {
        let words: Option<Vec<u64>> = factors.iter().map(|factor| factor.try_into().ok()).collect();
        let Some(factors) = words.filter(|factors| factors.len() <= 5) else {
            self.too_long("so large a nim product");
            return None;
        };
        let words = "Write `⊗` for the nim product and `⊕` for the nim sum. The Fermat powers are 2, 4, 16, 256, ..., \
                     each the square of the last. They have two rules:";
        let rules = vec![
            vec![phrase!("rule 1"), phrase!("a Fermat power times a smaller number is the ordinary product")],
            vec![phrase!("rule 2"), phrase!("a Fermat power times itself is `3/2` of itself")],
        ];
        self.show("fermat powers", phrase!(words), "ll", rules);
        factors.into_iter().reduce(|a, b| self.one_nim_product(a, b))
    }

    fn one_nim_product(&mut self, a: u64, b: u64) -> u64 {
        let (mut products, whole) = (Products::default(), times([a, b]));
        if a.min(b) <= 1 {
            let words = "`{} = {}`, since 0 and 1 multiply as they always do.";
            self.say("product", phrase!(words, whole, number(a * b)));
            return a * b;
        }
        let is_single = a.is_power_of_two() && b.is_power_of_two() || is_fermat(a.max(b));
        let terms = if is_single { vec![products.product(a, b)] } else { products.terms(a, b) };
        let total = terms.iter().fold(0, |total, term| total ^ term);
        if terms.len() > MOST_PRODUCTS {
            self.too_long(&format!("the {} products of powers of two", terms.len()));
            return total;
        }
        if !is_single {
            let mut rows = vec![vec![whole.clone(), phrase!("`= {} ⊗ {}`", split(a), split(b))]];
            for (index, x) in powers(a).into_iter().enumerate() {
                let pairs = Phrase::joined(powers(b).into_iter().map(|y| phrase!("`({})`", times([x, y]))), "` ⊕ `");
                rows.push(vec![phrase!(""), phrase!(if index == 0 { "`= {}`" } else { "`⊕ {}`" }, pairs)]);
            }
            self.show("distribute", phrase!("Split each factor into powers of two, and multiply out:"), "dl", rows);
        }
        if products.0.len() > MOST_PRODUCTS {
            self.too_long("the products of powers of two");
        } else if !products.0.is_empty() {
            let words = phrase!("Split each power of two into Fermat powers, and use the rules:");
            self.show("fermat powers", words, "dll", products.rows());
        }
        if !is_single {
            let terms = Phrase::joined(terms.into_iter().map(number), " `⊕` ");
            self.say("nim sum", phrase!("Add up, without carrying: `{} =` {} `= {}`.", whole, terms, number(total)));
        }
        total
    }
}
