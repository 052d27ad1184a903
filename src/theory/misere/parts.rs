//! Taking impartial forms apart, and telling them apart (Conway and Siegel, *On the structure of misère impartial games*).

use super::{Id, Store};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

pub struct Analyst<'a> {
    store: &'a mut Store,
    budget: &'a Budget,
    differences: FxHashMap<[Id; 2], Option<Id>>,
    /// With 0 and `*` among them.
    parts: FxHashMap<Id, Vec<Id>>,
    witnesses: FxHashMap<[Id; 2], Id>,
    mates: FxHashMap<Id, Id>,
    hashes: FxHashMap<Id, u64>,
}

impl<'a> Analyst<'a> {
    pub fn new(store: &'a mut Store, budget: &'a Budget) -> Self {
        let (differences, parts, witnesses, mates, hashes) = Default::default();
        Analyst { store, budget, differences, parts, witnesses, mates, hashes }
    }

    fn options(&mut self, form: Id) -> Computed<Vec<Id>> {
        self.store.listed_options(self.budget, form, &mut self.hashes)
    }

    fn listed(&mut self, forms: Vec<Id>) -> Computed<Vec<Id>> {
        let ranked = forms.into_iter().map(|form| Ok((self.store.rank(self.budget, form, &mut self.hashes)?, form)));
        Ok(sorted(ranked.collect::<Computed<Vec<_>>>()?).into_iter().map(|(_, form)| form).dedup().collect())
    }

    /// The X with `whole = part + X`. By the Difference Lemma it is some `G' - H'`, or else its options are all `G' - H` and `G - H'`.
    pub fn difference(&mut self, whole: Id, part: Id) -> Computed<Option<Id>> {
        if part <= Store::STAR {
            return self.store.sum(self.budget, &[whole, part]).map(Some);
        } else if let Some(&known) = self.differences.get(&[whole, part]) {
            return Ok(known);
        }
        self.budget.reserve_growth(self.differences.len(), self.differences.capacity(), 1, 20)?;
        let found = self.budget.deeper(|| self.new_difference(whole, part))?;
        self.differences.insert([whole, part], found);
        Ok(found)
    }

    fn new_difference(&mut self, whole: Id, part: Id) -> Computed<Option<Id>> {
        let (wholes, parts) = (self.store.options(whole).to_vec(), self.store.options(part).to_vec());
        self.budget.spend(1 + wholes.len() * parts.len())?;
        let mut candidates =
            iproduct!(&wholes, &parts).map(|(&g, &h)| self.difference(g, h)).collect::<Computed<Vec<_>>>()?;
        let pairs = wholes.iter().map(|&g| (g, part)).chain(parts.iter().map(|&h| (whole, h)));
        if let Some(options) = pairs.map(|(g, h)| self.difference(g, h)).collect::<Computed<Option<Vec<_>>>>()? {
            candidates.push(Some(self.store.game(self.budget, options)?));
        }
        for rest in candidates.into_iter().flatten().unique() {
            if self.store.sum(self.budget, &[part, rest])? == whole {
                return Ok(Some(rest));
            }
        }
        Ok(None)
    }

    /// By the same lemma, one of any two parts that make up a game is a part of some option.
    fn all_parts(&mut self, whole: Id) -> Computed<Vec<Id>> {
        if !self.parts.contains_key(&whole) {
            let (mut candidates, mut parts) = (vec![Store::ZERO, Store::STAR], Vec::new());
            for option in self.store.options(whole).to_vec() {
                candidates.extend(self.budget.deeper(|| self.all_parts(option))?);
            }
            for part in candidates.into_iter().unique() {
                parts.extend(self.difference(whole, part)?.into_iter().flat_map(|rest| [part, rest]));
            }
            let parts = self.listed(parts)?;
            self.parts.insert(whole, parts);
        }
        Ok(self.parts[&whole].clone())
    }

    pub fn parts(&mut self, whole: Id) -> Computed<Vec<Id>> {
        Ok(self.all_parts(whole)?.into_iter().filter(|&part| part > Store::STAR).collect())
    }

