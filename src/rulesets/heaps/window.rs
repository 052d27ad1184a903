//! Grundy values of games that never split a heap. Each run of amounts is a window that slides along the
//! sequence, so a heap costs one step for each run, however long the runs are.

use super::rules::{Rules, clamped};

pub struct Windows {
    runs: Vec<(usize, usize)>,
    /// How often each value is in a window.
    counts: Vec<u32>,
    /// Every positive value below this is in a window.
    first_gap: usize,
}

impl Windows {
    pub fn new(rules: &Rules) -> Windows {
        let runs = rules.leaving_one.iter().map(|run| (clamped(run.start()), clamped(run.end()))).collect();
        Windows { runs, counts: vec![0; 2], first_gap: 1 }
    }

    /// The value of the heap after `values`, and the work that it took. Call it once for each heap, in order.
    pub fn next(&mut self, rules: &Rules, values: &[u32]) -> (u32, usize) {
        let (heap, mut work) = (values.len(), 1);
        for &(least, most) in self.runs.iter().take_while(|(least, _)| *least < heap) {
            work += 1;
            self.counts[values[heap - least] as usize] += 1;
            if most < heap - 1 {
                let gone = values[heap - most - 1] as usize;
                self.counts[gone] -= 1;
                if gone > 0 && self.counts[gone] == 0 {
                    self.first_gap = self.first_gap.min(gone);
                }
            }
        }
        if self.counts[0] == 0 && !rules.takes_whole(&heap.into()) {
            return (0, work);
        }
        let skipped = self.counts[self.first_gap..].iter().take_while(|&&count| count > 0).count();
        self.first_gap += skipped;
        if self.first_gap == self.counts.len() {
            self.counts.push(0);
        }
        (self.first_gap as u32, work + skipped)
    }
}
