//! The remoteness of a short position. Only the lines in which the players take turns are searched.

use super::retrograde::Remoteness;
use crate::position::{Position, Search, Searched};
use crate::theory::short::Player;

struct Frame {
    position: Position,
    player: Player,
    options: std::vec::IntoIter<Position>,
    best: Option<Remoteness>,
}

impl Search<'_> {
    pub(super) fn short_remoteness(&mut self, position: &Position, player: Player) -> Searched<Remoteness> {
        let known = self.notebook::<[Option<Remoteness>; 2]>("remoteness");
        let (mut frames, mut next) = (Vec::<Frame>::new(), Some((position.clone(), player)));
        loop {
            self.engine().budget.tick()?;
            let found = match next.take() {
                Some((position, _)) if position.is_loopy() => return Err(super::NOT_SHORT),
                Some((position, player)) => {
                    let player = if position.is_impartial() { Player::Left } else { player };
                    let found = match position.as_nimber(self.engine()) {
                        Some(heap) => Some(Remoteness::of((!heap.is_zero()).into())),
                        None => known.get(&position).and_then(|found| found[player as usize]),
                    };
                    if found.is_none() {
                        let options = self.options(&position, player)?.into_iter();
                        self.enter(&position)?;
                        frames.push(Frame { position, player, options, best: None });
                    }
                    found
                }
                None if let Some(Frame { position, player, best, .. }) = frames.pop() => {
                    let mut both = known.get(&position).unwrap_or_default();
                    both[player as usize] = Some(Remoteness::of(best.and_then(Remoteness::moves).map_or(0, |n| n + 1)));
                    known.insert(self, &position, both)?;
                    self.leave();
                    both[player as usize]
                }
                None => None,
            };
            let Some(frame) = frames.last_mut() else { return Ok(found.unwrap_or(Remoteness::of(0))) };
            frame.best = frame.best.into_iter().chain(found).max_by_key(|found| found.appeal());
            let wins_at_once = frame.best == Some(Remoteness::of(0));
            next = frame.options.next().filter(|_| !wins_at_once).map(|option| (option, frame.player.opponent()));
        }
    }
}
