//! Game trees.

use super::shapes::LETTER;
use super::{Anchor, Ink, Label, Mark, Panel, Point, loops};
use crate::theory::short::Player;

#[derive(Clone, Default)]
pub struct Node {
    pub label: Label,
    /// The indices of the options, Left's first, and whose each is; `None` if it is both players'.
    pub options: Vec<(Option<Player>, usize)>,
    /// Whether it has options that are not drawn.
    pub is_cut: bool,
    /// For a leaf that stands for a move back up the tree, the node that it leads to.
    pub back_to: Option<usize>,
}

const CUT: &str = "...";

/// Draws a node and all below it in the columns from `*free` on, moves that past them, and gives the node's column.
fn draw(nodes: &[Node], index: usize, row: f64, free: &mut usize, panel: &mut Panel, places: &mut [Point]) -> usize {
    let node = &nodes[index];
    let width = node.label.width().max(if node.is_cut || node.back_to.is_some() { CUT.len() } else { 1 });
    let mut column = *free + (width - 1) / 2;
    let mut feet = Vec::new();
    for side in [None, Some(Player::Left), Some(Player::Right)] {
        if side == Some(Player::Right) {
            column = column.max(match feet[..] {
                [(first, None), .., (last, None)] => usize::midpoint(first, last),
                [(only, None)] => only,
                _ => *free - usize::from(!feet.is_empty()),
            });
        }
        for &(_, option) in node.options.iter().filter(|(player, _)| *player == side) {
            match side {
                Some(Player::Right) => *free = (column + 2).max(*free),
                None if node.options.len() == 1 => {
                    *free = column.saturating_sub(nodes[option].label.width().saturating_sub(1) / 2).max(*free)
                }
                _ => {}
            }
            feet.push((
                crate::platform::budget::with_stack(|| draw(nodes, option, row + 2.0, free, panel, places)),
                side,
            ));
        }
    }
    *free = (column + width / 2 + 3).max(*free);
    let at = [column as f64, row];
    places[index] = at;
    panel.marks.extend(
        feet.into_iter()
            .map(|(foot, side)| Mark::Branch([at, [foot as f64, row + 2.0]], side.map_or(Ink::Green, Ink::of))),
    );
    panel.marks.push(Mark::Text(at, Anchor::Middle, node.label.clone(), Ink::Black));
    panel.marks.extend(node.is_cut.then(|| Mark::Text([at[0], row + 0.55], Anchor::Middle, CUT.into(), Ink::Grey)));
    column
}

/// The tree whose root is the first node. Left's moves lean left, and Right's right.
pub fn tree(nodes: &[Node]) -> Panel {
    let mut panel = Panel::new([LETTER[0] + 1.0, 28.0]);
    let mut places = vec![[0.0; 2]; nodes.len()];
    if nodes.iter().any(|node| node.back_to.is_some()) {
        draw(&loops::lettered(nodes), 0, 0.0, &mut 0, &mut panel, &mut places);
        panel.terminal_marks = Some(std::mem::take(&mut panel.marks));
    }
    draw(nodes, 0, 0.0, &mut 0, &mut panel, &mut places);
    for (from, node) in nodes.iter().enumerate() {
        for &(player, leaf) in &node.options {
            let Some(end) = nodes[leaf].back_to else { continue };
            panel.marks.retain(|mark| match mark {
                Mark::Branch([_, at], _) | Mark::Text(at, ..) => *at != places[leaf],
                _ => true,
            });
            let (points, ink) = ([from, leaf, end].map(|at| places[at]), player.map_or(Ink::Green, Ink::of));
            panel.marks.extend(loops::arrow(points, nodes[end].label.width(), ink, panel.cell));
        }
    }
    if nodes.iter().flat_map(|node| &node.options).any(|(player, _)| player.is_none()) {
        panel.caption("Where both players have the same moves, each is drawn once.");
    }
    panel
}
