//! Misère play, in which whoever cannot move wins. A position's Grundy value is the mex of its options', except that
//! one with no move has the value 1.

mod forms;
mod partizan;
mod parts;
#[cfg(test)]
mod tests;

use super::{Method, Position, Search, Searched, Shortcuts, Side, Theory, Trouble, Word};
use crate::platform::budget::Computed;
use crate::theory::misere;
use crate::theory::number::UBig;
use crate::theory::short::Engine;

pub use forms::Formed;
pub use partizan::Simplest;
pub(super) use parts::StandIn;

/// A word is a misère Grundy value.
#[derive(PartialEq, Eq, Hash)]
struct Grundy;

impl Theory for Grundy {
    fn method(&self) -> Method {
        Method { needs_impartial: true, number_in_cache: Some(0), ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        Ok(search.misere_grundy_of_nimbers(position).and_then(|value| value.try_into().ok()))
    }

    fn negative(&self, _: &Engine, value: Word) -> Computed<Word> {
        Ok(value)
    }

    fn combine(&self, _: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        Ok(misere::grundy_from_options(options.iter().map(|option| option.1).collect()))
    }
}

/// The shortcuts of a sum's first heap.
pub(super) fn first_heap(sum: &Position) -> Option<&dyn Shortcuts> {
    sum.summands().iter().filter_map(Position::shortcuts).find(|part| part.splits().is_some())
}

impl Search<'_> {
    /// The Grundy value, if every summand has the moves of a nimber.
    fn misere_grundy_of_nimbers(&self, position: &Position) -> Option<UBig> {
        let heaps = position.summands().iter().map(|summand| summand.as_nimber(self.engine()));
        heaps.collect::<Option<Vec<_>>>().map(|heaps| misere::grundy_of_nim(&heaps))
    }

    /// Whether whoever starts wins, if there is a better way to tell than a search of the moves.
    pub fn misere_shortcut(&mut self, position: &Position) -> Searched<Option<bool>> {
        if let Some(value) = self.misere_grundy_of_nimbers(position) {
            return Ok(Some(!value.is_zero()));
        }
        if let Some(heap) = first_heap(position)
            && let Some(wins) = heap.wins_misere(self, position)?
        {
            return Ok(Some(wins));
        }
        let form = self.is_best_as_form(position).then(|| self.misere_form(position)).transpose()?;
        Ok(form.map(|form| !form.store().is_loss(form.id)))
    }

    /// The one Nim heap whose sum with the position is lost by whoever starts; `None` if some follower is partizan.
    pub fn misere_grundy(&mut self, position: &Position) -> Searched<Option<UBig>> {
        self.insist_on_form(position)?;
        if let Some(value) = self.misere_grundy_of_nimbers(position) {
            return Ok(Some(value));
        }
        if self.is_best_as_form(position) {
            return Ok(Some(self.genus(position)?.digit(0).clone()));
        }
        match self.evaluate(Grundy, position, None) {
            Err(Trouble::Partizan) => Ok(None),
            value => Ok(Some(value?.into())),
        }
    }
}
