//! In a misère search of an impartial sum, each part but the largest is replaced by its canonical form, so that sums whose
//! parts play alike share a record. These are the reduced canonical trees of Lemoine and Viennot.
//!
//! A form does not play as its game does beside a partizan one. So a user's rules, which may lead to one, are left as they are.

use super::Formed;
use crate::search::table::{Id, Meaning, Term, Terms};
use crate::search::{Position, Search, Searched};
use crate::theory::misere::Store;

/// What stands for a part in a sum.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    /// It may be partizan or have effects, so the whole sum stays as it is.
    Nothing,
    /// A heap, or a form.
    Itself,
    Zero,
    /// Two of these cancel.
    Star(Id),
    Form(Id),
}

impl Search<'_> {
    /// A term that has the same misère outcome.
    pub(in crate::search) fn with_forms(&mut self, whole: Term) -> Searched<Term> {
        let Meaning::Sum(terms) = self.table().meaning(whole.id()) else { return Ok(whole) };
        let mut largest = None;
        for (place, term) in terms.iter().enumerate() {
            match self.known_stand_in(term.id())? {
                None => largest = largest.max(Some((self.bulk(term.id()), place))),
                Some(StandIn::Nothing) => return Ok(whole),
                Some(_) => {}
            }
        }
        let (mut sum, mut star) = (Terms::new(), None);
        for (place, &term) in terms.iter().enumerate() {
            let is_largest = largest.is_some_and(|(_, largest)| largest == place);
            match if is_largest { StandIn::Itself } else { self.stand_in(term.id())? } {
                StandIn::Itself | StandIn::Nothing => sum.push(term),
                StandIn::Zero => {}
                StandIn::Star(id) => star = star.xor(Some(Term(id))),
                StandIn::Form(id) => sum.push(Term(id)),
            }
        }
        sum.extend(star);
        if sum[..] == terms[..] || whole.is_negated() { Ok(whole) } else { self.term_of_sum(&mut sum) }
    }

    /// `None` if it takes a search to tell.
    fn known_stand_in(&mut self, id: Id) -> Searched<Option<StandIn>> {
        if let Some(&known) = self.table().stand_ins.get(&id) {
            return Ok(Some(known));
        }
        let part = self.position_of(id)?;
        let plain = if part.as_nimber(self.engine()).is_some() || part.rules::<Formed>().is_some() {
            StandIn::Itself
        } else if !part.is_impartial() || self.context.may_act(&part) {
            StandIn::Nothing
        } else if super::first_heap(&part).is_some() {
            StandIn::Itself
        } else {
            return Ok(None);
        };
        self.table().stand_ins.insert(id, plain);
        Ok(Some(plain))
    }

    fn stand_in(&mut self, id: Id) -> Searched<StandIn> {
        if let Some(known) = self.known_stand_in(id)? {
            return Ok(known);
        }
        let part = self.position_of(id)?;
        let found = match self.deeper(|search| search.misere_form(&part))? {
            form if form.id == Store::ZERO => StandIn::Zero,
            form => {
                let (is_star, record) = (form.id == Store::STAR, self.record_of(&Position::new(Formed(form)))?);
                let found = if is_star { StandIn::Star(record) } else { StandIn::Form(record) };
                self.table().stand_ins.insert(record, found);
                found
            }
        };
        self.table().stand_ins.insert(id, found);
        Ok(found)
    }
}
