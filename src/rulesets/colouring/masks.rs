//! Col and Snort on bit masks.
//!
//! A small part is a graph of its own, relabelled so that isomorphic parts mostly coincide: two words of edges, and
//! one with the vertices that each player may colour. A larger one is those two sets in the starting graph, and a flag;
//! or, if it is a path numbered along its length, the two sets shifted down so that its translates coincide.

use super::Variant;
use crate::platform::support::bits::ones;
use crate::rulesets::kernel::{Kernel, Sums};
use crate::theory::short::Player;

pub const CAPACITY: usize = 64;
/// The most vertices in a relabelled part.
const RELABELLED: usize = 16;
const LARGE: u64 = u64::MAX;
const PATH: u64 = LARGE - 1;

/// A vertex's neighbours in the path through all vertices in order.
fn beside(vertex: usize) -> u64 {
    (1 << vertex) << 1 | (1 << vertex) >> 1
}

/// The vertices that Left and Right may colour.
type Rights = [u64; 2];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Masks {
    variant: Variant,
    /// Each vertex's neighbours in the starting graph. Empty if no part needs it, so that such graphs share tables.
    start: Vec<u64>,
}

impl Masks {
    pub fn start(variant: Variant, edges: &[[usize; 2]], rights: Rights) -> (Masks, Sums<3>) {
        let mut adjacent = vec![0; CAPACITY];
        for &[a, b] in edges {
            adjacent[a] |= 1 << b;
            adjacent[b] |= 1 << a;
        }
        let order = (rights[0] | rights[1]).count_ones() as usize;
        let is_shared = order <= RELABELLED || edges.iter().all(|&[a, b]| a.abs_diff(b) == 1);
        let masks = Masks { variant, start: if is_shared { Vec::new() } else { adjacent.clone() } };
        let root = Sums::of(|sums| masks.split(&adjacent, rights, sums));
        (masks, root)
    }

    /// Lists the components, leaving out vertices that nobody may colour and edges that can bar no move.
    pub fn split(&self, adjacent: &[u64], rights: Rights, sums: &mut Sums<3>) {
        let barred = Player::BOTH.map(|player| rights[self.variant.barred_by(player) as usize]);
        let (mut unseen, mut live) = (rights[0] | rights[1], [0; CAPACITY]);
        while unseen != 0 {
            let mut pending = 1 << unseen.trailing_zeros();
            let mut part = 0;
            while pending != 0 {
                let vertex = u64::trailing_zeros(pending) as usize;
                let reach = |side: usize| barred[side] & (rights[side] >> vertex & 1).wrapping_neg();
                live[vertex] = adjacent[vertex] & (reach(0) | reach(1));
                part |= 1 << vertex;
                pending = (pending | live[vertex]) & !part;
            }
            unseen &= !part;
            let [left, right] = rights.map(|own| own & part);
            match part.count_ones() as usize {
                1 if left != right => sums.whole(if left == 0 { -1 } else { 1 }),
                1 => sums.part([0, 0, 1 << RELABELLED | 1], false),
                ..=RELABELLED => {
                    let (part, negated) = relabelled(&live, [left, right]);
                    sums.part(part, negated);
                }
                _ => {
                    let is_path = ones(part).all(|vertex| live[vertex] & !beside(vertex) == 0);
                    let (shift, flag) = if is_path { (part.trailing_zeros(), PATH) } else { (0, LARGE) };
                    sums.part([left.max(right) >> shift, left.min(right) >> shift, flag], left < right);
                }
            }
        }
    }

    /// The player's moves, less those that another is at least as good as by a copying strategy.
    fn undominated(&self, adjacent: &[u64], own: u64, other: u64) -> u64 {
        let around = |vertex: usize| adjacent[vertex] | 1 << vertex;
        let mut kept = own;
        for worse in ones(own) {
            let mut rivals = kept & !(1 << worse);
            let is_dominated = match self.variant {
                // A rival takes from the opponent all that this move would, which stays behind as a free move.
                Variant::Snort => {
                    ones(around(worse) & other).for_each(|taken| rivals &= around(taken));
                    rivals != 0
                }
                // A rival costs the mover no more, and leaves the opponent no better a vertex.
                Variant::Col => {
                    let is_shared = other >> worse & 1 == 1;
                    let (rivals, counted) = if is_shared { (rivals & other, own | other) } else { (rivals, own) };
                    ones(rivals & adjacent[worse]).any(|rival| around(rival) & counted & !around(worse) == 0)
                }
            };
            kept &= !(u64::from(is_dominated) << worse);
        }
        kept
    }
}

