//! In a misère search of a sum, each impartial part but the largest is replaced by its canonical form, so that sums whose
//! parts play alike share a record. These are the reduced canonical trees of Lemoine and Viennot.

use super::Formed;
use crate::search::table::{Id, Meaning, Term, Terms};
use crate::search::{Position, Search, Searched};
use crate::theory::misere::Store;

/// What stands for a part in a sum.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    /// It is partizan, has effects or is a heap; or it is a form already.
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
            if !self.table().stand_ins.contains_key(&term.id()) && self.may_have_form(term.id())? {
                largest = largest.max(Some((self.bulk(term.id()), place)));
            }
        }
        let (mut sum, mut star) = (Terms::new(), None);
        for (place, &term) in terms.iter().enumerate() {
            let is_largest = largest.is_some_and(|(_, largest)| largest == place);
            match if is_largest { StandIn::Itself } else { self.stand_in(term.id())? } {
                StandIn::Itself => sum.push(term),
                StandIn::Zero => {}
                StandIn::Star(id) => star = star.xor(Some(Term(id))),
                StandIn::Form(id) => sum.push(Term(id)),
            }
        }
        sum.extend(star);
        if sum[..] == terms[..] || whole.is_negated() { Ok(whole) } else { self.term_of_sum(&mut sum) }
    }

    fn may_have_form(&mut self, id: Id) -> Searched<bool> {
        let part = self.position_of(id)?;
        let is_heap = part.as_nimber(self.engine()).is_some() || super::first_heap(&part).is_some();
        let seems_impartial =
            part.is_impartial() || self.table().is_of_rules(id) && self.listing(id, false)?.is_symmetric();
        let may = seems_impartial && !is_heap && part.rules::<Formed>().is_none() && !self.context.may_act(&part);
        if !may {
            self.table().stand_ins.insert(id, StandIn::Itself);
        }
        Ok(may)
    }

    fn stand_in(&mut self, id: Id) -> Searched<StandIn> {
        if let Some(&known) = self.table().stand_ins.get(&id) {
            return Ok(known);
        }
        let part = self.position_of(id)?;
        let found = match self.deeper(|search| search.misere_form(&part)) {
            // The search may never come to the follower that is at fault.
            Err(trouble) if trouble.is_fault() => StandIn::Itself,
            Err(trouble) => return Err(trouble),
            Ok(form) if form.id == Store::ZERO => StandIn::Zero,
            Ok(form) => {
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
