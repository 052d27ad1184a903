//! The shape of a position: its free coins, its parts, and its chains and loops.

use crate::search::boards::graph::connected_groups;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub type Ends = [usize; 2];
pub const GROUND: usize = 0;

/// The strings with their coins numbered from 1, and the strings at each. One from a coin to itself is as one to the ground.
pub(super) fn incidence(strings: &[Ends]) -> (Vec<Ends>, Vec<Vec<usize>>) {
    let (mut numbers, mut at, mut numbered) = (FxHashMap::from_iter([(GROUND, GROUND)]), vec![Vec::new()], Vec::new());
    for (string, &[a, b]) in strings.iter().enumerate() {
        let ends = [if a == b { GROUND } else { a }, b].map(|end| {
            *numbers.entry(end).or_insert_with(|| {
                at.push(Vec::new());
                at.len() - 1
            })
        });
        ends.into_iter().filter(|&end| end != GROUND).for_each(|coin| at[coin].push(string));
        numbered.push(ends);
    }
    (numbered, at)
}

/// What comes of taking every coin that is free, and each that this frees.
pub struct Captures {
    pub coins: i64,
    /// The fewest of them that must be left to the opponent for it to be the opponent who moves next in the rest: 2 at the end
    /// of a chain, or 4 in a loop. That is *double-dealing*, and a position in which it can be done is *loony*.
    pub price: Option<i64>,
    pub rest: Vec<Ends>,
}

impl Captures {
    pub fn of(strings: &[Ends]) -> Captures {
        let (ends, at) = incidence(strings);
        let (mut degrees, mut is_cut) = (at.iter().map(Vec::len).collect_vec(), vec![false; ends.len()]);
        // The longest row of coins that have been taken, up to each coin or the ground.
        let (mut rows, mut has_loop) = (vec![0usize; at.len()], false);
        let mut free = degrees.iter().positions(|&degree| degree == 1).collect_vec();
        while let Some(coin) = free.pop() {
            let Some(&string) = at[coin].iter().find(|&&string| !is_cut[string]) else { continue };
            let (next, row) = (ends[string][0] + ends[string][1] - coin, rows[coin] + 1);
            has_loop |= next != GROUND && rows[next] + row >= 3;
            (is_cut[string], degrees[coin], rows[next]) = (true, 0, rows[next].max(row));
            degrees[next] = degrees[next].saturating_sub(1);
            free.extend((degrees[next] == 1).then_some(next));
        }
        let has_chain = (0..at.len()).any(|end| rows[end] >= 2 && (end == GROUND || degrees[end] > 0));
        Captures {
            coins: degrees[1..].iter().filter(|&&degree| degree == 0).count() as i64,
            price: has_chain.then_some(2).or(has_loop.then_some(4)),
            rest: strings.iter().zip(is_cut).filter(|(_, is_cut)| !is_cut).map(|(ends, _)| *ends).collect(),
        }
    }

    /// The mover's margin, given that of whoever starts the rest.
    pub fn taking_all(&self, rest: i64) -> i64 {
        self.coins + rest
    }

    pub fn declining(&self, rest: i64) -> Option<i64> {
        self.price.map(|price| self.coins - 2 * price - rest)
    }
}

/// The groups of strings that coins connect.
pub fn components(strings: &[Ends]) -> Vec<Vec<Ends>> {
    let (ends, at) = incidence(strings);
    let near = |string: usize| ends[string].into_iter().flat_map(|end| at[end].iter().copied());
    let groups = connected_groups(vec![true; ends.len()], 0..ends.len(), near);
    groups.iter().map(|group| group.iter().map(|&string| strings[string]).collect()).collect()
}

/// Each part's number of coins and whether it is a loop, if all are chains from the ground to the ground, or loops.
pub fn chains_and_loops(strings: &[Ends]) -> Option<Vec<(usize, bool)>> {
    let shape = |part: &Vec<Ends>| {
        let coins = &incidence(part).1[1..];
        coins.iter().all(|own| own.len() == 2).then_some((coins.len(), coins.len() == part.len()))
    };
    components(strings).iter().map(shape).collect()
}
