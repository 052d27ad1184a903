//! Sums of forms. Each form is known as a sum of *atoms*, so that a sum is worked out once however it is bracketed.
//!
//! Each atom has a code of 128 random bits, and a sum is found by the sum of its atoms' codes, as in Zobrist hashing.

use super::codes::ByCode;
use super::forms::Options;
use super::{Id, Store};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::hashing::fingerprint_of_bytes;
use smallvec::SmallVec;

/// Each atom with how often it occurs, in order.
pub(super) type Atoms = SmallVec<[(Id, u32); 12]>;

/// With fewer forms, the table of sums is in the processor's cache.
const PREFETCHED_FROM: usize = 1 << 16;

/// Two stars cancel.
const STAR: u128 = 1 << 127;

pub struct Sums {
    /// Those of all the forms, and where each one's start, with the end after them.
    atoms: Vec<(Id, u32)>,
    starts: Vec<usize>,
    codes: Vec<u128>,
    /// A sum that is not here may still be found by its options.
    by_code: ByCode,
}

impl Sums {
    /// For a store that has zero and the star.
    pub(super) fn new() -> Sums {
        Sums { atoms: vec![(Store::STAR, 1)], starts: vec![0, 0, 1], codes: vec![0, STAR], by_code: ByCode::new() }
    }

    /// Takes in the store's next form. One that is not known to be a sum is an atom.
    pub(super) fn note(&mut self, budget: &Budget, form: Id, sum: Option<(&Atoms, u128)>) -> Computed<()> {
        let code = sum.map_or_else(|| fingerprint_of_bytes(&form.to_le_bytes()), |sum| sum.1);
        self.atoms.extend_from_slice(sum.map_or(&[(form, 1)], |sum| sum.0));
        self.starts.push(self.atoms.len());
        self.codes.push(code);
        self.by_code.insert(budget, code, form)
    }

    /// The code of a sum after a move in one of its atoms.
    #[inline]
    fn after(&self, code: u128, atom: Id, option: Id) -> u128 {
        code.wrapping_sub(self.codes[atom as usize]).wrapping_add(self.codes[option as usize])
    }

    fn add(&self, total: &mut Atoms, form: Id) {
        for &(atom, count) in &self.atoms[self.starts[form as usize]..self.starts[form as usize + 1]] {
            match total.binary_search_by_key(&atom, |it| it.0) {
                Ok(place) if atom == Store::STAR => total[place].1 ^= count,
                Ok(place) => total[place].1 += count,
                Err(place) => total.insert(place, (atom, count)),
            }
        }
        total.retain(|it| it.1 > 0);
    }
}

impl Store {
    pub fn sum(&mut self, budget: &Budget, forms: &[Id]) -> Computed<Id> {
        let code = forms.iter().fold(0, |code: u128, &form| code.wrapping_add(self.sums.codes[form as usize]));
        if let Some(known) = self.sums.by_code.get(code) {
            return Ok(known);
        }
        let mut atoms = Atoms::new();
        forms.iter().try_for_each(|&form| budget.tick().map(|()| self.sums.add(&mut atoms, form)))?;
        self.new_sum(budget, &atoms, code)
    }

    fn new_sum(&mut self, budget: &Budget, atoms: &Atoms, code: u128) -> Computed<Id> {
        if self.sums.codes.len() > PREFETCHED_FROM {
            for &(atom, _) in atoms {
                for &option in self.options(atom) {
                    self.sums.by_code.prefetch(self.sums.after(code, atom, option));
                }
            }
        }
        let mut options = Options::with_capacity(atoms.iter().map(|&(atom, _)| self.places(atom).len()).sum());
        for (index, &(atom, _)) in atoms.iter().enumerate() {
            for place in self.places(atom) {
                let option = self.options[place];
                let code = self.sums.after(code, atom, option);
                options.push(match self.sums.by_code.get(code) {
                    Some(known) => known,
                    None => {
                        let mut after = Atoms::from_slice(atoms);
                        after[index].1 -= 1;
                        self.sums.add(&mut after, option);
                        budget.deeper(|| self.new_sum(budget, &after, code))?
                    }
                });
            }
        }
        match self.simplified(budget, &mut options)? {
            Some(known) => self.sums.by_code.insert(budget, code, known).map(|()| known),
            None => self.add(budget, &options, Some((atoms, code))),
        }
    }
}
