//! Sums of forms. Each form is known as a sum of *atoms*, so that a sum is worked out once however it is bracketed.
//!
//! Each atom has a prime, and a sum is found by the product of its atoms' primes, as long as that fits in a word.

use super::{Id, Parts, Store};
use crate::platform::budget::{Budget, Computed};
use rustc_hash::FxHashMap;

/// In place of a product that does not fit.
const TOO_LARGE: u64 = 0;

pub struct Sums {
    /// For each form, its atoms in order, and their product.
    atoms: Vec<Parts>,
    codes: Vec<u64>,
    by_code: FxHashMap<u64, Id>,
    by_atoms: FxHashMap<Parts, Id>,
    last_prime: u64,
}

/// The star has the prime 2, and two stars cancel.
#[inline]
fn product(a: u64, b: u64) -> u64 {
    let cancelled = !(a | b) & 1;
    (a >> cancelled).checked_mul(b >> cancelled).unwrap_or(TOO_LARGE)
}

impl Sums {
    /// For a store that has zero and the star.
    pub(super) fn new() -> Sums {
        let (atoms, by_code) = (vec![Parts::new(), [Store::STAR][..].into()], [(1, Store::ZERO), (2, Store::STAR)]);
        Sums {
            atoms,
            codes: vec![1, 2],
            by_code: by_code.into_iter().collect(),
            by_atoms: FxHashMap::default(),
            last_prime: 1,
        }
    }

    /// Takes in the store's next form. One that is not known to be a sum is an atom.
    pub(super) fn note(&mut self, form: Id, atoms: Option<&[Id]>) {
        let code = atoms.map(|atoms| self.code_of(atoms)).unwrap_or_else(|| {
            let is_prime = |n: &u64| (3..).step_by(2).take_while(|d| d * d <= *n).all(|d| !n.is_multiple_of(d));
            self.last_prime = (self.last_prime + 2..).step_by(2).find(is_prime).unwrap_or(TOO_LARGE);
            self.by_code.insert(self.last_prime, form);
            self.last_prime
        });
        self.atoms.push(atoms.unwrap_or(&[form]).into());
        self.codes.push(code);
    }

    fn code_of(&self, forms: &[Id]) -> u64 {
        forms.iter().fold(1, |code, &form| product(code, self.codes[form as usize]))
    }

    /// The atoms of some forms together, in order.
    fn atoms_of(&self, forms: impl Iterator<Item = Id>) -> Parts {
        let mut atoms = Parts::new();
        forms.for_each(|form| atoms.extend_from_slice(&self.atoms[form as usize]));
        atoms.sort_unstable();
        let stars = atoms.iter().take_while(|&&atom| atom == Store::STAR).count();
        atoms.drain(..stars & !1);
        atoms
    }
}

impl Store {
    pub fn sum(&mut self, budget: &Budget, forms: &[Id]) -> Computed<Id> {
        match self.sums.by_code.get(&self.sums.code_of(forms)) {
            Some(&known) => Ok(known),
            None => self.sum_of_atoms(budget, self.sums.atoms_of(forms.iter().copied())),
        }
    }

    fn sum_of_atoms(&mut self, budget: &Budget, atoms: Parts) -> Computed<Id> {
        let code = self.sums.code_of(&atoms);
        if let Some(&known) =
            if code == TOO_LARGE { self.sums.by_atoms.get(&atoms) } else { self.sums.by_code.get(&code) }
        {
            return Ok(known);
        }
        let mut options = Vec::with_capacity(atoms.iter().map(|&atom| self.places(atom).len()).sum());
        for (index, &atom) in atoms.iter().enumerate().filter(|&(index, atom)| index == 0 || atoms[index - 1] != *atom)
        {
            let rest = code / self.sums.codes[atom as usize];
            for place in self.places(atom) {
                let option = self.options[place];
                options.push(match self.sums.by_code.get(&product(rest, self.sums.codes[option as usize])) {
                    Some(&known) => known,
                    None => {
                        let others = atoms[..index].iter().chain(&atoms[index + 1..]).copied();
                        let after = self.sums.atoms_of(others.chain([option]));
                        budget.spend(after.len())?;
                        budget.deeper(|| self.sum_of_atoms(budget, after))?
                    }
                });
            }
        }
        let sum = match self.simplified(budget, &mut options)? {
            Some(known) => known,
            None => self.add(budget, &options, Some(&atoms))?,
        };
        let Sums { by_code, by_atoms, .. } = &mut self.sums;
        budget.reserve_growth(by_code.len(), by_code.capacity(), 1, 32)?;
        if code == TOO_LARGE {
            by_atoms.insert(atoms, sum)
        } else {
            by_code.insert(code, sum)
        };
        Ok(sum)
    }
}
