//! The checkpoints of a game that splits heaps: each stretch of its Grundy values, which is found by its first heap.

use super::rules::Rules;
use crate::platform::budget::{Budget, Computed};
use crate::platform::disk_cache::Ledger;
use std::sync::Arc;

const LENGTH: usize = 1 << 10;

#[derive(Default)]
pub struct Stretches {
    ledger: Option<Arc<Ledger>>,
    /// The values of the stretch in hand, if the cache had it.
    known: Vec<u16>,
}

impl Stretches {
    /// The value of the heap after `values`, if the cache has it. The stretch that has just ended is kept.
    #[inline]
    pub fn recall(&mut self, rules: &Rules, values: &[u32], budget: &Budget) -> Computed<Option<u16>> {
        if values.len().is_multiple_of(LENGTH) {
            self.turn(rules, values, budget)?;
        }
        Ok(self.known.get(values.len() % LENGTH).copied())
    }

    #[cold]
    fn turn(&mut self, rules: &Rules, values: &[u32], budget: &Budget) -> Computed<()> {
        let Some(cache) = budget.limits().disk_cache() else { return Ok(()) };
        let name = ("heaps", &rules.leaving_none, &rules.leaving_one, &rules.leaving_two, rules.unequal);
        let ledger = self.ledger.take().map_or_else(|| cache.ledger(&name, budget), Ok)?;
        let answer = |start: usize| ledger.answers(start as u64, start as u128).next();
        let (ended, next) = (values.len() - LENGTH, values.len());
        if ended > 0 && answer(ended).is_none() {
            let bytes: Vec<u8> = values[ended..].iter().flat_map(|&value| (value as u16).to_le_bytes()).collect();
            budget.writer.put(&ledger, ended as u64, ended as u128, &bytes);
        }
        self.known = answer(next).unwrap_or_default().as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        self.ledger = Some(ledger);
        Ok(())
    }
}
