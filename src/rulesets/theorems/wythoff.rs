//! Wythoff's game: who wins at any size, by the golden ratio, and Grundy values from a table.

use crate::platform::budget::{Budget, Computed};
use crate::search::Solver;
use crate::theory::number::UBig;
use dashu_base::SquareRoot;
use parking_lot::Mutex;

/// n times the golden ratio, rounded down.
fn golden(budget: &Budget, n: &UBig) -> Computed<UBig> {
    let n = n.clone();
    let work = |n: UBig| ((&n * &n * 5u8).sqrt() + n) >> 1;
    if usize::try_from(&n).is_ok() { Ok(work(n)) } else { budget.detached(move || work(n)) }
}

/// Wythoff's theorem: the second player wins just if the smaller heap is their difference times the golden ratio.
pub fn is_loss(budget: &Budget, a: &UBig, b: &UBig) -> Computed<bool> {
    Ok(golden(budget, &(a.max(b) - a.min(b)))? == *a.min(b))
}

/// The one heap that makes a loss with this one.
fn partner(budget: &Budget, heap: &UBig) -> Computed<UBig> {
    let smaller = golden(budget, heap)? - heap;
    let difference = &smaller + 1u8;
    Ok(if golden(budget, &difference)? == *heap { heap + difference } else { smaller })
}

/// The options that are losses, each with its move in the words of the library's rules.
pub fn winning_moves(budget: &Budget, a: &UBig, b: &UBig) -> Computed<Vec<([UBig; 2], String)>> {
    let (first, second) = (partner(budget, b)?, partner(budget, a)?);
    let mut moves = Vec::new();
    if first < *a {
        moves.push(([first.clone(), b.clone()], format!("take {} from the first heap", a - first)));
    }
    if second < *b {
        moves.push(([a.clone(), second.clone()], format!("take {} from the second heap", b - second)));
    }
    let smaller = golden(budget, &(a.max(b) - a.min(b)))?;
    if smaller < *a.min(b) {
        let taken = a.min(b) - smaller;
        moves.push(([a - &taken, b - &taken], format!("take {taken} from both heaps")));
    }
    Ok(moves)
}

/// The Grundy values of a rectangle of positions, larger heap by larger heap.
#[derive(Default)]
struct LineSets {
    /// One more than the smaller heap, and than the larger.
    sides: [usize; 2],
    values: Vec<u32>,
}

impl LineSets {
    /// Each row, column and diagonal keeps the set of its values so far, as bits.
    fn new(budget: &Budget, sides @ [short, long]: [usize; 2]) -> Computed<LineSets> {
        let (area, words) = (short.saturating_mul(long), short.saturating_add(long) / 64 + 1);
        budget.reserve(area.saturating_mul(4).saturating_add(short.saturating_mul(words).saturating_mul(16)))?;
        let mut values = Vec::with_capacity(area);
        let (mut rows, mut diagonals) = (vec![vec![0u64; words]; short], vec![vec![0u64; words]; short]);
        let (mut column, mut full_words) = (vec![0u64; words], vec![0; short]);
        for b in 0..long {
            budget.spend(short * (1 + short / 256))?;
            // No value is above the sum of the heaps, and none to come is in a word that is full in every row.
            let in_use = full_words.iter().copied().min().unwrap_or(0)..(b + short) / 64 + 1;
            diagonals.rotate_right(1);
            diagonals[0][in_use.clone()].fill(0);
            column[in_use].fill(0);
            for ((row, diagonal), full) in rows.iter_mut().zip(&mut diagonals).zip(&mut full_words) {
                let mut word = *full;
                while row[word] | diagonal[word] | column[word] == u64::MAX {
                    word += 1;
                }
                let bit = (row[word] | diagonal[word] | column[word]).trailing_ones();
                [&mut *row, diagonal, &mut column].into_iter().for_each(|set| set[word] |= 1 << bit);
                values.push(64 * word as u32 + bit);
                while row[*full] == u64::MAX {
                    *full += 1;
                }
            }
        }
        Ok(LineSets { sides, values })
    }
}

pub fn grundy(budget: &Budget, solver: &Solver, a: &UBig, b: &UBig) -> Computed<UBig> {
    if a.min(b).is_zero() {
        return Ok(a + b);
    }
    if is_loss(budget, a, b)? {
        return Ok(UBig::ZERO);
    }
    // No memory holds a side beyond 31 bits.
    let sides = [a.min(b), a.max(b)].map(|heap| i32::try_from(heap).map_or(usize::MAX, |heap| heap as usize + 1));
    let tables = solver.lasting_workspace(&"Wythoff's game", Mutex::<Vec<LineSets>>::default);
    let mut tables = tables.lock();
    let holds = |outer: [usize; 2], inner: [usize; 2]| inner[0] <= outer[0] && inner[1] <= outer[1];
    if !tables.iter().any(|table| holds(table.sides, sides)) {
        // Growing by half at a time keeps a loop over positions linear.
        let area = |[short, long]: [usize; 2]| short.saturating_mul(long);
        let joined = |&LineSets { sides: old, .. }: &LineSets| {
            let side =
                |side: usize| if sides[side] > old[side] { sides[side].max(old[side] / 2 * 3) } else { old[side] };
            Some([0, 1].map(side)).filter(|&grown| area(grown) / 4 <= area(sides).max(area(old)))
        };
        let grown = tables.iter().rev().find_map(joined).unwrap_or(sides);
        tables.retain(|table| !holds(grown, table.sides));
        super::make_room(&mut tables, |table| area(table.sides), area(grown));
        tables.push(LineSets::new(budget, grown)?);
    }
    let table = tables.iter().find(|table| holds(table.sides, sides)).expect("one has been made");
    Ok(table.values[(sides[1] - 1) * table.sides[0] + sides[0] - 1].into())
}
