//! The games of the usual courses that are solved by binary digits: Moore's Nim, Staircase Nim, the Silver Dollar game, Welter's
//! game; and Euclid.

use crate::platform::budget::{Budget, Computed};
use crate::theory::number::UBig;
use dashu_base::BitTest;
use itertools::Itertools;

fn nim_sum<'a>(heaps: impl IntoIterator<Item = &'a UBig>) -> UBig {
    heaps.into_iter().fold(UBig::ZERO, |sum, heap| sum ^ heap)
}

/// How many of the heaps have each binary digit, from the lowest.
pub fn column_counts(budget: &Budget, heaps: &[UBig]) -> Computed<Vec<usize>> {
    let count = |bit| budget.spend(heaps.len()).map(|()| heaps.iter().filter(|heap| heap.bit(bit)).count());
    (0..heaps.iter().map(UBig::bit_len).max().unwrap_or(0)).map(count).collect()
}

/// Moore's theorem: the second player wins just if each binary column has a multiple of `most + 1` ones.
pub fn moore_is_loss(budget: &Budget, most: usize, heaps: &[UBig]) -> Computed<bool> {
    Ok(column_counts(budget, heaps)?.into_iter().all(|count| count % most.saturating_add(1) == 0))
}

/// The Grundy value where it is known: of a loss, of Nim, and with at most one heap more than a move may touch (Jenkyns and Mayberry).
pub fn moore_grundy(budget: &Budget, most: usize, heaps: &[UBig]) -> Computed<Option<UBig>> {
    let (heaps, total) =
        (heaps.iter().filter(|heap| !heap.is_zero()).cloned().collect_vec(), heaps.iter().sum::<UBig>());
    Ok(match heaps.iter().min() {
        _ if most == 1 => Some(nim_sum(&heaps)),
        Some(least) if heaps.len() - 1 == most => {
            let excess = &total - least * heaps.len();
            budget.spend(excess.bit_len() / 8)?;
            let triangle = &excess * (&excess + 1u8) / 2u8;
            Some(if *least <= triangle { total } else { (least - &triangle - 1u8) % (excess + 1u8) + triangle })
        }
        _ if heaps.len() <= most => Some(total),
        _ => moore_is_loss(budget, most, &heaps)?.then_some(UBig::ZERO),
    })
}

/// The options that are losses. They are made a column at a time, from the top: a heap that has been lowered may have any digit.
pub fn moore_winning_moves(budget: &Budget, most: usize, heaps: &[UBig]) -> Computed<Vec<Vec<UBig>>> {
    let (top, mut found) = (heaps.iter().map(UBig::bit_len).max().unwrap_or(0), Vec::new());
    // The heaps, the count of digits still to be chosen, and the ones so far in this column.
    let mut pending = vec![(heaps.to_vec(), top * heaps.len(), 0)];
    while let Some((mut after, open, ones)) = pending.pop() {
        budget.spend(16 * heaps.len() * (1 + top / 64))?;
        let Some(open) = open.checked_sub(1) else {
            budget.reserve_growth(found.len(), found.capacity(), 1, 256 * heaps.len())?;
            found.extend((after != heaps).then_some(after));
            continue;
        };
        let (bit, place) = (open / heaps.len(), open % heaps.len());
        let is_lowered = after[place] != heaps[place];
        for digit in [false, true].into_iter().filter(|&digit| is_lowered || !digit || heaps[place].bit(bit)) {
            if digit {
                after[place].set_bit(bit)
            } else {
                after[place].clear_bit(bit)
            }
            let (ones, lowered) = (ones + usize::from(digit), after.iter().zip(heaps).filter(|(a, b)| a != b).count());
            // The rest of the column must be able to bring it to a multiple.
            let free = (0..place).filter(|&other| after[other] != heaps[other]).count();
            let own = (0..place).filter(|&other| after[other] == heaps[other] && heaps[other].bit(bit)).count();
            let Some(spare) = most.checked_sub(lowered) else { continue };
            if (ones + own - own.min(spare)).next_multiple_of(most.saturating_add(1)) <= ones + own + free {
                pending.push((after.clone(), open, if place == 0 { 0 } else { ones }));
            }
        }
    }
    Ok(found)
}

/// Staircase Nim is Nim on the odd steps, since a move onto one can be undone by moving the same coins on.
pub fn staircase_grundy(steps: &[UBig]) -> UBig {
    nim_sum(steps.iter().step_by(2))
}