/// A small part in its normal form, and whether that has the colours swapped.
fn relabelled(live: &[u64; CAPACITY], [left, right]: Rights) -> ([u64; 3], bool) {
    let weight = |only: u64| ones(only).map(|vertex| 64 + live[vertex].count_ones().pow(2)).sum::<u32>();
    let (plain, swapped) = (|| (packed(live, [left, right]), false), || (packed(live, [right, left]), true));
    match weight(left & !right).cmp(&weight(right & !left)) {
        std::cmp::Ordering::Less => swapped(),
        std::cmp::Ordering::Equal if left != right => plain().min(swapped()),
        _ => plain(),
    }
}

/// Orders the vertices by a hash of their surroundings. Ties only cost a missed merge, since the whole graph is kept.
fn packed(live: &[u64; CAPACITY], [left, right]: Rights) -> [u64; 3] {
    let mix = |word: u32| (word ^ word >> 15).wrapping_mul(0x9E37_79B1).rotate_left(13);
    let (part, mut hashes) = (left | right, [0u32; CAPACITY]);
    for vertex in ones(part) {
        let tint = (left >> vertex & 1) << 1 | right >> vertex & 1;
        hashes[vertex] = mix(live[vertex].count_ones() << 2 | tint as u32);
    }
    let (mut order, count) = ([0u32; RELABELLED], part.count_ones() as usize);
    let order = &mut order[..count];
    for _ in 0..2 {
        for (slot, vertex) in order.iter_mut().zip(ones(part)) {
            let around =
                ones(live[vertex]).fold(hashes[vertex].rotate_left(7), |sum, near| sum.wrapping_add(hashes[near]));
            *slot = mix(around) << 6 | vertex as u32;
        }
        order.iter().for_each(|&slot| hashes[slot as usize % CAPACITY] = mix(slot >> 6));
    }
    order.sort_unstable();
    let (mut labels, mut placed, mut edges, mut rights) = ([0u16; CAPACITY], 0, 0u128, 0);
    for (label, slot) in order.iter().enumerate() {
        let vertex = *slot as usize % CAPACITY;
        let row = ones(live[vertex] & placed).fold(0, |row, near| row | labels[near]);
        edges |= u128::from(row) << row_start(label);
        rights |= ((left >> vertex & 1) | (right >> vertex & 1) << RELABELLED) << label;
        labels[vertex] = 1 << label;
        placed |= 1 << vertex;
    }
    [edges as u64, (edges >> 64) as u64, rights]
}

/// Where a vertex's edges to earlier vertices start in the triangle of all edges.
fn row_start(label: usize) -> usize {
    (label * label - label) / 2
}

pub fn rights_of(part: &[u64; 3]) -> Rights {
    if part[2] >= PATH { [part[0], part[1]] } else { [part[2] % (1 << RELABELLED), part[2] >> RELABELLED] }
}

impl Masks {
    /// Does some work with the neighbours of each of a part's vertices.
    #[inline(always)]
    pub fn with_graph(&self, part: &[u64; 3], work: impl FnOnce(&[u64])) {
        let (rights, mut unpacked) = (rights_of(part), [0; RELABELLED]);
        let path: [u64; CAPACITY];
        work(if part[2] == LARGE {
            &self.start[..]
        } else if part[2] == PATH {
            path = std::array::from_fn(beside);
            &path
        } else {
            let edges = u128::from(part[1]) << 64 | u128::from(part[0]);
            for vertex in ones(rights[0] | rights[1]) {
                unpacked[vertex] = (edges >> row_start(vertex)) as u64 % (1 << vertex);
                ones(unpacked[vertex]).for_each(|near| unpacked[near] |= 1 << vertex);
            }
            &unpacked
        })
    }

    #[inline(always)]
    fn list_options(&self, adjacent: &[u64], rights: Rights, player: Player, options: &mut Sums<3>) {
        let (own, other) = (rights[player as usize], rights[player.opponent() as usize]);
        let after = |vertex: usize| {
            let mut after = rights.map(|set| set & !(1 << vertex));
            after[self.variant.barred_by(player) as usize] &= !adjacent[vertex];
            after
        };
        let mut choices: smallvec::SmallVec<[Rights; 32]> =
            ones(self.undominated(adjacent, own, other)).map(after).collect();
        choices.sort_unstable_by_key(|after| {
            after[player.opponent() as usize].count_ones() + (!after[player as usize]).count_ones()
        });
        for after in choices {
            self.split(adjacent, after, options);
            options.end();
        }
    }
}

impl Kernel<3> for Masks {
    const SMALL: u32 = 9;

    fn moves(&self, part: &[u64; 3], player: Player, _: bool, options: &mut Sums<3>) {
        self.with_graph(part, |adjacent| self.list_options(adjacent, rights_of(part), player, options));
    }

    fn size(&self, part: &[u64; 3]) -> u32 {
        let [left, right] = rights_of(part);
        (left | right).count_ones()
    }
}
