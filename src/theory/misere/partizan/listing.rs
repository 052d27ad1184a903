//! All the forms of a universe that are born by a day.

use super::{Ends, Id, Store, Universe};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sort_by_key;
use crate::theory::maintenance::Maintenance;
use crate::theory::short::Player;
use itertools::iproduct;

impl Universe {
    /// The last day whose forms are few enough to list.
    pub fn last_day(self) -> usize {
        if self == Universe::Dicot { 3 } else { 2 }
    }
}

impl Store {
    /// The sets of these forms in which none dominates another.
    fn antichains(&mut self, budget: &Budget, forms: &[Id]) -> Computed<Vec<Vec<Id>>> {
        let mut antichains = vec![Vec::new()];
        for form in forms {
            for place in 0..antichains.len() {
                let longer = [&antichains[place][..], &[*form]].concat();
                if self.undominated(budget, Player::Left, longer.clone())?.len() == longer.len() {
                    antichains.push(longer);
                }
            }
        }
        Ok(antichains)
    }

    /// The simplest come first.
    pub fn born_by(&mut self, budget: &Budget, day: usize) -> Computed<Vec<Id>> {
        let mut forms = vec![Store::ZERO];
        for _ in 0..day {
            let antichains = self.antichains(budget, &forms)?;
            for sides in iproduct!(&antichains, &antichains).map(<[_; 2]>::from) {
                if Ends::of(sides.map(|side| side.iter().map(|&option| self.ends(option)))).are_in(self.universe) {
                    forms.push(self.game(budget, sides.map(Vec::clone))?);
                }
            }
            sort_by_key(&mut forms, |&form| self.rank(form));
            forms.dedup();
        }
        Ok(forms)
    }
}
