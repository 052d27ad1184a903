//! Sums of forms. Each form is known as a sum of *atoms*, so that a sum is worked out once however it is bracketed.
//!
//! Each atom has a code of 128 random bits, and a sum is found by the sum of its atoms' codes, as in Zobrist hashing.

use super::forms::Options;
use super::{Id, Store};
use crate::platform::budget::{Budget, Computed, Limits};
use crate::platform::concurrent_map::{ConcurrentMap, View};
use crate::platform::support::hashing::fingerprint_of_bytes;
use smallvec::SmallVec;

/// Each atom with how often it occurs, in order.
pub(super) type Atoms = SmallVec<[(Id, u32); 12]>;

/// Two stars cancel.
const STAR: u128 = 1 << 127;

pub struct Sums {
    /// Those of all the forms, and where each one's start, with the end after them.
    atoms: Vec<(Id, u32)>,
    starts: Vec<usize>,
    codes: Vec<u128>,
    /// Only a cache: a sum that it has lost is found again by its options.
    by_code: View<2>,
}

#[inline]
fn key(code: u128) -> [u64; 2] {
    bytemuck::cast(code)
}

impl Sums {
    /// For a store that has zero and the star.
    pub(super) fn new(limits: &Limits) -> Sums {
        let by_code = View::new(&ConcurrentMap::new(limits));
        Sums { atoms: vec![(Store::STAR, 1)], starts: vec![0, 0, 1], codes: vec![0, STAR], by_code }
    }

    /// Takes in the store's next form. One that is not known to be a sum is an atom.
    pub(super) fn note(&mut self, budget: &Budget, form: Id, sum: Option<(&Atoms, u128)>) -> Computed<()> {
        let code = sum.map_or_else(|| fingerprint_of_bytes(&form.to_le_bytes()), |sum| sum.1);
        self.atoms.extend_from_slice(sum.map_or(&[(form, 1)], |sum| sum.0));
        self.starts.push(self.atoms.len());
        self.codes.push(code);
        self.by_code.insert(budget, &key(code), form.into())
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
        if let Some(known) = self.sums.by_code.get(&key(code)) {
            return Ok(known as Id);
        }
        let mut atoms = Atoms::new();
        forms.iter().try_for_each(|&form| budget.tick().map(|()| self.sums.add(&mut atoms, form)))?;
        self.new_sum(budget, &atoms, code)
    }

    fn new_sum(&mut self, budget: &Budget, atoms: &Atoms, code: u128) -> Computed<Id> {
        let mut moves = SmallVec::<[(u128, u32, Id); 24]>::new();
        for (index, &(atom, _)) in (0..).zip(atoms) {
            let rest = code.wrapping_sub(self.sums.codes[atom as usize]);
            for &option in self.options(atom) {
                let code = rest.wrapping_add(self.sums.codes[option as usize]);
                self.sums.by_code.prefetch(&key(code));
                moves.push((code, index, option));
            }
        }
        let mut options = Options::new();
        for &(code, index, option) in &moves {
            options.push(match self.sums.by_code.get(&key(code)) {
                Some(known) => known as Id,
                None => {
                    let mut after = Atoms::from_slice(atoms);
                    after[index as usize].1 -= 1;
                    self.sums.add(&mut after, option);
                    budget.deeper(|| self.new_sum(budget, &after, code))?
                }
            });
        }
        match self.simplified(budget, &mut options)? {
            Some(known) => self.sums.by_code.insert(budget, &key(code), known.into()).map(|()| known),
            None => self.add(budget, &options, Some((atoms, code))),
        }
    }
}
