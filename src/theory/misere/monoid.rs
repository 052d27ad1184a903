//! A finite commutative monoid with its P-portion, and its presentation.

use super::diagrams::{Diagram, Diagrams, Solved, Unsolved};
use crate::platform::budget::{Budget, Computed};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Elements are numbered in the order of their words, from the identity. Later letters weigh more.
pub type Element = u32;
/// The exponent of each letter.
pub type Word = Vec<u32>;

const LARGEST_ORDER: usize = 4096;

#[derive(PartialEq, Eq, Hash)]
pub struct Monoid {
    table: Vec<u16>,
    is_p: Vec<bool>,
    words: Vec<Word>,
    /// The element of each letter.
    letters: Vec<Element>,
}

impl Monoid {
    pub const ONE: Element = 0;

    pub(super) fn trivial() -> Monoid {
        Monoid { table: vec![0], is_p: vec![false], words: vec![Word::new()], letters: Vec::new() }
    }

    /// The quotient, and the element of each generator. A sum's element is the set of the sums that make it a
    /// P-position, so two are one element just if nothing tells them apart.
    pub(super) fn of(budget: &Budget, diagrams: &mut Diagrams, generators: u32) -> Solved<(Monoid, Vec<Element>)> {
        let mut sets = IndexSet::<Diagram, FxBuildHasher>::from_iter([diagrams.p_positions(budget)?]);
        // Each element but the identity is an earlier one times a letter.
        let (mut origins, mut named) = (Vec::new(), Vec::new());
        for generator in 0..generators {
            let (before, mut next) = (sets.len(), 0);
            while let Some(&set) = sets.get_index(next) {
                if sets.insert(diagrams.shifted(budget, set, generator)?) {
                    origins.push((next, named.len()));
                }
                next = Some(next + 1).filter(|_| sets.len() <= LARGEST_ORDER).ok_or(Unsolved::OutOfReach)?;
            }
            named.extend((sets.len() > before).then_some(generator));
        }
        let mut times = |set: Diagram, generator| -> Solved<u16> {
            let product = diagrams.shifted(budget, set, generator)?;
            Ok(sets.get_index_of(&product).expect("the sets are closed under every shift") as u16)
        };
        let elements = (0..generators).map(|generator| times(sets[0], generator).map(Element::from));
        let elements = elements.collect::<Solved<Vec<_>>>()?;
        let rows = named.iter().map(|&generator| sets.iter().map(|&set| times(set, generator)).collect());
        let (rows, order) = (rows.collect::<Solved<Vec<Vec<u16>>>>()?, sets.len());
        budget.reserve(2 * order * order)?;
        let (mut table, mut words) = (Vec::from_iter(0..order as u16), vec![vec![0; named.len()]]);
        for (earlier, letter) in origins {
            budget.spend(order / 8)?;
            table.extend_from_within(earlier * order..(earlier + 1) * order);
            table.iter_mut().rev().take(order).for_each(|product| *product = rows[letter][usize::from(*product)]);
            words.push_mut(words[earlier].clone())[letter] += 1;
        }
        let is_p = sets.iter().map(|&set| diagrams.has_zero(set)).collect();
        let letters = named.into_iter().map(|generator| elements[generator as usize]).collect();
        Ok((Monoid { table, is_p, words, letters }, elements))
    }

    pub fn elements(&self) -> std::ops::Range<Element> {
        0..self.is_p.len() as Element
    }

    #[inline]
    pub fn times(&self, a: Element, b: Element) -> Element {
        self.table[a as usize * self.is_p.len() + b as usize].into()
    }

    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(Monoid::ONE, |product, factor| self.times(product, factor))
    }

    /// The bits of the exponent come highest first.
    pub fn power(&self, base: Element, exponent: impl Iterator<Item = bool>) -> Element {
        exponent.fold(Monoid::ONE, |so_far, bit| self.product([so_far, so_far, if bit { base } else { Monoid::ONE }]))
    }

    #[inline]
    pub fn is_p(&self, element: Element) -> bool {
        self.is_p[element as usize]
    }

    pub fn letters(&self) -> &[Element] {
        &self.letters
    }

    /// The first word that spells the element.
    pub fn word(&self, element: Element) -> &Word {
        &self.words[element as usize]
    }

    /// The shortest words that are not their element's own, each with that element. They reduce every word to its own.
    pub fn relations(&self, budget: &Budget) -> Computed<Vec<(Word, Element)>> {
        let (own, mut relations) = (self.words.iter().collect::<FxHashSet<_>>(), Vec::new());
        for (letter, &factor) in self.letters.iter().enumerate() {
            for element in self.elements().filter(|&element| self.word(element)[letter + 1..].iter().all(|&n| n == 0)) {
                budget.spend(self.letters.len())?;
                let mut word = self.word(element).clone();
                word[letter] += 1;
                let is_own_without = |other: usize| {
                    let mut shorter = word.clone();
                    shorter[other] -= 1;
                    own.contains(&shorter)
                };
                if !own.contains(&word) && (0..letter).filter(|&other| word[other] > 0).all(is_own_without) {
                    relations.push((word, self.times(element, factor)));
                }
            }
        }
        Ok(relations)
    }
}
