//! What a record holds, and the terms by which a search refers to records.
//!
//! The low half of its first word has, from the bottom: three flags; from `FIRST_VERDICT`, two bits for each player and
//! convention, for known and wins; and from `STAR_SHIFT`, its [`Star`].

use super::Id;
use crate::search::{Convention, Word};
use crate::theory::short::Player;
use smallvec::SmallVec;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Some thread has it on its line of play, or is running its rules just now. These only ever change the order of moves.
pub const IS_BUSY: u64 = 1;
pub const IS_CLAIMED: u64 = 2;
/// Its options have been listed once, as a part of a sum.
pub const WAS_LISTED: u64 = 4;
const FIRST_VERDICT: usize = 4;
const STAR_SHIFT: u32 = 16;

/// A record, or with the top bit its negative. Zero is no term.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(pub u32);

pub type Terms = SmallVec<[Term; 12]>;

impl Term {
    pub const NEGATED: u32 = 1 << 31;

    /// The record itself if it is Left who has Left's moves there, and otherwise its negative.
    pub fn signed(id: Id, favoured: Player) -> Term {
        if favoured == Player::Left { Term(id) } else { -Term(id) }
    }

    #[inline(always)]
    pub fn id(self) -> Id {
        self.0 & !Term::NEGATED
    }

    #[inline(always)]
    pub fn is_negated(self) -> bool {
        self.0 & Term::NEGATED != 0
    }
}

impl From<Id> for Term {
    fn from(id: Id) -> Term {
        Term(id)
    }
}

impl std::ops::Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        if self.0 == 0 { self } else { Term(self.0 ^ Term::NEGATED) }
    }
}

/// The value of some terms, if that is known to be a small nimber.
#[derive(Clone, Copy, PartialEq)]
pub struct Star(pub u16);

impl Star {
    pub const SMALL: u64 = 1 << 14;
    /// The value is no such nimber, or is not known yet.
    pub const NONE: Star = Star(0x8000);
    pub const UNKNOWN: Star = Star(0xc000);

    pub fn of(heap: Option<u64>) -> Star {
        heap.filter(|&heap| heap < Star::SMALL).map_or(Star::NONE, |heap| Star(heap as u16))
    }

    #[inline(always)]
    pub fn get(self) -> Option<u16> {
        (self.0 < Star::NONE.0).then_some(self.0)
    }
}

/// Whether the mover wins, and whether it is known that the other player would fare the same.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub wins: bool,
    pub is_for_both: bool,
}

impl Verdict {
    /// Two bits for each player: for known, and for wins.
    #[inline(always)]
    pub fn bits(self, mover: Player) -> Word {
        (1 | u64::from(self.wins) << 1) * if self.is_for_both { 0b101 } else { 1 << (2 * mover as u32) }
    }

    #[inline(always)]
    pub fn from_bits(word: Word, mover: Player) -> Option<Verdict> {
        let bits = |player: Player| word >> (2 * player as u32) & 3;
        (bits(mover) != 0)
            .then(|| Verdict { wins: bits(mover) == 3, is_for_both: bits(mover) == bits(mover.opponent()) })
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(super) flags: &'a AtomicU64,
    pub(super) found: &'a AtomicU64,
}

fn verdict_place(convention: Convention) -> usize {
    FIRST_VERDICT + 4 * convention as usize
}

impl Record<'_> {
    #[inline(always)]
    pub fn star(self) -> Star {
        Star((self.flags.load(Acquire) >> STAR_SHIFT) as u16 ^ Star::UNKNOWN.0)
    }

    #[inline]
    pub fn value(self) -> Option<Word> {
        (self.star() != Star::UNKNOWN).then(|| self.found.load(Relaxed))
    }

    /// Every thread finds the same.
    pub fn set_value(self, value: Word, star: Star) {
        self.found.store(value, Relaxed);
        self.flags.fetch_or(u64::from(star.0 ^ Star::UNKNOWN.0) << STAR_SHIFT, Release);
    }

    /// A scoring game has no value, and keeps the bounds on its score there. Zero is for none.
    #[inline(always)]
    pub fn bounds(self) -> u64 {
        if self.star() == Star::UNKNOWN { self.found.load(Relaxed) } else { 0 }
    }

    /// Fails if another thread has changed them.
    #[inline]
    pub fn replace_bounds(self, old: u64, new: u64) -> bool {
        self.found.compare_exchange(old, new, Relaxed, Relaxed).is_ok()
    }

    /// The verdict, if a search for it has found it.
    #[inline(always)]
    pub fn verdict(self, player: Player, convention: Convention) -> Option<Verdict> {
        Verdict::from_bits(self.flags.load(Relaxed) >> verdict_place(convention), player)
    }

    pub fn set_verdict(self, player: Player, convention: Convention, verdict: Verdict) {
        self.flags.fetch_or(verdict.bits(player) << verdict_place(convention), Relaxed);
    }

    #[inline]
    pub fn has(self, flag: u64) -> bool {
        self.flags.load(Relaxed) & flag != 0
    }

    /// Says whether that has changed it.
    #[inline]
    pub fn set(self, flag: u64, is_set: bool) -> bool {
        if is_set {
            self.flags.fetch_or(flag, Relaxed) & flag == 0
        } else {
            self.flags.fetch_and(!flag, Relaxed) & flag != 0
        }
    }
}
