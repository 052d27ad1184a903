//! Stops, which decide most comparisons without a search.

use super::store::Header;
use super::{Dyadic, Engine, Game, Options, Player};

/// A game's stops, each with whether its player *attains* it: has an option at least as good as that number.
/// A game is at most its left stop exactly when Left does not attain it, so these decide every comparison with a number.
#[derive(Clone, Copy)]
pub(super) struct Stops {
    pub at: [Dyadic; 2],
    pub attained: [bool; 2],
}

impl Stops {
    /// Each stop as a word, moved half a step outwards if it is attained.
    #[inline]
    pub fn fixed(self) -> Option<[i64; 2]> {
        Some([
            i64::from(self.at[0].fixed()?) + i64::from(self.attained[0]),
            i64::from(self.at[1].fixed()?) - i64::from(self.attained[1]),
        ])
    }
}

/// Whether `low <= high`, if their stops decide it.
#[inline(always)]
fn decide<T: PartialOrd>([low_left, low_right]: [T; 2], [high_left, high_right]: [T; 2]) -> Option<bool> {
    if (low_left > high_left) | (low_right > high_right) {
        Some(false)
    } else {
        (low_left <= high_right).then_some(true)
    }
}

impl Engine {
    #[inline(always)]
    pub(super) fn stops(&self, game: Game) -> Stops {
        let header = self.header(game);
        Stops {
            at: [game.left_stop(), self.plus(game.left_stop(), header.right_stop())],
            attained: Header::ATTAINED.map(|bit| header.0 & bit != 0),
        }
    }

    /// Whether a game with the stops `low` is at most one with the stops `high`, if that follows.
    #[inline(always)]
    pub(super) fn le_by_stops(&self, low: Stops, high: Stops) -> Option<bool> {
        match (low.fixed(), high.fixed()) {
            (Some(low), Some(high)) => decide(low, high),
            _ => self.le_by_large_stops(low, high),
        }
    }

    #[cold]
    #[inline(never)]
    fn le_by_large_stops(&self, low: Stops, high: Stops) -> Option<bool> {
        let exact = |stops: Stops| {
            [
                (self.rational(stops.at[0]), i8::from(stops.attained[0])),
                (self.rational(stops.at[1]), -i8::from(stops.attained[1])),
            ]
        };
        decide(exact(low), exact(high))
    }

    /// The best stop among a player's options with the opponent to move, and whether one is as good as that number.
    #[inline]
    pub(super) fn best_stop(&self, side: &Options, player: Player) -> Option<(Dyadic, bool)> {
        let theirs = player.opponent() as usize;
        let stops =
            side.iter().map(|&option| self.stops(option)).map(|stops| (stops.at[theirs], !stops.attained[theirs]));
        stops.max_by(|a, b| {
            if player == Player::Left { self.order(a.0, b.0) } else { self.order(b.0, a.0) }.then(a.1.cmp(&b.1))
        })
    }
}
