//! The store of misère canonical forms. Two impartial games are equal in misère play just if they have the same one.

use super::genus::Genera;
use super::sums::{Atoms, Sums};
use super::{Held, Id, Shelf};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::hashing::hash_words;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A heap has all smaller ones as its options.
const LARGEST_HEAP: usize = 4096;

pub(super) type Options = smallvec::SmallVec<[Id; 40]>;

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    length: u32,
    birthday: u32,
    /// Whether whoever starts loses.
    is_loss: bool,
}

pub struct Store {
    entries: Vec<Entry>,
    /// Each form's options, in order.
    pub(super) options: Vec<Id>,
    /// The forms up to the last look-up, each with the hash of its options. Entering many at once overlaps their cache misses.
    index: HashTable<(u32, Id)>,
    heaps: Vec<Id>,
    pub(super) sums: Sums,
    pub(super) genera: Genera,
}

pub type Form = Held<Store>;

impl Shelf<Store> {
    pub fn zero(&self) -> Form {
        self.zero_of(Store::new)
    }
}

impl Form {
    /// In the order in which they are printed.
    pub fn options(&self, budget: &Budget) -> Computed<Vec<Form>> {
        let options = self.store().listed_options(budget, self.id, &mut FxHashMap::default())?;
        Ok(options.into_iter().map(|id| self.with(id)).collect())
    }
}

fn hash_of(options: &[Id]) -> u32 {
    FxBuildHasher.hash_one(options) as u32
}

