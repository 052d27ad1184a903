//! The kernel of Arc Kayles, and of Node Kayles on graphs that are large or long.
//!
//! A part is a connected graph, numbered breadth first from a vertex that stands out. So the same shape at another place, or the
//! other way round, mostly has the same spelling. Ties only cost a missed merge, since the whole graph is spelled.

use super::kernel::{Kernel, Sums, spelled};
use crate::platform::support::sort::sort_few_by_key;
use crate::search::boards::graph::Graph;
use crate::theory::short::Player;
use smallvec::SmallVec;

/// A spelling has a number of 16 bits for each vertex and each edge.
const MOST_VERTICES: usize = u16::MAX as usize - 1;
/// So many vertices that look alike are each tried as the first.
const MOST_STARTS: usize = 4;
const UNSEEN: u16 = u16::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GraphKayles {
    /// A move deletes a vertex and its neighbours.
    Node,
    /// A move deletes the two ends of an edge.
    Arc,
}

/// A graph from which some vertices are deleted, and room to work in.
#[derive(Default)]
struct Cutter {
    /// Where each vertex's neighbours start, and then where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<u16>,
    /// Zero for a vertex that is deleted.
    colours: Vec<u32>,
    next_colours: Vec<u32>,
    is_met: Vec<bool>,
    labels: Vec<u16>,
    members: Vec<u16>,
    order: Vec<u16>,
    spellings: [Vec<u16>; 2],
}

#[inline(always)]
fn mix(word: u32) -> u32 {
    (word ^ word >> 15).wrapping_mul(0x9e37_79b1).rotate_left(13) | 1
}

impl Cutter {
    fn new(order: usize, edges: impl Iterator<Item = [usize; 2]> + Clone) -> Cutter {
        let mut starts = vec![0u32; order + 1];
        edges.clone().flatten().for_each(|end| starts[end] += 1);
        (1..=order).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut neighbours = vec![0; starts[order] as usize];
        for [from, to] in edges.flat_map(|[a, b]| [[a, b], [b, a]]) {
            starts[from] -= 1;
            neighbours[starts[from] as usize] = to as u16;
        }
        let (colours, is_met, labels) = (vec![0; order], vec![false; order], vec![UNSEEN; order]);
        Cutter { starts, neighbours, next_colours: colours.clone(), colours, is_met, labels, ..Cutter::default() }
    }

    /// For each vertex in turn, how far back its earlier neighbours are, and then a zero.
    fn of_spelling(spelling: &[u8]) -> Cutter {
        let (mut edges, mut vertex) = (Vec::new(), 0);
        for back in spelling.as_chunks().0.iter().map(|&bytes| usize::from(u16::from_ne_bytes(bytes))) {
            if back == 0 { vertex += 1 } else { edges.push([vertex - back, vertex]) }
        }
        Cutter::new(vertex, edges.iter().copied())
    }

