//! Grundy values of games that split heaps, by the sparse-space method of *Winning Ways*.
//!
//! A mask sorts values into *common* ones, with an odd number of its bits, and *rare* ones. Two common values add up
//! to a rare one, so every common option comes from one of the few rare heaps, and the rare options turn up early in
//! a search of the rest. The answers are right for any mask; a good one only makes them quick.

use super::rules::{Rules, clamped};
use crate::platform::budget::{Budget, Computed, Halt};

const VALUES: usize = 1 << u16::BITS;
/// Splits compared at a time, with no branch, so that the compiler uses vector instructions.
const BLOCK: usize = 64;
/// Splits of one total that are searched before the next total has its turn.
const STRETCH: usize = 64 * BLOCK;
/// Heaps on which each end is tried.
const TRIAL: usize = 64;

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
    is_option: Vec<bool>,
    /// Where a total's values are gathered. Every value fits, so the hottest loops check no bounds.
    gathered: Box<[bool; VALUES]>,
    /// The last few totals, each with the values that its splits are known to have. Several heaps leave each total.
    totals: Vec<(usize, Vec<bool>)>,
    /// Whether splits are searched from the most unequal, and not from the middle. Games differ in which is quicker.
    from_the_end: bool,
    /// How many heaps of the trial between them are to come, and the work that each has taken.
    trial: (usize, [usize; 2]),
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
        let span = rules.leaving_two.iter().minmax().into_option().map_or(0, |(least, most)| most - least) + 1;
        Splitter {
            values: vec![0],
            mirror: vec![0],
            width: 1,
            mask: 0,
            parity: rules.leaving_two.iter().map(|amount| amount % 2).all_equal_value().ok(),
            rare: Vec::new(),
            is_option: Vec::new(),
            gathered: Box::new([false; VALUES]),
            totals: vec![Default::default(); span.next_power_of_two()],
            from_the_end: false,
            trial: Default::default(),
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
        self.trial = (2 * TRIAL, [0; 2]);
        if mask != self.mask {
            self.mask = mask;
            self.rare = heaps()
                .filter(|&(heap, value)| mask != 0 && !self.is_common(heap, value.into()))
                .map(|(heap, value)| (heap as u32, value))
                .collect();
            self.forget_totals();
        }
    }

    fn forget_totals(&mut self) {
        self.totals.iter_mut().for_each(|(total, _)| *total = 0);
    }

    /// Adds the next heap, or else changes nothing. Returns its value, and the work that it took.
    pub fn next(&mut self, rules: &Rules, budget: &Budget) -> Computed<(u32, usize)> {
        self.make_room(budget)?;
        let (to_come, spent) = self.trial;
        let from_the_end = if to_come > 0 { to_come > TRIAL } else { spent[1] < spent[0] };
        if std::mem::replace(&mut self.from_the_end, from_the_end) != from_the_end {
            self.forget_totals();
        }
        if self.is_option.len() != self.width {
            budget.reserve(self.width * self.totals.len())?;
            self.is_option.resize(self.width, false);
            self.totals.fill((0, self.is_option.clone()));
        }
        let (value, work) = crate::platform::support::cpu::accelerated(
            #[inline(always)]
            || self.mex(rules),
        );
        let value = u16::try_from(value).map_err(|_| Halt::GrundyTooLarge)?;
        if to_come > 0 {
            self.trial.0 -= 1;
            self.trial.1[usize::from(from_the_end)] += work;
        }
        self.push(value);
        Ok((value.into(), work))
    }

    /// Adds the next heap, whose value is known.
    pub fn adopt(&mut self, value: u16, budget: &Budget) -> Computed<(u32, usize)> {
        self.make_room(budget)?;
        self.push(value);
        Ok((value.into(), 0))
    }

    fn make_room(&mut self, budget: &Budget) -> Computed<()> {
        let heap = self.values.len();
        if heap == self.mirror.len() {
            budget.reserve(4 * heap * size_of::<u16>())?;
            self.mirror.splice(..0, std::iter::repeat_n(0, heap));
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, value: u16) {
        let heap = self.values.len();
        self.values.push(value);
        let place = self.mirror.len() - 1 - heap;
        self.mirror[place] = value;
        self.width = self.width.max((usize::from(value) + 1).next_power_of_two());
        if self.mask != 0 && !self.is_common(heap, value.into()) {
            self.rare.push((heap as u32, value));
        }
    }

    #[inline(always)]
    fn mex(&mut self, rules: &Rules) -> (usize, usize) {
        let (heap, values, mirror) = (self.values.len(), &self.values[..], &self.mirror[..]);
        let totals = || rules.leaving_two.iter().take_while(|&&amount| amount + 2 <= heap).map(|amount| heap - amount);
        // The values of the two heaps in each split of `total`, in the order of the search.
        let halves = |total: usize| match (total - usize::from(rules.unequal)) / 2 {
            most if self.from_the_end => (&values[1..=most], &mirror[mirror.len() - total..][..most]),
            most => (&mirror[mirror.len() - 1 - most..mirror.len() - 1], &values[total - most..total]),
        };
        let (last, mut work) = (self.width - 1, self.width);
        let is_option = &mut self.is_option[..=last];
        is_option.fill(false);
        is_option[0] = rules.takes_whole(&heap.into());
        for run in &rules.leaving_one {
            for amount in clamped(run.start())..=clamped(run.end()).min(heap - 1) {
                is_option[usize::from(values[heap - amount])] = true;
                work += 1;
            }
        }
        // Most rare options are in a short sample, which is cheaper than a search for each.
        let (sample, slots) = (2 * self.width / rules.leaving_two.len().clamp(1, 2), self.totals.len());
        for total in totals() {
            let (known, found) = &mut self.totals[total & (slots - 1)];
            if std::mem::replace(known, total) != total {
                let gathered = &mut *self.gathered;
                gathered[..=last].fill(false);
                let rare = &self.rare
                    [..self.rare.iter().rposition(|&(part, _)| (part as usize) < total).map_or(0, |at| at + 1)];
                // The sample has the splits with the smallest parts, if it is taken from that end.
                let sampled = if self.from_the_end { sample } else { 0 };
                let rare = &rare[rare.partition_point(|&(part, _)| part as usize <= sampled)..];
                let middle = (rules.unequal && total % 2 == 0)
                    .then(|| rare.binary_search_by_key(&(total / 2), |&(part, _)| part as usize).ok())
                    .flatten();
                for rare in middle.map_or([rare, &[]], |middle| [&rare[..middle], &rare[middle + 1..]]) {
                    for &(part, value) in rare {
                        gathered[usize::from(value ^ values[total - part as usize])] = true;
                    }
                }
                let (smaller, larger) = halves(total);
                smaller.iter().zip(larger).take(sample).for_each(|(a, b)| gathered[usize::from(a ^ b)] = true);
                found.copy_from_slice(&gathered[..=last]);
                work += rare.len() + sample;
            }
            is_option.iter_mut().zip(found).for_each(|(is_option, found)| *is_option |= *found);
        }
        'candidates: for value in (0..=last).filter(|&value| !self.is_option[value]) {
            for start in (sample..heap / 2).step_by(STRETCH).take_while(|_| !self.is_common(heap, value)) {
                for total in totals() {
                    let (smaller, larger) = halves(total);
                    let stretch = start.min(smaller.len())..(start + STRETCH).min(smaller.len());
                    let (found, looked_at) = search(&smaller[stretch.clone()], &larger[stretch], value as u16);
                    work += looked_at / 8;
                    if found {
                        self.totals[total & (slots - 1)].1[value] = true;
                        continue 'candidates;
                    }
                }
            }
            return (value, work);
        }
        (self.width, work)
    }
}
