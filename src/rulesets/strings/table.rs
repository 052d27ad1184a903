//! The solver's transposition table. It has a fixed size while threads use it, and a new entry may take an old one's place.
//!
//! A position is multiplied by an odd number, which loses nothing. The top bits of that choose a bucket and the entry has the rest, so
//! no answer rests on a hash. Below them it has the fewest coins that the mover gets, and one more than the most.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::concurrent_map::zeroed_words;
use crate::platform::support::cpu::prefetch;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
const INVERSE: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(ODD.wrapping_mul(INVERSE) == 1);
const KEPT_BITS: u32 = 48;
const BUCKET: usize = 4;
const GROWTH_BITS: u32 = 2;
/// One in so many new entries is counted.
const SAMPLE: usize = 16;

pub struct Table {
    entries: Box<[AtomicU64]>,
    /// The bits of a position, and of a bucket's number.
    width: u32,
    bits: u32,
    added: AtomicUsize,
    may_grow: bool,
}

impl Table {
    pub fn new(strings: usize) -> Table {
        let (width, added) = (strings.max(1) as u32, AtomicUsize::new(0));
        let bits = width.saturating_sub(KEPT_BITS).max(6);
        Table { entries: bytemuck::zeroed_slice_box(BUCKET << bits), width, bits, added, may_grow: true }
    }

    /// The bucket, and the part of an entry that tells the position.
    #[inline(always)]
    fn place(&self, position: u64) -> (&[AtomicU64], u64) {
        let mixed = position.wrapping_mul(ODD) << (64 - self.width);
        (
            &self.entries[(mixed >> (64 - self.bits)) as usize * BUCKET..][..BUCKET],
            mixed >> (64 - self.width) << (64 - KEPT_BITS),
        )
    }

    /// The position of an entry, given any other in its bucket times `ODD`.
    #[inline(always)]
    fn position(&self, entry: u64, neighbour: u64) -> u64 {
        (neighbour >> KEPT_BITS << KEPT_BITS | entry >> (64 - KEPT_BITS)).wrapping_mul(INVERSE)
            & u64::MAX >> (64 - self.width)
    }

    #[inline(always)]
    pub fn prefetch(&self, position: u64) {
        prefetch(&self.place(position).0[0]);
    }

    /// The fewest and the most coins that the mover gets.
    #[inline(always)]
    pub fn get(&self, position: u64) -> Option<[i32; 2]> {
        let (bucket, key) = self.place(position);
        let entry =
            bucket.iter().map(|entry| entry.load(Relaxed)).find(|entry| (entry ^ key).wrapping_sub(1) < 0xffff)?;
        Some([i32::from((entry >> 8) as u8), i32::from(entry as u8) - 1])
    }

    /// In a full bucket, the position with the fewest strings goes.
    #[inline]
    pub fn put(&self, position: u64, [least, most]: [i32; 2]) {
        let (bucket, key) = self.place(position);
        let own =
            bucket.iter().find(|entry| matches!(entry.load(Relaxed), known if known == 0 || known ^ key <= 0xffff));
        if own.is_none_or(|entry| entry.load(Relaxed) == 0)
            && (position.wrapping_mul(INVERSE) >> 40).is_multiple_of(SAMPLE as u64)
        {
            self.added.fetch_add(SAMPLE, Relaxed);
        }
        let size = |entry: &&AtomicU64| self.position(entry.load(Relaxed), position.wrapping_mul(ODD)).count_ones();
        own.or_else(|| bucket.iter().min_by_key(size))
            .inspect(|entry| entry.store(key | (least as u64) << 8 | (most + 1) as u64, Relaxed));
    }

    #[inline(always)]
    pub fn wants_room(&self) -> bool {
        self.may_grow && self.added.load(Relaxed) > self.entries.len() / 2
    }

    /// Makes it larger, or else settles for its size if memory is short.
    pub fn grow(&mut self, budget: &Budget) -> Computed<()> {
        let limits = budget.limits();
        let fits = |more: &u32| {
            size_of_val(&*self.entries) << more <= limits.max_memory().saturating_sub(limits.used_memory()) / 8 * 7
        };
        let bits = (1..=GROWTH_BITS).rev().find(fits).map(|more| self.bits + more);
        let Ok((bits, entries)) = bits.ok_or(Halt::Memory).and_then(|bits| Ok((bits, zeroed_words(BUCKET << bits)?)))
        else {
            self.may_grow = false;
            return Ok(());
        };
        let grown = Table { entries, bits, added: AtomicUsize::new(0), ..*self };
        for (number, bucket) in self.entries.chunks(BUCKET).enumerate() {
            budget.tick()?;
            for entry in bucket.iter().map(|entry| entry.load(Relaxed)).filter(|&entry| entry != 0) {
                let position = self.position(entry, (number as u64) << (64 - self.bits) >> (64 - self.width));
                grown.put(position, [i32::from((entry >> 8) as u8), i32::from(entry as u8) - 1]);
            }
        }
        *self = grown;
        Ok(())
    }
}
