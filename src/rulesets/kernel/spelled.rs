//! Parts that do not fit in a few words. Their key is the fingerprint of some bytes, which are kept only while they are options.

use super::Sums;
use crate::platform::support::hashing::fingerprint_of_bytes;

pub fn size(part: &[u64; 3]) -> u32 {
    part[2] as u32
}

pub fn difficulty(part: &[u64; 3]) -> u32 {
    (part[2] >> 32) as u32
}

impl Sums<3> {
    /// Adds an impartial part to the sum being listed. A kernel spells all of its parts or none.
    #[inline]
    pub fn spelled(&mut self, spelling: &[u8], size: u32, difficulty: u32) {
        let key = fingerprint_of_bytes(spelling);
        self.part([key as u64, (key >> 64) as u64, u64::from(size) | u64::from(difficulty) << 32], false);
        self.spellings.extend_from_slice(spelling);
        self.spelling_ends.push(self.spellings.len());
    }

    /// That of a part which is being searched, and so is among the options of one further up.
    pub fn spelling(&self, part: &[u64; 3]) -> &[u8] {
        let place =
            self.terms.iter().rposition(|term| term.part == *part).expect("a part is listed before it is searched");
        &self.spellings[place.checked_sub(1).map_or(0, |before| self.spelling_ends[before])..self.spelling_ends[place]]
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Ends the sum, or drops it if it is the same as one of those from the `first` on.
    #[inline]
    pub fn end_unless_repeated(&mut self, first: usize) {
        self.end();
        let (last, parts) =
            (self.count() - 1, |index| self.terms[self.sum(index).0].iter().map(|term| &term.part[..2]));
        if (first..last).any(|earlier| parts(earlier).eq(parts(last))) {
            self.truncate(last);
        }
    }
}
