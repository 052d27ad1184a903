//! Forms by their codes. The look-ups for a large sum all miss the processor's cache, and a `HashMap` cannot prefetch them.

use super::Id;
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::cpu::prefetch;

/// Without the alignment of a `u128`, a slot is a third smaller. The form's number is one too high, and 0 in an empty slot.
type Slot = ([u32; 4], Id);

/// A table with linear probing. Codes are random, so they are their own hashes.
pub struct ByCode {
    slots: Vec<Slot>,
    filled: usize,
}

impl ByCode {
    pub fn new() -> ByCode {
        ByCode { slots: vec![Slot::default(); 64], filled: 0 }
    }

    #[inline]
    fn home(&self, code: u128) -> usize {
        (((code >> 64) * self.slots.len() as u128) >> 64) as usize
    }

    /// Where the code is, or else would go.
    #[inline(always)]
    fn place(&self, code: u128) -> usize {
        let mut place = self.home(code);
        while bytemuck::cast::<_, u128>(self.slots[place].0) != code && self.slots[place].1 != 0 {
            place = (place + 1) & (self.slots.len() - 1);
        }
        place
    }

    #[inline]
    pub fn prefetch(&self, code: u128) {
        prefetch(&self.slots[self.home(code)]);
    }

    #[inline(always)]
    pub fn get(&self, code: u128) -> Option<Id> {
        self.slots[self.place(code)].1.checked_sub(1)
    }

    pub fn insert(&mut self, budget: &Budget, code: u128, form: Id) -> Computed<()> {
        if 2 * self.filled > self.slots.len() {
            let length = 2 * self.slots.len();
            budget.reserve(length * size_of::<Slot>())?;
            for slot in std::mem::replace(&mut self.slots, vec![Slot::default(); length]) {
                if slot.1 != 0 {
                    let place = self.place(bytemuck::cast(slot.0));
                    self.slots[place] = slot;
                }
            }
        }
        let place = self.place(code);
        self.slots[place] = (bytemuck::cast(code), form + 1);
        self.filled += 1;
        Ok(())
    }
}
