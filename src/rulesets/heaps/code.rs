//! Codes that are more than octal: with a digit that allows three heaps, or with digits that repeat for ever.

use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::bits::first_gap;
use crate::theory::number::UBig;
use crate::theory::number::nimber::translated_set;

/// Digit k has the bit 2^n if taking k counters may leave n heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub first: Vec<u8>,
    /// What follows them again and again. It is empty if that is 0.
    pub block: Vec<u8>,
}

impl Code {
    /// The shortest spelling, so that codes with the same moves are equal.
    pub fn new(mut first: Vec<u8>, mut block: Vec<u8>) -> Code {
        block.resize(block.len().max(1), 0);
        let repeats = |&period: &usize| block.chunks(period).all(|part| *part == block[..period]);
        block.truncate((1..block.len()).find(repeats).unwrap_or(block.len()));
        while first.len() > 1 && first.last() == block.last() {
            first.pop();
            block.rotate_right(1);
        }
        Code { first, block: if block == [0] { Vec::new() } else { block } }
    }

    pub fn digit(&self, amount: usize) -> u8 {
        let later = || self.block.get((amount - self.first.len()).checked_rem(self.block.len())?);
        self.first.get(amount).or_else(later).copied().unwrap_or(0)
    }

    pub fn digit_of(&self, amount: &UBig) -> u8 {
        let start = self.first.len();
        self.digit(usize::try_from(amount).unwrap_or_else(|_| start + (amount - start) % self.block.len().max(1)))
    }

    pub fn most_heaps(&self) -> usize {
        self.first.iter().chain(&self.block).max().and_then(|digit| digit.checked_ilog2()).unwrap_or(0) as usize
    }
}

/// A set of Grundy values, as bits.
#[derive(Clone, Default)]
struct Values(Vec<u64>);

/// So large a value would make the sets too slow.
const LARGEST_SUM: u32 = 1 << 16;

impl Values {
    fn insert(&mut self, value: u32) {
        self.0.resize(self.0.len().max(value as usize / 64 + 1), 0);
        self.0[value as usize / 64] |= 1 << (value % 64);
    }

    /// Adds the nim sum of `term` with each of the others.
    fn add(&mut self, others: &Values, term: u32) {
        let high = term as usize / 64;
        self.0.resize(
            self.0.len().max(if high == 0 { others.0.len() } else { others.0.len().max(high + 1).next_power_of_two() }),
            0,
        );
        for (place, word) in others.0.iter().copied().enumerate().filter(|(_, word)| *word != 0) {
            self.0[place ^ high] |= translated_set(word, term);
        }
    }

    fn mex(&self) -> u32 {
        first_gap(&self.0) as u32
    }
}

/// Finds the values of such a game, heap after heap.
pub struct Tabulator {
    code: Code,
    /// For each total, the values of the ways to make two heaps of it, and three.
    splits: Vec<[Values; 2]>,
    /// For each remainder of a heap by the block's length, the options that the block's digits have given so far.
    far: Vec<Values>,
}

impl Tabulator {
    pub fn new(code: &Code) -> Tabulator {
        Tabulator {
            code: code.clone(),
            splits: vec![Default::default()],
            far: vec![Values::default(); code.block.len()],
        }
    }

    fn leave(&self, options: &mut Values, values: &[u32], total: usize, digit: u8) {
        if digit & if total == 0 { 1 } else { 2 } != 0 {
            options.insert(values[total]);
        }
        for heaps in (0..2).filter(|heaps| digit & 4 << heaps != 0) {
            options.add(&self.splits[total][heaps], 0);
        }
    }

    /// The value of the heap after `values`, and the work that it took. A halt changes nothing.
    pub fn next(&mut self, values: &[u32], budget: &Budget) -> Computed<(u32, usize)> {
        let (heap, most, mut work) = (values.len(), self.code.most_heaps(), self.code.first.len());
        if most > 1 {
            let [mut two, mut three] = <[Values; 2]>::default();
            if values[heap - 1] >= LARGEST_SUM {
                return Err(Halt::GrundyTooLarge);
            }
            (1..=heap / 2).for_each(|part| two.insert(values[part] ^ values[heap - part]));
            for part in (1..=heap / 3).filter(|_| most > 2) {
                three.add(&self.splits[heap - part][0], values[part]);
            }
            work += heap * (1 + three.0.len());
            budget.reserve(16 * (two.0.len() + three.0.len()))?;
            self.splits.push([two, three]);
        }
        let (start, length) = (self.code.first.len(), self.code.block.len());
        let mut options = self.far.get_mut(heap % length.max(1)).map(std::mem::take).unwrap_or_default();
        for amount in start..(start + length).min(heap + 1) {
            self.leave(&mut options, values, heap - amount, self.code.digit(amount));
        }
        self.far.get_mut(heap % length.max(1)).into_iter().for_each(|far| far.clone_from(&options));
        for (amount, &digit) in self.code.first.iter().enumerate().take(heap + 1) {
            self.leave(&mut options, values, heap - amount, digit);
        }
        Ok((options.mex(), work + options.0.len()))
    }
}
