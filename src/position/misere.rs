//! Grundy values in misère play: the mex of the options' values, except that a position with no move has the value 1.

use super::rulesets::nim;
use super::{Position, Search, Searched};
use crate::game::Player;
use crate::number::{UBig, nimber};

struct Frame {
    position: Position,
    options: std::vec::IntoIter<Position>,
    values: Vec<u64>,
}

impl Search<'_> {
    /// The one Nim heap whose sum with the position is lost by whoever starts; `None` if some follower is partizan.
    pub fn misere_grundy(&mut self, position: &Position) -> Searched<Option<UBig>> {
        if let Some(value) = nim::misere_grundy(self.engine(), position) {
            return Ok(Some(value));
        }
        let (mut frames, mut next) = (Vec::<Frame>::new(), Some(position.clone()));
        loop {
            self.engine().budget.tick()?;
            let value = match (next.take(), frames.pop()) {
                (Some(position), parent) => {
                    frames.extend(parent);
                    let position = self.host.solver().intern(&self.split(&position)?);
                    let known = self.known(&position).misere_grundy;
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
                    let mex = if values.is_empty() { 1 } else { nimber::mex(values.into_iter()) };
                    let value = u32::try_from(mex).map_err(|_| crate::budget::Halt::TooManyOptions)?;
                    self.learn(&position, |known| known.misere_grundy = Some(value));
                    self.leave();
                    Some(value)
                }
                (None, None) => None,
            };
            let Some(frame) = frames.last_mut() else { return Ok(value.map(UBig::from)) };
            frame.values.extend(value.map(u64::from));
            next = frame.options.next();
        }
    }
}
