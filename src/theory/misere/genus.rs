//! The genus: a game's Grundy value, and the misère Grundy values of its sums with more and more heaps of two.

use super::{Id, Store, grundy_of_nim};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{UBig, nimber};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Genus<N = UBig> {
    pub base: N,
    /// As far as the first two that then alternate.
    pub digits: Vec<N>,
}

impl<N: PartialEq> Genus<N> {
    /// There must be two digits or more, and the last two must go on alternating.
    pub fn new(base: N, mut digits: Vec<N>) -> Genus<N> {
        while matches!(&digits[..], [.., a, _, b] if a == b) {
            digits.pop();
        }
        Genus { base, digits }
    }

    /// The misère Grundy value beside so many heaps of two.
    pub fn digit(&self, twos: usize) -> &N {
        let last = self.digits.len() - 1;
        &self.digits[if twos <= last { twos } else { last - (twos - last) % 2 }]
    }
}

impl Genus {
    pub fn of_nim(heaps: &[UBig]) -> Genus {
        let sum = heaps.iter().fold(UBig::ZERO, |sum, heap| sum ^ heap);
        Genus::new(sum.clone(), vec![grundy_of_nim(heaps), &sum ^ UBig::from(2u8), sum])
    }
}

impl Genus<u64> {
    fn from_options(options: &[&Genus<u64>]) -> Genus<u64> {
        let mex = |twos, more: &[u64]| {
            nimber::mex(
                options.iter().map(|it| *it.digit(twos)).chain(more.iter().copied()).collect::<Vec<_>>().into_iter(),
            )
        };
        let settled = options.iter().map(|option| option.digits.len()).max().unwrap_or(2);
        let mut digits = vec![if options.is_empty() { 1 } else { mex(0, &[]) }];
        // A move in a heap of two leaves one heap fewer, with or without a single counter, which turns the last bit.
        while digits.len() <= settled || digits[digits.len() - 1] != digits[digits.len() - 3] {
            let last = digits[digits.len() - 1];
            digits.push(mex(digits.len(), &[last, last ^ 1]));
        }
        Genus::new(nimber::mex(options.iter().map(|option| option.base)), digits)
    }

    /// Whether some position of Nim has it.
    fn is_of_nim(&self) -> bool {
        self.digits == [self.base, self.base ^ 2]
            || self.base < 2 && self.digits == [self.base ^ 1, self.base ^ 2, self.base]
    }
}

const UNKNOWN: u32 = u32::MAX;

/// A game has few different genera among its followers, so they are numbered.
#[derive(Default)]
pub struct Genera {
    all: IndexSet<Genus<u64>, FxBuildHasher>,
    of_form: Vec<u32>,
    /// For each genus, the last form among whose options it was seen.
    seen_by: Vec<Id>,
}

impl Store {
    fn genus_number(&mut self, budget: &Budget, form: Id) -> Computed<usize> {
        if self.genera.of_form.len() <= form as usize {
            self.genera.of_form.resize(form as usize + 1, UNKNOWN);
        }
        if self.genera.of_form[form as usize] == UNKNOWN {
            budget.spend(self.places(form).len())?;
            for place in self.places(form) {
                if self.genera.of_form[self.options[place] as usize] == UNKNOWN {
                    budget.deeper(|| self.genus_number(budget, self.options[place]))?;
                }
            }
            let (places, Genera { all, of_form, seen_by }) = (self.places(form), &mut self.genera);
            let numbers = self.options[places].iter().map(|&option| of_form[option as usize] as usize);
            let distinct = numbers.filter(|&number| std::mem::replace(&mut seen_by[number], form) != form);
            let genus = Genus::from_options(&distinct.map(|number| &all[number]).collect::<Vec<_>>());
            of_form[form as usize] = all.insert_full(genus).0 as u32;
            seen_by.resize(all.len(), UNKNOWN);
        }
        Ok(self.genera.of_form[form as usize] as usize)
    }

    pub fn small_genus(&mut self, budget: &Budget, form: Id) -> Computed<&Genus<u64>> {
        self.genus_number(budget, form).map(|number| &self.genera.all[number])
    }

    pub fn genus(&mut self, budget: &Budget, form: Id) -> Computed<Genus> {
        let Genus { base, digits } = self.small_genus(budget, form)?;
        Ok(Genus { base: (*base).into(), digits: digits.iter().map(|&digit| digit.into()).collect() })
    }

    /// Whether the forms, and all their followers, have the genus of a position of Nim.
    pub fn are_tame(&mut self, budget: &Budget, mut pending: Vec<Id>) -> Computed<bool> {
        let mut seen = FxHashSet::default();
        while let Some(form) = pending.pop() {
            if !self.small_genus(budget, form)?.is_of_nim() {
                return Ok(false);
            }
            budget.spend(self.places(form).len())?;
            pending.extend(self.options(form).iter().filter(|&&option| seen.insert(option)));
        }
        Ok(true)
    }
}
