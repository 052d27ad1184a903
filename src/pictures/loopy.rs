//! The game trees of loopy values.

use super::drawing::tree::{Node, tree as drawn};
use super::drawing::{Label, Panel, Picture};
use super::positions::{Labels, MOST_NODES, NODE_WIDTH, READABLE_NODES};
use crate::language::eval::{Interpreter, Run, display, fail_with_help};
use crate::language::kinds::draws;
use crate::language::kinds::loopy::with_theory;
use crate::language::render::loopy::write_position;
use crate::platform::budget::Computed;
use crate::theory::loopy::{Graph, Listing, Loopy, Side, Target};
use crate::theory::short::{Engine, Player};

/// One tree for a game whose sides agree, and otherwise one for each.
pub fn tree(it: &mut Interpreter, game: &Loopy, depth: Option<usize>, labels: Labels) -> Run<Picture> {
    if game.onside == game.offside {
        return Ok(Picture(vec![side_tree(it, &game.onside, depth, labels)?]));
    }
    let mut titled = |side, title: &str| -> Run<Panel> {
        let mut panel = side_tree(it, side, depth, labels)?;
        panel.title = Some(title.into());
        Ok(panel)
    };
    Ok(Picture(vec![titled(&game.onside, "Onside")?, titled(&game.offside, "Offside")?]))
}

/// The nearest node from `index` up to the root at which `is_it` holds. `parents` has nothing for the root.
pub(super) fn ancestor(parents: &[Option<usize>], index: usize, is_it: impl Fn(usize) -> bool) -> Option<usize> {
    std::iter::successors(Some(index), |&node| parents[node]).find(|&node| is_it(node))
}

fn options(engine: &Engine, side: &Listing, position: Target, player: Player) -> Computed<Vec<Target>> {
    match position {
        Target::Short(game) => Ok(engine.sorted_options(game, player)?.into_iter().map(Target::Short).collect()),
        Target::Node(node) => Ok(side.options(node, player).to_vec()),
    }
}

fn side_tree(it: &mut Interpreter, side: &Side, depth: Option<usize>, labels: Labels) -> Run<Panel> {
    let side = &side.listing(&it.engine)?;
    let (mut positions, mut parents, mut nodes) = (vec![side.root], vec![None], vec![Node::default()]);
    let mut level = 0..1;
    for reached in 0.. {
        let room = if depth.is_some() || reached == 0 { MOST_NODES } else { READABLE_NODES };
        let mut moves = Vec::new();
        for (index, player) in itertools::iproduct!(level.clone(), Player::BOTH) {
            if nodes[index].back_to.is_none() {
                let options = options(&it.engine, side, positions[index], player)?;
                moves.extend(options.into_iter().map(|option| (index, player, option)));
            }
        }
        let is_full = nodes.len() + moves.len() > room;
        if is_full && room == MOST_NODES && depth != Some(reached) {
            return fail_with_help(
                format!("this tree has more than {MOST_NODES} nodes, which is too many to draw"),
                format!("ask for a depth of at most {reached}"),
            );
        }
        if is_full || moves.is_empty() || depth == Some(reached) {
            moves.iter().for_each(|&(index, ..)| nodes[index].is_cut = true);
            break;
        }
        level = nodes.len()..nodes.len() + moves.len();
        for (leaf, (index, player, option)) in level.clone().zip(moves) {
            nodes[index].options.push((Some(player), leaf));
            nodes.push(Node { back_to: ancestor(&parents, index, |at| positions[at] == option), ..Node::default() });
            positions.push(option);
            parents.push(Some(index));
        }
    }
    for (node, &position) in nodes.iter_mut().zip(&positions).filter(|(node, _)| node.back_to.is_none()) {
        it.engine.budget.poll()?;
        node.label = match labels {
            Labels::None => Label::node(),
            Labels::Outcome => outcome(it, side, position)?,
            _ => Label::written(&it.engine, NODE_WIDTH, |writer| write_position(writer, side, position))?,
        };
    }
    Ok(drawn(&nodes))
}

fn outcome(it: &mut Interpreter, side: &Listing, position: Target) -> Run<Label> {
    let mut graph = Graph::default();
    for _ in 0..side.order() {
        let node = graph.add_node();
        for mover in Player::BOTH {
            side.options(node, mover).iter().for_each(|&option| graph.add_move(node, mover, option));
        }
    }
    let fates = with_theory(it, |theory, engine| {
        let value = match position {
            Target::Short(game) => game.into(),
            Target::Node(node) => theory.value(engine, &graph, node)?,
        };
        theory.fates(engine, &value)
    })?;
    Ok(Label::written(&it.engine, NODE_WIDTH, |writer| display::write(writer, &draws::outcome(fates)))?)
}
