use super::Forms;
use crate::eval::pure::light::Heap;
use crate::eval::pure::light::Light::{self, Integer};
use crate::number::nimber;

pub const FORMS: Forms = &[
    ("min", |heap, given| extreme(heap, given, i64::min)),
    ("max", |heap, given| extreme(heap, given, i64::max)),
    ("sum", sum),
    ("mex", mex),
    ("nim_sum", |heap, given| {
        let xor = |total: i64, item: &Light| item.as_integer().filter(|&n| n >= 0).map(|n| total ^ n);
        spread(heap, given)?.iter().try_fold(0, xor).map(Integer)
    }),
    ("abs", |_, given| of_one(given, i64::checked_abs)),
    ("floor", |_, given| of_one(given, Some)),
    ("ceil", |_, given| of_one(given, Some)),
    ("isqrt", |_, given| of_one(given, i64::checked_isqrt)),
    ("bit_count", |_, given| of_one(given, |n| (n >= 0).then(|| n.count_ones().into()))),
    ("bit_length", |_, given| of_one(given, |n| (n >= 0).then(|| (i64::BITS - n.leading_zeros()).into()))),
    ("bit_and", |_, given| of_two(given, |a, b| Some(a & b))),
    ("bit_or", |_, given| of_two(given, |a, b| Some(a | b))),
    ("shift", |_, given| {
        of_two(given, |n, by| match by {
            ..0 => Some(n >> by.unsigned_abs().min(63)),
            0..63 => n.checked_mul(1 << by),
            _ => None,
        })
    }),
    ("gcd", |_, given| {
        of_two(given, |mut a, mut b| {
            while b != 0 {
                (a, b) = (b, a.checked_rem(b)?);
            }
            a.checked_abs()
        })
    }),
];

#[inline]
fn of_one(given: &[Light], function: impl Fn(i64) -> Option<i64>) -> Option<Light> {
    if let [Integer(n)] = *given { function(n).map(Integer) } else { None }
}

#[inline]
fn of_two(given: &[Light], function: impl Fn(i64, i64) -> Option<i64>) -> Option<Light> {
    if let [Integer(a), Integer(b)] = *given { function(a, b).map(Integer) } else { None }
}

/// Several values, or the members of one collection.
#[inline]
fn spread<'a>(heap: &'a mut Heap, given: &'a [Light]) -> Option<&'a [Light]> {
    if let [only] = *given { heap.members(only).map(|members| heap.get(members)) } else { Some(given) }
}

#[inline]
fn extreme(heap: &mut Heap, given: &[Light], better: impl Fn(i64, i64) -> i64) -> Option<Light> {
    if let [Integer(a), Integer(b)] = *given {
        return Some(Integer(better(a, b)));
    }
    let (first, rest) = spread(heap, given)?.split_first()?;
    rest.iter().try_fold(first.as_integer()?, |best, item| Some(better(best, item.as_integer()?))).map(Integer)
}

fn sum(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    match spread(heap, given)? {
        &[only @ Light::Position(_)] => Some(only),
        items if items.iter().any(|item| item.is_position()) => {
            let items = smallvec::SmallVec::<[Light; 8]>::from_slice(items);
            heap.sum_of(&items)
        }
        items => items.iter().try_fold(0i64, |total, item| total.checked_add(item.as_integer()?)).map(Integer),
    }
}

fn mex(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let size = |item: &Light| match *item {
        Integer(n) => u64::try_from(n).ok(),
        Light::Nimber(star) => Some(star),
        _ => None,
    };
    let items = spread(heap, given)?;
    let small = items.iter().try_fold(0, |seen: u64, item| size(item).map(|n| seen | u64::from(n < 64) << (n % 64)))?;
    let least = match small {
        u64::MAX => nimber::mex(items.iter().map(|item| size(item).unwrap_or_default())),
        _ => small.trailing_ones().into(),
    };
    Some(Integer(least as i64))
}
