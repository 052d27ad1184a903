//! A position as the solver has it: a bit for each string that is left, where no coin is free.

use super::chains::{Ends, GROUND, incidence};
use crate::platform::budget::{Computed, Halt};
use crate::platform::support::bits::ones;
use crate::platform::support::sort::sorted;
use crate::search::boards::graph::connected_groups;
use itertools::Itertools;
use smallvec::SmallVec;

pub const MOST_STRINGS: usize = 64;
/// The table has a byte for a count of coins.
const MOST_COINS: usize = 254;

/// The strings that a game starts with, and up to seven ways to renumber their ends that change nothing.
#[derive(PartialEq, Eq, Hash)]
pub struct Layout {
    pub strings: Vec<Ends>,
    pub symmetries: Vec<Vec<usize>>,
}

/// A position under each symmetry.
pub type Images = [u64; 8];

/// Strings with the same ends are neighbours here, and the last of them is always cut first.
#[derive(PartialEq, Eq, Hash)]
pub struct Net {
    /// Each string's ends as they were given, and how many coins it stands for besides.
    strings: Vec<(Ends, u8)>,
    ends: Vec<Ends>,
    /// For each coin, from 1.
    incident: Vec<u64>,
    weighted: u64,
    /// The strings that are like the one before.
    twins: u64,
    images: Vec<Images>,
    /// For each string, the more the further it is from the ground.
    depths: Vec<u8>,
}

/// A move, with all the captures that follow it.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub strings: u64,
    /// What the opponent is given, and what it costs to decline the last of that. Zero if it cannot be declined.
    pub coins: i32,
    pub price: i32,
}

#[inline(always)]
fn without_lowest(bits: u64) -> u64 {
    bits & bits.wrapping_sub(1)
}

#[inline(always)]
fn are_two(bits: u64) -> bool {
    without_lowest(bits) != 0 && without_lowest(without_lowest(bits)) == 0
}

fn tidy([a, b]: Ends) -> Ends {
    if a == b { [GROUND, b] } else { [a.min(b), a.max(b)] }
}

impl Net {
    fn new(strings: impl Iterator<Item = (Ends, u8)>, symmetries: &[Vec<usize>]) -> Net {
        let strings = sorted(strings.map(|(ends, coins)| (tidy(ends), coins)));
        let (ends, at) = incidence(&strings.iter().map(|string| string.0).collect_vec());
        let bits = |chosen: &mut dyn Iterator<Item = usize>| chosen.fold(0, |all, string| all | 1u64 << string);
        let first = |string: (Ends, u8)| strings.partition_point(|other| *other < string);
        let image = |place: usize, way: usize| {
            let (ends, coins) = strings[place];
            let moved = symmetries.get(way).map_or(ends, |renumbered| tidy(ends.map(|end| renumbered[end])));
            1 << (first((moved, coins)) + place - first(strings[place]))
        };
        let mut distances = vec![u8::MAX / 2; at.len()];
        distances[GROUND] = 0;
        for _ in &at {
            for &[a, b] in &ends {
                (distances[a], distances[b]) = (distances[a].min(distances[b] + 1), distances[b].min(distances[a] + 1));
            }
        }
        Net {
            incident: at.iter().map(|own| bits(&mut own.iter().copied())).collect(),
            weighted: bits(&mut strings.iter().positions(|string| string.1 > 0)),
            twins: bits(&mut (1..strings.len()).filter(|&place| strings[place - 1] == strings[place])),
            images: (0..strings.len()).map(|place| std::array::from_fn(|way| image(place, way))).collect(),
            depths: ends.iter().map(|&[a, b]| distances[a] + distances[b]).collect(),
            ends,
            strings,
        }
    }

    pub fn whole(layout: &Layout) -> Net {
        Net::new(layout.strings.iter().map(|&ends| (ends, 0)), &layout.symmetries)
    }

    /// The net in which one string stands for a whole chain, or two for one that comes back to its start.
    pub fn of_chains(strings: &[Ends]) -> Computed<Net> {
        let (ends, mut at) = incidence(strings);
        if at.len() > MOST_COINS + 1 {
            return Err(Halt::TooManyChains);
        }
        let mut chains = ends.into_iter().map(|ends| Some((ends, 0u8))).collect_vec();
        for coin in 1..at.len() {
            if let [kept, gone] = at[coin][..]
                && let (Some((a, before)), Some((b, after))) = (chains[kept], chains[gone])
                && let [from, to] = [a[0] + a[1] - coin, b[0] + b[1] - coin]
                && (from != to || from == GROUND)
            {
                (chains[kept], chains[gone]) = (Some(([from, to], before + 1 + after)), None);
                at[to].iter_mut().filter(|string| **string == gone).for_each(|string| *string = kept);
            }
        }
        if chains.iter().flatten().count() > MOST_STRINGS {
            return Err(Halt::TooManyChains);
        }
        Ok(Net::new(chains.into_iter().flatten(), &[]))
    }

