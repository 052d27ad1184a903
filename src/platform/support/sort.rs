//! Small sorts. The standard ones cannot stop for an error, and each use of them compiles to some 10 KB.

use std::cmp::Ordering;
use std::convert::Infallible;

/// The items in order, by a stable sort.
pub fn sorted<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    let Ok(()) = try_sort(&mut items, &mut |a, b| Ok::<_, Infallible>(a.cmp(b)));
    items
}

/// A stable sort.
pub fn sort_by_key<T: Clone, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let Ok(()) = try_sort(items, &mut |a, b| Ok::<_, Infallible>(key(a).cmp(&key(b))));
}

/// A stable insertion sort, for the few dozen moves on a board.
#[inline]
pub fn sort_few_by_key<T: Copy, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    for next in 1..items.len() {
        let (item, mut place) = (items[next], next);
        while place > 0 && key(&item) < key(&items[place - 1]) {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_agrees_with_the_standard_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..70 {
            let items: Vec<_> = (0..length).map(|index| (random.u8(..9), index)).collect();
            let [mut standard, mut merged, mut inserted] = [0; 3].map(|_| items.clone());
            standard.sort_by_key(|item| item.0);
            sort_by_key(&mut merged, |item| item.0);
            sort_few_by_key(&mut inserted, |item| item.0);
            assert_eq!([&merged, &inserted, &sorted(items)], [&standard; 3]);
        }
    }
}