    #[inline(always)]
    fn around(&self, vertex: usize) -> &[u16] {
        &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Spells the part that has this vertex, as the second of the spellings.
    #[inline(always)]
    fn spell_from(&mut self, start: u16) {
        let (mut order, mut spelling) = (std::mem::take(&mut self.order), std::mem::take(&mut self.spellings[1]));
        order.clear();
        spelling.clear();
        order.push(start);
        self.labels[usize::from(start)] = 0;
        for label in 0..self.members.len() {
            let (vertex, known, written) = (usize::from(order[label]), order.len(), spelling.len());
            for &near in self.around(vertex).iter().filter(|&&near| self.colours[usize::from(near)] != 0) {
                match self.labels[usize::from(near)] {
                    UNSEEN => order.push(near),
                    earlier if usize::from(earlier) < label => spelling.push(label as u16 - earlier),
                    _ => {}
                }
            }
            sort_few_by_key(&mut order[known..], |&near| self.colours[usize::from(near)]);
            (known..order.len()).for_each(|label| self.labels[usize::from(order[label])] = label as u16);
            sort_few_by_key(&mut spelling[written..], |&back| back);
            spelling.push(0);
        }
        order.iter().for_each(|&vertex| self.labels[usize::from(vertex)] = UNSEEN);
        (self.order, self.spellings[1]) = (order, spelling);
    }

    /// Lists the parts that are left without these vertices.
    #[inline(always)]
    fn cut(&mut self, game: GraphKayles, deleted: &[u16], sums: &mut Sums<3>) {
        self.colours.fill(1);
        self.is_met.fill(false);
        deleted.iter().map(|&it| usize::from(it)).for_each(|it| (self.colours[it], self.is_met[it]) = (0, true));
        for _ in 0..3 {
            for vertex in 0..self.colours.len() {
                let own = self.colours[vertex];
                let sum = self
                    .around(vertex)
                    .iter()
                    .fold(own.rotate_left(7), |sum, &it| sum.wrapping_add(self.colours[usize::from(it)]));
                self.next_colours[vertex] = if own == 0 { 0 } else { mix(sum) };
            }
            std::mem::swap(&mut self.colours, &mut self.next_colours);
        }
        for first in 0..self.colours.len() {
            if std::mem::replace(&mut self.is_met[first], true) {
                continue;
            }
            self.members.clear();
            self.members.push(first as u16);
            // A vertex of least degree is mostly at an end.
            let (mut done, mut least, mut starts) = (0, u64::MAX, SmallVec::<[u16; MOST_STARTS]>::new());
            while let Some(&member) = self.members.get(done) {
                let (vertex, mut degree) = (usize::from(member), 0);
                for place in self.starts[vertex] as usize..self.starts[vertex + 1] as usize {
                    let near = self.neighbours[place];
                    degree += u64::from(self.colours[usize::from(near)] != 0);
                    if !std::mem::replace(&mut self.is_met[usize::from(near)], true) {
                        self.members.push(near);
                    }
                }
                let rank = degree << 32 | u64::from(self.colours[vertex]);
                if rank < least {
                    (least, starts) = (rank, SmallVec::new());
                }
                starts.extend((rank == least && starts.len() < MOST_STARTS).then_some(member));
                done += 1;
            }
            let size = self.members.len() as u32 / if game == GraphKayles::Arc { 2 } else { 1 };
            for (tried, &start) in starts.iter().enumerate() {
                self.spell_from(start);
                if tried == 0 || self.spellings[1] < self.spellings[0] {
                    self.spellings.swap(0, 1);
                }
            }
            if size > 0 {
                sums.spelled(bytemuck::cast_slice(&self.spellings[0]), size, 16 * size);
            }
        }
    }
}

impl GraphKayles {
    pub fn root(self, graph: &Graph) -> Option<Sums<3>> {
        let edges: Vec<_> = (graph.order() <= MOST_VERTICES).then(|| graph.edges().collect())?;
        Some(Sums::of(|sums| Cutter::new(graph.order(), edges.iter().copied()).cut(self, &[], sums)))
    }
}

impl Kernel<3> for GraphKayles {
    const IMPARTIAL: bool = true;
    const SMALL: u32 = 5;

    fn moves(&self, part: &[u64; 3], _: Player, _: bool, options: &mut Sums<3>) {
        let mut cutter = Cutter::of_spelling(options.spelling(part));
        for vertex in 0..cutter.colours.len() as u16 {
            let mut around = SmallVec::<[u16; 16]>::from_slice(cutter.around(vertex.into()));
            if *self == GraphKayles::Node {
                around.push(vertex);
                cutter.cut(*self, &around, options);
                options.end();
                continue;
            }
            for &other in around.iter().filter(|&&other| other < vertex) {
                cutter.cut(*self, &[vertex, other], options);
                options.end();
            }
        }
    }

    fn size(&self, part: &[u64; 3]) -> u32 {
        spelled::size(part)
    }
}
