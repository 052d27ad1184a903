//! What has been found of the graph, in each of the ways of reading it. Each is worked out only when it is asked for.

use super::Node;
use super::listing::PositionGraph;
use super::retrograde::{Labels, Remoteness};
use super::smith::{self, Smith};
use crate::search::{Convention, Position, Search, Searched, Trouble};
use crate::theory::Caches;
use crate::theory::loopy::{Graph, Loopy, Target};
use crate::theory::number::UBig;
use crate::theory::short::Player;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// About what the theory holds for each position while it finds a value.
const BYTES_PER_VALUED_NODE: usize = 128;

/// Whether the moves in a short position count towards remoteness. If not, only who wins it is asked.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    LoopyMoves,
    AllMoves,
}

#[derive(Default)]
struct Analysis {
    epoch: u64,
    listed: PositionGraph,
    /// For each way of counting, the labels of the leaves and of all the nodes.
    labels: [(Vec<[Remoteness; 2]>, Labels); 2],
    /// The heap that each leaf equals, if it does.
    heaps: Vec<Option<UBig>>,
    smith: smith::Values,
    values: FxHashMap<Node, Loopy>,
}

impl Search<'_> {
    /// Reads the analysis, with the position listed in it. Meanwhile it is out of its place, so an error drops it.
    fn analysed<T>(
        &mut self,
        position: &Position,
        read: impl Fn(&mut Self, &mut Analysis, Node) -> Searched<T>,
    ) -> Searched<T> {
        let place = self.solver().workspace(&"analysis", Mutex::<Option<Analysis>>::default);
        let kept = place.lock().take().filter(|kept| kept.epoch == self.context.epoch());
        let was_kept = kept.is_some();
        let mut analysis = kept.unwrap_or_else(|| Analysis { epoch: self.context.epoch(), ..Analysis::default() });
        // The rules may ask about positions too, and must not come round to this one.
        self.enter(position)?;
        let answer = self.deeper(|search| {
            let root = search
                .list_graph(&mut analysis.listed, position)
                .inspect_err(|_| search.listed = analysis.listed.graph.order())?;
            read(search, &mut analysis, root)
        });
        match answer {
            Ok(_) => *place.lock() = Some(analysis),
            // The fault may lie with a leaf that an earlier question listed.
            Err(Trouble::Inapplicable(..) | Trouble::Cycle(_) | Trouble::Rule(_)) if was_kept => {
                drop(analysis);
                self.return_from(position);
                return self.analysed(position, read);
            }
            Err(_) => return answer,
        }
        self.leave();
        answer
    }

    /// The remoteness of a loopy position for each player to move.
    pub fn labels(&mut self, position: &Position, counting: Counting) -> Searched<[Remoteness; 2]> {
        self.analysed(position, |search, Analysis { listed, labels, .. }, root| {
            let (of_leaves, labels) = &mut labels[counting as usize];
            for leaf in &listed.leaves[of_leaves.len()..] {
                of_leaves.push(match counting {
                    _ if leaf.is_loopy() => {
                        let value = search.loopy_value(leaf)?;
                        let (Caches { loopy: theory, .. }, engine) = search.context.theories();
                        theory.fates(engine, &value)?.map(Remoteness::least)
                    }
                    Counting::LoopyMoves => search.fates(leaf, Convention::Normal)?.map(Remoteness::least),
                    Counting::AllMoves => {
                        [search.short_remoteness(leaf, Player::Left)?, search.short_remoteness(leaf, Player::Right)?]
                    }
                });
            }
            labels.extend(&search.engine().budget, &listed.graph, of_leaves)?;
            Ok(labels.of(root))
        })
    }

    /// Smith's value of a loopy position that is no sum, if it is impartial.
    pub fn smith_of_part(&mut self, position: &Position) -> Searched<Option<Smith>> {
        self.analysed(position, |search, Analysis { listed, heaps, smith, .. }, root| {
            if !listed.graph.has_same_moves(root) {
                return Ok(None);
            }
            for leaf in &listed.leaves[heaps.len()..] {
                let value = if leaf.is_loopy() { None } else { Some(search.value(leaf)?) };
                heaps.push(value.and_then(|value| search.engine().as_nimber(value)));
            }
            Ok(smith.of(&search.engine().budget, &listed.graph, heaps, root)?)
        })
    }

    /// The value of a loopy position that is no sum.
    pub fn value_of_part(&mut self, position: &Position) -> Searched<Loopy> {
        self.analysed(position, |search, Analysis { listed, values, .. }, root| {
            let is_ready = |node| listed.graph.leaf(node).is_some() || values.contains_key(&node);
            let ready = |search: &mut Self, node| match listed.graph.leaf(node) {
                Some(leaf) => search.loopy_value(&listed.leaves[leaf]),
                None => Ok(values[&node].clone()),
            };
            if is_ready(root) {
                return ready(search, root);
            }
            let reach = listed.graph.reach(&search.engine().budget, root, is_ready)?;
            search.engine().budget.reserve(reach.nodes.len().saturating_mul(BYTES_PER_VALUED_NODE))?;
            let mut graph = Graph::default();
            for &node in &reach.nodes {
                let from = graph.add_node();
                for player in Player::BOTH {
                    for &option in listed.graph.options(node, player) {
                        search.engine().budget.tick()?;
                        match reach.place(option) {
                            Some(place) => graph.add_move(from, player, Target::Node(place)),
                            None => graph.add_move_to_value(from, player, ready(search, option)?),
                        }
                    }
                }
            }
            let (Caches { loopy: theory, .. }, engine) = search.context.theories();
            let value = theory.value(engine, &graph, 0)?;
            // How a side that is no stopper prints depends on the way to it, so no other value may build on one.
            values.extend(value.is_stopper_sided().then(|| (root, value.clone())));
            Ok(value)
        })
    }
}
