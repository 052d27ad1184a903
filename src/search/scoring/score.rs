//! Scores as the search holds them, and the bounds on them in the transposition table.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::search::table::{Id, TranspositionTable};
use crate::theory::number::RBig;
use crate::theory::short::Player;
use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// Any rational number, in 30 bits. Within `END` it is so many quarters. Beyond, its size has that place among the [`Scores`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Score(i32);

const END: i32 = 1 << 28;
const QUARTERS: i32 = 4;

impl Score {
    pub const ZERO: Score = Score(0);
    /// As a bound.
    pub const INFINITY: Score = Score(END);

    #[inline(always)]
    pub fn small(n: i64) -> Option<Score> {
        (n.unsigned_abs() < (END / QUARTERS) as u64).then(|| Score(n as i32 * QUARTERS))
    }

    /// As the player sees it, so that more is better.
    #[inline(always)]
    pub fn signed(self, player: Player) -> Score {
        if player == Player::Left { self } else { -self }
    }

    /// Bounds as a word that means the same in every run, if they are small enough.
    pub fn word_of(bounds: [Score; 2]) -> Option<u64> {
        bounds.iter().all(|bound| bound.0.abs() <= END).then(|| bytemuck::cast(bounds.map(|bound| bound.0)))
    }

    pub fn bounds_in(word: u64) -> [Score; 2] {
        bytemuck::cast::<u64, [i32; 2]>(word).map(Score)
    }

    /// A guide for the order of moves, which need not be right.
    pub(super) fn rank(self) -> i32 {
        self.0.clamp(-END, END)
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

/// What comes with an option: points for Left, points for the mover, and whether the mover goes again.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gain {
    pub points: Score,
    pub movers: Score,
    pub is_again: bool,
}

/// The sizes of the scores that are large, or finer than quarters. All threads share them.
#[derive(Clone, Default)]
pub struct Scores(Arc<Mutex<IndexSet<RBig, FxBuildHasher>>>);

impl Scores {
    pub fn of(&self, x: &RBig) -> Computed<Score> {
        let quarters = x * RBig::from(QUARTERS);
        if let Some(small) =
            i32::try_from(quarters.numerator()).ok().filter(|n| quarters.is_int() && n.unsigned_abs() < END as u32)
        {
            return Ok(Score(small));
        }
        let (is_negative, size) = if *x < RBig::ZERO { (true, -x) } else { (false, x.clone()) };
        let place = i32::try_from(self.0.lock().insert_full(size).0 + 1).ok().filter(|&place| place < END);
        place.map(|place| Score(if is_negative { -END - place } else { END + place })).ok_or(Halt::Memory)
    }

    pub fn exact(&self, Score(bits): Score) -> RBig {
        match bits.abs() {
            ..=END => RBig::from(bits) / RBig::from(QUARTERS),
            place => &self.0.lock()[(place - END - 1) as usize] * RBig::from(bits.signum()),
        }
    }

    /// Only the first may be infinite.
    #[inline(always)]
    pub fn add(&self, a: Score, b: Score) -> Computed<Score> {
        match a.0.abs() {
            END => Ok(a),
            size if size.max(b.0.abs()).max((a.0 + b.0).abs()) < END => Ok(Score(a.0 + b.0)),
            _ => self.add_exactly(a, b),
        }
    }

    #[cold]
    fn add_exactly(&self, a: Score, b: Score) -> Computed<Score> {
        if b == Score::ZERO { Ok(a) } else { self.of(&(self.exact(a) + self.exact(b))) }
    }

    #[inline(always)]
    pub fn is_less(&self, a: Score, b: Score) -> bool {
        if a.0.abs().max(b.0.abs()) <= END { a.0 < b.0 } else { self.is_exactly_less(a, b) }
    }

    #[cold]
    fn is_exactly_less(&self, a: Score, b: Score) -> bool {
        if a.0.abs() == END || b.0.abs() == END { a.0 == -END || b.0 == END } else { self.exact(a) < self.exact(b) }
    }

    #[inline(always)]
    pub fn max(&self, a: Score, b: Score) -> Score {
        if self.is_less(a, b) { b } else { a }
    }

    /// The scores that are within both pairs of bounds.
    #[inline(always)]
    pub fn meet(&self, a: [Score; 2], b: [Score; 2]) -> [Score; 2] {
        [self.max(a[0], b[0]), -self.max(-a[1], -b[1])]
    }

    /// Adds the gain of a summand, or of its negative.
    pub fn join(&self, gain: &mut Gain, more: Gain, is_negated: bool) -> Computed<()> {
        gain.points = self.add(gain.points, if is_negated { -more.points } else { more.points })?;
        (gain.movers, gain.is_again) = (self.add(gain.movers, more.movers)?, gain.is_again || more.is_again);
        Ok(())
    }
}

pub const UNBOUNDED: [Score; 2] = [Score(-END), Score(END)];

/// What is known of a mover's score. From the bottom: a bit for each player of whom it holds, two for the count of searches, and
/// the lower and the upper bound.
#[derive(Clone, Copy)]
pub struct Entry(u64);

impl Entry {
    pub const MOST_SEARCHES: u64 = 3;
    const BOTH: u64 = 3;

    #[inline(always)]
    pub fn bounds(self) -> [Score; 2] {
        let field = |top: u32| Score(((self.0 << top) as i64 >> 34) as i32);
        if self.0 == 0 { UNBOUNDED } else { [field(30), field(0)] }
    }

    #[inline(always)]
    pub fn is_for_both(self) -> bool {
        self.0 & Entry::BOTH == Entry::BOTH || self.0 == 0
    }

    pub fn searches(self) -> u64 {
        self.0 >> 2 & Entry::MOST_SEARCHES
    }
}

impl TranspositionTable {
    /// A record has room for one entry. If that is the other player's, the mover's has a record of its own.
    #[inline(always)]
    pub(in crate::search) fn entry(&mut self, budget: &Budget, id: Id, mover: Player) -> Computed<(Id, Entry)> {
        let own = self.record(id).bounds();
        if own == 0 || own >> mover as u32 & 1 != 0 {
            return Ok((id, Entry(own)));
        }
        let other = self.result(budget, id, u16::MAX, Some(mover))?;
        Ok((other, Entry(self.record(other).bounds())))
    }

    #[inline]
    pub(in crate::search) fn narrow(
        &mut self,
        budget: &Budget,
        id: Id,
        mover: Player,
        found: [Score; 2],
        is_for_both: bool,
    ) -> Computed<()> {
        loop {
            let (place, old) = self.entry(budget, id, mover)?;
            let [lower, upper] = self.scores.meet(old.bounds(), found).map(|bound| bound.0 as u64 & ((1 << 30) - 1));
            let is_for_both = is_for_both && (old.is_for_both() || found[0] == found[1]);
            let players = if is_for_both { Entry::BOTH } else { 1 << mover as u32 };
            let searches = Entry::MOST_SEARCHES.min(old.searches() + 1);
            if self.record(place).replace_bounds(old.0, players | searches << 2 | lower << 4 | upper << 34) {
                return Ok(());
            }
        }
    }
}
