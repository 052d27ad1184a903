//! Searching [couples](super::winner) may be far quicker than finding values, or far slower, so a search dovetails the two.

use crate::platform::budget::Halt;
use crate::search::Trouble;
use std::time::Duration;

/// Values are wanted again later, and couples that help mostly help by far, so values get so many times the time.
const SHARE_OF_VALUES: u32 = 3;
/// How far one way may get ahead of its share.
const LEAD: Duration = Duration::from_millis(3);
/// A change of way loses the line of play, so a turn opens at least this many times the positions on it.
const POSITIONS_PER_FRAME: usize = 8;

/// Shares a thread's time between finding values and searching couples.
#[derive(Clone, Default)]
pub struct Turns {
    pub at_couples: bool,
    /// Whether both ways may still be used.
    is_open: bool,
    spent: [Duration; 2],
    since: Duration,
    positions: usize,
}

impl Turns {
    pub fn new(now: Duration) -> Turns {
        Turns { is_open: true, since: now, ..Turns::default() }
    }

    /// Counts a position, at the end of a line of this length, and says whether it has changed to the other way.
    #[inline]
    pub fn is_up(&mut self, length: usize, now: impl FnOnce() -> Duration) -> bool {
        self.positions += 1;
        if !self.is_open || self.positions < POSITIONS_PER_FRAME * length || !self.positions.is_multiple_of(16) {
            return false;
        }
        let (now, way) = (now(), usize::from(self.at_couples));
        self.spent[way] += now.saturating_sub(std::mem::replace(&mut self.since, now)) * [1, SHARE_OF_VALUES][way];
        let is_up = self.spent[way] > self.spent[1 - way] + LEAD;
        if is_up {
            (self.at_couples, self.positions) = (!self.at_couples, 0);
        }
        is_up
    }

    /// Changes to the other way for good, if that could get past the trouble. Couples look at only some of the positions
    /// that values do, so an error among couples is the one that counts.
    pub fn give_way(&mut self, trouble: &Trouble) -> bool {
        let is_rules_error = !self.at_couples && trouble.is_fault();
        let gives_way = self.is_open && (is_rules_error || trouble.halt() == Some(Halt::TooManyOptions));
        if gives_way {
            (self.at_couples, self.is_open) = (!self.at_couples, false);
        }
        gives_way
    }
}
