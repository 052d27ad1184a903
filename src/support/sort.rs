//! Sorting by a comparison that can fail, which the standard sorts cannot stop for.

use std::cmp::Ordering;

/// A stable merge sort. After an error the items are in no useful state.
pub fn try_sort<T: Clone, E>(
    items: &mut [T],
    compare: &mut impl FnMut(&T, &T) -> Result<Ordering, E>,
) -> Result<(), E> {
    if items.len() < 2 {
        return Ok(());
    }
    let middle = items.len() / 2;
    try_sort(&mut items[..middle], compare)?;
    try_sort(&mut items[middle..], compare)?;
    if compare(&items[middle - 1], &items[middle])?.is_le() {
        return Ok(());
    }
    let (mut written, mut next) = (0, middle);
    for item in Vec::from(&items[..middle]) {
        while next < items.len() && compare(&item, &items[next])?.is_gt() {
            items.swap(written, next);
            (written, next) = (written + 1, next + 1);
        }
        items[written] = item;
        written += 1;
    }
    Ok(())
}