/// The moves to that value: the step, from 0, and how many coins leave it.
pub fn staircase_moves(steps: &[UBig], target: &UBig) -> Vec<(usize, UBig)> {
    let change = staircase_grundy(steps) ^ target;
    let moves = (0..steps.len()).step_by(2).map(|step| match (&steps[step], &steps[step] ^ &change) {
        (coins, wanted) if wanted < *coins => (step, coins - wanted),
        (coins, wanted) => (step + 1, wanted - coins),
    });
    moves.filter(|(step, count)| !count.is_zero() && steps.get(*step).is_some_and(|coins| count <= coins)).collect()
}

/// The empty cells before each coin, from the last. The Silver Dollar game is Staircase Nim on these.
pub fn gaps(cells: &[UBig]) -> Vec<UBig> {
    (0..cells.len())
        .rev()
        .map(|coin| if coin == 0 { cells[0].clone() } else { &cells[coin] - &cells[coin - 1] - 1u8 })
        .collect()
}

/// The terms of Welter's function, by Conway's mating method: the two coins that agree in the most low digits are mates, and
/// are worth one less than their nim sum; then so on with the rest. A coin that is left over is worth its cell.
pub fn welter_mates(budget: &Budget, cells: &[UBig]) -> Computed<Vec<(Vec<UBig>, UBig)>> {
    let (mut mates, mut groups) = (Vec::new(), vec![(cells.to_vec(), 0)]);
    // A group agrees below its digit, and all but one of it at most are mated within it.
    let mut single: Vec<Option<UBig>> = Vec::new();
    const JOIN: usize = usize::MAX;
    while let Some((mut group, bit)) = groups.pop() {
        budget.spend(4 * group.len() + 1)?;
        if bit == JOIN {
            let pair = single.split_off(single.len() - 2).into_iter().flatten().collect_vec();
            mates.extend((pair.len() == 2).then(|| (pair.clone(), nim_sum(&pair) - 1u8)));
            single.push(pair.into_iter().exactly_one().ok());
        } else if group.len() < 2 {
            single.push(group.pop());
        } else {
            let (ones, zeros) = group.into_iter().partition(|cell| cell.bit(bit));
            groups.extend([(Vec::new(), JOIN), (ones, bit + 1), (zeros, bit + 1)]);
        }
    }
    mates.extend(single.pop().flatten().map(|cell| (vec![cell.clone()], cell)));
    Ok(mates)
}

pub fn welter_grundy(budget: &Budget, cells: &[UBig]) -> Computed<UBig> {
    Ok(nim_sum(welter_mates(budget, cells)?.iter().map(|mates| &mates.1)))
}

/// The moves to that value, each a coin's place in the list and its new cell. Welter's function is animating: for each coin just one
/// cell gives the value, and its digits are found from the lowest.
pub fn welter_moves(budget: &Budget, cells: &[UBig], target: &UBig) -> Computed<Vec<(usize, UBig)>> {
    let (top, mut moves) = (cells.iter().map(UBig::bit_len).max().unwrap_or(0), Vec::new());
    for coin in 0..cells.len() {
        // A digit above all others keeps it off every coin meanwhile.
        let mut after = cells.to_vec();
        after[coin] = UBig::ONE << top;
        for bit in 0..top {
            if welter_grundy(budget, &after)?.bit(bit) != target.bit(bit) {
                after[coin].set_bit(bit);
            }
        }
        after[coin].clear_bit(top);
        if after[coin] < cells[coin] && !cells.contains(&after[coin]) && welter_grundy(budget, &after)? == *target {
            moves.push((coin, after.swap_remove(coin)));
        }
    }
    Ok(moves)
}

/// Nivasch's theorem: the value is `a/b - b/a` without its sign, rounded down.
pub fn euclid_grundy(a: &UBig, b: &UBig) -> UBig {
    let (small, large) = (a.min(b), a.max(b));
    (large * large - small * small) / (a * b)
}

/// What the larger may become in a move to that value. By that theorem, the quotient is then 0, or the value, or one more.
pub fn euclid_moves(small: &UBig, large: &UBig, target: &UBig) -> Vec<UBig> {
    let sizes =
        [UBig::ZERO, target.clone(), target + 1u8].into_iter().dedup().map(|quotient| quotient * small + large % small);
    sizes.filter(|size| !size.is_zero() && size < large && euclid_grundy(small, size) == *target).collect()
}
