//! Whether play lasts an even or an odd number of moves, and how many ways it has to stop.

use super::{Engine, Game, Player};
use crate::platform::budget::Computed;
use crate::theory::number::UBig;
use dashu_base::BitTest;
use rustc_hash::FxHashMap;

/// Where play counts as over.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Zero,
    Number,
}

impl Engine {
    /// Whether every play of the canonical form, with the moves in any order, is odd; `None` if they differ.
    pub fn is_odd(&self, game: Game, end: End, known: &mut FxHashMap<Game, bool>) -> Computed<Option<bool>> {
        if game.is_number() {
            // Any other number leads to a half, whose two options differ in parity.
            let x = self.rational(game.left_stop());
            return Ok(if end == End::Number { Some(false) } else { x.is_int().then(|| x.numerator().bit(0)) });
        }
        // A star above * has moves to both 0 and *, and so has a follower of any up.
        if self.up_star_part(game).is_some_and(|small| !small.ups.is_zero() || small.star > UBig::ONE) {
            return Ok(None);
        }
        if let Some(&is_odd) = known.get(&game) {
            return Ok(Some(is_odd));
        }
        let mut parity = None;
        for option in self.options(game, Player::Left)?.into_iter().chain(self.options(game, Player::Right)?) {
            match self.budget.deeper(|| self.is_odd(option, end, known))? {
                Some(is_odd) if *parity.get_or_insert(!is_odd) != is_odd => {}
                _ => return Ok(None),
            }
        }
        known.extend(parity.map(|is_odd| (game, is_odd)));
        Ok(parity)
    }

    /// The leaves of the canonical form's tree, if that is cut at numbers.
    pub fn stop_count(&self, game: Game, known: &mut FxHashMap<Game, UBig>) -> Computed<UBig> {
        if let Some(count) = known.get(&game).or(game.is_number().then_some(&UBig::ONE)) {
            return Ok(count.clone());
        }
        let mut count = UBig::ZERO;
        for option in self.options(game, Player::Left)?.into_iter().chain(self.options(game, Player::Right)?) {
            count += self.budget.deeper(|| self.stop_count(option, known))?;
            self.budget.note_bits(count.bit_len());
        }
        known.insert(game, count.clone());
        Ok(count)
    }
}
