//! Misère play, in which whoever cannot move wins. A position's Grundy value is the mex of its options', except that
//! one with no move has the value 1.

mod forms;
mod quotients;
#[cfg(test)]
mod tests;

use super::{Position, Search, Searched};
use crate::number::UBig;
use crate::theory::misere;
use crate::theory::short::Player;

pub use forms::Formed;
pub use quotients::{Pretending, Quotient, Shortfall};

struct Frame {
    position: Position,
    options: std::vec::IntoIter<Position>,
    values: Vec<u64>,
}

impl Search<'_> {
    /// The Grundy value, if every summand has the moves of a nimber.
    fn misere_grundy_of_nimbers(&self, position: &Position) -> Option<UBig> {
        let heaps = position.summands().iter().map(|summand| summand.as_nimber(self.engine()));
        heaps.collect::<Option<Vec<_>>>().map(|heaps| misere::grundy_of_nim(&heaps))
    }

    /// Whether whoever starts wins, if there is a better way to tell than a search of the moves.
    pub(super) fn misere_shortcut(&mut self, position: &Position) -> Searched<Option<bool>> {
        if let Some(value) = self.misere_grundy_of_nimbers(position) {
            return Ok(Some(!value.is_zero()));
        }
        if let Some((quotient, elements)) = self.worthwhile_quotient(position)? {
            return Ok(Some(!quotient.monoid.is_p(quotient.monoid.product(elements))));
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
        let (mut frames, mut next) = (Vec::<Frame>::new(), Some(position.clone()));
        let values_known = self.notebook::<u64>("misère Grundy values");
        loop {
            self.engine().budget.tick()?;
            let value = match (next.take(), frames.pop()) {
                (Some(position), parent) => {
                    frames.extend(parent);
                    let position = self.split(&position)?;
                    let known = values_known.get(&position);
                    if known.is_none() {
                        self.enter(&position)?;
                        if !self.has_same_moves(&position)? {
                            return Ok(None);
                        }
                        let options = self.options(&position, Player::Left)?.into_iter();
                        frames.push(Frame { position, options, values: Vec::new() });
                    }
                    known
                }
                (None, Some(Frame { position, values, .. })) => {
                    let value = misere::grundy_from_options(values);
                    values_known.insert(self, &position, value)?;
                    self.leave();
                    Some(value)
                }
                (None, None) => None,
            };
            let Some(frame) = frames.last_mut() else { return Ok(value.map(UBig::from)) };
            frame.values.extend(value);
            next = frame.options.next();
        }
    }
}
