//! Guessing the law of a sequence. Each family is fitted to the first half of the terms, and must then predict the rest.

mod beatty;
mod digits;
mod formula;
mod periodic;
mod recurrence;

use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{RBig, UBig};
use std::sync::Arc;

/// The fewest terms from which anything is guessed.
pub const FEWEST_TERMS: usize = 8;

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// The index of the first.
    pub start: usize,
    pub values: &'a [RBig],
    /// If not, they only stand for values that are alike or unlike.
    pub are_numbers: bool,
}

/// How a term is written in code.
pub type Spelling<'a> = &'a dyn Fn(&RBig) -> String;

pub trait Law: Send + Sync {
    /// The term with this index, which is not before the start.
    fn at(&self, budget: &Budget, n: &UBig) -> Computed<RBig>;

    /// About how many numbers it takes to state.
    fn size(&self) -> usize;

    /// It calls the sequence `a`.
    fn words(&self, spell: Spelling) -> Vec<String>;

    /// The body of the function `a(n)`, a line at a time.
    fn code(&self, spell: Spelling) -> Vec<String>;
}

fn shared(law: impl Law + 'static) -> Arc<dyn Law> {
    Arc::new(law)
}

impl Terms<'_> {
    pub fn fitted(&self) -> usize {
        self.values.len().div_ceil(2)
    }

    fn follow(&self, budget: &Budget, law: &dyn Law) -> Computed<bool> {
        // The later terms are the likelier to be wrong.
        for (place, value) in self.values.iter().enumerate().rev() {
            if law.at(budget, &(self.start + place).into())? != *value {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The simplest law that is found.
    pub fn guess(&self, budget: &Budget) -> Computed<Option<Arc<dyn Law>>> {
        let first = Terms { values: &self.values[..self.fitted()], ..*self };
        let mut laws = Vec::from_iter(periodic::fit(budget, first)?.into_iter().map(shared));
        if self.are_numbers {
            laws.extend(beatty::fit(budget, first)?.into_iter().map(shared));
            laws.extend(recurrence::fit(budget, first)?.map(shared));
        }
        laws.extend(digits::fit(budget, first)?.into_iter().map(shared));
        crate::platform::support::sort::sort_by_key(&mut laws, |law| law.size());
        for law in laws {
            if self.follow(budget, &*law)? {
                return Ok(Some(law));
            }
        }
        Ok(None)
    }
}
