//! Chomp: the Grundy values of all the bars that fit in one, in an array with no keys.

use crate::platform::budget::{Budget, Computed};
use crate::search::Solver;
use crate::theory::number::UBig;
use itertools::{EitherOrBoth, Itertools};
use parking_lot::Mutex;

/// A Grundy value is less than the number of squares, and is kept in 16 bits.
const MOST_SQUARES: usize = u16::MAX as usize;
const MOST_BARS: usize = 1 << 30;

/// A bar's place is its rank in dictionary order, which is a sum of one number for each row.
#[derive(Default)]
struct RankedValues {
    shape: Vec<usize>,
    /// For each row and width, the ways to go on from that row with a smaller width.
    before: Vec<Vec<usize>>,
    values: Vec<u16>,
}

impl RankedValues {
    /// With no values yet.
    fn laid_out(shape: Vec<usize>) -> RankedValues {
        let mut before = vec![Vec::<usize>::new(); shape.len()];
        for row in (0..shape.len()).rev() {
            let ways = |width: usize| before.get(row + 1).map_or(1, |next| next[(width + 1).min(next.len() - 1)]);
            let totals = (0..=shape[row]).scan(0usize, |total, width| {
                *total = total.saturating_add(ways(width));
                Some(*total)
            });
            before[row] = [0].into_iter().chain(totals).collect();
        }
        RankedValues { shape, before, values: Vec::new() }
    }

    fn bars(&self) -> usize {
        self.before.first().and_then(|first| first.last().copied()).unwrap_or(0)
    }

    fn is_affordable(&self) -> bool {
        self.bars() <= MOST_BARS && self.shape.iter().sum::<usize>() <= MOST_SQUARES
    }

    fn filled(mut self, budget: &Budget) -> Computed<RankedValues> {
        budget.reserve(2 * self.bars())?;
        let mut values = vec![0u16; self.bars()];
        // For each value, the last bar that had it among its options.
        let mut seen_by = vec![0u32; self.shape.iter().sum::<usize>() + 1];
        let (mut rows, mut height) = (vec![0; self.shape.len()], 1);
        for place in 1..values.len() {
            let can_grow = |&row: &usize| rows[row] < self.shape[row] && (row == 0 || rows[row] < rows[row - 1]);
            let grown = (0..rows.len().min(height + 1)).rev().find(can_grow).unwrap_or(0);
            rows[grown] += 1;
            rows[grown + 1..height.max(grown + 1)].fill(0);
            height = grown + 1;
            budget.spend(1 + rows[0] * height / 8)?;
            let mut reaching = height;
            for left in 0..rows[0] {
                while rows[reaching - 1] <= left {
                    reaching -= 1;
                }
                // A bite one row higher cuts one more row to this width. The poisoned square is not bitten.
                let mut option = place;
                for row in (usize::from(left == 0)..reaching).rev() {
                    option -= self.before[row][rows[row]] - self.before[row][left];
                    seen_by[usize::from(values[option])] = place as u32;
                }
            }
            values[place] = seen_by.iter().take_while(|&&bar| bar == place as u32).count() as u16;
        }
        self.values = values;
        Ok(self)
    }
}

/// The Grundy value of a bar with rows of these widths, or `None` if it has too many followers.
pub fn grundy(budget: &Budget, solver: &Solver, rows: &[usize]) -> Computed<Option<u64>> {
    if rows.iter().fold(0usize, |squares, &width| squares.saturating_add(width)) > MOST_SQUARES {
        return Ok(None);
    }
    // A bar is the same game as its transpose.
    let columns = |width: usize| (0..width).map(|column| rows.partition_point(|&row| row > column)).collect_vec();
    let turned = rows.first().filter(|&&width| width < rows.len()).map(|&width| columns(width));
    let rows = turned.as_deref().unwrap_or(rows);
    let tables = solver.lasting_workspace(&"Chomp", Mutex::<Vec<RankedValues>>::default);
    let mut tables = tables.lock();
    let holds = |outer: &[usize], inner: &[usize]| {
        inner.len() <= outer.len() && inner.iter().zip(outer).all(|(width, most)| width <= most)
    };
    if !tables.iter().any(|table| holds(&table.shape, rows)) {
        let own = RankedValues::laid_out(rows.into());
        if !own.is_affordable() {
            return Ok(None);
        }
        // A table that holds an earlier one too, with room to spare, serves a run of questions about similar bars.
        let wider = |pair: EitherOrBoth<&usize>| match pair {
            EitherOrBoth::Both(&new, &old) if new > old => new + new / 8,
            pair => pair.map_any(|&it| it, |&it| it).reduce(usize::max),
        };
        let joined = |table: &RankedValues| {
            let mut shape = rows.iter().zip_longest(&table.shape).map(wider).collect_vec();
            (1..shape.len()).rev().for_each(|row| shape[row - 1] = shape[row - 1].max(shape[row]));
            let most = 4 * own.bars().max(table.bars() / 2);
            Some(RankedValues::laid_out(shape)).filter(|both| both.is_affordable() && both.bars() <= most)
        };
        let grown = tables.iter().rev().find_map(joined).unwrap_or(own);
        tables.retain(|table| !holds(&grown.shape, &table.shape));
        super::make_room(&mut tables, RankedValues::bars, grown.bars());
        tables.push(grown.filled(budget)?);
    }
    let table = tables.iter().find(|table| holds(&table.shape, rows)).expect("one has been made");
    let place: usize = rows.iter().zip(&table.before).map(|(&width, before)| before[width]).sum();
    Ok(Some(table.values[place].into()))
}

/// Whether strategy stealing shows that the first player wins, as it does for a rectangle of more than one square.
pub fn is_stolen(rows: &[UBig]) -> bool {
    rows.iter().all_equal() && rows != [UBig::ONE]
}
