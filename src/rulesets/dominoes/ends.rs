//! The ends of a strip of Cram three cells wide, each replaced by the simplest that plays alike.
//!
//! An *end* is the first few rows of a region. The rest of the board meets it only in its *ports*, the cells of its last row that
//! have a neighbour in the next. By induction, an end E is worth an end F plus a heap, whatever is joined to their ports, if that
//! stays so when a port is covered from outside, and each move in E, F or the heap can be answered so that it is so again.

use super::bits::{Board, LANES};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::LazyLock;

pub const WIDTH: u32 = 3;
/// Five rows save a sixth of the positions, but their table takes ten times as long to make.
const ROWS: u32 = 4;
const CELLS: u32 = ROWS * WIDTH;
const ROW: u64 = (1 << WIDTH) - 1;
const END: u64 = (1 << CELLS) - 1;

type Strip = Board<1, WIDTH>;

/// A class of ends that play alike, plus a heap.
type Worth = (u16, u8);

struct Class {
    /// The heap of the class's first end, and that end's options less that heap.
    heap: u8,
    options: SmallVec<[Worth; 16]>,
    /// The options of all its ends.
    reached: FxHashSet<Worth>,
}

struct Classes {
    classes: Vec<Class>,
    /// The classes that have these ports, and these results of covering each.
    alike: FxHashMap<(u64, SmallVec<[Worth; 3]>), Vec<u16>>,
    /// By the cells of an end, with its ports after them. An end with no port is in class 0, and its heap is its Grundy value.
    worths: Vec<Worth>,
}

fn last_row(end: u64) -> u64 {
    end >> (CELLS - WIDTH)
}

/// Each of the ports, as a cell of the end.
fn each(ports: u64) -> impl Iterator<Item = Strip> {
    Board([ports << (CELLS - WIDTH)]).cells()
}

impl Classes {
    fn worth(&self, end: Strip, ports: u64) -> Worth {
        self.worths[(end.0[0] | (ports & last_row(end.0[0])) << CELLS) as usize]
    }

    /// Whether two games have different Grundy values whatever is joined to them, as a game and its option have.
    fn differ(&self, (class, heap): Worth, other: u16) -> bool {
        let reaches = |from: u16, to| self.classes[usize::from(from)].reached.contains(&(to, heap));
        class == other && heap != 0 || reaches(other, class) || reaches(class, other)
    }

    /// All smaller ends must have been placed, and this one without ports first.
    fn place(&mut self, end: Strip, ports: u64) -> Worth {
        let joined = end.joined_to(Board([ports << (CELLS - WIDTH)]));
        let options = end.cram_options().map(|option| self.worth(option, ports));
        if ports == 0 {
            return (0, options.fold(0u32, |seen, (_, heap)| seen | 1 << heap).trailing_ones() as u8);
        } else if joined != end {
            let (class, heap) = self.worth(joined, ports);
            return (class, heap ^ self.worth(end ^ joined, 0).1);
        }
        let covered: SmallVec<[Worth; 3]> = each(ports).map(|port| self.worth(end ^ port, ports)).collect();
        let heap = covered[0].1;
        let less_heap = |(class, own): Worth| (class, own ^ heap);
        let options: SmallVec<[Worth; 16]> = options.map(less_heap).collect();
        let key = (ports, covered.into_iter().map(less_heap).collect());
        let is_alike = |&class: &u16| {
            let first = &self.classes[usize::from(class)];
            options.iter().all(|&option| self.differ(option, class))
                && first.options.iter().all(|option| options.contains(option))
                && (0..heap ^ first.heap).all(|less| options.contains(&less_heap((class, first.heap ^ less))))
        };
        let class = self.alike.get(&key).into_iter().flatten().copied().find(is_alike).unwrap_or_else(|| {
            self.alike.entry(key).or_default().push(self.classes.len() as u16);
            self.classes.push(Class { heap, options: options.clone(), reached: FxHashSet::default() });
            self.classes.len() as u16 - 1
        });
        self.classes[usize::from(class)].reached.extend(options);
        (class, heap)
    }
}

/// By an end and the row after it: the end to put in its place, with the heap to add after that.
pub struct Ends(Box<[u16; 1 << (CELLS + WIDTH)]>);

pub static ENDS: LazyLock<Ends> = LazyLock::new(Ends::new);

impl Ends {
    fn new() -> Ends {
        let unjoined = Class { heap: 0, options: SmallVec::new(), reached: FxHashSet::default() };
        let mut found = Classes {
            classes: vec![unjoined],
            alike: FxHashMap::default(),
            worths: vec![(0, 0); 1 << (CELLS + WIDTH)],
        };
        let (mut table, mut simplest) = (Ends(bytemuck::zeroed_box()), FxHashMap::default());
        let mut ends: Vec<Strip> = (0..=END).map(|cells| Board([cells])).collect();
        ends.sort_by_cached_key(|&end| (end.count(), super::cram::difficulty(end)));
        for end @ Board([cells]) in ends {
            for next in 0..=ROW {
                let (ports, index) = (next & last_row(cells), (cells | next << CELLS) as usize);
                if next == ports {
                    found.worths[index] = found.place(end, ports);
                }
                // Ends that join their ports alike leave a region in one piece.
                let reaches = each(ports).map(|port| end.joined_to(port));
                let (whole, joins) = reaches.fold((0, 0), |(whole, joins), Board([reach])| {
                    (whole | reach, joins << WIDTH | last_row(reach) & ports)
                });
                let (class, heap) = found.worth(end, ports);
                table.0[index] = if whole == cells {
                    let (other, its_heap) = *simplest.entry((class, next, joins)).or_insert((cells, heap));
                    other as u16 | u16::from(heap ^ its_heap) << CELLS
                } else {
                    u16::from(heap) << CELLS
                };
            }
        }
        table
    }

    /// Gives each region the simplest ends, and adds to its heap. One that is no longer than an end is all heap, and becomes empty.
    #[inline(always)]
    pub fn simplify<const N: usize, const STRIDE: u32>(
        &self,
        regions: &mut [Board<N, STRIDE>; LANES],
        heaps: &mut [u64; LANES],
    ) {
        for _ in 0..2 {
            // Looking up has a loop of its own, so that the others are vectorised.
            let mut entries = [0; LANES];
            for region in regions.iter_mut() {
                *region = region.at_top();
            }
            for lane in 0..LANES {
                entries[lane] = u64::from(self.0[(regions[lane].0[0] & (END | ROW << CELLS)) as usize]);
            }
            for lane in 0..LANES {
                heaps[lane] ^= entries[lane] >> CELLS;
                regions[lane] = Board([regions[lane].0[0] & !END | entries[lane] & END; N]).half_turned();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_end_is_worth_its_simplest_beside_any_two_rows() {
        let mut values = vec![0; 1 << (CELLS + 2 * WIDTH)];
        for board in 0..values.len() {
            let options = Board::<1, WIDTH>([board as u64]).cram_options();
            values[board] = options.fold(0u32, |seen, Board([it])| seen | 1 << values[it as usize]).trailing_ones();
        }
        for board in
            (1..values.len() as u64).map(|cells| Board::<1, WIDTH>([cells])).filter(|&it| it.first_region() == it)
        {
            let (mut regions, mut heaps) = ([board; LANES], [0; LANES]);
            ENDS.simplify(&mut regions, &mut heaps);
            let after = regions[0].at_top();
            assert!(after.first_region() == after);
            // The simplest end may be the longer.
            assert!(
                values
                    .get(after.0[0] as usize)
                    .is_none_or(|value| value ^ heaps[0] as u32 == values[board.0[0] as usize])
            );
        }
    }
}
