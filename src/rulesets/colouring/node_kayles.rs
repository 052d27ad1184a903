//! The kernel of Node Kayles. Its parts are those of Snort in which both players may colour every vertex.

use super::Variant;
use super::masks::{CAPACITY, Masks, rights_of};
use crate::platform::support::bits::ones;
use crate::rulesets::kernel::{Kernel, Sums};
use crate::search::boards::graph::Graph;
use crate::theory::short::Player;
use itertools::Itertools;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NodeKayles(Masks);

impl NodeKayles {
    /// The kernel and the root for a graph, if its vertices fit in a word.
    pub fn start(graph: &Graph) -> Option<(NodeKayles, Sums<3>)> {
        let vertices = u64::MAX.unbounded_shr(CAPACITY.checked_sub(graph.order())? as u32);
        let (masks, root) = Masks::start(Variant::Snort, &graph.edges().collect_vec(), [vertices; 2]);
        Some((NodeKayles(masks), root))
    }
}

impl Kernel<3> for NodeKayles {
    const IMPARTIAL: bool = true;
    const SMALL: u32 = 5;

    fn moves(&self, part: &[u64; 3], _: Player, _: bool, options: &mut Sums<3>) {
        let [vertices, _] = rights_of(part);
        self.0.with_graph(part, |adjacent| {
            for taken in ones(vertices) {
                self.0.split(adjacent, [vertices & !adjacent[taken] & !(1 << taken); 2], options);
                options.end();
            }
        });
    }

    fn size(&self, part: &[u64; 3]) -> u32 {
        self.0.size(part)
    }
}
