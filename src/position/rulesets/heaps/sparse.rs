//! Grundy values of games that split heaps, by the sparse-space method of *Winning Ways*.
//!
//! A mask sorts values into *common* ones, with an odd number of its bits, and *rare* ones. Two common values add up
//! to a rare one, so every common option comes from one of the few rare heaps, and the rare options turn up early in
//! a search of the rest. The answers are right for any mask; a good one only makes them quick.

use super::rules::{Rules, clamped};
use crate::budget::{Budget, Computed, Halt};

const VALUES: usize = 1 << u16::BITS;
/// Splits compared at a time, with no branch, so that the compiler uses vector instructions.
const BLOCK: usize = 64;

pub struct Splitter {
    values: Vec<u16>,
    /// The values backwards, ending at its end, so that both halves of the splits are read forwards.
    mirror: Vec<u16>,
    /// A power of two above every value so far, and so above every option.
    width: usize,
    /// Bit 0 stands for the parity of the heap, and the others for the bits of its value. Zero makes all values rare.
    mask: usize,
    /// The parity that all amounts taken in a split have, if they agree. Only then may the mask use bit 0.
    parity: Option<usize>,
    rare: Vec<(u32, u16)>,
    is_option: Box<[bool; VALUES]>,
}

/// Whether some pair has the nim sum `wanted`, and how many were looked at.
#[inline(always)]
fn search(smaller: &[u16], larger: &[u16], wanted: u16) -> (bool, usize) {
    let has = |a: &[u16], b: &[u16]| a.iter().zip(b).fold(false, |found, (a, b)| found | (a ^ b == wanted));
    let ((blocks, rest), (other_blocks, other_rest)) = (smaller.as_chunks::<BLOCK>(), larger.as_chunks::<BLOCK>());
    for (block, (a, b)) in blocks.iter().zip(other_blocks).enumerate() {
        if has(a, b) {
            return (true, (block + 1) * BLOCK);
        }
    }
    (has(rest, other_rest), smaller.len())
}

impl Splitter {
    /// Starts with the empty heap.
    pub fn new(rules: &Rules) -> Splitter {
        use itertools::Itertools;
        Splitter {
            values: vec![0],
            mirror: vec![0],
            width: 1,
            mask: 0,
            parity: rules.leaving_two.iter().map(|amount| amount % 2).all_equal_value().ok(),
            rare: Vec::new(),
            is_option: Box::new([false; VALUES]),
        }
    }

    fn key(&self, heap: usize, value: usize) -> usize {
        value << 1 | self.parity.map_or(0, |parity| (heap + parity) % 2)
    }

    fn is_common(&self, heap: usize, value: usize) -> bool {
        (self.key(heap, value) & self.mask).count_ones() % 2 == 1
    }

    /// Takes the mask with the fewest rare heaps so far. A Walsh-Hadamard transform counts them for all masks at once.
    pub fn choose_mask(&mut self) {
        let heaps = || self.values.iter().copied().enumerate().skip(1);
        let mut rare_less_common = vec![0i64; 2 * self.width];
        heaps().for_each(|(heap, value)| rare_less_common[self.key(heap, value.into())] += 1);
        for half in (0..=self.width.ilog2()).map(|bit| 1 << bit) {
            for block in rare_less_common.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let (excess, best) = rare_less_common.into_iter().zip(0..).min().unwrap_or_default();
        // Beyond one rare heap in eight, a vectorised search of all splits is quicker.
        let mask = if -4 * excess >= 3 * self.values.len() as i64 { best } else { 0 };
        if mask != self.mask {
            self.mask = mask;
            self.rare = heaps()
                .filter(|&(heap, value)| mask != 0 && !self.is_common(heap, value.into()))
                .map(|(heap, value)| (heap as u32, value))
                .collect();
        }
    }

    /// Adds the next heap, or else changes nothing. Returns its value, and the work that it took.
    pub fn next(&mut self, rules: &Rules, budget: &Budget) -> Computed<(u32, usize)> {
        let heap = self.values.len();
        if heap == self.mirror.len() {
            budget.reserve(4 * heap * size_of::<u16>())?;
            self.mirror.splice(..0, std::iter::repeat_n(0, heap));
        }
        let (value, work) = crate::support::cpu::accelerated(
            #[inline(always)]
            || self.mex(rules),
        );
        let value = u16::try_from(value).map_err(|_| Halt::GrundyTooLarge)?;
        self.values.push(value);
        let place = self.mirror.len() - 1 - heap;
        self.mirror[place] = value;
        self.width = self.width.max((usize::from(value) + 1).next_power_of_two());
        if self.mask != 0 && !self.is_common(heap, value.into()) {
            self.rare.push((heap as u32, value));
        }
        Ok((value.into(), work))
    }

    #[inline(always)]
    fn mex(&mut self, rules: &Rules) -> (usize, usize) {
        let (heap, values, mirror) = (self.values.len(), &self.values[..], &self.mirror[..]);
        let totals = || rules.leaving_two.iter().take_while(|&&amount| amount + 2 <= heap).map(|amount| heap - amount);
        // The values of the two heaps in each split of `total`, from the middle outwards, leaving out the first few.
        let halves = |total: usize, skipped: usize| {
            let most = (total - usize::from(rules.unequal)) / 2;
            let most = most.saturating_sub(skipped);
            (&mirror[mirror.len() - 1 - most..mirror.len() - 1], &values[total - most..total])
        };
        let (is_option, mut work) = (&mut *self.is_option, self.width);
        is_option[..self.width].fill(false);
        is_option[0] = rules.takes_whole(&heap.into());
        for run in &rules.leaving_one {
            for amount in clamped(run.start())..=clamped(run.end()).min(heap - 1) {
                is_option[usize::from(values[heap - amount])] = true;
                work += 1;
            }
        }
        // Most rare options are in a short sample, which is cheaper than a search for each.
        let sample = 2 * self.width;
        for total in totals() {
            let rare = &self.rare[..self.rare.partition_point(|&(part, _)| (part as usize) < total)];
            let middle = (rules.unequal && total % 2 == 0)
                .then(|| rare.binary_search_by_key(&(total / 2), |&(part, _)| part as usize).ok())
                .flatten();
            for rare in middle.map_or([rare, &[]], |middle| [&rare[..middle], &rare[middle + 1..]]) {
                for &(part, value) in rare {
                    is_option[usize::from(value ^ values[total - part as usize])] = true;
                }
            }
            let (smaller, larger) = halves(total, 0);
            smaller.iter().zip(larger).take(sample).for_each(|(a, b)| is_option[usize::from(a ^ b)] = true);
            work += rare.len() + sample;
        }
        let mut candidates = 0..self.width;
        'candidates: while let Some(value) = candidates.find(|&value| !self.is_option[value]) {
            for total in totals().filter(|_| !self.is_common(heap, value)) {
                let (smaller, larger) = halves(total, sample);
                let (found, looked_at) = search(smaller, larger, value as u16);
                work += looked_at / 8;
                if found {
                    continue 'candidates;
                }
            }
            return (value, work);
        }
        (self.width, work)
    }
}