pub(super) fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Store {
    pub const ZERO: Id = 0;
    pub const STAR: Id = 1;

    fn new() -> Store {
        let (entries, options, index, heaps, genera) = Default::default();
        let mut store = Store { entries, options, index, heaps, sums: Sums::new(), genera };
        store.push(&[]);
        store.push(&[Store::ZERO]);
        store
    }

    #[inline]
    pub(super) fn places(&self, form: Id) -> std::ops::Range<usize> {
        let Entry { start, length, .. } = self.entries[form as usize];
        start as usize..(start + length) as usize
    }

    #[inline]
    pub fn options(&self, form: Id) -> &[Id] {
        &self.options[self.places(form)]
    }

    pub fn birthday(&self, form: Id) -> u32 {
        self.entries[form as usize].birthday
    }

    pub fn is_loss(&self, form: Id) -> bool {
        self.entries[form as usize].is_loss
    }

    pub fn as_heap(&self, form: Id) -> Option<usize> {
        Some(self.places(form).len()).filter(|&size| self.heaps.get(size) == Some(&form))
    }

    pub fn heap(&mut self, budget: &Budget, size: usize) -> Computed<Id> {
        if size > LARGEST_HEAP {
            return Err(Halt::HeapTooLarge);
        }
        while self.heaps.len() <= size {
            self.game(budget, self.heaps.clone())?;
        }
        Ok(self.heaps[size])
    }

    /// The form of the game with these options.
    pub fn game(&mut self, budget: &Budget, options: Vec<Id>) -> Computed<Id> {
        let mut options = Options::from_vec(options);
        if let Some(known) = self.simplified(budget, &mut options)? {
            return Ok(known);
        }
        // A game that is an option plus a star is best met as that sum, since stars cancel in pairs.
        let latest = options.iter().map(|&option| self.birthday(option)).max();
        for &option in &options {
            if Some(self.birthday(option)) == latest && self.places(option).len() + 1 == options.len() {
                self.sum(budget, &[option, Store::STAR])?;
            }
        }
        match self.find(&options) {
            Some(known) => Ok(known),
            None => self.add(budget, &options, None),
        }
    }

    /// Puts the options in order, and gives the form that their game equals, if that is in the store already.
    ///
    /// By Conway's theorem, a game simplifies to H just if it has all of H's options, and its others each have H as an
    /// option; with the proviso that if H is 0, the game must be a win for whoever starts. H comes after its own options
    /// and before those others, so it is an option of the last one, and its options are the first few.
    pub(super) fn simplified(&mut self, budget: &Budget, options: &mut Options) -> Computed<Option<Id>> {
        budget.spend(1 + options.len())?;
        options.sort_unstable();
        options.dedup();
        let (Some(&last), mut below) = (options.last(), 0) else { return Ok(Some(Store::ZERO)) };
        for &simpler in self.options(last) {
            while options[below] < simpler {
                below += 1;
            }
            let (own, others) = options.split_at(below);
            if others[0] != simpler
                && self.places(simpler).len() == below
                && self.options(simpler) == own
                && others.iter().all(|&other| self.options(other).binary_search(&simpler).is_ok())
                && (simpler != Store::ZERO || others.iter().any(|&other| self.is_loss(other)))
            {
                return Ok(Some(simpler));
            }
        }
        // No form has the newest as an option, and this spares most sums a cache miss.
        Ok(if last as usize + 1 == self.entries.len() { None } else { self.find(options) })
    }

    fn find(&mut self, options: &[Id]) -> Option<Id> {
        for form in self.index.len() as Id..self.entries.len() as Id {
            let hash = hash_of(self.options(form));
            self.index.insert_unique(spread(hash), (hash, form), |known| spread(known.0));
        }
        let hash = hash_of(options);
        self.index.find(spread(hash), |&(own, form)| own == hash && self.options(form) == options).map(|known| known.1)
    }

    /// Adds a canonical form that is new, with its atoms and their code if it is known to be a sum.
    pub(super) fn add(&mut self, budget: &Budget, options: &[Id], sum: Option<(&Atoms, u128)>) -> Computed<Id> {
        budget.reserve_growth(self.options.len(), self.options.capacity(), options.len(), size_of::<Id>())?;
        budget.reserve_growth(self.entries.len(), self.entries.capacity(), 1, 160)?;
        if u32::try_from(self.options.len() + options.len()).is_err() {
            return Err(Halt::StoreFull);
        }
        budget.count_position();
        let form = self.push(options);
        self.sums.note(budget, form, sum).map(|()| form)
    }

    fn push(&mut self, options: &[Id]) -> Id {
        let (form, mut birthday, mut is_loss) = (self.entries.len() as Id, 0, !options.is_empty());
        for option in options.iter().map(|&option| self.entries[option as usize]) {
            (birthday, is_loss) = (birthday.max(option.birthday + 1), is_loss & !option.is_loss);
        }
        self.entries.push(Entry { start: self.options.len() as u32, length: options.len() as u32, birthday, is_loss });
        self.options.extend_from_slice(options);
        if options == self.heaps {
            self.heaps.push(form);
        }
        form
    }

    /// The game with a last move added wherever play has ended, so that its sum with the game is lost by who starts.
    pub fn mate(&mut self, budget: &Budget, form: Id, known: &mut FxHashMap<Id, Id>) -> Computed<Id> {
        if let Some(&mate) = known.get(&form).or((form == Store::ZERO).then_some(&Store::STAR)) {
            return Ok(mate);
        }
        let mates = self.places(form).map(|place| budget.deeper(|| self.mate(budget, self.options[place], known)));
        let mates = mates.collect::<Computed<_>>()?;
        let mate = self.game(budget, mates)?;
        known.insert(form, mate);
        Ok(mate)
    }

    /// What forms are listed by: heaps first, then the birthday, then a hash of the game tree.
    pub fn rank(&self, budget: &Budget, form: Id, hashes: &mut FxHashMap<Id, u64>) -> Computed<(bool, u32, u64)> {
        if self.as_heap(form).is_some() {
            return Ok((false, self.birthday(form), self.birthday(form).into()));
        }
        if !hashes.contains_key(&form) {
            let mut total = 0u64;
            for &option in self.options(form) {
                total =
                    total.wrapping_add(hash_words(&[budget.deeper(|| self.rank(budget, option, hashes))?.2 + 1]) >> 1);
            }
            hashes.insert(form, hash_words(&[total]) >> 1);
        }
        Ok((true, self.birthday(form), hashes[&form]))
    }

    pub fn listed_options(&self, budget: &Budget, form: Id, hashes: &mut FxHashMap<Id, u64>) -> Computed<Vec<Id>> {
        let ranked = self.options(form).iter().map(|&option| Ok((self.rank(budget, option, hashes)?, option)));
        let ranked = crate::platform::support::sort::sorted(ranked.collect::<Computed<Vec<_>>>()?);
        Ok(ranked.into_iter().map(|(_, option)| option).collect())
    }
}
