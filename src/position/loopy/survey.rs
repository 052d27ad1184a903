//! What has been found of the atlas, in each of the ways of reading it. Each is worked out only when it is asked for.

use super::retrograde::{Labels, Remoteness};
use super::smith::{self, Smith};
use super::{Atlas, Node};
use crate::number::UBig;
use crate::position::{Convention, Position, Search, Searched, Trouble};
use crate::theory::loopy::{Graph, Loopy, Target};
use crate::theory::short::Player;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// About what the theory holds for each position while it finds a value.
const BYTES_PER_VALUED_NODE: usize = 128;

/// Whether the moves in a short position count towards remoteness. If not, only who wins it is asked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counting {
    LoopyMoves,
    AllMoves,
}

#[derive(Default)]
struct Survey {
    epoch: u32,
    atlas: Atlas,
    /// For each way of counting, the labels of the leaves and of all the nodes.
    labels: [(Vec<[Remoteness; 2]>, Labels); 2],
    /// The heap that each leaf equals, if it does.
    heaps: Vec<Option<UBig>>,
    smith: smith::Values,
    values: FxHashMap<Node, Loopy>,
}

impl Search<'_> {
    /// Reads the survey, with the position listed in it. Meanwhile it is out of its place, so an error drops it.
    fn surveyed<T>(
        &mut self,
        position: &Position,
        read: impl Fn(&mut Self, &mut Survey, Node) -> Searched<T>,
    ) -> Searched<T> {
        let place = self.solver().workspace(&"survey", Mutex::<Option<Survey>>::default);
        let kept = place.lock().take().filter(|kept| kept.epoch == self.epoch);
        let was_kept = kept.is_some();
        let mut survey = kept.unwrap_or_else(|| Survey { epoch: self.epoch, ..Survey::default() });
        // The rules may ask about positions too, and must not come round to this one.
        self.enter(position)?;
        let answer = self.deeper(|search| {
            let root = search
                .chart(&mut survey.atlas, position)
                .inspect_err(|_| search.listed = survey.atlas.graph.size()[0])?;
            read(search, &mut survey, root)
        });
        match answer {
            Ok(_) => *place.lock() = Some(survey),
            // The fault may lie with a leaf that an earlier question listed.
            Err(Trouble::Inapplicable(..) | Trouble::Cycle(_) | Trouble::Rule(_)) if was_kept => {
                drop(survey);
                self.return_from(position);
                return self.surveyed(position, read);
            }
            Err(_) => return answer,
        }
        self.leave();
        answer
    }

    /// The remoteness of a loopy position for each player to move.
    pub(super) fn labels(&mut self, position: &Position, counting: Counting) -> Searched<[Remoteness; 2]> {
        self.surveyed(position, |search, Survey { atlas, labels, .. }, root| {
            let (of_leaves, labels) = &mut labels[counting as usize];
            for leaf in &atlas.leaves[of_leaves.len()..] {
                of_leaves.push(match counting {
                    _ if leaf.is_loopy() => {
                        let value = search.loopy_value(leaf)?;
                        let (theory, engine) = search.context.loopy_theory();
                        theory.fates(engine, &value)?.map(Remoteness::least)
                    }
                    Counting::LoopyMoves => search.fates(leaf, Convention::Normal)?.map(Remoteness::least),
                    Counting::AllMoves => {
                        [search.short_remoteness(leaf, Player::Left)?, search.short_remoteness(leaf, Player::Right)?]
                    }
                });
            }
            labels.extend(&search.engine().budget, &atlas.graph, of_leaves)?;
            Ok(labels.of(root))
        })
    }

    /// Smith's value of a loopy position that is no sum, if it is impartial.
    pub(super) fn smith_of_part(&mut self, position: &Position) -> Searched<Option<Smith>> {
        self.surveyed(position, |search, Survey { atlas, heaps, smith, .. }, root| {
            if !atlas.graph.has_same_moves(root) {
                return Ok(None);
            }
            for leaf in &atlas.leaves[heaps.len()..] {
                let value = if leaf.is_loopy() { None } else { Some(search.value(leaf)?) };
                heaps.push(value.and_then(|value| search.engine().as_nimber(value)));
            }
            Ok(smith.of(&search.engine().budget, &atlas.graph, heaps, root)?)
        })
    }

    /// The value of a loopy position that is no sum.
    pub(super) fn value_of_part(&mut self, position: &Position) -> Searched<Loopy> {
        self.surveyed(position, |search, Survey { atlas, values, .. }, root| {
            let is_ready = |node| atlas.graph.leaf(node).is_some() || values.contains_key(&node);
            let ready = |search: &mut Self, node| match atlas.graph.leaf(node) {
                Some(leaf) => search.loopy_value(&atlas.leaves[leaf]),
                None => Ok(values[&node].clone()),
            };
            if is_ready(root) {
                return ready(search, root);
            }
            let reach = atlas.graph.reach(&search.engine().budget, root, is_ready)?;
            search.engine().budget.reserve(reach.nodes.len().saturating_mul(BYTES_PER_VALUED_NODE))?;
            let mut graph = Graph::default();
            for &node in &reach.nodes {
                let from = graph.add_node();
                for player in Player::BOTH {
                    for &option in atlas.graph.options(node, player) {
                        search.engine().budget.tick()?;
                        match reach.place(option) {
                            Some(place) => graph.add_move(from, player, Target::Node(place)),
                            None => graph.add_move_to_value(from, player, ready(search, option)?),
                        }
                    }
                }
            }
            let (theory, engine) = search.context.loopy_theory();
            let value = theory.value(engine, &graph, 0)?;
            // How a side that is no stopper prints depends on the way to it, so no other value may build on one.
            values.extend(value.is_stopper_sided().then(|| (root, value.clone())));
            Ok(value)
        })
    }
}
