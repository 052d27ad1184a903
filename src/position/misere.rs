//! Misère play, in which whoever cannot move wins. A position's Grundy value is the mex of its options', except that
//! one with no move has the value 1.

use super::{Position, Search, Searched};
use crate::number::UBig;
use crate::theory::misere;
use crate::theory::short::Player;

struct Frame {
    position: Position,
    options: std::vec::IntoIter<Position>,
    values: Vec<u64>,
}

impl Search<'_> {
    /// The Grundy value, if every summand has the moves of a nimber.
    pub(super) fn misere_grundy_of_nimbers(&self, position: &Position) -> Option<UBig> {
        let heaps = position.summands().iter().map(|summand| summand.as_nimber(self.engine()));
        heaps.collect::<Option<Vec<_>>>().map(|heaps| misere::grundy_of_nim(&heaps))
    }

    /// The one Nim heap whose sum with the position is lost by whoever starts; `None` if some follower is partizan.
    pub fn misere_grundy(&mut self, position: &Position) -> Searched<Option<UBig>> {
        if let Some(value) = self.misere_grundy_of_nimbers(position) {
            return Ok(Some(value));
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