    pub fn len(&self) -> usize {
        self.strings.len()
    }

    pub fn all(&self) -> u64 {
        u64::MAX.unbounded_shr((MOST_STRINGS - self.len()) as u32)
    }

    /// For some of the strings of its layout.
    pub fn mask_of(&self, strings: &[Ends]) -> u64 {
        strings.iter().fold(0, |mask, &ends| {
            let first = self.strings.partition_point(|other| other.0 < tidy(ends));
            mask | 1 << (first as u32 + (mask >> first).trailing_ones().min(self.twins_after(first)))
        })
    }

    fn twins_after(&self, string: usize) -> u32 {
        (self.twins >> string >> 1).trailing_ones()
    }

    fn weight(&self, strings: u64) -> i32 {
        ones(strings & self.weighted).map(|string| i32::from(self.strings[string].1)).sum()
    }

    pub fn coins(&self, mask: u64) -> i32 {
        self.weight(mask) + self.incident.iter().filter(|&own| own & mask != 0).count() as i32
    }

    /// The images without some strings that they have, or with some that they lack.
    #[inline(always)]
    pub fn toggled(&self, images: &Images, strings: u64) -> Images {
        ones(strings).fold(*images, |images, string| std::array::from_fn(|way| images[way] ^ self.images[string][way]))
    }

    pub fn depth(&self, string: usize) -> u8 {
        self.depths[string]
    }

    /// The groups of strings that coins connect.
    pub fn parts(&self, mask: u64) -> Vec<u64> {
        let near =
            |string: usize| ones((self.incident[self.ends[string][0]] | self.incident[self.ends[string][1]]) & mask);
        let groups = connected_groups(vec![true; self.len()], ones(mask), near);
        groups.iter().map(|group| group.iter().fold(0, |part, string| part | 1 << string)).collect()
    }

    /// Adds to the chain from one of its ends, through coins with two strings, and gives where that stops.
    #[inline]
    fn extend(&self, mask: u64, chain: &mut Cut, mut end: usize) -> usize {
        while are_two(self.incident[end] & mask) {
            chain.coins += 1;
            let next = self.incident[end] & mask & !chain.strings;
            if next == 0 {
                break;
            }
            let [a, b] = self.ends[next.trailing_zeros() as usize];
            (chain.strings, end) = (chain.strings | next, a + b - end);
        }
        end
    }

    /// The move that cuts a string, the strings of its chain, and whether it is a loop or runs from the ground to the ground.
    #[inline]
    fn chain(&self, mask: u64, string: usize) -> (Cut, u64, bool) {
        let (mut chain, [a, b]) = (Cut { strings: 1 << string, ..Cut::default() }, self.ends[string]);
        let first = self.extend(mask, &mut chain, a);
        let is_loop = are_two(self.incident[first] & mask);
        let last = if is_loop { first } else { self.extend(mask, &mut chain, b) };
        let (own, tail) = (chain.strings, self.incident[first] & mask & !chain.strings);
        // A chain that comes back to a coin with one other string frees that coin too.
        let has_tail = first == last && tail.is_power_of_two();
        if has_tail {
            let [a, b] = self.ends[tail.trailing_zeros() as usize];
            (chain.strings, chain.coins) = (chain.strings | tail, chain.coins + 1);
            self.extend(mask, &mut chain, a + b - first);
        }
        chain.coins += self.weight(chain.strings);
        // Two coins are given by the hard-hearted handout, which cuts between them.
        chain.price = match chain.coins {
            4.. if is_loop => 4,
            3.. if !is_loop => 2,
            _ => 2 * i32::from(has_tail),
        };
        (chain, own, is_loop || first == GROUND && last == GROUND)
    }

    /// One move for each chain. Of long chains that stand alone only the shortest need be opened, and
    /// so for loops (Buzzard and Ciere, *Playing simple loony dots-and-boxes endgames optimally*).
    #[inline]
    pub fn cuts(&self, mask: u64, cuts: &mut SmallVec<[Cut; 40]>) {
        let linked = self
            .incident
            .iter()
            .map(|own| own & mask)
            .fold(self.weighted, |all, own| if are_two(own) { all | own } else { all });
        let lasts = mask & !((mask & self.twins) >> 1);
        cuts.extend(ones(lasts & !linked).map(|string| Cut { strings: 1 << string, ..Cut::default() }));
        let (mut rest, mut shortest) = (lasts & linked, [None::<Cut>; 2]);
        while rest != 0 {
            let string = rest.trailing_zeros() as usize;
            let (chain, own, stands_alone) = self.chain(mask, string);
            rest &= !own;
            match &mut shortest[usize::from(chain.price == 4)] {
                least if stands_alone && chain.price > 0 => {
                    *least = least.filter(|it| it.coins <= chain.coins).or(Some(chain))
                }
                _ => cuts.push(chain),
            }
        }
        cuts.extend(shortest.into_iter().flatten());
    }
}