    /// Its only parts are itself, and itself plus a star.
    pub fn is_prime(&mut self, form: Id) -> Computed<bool> {
        Ok(self.parts(form)?.len() == 2)
    }

    /// Each way to write it as a sum of primes. Of a prime and itself plus a star the simpler is taken, and a star that is left
    /// over goes with the first.
    pub fn partitions(&mut self, whole: Id) -> Computed<Vec<Vec<Id>>> {
        let (mut primes, mut found) = (Vec::new(), Vec::new());
        for part in self.parts(whole)? {
            if self.is_prime(part)?
                && self.store.birthday(part)
                    == self.parts(part)?.iter().map(|&it| self.store.birthday(it)).min().unwrap_or(0)
            {
                primes.push(part);
            }
        }
        let mut pending = vec![(whole, 0, Vec::new())];
        while let Some((rest, first, mut chosen)) = pending.pop() {
            self.budget.spend(16 * primes.len())?;
            for (place, &prime) in primes.iter().enumerate().skip(first).rev() {
                pending
                    .extend(self.difference(rest, prime)?.map(|rest| (rest, place, [&chosen[..], &[prime]].concat())));
            }
            if let (Store::STAR, Some(prime)) = (rest, chosen.first_mut()) {
                *prime = self.store.sum(self.budget, &[*prime, rest])?;
                found.push(chosen);
            } else if rest == Store::ZERO {
                found.push(chosen);
            }
        }
        Ok(found)
    }

    fn is_loss(&mut self, pair: [Id; 2]) -> Computed<bool> {
        self.store.sum(self.budget, &pair).map(|sum| self.store.is_loss(sum))
    }

    /// The games of the first four days, and a few more heaps.
    fn early(&mut self) -> Computed<Vec<Id>> {
        let mut forms = (0..8).map(|size| self.store.heap(self.budget, size)).collect::<Computed<Vec<_>>>()?;
        let third_day = [&forms[..4], &[self.store.game(self.budget, vec![forms[2]])?]].concat();
        for options in third_day.into_iter().powerset() {
            forms.push(self.store.game(self.budget, options)?);
        }
        self.listed(forms)
    }

    /// A game beside which whoever starts loses `a`, and wins `b`. The two differ.
    fn witness(&mut self, early: &[Id], [a, b]: [Id; 2]) -> Computed<Id> {
        if !self.witnesses.contains_key(&[a, b]) {
            let witness = self.budget.deeper(|| self.built(early, [a, b]))?;
            self.witnesses.insert([a, b], witness);
        }
        Ok(self.witnesses[&[a, b]])
    }

    fn built(&mut self, early: &[Id], [a, b]: [Id; 2]) -> Computed<Id> {
        for &other in early {
            if self.is_loss([a, other])? && !self.is_loss([b, other])? {
                return Ok(other);
            }
        }
        let own = self.options(a)?;
        let is_linked = |store: &Store, option: &Id| !own.contains(option) && !store.options(*option).contains(&a);
        let options = match self.options(b)?.into_iter().find(|option| is_linked(self.store, option)) {
            // Both `a` and that option are then losses.
            Some(option) => {
                let pairs =
                    own.iter().map(|&it| [it, option]).chain(self.options(option)?.into_iter().map(|it| [it, a]));
                let options = pairs.map(|pair| self.witness(early, pair)).collect::<Computed<Vec<_>>>()?;
                if options.is_empty() { vec![Store::ZERO] } else { options }
            }
            None => {
                let mates = own.iter().map(|&option| self.store.mate(self.budget, option, &mut self.mates));
                [mates.collect::<Computed<Vec<_>>>()?, vec![self.witness(early, [b, a])?]].concat()
            }
        };
        self.store.game(self.budget, options)
    }

    /// A game beside which the two have different outcomes, unless they are equal.
    pub fn distinguisher(&mut self, a: Id, b: Id) -> Computed<Option<Id>> {
        if a == b {
            return Ok(None);
        }
        let early = self.early()?;
        let witnesses = vec![self.witness(&early, [a, b])?, self.witness(&early, [b, a])?];
        Ok(self.listed(witnesses)?.first().copied())
    }
}
