//! Who wins a Hackenbush picture of up to 64 edges, whose parts are sets of its edges.

use super::Edge;
use crate::platform::support::bits::singletons;
use crate::platform::support::sort::sort_few_by_key;
use crate::rulesets::kernel::{Kernel, Sums};
use crate::theory::short::Player;
use smallvec::SmallVec;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cuts {
    /// For each edge, those that meet it above the ground.
    meeting: Vec<u64>,
    on_ground: u64,
    /// The blue edges, and the red ones.
    owned: [u64; 2],
}

impl Cuts {
    /// The kernel and the root, if the edges fit in a word.
    pub fn start(edges: &[Edge]) -> Option<(Cuts, Sums<1>)> {
        let those =
            |is_one: &dyn Fn(&Edge) -> bool| edges.iter().rev().fold(0, |set, edge| set << 1 | u64::from(is_one(edge)));
        (edges.len() <= 64).then(|| {
            let meeting =
                |edge: &Edge| those(&|other| other.ends.iter().any(|end| *end != 0 && edge.ends.contains(end)));
            let cuts = Cuts {
                meeting: edges.iter().map(meeting).collect(),
                on_ground: those(&|edge| edge.ends.contains(&0)),
                owned: Player::BOTH.map(|player| those(&|edge| edge.colour.owner() == Some(player))),
            };
            let root = Sums::of(|sums| cuts.add(&cuts.standing(those(&|_| true)), sums));
            (cuts, root)
        })
    }

    /// The parts of these edges that stand. They meet only at the ground.
    #[inline(always)]
    fn standing(&self, mut edges: u64) -> SmallVec<[u64; 4]> {
        let mut parts = SmallVec::new();
        while let Some(foot) = singletons(edges & self.on_ground).next() {
            let (mut part, mut pending) = (0, foot);
            while let Some(edge) = singletons(pending).next() {
                part |= edge;
                pending = (pending | self.meeting[edge.trailing_zeros() as usize]) & edges & !part;
            }
            edges ^= part;
            parts.push(part);
        }
        parts
    }

    /// How many more of the edges are Left's than Right's.
    fn lead(&self, edges: u64) -> i16 {
        (edges & self.owned[0]).count_ones() as i16 - (edges & self.owned[1]).count_ones() as i16
    }

    /// A part that is all one player's is a free move for each edge.
    #[inline(always)]
    fn add(&self, parts: &[u64], sums: &mut Sums<1>) {
        for &part in parts {
            match self.owned.iter().any(|own| part & !own == 0) {
                true => sums.whole(self.lead(part)),
                false => sums.part([part], false),
            }
        }
    }
}

impl Kernel<1> for Cuts {
    const SMALL: u32 = 8;

    #[inline(always)]
    fn moves(&self, &[part]: &[u64; 1], player: Player, ranked: bool, options: &mut Sums<1>) {
        let theirs = self.owned[player.opponent() as usize];
        let mut cuts = SmallVec::<[(i32, u64); 64]>::new();
        let touching =
            |edge: u64, edges: u64| (self.meeting[edge.trailing_zeros() as usize] & edges).count_ones() as i32;
        for cut in singletons(part & !theirs) {
            if !ranked {
                cuts.push((0, cut));
                continue;
            }
            // Good cuts bring down the opponent's edges, or weaken them, and spare the mover's hold on the ground.
            let lead = i32::from(self.lead(self.standing(part ^ cut).iter().sum()));
            let lead = if player == Player::Left { lead } else { -lead };
            let is_spare = cut & self.owned[player as usize] != 0;
            let cost = 6 * i32::from(cut & self.on_ground != 0 && is_spare) + touching(cut, part & !theirs);
            cuts.push((cost - touching(cut, part & theirs) - 8 * lead, cut));
        }
        sort_few_by_key(&mut cuts, |&(rank, _)| rank);
        for &(_, cut) in &cuts {
            self.add(&self.standing(part ^ cut), options);
            options.end();
        }
    }

    fn size(&self, [part]: &[u64; 1]) -> u32 {
        part.count_ones()
    }
}
