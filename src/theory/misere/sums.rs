//! Sums of forms. Each form is known as a sum of *atoms*, so that a sum is worked out once however it is bracketed.
//!
//! Each atom has a code of 128 random bits, and a sum is found by the sum of its atoms' codes, as in Zobrist hashing.

use super::{Id, Store};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::hashing::fingerprint_of_bytes;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Each atom with how often it occurs, in order.
pub(super) type Atoms = SmallVec<[(Id, u32); 4]>;

/// Two stars cancel.
const STAR: u128 = 1 << 127;

pub struct Sums {
    /// For each form.
    atoms: Vec<Atoms>,
    codes: Vec<u128>,
    by_code: FxHashMap<[u32; 4], Id>,
}

/// Without the alignment of a `u128`, an entry of the table is a third smaller.
#[inline]
fn key(code: u128) -> [u32; 4] {
    bytemuck::cast(code)
}

impl Sums {
    /// For a store that has zero and the star.
    pub(super) fn new() -> Sums {
        let by_code = [(key(0), Store::ZERO), (key(STAR), Store::STAR)].into_iter().collect();
        Sums { atoms: vec![Atoms::new(), smallvec![(Store::STAR, 1)]], codes: vec![0, STAR], by_code }
    }

    /// Takes in the store's next form. One that is not known to be a sum is an atom.
    pub(super) fn note(&mut self, form: Id, atoms: Option<Atoms>) {
        let code =
            atoms.as_ref().map_or_else(|| fingerprint_of_bytes(&form.to_le_bytes()), |atoms| self.code_of(atoms));
        self.by_code.insert(key(code), form);
        self.atoms.push(atoms.unwrap_or_else(|| smallvec![(form, 1)]));
        self.codes.push(code);
    }

    fn code_of(&self, atoms: &Atoms) -> u128 {
        let terms = atoms.iter().map(|&(atom, count)| self.codes[atom as usize].wrapping_mul(count.into()));
        terms.fold(0, u128::wrapping_add)
    }

    fn add(&self, total: &mut Atoms, form: Id) {
        for &(atom, count) in &self.atoms[form as usize] {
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
        if let Some(&known) = self.sums.by_code.get(&key(code)) {
            return Ok(known);
        }
        let mut atoms = Atoms::new();
        forms.iter().try_for_each(|&form| budget.tick().map(|()| self.sums.add(&mut atoms, form)))?;
        self.new_sum(budget, atoms, code)
    }

    fn new_sum(&mut self, budget: &Budget, atoms: Atoms, code: u128) -> Computed<Id> {
        let mut options = Vec::with_capacity(atoms.iter().map(|&(atom, _)| self.places(atom).len()).sum());
        for (index, &(atom, _)) in atoms.iter().enumerate() {
            let rest = code.wrapping_sub(self.sums.codes[atom as usize]);
            for place in self.places(atom) {
                let option = self.options[place];
                let code = rest.wrapping_add(self.sums.codes[option as usize]);
                options.push(match self.sums.by_code.get(&key(code)) {
                    Some(&known) => known,
                    None => {
                        let mut after = atoms.clone();
                        after[index].1 -= 1;
                        self.sums.add(&mut after, option);
                        budget.deeper(|| self.new_sum(budget, after, code))?
                    }
                });
            }
        }
        let by_code = &self.sums.by_code;
        budget.reserve_growth(by_code.len(), by_code.capacity(), 1, 48)?;
        match self.simplified(budget, &mut options)? {
            Some(known) => Ok(*self.sums.by_code.entry(key(code)).or_insert(known)),
            None => self.add(budget, &options, Some(atoms)),
        }
    }
}
